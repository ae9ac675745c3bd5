//! One position as text: a diagram, a FEN board or a whole FEN record.

use super::alphabet::Alphabet;
use super::typography::Flaw;
use crate::puzzle::{Board, Side, Square};

/// The squares of a text, each read as a `T`.
pub(super) struct WrittenGrid<T> {
    pub(super) board: Board,
    /// Bottom row first.
    rows: Vec<Vec<T>>,
    /// The line of the text that holds each row, bottom row first.
    pub(super) row_lines: Vec<usize>,
    /// Only a whole FEN record says this.
    pub(super) to_play: Option<Side>,
}

impl<T: Copy> WrittenGrid<T> {
    /// `read` is given each letter, and `.` for each empty square that a digit counts.
    pub(super) fn parse(
        text: &str,
        alphabet: &Alphabet,
        read: impl Fn(char) -> Result<T, String>,
    ) -> Result<Self, Flaw> {
        let mut lines: Vec<(usize, &str)> =
            text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()).collect();
        let mut to_play = None;
        let counts_gaps = lines.len() == 1 && !alphabet.has_digits();
        if let [(line, record)] = lines[..] {
            let board;
            (board, to_play) = split_record(record, alphabet);
            lines = board.split('/').map(|row| (line, row)).collect();
        }

        let mut rows: Vec<Vec<T>> = Vec::new();
        for &(line, row) in &lines {
            let flaw = |cause| Flaw { line, cause };
            let row = parse_row(row, counts_gaps, &read).map_err(flaw)?;
            let (number, width) = (rows.len() + 1, rows.first().map_or(row.len(), Vec::len));
            if row.len() != width {
                let length = row.len();
                return Err(flaw(format!("row {number} from the top has {length} squares, and the first has {width}")));
            }
            if number > Board::MAX_SWAP_SIDE {
                return Err(flaw(too_long()));
            }
            rows.push(row);
        }
        rows.reverse();
        let board = Board::new(rows.len(), rows.first().map_or(0, Vec::len))
            .map_err(|_| Flaw { line: 0, cause: "there are no squares".to_owned() })?;
        Ok(Self { board, rows, row_lines: lines.iter().rev().map(|&(line, _)| line).collect(), to_play })
    }

    pub(super) fn at(&self, square: Square) -> T {
        self.rows[square.row()][square.col()]
    }
}

/// Splits `8/8/8/8/8/8/8/8 w - - 0 1` into the board and the side to play. The other fields mean nothing here.
fn split_record<'a>(record: &'a str, alphabet: &Alphabet) -> (&'a str, Option<Side>) {
    let fields: Vec<&str> = record.split_whitespace().collect();
    let [board, side @ ("w" | "b"), ref rest @ ..] = fields[..] else { return (record, None) };
    let rest = rest.concat();
    // With no slash, `R. b` is one row that ends in a bishop.
    let is_no_square = |letter: char| matches!(letter, 'w' | '-') && !alphabet.is_label(letter);
    let is_record = board.contains('/') || side.contains(is_no_square) || rest.contains(is_no_square);
    if is_record && !rest.contains('/') {
        (board, Some(if side == "w" { Side::White } else { Side::Black }))
    } else {
        (record, None)
    }
}

fn parse_row<T: Copy>(
    text: &str,
    counts_gaps: bool,
    read: impl Fn(char) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let mut row = Vec::new();
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        if let Some(mut empty) = letter.to_digit(10).filter(|&digit| counts_gaps && digit > 0) {
            while let Some(digit) = letters.next_if(char::is_ascii_digit).and_then(|digit| digit.to_digit(10)) {
                empty = (10 * empty + digit).min(Board::MAX_SWAP_SIDE as u32 + 1);
            }
            row.resize(row.len() + empty as usize, read('.')?);
        } else if !letter.is_whitespace() {
            row.push(read(letter)?);
        }
        if row.len() > Board::MAX_SWAP_SIDE {
            return Err(too_long());
        }
    }
    Ok(row)
}

fn too_long() -> String {
    format!("the board is too large: the limit is {} squares a side", Board::MAX_SWAP_SIDE)
}
