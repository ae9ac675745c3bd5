//! The ways to name a set of swaps.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use rookswap::{Board, Error, Kind, Result, Rule, Swap, Table};

use crate::puzzle_args::VariantArgs;
use crate::range::parse_range;

#[derive(clap::Args)]
pub(crate) struct BoardArgs {
    /// Boards, as ROWSxCOLS
    #[arg(value_name = "BOARD")]
    boards: Vec<Board>,

    /// With --cols, every board with these numbers of rows, such as 3-8 or 3,5-7
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = parse_range)]
    rows: Vec<RangeInclusive<usize>>,

    /// With --rows, every board with these numbers of columns, such as 2-5 or 2,4
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = parse_range)]
    cols: Vec<RangeInclusive<usize>>,

    /// The 24 boards of the published table
    #[arg(long)]
    published: bool,

    /// rook, knight, bishop, queen or king; a list such as knight,king; or all [default: rook]
    #[arg(long, value_name = "PIECES", value_delimiter = ',', value_parser = parse_pieces)]
    piece: Vec<&'static [Kind]>,

    /// alternating; free, where either side may move at any ply; or both, as alternating,free [default: alternating]
    #[arg(long, value_name = "RULES", value_delimiter = ',')]
    rule: Vec<Rule>,

    /// The same as --rule free
    #[arg(long, conflicts_with = "rule")]
    free: bool,

    #[command(flatten)]
    pub(crate) variant: VariantArgs,
}

pub(crate) fn parse_pieces(text: &str) -> Result<&'static [Kind]> {
    if text.trim().eq_ignore_ascii_case("all") {
        return Ok(&Kind::ALL);
    }
    let kind: Kind = text.parse().map_err(|error| Error::input(format!("{error}, or all")))?;
    Ok(std::slice::from_ref(&(&Kind::ALL)[kind as usize]))
}

impl BoardArgs {
    pub(crate) fn is_empty(&self) -> bool {
        self.boards.is_empty() && self.rows.is_empty() && self.cols.is_empty() && !self.published
    }

    pub(crate) fn pieces(&self) -> Vec<Kind> {
        self.piece.concat()
    }

    /// Those that were named.
    pub(crate) fn rules(&self) -> BTreeSet<Rule> {
        self.rule.iter().copied().chain(self.free.then_some(Rule::Free)).collect()
    }

    /// Whether they are the rooks of the published table, and no others.
    pub(crate) fn are_published(&self) -> bool {
        let are_plain =
            self.variant.home_rows() == 1 && !self.variant.safe && self.pieces().iter().all(|&it| it == Kind::Rook);
        self.published && self.boards.is_empty() && self.rows.is_empty() && are_plain
    }

    /// A board that is too short for its home rows is an error only if it was named.
    pub(crate) fn swaps(&self) -> Result<BTreeSet<Swap>> {
        if self.is_empty() {
            return Err(Error::input("name some boards: 4x4, or --rows 3-8 --cols 2-5, or --published"));
        }
        let (mut rules, home_rows) = (self.rules(), self.variant.home_rows());
        rules.extend(rules.is_empty().then_some(Rule::Alternating));
        let published = self.published.then(Table::published);
        let mut ranged: Vec<Board> = published.iter().flat_map(Table::rows).map(|row| row.swap().board()).collect();
        let most = |ranges: &[RangeInclusive<usize>]| ranges.iter().map(|range| *range.end()).max();
        match (most(&self.rows), most(&self.cols)) {
            (Some(_), None) => return Err(Error::input("--rows needs --cols as well, such as --cols 2-5")),
            (None, Some(_)) => return Err(Error::input("--cols needs --rows as well, such as --rows 3-8")),
            (Some(rows), Some(cols)) => {
                Swap::new(Board::new(rows, cols)?, Kind::Rook, Rule::Alternating)?;
                let sides = |ranges: &[RangeInclusive<usize>]| BTreeSet::from_iter(ranges.iter().cloned().flatten());
                for rows in sides(&self.rows) {
                    for cols in sides(&self.cols) {
                        ranged.push(Board::new(rows, cols)?);
                    }
                }
            }
            (None, None) => {}
        }
        let mut swaps = BTreeSet::new();
        for piece in if self.piece.is_empty() { vec![Kind::Rook] } else { self.pieces() } {
            // One row is no board for any swap, so a range that has it is a slip.
            for &board in
                self.boards.iter().chain(ranged.iter().filter(|board| home_rows <= board.rows() / 2 || home_rows == 1))
            {
                for &rule in &rules {
                    swaps.insert(self.variant.swap(board, piece, rule)?);
                }
            }
        }
        match ranged.iter().max().filter(|_| swaps.is_empty()) {
            Some(tallest) => Err(Error::input(format!(
                "every board is too short for {home_rows} home rows a side, which would overlap even on {tallest}"
            ))),
            None => Ok(swaps),
        }
    }
}
