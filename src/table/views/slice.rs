//! The boards of one variant, or one puzzle, under one rule.

use std::collections::{BTreeMap, BTreeSet};

use super::Measure;
use crate::error::{Error, Result};
use crate::puzzle::{Board, Rule, Variant};
use crate::table::{Cells, Contents, Format, Number, Origin, Row, Schema, published};

/// What is known of one board.
pub(crate) struct SliceCell<'a> {
    /// `None` for a census.
    pub(crate) row: Option<&'a Row>,
    cells: Cells,
}

impl SliceCell<'_> {
    pub(crate) fn number(&self, measure: &Measure) -> Number {
        measure.of(&self.cells)
    }
}

pub(crate) struct Slice<'a> {
    pub(crate) origin: Origin,
    pub(crate) rule: Rule,
    /// At least one.
    pub(crate) spots: BTreeMap<Board, SliceCell<'a>>,
}

impl Contents {
    /// By origin, then by rule. Fails if two censuses claim one place.
    pub(crate) fn slices(&self) -> Result<Vec<Slice<'_>>> {
        let mut slices: BTreeMap<(Origin, Rule), BTreeMap<Board, SliceCell>> = BTreeMap::new();
        let mut add = |origin, board, rule, spot| slices.entry((origin, rule)).or_default().insert(board, spot);
        match self {
            Self::SwapTable(table) => {
                for row @ Row { swap, .. } in table.rows() {
                    let spot = SliceCell { row: Some(row), cells: row.cells() };
                    add(Origin::Swap(swap.variant()), swap.board(), swap.rule(), spot);
                }
            }
            Self::Censuses(censuses) => {
                censuses.check_distinct()?;
                for census in censuses.all() {
                    let (origin, board, rule, _) = census.subject.key();
                    let spot = SliceCell { row: None, cells: census.cells(Schema::Summary).remove(0) };
                    if add(origin.clone(), board, rule, spot).is_some() {
                        let remedy = "choose one with --puzzle and its fingerprint";
                        return Err(Error::input(format!("{}: two puzzles have that name; {remedy}", census.subject)));
                    }
                }
            }
        }
        Ok(slices.into_iter().map(|((origin, rule), spots)| Slice { origin, rule, spots }).collect())
    }
}

impl Origin {
    /// The one that a single view shows: whatever they all share, and otherwise as for plain rooks.
    pub(crate) fn choose<'a>(origins: impl IntoIterator<Item = &'a Self>) -> Result<&'a Self> {
        fn shared<T: Ord>(values: impl Iterator<Item = T>, otherwise: T) -> T {
            let mut values: BTreeSet<T> = values.collect();
            values.pop_first().filter(|_| values.is_empty()).unwrap_or(otherwise)
        }
        let origins: BTreeSet<_> = origins.into_iter().collect();
        let variants =
            || origins.iter().filter_map(|origin| if let Self::Swap(variant) = origin { Some(variant) } else { None });
        let Variant { piece, home_rows, safe } = Variant::PLAIN_ROOKS;
        let usual = Self::Swap(Variant {
            piece: shared(variants().map(|variant| variant.piece), piece),
            home_rows: shared(variants().map(|variant| variant.home_rows), home_rows),
            safe: shared(variants().map(|variant| variant.safe), safe),
        });
        origins.get(&usual).or(origins.first().filter(|_| origins.len() == 1)).copied().ok_or_else(|| {
            let names: Vec<_> = origins.iter().map(ToString::to_string).collect();
            Error::input(format!("there is more than one to show: {}", names.join("; ")))
        })
    }
}

impl Slice<'_> {
    /// The numbers of rows and of columns that occur, in order.
    pub(crate) fn sides(&self) -> [Vec<usize>; 2] {
        [Board::rows, Board::cols]
            .map(|side| self.spots.keys().copied().map(side).collect::<BTreeSet<_>>().into_iter().collect())
    }

    /// As in `w/b: king, free rule`.
    pub(crate) fn title(&self, measures: &[Measure]) -> String {
        let columns: Vec<_> = measures.iter().map(Measure::name).collect();
        format!("{}: {}, {} rule", columns.join("/"), self.origin, self.rule)
    }

    /// Its title, and a line for each number of rows. Published cells are bold, where the format has bold.
    pub(crate) fn grid(&self, measures: &[Measure], never: Option<i64>, format: Format) -> String {
        let published = published();
        let cell = |spot: &SliceCell| {
            let part = |measure| match (spot.number(measure), never) {
                (Number::Unknown, _) => "?".to_owned(),
                (Number::Never, Some(never)) => never.to_string(),
                (number, _) => number.text(format),
            };
            let mut parts: Vec<_> = measures.iter().map(part).collect();
            // `never` and `?` need saying only once.
            parts.dedup_by(|part, before| part == before && !part.contains(char::is_numeric));
            let is_published = |row: &Row| published.get(row.swap).is_some_and(|theirs| theirs.answer == row.answer);
            let is_bold = spot.row.is_some_and(is_published) && measures.iter().all(Measure::is_published);
            if is_bold { format.bold(parts.join("/")) } else { parts.join("/") }
        };
        let [rows, cols] = self.sides();
        let title = self.title(measures);
        let (above, corner) = match format {
            // A line above the header would have to be skipped by whoever loads it.
            Format::Csv => (String::new(), format!("rows ({})", title.replace(',', ""))),
            Format::Text => (format!("{}\n", format.escape(&title)), "rows/cols".to_owned()),
            Format::Markdown => (format!("{}\n\n", format.escape(&title)), "rows/cols".to_owned()),
            Format::Latex => (format!("% {}\n", Format::Text.escape(&title)), "rows/cols".to_owned()),
        };
        let mut lines = vec![[corner].into_iter().chain(cols.iter().map(usize::to_string)).collect()];
        for rows in rows {
            let at = |&cols: &usize| Some(cell(self.spots.get(&Board::new(rows, cols).ok()?)?));
            let cells = cols.iter().map(at).map(Option::unwrap_or_default);
            lines.push([rows.to_string()].into_iter().chain(cells).collect());
        }
        above + &format.lay_out(&lines)
    }
}
