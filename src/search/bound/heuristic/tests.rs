//! Each bound, held against the true distance of every configuration.

use super::columns::Columns;
use super::{Evaluator, Heuristic};
use crate::proof::tests::distances_to;
use crate::puzzle::answer::Length;
use crate::puzzle::{Kind, Position, Puzzle, Rule};
use crate::search::bound::move_gen::{MoveGen, PieceList, piece_classes};
use crate::search::bound::tests::{RULES, swap, varied_puzzle};
use crate::system::control::Cancel;

fn piece_list(move_gen: &MoveGen, position: &Position) -> PieceList<2> {
    let squares = move_gen.classes.iter().flat_map(|class| {
        let is_in_region = |at| move_gen.graph.of(class.piece.kind).component(at) == class.region;
        position.pieces().filter(move |&(at, piece)| piece == class.piece && is_in_region(at))
    });
    let piece_list = PieceList::new(squares.map(|(at, _)| position.board().index(at) as u8));
    assert_eq!(move_gen.position(&piece_list), *position);
    piece_list
}

/// Gives the number of configurations whose bound is exact, and the number in all.
fn assert_admissible(puzzle: &Puzzle, with_columns: bool) -> (usize, usize) {
    let mut heuristic = Heuristic::new(MoveGen::new(puzzle));
    heuristic.columns = with_columns.then(|| {
        Columns::new(puzzle.board().rows(), Columns::home_rows_of(puzzle).unwrap(), &Cancel::default()).unwrap()
    });
    let (mut evaluator, mut exact, mut all) = (Evaluator::new(&heuristic, &[]), 0, 0);
    for &length in Length::under(puzzle.rule()) {
        let distances = distances_to(puzzle, length);
        for ((position, turn), &distance) in &distances {
            let here = piece_list(&heuristic.move_gen, position);
            let bound = evaluator.plies_left(&here, *turn);
            assert!(bound <= distance, "{bound} against {distance} at turn {turn}:\n{position}\n{puzzle:?}");
            (exact, all) = (exact + usize::from(bound == distance), all + 1);
            if distance > 0 {
                // The bounds that are updated move by move let every shortest line through, and only legal moves.
                let mut within = Vec::new();
                evaluator.successors_within(&here, *turn, turn + distance, |child, _| {
                    within.push(heuristic.move_gen.position(&child))
                });
                let legal: Vec<_> =
                    puzzle.moves(position, *turn).into_iter().map(|step| position.after(step)).collect();
                assert!(within.iter().all(|child| legal.contains(child)), "{position}\n{puzzle:?}");
                for child in legal {
                    let is_nearer =
                        distances.get(&(child.clone(), (turn + 1) % puzzle.rule().turns())) == Some(&(distance - 1));
                    assert!(!is_nearer || within.contains(&child), "{position}\n\n{child}\n{puzzle:?}");
                }
            }
        }
    }
    (exact, all)
}

#[test]
fn no_bound_exceeds_the_true_distance_on_any_configuration_of_small_swaps() {
    let boards = |kind| match kind {
        Kind::Knight => ["3x3", "5x2", "7x2"],
        Kind::Bishop => ["3x3", "3x4", "5x2"],
        _ => ["3x3", "4x2", "5x2"],
    };
    for (kind, rule) in Kind::ALL.into_iter().flat_map(|kind| RULES.map(|rule| (kind, rule))) {
        for board in boards(kind) {
            let (exact, all) = assert_admissible(&swap(board, kind, rule).puzzle(), false);
            assert!(exact > 0 && all > 0, "{board} {kind} {rule}");
        }
    }
}

#[test]
fn the_column_bound_never_exceeds_the_true_distance() {
    for (board, rule) in ["3x3", "4x2", "6x2"].into_iter().flat_map(|board| RULES.map(|rule| (board, rule))) {
        let puzzle = swap(board, Kind::Rook, rule).puzzle();
        assert!(assert_admissible(&puzzle, true).0 > 0);
    }
}

#[test]
fn no_bound_exceeds_the_true_distance_on_any_configuration_of_random_puzzles() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut configurations = 0;
    while configurations < 30_000 {
        let puzzle = varied_puzzle(&mut rng);
        if piece_classes(&puzzle)
            .iter()
            .all(|class| (class.targets.len()..=class.targets.len() + class.open.len()).contains(&class.start.len()))
        {
            configurations += assert_admissible(&puzzle, false).1;
        }
    }
}

#[test]
fn the_deadlocks_of_the_queens_chessboard_cost_seven_moves() {
    let puzzle = swap("8x8", Kind::Queen, Rule::Free).puzzle();
    let heuristic = Heuristic::new(MoveGen::new(&puzzle));
    assert_eq!(heuristic.plies_by_assignment(), Some(16));
    assert_eq!(Evaluator::new(&heuristic, &[]).plies_left(&heuristic.move_gen.start::<2>(), 0), 16 + 7);
}

#[test]
fn the_column_bound_holds_for_two_home_rows() {
    for (board, rule) in [("5x2", crate::Rule::Alternating), ("5x2", crate::Rule::Free), ("6x2", crate::Rule::Free)] {
        let swap = crate::Swap::new(board.parse().unwrap(), crate::Kind::Rook, rule).unwrap();
        assert!(assert_admissible(&swap.with_home_rows(2).unwrap().puzzle(), true).0 > 10);
    }
}
