//! Swaps of every piece, and their facts.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use tempfile::tempdir;

use crate::common::{column, run, run_in};

const KEY: [&str; 6] = ["rows", "cols", "piece", "home_rows", "safe", "rule"];
const FACTS: [&str; 7] = ["w", "b", "plies", "reachable", "max_ply", "antipodes", "solutions"];

/// The cells of some columns, by swap.
pub fn by_swap(csv: &str, names: &[&str]) -> BTreeMap<Vec<String>, Vec<String>> {
    let pick = |names: &[&str]| {
        let columns: Vec<_> = names.iter().map(|name| column(csv, name)).collect();
        (0..columns[0].len()).map(|row| columns.iter().map(|cells| cells[row].clone()).collect()).collect::<Vec<_>>()
    };
    pick(&KEY).into_iter().zip(pick(names)).collect()
}

fn assert_facts_by(method: &str) {
    let expected = by_swap(include_str!("../data/facts.csv"), &FACTS);
    let mut groups: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for key in expected.keys() {
        let [rows, cols, piece, home_rows, safe, rule] = &key[..] else { panic!() };
        let (safe, free) = (if safe == "true" { "--safe" } else { "" }, if rule == "free" { "--free" } else { "" });
        let flags = format!("--piece {piece} --home-rows {home_rows} {safe} {free}");
        groups.entry(flags).or_default().insert(format!("{rows}x{cols} "));
    }
    let mut found = BTreeMap::new();
    for (flags, boards) in groups {
        let args = format!("sweep {} {flags} --method {method} --with census,solutions", String::from_iter(boards));
        found.extend(by_swap(&run(&args).exits(0).stdout, &FACTS));
    }
    assert!(expected.len() > 250);
    for (swap, facts) in &expected {
        assert_eq!(&found[swap], facts, "{swap:?} by {method}");
    }
}

#[test]
fn the_bit_array_gives_every_known_fact() {
    assert_facts_by("bfs");
}

#[test]
fn the_hash_search_gives_every_known_fact() {
    assert_facts_by("hashed");
}

#[test]
fn the_bound_gives_every_known_length_and_count() {
    assert_facts_by("bound");
}

#[test]
fn one_table_takes_every_piece_and_checks_merges_and_plots() {
    let folder = tempdir().unwrap();
    let run = |args: &str| run_in(folder.path(), args).exits(0);
    run("sweep --piece all --rows 3-5 --cols 2-4 --out t.csv");
    run("sweep --piece knight,King --rows 3-5 --cols 2-4 --free --out free.csv");
    run("check free.csv");
    run("merge free.csv --out t.csv");
    let table = fs::read_to_string(folder.path().join("t.csv")).unwrap();
    let statuses = column(&table, "status");
    assert!(statuses.len() == 7 * 9 && statuses.iter().all(|status| status == "exact" || status == "unreachable"));
    run("sweep --piece all --rows 3-5 --cols 2-4 --out t.csv").says("45 of 45 boards are already settled");
    run("check t.csv").says("confirms 9 of 24");
    run("plot t.csv --out t.svg");
    assert!(!fs::read_to_string(folder.path().join("t.svg")).unwrap().contains("contradicts"));
}

#[test]
fn dudeneys_bishops_take_36_plies_by_every_method() {
    for method in ["auto", "bfs", "hashed", "bound", "both"] {
        let table = run(&format!("sweep 5x4 --piece bishop --safe --method {method}")).exits(0).stdout;
        assert_eq!(column(&table, "plies"), ["36"]);
        assert!(method == "auto" || column(&table, "method") == [method]);
    }
}

#[test]
fn a_simple_reason_answers_whatever_the_method() {
    for method in ["auto", "bfs", "hashed", "bound"] {
        let table = run(&format!("sweep 4x3 8x7 --piece bishop --method {method} --with solutions")).exits(0).stdout;
        assert_eq!([column(&table, "status"), column(&table, "solutions")], [["unreachable"; 2], ["0"; 2]]);
    }
    let table = run("sweep 8x8 --piece knight").exits(0).stdout;
    assert_eq!(["status", "w", "b"].map(|name| column(&table, name).concat()), ["exact", "64", ""]);
}

#[test]
fn a_start_that_breaks_safe_is_unreachable_and_alone_in_its_census() {
    for method in ["auto", "bfs", "hashed", "both"] {
        let table = run(&format!("sweep 4x4 9x9 --safe --method {method} --with census")).exits(0).stdout;
        assert_eq!(["status", "reachable"].map(|name| column(&table, name)), [["unreachable"; 2], ["1"; 2]]);
    }
    let list = run("census 3x2 --safe --list unreachable").exits(0).stdout;
    assert_eq!(list.lines().count(), 1 + 179);
}

#[test]
fn a_short_board_is_left_out_of_a_range_and_bad_armies_are_refused() {
    let table = run("sweep --rows 3-5 --cols 1-2 --home-rows 2").exits(0).stdout;
    assert_eq!(column(&table, "rows"), ["4", "4", "5", "5"]);
    for (args, cause) in [
        ("4x4 --piece pawn", "\"pawn\" is not a piece"),
        ("4x4 --piece rook,,king", "not a piece"),
        ("4x4 --home-rows 0", "at least one home row"),
        ("4x4 5x4 --home-rows 3", "4x4 is too short"),
        ("--rows 2-3 --cols 2 --home-rows 2", "too short"),
        ("4x4 --home-rows 18446744073709551615", "too short"),
    ] {
        for command in ["sweep", "census"] {
            assert_eq!(run(&format!("{command} {args}")).exits(2).says(cause).stdout, "");
        }
    }
}

#[test]
fn a_later_run_fills_in_only_what_a_row_lacks() {
    let folder = tempdir().unwrap();
    let sweep =
        |flags: &str| run_in(folder.path(), &format!("sweep --rows 3 --cols 2-5 --out t.csv --verbose {flags}"));
    let cells = |name| column(&fs::read_to_string(folder.path().join("t.csv")).unwrap(), name);
    sweep("--method bound").exits(0);
    let credit = [cells("method"), cells("seconds")];

    sweep("--with census --memory 8KiB").exits(3).says("left a fact unknown").says("--memory");
    assert_eq!([cells("status"), cells("antipodes")].map(|mut cells| cells.pop().unwrap()), ["exact", ""]);
    assert!(!sweep("--with solutions").exits(0).stderr.contains("bfs"));
    assert_eq!(cells("solutions"), ["4", "48", "232", "1520"]);
    assert!(!sweep("--with solutions,census").exits(0).stderr.contains("shortest lines"));
    assert_eq!(cells("antipodes")[1], "1");
    assert_eq!([cells("method"), cells("seconds")], credit);
    sweep("--with census,solutions").exits(0).says("4 of 4 boards are already settled");
}

#[test]
fn a_census_counts_the_lines_on_its_way() {
    let log = run("sweep 4x3 --with census,solutions --verbose").exits(0).says("58 shortest lines by bfs").stderr;
    assert_eq!(log.matches("bfs ply 1:").count(), 1, "{log}");
}

#[test]
fn two_methods_count_the_lines_under_both_and_a_wrong_fact_is_a_contradiction() {
    run("sweep 4x4 --method both --with solutions").exits(0).says("4030 shortest lines by bound and bfs");
    let folder = tempdir().unwrap();
    let wrong = "rows,cols,w,b,piece,home_rows,safe,solutions\n3,3,16,17,rook,1,false,47\n";
    fs::write(folder.path().join("t.csv"), wrong).unwrap();
    run_in(folder.path(), "sweep 3x3 --with solutions --out t.csv --recompute").exits(1).says("47");
    assert_eq!(fs::read_to_string(folder.path().join("t.csv")).unwrap(), wrong);
}

#[test]
fn shards_of_every_piece_merge_to_the_whole_table() {
    let (folder, sweep) = (tempdir().unwrap(), "sweep --piece all --rows 3-4 --cols 2-3 --with census,solutions");
    for index in 0..3 {
        run_in(folder.path(), &format!("{sweep} --shard {index}/3 --out {index}.csv")).exits(0);
    }
    let merged = run_in(folder.path(), "merge 0.csv 1.csv 2.csv").exits(0).stdout;
    assert_eq!(by_swap(&merged, &FACTS), by_swap(&run(sweep).exits(0).stdout, &FACTS));
}

#[test]
fn other_pieces_run_from_disk_and_keep_their_checkpoints_apart() {
    let folder = tempdir().unwrap();
    let sweep = "sweep 5x4 --piece rook,knight,king --method bfs";
    let on_disk = format!("{sweep} --memory 1200KiB --work-dir work");
    let plan = run_in(folder.path(), &format!("{on_disk} --dry-run")).exits(0).stdout;
    assert_eq!([column(&plan, "note"), column(&plan, "piece")], [["arrays on disk"; 3], ["rook", "knight", "king"]]);
    let found = run_in(folder.path(), &on_disk).exits(0).stdout;
    assert_eq!(by_swap(&found, &FACTS[..3]), by_swap(&run(sweep).exits(0).stdout, &FACTS[..3]));
    run_in(folder.path(), "status work").exits(0).says("finished searches: 3");
}
