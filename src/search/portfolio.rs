//! In which order solvers get a request, and for how long.
//!
//! The bit array's cost is known beforehand. Whether the bound or the hash search will be quick, only trying tells. So
//! those two get slices of growing length, for a share of what the sure way would take, and then that way is taken.

use std::time::Duration;

use super::method::Method;
use super::request::{Request, WHOLE};
use super::solver::Cost;
use crate::puzzle::Puzzle;
use crate::system::control::Context;

/// The first slices are measured in positions, so that which solver wins a small puzzle never depends on the clock.
const EFFORTS: [u64; 3] = [1 << 12, 1 << 15, 1 << 18];
const SECONDS_PER_EFFORT: f64 = 1e-6;
const FIRST_TIMED_SECONDS: f64 = 2.0;
/// The slices that a solver loses then add up to a third of the one that it wins.
const GROWTH: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TimeSlice {
    Effort(u64),
    Time(Duration),
    Unlimited,
}

impl TimeSlice {
    /// The request and the context for this time slice. One that is measured in positions is not worth saving.
    pub(super) fn limit<'c>(self, request: Request, context: &Context<'c>) -> (Request, Context<'c>) {
        match self {
            Self::Effort(effort) => (Request { effort: Some(effort), ..request }, context.without_folder()),
            Self::Time(limit) => (request, context.within(Some(limit))),
            Self::Unlimited => (request, context.clone()),
        }
    }
}

pub(super) struct Portfolio {
    /// Those whose cost is known, in the order to be tried.
    sure: Vec<Method>,
    open_ended: Vec<Method>,
    /// The processor time that one slice may take.
    allowance: f64,
    /// Rounds handed out so far.
    rounds: usize,
}

impl Portfolio {
    /// `has_begun` says that the bit array has a checkpoint, so the others have had their slices in an earlier run.
    pub(super) fn new(
        puzzle: &Puzzle,
        request: &Request,
        costs: &[(Method, Cost)],
        has_begun: bool,
        time_left: Option<Duration>,
    ) -> Self {
        let seconds = |&(method, cost): &(Method, Cost)| Some((method, cost.core_seconds?));
        let mut sure: Vec<(Method, f64)> = costs.iter().filter_map(seconds).collect();
        let mut open_ended: Vec<Method> =
            costs.iter().filter(|entry| seconds(entry).is_none()).map(|entry| entry.0).collect();
        if puzzle.plain_rooks().is_some() && request.census.is_none() {
            (sure, open_ended) = (costs.iter().map(|&(method, _)| (method, 0.0)).collect(), Vec::new());
        }
        sure.sort_by(|a, b| a.1.total_cmp(&b.1));
        // A whole census reaches nearly everything, unless the board is cramped or the pieces must keep apart.
        let is_wide = request.census == Some(WHOLE) && !puzzle.is_safe();
        // The hash search keeps no checkpoint, so its slices must not take up every run that has a time limit.
        let most = time_left.filter(|_| is_wide).map_or(f64::INFINITY, |left| 0.3 * left.as_secs_f64());
        let share = if is_wide { 0.02 } else { 0.3 };
        let allowance = sure.first().map_or(f64::INFINITY, |&(_, seconds)| most.min(share * seconds));
        let allowance =
            if has_begun && !sure.is_empty() { allowance.min(FIRST_TIMED_SECONDS / 2.0) } else { allowance };
        Self { sure: sure.into_iter().map(|(method, _)| method).collect(), open_ended, allowance, rounds: 0 }
    }

    /// The solver that is counted on, and those that get slices before it.
    pub(super) fn outline(&self) -> Option<(Method, &[Method])> {
        match self.sure.first() {
            Some(&sure) => Some((sure, if self.slice(0).is_some() { &self.open_ended } else { &[] })),
            None => self.open_ended.split_first().map(|(&first, others)| (first, others)),
        }
    }

    /// The slice of each open-ended solver in a round, if the allowance covers it.
    fn slice(&self, round: usize) -> Option<TimeSlice> {
        let (slice, core_seconds) = match EFFORTS.get(round) {
            Some(&effort) => (TimeSlice::Effort(effort), effort as f64 * SECONDS_PER_EFFORT),
            None => {
                let seconds = FIRST_TIMED_SECONDS * GROWTH.powi((round - EFFORTS.len()) as i32);
                (
                    TimeSlice::Time(Duration::try_from_secs_f64(seconds).ok()?),
                    seconds * rayon::current_num_threads() as f64,
                )
            }
        };
        (core_seconds <= self.allowance).then_some(slice)
    }

    /// The slices of the next round. Empty once every solver has been struck off.
    pub(super) fn next_round(&mut self) -> Vec<(Method, TimeSlice)> {
        let has_rivals = self.sure.len() + self.open_ended.len() > 1;
        self.rounds += 1;
        match self.slice(self.rounds - 1).filter(|_| has_rivals && !self.open_ended.is_empty()) {
            Some(slice) => self.open_ended.iter().map(|&method| (method, slice)).collect(),
            None => {
                self.sure.iter().chain(&self.open_ended).take(1).map(|&method| (method, TimeSlice::Unlimited)).collect()
            }
        }
    }

    /// For a solver that has given up for good.
    pub(super) fn strike_off(&mut self, method: Method) {
        self.sure.retain(|&other| other != method);
        self.open_ended.retain(|&other| other != method);
        if self.sure.is_empty() {
            self.allowance = f64::INFINITY;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::{Kind, Rule, Swap};

    fn queens_with(bfs_seconds: Option<f64>) -> Portfolio {
        let puzzle = Swap::new("5x5".parse().unwrap(), Kind::Queen, Rule::Free).unwrap().puzzle();
        let mut costs = vec![(Method::Bound, Cost::default()), (Method::Hashed, Cost::default())];
        costs.extend(bfs_seconds.map(|seconds| (Method::Bfs, Cost { core_seconds: Some(seconds), ..Cost::default() })));
        Portfolio::new(&puzzle, &Request::lengths(), &costs, false, None)
    }

    #[test]
    fn the_sure_way_comes_once_the_others_have_had_their_share() {
        assert_eq!(queens_with(Some(0.001)).next_round(), [(Method::Bfs, TimeSlice::Unlimited)]);
        let mut portfolio = queens_with(Some(0.05));
        assert_eq!(
            portfolio.next_round(),
            [Method::Bound, Method::Hashed].map(|method| (method, TimeSlice::Effort(4096)))
        );
        assert_eq!(portfolio.next_round(), [(Method::Bfs, TimeSlice::Unlimited)]);
    }

    #[test]
    fn with_no_sure_way_turns_grow_until_one_solver_is_left() {
        let mut portfolio = queens_with(None);
        let slices: Vec<TimeSlice> = (0..6).map(|_| portfolio.next_round()[1].1).collect();
        assert_eq!(slices[3..], [2, 8, 32].map(|seconds| TimeSlice::Time(Duration::from_secs(seconds))));
        portfolio.strike_off(Method::Hashed);
        assert_eq!(portfolio.next_round(), [(Method::Bound, TimeSlice::Unlimited)]);
        portfolio.strike_off(Method::Bound);
        assert_eq!(portfolio.next_round(), []);
    }
}
