//! Numbers as spreadsheets, pandas and R write them.

use num_bigint::BigUint;

use crate::error::Error;
use crate::puzzle::answer::Span;

const GROUP_MARKS: [char; 9] = [',', '.', ' ', '\'', '’', '_', '\u{a0}', '\u{202f}', '\u{2009}'];

/// The text of a cell, or `None` for any usual way to write that it has no value.
pub(super) fn content(cell: &str) -> Option<&str> {
    const MISSING: [&str; 12] = ["", "na", "nan", "n/a", "#n/a", "<na>", "null", "none", "-", "–", "—", "?"];
    let text = cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '=' | '\u{feff}'));
    (!MISSING.iter().any(|missing| text.eq_ignore_ascii_case(missing))).then_some(text)
}

pub(super) fn missing(column: &str) -> Error {
    Error::input(format!("{column} is empty"))
}

pub(super) fn malformed(column: &str, text: &str, expected: &str) -> Error {
    let shown: String = text.chars().take(40).collect();
    Error::input(format!("{column} is {shown:?}, which is not {expected}"))
}

/// A number that is not negative: `digits` times ten to the `exponent`.
#[derive(Clone, Debug)]
pub(super) struct Decimal {
    pub(super) digits: BigUint,
    pub(super) exponent: i32,
}

impl Decimal {
    /// Past any count that a search or the formula gives, and small enough that no cell costs time.
    const MAX_DIGITS: usize = 100_000;
    const MAX_EXPONENT: u32 = 2000;

    /// Takes a decimal point or comma, and an exponent.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix('+').unwrap_or(text);
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
        let digits = [whole, fraction].concat();
        let exponent = exponent.parse::<i32>().ok().filter(|power| power.unsigned_abs() <= Self::MAX_EXPONENT)?;
        if digits.len() > Self::MAX_DIGITS || !is_digits(&digits) {
            return None;
        }
        Some(Self { digits: digits.parse().ok()?, exponent: exponent - fraction.len() as i32 })
    }

    /// Takes thousands set apart by one kind of mark, and then perhaps a fraction.
    pub(super) fn parse_grouped(text: &str) -> Option<Self> {
        let mark = text.chars().find(|c| GROUP_MARKS.contains(c))?;
        let (whole, fraction) = text.split_once(|c| matches!(c, '.' | ',') && c != mark).unwrap_or((text, ""));
        let groups: Vec<_> = whole.split(mark).collect();
        let is_grouped = (1..=3).contains(&groups[0].len())
            && !groups[0].starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3);
        is_grouped.then(|| Self::parse(&format!("{}.{fraction}", groups.concat())))?
    }

    pub(super) fn whole(&self) -> Option<BigUint> {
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
pub(super) fn whole<T: TryFrom<u64>>(text: &str) -> Option<T> {
    text.parse().ok().or_else(|| u64::try_from(Decimal::parse(text)?.whole()?).ok())?.try_into().ok()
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
    if let Some(min) = after_at_least(text) {
        return plies(min).map(Span::at_least);
    }
    match text.split_once("..").or_else(|| text.split_once('–')) {
        Some((min, max)) => Some(Span::Between { min: plies(min.trim())?, max: Some(plies(max.trim())?) }),
        None => plies(text).map(Span::exactly),
    }
}

pub(super) fn after_at_least(text: &str) -> Option<&str> {
    text.strip_prefix(">=").or_else(|| text.strip_prefix('≥')).map(str::trim)
}

/// Also as R, pandas and spreadsheets write it, the last in a few languages.
pub(super) fn flag(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "true" | "t" | "yes" | "1" | "1.0" | "wahr" | "vrai" | "verdadero" | "vero" | "waar" | "истина" => {
            Some(true)
        }
        "false" | "f" | "no" | "0" | "0.0" | "falsch" | "faux" | "falso" | "onwaar" | "ложь" => Some(false),
        _ => None,
    }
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
}
