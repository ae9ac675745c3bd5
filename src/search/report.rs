//! What came of a request.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use num_bigint::BigUint;

use super::lines::AllLines;
use super::method::Method;
use super::request::{Lines, Request, Stage};
use crate::error::{Error, Result};
use crate::proof::Proof;
use crate::puzzle::answer::{Answer, Bounds, Length};
use crate::puzzle::{Move, Puzzle, Side};
use crate::system::control::{Cancel, Context, DefaultDir, Provenance, Waiter};
use crate::system::storage::remove_searches;

/// What a search has found. All of it is proved, whether or not the search was cut short.
///
/// ```
/// use std::time::Duration;
/// use rookswap::{Error, Kind, Request, Rule, Search, Swap};
///
/// let queens = Swap::new("12x12".parse()?, Kind::Queen, Rule::Alternating)?.puzzle();
/// let mut report = Search::new().time_limit(Duration::from_millis(200)).run(&queens, &Request::shortest())?;
/// assert_eq!(report.plies(), None);
/// println!("at least {:?} plies, and at most {:?}", report.least_plies(), report.most_plies());
/// assert!(matches!(report.take_error(), Some(Error::Stopped(_))));
/// # Ok::<(), Error>(())
/// ```
pub struct Report {
    pub(crate) puzzle: Puzzle,
    pub(crate) request: Request,
    pub(crate) answer: Answer,
    /// What by itself proved all that `answer` says of the lengths asked for, if anything did.
    pub(crate) method: Option<Method>,
    /// Wall time of the searches for those lengths, with that of the runs that they resumed.
    pub(crate) seconds: f64,
    /// The last run that worked on them. `None` if none did.
    pub(crate) provenance: Option<Provenance>,
    /// The shortest line known among the lengths asked for.
    pub(super) line: Option<Vec<Move>>,
    pub(super) all_lines: Option<(Box<dyn AllLines>, Method)>,
    pub(super) line_count: Option<BigUint>,
    pub(crate) counted_by: Vec<Method>,
    /// Wall time of the searches for all lines, and of counting them.
    pub(crate) lines_seconds: f64,
    /// Only if the census asked for was finished.
    pub(crate) counts: Option<Counts>,
    /// What took it, in how many seconds.
    pub(crate) census_by: Option<(Method, f64, Provenance)>,
    pub(super) proof: Option<Proof>,
    pub(super) why_unreachable: Option<String>,
    /// Why each stage that is unfinished is so, by the solvers that gave up on it.
    pub(crate) unfinished: Vec<(Stage, Method, Error)>,
    pub(crate) spent_files: SpentFiles,
}

/// The configurations first reached at each ply, from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Counts {
    pub(crate) by_ply: Vec<u64>,
    /// The next ply is known to reach nothing new.
    pub(crate) complete: bool,
}

/// What a finished request has left in a work folder. It goes once the result is safe, and no sooner.
#[derive(Default)]
pub(crate) struct SpentFiles {
    /// In the default folder, by name.
    pub(super) searches: Option<(Arc<DefaultDir>, Vec<String>)>,
    /// The bound method's, in a named folder.
    pub(super) journals: Vec<PathBuf>,
}

impl SpentFiles {
    /// A file that stays does no harm.
    pub(crate) fn remove(self, waiter: &Waiter) {
        self.searches.inspect(|(default, names)| remove_searches(default, names, waiter));
        self.journals.iter().for_each(|path| _ = std::fs::remove_file(path));
    }
}

impl Report {
    /// The length asked for, if it is settled and there is a line.
    pub fn plies(&self) -> Option<u32> {
        self.bounds().value()
    }

    /// No line is shorter than this. `None` if there is no line at all.
    pub fn least_plies(&self) -> Option<u32> {
        self.bounds().min()
    }

    /// Some line is no longer than this.
    pub fn most_plies(&self) -> Option<u32> {
        self.bounds().max()
    }

    /// The lengths for each side to play, if all are settled.
    pub fn shortest(&self) -> Option<Shortest> {
        self.answer.is_settled().then_some(Shortest { answer: self.answer, first: self.puzzle.first() })
    }

    /// Why there is no line, if that is proved.
    pub fn why_unreachable(&self) -> Option<&str> {
        self.why_unreachable.as_deref()
    }

    /// What proved the lengths. `None` if it took several solvers together, or none got to run.
    pub fn method(&self) -> Option<Method> {
        self.method
    }

    /// The wall time that the lengths took, with that of the runs that were resumed.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The shortest line known. It is a shortest one of all if it has [`plies`](Self::plies) moves.
    pub fn line(&self) -> Option<&[Move]> {
        self.line.as_deref()
    }

    /// The number of shortest lines.
    pub fn line_count(&self) -> Option<&BigUint> {
        self.line_count.as_ref()
    }

    /// Visits the shortest lines that were kept, in an order that depends on the puzzle alone, while `visit` says `true`.
    ///
    /// # Errors
    /// If `visit` fails, or `cancel` is used.
    pub fn for_each_line(&self, cancel: &Cancel, mut visit: impl FnMut(&[Move]) -> Result<bool>) -> Result<()> {
        let context = Context { stop: cancel.clone(), ..Context::with_memory(u64::MAX) };
        self.all_lines.iter().try_for_each(|(lines, _)| lines.visit(&context, &mut visit))
    }

    /// Whether it has the one line, or all the lines, that were asked for, as far as their length is settled.
    pub fn has_its_lines(&self) -> bool {
        let lacks_one = self.request.lines != Lines::None && self.line().map(|line| line.len() as u32) != self.plies();
        self.plies().is_none() || !lacks_one && (self.request.lines != Lines::All || self.all_lines.is_some())
    }

    /// The number of configurations first reached at each ply, from 0.
    pub fn census(&self) -> Option<&[u64]> {
        self.counts.as_ref().map(|counts| &counts.by_ply[..])
    }

    /// A proof of the lengths, or of as much as the bound method has found.
    pub fn proof(&self) -> Option<&Proof> {
        self.proof.as_ref()
    }

    /// Why something that was asked for is missing, as one error: the gravest, or else every refusal.
    pub fn take_error(&mut self) -> Option<Error> {
        let mut refusals = Vec::new();
        for (_, method, error) in self.unfinished.drain(..) {
            if !error.is_refusal() {
                return Some(error);
            }
            refusals.push((method, error));
        }
        if refusals.len() < 2 {
            return refusals.pop().map(|(_, error)| error);
        }
        let reasons =
            refusals.iter().map(|(method, error)| format!("{method}: {error}")).collect::<Vec<_>>().join("; ");
        let has_size = refusals.iter().any(|(_, error)| matches!(error, Error::TooLarge(_)));
        Some(if has_size { Error::TooLarge(reasons) } else { Error::Unsupported(reasons) })
    }

    /// Removes the checkpoints and journals that its results make needless. Call it once those are safe.
    pub fn remove_checkpoints(&mut self) {
        std::mem::take(&mut self.spent_files).remove(&Waiter::default());
    }

    /// Says nothing.
    pub(crate) fn empty(puzzle: &Puzzle, request: &Request) -> Self {
        let (method, seconds, provenance, line, all_lines, line_count) = Default::default();
        let (counted_by, counts, proof, why_unreachable, unfinished, spent_files) = Default::default();
        Self {
            puzzle: puzzle.clone(),
            request: *request,
            answer: Answer::unknown(puzzle.rule()),
            method,
            seconds,
            provenance,
            line,
            all_lines,
            line_count,
            counted_by,
            lines_seconds: 0.0,
            counts,
            census_by: None,
            proof,
            why_unreachable,
            unfinished,
            spent_files,
        }
    }

    /// A solver's answer, by this process.
    pub(super) fn by(self, method: Method, answer: Answer, seconds: f64) -> Self {
        Self { answer, method: Some(method), seconds, provenance: Some(Provenance::this_run(1)), ..self }
    }

    /// Records what cut a solver short, if anything did.
    pub(super) fn cut_short_by(&mut self, error: Option<Error>) {
        self.unfinished.extend(self.method.zip(error).map(|(method, error)| (Stage::Lengths, method, error)));
    }

    /// Takes in all the shortest lines that a solver has, and the first of them as the line.
    pub(super) fn take_lines(&mut self, lines: Box<dyn AllLines>, context: &Context) -> Result<()> {
        lines.visit(context, &mut |line| {
            self.line = Some(line.to_vec());
            Ok(false)
        })?;
        self.all_lines = self.method.map(|method| (lines, method));
        Ok(())
    }

    pub(crate) fn completed(mut self) -> Result<Self> {
        self.take_error().map_or(Ok(self), Err)
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.unfinished.iter().any(|(.., error)| matches!(error, Error::Stopped(_)))
    }

    /// Whether more memory or disk space might have finished it.
    pub(crate) fn lacked_room(&self) -> bool {
        self.unfinished.iter().any(|(.., error)| matches!(error, Error::TooLarge(_)))
    }

    /// Gives back the memory of the levels that hold all lines.
    pub(crate) fn without_levels(self) -> Self {
        Self { all_lines: None, ..self }
    }

    pub(super) fn length(&self) -> Length {
        match self.request.lengths {
            super::Lengths::Leaving(side) => self.puzzle.length_leaving(side),
            _ => Length::Plies,
        }
    }

    pub(crate) fn bounds(&self) -> Bounds {
        self.length().of(self.answer).unwrap_or(Bounds::UNKNOWN)
    }

    /// Its answer together with the request's hint.
    pub(super) fn known(&self) -> Answer {
        self.request.hint.and_then(|hint| hint.intersect(self.answer)).unwrap_or(self.answer)
    }

    /// What has settled the lengths asked for, now or earlier.
    pub(crate) fn settled_by(&self) -> Option<Method> {
        self.method.filter(|_| self.request.lengths_are_settled_by(self.answer)).or(self.request.settled_by)
    }

    /// Adds a solver's report, and gives what cut that short. A search for a fact meets the lengths on its way, but
    /// gets no credit for them unless it is the first to settle them.
    pub(super) fn merge(&mut self, stage: Stage, mut other: Self) -> Result<Option<Error>> {
        let Some(answer) = self.answer.intersect(other.answer) else {
            let [ours, theirs] = [self.method, other.method].map(|by| by.map_or("another".into(), |by| by.to_string()));
            return Err(Error::Contradiction(format!(
                "{theirs} finds {}, but {ours} found {}",
                other.answer, self.answer
            )));
        };
        if self.counts.is_none() && other.counts.is_some() {
            self.census_by = other.method.zip(other.provenance.clone()).map(|(by, run)| (by, other.seconds, run));
        }
        if other.all_lines.is_some() || matches!(stage, Stage::Lines | Stage::Recount) {
            self.lines_seconds += other.seconds;
        }
        let settles = |answer| self.request.lengths_are_settled_by(answer);
        let wanted = self.request.wanted(answer.rule());
        let says_all = |part: Answer| wanted.iter().all(|length| length.of(part) == length.of(answer));
        if matches!(stage, Stage::Lengths | Stage::Confirmation | Stage::Proof)
            || !settles(self.known()) && settles(answer)
        {
            match (self.method.filter(|_| says_all(self.answer)), other.method.filter(|_| says_all(other.answer))) {
                (Some(ours), Some(theirs)) if ours != theirs && settles(answer) => self.method = Some(Method::Both),
                (Some(_), _) => {}
                (None, theirs) => (self.method, self.provenance) = (theirs, other.provenance.take()),
            }
            self.seconds += other.seconds;
        } else if !says_all(self.answer) {
            self.method = None;
        }
        self.answer = answer;
        // Of two lines of one length the first stays, so that asking for more does not change which is shown.
        let line = other.line.take().filter(|line| self.length().admits(line.len() as u32));
        self.line = self.line.take().into_iter().chain(line).min_by_key(Vec::len);
        self.all_lines = other.all_lines.take().or(self.all_lines.take());
        self.counts = self.counts.take().or(other.counts.take());
        self.proof = other.proof.take().or(self.proof.take());
        Ok(other.take_error())
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { answer, method, unfinished, .. } = self;
        let mut fields = f.debug_struct("Report");
        fields.field("answer", answer).field("method", method).field("unfinished", unfinished).finish_non_exhaustive()
    }
}

/// The lengths of a puzzle's shortest lines, in plies. [`Search`](crate::Search) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortest {
    pub(crate) answer: Answer,
    pub(crate) first: Side,
}

impl Shortest {
    /// The shortest line of all, or `None` if the goal is unreachable.
    pub fn plies(&self) -> Option<u32> {
        self.answer.plies().value()
    }

    /// The shortest line after which `side` is to play. `None` if there is none, or under the free rule.
    pub fn leaving(&self, side: Side) -> Option<u32> {
        self.answer.leaving(if self.first == Side::White { side } else { side.other() })?.value()
    }
}
