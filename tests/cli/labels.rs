//! A number is read as what it is, or the command says which cell is in doubt.

use std::fs;

use crate::common::{column, run, run_in, uncredited};
use crate::results::{TABLE, awkward};
use crate::tables::folder_with;

/// The CSV without these columns.
pub fn without(csv: &str, names: &[&str]) -> String {
    let header: Vec<_> = csv.lines().next().unwrap().split(',').collect();
    let kept = |line: &str| {
        let cells = line.split(',').zip(&header).filter(|(_, name)| !names.contains(name));
        cells.map(|(cell, _)| cell).collect::<Vec<_>>().join(",") + "\n"
    };
    csv.lines().map(kept).collect()
}

#[test]
fn a_deleted_column_turns_no_king_into_a_rook() {
    let kings = run("sweep 2x2 6x6 --piece king").exits(0).stdout;
    for version in [env!("ROOKSWAP_VERSION"), "0.1.0"] {
        let kings = kings.replace(env!("ROOKSWAP_VERSION"), version);
        for deleted in [&["safe"][..], &["home_rows"], &["home_rows", "safe"]] {
            let folder = folder_with(&[("k.csv", &without(&kings, deleted))]);
            run_in(folder.path(), "sweep 6x6 --out k.csv").exits(0);
            let table = fs::read_to_string(folder.path().join("k.csv")).unwrap();
            assert_eq!(
                [column(&table, "piece"), column(&table, "plies")],
                [["rook", "king", "king"], ["25", "", "60"]]
            );
        }
        let folder = folder_with(&[
            ("some.csv", &without(&kings, &["piece"])),
            ("blank.csv", &kings.replace(",king,", ",,")),
            ("none.csv", &without(&kings, &["piece", "home_rows", "safe"])),
        ]);
        for name in ["some.csv", "blank.csv"] {
            run_in(folder.path(), &format!("show {name}")).exits(2).says("line 3").says("its piece is gone");
        }
        run_in(folder.path(), "sweep 3x2 --out none.csv").exits(1).says("line 3: 6x6 alternating: w is 60");
    }
    let census = without(&run("census 3x2 --piece king").stdout, &["home_rows"]);
    let merged = run_in(folder_with(&[("c.csv", &census)]).path(), "merge c.csv").exits(0).stdout;
    assert_eq!(merged, run("census 3x2 --piece king").stdout);
    let free = without(&run("census 3x2 --free").stdout, &["rule"]);
    run_in(folder_with(&[("c.csv", &free)]).path(), "merge c.csv").exits(2).says("the column rule is gone");
}

#[test]
fn a_deleted_column_costs_no_other_cell() {
    let (kings, guarini) = ("census 4x3 --piece king --safe", "census --puzzle puzzles/guarini.toml");
    for (args, needed) in [
        (kings.to_owned(), &["rule", "piece", "home_rows", "safe", "complete"][..]),
        (format!("{kings} --max-ply 2"), &["rule", "piece", "home_rows", "safe"]),
        (format!("{kings} --summary"), &["rule", "piece", "home_rows", "safe", "complete"]),
        (guarini.to_owned(), &["rule", "safe", "puzzle", "complete", "goal_ply"]),
        (format!("{guarini} --summary"), &["rule", "puzzle", "complete"]),
        ("sweep 2x2 3x3 --piece knight --with census,solutions".to_owned(), &["b", "status", "solutions"]),
        ("sweep 2x2 3x2 --free".to_owned(), &[]),
    ] {
        let credit = ["census_method", "census_seconds", "solutions_method", "solutions_seconds"];
        let whole = without(&run(&args).exits(0).stdout, &credit);
        for name in whole.lines().next().unwrap().split(',') {
            let rest = without(&whole, &[name]);
            let folder = folder_with(&[("d.csv", &rest)]);
            let merge = run_in(folder.path(), "merge d.csv --out d.csv");
            let after = fs::read_to_string(folder.path().join("d.csv")).unwrap();
            assert_eq!(if merge.code == 0 { without(&after, &[name]) } else { after }, rest, "{args}: {name}");
            if needed.contains(&name) {
                merge.exits(2).says(&format!("the column {name} is gone; put it back"));
            }
        }
    }
    let blank = run(kings).stdout.replace(",king,", ",,");
    run_in(folder_with(&[("d.csv", &blank)]).path(), "census 3x2 --out d.csv").exits(2).says("its piece is gone");
    // What a release left of a census without its puzzle's name.
    let unknown = run(kings).stdout + "3,3,free,0,1,,,,,,,p0c784280adc131cd,16\n";
    assert_eq!(run_in(folder_with(&[("d.csv", &unknown)]).path(), "merge d.csv").stdout, unknown);
}

#[test]
fn a_column_that_may_name_the_swap_is_never_set_aside() {
    for (text, cause) in [
        ("rows,cols,piece,plies\n3,3,king,12\n4,3,knigth,16\n", "line 3: piece is \"knigth\""),
        ("rows,cols,pieces,plies\n3,3,king,12\n4,3,knigth,16\n", "line 2: pieces is \"king\""),
        ("rows,cols,Figur,plies\n3,3,rook,16\n3,3,king,12\n", "line 3: Figur is \"king\""),
        ("rows,cols,piece,mode,plies\n3,3,king,free,12\n", "line 2: mode is \"free\""),
        ("rows,cols,piece,is safe,plies\n5,4,bishop,yes,36\n", "line 2: is safe is \"yes\""),
        ("rows,cols,piece,HomeRows,plies\n5,2,king,2,20\n", "line 2: HomeRows is \"2\""),
        ("rows,cols,piece,free,plies\n5,3,bishop,true,16\n", "line 2: free is \"true\""),
        ("rows,cols,piece,alternating,plies\n3,3,king,1,12\n5,3,bishop,0,16\n", "line 3: alternating is \"0\""),
        ("rows,cols,piece,rules,plies\n5,3,bishop,free moves,16\n", "line 2: rules is \"free moves\""),
        ("rows,cols,piece,mode,plies\n5,3,bishop,--free,16\n", "line 2: mode is \"--free\""),
        ("rows,cols,piece,variant,w\n3,3,king,classic,12\n5,4,bishop,safe,36\n", "line 3: variant is \"safe\""),
        ("rows,cols,piece,home,plies\n5,2,king,2,20\n", "line 2: home is \"2\""),
        ("rows,cols,piece,what,plies\n5,2,king,king (2 home rows),20\n", "line 2: what is \"king (2 home rows)\""),
        ("rows,cols,kings,plies\n3,3,yes,12\n", "line 2: kings is \"yes\""),
        ("puzzle,rows,cols,status,plies\nguarini,3,3,exact,16\n", "line 2: puzzle is \"guarini\""),
        ("rows,cols,plies,solutions\n3,3,16,48\n4,4,18,4o30\n", "line 3: solutions is \"4o30\""),
    ] {
        let folder = folder_with(&[("t.csv", text)]);
        for command in ["merge", "check", "show", "sweep 3x2 --out"] {
            run_in(folder.path(), &format!("{command} t.csv")).exits(2).says(cause).says("_note");
        }
    }
    let census = folder_with(&[("c.csv", "rows,cols,free,ply,count\n3,3,true,0,1\n")]);
    run_in(census.path(), "show c.csv").exits(2).says("line 2: free is \"true\"");
    let polish = run_in(awkward("polish-booleans.csv").path(), "sweep 5x4 --piece bishop --out t.csv").exits(2);
    polish.says("line 2: safe is \"FAŁSZ\"").says("true or false");
    let own = "rows,cols,plies,pieces,piece_note,remark,checked\n3,3,16,6,king,free,yes\n4,4,18,8,,as posted,no\n";
    run_in(folder_with(&[("t.csv", own)]).path(), "merge t.csv").exits(0).says(",rook,1,false,6,king,free,yes");
    let own = "rows,cols,plies,free,free_squares,homework,variant,remark\n3,3,16,false,1,2,2,safe to cite\n";
    run_in(folder_with(&[("t.csv", own)]).path(), "merge t.csv").exits(0);
    // The releases kept such columns as notes.
    for stored in [TABLE, include_str!("../stored/table-v1.csv"), include_str!("../stored/census-v1.csv")] {
        let (header, rest) = stored.split_once('\n').unwrap();
        let noted = format!("{header},free,variant,home\n{}", rest.replace('\n', ",true,safe,2\n"));
        run_in(folder_with(&[("t.csv", &noted)]).path(), "merge t.csv").exits(0).says(",true,safe,2\n");
    }
    let stored = TABLE.replace('\n', ",mine\n").replacen("mine", "puzzle", 1);
    assert_eq!(
        run_in(folder_with(&[("t.csv", &stored)]).path(), "merge t.csv").exits(0).stdout,
        stored.replace("puzzle", "puzzle_note")
    );
}

#[test]
fn every_plain_rook_row_is_held_to_the_theorem() {
    for rule in ["", "--free"] {
        let table = run(&format!("sweep --rows 2-9 --cols 1-9 --method bound {rule}")).exits(0).stdout;
        run_in(folder_with(&[("t.csv", &table)]).path(), "merge t.csv").exits(0);
    }
    let census = run("census 3x2").stdout.replace(",12\n", ",11\n");
    for (text, cause) in [
        ("rows,cols,w,b\n7,7,28,27\n", "line 2: 7x7 alternating: w is 28, but the rook theorem has 30"),
        ("rows,cols,rule,plies\n9,2,free,>=10\n", "line 2: 9x2 free: plies is at least 10"),
        ("rows,cols,plies,status\n9,9,,unreachable\n", "line 2: 9x9 alternating: status is unreachable"),
        ("rows,cols,plies\n2,5,20\n", "line 2: 2x5 alternating"),
        ("rows,cols,plies,max_ply\n9,9,,30\n", "max_ply is 30"),
        (&census, "line 2: 3x2 alternating: goal_ply is 11"),
    ] {
        let folder = folder_with(&[("t.csv", text)]);
        let grow = if text.contains("count") { "census 3x3 --out" } else { "sweep 7x7 --out" };
        let place = cause.split_once(" alternating").map_or(cause, |(place, _)| place).trim_start_matches("line 2: ");
        run_in(folder.path(), "check t.csv --time-limit 0s").exits(1).says(place);
        for command in ["merge", grow] {
            run_in(folder.path(), &format!("{command} t.csv")).exits(1).says(cause);
        }
        assert_eq!(fs::read_to_string(folder.path().join("t.csv")).unwrap(), text);
    }
}

#[test]
fn a_number_with_two_readings_is_an_error_unless_its_file_shows_the_decimal_mark() {
    run_in(awkward("decimal-count.csv").path(), "show t.csv").exits(2).says("line 2: solutions is \"48.000\"");
    let merged = |text: &str| run_in(folder_with(&[("t.csv", text)]).path(), "merge t.csv");
    merged("size;piece;plies\n41x50;king;4,000\n").exits(2).says("write 4 or 4000");
    merged("size,plies,antipodes\n3x3,16,1.000\n").exits(2).says("antipodes is \"1.000\"");
    for (text, name, value) in [
        ("size,plies,seconds,solutions\n3x3,16.000,0.004,48.000\n", "solutions", "48"),
        ("size;piece;plies;seconds\n41x50;king;4.000;0,5\n", "plies", "4000"),
        ("size;plies;solutions\n4x4;18;4.030\n", "solutions", "4030"),
    ] {
        assert_eq!(column(&merged(text).exits(0).stdout, name), [value]);
    }
}

#[test]
fn a_b_file_has_exact_integers_only() {
    let b_file = |folder: tempfile::TempDir, name: &str| {
        run_in(folder.path(), &format!("show t.csv --b-file 3xn --column {name}"))
    };
    let terms = b_file(awkward("own-column-thousands.csv"), "mine").exits(0).stdout;
    assert!(terms.ends_with("\n2 176\n3 3344\n4 69252\n5 1513000\n"), "{terms}");
    b_file(awkward("own-column-exponent.csv"), "mine").exits(2).says("1.23457e15 for 3x2");
    let own = |cell: &str| folder_with(&[("t.csv", &format!("size;w;seconds;mine\n3x2;12;1;{cell}\n"))]);
    b_file(own("3,344"), "mine").exits(2).says("mine for 3x2 is \"3,344\", which can be read two ways");
    b_file(own("-7"), "mine").exits(0).says("\n2 -7\n");
    for name in ["mine", "seconds", "log10_configs"] {
        b_file(own("2.5"), name).exits(2).says("exact integers only");
    }
}

#[test]
fn check_digits_that_do_not_fit_are_reported_and_stay() {
    let changed = TABLE.replace(",48,48", ",49,48");
    let folder = folder_with(&[("t.csv", &changed)]);
    for command in ["check t.csv", "merge t.csv --out t.csv", "sweep 3x2 --out t.csv", "show t.csv"] {
        run_in(folder.path(), command).exits(1).says("line 3").says("solutions is 49, which does not fit");
    }
    assert_eq!(fs::read_to_string(folder.path().join("t.csv")).unwrap(), changed);

    let sweep = "sweep 5x3 --piece king --with solutions --out t.csv";
    let folder = folder_with(&[]);
    let saved = || fs::read_to_string(folder.path().join("t.csv")).unwrap();
    run_in(folder.path(), sweep).exits(0);
    let exact = saved();
    fs::write(folder.path().join("t.csv"), exact.replace("5730317021742", "5.73032E+12")).unwrap();
    run_in(folder.path(), "merge t.csv --out t.csv").exits(0).says("rounded");
    assert_eq!(saved(), exact.replace("5730317021742", "5.73032e12"));
    run_in(folder.path(), "check t.csv --complete --time-limit 0s").exits(3).says("not exact: 1");
    run_in(folder.path(), sweep).exits(0);
    assert_eq!(without(&saved(), &["solutions_seconds"]), without(&exact, &["solutions_seconds"]));
}

#[test]
fn a_goal_ply_belongs_to_its_goal() {
    let start = "rule = 'free'\nstart = 'n1n/3/N1N'\n";
    let folder = folder_with(&[]);
    let census = |goal: &str, args: &str| {
        fs::write(folder.path().join("p.toml"), format!("{start}{goal}")).unwrap();
        run_in(folder.path(), &format!("census --puzzle p.toml {args}")).exits(0);
    };
    let plies = |csv: &str| {
        let mut plies = column(csv, "goal_ply");
        plies.dedup();
        plies
    };
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    let (quarter, crossed) = ("goal = 'N1n/3/N1n'", "goal = 'N1n/3/n1N'");
    census("", "--out swapped.csv");
    for depth in ["", "--max-ply 9"] {
        for (goal, ply) in [("", if depth.is_empty() { "16" } else { "" }), (quarter, "8"), (crossed, "")] {
            census(goal, &format!("{depth} --out c.csv"));
            assert_eq!(plies(&read("c.csv")), [ply], "{goal} {depth}");
        }
        fs::rename(folder.path().join("c.csv"), folder.path().join("crossed.csv")).unwrap();
    }
    let released = without(&read("swapped.csv"), &["goal_fingerprint"]);
    fs::write(folder.path().join("released.csv"), released).unwrap();
    census(crossed, "--out crossed.csv");
    for files in ["released.csv crossed.csv", "crossed.csv released.csv"] {
        assert_eq!(plies(&run_in(folder.path(), &format!("merge {files}")).exits(0).stdout), [""]);
        let both = files.replace("released", "swapped");
        run_in(folder.path(), &format!("merge {both}")).exits(1).says("two different goals");
    }
    census(quarter, "--out released.csv");
    assert_eq!(plies(&read("released.csv")), ["8"]);

    fs::write(folder.path().join("old.csv"), without(&run("census 3x2").stdout, &["goal_ply"])).unwrap();
    run_in(folder.path(), "census 3x2 --out old.csv").exits(0);
    assert_eq!(uncredited(&read("old.csv")), run("census 3x2").stdout);
}

#[test]
fn a_partial_census_that_has_not_reached_its_goal_erases_no_goal_ply() {
    let puzzle = "rule = 'free'\nstart = 'n1n/3/N1N'\n";
    let folder = folder_with(&[("p.toml", puzzle)]);
    let run = |args: &str| run_in(folder.path(), args).exits(0).stdout;
    let write = |name, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let whole = run("census --puzzle p.toml");
    assert_eq!(column(&whole, "goal_ply")[0], "16");
    let released = without(&whole, &["goal_fingerprint"]);
    let unknown = released.replace(",16\n", ",\n");
    for (goal, depth) in [("", 3), ("goal = 'N1n/3/n1N'", 3), ("goal = 'N1n/3/n1N'", 15)] {
        write("p.toml", &format!("{puzzle}{goal}"));
        let census = format!("census --puzzle p.toml --max-ply {depth}");
        let partial = run(&census);
        write("partial.csv", &partial);
        for stored in [&whole, &released, &unknown] {
            write("c.csv", stored);
            assert_eq!(&run("merge partial.csv c.csv"), stored);
            for args in ["merge partial.csv", &format!("{census} --recompute")] {
                run(&format!("{args} --out c.csv"));
                assert_eq!(&fs::read_to_string(folder.path().join("c.csv")).unwrap(), stored, "{args}");
            }
        }
        for stored in [&released, &unknown] {
            write("appended.csv", &(partial.clone() + stored.split_once('\n').unwrap().1));
            assert_eq!(&run("merge appended.csv"), stored);
        }
    }
}

#[test]
fn a_goal_with_open_squares_gets_its_ply_or_the_census_is_incomplete() {
    let census = |flags: &str| run(&format!("census --puzzle tests/data/open-goal.toml --no-work-dir {flags}"));
    assert_eq!(column(&census("--method bfs").exits(0).stdout, "goal_ply")[0], "16");
    let cramped = census("--memory 64KiB");
    assert_eq!(cramped.code, if column(&cramped.stdout, "goal_ply")[0] == "16" { 0 } else { 3 }, "{}", cramped.stderr);
}

#[test]
fn the_censuses_of_a_file_before_and_after_an_edit_stand_side_by_side() {
    let folder = folder_with(&[]);
    let run = |args: &str| run_in(folder.path(), args);
    for start in ["n1n/3/N1N", "n2/3/N2", "n1n/3/N1N"] {
        fs::write(folder.path().join("p.toml"), format!("rule = 'free'\nstart = '{start}'")).unwrap();
        run("census --puzzle p.toml --out c.csv").exits(0);
    }
    let mut fingerprints = column(&run("merge c.csv").exits(0).stdout, "fingerprint");
    fingerprints.dedup();
    assert_eq!(fingerprints.len(), 2);
    run("check c.csv --puzzle p.toml").exits(3).says("give its file with --puzzle");
    run("plot c.csv --out c.svg").exits(0);
    run("show c.csv").exits(0).says(&fingerprints[1]);
    run("show c.csv --grid").exits(2).says("fingerprint");
    run("show c.csv --grid --column reachable --puzzle p0c784280adc131cd").exits(0).says("280");
}

#[test]
fn a_grid_and_a_b_file_say_what_they_show_and_drop_nothing() {
    let table =
        "size,rule,piece,plies\n3x3,alternating,rook,16\n3x3,free,rook,14\n5x3,free,rook,13\n3x3,alternating,king,12\n";
    let folder = folder_with(&[("t.csv", table)]);
    let show = |args: &str| run_in(folder.path(), &format!("show t.csv {args}"));
    for view in ["--grid", "--grid --format md", "--grid --format latex", "--grid --format csv", "--b-file nx3"] {
        show(&format!("{view} --rows 5-6")).exits(2).says("none for rook under the alternating rule");
        let title = show(&format!("{view} --rows 5-6 --free")).exits(0).stdout.lines().next().unwrap().to_owned();
        assert!(title.contains("rook") && title.contains("free rule"), "{title}");
        show(&format!("{view} --piece rook,queen")).exits(2).says("queen: there are no rows");
    }
    for pieces in ["king,rook", "all"] {
        show(&format!("--grid --piece {pieces}")).exits(0).says("rook, alternating").says("king, alternating");
        show(&format!("--grid --format csv --piece {pieces}")).exits(2).says("shows one piece");
        show(&format!("--b-file 3xn --piece {pieces}")).exits(2).says("shows one piece");
    }
}

#[test]
fn large_sliding_puzzles_are_settled_by_parity_or_depth_first() {
    let run = crate::common::run;
    run("solve --puzzle puzzles/loyd-14-15.toml").exits(0).says("the goal is an odd permutation of the start");
    run("solve --puzzle puzzles/dudeney-342.toml --count --method bound")
        .exits(0)
        .says("30 plies")
        .says("shortest lines: 2");
}
