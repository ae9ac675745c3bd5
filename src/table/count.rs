//! Counts of any size, each exact or with the reason why it is not.

use std::fmt;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::cell::{self, Decimal};
use super::rounding::{Fit, SPREADSHEET_DIGITS, fit, is_overflow, looks_rounded, power_of_ten};

/// A count as a file has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Count {
    pub(super) value: BigUint,
    pub(super) inexactness: Option<Inexact>,
}

/// Why a count is not taken as exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Inexact {
    /// An exponent hides its last digits, or they are those that a spreadsheet or a double would give it.
    Rounded,
    /// The file may have been cut inside it.
    Cut,
}

impl<T: Into<BigUint>> From<T> for Count {
    fn from(value: T) -> Self {
        Self { value: value.into(), inexactness: None }
    }
}

impl Count {
    pub(super) fn read(text: &str) -> Option<Self> {
        if is_overflow(text) {
            return Some(Self { value: overflow(), inexactness: Some(Inexact::Rounded) });
        }
        let lower_bound = cell::after_at_least(text);
        let number = Decimal::only_whole(lower_bound.unwrap_or(text))?;
        let value = number.whole()?;
        let is_long = value >= power_of_ten(SPREADSHEET_DIGITS as u32);
        let is_rounded = number.exponent > 0 || is_long && (text.contains(['e', 'E']) || looks_rounded(&value));
        Some(Self { value, inexactness: lower_bound.map(|_| Inexact::Cut).or(is_rounded.then_some(Inexact::Rounded)) })
    }

    pub(super) fn exact(&self) -> Option<&BigUint> {
        self.inexactness.is_none().then_some(&self.value)
    }

    /// What is written beside a count, so that it can be told from one that was rounded or changed.
    pub(super) fn remainder(value: &BigUint) -> u32 {
        const PRIME: u32 = 999_983;
        (value % PRIME).to_u32().unwrap_or(0)
    }

    /// Marks it as rounded if it has the six digits that a spreadsheet shows of a long number, and then only zeros.
    pub(super) fn mark_if_round(&mut self, least_digits: u32) {
        const SHOWN_DIGITS: usize = 6;
        if self.value >= power_of_ten(least_digits - 1)
            && self.value.to_string().trim_end_matches('0').len() <= SHOWN_DIGITS
        {
            self.inexactness.get_or_insert(Inexact::Rounded);
        }
    }

    /// Whether one is exact, and the other is neither that nor what rounding or cutting left of it.
    pub(super) fn contradicts(&self, other: &Self) -> bool {
        (self.inexactness.is_none() && !other.stems_from(self))
            || (other.inexactness.is_none() && !self.stems_from(other))
    }

    /// Whether this is `other`, or what rounding or cutting left of it.
    pub(super) fn stems_from(&self, other: &Self) -> bool {
        match (self.inexactness, other.exact()) {
            (Some(Inexact::Cut), Some(truth)) => self.value <= *truth,
            (Some(Inexact::Rounded), Some(truth)) => fit(&self.to_string(), truth) != Some(Fit::Wrong),
            _ => self == other,
        }
    }
}

/// Stands for a count past the largest double.
fn overflow() -> BigUint {
    power_of_ten(f64::MAX_10_EXP as u32)
}

/// An inexact count reads back as such, and any reader can see that it is.
impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.value.to_string();
        match self.inexactness {
            None => f.write_str(&digits),
            Some(Inexact::Cut) => write!(f, ">={digits}"),
            Some(Inexact::Rounded) if self.value == overflow() => f.write_str("inf"),
            Some(Inexact::Rounded) => {
                let mantissa = format!("{}.{}", &digits[..1], digits[1..].trim_end_matches('0'));
                write!(f, "{}e{}", mantissa.trim_end_matches('.'), digits.len() - 1)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_keeps_its_inexactness_through_a_file() {
        let cases = [
            (None, &["1,234", "1234.0", "1.234e3", "594748067020800", "12572792540498389201"][..]),
            (Some(Inexact::Rounded), &["1.23E+05", "1.2572792540498388e+16", "inf"]),
            (Some(Inexact::Rounded), &["12572792540498300000", "12572792540498388992", "12572792540498390000"]),
            (Some(Inexact::Cut), &[">=116021"]),
        ];
        for (inexactness, texts) in cases {
            for count in texts.iter().map(|text| Count::read(text).unwrap()) {
                assert_eq!(count.inexactness, inexactness, "{count}");
                assert_eq!(Count::read(&count.to_string()), Some(count));
            }
        }
        assert_eq!(["12.5", "48.000", "1,000"].map(Count::read), [None, None, None]);
    }
}
