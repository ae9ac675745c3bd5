//! What the moves of one view ask of the lanes of one slab, and where the crossing ones take them.

use std::ops::Range;

use super::region::{Pattern, Region, rows_of};
use crate::search::bfs::kernel::crossings::Segment;
use crate::search::bfs::kernel::rows::{BitRow, NO_LANES, first_lanes};

/// The lanes that meet a condition, and that it takes to one class.
pub(super) struct LaneMap {
    pub(super) open: BitRow,
    pub(super) class: u32,
    /// None unless it takes a piece from them.
    segments: Range<u32>,
}

impl LaneMap {
    pub(super) fn crosses(&self) -> bool {
        !self.segments.is_empty()
    }
}

pub(super) struct LaneMaps {
    /// By condition.
    starts: Vec<u32>,
    pub(super) maps: Vec<LaneMap>,
    segments: Vec<Segment>,
}

/// The bits of a selection that are these lanes, which start at a multiple of 64.
pub(super) fn lane_mask(selected: &[u64], lanes: Range<usize>) -> BitRow {
    let word = |word: usize| selected.get(lanes.start / 64 + word).copied().unwrap_or(0);
    BitRow::from(std::array::from_fn::<u64, 4, _>(word)) & first_lanes(lanes.len())
}

impl LaneMaps {
    pub(super) fn new(region: &Region, (class, lanes): (u32, Range<usize>), conditions: &[Vec<Pattern>]) -> Self {
        let (mut starts, mut maps, mut segments) = (vec![0], Vec::new(), Vec::new());
        for patterns in conditions {
            for (target, alike) in region.follow_all(class, patterns) {
                let (start, mut open) = (segments.len() as u32, NO_LANES);
                for (pattern, sources) in alike {
                    open |= lane_mask(&sources, lanes.clone());
                    if pattern.iter().any(|term| term.gets.is_some()) {
                        segments.extend(segments_of(&sources, &region.images(pattern, target), lanes.clone()));
                    }
                }
                let map = LaneMap { open, class: target, segments: start..segments.len() as u32 };
                maps.extend((open != NO_LANES).then_some(map));
            }
            starts.push(maps.len() as u32);
        }
        maps.shrink_to_fit();
        segments.shrink_to_fit();
        Self { starts, maps, segments }
    }

    /// The numbers of a condition's maps.
    pub(super) fn of(&self, condition: u32) -> Range<u32> {
        self.starts[condition as usize]..self.starts[condition as usize + 1]
    }

    pub(super) fn segments(&self, map: &LaneMap) -> &[Segment] {
        &self.segments[map.segments.start as usize..map.segments.end as usize]
    }
}

/// Takes the nth source to the nth target, for the sources among these lanes.
fn segments_of(sources: &[u64], targets: &[u64], lanes: Range<usize>) -> Vec<Segment> {
    let (before, own) = sources[..lanes.end.div_ceil(64)].split_at(lanes.start / 64);
    let (mut skipped, mut first) = (before.iter().map(|word| word.count_ones()).sum::<u32>(), 0);
    while let Some(left) = targets.get(first).and_then(|word| skipped.checked_sub(word.count_ones())) {
        (skipped, first) = (left, first + 1);
    }
    let mut segments = Vec::<Segment>::new();
    for (source, target) in rows_of(own).zip(rows_of(&targets[first..]).skip(skipped as usize)) {
        let words @ (source_word, target_word) = ((source / 64) as u32, (first + target / 64) as u32);
        let [source, target] = [source, target].map(|lane| 1 << (lane % 64));
        match segments.last_mut().filter(|last| (last.source_word, last.target_word) == words) {
            Some(last) => (last.source, last.target) = (last.source | source, last.target | target),
            None => segments.push(Segment { source_word, target_word, source, target }),
        }
    }
    segments
}
