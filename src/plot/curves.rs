//! Censuses as curves on a log scale.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::Figure;
use super::canvas::{
    Canvas, DEEP_BLUE, Drawn, LIGHT_GREY, MAUVE, ORANGE, Point, SEA_GREEN, SKY_BLUE, TEXT_SIZE, TITLE_SIZE, VERMILION,
    width_of,
};
use crate::error::{Error, Result};
use crate::table::Census;

const COLOURS: [RGBColor; 7] = [DEEP_BLUE, ORANGE, SEA_GREEN, VERMILION, SKY_BLUE, MAUVE, BLACK];
/// Polygons around a point. Each serves twice, filled and open.
const MARKERS: [&[Point]; 4] = [
    &[(-3, -3), (3, -3), (3, 3), (-3, 3)],
    &[(0, -4), (4, 3), (-4, 3)],
    &[(0, -4), (4, 0), (0, 4), (-4, 0)],
    &[(0, 4), (4, -3), (-4, -3)],
];
/// The numbers of colours and of markers share no factor, so this many curves all differ in one or the other.
const MAX_CURVES: usize = COLOURS.len() * MARKERS.len() * 2;
const MAX_MARKERS_ON_A_CURVE: usize = 60;
const MAX_NAME: usize = 40;

const CHART: Point = (760, 520);
const LEGEND_TOP: i32 = 56;
const LEGEND_LINES: usize = 24;
const LEGEND_LINE_HEIGHT: i32 = 18;
const LEGEND_SAMPLE: i32 = 26;

pub(crate) struct Curves {
    title: String,
    /// Each with its label.
    curves: Vec<(String, Vec<(u32, f64)>)>,
}

impl Curves {
    /// There is at least one curve.
    pub(crate) fn new(curves: &[Census]) -> Result<Self> {
        if curves.len() > MAX_CURVES {
            return Err(Error::input(format!(
                "{} censuses are more than the {MAX_CURVES} that one figure can tell apart; choose some with --rows, --cols or --rule",
                curves.len()
            )));
        }
        let is_one_rule = curves.iter().all(|curve| curve.subject.rule == curves[0].subject.rule);
        let label = |curve: &Census| {
            let mut label = format!("{}×{}", curve.subject.board.rows(), curve.subject.board.cols());
            if !is_one_rule {
                label += &format!(" {}", curve.subject.rule);
            }
            // Different puzzles can share a board.
            if curves
                .iter()
                .filter(|other| (other.subject.board, other.subject.rule) == (curve.subject.board, curve.subject.rule))
                .count()
                > 1
            {
                let name: Vec<_> = curve.source.chars().filter(|c| !c.is_control()).collect();
                label += &format!(" ({})", String::from_iter(&name[name.len().saturating_sub(MAX_NAME)..]));
            }
            label
        };
        let rule = if is_one_rule { format!(", {} rule", curves[0].subject.rule) } else { String::new() };
        let points = |curve: &Census| curve.points().filter(|&(_, count)| count > 0.0).collect();
        Ok(Self {
            title: format!("Configurations by ply{rule}"),
            curves: curves.iter().map(|curve| (label(curve), points(curve))).collect(),
        })
    }

    fn legend_column_width(&self) -> i32 {
        self.curves.iter().map(|(label, _)| width_of(label, TEXT_SIZE)).max().unwrap_or(0) + LEGEND_SAMPLE + 20
    }
}

impl Figure for Curves {
    fn size(&self) -> Point {
        (CHART.0 + self.curves.len().div_ceil(LEGEND_LINES) as i32 * self.legend_column_width(), CHART.1)
    }

    fn draw<B: DrawingBackend>(&self, canvas: &Canvas<B>) -> Drawn<B> {
        let points = self.curves.iter().flat_map(|(_, points)| points);
        let last_ply = points.clone().map(|point| point.0).max().unwrap_or(0);
        let top_power = points.map(|point| point.1).fold(1.0, f64::max).log10().floor() as i32 + 1;
        let (width, height) = canvas.pixel(CHART);
        let area = canvas.area.clone().shrink((0, 0), (width, height));
        let mut chart = ChartBuilder::on(&area)
            .caption(&self.title, canvas.font(TITLE_SIZE))
            .margin(16 * canvas.scale)
            .x_label_area_size(44 * canvas.scale)
            .y_label_area_size(62 * canvas.scale)
            .build_cartesian_2d(0..last_ply + 1, (0.7..1.05 * 10_f64.powi(top_power)).log_scale())?;
        chart
            .configure_mesh()
            .max_light_lines(1)
            .light_line_style(TRANSPARENT)
            .bold_line_style(canvas.stroke(LIGHT_GREY))
            .axis_style(canvas.stroke(BLACK))
            .set_all_tick_mark_size(5 * canvas.scale)
            .label_style(canvas.font(TEXT_SIZE))
            .x_desc("ply")
            .y_desc("configurations first reached (log scale)")
            .y_labels(top_power as usize + 2)
            .y_label_formatter(&|&count| power_of_ten(count))
            .draw()?;
        for (index, (label, points)) in self.curves.iter().enumerate() {
            let pixels: Vec<_> = points.iter().map(|point| chart.backend_coord(point)).collect();
            draw_line(canvas, index, &pixels, pixels.iter().step_by(pixels.len() / MAX_MARKERS_ON_A_CURVE + 1))?;
            let left = CHART.0 + (index / LEGEND_LINES) as i32 * self.legend_column_width();
            let middle = LEGEND_TOP + (index % LEGEND_LINES) as i32 * LEGEND_LINE_HEIGHT;
            let sample = [0, LEGEND_SAMPLE / 2, LEGEND_SAMPLE].map(|along| canvas.pixel((left + along, middle)));
            draw_line(canvas, index, &sample, &sample[1..2])?;
            canvas.write(label, (left + LEGEND_SAMPLE + 6, middle), HPos::Left, canvas.font(TEXT_SIZE))?;
        }
        Ok(())
    }
}

/// Draws a line through `pixels` in the look of curve number `index`.
fn draw_line<'a, B: DrawingBackend>(
    canvas: &Canvas<B>,
    index: usize,
    pixels: &[Point],
    marked: impl IntoIterator<Item = &'a Point>,
) -> Drawn<B> {
    let colour = COLOURS[index % COLOURS.len()];
    let fill = if (index / MARKERS.len()).is_multiple_of(2) { colour } else { WHITE };
    canvas.area.draw(&PathElement::new(pixels, canvas.stroke(colour)))?;
    for (x, y) in marked {
        let marker = MARKERS[index % MARKERS.len()];
        let corners = marker.iter().cycle().map(|&corner| canvas.pixel(corner)).map(|(dx, dy)| (x + dx, y + dy));
        let outline: Vec<_> = corners.take(marker.len() + 1).collect();
        canvas.area.draw(&Polygon::new(outline.clone(), fill))?;
        canvas.area.draw(&PathElement::new(outline, canvas.stroke(colour)))?;
    }
    Ok(())
}

/// Empty for a tick that stands between two powers.
fn power_of_ten(count: f64) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let power = count.log10().round();
    if (count.log10() - power).abs() > 1e-6 {
        return String::new();
    }
    let digits = (power as u32).to_string();
    format!("10{}", digits.bytes().map(|digit| RAISED[usize::from(digit - b'0')]).collect::<String>())
}
