//! The first pass of a level: one view's moves in one slab. They keep the lanes, so it needs nothing from any other.

use std::sync::atomic::Ordering::Relaxed;

use super::index::Slab;
use super::lanes::LaneMaps;
use super::moves::RegionMove;
use super::passes::{Tables, Worker, is_full, label_of, send};
use crate::error::Result;
use crate::search::bfs::kernel::rows::{BitRow, NO_LANES};
use crate::search::bfs::kernel::strips::{LABEL_BYTES, packing_rows};
use crate::system::storage::{Message, Outbox};

/// A strip of the slab, by its matrix and its side there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    matrix: u32,
    side: u8,
    /// Then it is both sides.
    is_own_image: bool,
}

/// The strips that were full in the last level of each residue modulo the period, and so always will be. Sorted.
#[derive(Default)]
pub(super) struct FullStrips([Vec<Place>; 2]);

/// What one strip that came in adds to one matrix.
pub(super) struct Feed {
    target: Place,
    crosses: bool,
    message: u32,
    step: u32,
    /// Those of the rows, before and after.
    classes: [u32; 2],
    /// The number of its lane map.
    map: u32,
}

impl Tables {
    fn place(&self, view: usize, classes: [u32; 2], middle: u32) -> Place {
        let (matrix, side) = self.index.find(view, classes, middle);
        Place { matrix: matrix.number, side: side as u8, is_own_image: self.index.is_own_image(&matrix) }
    }

    /// Lists the feeds by their targets.
    fn list_feeds(&self, (view, turn): (usize, u32), maps: &LaneMaps, messages: &[Message], feeds: &mut Vec<Feed>) {
        let Self { index, moves, .. } = self;
        feeds.clear();
        for (message, [rows, middle_class, middle, _]) in (0..).zip(messages.iter().map(label_of)) {
            for (RegionMove { step, condition }, middle) in
                moves.of_turn(view, turn).from(&index.middle, middle_class, middle)
            {
                for (map, lanes) in maps.of(condition).map(|map| (map, &maps.maps[map as usize])) {
                    for link in moves.steps(view).links(index.region(view), rows, step) {
                        let (target, classes) =
                            (self.place(view, [link.target, lanes.class], middle), [rows, link.target]);
                        feeds.push(Feed { target, crosses: lanes.crosses(), message, step, classes, map });
                    }
                }
            }
        }
        feeds.sort_unstable_by_key(|feed| (feed.target.matrix, feed.target.side, feed.crosses));
    }
}

impl Worker {
    /// Plays the moves that lead to a ply, and sends what they make to its matrices.
    pub(super) fn expand(
        &mut self,
        tables: &Tables,
        (slab @ Slab { view, class, chunk }, ply): (Slab, u32),
        messages: &[Message],
        FullStrips(full): &mut FullStrips,
        outbox: &mut Outbox,
    ) -> Result<()> {
        let Tables { index, moves, kernel, period, rule, .. } = tables;
        let seen = &mut full[((ply - 1) % period) as usize];
        let labels = messages.iter().filter(|message| is_full(message.bytes)).map(label_of);
        *seen = labels.map(|[rows, _, middle, _]| tables.place(view, [rows, class], middle)).collect();
        seen.sort_unstable();
        let (full, turn, steps) = (&full[(ply % period) as usize], (ply - 1) % rule.turns(), moves.steps(view));
        let (lanes, maps) = (index.lanes(1 - view, class, chunk), moves.of_turn(view, turn).lane_maps(index, slab));
        tables.list_feeds((view, turn), maps, messages, &mut self.feeds);

        let size = |class| index.class(view, class).size;
        let most = self.feeds.iter().filter(|feed| !feed.crosses).map(|feed| size(feed.classes[1])).max().unwrap_or(0);
        let all: usize = messages.iter().map(|message| size(label_of(message)[0])).sum();
        let (sources, rest) = self.rows.take::<BitRow>(all + most + packing_rows(most))?.split_at_mut(all);
        let (target, packed) = rest.split_at_mut(most);
        let packed: &mut [u8] = bytemuck::cast_slice_mut(packed);
        // A source is unpacked when it is first needed, so that it is still in the cache.
        let (mut starts, mut end) = (vec![None; messages.len()], 0);
        for feeds in self.feeds.chunk_by(|a, b| (a.target, a.crosses) == (b.target, b.crosses)) {
            let Feed { target: place, crosses, classes: [_, rows], .. } = feeds[0];
            let is_full = if crosses {
                tables.full_matrices[place.matrix as usize].load(Relaxed) >> (ply % period) & 1 == 1
            } else {
                full.binary_search(&place).is_ok()
            };
            let target = &mut target[..if crosses || is_full { 0 } else { size(rows) }];
            target.fill(NO_LANES);
            self.crossing.1.clear();
            for feed in feeds.iter().filter(|_| !is_full) {
                let (message, rows) = (feed.message as usize, size(feed.classes[0]));
                let start = *starts[message].get_or_insert_with(|| {
                    (kernel.unpack_strip)(messages[message].bytes, lanes.len(), &mut sources[end..end + rows]);
                    end += rows;
                    end - rows
                });
                let pairs = steps.pairs(index.region(view), feed.step, feed.classes, &mut self.pairs);
                let (map, source) = (&maps.maps[feed.map as usize], &sources[start..start + rows]);
                if crosses {
                    (kernel.pack_crossing)(pairs, (&map.open, maps.segments(map)), source, &mut self.crossing);
                } else {
                    (kernel.or_rows)(pairs, &map.open, source, target);
                }
            }
            let packed = if crosses && !is_full {
                let bytes = &mut self.crossing.1;
                bytes.resize(if bytes.is_empty() { 0 } else { bytes.len() + LABEL_BYTES }, 0);
                bytes
            } else {
                let length = if is_full { LABEL_BYTES } else { (kernel.pack_strip)(target, lanes.len(), packed) };
                &mut packed[..length]
            };
            for side in place.side..=place.side.max(place.is_own_image.into()) {
                let receiver = (index.matrix_tasks.of(place.matrix), place.matrix);
                send(outbox, receiver, [side.into(), crosses.into(), chunk as u32, 0], packed)?;
            }
        }
        Ok(())
    }
}
