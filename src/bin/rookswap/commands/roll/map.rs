//! The fewest rolls to every square.

use rookswap::{Result, Square};

use super::answer::reason_name;
use crate::die::{Ground, Orientation, Reason, RollCounts};

const LEGEND: &str = "Fewest rolls to each square (. forbidden by parity, x search exhausted, # hole):";

pub(super) fn grid(search: &RollCounts, floor: &Ground, ends: &[Orientation]) -> Result<String> {
    let board = floor.board();
    let cell = |square: Square| {
        Ok(match search.rolls_to(square, ends)? {
            _ if floor.is_hole(square) => "#".to_owned(),
            Ok(rolls) => rolls.to_string(),
            Err(Reason::Parity) => ".".to_owned(),
            Err(Reason::Exhausted { .. }) => "x".to_owned(),
        })
    };
    let cells: Vec<String> = board.squares().map(cell).collect::<Result<_>>()?;
    let files: Vec<String> = (0..board.cols()).map(|col| Square::new(0, col).file_name()).collect();
    let width = cells.iter().chain(&files).map(String::len).max().unwrap_or(0) + 1;
    let margin = board.rows().to_string().len();
    let mut text = format!("\n{LEGEND}\n");
    let rows = cells.chunks(board.cols()).enumerate().rev().map(|(row, cells)| ((row + 1).to_string(), cells));
    for (label, cells) in rows.chain([(String::new(), &files[..])]) {
        text += &format!("{label:>margin$} ");
        text.extend(cells.iter().map(|cell| format!("{cell:>width$}")));
        text.push('\n');
    }
    Ok(text)
}

pub(super) fn csv(search: &RollCounts, floor: &Ground, ends: &[Orientation]) -> Result<String> {
    let mut text = "square,row,col,status,rolls,reason\n".to_owned();
    for square in floor.board().squares() {
        let answer = match search.rolls_to(square, ends)? {
            _ if floor.is_hole(square) => "hole,,".to_owned(),
            Ok(rolls) => format!("exact,{rolls},"),
            Err(reason) => format!("unreachable,,{}", reason_name(reason)),
        };
        text += &format!("{square},{},{},{answer}\n", square.row() + 1, square.col() + 1);
    }
    Ok(text)
}
