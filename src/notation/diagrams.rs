//! Finds and reads the diagrams of a text, side by side or one below the other.

use std::collections::BTreeSet;

use super::alphabet::Alphabet;
use super::move_word::is_arrow_sign;
use super::transcript::{Mark, Sketch, Step, WrittenPly};
use super::typography::Flaw;
use crate::puzzle::{Board, Cell, Position, Side};

/// `blocks` are the runs of drawn rows that `finder` found, and `text` is for messages.
pub(super) fn read(blocks: &[Vec<DrawnRow>], text: &str, finder: &RowFinder) -> Result<Vec<Step>, Flaw> {
    let (start, board) = (finder.start, finder.start.board());
    // Where w stands and is no piece, w and b are colours.
    let in_colours = blocks.iter().flatten().flat_map(|row| &row.letters).any(|&letter| finder.is_white(letter));
    let mark = |letter: char| match finder.alphabet.cell(letter) {
        None if letter == BLANK => Mark::Exactly(Cell::Empty),
        None => Mark::AnyPieceOf(Side::White),
        Some(_) if in_colours && letter.eq_ignore_ascii_case(&'b') => Mark::AnyPieceOf(Side::Black),
        Some(cell) => Mark::Exactly(cell),
    };

    let mut steps: Vec<Step> = Vec::new();
    let mut after_break = false;
    for block in blocks {
        // A rule of hashes or dots between the diagrams.
        if block.len() == 1 && board.rows() > 1 && !block[0].has_piece() {
            continue;
        }
        if block.len() % board.rows() != 0 {
            return Err(wrong_height(block, text, finder));
        }
        for band in block.chunks(board.rows()) {
            for index in 0..diagrams_in(band, board)? {
                let sketch: Sketch = DrawnRow::diagram(band, index, board).map(mark).collect();
                after_break |= index == 0 && board.squares().zip(&sketch).all(|(at, mark)| mark.fits(start[at]));
                let ply = WrittenPly::Diagram(sketch);
                // People repeat the last diagram of one band at the head of the next.
                if steps.last().is_none_or(|last| last.ply != ply) {
                    steps.push(Step { ply, after_break: std::mem::take(&mut after_break) });
                }
            }
        }
    }
    Ok(steps)
}

/// How many diagrams stand side by side in rows that should be as high as the board.
fn diagrams_in(band: &[DrawnRow], board: Board) -> Result<usize, Flaw> {
    let count = band[0].letters.len().div_ceil(board.cols());
    let (cols, needed) = (board.cols(), count * board.cols());
    let Some(row) = band.iter().find(|row| row.letters.len() != needed) else { return Ok(count) };
    let each = format!("{cols} for each diagram of the {board} board");
    let cause = format!("this row of diagrams has {} squares, and needs {needed}: {each}", row.letters.len());
    Err(Flaw { line: row.line, cause })
}

/// Blames a mistyped row next to the block if there is one, since that is what cut the block short.
fn wrong_height(block: &[DrawnRow], text: &str, finder: &RowFinder) -> Flaw {
    let (board, first, last) = (finder.start.board(), block[0].line, block[block.len() - 1].line);
    let mistyped = |line: usize| {
        let (letter, labels) = (finder.mistyped_letter(text.lines().nth(line)?)?, finder.alphabet.legend());
        let known = format!("{labels}{}, or w and b, with . and #", finder.alphabet.letters());
        Some(Flaw { line, cause: format!("unknown letter {letter:?} in a diagram: write {known}") })
    };
    let cause = format!("these diagrams have {} rows, and the {board} board has {}", block.len(), board.rows());
    mistyped(last + 1).or_else(|| mistyped(first.checked_sub(1)?)).unwrap_or(Flaw { line: first, cause })
}

/// An empty square that is drawn as an underscore or as an empty box.
const BLANK: char = ' ';

/// The letters of one row of diagrams, without its frames, arrows and row numbers.
#[derive(Clone)]
pub(super) struct DrawnRow {
    pub(super) line: usize,
    pub(super) letters: Vec<char>,
}

impl DrawnRow {
    fn has_piece(&self) -> bool {
        self.letters.iter().any(|letter| !matches!(*letter, '.' | '#' | BLANK))
    }

    /// The letters of one of the diagrams that stand side by side in `band`, in square order.
    pub(super) fn diagram(band: &[Self], index: usize, board: Board) -> impl Iterator<Item = char> {
        band.iter().rev().flat_map(move |row| &row.letters[index * board.cols()..][..board.cols()]).copied()
    }
}

/// How diagrams are drawn. What is an empty square in one style is a rule or a frame in another.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// An empty square is `.`, `_` or an empty box, and rules may run between the rows.
    Usual,
    /// So is `-`.
    Dashes,
    /// Only `.` is, and a rule ends a diagram.
    Bare,
}

pub(super) struct RowFinder<'a> {
    pub(super) start: &'a Position,
    pub(super) alphabet: Alphabet,
    style: Style,
}

impl<'a> RowFinder<'a> {
    /// One for each style that the text may be in, the likeliest first.
    pub(super) fn candidates(start: &'a Position, text: &str) -> impl Iterator<Item = Self> + use<'a> {
        let finder = move |style| Self { start, alphabet: Alphabet::of(start), style };
        let (usual, dashes) = (finder(Style::Usual), finder(Style::Dashes));
        let gapped = |finder: &Self| {
            let rows = text.lines().filter_map(|row| Some(DrawnRow { line: 0, letters: finder.squares(row)? }));
            rows.filter(|row| row.has_piece() && row.letters.iter().any(|letter| matches!(*letter, '.' | BLANK)))
                .count()
        };
        let has_dashes = text.contains('-') && gapped(&dashes) > 2 * gapped(&usual);
        has_dashes.then_some(dashes).into_iter().chain([usual, finder(Style::Bare)])
    }

    /// Labels may look like comments, numbers or moves. So the diagrams that have exactly the puzzle's pieces are
    /// taken out of the text before anything else reads it. Gives them, and the text with their rows left blank.
    pub(super) fn take_labelled(&self, text: &str) -> (Vec<Vec<DrawnRow>>, String) {
        if !self.alphabet.has_own_symbols() {
            return (Vec::new(), text.to_owned());
        }
        let (mut bands, mut lines) = (Vec::new(), text.lines().collect::<Vec<_>>());
        let pieces = sorted(self.start.board().squares().map(|square| self.start[square].letter()));
        for run in self.runs(text) {
            let mut rest = &run[..];
            while let Some((band, after)) = rest.split_at_checked(self.start.board().rows()) {
                if self.each_diagram_has(&pieces, band) {
                    band.iter().for_each(|row| lines[row.line] = "");
                    bands.push(band.to_vec());
                    rest = after;
                } else {
                    rest = &rest[1..];
                }
            }
        }
        (bands, lines.join("\n"))
    }

    /// The blocks of drawn rows in a text without comments, in order, with those that `take_labelled` took.
    pub(super) fn blocks(&self, text: &str, mut taken: Vec<Vec<DrawnRow>>) -> Vec<Vec<DrawnRow>> {
        if self.alphabet.has_digits() && taken.is_empty() {
            return taken;
        }
        // Labels also spell words, numbers and the names of the files.
        let least_height = if self.alphabet.has_own_symbols() { self.start.board().rows() } else { 1 };
        taken.extend(self.runs(text).into_iter().filter(|run| run.len() >= least_height));
        taken.sort_by_key(|block| block[0].line);
        taken
    }

    fn each_diagram_has(&self, pieces: &[char], band: &[DrawnRow]) -> bool {
        let (board, width) = (self.start.board(), band[0].letters.len());
        let dotted = |letter| if letter == BLANK { '.' } else { letter };
        width % board.cols() == 0
            && band.iter().all(|row| row.letters.len() == width)
            && (0..width / board.cols())
                .all(|index| sorted(DrawnRow::diagram(band, index, board).map(dotted)) == pieces)
    }

    /// Drawn rows that have nothing but rules such as `+---+` between them.
    fn runs(&self, text: &str) -> Vec<Vec<DrawnRow>> {
        let lines: Vec<&str> = text.lines().collect();
        let drawn = |(line, row): (usize, &&str)| Some(DrawnRow { line, letters: self.squares(row)? });
        let mut rows: Vec<DrawnRow> = lines.iter().enumerate().filter_map(drawn).collect();
        // `_____` is a rule, unless rows with pieces are as wide and have blanks too.
        let with_pieces = || rows.iter().filter(|row| row.has_piece());
        let has_blanks = with_pieces().any(|row| row.letters.contains(&BLANK));
        let widths: BTreeSet<usize> = with_pieces().map(|row| row.letters.len()).filter(|_| has_blanks).collect();
        rows.retain(|row| row.letters.iter().any(|&letter| letter != BLANK) || widths.contains(&row.letters.len()));

        let is_rule =
            |row: &&str| !row.trim().is_empty() && row.chars().all(|sign| is_frame(sign) || "+:".contains(sign));
        let runs = rows.chunk_by(|above, below| {
            lines[above.line + 1..below.line].iter().all(|row| self.style != Style::Bare && is_rule(row))
        });
        runs.map(|run| self.without_rules(run)).collect()
    }

    /// A rule as wide as the diagrams looks like an empty row, but stands between each two whole ones.
    fn without_rules(&self, run: &[DrawnRow]) -> Vec<DrawnRow> {
        let (board, pieces) = (self.start.board(), self.start.pieces().count());
        let is_blank = |row: &DrawnRow| row.letters.iter().all(|&letter| letter == BLANK);
        let is_whole = |band: &[DrawnRow]| {
            let drawn =
                band.iter().flat_map(|row| &row.letters).filter(|letter| !matches!(**letter, '.' | '#' | BLANK));
            drawn.count() * board.cols() == pieces * band[0].letters.len()
        };
        let between_rules = |rows: &[DrawnRow]| {
            let bands = rows.chunks(board.rows() + 1).map(|chunk| {
                let (band, rule) = chunk.split_at_checked(board.rows())?;
                (is_whole(band) && rule.iter().all(is_blank)).then_some(band)
            });
            Some(bands.collect::<Option<Vec<_>>>()?.concat()).filter(|rows| !rows.is_empty())
        };
        let below_rule = || between_rules(&run[1..]).filter(|_| is_blank(&run[0]));
        between_rules(run).or_else(below_rule).unwrap_or_else(|| run.to_vec())
    }

    /// `None` for a row that is not drawn.
    pub(super) fn squares(&self, row: &str) -> Option<Vec<char>> {
        let is_bare = self.style == Style::Bare;
        let letters = self.boxed(row).filter(|_| !is_bare).or_else(|| self.unboxed(row))?;
        let square = |letter| match letter {
            _ if self.is_blank(letter) => Some(BLANK),
            _ => self.is_square(letter).then_some(letter),
        };
        letters.into_iter().map(square).collect::<Option<Vec<_>>>().filter(|letters| !letters.is_empty())
    }

    fn is_blank(&self, letter: char) -> bool {
        let signs: &[char] = match self.style {
            Style::Usual => &['_', BLANK],
            Style::Dashes => &['_', BLANK, '-'],
            Style::Bare => &[],
        };
        signs.contains(&letter) && !self.alphabet.is_label(letter)
    }

    /// A row such as `| R |   |   |`, with a box for each square and a gap between diagrams.
    fn boxed(&self, row: &str) -> Option<Vec<char>> {
        let cols = self.start.board().cols();
        let is_bar = |sign: char| "|│┃║".contains(sign) && !self.alphabet.is_label(sign);
        let parts: Vec<&str> = row.split(is_bar).collect();
        if parts.len() % (cols + 1) != 1 || parts.len() == 1 {
            return None;
        }
        let mut letters = Vec::new();
        for (index, part) in parts.into_iter().enumerate() {
            if index % (cols + 1) == 0 {
                part.chars().all(|sign| is_frame(sign) || sign.is_ascii_digit()).then_some(())?;
            } else {
                let is_empty_box = !part.is_empty() && part.trim().is_empty();
                letters.push(if is_empty_box { BLANK } else { part.trim().parse().ok()? });
            }
        }
        Some(letters)
    }

    fn unboxed(&self, row: &str) -> Option<Vec<char>> {
        let letters: Vec<char> = self.groups(row).flat_map(str::chars).collect();
        if !self.alphabet.has_digits() {
            return Some(letters);
        }
        // Among digits, only its width tells a row from numbers, and only a dash from a move such as `7-4`.
        let is_move = |signs: &[u8]| signs[1] == b'-' && signs[0].is_ascii_digit() && signs[2].is_ascii_alphanumeric();
        if !self.alphabet.is_label('-') && row.as_bytes().windows(3).any(is_move) {
            return None;
        }
        let row_number = self.groups(row).next().filter(|group| is_number(group)).map_or(0, str::len);
        let fits = |skipped: &usize| (letters.len() - skipped).is_multiple_of(self.start.board().cols());
        [0, row_number].into_iter().find(fits).map(|skipped| letters[skipped..].to_vec())
    }

    fn groups<'r>(&self, row: &'r str) -> impl Iterator<Item = &'r str> {
        let is_arrow = |word: &str| self.is_blank('-') && word.trim_start_matches('-') == ">";
        let parts_groups = |sign| is_frame(sign) && !self.alphabet.is_label(sign) && !self.is_blank(sign);
        let groups =
            row.split_whitespace().filter(move |word| !is_arrow(word)).flat_map(move |word| word.split(parts_groups));
        groups.filter(|group| !group.is_empty() && (self.alphabet.has_digits() || !is_number(group)))
    }

    fn is_square(&self, letter: char) -> bool {
        self.is_white(letter) || self.alphabet.cell(letter).is_some()
    }

    /// Whether the letter is the `w` that stands for any white piece.
    pub(super) fn is_white(&self, letter: char) -> bool {
        letter.eq_ignore_ascii_case(&'w') && self.alphabet.cell(letter).is_none()
    }

    /// The first unknown letter of a row that is mostly squares.
    fn mistyped_letter(&self, row: &str) -> Option<char> {
        let (known, unknown): (Vec<char>, Vec<char>) =
            self.groups(row).flat_map(str::chars).partition(|&letter| self.is_blank(letter) || self.is_square(letter));
        unknown.first().copied().filter(|_| known.len() >= unknown.len())
    }
}

fn is_frame(sign: char) -> bool {
    sign.is_whitespace() || is_arrow_sign(sign) || matches!(sign, '|' | '=' | '!' | '`' | '─'..='╿')
}

fn is_number(group: &str) -> bool {
    group.bytes().all(|byte| byte.is_ascii_digit())
}

fn sorted(letters: impl Iterator<Item = char>) -> Vec<char> {
    let mut letters: Vec<char> = letters.collect();
    letters.sort_unstable();
    letters
}
