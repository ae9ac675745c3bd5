//! Choosing a layout and a home for the arrays within a budget, without allocating anything.

use bytesize::ByteSize;

use super::engine::Engine;
use super::geometry::Geometry;
use super::shape::{Cut, Shape};
use super::tables::Tables;
use super::tally::{Aim, Purpose};
use crate::error::{Error, Result};
use crate::puzzle::{Kind, Puzzle, Rule};
use crate::ranking::binomial;
use crate::solvers::solver::Cost;
use crate::system::control::Context;
use crate::system::storage::WORD_BYTES;

/// Three chunks (the target, its mirror image and a source) should stay within a 1 MiB cache.
const CHUNK_WORDS: usize = 1 << 15;
/// Fewer chunks would leave the threads of a large machine idle.
const FEWEST_CHUNKS: u128 = 256;
/// Mirroring works on up to 64 blocks at a time, and loses where a chunk has only a few.
const FEWEST_BLOCKS_TO_FOLD: usize = 6;
/// A stop is noticed between buckets while a checkpoint is written.
const LARGEST_BUCKET_WORDS: usize = 1 << 23;
/// Bits within a block are counted in 32 bits, and so are chunks.
const MOST_COLOURINGS: u64 = u32::MAX as u64 - 512;

#[derive(Clone, Copy, Debug)]
pub(super) enum Home {
    Memory { inbox_words: usize },
    Disk { window_words: usize },
}

pub(super) struct Plan {
    pub(super) geometry: Geometry,
    pub(super) shape: Shape,
    pub(super) half_depth: bool,
    pub(super) home: Home,
    pub(super) bucket_words: usize,
    pub(super) array_bytes: u64,
    pub(super) cost: Cost,
    /// A guess, for estimates only.
    pub(super) last_ply: u32,
}

impl Plan {
    /// `stored` is the cut of a checkpoint to be resumed. Every process of a team gets the same plan.
    pub(super) fn new(
        engine: &Engine,
        puzzle: &Puzzle,
        aim: Aim,
        context: &Context,
        stored: Option<Cut>,
    ) -> Result<Self> {
        let geometry = Geometry::new(puzzle).ok_or_else(|| unsupported(puzzle))?;
        if aim.purpose() == Purpose::Shortest && puzzle.goal().position().is_none() {
            return Err(Error::TooLarge(
                "has open squares in its goal, which the bit-array search does not take".to_owned(),
            ));
        }
        if !puzzle.allows(puzzle.start()) {
            return Err(Error::TooLarge(
                "breaks the safe rule at its start, so the bit-array search cannot begin".to_owned(),
            ));
        }
        let half_depth = aim.purpose() == Purpose::Shortest
            && engine.tuning.half_depth
            && geometry.colourings() <= MOST_COLOURINGS
            && puzzle.goal().position() == Some(&puzzle.start().colours_exchanged())
            && puzzle.goal().position() == Some(&puzzle.start().half_turned());
        let shapes = match stored {
            Some(cut) => Shape::new(&geometry, cut).into_iter().collect(),
            None => shapes(engine, puzzle, &geometry),
        };
        let budget = engine.team.collect(context.memory).into_iter().min().unwrap_or(0);
        let options = shapes.into_iter().map(|shape| {
            let tables = saturate(Tables::bytes(&geometry, &shape, &engine.kernel, half_depth));
            Room { tables: engine.team.collect(tables).into_iter().max().unwrap_or(0), shape }
        });
        let options: Vec<Room> = options.collect();

        let processes = engine.team.size();
        let can_spill = context.work_dir.is_some() && processes == 1;
        let in_memory = options.iter().map(|room| (room, room.in_memory(processes)));
        let on_disk = options.iter().filter(|_| can_spill).map(|room| (room, room.on_disk(budget)));
        let mut candidates = in_memory.chain(on_disk).filter(|(room, _)| room.is_addressable());
        let Some((room, (home, bucket_words, memory))) = candidates.find(|(_, (.., memory))| *memory <= budget) else {
            let hint = if stored.is_some() {
                "; its checkpoint fixes the layout, and a fresh start may need less"
            } else {
                ""
            };
            return Err(Error::TooLarge(refusal(&options, processes, budget, can_spill) + hint));
        };

        let array_bytes = saturate(room.shape.array_words() * u128::from(WORD_BYTES));
        let on_disk = matches!(home, Home::Disk { .. });
        let copies = 2 * u64::from(on_disk) + 2 * u64::from(context.work_dir.is_some());
        let plies = geometry.pieces * moves_per_piece(puzzle);
        let last_ply = if half_depth { plies / 2 + 1 } else { plies + 4 } as u32;
        // The first and last levels touch little, and count as a fraction.
        let mut full_levels = plies as f64 * if half_depth { 0.6 } else { 1.1 };
        let last_ply = match aim {
            Aim::Ply(ply) if ply < last_ply => {
                full_levels *= (f64::from(ply) / f64::from(last_ply)).powi(2);
                ply
            }
            _ => last_ply,
        };
        let core_seconds = Some(full_levels * level_seconds(engine, &geometry, &room.shape, puzzle.rule(), on_disk));
        let cost = Cost { memory, disk: array_bytes.saturating_mul(copies), on_disk, core_seconds };
        Ok(Self { shape: room.shape.clone(), geometry, half_depth, home, bucket_words, array_bytes, cost, last_ply })
    }
}

fn saturate(bytes: u128) -> u64 {
    bytes.try_into().unwrap_or(u64::MAX)
}

fn unsupported(puzzle: &Puzzle) -> Error {
    Error::TooLarge(match puzzle.board().area() {
        squares @ 65.. => format!("has {squares} squares, and the bit-array search takes at most 64"),
        _ => "needs one kind of piece, without labels, for the bit-array search".to_owned(),
    })
}

/// The shapes worth trying: the fastest first, then those with smaller chunks and tables.
fn shapes(engine: &Engine, puzzle: &Puzzle, geometry: &Geometry) -> Vec<Shape> {
    let symmetric = *puzzle.start() == puzzle.start().mirrored() && puzzle.board().cols() > 1;
    let shape = |low_rows| {
        let plain = Shape::new(geometry, Cut { low_rows, folded: false })?;
        let folded = symmetric && engine.tuning.fold.unwrap_or(plain.most_blocks() >= FEWEST_BLOCKS_TO_FOLD);
        Shape::new(geometry, Cut { low_rows, folded }).or(Some(plain))
    };
    if let Some(forced) = engine.tuning.low_rows.and_then(shape) {
        return vec![forced];
    }
    let is_good = |shape: &Shape| match shape.cut.low_rows {
        0 => true,
        // One low row is what makes runs and the fold possible at all, so it may cost the cache and the threads.
        1 => shape.largest_chunk_words() <= 4 * CHUNK_WORDS,
        _ => shape.largest_chunk_words() <= CHUNK_WORDS && shape.total(|_| 1) >= FEWEST_CHUNKS,
    };
    (0..puzzle.board().rows()).rev().filter_map(shape).filter(is_good).collect()
}

/// A shape, and the bytes that it needs beside its arrays.
struct Room {
    shape: Shape,
    tables: u64,
}

impl Room {
    fn is_addressable(&self) -> bool {
        self.shape.colourings as u64 <= MOST_COLOURINGS
            && self.shape.total(|_| 1) < u128::from(u32::MAX)
            && self.shape.array_words() < (isize::MAX / 128) as u128
    }

    fn with_words(&self, words: u128) -> u64 {
        saturate(words * u128::from(WORD_BYTES)).saturating_add(self.tables)
    }

    /// The home, the bucket size and the memory needed.
    fn in_memory(&self, processes: usize) -> (Home, usize, u64) {
        let share = self.shape.array_words().div_ceil(processes as u128);
        if processes == 1 {
            return (Home::Memory { inbox_words: 0 }, LARGEST_BUCKET_WORDS, self.with_words(2 * share));
        }
        // Small buckets even out the shares; a share can still exceed its due by one.
        let bucket = ((share / 32).min(LARGEST_BUCKET_WORDS as u128) as usize).max(self.shape.largest_chunk_words());
        let inbox_words = bucket.saturating_mul(12);
        (Home::Memory { inbox_words }, bucket, self.with_words(2 * (share + bucket as u128) + inbox_words as u128))
    }

    fn on_disk(&self, budget: u64) -> (Home, usize, u64) {
        let (chunk, spare) = (self.shape.largest_chunk_words(), budget.saturating_sub(self.tables) / WORD_BYTES);
        // With a window much smaller than this, a level would read the array hundreds of times.
        let least = (self.shape.array_words() / 4096).max(3 * chunk as u128);
        let window_words = usize::try_from(least.max(spare.into())).unwrap_or(usize::MAX);
        let bucket = (window_words / 24).min(8 * LARGEST_BUCKET_WORDS).max(chunk);
        (Home::Disk { window_words }, bucket, self.with_words(window_words as u128))
    }
}

fn refusal(options: &[Room], processes: usize, budget: u64, can_spill: bool) -> String {
    let size = |bytes: u64| if bytes == u64::MAX { "over 16 EiB".to_owned() } else { ByteSize(bytes).to_string() };
    let least = |need: &dyn Fn(&Room) -> u64| size(options.iter().map(need).min().unwrap_or(u64::MAX));
    let (memory, budget) = (least(&|room| room.in_memory(processes).2), ByteSize(budget));
    let window = least(&|room| room.on_disk(0).2);
    let disk = least(&|room| saturate(4 * room.shape.array_words() * u128::from(WORD_BYTES)));
    if processes > 1 {
        format!("needs {memory} of memory in each of {processes} processes, and the budget is {budget}")
    } else if !options.iter().any(Room::is_addressable) {
        format!("needs {memory} of memory, which is more than the bit-array search can address")
    } else {
        let place = if can_spill { "" } else { " in a work folder" };
        format!("needs {memory} of memory, or {window} and {disk} of disk{place}; the memory budget is {budget}")
    }
}

/// A guess: a piece has to get to the far rows, and to get out of the way once.
fn moves_per_piece(puzzle: &Puzzle) -> usize {
    let (board, kind) = (puzzle.board(), Geometry::kind(puzzle).unwrap_or(Kind::Rook));
    let rows_per_move = match kind {
        Kind::Rook | Kind::Queen => board.rows(),
        Kind::Bishop => board.cols().div_ceil(2),
        Kind::Knight => 2,
        Kind::King => 1,
    };
    (board.rows() - 1).div_ceil(rows_per_move).max(2)
}

/// A model of a level that touches everything, fitted to the boards of the benchmark.
fn level_seconds(engine: &Engine, geometry: &Geometry, shape: &Shape, rule: Rule, on_disk: bool) -> f64 {
    const SECONDS_PER_MOVE: f64 = 1.5e-9;
    const SECONDS_PER_MOVED_WORD: f64 = 0.5e-9;
    const SECONDS_PER_ROUTE: f64 = 50e-9;
    let playable = |between: u64| binomial(geometry.squares - 2 - between.count_ones() as usize, geometry.pieces - 1);
    let moves_per_block = geometry.edges.iter().map(|edge| playable(edge.between) as f64).sum::<f64>()
        / binomial(geometry.squares, geometry.pieces) as f64;
    let per_move = SECONDS_PER_MOVE + SECONDS_PER_MOVED_WORD * shape.stride as f64;
    let per_level = moves_per_block
        * (shape.total(|count| shape.blocks(count)) as f64 * per_move * rule.movers(0).len() as f64
            + shape.total(|_| 1) as f64 * SECONDS_PER_ROUTE);

    let kernel = if engine.kernel.needs_networks() { 2.0 } else { 1.0 };
    per_level * kernel * if on_disk { 1.7 } else { 1.0 }
}
