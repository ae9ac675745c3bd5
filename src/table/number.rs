//! What a numeric cell says, for grids, sequences and figures.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::count::{Count, Inexact};
use super::rounding::log10;
use super::style::Format;
use crate::puzzle::answer::Bounds;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Number {
    Unknown,
    /// Proved impossible.
    Never,
    Whole(BigUint),
    AtLeast(BigUint),
    Between(u32, u32),
    /// A measurement, with its text.
    Real(f64, String),
}

impl From<Bounds> for Number {
    fn from(bounds: Bounds) -> Self {
        match bounds {
            Bounds::Impossible => Self::Never,
            Bounds::Between { min: 0 | 1, max: None } => Self::Unknown,
            Bounds::Between { min, max: None } => Self::AtLeast(min.into()),
            Bounds::Between { min, max: Some(max) } if min == max => Self::Whole(min.into()),
            Bounds::Between { min, max: Some(max) } => Self::Between(min, max),
        }
    }
}

impl Number {
    pub(super) fn of_count(count: &Count) -> Self {
        match count.inexactness {
            None => Self::Whole(count.value.clone()),
            Some(Inexact::Cut) => Self::AtLeast(count.value.clone()),
            Some(_) => Self::Unknown,
        }
    }

    /// Empty if nothing is known.
    pub(crate) fn text(&self, format: Format) -> String {
        match self {
            Self::Unknown => String::new(),
            Self::Never => "never".to_owned(),
            Self::Whole(value) => value.to_string(),
            Self::AtLeast(min) => format.at_least(min),
            Self::Between(min, max) => format.between(*min, *max),
            Self::Real(_, text) => text.clone(),
        }
    }

    /// The nearest double to an exact value, which may be infinite.
    pub(crate) fn value(&self) -> Option<f64> {
        match self {
            Self::Whole(value) => value.to_f64(),
            Self::Real(value, _) => Some(*value),
            _ => None,
        }
    }

    /// Of an exact value above 0. It is finite.
    pub(crate) fn log10(&self) -> Option<f64> {
        match self {
            Self::Whole(value) => Some(log10(value)),
            _ => self.value().map(f64::log10),
        }
        .filter(|power| power.is_finite())
    }
}
