//! Censuses as curves by ply, and any column as curves against a side of the board.

use std::collections::{BTreeMap, BTreeSet};

use super::canvas::{Point, printable};
use super::chart::{Axis, Chart, Curve, MAX_CURVES};
use super::scale::Scale;
use super::spread::Spread;
use crate::error::{Error, Result};
use crate::puzzle::{Board, Variant};
use crate::table::{Census, Measure, Origin, Schema, Slice};

const CHART: Point = (760, 520);
/// For one of several.
const SMALL_CHART: Point = (480, 360);
const MAX_NAME: usize = 40;

/// The side of the board that curves are drawn against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Against {
    /// A curve for each number of columns
    Rows,
    /// A curve for each number of rows
    Cols,
}

fn check_count(curves: usize) -> Result<()> {
    if curves > MAX_CURVES {
        return Err(Error::TooLarge(format!(
            "{curves} curves are more than the {MAX_CURVES} that one figure can tell apart"
        )));
    }
    Ok(())
}

/// There is at least one census.
pub(crate) fn by_ply(censuses: &[Census], title: Option<&str>) -> Result<Spread<Chart>> {
    check_count(censuses.len())?;
    let rule = Some(censuses[0].subject.rule).filter(|&rule| censuses.iter().all(|it| it.subject.rule == rule));
    let is_one_origin = censuses.iter().all(|it| it.subject.origin == censuses[0].subject.origin);
    let curve = |(look, census): (usize, &Census)| {
        let (origin, board, _, fingerprint) = census.subject.key();
        let points: Vec<_> = census.points().filter(|&(_, count)| count > 0.0).collect();
        let is_partial = census.is_partial(Schema::ByPly);
        let shares_board = |other: &&Census| (other.subject.board, other.subject.rule) == (board, census.subject.rule);
        let is_namesake = |other: &Census| {
            shares_board(&other) && other.subject.origin == *origin && other.subject.fingerprint != fingerprint
        };
        let name = match origin {
            Origin::Swap(Variant::PLAIN_ROOKS) if is_one_origin => None,
            Origin::Unknown if is_one_origin && censuses.iter().filter(shares_board).count() == 1 => None,
            Origin::Unknown => Some(format!("({})", shortened(&census.source))),
            origin => Some(shortened(&origin.to_string())),
        };
        let parts = [
            Some(format!("{}×{}", board.rows(), board.cols())),
            rule.is_none().then(|| census.subject.rule.to_string()),
            name,
            fingerprint.filter(|_| censuses.iter().any(is_namesake)).map(|hash| format!("p{hash:016x}")),
            is_partial.then(|| "(partial)".to_owned()),
        ];
        let label = parts.into_iter().flatten().collect::<Vec<_>>().join(" ");
        Curve { label, look, runs: vec![points], is_partial, goal: census.goal.ply }
    };
    let curves: Vec<_> = censuses.iter().enumerate().map(curve).collect();
    let points = curves.iter().flat_map(|curve| &curve.runs[0]);
    let last_ply = points.clone().map(|point| point.0).max().unwrap_or(0);
    let top_power = points.map(|point| point.1).fold(1.0, f64::max).log10().floor() as i32 + 1;
    let caption = format!("Configurations by ply{}", rule.map(|rule| format!(", {rule} rule")).unwrap_or_default());
    let chart = Chart {
        caption: title.is_none().then_some(caption),
        size: CHART,
        across: ("ply", 0..last_ply + 1),
        up: ("configurations first reached (log scale)".to_owned(), Axis::Counts(top_power)),
        curves,
    };
    Ok(Spread::single(title, chart))
}

/// Names that are alike mostly differ at their end.
fn shortened(name: &str) -> String {
    let letters: Vec<_> = printable(name).chars().collect();
    String::from_iter(&letters[letters.len().saturating_sub(MAX_NAME)..])
}

/// Only exact values are drawn, and a curve breaks where one is missing.
pub(crate) fn against(
    slices: &[Slice],
    measure: &Measure,
    against: Against,
    title: Option<&str>,
) -> Result<Spread<Chart>> {
    let scale = Scale::new(slices, measure)
        .ok_or_else(|| Error::input(format!("there is no exact value of {} to draw", measure.name())))?;
    let sides = |board: &Board| {
        if against == Against::Rows { (board.rows(), board.cols()) } else { (board.cols(), board.rows()) }
    };
    let boards = slices.iter().flat_map(|slice| slice.spots.keys()).map(sides);
    let (along, fixed): (BTreeSet<_>, BTreeSet<_>) = boards.unzip();
    check_count(fixed.len())?;
    let across = along.first().map_or(0, |&side| side as u32 - 1)..along.last().map_or(0, |&side| side as u32 + 1);
    let [least, greatest] = scale.ends();
    let (name, room) = (printable(&measure.name()), 0.05 * (greatest - least.min(0.0)).max(0.001));
    let up = match scale.is_log {
        true => (name + " (log scale)", Axis::Powers(least.floor() - 0.15..greatest.floor() + 1.02)),
        false => (name, Axis::Linear(least.min(0.0)..greatest + room)),
    };
    let chart = |slice: &Slice, caption| {
        let mut points: BTreeMap<usize, Vec<(u32, f64)>> = BTreeMap::new();
        for (board, spot) in &slice.spots {
            let (x, side) = sides(board);
            if let Some(y) = scale.place(&spot.number(measure)) {
                points.entry(side).or_default().push((x as u32, y));
            }
        }
        let curve = |(side, points): (usize, Vec<(u32, f64)>)| Curve {
            label: if against == Against::Rows { format!("{side} columns") } else { format!("{side} rows") },
            look: fixed.range(..side).count(),
            runs: points.chunk_by(|a, b| a.0 + 1 == b.0).map(<[_]>::to_vec).collect(),
            is_partial: false,
            goal: None,
        };
        Chart {
            caption,
            size: if slices.len() > 2 { SMALL_CHART } else { CHART },
            across: (if against == Against::Rows { "rows" } else { "columns" }, across.clone()),
            up: up.clone(),
            curves: points.into_iter().map(curve).collect(),
        }
    };
    Ok(Spread::of_slices(slices, measure, title, 0, chart))
}
