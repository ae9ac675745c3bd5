//! The lines of a table as they are written, held to themselves and to a reference before they become rows.

use std::collections::BTreeSet;
use std::path::Path;

use super::{
    CellReader, Cells, CensusFile, Column, Facts, Fit, InexactFacts, ReadLine, RoundedCells, Row, Schema, Sheet,
    Status, SwapTable, count, theorem,
};
use crate::error::Result;
use crate::puzzle::answer::{Answer, Bounds, Length};
use crate::puzzle::{Rule, Swap};

/// What one cell says about one length.
struct Assertion {
    length: Length,
    bounds: Bounds,
    /// Such as `w_min is 18`.
    wording: String,
}

/// A line that names a swap, but whose cells may be false or at odds with each other.
pub(super) struct Entry {
    pub(super) line: usize,
    /// The row but for its answer and status, which `to_row` works out.
    blank: Row,
    configs: Option<(String, Fit)>,
    assertions: Vec<Assertion>,
    status: Option<Status>,
    damage: Option<String>,
}

impl Entry {
    /// Hands each line to `take`, up to the first that is malformed.
    pub(super) fn read_all(sheet: &Sheet, mut take: impl FnMut(&Self)) -> Result<CellReader> {
        let (mut rounded, mut refuted) = (RoundedCells::default(), Vec::new());
        let mut reader = CellReader::new(sheet, Schema::SwapTable, |line, columns| {
            let entry = Self::read(line, columns)?;
            entry.rounded_configs().into_iter().for_each(|text| rounded.add(entry.line, text));
            let place = |fault| format!("{}, line {}: {fault}", sheet.name, entry.line);
            refuted.extend(entry.against_theorem().into_iter().take(1).map(place));
            take(&entry);
            Ok(())
        })?;
        reader.extras.warnings.extend(rounded.warning(&sheet.name, Column::Configs));
        reader.extras.refuted = refuted;
        Ok(reader)
    }

    fn read(ReadLine { number, board, rule, cells, damage }: &ReadLine, columns: &[Column]) -> Result<Self> {
        let swap = Swap::of(cells.variant(), *board, *rule)?;
        let blank = Row {
            method: cells.method,
            seconds: cells.seconds,
            threads: cells.threads,
            version: cells.version.clone(),
            inexact: InexactFacts::of_cells(cells),
            notes: cells.notes.clone(),
            ..Row::of_facts(swap, Facts::of_cells(cells))
        };
        let fit = |text: &String| (text.clone(), count::fit(text, &swap.configurations()).unwrap_or(Fit::Wrong));
        let (configs, assertions) = (cells.configs.as_ref().map(fit), assertions(cells, *rule, columns));
        Ok(Self { line: *number, blank, configs, assertions, status: cells.status, damage: damage.clone() })
    }

    fn rounded_configs(&self) -> Option<&str> {
        self.configs.as_ref().filter(|(_, fit)| *fit == Fit::Rounded).map(|(text, _)| text.as_str())
    }

    fn wrong_configs(&self) -> Option<String> {
        let (text, _) = self.configs.as_ref().filter(|(_, fit)| *fit == Fit::Wrong)?;
        Some(format!("configs is {text}, but the board has {}", self.blank.swap.configurations()))
    }

    /// For each length, the first cell that `theirs` contradicts. `name` is of where that row is from.
    pub(super) fn against(&self, theirs: &Row, name: &str) -> Vec<String> {
        let false_cell = |length: Length| {
            let bounds = length.of(theirs.answer)?;
            let assertion =
                self.assertions.iter().find(|it| it.length == length && it.bounds.intersect(bounds).is_none())?;
            Some(format!("{}, but {name} has {bounds}", assertion.wording))
        };
        let mut faults: Vec<_> = Length::ALL.into_iter().filter_map(false_cell).collect();
        // Cells that each fit that row may still not fit it together.
        if let (true, Ok(ours)) = (faults.is_empty(), self.to_row()) {
            faults.extend(match ours.answer.intersect(theirs.answer) {
                None => Some(format!("\"{}\", but {name} has \"{}\"", ours.answer, theirs.answer)),
                Some(answer) => {
                    let checked =
                        theirs.facts.merged_with(&ours.facts).and_then(|facts| facts.check(ours.swap, answer));
                    checked.err().map(|cause| format!("{cause} in {name}"))
                }
            });
        }
        faults.into_iter().map(|fault| format!("{}: {fault}", theirs.swap)).collect()
    }

    fn against_theorem(&self) -> Vec<String> {
        theorem::row(self.blank.swap).map_or(Vec::new(), |theirs| self.against(&theirs, theorem::NAME))
    }

    /// `Error::Contradiction` if the cells cannot all be true.
    pub(super) fn to_row(&self) -> Result<Row> {
        let contradiction = |cause: String| self.blank.contradiction(&cause);
        self.wrong_configs().or(self.damage.clone()).map(contradiction).map_or(Ok(()), Err)?;
        let answer = self.answer().map_err(contradiction)?;
        let status = match (self.status, Status::of(answer)) {
            (Some(Status::Exact), Status::Unreachable) => {
                return Err(contradiction("status is exact, but no length is given".to_owned()));
            }
            (Some(stated @ (Status::Skipped | Status::Failed)), Status::Bounded) => stated,
            (None, _) if self.assertions.is_empty() => Status::Skipped,
            (_, derived) => derived,
        };
        Row { answer, status, ..self.blank.clone() }.checked()
    }

    /// What the assertions prove together, or why they cannot.
    fn answer(&self) -> Result<Answer, String> {
        let wordings = |wanted: &dyn Fn(&Assertion) -> bool| {
            let assertions = self.assertions.iter().filter(|it| wanted(it));
            assertions.map(|it| it.wording.as_str()).collect::<Vec<_>>().join(", ")
        };
        let joint = |length: Length| {
            let mut all_bounds = self.assertions.iter().filter(|it| it.length == length).map(|it| it.bounds);
            let clash = || format!("these cannot all hold: {}", wordings(&|it| it.length == length));
            all_bounds.try_fold(Bounds::UNKNOWN, Bounds::intersect).ok_or_else(clash)
        };
        let plies = joint(Length::Plies)?;
        if self.blank.swap.rule() == Rule::Free {
            return match wordings(&|it| it.length != Length::Plies) {
                turns if turns.is_empty() => Ok(Answer::Free(plies)),
                turns => Err(format!("{turns}, but the free rule has no turns")),
            };
        }
        let of_parity = |length: Length, word: &str| {
            let clash = || format!("{}, but {} is always {word}", wordings(&|it| it.length == length), length.name());
            with_parity(joint(length)?, length).ok_or_else(clash)
        };
        let (w, b) = (of_parity(Length::W, "even")?, of_parity(Length::B, "odd")?);
        with_shortest(w, b, plies)
            .ok_or_else(|| format!("plies must be the lesser of w and b: {}", wordings(&|_| true)))
    }
}

fn assertions(cells: &Cells, rule: Rule, columns: &[Column]) -> Vec<Assertion> {
    let mut assertions = Vec::new();
    for (length, column, value, min, max) in [
        (Length::W, Column::W, cells.w, cells.w_min, cells.w_max),
        (Length::B, Column::B, cells.b, cells.b_min, cells.b_max),
        (Length::Plies, Column::Plies, cells.plies, cells.plies_min, cells.plies_max),
    ] {
        let mut add = |bounds, wording| assertions.push(Assertion { length, bounds, wording });
        let is_deciding = Length::under(rule).contains(&length) && columns.contains(&column);
        match value {
            Some(bounds) => add(bounds, format!("{column} is {bounds}")),
            None if cells.status == Some(Status::Exact) && is_deciding => {
                add(Bounds::Impossible, format!("{column} is empty, which under status exact means impossible"));
            }
            None => {}
        }
        if let Some(min) = min {
            add(Bounds::at_least(min), format!("{column}_min is {min}"));
        }
        if let Some(max) = max {
            add(Bounds::Between { min: 0, max: Some(max) }, format!("{column}_max is {max}"));
        }
        if length == Length::Plies && cells.status == Some(Status::Unreachable) {
            add(Bounds::Impossible, "status is unreachable".to_owned());
        }
    }
    assertions
}

/// Narrows `bounds` to the numbers that `length` admits, if it holds any.
fn with_parity(bounds: Bounds, length: Length) -> Option<Bounds> {
    let Bounds::Between { min, max } = bounds else { return Some(bounds) };
    let min = length.round_up(min);
    match max {
        Some(max) => {
            (min..=max).rfind(|&plies| length.admits(plies)).map(|max| Bounds::Between { min, max: Some(max) })
        }
        None => Some(Bounds::at_least(min)),
    }
}

/// Narrows `w` and `b` by what is known of the lesser of them.
fn with_shortest(w: Bounds, b: Bounds, plies: Bounds) -> Option<Answer> {
    let lower_bound = plies.min().map_or(Bounds::Impossible, Bounds::at_least);
    let (mut w, mut b) =
        (with_parity(w.intersect(lower_bound)?, Length::W)?, with_parity(b.intersect(lower_bound)?, Length::B)?);
    if let Some(max) = plies.max() {
        let upper_bound = Bounds::Between { min: 0, max: Some(max) };
        let short = |bounds: Bounds, length| with_parity(bounds.intersect(upper_bound)?, length);
        match (short(w, Length::W), short(b, Length::B)) {
            (None, None) => return None,
            (Some(short_w), None) => w = short_w,
            (None, Some(short_b)) => b = short_b,
            (Some(_), Some(_)) => {}
        }
    }
    Some(Answer::Alternating { w, b })
}

/// A file that is to be checked. It was read to its end, past any false line.
pub(crate) enum CheckedFile {
    SwapTable(Comparison),
    Censuses(CensusFile),
}

impl CheckedFile {
    /// Fails only if the file is malformed.
    pub(crate) fn decode(bytes: &[u8], path: &Path, reference: &SwapTable, reference_name: &str) -> Result<Self> {
        let sheet = Sheet::decode(bytes, path)?;
        match Schema::of(&sheet)? {
            Schema::SwapTable => Comparison::new(&sheet, reference, reference_name).map(Self::SwapTable),
            schema => CensusFile::read(&sheet, schema).map(Self::Censuses),
        }
    }
}

pub(crate) struct Comparison {
    /// Each false or self-contradictory line, with its place.
    pub(crate) differences: Vec<String>,
    /// The boards that the reference settles and the table settles alike, with no line at fault.
    pub(crate) confirmed: usize,
    /// How many of those have a rounded `configs`, which confirms nothing.
    pub(crate) rounded: usize,
    /// The other boards that the reference settles.
    pub(crate) unconfirmed: Vec<Swap>,
    /// The table's rows that the reference does not settle.
    pub(crate) beyond: usize,
    /// The rows with a fact that was rounded or cut short.
    pub(crate) inexact: usize,
    pub(crate) warnings: Vec<String>,
    /// Whether the file may have been cut inside its last number.
    pub(crate) is_cut: bool,
    /// The lines that are not at fault.
    pub(crate) table: SwapTable,
}

impl Comparison {
    fn new(sheet: &Sheet, reference: &SwapTable, reference_name: &str) -> Result<Self> {
        let (mut table, mut differences) = (SwapTable::default(), vec![]);
        let (mut at_fault, mut rounded) = (BTreeSet::new(), BTreeSet::new());
        let CellReader { extras, is_cut, .. } = Entry::read_all(sheet, |entry| {
            let key = entry.blank.swap;
            let mut faults = false_cells(entry, reference, reference_name);
            if faults.is_empty() {
                let merged = entry.to_row().and_then(|row| table.merge_row(row));
                faults.extend(merged.err().map(|error| error.to_string()));
            }
            if !faults.is_empty() {
                at_fault.insert(key);
            }
            rounded.extend(entry.rounded_configs().map(|_| key));
            differences.extend(faults.iter().map(|fault| format!("{}, line {}: {fault}", sheet.name, entry.line)));
        })?;
        let is_settled = |row: &&Row| row.answer.is_settled();
        let (confirmed, unconfirmed): (Vec<_>, Vec<_>) =
            reference.rows().filter(is_settled).map(|row| row.swap).partition(|key| {
                !at_fault.contains(key)
                    && table.get(*key).map(|row| row.answer) == reference.get(*key).map(|row| row.answer)
            });
        Ok(Self {
            differences,
            confirmed: confirmed.len(),
            rounded: confirmed.iter().filter(|key| rounded.contains(*key)).count(),
            unconfirmed,
            beyond: table.rows().filter(|row| reference.get(row.swap).filter(is_settled).is_none()).count(),
            inexact: table.rows().filter(|row| row.inexact != InexactFacts::default()).count(),
            warnings: extras.warnings,
            is_cut,
            table,
        })
    }
}

/// A wrong `configs`, and the cells that the reference contradicts, or else the theorem.
fn false_cells(entry: &Entry, reference: &SwapTable, reference_name: &str) -> Vec<String> {
    let swap = entry.blank.swap;
    let faults = reference.get(swap).map(|theirs| entry.against(theirs, reference_name));
    let faults = faults.filter(|faults| !faults.is_empty()).unwrap_or_else(|| entry.against_theorem());
    entry.wrong_configs().map(|fault| format!("{swap}: {fault}")).into_iter().chain(faults).collect()
}
