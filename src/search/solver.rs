//! What every search is asked, and what it gives back.

use std::fmt;
use std::str::FromStr;

use super::lines::AllLines;
use crate::error::{Error, Result};
use crate::proof::Proof;
use crate::puzzle::answer::{Answer, Length};
use crate::puzzle::{Move, Position, Puzzle, Rule, Side};
use crate::system::control::{Context, Provenance};

/// A search. It is only ever given puzzles in which white moves first.
pub(crate) trait Solver {
    /// What `run` is expected to take, found at once. `TooLarge`, with the reason, if it cannot take the question.
    fn estimate(&self, puzzle: &Puzzle, question: &Question, context: &Context) -> Result<Cost>;

    /// Answers the question, from what the work folder has if it has anything. An error means that nothing was
    /// proved. A stop, a spent effort or a full budget is in the finding, beside what was proved until then.
    fn run(&self, puzzle: &Puzzle, question: &Question, context: &Context) -> Result<Finding>;

    /// Sets aside the answers that the work folder has for the question.
    fn forget(&self, _puzzle: &Puzzle, _question: &Question, _context: &Context) -> Result<()> {
        Ok(())
    }
}

/// What produced a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Method {
    Bfs,
    Bound,
    Hashed,
    /// Two of the others, each by itself.
    Both,
}

impl Method {
    const NAMES: [(Self, &str); 4] =
        [(Self::Bfs, "bfs"), (Self::Bound, "bound"), (Self::Hashed, "hashed"), (Self::Both, "both")];
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].1)
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = Self::NAMES.into_iter().find(|(_, name)| text.eq_ignore_ascii_case(name));
        found.map(|(method, _)| method).ok_or_else(|| Error::input("the methods are bfs, bound, hashed and both"))
    }
}

/// Everything that one search is to find out. The default asks nothing.
#[derive(Clone, Copy, Default)]
pub(crate) struct Question<'a> {
    /// The lengths to be settled: those of [`Length::under`] the rule, or just one. `Plies` is the shortest of all.
    pub(crate) lengths: &'static [Length],
    /// What is wanted of the shortest lines among those lengths.
    pub(crate) lines: Lines,
    /// Count the configurations at each ply, up to this one. `u32::MAX` goes on until there are none.
    pub(crate) census: Option<u32>,
    /// Needs a census that goes far enough.
    pub(crate) listing: Option<Listing<'a>>,
    /// Whether the finding is to have a proof. Only a swap has one.
    pub(crate) proof: bool,
    /// What is proved already. It may guide a search, but nothing in a finding rests on it.
    pub(crate) hint: Option<Answer>,
    /// Give up with `TooLarge` after expanding about this many positions, each taken to cost a microsecond or a few.
    /// Whether that happens depends on neither threads nor timing.
    pub(crate) effort: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Lines {
    #[default]
    None,
    One,
    All,
}

/// Configurations to be handed over one by one, in the order of docs/censuses.md.
#[derive(Clone, Copy)]
pub(crate) struct Listing<'a> {
    pub(crate) which: ListKind,
    /// Says whether it wants more.
    pub(crate) take: &'a (dyn Fn(&ListedPosition) -> Result<bool> + Sync),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ListKind {
    Farthest,
    Unreachable,
    Ply(u32),
}

/// A listed configuration.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ListedPosition {
    /// `None` if it is never reached.
    pub(crate) ply: Option<u32>,
    /// `None` under the free rule.
    pub(crate) to_play: Option<Side>,
    pub(crate) position: Position,
}

impl Question<'_> {
    /// All that a row of a table says of the lengths.
    pub(crate) fn shortest(rule: Rule) -> Self {
        Self { lengths: Length::under(rule), ..Self::default() }
    }

    /// The shortest of the lengths asked for: the one that `lines` is about.
    pub(crate) fn length_of_lines(&self) -> Length {
        if let [only] = self.lengths { *only } else { Length::Plies }
    }

    pub(crate) fn lengths_are_settled_by(&self, answer: Answer) -> bool {
        answer.settles(self.lengths)
    }

    /// How long the lines asked for are, if that is proved.
    pub(crate) fn plies_of_lines(&self, answer: Answer) -> Option<u32> {
        self.length_of_lines().of(answer)?.value()
    }
}

/// What a search is expected to take.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    /// In each process.
    pub(crate) memory: u64,
    /// In the work folder, checkpoints included.
    pub(crate) disk: u64,
    /// Whether the arrays are in files.
    pub(crate) on_disk: bool,
    /// Whether they are packed, so that their sizes are estimates.
    pub(crate) is_packed: bool,
    /// Processor time on the reference machine, summed over threads. `None` if only trying will tell.
    pub(crate) core_seconds: Option<f64>,
}

impl Cost {
    pub(crate) const NOTHING: Self =
        Self { memory: 0, disk: 0, on_disk: false, is_packed: false, core_seconds: Some(0.0) };
}

/// The configurations first reached at each ply, from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Counts {
    pub(crate) by_ply: Vec<u64>,
    /// The next ply is known to reach nothing new.
    pub(crate) complete: bool,
}

/// What came of a search. All of it is proved, whether or not the search was cut short.
pub(crate) struct Finding {
    pub(crate) answer: Answer,
    /// The shortest line known among the lengths asked for: a shortest one of all, if `answer` says so.
    pub(crate) line: Option<Vec<Move>>,
    /// For [`Lines::All`], if there is a line and the search got that far.
    pub(crate) all_lines: Option<Box<dyn AllLines>>,
    /// Only if the census asked for was finished.
    pub(crate) counts: Option<Counts>,
    pub(crate) proof: Option<Proof>,
    /// Wall time, with that of the runs that this one resumed.
    pub(crate) seconds: f64,
    /// The last run that did any of the work.
    pub(crate) provenance: Provenance,
    /// Why some of the question is not answered.
    pub(crate) cut_short: Option<Error>,
}

impl Finding {
    /// The answer alone, by this process.
    pub(crate) fn new(answer: Answer, seconds: f64) -> Self {
        let provenance = Provenance::this_run(1);
        Self { answer, line: None, all_lines: None, counts: None, proof: None, seconds, provenance, cut_short: None }
    }

    /// Takes in all the shortest lines, and the first of them as the line.
    pub(crate) fn take_lines(&mut self, lines: Box<dyn AllLines>, context: &Context) -> Result<()> {
        lines.visit(context, &mut |line| {
            self.line = Some(line.to_vec());
            Ok(false)
        })?;
        self.all_lines = Some(lines);
        Ok(())
    }

    pub(crate) fn completed(mut self) -> Result<Self> {
        self.cut_short.take().map_or(Ok(self), Err)
    }
}
