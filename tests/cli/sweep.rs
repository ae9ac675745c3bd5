//! `rookswap sweep`.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use tempfile::tempdir;

use crate::common::{Run, column, command, run, run_in};

const PUBLISHED: &str = include_str!("../../data/published.csv");

/// The published boards of up to `limit` configurations, as arguments and as a CSV.
fn published_up_to(limit: u64) -> (String, String) {
    let lines: Vec<&str> = PUBLISHED.lines().collect();
    let rows = lines[1..].iter().zip(column(PUBLISHED, "configs"));
    let kept = rows.filter(|(_, configs)| configs.parse::<u64>().unwrap() <= limit).map(|(line, _)| *line);
    let csv = [lines[0]].into_iter().chain(kept).collect::<Vec<_>>().join("\n");
    let boards = column(&csv, "rows").into_iter().zip(column(&csv, "cols"));
    (boards.map(|(rows, cols)| format!("{rows}x{cols} ")).collect(), csv)
}

#[track_caller]
fn assert_same_values(found: &str, expected: &str) {
    for name in ["rows", "cols", "configs", "w", "b"] {
        assert_eq!(column(found, name), column(expected, name), "{name}");
    }
}

#[test]
fn bfs_gives_every_published_board_of_up_to_ten_to_the_eighth() {
    let (boards, expected) = published_up_to(100_000_000);
    let found = run(&format!("sweep {boards} --method bfs")).exits(0).stdout;
    assert_same_values(&found, &expected);
    assert_eq!(column(&found, "status"), ["exact"; 18]);
    assert_eq!(column(&found, "method"), ["bfs"; 18]);
}

#[test]
fn the_two_methods_agree_under_both_rules() {
    let (boards, _) = published_up_to(100_000_000);
    for rule in ["", "--free"] {
        let found = run(&format!("sweep {boards} --method both {rule}")).exits(0).stdout;
        assert_eq!(column(&found, "status"), ["exact"; 18]);
        assert_eq!(column(&found, "method"), ["both"; 18]);
    }
}

#[test]
fn the_portable_kernel_gives_the_published_values() {
    let (boards, expected) = published_up_to(2_000_000);
    let found = run(&format!("sweep {boards} --method bfs --kernel portable --threads 3")).exits(0).stdout;
    assert_same_values(&found, &expected);
}

#[test]
fn the_free_rule_has_one_length_and_half_the_configurations() {
    let found = run("sweep 4x4 3x3 3X3 --free").exits(0).stdout;
    assert_eq!(column(&found, "plies"), ["14", "18"]);
    assert_eq!(column(&found, "configs"), ["1680", "900900"]);
    assert_eq!([column(&found, "w"), column(&found, "b")].concat(), [""; 4]);
}

#[test]
fn one_command_takes_both_rules_and_lists_of_sizes() {
    let folder = tempdir().unwrap();
    let run = |args: &str| run_in(folder.path(), args);
    let boards = |csv: &str| {
        let [rows, cols, rules] = ["rows", "cols", "rule"].map(|name| column(csv, name));
        let mut boards: Vec<_> =
            (0..rows.len()).map(|at| format!("{}x{}{}", rows[at], cols[at], &rules[at][..1])).collect();
        boards.sort();
        boards.join(" ")
    };
    for command in ["sweep", "census --summary"] {
        let found = run(&format!("{command} --rows 3,5-6,5 --cols 2 --rule free,alternating")).exits(0).stdout;
        assert_eq!(boards(&found), "3x2a 3x2f 5x2a 5x2f 6x2a 6x2f");
        assert_eq!(boards(&run(&format!("{command} 3x2 --rule free")).exits(0).stdout), "3x2f");
    }
    run("sweep --rows 3-5 --cols 2-4 --rule alternating,free --out t.csv").exits(0);
    assert_eq!(
        boards(&run("show t.csv --rows 3,5 --cols 2,4 --rule free --format csv").exits(0).stdout),
        "3x2f 3x4f 5x2f 5x4f"
    );
    run("show t.csv --grid --rule alternating,free").exits(0).says("alternating rule").says("free rule");
    assert_eq!(run("solve 3x3 --rule free").exits(0).stdout.lines().count(), 14);
    run("solve 3x3 --rule alternating,free").exits(2).says("is not a rule");
}

#[test]
fn two_rows_or_one_column_is_unreachable() {
    for flags in ["--method bfs", "--method bound", "--method both --free"] {
        let found = run(&format!("sweep 2x1 2x3 2x30 5x1 {flags}")).exits(0).stdout;
        assert_eq!(column(&found, "status"), ["unreachable"; 4]);
        assert_eq!(column(&found, "plies"), [""; 4]);
    }
}

#[test]
fn a_board_over_the_budget_is_skipped_and_the_sweep_goes_on() {
    let found = run("sweep 3x3 5x6 8x2 9x9 --method bfs --memory 64MiB").exits(3);
    let found = found.says("5x6 alternating bfs skipped: needs").says("budget is 64.0 MiB").says("at most 64").stdout;
    assert_eq!(column(&found, "status"), ["exact", "skipped", "exact", "skipped"]);
    assert_eq!(column(&found, "w"), ["16", "", "10", ""]);
}

#[test]
fn bad_input_is_named_and_gives_no_rows() {
    for (args, cause) in [
        ("0x4", "no squares"),
        ("4x", "ROWSxCOLS"),
        ("3x3 1x5", "one row"),
        ("--rows 8-3 --cols 2", "backwards"),
        ("--rows 1-3 --cols 2", "one row"),
        ("--rows 3-8", "needs --cols"),
        ("--rows 3,,5 --cols 2", "not a number"),
        ("--rows 3,99999999999 --cols 2", "too large"),
        ("3x3 --rule free,both", "is not a rule"),
        ("3x3 --rule alternating --free", "cannot be used with"),
        ("1000000x1000000", "too large"),
        ("", "name some boards"),
        ("3x3 --memory 512", "needs a unit"),
        ("3x3 --memory 0MiB", "above zero"),
        ("3x3 --time-limit 90", "with its unit"),
        ("3x3 --threads 0", "--threads"),
    ] {
        for command in ["sweep", "census"] {
            assert_eq!(run(&format!("{command} {args}")).exits(2).says(cause).stdout, "");
        }
    }
}

#[test]
fn a_closed_pipe_ends_the_run_without_a_word() {
    for args in ["sweep 3x3 -q", "census 3x3 -q", "sweep 3x3 --dry-run"] {
        // A process that another test is just starting can hold the reading end for a moment, so wait for it to close.
        let (_, mut writer) = std::io::pipe().unwrap();
        while writer.write(b"\n").is_ok() {
            std::thread::yield_now();
        }
        let output = command(".".as_ref(), args).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!(Run::from(output).exits(141).stderr, "", "{args}");
    }
}

#[test]
fn the_table_grows_and_keeps_what_the_user_added() {
    let folder = tempdir().unwrap();
    let (path, run) = (folder.path().join("t.csv"), |args| run_in(folder.path(), args));
    assert_eq!(run("sweep 4x3 --out t.csv --method bfs").exits(0).stdout, "");
    let first = fs::read_to_string(&path).unwrap();
    let (header, row) = first.trim().split_once('\n').unwrap();
    fs::write(&path, format!("{header},remark\n{row},\"mine, all mine\"\n")).unwrap();

    let second = run("sweep 3x3 4x3 --out t.csv --method bfs").exits(0).says("1 of 2 boards are already settled");
    assert!(!second.stderr.contains("4x3"), "{}", second.stderr);
    run("sweep 5x2 --out t.csv --method bfs").exits(0);
    run("sweep 4x3 --out t.csv --recompute --memory 1KiB --method bfs").exits(3).says("skipped");
    run("sweep 4x3 --out t.csv --recompute --method bfs --verbose").exits(0).says("4x3 alternating bfs ply 1:");
    run("sweep 3x3 --out t.csv --method bound").exits(0);

    let table = fs::read_to_string(&path).unwrap();
    assert_eq!(column(&table, "w"), ["16", "14", "10"]);
    assert_eq!(column(&table, "method"), ["both", "bfs", "bfs"]);
    assert_eq!(column(&table, "remark"), ["", "mine, all mine", ""]);
}

#[test]
fn a_row_that_contradicts_the_table_is_left_out_and_the_others_are_saved() {
    let folder = tempdir().unwrap();
    let wrong = "rows,cols,piece,w,b\n3,3,king,14,13\n";
    fs::write(folder.path().join("t.csv"), wrong).unwrap();
    run_in(folder.path(), "sweep 3x3 --piece king --out t.csv --recompute").exits(1).says("3x3").says("t.csv");
    assert_eq!(fs::read_to_string(folder.path().join("t.csv")).unwrap(), wrong);

    run_in(folder.path(), "sweep 3x3 4x4 --piece king --out t.csv --recompute").exits(1);
    let table = fs::read_to_string(folder.path().join("t.csv")).unwrap();
    assert_eq!(column(&table, "w"), ["14", "24"]);
}

#[test]
fn only_a_missing_or_false_proof_is_made_again() {
    let folder = tempdir().unwrap();
    let sweep = || run_in(folder.path(), "sweep 3x3 4x2 --out t.csv --proofs p").exits(0);
    sweep();
    sweep().says("2 of 2 boards are already settled");
    fs::remove_file(folder.path().join("p/3x3-alternating.proof")).unwrap();
    sweep().says("1 of 2 boards are already settled");
    let path = folder.path().join("p/4x2-alternating.proof");
    fs::write(&path, fs::read_to_string(&path).unwrap().replacen("1-", "2-", 1)).unwrap();
    sweep().says("1 of 2 boards are already settled");
    run_in(folder.path(), "check p/3x3-alternating.proof p/4x2-alternating.proof").exits(0);
}

#[test]
fn a_file_that_is_not_a_table_is_refused_before_any_work() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("mine.csv");
    for text in ["Dear diary,\nrooks again.\n", "name,age\nx,3\n", include_str!("../stored/census-v1.csv")] {
        fs::write(&path, text).unwrap();
        let refused = run_in(folder.path(), "sweep 3x3 --out mine.csv --verbose").exits(2).says("mine.csv");
        assert!(!refused.stderr.contains("bfs ply"), "{}", refused.stderr);
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn a_dry_run_shows_the_plan_and_creates_nothing() {
    let folder = tempdir().unwrap();
    let args = "sweep 3x3 4x6 9x9 --method bfs --dry-run --memory 96MiB --out t.csv --work-dir work --proofs p";
    let plan = run_in(folder.path(), args).exits(0).says("in all").stdout;
    assert_eq!(column(&plan, "method"), ["both", "both", "bound"]);
    assert_eq!(
        column(&plan, "note"),
        ["", "arrays on disk", "skips bfs: has 81 squares, and the bit-array search takes at most 64"]
    );
    assert!(column(&plan, "disk")[1].parse::<u64>().unwrap() > 96 << 20);
    run_in(folder.path(), "census 3x3 --dry-run --out c.csv --work-dir work").exits(0);
    run_in(folder.path(), "sweep 3x3 --dry-run --out work/t.csv --work-dir work").exits(0);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn a_dry_run_says_when_the_disk_is_too_small() {
    let folder = tempdir().unwrap();
    let plan = run_in(folder.path(), "census 5x8 --dry-run --memory 1000T --work-dir new/work").exits(0).stdout;
    assert!(column(&plan, "note")[0].starts_with("the disk has only"), "{plan}");
}

#[test]
fn a_log_gets_plain_lines_and_cheap_boards_first() {
    let log = run("sweep 3x5 4x2 --method bfs --verbose").exits(0).says("3x5 alternating bfs ply 1: 5 new").stderr;
    assert!(log.starts_with("4x2") && !log.contains(['\r', '\x1b']), "{log}");
    let log = run("sweep 3x2 4x2").exits(0).says("(job 2 of 2").stderr;
    // Only a stalled machine makes one of these levels worth telling.
    assert!(log.lines().count() < 6, "{log}");
    assert_eq!(run("sweep 3x3 --quiet").exits(0).stderr, "");
}

#[test]
fn an_answer_from_the_work_folder_is_credited_to_the_run_that_found_it() {
    let folder = tempdir().unwrap();
    let threads = |flags| {
        column(
            &run_in(folder.path(), &format!("sweep 3x3 --method bfs --work-dir w {flags}")).exits(0).stdout,
            "threads",
        )
    };
    assert_eq!(
        [threads("--threads 1"), threads("--threads 3"), threads("--threads 3 --recompute")],
        [["1"], ["1"], ["3"]]
    );
}

#[test]
fn recompute_sets_aside_what_the_bound_method_has_stored() {
    let folder = tempdir().unwrap();
    for (flag, resumes) in [("", true), ("--recompute", false)] {
        fs::write(folder.path().join("3x3-alternating.bound"), include_str!("../stored/3x3-alternating.bound"))
            .unwrap();
        let log = run_in(folder.path(), &format!("sweep 3x3 --method bound --work-dir . {flag}")).exits(0).stderr;
        assert_eq!(log.contains("resuming"), resumes, "{log}");
    }
}

#[test]
fn a_table_is_not_named_like_another_format_and_loses_no_column() {
    let folder = tempdir().unwrap();
    run_in(folder.path(), "sweep 3x3 --out t.xlsx").exits(2).says("would be a CSV table");
    fs::write(folder.path().join("t.csv"), ",rows,cols,w,b\n4711,3,3,16,17\n").unwrap();
    run_in(folder.path(), "sweep 3x2 --out t.csv").exits(0);
    assert_eq!(column(&fs::read_to_string(folder.path().join("t.csv")).unwrap(), "column"), ["", "4711"]);
}

#[test]
fn small_boards_side_by_side_give_the_rows_that_they_give_one_by_one() {
    let facts = |flags| {
        let table =
            run(&format!("sweep --rows 3-4 --cols 2-3 --piece all --method bfs --with census,solutions {flags}"));
        crate::pieces::by_swap(&table.exits(0).stdout, &["w", "b", "status", "reachable", "antipodes", "solutions"])
    };
    assert_eq!(facts("--threads 4"), facts("--threads 1"));
}
