//! Verdicts, reasons and hints.

use super::{Naming, assert_valid, judged, puzzle, verdict};
use crate::notation::judging::Convention;
use crate::puzzle::{Side, Square};

#[test]
fn each_broken_rule_is_named() {
    let puzzle = puzzle("safe = true\nstart = '4/3r/#1N1/R1R1'\ngoal = '3r/4/#1N1/R1R1'");
    for (line, ply, reason) in [
        ("a1-a9", 1, "a9 is off the board, which runs from a1 to d4"),
        ("b1-b2", 1, "there is no piece on b1"),
        ("Na1-b1", 1, "is a rook, not a knight"),
        ("d3-d4", 1, "black moves first"),
        ("a1-b1 b1-a1", 2, "white moves again"),
        ("a1-b1 Ra1", 2, "white moves again"),
        ("a1-a1", 1, "nobody may pass"),
        ("a1-c1", 1, "c1 is occupied by a white rook"),
        ("a1-a2", 1, "a2 is a hole"),
        ("a1-a3", 1, "the hole on a2 is in the way"),
        ("c1-c3", 1, "the piece on c2 is in the way"),
        ("c2-c3", 1, "a knight cannot move from c2 to c3"),
        ("c1-d1", 1, "breaks the safe rule"),
        ("Qb1", 1, "no queen can reach b1"),
        ("....\n...r\n#...\nRRRN", 1, "not one move from the start: they differ on b1, d1, c2"),
    ] {
        let puzzle = puzzle.clone().with_safe(reason.contains("safe"));
        let failure = verdict(&puzzle, line).failure.unwrap();
        assert!(failure.ply == ply && failure.reason.contains(reason), "{line}: {} {}", failure.ply, failure.reason);
    }
}

#[test]
fn an_ambiguous_move_takes_the_reading_that_stays_legal() {
    let puzzle = puzzle("rule = 'free'\nstart = '3/R1R'\ngoal = 'R2/1R1'");
    let verdict = verdict(&puzzle, "Rb1 Ra2");
    assert!(verdict.failure.is_none());
    assert_eq!(verdict.notes[0], "Ply 1, Rb1, is ambiguous, and was read as c1-b1.");
    assert!(verdict.notes[1].starts_with("No other reading"));
}

#[test]
fn a_line_with_too_many_readings_is_refused() {
    let puzzle = puzzle("rule = 'free'\nstart = 'qqqqqqqq/8/8/8/8/8/8/QQQQQQQQ'");
    let text: String = puzzle.board().squares().skip(16).take(24).map(|square| format!("Q{square} ")).collect();
    let refusal = judged(&puzzle, &text, Naming::default()).err().unwrap();
    assert!(refusal.to_string().contains("too many readings"));
}

#[test]
fn a_line_may_pass_through_the_goal_but_must_end_there() {
    let puzzle = puzzle("rule = 'free'\nstart = 'R2'\ngoal = '1R1'");
    let through = verdict(&puzzle, "a1-b1\n\nb1-c1\n\nc1-b1");
    assert_eq!((through.failure.is_none(), through.lines, through.plies), (true, 1, 3));
    let beyond = verdict(&puzzle, "a1-b1 b1-c1").failure.unwrap();
    assert_eq!(beyond.ply, 3);
    assert!(beyond.reason.contains("does not end at the goal (not in place: c1); it was at the goal after ply 1"));
    let second_is_wrong = verdict(&puzzle, "a1-b1\n\na1-a2\n\na1-b1");
    assert_eq!((second_is_wrong.failure.unwrap().ply, second_is_wrong.lines), (1, 2));
}

#[test]
fn black_may_move_first() {
    let black_first = puzzle("first = 'black'\nstart = 'r1/2/1R'\ngoal = '2/rR/2'");
    assert_valid(&black_first, "1... Ra2 2. Rb2", 2);
    let out_of_turn = verdict(&black_first, "b1-b2 a3-a2");
    assert!(out_of_turn.failure.unwrap().reason.contains("white moves first, with the rook on b1, but it is black's"));
    assert_eq!(out_of_turn.hints, [[Convention::FreeRule], [Convention::First(Side::White)]]);
}

#[test]
fn an_open_goal_asks_only_for_the_squares_that_it_names() {
    let open = puzzle("rule = 'free'\nstart = 'r2/R2'\ngoal = '??r/1??'");
    assert_valid(&open, "a2-c2 a1-b1", 2);
    assert_valid(&open, "a1-c1 a2-c2", 2);
    assert!(verdict(&open, "a2-b2").failure.unwrap().reason.contains("(not in place: a1, c2)"));
}

#[test]
fn no_line_leaves_a_start_that_breaks_the_safe_rule() {
    let attacked = puzzle("start = 'r1/R1'\ngoal = 'r1/1R'").with_safe(true);
    let failure = verdict(&attacked, "a1-b1").failure.unwrap();
    assert_eq!((failure.ply, &*failure.reason), (1, "the start breaks the safe rule: the piece on a1 attacks a2"));
}

#[test]
fn rows_from_the_top_rename_the_squares_and_leave_pictures_and_numbers_alone() {
    let rook = puzzle("start = '2/2/R1'\ngoal = 'R1/2/2'");
    let from_top = Naming { origin: Square::new(0, 4), rows_from_top: true };
    for text in ["e3-e1", "Re1", "R.\n..\n..", "5-1"] {
        assert!(judged(&rook, text, from_top).unwrap().failure.is_none(), "{text}");
    }
    assert_eq!(from_top.diagram(rook.start()), "   1  . .\n   2  . .\n   3  R .\n      e f\n");
    assert_eq!(judged(&rook, "e1-e3", from_top).unwrap().hints, [[Convention::RowsFromTop(false)]]);
    assert_eq!(verdict(&rook, "a3-a1").hints, [[Convention::RowsFromTop(true)]]);
    assert_eq!(verdict(&rook, "R. ..\n.. ..\n.. R.").hints, [[Convention::DiagramsUpsideDown]]);
    assert_eq!(verdict(&rook, "e3-e1").hints, [[Convention::Origin(from_top.origin), Convention::RowsFromTop(true)]]);
}

#[test]
fn a_line_may_name_only_the_pieces_that_move() {
    let tiles =
        puzzle("rule = 'free'\nlabels = { R = '123456789AB' }\nstart = '1234/5.67/9AB8'\ngoal = '1234/5678/9AB.'");
    for text in
        ["6, 7, 8", "678", "6 7 8.", "6-7-8", "6 → 7 → 8", "Moves: 6; 7; 8", "1. 6\n2. 7\n3. 8", "My line\n[6, 7, 8]"]
    {
        assert_valid(&tiles, text, 3);
    }
    for text in ["Move 6, 7 and 8.", "Moves of tile A\n6 7 8 (3 moves)"] {
        assert!(assert_valid(&tiles, text, 3).concat().contains("Words were passed over"));
    }
    assert_valid(&tiles, "10 10 6 7 8", 5);
    assert_valid(&tiles, "A, A, 6, 7, 8", 5);
    assert_eq!(verdict(&tiles, "6, 8").failure(), Some((2, "8: it has no move")));
    let error = |puzzle, text| judged(puzzle, text, Naming::default()).err().unwrap().to_string();
    assert!(error(&tiles, "6, 7, 8\n8, 8, X").contains("line 2: 'X' is none of the pieces"));

    let king = puzzle("rule = 'free'\nlabels = { K = 'A' }\nstart = 'A2/3'\ngoal = '2A/3'");
    assert!(error(&king, "A A").contains("ambiguous from ply 1 on"));
    let one_way = puzzle("rule = 'free'\nlabels = { K = 'A' }\nstart = '1A2'\ngoal = '3A'");
    assert!(assert_valid(&one_way, "A A", 2).concat().contains("No other reading"));
}
