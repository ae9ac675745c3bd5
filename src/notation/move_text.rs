//! Finds the moves in a text. Numbers, punctuation and prose are passed over; a broken move is not.

use super::comments;
use super::move_word::{LetterSet, Word, from_to, is_arrow, is_arrow_sign, words};
use super::transcript::{Step, Transcript, WrittenPly};
use super::typography::{Flaw, excerpt};
use crate::puzzle::Board;

/// Words that head a move, and so make no row prose.
const HEADINGS: [&str; 10] = ["white", "black", "w", "b", "move", "ply", "step", "from", "text", "gt"];

/// Moves between named squares, in a text without comments.
pub(super) fn read(text: &str, dialect: &LetterSet) -> Result<Transcript, Flaw> {
    read_by(text, &|row| scan(row, dialect))
}

/// Moves between numbered squares, such as `7-4`.
pub(super) fn read_numbered(text: &str, board: Board, counts_holes: bool) -> Result<Transcript, Flaw> {
    read_by(text, &|row| scan_numbers(row, board, counts_holes))
}

/// Whether what follows a semicolon is a comment, such as `too slow` or `+0.3/d12`, and not the next move.
pub(super) fn is_prose(part: &str, dialect: &LetterSet) -> bool {
    let found = scan(part, dialect);
    found.prose.is_some() || found.broken.is_some() && found.moves.is_empty() && !found.has_loose_arrow
}

fn read_by(text: &str, scan: &dyn Fn(&str) -> RowScan) -> Result<Transcript, Flaw> {
    let mut outside = read_rows(&comments::without_parentheses(text), scan)?;
    if !text.contains('(') {
        return Ok(outside);
    }
    let whole = read_rows(text, scan);
    if outside.steps.is_empty() {
        // Some people put each move in parentheses.
        return whole;
    }
    if whole.is_ok_and(|whole| whole.steps.len() > outside.steps.len()) {
        outside.notes.push("Moves in parentheses were passed over as variations.".to_owned());
    }
    Ok(outside)
}

fn read_rows(text: &str, scan: &dyn Fn(&str) -> RowScan) -> Result<Transcript, Flaw> {
    let mut transcript = Transcript::default();
    let mut first_prose = None;
    let mut after_break = false;
    for (line, row) in text.lines().enumerate() {
        after_break |= row.trim().is_empty() || ["1. ", "1... "].iter().any(|one| row.trim_start().starts_with(one));
        for found in row.split(';').map(scan) {
            let is_prose = found.prose.is_some() && found.moves.is_empty() && !found.has_loose_arrow;
            if let Some(word) = found.broken.filter(|_| !is_prose) {
                let cause = format!("{} is not a move: write moves as a1-a3, or as SAN such as Ra3", excerpt(&word));
                return Err(Flaw { line, cause });
            }
            first_prose = first_prose.or(found.prose.map(|word| (line + 1, word)));
            for ply in found.moves {
                transcript.steps.push(Step { ply, after_break });
                after_break = false;
            }
        }
    }
    if let Some((line, word)) = first_prose {
        transcript.notes.push(format!("Words were passed over, first {} in line {line}.", excerpt(word)));
    }
    Ok(transcript)
}

#[derive(Default)]
struct RowScan<'a> {
    moves: Vec<WrittenPly>,
    /// The first word without digits.
    prose: Option<&'a str>,
    /// The first word that has letters and digits but is no move, with whatever its arrow leads to.
    broken: Option<String>,
    /// A square has an arrow that leads to no square, as in `d4-dd`.
    has_loose_arrow: bool,
}

fn scan<'a>(row: &'a str, dialect: &LetterSet) -> RowScan<'a> {
    let words = words(row);
    let mut found = RowScan::default();
    let mut rest = &words[..];
    while let [first, tail @ ..] = rest {
        rest = tail;
        // A number may be glued to its move.
        let word = first.text.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let destination = |next: Option<&Word>| dialect.square(next?.text);
        if is_numbered_heading(word, rest, dialect) {
            continue;
        }
        if let Some((kind, from)) = dialect.origin(word)
            && let Some(mut to) = destination(rest.first())
        {
            found.moves.push(WrittenPly::Move(from_to(kind, from, to)));
            let arrow = rest[0].gap;
            rest = &rest[1..];
            // One piece's journey, `a1-a3-d3`, repeats its arrow; `a1-a3 -> d4-d2` does not.
            while let Some(next) = destination(rest.first().filter(|next| next.gap == arrow && is_arrow(arrow))) {
                found.moves.push(WrittenPly::Move(from_to(kind, to, next)));
                (to, rest) = (next, &rest[1..]);
            }
        } else if let Some(moves) = dialect.moves(word).filter(|_| !word.is_empty()) {
            found.moves.extend(moves.into_iter().map(WrittenPly::Move));
        } else if word.contains(|letter: char| letter.is_ascii_digit()) && first.text.parse::<Board>().is_err() {
            let target = rest.first().filter(|next| next.gap.contains(is_arrow_sign));
            found.broken.get_or_insert_with(|| {
                target.map_or(first.text.to_owned(), |next| [first.text, next.gap, next.text].concat())
            });
            found.has_loose_arrow |= dialect.origin(word).is_some() && target.is_some();
        } else if is_plain_word(word) {
            found.prose = found.prose.or(Some(first.text));
        }
    }
    found
}

/// A move is two numbers with an arrow between them, or alone in their row.
fn scan_numbers(row: &str, board: Board, counts_holes: bool) -> RowScan<'_> {
    let words = words(row);
    let number = |word: &Word| word.text.parse::<usize>().ok();
    let joins = |word: &Word| is_arrow(word.gap) && !word.gap.contains(',');
    let is_bare_pair = words.len() == 2 && matches!(words[1].gap.trim(), "" | ",");
    let prose = words.iter().map(|word| word.text).find(|word| !word.contains(char::is_numeric) && is_plain_word(word));
    let mut found = RowScan { prose, ..RowScan::default() };
    let mut rest = &words[..];
    while let [first, tail @ ..] = rest {
        // As with named squares, a journey repeats its arrow.
        let arrow = tail.first().filter(|next| joins(next) || is_bare_pair).map(|next| next.gap);
        let onward = tail.iter().take_while(|next| Some(next.gap) == arrow);
        let journey: Vec<usize> = std::iter::once(first).chain(onward).map_while(number).collect();
        rest = &rest[journey.len().max(1)..];
        let is_result = matches!(journey[..], [1, 0] | [0, 1]) && rest.is_empty();
        let is_date = journey.iter().any(|&year| year > board.area().max(999));
        if !is_result && !is_date {
            let moves =
                journey.windows(2).map(|pair| WrittenPly::Numbered { from: pair[0], to: pair[1], counts_holes });
            found.moves.extend(moves);
        }
    }
    found
}

fn is_plain_word(word: &str) -> bool {
    word.len() > 1 && !is_heading(word)
}

fn is_heading(word: &str) -> bool {
    HEADINGS.iter().any(|heading| word.eq_ignore_ascii_case(heading))
}

/// `W1:` or `Ply2.` before a whole move. In `B1: b3` it is a square.
fn is_numbered_heading(word: &str, rest: &[Word], dialect: &LetterSet) -> bool {
    let heading = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let [next, after @ ..] = rest else { return false };
    let opens_move = || {
        dialect.moves(next.text).is_some()
            || dialect.origin(next.text).is_some() && after.first().is_some_and(|last| is_arrow(last.gap))
    };
    is_heading(heading) && next.gap.starts_with([':', '.', ')']) && !is_arrow(next.gap) && opens_move()
}
