//! Every move and attack as its parts on the three regions, and the lists of rows that follow from those.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::cuts::{MIDDLE, RegionParams};
use super::index::{Index, Slab};
use super::lanes::LaneMaps;
use super::region::{Pattern, Region, Term};
use crate::puzzle::{Rule, Side};
use crate::search::bfs::kernel::strips::Pair;
use crate::search::bfs::masks::{EMPTY, Edge, MaskGraph, Sort};

/// Pairs are sorted by this many target rows, which stay in the first cache meanwhile.
const ROWS_IN_CACHE: u32 = 256;

/// Edges that look alike on the middle and on the lanes.
#[derive(Clone, Copy)]
pub(super) struct RegionMove {
    /// What they do to the rows: a *step*, which is a set of patterns of one region.
    pub(super) step: u32,
    /// Which of the set's conditions the lanes must meet.
    pub(super) condition: u32,
}

/// The moves that one view plays in one ply, or the attacks as one view sees them.
#[derive(Default)]
pub(super) struct MoveSet {
    moves: Vec<(Pattern, RegionMove)>,
    /// The patterns on the lanes. Only crossing moves have several, of which any will do.
    pub(super) conditions: Vec<Vec<Pattern>>,
    /// By class of the middle.
    tables: Vec<OnceLock<MiddleTable>>,
    /// By class of the lanes, then chunk.
    lane_maps: Vec<OnceLock<Vec<LaneMaps>>>,
}

/// For each arrangement of a class, the moves that it allows, each with the arrangement that it makes.
struct MiddleTable {
    starts: Vec<usize>,
    entries: Vec<(u32, u32)>,
}

/// What a step does to the rows of one class that it takes to one other.
#[derive(Clone)]
pub(super) struct Link {
    pub(super) target: u32,
    pairs: Range<usize>,
}

struct ClassLinks {
    /// By step.
    starts: Vec<u32>,
    links: Vec<Link>,
    pairs: Vec<Pair>,
}

/// The steps of an outer region. A class gets its lists when it is first reached.
pub(super) struct Steps {
    patterns: Vec<Vec<Pattern>>,
    by_class: Vec<OnceLock<ClassLinks>>,
    /// Otherwise pairs are worked out whenever they are needed.
    tabulates: bool,
}

pub(super) struct Moves {
    /// By view: for even plies, for odd ones, and the attacks.
    sets: Vec<[MoveSet; 3]>,
    /// By view, those of its rows.
    steps: Vec<Steps>,
}

/// Numbers things as they first come.
fn number<T: Clone + Eq + std::hash::Hash>(numbers: &mut FxHashMap<T, u32>, thing: T) -> u32 {
    let next = numbers.len() as u32;
    *numbers.entry(thing).or_insert(next)
}

fn by_number<T>(numbers: FxHashMap<T, u32>) -> Vec<T> {
    let mut things: Vec<_> = numbers.into_iter().collect();
    things.sort_unstable_by_key(|thing| thing.1);
    things.into_iter().map(|thing| thing.0).collect()
}

/// Groups edges into full products: any of a group's parts on the rows goes with any of its parts on the lanes. Each is
/// given by its part on the middle, those on the lanes and those on the rows.
pub(super) fn channels(
    edges: impl Iterator<Item = Edge>,
    [rows, lanes]: [u64; 2],
) -> BTreeMap<(Edge, Vec<Edge>), Vec<Edge>> {
    let (mut by_rows, mut channels) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
    for edge in edges {
        by_rows.entry((edge.within(!(rows | lanes)), edge.within(rows))).or_default().push(edge.within(lanes));
    }
    for ((middle, on_rows), mut on_lanes) in by_rows {
        on_lanes.sort_unstable();
        channels.entry((middle, on_lanes)).or_default().push(on_rows);
    }
    channels
}

/// What an edge asks of these squares for a move of this sort, or for an attack on any of `victims`.
fn pattern(squares: &[u8], edge: Edge, sort: &Sort, victims: Option<u64>) -> Pattern {
    let term = |(square, &bit): (usize, &u8)| {
        let (holds, gets) =
            match [edge.from, edge.to, edge.between, edge.hurdles].iter().position(|it| it >> bit & 1 == 1)? {
                0 => (1 << sort.symbol, Some(EMPTY)),
                1 => (victims.unwrap_or(1 << EMPTY), Some(sort.symbol)),
                2 => (1 << EMPTY, None),
                _ => (!(1 << EMPTY), None),
            };
        Some(Term { square: square as u8, holds, gets: gets.filter(|_| victims.is_none()) })
    };
    squares.iter().enumerate().filter_map(term).collect()
}

/// The patterns on the rows, by that on the middle and those on the lanes.
type Groups = BTreeMap<(Pattern, Vec<Pattern>), Vec<Pattern>>;

/// The moves of these sides that a view plays, or with none the attacks.
fn groups(masks: &MaskGraph, params: &RegionParams, view: usize, movers: Option<&[Side]>) -> Groups {
    let ([rows, lanes, middle], mut groups) = ([view, 1 - view, MIDDLE].map(|at| &params.squares[at]), Groups::new());
    for sort in masks.sorts.iter().filter(|sort| movers.is_none_or(|movers| movers.contains(&sort.piece.side))) {
        let enemies = masks.sorts.iter().filter(|other| other.piece.side != sort.piece.side);
        let victims = movers.is_none().then(|| enemies.map(|other| 1 << other.symbol).sum());
        let on = |squares, edge| pattern(squares, edge, sort, victims);
        let (crossing, plain) =
            if movers.is_some() { params.edges(masks, sort, view) } else { (Vec::new(), masks.attacks(sort)) };
        for edge in plain {
            groups.entry((on(middle, edge), vec![on(lanes, edge)])).or_default().push(on(rows, edge));
        }
        for ((passed, lifts), puts) in channels(crossing.into_iter(), params.masks(view)) {
            let key = (on(middle, passed), lifts.into_iter().map(|edge| on(lanes, edge)).collect());
            groups.entry(key).or_default().extend(puts.into_iter().map(|edge| on(rows, edge)));
        }
    }
    groups
}

impl Moves {
    pub(super) fn new(index: &Index, (rule, is_safe): (Rule, bool), tabulates: bool) -> Self {
        let (views, mut steps) = (index.params.views(), [FxHashMap::default(), FxHashMap::default()]);
        let mut set = |view: usize, movers| {
            let (mut conditions, mut moves) = (FxHashMap::default(), Vec::new());
            for ((middle, lanes), rows) in groups(&index.masks, &index.params, view, movers) {
                let (step, condition) = (number(&mut steps[view], rows), number(&mut conditions, lanes));
                moves.push((middle, RegionMove { step, condition }));
            }
            let tables = index.middle.classes.iter().map(|_| OnceLock::new()).collect();
            let lane_maps = index.region(1 - view).classes.iter().map(|_| OnceLock::new()).collect();
            MoveSet { moves, conditions: by_number(conditions), tables, lane_maps }
        };
        let mut sets = |view| {
            let odd = if rule.turns() == 2 { set(view, Some(rule.movers(1))) } else { MoveSet::default() };
            [set(view, Some(rule.movers(0))), odd, if is_safe { set(view, None) } else { MoveSet::default() }]
        };
        let sets = (0..views).map(&mut sets).collect();
        let of_view = |(view, steps)| {
            let by_class = index.region(view).classes.iter().map(|_| OnceLock::new()).collect();
            Steps { patterns: by_number(steps), by_class, tabulates }
        };
        Self { sets, steps: steps.into_iter().take(views).enumerate().map(of_view).collect() }
    }

    /// Those that follow so many plies, modulo the rule's turns.
    pub(super) fn of_turn(&self, view: usize, turn: u32) -> &MoveSet {
        &self.sets[view][turn as usize]
    }

    pub(super) fn attacks(&self, side: usize) -> &MoveSet {
        &self.sets[side % self.sets.len()][2]
    }

    /// Those of the region that is a side of the matrices.
    pub(super) fn steps(&self, side: usize) -> &Steps {
        &self.steps[side % self.steps.len()]
    }
}

impl MoveSet {
    pub(super) fn lane_maps(&self, index: &Index, Slab { view, class, chunk }: Slab) -> &LaneMaps {
        let all = || LaneMaps::of_class(index.region(1 - view), (class, index.params.lanes), &self.conditions);
        &self.lane_maps[class as usize].get_or_init(all)[chunk]
    }

    /// The moves that an arrangement of the middle allows, each with the rank of the arrangement that it makes.
    pub(super) fn from(&self, middle: &Region, class: u32, rank: u32) -> impl Iterator<Item = (RegionMove, u32)> {
        let table = self.tables[class as usize].get_or_init(|| {
            let (mut all, mut pairs) = (Vec::new(), Vec::new());
            for ((pattern, _), number) in self.moves.iter().zip(0..) {
                middle
                    .follow(class, pattern)
                    .inspect(|(target, rows)| middle.add_pairs(pattern, (*target, rows), &mut pairs));
                all.extend(pairs.drain(..).map(|pair| (pair.source, number, pair.target)));
            }
            all.sort_unstable();
            let start = |rank| all.partition_point(|entry| (entry.0 as usize) < rank);
            let starts = (0..=middle.classes[class as usize].size).map(start).collect();
            MiddleTable { starts, entries: all.iter().map(|&(_, number, target)| (number, target)).collect() }
        });
        let entries = &table.entries[table.starts[rank as usize]..table.starts[rank as usize + 1]];
        entries.iter().map(|&(number, target)| (self.moves[number as usize].1, target))
    }
}

impl Steps {
    fn of_class(&self, region: &Region, class: u32) -> &ClassLinks {
        self.by_class[class as usize].get_or_init(|| {
            let (mut starts, mut links, mut pairs) = (vec![0], Vec::new(), Vec::new());
            for step in &self.patterns {
                for (target, alike) in region.follow_all(class, step) {
                    let start = pairs.len();
                    for (pattern, rows) in alike.iter().filter(|_| self.tabulates) {
                        region.add_pairs(pattern, (target, rows), &mut pairs);
                    }
                    if region.classes[target as usize].size > 2 * ROWS_IN_CACHE as usize {
                        pairs[start..].sort_by_key(|pair| pair.target / ROWS_IN_CACHE);
                    }
                    links.push(Link { target, pairs: start..pairs.len() });
                }
                starts.push(links.len() as u32);
            }
            pairs.shrink_to_fit();
            ClassLinks { starts, links, pairs }
        })
    }

    pub(super) fn links(&self, region: &Region, class: u32, step: u32) -> &[Link] {
        let table = self.of_class(region, class);
        &table.links[table.starts[step as usize] as usize..table.starts[step as usize + 1] as usize]
    }

    /// The pairs by which a step takes one class to another.
    pub(super) fn pairs<'a>(
        &'a self,
        region: &Region,
        step: u32,
        [class, target]: [u32; 2],
        spare: &'a mut Vec<Pair>,
    ) -> &'a [Pair] {
        if self.tabulates {
            let link = self.links(region, class, step).iter().find(|link| link.target == target);
            return link.map_or(&[], |link| &self.of_class(region, class).pairs[link.pairs.clone()]);
        }
        spare.clear();
        for pattern in &self.patterns[step as usize] {
            if let Some((_, rows)) = region.follow(class, pattern).filter(|found| found.0 == target) {
                region.add_pairs(pattern, (target, &rows), spare);
            }
        }
        spare
    }
}
