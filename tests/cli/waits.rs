//! A run that has to wait says so, and can be stopped. Each wait takes a second to be announced, so they run together.

#![cfg(unix)]

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, SystemTime};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::tempdir;

use crate::common::{column, command};

/// Nobody writes to its standard input or reads its standard output.
fn start(folder: &Path, args: &str) -> Child {
    command(folder, args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Does `then` once the log has `words`. Gives the status as a shell would.
fn once_it_says(mut child: Child, words: &str, then: impl FnOnce(&Child)) -> i32 {
    let (mut reader, mut log) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    while !log.contains(words) {
        assert_ne!(reader.read_line(&mut log).unwrap(), 0, "no {words:?} in: {log}");
    }
    then(&child);
    reader.read_to_string(&mut log).unwrap();
    let status = child.wait().unwrap();
    status.code().unwrap_or_else(|| 128 + status.signal().unwrap())
}

/// As a living process on another machine does, until it is dropped.
fn hold_lock(folder: &Path, name: &str) -> mpsc::Sender<()> {
    let lock = folder.join(format!(".{name}.lock"));
    fs::create_dir(&lock).unwrap();
    let (file, (holding, released)) = (File::create(lock.join("elsewhere.1")).unwrap(), mpsc::channel());
    thread::spawn(move || {
        while released.recv_timeout(Duration::from_millis(100)) == Err(mpsc::RecvTimeoutError::Timeout) {
            file.set_modified(SystemTime::now()).unwrap();
        }
        let _ = fs::remove_dir_all(lock);
    });
    holding
}

#[test]
fn every_wait_is_announced_and_ends_on_a_signal_or_at_the_time_limit() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    assert!(Command::new("mkfifo").arg(folder.join("out")).arg(folder.join("in")).status().unwrap().success());
    fs::write(folder.join("in.csv"), "rows,cols,w,b\n4,4,18,19\n").unwrap();
    let _locks = ["t.csv", "c.csv"].map(|name| hold_lock(folder, name));
    thread::scope(|scope| {
        for (args, awaited) in [
            ("sweep 3x2 --out out", "a program to read out"),
            ("solve 3x2 --out out", "a program to read out"),
            ("census 3x2 --list 1 --list-out out", "a program to read out"),
            ("solve 3x3 --free --all", "a program to read standard output"),
            ("sweep 3x2 --out t.csv", "the lock on t.csv"),
            ("census 3x2 --out c.csv", "the lock on c.csv"),
            ("merge in.csv --out t.csv", "the lock on t.csv"),
            ("check -", "standard input"),
            ("solve --puzzle in", "in"),
        ] {
            for signal in [Signal::INT, Signal::TERM] {
                scope.spawn(move || {
                    let send = |child: &Child| kill_process(Pid::from_child(child), signal).unwrap();
                    let status = once_it_says(start(folder, args), &format!("waiting for {awaited}"), send);
                    assert_eq!(status, 128 + signal.as_raw(), "{args}");
                });
            }
            // On a busy machine these two might be stopped before they wait, and merge has no time limit.
            if !args.starts_with("merge") && !args.contains("--all") && !args.contains("c.csv") {
                scope.spawn(move || {
                    let child = start(folder, &format!("{args} --time-limit 200ms"));
                    assert_eq!(once_it_says(child, &format!("gave up waiting for {awaited}"), |_| {}), 3, "{args}");
                });
            }
        }
    });
    assert_eq!(fs::read_dir(folder).unwrap().count(), 5);
}

#[test]
fn a_run_goes_on_once_the_lock_is_free() {
    let folder = tempdir().unwrap();
    let lock = hold_lock(folder.path(), "t.csv");
    let child = start(folder.path(), "sweep 3x3 --out t.csv");
    assert_eq!(once_it_says(child, "waiting for the lock on t.csv", |_| drop(lock)), 0);
    assert_eq!(column(&fs::read_to_string(folder.path().join("t.csv")).unwrap(), "w"), ["16"]);
}
