//! Positions as short keys, and moves made on those keys.
//!
//! A *slot* is a square that is no hole. A key has one code for each slot: 0 if it is empty, and otherwise the number
//! of its sort of piece, from 1.

use crate::puzzle::{Cell, Kind, Move, Piece, Position, Puzzle, Side, Square};

/// The slots that a piece passes in one direction, nearest first.
type Ray = Box<[u16]>;

/// How one puzzle's positions are packed, and how its pieces move.
pub(super) struct StateCodec {
    /// The board with its holes and no pieces.
    blank: Position,
    squares: Vec<Square>,
    /// In their order, so white's come first. Sort `i` has code `i + 1`.
    sorts: Vec<Piece>,
    /// By kind, then by slot. Empty for a kind that is not in play.
    rays: [Vec<Vec<Ray>>; Kind::ALL.len()],
    /// The word and the lowest bit of each slot's code. None straddles two words.
    places: Vec<(usize, u32)>,
    code_bits: u32,
    /// For each bit of a word, which of the word's codes it belongs to.
    code_at: [u8; 64],
    /// About the most moves that a configuration has.
    pub(super) most_moves: usize,
    /// Few squares are empty, so moves are quicker found from those.
    is_crowded: bool,
    safe: bool,
}

/// One key, spread out.
pub(super) struct Unpacked {
    codes: Vec<u8>,
    /// The occupied slots, ascending.
    slots: Vec<usize>,
    key: Vec<u64>,
}

impl StateCodec {
    pub(super) fn new(puzzle: &Puzzle) -> Self {
        let (graph, start) = (puzzle.graph(), puzzle.start());
        let (blank, squares) = (graph.blank.clone(), graph.squares().collect::<Vec<_>>());
        let mut sorts = start.sorted_pieces();
        sorts.dedup();
        let slot = |at: Square| squares.partition_point(|&square| square < at) as u16;
        let mut rays: [Vec<Vec<Ray>>; Kind::ALL.len()] = Default::default();
        for (kind, moves) in graph.kinds() {
            let rays_from =
                |&from| moves.rays(from).map(|ray| ray.map(slot).collect()).filter(|ray: &Ray| !ray.is_empty());
            rays[kind as usize] = squares.iter().map(|from| rays_from(from).collect()).collect();
        }
        let empty = squares.len() - start.pieces().count();
        let reach = |rays: &Vec<Ray>| rays.iter().map(|ray| ray.len()).sum::<usize>().min(empty);
        let most_reach = rays.iter().flatten().map(reach).max().unwrap_or(0);
        let most_moves = (most_reach * start.pieces().count()).div_ceil(puzzle.rule().turns() as usize).max(1);

        let code_bits = sorts.len().max(1).ilog2() + 1;
        let per_word = (64 / code_bits) as usize;
        let places = (0..squares.len()).map(|slot| (slot / per_word, (slot % per_word) as u32 * code_bits)).collect();
        let code_at = std::array::from_fn(|bit| (bit as u32 / code_bits) as u8);
        let is_crowded = 2 * empty < start.pieces().count() && !puzzle.is_safe();
        Self { blank, squares, sorts, rays, places, code_bits, code_at, most_moves, is_crowded, safe: puzzle.is_safe() }
    }

    /// The words of a key.
    pub(super) fn words(&self) -> usize {
        self.places.last().map_or(1, |&(word, _)| word + 1)
    }

    pub(super) fn slots(&self) -> usize {
        self.squares.len()
    }

    pub(super) fn sort(&self, code: u8) -> Piece {
        self.sorts[usize::from(code) - 1]
    }

    pub(super) fn key_of(&self, pieces: impl IntoIterator<Item = (usize, u8)>) -> Vec<u64> {
        let mut key = vec![0; self.words()];
        pieces.into_iter().for_each(|(slot, code)| self.toggle(&mut key, slot, code));
        key
    }

    pub(super) fn pack(&self, position: &Position) -> Vec<u64> {
        let code = |&square: &Square| self.sorts.iter().position(|&sort| position[square] == Cell::Piece(sort));
        self.key_of(self.squares.iter().map(|square| code(square).map_or(0, |sort| sort as u8 + 1)).enumerate())
    }

    /// The bits of a key that are about the squares for which `is_wanted` holds.
    pub(super) fn mask(&self, is_wanted: impl Fn(Square) -> bool) -> Vec<u64> {
        let slots = (0..self.slots()).filter(|&slot| is_wanted(self.squares[slot]));
        self.key_of(slots.map(|slot| (slot, self.full_code())))
    }

    pub(super) fn position(&self, key: &[u64]) -> Position {
        let mut position = self.blank.clone();
        self.each_piece(key, |slot, code| position[self.squares[slot]] = Cell::Piece(self.sort(code)));
        position
    }

    /// Visits the slot and the code of each piece, in slot order.
    pub(super) fn each_piece(&self, key: &[u64], mut visit: impl FnMut(usize, u8)) {
        let per_word = usize::from(self.code_at[63]) + usize::from(64 % self.code_bits == 0);
        for (index, mut word) in key.iter().copied().enumerate() {
            while word != 0 {
                let within = self.code_at[word.trailing_zeros() as usize];
                let shift = u32::from(within) * self.code_bits;
                let code = (word >> shift) as u8 & self.full_code();
                word ^= u64::from(code) << shift;
                visit(index * per_word + usize::from(within), code);
            }
        }
    }

    pub(super) fn scratch(&self) -> Unpacked {
        Unpacked { codes: vec![0; self.slots()], slots: Vec::new(), key: vec![0; self.words()] }
    }

    pub(super) fn step(&self, from: usize, to: usize) -> Move {
        Move { from: self.squares[from], to: self.squares[to] }
    }

    /// Visits each legal move of the `movers`, by its two slots, with the key after it. `key` must keep the `safe`
    /// rule.
    #[inline]
    pub(super) fn each_move(
        &self,
        key: &[u64],
        movers: &[Side],
        Unpacked { codes, slots, key: next }: &mut Unpacked,
        mut visit: impl FnMut(usize, usize, &[u64]),
    ) {
        next.copy_from_slice(key);
        if self.is_crowded {
            return self.each_move_to_a_gap(key, movers, next, visit);
        }
        slots.drain(..).for_each(|slot| codes[slot] = 0);
        self.each_piece(key, |slot, code| {
            codes[slot] = code;
            slots.push(slot);
        });
        for &from in &*slots {
            let (code, piece) = (codes[from], self.sort(codes[from]));
            if !movers.contains(&piece.side) {
                continue;
            }
            codes[from] = 0;
            self.toggle(next, from, code);
            for ray in &self.rays[piece.kind as usize][from] {
                for to in ray.iter().map(|&to| usize::from(to)).take_while(|&to| codes[to] == 0) {
                    if !self.safe || self.is_safe_on(to, piece, codes) && !self.uncovers_attack(from, to, codes) {
                        self.toggle(next, to, code);
                        visit(from, to, next);
                        self.toggle(next, to, code);
                    }
                }
            }
            self.toggle(next, from, code);
            codes[from] = code;
        }
    }

    /// The move graph is reversible, so an empty square sees the pieces that can reach it.
    #[inline]
    fn each_move_to_a_gap(
        &self,
        key: &[u64],
        movers: &[Side],
        next: &mut [u64],
        mut visit: impl FnMut(usize, usize, &[u64]),
    ) {
        let full_code = self.full_code();
        let code_on = |slot: usize| (key[self.places[slot].0] >> self.places[slot].1) as u8 & full_code;
        for to in (0..self.slots()).filter(|&slot| code_on(slot) == 0) {
            for (kind, rays) in Kind::ALL.into_iter().zip(&self.rays).filter(|(_, rays)| !rays.is_empty()) {
                for ray in &rays[to] {
                    let mut passed = ray.iter().map(|&from| (usize::from(from), code_on(from.into())));
                    let Some((from, code)) = passed.find(|&(_, code)| code != 0) else { continue };
                    if self.sort(code).kind == kind && movers.contains(&self.sort(code).side) {
                        [from, to].into_iter().for_each(|slot| self.toggle(next, slot, code));
                        visit(from, to, next);
                        [from, to].into_iter().for_each(|slot| self.toggle(next, slot, code));
                    }
                }
            }
        }
    }

    /// Whether `piece` would neither attack nor be attacked on `slot`.
    fn is_safe_on(&self, slot: usize, piece: Piece, codes: &[u8]) -> bool {
        Kind::ALL.into_iter().all(|kind| {
            let mut seen = self.seen_from(slot, kind, codes, slot).map(|other| self.sort(codes[other]));
            !seen.any(|other| other.side != piece.side && (piece.kind == kind || other.kind == kind))
        })
    }

    /// Whether a slider that looked at `from` now sees the other colour, with a piece put on `to`.
    fn uncovers_attack(&self, from: usize, to: usize, codes: &[u8]) -> bool {
        Kind::ALL.into_iter().filter(|kind| kind.slides()).any(|kind| {
            self.seen_from(from, kind, codes, to).any(|watcher| {
                let Piece { side, kind: its_kind, .. } = self.sort(codes[watcher]);
                its_kind == kind
                    && self.seen_from(watcher, kind, codes, to).any(|seen| self.sort(codes[seen]).side != side)
            })
        })
    }

    /// The first piece on each ray of `kind`, but for those behind `screen`.
    fn seen_from(&self, slot: usize, kind: Kind, codes: &[u8], screen: usize) -> impl Iterator<Item = usize> {
        let first = move |ray: &Ray| {
            ray.iter().map(|&at| usize::from(at)).take_while(|&at| at != screen).find(|&at| codes[at] != 0)
        };
        self.rays[kind as usize].get(slot).into_iter().flatten().filter_map(first)
    }

    fn full_code(&self) -> u8 {
        u8::MAX >> (8 - self.code_bits)
    }

    #[inline]
    fn toggle(&self, key: &mut [u64], slot: usize, code: u8) {
        let (word, shift) = self.places[slot];
        key[word] ^= u64::from(code) << shift;
    }
}
