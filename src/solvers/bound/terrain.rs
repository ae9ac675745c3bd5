//! Where each kind of piece can get to on an empty board, of any size.

use std::collections::BTreeMap;

use crate::puzzle::{Cell, Kind, Piece, Position, Puzzle, Square};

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
    let (board, goal) = (puzzle.board(), puzzle.goal());
    let mut terrains = BTreeMap::new();
    let mut troops = BTreeMap::new();
    for (position, is_goal) in [(puzzle.start(), false), (goal.named(), true)] {
        for (square, piece) in position.pieces() {
            let terrain = terrains.entry(piece.kind).or_insert_with(|| Terrain::new(position, piece.kind));
            let (region, shade) = terrain.places[board.index(square)].expect("a piece stands on no hole");
            let troop = troops.entry((piece, region)).or_insert_with(|| {
                let is_here = |&at: &Square| terrain.places[board.index(at)].is_some_and(|place| place.0 == region);
                let open = board.squares().filter(|&at| goal.wants(at).is_none()).filter(is_here).collect();
                let parity = terrain.has_two_shades[region].then_some(0);
                Troop { piece, region, start: Vec::new(), targets: Vec::new(), open, parity }
            });
            if is_goal { &mut troop.targets } else { &mut troop.start }.push(square);
            troop.parity = troop.parity.map(|parity| parity ^ shade);
        }
    }
    let settled =
        |troop: Troop| Troop { parity: troop.parity.filter(|_| troop.start.len() == troop.targets.len()), ..troop };
    troops.into_values().map(settled).collect()
}

struct Terrain {
    /// The region and the shade of each square that is no hole.
    places: Vec<Option<(usize, u32)>>,
    has_two_shades: Vec<bool>,
}

impl Terrain {
    fn new(position: &Position, kind: Kind) -> Self {
        let board = position.board();
        let step = |from, step| board.step(from, step).filter(|&to| position[to] != Cell::Hole);
        let mut terrain = Self { places: vec![None; board.area()], has_two_shades: Vec::new() };
        for first in board.squares().filter(|&at| position[at] != Cell::Hole) {
            if terrain.places[board.index(first)].is_some() {
                continue;
            }
            let (region, mut has_two_shades) = (terrain.has_two_shades.len(), true);
            terrain.places[board.index(first)] = Some((region, 0));
            let mut waiting = vec![(first, 0)];
            while let Some((from, shade)) = waiting.pop() {
                for (direction, to) in kind.steps().iter().filter_map(|&by| Some((by, step(from, by)?))) {
                    let place = terrain.places[board.index(to)].get_or_insert_with(|| {
                        waiting.push((to, 1 - shade));
                        (region, 1 - shade)
                    });
                    // A slide of two squares keeps the shade.
                    has_two_shades &= place.1 != shade && !(kind.slides() && step(to, direction).is_some());
                }
            }
            terrain.has_two_shades.push(has_two_shades);
        }
        terrain
    }
}
