//! The distance from one state to all others, and the shortest paths that follow from it. A parity argument rules out
//! half of all states without a search.

use std::collections::VecDeque;

use num_bigint::BigUint;
use rookswap::{Error, Result, Square};
use rustc_hash::FxHashMap;

use super::{Die, Ground, Orientation, Roll};

const UNREACHED: u32 = u32::MAX;

/// One shortest path, and how many there are.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Route {
    pub(crate) rolls: Vec<Roll>,
    /// From the start to the goal, both included.
    pub(crate) squares: Vec<Square>,
    pub(crate) end: Orientation,
    pub(crate) solutions: BigUint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    /// No board of any shape has a path.
    Parity,
    /// The search was exhausted, and reached the square in this many other orientations.
    Exhausted { other_orientations: usize },
}

/// A finished search: every state that the die can reach has its distance.
pub(crate) struct RollCounts<'a> {
    floor: &'a Ground,
    die: &'a Die,
    start: State,
    parity: Option<Parity>,
    distances: Vec<u32>,
}

impl<'a> RollCounts<'a> {
    pub(crate) fn run(floor: &'a Ground, die: &'a Die, square: Square, orientation: Orientation) -> Result<Self> {
        floor.check_standing("start", square)?;
        let start = State { square, orientation };
        let distances = vec![UNREACHED; floor.board().area() * die.orientations().len()];
        let mut search = Self { floor, die, start, parity: Parity::prove(die), distances };
        let (mut queue, first) = (VecDeque::from([start]), search.index(start));
        search.distances[first] = 0;
        while let Some(state) = queue.pop_front() {
            let distance = search.distances[search.index(state)] + 1;
            for roll in Roll::ALL {
                if let Some(next) = search.after(state, roll)
                    && let index = search.index(next)
                    && search.distances[index] == UNREACHED
                {
                    search.distances[index] = distance;
                    queue.push_back(next);
                }
            }
        }
        Ok(search)
    }

    /// The squares that are not holes, times the orientations.
    pub(crate) fn states(&self) -> usize {
        self.floor.board().squares().filter(|&square| !self.floor.is_hole(square)).count()
            * self.die.orientations().len()
    }

    pub(crate) fn reachable(&self) -> usize {
        self.distances.iter().filter(|&&distance| distance != UNREACHED).count()
    }

    /// The fewest rolls that leave the die on `square` in one of `ends`, or why none do.
    pub(crate) fn rolls_to(&self, square: Square, ends: &[Orientation]) -> Result<Result<u32, Reason>> {
        let goals = || ends.iter().map(|&orientation| State { square, orientation });
        let forbidden =
            self.parity.as_ref().is_some_and(|parity| goals().all(|goal| parity.separates(self.start, goal)));
        match (goals().filter_map(|goal| self.distance(goal)).min(), forbidden) {
            (Some(rolls), false) => Ok(Ok(rolls)),
            (Some(_), true) => Err(Error::Contradiction(format!("the search reached {square}, which parity forbids"))),
            (None, true) => Ok(Err(Reason::Parity)),
            (None, false) => {
                let reached =
                    self.die.orientations().filter_map(|orientation| self.distance(State { square, orientation }));
                Ok(Err(Reason::Exhausted { other_orientations: reached.count() }))
            }
        }
    }

    pub(crate) fn solve(&self, square: Square, ends: &[Orientation]) -> Result<Result<Route, Reason>> {
        self.floor.check_standing("goal", square)?;
        let rolls = match self.rolls_to(square, ends)? {
            Ok(rolls) => rolls,
            Err(reason) => return Ok(Err(reason)),
        };
        let goals = ends.iter().map(|&orientation| State { square, orientation });
        let goals: Vec<State> = goals.filter(|&goal| self.distance(goal) == Some(rolls)).collect();
        let mut route = Route {
            rolls: Vec::new(),
            squares: vec![square],
            end: goals[0].orientation,
            solutions: self.count_paths(&goals, rolls),
        };
        let mut state = goals[0];
        while let Some((before, roll)) = self.steps_into(state).next() {
            route.rolls.push(roll);
            route.squares.push(before.square);
            state = before;
        }
        route.rolls.reverse();
        route.squares.reverse();
        Ok(Ok(route))
    }

    /// Counts back from the goals, so that big numbers are held for one level only, and only on shortest paths.
    fn count_paths(&self, goals: &[State], rolls: u32) -> BigUint {
        let mut level: FxHashMap<State, BigUint> = goals.iter().map(|&goal| (goal, 1u32.into())).collect();
        for _ in 0..rolls {
            for (state, paths) in std::mem::take(&mut level) {
                for (before, _) in self.steps_into(state) {
                    *level.entry(before).or_default() += &paths;
                }
            }
        }
        level.into_values().sum()
    }

    /// The last steps of the shortest paths to `state`, which was reached.
    fn steps_into(&self, state: State) -> impl Iterator<Item = (State, Roll)> {
        let distance = self.distances[self.index(state)];
        Roll::ALL.into_iter().filter_map(move |roll| {
            let before = self.after(state, roll.reverse())?;
            (self.distance(before)? + 1 == distance).then_some((before, roll))
        })
    }

    fn after(&self, state: State, roll: Roll) -> Option<State> {
        let square = self.floor.after(state.square, roll)?;
        Some(State { square, orientation: self.die.after(state.orientation, roll) })
    }

    fn distance(&self, state: State) -> Option<u32> {
        Some(self.distances[self.index(state)]).filter(|&distance| distance != UNREACHED)
    }

    fn index(&self, state: State) -> usize {
        self.floor.board().index(state.square) * self.die.orientations().len() + state.orientation.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct State {
    pub(super) square: Square,
    pub(super) orientation: Orientation,
}

/// A division of the orientations into two equal sets, such that every roll changes both the set and the colour of the
/// die's square. So whether the two match never changes.
pub(super) struct Parity {
    in_second_set: Vec<bool>,
}

impl Parity {
    /// Finds the division and checks it against every roll from every orientation. `None` if there is none.
    pub(super) fn prove(die: &Die) -> Option<Self> {
        let mut in_second_set = vec![false; die.orientations().len()];
        let rolls = || die.orientations().flat_map(|from| Roll::ALL.map(|roll| (from.0, die.after(from, roll).0)));
        // Each orientation but the first was found from an earlier one, so its set is settled before it is read.
        for (from, to) in rolls().filter(|(from, to)| from < to) {
            in_second_set[to] = !in_second_set[from];
        }
        let changes_set = rolls().all(|(from, to)| in_second_set[from] != in_second_set[to]);
        let changes_colour = Roll::ALL.map(Roll::step).iter().all(|(up, right)| (up + right) % 2 != 0);
        let is_even_split = 2 * in_second_set.iter().filter(|&&second| second).count() == in_second_set.len();
        (changes_set && changes_colour && is_even_split).then_some(Self { in_second_set })
    }

    /// Whether no path on any board can join the two states.
    pub(super) fn separates(&self, one: State, other: State) -> bool {
        self.invariant(one) != self.invariant(other)
    }

    fn invariant(&self, State { square, orientation }: State) -> bool {
        self.in_second_set[orientation.0] == (square.row() + square.col()).is_multiple_of(2)
    }
}
