//! The saved tables or censuses that `show` and `plot` work from.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::board_args::parse_pieces;
use super::range::parse_range;
use super::reporter::Reporter;
use super::stream;
use crate::error::{Error, Result};
use crate::puzzle::{Kind, Rule};
use crate::system::control::Progress;
use crate::system::files::text;
use crate::table::{Origin, Subject, Table};

#[derive(clap::Args)]
pub(super) struct Inputs {
    /// Tables, censuses or summaries, which are merged; - reads standard input
    #[arg(value_name = "CSV", required = true)]
    pub(super) files: Vec<PathBuf>,

    #[command(flatten)]
    filter: Filter,
}

#[derive(clap::Args, Default, PartialEq)]
struct Filter {
    /// Keep only this rule: alternating or free
    #[arg(long, help_heading = CHOOSING)]
    rule: Option<Rule>,

    /// The same as --rule free
    #[arg(long, conflicts_with = "rule", help_heading = CHOOSING)]
    free: bool,

    /// Keep only boards with this many rows, such as 3-8
    #[arg(long, value_name = "A-B", value_parser = parse_range, help_heading = CHOOSING)]
    rows: Option<RangeInclusive<usize>>,

    /// Keep only boards with this many columns, such as 2-5
    #[arg(long, value_name = "A-B", value_parser = parse_range, help_heading = CHOOSING)]
    cols: Option<RangeInclusive<usize>>,

    /// Keep only swaps of these pieces, such as knight,king, or of all
    #[arg(long, value_delimiter = ',', value_parser = parse_pieces, help_heading = CHOOSING)]
    piece: Vec<&'static [Kind]>,

    /// Keep only swaps with this many home rows
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(1..), help_heading = CHOOSING)]
    home_rows: Option<u16>,

    /// Keep only safe swaps and puzzles; --safe=false keeps only the others
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(hide_possible_values = true, help_heading = CHOOSING)]
    safe: Option<bool>,

    /// Keep only the census of the puzzle of this name or fingerprint
    #[arg(long, value_name = "NAME", conflicts_with_all = ["piece", "home_rows"], help_heading = CHOOSING)]
    puzzle: Option<String>,
}

const CHOOSING: &str = "Choosing rows";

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
        self.rule.or(self.free.then_some(Rule::Free)).is_none_or(|wanted| wanted == *rule)
            && (self.piece.is_empty() || variant.is_some_and(|variant| self.piece.concat().contains(&variant.piece)))
            && self
                .home_rows
                .is_none_or(|wanted| variant.is_some_and(|variant| variant.home_rows == usize::from(wanted)))
            && (self.safe.is_none() || self.safe == safe)
            && self.puzzle.as_ref().is_none_or(|wanted| Some(wanted) == name || is_fingerprint(wanted))
    }
}

impl Inputs {
    /// All that the files hold.
    pub(super) fn read(&self, reporter: &Reporter) -> Result<Table> {
        stream::reading(&self.files, &reporter.waiter(), || Table::read(&self.files))
            .inspect(|data| data.warnings().iter().chain(data.refuted()).for_each(|warning| reporter.warn(warning)))
    }

    pub(super) fn narrow(&self, mut data: Table) -> Table {
        data.retain(|subject| self.filter.keeps_kind(subject) && self.filter.keeps_size(subject));
        data
    }

    /// What the grids or the b-file show: one origin under one rule, for each piece that was asked for. Where the flags
    /// leave a choice it is made from all that the files hold, so that the sizes asked for do not change it.
    pub(super) fn views(&self, data: &Table) -> Result<Vec<(Origin, Rule)>> {
        let mut of_kind = data.subjects();
        of_kind.retain(|subject| self.filter.keeps_kind(subject));
        let is_of = |subject: &Subject, piece: Option<Kind>| {
            piece.is_none_or(|piece| matches!(subject.origin, Origin::Swap(variant) if variant.piece == piece))
        };
        let view = |piece: Option<Kind>| {
            let all = of_kind.iter().filter(|subject| is_of(subject, piece));
            let sized = all.clone().filter(|subject| self.filter.keeps_size(subject));
            if sized.clone().next().is_none() {
                return Err(piece.map_or(self.no_rows(), |piece| Error::input(format!("{piece}: {}", self.no_rows()))));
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
        // `all` asks for the pieces that are there.
        let is_wanted = |piece: &Kind| {
            let is_there = of_kind.iter().any(|it| is_of(it, Some(*piece)) && self.filter.keeps_size(it));
            self.filter.piece.iter().any(|listed| *listed == [*piece] || is_there && listed.contains(piece))
        };
        let pieces: Vec<_> = Kind::ALL.into_iter().filter(is_wanted).map(Some).collect();
        if pieces.is_empty() { vec![None] } else { pieces }.into_iter().map(view).collect()
    }

    /// The error for when nothing is left to draw or list.
    pub(super) fn no_rows(&self) -> Error {
        let names: Vec<_> = self.files.iter().map(|file| text::name(file)).collect();
        let which = match &self.filter {
            filter if *filter == Filter::default() => "",
            Filter { piece, home_rows: None, safe: None, puzzle: None, .. } if piece.is_empty() => {
                " of the rule and sizes asked for"
            }
            _ => " of the kind asked for",
        };
        Error::input(format!("there are no rows{which} in {}", names.join(", ")))
    }
}

/// For when there is too much to show at once.
pub(super) fn advise_choosing(error: impl std::fmt::Display) -> Error {
    Error::input(format!("{error}; choose with --rows, --cols, --rule, --piece, --home-rows, --safe or --puzzle"))
}
