//! The range of an axis, and round numbers along it.

use super::scale::power_of_ten;

pub(super) struct Axis {
    pub(super) name: String,
    /// Of the data. On a log scale these are logarithms, since the values may pass the largest double.
    pub(super) ends: [f64; 2],
    is_log: bool,
    /// Whether its ticks are whole numbers.
    is_whole: bool,
}

impl Axis {
    pub(super) fn new(name: &str, ends: [f64; 2], is_log: bool, is_whole: bool) -> Self {
        let name = format!("{name}{}", if is_log { " (log scale)" } else { "" });
        Self { name, ends, is_log, is_whole: is_whole || is_log }
    }

    pub(super) fn whole(name: &str, ends: [u32; 2]) -> Self {
        Self::new(name, ends.map(f64::from), false, true)
    }

    /// The places and labels of multiples of 1, 2 or 5 times a power of ten. They enclose the data in at least one
    /// interval, and in at most `intervals` if that is two or more.
    pub(super) fn ticks(&self, intervals: f64) -> Vec<(f64, String)> {
        let [least, greatest] = self.ends;
        let size = least.abs().max(greatest.abs());
        // Finer steps would be lost in the rounding of doubles.
        let span = if least < greatest { (greatest - least).max(size * 1e-9) } else { size };
        let finest = ((span / intervals.max(2.0)).log10().floor() as i32).max(if self.is_whole { 0 } else { -300 });
        let steps = (finest..).flat_map(|power| [1, 2, 5].map(|digit| (digit, power)));
        let mut ticks = steps.map(|(digit, power)| {
            let step = digit as f64 * 10_f64.powi(power);
            let first = (least / step + 1e-9).floor() as i64;
            let last = ((greatest / step - 1e-9).ceil() as i64).max(first + 1);
            let tick = move |at: i64| (at as f64 * step, self.label(at * digit, power));
            (last - first <= (intervals as i64).max(2)).then(|| (first..=last).map(tick).collect())
        });
        ticks.find_map(|ticks| ticks).unwrap_or_default()
    }

    /// The same, without an outer one that is far from the data, as long as three are left.
    pub(super) fn near_ticks(&self, intervals: f64) -> Vec<(f64, String)> {
        let mut ticks = self.ticks(intervals);
        let far = 0.4 * (ticks[1].0 - ticks[0].0);
        if ticks.len() > 3 && ticks[ticks.len() - 1].0 - self.ends[1] > far {
            ticks.pop();
        }
        if ticks.len() > 3 && self.ends[0] - ticks[0].0 > far {
            ticks.remove(0);
        }
        ticks
    }

    /// Of `digits` times ten to the `power`.
    fn label(&self, digits: i64, power: i32) -> String {
        let (sign, size) = (if digits < 0 { "−" } else { "" }, digits.abs().to_string());
        match power {
            _ if self.is_log => power_of_ten(digits * 10_i64.pow(power.unsigned_abs())),
            _ if digits == 0 => size,
            0..=5 => format!("{sign}{size}{}", "0".repeat(power as usize)),
            -4..0 => format!("{sign}{:.*}", -power as usize, digits.abs() as f64 * 10_f64.powi(power)),
            _ => {
                let lead = format!("{}.{}", &size[..1], &size[1..]);
                let power = power_of_ten(i64::from(power) + size.len() as i64 - 1);
                format!("{sign}{}×{power}", lead.trim_end_matches('0').trim_end_matches('.'))
            }
        }
    }
}

#[test]
fn ticks_are_round_and_enclose_any_data() {
    let labels = |ends, is_log, is_whole| -> Vec<_> {
        Axis::new("", ends, is_log, is_whole).ticks(4.0).into_iter().map(|tick| tick.1).collect()
    };
    assert_eq!(labels([0.0, 0.0], false, true), ["0", "1"]);
    assert_eq!(labels([0.1, 0.3], false, false), ["0.10", "0.15", "0.20", "0.25", "0.30"]);
    assert_eq!(labels([-5.0, 1e9], false, true), ["−5×10⁸", "0", "5×10⁸", "1×10⁹"]);
    assert_eq!(labels([7.2, 7.3], true, false), ["10⁷", "10⁸"]);
    let mut random = fastrand::Rng::with_seed(26);
    for _ in 0..2000 {
        let mut value = || f64::from(random.i32(-9..10)) * 10_f64.powi(random.i32(-299..299) / random.i32(1..200));
        let (a, b, intervals) = (value(), value(), random.usize(2..12));
        let ticks = Axis::new("", [a.min(b), a.max(b)], false, false).ticks(intervals as f64);
        let slack = (ticks[1].0 - ticks[0].0) * 1e-6;
        assert!(ticks.len() <= intervals + 1 && ticks.windows(2).all(|pair| pair[0].1 != pair[1].1), "{ticks:?}");
        assert!(ticks[0].0 - slack <= a.min(b) && a.max(b) <= ticks[ticks.len() - 1].0 + slack, "{a} {b} {ticks:?}");
    }
}
