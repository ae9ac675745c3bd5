//! Which curves a figure has: censuses by ply, or columns against a side of the board. Equal curves become one.

use std::collections::{BTreeMap, BTreeSet};

use super::axis::Axis;
use super::chart::{Chart, Curve, Look, Trace, goal_key};
use super::page::Page;
use super::scale::Scale;
use super::text::printable;
use crate::error::{Error, Result};
use crate::puzzle::Variant;
use crate::table::{Census, Measure, Origin, Schema, Slice};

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

/// Each trace once, with the names of all that have it.
fn without_repeats<N>(named: impl IntoIterator<Item = (N, Trace)>) -> Vec<(Vec<N>, Trace)> {
    let mut distinct: Vec<(Vec<N>, Trace)> = Vec::new();
    for (name, trace) in named {
        match distinct.iter_mut().find(|(_, other)| *other == trace) {
            Some((names, _)) => names.push(name),
            None => distinct.push((vec![name], trace)),
        }
    }
    distinct
}

/// There is at least one census.
pub(super) fn by_ply(censuses: &[Census], title: Option<&str>) -> Result<Page<Chart>> {
    let looks = Look::first(censuses.len())?;
    let rule = Some(censuses[0].subject.rule).filter(|&rule| censuses.iter().all(|it| it.subject.rule == rule));
    let is_one_origin = censuses.iter().all(|it| it.subject.origin == censuses[0].subject.origin);
    let named = |census: &Census| {
        let (origin, board, _, fingerprint) = census.subject.key();
        let points = census.points().filter(|&(_, count)| count > 0.0).map(|(ply, count)| (ply, count.log10()));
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
        (label, Trace { runs: vec![points.collect()], is_partial, goal: census.goal.ply })
    };
    let (mut keys, mut curves) = (Vec::new(), Vec::new());
    for ((labels, trace), look) in without_repeats(censuses.iter().map(named)).into_iter().zip(looks) {
        keys.push(look.key(&labels.join(" = ")));
        curves.push(Curve { look, trace });
    }
    keys.extend(curves.iter().any(|curve| curve.trace.goal.is_some()).then(goal_key));
    let points = curves.iter().flat_map(|curve| curve.trace.points());
    let (last_ply, top) = points.fold((0, 0.0), |(ply, top), point| (point.0.max(ply), point.1.max(top)));
    let chart = Chart {
        across: Axis::whole("ply", [0, last_ply + 1]),
        up: Axis::new("configurations first reached", [0.0, top], true, true),
        is_one_of_many: false,
        curves,
    };
    let usual = format!("Configurations by ply{}", rule.map(|rule| format!(", {rule} rule")).unwrap_or_default());
    Ok(Page::single(title.unwrap_or(&usual), chart, keys))
}

/// Names that are alike mostly differ at their end.
fn shortened(name: &str) -> String {
    let letters: Vec<_> = printable(name).chars().collect();
    String::from_iter(&letters[letters.len().saturating_sub(MAX_NAME)..])
}

/// Only exact values are drawn, and a curve breaks where one is missing.
pub(super) fn against(
    slices: &[Slice],
    measures: &[Measure],
    against: Against,
    title: Option<&str>,
) -> Result<Page<Chart>> {
    let names: Vec<_> = measures.iter().map(|measure| shortened(&measure.name())).collect();
    let scale = Scale::new(slices, measures)
        .ok_or_else(|| Error::input(format!("there is no exact value of {} to draw", names.join(" or "))))?;
    let (along, fixed) = if against == Against::Rows { ("rows", "columns") } else { ("columns", "rows") };
    // Each under the number of its measure, and the sides that have it.
    let traces = |slice: &Slice| -> Vec<((usize, Vec<usize>), Trace)> {
        let of_measure = |(at, measure): (usize, &Measure)| {
            let mut points: BTreeMap<usize, Vec<(u32, f64)>> = BTreeMap::new();
            for (board, spot) in &slice.spots {
                let (x, side) =
                    if against == Against::Rows { (board.rows(), board.cols()) } else { (board.cols(), board.rows()) };
                if let Some(y) = scale.place(&measure.of(spot)) {
                    points.entry(side).or_default().push((x as u32, y));
                }
            }
            let traces = without_repeats(points.into_iter().map(|(side, points)| (side, Trace::in_runs(&points))));
            traces.into_iter().map(move |(sides, trace)| ((at, sides), trace))
        };
        measures.iter().enumerate().flat_map(of_measure).collect()
    };
    let panels: Vec<_> = slices.iter().map(traces).collect();
    let labels: BTreeSet<_> = panels.iter().flatten().map(|(label, _)| label.clone()).collect();
    let looks: BTreeMap<_, _> = Look::first(labels.len()).map(|looks| labels.into_iter().zip(looks).collect())?;
    let key = |((at, sides), look): (&(usize, Vec<usize>), &Look)| {
        let measure = if names.len() > 1 { format!("{}, ", names[*at]) } else { String::new() };
        look.key(&format!("{measure}{} {}", ranges(sides), if sides == &[1] { "column" } else { fixed }))
    };

    let points = panels.iter().flatten().flat_map(|(_, trace)| trace.points());
    let ends = points.fold([u32::MAX, 0], |[least, most], point| [least.min(point.0), most.max(point.0)]);
    let is_lengths = measures.len() > 1 && measures.iter().all(Measure::is_length);
    let name = if is_lengths { "plies".to_owned() } else { names.join(", ") };
    // A shared range would press the curves of a panel with small values together.
    let chart = |traces: Vec<(_, Trace)>| {
        let values = || traces.iter().flat_map(|(_, trace)| trace.points()).map(|point| point.1);
        let range = [f64::min, f64::max].map(|end| values().reduce(end).unwrap_or(0.0));
        let up = Axis::new(&name, range, scale.is_log, values().all(|value| value.fract() == 0.0));
        Chart {
            across: Axis::whole(along, ends),
            up,
            is_one_of_many: slices.len() > 2,
            curves: traces.into_iter().map(|(label, trace)| Curve { look: looks[&label], trace }).collect(),
        }
    };
    Ok(Page::of_slices(
        slices,
        measures,
        title,
        panels.into_iter().map(chart).collect(),
        looks.iter().map(key).collect(),
    ))
}

/// As in `3, 5–8`.
fn ranges(sides: &[usize]) -> String {
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{first}–{last}"),
        _ => run[0].to_string(),
    };
    sides.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(", ")
}
