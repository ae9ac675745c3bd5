//! Lines as people write them.

use super::{Naming, assert_valid, judged, puzzle, verdict};
use crate::error::Result;
use crate::notation::transcript::{Step, Transcript, WrittenPly};
use crate::puzzle::{Puzzle, Rule, Square};

fn read_on(board: &str, text: &str) -> Result<Transcript> {
    let puzzle = Puzzle::rook_swap(board.parse()?, Rule::Alternating)?;
    Transcript::parse(text, "line.txt", &puzzle, Naming::default())
}

/// Each move as `KIND FILE ROW>TO`, with `?` for what is not given.
fn moves_on(board: &str, text: &str) -> String {
    let describe = |step: &Step| {
        let WrittenPly::Move(written) = &step.ply else { return "diagram".to_owned() };
        let kind = written.capital.map(String::from).unwrap_or_default();
        let file = written.from_col.map_or("?".into(), |col| Square::new(0, col).file_name());
        let row = written.from_row.map_or("?".into(), |row| (row + 1).to_string());
        format!("{kind}{file}{row}>{}", written.to)
    };
    read_on(board, text).unwrap().steps.iter().map(describe).collect::<Vec<_>>().join(" ")
}

#[test]
fn from_to_moves_read_alike_however_they_are_posted() {
    for text in [
        "a1-a3\nd4-d2\nb1-b3",
        "A1A3 D4D2 B1B3",
        "a1–a3, d4 — d2, b1−b3.",
        "a1→a3 d4 -> d2 b1=>b3",
        "1. a1 to a3\n2. d4 ⟶ d2\n3. $b1 \\rightarrow b3$",
        "1.a1-a3 1...d4-d2 2.b1-b3! *",
        "(1) a1 a3 (2) d4 d2 (3) b1 b3",
        "(a1, a3) (d4, d2) (b1, b3)",
        "a1-a3; d4-d2; b1-b3; not c1-c2",
        "a1-a3 -> d4-d2 -> b1-b3",
        "- a1-a3\n- d4-d2 # better than c4-c2\n>! b1-b3 // c1-c2",
        "My 4x4 attempt, 2nd try, from a1:\n\n| 1 | White a1-a3 | Black d4-d2 |\n| 2 | **b1-b3** |",
        "[Event \"c1-c2\"]\n1. a1-a3 {or\nc1-c2} d4-d2 (1... c4-c2 (1... c4-c3)) 2. b1-b3 $1 1-0",
        "rrrr\n....\n....\nRRRR\n\na1a3d4d2b1b3",
        "a1 &rarr; a3; d4-d2 {good;\nbut slow} ; b1-b3 (forced; see above)",
        "a1-a3 ; slow :(\nd4-d2 ; +0.3/d12\n% {\nb1-b3 ; :)",
        "a1-a3 ; {see below\nd4-d2 # {or :(\nb1-b3 // :)",
        "[Event \"{\"]\na1-a3 ; c1-c2\nd4-d2 (c4-c2 ; :)\nc1-c2) b1-b3",
        "a1-a3 (see #x, or // y) d4-d2 {at https://example.org/a} b1-b3",
        "W1: a1-a3\nB1: d4-d2\nW2. b1b3",
        "a1: a3, d4: d2, b1: b3",
        "See https://example.org/a1/89 a1-a3 ([post](http://example.org/b2-b3)) d4-d2 b1-b3",
        "{\"moves\": [\"a1-a3\", \"d4-d2\", \"b1-b3\"]}",
        "Mine:\n\n```json\n{\"moves\": [\"a1-a3\", \"d4-d2\", \"b1-b3\"]}\n```\nDone.",
        "~~~\n{\n  \"moves\": [\"a1-a3\", \"d4-d2\", \"b1-b3\"]\n}\n~~~",
        "`{\"moves\": [\"a1-a3\", \"d4-d2\", \"b1-b3\"]}`",
        "[Event \"\\\"] c1-c2 {\"][ Site\t\"(;\" ] 1. a1-a3 d4-d2 ; c1-c2 (\n2. b1-b3",
    ] {
        assert_eq!(moves_on("4x4", text), "a1>a3 d4>d2 b1>b3", "{text}");
    }
    assert_eq!(moves_on("4x4", "a1-a3-d3 b4-b2"), "a1>a3 a3>d3 b4>b2");
}

#[test]
fn piece_letters_are_told_from_files() {
    assert_eq!(
        moves_on("4x4", "Ra3 Rab3+ R1a3 Ra1a3 Ra1-a3 ♖a3 ra3 RAB3 Rxa3 - Rb2 B1b3"),
        "R??>a3 Ra?>b3 R?1>a3 Ra1>a3 Ra1>a3 R??>a3 R??>a3 Ra?>b3 R??>a3 R??>b2 b1>b3"
    );
    assert_eq!(moves_on("4x20", "R1R3 r1r3 R1r3 R1-R3"), "r1>r3 r1>r3 R?1>r3 r1>r3");
    assert_eq!(moves_on("4x30", "aa1-aa3 AB1AB3 Raa1-ab1 Rab2 Rzy2"), "aa1>aa3 ab1>ab3 Raa1>ab1 R??>ab2 Rz?>y2");
}

#[test]
fn diagrams_read_alike_however_they_are_laid_out() {
    let diagrams = |text| read_on("3x2", text).unwrap().steps.into_iter().map(|step| step.ply).collect::<Vec<_>>();
    let clean = diagrams("rr\n..\nRR\n\nrr\nR.\n.R");
    assert_eq!(clean.len(), 2);
    for text in [
        "rr rr\n.. R.\nRR .R",
        "r r   r r\n_ _   R _\nR R   _ R",
        "r r    r r\n- - -> R -\nR R    - R",
        "rr\n--\nRR\n\n-------\n\nrr\nR-\n-R",
        "--\nrr\n--\nRR\n--\nrr\nR-\n-R\n--",
        "| r | r |\n+---+---+\n| - | - |\n| R | R |\n\n| r | r |\n| R | - |\n| - | R |",
        "rr - rr\n.. - R.\nRR - .R",
        "rr\n..\nRR\n-----\n...\n-----\nrr\nR.\n.R",
        "###\n===\nrr\n..\nRR\n\nrr\nR.\n.R",
        "_____\nrr rr\n.. R.\nRR .R\n__ __",
        "|   |   |\n|---|---|\n| r | r |\n| . | . |\n| R | R |\n\n| r | r |\n| R | . |\n| . | R |",
        "3 │ r │ r │    │ r │ r │\n  ├───┼───┤    ├───┼───┤\n2 │   │   │ -> │ R │   │\n1 │ R │ R │    │   │ R │",
        "rr\n..\nRR\nrr\nR.\n.R",
        "Start:\n3 | r r |    | r r |\n2 | . . | -> | R . |\n1 | R R |    | . R |\n    a b        a b",
        "\trr\n\t..\n\tRR\n\n\trr\u{a0}rr\n\t..\u{a0}R.\n\tRR\u{a0}.R",
    ] {
        assert_eq!(diagrams(text), clean, "{text}");
    }
}

#[test]
fn a_line_past_the_limit_is_refused() {
    let message = read_on("64x64", &"Ra2 ".repeat(25_000)).unwrap_err().to_string();
    assert!(message.contains("limit of 24414 plies"), "{message}");
}

#[test]
fn what_cannot_be_read_is_refused_with_its_line() {
    for (text, expected) in [
        ("a1-a3\nd4-d", "line 2: \"d4-d\" is not a move"),
        ("a1-a3\n\nd4-d2 b1-3b", "line 3: \"b1-3b\" is not a move"),
        ("a1-a3\nd4-dd", "line 2: \"d4-dd\" is not a move"),
        ("a0-a3", "line 1: \"a0-a3\" is not a move"),
        ("a1-a3\n{ oops", "line 2: the comment"),
        ("rrrr\n....\n...\nRRRR", "line 3: this row of diagrams has 3 squares"),
        ("rrrr\n....\n.x..\nRRRR", "line 3: unknown letter 'x'"),
        ("rrrr\n....\nRRRR", "line 1: these diagrams have 3 rows"),
        ("{\"moves\": 3}", "line 1: this is not the JSON"),
        ("See\n```json\n{\"moves\": 3}\n```", "line 3: this is not the JSON"),
        ("rrrr\n----\nR--\n-RRR", "line 3: this row of diagrams has 3 squares"),
        ("rrrr\n____\nR__\n_RRR", "line 3: this row of diagrams has 3 squares"),
        ("Hello there", "holds no moves"),
    ] {
        let message = read_on("4x4", text).unwrap_err().to_string();
        assert!(message.contains(expected), "{text}: {message}");
    }
}

#[test]
fn squares_may_be_numbers_in_reading_order() {
    let rooks = puzzle("start = 'rrr/3/RRR'\ngoal = 'rr1/1Rr/1RR'");
    for text in [
        "7-4, 3-6, 4-5.",
        "1. 7-4 3-6 2. 4-5 1-0",
        "1) 7 to 4\n2) 3 → 6\n3) 4 - 5",
        "7 4\n3 6\n4 5",
        "(7, 4)\n(3, 6)\n(4, 5)",
        "Found on 2019-05-12:\n1 2 3\n4 5 6\n7 8 9\n\nrrr\n...\nRRR\n\n7-4; 3-6; 4-5",
    ] {
        assert_valid(&rooks, text, 3);
    }
    assert_valid(&rooks.clone().with_rule(Rule::Free), "7-4-5 3-6", 3);
    assert_valid(&rooks, "7-4 a1-a2 c3-c2 a2-b2", 3);
    for text in ["7-10", "0-3 7-4"] {
        assert!(verdict(&rooks, text).failure.unwrap().reason.contains("off the board, which runs from 1 to 9"));
    }
}

#[test]
fn holes_may_be_numbered_or_not() {
    let holed = puzzle("start = '#R/#.'\ngoal = '#./#R'");
    assert_eq!(assert_valid(&holed, "1-2", 1), ["The squares were numbered without the holes."]);
    assert_eq!(assert_valid(&holed, "2-4", 1), ["The holes were numbered too."]);
}

#[test]
fn a_semicolon_is_read_the_other_way_if_that_makes_the_line_right() {
    let rook = puzzle("rule = 'free'\nstart = 'R2'\ngoal = '2R'");
    assert!(assert_valid(&rook, "Rb1 ; Rc1\nRc1", 2)[0].contains("as a comment"));
}

#[test]
fn a_move_in_a_pgn_comment_never_counts() {
    let rook = puzzle("rule = 'free'\nstart = 'R2'\ngoal = '2R'");
    assert_valid(&rook, "Rb1; Rc1", 2);
    assert_eq!(verdict(&rook, "[Event \"x\"]\nRb1; Rc1").failure.unwrap().ply, 2);
}

#[test]
fn a_torn_illustration_does_not_spoil_the_moves() {
    assert_eq!(moves_on("3x2", "a1-a2\n\nrr\n__\nRR\n\nrr\nR_"), "a1>a2");
}

#[test]
fn a_stated_start_must_be_the_puzzles() {
    let rooks = puzzle("start = 'r#/2/R1'\ngoal = 'r#/2/1R'");
    let tagged = |fen: &str| judged(&rooks, &format!("\n[FEN \"{fen}\"]\n1. Rb1"), Naming::default());
    for fen in ["r#/2/R1", "r1/2/R1 w - - 0 1", "k7/8/8/8/8/rp6/8/R6K w - - 0 1", "?"] {
        assert!(tagged(fen).unwrap().failure.is_none(), "{fen}");
    }
    for (fen, cause) in [
        ("r#/R1/2", "is not the puzzle's start, which is r#/2/R1"),
        ("8/8/8/8/8/4rp2/8/4R3", "has the puzzle's start at e1, and not at a1: try --origin e1"),
        ("R1", "is not the puzzle's start"),
        ("r#/2/R1 b", "gives black the first move"),
        ("r#/3/R1", "is no position"),
    ] {
        let message = tagged(fen).err().unwrap().to_string();
        assert!(message.starts_with(&format!("line.txt, line 2: its FEN tag {cause}")), "{message}");
    }
    let from_e1 = Naming { origin: Square::new(0, 4), rows_from_top: false };
    for fen in ["k7/8/8/8/8/4rp2/8/K3R3 w - - 0 1", "r#/2/R1"] {
        assert!(judged(&rooks, &format!("[FEN \"{fen}\"]\n1. Rf1"), from_e1).unwrap().failure.is_none());
    }
    let json = judged(&rooks, r#"{"moves": ["a1-b1"], "start": "r#/R1/2"}"#, Naming::default());
    assert!(json.err().unwrap().to_string().contains("its start is not the puzzle's start"));
}

#[test]
fn diagrams_with_labels_are_told_from_numbers_and_file_names() {
    let tiles = puzzle("rule = 'free'\nlabels = { R = '12345' }\nstart = '123/45.'\ngoal = '1.2/453'");
    for text in [
        "123 12. 1.2\n45. 453 453",
        "1.\n1 2 _\n4 5 3\n12.\n1 _ 2\n4 5 3",
        "2 | 1 2 . |\n1 | 4 5 3 |\n    a b c\n\n2 | 1 . 2 |\n1 | 4 5 3 |\n    a b c",
        "| 1 | 2 |   |\n+---+---+---+\n| 4 | 5 | 3 |\n\n| 1 |   | 2 |\n| 4 | 5 | 3 |",
        "123\n45.\n\n3-6\n2-3",
        "3 6\n2 3",
    ] {
        assert_valid(&tiles, text, 2);
    }
    let mistyped = verdict(&tiles, "12.\n453\n\n1.1\n453").failure.unwrap();
    assert!(mistyped.ply == 2 && mistyped.reason.contains("not one move"), "{}", mistyped.reason);

    let kings = puzzle("labels = { K = 'AB', k = 'ab' }\nstart = 'ab/2/AB'\ngoal = 'ab/A1/1B'");
    assert_valid(&kings, "a b\nA .\n. B\na b", 1);
}
