//! Runs of diagrams, side by side or one below the other.

use super::diagram_rows::{BLANK, DrawnRow, RowFinder};
use super::transcript::{Mark, Sketch, Step, WrittenPly};
use super::typography::Flaw;
use crate::puzzle::{Board, Cell, Side};

/// `blocks` are the runs of drawn rows that `finder` found, and `text` is for messages.
pub(super) fn read(blocks: &[Vec<DrawnRow>], text: &str, finder: &RowFinder) -> Result<Vec<Step>, Flaw> {
    let (start, board) = (finder.start, finder.start.board());
    // No piece is called w, so where that letter stands, w and b are colours.
    let in_colours = blocks.iter().flatten().flat_map(|row| &row.letters).any(|&letter| finder.is_white(letter));
    let mark = |letter: char| match finder.alphabet.cell(letter) {
        None if letter == BLANK => Mark::Exactly(Cell::Empty),
        None => Mark::AnyPieceOf(Side::White),
        Some(_) if in_colours && letter.eq_ignore_ascii_case(&'b') => Mark::AnyPieceOf(Side::Black),
        Some(cell) => Mark::Exactly(cell),
    };

    let mut steps: Vec<Step> = Vec::new();
    let mut after_break = false;
    for block in blocks {
        // A rule of hashes or dots between the diagrams.
        if block.len() == 1 && board.rows() > 1 && !block[0].has_piece() {
            continue;
        }
        if block.len() % board.rows() != 0 {
            return Err(wrong_height(block, text, finder));
        }
        for band in block.chunks(board.rows()) {
            for index in 0..diagrams_in(band, board)? {
                let sketch: Sketch = DrawnRow::diagram(band, index, board).map(mark).collect();
                after_break |= index == 0 && board.squares().zip(&sketch).all(|(at, mark)| mark.fits(start[at]));
                let ply = WrittenPly::Diagram(sketch);
                // People repeat the last diagram of one band at the head of the next.
                if steps.last().is_none_or(|last| last.ply != ply) {
                    steps.push(Step { ply, after_break: std::mem::take(&mut after_break) });
                }
            }
        }
    }
    Ok(steps)
}

/// How many diagrams stand side by side in rows that should be as high as the board.
fn diagrams_in(band: &[DrawnRow], board: Board) -> Result<usize, Flaw> {
    let count = band[0].letters.len().div_ceil(board.cols());
    match band.iter().find(|row| row.letters.len() != count * board.cols()) {
        Some(row) => Err(Flaw {
            line: row.line,
            cause: format!(
                "this row of diagrams has {} squares, and needs {}: {} for each diagram of the {board} board",
                row.letters.len(),
                count * board.cols(),
                board.cols()
            ),
        }),
        None => Ok(count),
    }
}

/// Blames a mistyped row next to the block if there is one, since that is what cut the block short.
fn wrong_height(block: &[DrawnRow], text: &str, finder: &RowFinder) -> Flaw {
    let (board, first, last) = (finder.start.board(), block[0].line, block[block.len() - 1].line);
    let mistyped = |line: usize| {
        let (letter, labels) = (finder.mistyped_letter(text.lines().nth(line)?)?, finder.alphabet.legend());
        let known = format!("{labels}RBNQK and rbnqk or w and b, with . and #");
        Some(Flaw { line, cause: format!("unknown letter {letter:?} in a diagram: write {known}") })
    };
    let cause = format!("these diagrams have {} rows, and the {board} board has {}", block.len(), board.rows());
    mistyped(last + 1).or_else(|| mistyped(first.checked_sub(1)?)).unwrap_or(Flaw { line: first, cause })
}
