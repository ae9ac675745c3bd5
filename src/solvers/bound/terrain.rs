//! The classes of pieces that can stand in for each other.

use std::collections::BTreeMap;

use crate::puzzle::{Piece, Puzzle, Square};

/// Pieces that are equal and stand in one *region*: the squares that their kind can travel between.
/// Any of them may end on any of the troop's targets.
#[derive(Clone, Debug)]
pub(super) struct Troop {
    pub(super) piece: Piece,
    /// Tells the regions of one kind apart.
    pub(super) region: usize,
    pub(super) start: Vec<Square>,
    /// The squares that the goal names for it. With open squares there may be fewer than it has pieces.
    pub(super) targets: Vec<Square>,
    /// The open squares of its region.
    pub(super) open: Vec<Square>,
    /// The number of its moves in any line, modulo 2, where the region has two shades and each move changes shade.
    pub(super) parity: Option<u32>,
}

/// The troops of a puzzle, white's first. Targets in a region that lacks their piece make a troop with no pieces.
pub(super) fn troops(puzzle: &Puzzle) -> Vec<Troop> {
    let (graph, goal, mut troops) = (puzzle.graph(), puzzle.goal(), BTreeMap::new());
    for (position, is_goal) in [(puzzle.start(), false), (goal.named(), true)] {
        for (square, piece) in position.pieces() {
            let moves = graph.of(piece.kind);
            let region = moves.component(square);
            let troop = troops.entry((piece, region)).or_insert_with(|| {
                let open = graph.squares().filter(|&at| goal.wants(at).is_none() && moves.component(at) == region);
                Troop { piece, region, start: Vec::new(), targets: Vec::new(), open: open.collect(), parity: Some(0) }
            });
            if is_goal { &mut troop.targets } else { &mut troop.start }.push(square);
            troop.parity = troop.parity.zip(moves.colour(square)).map(|(parity, colour)| parity ^ colour);
        }
    }
    let settled =
        |troop: Troop| Troop { parity: troop.parity.filter(|_| troop.start.len() == troop.targets.len()), ..troop };
    troops.into_values().map(settled).collect()
}
