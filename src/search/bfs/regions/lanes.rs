//! What the moves of one view ask of the lanes of one slab, and where the crossing ones take them.

use std::ops::Range;

use super::region::{Pattern, Region, rows_of};
use crate::search::bfs::kernel::crossings::Segment;
use crate::search::bfs::kernel::rows::{BitRow, NO_LANES, first_lanes, lanes_of};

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

/// Those of one slab.
#[derive(Default)]
pub(super) struct LaneMaps {
    /// By condition.
    ends: Vec<u32>,
    pub(super) maps: Vec<LaneMap>,
    segments: Vec<Segment>,
}

/// The bits of a selection that are these lanes, which start at a multiple of 64.
pub(super) fn lane_mask(selected: &[u64], lanes: Range<usize>) -> BitRow {
    let word = |word: usize| selected.get(lanes.start / 64 + word).copied().unwrap_or(0);
    BitRow::from(std::array::from_fn::<u64, 4, _>(word)) & first_lanes(lanes.len())
}

impl LaneMaps {
    /// Those of each chunk of a class, which has `width` lanes.
    pub(super) fn of_class(region: &Region, (class, width): (u32, usize), conditions: &[Vec<Pattern>]) -> Vec<Self> {
        let size = region.classes[class as usize].size;
        let mut chunks: Vec<_> = (0..size).step_by(width).map(|_| Self::default()).collect();
        for patterns in conditions {
            for (target, alike) in region.follow_all(class, patterns) {
                let crosses = |pattern: &Pattern| pattern.iter().any(|term| term.gets.is_some());
                let images =
                    alike.iter().map(|(it, _)| if crosses(it) { region.images(it, target) } else { Vec::new() });
                let images: Vec<_> = images.collect();
                let mut targets: Vec<_> = images.iter().map(|images| rows_of(images)).collect();
                for (Self { maps, segments, .. }, start) in chunks.iter_mut().zip((0..).step_by(width)) {
                    let (first, mut open) = (segments.len() as u32, NO_LANES);
                    for ((_, sources), targets) in alike.iter().zip(&mut targets) {
                        let lanes = lane_mask(sources, start..size.min(start + width));
                        open |= lanes;
                        segments.extend(segments_of(lanes_of(&lanes).zip(targets)));
                    }
                    maps.extend((open != NO_LANES).then_some(LaneMap {
                        open,
                        class: target,
                        segments: first..segments.len() as u32,
                    }));
                }
            }
            chunks.iter_mut().for_each(|chunk| chunk.ends.push(chunk.maps.len() as u32));
        }
        for chunk in &mut chunks {
            chunk.maps.shrink_to_fit();
            chunk.segments.shrink_to_fit();
        }
        chunks
    }

    /// The numbers of a condition's maps.
    pub(super) fn of(&self, condition: u32) -> Range<u32> {
        condition.checked_sub(1).map_or(0, |before| self.ends[before as usize])..self.ends[condition as usize]
    }

    pub(super) fn segments(&self, map: &LaneMap) -> &[Segment] {
        &self.segments[map.segments.start as usize..map.segments.end as usize]
    }
}

/// For ascending pairs of a lane of a strip and the lane that it becomes.
fn segments_of(lanes: impl Iterator<Item = (usize, usize)>) -> Vec<Segment> {
    let mut segments = Vec::<Segment>::new();
    for (source, target) in lanes {
        let words @ (source_word, target_word) = ((source / 64) as u32, (target / 64) as u32);
        let [source, target] = [source, target].map(|lane| 1 << (lane % 64));
        match segments.last_mut().filter(|last| (last.source_word, last.target_word) == words) {
            Some(last) => (last.source, last.target) = (last.source | source, last.target | target),
            None => segments.push(Segment { source_word, target_word, source, target }),
        }
    }
    segments
}
