//! Reflections of the board that turn lines into lines.

use super::move_gen::{MoveGen, PieceClass, PieceList};
use crate::puzzle::{Move, Rule, Square, Symmetry};

/// A reflection of the board, under which each class takes the place of another.
#[derive(Clone)]
pub(super) struct Reflection {
    /// The image of each square.
    squares: Vec<u8>,
    /// For each slot, the one that it is filled from.
    sources: Vec<usize>,
}

/// In the order in which they are tried, on which a saved search depends.
const FLIPS: [Symmetry; 4] = [Symmetry::Identity, Symmetry::Mirror, Symmetry::Flip, Symmetry::HalfTurn];

impl Reflection {
    /// Those that keep the start and the goal, so that a position and its image are equally far from both.
    pub(super) fn mirrors(move_gen: &MoveGen) -> Vec<Self> {
        let exchanging = |flips| Self::new(move_gen, flips, false, true).filter(|_| move_gen.rule == Rule::Free);
        FLIPS[1..]
            .iter()
            .filter_map(|&flips| Self::new(move_gen, flips, false, false).or_else(|| exchanging(flips)))
            .collect()
    }

    /// One that exchanges the start and the goal, so that a line of `plies` plies, read backwards, is again a line.
    pub(super) fn reversal(move_gen: &MoveGen, plies: u32) -> Option<Self> {
        // The side that moved last has to become white.
        let exchanges =
            [false, true].into_iter().filter(|&them| move_gen.rule == Rule::Free || them == plies.is_multiple_of(2));
        exchanges
            .flat_map(|them| FLIPS.map(|flips| (flips, them)))
            .find_map(|(flips, them)| Self::new(move_gen, flips, true, them))
    }

    fn new(move_gen: &MoveGen, symmetry: Symmetry, reverses: bool, exchanges_sides: bool) -> Option<Self> {
        let board = move_gen.board;
        let image = |at: Square| symmetry.image(board, at);
        let maps =
            |from: &[Square], to: &[Square]| from.len() == to.len() && from.iter().all(|&at| to.contains(&image(at)));
        let becomes = |old: &PieceClass, new: &PieceClass| {
            let (start, targets) = if reverses { (&new.targets, &new.start) } else { (&new.start, &new.targets) };
            old.piece.kind == new.piece.kind
                && (old.piece.side != new.piece.side) == exchanges_sides
                && maps(&old.start, start)
                && maps(&old.targets, targets)
                && maps(&old.open, &new.open)
                && (!reverses || old.start.len() == old.targets.len())
        };
        // Moves are turned round by a change of colour, and again by a reversal. Attacks are not reversed.
        let graph = &move_gen.graph;
        if !graph.maps(symmetry, exchanges_sides != reverses) || move_gen.safe && !graph.maps(symmetry, exchanges_sides)
        {
            return None;
        }
        let mut sources = Vec::new();
        for new in &move_gen.classes {
            sources.extend(move_gen.runs[move_gen.classes.iter().position(|old| becomes(old, new))?].clone());
        }
        Some(Self { squares: board.squares().map(|at| board.index(image(at)) as u8).collect(), sources })
    }

    #[inline]
    pub(super) fn image<const N: usize>(&self, move_gen: &MoveGen, pieces: &PieceList<N>) -> PieceList<N> {
        let mut image =
            PieceList::new(self.sources.iter().map(|&slot| self.squares[usize::from(pieces.squares()[slot])]));
        for run in move_gen.runs.iter().filter(|run| run.len() > 1) {
            image.squares_mut()[run.clone()].sort_unstable();
        }
        image
    }

    /// The image of a move taken back.
    pub(super) fn undone(&self, move_gen: &MoveGen, step: Move) -> Move {
        let image = |at| move_gen.board.square(self.squares[move_gen.board.index(at)].into());
        Move { from: image(step.to), to: image(step.from) }
    }
}
