//! Every solver, and the planner, against a search that knows nothing but the rule book.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;

use num_bigint::BigUint;

use super::hashed::Hashed;
use super::solver::Solver;
use super::*;
use crate::error::{Error, Result};
use crate::notation::parse_puzzle;
use crate::proof::{Impossibility, LowerBound, Proof};
use crate::puzzle::answer::{Bounds, Length};
use crate::puzzle::{
    Cell, Goal, Kind, ListedPosition, Move, Position, Puzzle, Rule, Side, Swap, Wrap, random_puzzle, random_rules,
};
use crate::system::control::Context;

pub(super) const CENSUS: Request = Request::census();

fn roomy() -> Context<'static> {
    Context::with_memory(1 << 30)
}

fn run(puzzle: &Puzzle, request: Request, context: &Context) -> Report {
    Planner::new(bfs::BfsSolver::default(), false).run(puzzle, &request, context).unwrap()
}

/// For each ply, the positions first reached there, and in how many ways.
pub(crate) fn levels_by_the_book(puzzle: &Puzzle) -> Vec<HashMap<Position, BigUint>> {
    let mut seen = HashSet::new();
    let mut levels = Vec::new();
    let mut level = HashMap::from([(puzzle.start().clone(), BigUint::from(1u8))]);
    while !level.is_empty() {
        let ply = levels.len() as u32;
        seen.extend(level.keys().map(|position| (position.clone(), ply % puzzle.rule().turns())));
        let mut next: HashMap<Position, BigUint> = HashMap::new();
        for (position, ways) in &level {
            for step in puzzle.moves(position, ply) {
                let configuration = (position.after(step), (ply + 1) % puzzle.rule().turns());
                if !seen.contains(&configuration) {
                    *next.entry(configuration.0).or_default() += ways;
                }
            }
        }
        levels.push(std::mem::replace(&mut level, next));
    }
    levels
}

fn collect(context: &Context, run: impl FnOnce(&Context) -> Result<()>) -> Result<Vec<ListedPosition>> {
    let all = Mutex::new(Vec::new());
    let take = |listed_position: &ListedPosition| {
        all.lock().unwrap().push(listed_position.clone());
        Ok(true)
    };
    run(&Context { list: &take, ..context.clone() })?;
    Ok(all.into_inner().unwrap())
}

pub(super) fn listed(
    solver: &dyn Solver,
    puzzle: &Puzzle,
    which: ListKind,
    context: &Context,
) -> Result<Vec<ListedPosition>> {
    collect(context, |context| solver.run(puzzle, &CENSUS.with_list(which), context)?.completed().map(drop))
}

/// Now and then with rules of its own.
pub(crate) fn varied_puzzle(rng: &mut fastrand::Rng) -> Puzzle {
    let one_kind = rng.bool();
    let plain = if rng.u8(..3) == 0 { random_rules(rng) } else { random_puzzle(rng, one_kind) };
    varied(rng, &plain)
}

/// Now and then with a label, open squares in its goal, or black to move first.
fn varied(rng: &mut fastrand::Rng, plain: &Puzzle) -> Puzzle {
    let (mut start, mut goal) = (plain.start().clone(), plain.goal().named().clone());
    let labelled = start.pieces().next().map(|(_, piece)| piece).filter(|_| rng.u8(..4) == 0);
    for position in [&mut start, &mut goal] {
        let first = position.pieces().find(|&(_, piece)| Some(piece) == labelled);
        first.into_iter().for_each(|(square, piece)| position[square] = Cell::Piece(piece.with_label(Some(b'*'))));
    }
    let has_open_squares = rng.u8(..4) == 0;
    let open: Vec<_> = start.board().squares().filter(|_| has_open_squares && rng.bool()).collect();
    let first = if rng.u8(..4) == 0 { Side::Black } else { Side::White };
    let puzzle = Puzzle::new(start, Goal::with_open(goal, open)).unwrap();
    puzzle.with_rule(plain.rule()).with_safe(plain.is_safe()).with_first(first).with_topology(plain.topology().clone())
}

fn to_play(puzzle: &Puzzle, ply: usize) -> Option<Side> {
    (puzzle.rule() == Rule::Alternating).then(|| puzzle.movers(ply as u32)[0])
}

#[test]
fn censuses_and_lists_follow_the_rule_book() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..150 {
        let puzzle = varied_puzzle(&mut rng);
        let levels = levels_by_the_book(&puzzle);
        let counts: Vec<u64> = levels.iter().map(|level| level.len() as u64).collect();
        let max_ply = rng.usize(..counts.len() + 2);
        for census in [Method::Auto, Method::Hashed].map(|method| CENSUS.method(method)) {
            let partial = run(&puzzle, census.with_census_to(max_ply as u32), &roomy()).counts.unwrap();
            assert_eq!(partial.by_ply, counts[..counts.len().min(max_ply + 1)], "{puzzle:?}");
            assert!(partial.complete == (max_ply >= counts.len()) || max_ply + 1 == counts.len(), "{puzzle:?}");

            let list = |which| {
                collect(&roomy(), |context| run(&puzzle, census.with_list(which), context).completed().map(drop))
                    .unwrap()
            };
            for (which, ply) in [(ListKind::Farthest, counts.len() - 1), (ListKind::Ply(max_ply as u32), max_ply)] {
                let (list, level) = (list(which), levels.get(ply).cloned().unwrap_or_default());
                assert!(list.iter().all(|seen| (seen.ply, seen.to_play) == (Some(ply as u32), to_play(&puzzle, ply))));
                assert_eq!(list.len(), level.len(), "{which:?} {puzzle:?}");
                assert_eq!(
                    HashSet::<_>::from_iter(list.into_iter().map(|seen| seen.position)),
                    level.into_keys().collect()
                );
            }
            let reached = levels.iter().enumerate().flat_map(|(ply, level)| {
                let to_play = to_play(&puzzle, ply);
                level.keys().map(move |position| (position.clone(), to_play))
            });
            let all: Vec<_> = list(ListKind::Unreachable)
                .into_iter()
                .map(|seen| (seen.position, seen.to_play))
                .chain(reached)
                .collect();
            assert_eq!(BigUint::from(all.len()), puzzle.configurations(), "{puzzle:?}");
            assert_eq!(all.iter().collect::<HashSet<_>>().len(), all.len(), "{puzzle:?}");
        }
    }
}

#[track_caller]
fn assert_is_line(puzzle: &Puzzle, line: &[Move]) {
    let end = (0..).zip(line).fold(puzzle.start().clone(), |position, (ply, step)| {
        assert!(puzzle.moves(&position, ply).contains(step), "{puzzle:?} {line:?}");
        position.after(*step)
    });
    assert!(puzzle.is_solved_by(&end), "{puzzle:?} {line:?}");
}

/// Checks distance, count and lines of each method that takes the puzzle. Says how many found a line.
fn assert_solved_right(puzzle: &Puzzle, wanted: Option<Side>) -> usize {
    const LISTED: usize = 30;
    let expected = levels_by_the_book(puzzle).into_iter().enumerate().find_map(|(ply, level)| {
        let ways: BigUint = level.into_iter().filter(|(at, _)| puzzle.is_solved_by(at)).map(|(_, ways)| ways).sum();
        (ways > BigUint::ZERO && (wanted.is_none() || wanted == to_play(puzzle, ply))).then_some((ply, ways))
    });
    let mut lists: Vec<Vec<Vec<Move>>> = Vec::new();
    for method in [Method::Hashed, Method::Bfs, Method::Bound, Method::Auto] {
        let request = wanted.map_or(Request::shortest(), Request::leaving).with_all_lines().with_count();
        let report = run(puzzle, request.method(method), &roomy());
        assert!(report.unfinished.is_empty(), "{method} {report:?} {puzzle:?}");
        let found = report.line().map(|line| (line.len(), report.line_count.clone().unwrap()));
        let what = format!("{method} {puzzle:?} {wanted:?}");
        assert_eq!((&found, report.why_unreachable().is_some()), (&expected, expected.is_none()), "{what}");
        let Some((_, count)) = found else {
            assert_eq!(report.line_count, Some(BigUint::ZERO));
            continue;
        };
        let mut lines = Vec::new();
        let take = |line: &[Move]| {
            lines.push(line.to_vec());
            Ok(lines.len() < LISTED)
        };
        report.for_each_line(&roomy().stop, take).unwrap();
        assert_eq!(BigUint::from(lines.iter().collect::<HashSet<_>>().len()), count.min(LISTED.into()), "{puzzle:?}");
        lines.iter().chain(&report.line).for_each(|line| assert_is_line(puzzle, line));
        lists.push(lines);
    }
    assert!(lists.iter().all(|lines| *lines == lists[0]), "the order depends on the method: {puzzle:?}");
    lists.len()
}

#[test]
fn every_method_gives_the_rule_books_lengths_counts_and_lines() {
    let mut rng = fastrand::Rng::with_seed(7);
    let mut solved_by = [0; 5];
    for _ in 0..200 {
        let puzzle = varied_puzzle(&mut rng);
        let wanted = [None, Some(Side::White), Some(Side::Black)][rng.usize(..3)];
        solved_by[assert_solved_right(&puzzle, wanted.filter(|_| puzzle.rule() == Rule::Alternating))] += 1;
    }
    assert!([0, 4].iter().all(|&methods| solved_by[methods] > 15), "{solved_by:?}");
}

#[test]
fn under_any_rules_every_method_line_count_and_proof_follows_the_rule_book() {
    let (mut rng, mut solved) = (fastrand::Rng::with_seed(28), Vec::new());
    for _ in 0..600 {
        let plain = random_rules(&mut rng);
        let puzzle = varied(&mut rng, &plain);
        let levels = levels_by_the_book(&puzzle);
        for method in [Method::Hashed, Method::Bfs].into_iter().filter(|_| puzzle.start().pieces().count() > 0) {
            let counts = run(&puzzle, CENSUS.method(method), &roomy()).counts.unwrap().by_ply;
            assert!(counts.iter().copied().eq(levels.iter().map(|level| level.len() as u64)), "{method} {puzzle}");
        }
        let wanted = rng.choice([None, Some(Side::White), Some(Side::Black)]).unwrap();
        let has_line = assert_solved_right(&puzzle, wanted.filter(|_| puzzle.rule() == Rule::Alternating)) > 0;
        assert_proved_right(&puzzle, &levels);
        solved.extend((has_line && !puzzle.is_solved_by(puzzle.start())).then_some(puzzle));
    }
    let several = |has: fn(&Puzzle) -> bool| solved.iter().filter(|puzzle| has(puzzle)).count() >= 5;
    assert!(several(|puzzle| puzzle.graph().has_hops()) && several(|puzzle| !puzzle.graph().is_reversible()));
    assert!(several(|puzzle| puzzle.wrap() == Wrap::Torus) && several(|puzzle| puzzle.topology().edges().count() > 0));
    assert!(several(|puzzle| puzzle.first() == Side::Black) && several(Puzzle::is_safe));
}

/// Its proof reads back, has the true lengths and holds, and the checker takes no reason for a greater length.
#[track_caller]
fn assert_proved_right(puzzle: &Puzzle, levels: &[HashMap<Position, BigUint>]) {
    let written = run(puzzle, Request::lengths().with_proof(), &roomy()).proof.unwrap();
    let proof: Proof = written.to_string().parse().unwrap();
    assert_eq!(proof, written);
    proof.check(&roomy()).unwrap_or_else(|error| panic!("{error}\n{proof}"));
    for &length in Length::under(puzzle.rule()) {
        let mut plies = (0..).zip(levels).filter(|&(ply, _)| length.admits(ply));
        let truth = plies.find(|(_, level)| level.keys().any(|position| puzzle.is_solved_by(position))).map(|it| it.0);
        assert_eq!(length.of(proof.answer()), Some(truth.map_or(Bounds::Impossible, Bounds::exactly)), "{proof}");
        let Some(plies) = truth.filter(|_| puzzle.with_white_first().plain_rooks().is_none()) else { continue };
        let never =
            [Impossibility::Assignment, Impossibility::Parity, Impossibility::Exhaustion].map(LowerBound::Impossible);
        for lower_bound in
            never.into_iter().chain([LowerBound::Assignment(plies + 1), LowerBound::Exhaustion(plies + 1)])
        {
            let mut forged = Proof::empty(puzzle.clone());
            forged.claims[length].lower_bound = Some(lower_bound);
            assert!(matches!(forged.check(&roomy()), Err(Error::Contradiction(_))), "{forged}");
        }
    }
}

#[test]
fn every_method_gives_the_lines_of_each_pieces_swaps_whoever_moves_first() {
    for (piece, board) in
        Kind::ALL.into_iter().flat_map(|piece| ["2x2", "3x2", "3x3", "5x2"].map(|board| (piece, board)))
    {
        let swap = |rule| Swap::new(board.parse().unwrap(), piece, rule).unwrap().puzzle();
        assert_solved_right(&swap(Rule::Free), None);
        for wanted in [None, Some(Side::White), Some(Side::Black)] {
            assert_solved_right(&swap(Rule::Alternating), wanted);
            assert_solved_right(&swap(Rule::Alternating).with_first(Side::Black), wanted);
        }
    }
}

#[test]
fn the_hash_search_takes_keys_of_many_words_and_codes_of_any_width() {
    for text in [
        "start = 'r15/16/16/16/16/16/16/16/16/16/16/16/16/16/16/15R'",
        "start = 'kbnq9/13/13/13/13/13/13/13/9QNBK'\nsafe = false",
        "labels = { K = 'ABCDEFGHI', k = 'abcdefghi' }\nstart = 'abcdefghi/9/9/9/ABCDEFGHI'\nsafe = true",
    ] {
        let puzzle = parse_puzzle(text, "wide").unwrap();
        let mut level = HashSet::from([puzzle.start().clone()]);
        for ply in 0..2 {
            let onwards =
                |from: &Position| puzzle.moves(from, ply).into_iter().map(|step| from.after(step)).collect::<Vec<_>>();
            level = level.iter().flat_map(onwards).collect();
        }
        let found = collect(&roomy(), |context| {
            Hashed.run(&puzzle, &CENSUS.with_census_to(2).with_list(ListKind::Ply(2)), context)?.completed().map(drop)
        });
        assert_eq!(found.unwrap().into_iter().map(|seen| seen.position).collect::<HashSet<_>>(), level, "{text}");
    }
}

#[test]
fn the_budget_the_effort_and_the_stop_end_a_hash_search_with_true_bounds() {
    let puzzle = Puzzle::rook_swap("8x8".parse().unwrap(), Rule::Free).unwrap();
    let request = Request::lengths();
    let stopped = roomy();
    stopped.stop.cancel();
    for (request, context) in [
        (request, Context::with_memory(1 << 20)),
        (Request { effort: Some(500), ..request }, roomy()),
        (request, stopped),
    ] {
        let report = Hashed.run(&puzzle, &request, &context).unwrap();
        assert_eq!(matches!(report.cut_short().unwrap(), Error::Stopped(_)), context.stop.reason().is_some());
        assert!(report.answer.plies().max().is_none() && (1..=33).contains(&report.answer.plies().min().unwrap()));
    }
}

#[test]
fn random_puzzles_cover_the_odd_cases() {
    let mut rng = fastrand::Rng::with_seed(2);
    let puzzles: Vec<Puzzle> = (0..200).map(|_| random_puzzle(&mut rng, true)).collect();
    let several = |has: fn(&Puzzle) -> bool| puzzles.iter().filter(|puzzle| has(puzzle)).count() >= 5;
    assert!(several(|puzzle| puzzle.is_safe()));
    assert!(several(|puzzle| puzzle.is_solved_by(puzzle.start())));
    assert!(several(|puzzle| !puzzle.is_solved_by(puzzle.start()) && puzzle.is_stuck()));
    assert!(several(|puzzle| puzzle.start().pieces().count() > 3 && *puzzle.start() == puzzle.start().mirrored()));
    assert!(several(
        |puzzle| !puzzle.is_solved_by(puzzle.start()) && *puzzle.goal().named() == puzzle.start().colours_exchanged()
    ));
}

#[test]
fn a_list_outlasts_its_time_slice_and_is_never_begun_twice() {
    let puzzle = Swap::new("6x3".parse().unwrap(), Kind::Bishop, Rule::Free).unwrap().with_safe(true).puzzle();
    let whole = listed(&Hashed, &puzzle, ListKind::Ply(2), &roomy()).unwrap().len();
    let (slice, rows) = (roomy(), Mutex::new(0));
    let take = |_: &ListedPosition| {
        slice.stop.cancel();
        *rows.lock().unwrap() += 1;
        Ok(true)
    };
    let request = CENSUS.with_census_to(2).with_list(ListKind::Ply(2));
    Hashed.run(&puzzle, &request, &Context { list: &take, ..slice.clone() }).unwrap().completed().unwrap();
    assert_eq!(std::mem::take(&mut *rows.lock().unwrap()), whole);

    // An error that would otherwise hand the request to the next solver.
    let take = |_: &ListedPosition| {
        *rows.lock().unwrap() += 1;
        Err(Error::TooLarge("no room".to_owned()))
    };
    let puzzle = Puzzle::rook_swap("8x8".parse().unwrap(), Rule::Free).unwrap();
    for puzzle in [puzzle, Swap::new("6x5".parse().unwrap(), Kind::King, Rule::Free).unwrap().with_safe(true).puzzle()]
    {
        let report = run(&puzzle, request, &Context { list: &take, ..Context::with_memory(1 << 31) });
        assert_eq!((std::mem::take(&mut *rows.lock().unwrap()), report.unfinished.len()), (1, 1));
    }
}

impl Report {
    pub(super) fn cut_short(&self) -> Option<&Error> {
        self.unfinished.first().map(|(.., error)| error)
    }
}

#[test]
fn a_list_past_its_census_is_refused() {
    let puzzle = Puzzle::rook_swap("3x3".parse().unwrap(), Rule::Free).unwrap();
    let request = CENSUS.with_list(ListKind::Unreachable).with_census_to(3);
    assert!(matches!(Search::new().run(&puzzle, &request), Err(Error::Input(_))));
}
