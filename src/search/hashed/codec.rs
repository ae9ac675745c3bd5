//! Positions as short keys, and moves made on those keys.
//!
//! A *slot* is a square that is no hole. A key has one code for each slot: 0 if it is empty, and otherwise the number
//! of its sort of piece, from 1.

use crate::puzzle::{Cell, Move, Piece, Position, Puzzle, Rays, Side, Square};

/// Whether moves are played, or taken back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    Forward,
    Back,
}

/// The pieces of one side and kind.
struct Mover {
    side: Side,
    /// By [`Way`].
    rays: [Rays; 2],
    rides: bool,
    hops: bool,
}

/// How one puzzle's positions are packed, and how its pieces move.
pub(super) struct StateCodec {
    /// The board with its holes and no pieces.
    blank: Position,
    squares: Vec<Square>,
    /// The index on the board of each slot's square, and by that index the slot.
    indexes: Vec<usize>,
    slots: Vec<usize>,
    /// In their order, so white's come first. Sort `i` has code `i + 1`.
    sorts: Vec<Piece>,
    movers: Vec<Mover>,
    /// By code. No mover has the number of an empty square.
    mover_numbers: [usize; 256],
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
    /// By the index of a square.
    codes: Vec<u8>,
    /// The indexes of the occupied squares, ascending.
    occupied: Vec<usize>,
    key: Vec<u64>,
}

impl StateCodec {
    pub(super) fn new(puzzle: &Puzzle) -> Self {
        let (graph, start) = (puzzle.graph(), puzzle.start());
        let (blank, squares) = (graph.blank.clone(), graph.squares().collect::<Vec<_>>());
        let (board, sorts) = (puzzle.board(), start.sorts());
        let indexes = squares.iter().map(|&square| board.index(square)).collect();
        let slots = board.squares().map(|at| squares.partition_point(|&square| square < at)).collect();
        let (mut movers, mut mover_numbers, mut code) = (Vec::new(), [usize::MAX; 256], 1);
        for alike in sorts.chunk_by(|a, b| (a.side, a.kind) == (b.side, b.kind)) {
            mover_numbers[code..][..alike.len()].fill(movers.len());
            code += alike.len();
            let rays = [graph.rays(alike[0]).clone(), graph.rays_back(alike[0]).clone()];
            movers.push(Mover { side: alike[0].side, rides: rays[0].rides(), hops: rays[0].has_hops(), rays });
        }
        let empty = squares.len() - start.pieces().count();
        let most_reach = movers.iter().map(|mover| mover.rays[0].most_moves(empty).min(empty)).max().unwrap_or(0);
        let most_moves = (most_reach * start.pieces().count()).div_ceil(puzzle.rule().turns() as usize).max(1);

        let code_bits = sorts.len().max(1).ilog2() + 1;
        let per_word = (64 / code_bits) as usize;
        let places = (0..squares.len()).map(|slot| (slot / per_word, (slot % per_word) as u32 * code_bits)).collect();
        let code_at = std::array::from_fn(|bit| (bit as u32 / code_bits) as u8);
        let is_crowded = 2 * empty < start.pieces().count() && !puzzle.is_safe();
        let safe = puzzle.is_safe();
        Self {
            blank,
            squares,
            indexes,
            slots,
            sorts,
            movers,
            mover_numbers,
            places,
            code_bits,
            code_at,
            most_moves,
            is_crowded,
            safe,
        }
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
        Unpacked { codes: vec![0; self.slots.len()], occupied: Vec::new(), key: vec![0; self.words()] }
    }

    /// Between the indexes of two squares.
    pub(super) fn step(&self, from: usize, to: usize) -> Move {
        Move { from: self.blank.board().square(from), to: self.blank.board().square(to) }
    }

    /// Visits each legal move of the `sides`, by the indexes of the squares that the piece leaves and enters, with the key
    /// after it. One with several routes may come as often. `key` must keep the `safe` rule.
    #[inline]
    pub(super) fn each_move(
        &self,
        key: &[u64],
        (sides, way): (&[Side], Way),
        Unpacked { codes, occupied, key: next }: &mut Unpacked,
        mut visit: impl FnMut(usize, usize, &[u64]),
    ) {
        next.copy_from_slice(key);
        occupied.drain(..).for_each(|at| codes[at] = 0);
        self.each_piece(key, |slot, code| {
            codes[self.indexes[slot]] = code;
            occupied.push(self.indexes[slot]);
        });
        let mut play = |from: usize, to: usize| {
            if !self.safe || self.stays_safe(codes, occupied, from, to) {
                [from, to].into_iter().for_each(|at| self.toggle(next, self.slots[at], codes[from]));
                visit(from, to, next);
                [from, to].into_iter().for_each(|at| self.toggle(next, self.slots[at], codes[from]));
            }
        };
        let is_empty = |at: usize| codes[at] == 0;
        if self.is_crowded {
            for to in self.indexes.iter().copied().filter(|&at| is_empty(at)) {
                for (number, mover) in self.movers.iter().enumerate().filter(|it| sides.contains(&it.1.side)) {
                    mover.rays[1 - way as usize].reach(to, is_empty, |from, _| {
                        if self.mover_numbers[usize::from(codes[from])] == number {
                            play(from, to);
                        }
                    });
                }
            }
            return;
        }
        for &from in occupied.iter().filter(|&&from| sides.contains(&self.mover(codes[from]).side)) {
            self.mover(codes[from]).rays[way as usize].reach(from, is_empty, |to, is_open| {
                if is_open {
                    play(from, to);
                }
            });
        }
    }

    fn mover(&self, code: u8) -> &Mover {
        &self.movers[self.mover_numbers[usize::from(code)]]
    }

    /// Whether a safe position is so still once the piece on `from` stands on `to`.
    fn stays_safe(&self, codes: &[u8], occupied: &[usize], from: usize, to: usize) -> bool {
        let code_on = |at: usize| if at == to { codes[from] } else { codes[at] * u8::from(at != from) };
        let is_empty = |at| code_on(at) == 0;
        let attacks = |at: usize| {
            let (mover, mut attacks) = (self.mover(code_on(at)), false);
            mover.rays[0]
                .reach(at, is_empty, |met, is_open| attacks |= !is_open && self.mover(code_on(met)).side != mover.side);
            attacks
        };
        // A new attack is by the piece, on it, through the square that it left, or over it.
        let has_new_attack = |(number, mover): (usize, &Mover)| {
            let (is_one, mut found) = (|at| self.mover_numbers[usize::from(code_on(at))] == number, false);
            if mover.side != self.mover(codes[from]).side {
                mover.rays[1].reach(to, is_empty, |at, _| found |= is_one(at));
            }
            if mover.rides && !found {
                mover.rays[1].reach(from, is_empty, |at, _| found |= is_one(at) && attacks(at));
            }
            found || mover.hops && occupied.iter().any(|&at| is_one(at) && attacks(at))
        };
        !attacks(to) && !self.movers.iter().enumerate().any(has_new_attack)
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
