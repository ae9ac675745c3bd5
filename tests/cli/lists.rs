//! `census --list`.

use std::fs;

use serde_json::Value;
use tempfile::tempdir;

use crate::common::{column, run, run_in};

#[test]
fn the_farthest_are_as_many_as_the_antipodes() {
    assert_eq!(run("census 3x3 --list farthest").exits(0).stdout, "ply,to_play,position\n17,b,RRR/3/rrr\n");
    for (swap, antipodes) in
        [("5x3", Some(86)), ("4x4 --piece knight --free", None), ("5x4 --piece bishop --safe", None)]
    {
        let list = run(&format!("census {swap} --list farthest")).exits(0).stdout;
        let summary = run(&format!("census {swap} --summary")).exits(0).stdout;
        let count = column(&summary, "antipodes")[0].parse().unwrap();
        assert_eq!(column(&list, "ply"), vec![column(&summary, "max_ply").concat(); antipodes.unwrap_or(count)]);
    }
}

#[test]
fn a_list_is_the_same_by_any_method_from_disk_and_with_a_limit() {
    let folder = tempdir().unwrap();
    for list in ["farthest", "unreachable", "3", "0", "99"] {
        let census = |flags| run_in(folder.path(), &format!("census 6x3 --list {list} {flags}")).exits(0).stdout;
        let expected = census("--method hashed");
        for flags in ["", "--method bfs --threads 3", "--method bfs --memory 240KiB --work-dir work"] {
            assert_eq!(census(flags), expected, "{list} {flags}");
        }
        assert!(census("--limit 5").lines().eq(expected.lines().take(6)));
    }
    run("census 6x3 --method bfs --memory 240KiB --work-dir work --dry-run").says("arrays on disk");
}

/// The bound method shares nothing with the searches that list.
#[test]
fn each_listed_position_is_as_far_as_it_says_by_the_bound_method() {
    let folder = tempdir().unwrap();
    for (swap, start, list) in [
        ("4x3", "rrr/3/3/RRR", "farthest"),
        ("8x8 --piece queen", "qqqqqqqq/8/8/8/8/8/8/QQQQQQQQ", "2"),
        ("3x2", "rr/2/RR", "unreachable"),
    ] {
        let list = run(&format!("census {swap} --list {list} --limit 12")).exits(0).stdout;
        let [plies, sides, positions] = ["ply", "to_play", "position"].map(|name| column(&list, name));
        assert!(!positions.is_empty());
        for ((ply, side), position) in plies.iter().zip(sides).zip(positions) {
            fs::write(folder.path().join("p.toml"), format!("start = '{start}'\ngoal = '{position}'")).unwrap();
            let args = format!("solve --puzzle p.toml --method bound --to-play {side} --format json");
            let solved: Value = serde_json::from_str(&run_in(folder.path(), &args).exits(0).stdout).unwrap();
            assert_eq!(solved["plies"].as_u64(), ply.parse().ok(), "{position}");
        }
    }
}

#[test]
fn from_reads_what_list_prints() {
    for (puzzle, list) in
        [("--puzzle puzzles/tiles-2x3.toml", "farthest"), ("4x2 --piece knight --safe", "unreachable")]
    {
        let listed = run(&format!("census {puzzle} --list {list} --limit 8")).exits(0).stdout;
        assert!(!column(&listed, "position").is_empty());
        for position in column(&listed, "position") {
            run(&format!("solve {puzzle} --from {position} --format json")).exits(0).says(&position);
        }
    }
}

#[test]
fn one_search_gives_the_census_and_the_list() {
    let folder = tempdir().unwrap();
    let both = run_in(folder.path(), "census 5x3 --list farthest --list-out far.csv --verbose").exits(0);
    assert_eq!((both.stderr.matches("ply 1:").count(), both.stdout), (1, run("census 5x3").stdout));
    assert_eq!(fs::read_to_string(folder.path().join("far.csv")).unwrap(), run("census 5x3 --list farthest").stdout);
}

#[test]
fn a_list_that_cannot_be_is_refused_and_replaces_no_census() {
    let folder = tempdir().unwrap();
    run_in(folder.path(), "census 3x2 --out c.csv").exits(0);
    for (args, cause) in [
        ("3x3 3x4 --list 2", "one board"),
        ("3x3 --list nearest", "farthest, unreachable or a ply"),
        ("3x3 --list farthest --max-ply 4", "whole census"),
        ("3x3 --list 5 --max-ply 4", "past --max-ply"),
        ("3x3 --limit 4", "--list"),
        ("3x3 --list 2 --out c.csv", "would be lost"),
        ("3x3 --list 2 --list-out c.csv", "would be lost"),
        ("3x3 --list 2 --list-out d.csv --out d.csv", "one place"),
    ] {
        run_in(folder.path(), &format!("census {args}")).exits(2).says(cause);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}
