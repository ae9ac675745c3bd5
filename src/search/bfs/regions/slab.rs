//! The first pass of a level: one view's moves in one slab. They keep the lanes, so it needs nothing from any other.

use super::index::Slab;
use super::passes::{Tables, Worker, is_full, label_of, lane_mask, send};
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

/// What one strip that came in adds to one that goes out.
pub(super) struct Feed {
    target: Place,
    /// As in a label.
    lift: u32,
    message: u32,
    step: u32,
    /// Those of the rows, before and after.
    classes: [u32; 2],
    condition: u32,
}

impl Tables {
    fn place(&self, view: usize, classes: [u32; 2], middle: u32) -> Place {
        let (matrix, side) = self.index.find(view, classes, middle);
        Place { matrix: matrix.number, side: side as u8, is_own_image: self.index.is_own_image(&matrix) }
    }

    /// Lists the feeds by their targets, and gives the lanes that meet each condition.
    fn list_feeds(&self, (slab, ply): (Slab, u32), messages: &[Message], feeds: &mut Vec<Feed>) -> Vec<BitRow> {
        let (Self { index, moves, rule, .. }, Slab { view, class, chunk }) = (self, slab);
        let (set, lanes) = (moves.of_turn(view, (ply - 1) % rule.turns()), index.lanes(1 - view, class, chunk));
        let select = |condition: &Vec<_>| {
            index.class(1 - view, class).select(condition).map(|all| lane_mask(&all, lanes.clone()))
        };
        let open: Vec<_> = set.conditions.iter().map(|condition| select(condition).unwrap_or(NO_LANES)).collect();
        feeds.clear();
        for (message, [rows, middle_class, middle, _]) in (0..).zip(messages.iter().map(label_of)) {
            let allowed = set.from(&index.middle, middle_class, middle);
            for (play, middle) in allowed.filter(|(play, _)| open[play.condition as usize] != NO_LANES) {
                for link in moves.steps(view).links(index.region(view), rows, play.step) {
                    let (step, classes, condition) = (play.step, [rows, link.target], play.condition);
                    let mut feed = |lanes, lift| {
                        let target = self.place(view, [link.target, lanes], middle);
                        feeds.push(Feed { target, lift, message, step, classes, condition });
                    };
                    match play.lift {
                        None => feed(class, 0),
                        Some(lift) => {
                            let lifts = moves.steps(1 - view).links(index.region(1 - view), class, lift);
                            lifts.iter().for_each(|lifted| feed(lifted.target, lift + 1));
                        }
                    }
                }
            }
        }
        feeds.sort_unstable_by_key(|feed| (feed.target, feed.lift));
        open
    }
}

impl Worker {
    /// Plays the moves that lead to a ply, and sends each strip of the result to its matrix.
    pub(super) fn expand(
        &mut self,
        tables: &Tables,
        (slab, ply): (Slab, u32),
        messages: &[Message],
        FullStrips(full): &mut FullStrips,
        outbox: &mut Outbox,
    ) -> Result<()> {
        let (Tables { index, moves, kernel, period, .. }, Slab { view, class, chunk }) = (tables, slab);
        let seen = &mut full[((ply - 1) % period) as usize];
        let labels = messages.iter().filter(|message| is_full(message.bytes)).map(label_of);
        *seen = labels.map(|[rows, _, middle, _]| tables.place(view, [rows, class], middle)).collect();
        seen.sort_unstable();
        let (full, open) = (&full[(ply % period) as usize], tables.list_feeds((slab, ply), messages, &mut self.feeds));

        let (size, lanes) = (|class| index.class(view, class).size, index.lanes(1 - view, class, chunk).len());
        let most = self.feeds.iter().map(|feed| size(feed.classes[1])).max().unwrap_or(0);
        let all: usize = messages.iter().map(|message| size(label_of(message)[0])).sum();
        let (sources, rest) = self.rows.take::<BitRow>(all + most + packing_rows(most))?.split_at_mut(all);
        let (target, packed) = rest.split_at_mut(most);
        let packed: &mut [u8] = bytemuck::cast_slice_mut(packed);
        // A source is unpacked when it is first needed, so that it is still in the cache.
        let (mut starts, mut end) = (vec![None; messages.len()], 0);
        for feeds in self.feeds.chunk_by(|a, b| (a.target, a.lift) == (b.target, b.lift)) {
            let Feed { target: place, lift, classes: [_, rows], .. } = feeds[0];
            let length = if lift == 0 && full.binary_search(&place).is_ok() {
                LABEL_BYTES
            } else {
                let target = &mut target[..size(rows)];
                target.fill(NO_LANES);
                for feed in feeds {
                    let (message, rows) = (feed.message as usize, size(feed.classes[0]));
                    let start = *starts[message].get_or_insert_with(|| {
                        (kernel.unpack_strip)(messages[message].bytes, lanes, &mut sources[end..end + rows]);
                        end += rows;
                        end - rows
                    });
                    let pairs = moves.steps(view).pairs(index.region(view), feed.step, feed.classes, &mut self.pairs);
                    (kernel.or_rows)(pairs, &open[feed.condition as usize], &sources[start..start + rows], target);
                }
                (kernel.pack_strip)(target, lanes, packed)
            };
            for side in place.side..=place.side.max(place.is_own_image.into()) {
                let receiver = (index.matrix_tasks.of(place.matrix), place.matrix);
                send(outbox, receiver, [side.into(), lift, class, chunk as u32], &mut packed[..length])?;
            }
        }
        Ok(())
    }
}
