//! One position of a puzzle file: a diagram, or a FEN board.

use super::Flaw;
use crate::puzzle::{Board, Cell, Position, Puzzle, Side};

const MAX_SQUARES: usize = 64;

pub(super) struct Written {
    pub(super) position: Position,
    /// The line of the text that holds each row, bottom row first.
    pub(super) row_lines: Vec<usize>,
    /// Only a whole FEN record says this.
    pub(super) to_play: Option<Side>,
}

pub(super) fn parse(text: &str) -> Result<Written, Flaw> {
    let mut lines: Vec<(usize, &str)> = text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()).collect();
    let mut to_play = None;
    let is_fen = lines.len() == 1;
    if let [(line, record)] = lines[..] {
        let board;
        (board, to_play) = split_record(record);
        lines = board.split('/').map(|row| (line, row)).collect();
    }

    let mut rows: Vec<Vec<Cell>> = Vec::new();
    for &(line, row) in &lines {
        let flaw = |cause| Flaw { line, cause };
        let row = parse_row(row, is_fen).map_err(flaw)?;
        let (number, width) = (rows.len() + 1, rows.first().map_or(row.len(), Vec::len));
        if row.len() != width {
            return Err(flaw(format!(
                "row {number} from the top has {} squares, and the first has {width}",
                row.len()
            )));
        }
        if number * width > MAX_SQUARES {
            return Err(flaw(too_large()));
        }
        rows.push(row);
    }
    rows.reverse();
    let board = Board::new(rows.len(), rows.first().map_or(0, Vec::len))
        .map_err(|_| Flaw { line: 0, cause: "there are no squares".to_owned() })?;
    let position = Position::from_fn(board, |square| rows[square.row()][square.col()]);
    Ok(Written { position, row_lines: lines.iter().rev().map(|&(line, _)| line).collect(), to_play })
}

/// Splits `8/8/8/8/8/8/8/8 w - - 0 1` into the board and the side to play. The other fields mean nothing here.
fn split_record(record: &str) -> (&str, Option<Side>) {
    let fields: Vec<&str> = record.split_whitespace().collect();
    match fields[..] {
        [board, side @ ("w" | "b"), ref rest @ ..] if board.contains('/') && !rest.concat().contains('/') => {
            (board, Some(if side == "w" { Side::White } else { Side::Black }))
        }
        _ => (record, None),
    }
}

fn parse_row(text: &str, is_fen: bool) -> Result<Vec<Cell>, String> {
    let mut row = Vec::new();
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        if let Some(mut empty) = letter.to_digit(10).filter(|&digit| is_fen && digit > 0) {
            while let Some(digit) = letters.next_if(char::is_ascii_digit).and_then(|digit| digit.to_digit(10)) {
                empty = (10 * empty + digit).min(MAX_SQUARES as u32 + 1);
            }
            row.resize(row.len() + empty as usize, Cell::Empty);
        } else if !letter.is_whitespace() {
            row.push(Cell::from_letter(letter).ok_or_else(|| {
                format!("unknown letter {letter:?}: write RBNQK for white, rbnqk for black, . for empty, # for a hole")
            })?);
        }
        if row.len() > MAX_SQUARES {
            return Err(too_large());
        }
    }
    Ok(row)
}

fn too_large() -> String {
    format!("the board is too large: the limit is {MAX_SQUARES} squares, holes included")
}

/// The FEN board of one of the puzzle's positions. Where digits are labels, each empty square is a `.`.
pub(crate) fn fen(position: &Position, puzzle: &Puzzle) -> String {
    let counts_gaps = !puzzle.start().pieces().any(|(_, piece)| piece.letter().is_ascii_digit());
    let diagram = position.to_string().replace('\n', "/");
    let mut fen = String::with_capacity(diagram.len());
    for run in diagram.as_bytes().chunk_by(|a, b| a == b) {
        match run[0] {
            b'.' if counts_gaps => fen += &run.len().to_string(),
            _ => fen.extend(run.iter().map(|&letter| char::from(letter))),
        }
    }
    fen
}
