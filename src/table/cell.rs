//! Numbers as spreadsheets, pandas and R write them.

use std::fmt;

use num_bigint::BigUint;

use super::count::approximate;
use crate::puzzle::answer::Span;

const GROUP_MARKS: [char; 9] = [',', '.', ' ', '\'', '’', '_', '\u{a0}', '\u{202f}', '\u{2009}'];

/// The text of a cell, or `None` for any usual way to write that it has no value.
pub(super) fn content(cell: &str) -> Option<&str> {
    const MISSING: [&str; 12] = ["", "na", "nan", "n/a", "#n/a", "<na>", "null", "none", "-", "–", "—", "?"];
    let text = cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '=' | '\u{feff}'));
    (!MISSING.iter().any(|missing| text.eq_ignore_ascii_case(missing))).then_some(text)
}

/// A number that is not negative: `digits` times ten to the `exponent`.
#[derive(Clone, Debug)]
struct Decimal {
    digits: BigUint,
    exponent: i32,
}

impl Decimal {
    /// Longer than any count, and short enough that no cell costs time.
    const MAX_DIGITS: usize = 400;

    /// Takes a decimal point or comma, and an exponent.
    fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix('+').unwrap_or(text);
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
        let digits = [whole, fraction].concat();
        let exponent =
            exponent.parse::<i32>().ok().filter(|power| power.unsigned_abs() as usize <= Self::MAX_DIGITS)?;
        if digits.len() > Self::MAX_DIGITS || !is_digits(&digits) {
            return None;
        }
        Some(Self { digits: digits.parse().ok()?, exponent: exponent - fraction.len() as i32 })
    }

    /// Takes thousands set apart by one kind of mark, and then perhaps a fraction.
    fn parse_grouped(text: &str) -> Option<Self> {
        let mark = text.chars().find(|c| GROUP_MARKS.contains(c))?;
        let (whole, fraction) = text.split_once(|c| matches!(c, '.' | ',') && c != mark).unwrap_or((text, ""));
        let groups: Vec<_> = whole.split(mark).collect();
        let is_grouped = (1..=3).contains(&groups[0].len())
            && !groups[0].starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3);
        is_grouped.then(|| Self::parse(&format!("{}.{fraction}", groups.concat())))?
    }

    fn whole(&self) -> Option<BigUint> {
        let scale = BigUint::from(10_u32).pow(self.exponent.unsigned_abs());
        if self.exponent >= 0 {
            return Some(&self.digits * scale);
        }
        (&self.digits % &scale == BigUint::ZERO).then(|| &self.digits / scale)
    }

    fn value(&self) -> f64 {
        format!("{}e{}", self.digits, self.exponent).parse().unwrap_or(f64::NAN)
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A small whole number, such as `18`, `18.0` or `18,00`.
pub(super) fn whole<T: TryFrom<BigUint>>(text: &str) -> Option<T> {
    Decimal::parse(text)?.whole()?.try_into().ok()
}

pub(super) fn real(text: &str) -> Option<f64> {
    let number = Decimal::parse(text).or_else(|| Decimal::parse_grouped(text))?;
    Some(number.value()).filter(|value| value.is_finite())
}

/// A length. Far below the end of `u32`, so that sums cannot overflow.
pub(super) fn plies(text: &str) -> Option<u32> {
    whole(text).filter(|&plies| plies <= 1_000_000)
}

/// A length or a range of them, as the tables for people write it.
pub(super) fn span(text: &str) -> Option<Span> {
    if text.eq_ignore_ascii_case("never") {
        return Some(Span::Impossible);
    }
    if let Some(min) = text.strip_prefix(">=").or_else(|| text.strip_prefix('≥')) {
        return plies(min.trim()).map(Span::at_least);
    }
    match text.split_once("..").or_else(|| text.split_once('–')) {
        Some((min, max)) => Some(Span::Between { min: plies(min.trim())?, max: Some(plies(max.trim())?) }),
        None => plies(text).map(Span::exactly),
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
    let fit_of = |number: Decimal| {
        let whole = number.whole();
        if whole.as_ref() == Some(truth) {
            return Fit::Exact;
        }
        let is_within = |last_place: i32| {
            let truth = approximate(truth);
            (number.value() - truth).abs() <= 0.5 * 10_f64.powi(last_place) + truth * 1e-14
        };
        let is_rounded = match whole {
            _ if text.contains(['e', 'E']) => is_within(number.exponent),
            None => false,
            Some(whole) => {
                // A spreadsheet that opens `4.99728E+09` saves `4997280000`, and one keeps 15 digits at most.
                let digits = whole.to_string();
                let kept = digits.trim_end_matches('0').len();
                let zeros = digits.len() - kept;
                let was_cut = digits.len() >= 10 && (zeros >= 4 || (zeros > 0 && kept <= 17 && digits.len() > 15));
                // R writes out every digit of the double that it holds.
                let is_double = digits.len() > 15 && format!("{:.0}", number.value()) == digits;
                (was_cut && is_within(zeros.min(digits.len() - 3) as i32)) || (is_double && is_within(0))
            }
        };
        if is_rounded { Fit::Rounded } else { Fit::Wrong }
    };
    Decimal::parse(text).into_iter().chain(Decimal::parse_grouped(text)).map(fit_of).min()
}

/// A count whose true value is not known beforehand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Count {
    Exact(u64),
    /// Written with an exponent that hides its last digits.
    Rounded(u64),
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(count) => write!(f, "{count}"),
            Self::Rounded(count) => write!(f, "{count:e}"),
        }
    }
}

/// `1,000` is a thousand here: a count is whole, and nothing writes it with three decimals.
pub(super) fn count(text: &str) -> Option<Count> {
    let number = Decimal::parse_grouped(text).or_else(|| Decimal::parse(text))?;
    let value = number.whole()?.try_into().ok()?;
    Some(if number.exponent > 0 { Count::Rounded(value) } else { Count::Exact(value) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_have_many_spellings_and_no_fraction() {
        for text in ["18", "018", "+18", "18.0", "18,00", "18.", "1.8e1", "1.800000000000000000e+01"] {
            assert_eq!(plies(text), Some(18), "{text}");
        }
        for text in ["18.5", "-18", "1 8", "18x", "e1", ".", "1e99999999999", "1e300", "4294967295"] {
            assert_eq!(plies(text), None, "{text}");
        }
    }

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

    #[test]
    fn a_census_count_with_hidden_digits_is_rounded() {
        assert_eq!(count("1,234"), Some(Count::Exact(1234)));
        assert_eq!(count("1234.0"), Some(Count::Exact(1234)));
        assert_eq!(count("1.234e3"), Some(Count::Exact(1234)));
        assert_eq!(count("1.23E+05"), Some(Count::Rounded(123_000)));
        assert_eq!(count("12.5"), None);
    }
}
