//! Ranges of board sides, such as `3-8`.

use std::ops::RangeInclusive;

/// Longer separators come first, so that `..=` is not read as `..`.
const SEPARATORS: [&str; 6] = ["..=", "..", "-", "–", "—", "−"];

/// Reads `5`, `3-8` or `3..8`. Both ends are included, and neither may be 0.
pub(crate) fn parse_range(text: &str) -> Result<RangeInclusive<usize>, String> {
    let text = text.trim();
    let number = |digits: &str| {
        let digits = digits.trim();
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(format!("{text:?} is not a number or a range: write 5 or 3-8"));
        }
        match digits.parse::<usize>() {
            Ok(0) => Err("sides start at 1, not 0".to_owned()),
            Ok(number) => Ok(number),
            Err(_) => Err(format!("{digits} is too large")),
        }
    };
    let (first, last) = SEPARATORS.iter().find_map(|separator| text.split_once(separator)).unwrap_or((text, text));
    let (first, last) = (number(first)?, number(last)?);
    if first > last {
        return Err(format!("the range {first}-{last} runs backwards: write {last}-{first}"));
    }
    Ok(first..=last)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_the_same_range() {
        for text in ["3-8", " 3 - 8 ", "3..8", "3..=8", "3–8", "3 — 8", "3−8", "03-08"] {
            assert_eq!(parse_range(text), Ok(3..=8), "{text}");
        }
        assert_eq!(parse_range("5"), Ok(5..=5));
        assert_eq!(parse_range("5-5"), Ok(5..=5));
    }

    #[test]
    fn bad_ranges_name_their_cause() {
        for (cause, texts) in [
            ("write 3-8", &["8-3"][..]),
            ("start at 1", &["0", "0-4"]),
            ("not a number", &["", "many", "-3", "3-", "+3", "3-4-5", "3...8", "3.5", "3 8"]),
            ("too large", &["99999999999999999999999", "1-99999999999999999999999"]),
        ] {
            for text in texts {
                assert!(parse_range(text).unwrap_err().contains(cause), "{text}");
            }
        }
    }
}
