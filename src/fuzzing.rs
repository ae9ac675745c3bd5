//! Each function feeds arbitrary bytes to one reader, and panics if it breaks a promise.

use std::path::Path;
use std::time::Duration;

use crate::notation::{Naming, Verdict};
use crate::proof::Proof;
use crate::puzzle::{Puzzle, Square};
use crate::system::control::Context;
use crate::system::files::text;
use crate::table::{CheckedFile, Format, Schema, TableContents};

/// Between them: both rules, `safe`, holes, every kind of piece, files past z, a start that is the goal, black first,
/// an open goal, and labels that look like numbers, moves and comments.
const PUZZLES: [&str; 9] = [
    "start = 'rrrr/4/4/RRRR'",
    "start = 'n###/3N/nN1#/2##'\nrule = 'free'",
    "start = 'bbbb/4/4/4/BBBB'\nsafe = true",
    "start = 'rnbqk/5/2#2/5/RNBQK'",
    "start = 'r28rb/BR28R'\nrule = 'free'",
    "start = 'Q1Q/3/Q1Q'\ngoal = 'Q1Q/3/Q1Q'\nrule = 'free'",
    "start = 'k3/4/3R'\ngoal = '????/4/k???'\nfirst = 'black'",
    "start = '123/45.'\ngoal = '45./123'\nlabels = { R = '12345' }\nrule = 'free'",
    "start = '{;a/3/}-w'\nlabels = { K = '}-w', k = '{;a' }",
];

fn decode(bytes: &[u8]) -> Option<String> {
    text::decode(bytes, Path::new("file")).ok()
}

/// The first byte chooses the puzzle and the names of its squares; the rest is the line.
pub fn line(bytes: &[u8]) {
    let Some((&choice, bytes)) = bytes.split_first() else { return };
    let Some(text) = decode(bytes) else { return };
    let puzzle: Puzzle = PUZZLES[usize::from(choice / 4) % PUZZLES.len()].parse().expect("it is fixed");
    let naming = Naming { origin: Square::new(0, 4 * usize::from(choice & 1)), rows_from_top: choice & 2 != 0 };
    let Ok(verdict) = Verdict::of_text(&puzzle, &text, naming) else { return };
    match verdict.failure {
        Some(failure) => {
            assert!((1..=verdict.plies + 1).contains(&failure.ply));
            assert_eq!(failure.position.pieces().count(), puzzle.start().pieces().count());
            assert_eq!(naming.diagram(&failure.position).lines().count(), puzzle.board().rows() + 1);
        }
        // The published optimum of 4x4.
        None => assert!(puzzle.plain_rooks().is_none() || verdict.plies >= 18),
    }
}

/// A puzzle that is accepted keeps the limits, and is the same when it is written out and read again.
pub fn puzzle(bytes: &[u8]) {
    let Some(puzzle) = decode(bytes).and_then(|text| text.parse::<Puzzle>().ok()) else { return };
    assert!(puzzle.board().area() <= 256 && puzzle.allows(puzzle.start()));
    let start = puzzle.fen(puzzle.start());
    assert_eq!(puzzle.read_fen(&start).expect("it is the start"), (puzzle.start().clone(), None));
    assert_eq!(puzzle.to_string().parse::<Puzzle>().expect("it was accepted before"), puzzle);
}

/// A proof that is accepted reads back from its own text, and checking it ends without a panic.
pub fn proof(bytes: &[u8]) {
    let Some(proof) = decode(bytes).and_then(|text| Proof::parse(&text, "proof").ok()) else { return };
    let text = proof.to_string();
    assert_eq!(Proof::parse(&text, "again").expect("it was accepted before").to_string(), text);
    let mut context = Context::with_memory(64 << 20);
    context.stop = context.stop.within(Some(Duration::from_millis(20)));
    let _ = proof.check(&context);
}

/// A table that is accepted reads back from the CSV that is written for it.
pub fn table(bytes: &[u8]) {
    round_trip(bytes, |schema| schema == Schema::Table);
}

/// The same for a census by ply and for a summary.
pub fn census(bytes: &[u8]) {
    round_trip(bytes, |schema| schema != Schema::Table);
}

fn round_trip(bytes: &[u8], is_wanted: fn(Schema) -> bool) {
    let checked = CheckedFile::decode(bytes, Path::new("file"));
    let Some(data) = TableContents::decode(bytes).ok().filter(|data| is_wanted(data.schema())) else { return };
    assert!(checked.is_ok(), "check refuses what merge accepts");
    assert!(str::from_utf8(&data.render(Format::Markdown)).is_ok());
    let written = data.csv().expect("it came from one file");
    let again = TableContents::decode(&written).unwrap_or_else(|error| panic!("{error}\n{}", written.escape_ascii()));
    assert_eq!((again.schema(), again.len()), (data.schema(), data.len()));
    let rewritten = again.csv().expect("it came from one file");
    assert!(rewritten == written, "{}\n{}", written.escape_ascii(), rewritten.escape_ascii());
}
