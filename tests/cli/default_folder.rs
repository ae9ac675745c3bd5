//! The checkpoints of a run that names no work folder.

#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::tempdir;

use crate::common::{Run, column, command, run, run_in};

/// A search of minutes, which no test lets finish.
const LONG: &str = "census 6x5 --threads 1";

struct Running {
    child: Child,
    log: BufReader<std::process::ChildStderr>,
    seen: String,
}

/// Returns once its log has `words`.
fn start(folder: &Path, args: &str, words: &str) -> Running {
    let mut command = command(folder, &format!("{args} --verbose"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut log, mut seen) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    while !seen.contains(words) {
        assert_ne!(log.read_line(&mut seen).unwrap(), 0, "no {words:?} in: {seen}");
    }
    Running { child, log, seen }
}

impl Running {
    fn stop(mut self, signal: Signal) -> Run {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
        self.log.read_to_string(&mut self.seen).unwrap();
        Run { stderr: self.seen, ..self.child.wait_with_output().unwrap().into() }
    }
}

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_short_run_leaves_nothing_behind() {
    let folder = tempdir().unwrap();
    for (args, code) in [
        ("sweep 3x3 4x3 --piece all --with census,solutions --out t.csv", 0),
        ("census 3x3 4x4 --checkpoint-every 0s", 0),
        ("census 4x4 --max-ply 5 --checkpoint-every 0s", 0),
        ("census 4x4 --list farthest --checkpoint-every 0s", 0),
        ("solve 4x4 --piece queen --method both --checkpoint-every 0s", 0),
        ("census 3x3 5x6 --memory 64MiB", 3),
        ("sweep 3x3 4x4 --time-limit 0s", 3),
    ] {
        run_in(folder.path(), args).exits(code);
        assert_eq!(names(folder.path()), ["t.csv"], "{args}");
    }
}

#[test]
fn every_signal_that_comes_before_a_kill_saves_a_checkpoint() {
    for (signal, out, place) in [
        (Signal::TERM, "--out c.csv", "c.csv.work"),
        (Signal::XCPU, "", "rookswap.work"),
        (Signal::USR1, "--out -", "rookswap.work"),
        (Signal::USR2, "", "rookswap.work"),
    ] {
        let (folder, args) = (tempdir().unwrap(), format!("{LONG} {out}"));
        let stopped = start(folder.path(), &args, "ply 2:").stop(signal).exits(128 + signal.as_raw());
        stopped.says(&format!("again to go on from the last checkpoint in {place}"));
        run_in(folder.path(), &format!("status {place}")).exits(0).says("6x5 alternating census: checkpoint");
        // A shorter census is another search, and takes only its own files away.
        run_in(folder.path(), &format!("{args} --max-ply 2 --method bfs --checkpoint-every 0s")).exits(0);
        start(folder.path(), &args, "resuming from the checkpoint").stop(Signal::KILL);
    }
}

#[test]
fn nothing_promises_a_checkpoint_that_is_not_kept() {
    for flag in ["--no-work-dir", "--method hashed --max-ply 8", "--disk 1KiB"] {
        let folder = tempdir().unwrap();
        let stopped = start(folder.path(), &format!("{LONG} {flag}"), "ply 4:").stop(Signal::TERM).exits(143);
        assert!(!stopped.says("keeps no checkpoints").stderr.contains("again"), "{flag}");
        assert_eq!(names(folder.path()), [""; 0], "{flag}");
    }
}

#[test]
fn printed_boards_are_not_done_again_after_a_stop() {
    for (args, name, values) in [
        ("census 3x2 6x5 --summary --threads 1", "reachable", &["176"][..]),
        ("sweep 3x2 6x5 --method bfs --threads 1", "plies", &["12", ""]),
    ] {
        let folder = tempdir().unwrap();
        start(folder.path(), args, "6x5 alternating bfs ply 1:").stop(Signal::TERM).exits(143);
        let again = start(folder.path(), args, "resuming").stop(Signal::TERM).says("1 of 2 boards are already");
        assert_eq!(column(&again.stdout, name), values);
    }
}

#[test]
fn a_stopped_count_of_lines_goes_on_and_leaves_nothing() {
    let args = "solve 7x4 --piece queen --count --method bound --format json";
    let expected = run(&format!("{args} --no-work-dir")).exits(0).stdout;
    for (flag, work) in [("", "rookswap.work"), ("--work-dir work", "work")] {
        let (folder, args) = (tempdir().unwrap(), format!("{args} {flag} --checkpoint-every 0s"));
        // A fast machine may be done before the signal comes.
        if start(folder.path(), &args, "lines ply 2:").stop(Signal::KILL).stdout.is_empty() {
            run_in(folder.path(), &format!("status {work}")).exits(0).says("7x4 queen alternating lines: checkpoint");
            assert_eq!(run_in(folder.path(), &args).exits(0).says("lines: resuming from ply").stdout, expected);
            assert!(!run_in(folder.path(), &format!("status {work}")).stdout.contains("lines"));
        }
    }
}

#[test]
fn the_last_pass_of_a_count_goes_on_by_any_method_and_leaves_nothing() {
    let solve = "solve 4x4 --piece king --count --format json";
    let count = |json: &str| serde_json::from_str::<serde_json::Value>(json).unwrap()["solutions"].to_string();
    let expected = count(&run(solve).exits(0).stdout);
    assert!(expected.len() > 6, "{expected}");
    for (method, flag) in [("bfs", ""), ("hashed", "--work-dir rookswap.work"), ("bound", "")] {
        let (folder, args) = (tempdir().unwrap(), format!("{solve} --method {method} {flag} --checkpoint-every 1ms"));
        let status = || run_in(folder.path(), "status rookswap.work").stdout;
        // A fast machine may be done before the signal comes.
        if start(folder.path(), &args, "count ply 8:").stop(Signal::KILL).stdout.is_empty() {
            assert!(status().contains(&format!("4x4 king alternating count {method}: checkpoint")), "{}", status());
            assert_eq!(count(&run_in(folder.path(), &args).exits(0).says("count: resuming from ply").stdout), expected);
            assert!(!status().contains("count"));
        }
    }
}

#[test]
fn a_second_run_of_a_search_goes_on_without_checkpoints_and_leaves_the_firsts() {
    let (folder, args) = (tempdir().unwrap(), format!("{LONG} --checkpoint-every 0s"));
    let first = start(folder.path(), &args, "checkpoint saved");
    run_in(folder.path(), "status rookswap.work").exits(0).says("running: 6x5 alternating census");
    run_in(folder.path(), "census 3x3 --work-dir rookswap.work").exits(3).says("is in use");
    run_in(folder.path(), "census 4x4 --checkpoint-every 0s --verbose").exits(0).says("checkpoint saved");
    let second = start(folder.path(), &args, "ply 2:");
    first.stop(Signal::TERM).exits(143);
    let files = names(&folder.path().join("rookswap.work"));
    let second = second.stop(Signal::TERM).exits(143).says("goes on without a checkpoint: another run has this search");
    assert!(!second.stderr.contains("checkpoint saved") && names(&folder.path().join("rookswap.work")) == files);
}

#[test]
fn a_folder_that_is_damaged_or_cannot_be_made_fails_no_run() {
    for (args, name) in [
        ("census 5x4", "5x4-alternating-census.checkpoint"),
        ("census 5x4", "5x4-alternating-census.8.3.tiles"),
        ("census 3x4", "3x4-alternating-census.a.0.bits"),
        ("solve 7x4 --piece queen --free --method bound", "7x4-queen-free.climb"),
    ] {
        let (folder, stored) =
            (tempdir().unwrap(), crate::released::copy_of(&["checkpoint-v1", "checkpoint-v2", "climb-v1"]));
        let (work, search) = (folder.path().join("rookswap.work"), name.split('.').next().unwrap());
        fs::create_dir(&work).unwrap();
        for file in names(stored.path()).iter().filter(|file| file.starts_with(search)) {
            fs::copy(stored.path().join(file), work.join(file)).unwrap();
        }
        let mut bytes = fs::read(work.join(name)).unwrap();
        bytes[40] ^= 1;
        fs::write(work.join(name), bytes).unwrap();
        let expected = run(&format!("{args} --no-work-dir")).stdout;
        assert_eq!(run_in(folder.path(), args).exits(0).says("starts afresh").stdout, expected);
        assert!(!work.exists(), "{name}");

        fs::write(&work, "a file").unwrap();
        let unsaved = run_in(folder.path(), &format!("{args} --checkpoint-every 0s")).exits(0);
        assert_eq!(unsaved.says("goes on without a checkpoint").stdout, expected);
    }
}
