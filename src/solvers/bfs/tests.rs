//! The bit-array search against the hash-set search, by every path that it can take.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::engine::Tuning;
use super::*;
use crate::puzzle::answer::{Answer, Length};
use crate::puzzle::{Kind, Puzzle, Swap};
use crate::solvers::solver::{Finding, Lines, Listed, Question, Solver};
use crate::solvers::tests::{CENSUS, listed};
use crate::system::control::Context;
use crate::system::storage::Alone;

use crate::puzzle::Rule;
use crate::puzzle::random_puzzle;
use crate::solvers::hashed::Hashed;
use crate::system::control::{Level, Progress, Stop};
use crate::system::files::faults::{Loss, fail_at};

const RULES: [Rule; 2] = [Rule::Alternating, Rule::Free];

fn roomy() -> Context<'static> {
    Context::with_memory(1 << 30)
}

fn swap(board: &str, rule: Rule) -> Puzzle {
    Puzzle::rook_swap(board.parse().unwrap(), rule).unwrap()
}

fn tuned(tuning: Tuning) -> Engine<'static> {
    Engine { tuning, ..Engine::default() }
}

fn run(engine: &Engine, puzzle: &Puzzle, question: Question, context: &Context) -> Finding {
    engine.run(puzzle, &question, context).unwrap().completed().unwrap()
}

fn counts(finding: Finding) -> Vec<u64> {
    finding.counts.unwrap().by_ply
}

/// A puzzle with what the hash-set search says of it.
struct Case {
    puzzle: Puzzle,
    counts: Vec<u64>,
    answer: Answer,
}

impl Case {
    fn new(puzzle: Puzzle) -> Self {
        let finding = Hashed.run(&puzzle, &CENSUS, &roomy()).unwrap();
        Self { answer: finding.answer, counts: counts(finding), puzzle }
    }

    #[track_caller]
    fn check(&self, engine: &Engine, context: &Context) {
        let Self { puzzle, counts, answer } = self;
        let what = format!(
            "{} {:?}\n{}\n\n{}\n{puzzle:?}",
            engine.kernel.name(),
            engine.tuning,
            puzzle.start(),
            puzzle.goal()
        );
        let census = run(engine, puzzle, CENSUS, context);
        assert_eq!((&census.answer, &census.counts.unwrap().by_ply), (answer, counts), "{what}");
        assert_eq!(&run(engine, puzzle, Question::shortest(puzzle.rule()), context).answer, answer, "{what}");
    }
}

/// The least budget that the search accepts, which is on disk wherever the array is more than a few chunks.
fn cramped(engine: &Engine, puzzle: &Puzzle, folder: &Path) -> Context<'static> {
    let with = |memory| Context { memory, work_dir: Some(folder.to_owned()), ..roomy() };
    let fits = |memory| {
        [CENSUS, Question::shortest(puzzle.rule())].iter().all(|q| engine.estimate(puzzle, q, &with(memory)).is_ok())
    };
    with(std::iter::successors(Some(1024), |memory| Some(memory + memory / 50)).find(|&memory| fits(memory)).unwrap())
}

#[test]
fn every_kernel_counts_every_ply_right_on_any_number_of_threads() {
    let pools = [1, 5].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for rule in RULES {
        for board in ["2x3", "5x1", "3x2", "3x3", "4x3", "3x4", "7x2", "3x5"] {
            let case = Case::new(swap(board, rule));
            for kernel in KernelName::ALL.into_iter().filter_map(|name| Kernel::named(name).ok()) {
                pools.iter().for_each(|pool| pool.install(|| case.check(&Engine::new(kernel, &Alone), &roomy())));
            }
        }
    }
}

/// With every row but one low, most chunks are their own mirror image; with none low, each position is a case.
#[test]
fn every_cut_with_and_without_the_mirror_and_half_depth_agrees() {
    for rule in RULES {
        // Even first, odd first, never, and with a middle column.
        for board in ["3x2", "3x4", "5x3", "4x1", "4x3"] {
            let case = Case::new(swap(board, rule));
            for low_rows in 0..case.puzzle.board().rows() {
                for (fold, half_depth) in [(false, false), (false, true), (true, false), (true, true)] {
                    let tuning = Tuning { fold: Some(fold), half_depth, low_rows: Some(low_rows), ..Tuning::NONE };
                    case.check(&tuned(tuning), &roomy());
                }
            }
        }
    }
}

#[test]
fn sifting_can_start_or_stop_at_any_ply() {
    for rule in RULES {
        let case = Case::new(swap("3x4", rule));
        for ply in 0..=case.counts.len() {
            for plies in [u64::MAX << ply, !(u64::MAX << ply), 1 << ply] {
                case.check(&tuned(Tuning { sift_plies: Some(plies), ..Tuning::NONE }), &roomy());
            }
        }
    }
}

#[test]
fn random_puzzles_agree_under_random_tunings_in_memory_and_on_disk() {
    let mut rng = fastrand::Rng::with_seed(4);
    for round in 0..600 {
        let case = Case::new(random_puzzle(&mut rng, true));
        let low_rows = Some(rng.usize(..case.puzzle.board().rows()));
        let engine =
            tuned(Tuning { fold: Some(rng.u8(..4) > 0), low_rows, sift_plies: Some(rng.u64(..)), ..Tuning::NONE });
        let folder = tempfile::tempdir().unwrap();
        case.check(&engine, &if round % 6 == 0 { cramped(&engine, &case.puzzle, folder.path()) } else { roomy() });
    }
}

#[test]
fn arrays_on_disk_give_the_same_results() {
    for rule in RULES {
        for (board, low_rows) in [("3x4", 1), ("4x3", 1), ("5x3", 2)] {
            let (case, folder) = (Case::new(swap(board, rule)), tempfile::tempdir().unwrap());
            let engine = tuned(Tuning { low_rows: Some(low_rows), fold: Some(true), ..Tuning::NONE });
            let context = cramped(&engine, &case.puzzle, folder.path());
            assert!(engine.estimate(&case.puzzle, &Question::shortest(rule), &context).unwrap().on_disk, "{board}");
            case.check(&engine, &context);
        }
    }
}

/// Sends itself a signal as a ply begins, or once it has ended.
struct StopAtPly {
    ply: u32,
    after: bool,
    stop: Stop,
}

impl Progress for StopAtPly {
    fn begin_level(&self, ply: u32, _: u64) {
        self.stop.signal_slot().fetch_max(usize::from(ply == self.ply && !self.after), Ordering::Relaxed);
    }

    fn end_level(&self, level: Level) {
        self.stop.signal_slot().fetch_max(usize::from(level.ply == self.ply), Ordering::Relaxed);
    }
}

#[test]
fn a_search_stopped_at_any_ply_proves_only_what_is_true_and_resumes_anywhere() {
    for rule in RULES {
        let case = Case::new(swap("3x4", rule));
        let engine = tuned(Tuning { low_rows: Some(1), ..Tuning::NONE });
        for ply in 1..case.counts.len() as u32 {
            let folder = tempfile::tempdir().unwrap();
            let mut homes = [
                cramped(&engine, &case.puzzle, folder.path()),
                Context { work_dir: Some(folder.path().to_owned()), ..roomy() },
            ];
            homes.rotate_left(ply as usize / 2 % 2);
            for question in [CENSUS, Question::shortest(rule)] {
                let progress = StopAtPly { ply, after: ply % 3 == 0, stop: Stop::default() };
                let context = Context { stop: progress.stop.clone(), progress: &progress, ..homes[0].clone() };
                let report = engine.run(&case.puzzle, &question, &context).unwrap();

                assert_eq!(report.answer.intersect(case.answer), Some(case.answer));
                assert!(question.census.is_none() || report.cut_short.is_some() && report.counts.is_none());
            }
            assert!(ply == 1 || saved_searches(folder.path()).unwrap().len() == 2);
            // A checkpoint keeps its own cut, whatever this engine would choose.
            case.check(&tuned(Tuning { fold: Some(false), ..engine.tuning }), &homes[1]);
        }
    }
}

#[derive(Default)]
struct Warned(AtomicBool);

impl Progress for Warned {
    fn warn(&self, _: &str) {
        self.0.store(true, Ordering::Relaxed);
    }
}

#[test]
fn a_failure_at_any_write_sync_or_rename_loses_no_checkpoint_and_no_count() {
    let case = Case::new(swap("3x2", Rule::Alternating));
    let engine = Engine::default();
    for loss in [Loss::Nothing, Loss::UnsyncedData, Loss::UnsyncedRenames] {
        let mut furthest = 0;
        for step in 0.. {
            let folder = tempfile::tempdir().unwrap();
            let context =
                Context { work_dir: Some(folder.path().to_owned()), checkpoint_every: Some(Duration::ZERO), ..roomy() };
            let warned = Warned::default();
            let watched = Context { progress: &warned, ..context.clone() };
            let attempt = || engine.run(&case.puzzle, &CENSUS, &watched).and_then(Finding::completed);
            let (outcome, failed) = fail_at(step, loss, attempt);
            // Once the counts are known, a failure only earns a warning.
            assert_eq!(outcome.is_err() || warned.0.into_inner(), failed, "{loss:?} at step {step}");
            assert!(outcome.ok().is_none_or(|report| counts(report) == case.counts));

            let saved = saved_searches(folder.path()).unwrap().pop().map_or(0, |saved| saved.unwrap().ply);
            assert!(saved >= furthest, "{loss:?} at step {step} went back from ply {furthest} to {saved}");
            furthest = saved;
            let resumed = run(&engine, &case.puzzle, CENSUS, &Context { checkpoint_every: None, ..context });
            assert_eq!(counts(resumed), case.counts, "{loss:?} at step {step}");
            assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1, "only the manifest stays");
            if !failed {
                assert!(step > 6 * case.counts.len());
                break;
            }
        }
    }
}

#[test]
fn half_depth_and_the_mirror_hold_for_each_piece() {
    let boards = [("4x3", 1, false), ("3x4", 1, false), ("5x2", 2, false), ("5x4", 1, true), ("5x3", 1, true)];
    for (piece, rule) in Kind::ALL.into_iter().flat_map(|piece| RULES.map(|rule| (piece, rule))) {
        for (board, home_rows, safe) in
            boards.into_iter().filter(|&(board, ..)| board != "5x4" || piece == Kind::Bishop)
        {
            let swap = Swap::new(board.parse().unwrap(), piece, rule).unwrap().with_home_rows(home_rows).unwrap();
            let case = Case::new(swap.with_safe(safe).puzzle());
            for (fold, half_depth) in [(false, false), (false, true), (true, false), (true, true)] {
                case.check(
                    &tuned(Tuning { fold: Some(fold), half_depth, low_rows: Some(1), ..Tuning::NONE }),
                    &roomy(),
                );
            }
        }
    }
}

#[test]
fn lists_are_the_hash_searchs_under_any_cut_in_memory_and_on_disk() {
    let mut rng = fastrand::Rng::with_seed(5);
    for round in 0..60 {
        let puzzle = if round < 8 {
            swap(["3x3", "4x3"][round % 2], RULES[round / 2 % 2])
        } else {
            random_puzzle(&mut rng, true)
        };
        let low_rows = Some(rng.usize(..puzzle.board().rows()));
        // With no room for the last level, the list takes a second wave.
        let farthest_bytes = (round % 5 == 0).then_some(0);
        let engine = tuned(Tuning { fold: Some(round % 7 > 0), low_rows, farthest_bytes, ..Tuning::NONE });
        let folder = tempfile::tempdir().unwrap();
        let context =
            if round % 3 == 0 && !puzzle.is_stuck() { cramped(&engine, &puzzle, folder.path()) } else { roomy() };
        for which in [Listed::Farthest, Listed::Unreachable, Listed::Ply(rng.u32(..12))]
            .into_iter()
            .filter(|_| puzzle.start().pieces().count() > 0)
        {
            assert_eq!(
                listed(&engine, &puzzle, which, &context).unwrap(),
                listed(&Hashed, &puzzle, which, &roomy()).unwrap(),
                "{which:?} {puzzle:?}"
            );
        }
    }
}

#[test]
fn a_resumed_census_lists_right_from_any_ply_and_gives_no_lines_from_levels_that_it_missed() {
    for rule in RULES {
        let (case, engine) = (Case::new(swap("3x3", rule)), Engine::default());
        let count = |finding: Finding| finding.all_lines.unwrap().count("", &roomy()).unwrap();
        let with_lines = Question { lines: Lines::All, ..CENSUS };
        let expected = count(Hashed.run(&case.puzzle, &with_lines, &roomy()).unwrap());
        for ply in 1..=case.counts.len() as u32 {
            for which in [Some(Listed::Farthest), Some(Listed::Unreachable), Some(Listed::Ply(9)), None] {
                let folder = tempfile::tempdir().unwrap();
                let context = Context { work_dir: Some(folder.path().to_owned()), ..roomy() };
                let progress = StopAtPly { ply, after: true, stop: Stop::default() };
                engine
                    .run(
                        &case.puzzle,
                        &CENSUS,
                        &Context { stop: progress.stop.clone(), progress: &progress, ..context.clone() },
                    )
                    .unwrap();
                match which {
                    Some(which) => assert_eq!(
                        listed(&engine, &case.puzzle, which, &context).unwrap(),
                        listed(&Hashed, &case.puzzle, which, &roomy()).unwrap(),
                        "{rule} {ply} {which:?}"
                    ),
                    None => {
                        assert!(run(&engine, &case.puzzle, with_lines, &context).all_lines.is_none());
                        assert_eq!(count(run(&engine, &case.puzzle, with_lines, &roomy())), expected);
                    }
                }
                assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1, "only the census's manifest stays");
            }
        }
    }
}

#[test]
fn a_search_that_ended_at_one_length_does_not_pass_for_one_of_both() {
    let (case, folder) = (Case::new(swap("3x4", Rule::Alternating)), tempfile::tempdir().unwrap());
    let context = Context { work_dir: Some(folder.path().to_owned()), ..roomy() };
    let engine = tuned(Tuning { half_depth: false, ..Tuning::NONE });
    let shortest =
        run(&engine, &case.puzzle, Question { lengths: &[Length::Plies], ..Question::default() }, &context).answer;
    assert_eq!(shortest.to_string(), "w at least 20, b 19");
    case.check(&engine, &context);
}

#[test]
fn lines_are_traced_through_levels_on_disk() {
    let (puzzle, engine, folder) = (swap("3x2", Rule::Alternating), Engine::default(), tempfile::tempdir().unwrap());
    let question = Question { lines: Lines::All, ..Question::shortest(puzzle.rule()) };
    let traced = |finding: Finding| (finding.line, finding.all_lines.unwrap().count("", &roomy()).unwrap());
    let expected = traced(Hashed.run(&puzzle, &question, &roomy()).unwrap());
    assert_eq!(traced(run(&engine, &puzzle, question, &cramped(&engine, &puzzle, folder.path()))), expected);
}
