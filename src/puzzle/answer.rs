//! What is proved about the length of a shortest line.

use std::fmt;

use crate::puzzle::{Rule, Side};

/// What is proved about one shortest length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Bounds {
    /// No line exists.
    Impossible,
    /// No line is shorter than `min`. With a `max`, a line of at most that many plies exists.
    Between { min: u32, max: Option<u32> },
}

impl Bounds {
    pub(crate) const UNKNOWN: Self = Self::at_least(0);

    pub(crate) const fn at_least(min: u32) -> Self {
        Self::Between { min, max: None }
    }

    pub(crate) const fn exactly(plies: u32) -> Self {
        Self::Between { min: plies, max: Some(plies) }
    }

    pub(crate) fn min(self) -> Option<u32> {
        match self {
            Self::Impossible => None,
            Self::Between { min, .. } => Some(min),
        }
    }

    pub(crate) fn max(self) -> Option<u32> {
        match self {
            Self::Impossible => None,
            Self::Between { max, .. } => max,
        }
    }

    /// The length, if it is proved.
    pub(crate) fn value(self) -> Option<u32> {
        self.max().filter(|&max| Some(max) == self.min())
    }

    pub(crate) fn is_settled(self) -> bool {
        self == Self::Impossible || self.value().is_some()
    }

    /// What both say together, or `None` if they contradict each other.
    pub(crate) fn intersect(self, other: Self) -> Option<Self> {
        let max = self.max().into_iter().chain(other.max()).min();
        match (self.min(), other.min()) {
            (Some(a), Some(b)) => {
                let min = a.max(b);
                max.is_none_or(|max| min <= max).then_some(Self::Between { min, max })
            }
            _ => max.is_none().then_some(Self::Impossible),
        }
    }

    /// What follows for the shorter of two lines.
    fn shorter(self, other: Self) -> Self {
        match self.min().into_iter().chain(other.min()).min() {
            Some(min) => Self::Between { min, max: self.max().into_iter().chain(other.max()).min() },
            None => Self::Impossible,
        }
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Impossible => f.write_str("impossible"),
            Self::Between { min, max: None } => write!(f, "at least {min}"),
            Self::Between { min, max: Some(max) } if min == max => write!(f, "{min}"),
            Self::Between { min, max: Some(max) } => write!(f, "{min} to {max}"),
        }
    }
}

/// What is proved about one puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Answer {
    /// `w` is about lines that leave white to play (even), `b` about those that leave black (odd).
    Alternating {
        w: Bounds,
        b: Bounds,
    },
    Free(Bounds),
}

impl Answer {
    /// The answer that has `span` for each length [`under`](Length::under) the rule.
    pub(crate) fn by(rule: Rule, span: impl Fn(Length) -> Bounds) -> Self {
        match rule {
            Rule::Alternating => Self::Alternating { w: span(Length::W), b: span(Length::B) },
            Rule::Free => Self::Free(span(Length::Plies)),
        }
    }

    pub(crate) fn unknown(rule: Rule) -> Self {
        Self::by(rule, |length| Bounds::at_least(length.round_up(0)))
    }

    pub(crate) fn settles(self, lengths: &[Length]) -> bool {
        lengths.iter().all(|length| length.of(self).is_none_or(Bounds::is_settled))
    }

    pub(crate) fn rule(self) -> Rule {
        match self {
            Self::Alternating { .. } => Rule::Alternating,
            Self::Free(_) => Rule::Free,
        }
    }

    /// The shortest line of all.
    pub(crate) fn plies(self) -> Bounds {
        match self {
            Self::Alternating { w, b } => w.shorter(b),
            Self::Free(plies) => plies,
        }
    }

    /// The shortest line that leaves `side` to play. The free rule has no turns.
    pub(crate) fn leaving(self, side: Side) -> Option<Bounds> {
        match (self, side) {
            (Self::Alternating { w, .. }, Side::White) => Some(w),
            (Self::Alternating { b, .. }, Side::Black) => Some(b),
            (Self::Free(_), _) => None,
        }
    }

    /// As it is shown where this side moves first. See [`Length::for_first`].
    pub(crate) fn for_first(self, first: Side) -> Self {
        Self::by(self.rule(), |length| length.for_first(first).of(self).unwrap_or(Bounds::UNKNOWN))
    }

    /// Whether nothing is left to find out.
    pub(crate) fn is_settled(self) -> bool {
        self.settles(Length::under(self.rule()))
    }

    /// What both say together, or `None` if they contradict each other or are about different rules.
    pub(crate) fn intersect(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Alternating { w, b }, Self::Alternating { w: other_w, b: other_b }) => {
                Some(Self::Alternating { w: w.intersect(other_w)?, b: b.intersect(other_b)? })
            }
            (Self::Free(a), Self::Free(b)) => a.intersect(b).map(Self::Free),
            _ => None,
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            _ if self.plies() == Bounds::Impossible => f.write_str("unreachable"),
            Self::Alternating { w, b } => write!(f, "w {w}, b {b}"),
            Self::Free(plies) => write!(f, "plies {plies}"),
        }
    }
}

/// The three shortest lengths that a puzzle has, named after the table's columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Length {
    /// The fewest plies that leave white to play
    W,
    /// The fewest plies that leave black to play
    B,
    /// The fewest plies
    Plies,
}

impl Length {
    pub(crate) const ALL: [Self; 3] = [Self::W, Self::B, Self::Plies];

    /// Those that settle a puzzle.
    pub(crate) fn under(rule: Rule) -> &'static [Self] {
        match rule {
            Rule::Alternating => &[Self::W, Self::B],
            Rule::Free => &[Self::Plies],
        }
    }

    /// The one of those that a line of this many plies bears on.
    pub(crate) fn for_plies(plies: u32, rule: Rule) -> Self {
        Self::under(rule)[(plies % rule.turns()) as usize]
    }

    /// Lengths go by parity, and their names by the side to play. Where black moves first, `w` and `b` change places.
    pub(crate) fn for_first(self, first: Side) -> Self {
        match (self, first) {
            (Self::W, Side::Black) => Self::B,
            (Self::B, Side::Black) => Self::W,
            _ => self,
        }
    }

    /// As a list of one.
    pub(crate) fn alone(self) -> &'static [Self] {
        std::slice::from_ref(&(&Self::ALL)[self as usize])
    }

    /// Its column.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::W => "w",
            Self::B => "b",
            Self::Plies => "plies",
        }
    }

    /// `None` for `w` and `b` under the free rule.
    pub(crate) fn of(self, answer: Answer) -> Option<Bounds> {
        match self {
            Self::W => answer.leaving(Side::White),
            Self::B => answer.leaving(Side::Black),
            Self::Plies => Some(answer.plies()),
        }
    }

    /// Whether a line of this many plies has the right parity.
    pub(crate) fn admits(self, plies: u32) -> bool {
        self == Self::Plies || plies.is_multiple_of(2) == (self == Self::W)
    }

    /// The least number from `plies` on that it admits.
    pub(crate) fn round_up(self, plies: u32) -> u32 {
        plies + u32::from(!self.admits(plies))
    }

    /// The distance from one such number to the next.
    pub(crate) fn stride(self) -> u32 {
        if self == Self::Plies { 1 } else { 2 }
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_intersect_or_contradict() {
        let range = Bounds::Between { min: 10, max: Some(14) };
        assert_eq!(range.intersect(Bounds::at_least(14)), Some(Bounds::exactly(14)));
        assert_eq!(range.intersect(Bounds::at_least(16)), None);
        assert_eq!(range.intersect(Bounds::Impossible), None);
        assert_eq!(Bounds::at_least(9).intersect(Bounds::Impossible), Some(Bounds::Impossible));
    }

    #[test]
    fn the_shortest_of_all_can_be_known_before_both_parities_are() {
        let answer = Answer::Alternating { w: Bounds::at_least(18), b: Bounds::exactly(17) };
        assert_eq!((answer.plies().value(), answer.is_settled()), (Some(17), false));
        let answer = Answer::Alternating { w: Bounds::at_least(16), b: Bounds::exactly(17) };
        assert_eq!(answer.plies().value(), None);
    }
}
