//! The remainders beside counts, which tell a true count from one that was rounded or changed.

use num_bigint::BigUint;

use super::column::Cells;
use super::count::{Count, Inexact};

/// A spreadsheet that opens `4.99728E+09` may save `4997280000`.
const LEAST_DIGITS_OF_A_FACT: u32 = 10;
/// One true count in 10,000 of ten digits looks rounded, so the many counts of a census count as rounded only from the length
/// at which spreadsheets always round.
const LEAST_DIGITS_OF_A_COUNT: u32 = 12;
const MEND: &str = "restore the line, or remove it to have it computed again";

impl Cells {
    /// Marks the counts that look rounded, unless a remainder vouches for them. Gives the fault of one that does not
    /// fit, where rounding cannot be the cause.
    pub(super) fn check_counts(&mut self) -> Option<String> {
        let has_census = self.census_counts().next().is_some();
        let census = self.census_check.filter(|_| has_census).map(|check| (check, self.census_remainder()));
        for (count, least_digits) in self.census_counts() {
            count.mark_if_round(least_digits);
            count.inexactness.take_if(|inexactness| {
                *inexactness == Inexact::Rounded && census.is_some_and(|(check, due)| check == due)
            });
        }
        if let Some(count) = &mut self.solutions {
            count.mark_if_round(LEAST_DIGITS_OF_A_FACT);
            let fits = self.solutions_check.map(|check| check == Count::remainder(&count.value));
            count.inexactness.take_if(|inexactness| *inexactness == Inexact::Rounded && fits == Some(true));
            if let (Some(check), Some(false), None) = (self.solutions_check, fits, count.inexactness) {
                return Some(format!("solutions is {count}, which does not fit its solutions_check {check}; {MEND}"));
            }
        }
        let (check, _) = census.filter(|(check, due)| check != due)?;
        Some(format!("the counts do not fit their census_check {check}; {MEND}"))
    }

    /// Fills `census_check` if the line's counts are exact, and would be taken as rounded without it.
    pub(super) fn vouched_for(mut self) -> Self {
        let looks_rounded = |(count, least_digits): (&mut Count, u32)| {
            Count::read(&count.to_string()).is_none_or(|mut read| {
                read.mark_if_round(least_digits);
                read.inexactness.is_some()
            })
        };
        let is_exact = self.census_counts().all(|(count, _)| count.inexactness.is_none());
        let is_needed = is_exact && self.census_counts().any(looks_rounded);
        Self { census_check: is_needed.then(|| self.census_remainder()), ..self }
    }

    /// Each with the fewest digits at which it can look rounded.
    fn census_counts(&mut self) -> impl Iterator<Item = (&mut Count, u32)> {
        let facts = [&mut self.reachable, &mut self.antipodes].into_iter().flatten();
        let count = self.count.iter_mut().map(|count| (count, LEAST_DIGITS_OF_A_COUNT));
        facts.map(|fact| (fact, LEAST_DIGITS_OF_A_FACT)).chain(count)
    }

    /// The weight keeps the roundings of two counts from cancelling.
    fn census_remainder(&self) -> u32 {
        let value = |count: &Option<Count>| count.as_ref().map_or(BigUint::ZERO, |count| count.value.clone());
        Count::remainder(&(value(&self.count) + value(&self.reachable) + value(&self.antipodes) * 1009_u32))
    }
}
