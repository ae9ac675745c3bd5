//! Which rows a view or a figure shows.

use std::ops::RangeInclusive;

use crate::error::{Error, Result};
use crate::puzzle::{Kind, Rule};
use crate::system::files::text;
use crate::table::{Contents, Origin, Subject, Table};

/// Which rows to keep. The default keeps all. [`View`](crate::View) has an example.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Filter {
    /// Only this rule.
    pub rule: Option<Rule>,
    /// Only boards with this many rows.
    pub rows: Option<RangeInclusive<usize>>,
    /// Only boards with this many columns.
    pub cols: Option<RangeInclusive<usize>>,
    /// Only swaps of these pieces, each of which gets a grid.
    pub pieces: Vec<Kind>,
    /// Only swaps, and a grid for each piece that has any.
    pub all_pieces: bool,
    /// Only swaps with this many home rows.
    pub home_rows: Option<usize>,
    /// Only safe swaps and puzzles, or only the others.
    pub safe: Option<bool>,
    /// Only the census of the puzzle with this name or fingerprint.
    pub puzzle: Option<String>,
}

impl Filter {
    fn keeps_size(&self, Subject { board, .. }: &Subject) -> bool {
        let is_in =
            |range: &Option<RangeInclusive<usize>>, side| range.as_ref().is_none_or(|range| range.contains(&side));
        is_in(&self.rows, board.rows()) && is_in(&self.cols, board.cols())
    }

    fn keeps_kind(&self, Subject { origin, rule, fingerprint, .. }: &Subject) -> bool {
        let is_fingerprint = |text: &String| fingerprint.is_some_and(|hash| *text == format!("p{hash:016x}"));
        let (variant, name, safe) = match origin {
            Origin::Swap(variant) => (Some(variant), None, Some(variant.safe)),
            Origin::Puzzle { name, safe } => (None, Some(name), Some(*safe)),
            Origin::Unknown => (None, None, None),
        };
        self.rule.is_none_or(|wanted| wanted == *rule)
            && (!self.names_pieces()
                || variant.is_some_and(|variant| self.all_pieces || self.pieces.contains(&variant.piece)))
            && self.home_rows.is_none_or(|wanted| variant.is_some_and(|variant| variant.home_rows == wanted))
            && (self.safe.is_none() || self.safe == safe)
            && self.puzzle.as_ref().is_none_or(|wanted| Some(wanted) == name || is_fingerprint(wanted))
    }

    fn names_pieces(&self) -> bool {
        self.all_pieces || !self.pieces.is_empty()
    }

    pub(crate) fn narrow(&self, table: &Table) -> Contents {
        let mut contents = table.contents.clone();
        contents.retain(|subject| self.keeps_kind(subject) && self.keeps_size(subject));
        contents
    }

    /// What the grids or the b-file show: one origin under one rule, for each piece that was asked for. Where the flags
    /// leave a choice it is made from all that the files hold, so that the sizes asked for do not change it.
    pub(super) fn views(&self, table: &Table) -> Result<Vec<(Origin, Rule)>> {
        let mut of_kind = table.contents.subjects();
        of_kind.retain(|subject| self.keeps_kind(subject));
        let is_of = |subject: &Subject, piece: Option<Kind>| {
            piece.is_none_or(|piece| matches!(subject.origin, Origin::Swap(variant) if variant.piece == piece))
        };
        let view = |piece: Option<Kind>| {
            let all = of_kind.iter().filter(|subject| is_of(subject, piece));
            let sized = all.clone().filter(|subject| self.keeps_size(subject));
            if sized.clone().next().is_none() {
                return Err(piece
                    .map_or(self.no_rows(table), |piece| Error::input(format!("{piece}: {}", self.no_rows(table)))));
            }
            let origin = Origin::choose(all.clone().map(|subject| &subject.origin));
            let origin =
                origin.or_else(|_| Origin::choose(sized.clone().map(|it| &it.origin))).map_err(advise_choosing)?;
            let rule =
                all.filter(|subject| subject.origin == *origin).map(|subject| subject.rule).min().unwrap_or_default();
            if sized.clone().any(|subject| (&subject.origin, subject.rule) == (origin, rule)) {
                return Ok((origin.clone(), rule));
            }
            Err(advise_choosing(format_args!("these sizes have rows, but none for {origin} under the {rule} rule")))
        };
        let is_wanted = |piece: &Kind| {
            let is_there = of_kind.iter().any(|it| is_of(it, Some(*piece)) && self.keeps_size(it));
            self.pieces.contains(piece) || is_there && self.all_pieces
        };
        let pieces: Vec<_> = Kind::ALL.into_iter().filter(is_wanted).map(Some).collect();
        if pieces.is_empty() { vec![None] } else { pieces }.into_iter().map(view).collect()
    }

    /// The error for when nothing is left to draw or list.
    pub(crate) fn no_rows(&self, table: &Table) -> Error {
        let names: Vec<_> = table.files.iter().map(|file| text::name(file)).collect();
        let which = match self {
            filter if *filter == Filter::default() => "",
            Filter { home_rows: None, safe: None, puzzle: None, .. } if !self.names_pieces() => {
                " of the rule and sizes asked for"
            }
            _ => " of the kind asked for",
        };
        Error::input(format!("there are no rows{which} in {}", names.join(", ")))
    }
}

/// For when there is too much to show at once.
pub(crate) fn advise_choosing(error: impl std::fmt::Display) -> Error {
    Error::input(format!("{error}; choose with --rows, --cols, --rule, --piece, --home-rows, --safe or --puzzle"))
}
