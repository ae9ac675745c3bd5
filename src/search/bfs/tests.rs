//! The bit-array search against the hash-set search, by every path that it can take.

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use super::{Tuning, *};
use crate::error::Error;
use crate::notation::parse_puzzle;
use crate::proof::tests::{RULES, roomy};
use crate::puzzle::answer::Answer;
use crate::puzzle::{Kind, Puzzle, Rule, Side, Swap, random_puzzle};
use crate::search::hashed::Hashed;
use crate::search::solver::Solver;
use crate::search::tests::{CENSUS, listed, varied_puzzle};
use crate::search::{Lines, ListKind, Report, Request};
use crate::system::control::{Cancel, Context, DefaultDir, Level, Progress};
use crate::system::files::faults::{Loss, fail_at};
use crate::system::storage::SingleProcess;

const REGIONS: Tuning = Tuning { regions: Some(true), ..Tuning::NONE };
const SMALL_REGIONS: Tuning = cut_by(1);
const TILES: Tuning = Tuning { regions: Some(false), low_squares: Some(7), ..Tuning::NONE };
const MEDIUM_TILES: Tuning = Tuning { lanes: 100, ..TILES };
/// Small groups and ranges give a small board the many slabs, buckets and range moves of a large one.
const SMALL_TILES: Tuning = Tuning { lanes: 24, low_squares: Some(5), ..TILES };

const fn cut_by(seed: u64) -> Tuning {
    Tuning { cut: Some((seed, regions::random_cut)), ..REGIONS }
}

fn random_tuning(rng: &mut fastrand::Rng) -> Tuning {
    Tuning {
        regions: Some(rng.bool()),
        fold: Some(rng.u8(..4) > 0),
        cut: cut_by(rng.u64(..)).cut.filter(|_| rng.u8(..4) > 0),
        tabulates: Some(rng.u8(..4) > 0),
        lanes: [11, 40, 70, 256][rng.usize(..4)],
        low_squares: Some(rng.usize(..10)),
        squeeze: Some(rng.bool()),
        ..Tuning::NONE
    }
}

impl BfsSolver<'_> {
    pub(in crate::search) fn random(rng: &mut fastrand::Rng) -> Self {
        tuned(random_tuning(rng))
    }
}

/// A solver sees only puzzles in which white moves first.
fn any_puzzle(rng: &mut fastrand::Rng) -> Puzzle {
    match rng.u8(..4) {
        0 => random_puzzle(rng, true),
        1 => crate::puzzle::random_rules(rng),
        _ => varied_puzzle(rng).with_first(Side::White),
    }
}

fn saved_ply(folder: &Path) -> Option<u32> {
    saved_searches(folder).unwrap().pop().map(|saved| saved.unwrap().ply)
}

fn in_folder(folder: &Path) -> Context<'static> {
    Context { work_dir: Some(folder.to_owned()), ..roomy() }
}

fn swap(board: &str, rule: Rule) -> Puzzle {
    Puzzle::rook_swap(board.parse().unwrap(), rule).unwrap()
}

fn tuned(tuning: Tuning) -> BfsSolver<'static> {
    BfsSolver { tuning, ..BfsSolver::default() }
}

fn run(solver: &BfsSolver, puzzle: &Puzzle, request: Request, context: &Context) -> Report {
    solver.run(puzzle, &request, context).unwrap().completed().unwrap()
}

#[track_caller]
fn assert_lists_right(solver: &BfsSolver, puzzle: &Puzzle, which: ListKind, context: &Context, what: &str) {
    let expected = listed(&Hashed, puzzle, which, &roomy()).unwrap();
    assert_eq!(listed(solver, puzzle, which, context).unwrap(), expected, "{which:?} {what}");
}

fn counts(report: Report) -> Vec<u64> {
    report.counts.unwrap().by_ply
}

/// A puzzle with what the hash-set search says of it.
struct Case {
    puzzle: Puzzle,
    counts: Vec<u64>,
    answer: Answer,
}

impl Case {
    fn new(puzzle: Puzzle) -> Self {
        let report = Hashed.run(&puzzle, &CENSUS, &roomy()).unwrap();
        Self { answer: report.answer, counts: counts(report), puzzle }
    }

    #[track_caller]
    fn check(&self, solver: &BfsSolver, context: &Context) {
        let Self { puzzle, counts, answer } = self;
        let (start, goal) = (puzzle.start(), puzzle.goal());
        let what = format!("{} {:?}\n{start}\n\n{goal}\n{puzzle:?}", solver.kernel.name, solver.tuning);
        let census = run(solver, puzzle, CENSUS, context);
        assert_eq!((&census.answer, &census.counts.unwrap().by_ply), (answer, counts), "{what}");
        assert_eq!(&run(solver, puzzle, Request::lengths(), context).answer, answer, "{what}");
    }
}

/// The least budget that the search accepts, which is on disk wherever the array is more than a few chunks.
fn cramped(solver: &BfsSolver, puzzle: &Puzzle, folder: &Path) -> Context<'static> {
    let with = |memory| Context { memory, ..in_folder(folder) };
    let fits = |memory| [CENSUS, Request::lengths()].iter().all(|q| solver.estimate(puzzle, q, &with(memory)).is_ok());
    with(std::iter::successors(Some(1024), |memory| Some(memory + memory / 50)).find(|&memory| fits(memory)).unwrap())
}

#[test]
fn every_kernel_counts_every_ply_right_on_any_number_of_threads() {
    let pools = [1, 5].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let kernels: Vec<_> = kernel::tests::kernels().collect();
    for rule in RULES {
        for board in ["2x3", "5x1", "3x2", "3x3", "4x3", "3x4", "7x2", "3x5"] {
            let case = Case::new(swap(board, rule));
            // The search itself would never take tiles for that crowded board.
            let layouts = if board == "3x5" { &[REGIONS][..] } else { &[REGIONS, TILES] };
            for &kernel in &kernels {
                for &tuning in layouts {
                    let solver = || BfsSolver { tuning, ..BfsSolver::new(kernel, &SingleProcess) };
                    pools.iter().for_each(|pool| pool.install(|| case.check(&solver(), &roomy())));
                }
            }
        }
    }
}

#[test]
fn any_cut_into_regions_with_and_without_the_mirror_agrees() {
    // Even first, odd first, never, and with a middle column.
    for (rule, board) in
        RULES.into_iter().flat_map(|rule| ["3x2", "3x4", "5x3", "4x1", "4x3"].map(|board| (rule, board)))
    {
        let case = Case::new(swap(board, rule));
        for seed in 0..6 {
            case.check(&tuned(Tuning { fold: Some(seed % 2 == 0), ..cut_by(seed) }), &roomy());
        }
    }
}

fn from_file(text: &str) -> Puzzle {
    parse_puzzle(text, "test").unwrap()
}

/// Among them are all the parities, alone and together.
#[test]
fn labelled_and_mixed_pieces_agree_under_any_cut_in_counts_lists_and_lines() {
    for text in [
        "rule = 'free'\nlabels = { R = '1234567' }\nstart = '1234/567.'\ngoal = '.765/4321'",
        "rule = 'free'\nlabels = { K = '12345' }\nstart = '123/45.'\ngoal = '213/45.'",
        "labels = { R = '123', r = 'abc' }\nstart = 'ab#/.c1/#23'\ngoal = '??#/a??/#??'",
        "rule = 'free'\nlabels = { N = '12', n = 'ab' }\nstart = 'a.b/.../.../1.2'\ngoal = '2.1/.../.../b.a'",
        "start = 'rnr/3/RNR'",
        "safe = true\nstart = 'b.b/.n./3/3/B.B'\ngoal = 'B?B/???/???/???/???'",
        "start = 'k########/.#######./.......##/#########/#########/#########/#########/R########/.......N#'\ngoal = '.########/.#######./....k..##/#########/#########/#########/#########/.########/R....N..#'",
    ] {
        let case = Case::new(from_file(text));
        for tuning in [REGIONS, cut_by(1), cut_by(2), Tuning { tabulates: Some(false), ..cut_by(3) }] {
            case.check(&tuned(tuning), &roomy());
            assert_lines_right(&tuned(tuning), &case.puzzle);
        }
        for which in [ListKind::Farthest, ListKind::Unreachable, ListKind::Ply(1), ListKind::Ply(6)] {
            assert_lists_right(&tuned(cut_by(4)), &case.puzzle, which, &roomy(), text);
        }
    }
}

#[track_caller]
fn assert_lines_right(solver: &BfsSolver, puzzle: &Puzzle) {
    let request = Request { lines: Lines::All, ..Request::lengths() };
    let traced = |report: Report| (report.line, report.all_lines.map(|lines| lines.0.count(puzzle, &roomy()).unwrap()));
    let expected = traced(Hashed.run(puzzle, &request, &roomy()).unwrap());
    assert_eq!(traced(run(solver, puzzle, request, &roomy())), expected, "{:?} {puzzle:?}", solver.tuning);
}

#[test]
fn tiles_of_every_size_with_and_without_the_mirror_and_half_depth_agree() {
    for (rule, board) in
        RULES.into_iter().flat_map(|rule| ["3x2", "4x1", "4x2", "3x3", "4x3"].map(|board| (rule, board)))
    {
        let case = Case::new(swap(board, rule));
        for (lanes, low_squares) in [(5, 0), (17, 3), (65, 7), (256, 12)] {
            for (fold, half_depth) in [(false, false), (false, true), (true, false), (true, true)] {
                let tuning = Tuning { fold: Some(fold), half_depth, lanes, low_squares: Some(low_squares), ..TILES };
                case.check(&tuned(tuning), &roomy());
            }
        }
    }
}

#[test]
fn random_puzzles_agree_under_random_tunings_in_memory_and_on_disk() {
    let mut rng = fastrand::Rng::with_seed(4);
    for round in 0..600 {
        let case = Case::new(any_puzzle(&mut rng));
        let solver = tuned(random_tuning(&mut rng));
        (round % 3 == 1).then(|| assert_lines_right(&solver, &case.puzzle));
        let folder = tempfile::tempdir().unwrap();
        case.check(&solver, &if round % 6 == 0 { cramped(&solver, &case.puzzle, folder.path()) } else { roomy() });
    }
}

#[test]
fn arrays_on_disk_give_the_same_results() {
    for rule in RULES {
        let mut on_disk = 0;
        for (board, tuning) in [("3x4", SMALL_TILES), ("4x3", SMALL_TILES), ("5x3", SMALL_TILES), ("3x4", REGIONS)] {
            let (case, folder) = (Case::new(swap(board, rule)), tempfile::tempdir().unwrap());
            let solver = tuned(tuning);
            let context = cramped(&solver, &case.puzzle, folder.path());
            on_disk += usize::from(solver.estimate(&case.puzzle, &Request::lengths(), &context).unwrap().on_disk);
            case.check(&solver, &context);
        }
        // The smallest array may fit in what its tables leave over.
        assert!(on_disk >= 3, "{rule}");
    }
}

/// Sends itself a signal as a ply begins, or once it has ended.
struct StopAtPly {
    ply: u32,
    after: bool,
    stop: Cancel,
}

impl StopAtPly {
    fn new(ply: u32, after: bool) -> Self {
        Self { ply, after, stop: Cancel::default() }
    }

    fn over<'a>(&'a self, context: &Context<'a>) -> Context<'a> {
        Context { stop: self.stop.clone(), progress: self, ..context.clone() }
    }
}

impl Progress for StopAtPly {
    fn begin_level(&self, ply: u32, _: u64) {
        (ply == self.ply && !self.after).then(|| self.stop.cancel());
    }

    fn end_level(&self, level: Level) {
        (level.ply == self.ply).then(|| self.stop.cancel());
    }
}

#[test]
fn a_search_stopped_at_any_ply_proves_only_what_is_true_and_resumes_anywhere() {
    for rule in RULES {
        let case = Case::new(swap("3x4", rule));
        for ply in 1..case.counts.len() as u32 {
            let tuning = if ply % 5 < 2 { cut_by(ply.into()) } else { MEDIUM_TILES };
            let solver = tuned(tuning);
            let folder = tempfile::tempdir().unwrap();
            let mut homes = [cramped(&solver, &case.puzzle, folder.path()), in_folder(folder.path())];
            homes.rotate_left(ply as usize / 2 % 2);
            for request in [CENSUS, Request::lengths()] {
                let progress = StopAtPly::new(ply, ply % 3 == 0);
                let report = solver.run(&case.puzzle, &request, &progress.over(&homes[0])).unwrap();

                assert_eq!(report.answer.intersect(case.answer), Some(case.answer));
                assert!(request.census.is_none() || report.cut_short().is_some() && report.counts.is_none());
            }
            assert!(ply == 1 || saved_searches(folder.path()).unwrap().len() == 2);
            // A checkpoint keeps its own cut, whatever this engine would choose.
            case.check(&tuned(Tuning { fold: Some(false), regions: Some(ply % 2 == 0), ..solver.tuning }), &homes[1]);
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
    // Each task has its own checkpoint here, so the same few steps come hundreds of times.
    fail_at_steps(11, SMALL_REGIONS, Duration::from_nanos(1), |_, _, folder| in_folder(folder));
}

#[test]
fn nor_does_one_within_a_level_of_tiles_in_memory() {
    fail_at_steps(1, Tuning { lanes: 8, ..TILES }, Duration::from_nanos(1), |_, _, folder| in_folder(folder));
}

#[test]
fn nor_does_one_with_tiles_on_disk() {
    fail_at_steps(1, Tuning { lanes: 8, ..TILES }, Duration::ZERO, cramped);
}

#[test]
fn nor_does_one_with_regions_on_disk() {
    fail_at_steps(3, REGIONS, Duration::ZERO, cramped);
}

/// At each of the first steps, and then at those that lie `stride` apart.
fn fail_at_steps(
    stride: usize,
    tuning: Tuning,
    interval: Duration,
    home: fn(&BfsSolver, &Puzzle, &Path) -> Context<'static>,
) {
    // Faults follow one thread.
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        let (case, solver) = (Case::new(swap("3x2", Rule::Alternating)), tuned(tuning));
        let memory = home(&solver, &case.puzzle, quick_folder().path()).memory;
        for loss in [Loss::Nothing, Loss::UnsyncedData, Loss::UnsyncedRenames] {
            let mut furthest = 0;
            for step in (0..100).chain((100..).step_by(stride)) {
                let folder = quick_folder();
                let context = Context { memory, checkpoint_every: Some(interval), ..in_folder(folder.path()) };
                let warned = Warned::default();
                let watched = Context { progress: &warned, ..context.clone() };
                let attempt = || solver.run(&case.puzzle, &CENSUS, &watched).and_then(Report::completed);
                let (outcome, failed) = fail_at(step, loss, attempt);
                // Once the counts are known, a failure only earns a warning.
                assert_eq!(outcome.is_err() || warned.0.into_inner(), failed, "{loss:?} at step {step}");
                assert!(outcome.ok().is_none_or(|report| counts(report) == case.counts));

                let saved = saved_ply(folder.path()).unwrap_or(0);
                assert!(saved >= furthest, "{loss:?} at step {step} went back from ply {furthest} to {saved}");
                furthest = saved;

                let resumed = run(&solver, &case.puzzle, CENSUS, &Context { checkpoint_every: None, ..context });
                assert_eq!(counts(resumed), case.counts, "{loss:?} at step {step}");
                assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1, "only the manifest stays");
                if !failed {
                    assert!(step > 6 * case.counts.len());
                    break;
                }
            }
        }
    });
}

#[test]
fn no_failure_of_the_default_folder_fails_a_search_or_the_next() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        let case = Case::new(swap("3x2", Rule::Alternating));
        for (solver, loss) in
            [(SMALL_TILES, Loss::Nothing), (SMALL_TILES, Loss::UnsyncedData), (SMALL_REGIONS, Loss::UnsyncedRenames)]
        {
            for step in 0.. {
                let (folder, progress) = (quick_folder(), StopAtPly::new(9, true));
                let default_dir = Some(DefaultDir::new(folder.path().join("c.csv.work")).into());
                let context = Context { default_dir, checkpoint_every: Some(Duration::ZERO), ..roomy() };
                let stopping = progress.over(&context);
                let (report, failed) =
                    fail_at(step, loss, || tuned(solver).run(&case.puzzle, &CENSUS, &stopping).unwrap());
                assert!(matches!(report.cut_short(), Some(Error::Stopped(_))), "{loss:?} at step {step}");
                assert_eq!(counts(run(&tuned(solver), &case.puzzle, CENSUS, &context)), case.counts);
                if !failed {
                    assert!(step > 40);
                    break;
                }
            }
        }
    });
}

/// In memory where the system has such a place: these tests sync thousands of times, and model the disk themselves.
fn quick_folder() -> tempfile::TempDir {
    tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap()
}

/// Stops a run after so many tasks, and watches what its work folder holds.
struct StopAfterTasks<'a> {
    tasks: AtomicU64,
    stop: Cancel,
    folder: &'a Path,
    most_bytes: AtomicU64,
}

impl<'a> StopAfterTasks<'a> {
    fn new(folder: &'a Path, tasks: u64) -> Self {
        Self { tasks: tasks.into(), stop: Cancel::default(), folder, most_bytes: 0.into() }
    }

    fn over(&self, context: &Context) -> Context<'_> {
        let Context { memory, disk, .. } = *context;
        let work_dir = Some(self.folder.to_owned());
        Context { disk, work_dir, stop: self.stop.clone(), progress: self, ..Context::with_memory(memory) }
    }
}

impl Progress for StopAfterTasks<'_> {
    fn advance(&self, _: u64) {
        let files = std::fs::read_dir(self.folder).unwrap().filter_map(|entry| entry.ok()?.metadata().ok());
        self.most_bytes.fetch_max(files.map(|file| file.len()).sum(), Ordering::Relaxed);
        if self.tasks.fetch_sub(1, Ordering::Relaxed) == 1 {
            self.stop.cancel();
        }
    }
}

#[test]
fn runs_that_are_each_shorter_than_a_level_still_finish() {
    let mut rng = fastrand::Rng::with_seed(6);
    for (rule, tuning) in RULES.into_iter().flat_map(|rule| [(rule, SMALL_REGIONS), (rule, SMALL_TILES)]) {
        let (case, solver, folder) = (Case::new(swap("4x3", rule)), tuned(tuning), quick_folder());
        let homes = [roomy(), cramped(&solver, &case.puzzle, folder.path())];
        for request in [CENSUS, Request::lengths()] {
            let attempt = |runs| {
                let watchman = StopAfterTasks::new(folder.path(), rng.u64(1..4));
                let report = solver.run(&case.puzzle, &request, &watchman.over(&homes[rng.usize(..2)])).unwrap();
                assert_eq!(report.answer.intersect(case.answer), Some(case.answer));
                report.completed().ok().map(|report| (runs, report))
            };
            let (runs, report) = (0..1000).find_map(attempt).unwrap();
            assert!(runs > case.counts.len() / 2 && report.answer == case.answer);
            assert!(request.census.is_none() || counts(report) == case.counts);
        }
    }
}

#[test]
fn a_search_stays_within_its_disk_space_and_goes_on_when_it_gets_more() {
    let case = Case::new(swap("5x3", Rule::Alternating));
    for (tuning, is_in_memory) in [(SMALL_TILES, false), (SMALL_TILES, true), (SMALL_REGIONS, true)] {
        let solver = tuned(tuning);
        let (folder, mut plies) = (quick_folder(), Vec::new());
        let home = if is_in_memory { roomy() } else { cramped(&solver, &case.puzzle, folder.path()) };
        let attempt = |disk| {
            let watchman = StopAfterTasks::new(folder.path(), 0);
            let outcome =
                solver.run(&case.puzzle, &CENSUS, &watchman.over(&Context { disk: Some(disk), ..home.clone() }));
            assert!(watchman.most_bytes.into_inner() <= disk);
            plies.extend(saved_ply(folder.path()));
            outcome
                .and_then(Report::completed)
                .inspect_err(|error| assert!(error.to_string().contains("disk space"), "{error}"))
                .ok()
        };
        assert_eq!(counts((1..300).map(|step| 2000 * step + 20 * step * step).find_map(attempt).unwrap()), case.counts);
        assert!(plies.is_sorted() && plies.iter().filter(|&&ply| ply > 0).count() > 2, "{plies:?}");
    }
}

#[test]
fn stored_blocks_go_on_in_either_layout() {
    let knights = Swap::new("5x3".parse().unwrap(), Kind::Knight, Rule::Free).unwrap().with_home_rows(2).unwrap();
    for (stored, puzzle, request) in [
        ("checkpoint-v1", swap("3x4", Rule::Alternating), CENSUS),
        ("checkpoint-v1-crowded", swap("3x4", Rule::Free), CENSUS),
        ("checkpoint-v1-crowded", swap("3x5", Rule::Alternating), Request::lengths()),
        ("checkpoint-v1-crowded", knights.puzzle(), Request { census: Some(9), ..CENSUS }),
    ] {
        let results = |report: Report| (report.counts, request.census.is_none().then_some(report.answer));
        let expected = results(Hashed.run(&puzzle, &request, &roomy()).unwrap());
        for tuning in [REGIONS, Tuning { low_squares: None, ..TILES }] {
            let (folder, first_level) = (quick_folder(), StopAtPly::new(1, false));
            let files = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(stored));
            files.unwrap().flatten().for_each(|it| _ = std::fs::copy(it.path(), folder.path().join(it.file_name())));
            let context = first_level.over(&in_folder(folder.path()));
            assert_eq!(results(run(&tuned(tuning), &puzzle, request, &context)), expected, "{}", puzzle.title());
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

            for (fold, half_depth, layout) in [
                (false, true, MEDIUM_TILES),
                (true, true, MEDIUM_TILES),
                (false, false, REGIONS),
                (true, true, REGIONS),
            ] {
                case.check(&tuned(Tuning { fold: Some(fold), half_depth, ..layout }), &roomy());
            }
        }
    }
}

#[test]
fn lists_are_the_hash_searchs_under_any_cut_in_memory_and_on_disk() {
    let mut rng = fastrand::Rng::with_seed(5);
    for round in 0..120 {
        let puzzle =
            if round < 8 { swap(["3x3", "4x3"][round % 2], RULES[round / 2 % 2]) } else { any_puzzle(&mut rng) };
        // Without its last levels, the list takes a second search.
        let solver = tuned(Tuning { keeps_tail: round % 5 > 0, ..random_tuning(&mut rng) });
        let folder = tempfile::tempdir().unwrap();
        let context =
            if round % 3 == 0 && !puzzle.is_stuck() { cramped(&solver, &puzzle, folder.path()) } else { roomy() };
        let kinds = [ListKind::Farthest, ListKind::Unreachable, ListKind::Ply(rng.u32(..12))];
        for which in kinds.into_iter().filter(|_| puzzle.start().pieces().count() > 0) {
            assert_lists_right(&solver, &puzzle, which, &context, &format!("{puzzle:?}"));
        }
    }
}

#[test]
fn a_resumed_census_lists_right_from_any_ply_and_gives_no_lines_from_levels_that_it_missed() {
    for (rule, tuning) in RULES.into_iter().flat_map(|rule| [(rule, SMALL_REGIONS), (rule, SMALL_TILES)]) {
        let (case, solver) = (Case::new(swap("3x3", rule)), tuned(tuning));
        let count = |report: Report| report.all_lines.unwrap().0.count(&case.puzzle, &roomy()).unwrap();
        let with_lines = Request { lines: Lines::All, ..CENSUS };
        let expected = count(Hashed.run(&case.puzzle, &with_lines, &roomy()).unwrap());
        for ply in 1..=case.counts.len() as u32 {
            for which in [Some(ListKind::Farthest), Some(ListKind::Unreachable), Some(ListKind::Ply(9)), None] {
                let folder = quick_folder();
                let context = in_folder(folder.path());
                let progress = StopAtPly::new(ply, true);
                solver.run(&case.puzzle, &CENSUS, &progress.over(&context)).unwrap();
                match which {
                    Some(which) => assert_lists_right(&solver, &case.puzzle, which, &context, &format!("{rule} {ply}")),
                    None => {
                        assert!(run(&solver, &case.puzzle, with_lines, &context).all_lines.is_none());
                        assert_eq!(count(run(&solver, &case.puzzle, with_lines, &roomy())), expected);
                    }
                }
                assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1, "only the census's manifest stays");
            }
        }
    }
}

#[test]
fn a_run_with_a_time_limit_saves_the_last_ply_from_which_its_list_can_be_made() {
    for (rule, tuning) in RULES.into_iter().flat_map(|rule| [(rule, SMALL_REGIONS), (rule, SMALL_TILES)]) {
        let (puzzle, solver, folder) = (swap("3x3", rule), tuned(tuning), quick_folder());
        let context = in_folder(folder.path());
        let latest = 9 - rule.turns();
        let stop = Cancel::default().within(Some(Duration::from_secs(3600)));
        let progress = StopAtPly { ply: 9, after: false, stop: stop.clone() };
        let stopping = Context { stop, progress: &progress, checkpoint_every: Some(Duration::MAX), ..context.clone() };
        assert!(listed(&solver, &puzzle, ListKind::Ply(9), &stopping).is_err());
        assert_eq!(saved_ply(folder.path()), Some(latest));
        assert_lists_right(&solver, &puzzle, ListKind::Ply(9), &context, &rule.to_string());
    }
}

#[test]
fn a_search_that_ended_at_one_length_does_not_pass_for_one_of_both() {
    let (case, folder) = (Case::new(swap("3x4", Rule::Alternating)), tempfile::tempdir().unwrap());
    let context = in_folder(folder.path());
    let solver = tuned(Tuning { half_depth: false, ..Tuning::NONE });
    let shortest =
        run(&solver, &case.puzzle, Request { lengths: crate::search::Lengths::Shortest, ..Request::NOTHING }, &context)
            .answer;
    assert_eq!(shortest.to_string(), "w at least 20, b 19");
    case.check(&solver, &context);
}

#[test]
fn lines_are_traced_through_levels_on_disk() {
    let (puzzle, solver, folder) = (swap("3x2", Rule::Alternating), tuned(TILES), tempfile::tempdir().unwrap());
    let request = Request { lines: Lines::All, ..Request::lengths() };
    let traced = |report: Report| (report.line, report.all_lines.unwrap().0.count(&puzzle, &roomy()).unwrap());
    let expected = traced(Hashed.run(&puzzle, &request, &roomy()).unwrap());
    assert_eq!(traced(run(&solver, &puzzle, request, &cramped(&solver, &puzzle, folder.path()))), expected);
}
