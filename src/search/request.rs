//! What a search is asked, and the stages in which that is answered.

use serde::{Deserialize, Serialize};

use super::method::{EXHAUSTIVE, Method};
use super::report::Report;
use crate::puzzle::answer::{Answer, Bounds, Length};
use crate::puzzle::{Puzzle, Rule, Side};

/// The last ply of a census that goes on until nothing is new.
pub(crate) const WHOLE: u32 = u32::MAX;

/// Past this many configurations a census comes last, so that it cannot hold up the other facts.
const QUICK_CENSUS: u64 = 100_000_000;

/// All that is to be found out about a puzzle. The lengths are settled first, so asking for more never costs them.
///
/// ```
/// use rookswap::{Puzzle, Request, Rule, Search};
///
/// let request = Request::shortest().with_line().with_count().with_census();
/// let report = Search::new().run(&Puzzle::rook_swap("4x4".parse()?, Rule::Alternating)?, &request)?;
/// assert_eq!(report.line().unwrap().len(), 18);
/// assert_eq!(report.line_count().unwrap().to_string(), "4030");
/// assert_eq!(report.census().unwrap()[..2], [1, 8]);
/// # Ok::<(), rookswap::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct Request {
    pub(crate) method: Method,
    /// Whether the lengths of plain rooks go to the bound method if `method` does not fit.
    pub(crate) falls_back: bool,
    pub(crate) lengths: Lengths,
    /// What is wanted of the shortest lines among those lengths.
    pub(crate) lines: Lines,
    pub(crate) count: bool,
    /// Its last ply.
    pub(crate) census: Option<u32>,
    pub(crate) list: Option<ListKind>,
    pub(crate) proof: bool,
    /// What is proved already. It may guide a search, but nothing in a report rests on it.
    pub(crate) hint: Option<Answer>,
    /// What settled the hint. That is not run again.
    pub(crate) settled_by: Option<Method>,
    pub(crate) part: Part,
    /// A solver gives up with `TooLarge` after expanding about this many positions, whatever the threads and timing.
    pub(crate) effort: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Lengths {
    None,
    Shortest,
    Leaving(Side),
    /// For each side to play.
    Each,
    /// The shortest, if it lies within the census.
    WithinCensus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Lines {
    None,
    One,
    All,
}

/// Which configurations to list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ListKind {
    /// Those of the last ply that reaches any.
    Farthest,
    /// Those that no ply reaches.
    Unreachable,
    /// Those first reached at this ply.
    Ply(u32),
}

/// A sweep may do the first stage of every board before the rest of any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Part {
    Whole,
    Lengths,
    Rest,
}

/// The parts of a request that may go to different solvers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// With one line, if any is wanted.
    Lengths,
    /// The lengths again, by an independent solver.
    Confirmation,
    Proof,
    /// With the list, and the lines that it meets on its way.
    Census,
    /// The ply of a goal that the census did not look out for.
    Goal,
    /// All shortest lines, and their count.
    Lines,
    /// The count again, by an independent solver.
    Recount,
}

impl Request {
    pub(crate) const NOTHING: Self = Self {
        method: Method::Auto,
        falls_back: false,
        lengths: Lengths::None,
        lines: Lines::None,
        count: false,
        census: None,
        list: None,
        proof: false,
        hint: None,
        settled_by: None,
        part: Part::Whole,
        effort: None,
    };

    /// The fewest plies, whoever is to play after them.
    pub const fn shortest() -> Self {
        Self { lengths: Lengths::Shortest, ..Self::NOTHING }
    }

    /// The fewest plies after which `side` is to play. The free rule has no turns, and so refuses it.
    pub const fn leaving(side: Side) -> Self {
        Self { lengths: Lengths::Leaving(side), ..Self::NOTHING }
    }

    /// The fewest plies for each side to play: all that a row of a table says of the lengths.
    pub const fn lengths() -> Self {
        Self { lengths: Lengths::Each, ..Self::NOTHING }
    }

    /// The number of configurations first reached at each ply, and no length.
    pub const fn census() -> Self {
        Self::NOTHING.with_census()
    }

    /// Uses this method. `Bound` takes no census, so that goes to whichever is quickest.
    pub const fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Leaves the lengths of plain rooks to the bound method where the bit array was asked for and does not fit.
    pub const fn or_bound(self) -> Self {
        Self { falls_back: true, ..self }
    }

    /// Also finds a shortest line.
    pub fn with_line(self) -> Self {
        Self { lines: self.lines.max(Lines::One), ..self.with_a_length() }
    }

    /// Also keeps all shortest lines, for [`Report::for_each_line`](crate::Report::for_each_line).
    pub fn with_all_lines(self) -> Self {
        Self { lines: Lines::All, ..self.with_a_length() }
    }

    /// Also counts the shortest lines.
    pub fn with_count(self) -> Self {
        Self { count: true, ..self.with_a_length() }
    }

    /// Also takes a whole census.
    pub const fn with_census(self) -> Self {
        self.with_census_to(WHOLE)
    }

    /// Also takes a census, which stops after this ply.
    pub const fn with_census_to(self, last_ply: u32) -> Self {
        Self { census: Some(last_ply), ..self }
    }

    /// Also hands these configurations to [`Search::list_to`](crate::Search::list_to). The census goes far enough.
    pub fn with_list(self, list: ListKind) -> Self {
        let needed = if let ListKind::Ply(ply) = list { ply } else { WHOLE };
        Self { list: Some(list), census: self.census.max(Some(needed)), ..self }
    }

    /// Also proves the lengths, by the bound method.
    pub fn with_proof(self) -> Self {
        Self { proof: true, ..self.with_a_length() }
    }

    fn with_a_length(self) -> Self {
        if self.lengths == Lengths::None { Self { lengths: Lengths::Shortest, ..self } } else { self }
    }

    /// The lengths to be settled, for a puzzle in which white moves first.
    pub(super) fn wanted(&self, rule: Rule) -> &'static [Length] {
        match self.lengths {
            Lengths::None | Lengths::WithinCensus => &[],
            Lengths::Each => Length::under(rule),
            Lengths::Shortest | Lengths::Leaving(_) => self.length_of_lines().alone(),
        }
    }

    /// The shortest of the lengths asked for: the one that `lines` is about.
    pub(super) fn length_of_lines(&self) -> Length {
        match self.lengths {
            Lengths::Leaving(Side::White) => Length::W,
            Lengths::Leaving(Side::Black) => Length::B,
            _ => Length::Plies,
        }
    }

    pub(crate) fn lengths_are_settled_by(&self, answer: Answer) -> bool {
        answer.settles(self.wanted(answer.rule()))
    }

    /// How long the lines asked for are, if that is proved.
    pub(super) fn plies_of_lines(&self, answer: Answer) -> Option<u32> {
        self.length_of_lines().of(answer)?.value()
    }

    /// Whether it has the stage [`Stage::Lengths`].
    pub(crate) fn seeks_lengths(&self) -> bool {
        let is_served = self.settled_by.is_some_and(|by| by == Method::Both || self.method.solvers().contains(&by));
        !matches!(self.lengths, Lengths::None | Lengths::WithinCensus) && self.part != Part::Rest && !is_served
    }

    /// What is left of a request after this report, on its first part or on a time slice of it.
    pub(crate) fn after(self, report: &Report) -> Self {
        let (before, now) = (report.request.settled_by, report.settled_by());
        let is_confirmed =
            before.zip(now).is_some_and(|(one, other)| one.independent().is_none_or(|it| it.contains(&other)));
        let is_counted = report.line_count.is_some() && report.unfinished.iter().all(|it| it.0 != Stage::Recount);
        Self {
            hint: Some(report.known()),
            settled_by: if is_confirmed { Some(Method::Both) } else { now },
            count: self.count && report.bounds() != Bounds::Impossible && !is_counted,
            // The ply of a goal is sought only after a census.
            census: self.census.filter(|_| report.counts.is_none() || self.lengths != Lengths::Each),
            proof: self.proof && report.proof().is_none_or(|proof| !proof.answer().is_settled()),
            ..self
        }
    }

    /// Whether its census is long enough to be put off. The bit array's lines would take a second such search.
    pub(crate) fn defers_census(&self, puzzle: &Puzzle) -> bool {
        self.census == Some(WHOLE) && self.method != Method::Bfs && puzzle.configurations() > QUICK_CENSUS.into()
    }

    pub(super) fn stages(&self, puzzle: &Puzzle) -> &'static [Stage] {
        use Stage::*;
        match self.part {
            Part::Lengths => &[Lengths],
            _ if self.defers_census(puzzle) => &[Lengths, Confirmation, Proof, Lines, Recount, Census, Goal],
            _ => &[Lengths, Confirmation, Proof, Census, Goal, Lines, Recount],
        }
    }

    /// What a solver is asked in a stage, and which solvers may be, unless nothing calls for that stage. `settled_by`
    /// and `counted_by` tell of the stages before it.
    pub(super) fn in_stage(
        &self,
        stage: Stage,
        (settled_by, counted_by): (Option<Method>, Option<Method>),
        processes: usize,
    ) -> Option<(Self, &'static [Method])> {
        let (bare, solvers) = (Self { hint: self.hint, ..Self::NOTHING }, self.method.solvers());
        let lengths = Self { lengths: self.lengths, proof: self.proof, ..bare };
        let one_length = if self.lengths == Lengths::Each { Lengths::Shortest } else { self.lengths };
        // To a solver, `count` says that the lines will not be listed.
        let all_lines = Self { lengths: one_length, lines: Lines::All, count: self.lines != Lines::All, ..bare };
        let (wants_all, is_twice) = (self.count || self.lines == Lines::All, self.method == Method::Both);
        match stage {
            Stage::Lengths => {
                let step = Self { lines: self.lines.min(Lines::One), falls_back: self.falls_back, ..lengths };
                self.seeks_lengths().then_some((step, solvers))
            }
            Stage::Confirmation => Some((lengths, settled_by.filter(|_| is_twice)?.independent()?)),
            Stage::Proof => self.proof.then_some((Self { lengths: Lengths::Each, ..lengths }, &[Method::Bound])),
            Stage::Census => {
                // Levels that are spread over several processes cannot be traced.
                let traces = wants_all && counted_by.is_none() && one_length == Lengths::Shortest && processes == 1;
                let lines = if traces && self.method != Method::Bound { Lines::All } else { Lines::None };
                let solvers = if solvers.contains(&Method::Bound) { EXHAUSTIVE } else { solvers };
                Some((Self { census: Some(self.census?), list: self.list, lines, ..bare }, solvers))
            }
            Stage::Goal => {
                (self.lengths == Lengths::WithinCensus).then_some((Self::shortest(), Method::Auto.solvers()))
            }
            Stage::Lines => wants_all.then_some((all_lines, solvers)),
            Stage::Recount => Some((all_lines, counted_by.filter(|_| is_twice && self.count)?.independent()?)),
        }
    }
}
