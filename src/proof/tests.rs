//! The checker and its lemmas, held against exhaustive search.

use std::collections::{HashMap, HashSet, VecDeque};

use super::*;
use crate::error::Error;
use crate::puzzle::answer::{Answer, Bounds, Length};
use crate::puzzle::{Board, Kind, Move, Position, Puzzle, RookSwap, Rule, Square, Swap};
use crate::system::control::Context;

pub(crate) const RULES: [Rule; 2] = [Rule::Alternating, Rule::Free];
const STORED: &str = include_str!("../../tests/stored/3x3-alternating.proof");

pub(crate) fn board(name: &str) -> Board {
    name.parse().unwrap()
}

pub(crate) fn rooks(board: Board, rule: Rule) -> Swap {
    Swap::new(board, Kind::Rook, rule).unwrap()
}

pub(crate) fn plain_rooks(board: Board, rule: Rule) -> RookSwap {
    rooks(board, rule).plain_rooks().unwrap()
}

pub(crate) fn roomy() -> Context<'static> {
    Context::with_memory(1 << 30)
}

pub(crate) fn moves(text: &str) -> Vec<Move> {
    let squares = text.split_whitespace().map(|step| step.split_once('-').unwrap());
    squares.map(|(from, to)| Move { from: from.parse().unwrap(), to: to.parse().unwrap() }).collect()
}

pub(crate) fn distances_to_goal(board: Board, rule: Rule, length: Length) -> HashMap<(Position, u32), u32> {
    distances_to(&rooks(board, rule).puzzle(), length)
}

/// The true distance of every position and turn (0 for white's) that can reach the goal at a ply that `length` admits.
/// Of a goal with open squares, only those positions count that the start can reach by free moves.
pub(crate) fn distances_to(puzzle: &Puzzle, length: Length) -> HashMap<(Position, u32), u32> {
    let rule = puzzle.rule();
    let mut goals = Vec::from_iter(puzzle.goal().position().cloned());
    if goals.is_empty() {
        let (free, mut waiting) = (puzzle.clone().with_rule(Rule::Free), vec![puzzle.start().clone()]);
        let mut seen = HashSet::new();
        while let Some(position) = waiting.pop() {
            if seen.insert(position.clone()) {
                waiting.extend(free.moves(&position, 0).into_iter().map(|step| position.after(step)));
                goals.push(position);
            }
        }
    }
    let goals = goals.into_iter().filter(|goal| puzzle.is_solved_by(goal));
    let mut queue: VecDeque<_> = goals.map(|goal| ((goal, u32::from(length == Length::B)), 0)).collect();
    let mut distances: HashMap<_, _> = queue.iter().cloned().collect();
    while let Some(((position, turn), distance)) = queue.pop_front() {
        let earlier_turn = (turn + 1) % rule.turns();
        let steps_back = if puzzle.graph().is_reversible() {
            puzzle.moves(&position, earlier_turn)
        } else {
            let empty = || puzzle.board().squares().filter(|&to| position[to] == crate::puzzle::Cell::Empty);
            let steps = position.pieces().flat_map(|(from, _)| empty().map(move |to| Move { from, to }));
            steps
                .filter(|&it| puzzle.is_legal(&position.after(it), earlier_turn, Move { from: it.to, to: it.from }))
                .collect()
        };
        for step in steps_back {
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
pub(super) fn assert_rejected(proof: &Proof, reason: &str) {
    match proof.check(&roomy()) {
        Err(Error::Contradiction(message)) => assert!(message.contains(reason), "{message}"),
        other => panic!("{other:?} for:\n{proof}"),
    }
}

#[test]
fn the_stored_proof_holds_and_is_written_as_it_is_read() {
    stored().check(&roomy()).unwrap();
    assert_eq!(stored().answer(), Answer::Alternating { w: Bounds::exactly(16), b: Bounds::exactly(17) });
    assert_eq!(stored().to_string(), STORED.replace("\r\n", "\n"));
}

#[test]
fn a_proof_with_any_one_move_changed_is_rejected() {
    // A row and a column off the board as well.
    let squares: Vec<Square> = board("4x4").squares().collect();
    for length in [Length::W, Length::B] {
        let line = stored().claims[length].upper_bound.clone().unwrap().line;
        for (ply, &step) in line.iter().enumerate() {
            let changes =
                squares.iter().flat_map(|&square| [Move { from: square, ..step }, Move { to: square, ..step }]);
            for changed in changes.filter(|&changed| changed != step) {
                let mut proof = stored();
                proof.claims[length].upper_bound.as_mut().unwrap().line[ply] = changed;
                assert_rejected(&proof, "at most");
            }
        }
    }
}

#[test]
fn a_legal_but_longer_line_claimed_as_the_shortest_is_rejected() {
    let mut proof = stored();
    let upper_bound = proof.claims[Length::W].upper_bound.as_mut().unwrap();
    upper_bound.line.splice(..0, moves("a1-a2 b3-b2 a2-a1 b2-b3"));
    assert_rejected(&proof, "the line has 20 plies");

    proof.claims[Length::W].upper_bound.as_mut().unwrap().plies = 20;
    proof.check(&roomy()).unwrap();
    assert!(!proof.answer().is_settled());

    for (lower_bound, reason) in [
        (LowerBound::Exhaustion(20), "a line has 16 plies"),
        (LowerBound::Exhaustion(22), "its own line has 20"),
        (LowerBound::Columns(20), "the columns give only 14"),
        (LowerBound::Impossible(Impossibility::Exhaustion), "its own line has 20"),
    ] {
        proof.claims[Length::W].lower_bound = Some(lower_bound);
        assert_rejected(&proof, reason);
    }
}

#[test]
fn a_line_must_keep_to_its_rule_its_ending_and_its_board() {
    let mut proof = stored();
    proof.claims[Length::W].upper_bound = proof.claims[Length::B].upper_bound.clone();
    assert_rejected(&proof, "the other side");

    let mut proof = stored();
    proof.claims[Length::W].upper_bound.as_mut().unwrap().line.swap(0, 1);
    assert_rejected(&proof, "ply 1,");

    assert_rejected(
        &Proof::new(rooks(board("3x4"), Rule::Alternating).puzzle(), stored().claims),
        "does not end at the goal",
    );
}

#[test]
fn an_exhaustion_past_the_limits_is_neither_accepted_nor_rejected() {
    let mut proof = Proof::empty(rooks(board("8x8"), Rule::Free).puzzle());
    proof.claims[Length::Plies].lower_bound = Some(LowerBound::Exhaustion(40));
    assert!(matches!(proof.check(&roomy()), Err(Error::Unsupported(_))));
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
        ("proof 1", "proof 4", "line 1: the proof has format version 4"),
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
