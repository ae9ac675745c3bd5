//! The classes of pieces that can stand in for each other.

use std::collections::BTreeMap;

use crate::puzzle::{Piece, Puzzle, Square};

/// Pieces that are equal and stand in one *region*: the squares that their kind can travel between.
/// Any of them may end on any of the class's targets.
#[derive(Clone, Debug)]
pub(super) struct PieceClass {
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

/// The classes of a puzzle, white's first. Targets in a region that lacks their piece make a class with no pieces.
pub(super) fn classes(puzzle: &Puzzle) -> Vec<PieceClass> {
    let (graph, goal, mut classes) = (puzzle.graph(), puzzle.goal(), BTreeMap::new());
    for (position, is_goal) in [(puzzle.start(), false), (goal.named(), true)] {
        for (square, piece) in position.pieces() {
            let moves = graph.of(piece.kind);
            let region = moves.component(square);
            let class = classes.entry((piece, region)).or_insert_with(|| {
                let open = graph.squares().filter(|&at| goal.wants(at).is_none() && moves.component(at) == region);
                PieceClass {
                    piece,
                    region,
                    start: Vec::new(),
                    targets: Vec::new(),
                    open: open.collect(),
                    parity: Some(0),
                }
            });
            if is_goal { &mut class.targets } else { &mut class.start }.push(square);
            class.parity = class.parity.zip(moves.colour(square)).map(|(parity, colour)| parity ^ colour);
        }
    }
    let settled = |class: PieceClass| PieceClass {
        parity: class.parity.filter(|_| class.start.len() == class.targets.len()),
        ..class
    };
    classes.into_values().map(settled).collect()
}
