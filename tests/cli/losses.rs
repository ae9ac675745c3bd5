//! The plain command loses no finished board and none of a user's text.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::common::{column, command, run, run_in, uncredited};
use crate::tables::folder_with;

#[test]
fn a_census_that_is_killed_has_saved_its_finished_boards() {
    let folder = folder_with(&[]);
    let mut child =
        command(folder.path(), "census 3x2 3x3 6x5 --out c.csv --verbose").stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().starts_with("6x5 alternating bfs ply 1:")));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(uncredited(&fs::read_to_string(folder.path().join("c.csv")).unwrap()), run("census 3x2 3x3").stdout);
}

#[test]
fn a_shorter_census_leaves_a_longer_one_and_a_changed_count_is_named() {
    let whole = run("census 4x3").whole_stdout;
    let lower = format!("alternating,2,{}", column(&whole, "count")[2].parse::<u32>().unwrap() - 1);
    let changed = whole.replace(&format!("alternating,2,{}", column(&whole, "count")[2]), &lower);
    for (text, args, code) in [(&whole, "--max-ply 2", 0), (&changed, "", 1), (&changed, "--recompute", 1)] {
        let folder = folder_with(&[("c.csv", text)]);
        let run = run_in(folder.path(), &format!("census 4x3 {args} --out c.csv")).exits(code);
        assert_eq!(run.stderr.contains("at ply 2 contradicts"), code == 1, "{}", run.stderr);
        assert_eq!(&fs::read_to_string(folder.path().join("c.csv")).unwrap(), text);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
fn a_file_keeps_its_titles_comments_and_columns() {
    for separator in [",", ";"] {
        let before = "# Table 2\nRooks, as posted\nX|rows|cols|w|b\n2007|3|3|16|17\n# the next is \"new\", see p. 4\n\
            3007|4|4|18|19\n# 3x3 disputed\n";
        let caption = if separator == "," { "\"Source: A, 2019\"\n" } else { "Source: A, 2019;;;;\n" };
        let folder = folder_with(&[("t.csv", &(before.replace('|', separator) + caption))]);
        for args in ["sweep 3x2 4x3 --out t.csv", "sweep 5x2 --with solutions --out t.csv", "merge t.csv --out t.csv"] {
            run_in(folder.path(), args).exits(0);
        }
        let after = fs::read_to_string(folder.path().join("t.csv")).unwrap();
        assert!(after.starts_with("# Table 2\nRooks, as posted\nrows,cols,"), "{after}");
        assert!(after.contains("new") && after.contains(", see p. 4\"\n4,4,"), "{after}");
        assert!(after.ends_with("\n# 3x3 disputed\n\"Source: A, 2019\"\n"), "{after}");
        assert_eq!(column(&run_in(folder.path(), "show t.csv --column X --format csv").stdout, "rows").len(), 5);
        assert!(after.contains(",X\n") && after.contains(",2007\n") && after.contains(",3007\n"), "{after}");
    }
    let census = format!("# Figure 1\n{}# so far\n", run("census 3x2").whole_stdout);
    let folder = folder_with(&[("c.csv", &census)]);
    run_in(folder.path(), "census 3x3 --out c.csv").exits(0);
    let expected = format!("# Figure 1\n{}# so far\n", run("census 3x2 3x3").stdout);
    assert_eq!(uncredited(&fs::read_to_string(folder.path().join("c.csv")).unwrap()), expected);
}

#[test]
fn no_puzzle_list_or_line_is_lost_to_something_else() {
    let folder = folder_with(&[("mine.toml", include_str!("../stored/puzzle-1.toml")), ("t.csv", "size,w\n3x3,16\n")]);
    let run = |args: &str| run_in(folder.path(), args);
    for args in ["census 4x3 --list 2 --out list.csv", "solve 3x3 --out line.txt", "solve 3x3 --out line.svg"] {
        run(args).exits(0);
        run(args).exits(0);
    }
    let writers =
        ["solve 3x3", "census 3x2 --replace", "sweep 3x2", "show t.csv", "placements 4", "census 3x3 --list 2"];
    let other_lists = ["4x3 --list 3", "4x3 --list farthest", "4x3 --list 2 --free", "4x3 --list 2 --limit 1"];
    let cases = (writers.iter().flat_map(|args| [(args.to_string(), "mine.toml"), (args.to_string(), "list.csv")]))
        .chain(other_lists.map(|args| (format!("census {args}"), "list.csv")))
        .chain(["line.txt", "line.svg"].map(|out| ("solve 2x2".to_owned(), out)));
    for (args, out) in cases {
        let before = fs::read(folder.path().join(out)).unwrap();
        run(&format!("{args} --out {out}")).exits(2).says("would be lost");
        assert_eq!(fs::read(folder.path().join(out)).unwrap(), before, "{args}");
    }
    run("census 3x3 --list 2 --out list.csv --replace").exits(0);
    for _ in 0..2 {
        run("solve 2x2 --format san --out none.txt").exits(0);
    }
}

#[test]
fn no_table_is_written_that_could_not_be_read() {
    let wide = |own: usize, letter: char| {
        let names: String = (0..own).map(|at| format!(",{letter}{at}")).collect();
        format!("rows,cols,w{names}\n3,3,16\n")
    };
    let files = [("fits.csv", wide(978, 'a')), ("wide.csv", wide(979, 'a')), ("other.csv", wide(1, 'z'))];
    let folder = folder_with(&files.each_ref().map(|(name, text)| (*name, text.as_str())));
    for args in ["sweep 3x2 --out wide.csv", "sweep 3x2 --with census --out fits.csv", "merge fits.csv other.csv"] {
        let refused = run_in(folder.path(), &format!("{args} --verbose")).exits(2).says("limit of 1000 columns");
        assert!(!refused.stderr.contains("ply 1"), "{}", refused.stderr);
    }
    run_in(folder.path(), "merge other.csv --out fits.csv").exits(2).says("limit of 1000 columns");
    run_in(folder.path(), "sweep 3x2 --out fits.csv").exits(0);
    run_in(folder.path(), "check fits.csv").exits(0).says("1 of 24");
}

#[test]
#[cfg(unix)]
fn results_stay_readable_with_the_log_in_the_same_file() {
    let folder = folder_with(&[]);
    let together = |args: &str| {
        let file = fs::File::create(folder.path().join("t.csv")).unwrap();
        command(folder.path(), args).stdout(file.try_clone().unwrap()).stderr(file).status().unwrap();
        fs::read_to_string(folder.path().join("t.csv")).unwrap()
    };
    assert_eq!(uncredited(&together("census --rows 3-4 --cols 2-3")), run("census --rows 3-4 --cols 2-3").stdout);
    for args in ["sweep 3x2 3x3 --verbose", "sweep 3x2 3x3 5x6 --method bfs --memory 64MiB"] {
        assert!(together(args).contains("\n# "));
        assert_eq!(run_in(folder.path(), "check t.csv").exits(0).says("2 of 24").stderr, "");
    }
}
