//! The level loop, for arrays in memory, on disk or spread over a team.

use std::sync::atomic::Ordering::Relaxed;

use super::chunk::{Changes, Chunk};
use super::engine::Engine;
use super::gains::Gains;
use super::layout::Layout;
use super::level::{Advance, Harvest, Watch};
use super::meeting::Meeting;
use super::plan::{Home, Plan};
use super::tables::Tables;
use super::tally::{Aim, Purpose, Tally};
use crate::error::{Error, Result};
use crate::puzzle::answer::Length;
use crate::puzzle::{Puzzle, Rule};
use crate::system::control::{self, Context};
use crate::system::storage::snapshot::{Slots, Snapshot};
use crate::system::storage::{DiskStore, MemoryStore, Store, Traffic};

/// R(d) lives in array `d % 2`. Between levels, and after a failed one, the last finished array is whole.
pub(super) struct Wave<'a> {
    pub(super) engine: &'a Engine<'a>,
    puzzle: &'a Puzzle,
    aim: Aim,
    half_depth: bool,
    context: &'a Context<'a>,
    pub(super) tables: Tables,
    pub(super) store: Box<dyn Store + 'a>,
    pub(super) tally: Tally,
    /// Where the next level is to record what it adds.
    pub(super) gains: Option<Gains>,
    /// The next level is the first after a checkpoint.
    is_rebuilding: bool,
    /// What the last level changed.
    changes: Changes,
    /// The configurations in each array, with the fold undone.
    populations: [u64; 2],
}

impl<'a> Wave<'a> {
    /// A search whose arrays are still empty: `begin` or `resume` it.
    pub(super) fn new(
        engine: &'a Engine,
        puzzle: &'a Puzzle,
        aim: Aim,
        plan: &Plan,
        context: &'a Context,
    ) -> Result<Self> {
        let tables =
            Tables::new(Layout::new(plan.geometry.clone(), plan.shape.clone()), plan.bucket_words, engine.kernel)?;
        let buckets = tables.buckets.clone();
        let store: Box<dyn Store> = match (plan.home, &context.work_dir) {
            (Home::Disk { window_words }, Some(folder)) => Box::new(DiskStore::new(buckets, folder, window_words)?),
            (Home::Disk { .. }, None) => unreachable!("only a plan with a work folder spills"),
            (Home::Memory { inbox_words }, _) => Box::new(MemoryStore::new(buckets, engine.team, inbox_words)?),
        };
        let (tally, changes) = (Tally::at_start(puzzle), Changes::none(tables.layout.chunks()));
        let (half_depth, populations) = (plan.half_depth, [0; 2]);
        Ok(Self {
            engine,
            puzzle,
            aim,
            half_depth,
            context,
            tables,
            store,
            tally,
            gains: None,
            is_rebuilding: false,
            changes,
            populations,
        })
    }

    pub(super) fn array(&self) -> usize {
        self.tally.ply() as usize % 2
    }

    pub(super) fn begin(&mut self) -> Result<()> {
        self.changes.add(self.tables.layout.address(self.tables.layout.geometry.start).chunk);
        self.place_start()
    }

    fn place_start(&mut self) -> Result<()> {
        let Tables { layout, buckets, .. } = &self.tables;
        let start = layout.address(layout.geometry.start);
        let (chunk_words, (word, bit)) = (layout.words(start.chunk), layout.bit(start));
        let bucket = buckets.holding(chunk_words.start);
        self.populations[0] = 1;
        if !self.store.own().contains(&bucket) {
            return Ok(());
        }
        self.store.fill(0, bucket, &mut |words| {
            let words = &mut words[chunk_words.start - buckets.words(bucket).start..][..chunk_words.len()];
            words[word] = bit;
            Chunk::new_mut(&layout.shape, layout.low_count(start.chunk), words).rebuild_header(&layout.shape);
            Ok(())
        })
    }

    /// Takes up R(d) from a snapshot. With all of it marked as changed, the next level rebuilds the other array.
    /// Returns whether the snapshot holds as many configurations as the tally says.
    pub(super) fn resume(&mut self, tally: Tally, slots: &Slots, snapshot: &Snapshot) -> Result<bool> {
        (self.tally, self.is_rebuilding) = (tally, true);
        let (array, stop) = (self.array(), &self.context.stop);
        let (Self { tables, changes, store, .. }, mut population) = (&mut *self, [0]);
        let layout = &tables.layout;
        let count = |chunk, words: &mut [u64], _: &mut _| {
            let bits = Chunk::new_mut(&layout.shape, layout.low_count(chunk), words).rebuild_header(&layout.shape);
            if bits > 0 {
                changes.add(chunk);
            }
            bits << u32::from(layout.is_doubled(chunk))
        };
        let loaded = slots.load(snapshot, (store.as_mut(), array), &tables.buckets, &mut |bucket, words| {
            population[0] += tables.sum_over_chunks(&(bucket..bucket + 1), words, || true, count, |_| {}).unwrap_or(0);
            stop.check()
        });
        if !matches!(loaded, Err(Error::Stopped(_))) {
            loaded?;
        }
        self.engine.team.check(stop)?;
        self.engine.team.sum(&mut population);
        self.changes.share(self.engine.team);
        self.populations[array] = population[0];
        // No move need lead back to the start.
        if array == 1 && self.puzzle.rule() == Rule::Alternating {
            self.place_start()?;
        }
        Ok(population[0] == self.tally.counted(self.tally.ply(), self.puzzle.rule()))
    }

    pub(super) fn is_done(&self) -> bool {
        self.tally.meets(self.aim, self.puzzle)
    }

    /// Whether a later wave could have use for this one's array.
    pub(super) fn could_go_on(&self) -> bool {
        self.aim.purpose() == Purpose::Census && !self.tally.exhausted
    }

    pub(super) fn gains_only_news(&self) -> bool {
        !self.is_rebuilding
    }

    /// Whether the last level added to a bucket.
    pub(super) fn has_changed(&self, bucket: usize) -> bool {
        self.changes.has_any(self.tables.chunks_of(&(bucket..bucket + 1)))
    }

    /// Searches one ply further. After an error the tally still stands, but the search cannot go on.
    pub(super) fn step(&mut self) -> Result<()> {
        let (ply, rule) = (self.tally.ply() + 1, self.puzzle.rule());
        let length = if self.half_depth { 2 * ply } else { ply };
        self.context.progress.begin_level(ply, self.tables.buckets.span(&self.store.own()).len() as u64);
        let (Harvest { changes, gained, spotted, met }, Traffic { bytes_in, bytes_out }) = self.passes(ply, length)?;
        let mut totals =
            [gained.into_inner(), spotted.into_inner().into(), met.into_inner().into(), bytes_in, bytes_out];
        self.engine.team.sum(&mut totals);
        let [gained, spotted, met, bytes_in, bytes_out] = totals;

        self.tally.note_lines(length, spotted > 0, met > 0);
        // A level that answers the question may have been left half done, and then has no count.
        if self.is_done() {
            return Ok(());
        }
        (self.changes, self.is_rebuilding) = (changes, false);
        self.populations[ply as usize % 2] += gained;
        let count = self.populations[ply as usize % 2] - self.tally.counted(ply, rule);
        self.tally.exhausted = count == 0;
        self.tally.counts.extend((count > 0).then_some(count));
        self.context.progress.end_level(control::Level { ply, count, bytes_in, bytes_out });
        Ok(())
    }

    /// Builds R(`ply`), and looks for the lines of `length` plies, and at half depth of one fewer, that it shows.
    fn passes(&mut self, ply: u32, length: u32) -> Result<(Harvest, Traffic)> {
        let Self { engine, puzzle, aim, half_depth, context, ref tables, ref tally, ref changes, .. } = *self;
        let (team, stop, rule, target) = (engine.team, &context.stop, puzzle.rule(), ply as usize % 2);
        let watch = match (tally.is_open(length, puzzle), half_depth) {
            (false, _) => Watch::Nothing,
            (true, true) => Watch::Opposites,
            (true, false) => Watch::Goal(tables.layout.address(tables.layout.geometry.goal)),
        };
        let seeks_odd = half_depth && tally.is_open(length - 1, puzzle);
        let in_one_pass = self.store.shows_all_at_once();

        let mut outcome = Harvest::new(tables.layout.chunks());
        let is_answered = || {
            let (spotted, met) = (outcome.spotted.load(Relaxed), outcome.met.load(Relaxed));
            // Under the free rule an even line is the answer only if there is no shorter odd one.
            let ends_it = spotted && !(seeks_odd && rule == Rule::Free) || met;
            // Half a level says nothing of the length that it has not found, so none may be left open.
            ends_it
                && aim.purpose() == Purpose::Shortest
                && tally.clone().note_lines(length, spotted, met).answer(puzzle).settles(Length::under(rule))
        };
        let meeting =
            Meeting { tables, source_changes: changes, target_changes: &outcome.changes, stop, met: &outcome.met };
        let level = Advance {
            tables,
            movers: rule.movers(ply - 1),
            safe: puzzle.is_safe(),
            sift: engine.tuning.sift_plies.map(|plies| plies >> (ply % 64) & 1 == 1),
            watch,
            gains: self.gains.as_ref(),
            meeting: (seeks_odd && in_one_pass).then_some(&meeting),
            is_answered: &is_answered,
            source_changes: changes,
            stop,
            progress: context.progress,
            outcome: &outcome,
        };
        let mut traffic = self.store.pass(target, &level)?;
        team.check(stop)?;
        outcome.changes.share(team);

        if seeks_odd && !in_one_pass {
            let meeting =
                Meeting { tables, source_changes: changes, target_changes: &outcome.changes, stop, met: &outcome.met };
            let more = self.store.pass(target, &meeting)?;
            traffic.bytes_in += more.bytes_in;
            traffic.bytes_out += more.bytes_out;
            team.check(stop)?;
        }
        Ok((outcome, traffic))
    }
}
