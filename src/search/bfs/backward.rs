//! A search from the goal that takes moves back, white's first, and ranks the configurations that each level adds.

use std::collections::VecDeque;

use super::BfsSolver;
use super::kernel::rows::lanes_of;
use super::layers::room_beside;
use super::layout::{LevelReader, NewRow, SavedArrays};
use super::level_loop::{Bfs, BfsState, StopAt};
use super::masks::{Bitboards, MaskGraph, Numbering, Renumbering, Symmetry};
use super::plan::{Plan, PlanInputs};
use super::run::SCRATCH;
use crate::error::Result;
use crate::puzzle::{Board, Piece, Puzzle, Side, Square};
use crate::ranking::partitions::{Partitions, SecondSets};
use crate::search::solver::Cost;
use crate::system::control::Context;
use crate::system::storage::{FilePrefix, SpillMap};

const TO_THE_END: StopAt = StopAt::Ply(u32::MAX);

/// An order of a puzzle's squares and of its sorts, by which its positions are ranked.
#[derive(Clone)]
pub(in crate::search) struct Frame {
    pub(in crate::search) squares: Vec<Square>,
    pub(in crate::search) sorts: Vec<Piece>,
    pub(in crate::search) ranking: Partitions,
}

impl Frame {
    /// One in which a row of tiles has ranks near each other, if `side` has just moved. Saved distances depend on it.
    pub(in crate::search) fn new(puzzle: &Puzzle, side: Side) -> Result<Self> {
        let MaskGraph { open: squares, mut sorts, .. } = MaskGraph::new(puzzle, Numbering::Outwards)?;
        sorts.sort_by_key(|sort| sort.piece.side != side);
        let ranking = Partitions::new(squares.len(), sorts.iter().map(|sort| sort.count));
        Ok(Self { squares, sorts: sorts.iter().map(|sort| sort.piece).collect(), ranking })
    }

    /// The one that gives each position's rank to that position upside down, with the colours exchanged.
    pub(in crate::search) fn for_the_other_side(&self, board: Board) -> Self {
        Self {
            squares: self.squares.iter().map(|&square| board.flipped(square)).collect(),
            sorts: self.sorts.iter().map(|piece| piece.opposite()).collect(),
            ranking: self.ranking.clone(),
        }
    }
}

pub(in crate::search) struct BackwardPlan<'a>(Plan<'a>);

impl<'a> BackwardPlan<'a> {
    /// The puzzle must start at its goal, unless that has open squares. The levels that are kept take at most what
    /// the search leaves of the budget, and `cost` has them too.
    pub(in crate::search) fn new(solver: &'a BfsSolver, puzzle: &'a Puzzle, context: &'a Context) -> Result<Self> {
        let inputs = PlanInputs { keeps_levels: true, is_backward: true, ..PlanInputs::default() };
        Plan::new(solver, puzzle, TO_THE_END, context, &inputs).map(Self)
    }

    pub(in crate::search) fn cost(&self) -> Cost {
        let Plan { cost, period, needs, .. } = &self.0;
        Cost { memory: cost.memory + u64::from(period + 1) * needs.level_bytes, ..*cost }
    }

    pub(in crate::search) fn last_ply(&self) -> u32 {
        self.0.last_ply
    }
}

pub(in crate::search) struct Backward<'a> {
    plan: &'a Plan<'a>,
    bfs: Bfs<'a>,
    /// The last levels, each with its ply.
    levels: VecDeque<(u32, SpillMap)>,
}

impl<'a> Backward<'a> {
    /// Searches that run side by side need a `number` each.
    pub(in crate::search) fn new(BackwardPlan(plan): &'a BackwardPlan, number: usize) -> Result<Self> {
        let (name, folder) = (format!("{SCRATCH}-{number}"), plan.setup.context.work_dir.clone());
        let prefix = folder.map(|folder| FilePrefix { folder, name, is_copy: false });
        let state = BfsState { watches_goal: false, ..BfsState::at_start(plan.setup.puzzle) };
        Ok(Self { plan, bfs: Bfs::new(plan, TO_THE_END, prefix, (&SavedArrays::default(), state))?, levels: [].into() })
    }

    /// Goes on to a later ply, or stays at the first. `None` if that adds nothing.
    pub(in crate::search) fn level(&mut self, ply: u32) -> Result<Option<NewLevel<'_>>> {
        let (context, Self { plan, bfs, levels }) = (self.plan.setup.context, self);
        while !bfs.state.exhausted {
            let at = bfs.state.ply();
            levels.retain(|level| level.0 + plan.period >= ply);
            if at + plan.period >= ply && levels.back().is_none_or(|level| level.0 < at) {
                let ((memory, disk), shares) = (room_beside(plan, context), u64::from(plan.period + 1));
                let mut level = SpillMap::new(memory / shares, disk.map(|(folder, space)| (folder, space / shares)));
                bfs.passes.snapshot(&*bfs.reader, &mut level)?;
                levels.push_back((at, level));
            }
            if at == ply {
                let older = levels.front().filter(|level| level.0 + plan.period == ply).map(|level| &level.1);
                return Ok(levels.back().map(|(_, newer)| NewLevel { reader: &*bfs.reader, ply, newer, older }));
            }
            while !bfs.step(&context.stop, None)? {
                context.stop.check().and_then(|()| bfs.passes.exchange.check_room())?;
            }
        }
        Ok(None)
    }
}

/// The configurations that have a line of so many plies which ends with white's move, and no shorter such line.
pub(in crate::search) struct NewLevel<'a> {
    reader: &'a dyn LevelReader,
    ply: u32,
    newer: &'a SpillMap,
    older: Option<&'a SpillMap>,
}

impl NewLevel<'_> {
    /// Those that may have any.
    pub(in crate::search) fn parts(&self) -> Vec<usize> {
        let was_full = |part| self.older.is_some_and(|older| older.is_zero_length(part));
        (0..self.reader.parts(self.ply)).filter(|&part| self.newer.has(part) && !was_full(part)).collect()
    }

    pub(in crate::search) fn ranker<'f>(&self, frame: &'f Frame) -> Ranker<'f> {
        let masks = self.reader.masks();
        let renumbering = |symmetry| {
            let image = |bit: usize| masks.image(symmetry, 1 << bit);
            let place = |image| frame.squares.iter().position(|&square| image != 0 && square == masks.square(image));
            Renumbering::new(
                &(0..masks.squares).map(|bit| place(image(bit)).map_or(0, |at| 1 << at)).collect::<Vec<_>>(),
            )
        };
        let sorts = frame.sorts.iter().filter_map(|piece| masks.sorts.iter().find(|sort| sort.piece == *piece));
        Ranker {
            ranking: &frame.ranking,
            sorts: sorts.map(|sort| masks.placed((0..u64::BITS as usize).map(|bit| (bit, sort.symbol)))).collect(),
            images: [Symmetry::Identity, Symmetry::Mirror].map(renumbering),
        }
    }

    /// Hands `take` the rank of each of a part's configurations, and sums what it gives.
    pub(in crate::search) fn sum(&self, part: usize, ranker: &Ranker, take: impl Fn(u64) -> u64 + Copy) -> Result<u64> {
        let newer = self.newer.get(part)?.unwrap_or_default();
        let older = self.older.map_or(Ok(None), |level| level.get(part))?;
        let (older, mut rankers, mut sum) = (older.as_deref(), Vec::new(), 0);
        self.reader.each_new_row(
            self.ply,
            part,
            &newer,
            older.as_slice(),
            &mut |NewRow { own, lanes, bits, is_folded }| {
                for image in 0..1 + usize::from(is_folded) {
                    if rankers.len() == image {
                        rankers.push(ranker.of_lanes(lanes, image));
                    }
                    let mut own = ranker.sets(&own, image);
                    sum += match &mut rankers[image] {
                        LaneRanker::Seconds(seconds) => {
                            seconds.put_beside(own.next().unwrap_or(0));
                            seconds.sum(lanes_of(bits), take)
                        }
                        LaneRanker::Sets(sets) => {
                            let own: Vec<_> = own.collect();
                            let sets = |lane: usize| own.iter().zip(&sets[own.len() * lane..]).map(|(a, b)| a | b);
                            lanes_of(bits).map(|lane| take(ranker.ranking.rank(sets(lane)))).sum()
                        }
                    };
                }
            },
        );
        Ok(sum)
    }
}

/// What the lanes of one part add to its rows.
enum LaneRanker {
    /// All of the second sort and nothing else, as in tiles.
    Seconds(Box<SecondSets>),
    /// For each lane, a set of each sort.
    Sets(Vec<u64>),
}

/// From a search's masks to the sets of a frame.
pub(in crate::search) struct Ranker<'a> {
    ranking: &'a Partitions,
    /// Each of the frame's sorts, on every square.
    sorts: Vec<Bitboards>,
    /// For a position, and for its mirror image.
    images: [Renumbering; 2],
}

impl Ranker<'_> {
    fn of_lanes(&self, lanes: &[Bitboards], image: usize) -> LaneRanker {
        let mut sets = Vec::with_capacity(lanes.len() * self.sorts.len());
        lanes.iter().for_each(|lane| sets.extend(self.sets(lane, image)));
        let pairs = sets.as_chunks::<2>().0;
        let lacks_first = self.sorts.len() == 2 && pairs.iter().all(|pair| pair[0] == 0);
        let seconds = lacks_first.then(|| self.ranking.second_sets(pairs.iter().map(|pair| pair[1]))).flatten();
        seconds.map_or(LaneRanker::Sets(sets), |seconds| LaneRanker::Seconds(seconds.into()))
    }

    fn sets(&self, pieces: &Bitboards, image: usize) -> impl Iterator<Item = u64> {
        self.sorts.iter().map(move |sort| {
            let of_side = pieces.white & sort.white | pieces.black & sort.black;
            let set = pieces.sorts.iter().zip(sort.sorts).fold(of_side, |set, (digit, wanted)| set & !(digit ^ wanted));
            if set == 0 { 0 } else { self.images[image].of(set) }
        })
    }
}
