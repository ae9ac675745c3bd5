//! Lines as text. `Transcript` reads all of it back.

use num_bigint::BigUint;

use crate::puzzle::{Move, Position, Puzzle, Rule, Square};

/// Diagrams are set side by side up to this width.
const PAGE_WIDTH: usize = 80;
const GUTTER: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// One a1-a3 on each row
    #[default]
    Moves,
    /// Standard algebraic notation, numbered
    San,
    /// The position after each ply, side by side
    Diagram,
    /// One object, with status, plies and moves
    Json,
}

/// The number of shortest lines.
pub(crate) enum Solutions {
    NotAsked,
    /// Counting did not finish.
    Unknown,
    Exactly(BigUint),
}

/// Writes one answer: `begin`, then `line` for each line, then `end`.
pub(crate) struct LineWriter<'a> {
    puzzle: &'a Puzzle,
    format: Format,
    /// Every shortest line is to follow, not only one.
    all: bool,
    has_written: bool,
}

impl<'a> LineWriter<'a> {
    pub(crate) fn new(puzzle: &'a Puzzle, format: Format, all: bool) -> Self {
        Self { puzzle, format, all, has_written: false }
    }

    pub(crate) fn lists_all(&self) -> bool {
        self.all
    }

    /// `shortest` is `None` if the goal is unreachable.
    pub(crate) fn begin(&self, shortest: Option<&[Move]>, count: &Solutions) -> String {
        match (self.format, shortest, count) {
            (Format::Json, ..) => self.begin_json(shortest, count),
            (Format::Moves, ..) => String::new(),
            (_, None, _) => "{unreachable}\n".to_owned(),
            (_, _, Solutions::Exactly(count)) => format!("{{shortest lines: {count}}}\n"),
            _ => String::new(),
        }
    }

    /// By hand, so that `lines` can be streamed. No value needs escaping.
    fn begin_json(&self, shortest: Option<&[Move]>, count: &Solutions) -> String {
        let answer = match shortest {
            Some(line) => format!(r#""status":"exact","plies":{},"moves":{}"#, line.len(), json_list(line)),
            None => r#""status":"unreachable","plies":null,"moves":[]"#.to_owned(),
        };
        let solutions = match count {
            Solutions::NotAsked => String::new(),
            Solutions::Unknown => r#","solutions":null"#.to_owned(),
            Solutions::Exactly(count) => format!(r#","solutions":"{count}""#),
        };
        format!("{{{answer}{solutions}{}", if self.all { r#","lines":["# } else { "" })
    }

    pub(crate) fn line(&mut self, line: &[Move]) -> String {
        let follows = std::mem::replace(&mut self.has_written, true);
        let parting = |sign: &str| if follows { sign.to_owned() } else { String::new() };
        match self.format {
            Format::Moves => line.iter().fold(parting("\n"), |text, step| text + &step.to_string() + "\n"),
            Format::San => san(self.puzzle, line) + "\n",
            Format::Diagram => parting("\n\n") + &diagrams(self.puzzle, line),
            Format::Json if self.all => parting(",") + "\n" + &json_list(line),
            Format::Json => String::new(),
        }
    }

    pub(crate) fn end(self) -> &'static str {
        match (self.format, self.all) {
            (Format::Json, true) => "]}\n",
            (Format::Json, false) => "}\n",
            _ => "",
        }
    }
}

/// A position with the names of its rows and files, where the bottom left square is called `origin`.
pub(crate) fn labelled_diagram(position: &Position, origin: Square) -> String {
    let board = position.board();
    let files: Vec<String> = (0..board.cols()).map(|col| Square::new(0, origin.col() + col).file_name()).collect();
    let width = 1 + files.last().map_or(0, String::len);
    let row = |label: String, cells: Vec<String>| {
        cells.iter().fold(format!("{label:>4} "), |row, cell| format!("{row}{cell:>width$}")) + "\n"
    };
    let letters = |at| (0..board.cols()).map(|col| position[Square::new(at, col)].letter().to_string()).collect();
    let rows: String =
        (0..board.rows()).rev().map(|at| row((origin.row() + at + 1).to_string(), letters(at))).collect();
    rows + &row(String::new(), files)
}

fn json_list(line: &[Move]) -> String {
    format!("[{}]", line.iter().map(|step| format!("\"{step}\"")).collect::<Vec<_>>().join(","))
}

/// The start, and the position after each ply, each with its caption.
pub(super) fn frames(puzzle: &Puzzle, line: &[Move]) -> Vec<(String, Position)> {
    let mut frames = vec![("start".to_owned(), puzzle.start().clone())];
    for (ply, &step) in line.iter().enumerate() {
        frames.push((format!("{}. {step}", ply + 1), frames[ply].1.after(step)));
    }
    frames
}

/// Numbered by pair where the sides alternate, otherwise by ply.
fn san(puzzle: &Puzzle, line: &[Move]) -> String {
    let plies_per_number = if puzzle.rule() == Rule::Alternating { 2 } else { 1 };
    let mut position = puzzle.start().clone();
    let mut words = Vec::new();
    for (ply, &step) in line.iter().enumerate() {
        if ply % plies_per_number == 0 {
            words.push(format!("{}.", ply / plies_per_number + 1));
        }
        words.push(san_move(puzzle, &position, ply as u32, step));
        position = position.after(step);
    }
    words.join(" ")
}

/// Names as little of the origin as sets the move apart from the other legal ones.
fn san_move(puzzle: &Puzzle, position: &Position, plies: u32, step: Move) -> String {
    let Move { from, to } = step;
    let kind_on = |square| position[square].piece().map(|piece| piece.kind);
    let letter = kind_on(from).map_or('?', |kind| kind.letter());
    // Past z, `Raa3` would have two meanings.
    if puzzle.board().cols() > 26 {
        return format!("{letter}{step}");
    }
    let mut rivals = puzzle.moves(position, plies);
    rivals.retain(|rival| rival.to == to && rival.from != from && kind_on(rival.from) == kind_on(from));
    let origin = if rivals.is_empty() {
        String::new()
    } else if rivals.iter().all(|rival| rival.from.col() != from.col()) {
        from.file_name()
    } else if rivals.iter().all(|rival| rival.from.row() != from.row()) {
        (from.row() + 1).to_string()
    } else {
        from.to_string()
    };
    format!("{letter}{origin}{to}")
}

fn diagrams(puzzle: &Puzzle, line: &[Move]) -> String {
    let columns: Vec<String> = frames(puzzle, line).iter().map(|(caption, at)| format!("{caption}\n{at}")).collect();
    let width = GUTTER + columns.iter().flat_map(|column| column.lines()).map(str::len).max().unwrap_or(0);
    let band = |band: &[String]| -> String {
        let row = |row| {
            let parts = band.iter().map(|column| format!("{:width$}", column.lines().nth(row).unwrap_or_default()));
            parts.collect::<String>().trim_end().to_owned() + "\n"
        };
        (0..=puzzle.board().rows()).map(row).collect()
    };
    columns.chunks(((PAGE_WIDTH + GUTTER) / width).max(1)).map(band).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::parse_puzzle;

    fn step(text: &str) -> Move {
        let (from, to) = text.split_once('-').unwrap();
        Move { from: from.parse().unwrap(), to: to.parse().unwrap() }
    }

    #[test]
    fn san_names_only_what_is_needed() {
        let queens = parse_puzzle("start = 'Q1Q/3/Q1q'\ngoal = 'Q1Q/3/Q1q'", "queens").unwrap();
        for (written, expected) in [("c3-c2", "Qc2"), ("c3-b2", "Qcb2"), ("a1-b2", "Q1b2"), ("a3-b2", "Qa3b2")] {
            assert_eq!(san_move(&queens, queens.start(), 0, step(written)), expected);
        }
        let free = queens.with_rule(Rule::Free);
        assert_eq!(san(&free, &[step("c3-c2"), step("c2-c3")]), "1. Q3c2 2. Qcc3");
    }

    #[test]
    fn diagrams_stand_side_by_side_under_their_moves() {
        let puzzle = parse_puzzle("start = 'r#/2/R1'", "rooks").unwrap();
        assert_eq!(
            diagrams(&puzzle, &[step("a1-b1")]),
            "start      1. a1-b1\nr#         r#\n..         ..\nR.         .R\n"
        );
    }
}
