//! The method as a whole, held against the rule book.

use std::collections::HashMap;

use fastrand::Rng;
use num_bigint::BigUint;

use super::{Bound, obstacle};
use crate::error::Error;
use crate::proof::Proof;
pub(super) use crate::proof::tests::RULES;
use crate::proof::tests::roomy;
use crate::puzzle::answer::{Length, Span};
use crate::puzzle::{Cell, Goal, Kind, Piece, Position, Puzzle, Rule, Side, Swap, random_puzzle};
use crate::solvers::solver::{Finding, Lines, Question, Solver};
use crate::system::control::Context;

pub(super) fn swap(board: &str, kind: Kind, rule: Rule) -> Swap {
    Swap::new(board.parse().unwrap(), kind, rule).unwrap()
}

/// Each knight changes places with the one in its own column.
pub(super) fn labelled_knights(board: &str) -> Puzzle {
    let plain = swap(board, Kind::Knight, Rule::Free).puzzle();
    let start = Position::from_fn(plain.board(), |at| {
        let label = Some(if at.row() == 0 { b'A' } else { b'a' } + at.col() as u8);
        plain.start()[at].piece().map_or(Cell::Empty, |piece| Cell::Piece(Piece { label, ..piece }))
    });
    Puzzle::new(start.clone(), start.flipped()).unwrap().with_rule(Rule::Free)
}

/// A random puzzle, some of them with a labelled piece or with open squares.
pub(super) fn varied_puzzle(rng: &mut Rng) -> Puzzle {
    let one_kind = rng.bool();
    let puzzle = random_puzzle(rng, one_kind);
    let (mut start, mut goal) = (puzzle.start().clone(), puzzle.goal().named().clone());
    if let Some(piece) = rng.choice(start.sorted_pieces()).filter(|_| rng.u8(..3) == 0) {
        for position in [&mut start, &mut goal] {
            let squares: Vec<_> = position.pieces().filter(|&(_, other)| other == piece).collect();
            position[rng.choice(squares).unwrap().0] = Cell::Piece(Piece { label: Some(b'1'), ..piece });
        }
    }
    let share = if rng.u8(..3) == 0 { rng.f64() } else { 0.0 };
    let open: Vec<_> = start.board().squares().filter(|_| rng.f64() < share).collect();
    Puzzle::new(start, Goal::with_open(goal, open)).unwrap().with_rule(puzzle.rule()).with_safe(puzzle.is_safe())
}

pub(super) fn solve(puzzle: &Puzzle, context: &Context) -> Finding {
    let question = Question { lines: Lines::One, proof: true, ..Question::shortest(puzzle.rule()) };
    Bound.run(puzzle, &question, context).unwrap()
}

/// For `w`, `b` and `plies`, the shortest length and the number of lines that have it, by the rule book.
fn by_rule_book(puzzle: &Puzzle) -> HashMap<&'static str, (u32, BigUint)> {
    let mut layer = HashMap::from([(puzzle.start().clone(), BigUint::from(1u8))]);
    let (mut seen, mut found) = (std::collections::HashSet::new(), HashMap::new());
    for ply in 0.. {
        layer.retain(|position, _| seen.insert((position.clone(), ply % puzzle.rule().turns())));
        let lines: BigUint =
            layer.iter().filter(|(position, _)| puzzle.is_solved_by(position)).map(|(_, ways)| ways).sum();
        for length in Length::ALL.into_iter().filter(|length| length.admits(ply) && lines != BigUint::ZERO) {
            found.entry(length.name()).or_insert((ply, lines.clone()));
        }
        if layer.is_empty() || Length::under(puzzle.rule()).iter().all(|length| found.contains_key(length.name())) {
            break;
        }
        for (position, ways) in std::mem::take(&mut layer) {
            for step in puzzle.moves(&position, ply) {
                *layer.entry(position.after(step)).or_default() += &ways;
            }
        }
    }
    found
}

#[track_caller]
fn assert_agrees(puzzle: &Puzzle) {
    let truth = by_rule_book(puzzle);
    let span = |length: Length| truth.get(length.name()).map_or(Span::Impossible, |&(plies, _)| Span::exactly(plies));
    let finding = solve(puzzle, &roomy());
    for &length in Length::under(puzzle.rule()) {
        assert_eq!(length.of(finding.answer), Some(span(length)), "{length} of {puzzle:?}");
        assert!(obstacle(puzzle, length).is_none() || span(length) == Span::Impossible, "{puzzle:?}");
    }
    if let Some(proof) = finding.proof {
        assert_eq!(proof.answer(), finding.answer);
        Proof::parse(&proof.to_string(), "again").unwrap().check(&roomy()).unwrap();
    }
    let each: &[&'static [Length]] = &[&[Length::Plies], &[Length::W], &[Length::B]];
    for &lengths in &each[..if puzzle.rule() == Rule::Free { 1 } else { 3 }] {
        let finding = Bound.run(puzzle, &Question { lengths, lines: Lines::All, ..Question::default() }, &roomy());
        let Finding { answer, line, all_lines, .. } = finding.unwrap().completed().unwrap();
        assert_eq!(lengths[0].of(answer), Some(span(lengths[0])), "{lengths:?} of {puzzle:?}");
        let found = line.zip(all_lines).map(|(line, all)| (line.len() as u32, all.count("", &roomy()).unwrap()));
        assert_eq!(found.as_ref(), truth.get(lengths[0].name()), "{lengths:?} of {puzzle:?}");
    }
}

#[test]
fn random_puzzles_have_the_lengths_and_the_lines_of_the_rule_book() {
    let mut rng = Rng::with_seed(1);
    (0..500).for_each(|_| assert_agrees(&varied_puzzle(&mut rng)));
}

#[test]
fn small_swaps_have_the_lengths_and_the_lines_of_the_rule_book() {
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
    let reason = |swap: Swap, length| obstacle(&swap.puzzle(), length).unwrap_or_default();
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
    assert_eq!([Length::W, Length::B].map(|length| obstacle(&puzzle, length).is_some()), [true, false]);
}

#[test]
fn past_the_limit_only_simple_reasons_are_given() {
    let ask = |kind| {
        let (puzzle, question) =
            (swap("18x17", kind, Rule::Alternating).puzzle(), Question::shortest(Rule::Alternating));
        (Bound.estimate(&puzzle, &question, &roomy()), Bound.run(&puzzle, &question, &roomy()))
    };
    assert!(matches!(ask(Kind::King), (Err(Error::TooLarge(_)), Err(Error::TooLarge(_)))));
    let (cost, finding) = ask(Kind::Bishop);
    assert!(cost.unwrap().core_seconds.is_some() && finding.unwrap().answer.plies() == Span::Impossible);
    let finding = ask(Kind::Knight).1.unwrap();
    assert!(matches!(finding.cut_short, Some(Error::TooLarge(_))));
    assert_eq!(Length::B.of(finding.answer), Some(Span::Impossible));
}
