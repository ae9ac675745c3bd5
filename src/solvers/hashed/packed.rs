//! Positions as short keys, and moves made on those keys.

use std::hash::{Hash, Hasher};

use crate::error::{Error, Result};
use crate::puzzle::{Cell, Piece, Position, Puzzle, Side, Square};

const MAX_SQUARES: usize = 64;

/// One code for each square that is no hole: 0 if it is empty, otherwise the number of its sort of piece.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key<const N: usize>([u64; N]);

impl<const N: usize> Hash for Key<N> {
    /// The derived one would hash the length too, and the words as bytes.
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.iter().for_each(|&word| state.write_u64(word));
    }
}

/// The slots that a piece passes in one direction, nearest first.
type Ray = Vec<u8>;

/// A colour and kind of piece that the puzzle has.
struct Sort {
    piece: Piece,
    /// By the slot that the piece stands on.
    rays: Vec<Vec<Ray>>,
}

/// How one puzzle's positions are packed, and how its pieces move.
pub(super) struct Packing {
    /// The squares that are no holes. A slot is an index into these.
    squares: Vec<Square>,
    /// Sort `i` has code `i + 1`.
    sorts: Vec<Sort>,
    /// Bits for each slot: 2 or 4, so that no code straddles two words.
    bits: usize,
    safe: bool,
}

impl Packing {
    pub(super) fn new(puzzle: &Puzzle) -> Result<Self> {
        let board = puzzle.board();
        if board.area() > MAX_SQUARES {
            return Err(Error::TooLarge(format!("the hash-set search takes at most {MAX_SQUARES} squares")));
        }
        let squares: Vec<Square> = board.squares().filter(|&square| puzzle.start()[square] != Cell::Hole).collect();
        let mut pieces: Vec<Piece> = puzzle.start().pieces().map(|(_, piece)| piece).collect();
        pieces.sort_unstable();
        pieces.dedup();

        let rays_from = |from: Square, piece: Piece| -> Vec<Ray> {
            let ray = |&step: &(isize, isize)| -> Ray {
                std::iter::successors(board.step(from, step), |&at| board.step(at, step))
                    .take(if piece.kind.slides() { MAX_SQUARES } else { 1 })
                    .map_while(|at| squares.binary_search(&at).ok().map(|slot| slot as u8))
                    .collect()
            };
            piece.kind.steps().iter().map(ray).filter(|ray| !ray.is_empty()).collect()
        };
        let sort = |piece| Sort { piece, rays: squares.iter().map(|&from| rays_from(from, piece)).collect() };
        let sorts: Vec<Sort> = pieces.into_iter().map(sort).collect();
        Ok(Self { bits: if sorts.len() < 4 { 2 } else { 4 }, squares, sorts, safe: puzzle.is_safe() })
    }

    /// The words that a key needs.
    pub(super) fn words(&self) -> usize {
        (self.squares.len() * self.bits).div_ceil(64).max(1)
    }

    pub(super) fn pack<const N: usize>(&self, position: &Position) -> Key<N> {
        let mut key = Key([0; N]);
        for (slot, &square) in self.squares.iter().enumerate() {
            let sort = self.sorts.iter().position(|sort| position[square] == Cell::Piece(sort.piece));
            self.toggle(&mut key, slot, sort.map_or(0, |sort| sort + 1));
        }
        key
    }

    /// Adds the position after each legal move of the `movers`.
    pub(super) fn push_successors<const N: usize>(&self, key: Key<N>, movers: &[Side], out: &mut Vec<Key<N>>) {
        let empty = (0..self.squares.len()).filter(|&slot| self.code(&key, slot) == 0);
        // Every piece moves alike forwards and backwards, so look from each empty square for the pieces that reach
        // it. The largest puzzles that fit in memory are crowded ones, where this looks at few squares.
        for to in empty {
            for (code, sort) in (1..).zip(&self.sorts).filter(|(_, sort)| movers.contains(&sort.piece.side)) {
                for (from, _) in self.first_pieces(&key, &sort.rays[to]).filter(|&(_, found)| found == code) {
                    let mut next = key;
                    self.toggle(&mut next, from, code);
                    self.toggle(&mut next, to, code);
                    if !(self.safe && self.has_attack(&next)) {
                        out.push(next);
                    }
                }
            }
        }
    }

    fn has_attack<const N: usize>(&self, key: &Key<N>) -> bool {
        (0..self.squares.len()).any(|slot| {
            self.code(key, slot).checked_sub(1).map(|sort| &self.sorts[sort]).is_some_and(|sort| {
                let mut reached = self.first_pieces(key, &sort.rays[slot]);
                reached.any(|(_, code)| self.sorts[code - 1].piece.side != sort.piece.side)
            })
        })
    }

    /// The slot and code of the first piece on each ray.
    fn first_pieces<const N: usize>(&self, key: &Key<N>, rays: &[Ray]) -> impl Iterator<Item = (usize, usize)> {
        rays.iter().filter_map(move |ray| {
            ray.iter().map(|&slot| (usize::from(slot), self.code(key, slot.into()))).find(|&(_, code)| code != 0)
        })
    }

    fn code<const N: usize>(&self, key: &Key<N>, slot: usize) -> usize {
        let bit = slot * self.bits;
        (key.0[bit / 64 % N] >> (bit % 64)) as usize & ((1 << self.bits) - 1)
    }

    fn toggle<const N: usize>(&self, key: &mut Key<N>, slot: usize, code: usize) {
        let bit = slot * self.bits;
        key.0[bit / 64 % N] ^= (code as u64) << (bit % 64);
    }
}
