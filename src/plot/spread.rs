//! Panels in lines, under one title.

use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Drawing, Drawn, MARGIN, Point, TITLE_SIZE, font, printable, width_of};
use crate::puzzle::Variant;
use crate::table::{Measure, Origin, Slice};

/// Panels stand side by side up to this width.
const MAX_WIDTH: i32 = 1500;
const TITLE_HEIGHT: i32 = 40;

pub(crate) struct Spread<P> {
    title: Option<String>,
    pub(super) panels: Vec<P>,
    /// Above the panels and to their left.
    margin: i32,
    /// Whether each two panels belong side by side.
    is_in_pairs: bool,
}

impl<P: Drawing> Spread<P> {
    /// One panel, which has a caption of its own unless there is a `title`.
    pub(super) fn single(title: Option<&str>, panel: P) -> Self {
        Self { title: shown(title), panels: vec![panel], margin: 0, is_in_pairs: false }
    }

    /// A panel for each slice, made from it and its caption. What they share stands once, above them all.
    pub(super) fn of_slices(
        slices: &[Slice],
        measure: &Measure,
        title: Option<&str>,
        margin: i32,
        panel: impl Fn(&Slice, Option<String>) -> P,
    ) -> Self {
        let is_one_origin = slices.iter().all(|slice| slice.origin == slices[0].origin);
        let caption = |Slice { origin, rule, .. }: &Slice| {
            let is_understood =
                is_one_origin && matches!(origin, Origin::Unknown | &Origin::Swap(Variant::PLAIN_ROOKS));
            let what =
                printable(&if is_understood { format!("{rule} rule") } else { format!("{origin}, {rule} rule") });
            match title {
                None if is_one_origin => Some(format!("{}, {what}", printable(&measure.heading()))),
                _ => (slices.len() > 1).then_some(what),
            }
        };
        let heading = measure.heading();
        Self {
            title: shown(title.or((!is_one_origin).then_some(&heading))),
            panels: slices.iter().map(|slice| panel(slice, caption(slice))).collect(),
            margin,
            is_in_pairs: slices.chunks(2).all(|pair| matches!(pair, [a, b] if a.origin == b.origin)),
        }
    }

    /// Each panel's top left corner, and the bottom right corner of them all.
    fn lay_out(&self) -> (Vec<Point>, Point) {
        let sizes: Vec<_> = self.panels.iter().map(Drawing::size).collect();
        let widths = |across: usize| -> Vec<i32> {
            (0..across).map(|at| sizes.iter().skip(at).step_by(across).map(|size| size.0).max().unwrap_or(0)).collect()
        };
        // Many panels may be wider, so that the page does not become a strip.
        let fits = |&across: &usize| {
            widths(across).iter().sum::<i32>() <= MAX_WIDTH || 2 * across * across <= sizes.len() + 4 && sizes.len() > 2
        };
        let most = (1..=sizes.len()).rfind(fits).unwrap_or(1);
        let across =
            if self.is_in_pairs && most >= 2 { most / 2 * 2 } else { sizes.len().div_ceil(sizes.len().div_ceil(most)) };
        let widths = widths(across);
        let (mut corners, mut top) = (Vec::new(), self.margin + if self.title.is_some() { TITLE_HEIGHT } else { 0 });
        for line in sizes.chunks(across) {
            corners.extend((0..line.len()).map(|at| (self.margin + widths[..at].iter().sum::<i32>(), top)));
            top += line.iter().map(|size| size.1).max().unwrap_or(0);
        }
        let title_width = self.title.as_ref().map_or(0, |title| width_of(title, TITLE_SIZE) + 2 * MARGIN);
        (corners, (title_width.max(self.margin + widths.iter().sum::<i32>()), top))
    }
}

fn shown(title: Option<&str>) -> Option<String> {
    title.map(printable).filter(|title| !title.trim().is_empty())
}

impl<P: Drawing> Drawing for Spread<P> {
    fn size(&self) -> Point {
        self.lay_out().1
    }

    fn draw(&self, canvas: &Canvas) -> Drawn {
        let (corners, (width, _)) = self.lay_out();
        if let Some(title) = &self.title {
            canvas.write(title, (width / 2, MARGIN + 10), HPos::Center, font(TITLE_SIZE))?;
        }
        self.panels.iter().zip(corners).try_for_each(|(panel, corner)| panel.draw(&canvas.part(corner, panel.size())))
    }
}
