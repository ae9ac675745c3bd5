//! Runs that are killed, stopped and resumed. Tests wait for events, so none depends on the machine's speed.

#![cfg(unix)]

use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::tempdir;

use crate::common::{Run, column, command, run, run_in, uncredited};

/// Runs `args` to the end again and again, through `ROOKSWAP_KILLS` kills that hit a living run.
fn survive_kills(args: &str, seed: u64, check: impl Fn(&Path, Run)) {
    let wanted: usize = env::var("ROOKSWAP_KILLS").map_or(12, |kills| kills.parse().unwrap());
    let interval = if args.contains("--checkpoint-every") { "" } else { "--checkpoint-every 0s" };
    let args = format!("{args} {interval} --verbose");
    let mut random = fastrand::Rng::with_seed(seed);
    let (mut kills, mut resumes, mut endings) = (0, 0, 0);
    while kills < wanted {
        let folder = tempdir().unwrap();
        let finished = loop {
            let mut child =
                command(folder.path(), &args).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
            let (mut reader, mut log) = (BufReader::new(child.stderr.take().unwrap()), String::new());
            if kills < wanted {
                // Lines alternate between levels and checkpoints, so the kills fall in both.
                for _ in 0..random.usize(..10) {
                    reader.read_line(&mut log).unwrap();
                }
                thread::sleep(Duration::from_micros(random.u64(..4000)));
                child.kill().unwrap();
            }
            reader.read_to_string(&mut log).unwrap();
            assert!(!log.contains("warning") && !log.contains("error"), "{log}");
            resumes += usize::from(log.contains("resuming from the checkpoint"));
            let output = child.wait_with_output().unwrap();
            if output.status.signal() != Some(Signal::KILL.as_raw()) {
                break Run::from(output).exits(0);
            }
            kills += 1;
        };
        check(folder.path(), finished);
        endings += 1;
        let left = fs::read_dir(folder.path().join("work")).into_iter().flatten();
        let mut left = left.map(|entry| entry.unwrap().path());
        assert_eq!(
            left.find(|path| path.extension().is_some_and(|extension| extension == "bits" || extension == "tiles")),
            None
        );
    }
    assert!(resumes > 0);
    println!("{args}: {kills} kills, {resumes} resumes, {endings} right endings");
}

#[test]
fn a_census_in_memory_survives_kills() {
    let expected = run("census 4x4").exits(0).stdout;
    survive_kills("census 4x4 --work-dir work", 1, |_, found| assert_eq!(found.stdout, expected));
}

#[test]
fn a_run_that_names_no_work_folder_survives_kills_and_leaves_none() {
    for (census, interval) in [("census 5x4", "1ms"), ("census 4x4 --free", "0s")] {
        let expected = run(census).exits(0).stdout;
        survive_kills(&format!("{census} --checkpoint-every {interval}"), 7, |folder, found| {
            assert_eq!((found.stdout, fs::read_dir(folder).unwrap().count()), (expected.clone(), 0));
        });
    }
}

#[test]
fn a_census_on_disk_survives_kills() {
    run("census 5x4 --memory 1MiB --work-dir work --dry-run").exits(0).says("arrays on disk");
    let expected = run("census 5x4").exits(0).stdout;
    survive_kills("census 5x4 --memory 1MiB --work-dir work", 2, |_, found| assert_eq!(found.stdout, expected));
}

#[test]
fn a_census_that_is_saved_within_its_levels_survives_kills() {
    for (census, memory) in [("census 5x4", "1MiB"), ("census 4x4 --free", "1GiB"), ("census 3x6", "2MiB")] {
        let expected = run(census).exits(0).stdout;
        let args = format!("{census} --memory {memory} --checkpoint-every 1ms --work-dir work");
        survive_kills(&args, 6, |_, found| assert_eq!(found.stdout, expected));
    }
}

#[test]
fn a_sweep_and_its_table_survive_kills() {
    survive_kills("sweep 3x3 3x4 4x4 --method bfs --out t.csv --work-dir work", 3, |folder, _| {
        let table = fs::read_to_string(folder.join("t.csv")).unwrap();
        assert_eq!(column(&table, "w"), ["16", "20", "18"]);
        assert_eq!(column(&table, "b"), ["17", "19", "19"]);
    });
}

#[test]
fn a_sweep_with_both_facts_survives_kills() {
    let sweep = "sweep 3x3 4x3 3x4 --piece rook,knight,queen --method bfs --with census,solutions";
    let facts = |csv: &str| {
        crate::pieces::by_swap(csv, &["w", "b", "status", "reachable", "max_ply", "antipodes", "solutions"])
    };
    let expected = facts(&run(sweep).exits(0).stdout);
    survive_kills(&format!("{sweep} --out t.csv --work-dir work"), 4, |folder, _| {
        assert_eq!(facts(&fs::read_to_string(folder.join("t.csv")).unwrap()), expected);
    });
}

#[test]
fn a_growing_census_and_a_list_survive_kills() {
    let (census, list) = (run("census 4x4").exits(0).stdout, run("census 4x4 --list farthest").exits(0).stdout);
    survive_kills(
        "census 4x4 --append --out c.csv --list farthest --list-out far.csv --work-dir work",
        5,
        |folder, _| {
            let read = |name| fs::read_to_string(folder.join(name)).unwrap();
            assert_eq!((&uncredited(&read("c.csv")), &read("far.csv")), (&census, &list));
        },
    );
}

/// A run whose log is full, so that it waits at its first line until it is released.
struct Held {
    child: Child,
    log: UnixStream,
}

impl Held {
    /// Returns once `rookswap status work` says `doing`.
    fn start(mut command: Command, doing: &str) -> Self {
        let (log, mut writer) = UnixStream::pair().unwrap();
        writer.set_nonblocking(true).unwrap();
        while writer.write(b"\n").map_err(|error| error.kind()) != Err(io::ErrorKind::WouldBlock) {}
        writer.set_nonblocking(false).unwrap();
        let mut child = command.stdout(Stdio::piped()).stderr(OwnedFd::from(writer)).spawn().unwrap();
        while !run_in(command.get_current_dir().unwrap(), "status work").stdout.contains(doing) {
            assert_eq!(child.try_wait().unwrap(), None);
            thread::sleep(Duration::from_millis(5));
        }
        Self { child, log }
    }

    fn signal(self, signal: Signal) -> Self {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
        self
    }

    fn release(mut self) -> Run {
        let mut log = Vec::new();
        self.log.read_to_end(&mut log).unwrap();
        let output = self.child.wait_with_output().unwrap();
        std::process::Output { stderr: log.trim_ascii_start().to_vec(), ..output }.into()
    }
}

const SWEEP: &str = "sweep 3x3 4x4 --method bfs --work-dir work --out t.csv --verbose";
const AT_FIRST_PLY: &str = "running: 3x3 alternating bfs ply 1 ";

fn table_column(folder: &Path, name: &str) -> Vec<String> {
    column(&fs::read_to_string(folder.join("t.csv")).unwrap(), name)
}

fn stop_and_resume(signal: Signal) {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let stopped = Held::start(command(folder, SWEEP), AT_FIRST_PLY).signal(signal).release();
    stopped.exits(128 + signal.as_raw()).says("run the same command again");
    assert_eq!(table_column(folder, "status"), ["bounded", "skipped"]);
    assert_eq!(table_column(folder, "w"), ["", ""]);
    assert!((2..=16).contains(&table_column(folder, "w_min")[0].parse::<u32>().unwrap()));

    run_in(folder, SWEEP).exits(0);
    assert_eq!(table_column(folder, "w"), ["16", "18"]);
}

#[test]
fn a_signal_leaves_a_valid_table_and_says_how_to_go_on() {
    stop_and_resume(Signal::INT);
    stop_and_resume(Signal::TERM);
}

#[cfg(target_os = "linux")]
#[test]
fn a_hangup_stops_the_run() {
    stop_and_resume(Signal::HUP);
}

#[test]
fn a_hangup_under_nohup_changes_nothing() {
    let folder = tempdir().unwrap();
    let mut nohup = Command::new("nohup");
    nohup.current_dir(&folder).arg(env!("CARGO_BIN_EXE_rookswap")).args(SWEEP.split(' ')).stdin(Stdio::null());
    Held::start(nohup, AT_FIRST_PLY).signal(Signal::HUP).release().exits(0);
    assert_eq!(table_column(folder.path(), "w"), ["16", "18"]);
}

#[test]
fn rows_are_printed_if_the_table_is_spoilt_during_the_run() {
    for (text, code) in [("rows,cols,w,b\n9,2,11,11\n", 1), ("rows,cols,w,b\n9,2,ten,11\n", 2)] {
        let folder = tempdir().unwrap();
        let held = Held::start(command(folder.path(), SWEEP), AT_FIRST_PLY);
        fs::write(folder.path().join("t.csv"), text).unwrap();
        assert_eq!(column(&held.release().exits(code).says("t.csv, line 2").stdout, "w"), ["16", "18"]);
        assert_eq!(fs::read_to_string(folder.path().join("t.csv")).unwrap(), text);
    }
}

#[test]
fn rows_are_saved_before_the_long_censuses_start() {
    let folder = tempdir().unwrap();
    let args = "sweep 5x5 6x5 --piece queen --with census --out t.csv --verbose";
    let mut child = command(folder.path(), args).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().contains("bfs ply 1:")));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(table_column(folder.path(), "plies"), ["14", "15"]);
}

#[test]
fn a_finished_census_is_given_even_if_the_work_folder_has_failed() {
    let folder = tempdir().unwrap();
    let held = Held::start(command(folder.path(), "census 3x3 --work-dir work --verbose"), AT_FIRST_PLY);
    fs::rename(folder.path().join("work"), folder.path().join("gone")).unwrap();
    assert_eq!(held.release().exits(0).says("not recorded").stdout, run("census 3x3").stdout);
}

#[test]
fn a_stop_promises_a_checkpoint_only_where_the_search_keeps_one() {
    let folder = tempdir().unwrap();
    for (args, advice) in [
        ("census 3x3", "go on from the last checkpoint"),
        ("census 3x3 --method hashed", "keeps no checkpoints"),
        ("placements 8 --method enumerate", "keeps no checkpoints"),
    ] {
        let stopped = run_in(folder.path(), &format!("{args} --work-dir work --time-limit 0s")).exits(3).says(advice);
        assert_eq!(stopped.stderr.contains("last checkpoint"), advice.contains("last checkpoint"), "{args}");
    }
}

#[test]
fn a_stopped_census_gives_no_rows_and_the_next_run_gives_all() {
    let folder = tempdir().unwrap();
    let args = "census 3x3 --work-dir work --verbose";
    let stopped = Held::start(command(folder.path(), args), AT_FIRST_PLY).signal(Signal::TERM).release().exits(143);
    assert_eq!(column(&stopped.stdout, "count"), [""; 0]);
    assert_eq!(run_in(folder.path(), args).exits(0).stdout, run("census 3x3").stdout);
}

#[test]
fn the_time_limit_ends_the_whole_sweep() {
    let folder = tempdir().unwrap();
    let held = Held::start(command(folder.path(), &format!("{SWEEP} --time-limit 300ms")), "running: ");
    // The clock started before the lock was taken, so after this it has certainly run out.
    thread::sleep(Duration::from_millis(300));
    held.release().exits(3).says("stopped at the time limit").says("run the same command again");
    assert_eq!(table_column(folder.path(), "w"), ["", ""]);
    assert_eq!(table_column(folder.path(), "status")[1], "skipped");
    run_in(folder.path(), SWEEP).exits(0);
    assert_eq!(table_column(folder.path(), "status"), ["exact"; 2]);
}

#[test]
fn the_board_time_limit_moves_on_to_the_next_board() {
    let found =
        run("sweep 2x3 3x3 4x4 --method bfs --board-time-limit 0s --no-work-dir").exits(3).says("left bounded").stdout;
    assert_eq!(column(&found, "status"), ["unreachable", "bounded", "bounded"]);
}

#[test]
fn a_living_run_holds_the_folder_and_a_dead_one_does_not() {
    let folder = tempdir().unwrap();
    let run = |args| run_in(folder.path(), args);
    run("status work").exits(2).says("cannot read the work folder work");
    let held = Held::start(command(folder.path(), SWEEP), AT_FIRST_PLY);
    run("status work")
        .exits(0)
        .says(&format!("(process {})", held.child.id()))
        .says("no checkpoint")
        .says("(job 1 of 2");
    run("census 3x2 --work-dir work").exits(3).says("work is in use by another rookswap run");
    run("census 3x2 --work-dir work --dry-run").exits(0);

    held.signal(Signal::KILL).release();
    run("status work").exits(0).says("not running").says("remaining: 2 of 2 boards (3x3 alternating, 4x4 alternating)");
    run("census 3x3 --work-dir work").exits(0);
    run("census 3x2 --work-dir work").exits(0);
    assert_eq!(run("status work").exits(0).stdout, "not running\nno checkpoint\nfinished searches: 2\n");
}

#[test]
fn status_prints_a_command_that_goes_on_and_stores_no_home_folder() {
    let home = tempdir().unwrap();
    let folder = home.path().join("a night");
    fs::create_dir(&folder).unwrap();
    let mut sweep = command(&folder, "sweep --rows 3,4 --cols 3 --method bfs --verbose --work-dir work --out");
    sweep.arg(home.path().join("it's $1.csv")).env("HOME", home.path());
    Held::start(sweep, "bfs ply 1").signal(Signal::TERM).release().exits(143);
    assert!(!fs::read_to_string(folder.join("work/rookswap.agenda")).unwrap().contains(home.path().to_str().unwrap()));
    run_in(&folder, "status work").exits(0).says("to go on: rookswap sweep --rows");

    let status = Run::from(command(home.path(), "status").arg("a night/work").output().unwrap()).exits(0).stdout;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", status.split_once("to go on: ").unwrap().1]).env("HOME", home.path());
    Run::from(shell.env("PATH", Path::new(env!("CARGO_BIN_EXE_rookswap")).parent().unwrap()).output().unwrap())
        .exits(0);
    assert_eq!(column(&fs::read_to_string(home.path().join("it's $1.csv")).unwrap(), "w"), ["16", "14"]);
}

#[test]
fn a_job_that_overruns_yields_and_the_next_run_starts_with_the_others() {
    // The hash search has no estimate, and no machine takes these censuses by it in a time slice.
    let (folder, args) = (tempdir().unwrap(), "census 6x4 7x4 --method hashed --threads 1 --out c.csv --verbose");
    let log_until = |words: &str| {
        let mut child = command(folder.path(), args).stderr(Stdio::piped()).spawn().unwrap();
        let (mut reader, mut log) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        while !log.contains(words) {
            assert_ne!(reader.read_line(&mut log).unwrap(), 0, "no {words:?} in: {log}");
        }
        kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
        io::copy(&mut reader, &mut io::sink()).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(143));
        log
    };
    let log = log_until("7x4 alternating hashed ply 1:");
    assert!(log.contains("6x4 alternating census: put off after") && !log.contains("warning"), "{log}");
    run_in(folder.path(), "status c.csv.work").exits(0).says("remaining: 2 of 2").says(args);
    assert!(log_until("ply 1:").starts_with("7x4"));
}

#[test]
fn status_shows_the_bound_methods_checkpoints_too() {
    let folder = crate::released::copy_of(&["climb-v1"]);
    fs::write(folder.path().join("3x3-alternating.bound"), include_str!("../stored/3x3-alternating.bound")).unwrap();
    let status = run_in(folder.path(), "status .").exits(0).says("7x4 queen free bound: checkpoint with ");
    assert!(!status.says("finished searches: 1").stdout.contains("no checkpoint"));
}
