//! A line in standard algebraic notation.

use crate::puzzle::{Move, Position, Puzzle, Rule, Side};

/// Numbered by pair where the sides alternate, otherwise by ply. Where black moves first, it opens with `1...`.
pub(super) fn san(puzzle: &Puzzle, line: &[Move]) -> String {
    let mut position = puzzle.start().clone();
    let (mut words, mut number) = (Vec::new(), 0);
    for (ply, &step) in (0..).zip(line) {
        let is_reply = puzzle.rule() == Rule::Alternating && puzzle.movers(ply) == [Side::Black];
        if !is_reply || ply == 0 {
            number += 1;
            words.push(format!("{number}{}", if is_reply { "..." } else { "." }));
        }
        words.push(san_move(puzzle, &position, ply, step));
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
