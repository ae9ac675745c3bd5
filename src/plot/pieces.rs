//! Chess pieces as outlines, since few fonts have figurines.

use crate::puzzle::{Kind, Piece, Side};

/// The side of the square that the outlines are drawn in.
pub(super) const BOX: usize = 40;
pub(super) const INK: &str = "#1a1a1a";

const FOOT: &str = "M9 36v-3q0-2 2-2h18q2 0 2 2v3z";

struct Outline {
    body: &'static str,
    /// The centres of the balls on its tips.
    balls: &'static [(f32, f32)],
    /// Lines on the body, in the other side's colour.
    details: &'static str,
}

fn outline(kind: Kind) -> Outline {
    let (body, balls, details): (_, &[_], _) = match kind {
        Kind::Rook => ("M13 31l1.5-15L11 13V6h4v3h3V6h4v3h3V6h4v7l-3.5 3L27 31z", &[], "M15.5 16h9"),
        Kind::Knight => (
            "M12.5 31c0-6 7-8 7-14c-2 2.5-4.5 2.5-6.5 4.5c-2 2-5.5 .5-6-2.5c2-3 4-7 7-10V4.5l4.5 3c9 0 12 10 10.5 23.5z",
            &[],
            "M14.5 13h.6M21.5 11q5 4 4.5 15",
        ),
        Kind::Bishop => (
            "M13.5 31l2-6.5c-1.5-1-3.5-2.5-3.5-5c0-4 3-8 8-12c5 4 8 8 8 12c0 2.5-2 4-3.5 5l2 6.5z",
            &[(20.0, 5.5)],
            "M20 14v7M17 17.5h6M16.5 24.5h7",
        ),
        Kind::Queen => (
            "M12.5 31L6 12l7.5 9l-.5-13l5 12l2-14l2 14l5-12l-.5 13L34 12l-6.5 19z",
            &[(6.0, 11.0), (13.0, 7.5), (20.0, 6.0), (27.0, 7.5), (34.0, 11.0)],
            "M13 26.5q7-2.5 14 0",
        ),
        Kind::King => (
            "M12.5 31c0-4-6.5-7-6.5-12c0-5.5 8.5-7 12.5-2V9h-3V6h3V3h3v3h3v3h-3v8c4-5 12.5-3.5 12.5 2c0 5-6.5 8-6.5 12z",
            &[],
            "M20 19v6M13 26.5q7-2.5 14 0",
        ),
    };
    Outline { body, balls, details }
}

/// What its [`definition`] is called.
pub(super) fn id(piece: Piece) -> String {
    format!("{}-{}", piece.side, piece.kind)
}

/// An SVG group, without the piece's label.
pub(super) fn definition(piece: Piece) -> String {
    let Outline { body, balls, details } = outline(piece.kind);
    let (fill, detail) = if piece.side == Side::White { ("#fff", INK) } else { (INK, "#fff") };
    let balls: String = balls.iter().map(|(x, y)| format!(r#"<circle cx="{x}" cy="{y}" r="1.9"/>"#)).collect();
    format!(
        r#"<g id="{id}" fill="{fill}" stroke="{INK}" stroke-width="1.4" stroke-linejoin="round" stroke-linecap="round"><path d="{body}"/><path d="{FOOT}"/>{balls}<path d="{details}M13.5 31h13" fill="none" stroke="{detail}"/></g>"#,
        id = id(piece),
    )
}
