//! Listing configurations as a wave passes them, in the order of their ranks and with the fold undone.

use super::gains::{Gains, GainsReader};
use super::geometry::Pieces;
use super::layout::{Address, Layout};
use super::plan::Plan;
use super::wave::Wave;
use crate::error::Result;
use crate::puzzle::{Puzzle, Rule};
use crate::ranking::subsets::members;
use crate::solvers::solver::{Listed, Listing, Sighting};
use crate::system::control::Context;

/// Any level may be the last, so each is recorded until it passes this share of an array. The last is nearly always
/// far smaller, and the others then cost next to nothing.
const FARTHEST_SHARE: u64 = 32;
const SMALL_BYTES: u64 = 1 << 20;

pub(super) struct Lister<'a> {
    puzzle: &'a Puzzle,
    listing: Listing<'a>,
    context: &'a Context<'a>,
    /// The gains of the last finished level.
    last_gains: Option<Gains>,
    is_done: bool,
}

impl<'a> Lister<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, listing: Listing<'a>, context: &'a Context) -> Self {
        Self { puzzle, listing, context, last_gains: None, is_done: false }
    }

    /// If it is not, a wave has to pass again: one that starts from [`latest_start`](Self::latest_start) or earlier.
    pub(super) fn is_done(&self) -> bool {
        self.is_done
    }

    /// Takes in where a census ended, which is all that it takes to list some plies.
    pub(super) fn learn(&mut self, last_ply: u32) -> Result<()> {
        if self.listing.which == Listed::Farthest {
            self.listing.which = Listed::Ply(last_ply);
        }
        match self.listing.which {
            Listed::Ply(0) if !self.is_done => {
                let (to_play, position) = (self.puzzle.rule().to_play_after(0), self.puzzle.start().clone());
                self.is_done = true;
                (self.listing.take)(&Sighting { ply: Some(0), to_play, position })?;
            }
            Listed::Ply(ply) if ply > last_ply => self.is_done = true,
            _ => {}
        }
        Ok(())
    }

    /// How far a wave must go.
    pub(super) fn last_ply(&self) -> u32 {
        if let Listed::Ply(ply) = self.listing.which { ply } else { u32::MAX }
    }

    /// The first level after a checkpoint rebuilds a whole array, so its gains are not just the new ones.
    pub(super) fn latest_start(&self) -> u32 {
        self.last_ply().saturating_sub(2)
    }

    pub(super) fn before_level(&self, wave: &mut Wave, plan: &Plan) {
        let most_bytes = match self.listing.which {
            _ if self.is_done || !wave.gains_only_news() => return,
            Listed::Farthest => {
                wave.engine.tuning.farthest_bytes.unwrap_or((plan.array_bytes / FARTHEST_SHARE).max(SMALL_BYTES))
            }
            Listed::Ply(ply) if ply == wave.tally.ply() + 1 => u64::MAX,
            _ => return,
        };
        // Two levels are held at once, each in a buffer that doubles.
        let memory = self.context.memory.saturating_sub(plan.cost.memory) / 4;
        let folder = self.context.work_dir.clone().unwrap_or_else(std::env::temp_dir);
        wave.gains = Some(Gains::new(most_bytes, memory, folder));
    }

    pub(super) fn after_level(&mut self, wave: &mut Wave) -> Result<()> {
        let (ply, is_free) = (wave.tally.ply(), self.puzzle.rule() == Rule::Free);
        let gains = wave.gains.take().filter(Gains::is_whole);
        // Under the free rule a level gains its own configurations and those of the ply before, which the other array has.
        match (self.listing.which, wave.tally.exhausted) {
            (Listed::Farthest, false) => self.last_gains = gains,
            (Listed::Farthest, true) => {
                let gains = if is_free { gains } else { self.last_gains.take() };
                gains.map(|gains| self.list_gains(wave, ply, gains.into_reader()?, None)).transpose()?;
            }
            (Listed::Ply(_), false) => {
                let older = is_free.then_some(1 - wave.array());
                gains.map(|gains| self.list_gains(wave, ply, gains.into_reader()?, older)).transpose()?;
            }
            (Listed::Unreachable, true) => self.list_unreachable(wave)?,
            (Listed::Ply(_), true) | (Listed::Unreachable, false) => {}
        }
        Ok(())
    }

    /// Lists what was gained, less what the array `older` has.
    fn list_gains(&mut self, wave: &Wave, ply: u32, mut gains: GainsReader, older: Option<usize>) -> Result<()> {
        self.is_done = true;
        let chunks = gains.chunks().collect::<Vec<_>>();
        let read = |chunk, blocks: &mut [u64]| {
            gains.add_to(chunk, blocks)?;
            older.map_or(Ok(()), |array| remove_reached(wave, array, chunk, blocks))
        };
        self.list(&wave.tables.layout, (Some(ply), ply), chunks, read).map(drop)
    }

    fn list_unreachable(&mut self, wave: &Wave) -> Result<()> {
        self.is_done = true;
        for turn in 0..self.puzzle.rule().turns() {
            let read = |chunk, blocks: &mut [u64]| {
                blocks.iter_mut().zip(wave.tables.full_block.iter().cycle()).for_each(|(word, full)| *word = *full);
                remove_reached(wave, turn as usize, chunk, blocks)
            };
            if !self.list(&wave.tables.layout, (None, turn), 0..wave.tables.layout.chunks(), read)? {
                break;
            }
        }
        Ok(())
    }

    /// Lists the bits that `read` sets in the blocks of these chunks. Says whether more are wanted.
    fn list(
        &self,
        layout: &Layout,
        (ply, turn): (Option<u32>, u32),
        chunks: impl IntoIterator<Item = usize>,
        mut read: impl FnMut(usize, &mut [u64]) -> Result<()>,
    ) -> Result<bool> {
        let (geometry, stride, to_play) =
            (&layout.geometry, layout.shape.stride, self.puzzle.rule().to_play_after(turn));
        let both = |chunk| {
            [layout.high(chunk)]
                .into_iter()
                .chain(layout.is_doubled(chunk).then(|| geometry.mirrored(layout.high(chunk))))
                .map(move |high| (high, chunk))
        };
        let mut highs: Vec<(u64, usize)> = chunks.into_iter().flat_map(both).collect();
        highs.sort_unstable();
        highs.dedup();
        let (mut blocks, mut found) = (Vec::new(), Vec::<Pieces>::new());
        for (high, chunk) in highs {
            self.context.stop.check()?;
            let (lows, is_image) = (layout.lows(layout.low_count(chunk)), high != layout.high(chunk));
            blocks.clear();
            blocks.resize(lows.len() * stride, 0);
            read(chunk, &mut blocks)?;
            for &low in lows {
                let block = layout.block(if is_image { geometry.mirrored(low.into()) } else { low.into() }).into();
                let words = blocks[block * stride..][..stride].iter().enumerate();
                let colourings = words.flat_map(|(word, &bits)| members(bits).map(move |bit| 64 * word + bit));
                found.extend(colourings.map(|colouring| layout.pieces(Address { chunk, block, colouring })));
                if is_image {
                    found.iter_mut().for_each(|pieces| *pieces = geometry.mirror_image(*pieces));
                    found.sort_unstable_by_key(|pieces| pieces.white);
                }
                for pieces in found.drain(..) {
                    if !(self.listing.take)(&Sighting { ply, to_play, position: geometry.position(pieces) })? {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }
}

/// Clears the bits of a chunk's blocks that an array has.
fn remove_reached(wave: &Wave, array: usize, chunk: usize, blocks: &mut [u64]) -> Result<()> {
    let mut reached = vec![0; blocks.len()];
    wave.store.copy(array, wave.tables.layout.words(chunk).end - blocks.len(), &mut reached)?;
    blocks.iter_mut().zip(reached).for_each(|(word, reached)| *word &= !reached);
    Ok(())
}
