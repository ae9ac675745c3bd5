//! Samples with their labels, in as few lines as a width allows.

use super::canvas::{Anchor, BLACK, Canvas, Point};
use super::page::{Room, column_widths, total};
use super::text::{LINE, widest, width_of, wrap};

const TO_LABEL: f64 = 0.4;
const GAP: f64 = 1.1;

/// Draws it, given the middle of its left edge.
type Sample = Box<dyn Fn(&mut Canvas, Point)>;

pub(super) struct Key {
    label: String,
    /// From its left edge to the label.
    indent: f64,
    sample: Sample,
}

impl Key {
    pub(super) fn new(label: &str, sample_width: f64, sample: impl Fn(&mut Canvas, Point) + 'static) -> Self {
        Self { label: label.to_owned(), indent: sample_width + TO_LABEL, sample: Box::new(sample) }
    }

    /// A long label can be wrapped.
    pub(super) fn width(&self) -> Room {
        let label = width_of(&self.label);
        Room { least: label.min(10.0), best: label }.map(|label| self.indent + label)
    }
}

pub(super) struct Legend<'a> {
    /// Each with the lines of its label, and its top left corner.
    placed: Vec<(&'a Key, Vec<String>, Point)>,
    pub(super) height: f64,
}

impl<'a> Legend<'a> {
    /// In columns, in the middle of `width`.
    pub(super) fn new(keys: &'a [Key], width: f64) -> Self {
        let labels: Vec<_> = keys.iter().map(|key| wrap(&key.label, width - key.indent)).collect();
        let widths: Vec<_> = keys.iter().zip(&labels).map(|(key, lines)| key.indent + widest(lines)).collect();
        let mut choices = (1..keys.len()).map(|down| keys.len().div_ceil(down));
        let across = choices.find(|&across| total(&column_widths(&widths, across), GAP) <= width).unwrap_or(1);
        let (columns, mut legend) = (column_widths(&widths, across), Self { placed: Vec::new(), height: 0.0 });
        for (keys, labels) in keys.chunks(across).zip(labels.chunks(across)) {
            let mut left = (width - total(&columns, GAP)) / 2.0;
            for ((key, lines), column) in keys.iter().zip(labels).zip(&columns) {
                legend.placed.push((key, lines.clone(), (left, legend.height)));
                left += column + GAP;
            }
            legend.height += labels.iter().map(Vec::len).max().unwrap_or(1) as f64 * LINE + 0.1;
        }
        legend
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, corner: Point) {
        for (key, lines, (left, top)) in &self.placed {
            let (x, y) = (corner.0 + left, corner.1 + top + LINE / 2.0);
            (key.sample)(canvas, (x, y));
            for (at, line) in lines.iter().enumerate() {
                canvas.write(line, (x + key.indent, y + at as f64 * LINE), Anchor::Start, BLACK);
            }
        }
    }
}
