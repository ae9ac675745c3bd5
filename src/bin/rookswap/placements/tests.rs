//! Holds the fast paths to an oracle that turns and mirrors whole grids, and keeps classes as sets.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::time::Duration;

use clap::ValueEnum;
use rookswap::Cancel;

use super::selection::{Breakdown, Family};
use super::*;
use crate::reporter::Verbosity;
use crate::run::Run;

/// Rows of squares, the top one first.
type Grid = Vec<Vec<bool>>;

fn grid(rows: &[usize]) -> Grid {
    (0..rows.len()).rev().map(|row| rows.iter().map(|&rook| rook == row).collect()).collect()
}

fn turned(grid: &Grid) -> Grid {
    (0..grid.len()).map(|col| grid.iter().rev().map(|row| row[col]).collect()).collect()
}

fn class(grid: &Grid, group: SymmetryGroup) -> BTreeSet<Grid> {
    let turns = |grid: Grid| std::iter::successors(Some(grid), |grid| Some(turned(grid))).take(4);
    match group {
        SymmetryGroup::None => BTreeSet::from([grid.clone()]),
        SymmetryGroup::Rotation => turns(grid.clone()).collect(),
        SymmetryGroup::Symmetry => turns(grid.clone()).chain(turns(grid.iter().rev().cloned().collect())).collect(),
    }
}

/// In ascending order.
fn permutations(side: usize) -> Vec<Vec<usize>> {
    (0..side).fold(vec![vec![]], |starts, _| {
        let longer = starts
            .iter()
            .flat_map(|start| (0..side).filter(|row| !start.contains(row)).map(|row| [&start[..], &[row]].concat()));
        longer.collect()
    })
}

fn has(grid: &Grid, property: Property) -> bool {
    let (side, half) = (grid.len(), grid.len() / 2);
    let far = side - half;
    let quadrants = [(0, 0), (0, far), (far, 0), (far, far)]
        .map(|(top, left)| grid[top..top + half].iter().map(|row| row[left..left + half].to_vec()).collect::<Grid>());
    let rooks = |grid: &Grid| grid.iter().flatten().filter(|&&rook| rook).count();
    let on_falling_diagonal = |grid: &Grid| (0..side).any(|at| grid[at][at]);
    match property {
        Property::Pinwheel => turned(grid) == *grid,
        Property::HalfTurn => turned(&turned(grid)) == *grid,
        Property::Sequestered => rooks(&quadrants[0]) + rooks(&quadrants[3]) == side,
        Property::EqualQuadrants => quadrants[0] == quadrants[3],
        Property::DistinctQuadrants => {
            BTreeSet::from(quadrants.map(|part| class(&part, SymmetryGroup::Symmetry))).len() == 4
        }
        Property::CornerRook => class(grid, SymmetryGroup::Rotation).iter().any(|image| image[0][0]),
        Property::RisingDiagonalRook => on_falling_diagonal(&turned(grid)),
        Property::DiagonalRook => on_falling_diagonal(grid) || on_falling_diagonal(&turned(grid)),
    }
}

fn listed(selection: &Selection, side: usize) -> Vec<Vec<usize>> {
    let mut listed = Vec::new();
    let keep = |placement: &Placement| {
        listed.push(placement.row_in_file.clone());
        ControlFlow::<()>::Continue(())
    };
    selection.list(side, &Cancel::default(), keep).unwrap();
    listed
}

#[test]
fn properties_and_classes_match_the_oracle() {
    let mut random = fastrand::Rng::with_seed(8);
    let shuffled = (0..600).map(|round| {
        let mut rows: Vec<usize> = (0..7 + round % 4).collect();
        random.shuffle(&mut rows);
        rows
    });
    for rows in (1..=6).flat_map(permutations).chain(shuffled) {
        let (placement, drawn) = (Placement::new(rows.clone()), grid(&rows));
        for &property in Property::value_variants() {
            assert_eq!(property.holds(&placement), has(&drawn, property), "{placement}: {property:?}");
        }
        for &group in SymmetryGroup::value_variants() {
            let class = class(&drawn, group);
            let rows_of = |grid: &Grid| -> Vec<usize> {
                (0..rows.len()).map(|file| grid.iter().rev().position(|row| row[file]).unwrap()).collect()
            };
            assert_eq!(placement.class_size(group), class.len());
            assert_eq!(Some(placement.canonical(group).row_in_file), class.iter().map(rows_of).min());
        }
    }
}

#[test]
fn lists_and_tallies_match_the_oracle() {
    let mut random = fastrand::Rng::with_seed(8);
    for round in 0..360 {
        let side = 1 + round % 6;
        let mut some = |most| random.choose_multiple(Property::value_variants().iter().copied(), round / 6 % most);
        let (with, without) = (some(3), some(2));
        let group = *random.choice(SymmetryGroup::value_variants()).unwrap();
        let feature = *random.choice(Feature::value_variants()).unwrap();
        let (mut classes, mut firsts) = (BTreeSet::new(), Vec::new());
        let mut by_value = BTreeMap::<_, Vec<_>>::new();
        for rows in permutations(side) {
            let drawn = grid(&rows);
            if with.iter().all(|&one| has(&drawn, one)) && !without.iter().any(|&one| has(&drawn, one)) {
                let value = feature.of(&Placement::new(rows.clone()), group);
                by_value.entry(Some(value)).or_default().push(class(&drawn, group));
                firsts.extend(classes.insert(class(&drawn, group)).then_some(rows));
            }
        }
        let tallies = by_value.into_iter().map(|(value, classes)| {
            (value, Breakdown { placements: classes.len() as u64, classes: BTreeSet::from_iter(classes).len() as u64 })
        });
        let selection = Selection { with, without, group };
        assert_eq!(listed(&selection, side), firsts, "round {round}");
        assert_eq!(selection.tally(side, Some(feature), &Cancel::default()).unwrap(), tallies.collect());
        assert_eq!(selection.tally(side, None, &Cancel::default()).unwrap()[&None].classes, firsts.len() as u64);
    }
}

#[test]
fn built_families_are_the_sifted_ones() {
    for side in 1..=8 {
        let all: Vec<_> = permutations(side).into_iter().map(Placement::new).collect();
        for chosen in 0..8 {
            let with: Vec<_> = (0..3).filter(|bit| chosen >> bit & 1 == 1).map(|bit| Family::BUILT_IN[bit]).collect();
            let sifted = all.iter().filter(|placement| with.iter().all(|property| property.holds(placement)));
            let sifted: Vec<_> = sifted.map(|placement| placement.row_in_file.clone()).collect();
            assert_eq!(Family::new(side, &with).size(), sifted.len().into());
            assert_eq!(listed(&Selection { with, without: vec![], group: SymmetryGroup::None }, side), sifted);
        }
    }
}

#[test]
fn symmetric_placements_of_large_sides_are_as_many_as_the_formulas_say() {
    for (property, sides) in [(Property::Pinwheel, 1..=21), (Property::HalfTurn, 1..=13)] {
        for side in sides {
            let counts = burnside::count(side);
            let expected = if property == Property::Pinwheel { counts.quarter_turn } else { counts.half_turn };
            let selection = Selection { with: vec![property], without: vec![], group: SymmetryGroup::None };
            assert_eq!(expected, listed(&selection, side).len().into(), "side {side}");
        }
    }
}

#[test]
fn enumeration_agrees_with_burnside_however_it_is_divided() {
    for side in 1..=8 {
        for prefix_files in 0..=side {
            let enumerated = enumerate::count_in_tasks(side, prefix_files, &Run::new(None, Verbosity::Quiet)).unwrap();
            assert_eq!(enumerated, burnside::count(side), "side {side}, {prefix_files} files");
        }
    }
}

#[test]
fn a_disagreement_names_its_column() {
    let wrong = Totals { half_turn: 385u32.into(), ..burnside::count(8) };
    let error = agreed(8, burnside::count(8), &wrong).unwrap_err();
    assert!(matches!(&error, Error::Contradiction(message) if message.contains("half_turn is 384")), "{error}");
}

#[test]
fn stopped_work_gives_no_count() {
    let stop = Cancel::default().within(Some(Duration::ZERO));
    let everything = Selection { with: vec![], without: vec![], group: SymmetryGroup::Rotation };
    assert!(matches!(everything.tally(12, None, &stop), Err(Error::Stopped(_))));
    assert!(matches!(enumerate::count(14, &Run::new(Some(Duration::ZERO), Verbosity::Quiet)), Err(Error::Stopped(_))));
}
