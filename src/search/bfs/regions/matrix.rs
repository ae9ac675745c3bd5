//! The second pass of a level: one matrix joins what has come for its two sides, is counted,
//! and goes back to the slabs.

use super::cuts::MIDDLE;
use super::index::Matrix;
use super::lanes::lane_mask;
use super::passes::{Tables, Worker, is_full, label_of, send};
use super::region::rows_of;
use crate::error::Result;
use crate::search::bfs::kernel::CompiledKernel;
use crate::search::bfs::kernel::rows::{BitRow, NO_LANES, first_lanes, lane};
use crate::search::bfs::kernel::strips::{LABEL_BYTES, Pair, packing_rows};
use crate::search::bfs::layout::LevelStats;
use crate::search::bfs::masks::Bitboards;
use crate::system::storage::{Message, Outbox};

/// What a matrix holds that no move has brought.
#[derive(Clone, Copy)]
pub(super) enum Addition<'a> {
    /// By its row and lane on the home side.
    Bit((usize, usize)),
    /// All that meets the goal.
    Goal,
    Where(&'a (dyn Fn(Bitboards) -> bool + Sync)),
}

/// One side of a matrix, unpacked: strip after strip, each padded to a multiple of 64 rows.
struct Strips<'a> {
    bits: &'a mut [BitRow],
    rows: usize,
    lanes: usize,
    /// The lanes of a whole strip.
    width: usize,
    /// Otherwise it is empty, whatever `bits` holds.
    is_set: bool,
}

impl<'a> Strips<'a> {
    fn room([rows, lanes]: [usize; 2], width: usize) -> usize {
        rows.next_multiple_of(64) * lanes.div_ceil(width)
    }

    fn new(bits: &'a mut [BitRow], [rows, lanes]: [usize; 2], width: usize) -> Self {
        Self { bits: &mut bits[..Self::room([rows, lanes], width)], rows, lanes, width, is_set: false }
    }

    /// Each strip with its lanes.
    fn each(&mut self) -> impl Iterator<Item = (&mut [BitRow], std::ops::Range<usize>)> {
        let Self { rows, lanes, width, .. } = *self;
        let strips = self.bits.chunks_mut(rows.next_multiple_of(64)).zip((0..lanes).step_by(width));
        strips.map(move |(strip, start)| (&mut strip[..rows], start..lanes.min(start + width)))
    }

    fn row(&mut self, row: usize, lane: usize) -> &mut BitRow {
        &mut self.bits[lane / self.width * self.rows.next_multiple_of(64) + row]
    }

    /// Makes `bits` say what it holds.
    fn set(&mut self) -> &mut Self {
        if !std::mem::replace(&mut self.is_set, true) {
            self.bits.fill(NO_LANES);
        }
        self
    }

    /// Takes its strips from messages that are sorted by their chunks.
    fn unpack(&mut self, messages: &[Message], kernel: &CompiledKernel) {
        let mut messages = messages.iter().peekable();
        for (chunk, (strip, lanes)) in (0..).zip(self.each()) {
            match messages.next_if(|message| label_of(message)[2] == chunk) {
                Some(message) => (kernel.unpack_strip)(message.bytes, lanes.len(), strip),
                None => strip.fill(NO_LANES),
            }
        }
        self.is_set = true;
    }

    fn cross(&mut self, messages: &[Message], kernel: &CompiledKernel) {
        let shape = [self.rows.next_multiple_of(64), self.width / 64];
        for Message { bytes, .. } in messages {
            (kernel.add_crossing)(&bytes[..bytes.len() - LABEL_BYTES], shape, self.set().bits);
        }
    }

    /// Adds its transpose to the other, and is spoilt by that.
    fn transpose_into(&mut self, other: &mut Strips, kernel: &CompiledKernel) {
        if !std::mem::take(&mut self.is_set) {
            return;
        }
        let Self { rows, lanes, width, .. } = *self;
        let adds = std::mem::replace(&mut other.is_set, true);
        for (strip, start) in self.bits.chunks_mut(rows.next_multiple_of(64)).zip((0..).step_by(width)) {
            strip[rows..].fill(NO_LANES);
            for (tile, (target, _)) in strip.chunks_mut(width).zip(other.each()) {
                (kernel.transpose)(tile, &mut target[start..lanes.min(start + width)], adds);
            }
        }
    }
}

impl Tables {
    /// Clears the configurations in which a piece attacks the other colour.
    fn drop_unsafe(&self, matrix: &Matrix, side: usize, strips: &mut Strips, spare: &mut Vec<Pair>) {
        let (Self { index, moves, .. }, class) = (self, matrix.classes[side]);
        let attacks = moves.attacks(side);
        for (attack, _) in attacks.from(&index.middle, matrix.middle_class, matrix.middles[side]) {
            let condition = &attacks.conditions[attack.condition as usize][0];
            let Some(attacked) = index.class(1 - side, matrix.classes[1 - side]).select(condition) else { continue };
            let pairs = moves.steps(side).pairs(index.region(side), attack.step, [class; 2], spare);
            for (strip, lanes) in strips.each() {
                let kept = !lane_mask(&attacked, lanes);
                pairs.iter().for_each(|pair| strip[pair.target as usize] &= kept);
            }
        }
    }

    /// For each goal that the matrix may hold, the rows of its home side that meet it, and the lanes that do.
    pub(super) fn goals_in(&self, matrix: &Matrix) -> impl Iterator<Item = (Vec<u64>, Vec<u64>)> {
        let (index, middle, home) = (&self.index, matrix.middles[0] as usize, self.index.home(matrix));
        self.goals.iter().filter_map(move |goal| {
            let select = |side: usize| index.class(side, matrix.classes[side]).select(&goal[side]);
            let mut symbols = index.middle.classes[matrix.middle_class as usize].arrangement(middle).zip(0..);
            let fits =
                goal[MIDDLE].iter().all(|term| symbols.any(|it| it.1 == term.square && term.holds >> it.0 & 1 == 1));
            fits.then(|| Some((select(home)?, select(1 - home)?))).flatten()
        })
    }

    fn has_goal(&self, matrix: &Matrix, strips: &mut Strips) -> bool {
        self.goals_in(matrix).any(|(rows, fitting)| {
            strips.each().any(|(strip, lanes)| {
                let lanes = lane_mask(&fitting, lanes);
                rows_of(&rows).any(|row| strip[row] & lanes != NO_LANES)
            })
        })
    }

    fn add(&self, addition: Addition, matrix: &Matrix, strips: &mut Strips) {
        let (index, width) = (&self.index, strips.width);
        match addition {
            Addition::Bit((row, at)) => *strips.row(row, at) |= lane(at % width),
            Addition::Goal => {
                for (rows, fitting) in self.goals_in(matrix) {
                    for (strip, lanes) in strips.each() {
                        let lanes = lane_mask(&fitting, lanes);
                        rows_of(&rows).for_each(|row| strip[row] |= lanes);
                    }
                }
            }
            Addition::Where(has) => {
                for (chunk, (strip, _)) in strips.each().enumerate() {
                    let lanes = index.lane_pieces(matrix, chunk);
                    for (number, row) in strip.iter_mut().enumerate() {
                        let own = index.pieces(matrix, index.home(matrix), number);
                        (0..lanes.len()).filter(|&at| has(own | lanes[at])).for_each(|at| *row |= lane(at));
                    }
                }
            }
        }
    }

    /// Sends a side to its slabs, and says how many bits it has if it `counts`. One that is not set is full.
    fn send_side(
        &self,
        (matrix, side): (&Matrix, usize),
        (strips, packed): (&mut Strips, &mut [u8]),
        counts: bool,
        outbox: &mut Outbox,
    ) -> Result<u64> {
        let (Self { index, kernel, .. }, is_set, mut ones) = (self, strips.is_set, 0);
        for (chunk, (strip, lanes)) in strips.each().enumerate() {
            let length = if is_set { (kernel.pack_strip)(strip, lanes.len(), packed) } else { LABEL_BYTES };
            if counts && length > 0 {
                ones += (kernel.strip_ones)(&packed[..length], strip.len(), lanes.len());
            }
            let (slab, label) =
                (index.slab(matrix, side, chunk), [matrix.classes[side], matrix.middle_class, matrix.middles[side], 0]);
            send(outbox, (index.slab_tasks.of(slab), slab), label, &mut packed[..length])?;
        }
        Ok(ones)
    }
}

impl Worker {
    /// Also says whether the matrix is full.
    pub(super) fn join(
        &mut self,
        tables: &Tables,
        matrix: &Matrix,
        (messages, addition): (&mut [Message], Option<Addition>),
        watches: bool,
        outbox: &mut Outbox,
    ) -> Result<(LevelStats, bool)> {
        let Tables { index, kernel, .. } = tables;
        let (home, width) = (index.home(matrix), index.params.lanes);
        let sizes = [0, 1].map(|side| index.class(side, matrix.classes[side]).size);
        let shape = |side: usize| [sizes[side], sizes[1 - side]];
        // The strips of one side in the order of their chunks, or its crossing moves.
        messages.sort_unstable_by_key(label_of);
        let groups = || {
            let groups = messages.chunk_by(|a, b| label_of(a)[..2] == label_of(b)[..2]);
            groups.map(|group| (label_of(&group[0])[0] as usize, label_of(&group[0])[1] == 1, group))
        };
        let ([first, second], spare) =
            ([0, 1].map(|side| Strips::room(shape(side), width)), packing_rows(sizes[0].max(sizes[1])));
        let (first, rest) = self.rows.take::<BitRow>(first + second + spare)?.split_at_mut(first);
        let (second, spare) = rest.split_at_mut(second);
        let mut sides = [Strips::new(first, shape(0), width), Strips::new(second, shape(1), width)];

        let fills = |(side, crosses, group): (usize, bool, &[Message])| {
            let full = group.iter().filter(|it| is_full(it.bytes)).count();
            full >= if crosses { 1 } else { sizes[1 - side].div_ceil(width) }
        };
        if groups().any(fills) {
            sides[home].each().for_each(|(strip, lanes)| strip.fill(first_lanes(lanes.len())));
            sides[home].is_set = true;
        } else {
            for (side, crosses, group) in groups() {
                if crosses { sides[side].cross(group, kernel) } else { sides[side].unpack(group, kernel) }
            }
        }
        sides.swap(0, home);
        let [joined, other] = &mut sides;
        other.transpose_into(joined, kernel);
        joined.set();
        addition.inspect(|&addition| tables.add(addition, matrix, joined));
        if tables.is_safe {
            tables.drop_unsafe(matrix, home, joined, &mut self.pairs);
        }
        let (has_goal, packed) = (watches && tables.has_goal(matrix, joined), bytemuck::cast_slice_mut(spare));
        let ones = tables.send_side((matrix, home), (joined, packed), true, outbox)?;
        let is_full = ones == sizes[0] as u64 * sizes[1] as u64;
        if ones > 0 && index.is_sent(matrix, 1 - home) && !index.is_own_image(matrix) {
            if !is_full {
                joined.transpose_into(other, kernel);
            }
            tables.send_side((matrix, 1 - home), (other, packed), false, outbox)?;
        }
        let population = ones << u32::from(index.params.folded && !index.is_own_image(matrix));
        Ok((LevelStats { population, has_goal, has_met_image: false }, is_full))
    }
}
