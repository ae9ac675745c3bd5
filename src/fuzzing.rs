//! Each function feeds arbitrary bytes to one reader, and panics if it breaks a promise.

use std::time::Duration;

use crate::system::control::Context;
use crate::system::files::text::decode;

use crate::notation::{Transcript, judge, labelled_diagram, parse_puzzle};
use crate::proof::Proof;
use crate::puzzle::Square;

/// Between them: both rules, `safe`, holes, every kind of piece, files past z, and a start that is the goal.
const PUZZLES: [&str; 6] = [
    "start = 'rrrr/4/4/RRRR'",
    "start = 'n###/3N/nN1#/2##'\nrule = 'free'",
    "start = 'bbbb/4/4/4/BBBB'\nsafe = true",
    "start = 'rnbqk/5/2#2/5/RNBQK'",
    "start = 'r28rb/BR28R'\nrule = 'free'",
    "start = 'Q1Q/3/Q1Q'\ngoal = 'Q1Q/3/Q1Q'\nrule = 'free'",
];

/// The first byte chooses the puzzle and the origin; the rest is the line.
pub fn line(bytes: &[u8]) {
    let Some((&choice, bytes)) = bytes.split_first() else { return };
    let Some(text) = decode(bytes) else { return };
    let puzzle = parse_puzzle(PUZZLES[usize::from(choice / 2) % PUZZLES.len()], "puzzle").expect("it is fixed");
    let origin = Square::new(0, 4 * usize::from(choice % 2));
    let Ok(transcript) = Transcript::parse(&text, "line", &puzzle, origin) else { return };
    let Ok(verdict) = judge(&puzzle, &transcript, origin) else { return };
    match verdict.failure {
        Some(failure) => {
            assert!((1..=verdict.plies + 1).contains(&failure.ply));
            assert_eq!(failure.position.pieces().count(), puzzle.start().pieces().count());
            assert_eq!(labelled_diagram(&failure.position, origin).lines().count(), puzzle.board().rows() + 1);
        }
        // The published optimum of 4x4.
        None => assert!(puzzle.plain_rooks().is_none() || verdict.plies >= 18),
    }
}

/// A puzzle that is accepted keeps the limits, and is the same when it is written out and read again.
pub fn puzzle(bytes: &[u8]) {
    let Some(puzzle) = decode(bytes).and_then(|text| parse_puzzle(&text, "puzzle").ok()) else { return };
    assert!(puzzle.board().area() <= 64);
    assert!(!puzzle.is_safe() || puzzle.start().attack().is_none());
    let text = format!(
        "rule = '{}'\nsafe = {}\nstart = '''{}'''\ngoal = '''{}'''",
        puzzle.rule(),
        puzzle.is_safe(),
        puzzle.start(),
        puzzle.goal()
    );
    assert_eq!(parse_puzzle(&text, "again").expect("it was accepted before"), puzzle);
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
