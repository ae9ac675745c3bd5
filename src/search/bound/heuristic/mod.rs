//! The lower bounds, and the moves that they let through. docs/bound.md has the argument for each.

mod assignment;
pub(super) mod columns;
mod deadlock;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

use super::move_gen::{Mailbox, MoveGen, PieceList, VACANT};
use crate::puzzle::{Rule, Side};
use assignment::{Assignment, Distances};
use columns::Columns;
use deadlock::{DeadlockScratch, DirectMoves};

/// A puzzle with the tables of its bounds.
pub(super) struct Heuristic {
    pub(super) move_gen: MoveGen,
    distances: Vec<Distances>,
    direct_moves: Option<DirectMoves>,
    /// Only for rooks on their way to the goal of the rook swap. It takes the place of the deadlock bound.
    pub(super) columns: Option<Columns>,
}

impl Heuristic {
    /// Every class must have as many pieces as it can place.
    pub(super) fn new(move_gen: MoveGen) -> Self {
        let distances = move_gen.classes.iter().map(|class| Distances::new(&move_gen, class)).collect();
        Self { distances, direct_moves: DirectMoves::new(&move_gen), columns: None, move_gen }
    }

    /// The fewest plies by the assignment bound alone.
    pub(super) fn plies_by_assignment(&self) -> u32 {
        Evaluator::new(self, &[]).assign(self.move_gen.start::<32>().squares()).plies(self.move_gen.rule, 0)
    }
}

/// One thread's means of judging positions.
pub(super) struct Evaluator<'a> {
    heuristic: &'a Heuristic,
    /// Parts with no class in common, which together are all the classes, or none.
    pattern_dbs: &'a [PatternDb],
    assignments: Vec<Assignment>,
    deadlock_scratch: DeadlockScratch,
    /// For each part, its moves left in the position in hand.
    moves_left: Vec<u32>,
    /// For each column, its rows with white and with black pieces.
    files: Vec<[usize; 2]>,
    landings: Vec<u8>,
    /// Whether a bound has turned a move down.
    pub(super) has_pruned: bool,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(heuristic: &'a Heuristic, pattern_dbs: &'a [PatternDb]) -> Self {
        let assignments = heuristic.distances.iter().map(|_| Assignment::default()).collect();
        let (moves_left, files, landings) = Default::default();
        Self {
            heuristic,
            pattern_dbs,
            assignments,
            deadlock_scratch: DeadlockScratch::new(&heuristic.move_gen),
            moves_left,
            files,
            landings,
            has_pruned: false,
        }
    }

    /// No line from `piece_list`, after `ply` plies, has fewer further plies.
    pub(super) fn plies_left<const N: usize>(&mut self, piece_list: &PieceList<N>, ply: u32) -> u32 {
        let mut need = self.assign(piece_list.squares());
        need.total = need.total.max(self.look_up(piece_list.squares()));
        self.sharpen(need, piece_list.squares(), &self.heuristic.move_gen.mailbox(piece_list.squares()), ply).0
    }

    /// Visits each position that follows `piece_list`, after `ply` plies, and may reach the goal by ply `end`.
    /// With it comes a score, which is lower the nearer the goal seems.
    pub(super) fn successors_within<const N: usize>(
        &mut self,
        piece_list: &PieceList<N>,
        ply: u32,
        end: u32,
        mut visit: impl FnMut(PieceList<N>, u32),
    ) {
        let Heuristic { move_gen, distances, columns, .. } = self.heuristic;
        let (mut unsorted, mut mailbox, left) = (*piece_list, move_gen.mailbox(piece_list.squares()), end - ply - 1);
        let (need, by_parts) = (self.assign(piece_list.squares()), self.look_up(piece_list.squares()));
        let by_columns = columns.as_ref().map_or(0, |columns| self.files.iter().map(|&file| columns.need(file)).sum());
        let mut landings = std::mem::take(&mut self.landings);
        for (class, run) in move_gen.runs.iter().enumerate() {
            let side = move_gen.classes[class].piece.side;
            if !move_gen.rule.movers(ply).contains(&side) {
                continue;
            }
            let part = self.pattern_dbs.iter().position(|pattern_db| pattern_db.slots.contains(&run.start));
            self.assignments[class].foresee(&distances[class], &piece_list.squares()[run.clone()]);
            let mut others = need;
            others.remove(side, self.assignments[class].cost);
            for slot in run.clone() {
                let from = piece_list.squares()[slot];
                landings.clear();
                move_gen.reach(slot, from, &mailbox, |to| landings.push(to));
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
                        need.add(side, self.assignments[class].cost_after(&distances[class], slot - run.start, to));
                        if let Some(part) = part.filter(|_| need.total <= left) {
                            let moves_left =
                                self.pattern_dbs[part].moves_left(move_gen.after(*piece_list, slot, to).squares());
                            need.total = need.total.max(by_parts - self.moves_left[part] + moves_left);
                        }
                        if need.plies(move_gen.rule, ply + 1) > left {
                            break 'judged None;
                        }
                        let (plies, moves) = self.sharpen(need, unsorted.squares(), &mailbox, ply + 1);
                        (plies <= left).then_some(plies + moves)
                    };
                    self.has_pruned |= score.is_none();
                    if let Some(score) = score.filter(|_| move_gen.allows(unsorted.squares(), &mailbox)) {
                        visit(move_gen.after(*piece_list, slot, to), score);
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
    fn assign(&mut self, squares: &[u8]) -> MoveBound {
        let Heuristic { move_gen, distances, columns, .. } = self.heuristic;
        let mut need = MoveBound::default();
        for (class, assignment) in self.assignments.iter_mut().enumerate() {
            assignment.solve(&distances[class], &squares[move_gen.runs[class].clone()]);
            need.add(move_gen.classes[class].piece.side, assignment.cost);
        }
        if columns.is_some() {
            self.files.clear();
            self.files.resize(move_gen.board.cols(), [0; 2]);
            (0..move_gen.slots.len()).for_each(|slot| _ = self.toggle(slot, squares[slot]));
        }
        need
    }

    /// The moves that the parts have left.
    fn look_up(&mut self, squares: &[u8]) -> u32 {
        self.moves_left.clear();
        self.moves_left.extend(self.pattern_dbs.iter().map(|pattern_db| pattern_db.moves_left(squares)));
        self.moves_left.iter().sum()
    }

    /// Puts a rook into its column or takes it out, and gives the change in that column's need, modulo 2^32.
    #[inline]
    fn toggle(&mut self, slot: usize, square: u8) -> u32 {
        let Heuristic { move_gen, columns: Some(columns), .. } = self.heuristic else { return 0 };
        let square = move_gen.square(square);
        let file = &mut self.files[square.col()];
        let before = columns.need(*file);
        file[move_gen.slots[slot].side as usize] ^= 1 << square.row();
        columns.need(*file).wrapping_sub(before)
    }

    /// Adds the dearest bound to `need`, and gives the plies and the moves still to come.
    fn sharpen(&mut self, mut need: MoveBound, squares: &[u8], mailbox: &Mailbox, ply: u32) -> (u32, u32) {
        let rule = self.heuristic.move_gen.rule;
        if let Some(columns) = &self.heuristic.columns {
            let plies = columns.plies_left(self.files.iter().copied(), rule, ply);
            return (need.plies(rule, ply).max(plies), need.total.max(plies));
        }
        if let Some(direct_moves) = &self.heuristic.direct_moves {
            need = direct_moves.sharpen(need, squares, mailbox, &mut self.deadlock_scratch);
        }
        (need.plies(rule, ply), need.total)
    }
}

/// Moves that every line from a position to the goal has at the least.
#[derive(Clone, Copy, Debug, Default)]
struct MoveBound {
    /// White's and black's.
    sides: [u32; 2],
    /// Of both together: at least the sum of the two.
    total: u32,
}

impl MoveBound {
    fn add(&mut self, side: Side, moves: u32) {
        self.sides[side as usize] += moves;
        self.total += moves;
    }

    fn remove(&mut self, side: Side, moves: u32) {
        self.sides[side as usize] -= moves;
        self.total -= moves;
    }

    /// What both say together.
    fn max(self, other: Self) -> Self {
        let sides = [0, 1].map(|side| self.sides[side].max(other.sides[side]));
        Self { sides, total: self.total.max(other.total).max(sides[0] + sides[1]) }
    }

    /// The fewest further plies after `ply` that give each side turns enough.
    #[inline]
    fn plies(self, rule: Rule, ply: u32) -> u32 {
        let next = Side::to_play_after(ply);
        let [first, second] = [next, next.other()].map(|side| 2 * self.sides[side as usize]);
        if rule == Rule::Free { self.total } else { self.total.max(first.saturating_sub(1)).max(second) }
    }
}

/// A position of a part.
pub(crate) type PatternPieces = PieceList<2>;

/// The positions that a part can pass on a line of at most `reach` moves of its own, and some more.
#[derive(Default)]
pub(crate) struct PatternDb {
    /// The part's slots in the whole puzzle.
    pub(crate) slots: Vec<usize>,
    /// `None` until there is a table.
    pub(crate) reach: Option<u32>,
    /// No such line has fewer moves left.
    pub(crate) moves_left: FxHashMap<PatternPieces, u16>,
}

impl PatternDb {
    /// More than any line has, for a position outside the pattern database.
    const OUTSIDE: u32 = 1 << 16;

    #[inline]
    pub(super) fn moves_left(&self, squares: &[u8]) -> u32 {
        let piece_list = PieceList::new(self.slots.iter().map(|&slot| squares[slot]));
        self.moves_left.get(&piece_list).map_or(Self::OUTSIDE, |&moves| moves.into())
    }
}
