//! `rookswap census`.

use std::fs;

use tempfile::tempdir;

use crate::common::{column, run, run_in, uncredited};

#[test]
fn the_bit_array_and_the_hash_set_print_the_same() {
    for rule in ["", "--free"] {
        let census = |flags| run(&format!("census 2x2 3x3 3x4 4x1 5x2 {rule} {flags}")).exits(0).stdout;
        let expected = census("--method hashed");
        assert!(expected.starts_with("rows,cols,rule,ply,count,") && expected.contains("\n2,2,"), "{expected}");
        for flags in ["", "--kernel portable --threads 1", "--threads 3"] {
            assert_eq!(census(flags), expected, "{rule} {flags}");
        }
    }
}

#[test]
fn a_summary_adds_up_the_plies() {
    let plies = run("census 3x4").exits(0).stdout;
    let total: u64 = column(&plies, "count").iter().map(|count| count.parse::<u64>().unwrap()).sum();
    let summary = run("census 3x4 --summary").exits(0).stdout;
    assert_eq!(column(&summary, "configs"), ["69300"]);
    assert_eq!(column(&summary, "reachable"), [total.to_string()]);
    assert_eq!(column(&summary, "max_ply").last(), column(&plies, "ply").last());
}

#[test]
fn puzzle_files_are_counted_whatever_their_pieces() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("k.toml"), "rule = 'free'\nstart = '''\nn.n\n...\nN.N\n'''\n").unwrap();
    // Four knights on a ring of eight squares keep their order: 4 turns of each of C(8, 4) placements.
    for method in ["bfs", "hashed"] {
        let summary = run_in(folder.path(), &format!("census --puzzle k.toml --summary --method {method}")).exits(0);
        assert_eq!(column(&summary.stdout, "reachable"), ["280"]);
    }
    run_in(folder.path(), "census 3x3 --puzzle k.toml").exits(2).says("not both");
    let mixed = run("census --puzzle tests/stored/puzzle-1.toml").exits(0).stdout;
    assert_eq!(mixed, run("census --puzzle tests/stored/puzzle-1.toml --method hashed").exits(0).stdout);
}

#[test]
fn an_unfinished_board_gives_no_rows() {
    let found = run("census 3x3 5x6 --memory 64MiB").exits(3).says("5x6 alternating skipped: needs");
    assert_eq!(found.stdout, run("census 3x3").stdout);
}

#[test]
fn a_failed_run_never_replaces_the_file() {
    let folder = tempdir().unwrap();
    let saved = || uncredited(&fs::read_to_string(folder.path().join("c.csv")).unwrap());
    run_in(folder.path(), "census 3x2 --out c.csv").exits(0);
    let before = saved();
    assert_eq!(before, run("census 3x2").stdout);

    run_in(folder.path(), "census 3x3 --out c.csv --time-limit 0s").exits(3);
    run_in(folder.path(), "census 1x3 --out c.csv").exits(2);
    run_in(folder.path(), "census 3x3 --out c.csv --replace --time-limit 0s").exits(3);
    assert_eq!(saved(), before);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_bad_path_is_refused_before_any_work() {
    for command in ["census", "sweep"] {
        let refused =
            run(&format!("{command} 3x3 --out no/such/folder.csv --verbose")).exits(3).says("no/such/folder.csv");
        assert!(!refused.stderr.contains("ply"), "{}", refused.stderr);
    }
}

#[test]
fn a_work_folder_remembers_counts_until_told_to_recompute() {
    let folder = tempdir().unwrap();
    let census = |flags| run_in(folder.path(), &format!("census 3x3 --work-dir work {flags}")).exits(0);
    let expected = census("").stdout;
    assert_eq!(census("").says("finished by an earlier run").stdout, expected);
    assert_eq!(census("--recompute --verbose").says("ply 1:").stdout, expected);
    let first_run = run_in(folder.path(), "sweep 3x3 --piece king --with solutions --work-dir fresh").exits(0);
    assert!(!first_run.stderr.contains("earlier run"), "{}", first_run.stderr);
}

#[test]
fn censuses_grow_night_after_night_whatever_becomes_of_other_boards() {
    let folder = tempdir().unwrap();
    let append = |args: &str| run_in(folder.path(), &format!("census {args} --out c.csv"));
    let saved = || uncredited(&fs::read_to_string(folder.path().join("c.csv")).unwrap());
    append("3x3 5x6 --memory 64MiB").exits(3);
    assert_eq!(saved(), run("census 3x3").stdout);
    append("3x2 3x3").exits(0).says("1 of 2 boards are already in the file");
    append("3x2 3x3 --piece king").exits(0);
    assert_eq!(saved(), run("census 3x2 3x3 --piece rook,king").stdout);

    fs::write(folder.path().join("my-knights.toml"), include_str!("../../puzzles/guarini.toml")).unwrap();
    append("--puzzle my-knights.toml").exits(0);
    append("--puzzle my-knights.toml").exits(0).says("already in the file");
    assert!(column(&saved(), "puzzle").contains(&"my-knights".to_owned()));
    for command in ["check c.csv --puzzle my-knights.toml", "show c.csv", "plot c.csv --out c.svg", "merge c.csv c.csv"]
    {
        run_in(folder.path(), command).exits(0);
    }
}

#[test]
fn a_partial_census_never_passes_for_a_whole_one_and_a_longer_one_replaces_it() {
    let folder = tempdir().unwrap();
    let append = |flags: &str| {
        let log = run_in(folder.path(), &format!("census 3x3 {flags} --out c.csv")).exits(0).stderr;
        let complete = column(&fs::read_to_string(folder.path().join("c.csv")).unwrap(), "complete");
        (complete.len(), complete[0] == "true", log.contains("already"))
    };
    assert_eq!(append("--max-ply 3"), (4, false, false));
    assert_eq!(append("--max-ply 2"), (4, false, true));
    assert_eq!(append("--max-ply 9 --method bfs"), (10, false, false));
    assert_eq!(append(""), (18, true, false));
    assert_eq!(append("--max-ply 40"), (18, true, true));
}

#[test]
fn the_first_plies_of_any_board_are_counted() {
    let chessboard = run("census 8x8 --max-ply 4").exits(0).stdout;
    assert_eq!(column(&chessboard, "count"), ["1", "48", "2136", "57742", "1540992"]);
    assert_eq!(column(&run("census 64x64 --max-ply 1").exits(0).stdout, "count"), ["1", "3968"]);
    run("census 8x8 --max-ply 20 --memory 256MiB").exits(3).says("skipped");
}

#[test]
fn a_census_that_is_replaced_is_kept_if_it_had_other_rows() {
    let folder = tempdir().unwrap();
    let read = |name| fs::read_to_string(folder.path().join(name)).ok().as_deref().map(uncredited);
    for args in ["3x2", "3x3 --replace --append", "3x2 3x3 --replace"] {
        run_in(folder.path(), &format!("census {args} --out c.csv")).exits(0);
    }
    let before = read("c.csv");
    assert_eq!((&before, read("c.csv.bak")), (&Some(run("census 3x2 3x3").stdout), None));
    run_in(folder.path(), "census 4x2 4x3 --out c.csv --append --replace").exits(0).says("c.csv.bak");
    assert_eq!((read("c.csv.bak"), read("c.csv")), (before, Some(run("census 4x2 4x3").stdout)));
}
