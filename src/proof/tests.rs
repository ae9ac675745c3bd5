//! The checker and its lemmas, held against exhaustive search.

use std::collections::{HashMap, HashSet, VecDeque};

use super::charges::{Charges, Zone};
use super::*;
use crate::error::Error;
use crate::puzzle::{Kind, Position, Puzzle, Square};
use crate::system::control::Context;

pub(crate) const RULES: [Rule; 2] = [Rule::Alternating, Rule::Free];
const STORED: &str = include_str!("../../tests/stored/3x3-alternating.proof");

pub(crate) fn board(name: &str) -> Board {
    name.parse().unwrap()
}

pub(crate) fn rooks(board: Board, rule: Rule) -> Swap {
    Swap::new(board, Kind::Rook, rule).unwrap()
}

pub(crate) fn roomy() -> Context<'static> {
    Context::with_memory(1 << 30)
}

pub(crate) fn moves(text: &str) -> Vec<Move> {
    let squares = text.split_whitespace().map(|step| step.split_once('-').unwrap());
    squares.map(|(from, to)| Move { from: from.parse().unwrap(), to: to.parse().unwrap() }).collect()
}

/// The true distance of every position and turn (0 for white's) that can reach the goal at a ply that `length` admits.
pub(crate) fn distances_to_goal(board: Board, rule: Rule, length: Length) -> HashMap<(Position, u32), u32> {
    let puzzle = Puzzle::rook_swap(board, rule).unwrap();
    let goal = (puzzle.goal().named().clone(), u32::from(length == Length::B));
    let (mut distances, mut queue) = (HashMap::from([(goal.clone(), 0)]), VecDeque::from([(goal, 0)]));
    while let Some(((position, turn), distance)) = queue.pop_front() {
        let earlier_turn = (turn + 1) % rule.turns();
        for step in puzzle.moves(&position, earlier_turn) {
            distances.entry((position.after(step), earlier_turn)).or_insert_with_key(|earlier| {
                queue.push_back((earlier.clone(), distance + 1));
                distance + 1
            });
        }
    }
    distances
}

pub(crate) fn true_length(board: Board, rule: Rule, length: Length) -> Option<u32> {
    distances_to_goal(board, rule, length).get(&(Puzzle::rook_swap(board, rule).unwrap().start().clone(), 0)).copied()
}

fn stored() -> Proof {
    Proof::parse(STORED, "stored").unwrap()
}

#[track_caller]
fn assert_rejected(proof: &Proof, reason: &str) {
    match proof.check(&roomy()) {
        Err(Error::Contradiction(message)) => assert!(message.contains(reason), "{message}"),
        other => panic!("{other:?} for:\n{proof}"),
    }
}

#[test]
fn the_stored_proof_holds_and_is_written_as_it_is_read() {
    stored().check(&roomy()).unwrap();
    assert_eq!(stored().answer(), Answer::Alternating { w: Span::exactly(16), b: Span::exactly(17) });
    assert_eq!(stored().to_string(), STORED.replace("\r\n", "\n"));
}

#[test]
fn the_bound_never_exceeds_the_true_distance_on_any_position() {
    for name in ["3x2", "3x3", "3x4", "4x2", "4x3", "5x2", "7x2"] {
        let table = Charges::new(board(name).rows()).unwrap();
        // No alternating line is shorter than the shortest free one.
        for ((position, _), distance) in distances_to_goal(board(name), Rule::Free, Length::Plies) {
            assert!(table.bound(&position) <= distance, "{distance} to go:\n{position}");
        }
    }
}

#[test]
fn a_table_with_any_one_entry_raised_is_rejected() {
    let mut table = Charges::new(5).unwrap();
    for column in 0..table.least.len() {
        table.least[column] += 1;
        assert!(matches!(table.check(), Err(Error::Contradiction(_))), "entry {column}");
        table.least[column] -= 1;
    }
    table.check().unwrap();
}

#[test]
fn the_floor_by_columns_is_the_true_free_length() {
    for name in ["3x2", "3x3", "3x4", "4x2", "4x3", "5x2", "5x3", "6x2", "9x2"] {
        let truth = true_length(board(name), Rule::Free, Length::Plies);
        assert_eq!(ends::least_plies(board(name)).ok(), truth, "{name}");
    }
}

#[test]
fn columns_of_more_than_five_rows_have_no_new_histories() {
    let histories = |rows| HashSet::<_>::from_iter(ends::histories(&Charges::new(rows).unwrap()));
    for rows in 6..=8 {
        assert_eq!(histories(rows), histories(5));
    }
}

/// The two facts that the proof of Lemma 3 takes from the enumeration.
#[test]
fn a_column_that_takes_the_first_sideways_move_and_gives_the_last_needs_five_rows() {
    for rows in 3..=5 {
        let histories = ends::histories(&Charges::new(rows).unwrap());
        for cheap in histories.iter().filter(|history| history.charge <= 2) {
            assert!(cheap.first.is_some_and(|first| !first.enters && first.zone != Zone::Target));
            assert!(cheap.last.is_some_and(|last| last.enters && last.zone != Zone::Home));
        }
        let does_both = histories.iter().any(|history| {
            history.first.is_some_and(|first| first.enters && first.zone != Zone::Target)
                && history.last.is_some_and(|last| !last.enters && last.zone != Zone::Home)
        });
        assert_eq!(does_both, rows == 5);
    }
}

#[test]
fn exhaustion_on_fewer_rows_accepts_the_true_length_and_no_more() {
    for name in ["3x2", "3x3", "4x3", "5x2", "9x2"] {
        for rule in RULES {
            for &length in Length::under(rule) {
                let truth = true_length(board(name), rule, length).unwrap();
                let shorter = |plies| exhaust::shorter_line(board(name), rule, length, plies, &roomy()).unwrap();
                assert_eq!((shorter(truth), shorter(truth + 1)), (None, Some(truth)), "{name} {length}");
            }
        }
    }
}

#[test]
fn a_proof_with_any_one_move_changed_is_rejected() {
    // A row and a column off the board as well.
    let squares: Vec<Square> = board("4x4").squares().collect();
    for length in [Length::W, Length::B] {
        let line = stored().claim(length).ceiling.clone().unwrap().line;
        for (ply, &step) in line.iter().enumerate() {
            let changes =
                squares.iter().flat_map(|&square| [Move { from: square, ..step }, Move { to: square, ..step }]);
            for changed in changes.filter(|&changed| changed != step) {
                let mut proof = stored();
                proof.claim_mut(length).ceiling.as_mut().unwrap().line[ply] = changed;
                assert_rejected(&proof, "at most");
            }
        }
    }
}

#[test]
fn a_legal_but_longer_line_claimed_as_the_shortest_is_rejected() {
    let mut proof = stored();
    let ceiling = proof.claim_mut(Length::W).ceiling.as_mut().unwrap();
    ceiling.line.splice(..0, moves("a1-a2 b3-b2 a2-a1 b2-b3"));
    assert_rejected(&proof, "the line has 20 plies");

    proof.claim_mut(Length::W).ceiling.as_mut().unwrap().plies = 20;
    proof.check(&roomy()).unwrap();
    assert!(!proof.answer().is_settled());

    for (floor, reason) in [
        (Floor::Exhaustion(20), "a line has 16 plies"),
        (Floor::Exhaustion(22), "its own line has 20"),
        (Floor::Columns(20), "the columns give only 14"),
        (Floor::Unreachable, "3x3 has a line"),
    ] {
        proof.claim_mut(Length::W).floor = Some(floor);
        assert_rejected(&proof, reason);
    }
}

#[test]
fn a_line_must_keep_to_its_rule_its_ending_and_its_board() {
    let mut proof = stored();
    proof.claim_mut(Length::W).ceiling = proof.claim(Length::B).ceiling.clone();
    assert_rejected(&proof, "the other side");

    let mut proof = stored();
    proof.claim_mut(Length::W).ceiling.as_mut().unwrap().line.swap(0, 1);
    assert_rejected(&proof, "ply 1,");

    assert_rejected(&Proof { swap: rooks(board("3x4"), Rule::Alternating), ..stored() }, "does not end at the goal");
}

#[test]
fn an_exhaustion_past_the_limits_is_neither_accepted_nor_rejected() {
    let mut proof = Proof::empty(rooks(board("8x8"), Rule::Free));
    proof.claim_mut(Length::Plies).floor = Some(Floor::Exhaustion(40));
    assert!(matches!(proof.check(&roomy()), Err(Error::TooLarge(_))));
    assert!(matches!(stored().check(&Context::with_memory(1000)), Err(Error::TooLarge(_))));
}

#[test]
fn layout_case_and_comments_mean_nothing() {
    for text in [
        STORED.to_uppercase(),
        STORED.replace(' ', " \t\u{a0}"),
        STORED.replace('\n', " "),
        format!("\n# for the paper\n{}", STORED.replace('\n', " # a1-a2\n\n")),
        STORED.replace("3x3", "3 x 3"),
    ] {
        assert!(Proof::is_proof(&text));
        assert_eq!(Proof::parse(&text, "copy").unwrap(), stored());
    }
    assert!(!Proof::is_proof("rows,cols,w,b\n"));
}

#[test]
fn malformed_proofs_name_the_cause_and_the_line() {
    for (right, wrong, message) in [
        ("proof 1", "proof 2", "line 1: the proof has format version 2"),
        ("3x3", "1x3", "line 2: board 1x3 has one row"),
        ("alternating", "free", "line 4: expected \"plies\" or \"end\", found \"w\""),
        ("least 16", "least -16", "line 4: \"-16\" is not a number"),
        ("by exhaustion", "by pattern", "line 4: expected \"columns\" or \"exhaustion\""),
        ("-", "", "line 6: \""),
        ("b at least", "w at least", "line 8: w is bounded twice"),
        ("end", "end end", "holds one proof"),
    ] {
        let error = Proof::parse(&STORED.replacen(right, wrong, 1), "p").unwrap_err().to_string();
        assert!(error.starts_with("p, line ") && error.contains(message), "{error}");
    }
    for length in 0..STORED.trim_end().len() {
        assert!(matches!(Proof::parse(&STORED[..length], "p"), Err(Error::Input(_))), "cut at {length}");
    }
}
