//! The boards of one variant, or one puzzle, under one rule: as a grid, or as an OEIS b-file.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use super::Measure;
use crate::error::{Error, Result};
use crate::puzzle::{Board, Rule, Variant};
use crate::table::{Cells, Census, Format, Number, Origin, Row, Schema, Status, Subject, TableContents, published};

/// What is known of one board.
pub(crate) struct SliceCell<'a> {
    /// `None` for a census.
    pub(crate) row: Option<&'a Row>,
    pub(super) cells: Cells,
}

impl SliceCell<'_> {
    /// Its numbers, as in `16/17`.
    pub(crate) fn text(&self, measures: &[Measure], write: impl Fn(&Number) -> String) -> String {
        let mut parts: Vec<_> = measures.iter().map(|measure| write(&measure.of(self))).collect();
        // `never` and `?` need saying only once.
        parts.dedup_by(|part, before| part == before && !part.contains(char::is_numeric));
        parts.join("/")
    }
}

pub(crate) struct Slice<'a> {
    pub(crate) origin: Origin,
    pub(crate) rule: Rule,
    /// Only where another puzzle has the same name.
    fingerprint: Option<u64>,
    /// At least one.
    pub(crate) spots: BTreeMap<Board, SliceCell<'a>>,
}

impl TableContents {
    /// By origin, then by rule. Fails if two censuses of unknown origin claim one place.
    pub(crate) fn slices(&self) -> Result<Vec<Slice<'_>>> {
        let spots: Vec<(&Subject, SliceCell)> = match self {
            Self::Rows(table) => {
                table.rows().map(|row| (&row.subject, SliceCell { row: Some(row), cells: row.cells() })).collect()
            }
            Self::Censuses(censuses) => {
                censuses.check_distinct()?;
                let spot = |census: &Census| SliceCell { row: None, cells: census.cells(Schema::Summary).remove(0) };
                censuses.all.iter().map(|census| (&census.subject, spot(census))).collect()
            }
        };
        let mut slices: BTreeMap<_, BTreeMap<Board, SliceCell>> = BTreeMap::new();
        let place = |it: &Subject| (it.origin.clone(), it.rule, it.board);
        let shared: BTreeSet<_> =
            spots.array_windows().map(|[a, b]| [a.0, b.0].map(place)).filter(|[a, b]| a == b).flatten().collect();
        for (subject, spot) in spots {
            let fingerprint = subject.fingerprint.filter(|_| shared.contains(&place(subject)));
            slices.entry((subject.origin.clone(), subject.rule, fingerprint)).or_default().insert(subject.board, spot);
        }
        Ok(slices
            .into_iter()
            .map(|((origin, rule, fingerprint), spots)| Slice { origin, rule, fingerprint, spots })
            .collect())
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
        let Variant { piece, home_rows, safe, wrap } = Variant::PLAIN_ROOKS;
        let usual = Self::Swap(Variant {
            piece: shared(variants().map(|variant| variant.piece), piece),
            home_rows: shared(variants().map(|variant| variant.home_rows), home_rows),
            safe: shared(variants().map(|variant| variant.safe), safe),
            wrap: shared(variants().map(|variant| variant.wrap), wrap),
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

    pub(crate) fn name(&self) -> String {
        format!("{}{}", self.origin, self.fingerprint.map(|hash| format!(" p{hash:016x}")).unwrap_or_default())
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
            let text = spot.text(measures, |number| match (number, never) {
                (Number::Unknown, _) => "?".to_owned(),
                (Number::Never, Some(never)) => never.to_string(),
                _ => format.number(number),
            });
            let is_published =
                |row: &Row| published.get(&row.subject).is_some_and(|theirs| theirs.answer == row.answer);
            let is_bold = spot.row.is_some_and(is_published) && measures.iter().all(Measure::is_published);
            if is_bold { format.bold(text) } else { text }
        };
        let [rows, cols] = self.sides();
        let title = self.title(measures);
        let (above, corner) = match format {
            // A line above the header would have to be skipped by whoever loads it.
            Format::Csv => (String::new(), format!("rows ({})", title.replace(',', ""))),
            Format::Text | Format::Published => (format!("{}\n", Format::Text.escape(&title)), "rows/cols".to_owned()),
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

    /// Stops at the first term that is not exact. Without `never`, a line of boards starts after the impossible ones.
    pub(crate) fn sequence(&self, measure: &Measure, along: Along, never: Option<i64>) -> Result<Sequence> {
        let is_integer = |text: &str| text.strip_prefix('-').unwrap_or(text).bytes().all(|byte| byte.is_ascii_digit());
        for (board, spot) in &self.spots {
            if let Number::Real(_, text) = measure.of(spot)
                && !is_integer(&text)
            {
                let cell = format!("{} is {text} for {board}", measure.name());
                return Err(Error::input(format!("{cell}, and a b-file takes exact integers only")));
            }
        }
        let term = |board: Board, spot: &SliceCell| match (measure.of(spot), spot.row.map(|row| row.status)) {
            (number @ (Number::Whole(_) | Number::Real(..)), _) => Ok(number.text(Format::Csv)),
            (Number::Never, _) => {
                never.map(|never| never.to_string()).ok_or(format!("the term for {board} is impossible"))
            }
            (_, Some(status @ (Status::Skipped | Status::Failed))) => Err(format!("{board} is {status}")),
            (Number::AtLeast(min), _) => Err(format!("the term for {board} is at least {min}")),
            (Number::Between(min, max), _) => Err(format!("the term for {board} is {min} to {max}")),
            (Number::Unknown, _) => Err(format!("the term for {board} is not known")),
        };
        if along == Along::Antidiagonals {
            let [rows, cols] = self.sides().map(|sides| sides[0]);
            let sides = (0..).flat_map(|sum| (0..=sum).map(move |down| (rows + down, cols + sum - down)));
            let terms = sides.take(self.spots.len()).map(|(rows, cols)| {
                let found = Board::new(rows, cols).ok().and_then(|board| self.spots.get_key_value(&board));
                found
                    .ok_or(format!("the table has no board {rows}x{cols}"))
                    .and_then(|(&board, spot)| term(board, spot))
            });
            return Ok(Sequence::of((1..).zip(terms)));
        }
        let index = |board: Board| match along {
            Along::Squares if board.rows() == board.cols() => Some(board.rows()),
            Along::Rows(rows) if board.rows() == rows => Some(board.cols()),
            Along::Cols(cols) if board.cols() == cols => Some(board.rows()),
            _ => None,
        };
        let on_line = self.spots.iter().filter_map(|(&board, spot)| Some((index(board)?, board, spot)));
        let mut next = None;
        let terms = on_line.skip_while(|(.., spot)| never.is_none() && measure.of(spot) == Number::Never);
        Ok(Sequence::of(terms.map(|(n, board, spot)| match next.replace(n + 1) {
            Some(expected) if expected != n => (n, Err(format!("the table has no board for n = {expected}"))),
            _ => (n, term(board, spot)),
        })))
    }
}

/// What the terms of a b-file run along. It parses from `nxn`, `4xn`, `nx4`, `antidiagonals` and `plies`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Along {
    /// The square boards.
    Squares,
    /// The boards with this many rows.
    Rows(usize),
    /// The boards with this many columns.
    Cols(usize),
    /// All boards, by antidiagonals.
    Antidiagonals,
    /// Those of one census.
    Plies,
}

impl FromStr for Along {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim().to_lowercase();
        let along = match text.split_once(['x', '×']).map(|(rows, cols)| (rows.trim(), cols.trim())) {
            Some(("n", "n")) => Some(Self::Squares),
            Some((rows, "n")) => rows.parse().ok().map(Self::Rows),
            Some(("n", cols)) => cols.parse().ok().map(Self::Cols),
            None if text == "antidiagonals" => Some(Self::Antidiagonals),
            None if text == "plies" => Some(Self::Plies),
            _ => None,
        };
        let help = "write nxn for square boards, 4xn for four rows, nx4 for four columns, antidiagonals or plies";
        along.ok_or_else(|| Error::input(help))
    }
}

impl fmt::Display for Along {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Squares => f.write_str("nxn"),
            Self::Rows(rows) => write!(f, "{rows}xn"),
            Self::Cols(cols) => write!(f, "nx{cols}"),
            Self::Antidiagonals => f.write_str("antidiagonals"),
            Self::Plies => f.write_str("plies"),
        }
    }
}

#[derive(Default)]
pub(crate) struct Sequence {
    /// A line `n a(n)` for each term.
    pub(crate) text: String,
    /// Why it ends before the data does.
    pub(crate) stop: Option<String>,
}

impl Sequence {
    /// Ends at the first term that gives a reason instead.
    fn of(terms: impl Iterator<Item = (usize, Result<String, String>)>) -> Self {
        let mut sequence = Self::default();
        for (n, term) in terms {
            match term {
                Ok(term) => sequence.text += &format!("{n} {term}\n"),
                Err(reason) => return Self { stop: Some(reason), ..sequence },
            }
        }
        sequence
    }
}

impl Census {
    /// Its counts, from ply 0.
    pub(crate) fn sequence(&self) -> Sequence {
        let sequence = Sequence::of(self.exact_counts().map(|count| Ok(count.to_string())).enumerate());
        let terms = self.exact_counts().count();
        let stop = match self.points().last() {
            Some((last, _)) if last as usize >= terms => {
                Some(format!("the count at ply {terms} is missing or not exact"))
            }
            _ => self.is_partial(Schema::ByPly).then(|| "the census is partial".to_owned()),
        };
        Sequence { stop, ..sequence }
    }
}
