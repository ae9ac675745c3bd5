//! Budgets, stops and the work folder change no result.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use super::Problem;
use super::additive_pdbs::AdditivePdbs;
use super::budget::Budget;
use super::depth_first::{DepthFirst, Descent};
use super::layers::BoundLayers;
use super::pruned_bfs::PrunedBfs;
use crate::error::Error;
use crate::proof::tests::roomy;
use crate::proof::{Claims, Impossibility, LowerBound, UpperBound};
use crate::puzzle::answer::{Bounds, Length};
use crate::puzzle::{Board, Cell, Goal, Kind, Piece, Position, Puzzle, Rule, Side};
use crate::search::bound::heuristic::Heuristic;
use crate::search::bound::move_gen::MoveGen;
use crate::search::bound::tests::{RULES, labelled_knights, on_threads, solve, swap, varied_puzzle};
use crate::search::bound::{Bound, infeasibility, saved};
use crate::search::lines::AllLines;
use crate::search::solver::Solver;
use crate::search::tests::levels_by_the_book;
use crate::search::{Lines, Method, Request, Search};
use crate::system::control::{Cancel, Context, Progress};

#[test]
fn the_proof_is_the_same_on_any_threads_and_in_any_memory_that_suffices() {
    for (board, kind) in [("7x4", Kind::Queen), ("3x5", Kind::Bishop), ("5x5", Kind::King)] {
        let puzzle = swap(board, kind, Rule::Alternating).puzzle();
        let whole = on_threads(1, || solve(&puzzle, &roomy()));
        let mut outcomes = Vec::new();
        for memory in [0, 20_000, 200_000, 4_000_000] {
            let report = on_threads(3, || solve(&puzzle, &Context::with_memory(memory)));
            match report.cut_short() {
                None => assert_eq!((&report.proof, &report.line), (&whole.proof, &whole.line)),
                Some(ref error) => {
                    assert!(matches!(error, Error::TooLarge(_)) && report.answer.intersect(whole.answer).is_some())
                }
            }
            outcomes.push(report.answer.is_settled());
        }
        assert!(!outcomes[0] && outcomes[3], "{outcomes:?}");
    }
}

#[test]
fn an_effort_gives_the_same_true_range_on_any_threads() {
    let puzzle = labelled_knights("3x4");
    let within = |effort, threads| {
        let request = Request { effort: Some(effort), ..Request::lengths() };
        let report = on_threads(threads, || Bound.run(&puzzle, &request, &roomy()).unwrap());
        assert!(matches!(report.cut_short(), Some(Error::TooLarge(_))));
        assert_eq!(report.line.map(|line| line.len() as u32), report.answer.plies().max());
        report.answer.plies()
    };
    assert_eq!(within(0, 1), Bounds::at_least(16));
    for effort in [1000, 100_000] {
        assert_eq!(within(effort, 1), within(effort, 3));
        assert!(within(effort, 1).intersect(Bounds::exactly(32)).is_some());
    }
    assert!(within(100_000, 1).max().is_some());
}

/// The beams settle most small puzzles before the parts or the complete search have a turn.
#[test]
fn the_complete_search_with_its_tables_finds_the_shortest_length_and_no_less() {
    let mut rng = fastrand::Rng::with_seed(2);
    let bishops = ["3x4", "3x5", "4x4"].map(|board| swap(board, Kind::Bishop, Rule::Alternating).puzzle());
    let mut with_tables = 0;
    for puzzle in bishops.into_iter().chain((0..600).map(|_| varied_puzzle(&mut rng))) {
        let context = roomy();
        let Some(plies) = solve(&puzzle, &context).answer.plies().value() else { continue };
        let heuristic = Heuristic::new(MoveGen::new(&puzzle));
        let (mut parts, mut budget) = (AdditivePdbs::new(&heuristic.move_gen), Budget::new(&context, None, 0));
        for end in plies.saturating_sub(2)..=plies {
            parts.prepare(end, &mut { usize::MAX }, &mut budget).unwrap();
            let problem = Problem { heuristic: &heuristic, pattern_dbs: parts.pattern_dbs_for(end), end };
            let mut pruned_bfs = PrunedBfs::<2>::new(&heuristic.move_gen, end);
            assert!(pruned_bfs.advance(problem, &mut { usize::MAX }, &mut budget, |_| Ok(())).unwrap());
            let line = pruned_bfs.line(&heuristic.move_gen);
            assert_eq!(line.as_ref().map(Vec::len), (end == plies).then_some(end as usize), "{puzzle:?}");
            let mut position = puzzle.start().clone();
            for (ply, &step) in (0..).zip(line.iter().flatten()) {
                assert!(puzzle.is_legal(&position, ply, step), "{puzzle:?}");
                position = position.after(step);
            }
            assert!(line.is_none() || puzzle.is_solved_by(&position));
        }
        assert!(parts.least().is_some_and(|least| least <= plies));
        with_tables += usize::from(!parts.pattern_dbs_for(plies).is_empty());
    }
    assert!(with_tables > 50, "{with_tables}");
}

#[test]
fn all_lines_are_refused_where_they_are_hopeless_and_the_line_is_kept() {
    let request = Request { lines: Lines::All, ..Request::lengths() };
    let report =
        Bound.run(&swap("8x8", Kind::King, Rule::Free).puzzle(), &request, &Context::with_memory(1 << 30)).unwrap();
    assert!(matches!(report.cut_short(), Some(Error::TooLarge(_))) && report.all_lines.is_none());
    assert_eq!(report.line.map(|line| line.len()), Some(112));
}

/// Raises a signal at the checkpoint with the given number.
pub(crate) struct StopAtCheckpoint(pub(crate) u32, pub(crate) AtomicU32, pub(crate) Cancel);

impl Progress for StopAtCheckpoint {
    fn checkpointed(&self) {
        if self.1.fetch_add(1, Ordering::Relaxed) + 1 == self.0 {
            self.2.cancel();
        }
    }
}

#[test]
fn a_search_that_is_stopped_again_and_again_ends_with_the_same_answer() {
    let (puzzle, folder) = (swap("7x4", Kind::Queen, Rule::Free).puzzle(), tempfile::tempdir().unwrap());
    let kept = Context { work_dir: Some(folder.path().into()), checkpoint_every: Some(Duration::ZERO), ..roomy() };
    let (whole, pruned_bfs) = (solve(&puzzle, &roomy()).answer, folder.path().join("7x4-queen-free.strata"));
    let mut resumed_pruned_bfs = 0;
    for run in 0.. {
        assert!(run < 100, "no progress is kept");
        let progress = StopAtCheckpoint(4, AtomicU32::new(0), Cancel::default());
        let report = solve(&puzzle, &Context { progress: &progress, stop: progress.2.clone(), ..kept.clone() });
        assert!(report.answer.intersect(whole).is_some());
        assert_eq!(*saved(folder.path())[0].answer.as_ref().unwrap(), report.answer);
        if report.cut_short().is_none() {
            assert_eq!(report.answer, whole);
            break;
        }
        resumed_pruned_bfs += u32::from(pruned_bfs.exists());
    }
    assert!(resumed_pruned_bfs > 0);
    // With no memory, any search would fail.
    assert!(solve(&puzzle, &Context { memory: 0, ..kept.clone() }).cut_short().is_none());
    Bound.forget(&puzzle, &Request::NOTHING, &kept).unwrap();
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn the_stored_search_resumes_and_a_damaged_or_misplaced_one_is_refused() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/climb-v1");
    let resume = |board: &str, changed: &str, change: &dyn Fn(&mut Vec<u8>)| {
        let folder = tempfile::tempdir().unwrap();
        for extension in ["climb", "strata"] {
            let mut bytes = fs::read(stored.join(format!("7x4-queen-free.{extension}"))).unwrap();
            if extension == changed {
                change(&mut bytes);
            }
            fs::write(folder.path().join(format!("{board}-queen-free.{extension}")), bytes).unwrap();
        }
        let context = Context { work_dir: Some(folder.path().into()), ..roomy() };
        Bound.run(&swap(board, Kind::Queen, Rule::Free).puzzle(), &Request::lengths(), &context)
    };
    assert_eq!(resume("7x4", "", &|_| ()).unwrap().answer.plies(), Bounds::exactly(13));
    assert!(matches!(resume("8x4", "", &|_| ()), Err(Error::Damaged { .. })));
    for (file, place) in
        [("climb", 100), ("strata", 0), ("strata", 20), ("strata", 57), ("strata", 65), ("strata", 300)]
    {
        let flipped = resume("7x4", file, &|bytes| bytes[place] ^= 1);
        for outcome in [flipped, resume("7x4", file, &|bytes| bytes.truncate(place))] {
            assert!(matches!(outcome, Err(Error::Damaged { .. })), "{file} {place}");
        }
    }
}

/// Labelled pieces with one or two empty squares, and a goal that play has reached.
fn crowded_puzzle(rng: &mut fastrand::Rng) -> Puzzle {
    let board: Board = rng.choice(["2x3", "2x4", "3x3", "1x7"]).unwrap().parse().unwrap();
    let kinds = ["R", "K", "Q", "WjD", "NW", "fWsW", "WD"].map(|kind| kind.parse::<Kind>().unwrap());
    let (kinds, is_mixed) = ([(); 2].map(|()| rng.choice(kinds).unwrap()), rng.bool());
    let piece = |number: usize| {
        let (side, kind) = if is_mixed && number % 2 == 1 { (Side::Black, kinds[1]) } else { (Side::White, kinds[0]) };
        Cell::Piece(
            Piece::new(side, kind).with_label(Some(b'a' + number.min(4) as u8 + u8::from(side == Side::Black) * 8)),
        )
    };
    let mut cells: Vec<_> = (0..board.area() - rng.usize(1..=2)).map(piece).collect();
    cells.resize(board.area(), Cell::Empty);
    rng.shuffle(&mut cells);
    let start = Position::from_fn(board, |at| cells[board.index(at)]);
    let rule = if is_mixed && rng.bool() { Rule::Alternating } else { Rule::Free };
    let playing = Puzzle::new(start.clone(), start.clone()).unwrap().with_rule(rule);
    let walk = |position: Position, ply| {
        rng.choice(playing.moves(&position, ply)).map_or(position.clone(), |it| position.after(it))
    };
    let goal = (0..40).fold(start.clone(), walk);
    let open: Vec<_> = board.squares().filter(|_| rng.u8(..12) == 0).collect();
    Puzzle::new(start, Goal::with_open(goal, open)).unwrap().with_rule(rule)
}

#[test]
fn the_depth_first_search_finds_the_hash_searchs_lengths_and_counts_with_databases_of_any_size() {
    let (rng, context, mut deep) = (&mut fastrand::Rng::with_seed(30), roomy(), 0);
    for round in 0..400 {
        let puzzle = if round % 2 == 0 { crowded_puzzle(rng) } else { varied_puzzle(rng) };
        let truth = Search::new().run(&puzzle, &Request::shortest().with_count().method(Method::Hashed)).unwrap();
        let Some(plies) = truth.plies().filter(|&plies| plies <= 16) else { continue };
        let heuristic = Heuristic::new(MoveGen::new(&puzzle));
        let Some(mut depth_first) = DepthFirst::new(&puzzle, &heuristic) else { continue };
        depth_first.use_size(&heuristic, rng.usize(1..=4), &context).unwrap();
        let budget = &mut Budget::new(&context, None, 0);
        for (end, finds_all) in [(plies.saturating_sub(1), false), (plies, false), (plies, true)] {
            let problem = Problem { heuristic: &heuristic, pattern_dbs: &[], end };
            let mut descent = Descent::<2>::with_tasks(problem, finds_all, rng.usize(1..4), budget).unwrap();
            assert!(depth_first.advance((&mut descent, &heuristic), &mut { usize::MAX }, budget, |_| Ok(())).unwrap());
            let line = descent.search.line(&heuristic.move_gen);
            assert_eq!(line.as_ref().map(Vec::len), (end == plies).then_some(end as usize), "{puzzle}");
            let mut claims = Claims::empty(puzzle.rule());
            claims[Length::for_plies(plies, puzzle.rule())].upper_bound = line.map(|line| UpperBound { plies, line });
            claims.replay(&puzzle).unwrap();
            if finds_all {
                let lines = BoundLayers { move_gen: heuristic.move_gen.clone(), search: descent.search };
                assert_eq!(Some(&lines.count(&puzzle, &context).unwrap()), truth.line_count(), "{puzzle}");
            }
        }
        deep += usize::from(plies >= 6 && depth_first.nodes > 0);
    }
    assert!(deep > 40, "{deep}");
}

#[test]
fn the_unbounded_search_finds_the_hash_searchs_lengths() {
    let (rng, context) = (&mut fastrand::Rng::with_seed(31), roomy());
    let mut swaps =
        [Kind::Rook, Kind::King].into_iter().flat_map(|it| RULES.map(|rule| swap("3x3", it, rule).puzzle()));
    for _ in 0..300 {
        let puzzle = swaps.next().unwrap_or_else(|| varied_puzzle(rng));
        if infeasibility(&puzzle, Length::Plies).is_some() {
            continue;
        }
        let truth = Search::new().run(&puzzle, &Request::lengths().method(Method::Hashed)).unwrap().answer;
        let heuristic = Heuristic::new(MoveGen::new(&puzzle));
        for &length in Length::under(puzzle.rule()) {
            let mut search = PrunedBfs::<2>::new(&heuristic.move_gen, length.round_up(0)).with_stride(length.stride());
            search.plies = search.unbounded_end().unwrap();
            let (problem, budget) =
                (Problem { heuristic: &heuristic, pattern_dbs: &[], end: 0 }, &mut Budget::new(&context, None, 0));
            assert!(search.advance(problem, &mut { usize::MAX }, budget, |_| Ok(())).unwrap());
            let found = search.line(&heuristic.move_gen).map(|line| line.len() as u32);
            assert_eq!(
                (found, search.is_exhausted()),
                (length.of(truth).unwrap().value(), found.is_none()),
                "{puzzle}"
            );
        }
    }
}

#[test]
fn a_stopped_depth_first_search_goes_on_with_its_next_tasks() {
    // The twelfth of Korf's instances.
    let text = "rule = 'free'\nlabels = { R = '123456789ABCDEF' }\nstart = 'E196/48C5/723./ABDF'\ngoal = '.123/4567/89AB/CDEF'";
    let (puzzle, folder) = (text.parse::<Puzzle>().unwrap(), tempfile::tempdir().unwrap());
    let kept = Context { work_dir: Some(folder.path().into()), checkpoint_every: Some(Duration::ZERO), ..roomy() };
    let finished = (0..100).find_map(|_| {
        let progress = StopAtCheckpoint(40, AtomicU32::new(0), Cancel::default());
        let report = solve(&puzzle, &Context { progress: &progress, stop: progress.2.clone(), ..kept.clone() });
        assert!(report.answer.plies().intersect(Bounds::exactly(45)).is_some());
        report.plies()
    });
    assert_eq!(finished, Some(45));
}

#[test]
fn the_parity_of_a_permutation_rules_out_only_what_has_no_line() {
    let (rng, mut ruled_out) = (&mut fastrand::Rng::with_seed(32), 0);
    for _ in 0..200 {
        let kind = rng.choice(["R", "R", "WjD", "K", "WH", "fWsW"]).unwrap();
        let mut goal: Vec<char> = "ABCDE.".chars().collect();
        rng.shuffle(&mut goal);
        goal.insert(3, '/');
        let (goal, wrap) = (String::from_iter(goal), rng.choice(["none", "none", "cylinder"]).unwrap());
        let keys = format!("rule = 'free'\nwrap = '{wrap}'\npieces = {{ X = '{kind}' }}\nlabels = {{ X = 'ABCDE' }}");
        let puzzle: Puzzle = format!("{keys}\nstart = 'ABC/DE.'\ngoal = '{goal}'").parse().unwrap();
        let truth = levels_by_the_book(&puzzle).iter().position(|level| level.keys().any(|it| puzzle.is_solved_by(it)));
        let report = solve(&puzzle, &roomy());
        assert_eq!(report.plies(), truth.map(|plies| plies as u32), "{puzzle}");
        let mut proof = report.proof.unwrap();
        proof.check(&roomy()).unwrap();
        ruled_out += usize::from(infeasibility(&puzzle, Length::Plies).is_some_and(|why| why.contains("permutation")));
        proof.claims = Claims::empty(Rule::Free);
        proof.claims[Length::Plies].lower_bound = Some(LowerBound::Impossible(Impossibility::Parity));
        assert!(truth.is_none() || proof.check(&roomy()).is_err(), "{puzzle}");
    }
    assert!(ruled_out > 30, "{ruled_out}");
}

#[test]
fn a_search_in_progress_is_saved_only_within_the_disk_budget() {
    let (puzzle, folder) = (swap("7x4", Kind::Queen, Rule::Free).puzzle(), tempfile::tempdir().unwrap());
    let kept = Context { work_dir: Some(folder.path().into()), checkpoint_every: Some(Duration::ZERO), ..roomy() };
    let largest = |disk| {
        let bytes = (4..16).map(|checkpoint| {
            let progress = StopAtCheckpoint(checkpoint, AtomicU32::new(0), Cancel::default());
            solve(&puzzle, &Context { progress: &progress, stop: progress.2.clone(), disk, ..kept.clone() });
            let files = fs::read_dir(folder.path()).unwrap().map(|it| it.unwrap().path());
            files.map(|path| (path.metadata().unwrap().len(), fs::remove_file(path)).0).sum::<u64>()
        });
        bytes.max().unwrap()
    };
    assert!(largest(None) > 2000 && largest(Some(2000)) <= 2000);
}

#[test]
fn a_board_in_several_parts_is_searched_breadth_first() {
    let text =
        "rule = 'free'\nlabels = { R = 'ABCDEFGHIJKLMP' }\nstart = 'ABC#DEFGH/IJ.#KLMPP'\ngoal = 'BAC#DEFGH/IJ.#KLMPP'";
    let [walled, open] = [text, &text.replace('#', "P")].map(|text| text.parse::<Puzzle>().unwrap());
    assert_eq!([&walled, &open].map(super::depth_first::suits), [false, true]);
    assert_eq!(solve(&walled, &roomy()).answer.plies(), Bounds::Impossible);
}
