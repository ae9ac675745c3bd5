//! The checker's search for small puzzles: no bounds, a bit for each configuration, and from both ends.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use indicatif::{HumanCount, HumanDuration};
use num_traits::ToPrimitive;
use rayon::prelude::*;

use crate::error::Result;
use crate::puzzle::answer::Length;
use crate::puzzle::{Cell, Piece, Position, Puzzle, Square};
use crate::system::control::{Context, Level};

const MOST_CONFIGURATIONS: u64 = 1 << 31;
const MOST_SQUARES: usize = 64;
/// More have too many configurations anyway.
const MOST_SORTS: usize = 16;
/// What each end has reached, and its frontier, and one frontier that is being made.
const BIT_ARRAYS: u64 = 5;
const WORDS_PER_TASK: usize = 1 << 10;
/// If the two ends between them reach everything.
const SECONDS_PER_CONFIGURATION: f64 = 4e-7;
const WORTH_A_NOTE: Duration = Duration::from_secs(5);

/// A move from some square: where it ends, and the other squares that must be empty, and taken.
#[derive(Clone, Copy)]
struct Way {
    to: usize,
    empty: u64,
    taken: u64,
}

/// Pieces that are equal.
struct Sort {
    piece: Piece,
    count: usize,
    /// The ways to place them beside the sorts before, and to place those after.
    choices: u64,
    weight: u64,
    /// By square: the moves from it, and those to it, taken back.
    ways: [Vec<Vec<Way>>; 2],
}

/// The squares that have pieces, and the sort on each of those.
#[derive(Clone, Copy)]
struct Placement {
    occupied: u64,
    sorts: [u8; MOST_SQUARES],
}

/// What one end has reached, and what it reached last.
struct End {
    reached: Vec<AtomicU64>,
    frontier: Vec<AtomicU64>,
    count: u64,
}

pub(in crate::proof) struct Exhaustion<'a> {
    puzzle: &'a Puzzle,
    squares: Vec<Square>,
    sorts: Vec<Sort>,
    positions: u64,
    binomials: Box<[[u64; MOST_SQUARES + 1]; MOST_SQUARES + 1]>,
}

fn bits(word: u64) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

impl<'a> Exhaustion<'a> {
    /// The puzzle's configurations, if it is small enough.
    pub(in crate::proof) fn size(puzzle: &Puzzle) -> Option<u64> {
        let squares = puzzle.board().squares().filter(|&at| puzzle.start()[at] != Cell::Hole).count();
        let is_small = squares <= MOST_SQUARES && puzzle.start().sorts().len() <= MOST_SORTS;
        is_small.then(|| puzzle.configurations().to_u64().filter(|&count| count <= MOST_CONFIGURATIONS))?
    }

    /// `None` unless it is small enough, and fits the memory.
    pub(super) fn new(puzzle: &'a Puzzle, memory: u64) -> Option<Self> {
        Self::size(puzzle).filter(|count| BIT_ARRAYS * count / 8 <= memory)?;
        let mut binomials = Box::new([[0; MOST_SQUARES + 1]; MOST_SQUARES + 1]);
        for n in 0..=MOST_SQUARES {
            for k in 0..=n {
                binomials[n][k] = if k == 0 { 1 } else { binomials[n - 1][k - 1] + binomials[n - 1][k] };
            }
        }
        let (board, start) = (puzzle.board(), puzzle.start());
        let squares: Vec<_> = board.squares().filter(|&at| start[at] != Cell::Hole).collect();
        let number = |square: Square| squares.iter().position(|&at| at == square);
        let (mut sorts, mut left) = (Vec::new(), squares.len());
        for piece in start.sorts() {
            let mut ways = [(); 2].map(|()| vec![Vec::new(); squares.len()]);
            for (from, &square) in squares.iter().enumerate() {
                for (hurdle, ray) in puzzle.topology().rays(board, piece, square) {
                    let Some(taken) = hurdle.map_or(Some(0), |at| Some(1 << number(at)?)) else { continue };
                    ray.map_while(number).fold(0, |empty, to| {
                        ways[0][from].push(Way { to, empty, taken });
                        ways[1][to].push(Way { to: from, empty, taken });
                        empty | 1 << to
                    });
                }
            }
            let count = start.pieces().filter(|it| it.1 == piece).count();
            sorts.push(Sort { piece, count, choices: binomials[left][count], weight: 0, ways });
            left -= count;
        }
        let positions = sorts.iter_mut().rev().fold(1, |weight, sort| {
            sort.weight = weight;
            weight * sort.choices
        });
        Some(Self { puzzle, squares, sorts, positions, binomials })
    }

    fn placement(&self, position: &Position) -> Placement {
        let mut placement = Placement { occupied: 0, sorts: [0; MOST_SQUARES] };
        for (at, &square) in self.squares.iter().enumerate() {
            if let Some(sort) = self.sorts.iter().position(|sort| position[square] == Cell::Piece(sort.piece)) {
                (placement.occupied, placement.sorts[at]) = (placement.occupied | 1 << at, sort as u8);
            }
        }
        placement
    }

    /// Each sort is a combination of the squares that the sorts before it leave.
    #[inline]
    fn number(&self, placement: &Placement) -> u64 {
        let (mut number, mut earlier, mut own) = (0, 0u128, [0; MOST_SORTS]);
        for at in bits(placement.occupied) {
            let sort = usize::from(placement.sorts[at]) % MOST_SORTS;
            own[sort] += 1;
            let place = at - usize::from(earlier.to_le_bytes()[sort]);
            number += self.sorts[sort].weight * self.binomials[place][own[sort]];
            // A byte for each sort counts the pieces of the sorts before it.
            earlier += (u128::MAX / 255) << 8 << (8 * sort);
        }
        number
    }

    fn placement_of(&self, number: u64) -> Placement {
        let (mut placement, mut left) = (Placement { occupied: 0, sorts: [0; MOST_SQUARES] }, self.squares.len());
        for (sort, &Sort { count, choices, weight, .. }) in self.sorts.iter().enumerate() {
            let (mut rest, mut to_place, mut place, taken) =
                (number / weight % choices, count, left, placement.occupied);
            for at in (0..self.squares.len()).rev().filter(|at| taken >> at & 1 == 0) {
                place -= 1;
                if to_place > 0 && self.binomials[place][to_place] <= rest {
                    (rest, to_place) = (rest - self.binomials[place][to_place], to_place - 1);
                    (placement.occupied, placement.sorts[at]) = (placement.occupied | 1 << at, sort as u8);
                }
            }
            left -= count;
        }
        placement
    }

    fn sort_at(&self, placement: &Placement, at: usize) -> &Sort {
        &self.sorts[usize::from(placement.sorts[at])]
    }

    /// The squares that a piece gets to or runs into, forwards or back.
    #[inline]
    fn ends(&self, placement: &Placement, from: usize, is_back: bool) -> u64 {
        let (ways, occupied) = (&self.sort_at(placement, from).ways[usize::from(is_back)][from], placement.occupied);
        let is_open = |way: &Way| occupied & way.empty == 0 && occupied & way.taken == way.taken;
        ways.iter().fold(0, |ends, way| ends | u64::from(is_open(way)) << way.to)
    }

    fn is_safe(&self, placement: &Placement) -> bool {
        let side = |at| self.sort_at(placement, at).piece.side;
        let met = |from| bits(self.ends(placement, from, false) & placement.occupied);
        bits(placement.occupied).all(|from| met(from).all(|to| side(to) == side(from)))
    }

    fn meets_goal(&self, placement: &Placement) -> bool {
        let cell = |at| match placement.occupied >> at & 1 {
            0 => Cell::Empty,
            _ => Cell::Piece(self.sort_at(placement, at).piece),
        };
        self.squares
            .iter()
            .enumerate()
            .all(|(at, &square)| self.puzzle.goal().wants(square).is_none_or(|it| it == cell(at)))
    }

    fn no_bits(&self) -> Vec<AtomicU64> {
        (0..(self.positions * u64::from(self.puzzle.rule().turns())).div_ceil(64)).map(|_| AtomicU64::new(0)).collect()
    }

    fn end_at(&self, position: &Position, turn: u32) -> End {
        let index = u64::from(turn) * self.positions + self.number(&self.placement(position));
        let [reached, frontier] = [(); 2].map(|()| self.no_bits());
        [&reached, &frontier].iter().for_each(|words| words[index as usize / 64].store(1 << (index % 64), Relaxed));
        End { reached, frontier, count: 1 }
    }

    /// The plies of a shortest line that `length` admits, if it has at most `most`. The start and the goal are safe.
    pub(super) fn shortest(&self, length: Length, most: u32, context: &Context) -> Result<Option<u32>> {
        let (puzzle, turns) = (self.puzzle, self.puzzle.rule().turns());
        if length.admits(0) && puzzle.is_solved_by(puzzle.start()) {
            return Ok(Some(0));
        }
        let (all, title) = (self.positions * u64::from(turns), format!("checking {} {length}", puzzle.title()));
        let time =
            Duration::from_secs_f64(all as f64 * SECONDS_PER_CONFIGURATION / rayon::current_num_threads() as f64);
        if time > WORTH_A_NOTE {
            let (all, time) = (HumanCount(all), HumanDuration(time));
            context.progress.note(&format!("{title}: the exhaustion of {all} configurations may take {time}"));
        }
        let last_turn = length.round_up(0) % turns;
        let (mut forward, mut back) =
            (self.end_at(puzzle.start(), 0), puzzle.goal().position().map(|it| self.end_at(it, last_turn)));
        let mut search = || {
            let mut spare = self.no_bits();
            for ply in 1..=most {
                context.progress.begin_level(ply, spare.len().div_ceil(WORDS_PER_TASK) as u64);
                let (end, other, is_back) = match &mut back {
                    Some(back) if back.count < forward.count => (back, Some(&forward), true),
                    back => (&mut forward, back.as_ref(), false),
                };
                let is_met = |index: u64, placement: &Placement| match other {
                    Some(other) => other.reached[index as usize / 64].load(Relaxed) >> (index % 64) & 1 == 1,
                    None => index / self.positions == u64::from(last_turn) && self.meets_goal(placement),
                };
                if self.widen((end, &mut spare), is_back, is_met, context)? {
                    return Ok(Some(ply));
                }
                context.progress.end_level(Level { ply, count: end.count, ..Level::default() });
                if end.count == 0 {
                    break;
                }
            }
            Ok(None)
        };
        context.progress.begin(&title, Some(most).filter(|&most| most < u32::MAX));
        let found = search();
        context.progress.end();
        found
    }

    /// Takes an end one ply further, and says whether it has met the other. `next` is empty before and after.
    fn widen(
        &self,
        (end, next): (&mut End, &mut Vec<AtomicU64>),
        is_back: bool,
        is_met: impl Fn(u64, &Placement) -> bool + Sync,
        context: &Context,
    ) -> Result<bool> {
        let (rule, has_met) = (self.puzzle.rule(), AtomicBool::new(false));
        let expand = |index: u64| {
            let (turn, mut placement, mut count) =
                ((index / self.positions) as u32, self.placement_of(index % self.positions), 0);
            let (movers, occupied) = (rule.movers(turn + u32::from(is_back)), placement.occupied);
            for from in bits(occupied) {
                placement.occupied = occupied;
                let may_move = movers.contains(&self.sort_at(&placement, from).piece.side);
                for to in bits(if may_move { self.ends(&placement, from, is_back) & !occupied } else { 0 }) {
                    (placement.occupied, placement.sorts[to]) = (occupied ^ 1 << from | 1 << to, placement.sorts[from]);
                    let index = u64::from((turn + 1) % rule.turns()) * self.positions + self.number(&placement);
                    let (word, bit) = (index as usize / 64, 1 << (index % 64));
                    if end.reached[word].load(Relaxed) & bit == 0
                        && (!self.puzzle.is_safe() || self.is_safe(&placement))
                        && end.reached[word].fetch_or(bit, Relaxed) & bit == 0
                    {
                        next[word].fetch_or(bit, Relaxed);
                        is_met(index, &placement).then(|| has_met.store(true, Relaxed));
                        count += 1;
                    }
                }
            }
            count
        };
        let task = |(task, words): (usize, &mut [AtomicU64])| {
            context.stop.check()?;
            let words = words.iter_mut().map(|word| std::mem::take(word.get_mut())).zip(task * WORDS_PER_TASK..);
            let count: u64 =
                words.flat_map(|(word, at)| bits(word).map(move |bit| (64 * at + bit) as u64)).map(expand).sum();
            context.progress.advance(1);
            Ok(count)
        };
        end.count = end.frontier.par_chunks_mut(WORDS_PER_TASK).enumerate().map(task).sum::<Result<u64>>()?;
        std::mem::swap(&mut end.frontier, next);
        Ok(has_met.into_inner())
    }
}
