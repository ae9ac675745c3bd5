//! Numbers of any size: their range in a figure, and their labels.

use crate::table::{Format, Measure, Number, Slice};

/// The range of the exact values in a figure.
pub(super) struct Scale {
    /// On a log scale, the least above 0.
    pub(super) least: Number,
    pub(super) greatest: Number,
    pub(super) is_log: bool,
}

impl Scale {
    /// `None` if no value is exact.
    pub(super) fn new(slices: &[Slice], measures: &[Measure]) -> Option<Self> {
        /// Values that span more powers of ten than this get a log scale.
        const MAX_LINEAR_POWERS: f64 = 2.5;
        let spots = slices.iter().flat_map(|slice| slice.spots.values());
        let numbers: Vec<_> = spots.flat_map(|spot| measures.iter().map(|measure| measure.of(spot))).collect();
        let ends = |is_log, place: fn(&Number) -> Option<f64>| {
            let placed = numbers.iter().filter_map(|number| Some((place(number)?, number)));
            let (least, greatest) =
                (placed.clone().min_by(|a, b| a.0.total_cmp(&b.0))?, placed.max_by(|a, b| a.0.total_cmp(&b.0))?);
            Some((least.0, greatest.0, Self { least: least.1.clone(), greatest: greatest.1.clone(), is_log }))
        };
        let (least, _, linear) = ends(false, Number::value)?;
        let log = ends(true, Number::log10)
            .filter(|(low, high, _)| least >= 0.0 && (high - low > MAX_LINEAR_POWERS || *high > 7.0));
        Some(log.map_or(linear, |(.., log)| log))
    }

    /// Where an exact value stands. A log scale has no place for 0.
    pub(super) fn place(&self, number: &Number) -> Option<f64> {
        /// The distance between two places must be finite.
        const MAX: f64 = 1e307;
        if self.is_log { number.log10() } else { number.value().filter(|value| value.abs() <= MAX) }
    }

    fn ends(&self) -> [f64; 2] {
        [&self.least, &self.greatest].map(|end| self.place(end).unwrap_or(0.0))
    }

    /// From 0 for the least value to 1 for the greatest. `None` unless `number` is exact.
    pub(super) fn share(&self, number: &Number) -> Option<f64> {
        let [least, greatest] = self.ends();
        let share = (self.place(number).or(number.value().map(|_| least))? - least) / (greatest - least);
        Some(if share.is_finite() { share } else { 0.0 })
    }
}

/// Short enough for a cell.
pub(super) fn label(number: &Number) -> String {
    const MAX_DIGITS: usize = 9;
    let (sign, digits) = match number {
        Number::Unknown => return "?".to_owned(),
        Number::Never => return "∞".to_owned(),
        Number::Between(..) | Number::Real(..) => return number.text(Format::Markdown),
        Number::Whole(value) => ("", value.to_string()),
        Number::AtLeast(min) => ("≥", min.to_string()),
    };
    if digits.len() <= MAX_DIGITS {
        return format!("{sign}{digits}");
    }
    // A lower bound must be rounded down.
    let rounds_up = sign.is_empty() && digits.as_bytes()[3] >= b'5';
    let lead = (digits[..3].parse().unwrap_or(0) + u32::from(rounds_up)).to_string();
    format!("{sign}{}.{}×{}", &lead[..1], &lead[1..3], power_of_ten((digits.len() + lead.len() - 4) as i64))
}

pub(super) fn power_of_ten(power: i64) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raised = |c: char| c.to_digit(10).map_or('⁻', |digit| RAISED[digit as usize]);
    format!("10{}", power.to_string().chars().map(raised).collect::<String>())
}

#[test]
fn a_long_count_is_shortened_and_a_lower_bound_stays_one() {
    let labels = |value: u64| [Number::Whole(value.into()), Number::AtLeast(value.into())].each_ref().map(label);
    assert_eq!(labels(999_999_999), ["999999999", "≥999999999"]);
    assert_eq!(labels(1_115_526_036), ["1.12×10⁹", "≥1.11×10⁹"]);
    assert_eq!(labels(9_999_999_999), ["1.00×10¹⁰", "≥9.99×10⁹"]);
}
