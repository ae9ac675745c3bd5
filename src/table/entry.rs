//! The lines of a table as they are written, and the step from there to rows that can be trusted.

use std::collections::BTreeMap;

use clap::ValueEnum;

use super::cell::{self, Fit};
use super::dialect::Record;
use super::sheet::Sheet;
use super::write::COLUMNS;
use super::{Row, Status, configs};
use crate::error::{Error, Result};
use crate::puzzle::Rule;
use crate::puzzle::answer::{Answer, Length, Span};

/// What one cell says about one length.
pub(super) struct Claim {
    pub(super) length: Length,
    pub(super) span: Span,
    /// Such as `w_min is 18`.
    pub(super) wording: String,
}

/// A line whose cells are well formed, but may be false or at odds with each other.
pub(super) struct Entry {
    pub(super) line: usize,
    /// The row but for its answer and status, which `to_row` works out.
    pub(super) blank: Row,
    configs: Option<(String, Fit)>,
    pub(super) claims: Vec<Claim>,
    status: Option<Status>,
}

pub(super) struct Entries {
    pub(super) entries: Vec<Entry>,
    pub(super) own_columns: Vec<String>,
    pub(super) warnings: Vec<String>,
}

impl Entries {
    pub(super) fn read(sheet: &Sheet) -> Result<Self> {
        if !sheet.has_lengths() {
            let what = match (sheet.has("ply"), sheet.has("reachable")) {
                (true, _) => "a census, not a table",
                (_, true) => "a census summary, not a table or a census by ply",
                _ => "not a table",
            };
            return Err(Error::input(format!("{} is {what}: it has no column w, b or plies", sheet.name)));
        }
        sheet.check_shape(&COLUMNS, &["rows", "cols", "configs", "w", "b", "plies", "rule", "status"])?;
        let own_columns = own_columns(sheet);
        let read =
            |record: &Record| Entry::read(sheet, record, &own_columns).map_err(|error| sheet.at(record.line, error));
        let entries = sheet.records.iter().map(read).collect::<Result<Vec<_>>>()?;
        let mut warnings = sheet.warnings.clone();
        let rounded = entries.iter().filter_map(|entry| Some((entry.line, entry.rounded_configs()?.to_owned())));
        warnings.extend(sheet.rounding_warning("configs", rounded.collect()));
        Ok(Self { entries, own_columns: own_columns.into_iter().map(|(_, name)| name).collect(), warnings })
    }
}

/// The places and distinct names of the columns that the user added. An index that a program added is not one.
fn own_columns(sheet: &Sheet) -> Vec<(usize, String)> {
    let mut columns: Vec<(usize, String)> = Vec::new();
    for (at, (key, name)) in sheet.keys.iter().zip(&sheet.header).enumerate() {
        let is_unnamed = name.trim().is_empty();
        let is_ours = COLUMNS.contains(&key.as_str()) || (key == "board" && !sheet.has_sides());
        if is_ours || is_index(sheet, at) || (is_unnamed && filled_cells(sheet, at).next().is_none()) {
            continue;
        }
        let mut name = if is_unnamed { "column".to_owned() } else { name.clone() };
        while columns.iter().any(|(_, taken)| *taken == name) {
            name = format!("{name}_{}", at + 1);
        }
        columns.push((at, name));
    }
    columns
}

/// Whether a column holds the row numbers that pandas or R put first.
pub(super) fn is_index(sheet: &Sheet, at: usize) -> bool {
    let name = sheet.header[at].as_str();
    (name.trim().is_empty() || sheet.keys[at].starts_with("unnamed:") || ["X", "...1"].contains(&name))
        && sheet.keys[..at].iter().all(|key| !COLUMNS.contains(&key.as_str()))
        && filled_cells(sheet, at).all(|cell| cell::whole::<u64>(cell).is_some())
}

pub(super) fn filled_cells(sheet: &Sheet, at: usize) -> impl Iterator<Item = &str> {
    sheet.records.iter().filter_map(move |record| Some(record.cells.get(at)?.trim())).filter(|cell| !cell.is_empty())
}

impl Entry {
    fn read(sheet: &Sheet, record: &Record, own_columns: &[(usize, String)]) -> Result<Self> {
        let (board, rule) = (sheet.board(record)?, sheet.rule(record)?);
        board.check_swap()?;
        let statuses = "exact, unreachable, bounded, skipped or failed";
        let status = sheet.value(record, "status", statuses, |text| Status::from_str(text, true).ok())?;
        let own_cell = |(at, name): &(usize, String)| {
            record.cells.get(*at).filter(|cell| !cell.is_empty()).map(|cell| (name.clone(), cell.clone()))
        };
        let blank = Row {
            board,
            answer: Answer::unknown(rule),
            status: Status::Skipped,
            method: sheet.value(record, "method", "bfs, bound or both", |text| text.parse().ok())?,
            seconds: sheet.value(record, "seconds", "a number", cell::real)?,
            threads: sheet.value(record, "threads", "a whole number", cell::whole)?,
            version: sheet.text(record, "version").map(str::to_owned),
            own_cells: own_columns.iter().filter_map(own_cell).collect::<BTreeMap<_, _>>(),
        };
        let fit = |text: &str| Some((text.to_owned(), cell::fit(text, &configs(board, rule))?));
        let configs = sheet.value(record, "configs", "a number", fit)?;
        Ok(Self { line: record.line, blank, configs, claims: claims(sheet, record, rule, status)?, status })
    }

    pub(super) fn rounded_configs(&self) -> Option<&str> {
        self.configs.as_ref().filter(|(_, fit)| *fit == Fit::Rounded).map(|(text, _)| text.as_str())
    }

    pub(super) fn wrong_configs(&self) -> Option<String> {
        let (text, _) = self.configs.as_ref().filter(|(_, fit)| *fit == Fit::Wrong)?;
        let (board, rule) = self.blank.key();
        Some(format!("configs is {text}, but the board has {}", configs(board, rule)))
    }

    /// `Error::Contradiction` if the cells cannot all be true.
    pub(super) fn to_row(&self) -> Result<Row> {
        let (board, rule) = self.blank.key();
        let contradiction = |what: String| Error::Contradiction(format!("{board} {rule}: {what}"));
        self.wrong_configs().map(contradiction).map_or(Ok(()), Err)?;
        let answer = self.answer().map_err(contradiction)?;
        let status = match (self.status, Status::of(answer)) {
            (Some(Status::Exact), Status::Unreachable) => {
                return Err(contradiction("status is exact, but no length is given".to_owned()));
            }
            (Some(stated @ (Status::Skipped | Status::Failed)), Status::Bounded) => stated,
            (None, _) if self.claims.is_empty() => Status::Skipped,
            (_, derived) => derived,
        };
        Ok(Row { answer, status, ..self.blank.clone() })
    }

    /// What the claims prove together, or why they cannot.
    fn answer(&self) -> Result<Answer, String> {
        let wordings = |wanted: &dyn Fn(&Claim) -> bool| {
            let claims = self.claims.iter().filter(|claim| wanted(claim));
            claims.map(|claim| claim.wording.as_str()).collect::<Vec<_>>().join(", ")
        };
        let joint = |length: Length| {
            let mut spans = self.claims.iter().filter(|claim| claim.length == length).map(|claim| claim.span);
            let clash = || format!("these cannot all hold: {}", wordings(&|claim| claim.length == length));
            spans.try_fold(Span::UNKNOWN, Span::intersect).ok_or_else(clash)
        };
        let plies = joint(Length::Plies)?;
        if self.blank.answer.rule() == Rule::Free {
            return match wordings(&|claim| claim.length != Length::Plies) {
                turns if turns.is_empty() => Ok(Answer::Free(plies)),
                turns => Err(format!("{turns}, but the free rule has no turns")),
            };
        }
        let of_parity = |length: Length, parity: u32, word: &str| {
            let clash =
                || format!("{}, but {} is always {word}", wordings(&|claim| claim.length == length), length.name());
            with_parity(joint(length)?, parity).ok_or_else(clash)
        };
        let (w, b) = (of_parity(Length::W, 0, "even")?, of_parity(Length::B, 1, "odd")?);
        with_shortest(w, b, plies)
            .ok_or_else(|| format!("plies must be the lesser of w and b: {}", wordings(&|_| true)))
    }
}

fn claims(sheet: &Sheet, record: &Record, rule: Rule, status: Option<Status>) -> Result<Vec<Claim>> {
    const EXPECTED: &str = "a whole number of plies";
    let mut claims = Vec::new();
    for length in Length::ALL {
        let [name, min_name, max_name] = length.columns();
        let mut claim = |span, wording| claims.push(Claim { length, span, wording });
        let is_deciding = (length == Length::Plies) == (rule == Rule::Free);
        match sheet.value(record, name, EXPECTED, cell::span)? {
            Some(span) => claim(span, format!("{name} is {span}")),
            None if status == Some(Status::Exact) && is_deciding && sheet.has(name) => {
                claim(Span::Impossible, format!("{name} is empty, which under status exact means impossible"));
            }
            None => {}
        }
        if let Some(min) = sheet.value(record, min_name, EXPECTED, cell::plies)? {
            claim(Span::at_least(min), format!("{min_name} is {min}"));
        }
        if let Some(max) = sheet.value(record, max_name, EXPECTED, cell::plies)? {
            claim(Span::Between { min: 0, max: Some(max) }, format!("{max_name} is {max}"));
        }
    }
    if status == Some(Status::Unreachable) {
        claims.push(Claim {
            length: Length::Plies,
            span: Span::Impossible,
            wording: "status is unreachable".to_owned(),
        });
    }
    Ok(claims)
}

/// Narrows `span` to the lengths of one parity, if it holds any.
fn with_parity(span: Span, parity: u32) -> Option<Span> {
    let Span::Between { min, max } = span else { return Some(span) };
    let min = min + (min + parity) % 2;
    match max {
        Some(max) => (min <= max).then(|| Span::Between { min, max: Some(max - (max + parity) % 2) }),
        None => Some(Span::at_least(min)),
    }
}

/// Narrows `w` and `b` by what is known of the lesser of them.
fn with_shortest(w: Span, b: Span, plies: Span) -> Option<Answer> {
    let floor = plies.min().map_or(Span::Impossible, Span::at_least);
    let (mut w, mut b) = (with_parity(w.intersect(floor)?, 0)?, with_parity(b.intersect(floor)?, 1)?);
    if let Some(max) = plies.max() {
        let ceiling = Span::Between { min: 0, max: Some(max) };
        let short = |span: Span, parity| with_parity(span.intersect(ceiling)?, parity);
        match (short(w, 0), short(b, 1)) {
            (None, None) => return None,
            (Some(short_w), None) => w = short_w,
            (None, Some(short_b)) => b = short_b,
            (Some(_), Some(_)) => {}
        }
    }
    Some(Answer::Alternating { w, b })
}
