//! The size of text. Figures are laid out in ems, so that one layout serves any size of type.

use std::sync::LazyLock;

use ttf_parser::Face;

/// DejaVu Sans with Latin, Greek and Cyrillic letters, so that no system font is needed. Few faces are wider.
pub(super) const FONT_FILE: &[u8] = include_bytes!("font/DejaVuSans-subset.ttf");
static FACE: LazyLock<Face> = LazyLock::new(|| Face::parse(FONT_FILE, 0).expect("every figure reads it"));

/// From one line to the next.
pub(super) const LINE: f64 = 1.25;

fn advance(c: char) -> f64 {
    let units = FACE.glyph_index(c).and_then(|glyph| FACE.glyph_hor_advance(glyph));
    units.map_or(1.0, |units| f64::from(units) / f64::from(FACE.units_per_em()))
}

pub(super) fn width_of(text: &str) -> f64 {
    text.chars().map(advance).sum()
}

pub(super) fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> f64 {
    texts.into_iter().map(|text| width_of(text)).fold(0.0, f64::max)
}

/// In the fewest lines, and those about equally long. Blank text has no line.
pub(super) fn wrap(text: &str, width: f64) -> Vec<String> {
    let (full, word) = (fill(text, width), text.split(' ').map(width_of).fold(0.0, f64::max));
    let narrower = (5..10).map(|tenths| (width * f64::from(tenths) / 10.0).max(word).min(width));
    narrower.map(|width| fill(text, width)).find(|lines| lines.len() == full.len()).unwrap_or(full)
}

/// Breaks at spaces, and inside a word only if that is wider than a line.
fn fill(text: &str, width: f64) -> Vec<String> {
    /// Text must fit the width that was measured for it, whatever was added to that and taken away again.
    const SLACK: f64 = 1e-6;
    let (mut lines, mut rest) = (Vec::new(), text.trim());
    while !rest.is_empty() {
        let mut used = 0.0;
        let overflow = rest.char_indices().find(|&(at, c)| {
            used += advance(c);
            at > 0 && c != ' ' && used > width + SLACK
        });
        let end = overflow.map_or(rest.len(), |(at, _)| rest[..at].rfind(' ').unwrap_or(at));
        lines.push(rest[..end].trim_end().to_owned());
        rest = rest[end..].trim_start();
    }
    lines
}

/// A user's text on one line, without what XML forbids.
pub(super) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}
