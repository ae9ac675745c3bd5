//! A quick reader for positions that are written as [`Puzzle::fen`] writes them. It leaves all else to `read_fen`.

use super::alphabet::Alphabet;
use crate::puzzle::{Cell, Puzzle, Side};

pub(crate) struct PlainFen {
    /// The board without its pieces, from the top, with a `/` between rows.
    blank: Vec<u8>,
    /// The square at each place there, by its index on the board.
    squares: Vec<usize>,
    counts_gaps: bool,
}

impl PlainFen {
    pub(crate) fn new(puzzle: &Puzzle) -> Self {
        let (board, start) = (puzzle.board(), puzzle.start());
        let (mut blank, mut squares) = (Vec::new(), Vec::new());
        for square in board.squares().map(|square| board.flipped(square)) {
            blank.extend((square.col() == 0 && !blank.is_empty()).then_some(b'/'));
            blank.push(if start[square] == Cell::Hole { b'#' } else { b'.' });
            squares.resize(blank.len(), board.index(square));
        }
        Self { blank, squares, counts_gaps: !Alphabet::of(start).has_digits() }
    }

    /// Hands `place` each piece's letter and square, and gives the side to play if the text names one. `None` if the
    /// text is not plain, or `place` refuses a letter.
    pub(crate) fn read(&self, text: &str, mut place: impl FnMut(u8, usize) -> Option<()>) -> Option<Option<Side>> {
        let (board, to_play) = match text.as_bytes() {
            [board @ .., b' ', b'b'] if board.contains(&b'/') => (board, Some(Side::Black)),
            [board @ .., b' ', b'w'] if board.contains(&b'/') => (board, Some(Side::White)),
            board => (board, None),
        };
        let (mut at, mut is_in_number) = (0, false);
        for &letter in board {
            let is_digit = self.counts_gaps && letter.is_ascii_digit();
            let squares = if is_digit { usize::from(letter - b'0') } else { 1 };
            let wanted = if matches!(letter, b'/' | b'#') { letter } else { b'.' };
            let fits = self.blank.get(at..at + squares)?.iter().all(|&blank| blank == wanted);
            if !fits || squares == 0 || std::mem::replace(&mut is_in_number, is_digit) && is_digit {
                return None;
            } else if !is_digit && letter != wanted {
                place(letter, self.squares[at])?;
            }
            at += squares;
        }
        (at == self.blank.len()).then_some(to_play)
    }
}
