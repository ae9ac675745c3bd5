//! Puzzle files, and positions given as FEN.

use super::{parse_puzzle, puzzle};
use crate::puzzle::{Kind, Rule, Side, Swap, Variant};

const GUARINI: &str = "rule = \"free\"\nstart = \"\"\"\nn.n\n...\nN.N\n\"\"\"\n";

#[test]
fn every_spelling_is_the_same_puzzle() {
    let clean = parse_puzzle(GUARINI, "clean").unwrap();
    assert_eq!((clean.start().to_string(), clean.goal().to_string()), ("n.n\n...\nN.N".into(), "N.N\n...\nn.n".into()));
    for text in [
        "rule = 'Free'\nstart = '''\n\tn\t.\tn\n\n    . . .\n\u{a0}N\u{a0}.\u{a0}N  \n  '''",
        "rule\u{a0}=\u{a0}“free”\nstart = “““\n♞.♞\n…\n♘.♘\n”””",
        "```toml\nrule = 'free'\nstart = 'n1n/3/N1N'\ngoal = 'N1N/3/n1n b - - 0 1'\n```",
        "rule = 'free'\nstart = 'n . n / . . . / N . N'\nsafe = false\nversion = 1",
    ] {
        assert_eq!(parse_puzzle(text, "messy").unwrap(), clean, "{text}");
    }
    assert_eq!(parse_puzzle("start = 'r11/R11'", "wide").unwrap().board().to_string(), "2x12");
}

#[test]
fn mistakes_name_their_line_and_cause() {
    for (text, line, cause) in [
        ("start = '''\nn.n\n\n..\nN.N'''", 4, "row 2 from the top has 2 squares"),
        ("\nstart = '''n.n\n.x.\nN.N'''", 3, "unknown letter 'x'"),
        ("start = \"n.n\\n.p.\\nN.N\"\n\n", 1, "unknown letter 'p'"),
        ("start = 'rR'\ngaol = 'Rr'", 2, "unknown key \"gaol\""),
        ("start = 'r.R'\ngoal = 'R.R'", 2, "other pieces"),
        ("start = 'r./.R'\ngoal = '''\nR.\n#r'''", 4, "other holes"),
        ("start = 'r.R'\ngoal = 'R/./r'", 2, "the goal is 3x1"),
        ("start = 'rr.R'", 1, "add a goal"),
        ("safe = true\nstart = '''\nr\n.\nR'''", 5, "a1 attacks a3"),
        (&format!("start = '{}R15'", "r15/".repeat(16)), 1, "too large at 17x16: the limit is 256 squares"),
        ("start = 'r99999999999999999999R'", 1, "64 squares"),
        ("start = 'r1/1R b - - 0 1'\nfirst = 'white'", 2, "first is white, but the start's FEN gives black"),
        ("start = 'r.R'\nfirst = 'red'", 2, "not a side"),
        ("start = 'r.R'\nfirst = 'black'\nrule = 'free'", 2, "no turns"),
        ("start = 'r?R'", 1, "only a goal"),
        ("start = 'rrR'\ngoal = '?.R'", 2, "other pieces"),
        ("start = 'r.R'\ngoal = '??R?'", 2, "the goal is 1x4"),
        ("start = 'A.a'\nlabels = { N = 'A', n = 'aA' }", 2, "'A' stands under both N and n"),
        ("start = 'A.a'\n[labels]\nN = 'A'\nn = 'a.'", 4, "'.' cannot be a label"),
        ("labels = { N = '#' }", 1, "'#' cannot be a label"),
        ("labels = { N = '?' }", 1, "'?' cannot be a label"),
        ("labels = { N = '/' }", 1, "'/' cannot be a label"),
        ("labels = { N = 'é' }", 1, "use ASCII"),
        ("labels = { knight = 'A' }", 1, "\"knight\" is not a piece"),
        ("labels = { R = 123 }", 1, "one string"),
        ("labels = 'AB'", 1, "labels is a table"),
        ("[labels]\nN = 'A'\nstart = 'A.'", 3, "put it above them"),
        ("labels = { N = 'AB', n = 'a' }\nstart = 'A.a'", 2, "2 white and 1 black labels"),
        ("labels = { N = 'AA', n = 'ab' }\nstart = 'AA.ab'", 2, "'A' would change places with both 'a' and 'b'"),
        ("labels = { N = 'AB', n = 'ab' }\nstart = 'AA.ab'", 2, "2 of 'A' and 1 of 'a'"),
        ("labels = { N = 'B', n = 'x' }\nstart = 'Bb.x'", 2, "different pieces"),
        ("labels = { R = '12' }\nstart = '12/3'", 2, "unknown letter '3': write the labels 12, "),
        ("start = ''", 1, "no squares"),
        ("start = 3", 1, "in quotes"),
        ("start = 'r.R'\nsafe = 'yes'", 2, "true or false"),
        ("start = 'r.R'\nrule = 'fre'", 2, "not a rule"),
        ("start = 'r.R'\nstart = 'R.r'", 2, "duplicate"),
        ("safe = true\nsafe = true # again", 2, "duplicate"),
        ("start = '''\nr.R\n", 2, "not TOML"),
        ("rule=free\nstart = 'r.R'", 1, "needs quotes"),
        ("wrap = true\nversion = 2", 2, "version 1 only"),
    ] {
        let message = parse_puzzle(text, "p.toml").unwrap_err().to_string();
        assert!(message.starts_with(&format!("p.toml, line {line}: ")) && message.contains(cause), "{message}");
    }
    assert!(parse_puzzle("", "p.toml").unwrap_err().to_string().contains("has no start"));
}

#[test]
fn a_stored_file_still_opens() {
    let puzzle = parse_puzzle(include_str!("../../../tests/stored/puzzle-1.toml"), "stored").unwrap();
    assert_eq!((puzzle.rule(), puzzle.is_safe()), (Rule::Free, true));
    assert_eq!((puzzle.start().to_string(), puzzle.goal().to_string()), ("k.#.\n...N".into(), "N.#.\n...k".into()));
}

#[test]
fn a_stored_file_with_labels_an_open_goal_and_black_first_still_opens() {
    let puzzle = puzzle(include_str!("../../../tests/stored/puzzle-1-labels.toml"));
    assert_eq!(
        (puzzle.first(), puzzle.fen(puzzle.start()), puzzle.goal_fen()),
        (Side::Black, "k.#./1..2".into(), "?2#?/??k?".into())
    );
    let kinds: Vec<_> = puzzle.start().pieces().map(|(_, piece)| (piece.side, piece.kind)).collect();
    assert_eq!(kinds, [(Side::White, Kind::Rook), (Side::White, Kind::Rook), (Side::Black, Kind::King)]);
}

#[test]
fn labels_change_places_in_pairs_and_override_the_usual_letters() {
    for (text, goal) in [
        ("labels = { N = 'ABC', n = 'cba' }\nstart = 'abc/3/ABC'", "CBA/3/cba"),
        ("labels = { N = 'AAB', n = 'xxy' }\nstart = 'xxyr/4/ABAR'", "AABR/4/xyxr"),
        ("labels = { K = '12', k = '34', Q = 'r', q = 'R' }\nstart = '34R/.../12r'", "12r/.../34R"),
        ("labels = { R = '`', r = '~' }\nstart = '''\n```\n~~~'''", "~~~/```"),
    ] {
        assert_eq!(puzzle(text).goal_fen(), goal, "{text}");
    }
    let knights = puzzle("start = 'B.b'\nlabels = { N = 'b', n = 'B' }");
    let pieces: Vec<_> = knights.start().pieces().map(|(_, piece)| (piece.side, piece.kind)).collect();
    assert_eq!(pieces, [(Side::Black, Kind::Knight), (Side::White, Kind::Knight)]);
}

#[test]
fn the_key_or_a_whole_record_gives_black_the_first_move() {
    for text in ["first = 'Black'\nstart = 'r1/1R'", "start = 'r1/1R b'", "start = 'r1R b - - 0 1'\nfirst = 'b'"] {
        assert_eq!(puzzle(text).first(), Side::Black, "{text}");
    }
    assert_eq!(puzzle("start = 'B. b'").board().to_string(), "1x3");
    assert_eq!(puzzle("start = 'r1/1R b'\nrule = 'free'"), puzzle("start = 'r1/1R'\nrule = 'free'"));
}

#[test]
fn an_open_square_on_a_hole_stays_a_hole() {
    assert_eq!(puzzle("start = 'r#R.'\ngoal = '???r'").goal_fen(), "?#?r");
}

#[test]
fn a_position_is_read_only_if_it_belongs_to_the_puzzle() {
    let holed = puzzle("start = 'r#1/2R'\ngoal = '???/??r'");
    assert_eq!(holed.read_fen(" 1#r/R2 b - - 0 1").unwrap().1, Some(Side::Black));
    for (text, cause) in [
        ("r#/1R", "the position is 2x2, and the board is 2x3"),
        ("r2/2R", "other holes than the puzzle: they differ on b2"),
        ("r#1/2Q", "other pieces"),
        ("r#1/3", "other pieces"),
        ("r#?/2R", "only a goal"),
        ("", "no squares"),
    ] {
        assert!(holed.read_fen(text).unwrap_err().to_string().contains(cause), "{text}");
    }
    let row = puzzle("start = 'B.b'");
    for (text, to_play) in [("B. b", None), ("B1b b", Some(Side::Black)), ("B1b w", Some(Side::White))] {
        assert_eq!(row.read_fen(text).unwrap(), (row.start().clone(), to_play), "{text}");
    }
}

#[test]
fn the_largest_boards_are_read() {
    let variant = Variant { piece: Kind::Queen, home_rows: 3, safe: true, ..Variant::PLAIN_ROOKS };
    let swap = Swap::of(variant, "64x64".parse().unwrap(), Rule::Free).unwrap().puzzle();
    assert_eq!(&swap.read_fen(&swap.fen(swap.start())).unwrap().0, swap.start());
    assert_eq!(puzzle(&format!("start = 'r15/{}R15'", "16/".repeat(14))).board().area(), 256);
}
