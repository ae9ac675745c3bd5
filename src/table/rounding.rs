//! What spreadsheets and doubles make of a count.

use std::fmt::Display;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::cell::Decimal;

/// The digits that a spreadsheet keeps.
pub(super) const SPREADSHEET_DIGITS: usize = 15;

pub(super) fn power_of_ten(power: u32) -> BigUint {
    BigUint::from(10_u32).pow(power)
}

/// What pandas, R and spreadsheets write for a number past the largest double.
pub(super) fn is_overflow(text: &str) -> bool {
    ["inf", "infinity", "#num!"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// For a count of more digits than a spreadsheet keeps. R writes out every digit of the double that it holds, and
/// other programs its shortest form, filled with zeros.
pub(super) fn looks_rounded(value: &BigUint) -> bool {
    let digits = value.to_string();
    let double = value.to_f64().filter(|_| value.bits() > f64::MANTISSA_DIGITS.into());
    digits.trim_end_matches('0').len() <= SPREADSHEET_DIGITS
        || double.is_some_and(|double| format!("{double:.0}") == digits || double.to_string() == digits)
}

/// Finite past the largest double too.
pub(super) fn log10(value: &BigUint) -> f64 {
    let shift = value.bits().saturating_sub(1000);
    (value >> shift).to_f64().unwrap_or(f64::MAX).log10() + shift as f64 * std::f64::consts::LOG10_2
}

/// The rounded cells of one column.
#[derive(Clone, Default)]
pub(super) struct RoundedCells {
    /// With its line.
    first: Option<(usize, String)>,
    count: usize,
}

impl RoundedCells {
    pub(super) fn add(&mut self, line: usize, text: &str) {
        self.first.get_or_insert_with(|| (line, text.to_owned()));
        self.count += 1;
    }

    /// Names the first, and counts the rest.
    pub(super) fn warning(self, file: &str, column: impl Display) -> Option<String> {
        let (line, text) = self.first?;
        let others = if self.count > 1 { format!(" (one of {} such cells)", self.count) } else { String::new() };
        let place = format!("{file}, line {line}");
        Some(format!("{place}: {column} was rounded to {text}{others}, as spreadsheets do; it is not taken as exact"))
    }
}

/// How a written count stands to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Exact,
    /// It is what a spreadsheet or a double makes of the true count.
    Rounded,
    Wrong,
}

/// Gives `None` if `text` is no number. `3.360` has two readings, and the better one counts.
pub(super) fn fit(text: &str, truth: &BigUint) -> Option<Fit> {
    if is_overflow(text) {
        return Some(if log10(truth) >= f64::MAX_10_EXP.into() { Fit::Rounded } else { Fit::Wrong });
    }
    let fit_of = |number: Decimal| {
        let Some(whole) = number.whole() else { return Fit::Wrong };
        if whole == *truth {
            return Fit::Exact;
        }
        let miss = if whole > *truth { &whole - truth } else { truth - &whole };
        let is_within = |last_place: usize| miss <= power_of_ten(last_place as u32) / 2_u32 + truth / power_of_ten(14);
        let digits = whole.to_string();
        let zeros = digits.len() - digits.trim_end_matches('0').len();
        let is_rounded = if text.contains(['e', 'E']) {
            is_within(number.exponent.max(0) as usize)
        } else {
            let was_cut =
                (digits.len() >= 10 && zeros >= 4) || (digits.len() > SPREADSHEET_DIGITS && looks_rounded(&whole));
            was_cut && is_within(zeros.min(digits.len() - 3))
        };
        if is_rounded { Fit::Rounded } else { Fit::Wrong }
    };
    Decimal::readings(text).map(fit_of).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_is_exact_rounded_or_wrong() {
        let cases = [
            ("4997280288", Fit::Exact, &["4997280288.0", "4,997,280,288", "4.997.280.288,00", "4.997280288e9"][..]),
            ("4997280288", Fit::Rounded, &["4.99728E+09", "4,99728E+09", "5.00E+09", "4997280000"]),
            (
                "4997280288",
                Fit::Wrong,
                &["4997280289", "4997280290", "4.99729E+09", "4.99728E+10", "0", "4997280288.5"],
            ),
            ("4997280288", Fit::Wrong, &["10000000000", "4990000000"]),
            ("3360", Fit::Exact, &["3.360", "3,360", "3 360", "3360.000"]),
            ("3360", Fit::Wrong, &["3400", "3.36"]),
            ("12572792540498389200", Fit::Rounded, &["12572792540498300000", "1.257279254049839e+19"]),
            ("12572792540498389200", Fit::Rounded, &["12572792540498388992"]),
            ("12572792540498389200", Fit::Wrong, &["12572792540498389201"]),
        ];
        for (truth, expected, texts) in cases {
            for text in texts {
                assert_eq!(fit(text, &truth.parse().unwrap()), Some(expected), "{text}");
            }
        }
    }
}
