//! A line as somebody wrote it down: read, but not yet judged.

use std::path::Path;

use serde::Deserialize;

use super::move_word::Dialect;
use super::{Flaw, comments, diagrams, error_at, move_text, typography};
use crate::error::{Error, Result};
use crate::puzzle::{Cell, Kind, Puzzle, Side, Square};
use crate::system::files::text;

const MAX_BYTES: u64 = 8 << 20;
/// Plies times squares, which is what a replay costs.
const MAX_SQUARES_REPLAYED: usize = 100_000_000;

/// A move, in the writer's own coordinates. From-to notation gives all of the origin; SAN any part of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct WrittenMove {
    pub(crate) text: String,
    pub(crate) kind: Option<Kind>,
    pub(crate) from_col: Option<usize>,
    pub(crate) from_row: Option<usize>,
    pub(crate) to: Square,
}

/// What a diagram shows on one square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Exactly(Cell),
    AnyPieceOf(Side),
}

impl Mark {
    pub(crate) fn fits(self, cell: Cell) -> bool {
        match self {
            Self::Exactly(drawn) => drawn == cell,
            Self::AnyPieceOf(side) => cell.piece().is_some_and(|piece| piece.side == side),
        }
    }
}

/// A diagram of the puzzle's board, in square order.
pub(crate) type Sketch = Vec<Mark>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    Move(WrittenMove),
    Diagram(Sketch),
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(crate) claim: Claim,
    /// Another line may begin here: after a blank row or the number 1, or with a diagram of the start.
    pub(crate) after_break: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Transcript {
    pub(crate) steps: Vec<Step>,
    /// What was passed over, where the writer may not expect that.
    pub(crate) notes: Vec<String>,
}

impl Transcript {
    /// `origin` is what the writer calls the bottom left square.
    pub(crate) fn read(path: &Path, puzzle: &Puzzle, origin: Square) -> Result<Self> {
        Self::parse(&text::read(path, MAX_BYTES)?, &text::name(path), puzzle, origin)
    }

    /// `name` is the file's, for messages.
    pub(crate) fn parse(text: &str, name: &str, puzzle: &Puzzle, origin: Square) -> Result<Self> {
        let text = typography::plain(text);
        let dialect = Dialect::new(puzzle, origin);
        let transcript = if is_json(&text) { from_json(&text, &dialect) } else { from_text(&text, puzzle, &dialect) }
            .map_err(|flaw| error_at(name, flaw.line + 1, flaw.cause))?;
        if transcript.steps.is_empty() && !puzzle.is_solved_by(puzzle.start()) {
            return Err(Error::input(format!("{name} holds no moves: write them as a1-a3, as SAN or as diagrams")));
        }
        let most = MAX_SQUARES_REPLAYED / puzzle.board().area();
        if transcript.steps.len() > most {
            return Err(Error::input(format!("{name} is longer than the limit of {most} plies on {}", puzzle.board())));
        }
        Ok(transcript)
    }
}

fn from_text(text: &str, puzzle: &Puzzle, dialect: &Dialect) -> Result<Transcript, Flaw> {
    let text = comments::without_links(&comments::without_braces(text)?);
    let moves = move_text::read(&text, dialect);
    let move_count = moves.as_ref().map_or(0, |moves| moves.steps.len());
    let drawn = diagrams::squares_drawn(&text);
    // A line in diagrams has one more of them than it has moves; a line in moves may be illustrated with a few.
    let board = puzzle.board();
    if drawn <= move_count * board.area() || moves.is_err() && drawn <= 2 * board.area() {
        return moves;
    }
    let notes = (move_count > 0).then(|| "The diagrams were read, not the moves written beside them.".to_owned());
    Ok(Transcript { steps: diagrams::read(&text, puzzle.start())?, notes: notes.into_iter().collect() })
}

fn is_json(text: &str) -> bool {
    text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
        && text.contains("\"moves\"")
}

fn from_json(text: &str, dialect: &Dialect) -> Result<Transcript, Flaw> {
    #[derive(Deserialize)]
    struct Solved {
        moves: Vec<String>,
        lines: Option<Vec<Vec<String>>>,
    }
    let solved: Solved = serde_json::from_str(text).map_err(|error| Flaw {
        line: error.line().saturating_sub(1),
        cause: format!("this is not the JSON that solve writes: {error}"),
    })?;
    let lines: Vec<String> = solved.lines.unwrap_or(vec![solved.moves]).iter().map(|line| line.join(" ")).collect();
    move_text::read(&lines.join("\n\n"), dialect).map_err(|flaw| Flaw { line: 0, ..flaw })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Rule;

    fn read_on(board: &str, text: &str) -> Result<Transcript> {
        let puzzle = Puzzle::rook_swap(board.parse()?, Rule::Alternating)?;
        Transcript::parse(text, "line.txt", &puzzle, Square::new(0, 0))
    }

    /// Each move as `KIND FILE ROW>TO`, with `?` for what is not given.
    fn moves_on(board: &str, text: &str) -> String {
        let describe = |step: &Step| {
            let Claim::Move(written) = &step.claim else { return "diagram".to_owned() };
            let kind = written.kind.map(Kind::letter).map(String::from).unwrap_or_default();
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
            "W1: a1-a3\nB1: d4-d2\nW2. b1b3",
            "a1: a3, d4: d2, b1: b3",
            "See https://example.org/a1/89 a1-a3 ([post](http://example.org/b2-b3)) d4-d2 b1-b3",
            "{\"moves\": [\"a1-a3\", \"d4-d2\", \"b1-b3\"]}",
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
        let claims = |text| read_on("3x2", text).unwrap().steps.into_iter().map(|step| step.claim).collect::<Vec<_>>();
        let clean = claims("rr\n..\nRR\n\nrr\nR.\n.R");
        assert_eq!(clean.len(), 2);
        for text in [
            "rr rr\n.. R.\nRR .R",
            "rr\n..\nRR\nrr\nR.\n.R",
            "Start:\n3 | r r |    | r r |\n2 | . . | -> | R . |\n1 | R R |    | . R |\n    a b        a b",
            "\trr\n\t..\n\tRR\n\n\trr\u{a0}rr\n\t..\u{a0}R.\n\tRR\u{a0}.R",
        ] {
            assert_eq!(claims(text), clean, "{text}");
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
            ("Hello there", "holds no moves"),
        ] {
            let message = read_on("4x4", text).unwrap_err().to_string();
            assert!(message.contains(expected), "{text}: {message}");
        }
    }
}
