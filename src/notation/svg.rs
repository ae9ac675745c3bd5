//! A line as a picture: one small board for each ply, with an arrow for the move that led to it.

use super::outcome::LineOutcome;
use super::write::frames;
use crate::puzzle::{Board, Cell, Move, Piece, Position, Puzzle, Side, Square};

const SQUARE: usize = 28;
/// Around each board, for its caption and the names of its rows and files.
const MARGIN: usize = 26;
/// Room for a caption such as `100. aa10-ab10`.
const MIN_BOARD_WIDTH: usize = 84;
const PAGE_WIDTH: usize = 1000;

const LIGHT: &str = "#f0d9b5";
const DARK: &str = "#c9a27a";
const INK: &str = "#222";
const ARROW: &str = "#1565c0";

/// Without a line, it draws the start and the goal.
pub(crate) fn svg(puzzle: &Puzzle, outcome: LineOutcome) -> String {
    let (board, line) = (puzzle.board(), outcome.line().unwrap_or_default());
    let mut frames = frames(puzzle, line);
    if outcome.line().is_none() {
        let caption = if matches!(outcome, LineOutcome::Unreachable(_)) { "unreachable" } else { "goal" };
        frames.push((caption.to_owned(), puzzle.goal().named().clone()));
    }
    let frame_width = (board.cols() * SQUARE).max(MIN_BOARD_WIDTH) + MARGIN;
    let frame_height = board.rows() * SQUARE + 2 * MARGIN;
    let across = (PAGE_WIDTH / frame_width).clamp(1, frames.len());
    let (width, height) = (across * frame_width + MARGIN, frames.len().div_ceil(across) * frame_height);

    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" text-anchor="middle">
<title>{board}, {rule} rule: {outcome}</title>
<defs>
<marker id="head" viewBox="0 0 4 4" refX="2" refY="2" markerWidth="3.5" markerHeight="3.5" orient="auto"><path d="M0 0L4 2L0 4z" fill="{ARROW}"/></marker>
<g id="board">{squares}</g>
</defs>
<rect width="100%" height="100%" fill="#fff"/>
"##,
        rule = puzzle.rule(),
        squares = empty_board(puzzle.start()),
    );
    for (ply, (caption, position)) in frames.iter().enumerate() {
        let (x, y) = (ply % across * frame_width + MARGIN, ply / across * frame_height + MARGIN);
        svg += &format!(r##"<g transform="translate({x} {y})"><use xlink:href="#board"/>"##);
        svg += &format!(r#"<text y="-7" text-anchor="start" fill="{INK}">{caption}</text>"#);
        svg.extend(position.pieces().map(|(square, piece)| disc(centre(board, square), piece)));
        svg.extend(ply.checked_sub(1).and_then(|last| line.get(last)).map(|&step| arrow(board, step)));
        if ply > line.len() {
            let open = board.squares().filter(|&square| puzzle.goal().wants(square).is_none());
            svg.extend(open.map(|square| lettering(centre(board, square), '?', INK)));
        }
        svg += "</g>\n";
    }
    svg + "</svg>\n"
}

fn centre(board: Board, square: Square) -> (usize, usize) {
    (square.col() * SQUARE + SQUARE / 2, (board.rows() - square.row()) * SQUARE - SQUARE / 2)
}

fn empty_board(position: &Position) -> String {
    let board = position.board();
    let label = |x: isize, y: usize, name: String| {
        format!(r##"<text x="{x}" y="{y}" font-size="9" fill="#666">{name}</text>"##)
    };
    let mut svg = String::new();
    for square in board.squares() {
        let (x, y) = centre(board, square);
        if position[square] != Cell::Hole {
            let fill = if (square.row() + square.col()) % 2 == 0 { DARK } else { LIGHT };
            let (left, top) = (x - SQUARE / 2, y - SQUARE / 2);
            svg += &format!(r#"<rect x="{left}" y="{top}" width="{SQUARE}" height="{SQUARE}" fill="{fill}"/>"#);
        }
        svg.extend((square.row() == 0).then(|| label(x as isize, y + SQUARE / 2 + 10, square.file_name())));
        svg.extend((square.col() == 0).then(|| label(-7, y + 3, (square.row() + 1).to_string())));
    }
    svg
}

/// A lettered disc, since few fonts have chess figurines.
fn disc((x, y): (usize, usize), piece: Piece) -> String {
    let (fill, ink) = if piece.side == Side::White { ("#fff", INK) } else { (INK, "#fff") };
    let letter = piece.label.map_or(piece.kind.letter(), char::from);
    format!(r#"<circle cx="{x}" cy="{y}" r="10.5" fill="{fill}" stroke="{INK}"/>{}"#, lettering((x, y), letter, ink))
}

fn lettering((x, y): (usize, usize), letter: char, ink: &str) -> String {
    let text = if "<>&".contains(letter) { format!("&#{};", u32::from(letter)) } else { letter.to_string() };
    format!(r#"<text x="{x}" y="{}" font-weight="bold" fill="{ink}">{text}</text>"#, y + 5)
}

fn arrow(board: Board, step: Move) -> String {
    /// The arrow stops this far from the centre of the piece that moved, so as not to cover it.
    const CLEARANCE: f64 = 16.0;
    let [(x1, y1), (x2, y2)] = [step.from, step.to].map(|at| centre(board, at)).map(|(x, y)| (x as f64, y as f64));
    let share = 1.0 - CLEARANCE / (x2 - x1).hypot(y2 - y1);
    let (x2, y2) = (x1 + share * (x2 - x1), y1 + share * (y2 - y1));
    format!(r#"<path d="M{x1} {y1}L{x2:.1} {y2:.1}" stroke="{ARROW}" stroke-width="3" marker-end="url(#head)"/>"#)
}
