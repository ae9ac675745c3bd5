//! The counts, held against searches that know every rook's square.

use std::time::Duration;

use num_bigint::BigUint;

use super::Family;
use crate::error::Error;
use crate::proof::tests::{RULES, board, roomy};
use crate::puzzle::{Board, Puzzle, Rule, Side};
use crate::search::bound::Bound;
use crate::search::bound::rooks::layers;
use crate::search::bound::tests::on_threads;
use crate::search::lines::AllLines;
use crate::search::solver::Solver;
use crate::search::tests::levels_by_the_book;
use crate::search::{Lines, Request};
use crate::system::control::{Cancel, Context};

#[test]
fn small_boards_have_the_counts_of_the_rule_book_for_either_side_to_play() {
    // 8x2 is tall enough to be counted by the formula.
    for (board, rule) in
        ["3x2", "3x3", "4x2", "5x2", "8x2"].into_iter().flat_map(|it| RULES.map(|rule| (board(it), rule)))
    {
        let (puzzle, mut lengths) = (Puzzle::rook_swap(board, rule).unwrap(), 0);
        for (plies, level) in (0..).zip(levels_by_the_book(&puzzle)) {
            let Some(expected) = level.get(puzzle.goal().named()) else { continue };
            let count = Family { cols: board.cols(), rule, plies }.count(board.rows(), &roomy());
            assert_eq!(&count.unwrap(), expected, "{board} {rule}, {plies} plies");
            lengths += 1;
        }
        assert_eq!(lengths, rule.turns());
    }
}

#[test]
fn boards_past_the_last_coefficient_have_as_many_lines_as_are_listed() {
    for (name, rule, plies) in [
        ("7x3", Rule::Free, 13),
        ("7x4", Rule::Alternating, 17),
        ("8x3", Rule::Alternating, 14),
        ("4x3", Rule::Alternating, 15),
    ] {
        let (board, ctx) = (board(name), roomy());
        let listed = layers::search(board, rule, plies, &ctx)
            .unwrap()
            .count(&crate::Puzzle::rook_swap(board, rule).unwrap(), &ctx)
            .unwrap();
        assert_eq!(Family { cols: board.cols(), rule, plies }.count(board.rows(), &ctx).unwrap(), listed, "{name}");
    }
}

#[test]
fn the_documented_coefficients_are_found_and_give_what_a_search_of_the_tallest_board_does() {
    let rows =
        include_str!("../../../../../docs/results.md").lines().map(|row| row.split('|').map(str::trim).collect());
    let mut checked = 0;
    for cells in rows.filter(|cells: &Vec<&str>| cells.len() == 5 && cells[1].parse::<Rule>().is_ok()) {
        let (rule, cols) = (cells[1].parse().unwrap(), cells[2].parse().unwrap());
        let family = Family { cols, rule, plies: 4 * cols as u32 + 1 };
        if cols <= 4 {
            let terms = cells[3].split("; ").map(|term| term.replace(',', "").parse().unwrap());
            let terms: Vec<BigUint> = terms.collect();
            assert_eq!(family.coefficients(&roomy()).unwrap()[3..], terms);
            assert_eq!(family.search(2, &roomy()).unwrap(), BigUint::ZERO);
            assert_eq!(family.count(64, &roomy()).unwrap(), on_threads(3, || family.search(62, &roomy())).unwrap());
            checked += 1;
        }
    }
    assert_eq!(checked, 5);
}

#[test]
fn a_count_keeps_to_its_budget_and_stops() {
    let chessboard = Family { cols: 8, rule: Rule::Alternating, plies: 33 };
    assert!(matches!(chessboard.count(8, &Context::with_memory(1 << 16)), Err(Error::TooLarge(_))));
    let stopped = Context { stop: Cancel::default().within(Some(Duration::ZERO)), ..roomy() };
    assert!(matches!(chessboard.count(64, &stopped), Err(Error::Stopped(_))));
    assert!(matches!(Family { cols: 15, plies: 61, ..chessboard }.count(8, &roomy()), Err(Error::Unsupported(_))));
}

#[test]
fn the_estimate_includes_the_count_or_is_unknown() {
    let estimate = |rows, cols, request: Request| {
        let puzzle = Puzzle::rook_swap(Board::new(rows, cols).unwrap(), Rule::Alternating).unwrap();
        Bound.estimate(&puzzle, &request, &Context::with_memory(8 << 30)).map(|cost| cost.core_seconds)
    };
    let counting = |request| Request { lines: Lines::All, count: true, ..request };
    let seconds = |rows, cols| estimate(rows, cols, counting(Request::shortest())).unwrap().unwrap();
    assert!(seconds(8, 8) > 10.0 && seconds(64, 5) < 1.0 && seconds(64, 8) == seconds(11, 8));
    assert!(seconds(2, 64) < 1.0 && seconds(64, 1) < 1.0);
    assert_eq!(estimate(8, 8, counting(Request::leaving(Side::White))).unwrap(), None);
    assert_eq!(estimate(8, 8, Request::shortest().with_all_lines()).unwrap(), None);
    assert!(matches!(estimate(12, 12, counting(Request::shortest())), Err(Error::TooLarge(_))));
}
