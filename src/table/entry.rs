//! The lines of a table as they are written, held to themselves and to the rook theorem before they become rows.

use super::{
    CellReader, Cells, Column, Credit, Facts, Fit, InexactFacts, Knowledge, NumberClaim, Quantity, ReadLine,
    RoundedCells, Row, Schema, Sheet, Statement, Status, Subject, theorem,
};
use crate::error::Result;
use crate::puzzle::answer::{Answer, Bounds, Length};
use crate::puzzle::{Rule, Side, Swap};
use crate::search::WHOLE;

/// What one cell says about one length.
struct Assertion {
    length: Length,
    bounds: Bounds,
    /// Such as `w_min is 18`.
    wording: String,
}

/// A line that names a swap or a puzzle, but whose cells may be false or at odds with each other.
pub(super) struct Entry {
    pub(super) line: usize,
    /// The row but for its answer and status, which `to_row` works out.
    blank: Row,
    configs: Option<(String, Fit)>,
    log10_configs: Option<f64>,
    assertions: Vec<Assertion>,
    status: Option<Status>,
    damage: Option<String>,
}

impl Entry {
    /// Hands each line to `take`, up to the first that is malformed.
    pub(super) fn read_all(sheet: &Sheet, mut take: impl FnMut(&Self)) -> Result<CellReader> {
        let (mut rounded, mut refuted) = (RoundedCells::default(), Vec::new());
        let mut reader = CellReader::new(sheet, Schema::Table, |line, columns| {
            let entry = Self::read(line, columns)?;
            entry.rounded_configs().into_iter().for_each(|text| rounded.add(entry.line, text));
            let place = |fault| format!("{}, line {}: {fault}", sheet.name, entry.line);
            refuted.extend(entry.against_theorem().map(place));
            take(&entry);
            Ok(())
        })?;
        reader.extras.warnings.extend(rounded.warning(&sheet.name, Column::Configs));
        reader.extras.refuted = refuted;
        Ok(reader)
    }

    fn read(line @ ReadLine { number, board, rule, cells, damage }: &ReadLine, columns: &[Column]) -> Result<Self> {
        let is_swap = cells.puzzle.is_none();
        let subject = if is_swap { Swap::of(cells.variant(), *board, *rule)?.into() } else { Subject::read(line)? };
        let fit = |text: &String| (text.clone(), subject.fit_of_configs(text).unwrap_or(Fit::Exact));
        let (configs, first) =
            (cells.configs.as_ref().map(fit), if is_swap { Side::White } else { first_mover(cells) });
        let blank = Row {
            method: cells.method,
            seconds: cells.seconds,
            threads: cells.threads,
            version: cells.version.clone(),
            census_credit: Credit { method: cells.census_method, seconds: cells.census_seconds, version: None },
            solutions_credit: Credit {
                method: cells.solutions_method,
                seconds: cells.solutions_seconds,
                version: None,
            },
            inexact: InexactFacts::of_cells(cells),
            notes: cells.notes.clone(),
            first,
            ..Row::of_facts(subject, Facts::of_cells(cells))
        };
        let assertions = assertions(cells, (*rule, first), columns);
        Ok(Self {
            line: *number,
            blank,
            configs,
            log10_configs: cells.log10_configs,
            assertions,
            status: cells.status,
            damage: damage.clone(),
        })
    }

    fn rounded_configs(&self) -> Option<&str> {
        self.configs.as_ref().filter(|(_, fit)| *fit == Fit::Rounded).map(|(text, _)| text.as_str())
    }

    fn wrong_configs(&self) -> Option<String> {
        let (text, _) = self.configs.as_ref().filter(|(_, fit)| *fit == Fit::Wrong)?;
        Some(format!("configs is {text}, but the board has {}", self.blank.subject.configurations()?))
    }

    /// How the rook theorem refutes it.
    fn against_theorem(&self) -> Option<String> {
        let (swap, name) = (self.blank.subject.as_swap()?, theorem::NAME);
        let proved = theorem::answer(swap)?;
        let false_cell = self.assertions.iter().find_map(|Assertion { length, bounds, wording }| {
            let theirs = length.of(proved).filter(|&theirs| bounds.intersect(theirs).is_none())?;
            Some(format!("{wording}, but {name} has {theirs}"))
        });
        // Cells that each fit the theorem may still not fit it together.
        let fault = false_cell.or_else(|| {
            let ours = self.to_row().ok()?;
            match ours.answer.intersect(proved) {
                None => Some(format!("\"{}\", but {name} has \"{proved}\"", ours.answer)),
                Some(answer) => ours.facts.check(&ours.subject, answer).err().map(|cause| format!("{cause} in {name}")),
            }
        });
        Some(format!("{swap}: {}", fault?))
    }

    /// What it claims, given its row. Fails if a cell that is worked out from others has been changed.
    pub(super) fn to_statement(&self, row: &Row) -> Result<Statement> {
        let (subject, cells) = (&row.subject, row.cells());
        self.changed_cell(row, &cells).map_or(Ok(()), |cause| Err(row.contradiction(&cause)))?;
        // The row has only `w` and `b`, and those cannot say all that a range of `plies` does.
        let lengths = Length::ALL.into_iter().filter_map(|length| {
            let nothing = length.of(Answer::unknown(subject.rule))?;
            let bounds = self.joint(length).filter(|bounds| bounds.intersect(nothing) != Some(nothing))?;
            Some(NumberClaim::plies(Quantity::Length(length.for_first(self.blank.first)), bounds))
        });
        let max_ply = cells.max_ply.map(|ply| NumberClaim::plies(Quantity::MaxPly, Bounds::exactly(ply)));
        let counts = [
            (Quantity::Configs, self.configs.as_ref().and(subject.configurations())),
            (Quantity::Reachable, cells.reachable),
            (Quantity::Antipodes, cells.antipodes),
            (Quantity::Solutions, cells.solutions),
        ];
        let counts = counts.into_iter().filter_map(|(quantity, count)| Some(NumberClaim::count(quantity, count?)));
        Ok(Statement {
            subject: subject.clone(),
            line: Some(self.line),
            claims: lengths.chain(max_ply).chain(counts).collect(),
            knowledge: Knowledge::of_row(row),
            census_depth: WHOLE,
        })
    }

    /// A cell that differs from `due`, though the reader has no use for it.
    fn changed_cell(&self, row: &Row, due: &Cells) -> Option<String> {
        let loose_bound = self.assertions.iter().filter(|_| self.status == Some(Status::Exact)).find_map(|it| {
            let plies = it.length.of(row.answer)?.value()?;
            let is_loose = it.bounds.max().or(it.bounds.min()) != Some(plies);
            is_loose.then(|| {
                format!("{}, but status is exact and {} is {plies}", it.wording, it.length.for_first(row.first))
            })
        });
        loose_bound.or_else(|| {
            let (stated, due) = self.log10_configs.filter(|stated| !stated.is_nan()).zip(due.log10_configs)?;
            // We write four decimals, and a spreadsheet may keep fewer.
            let fits = (0..=4).any(|places| format!("{due:.places$}").parse() == format!("{stated:.4}").parse::<f64>());
            (!fits).then(|| format!("log10_configs is {stated}, but the board has {due:.4}"))
        })
    }

    /// What the cells of one length say together, unless they cannot all hold.
    fn joint(&self, length: Length) -> Option<Bounds> {
        let mut all_bounds = self.assertions.iter().filter(|it| it.length == length).map(|it| it.bounds);
        all_bounds.try_fold(Bounds::UNKNOWN, Bounds::intersect)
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
        Row { answer, status, ..self.blank.clone() }.with_first(self.blank.first).checked()
    }

    /// What the assertions prove together, or why they cannot.
    fn answer(&self) -> Result<Answer, String> {
        let wordings = |wanted: &dyn Fn(&Assertion) -> bool| {
            let assertions = self.assertions.iter().filter(|it| wanted(it));
            assertions.map(|it| it.wording.as_str()).collect::<Vec<_>>().join(", ")
        };
        let joint = |length: Length| {
            self.joint(length).ok_or_else(|| format!("these cannot all hold: {}", wordings(&|it| it.length == length)))
        };
        let plies = joint(Length::Plies)?;
        if self.blank.subject.rule == Rule::Free {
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

/// Black, if all that a puzzle's line says of `w` is odd, and of `b` even.
fn first_mover(cells: &Cells) -> Side {
    let w = [cells.w.and_then(Bounds::min), cells.w_min, cells.w_max].into_iter().flatten().map(|plies| plies % 2 == 1);
    let b = [cells.b.and_then(Bounds::min), cells.b_min, cells.b_max].into_iter().flatten().map(|plies| plies % 2 == 0);
    if w.chain(b).min() == Some(true) { Side::Black } else { Side::White }
}

fn assertions(cells: &Cells, (rule, first): (Rule, Side), columns: &[Column]) -> Vec<Assertion> {
    let mut assertions = Vec::new();
    for (length, column, value, min, max) in [
        (Length::W, Column::W, cells.w, cells.w_min, cells.w_max),
        (Length::B, Column::B, cells.b, cells.b_min, cells.b_max),
        (Length::Plies, Column::Plies, cells.plies, cells.plies_min, cells.plies_max),
    ] {
        let mut add = |bounds, wording| assertions.push(Assertion { length: length.for_first(first), bounds, wording });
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
