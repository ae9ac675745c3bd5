//! Tells a count that truly ends in zeros from one that a spreadsheet rounded, by a remainder in the same line.

use num_bigint::BigUint;

use super::column::Cells;
use super::count::{Count, Doubt};

/// A spreadsheet that opens `4.99728E+09` may save `4997280000`.
const LEAST_DIGITS_OF_A_FACT: u32 = 10;
/// One true count in 10,000 of ten digits looks rounded, so the many counts of a census are doubted only from the length
/// at which spreadsheets always round.
const LEAST_DIGITS_OF_A_COUNT: u32 = 12;

impl Cells {
    /// Doubts the counts that look rounded, unless a remainder vouches for them.
    pub(super) fn weigh_counts(&mut self) {
        let is_intact = self.census_check.is_some_and(|check| check == self.census_remainder());
        let facts = [&mut self.reachable, &mut self.antipodes, &mut self.solutions];
        facts.into_iter().flatten().for_each(|fact| fact.doubt_if_round(LEAST_DIGITS_OF_A_FACT));
        self.count.iter_mut().for_each(|count| count.doubt_if_round(LEAST_DIGITS_OF_A_COUNT));
        if let Some((solutions, remainder)) = self.solutions.as_mut().zip(self.solutions_check) {
            solutions.weigh(remainder);
        }
        for count in [&mut self.reachable, &mut self.antipodes, &mut self.count].into_iter().flatten() {
            count.doubt.take_if(|doubt| is_intact && *doubt == Doubt::Digits);
        }
    }

    /// Fills `census_check` if the line's counts are exact, and would be doubted without it.
    pub(super) fn vouched_for(self) -> Self {
        let counts = [
            (&self.reachable, LEAST_DIGITS_OF_A_FACT),
            (&self.antipodes, LEAST_DIGITS_OF_A_FACT),
            (&self.count, LEAST_DIGITS_OF_A_COUNT),
        ];
        let counts = || counts.iter().filter_map(|&(count, digits)| Some((count.as_ref()?, digits)));
        let is_needed = counts().any(|(count, digits)| count.would_be_doubted(digits))
            && counts().all(|(count, _)| count.doubt.is_none());
        Self { census_check: is_needed.then(|| self.census_remainder()), ..self }
    }

    /// The weight keeps the roundings of two counts from cancelling.
    fn census_remainder(&self) -> u32 {
        let value = |count: &Option<Count>| count.as_ref().map_or(BigUint::ZERO, |count| count.value.clone());
        Count::remainder(&(value(&self.count) + value(&self.reachable) + value(&self.antipodes) * 1009_u32))
    }
}
