//! `rookswap roll`.

mod answer;
mod map;

use std::path::PathBuf;

use clap::ValueEnum;
use rookswap::{Board, Content, Error, Result, Square};

use crate::die::{Die, Faces, Ground, Hand, RollCounts};
use crate::exit::Exit;
use crate::run::Run;

const EXAMPLES: &str = "Example:
  rookswap roll --from a1 --to b2
  rookswap roll 5x7 --holes c2-c5 --from a5 --to g5 --end-top 6
  rookswap roll --from a1 --map --end top --format csv";

/// Find the shortest way to tip a die from one square to another
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct RollArgs {
    /// The board, as ROWSxCOLS, up to 1000x1000
    #[arg(default_value = "8x8")]
    board: Board,

    /// The square that the die starts on
    #[arg(long, value_name = "SQUARE", default_value = "a1")]
    from: Square,

    /// The square to reach
    #[arg(long, value_name = "SQUARE", required_unless_present = "map")]
    to: Option<Square>,

    /// Give the fewest rolls to every square, instead of a path to one
    #[arg(long, conflicts_with = "to")]
    map: bool,

    /// Squares that the die cannot enter, such as b2,d4-e6, where d4-e6 is a rectangle
    #[arg(long, value_name = "SQUARES")]
    holes: Vec<String>,

    /// The number on top at the start
    #[arg(long, value_name = "FACE", default_value_t = 1, value_parser = parse_face)]
    top: u8,

    /// The number in front, facing row 1, at the start
    #[arg(long, value_name = "FACE", default_value_t = 2, value_parser = parse_face)]
    front: u8,

    /// The die's handedness
    #[arg(long, default_value = "right")]
    hand: Hand,

    /// What must end as it began
    #[arg(long, value_enum, default_value_t, conflicts_with_all = ["end_top", "end_front", "end_right"])]
    end: End,

    /// The number that must end on top; faces that are not named may be anything
    #[arg(long, value_name = "FACE", value_parser = parse_face)]
    end_top: Option<u8>,

    /// The number that must end in front
    #[arg(long, value_name = "FACE", value_parser = parse_face)]
    end_front: Option<u8>,

    /// The number that must end on the right
    #[arg(long, value_name = "FACE", value_parser = parse_face)]
    end_right: Option<u8>,

    /// How the answer is written
    #[arg(long, value_enum, default_value_t)]
    format: RollFormat,

    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum End {
    /// The whole orientation
    #[default]
    Same,
    /// The top face
    Top,
    /// Nothing
    Any,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum RollFormat {
    /// Sentences, or a grid for --map
    #[default]
    Text,
    /// One object; not for --map
    Json,
    /// A row for each square; only for --map
    Csv,
}

fn parse_face(text: &str) -> Result<u8, &'static str> {
    text.trim().parse().map_err(|_| "a die's faces are 1 to 6")
}

pub(crate) fn run(args: &RollArgs, run: &Run) -> Result<Exit> {
    let mut floor = Ground::new(args.board);
    args.holes.iter().try_for_each(|list| floor.cut_holes(list))?;
    let die = Die::new(args.hand);
    let start = die.start(args.top, args.front)?;
    let ends = die.ends(args.end_faces())?;
    let content = if matches!(args.format, RollFormat::Json) { Content::Json } else { Content::Text };
    let mut output = run.output(args.out.as_deref(), content, &[])?;
    let search = || RollCounts::run(&floor, &die, args.from, start);
    let setting = format!(
        "A {} die starts on {} of the {} board, with {}.\nIt must end with {}.\n",
        args.hand,
        args.from,
        args.board,
        die.faces(start),
        args.end_faces()
    );
    output.print(match (args.to, args.format) {
        (Some(to), RollFormat::Text) => setting + &answer::text(&search()?, &die, to, &ends)?,
        (Some(to), RollFormat::Json) => answer::json(&search()?, &die, args.hand, to, &ends)?,
        (Some(_), RollFormat::Csv) => return Err(Error::input("--format csv is for --map; a path is text or json")),
        (None, RollFormat::Text) => setting + &map::grid(&search()?, &floor, &ends)?,
        (None, RollFormat::Csv) => map::csv(&search()?, &floor, &ends)?,
        (None, RollFormat::Json) => return Err(Error::input("--format json is for a path; --map is text or csv")),
    })?;
    output.finish()?;
    Ok(Exit::ANSWERED)
}

impl RollArgs {
    fn end_faces(&self) -> Faces {
        let named = Faces { top: self.end_top, front: self.end_front, right: self.end_right };
        match self.end {
            _ if named != Faces::default() => named,
            End::Same => Faces { top: Some(self.top), front: Some(self.front), right: None },
            End::Top => Faces { top: Some(self.top), ..Faces::default() },
            End::Any => Faces::default(),
        }
    }
}
