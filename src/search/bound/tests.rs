//! The method as a whole, held against the rule book.

use fastrand::Rng;

use super::{Bound, infeasibility};
use crate::error::Error;
use crate::proof::Proof;
use crate::proof::tests::roomy;
use crate::puzzle::answer::{Bounds, Length};
use crate::puzzle::{Cell, Kind, Position, Puzzle, Rule, Side, Swap};
use crate::search::solver::Solver;
use crate::search::tests::levels_by_the_book;
use crate::search::{Lines, Report, Request};
use crate::system::control::Context;

pub(super) use crate::proof::tests::RULES;

pub(super) fn swap(board: &str, kind: Kind, rule: Rule) -> Swap {
    Swap::new(board.parse().unwrap(), kind, rule).unwrap()
}

/// Each knight changes places with the one in its own column.
pub(super) fn labelled_knights(board: &str) -> Puzzle {
    let plain = swap(board, Kind::Knight, Rule::Free).puzzle();
    let start = Position::from_fn(plain.board(), |at| {
        let label = Some(if at.row() == 0 { b'A' } else { b'a' } + at.col() as u8);
        plain.start()[at].piece().map_or(Cell::Empty, |piece| Cell::Piece(piece.with_label(label)))
    });
    Puzzle::new(start.clone(), start.flipped()).unwrap().with_rule(Rule::Free)
}

pub(super) fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

pub(super) fn varied_puzzle(rng: &mut Rng) -> Puzzle {
    crate::search::tests::varied_puzzle(rng).with_first(Side::White)
}

pub(super) fn solve(puzzle: &Puzzle, context: &Context) -> Report {
    let request = Request { lines: Lines::One, proof: true, ..Request::lengths() };
    Bound.run(puzzle, &request, context).unwrap()
}

/// Both lengths at once, each simple reason, and the proof.
#[track_caller]
fn assert_agrees(puzzle: &Puzzle) {
    let (levels, report) = (levels_by_the_book(puzzle), solve(puzzle, &roomy()));
    for &length in Length::under(puzzle.rule()) {
        let mut solved =
            (0..).zip(&levels).filter(|(_, level)| level.keys().any(|position| puzzle.is_solved_by(position)));
        let truth =
            solved.find(|&(ply, _)| length.admits(ply)).map_or(Bounds::Impossible, |(ply, _)| Bounds::exactly(ply));
        assert_eq!(length.of(report.answer), Some(truth), "{length} of {puzzle:?}");
        assert!(infeasibility(puzzle, length).is_none() || truth == Bounds::Impossible, "{puzzle:?}");
    }
    if let Some(proof) = report.proof {
        assert_eq!(proof.answer(), report.answer);
        Proof::parse(&proof.to_string(), "again").unwrap().check(&roomy()).unwrap();
    }
}

#[test]
fn random_puzzles_have_the_lengths_of_the_rule_book() {
    let mut rng = Rng::with_seed(1);
    (0..200).for_each(|_| assert_agrees(&varied_puzzle(&mut rng)));
}

#[test]
fn small_swaps_have_the_lengths_of_the_rule_book() {
    for (kind, rule) in Kind::ALL.into_iter().flat_map(|kind| RULES.map(|rule| (kind, rule))) {
        for board in ["2x2", "4x1", "3x2", "3x3", "5x2"] {
            [false, true].into_iter().for_each(|safe| assert_agrees(&swap(board, kind, rule).with_safe(safe).puzzle()));
        }
        assert_agrees(&swap("5x2", kind, rule).with_home_rows(2).unwrap().puzzle());
    }
    assert_agrees(&labelled_knights("3x3"));
}

#[test]
fn simple_reasons_are_found_on_the_largest_boards() {
    let reason = |swap: Swap, length| infeasibility(&swap.puzzle(), length).unwrap_or_default();
    let alternating = |board, kind| swap(board, kind, Rule::Alternating);
    for (swap, length, words) in [
        (alternating("4x3", Kind::Bishop), Length::Plies, "white bishop"),
        (alternating("64x63", Kind::Bishop).with_safe(true), Length::Plies, "white bishop"),
        (alternating("64x64", Kind::Knight), Length::B, "no line of odd length"),
        (alternating("64x64", Kind::Queen).with_safe(true), Length::Plies, "the start is not safe: a1 attacks a64"),
        (alternating("64x64", Kind::King).with_home_rows(32).unwrap(), Length::W, "white is to play and has no move"),
    ] {
        assert!(reason(swap, length).contains(words), "{swap}: {}", reason(swap, length));
    }
    assert_eq!(reason(alternating("64x64", Kind::Knight), Length::Plies), "");

    // One move of one knight changes its shade, whoever starts.
    let puzzle = alternating("4x4", Kind::Knight).puzzle();
    let last = puzzle.moves(puzzle.goal().named(), 1)[0];
    let puzzle = puzzle.clone().with_start(puzzle.goal().named().after(last)).unwrap().with_first(Side::Black);
    assert_eq!([Length::W, Length::B].map(|length| infeasibility(&puzzle, length).is_some()), [true, false]);
}

#[test]
fn past_the_limit_only_simple_reasons_are_given() {
    let ask = |kind| {
        let (puzzle, request) = (swap("18x17", kind, Rule::Alternating).puzzle(), Request::lengths());
        (Bound.estimate(&puzzle, &request, &roomy()), Bound.run(&puzzle, &request, &roomy()))
    };
    assert!(matches!(ask(Kind::King), (Err(Error::Unsupported(_)), Err(Error::Unsupported(_)))));
    let (cost, report) = ask(Kind::Bishop);
    assert!(cost.unwrap().core_seconds.is_some() && report.unwrap().answer.plies() == Bounds::Impossible);
    let report = ask(Kind::Knight).1.unwrap();
    assert!(matches!(report.cut_short(), Some(Error::Unsupported(_))));
    assert_eq!(Length::B.of(report.answer), Some(Bounds::Impossible));
}

#[test]
fn positions_near_the_rook_goal_on_the_chessboard_are_settled() {
    let mut rng = Rng::with_seed(4);
    for rule in RULES {
        let rooks = swap("8x8", Kind::Rook, rule).puzzle();
        let mut position = rooks.goal().named().clone();
        for ply in 1..=10 {
            position = position.after(rng.choice(rooks.moves(&position, ply)).unwrap());
        }
        let request = Request { lengths: crate::search::Lengths::Shortest, ..Request::NOTHING };
        let report = Bound.run(&rooks.with_start(position).unwrap(), &request, &roomy()).unwrap();
        assert!(report.answer.plies().value().is_some_and(|plies| (5..=10).contains(&plies)), "{}", report.answer);
    }
}
