//! Every level of a search, kept so that lines can be traced back from the goal.

use super::Engine;
use super::layout::Layout;
use super::plan::Plan;
use super::search::Search;
use super::tally::Question;
use crate::error::{Error, Result};
use crate::puzzle::{Puzzle, Side};
use crate::system::control::Context;
use crate::system::storage::mapping::{WordFile, Words};

enum Shelf {
    Memory(Words),
    Disk(WordFile),
}

/// R(0), R(1), ... up to the ply that reaches the goal, one after another.
pub(crate) struct Layers {
    layout: Layout,
    plies: u32,
    layer_words: usize,
    shelf: Shelf,
}

impl Layers {
    /// Searches until the goal is reached with `to_play` to play (either side for `None`). `None`: it never is.
    pub(crate) fn search(puzzle: &Puzzle, to_play: Option<Side>, context: &Context) -> Result<Option<Self>> {
        // The length comes first, with checkpoints and often from half the depth. It says how much room to take.
        let engine = Engine::default();
        let answer = engine.run(puzzle, Question::Shortest, context)?.completed()?.answer;
        let Some(plies) = to_play.and_then(|side| answer.leaving(side)).unwrap_or(answer.plies()).value() else {
            return Ok(None);
        };

        let plan = Plan::new(&engine, puzzle, Question::Census, context, None)?;
        let bytes = plan.array_bytes.saturating_mul(u64::from(plies) + 1);
        let (words, needed) = ((bytes / 8) as usize, plan.cost.memory.saturating_add(bytes));
        let mut shelf = match &context.work_dir {
            _ if needed <= context.memory => Shelf::Memory(Words::zeroed(words)?),
            Some(folder) => Shelf::Disk(WordFile::zeroed(folder, words)?),
            None => return Err(Error::over_budget(needed, context.memory)),
        };
        let layer_words = words / (plies as usize + 1);

        let mut search = Search::new(&engine, puzzle, Question::Census, &plan, context)?;
        context.progress.begin(&format!("{} tracing", puzzle.title()), Some(plies));
        let filled = (0..=plies as usize).try_for_each(|ply| {
            if ply == 0 { search.begin() } else { search.step() }?;
            search.store.own().try_for_each(|bucket| {
                let start = ply * layer_words + search.tables.buckets.words(bucket).start;
                search.store.read(ply % 2, bucket, &mut |words| shelf.write(start, words))
            })
        });
        context.progress.end();
        filled.map(|()| Some(Self { layout: search.tables.layout, plies, layer_words, shelf }))
    }

    /// The length of a shortest line.
    pub(crate) fn plies(&self) -> u32 {
        self.plies
    }

    /// The memory that it holds.
    pub(crate) fn bytes(&self) -> u64 {
        match &self.shelf {
            Shelf::Memory(words) => size_of_val(&words[..]) as u64,
            Shelf::Disk(_) => 0,
        }
    }

    /// Whether the position is at most `ply` plies from the start, with the side to play that `ply` implies.
    /// Bit `row * cols + col` of a mask is a square.
    pub(crate) fn contains(&self, ply: u32, white: u64, black: u64) -> Result<bool> {
        let address = self.layout.address(self.layout.geometry.without_holes(white, black));
        let (word, bit) = self.layout.bit(address);
        let word = ply as usize * self.layer_words + self.layout.words(address.chunk).start + word;
        Ok(self.shelf.read(word)? & bit != 0)
    }
}

impl Shelf {
    fn write(&mut self, start: usize, words: &[u64]) -> Result<()> {
        match self {
            Self::Memory(all) => all[start..][..words.len()].copy_from_slice(words),
            Self::Disk(file) => file.write(start, words)?,
        }
        Ok(())
    }

    fn read(&self, index: usize) -> Result<u64> {
        let mut word = [0];
        match self {
            Self::Memory(all) => word[0] = all[index],
            Self::Disk(file) => file.read(index, &mut word)?,
        }
        Ok(word[0])
    }
}
