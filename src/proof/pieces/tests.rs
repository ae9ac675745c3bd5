//! The checker's own bounds and verdicts, held against exhaustive search.

use super::bounds::PieceBounds;
use super::shorter_line;
use crate::error::Error;
use crate::proof::tests::{RULES, assert_rejected, board, distances_to, moves, roomy};
use crate::proof::{Impossibility, LowerBound, Proof};
use crate::puzzle::answer::{Answer, Bounds, Length};
use crate::puzzle::{Kind, Move, Rule, Swap};
use crate::search::tests::levels_by_the_book;
use crate::system::control::Context;

const STORED: &str = include_str!("../../../tests/stored/7x4-queen-alternating.proof");

fn stored() -> Proof {
    Proof::parse(STORED, "stored").unwrap()
}

fn small_swaps() -> impl Iterator<Item = Swap> {
    let boards = |kind| if kind == Kind::Bishop { ["3x3", "3x4", "5x2"] } else { ["3x2", "3x3", "4x2"] };
    let of_kind = move |kind| {
        boards(kind).into_iter().flat_map(move |name| RULES.map(|rule| Swap::new(board(name), kind, rule).unwrap()))
    };
    Kind::ALL.into_iter().flat_map(of_kind)
}

#[test]
fn neither_bound_exceeds_the_true_distance_on_any_configuration() {
    for swap in small_swaps() {
        let puzzle = swap.puzzle();
        let bounds = PieceBounds::new(&puzzle);
        for &length in Length::under(swap.rule()) {
            for ((position, turn), distance) in distances_to(&puzzle, length) {
                let bound = bounds.plies_left(&position, turn, u32::MAX).unwrap();
                assert!(bound <= distance, "{swap}, {distance} to go:\n{position}");
            }
        }
    }
}

#[test]
fn an_exhaustion_accepts_the_true_length_and_no_more() {
    for swap in small_swaps().flat_map(|swap| [swap, swap.with_safe(true)]) {
        for &length in Length::under(swap.rule()) {
            let truth = distances_to(&swap.puzzle(), length).get(&(swap.puzzle().start().clone(), 0)).copied();
            let shorter = |plies| shorter_line(&swap.puzzle(), length, plies, &roomy()).unwrap();
            assert_eq!((shorter(truth), shorter(truth.map(|plies| plies + 1))), (None, truth), "{swap} {length}");
            assert_eq!(shorter(None).is_some(), truth.is_some(), "{swap} {length}");
        }
    }
}

#[test]
fn the_stored_proof_holds_and_is_written_as_it_is_read() {
    stored().check(&roomy()).unwrap();
    assert_eq!(stored().answer(), Answer::Alternating { w: Bounds::exactly(14), b: Bounds::exactly(13) });
    assert_eq!(stored().to_string(), STORED.replace("\r\n", "\n"));
    assert_eq!(Proof::parse(&STORED.to_uppercase().replace('\n', " "), "copy").unwrap(), stored());
    assert!(matches!(stored().check(&Context::with_memory(10_000)), Err(Error::TooLarge(_))));
}

#[test]
fn a_proof_with_a_changed_move_or_another_piece_is_rejected() {
    let line = stored().claims[Length::B].upper_bound.clone().unwrap().line;
    for (ply, &step) in line.iter().enumerate() {
        for to in board("8x5").squares().filter(|&to| to != step.to) {
            let mut proof = stored();
            proof.claims[Length::B].upper_bound.as_mut().unwrap().line[ply] = Move { to, ..step };
            assert_rejected(&proof, "b at most 13");
        }
    }
    for (right, wrong) in [("queen", "bishop"), ("safe false", "safe true"), ("home_rows 1", "home_rows 2")] {
        assert_rejected(&Proof::parse(&STORED.replace(right, wrong), "changed").unwrap(), "is not a legal move");
    }
}

#[test]
fn a_legal_but_longer_line_claimed_as_the_shortest_is_rejected() {
    let mut proof = stored();
    let upper_bound = proof.claims[Length::B].upper_bound.as_mut().unwrap();
    upper_bound.line.splice(..0, moves("a1-a2 b7-b6 a2-a1 b6-b7"));
    upper_bound.plies = 17;
    for (lower_bound, reason) in
        [(LowerBound::Exhaustion(17), "a line has"), (LowerBound::Assignment(17), "the assignment gives only 9")]
    {
        proof.claims[Length::B].lower_bound = Some(lower_bound);
        assert_rejected(&proof, reason);
    }
}

#[test]
fn a_simple_reason_is_accepted_only_where_it_holds() {
    let claim = |name, kind, length, lower_bound| {
        let mut proof = Proof::empty(Swap::new(board(name), kind, Rule::Alternating).unwrap().puzzle());
        proof.claims[length].lower_bound = Some(lower_bound);
        assert_eq!(Proof::parse(&proof.to_string(), "again").unwrap(), proof);
        proof
    };
    let [assignment, parity, exhaustion] =
        [Impossibility::Assignment, Impossibility::Parity, Impossibility::Exhaustion].map(LowerBound::Impossible);
    claim("64x63", Kind::Bishop, Length::W, assignment).check(&roomy()).unwrap();
    claim("64x64", Kind::Knight, Length::B, parity).check(&roomy()).unwrap();
    claim("2x64", Kind::King, Length::W, exhaustion).check(&roomy()).unwrap();
    claim("8x8", Kind::King, Length::W, LowerBound::Assignment(112)).check(&roomy()).unwrap();
    assert_rejected(&claim("8x8", Kind::Bishop, Length::W, assignment), "every piece can be given");
    assert_rejected(&claim("8x8", Kind::Knight, Length::W, parity), "parity allows");
    assert_rejected(&claim("8x8", Kind::King, Length::B, parity), "parity allows");
    assert_rejected(&claim("6x6", Kind::King, Length::W, exhaustion), "a line has");
    assert_rejected(&claim("6x6", Kind::King, Length::W, LowerBound::Exhaustion(62)), "a line has 60");
    assert_rejected(&claim("8x8", Kind::King, Length::W, LowerBound::Assignment(114)), "gives only 112");
    assert!(matches!(claim("64x64", Kind::King, Length::W, exhaustion).check(&roomy()), Err(Error::Unsupported(_))));
}

#[test]
fn malformed_proofs_name_the_cause_and_the_line() {
    for (right, wrong, message) in [
        ("queen", "pawn", "line 3: \"pawn\" is not a piece"),
        ("home_rows 1", "home_rows 4", "line 4: board 7x4 is too short"),
        ("home_rows 1", "home_rows one", "line 4: \"one\" is not a number"),
        ("safe false\n", "", "line 5: expected \"safe\""),
        ("by exhaustion", "by columns", "line 7: expected \"assignment\" or \"exhaustion\""),
    ] {
        let error = Proof::parse(&STORED.replacen(right, wrong, 1), "p").unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    for length in 0..STORED.trim_end().len() {
        assert!(matches!(Proof::parse(&STORED[..length], "p"), Err(Error::Input(_))), "cut at {length}");
    }
}

#[test]
fn the_exhaustion_finds_the_rule_books_lengths_and_stops_short_of_them() {
    let rng = &mut fastrand::Rng::with_seed(30);
    for _ in 0..200 {
        let puzzle = &crate::search::tests::varied_puzzle(rng).with_first(crate::Side::White);
        if [Some(puzzle.start()), puzzle.goal().position()].into_iter().flatten().any(|it| !puzzle.allows(it)) {
            continue;
        }
        let (exhaustion, levels) = (super::Exhaustion::new(puzzle, u64::MAX).unwrap(), levels_by_the_book(puzzle));
        for &length in Length::under(puzzle.rule()) {
            let is_solved = |&ply: &u32| levels[ply as usize].keys().any(|position| puzzle.is_solved_by(position));
            let truth = (0..levels.len() as u32).filter(|&ply| length.admits(ply)).find(is_solved);
            let shortest = |most| exhaustion.shortest(length, most, &roomy()).unwrap();
            assert_eq!([shortest(u32::MAX), shortest(truth.unwrap_or(9))], [truth; 2], "{length} of {puzzle}");
            assert!(truth.and_then(|plies| plies.checked_sub(1)).is_none_or(|fewer| shortest(fewer).is_none()));
        }
    }
}
