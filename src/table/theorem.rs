//! The table of the rook theorem in docs/proofs.md. It only checks what files say: no solver may call it.

use super::{Facts, Row};
use crate::puzzle::answer::{Answer, Bounds};
use crate::puzzle::{Rule, Swap};

pub(crate) const NAME: &str = "the rook theorem";

/// `None` unless it is a plain rook swap.
pub(crate) fn answer(swap: Swap) -> Option<Answer> {
    let board = swap.plain_rooks()?.swap().board();
    // Plies beyond four for each column.
    let [w, b, free] = match (board.rows(), board.cols()) {
        (..=2, _) | (_, ..=1) => return Some(Answer::by(swap.rule(), |_| Bounds::Impossible)),
        (3, 2 | 3) => [4, 5, 2],
        (3, 4 | 5) => [4, 3, 2],
        (3 | 4, _) => [2, 3, 2],
        (_, 2) => [2, 3, 1],
        _ => [2, 1, 1],
    }
    .map(|more| Bounds::exactly(4 * board.cols() as u32 + more));
    Some(if swap.rule() == Rule::Free { Answer::Free(free) } else { Answer::Alternating { w, b } })
}

pub(super) fn row(swap: Swap) -> Option<Row> {
    answer(swap).map(|answer| Row::of_facts(swap, Facts::default()).met_with(answer))
}
