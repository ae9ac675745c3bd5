//! The three kinds of file, and the columns of each in order.

use std::collections::BTreeMap;
use std::fmt;

use super::column::Column::{self, *};
use super::style::{csv_bytes, csv_line};
use super::{Cells, Format, Note, Sheet};
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Schema {
    Table,
    ByPly,
    Summary,
}

/// The columns that only some files have: the facts that `sweep --with` asks for, and what names an unusual row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ExtraColumns {
    pub(crate) census: bool,
    pub(crate) solutions: bool,
    pub(crate) wrap: bool,
    pub(crate) puzzles: bool,
}

impl ExtraColumns {
    pub(super) const ALL: Self = Self { census: true, solutions: true, wrap: true, puzzles: true };

    pub(super) fn or(self, other: Self) -> Self {
        Self { census: self.census || other.census, solutions: self.solutions || other.solutions, ..self }
    }

    /// With the names that these lines need, and no others.
    pub(super) fn for_lines(self, lines: &[Cells]) -> Self {
        let wrap = lines.iter().any(|cells| cells.wrap.is_some());
        Self { wrap, puzzles: lines.iter().any(|cells| cells.puzzle.is_some()), ..self }
    }

    pub(super) fn among(columns: &[Column]) -> Self {
        let census = CENSUS_FACTS.iter().any(|fact| columns.contains(fact));
        Self { census, solutions: columns.contains(&Solutions), ..Self::default() }
    }
}

pub(super) const VARIANT: [Column; 3] = [Piece, HomeRows, Safe];
const CENSUS_FACTS: [Column; 3] = [Reachable, MaxPly, Antipodes];

impl Schema {
    pub(crate) fn of_census(summary: bool) -> Self {
        if summary { Self::Summary } else { Self::ByPly }
    }

    pub(super) fn of(sheet: &Sheet) -> Result<Self> {
        let has = |column: Column| sheet.has(column.name());
        match () {
            () if has(Ply) && has(Count) && !has(Plies) => Ok(Self::ByPly),
            () if has(W) || has(B) || has(Plies) => Ok(Self::Table),
            () if has(Reachable) && has(MaxPly) => Ok(Self::Summary),
            () => Err(Error::input(format!(
                "{} is not a table or a census: it has no column w, b or plies, nor ply and count, nor reachable and max_ply",
                sheet.name
            ))),
        }
    }

    /// The columns of the first version. Their names have never been free for a user's own.
    #[rustfmt::skip]
    pub(super) fn first_columns(self) -> &'static [Column] {
        match self {
            Self::Table => &[
                Rows, Cols, Configs, W, B, Plies, Rule, Status, WMin, WMax, BMin, BMax, PliesMin, PliesMax,
                Log10Configs, Method, Seconds, Threads, Version,
            ],
            Self::ByPly => &[Rows, Cols, Rule, Ply, Count],
            Self::Summary => &[Rows, Cols, Rule, Configs, Reachable, MaxPly],
        }
    }

    /// The columns that say what made a fact or a census, in groups that are written whole or not at all.
    pub(super) fn credits(self, with: ExtraColumns) -> impl Iterator<Item = &'static [Column]> {
        let is_table = self == Self::Table;
        let groups: [(bool, &[Column]); 3] = [
            (is_table && with.census, &[CensusMethod, CensusSeconds]),
            (is_table && with.solutions, &[SolutionsMethod, SolutionsSeconds]),
            (!is_table, &[Method, Seconds, Version]),
        ];
        groups.into_iter().filter_map(|(is_wanted, group)| is_wanted.then_some(group))
    }

    pub(super) fn columns(self, with: ExtraColumns) -> Vec<Column> {
        self.columns_around(with, &[])
    }

    /// With some `optional` ones in their place, which is before the credit.
    pub(super) fn columns_around(self, with: ExtraColumns, optional: &[Column]) -> Vec<Column> {
        let if_so = |is_wanted, columns: &'static [Column]| if is_wanted { columns } else { &[] };
        let [more, last]: [&[Column]; 2] = match self {
            Self::Table => [if_so(with.census, &CENSUS_FACTS), if_so(with.solutions, &[Solutions, SolutionsCheck])],
            Self::ByPly => [&[Puzzle, Complete], &[MaxPly, Fingerprint, GoalPly]],
            Self::Summary => [&[Puzzle, Complete], &[Antipodes, Fingerprint]],
        };
        let credits = self.credits(with).collect::<Vec<_>>().concat();
        // A user's own column comes after ours, so its place tells `wrap` from one of that name.
        let names = [&[Piece, HomeRows], if_so(with.wrap, &[Wrap]), &[Safe]].concat();
        let puzzle = if_so(with.puzzles && self == Self::Table, &[Puzzle, Fingerprint]);
        [self.first_columns(), &names, puzzle, more, last, optional, &credits].concat()
    }

    /// Every column that a file of this kind may have.
    pub(super) fn all_columns(self) -> Vec<Column> {
        let goal = (self == Self::ByPly).then_some(GoalFingerprint);
        self.columns(ExtraColumns::ALL).into_iter().chain([CensusCheck]).chain(goal).collect()
    }

    /// Without these, a line that ends early would say something else.
    pub(super) fn needs(self, column: Column) -> bool {
        matches!(column, Rows | Cols | Configs | W | B | Plies | Rule | Status | Ply | Count)
            || matches!(column, Piece | HomeRows | Wrap | Safe | Puzzle | Complete)
            || (self == Self::Summary && matches!(column, Reachable | MaxPly))
    }

    /// The columns worth writing. People read a range in the length's own column, and plain rooks go without saying.
    /// Censuses of unknown origin keep to the first version's columns, unless that would drop a cell.
    pub(super) fn columns_for(self, with: ExtraColumns, lines: &[Cells], format: Format) -> Vec<Column> {
        let is_filled = |column: Column| lines.iter().any(|cells| !column.write(cells, Format::Csv).is_empty());
        let optional: Vec<_> = [GoalFingerprint, CensusCheck].into_iter().filter(|&it| is_filled(it)).collect();
        let with = with.for_lines(lines);
        let mut columns = self.columns_around(with, &optional);
        for group in self.credits(with).filter(|group| !group.iter().copied().any(is_filled)) {
            columns.retain(|column| !group.contains(column));
        }
        let first = self.first_columns().len();
        if self != Self::Table && !lines.is_empty() && !columns[first..].iter().copied().any(is_filled) {
            columns.truncate(first);
        }
        if format != Format::Csv {
            let is_plain = lines.iter().all(|cells| cells.variant() == crate::puzzle::Variant::PLAIN_ROOKS);
            columns.retain(|&column| match column {
                WMin | WMax | BMin | BMax | PliesMin | PliesMax | Log10Configs | Threads | Version => false,
                SolutionsCheck | CensusCheck | GoalFingerprint => false,
                Method | Seconds => self != Self::ByPly,
                Piece | HomeRows if self == Self::Table && with.puzzles => is_filled(column),
                Piece | HomeRows | Safe => self != Self::Table || !is_plain,
                Puzzle | Fingerprint | GoalPly => is_filled(column),
                MaxPly => self != Self::ByPly,
                _ => true,
            });
        }
        columns
    }
}

/// Whether only their fingerprints tell two puzzles apart.
pub(super) fn has_namesakes(lines: &[Cells]) -> bool {
    let mut fingerprints = BTreeMap::new();
    lines.iter().any(|cells| {
        *fingerprints.entry((&cells.puzzle, cells.rule, cells.safe, cells.wrap)).or_insert(cells.fingerprint)
            != cells.fingerprint
    })
}

impl fmt::Display for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Table => "a table",
            Self::ByPly => "a census by ply",
            Self::Summary => "a census summary",
        })
    }
}

/// With its newline.
pub(super) fn header(columns: &[Column]) -> String {
    csv_line(&columns.iter().map(|column| column.name()).collect::<Vec<_>>())
}

/// With its newline, and without the user's notes.
pub(super) fn line(columns: &[Column], cells: &Cells) -> String {
    csv_line(&columns.iter().map(|column| column.write(cells, Format::Csv)).collect::<Vec<_>>())
}

/// The header's cells, and then each line's. In CSV the user's notes have the bytes that they had.
pub(super) fn cells(
    columns: &[Column],
    own_columns: &[Note],
    lines: &[Cells],
    format: Format,
) -> impl Iterator<Item = Vec<Vec<u8>>> {
    let own = move |note: Option<&Note>| match (note, format) {
        (None, _) => Vec::new(),
        (Some(note), Format::Csv) => note.0.to_vec(),
        (Some(note), _) => format.escape(&note.text()).into_bytes(),
    };
    let names = columns.iter().map(|column| format.escape(column.name()).into_bytes());
    let header: Vec<_> = names.chain(own_columns.iter().map(|name| own(Some(name)))).collect();
    let body = lines.iter().map(move |cells| {
        let ours = columns.iter().map(|column| column.write(cells, format).into_bytes());
        ours.chain(own_columns.iter().map(|name| own(cells.notes.0.get(name)))).collect()
    });
    [header].into_iter().chain(body)
}

pub(super) fn render(columns: &[Column], own_columns: &[Note], lines: &[Cells], format: Format) -> Vec<u8> {
    let all = cells(columns, own_columns, lines, format);
    if format == Format::Csv {
        return all.flat_map(|cells| csv_bytes(&cells)).collect();
    }
    let texts = all.map(|cells| cells.iter().map(|cell| String::from_utf8_lossy(cell).into_owned()).collect());
    format.lay_out(&texts.collect::<Vec<_>>()).into_bytes()
}
