//! `rookswap census`.

use std::path::{Path, PathBuf};

use super::board_args::BoardArgs;
use super::destination::{self, Content};
use super::exit::Exit;
use super::in_order::InOrder;
use super::list::{self, ListWriter, parse_listed};
use super::night_args::{self, NightArgs};
use super::output::{Output, is_standard_output};
use super::plan;
use super::puzzle_args::PuzzleArgs;
use super::reporter::Reporter;
use super::stream;
use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::search::{Choice, ListKind, ListedPosition, Listing};
use crate::sweep::CensusRun;
use crate::system::files::place::{self, is_stream};
use crate::table::{Schema, census_header};

const EXAMPLES: &str = "Example:
  rookswap census 4x5 --out 4x5.csv
  rookswap census --piece all --rows 3-5 --cols 2-4 --out censuses.csv
  rookswap census 8x8 --max-ply 4
  rookswap census 5x3 --list farthest";

/// Count the configurations first reached at each ply, or list some of them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct CensusArgs {
    #[command(flatten)]
    boards: BoardArgs,

    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// One row for each board, with its totals
    #[arg(long)]
    summary: bool,

    /// Stop after this ply. Any board can be searched so far
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(..1_000_000), allow_negative_numbers = true)]
    max_ply: Option<u32>,

    /// How to search
    #[arg(long, value_enum, default_value = "auto")]
    method: CensusMethod,

    /// A CSV file to merge each board into as soon as it is done. What it has is not computed again
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Add to --out, as is the default
    #[arg(long, requires = "out", overrides_with_all = ["replace", "append"])]
    append: bool,

    /// Start --out afresh. The old file is kept as FILE.bak if it has anything else
    #[arg(long, requires = "out", overrides_with_all = ["replace", "append"])]
    replace: bool,

    /// Print one board's configurations instead: the farthest, the unreachable ones, or those at one ply. FILE.svg, FILE.png and FILE.pdf draw them
    #[arg(long, value_name = "farthest|unreachable|PLY", value_parser = parse_listed, allow_negative_numbers = true)]
    list: Option<ListKind>,

    /// List no more than this many
    #[arg(long, value_name = "N", requires = "list")]
    limit: Option<u64>,

    /// Write the list to this file, and the census as usual
    #[arg(long, value_name = "FILE", requires = "list")]
    list_out: Option<PathBuf>,

    #[command(flatten)]
    night: NightArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum CensusMethod {
    /// hashed for few plies, few reachable positions or mixed pieces, and otherwise bfs
    Auto,
    /// The bit-array search
    Bfs,
    /// A hash set of configurations, which pays only for those that it reaches
    Hashed,
}

impl CensusArgs {
    fn puzzles(&self) -> Result<Vec<Puzzle>> {
        let puzzles = match (&self.puzzle.puzzle, self.boards.is_empty()) {
            (Some(_), true) => vec![self.puzzle.load(None, self.boards.pieces().pop(), &self.boards.variant)?],
            (Some(_), false) => return Err(Error::input("name boards or give --puzzle FILE, not both")),
            (None, _) => self.boards.puzzles(self.puzzle.free)?,
        };
        if self.list.is_some() && puzzles.len() > 1 {
            return Err(Error::input(format!(
                "--list takes one board and one piece, and this names {}",
                puzzles.len()
            )));
        }
        Ok(puzzles)
    }

    /// Whether the list takes the census's place.
    fn only_lists(&self) -> bool {
        self.list.is_some() && self.list_out.is_none()
    }

    fn max_ply(&self) -> Result<u32> {
        let refusal = match (self.list, self.max_ply) {
            _ if self.only_lists() && (self.append || self.summary) => {
                "--list prints no census: give --list-out FILE to get both"
            }
            _ if self.list_out.is_some() && self.is_same_place() => {
                "the list and the census would go to one place: choose another --list-out"
            }
            (Some(ListKind::Farthest | ListKind::Unreachable), Some(_)) => {
                "only a whole census tells what is farthest or unreachable: leave out --max-ply"
            }
            (Some(ListKind::Ply(ply)), Some(max_ply)) if ply > max_ply => "the ply of --list lies past --max-ply",
            (Some(ListKind::Ply(ply)), _) if self.only_lists() => return Ok(ply),
            _ => return Ok(self.max_ply.unwrap_or(u32::MAX)),
        };
        Err(Error::input(refusal))
    }

    fn is_same_place(&self) -> bool {
        match [&self.out, &self.list_out].map(|path| path.as_deref().filter(|path| !is_standard_output(path))) {
            [Some(out), Some(list_out)] => place::is_same(out, list_out),
            [out, list_out] => out == list_out,
        }
    }

    /// The file that the censuses grow.
    fn file(&self) -> Result<Option<&Path>> {
        match self.out.as_deref().filter(|path| !is_stream(path) && !self.only_lists()) {
            None if self.append => Err(Error::input("--append needs a file as --out")),
            file => Ok(file),
        }
    }
}

pub(super) fn run(args: &CensusArgs, reporter: &Reporter) -> Result<Exit> {
    let inputs = args.puzzle.puzzle.as_slice();
    let puzzles = stream::reading(inputs, &reporter.waiter(), || args.puzzles())?;
    let name = args.puzzle.puzzle.as_deref().map(|path| path.file_stem().unwrap_or_default().to_string_lossy());
    let census = CensusRun {
        choice: match args.method {
            CensusMethod::Auto => Choice::Auto,
            CensusMethod::Bfs => Choice::Bfs,
            CensusMethod::Hashed => Choice::Hashed,
        },
        max_ply: args.max_ply()?,
        schema: Schema::of_census(args.summary),
        out: args.file()?,
        replaces: args.replace,
        puzzle_name: name.as_deref(),
        listing: None,
        recompute: args.night.recompute,
    };
    let share = || args.boards.share(puzzles, |_| vec![census.task()]);
    args.night.run(share, args.out.as_deref(), reporter, |night| {
        if args.night.dry_run {
            return plan::print(&census.plan(night)?.0, None, night);
        }
        // Every output is opened now, so that a bad path costs no night.
        let file = census.out;
        let open = |path, content| Output::open(path, content, inputs, reporter.waiter());
        let content = Content::Results(census.schema);
        file.map(|file| destination::check(file, content, inputs)).transpose()?;
        let output = (!args.only_lists() && file.is_none()).then(|| open(args.out.as_deref(), content)).transpose()?;
        let open_list = |(which, puzzle)| -> Result<_> {
            let path = args.list_out.as_deref().or(args.out.as_deref());
            let image = path.and_then(destination::image);
            let output = open(path, image.map_or(Content::List, |_| Content::Picture))?;
            path.filter(|_| image.is_none() && !args.replace)
                .map(|path| list::check_alike(path, puzzle, which))
                .transpose()?;
            Ok(ListWriter::new(output, image, puzzle, args.limit))
        };
        let list = args.list.zip(night.puzzles.first()).map(open_list).transpose()?;

        let take = |listed_position: &ListedPosition| list.as_ref().map_or(Ok(false), |list| list.add(listed_position));
        let census = CensusRun { listing: args.list.map(|which| Listing { which, take: &take }), ..census };
        let (jobs, known) = census.plan(night)?;
        let header = census_header(census.schema, name.is_some());
        let mut stream = output.map(|output| InOrder::new(output, &header)).transpose()?;
        let ending = census.run(night, (&jobs, &known), |number, found| {
            let text = found.map(|found| found.csv_lines(census.schema)).unwrap_or_default();
            stream.as_mut().map_or(Ok(()), |stream| stream.print(number, text))
        })?;
        stream.map(InOrder::finish).transpose()?;
        let listed = list.filter(|_| ending.unfinished == 0).map(|list| list.finish(args.replace, reporter));
        night_args::conclude(ending, file, night).and_then(|exit| listed.transpose().map(|_| exit))
    })
}
