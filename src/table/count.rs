//! Counts of any size, each with the doubt that a file leaves about it.

use std::fmt;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::cell::{self, Decimal};
use super::rounding::{Fit, SPREADSHEET_DIGITS, fit, is_overflow, looks_rounded, power_of_ten};

/// A count as a file has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Count {
    pub(super) value: BigUint,
    pub(super) doubt: Option<Doubt>,
}

/// Why a count is not taken as exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Doubt {
    /// An exponent hides its last digits.
    Exponent,
    /// Its last digits are those that a spreadsheet or a double would give it.
    Digits,
    /// The file may have been cut inside it.
    Cut,
}

impl<T: Into<BigUint>> From<T> for Count {
    fn from(value: T) -> Self {
        Self { value: value.into(), doubt: None }
    }
}

impl Count {
    /// `1,000` is a thousand here: a count is whole, and nothing writes it with three decimals.
    pub(super) fn read(text: &str) -> Option<Self> {
        if is_overflow(text) {
            return Some(Self { value: power_of_ten(f64::MAX_10_EXP as u32), doubt: Some(Doubt::Exponent) });
        }
        let floor = cell::after_at_least(text);
        let text = floor.unwrap_or(text);
        let number = Decimal::parse_grouped(text).or_else(|| Decimal::parse(text))?;
        let value = number.whole()?;
        let is_long = value >= power_of_ten(SPREADSHEET_DIGITS as u32);
        let doubt = match () {
            () if floor.is_some() => Some(Doubt::Cut),
            () if number.exponent > 0 || (is_long && text.contains(['e', 'E'])) => Some(Doubt::Exponent),
            () => (is_long && looks_rounded(&value)).then_some(Doubt::Digits),
        };
        Some(Self { value, doubt })
    }

    pub(super) fn exact(&self) -> Option<&BigUint> {
        self.doubt.is_none().then_some(&self.value)
    }

    /// What is written beside a count, so that one that truly ends in zeros can be told from one that was rounded.
    pub(super) fn remainder(value: &BigUint) -> u32 {
        const PRIME: u32 = 999_983;
        (value % PRIME).to_u32().unwrap_or(0)
    }

    /// Settles by its remainder whether it was rounded.
    pub(super) fn weigh(&mut self, remainder: u32) {
        let is_intact = Self::remainder(&self.value) == remainder;
        let ends_in_zeros = self.value >= power_of_ten(9) && &self.value % 1000_u32 == BigUint::ZERO;
        match self.doubt {
            Some(Doubt::Digits) if is_intact => self.doubt = None,
            None if !is_intact && ends_in_zeros => self.doubt = Some(Doubt::Digits),
            _ => {}
        }
    }

    /// Whether it has the six digits that a spreadsheet shows of a long number, and then only zeros.
    fn is_round(&self, least_digits: u32) -> bool {
        const SHOWN_DIGITS: usize = 6;
        self.value >= power_of_ten(least_digits - 1)
            && self.value.to_string().trim_end_matches('0').len() <= SHOWN_DIGITS
    }

    pub(super) fn doubt_if_round(&mut self, least_digits: u32) {
        if self.doubt.is_none() && self.is_round(least_digits) {
            self.doubt = Some(Doubt::Digits);
        }
    }

    /// Whether it would be taken for rounded if it were written out and read again.
    pub(super) fn would_be_doubted(&self, least_digits: u32) -> bool {
        self.is_round(least_digits) || Self::read(&self.value.to_string()).is_none_or(|read| read.doubt.is_some())
    }

    /// Whether both are exact, and not the same.
    pub(super) fn contradicts(&self, other: &Self) -> bool {
        self.exact().zip(other.exact()).is_some_and(|(ours, theirs)| ours != theirs)
    }

    /// Whether this is `other`, or what rounding or cutting left of it.
    pub(super) fn stems_from(&self, other: &Self) -> bool {
        match (self.doubt, other.exact()) {
            (Some(Doubt::Cut), Some(truth)) => truth.to_string().starts_with(&self.value.to_string()),
            (Some(_), Some(truth)) => fit(&self.to_string(), truth) != Some(Fit::Wrong),
            _ => self == other,
        }
    }
}

/// Reads back with the same doubt.
impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.value.to_string();
        match self.doubt {
            None | Some(Doubt::Digits) => f.write_str(&digits),
            Some(Doubt::Cut) => write!(f, ">={digits}"),
            Some(Doubt::Exponent) => {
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
    fn a_count_keeps_its_doubt_through_a_file() {
        let cases = [
            (None, &["1,234", "1234.0", "1.234e3", "594748067020800", "12572792540498389201"][..]),
            (Some(Doubt::Exponent), &["1.23E+05", "1.2572792540498388e+16", "inf"]),
            (Some(Doubt::Digits), &["12572792540498300000", "12572792540498388992", "12572792540498390000"]),
            (Some(Doubt::Cut), &[">=116021"]),
        ];
        for (doubt, texts) in cases {
            for count in texts.iter().map(|text| Count::read(text).unwrap()) {
                assert_eq!(count.doubt, doubt, "{count}");
                assert_eq!(Count::read(&count.to_string()), Some(count));
            }
        }
        assert_eq!(Count::read("12.5"), None);
    }
}
