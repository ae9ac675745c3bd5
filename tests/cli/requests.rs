//! What a request gets when part of it cannot be finished.

use std::fs;

use tempfile::tempdir;

use crate::common::{column, run, run_in};

/// The bit array settles it at once, and the bound method not within this budget.
const CROWDED: &str = "5x3 --home-rows 2 --memory 1MiB";

#[test]
fn a_second_method_or_a_proof_that_does_not_finish_leaves_the_row_exact() {
    for (more, warning) in [("--method both", "did not confirm"), ("--proofs proofs", "left the proof unfinished")] {
        let folder = tempdir().unwrap();
        let run = |args: &str| run_in(folder.path(), args);
        let csv = run(&format!("sweep {CROWDED} {more}")).exits(3).says(warning).stdout;
        assert_eq!([column(&csv, "plies"), column(&csv, "status")], [["40"], ["exact"]], "{more}");
    }
    assert_eq!(run("solve 8x8 --method both --memory 8MiB").exits(3).stdout.lines().count(), 33);
}

#[test]
fn a_census_that_does_not_fit_leaves_the_lengths_to_the_method_asked_for() {
    let csv = run("sweep 4x6 --method bound --with census --memory 16MiB").exits(3).says("left a fact unknown").stdout;
    let cells = ["w", "b", "method", "reachable"].map(|name| column(&csv, name).remove(0));
    assert_eq!(cells, ["26", "27", "bound", ""]);
}

#[test]
fn every_board_has_its_lengths_before_a_long_fact_starts() {
    let log = run("sweep 6x5 64x64 --with census --threads 1 --board-time-limit 3s --no-work-dir").exits(3).stderr;
    assert!(
        log.find("64x64 alternating: w 258").unwrap() < log.find("6x5 alternating bfs left a fact").unwrap(),
        "{log}"
    );
}

#[test]
fn the_method_that_is_asked_for_confirms_a_fact() {
    let folder = tempdir().unwrap();
    let sweep = |more: &str| run_in(folder.path(), &format!("sweep 3x3 --with census,solutions --out t.csv {more}"));
    sweep("--method bfs").exits(0).says("w 16, b 17 by bfs").says("shortest lines by bfs");
    sweep("--method bound --recompute").exits(0).says("w 16, b 17 by bound").says("shortest lines by bound");
    assert_eq!(column(&fs::read_to_string(folder.path().join("t.csv")).unwrap(), "method"), ["both"]);
}

#[test]
fn auto_is_the_quickest_method_but_the_published_table_is_searched() {
    assert_eq!(column(&run("sweep 4x4").exits(0).stdout, "method"), ["bound"]);
    run("solve 4x4").exits(0).says("by bound");
    assert_eq!(column(&run("sweep --published --dry-run --memory 1GiB").exits(0).stdout, "method"), ["bfs"; 24]);
    let small = run("sweep --published --free --memory 256KiB").exits(0).stdout;
    assert_eq!(column(&small, "status"), ["exact"; 24]);
    assert_eq!([0, 23].map(|at| column(&small, "method").remove(at)), ["bfs", "bound"]);
    run("sweep --published --memory 1MiB --method bfs --dry-run").says("skips bfs");
}

#[test]
fn an_estimate_includes_the_count_or_says_that_it_is_unknown() {
    let plan = |more: &str| run(&format!("sweep 4x4 5x4 --piece king --method bfs --dry-run {more}")).exits(0);
    let seconds = |more| column(&plan(more).stdout, "seconds");
    let (lengths, counts) = (seconds("--threads 1"), seconds("--threads 1 --with solutions"));
    assert!(counts[0].parse::<f64>().unwrap() > 10.0 * lengths[0].parse::<f64>().unwrap(), "{lengths:?} {counts:?}");
    assert!(!lengths[1].is_empty() && counts[1].is_empty());
    plan("--with solutions --format text").says(" unknown  time unknown").says("time unknown for 1 of 2 boards");
    plan("--proofs proofs").says("time unknown, with");
}

#[test]
fn the_board_time_limit_covers_all_slices_of_a_job() {
    let args = "census 6x4 7x4 --method hashed --threads 1 --no-work-dir --board-time-limit 2100ms";
    let log = run(args).exits(3).stderr;
    // A busy machine may overshoot the limit in the first slice already.
    assert!(log.matches("put off").count() <= 2 && log.matches("is unfinished").count() == 2, "{log}");
}

#[test]
fn what_a_method_cannot_do_is_no_matter_of_memory() {
    for args in ["census 9x9", "sweep 9x9", "solve 9x9"] {
        let log = run(&format!("{args} --method bfs")).exits(3).says("takes at most 64").stderr;
        assert!(!log.contains("--memory"), "{log}");
    }
    run("census 6x6 --method bfs --memory 1MiB").exits(3).says("a larger --memory");
}

#[test]
fn a_run_that_computes_afresh_goes_on_after_a_stop() {
    for (flag, work) in [("--recompute", ""), ("--replace", ""), ("--recompute", "--work-dir work")] {
        let folder = tempdir().unwrap();
        let census = |more: &str| run_in(folder.path(), &format!("census 3x2 3x3 --summary --out c.csv {more}"));
        census("").exits(0);
        // Whatever the machine, the last board outlasts its limit.
        let afresh = format!("6x5 --threads 1 --board-time-limit 500ms {flag} {work}");
        census(&afresh).exits(3).says("3x3 alternating: 3344 reachable");
        let log = census(&afresh).exits(3).says("2 of 3 boards are already in the work folder").stderr;
        assert!(!log.contains("3344 reachable"), "{log}");
        assert_eq!(column(&fs::read_to_string(folder.path().join("c.csv")).unwrap(), "cols"), ["2", "3"]);
    }
}

#[test]
fn a_journal_stays_until_all_that_was_asked_is_safe() {
    let folder = tempdir().unwrap();
    let solve = |more: &str| run_in(folder.path(), &format!("solve 8x8 --method bound --work-dir work {more}"));
    let has_journal = || folder.path().join("work/8x8-alternating.bound").exists();
    solve("--count --memory 8MiB").exits(3).says("were not counted");
    assert!(has_journal());
    solve("").exits(0).says("resuming");
    assert!(!has_journal());
}

#[test]
fn unsettled_lengths_keep_their_journal_though_their_count_has_nothing_to_do() {
    let folder = tempdir().unwrap();
    let args = "sweep 12x12 --piece queen --method bound --with solutions --board-time-limit 500ms --out t.csv";
    run_in(folder.path(), &format!("{args} --checkpoint-every 0s")).exits(3).says("left bounded");
    assert!(folder.path().join("t.csv.work/12x12-queen-alternating.climb").exists());
}

#[test]
fn solve_estimates_takes_a_kernel_and_proves() {
    let folder = tempdir().unwrap();
    let run = |args: &str| run_in(folder.path(), args);
    let plan = run("solve 4x4 --method bfs --dry-run --work-dir work --proofs proofs").exits(0).stdout;
    assert_eq!(column(&plan, "method"), ["both"]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    let solved = run("solve 4x3 --piece knight --method bfs --kernel portable --proofs proofs").exits(0);
    let plies = solved.stdout.lines().count();
    let checked = run("check proofs/4x3-knight-alternating.proof --complete").exits(0).stdout;
    assert!(checked.contains(&format!("w {plies}, b impossible")), "{checked}");
    run("solve 3x3 --from 1rr/r1R/RR1 --proofs proofs").exits(0);
    run("solve 17x16 --first b --proofs proofs").exits(2).says("only a swap has a proof");
}

#[test]
fn a_command_that_keeps_no_checkpoints_locks_no_folder() {
    let folder = tempdir().unwrap();
    run_in(folder.path(), "sweep 3x3 --out t.csv").exits(0);
    for args in ["check t.csv", "placements 4"] {
        run_in(folder.path(), &format!("{args} --work-dir work")).exits(0);
        assert!(!folder.path().join("work").exists(), "{args}");
    }
}

#[test]
fn a_confirmation_that_failed_gets_no_credit_from_a_later_count() {
    let folder = tempdir().unwrap();
    let sweep = |more: &str| run_in(folder.path(), &format!("sweep 4x4 --piece queen --free --out t.csv {more}"));
    sweep("--method bound").exits(0);
    sweep("--method both --with solutions --memory 200KiB").exits(3).says("did not confirm the lengths");
    assert_eq!(column(&fs::read_to_string(folder.path().join("t.csv")).unwrap(), "method"), ["bound"]);
}

#[test]
fn a_census_that_a_stop_came_before_is_missed() {
    let stopped = run("sweep 6x4 --method both --with census,solutions --no-work-dir --time-limit 1500ms");
    let is_missing = column(&stopped.stdout, "reachable") == [""];
    stopped.exits(if is_missing { 3 } else { 0 });
}

#[cfg(target_os = "linux")]
#[test]
fn a_table_that_could_not_be_printed_is_not_computed_again() {
    let (folder, args) = (tempdir().unwrap(), "sweep 3x3 4x3 --format markdown --work-dir work");
    run_in(folder.path(), &format!("{args} --out /dev/full")).exits(3);
    run_in(folder.path(), args).exits(0).says("2 of 2 boards are already in the work folder");
}
