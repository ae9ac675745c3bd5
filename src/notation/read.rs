//! Reads a line in whichever notation it was written.

use std::path::Path;

use serde::Deserialize;

use super::comments::{self, Semicolons, Uncommented};
use super::diagram_rows::{DrawnRow, RowFinder};
use super::fen::check_stated_start;
use super::flaw::{Flaw, error_at};
use super::move_word::Dialect;
use super::naming::Naming;
use super::transcript::Transcript;
use super::{diagrams, move_text, typography};
use crate::error::{Error, Result};
use crate::puzzle::{Cell, Puzzle};
use crate::system::files::text;

const MAX_BYTES: u64 = 8 << 20;
/// Plies times squares, which is what a replay costs.
const MAX_SQUARES_REPLAYED: usize = 100_000_000;

impl Transcript {
    pub(crate) fn read(path: &Path, puzzle: &Puzzle, naming: Naming) -> Result<Self> {
        Self::parse(&text::read(path, MAX_BYTES)?, &text::name(path), puzzle, naming)
    }

    /// `name` is the file's, for messages.
    pub(crate) fn parse(text: &str, name: &str, puzzle: &Puzzle, naming: Naming) -> Result<Self> {
        let text = typography::plain(text);
        let (dialect, finder) = (Dialect::new(puzzle, naming.origin), RowFinder::new(puzzle.start()));
        let reader = LineReader { puzzle, dialect, finder };
        let mut transcript = if is_json(&text) { reader.json(&text) } else { reader.text(&text) }
            .map_err(|flaw| error_at(name, flaw.line + 1, flaw.cause))?;
        if transcript.steps.is_empty() && !puzzle.is_solved_by(puzzle.start()) {
            return Err(Error::input(format!("{name} holds no moves: write them as a1-a3, as SAN or as diagrams")));
        }
        let most = MAX_SQUARES_REPLAYED / puzzle.board().area();
        if transcript.steps.len() > most {
            return Err(Error::input(format!("{name} is longer than the limit of {most} plies on {}", puzzle.board())));
        }
        transcript.alternative.take_if(|other| !(1..=most).contains(&other.steps.len()));
        Ok(transcript)
    }

    fn noting(mut self, note: &str) -> Self {
        self.notes.push(note.to_owned());
        self
    }
}

struct LineReader<'a> {
    puzzle: &'a Puzzle,
    dialect: Dialect,
    finder: RowFinder<'a>,
}

impl LineReader<'_> {
    /// A text with PGN tags most likely has PGN's comments. Any other most likely parts its moves with semicolons.
    fn text(&self, text: &str) -> Result<Transcript, Flaw> {
        let (labelled, text) = self.finder.take_labelled(text);
        let is_prose = |part: &str| move_text::is_prose(part, &self.dialect);
        let mut readings = [
            (Semicolons::PartMoves(&is_prose), "Semicolons were read as parting the moves, not as opening comments."),
            (Semicolons::OpenComments, "Whatever follows a semicolon in its row was passed over as a comment."),
        ];
        if text.lines().any(comments::is_tag) {
            readings.reverse();
        }
        let [(likely, _), (other, note)] = readings;
        let strip = |semicolons| comments::strip(&text, semicolons, |row| self.finder.squares(row).is_some());
        let uncommented = strip(likely)?;
        self.check_tags(&uncommented)?;
        let mut transcript = self.moves_or_diagrams(&uncommented.text, labelled.clone())?;
        if transcript.alternative.is_none()
            && text.contains(';')
            && let Ok(other) = strip(other).and_then(|other| self.moves_or_diagrams(&other.text, labelled))
            && other.steps.len() != transcript.steps.len()
        {
            transcript.alternative = Some(Box::new(other.noting(note)));
        }
        Ok(transcript)
    }

    fn check_tags(&self, uncommented: &Uncommented) -> Result<(), Flaw> {
        for &(line, row) in &uncommented.tags {
            let fen = row.split_once("[FEN \"").and_then(|(_, value)| value.split('"').next());
            // PGN writes `?` for a value that is not known.
            if let Some(fen) = fen.filter(|fen| !matches!(fen.trim(), "" | "?")) {
                check_stated_start(fen, self.puzzle)
                    .map_err(|why| Flaw { line, cause: format!("its FEN tag {why}") })?;
            }
        }
        Ok(())
    }

    fn moves_or_diagrams(&self, text: &str, labelled: Vec<Vec<DrawnRow>>) -> Result<Transcript, Flaw> {
        let moves = match move_text::read(text, &self.dialect) {
            Ok(named) if named.steps.is_empty() => self.numbered_moves(text),
            named => named,
        };
        let move_count = moves.as_ref().map_or(0, |moves| moves.steps.len());
        let blocks = self.finder.blocks(text, labelled);
        let drawn: usize = blocks.iter().flatten().map(|row| row.letters.len()).sum();
        // A line in diagrams has one more of them than it has moves; a line in moves may be illustrated with a few.
        let area = self.puzzle.board().area();
        if drawn <= move_count * area || moves.is_err() && drawn <= 2 * area {
            return moves;
        }
        let drawn = Transcript { steps: diagrams::read(&blocks, text, &self.finder)?, ..Transcript::default() };
        Ok(if move_count > 0 {
            drawn.noting("The diagrams were read, not the moves written beside them.")
        } else {
            drawn
        })
    }

    /// People number the squares of a board with holes in two ways.
    fn numbered_moves(&self, text: &str) -> Result<Transcript, Flaw> {
        let (board, start) = (self.puzzle.board(), self.puzzle.start());
        let read = |counts_holes| move_text::read_numbered(text, board, counts_holes);
        let moves = read(false)?;
        if moves.steps.is_empty() || board.squares().all(|square| start[square] != Cell::Hole) {
            return Ok(moves);
        }
        let alternative = Some(Box::new(read(true)?.noting("The holes were numbered too.")));
        Ok(Transcript { alternative, ..moves.noting("The squares were numbered without the holes.") })
    }

    fn json(&self, text: &str) -> Result<Transcript, Flaw> {
        #[derive(Deserialize)]
        struct Solved {
            moves: Vec<String>,
            lines: Option<Vec<Vec<String>>>,
            #[serde(default)]
            start: serde_json::Value,
        }
        let solved: Solved = serde_json::from_str(text).map_err(|error| Flaw {
            line: error.line().saturating_sub(1),
            cause: format!("this is not the JSON that solve writes: {error}"),
        })?;
        if let Some(fen) = solved.start.as_str() {
            check_stated_start(fen, self.puzzle).map_err(|why| Flaw { line: 0, cause: format!("its start {why}") })?;
        }
        let lines: Vec<String> = solved.lines.unwrap_or(vec![solved.moves]).iter().map(|line| line.join(" ")).collect();
        self.text(&lines.join("\n\n")).map_err(|flaw| Flaw { line: 0, ..flaw })
    }
}

fn is_json(text: &str) -> bool {
    text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
        && text.contains("\"moves\"")
}
