//! What `rookswap placements` prints. No cell can hold a comma or a quote, so CSV rows are simply joined.

use std::ops::{ControlFlow, RangeInclusive};

use clap::ValueEnum;
use rookswap::{Output, Result};

use crate::placements::{Feature, Placement, Property, Selection, SymmetryGroup, Totals};
use crate::run::Run;

#[derive(Clone, Copy, Default, ValueEnum)]
pub(super) enum PlacementFormat {
    /// Each file's row number from 1, on one line
    #[default]
    Numbers,
    /// The board, top row first, and an empty line
    Diagram,
}

pub(super) fn counts(
    output: &mut Output,
    sides: RangeInclusive<usize>,
    count: impl Fn(usize) -> Result<Totals>,
) -> Result<()> {
    output.print(format!("n,{}\n", Totals::NAMES.join(",")))?;
    for side in sides {
        output.print(format!("{side},{}\n", count(side)?.values().map(ToString::to_string).join(",")))?;
    }
    Ok(())
}

pub(super) fn tallies(
    output: &mut Output,
    sides: RangeInclusive<usize>,
    selection: &Selection,
    feature: Option<Feature>,
    run: &Run,
) -> Result<()> {
    let header = [&["n"][..], feature.map_or(&[][..], Feature::columns), &["placements", "classes\n"]];
    output.print(header.concat().join(","))?;
    for side in sides {
        for (value, tally) in selection.tally(side, feature, &run.cancel)? {
            let cells: String = value.into_iter().flat_map(|value| value.cells()).map(|cell| cell + ",").collect();
            output.print(format!("{side},{cells}{},{}\n", tally.placements, tally.classes))?;
        }
    }
    Ok(())
}

pub(super) fn list(
    output: &mut Output,
    side: usize,
    selection: &Selection,
    format: PlacementFormat,
    limit: Option<u64>,
    run: &Run,
) -> Result<()> {
    let (mut listed, mut end) = (0, Ok(None));
    output.with(|out| {
        end = selection.list(side, &run.cancel, |placement| {
            let written = match format {
                PlacementFormat::Numbers => writeln!(out, "{placement}"),
                PlacementFormat::Diagram => writeln!(out, "{}\n", placement.diagram()),
            };
            listed += 1;
            if written.is_err() || Some(listed) == limit {
                return ControlFlow::Break(written);
            }
            ControlFlow::Continue(())
        });
        Ok(())
    })?;
    if let Some(last_write) = end? {
        output.with(|_| last_write)?;
    }
    if listed == 0 {
        run.reporter.note(&format!("side {side} has no such placement"));
    }
    Ok(())
}

pub(super) fn description(placement: &Placement) -> String {
    let or_none = |names: Vec<String>| if names.is_empty() { "none".to_owned() } else { names.join(", ") };
    let symmetries = placement.symmetries(SymmetryGroup::Symmetry).skip(1).map(|symmetry| symmetry.name.to_owned());
    let properties = Property::value_variants()
        .iter()
        .filter(|property| property.holds(placement))
        .filter_map(|property| Some(property.to_possible_value()?.get_name().to_owned()));
    let mut text = format!(
        "{}\n\nplacement: {placement}\nsymmetries: {}\nproperties: {}\n",
        placement.diagram(),
        or_none(symmetries.collect()),
        or_none(properties.collect())
    );
    for (group, name) in [(SymmetryGroup::Rotation, "rotation"), (SymmetryGroup::Symmetry, "symmetry")] {
        let (size, canonical) = (placement.class_size(group), placement.canonical(group));
        text += &format!("up to {name}: class size {size}, canonical form {canonical}\n");
    }
    text
}
