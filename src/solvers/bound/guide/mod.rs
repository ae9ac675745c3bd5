//! The lower bounds, and the moves that they let through. docs/bound.md has the argument for each.

mod assignment;
pub(super) mod columns;
pub(super) mod corridor;
mod deadlock;
mod need;
#[cfg(test)]
mod tests;

use super::arena::{Arena, Mailbox, Spots, VACANT};
use assignment::{Assignment, Distances};
use columns::Columns;
use corridor::Corridor;
use deadlock::{Knot, Shots};
use need::Need;

/// A puzzle with the tables of its bounds.
pub(super) struct Guide {
    pub(super) arena: Arena,
    distances: Vec<Distances>,
    shots: Option<Shots>,
    /// Only for rooks on their way to the goal of the rook swap. It takes the place of the deadlock bound.
    pub(super) columns: Option<Columns>,
}

impl Guide {
    /// Every troop must have as many pieces as it can place.
    pub(super) fn new(arena: Arena) -> Self {
        let distances = arena.troops.iter().map(|troop| Distances::new(&arena, troop)).collect();
        Self { distances, shots: Shots::new(&arena), columns: None, arena }
    }

    /// The fewest plies by the assignment bound alone.
    pub(super) fn plies_by_assignment(&self) -> u32 {
        Scout::new(self, &[]).assign(self.arena.start::<32>().squares()).plies(self.arena.rule, 0)
    }
}

/// One thread's means of judging positions.
pub(super) struct Scout<'a> {
    guide: &'a Guide,
    /// Parts with no troop in common, which together are all the troops, or none.
    corridors: &'a [Corridor],
    assignments: Vec<Assignment>,
    knot: Knot,
    /// For each part, its moves left in the position in hand.
    moves_left: Vec<u32>,
    /// For each column, its rows with white and with black pieces.
    files: Vec<[usize; 2]>,
    landings: Vec<u8>,
    /// Whether a bound has turned a move down.
    pub(super) has_pruned: bool,
}

impl<'a> Scout<'a> {
    pub(super) fn new(guide: &'a Guide, corridors: &'a [Corridor]) -> Self {
        let assignments = guide.distances.iter().map(|_| Assignment::default()).collect();
        let (moves_left, files, landings) = Default::default();
        Self {
            guide,
            corridors,
            assignments,
            knot: Knot::new(&guide.arena),
            moves_left,
            files,
            landings,
            has_pruned: false,
        }
    }

    /// No line from `spots`, after `ply` plies, has fewer further plies.
    pub(super) fn plies_left<const N: usize>(&mut self, spots: &Spots<N>, ply: u32) -> u32 {
        let mut need = self.assign(spots.squares());
        need.total = need.total.max(self.look_up(spots.squares()));
        self.sharpen(need, spots.squares(), &self.guide.arena.mailbox(spots.squares()), ply).0
    }

    /// Visits each position that follows `spots`, after `ply` plies, and may reach the goal by ply `end`.
    /// With it comes a score, which is lower the nearer the goal seems.
    pub(super) fn hopefuls<const N: usize>(
        &mut self,
        spots: &Spots<N>,
        ply: u32,
        end: u32,
        mut visit: impl FnMut(Spots<N>, u32),
    ) {
        let Guide { arena, distances, columns, .. } = self.guide;
        let (mut unsorted, mut mailbox, left) = (*spots, arena.mailbox(spots.squares()), end - ply - 1);
        let (need, by_parts) = (self.assign(spots.squares()), self.look_up(spots.squares()));
        let by_columns = columns.as_ref().map_or(0, |columns| self.files.iter().map(|&file| columns.need(file)).sum());
        let mut landings = std::mem::take(&mut self.landings);
        for (troop, run) in arena.runs.iter().enumerate() {
            let side = arena.troops[troop].piece.side;
            if !arena.rule.movers(ply).contains(&side) {
                continue;
            }
            let part = self.corridors.iter().position(|corridor| corridor.slots.contains(&run.start));
            self.assignments[troop].foresee(&distances[troop], &spots.squares()[run.clone()]);
            let mut others = need;
            others.remove(side, self.assignments[troop].cost);
            for slot in run.clone() {
                let from = spots.squares()[slot];
                landings.clear();
                arena.reach(slot, from, &mailbox, |to| landings.push(to));
                mailbox[usize::from(from)] = VACANT;
                let by_columns = by_columns.wrapping_add(self.toggle(slot, from));
                for &to in &landings {
                    let by_columns = by_columns.wrapping_add(self.toggle(slot, to));
                    (unsorted.squares_mut()[slot], mailbox[usize::from(to)]) = (to, slot as u8);
                    // The cheapest tests come first.
                    let score = 'judged: {
                        if by_columns > left {
                            break 'judged None;
                        }
                        let mut need = others;
                        need.add(side, self.assignments[troop].cost_after(&distances[troop], slot - run.start, to));
                        if let Some(part) = part.filter(|_| need.total <= left) {
                            let moves_left = self.corridors[part].moves_left(arena.after(*spots, slot, to).squares());
                            need.total = need.total.max(by_parts - self.moves_left[part] + moves_left);
                        }
                        if need.plies(arena.rule, ply + 1) > left {
                            break 'judged None;
                        }
                        let (plies, moves) = self.sharpen(need, unsorted.squares(), &mailbox, ply + 1);
                        (plies <= left).then_some(plies + moves)
                    };
                    self.has_pruned |= score.is_none();
                    if let Some(score) = score.filter(|_| arena.allows(unsorted.squares(), &mailbox)) {
                        visit(arena.after(*spots, slot, to), score);
                    }
                    mailbox[usize::from(to)] = VACANT;
                    self.toggle(slot, to);
                }
                self.toggle(slot, from);
                (unsorted.squares_mut()[slot], mailbox[usize::from(from)]) = (from, slot as u8);
            }
        }
        self.landings = landings;
    }

    /// Takes a position in hand, and gives its assignment bound.
    fn assign(&mut self, squares: &[u8]) -> Need {
        let Guide { arena, distances, columns, .. } = self.guide;
        let mut need = Need::default();
        for (troop, assignment) in self.assignments.iter_mut().enumerate() {
            assignment.solve(&distances[troop], &squares[arena.runs[troop].clone()]);
            need.add(arena.troops[troop].piece.side, assignment.cost);
        }
        if columns.is_some() {
            self.files.clear();
            self.files.resize(arena.board.cols(), [0; 2]);
            (0..arena.slots.len()).for_each(|slot| _ = self.toggle(slot, squares[slot]));
        }
        need
    }

    /// The moves that the parts have left.
    fn look_up(&mut self, squares: &[u8]) -> u32 {
        self.moves_left.clear();
        self.moves_left.extend(self.corridors.iter().map(|corridor| corridor.moves_left(squares)));
        self.moves_left.iter().sum()
    }

    /// Puts a rook into its column or takes it out, and gives the change in that column's need, modulo 2^32.
    #[inline]
    fn toggle(&mut self, slot: usize, square: u8) -> u32 {
        let Guide { arena, columns: Some(columns), .. } = self.guide else { return 0 };
        let square = arena.square(square);
        let file = &mut self.files[square.col()];
        let before = columns.need(*file);
        file[arena.slots[slot].side as usize] ^= 1 << square.row();
        columns.need(*file).wrapping_sub(before)
    }

    /// Adds the dearest bound to `need`, and gives the plies and the moves still to come.
    fn sharpen(&mut self, mut need: Need, squares: &[u8], mailbox: &Mailbox, ply: u32) -> (u32, u32) {
        let rule = self.guide.arena.rule;
        if let Some(columns) = &self.guide.columns {
            let plies = columns.plies_left(self.files.iter().copied(), rule, ply);
            return (need.plies(rule, ply).max(plies), need.total.max(plies));
        }
        if let Some(shots) = &self.guide.shots {
            need = shots.sharpen(need, squares, mailbox, &mut self.knot);
        }
        (need.plies(rule, ply), need.total)
    }
}
