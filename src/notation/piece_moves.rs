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
    let (mut transcript, mut after_break) = (Transcript::default(), false);
    let mut rows: Vec<Vec<&str>> = text.lines().map(|row| words(row, &letters)).collect();
    let mut passed_over = rows.iter_mut().map(|words| drop_prose(words, &letters)).collect::<Vec<_>>();
    let tile = |word: &str| numbered_tiles::symbol(word.parse().ok()?).filter(|symbol| letters.contains(symbol));
    let are_tiles = rows.iter().flatten().filter(|word| word.parse::<u64>().is_ok()).all(|word| tile(word).is_some());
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
            _ => passed_over[line] = Some(words[0]),
        }
    }
    let first = passed_over.iter().zip(1..).find_map(|(word, line)| Some((excerpt((*word)?), line)));
    transcript.notes.extend(first.map(|(word, line)| format!("Words were passed over, first {word} in line {line}.")));
    (!transcript.steps.is_empty()).then_some(Ok(transcript))
}

/// Drops the words before a row's first piece, an `and` or `then` between two, and a remark in parentheses at its end.
/// Other words stay, since an `A` among them may be no piece. Gives the first that it drops.
fn drop_prose<'a>(words: &mut Vec<&'a str>, letters: &BTreeSet<char>) -> Option<&'a str> {
    let is_prose = |word: &&str| {
        let mut rest = word.chars().skip(1);
        word.chars().all(char::is_alphabetic) && rest.any(|letter| letter.is_lowercase() && !letters.contains(&letter))
    };
    let has_remark = !letters.contains(&'(') && words.last().is_some_and(|word| word.ends_with(')'));
    let end = words.iter().rposition(|word| word.starts_with('(')).filter(|_| has_remark).unwrap_or(words.len());
    let start = words[..end].iter().take_while(|word| is_prose(word)).count();
    let kept = (start..end).filter(|&at| !(is_prose(&words[at]) && ["and", "then"].contains(&words[at])));
    let kept: Vec<usize> = kept.collect();
    // A title may end in a letter or a number.
    if kept.iter().map(|&at| words[at].len()).sum::<usize>() < 3 || kept.iter().any(|&at| is_prose(&words[at])) {
        return None;
    }
    let first = (0..words.len()).find(|&at| kept.get(at) != Some(&at)).map(|at| words[at]);
    *words = kept.into_iter().map(|at| words[at]).collect();
    first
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
