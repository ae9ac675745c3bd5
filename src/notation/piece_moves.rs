//! Lines that name only the piece that moves, as those of sliding puzzles do: `A, B, F`, `ABF` or `12 15 11`.

use std::collections::BTreeSet;

use super::move_word::is_arrow_sign;
use super::numbered_tiles;
use super::transcript::{Step, Transcript, WrittenPly};
use super::typography::{Flaw, excerpt};
use crate::puzzle::Position;

/// `None` if the text is no such line.
pub(super) fn read(text: &str, start: &Position) -> Option<Result<Transcript, Flaw>> {
    let letters: BTreeSet<char> = start.pieces().map(|(_, piece)| piece.letter()).collect();
    let rows: Vec<Vec<&str>> = text.lines().map(|row| words(row, &letters)).collect();
    let tile = |word: &str| numbered_tiles::symbol(word.parse().ok()?).filter(|symbol| letters.contains(symbol));
    let are_tiles = rows.iter().flatten().filter(|word| word.parse::<u64>().is_ok()).all(|word| tile(word).is_some());
    let (mut transcript, mut after_break) = (Transcript::default(), false);
    for (line, words) in rows.iter().enumerate() {
        let pieces_of = |word: &&str| tile(word).filter(|_| are_tiles).map_or(word.chars().collect(), |it| vec![it]);
        let pieces: Vec<char> = words.iter().flat_map(pieces_of).collect();
        let foreign: Vec<char> = pieces.iter().copied().filter(|letter| !letters.contains(letter)).collect();
        after_break |= words.is_empty();
        match foreign[..] {
            [] => {
                let step =
                    |letter| Step { ply: WrittenPly::Piece(letter), after_break: std::mem::take(&mut after_break) };
                transcript.steps.extend(pieces.into_iter().map(step));
            }
            // A row of a diagram.
            _ if foreign.iter().any(|letter| ".#_".contains(*letter)) => return None,
            [letter, ..] if 3 * foreign.len() <= pieces.len() => {
                let cause = format!("{letter:?} is none of the pieces, which are {}", String::from_iter(letters));
                return Some(Err(Flaw { line, cause }));
            }
            _ if transcript.notes.is_empty() => {
                transcript.notes.push(format!(
                    "Words were passed over, first {} in line {}.",
                    excerpt(words[0]),
                    line + 1
                ));
            }
            _ => {}
        }
    }
    (!transcript.steps.is_empty()).then_some(Ok(transcript))
}

/// Without the row's heading, comment, move numbers and punctuation.
fn words<'a>(row: &'a str, letters: &BTreeSet<char>) -> Vec<&'a str> {
    let is_sign = |signs: &str, sign: char| signs.contains(sign) && !letters.contains(&sign);
    let row = if row.trim_start().starts_with("# ") { "" } else { row };
    let row = row.rsplit(|sign| is_sign(":", sign)).next().unwrap_or_default();
    let is_move_number = |word: &str| word.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u64>().is_ok());
    let parts = |sign: char| is_sign(",;\"'`[]", sign) || is_arrow_sign(sign) && !letters.contains(&sign);
    let mut words: Vec<_> =
        row.split_whitespace().flat_map(|word| word.split(parts)).filter(|it| !it.is_empty()).collect();
    let last = words.pop();
    words.retain(|word| !is_move_number(word));
    // A full stop follows a single piece, or a run that is longer than a row of most diagrams.
    let is_sentence = |word: &&str| !word.is_empty() && (word.len() <= 2 && !words.is_empty() || word.len() > 8);
    let last = last.map(|last| last.strip_suffix('.').filter(is_sentence).unwrap_or(last));
    words.extend(last);
    words
}
