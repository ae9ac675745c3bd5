//! Beam search: ply by ply, keeping only the positions that seem nearest the goal. It finds lines cheaply.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::budget::{Budget, table_bytes};
use super::expand::Quest;
use crate::error::Result;
use crate::puzzle::Move;
use crate::puzzle::answer::Length;
use crate::solvers::bound::arena::{Arena, MAX_SQUARES, Spots};
use crate::solvers::bound::terrain::Troop;

/// Which of two positions with the same score a beam keeps. Neither taste suits every puzzle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Taste {
    /// The one with more pieces on their targets. It finds the queens' lines ten times sooner than chance does.
    Finishing,
    /// The one with fewer pieces on the targets of others. It does as much for knights on wide boards.
    Clearing,
}

impl Taste {
    /// For each troop and square, whether a piece there counts against a position.
    fn dislikes(self, arena: &Arena) -> Vec<[bool; MAX_SQUARES]> {
        let mut is_target = [false; MAX_SQUARES];
        arena.troops.iter().flat_map(|troop| &troop.targets).for_each(|&at| is_target[arena.board.index(at)] = true);
        let of_troop = |troop: &Troop| {
            let mut dislikes = if self == Self::Clearing { is_target } else { [true; MAX_SQUARES] };
            troop.targets.iter().for_each(|&at| dislikes[arena.board.index(at)] = false);
            dislikes
        };
        arena.troops.iter().map(of_troop).collect()
    }
}

pub(super) struct Beam<'a> {
    pub(super) taste: Taste,
    pub(super) quest: Quest<'a>,
    pub(super) length: Length,
    /// The most positions kept of one ply.
    pub(super) width: usize,
    /// The most positions kept in all.
    pub(super) positions: usize,
}

pub(super) struct Catch {
    pub(super) line: Option<Vec<Move>>,
    /// No position was dropped for want of width. So the line is a shortest one, or none ends in time.
    pub(super) is_complete: bool,
    pub(super) has_pruned: bool,
    pub(super) expanded: usize,
}

/// A position under its rank: the score, the pieces that the taste dislikes, and a hash that stands in for chance.
type Ranked<const N: usize> = (u64, Spots<N>);

impl Beam<'_> {
    pub(super) fn run<const N: usize>(&self, budget: &mut Budget) -> Result<Catch> {
        let arena = &self.quest.guide.arena;
        let dislikes = self.taste.dislikes(arena);
        let turn = |ply: u32| (ply % arena.rule.turns()) as usize;
        let mut layer = vec![arena.start::<N>()];
        // For each turn, the ply at which a position was kept.
        let mut kept = [FxHashMap::from_iter([(layer[0], 0)]), FxHashMap::default()];
        let mut catch = Catch { line: None, is_complete: true, has_pruned: false, expanded: 0 };
        for ply in 0.. {
            if let Some(&goal) = layer.iter().find(|spots| self.length.admits(ply) && arena.is_goal(spots)) {
                catch.line = Some(arena.trace(goal, ply, |ply, spots| kept[turn(ply)].get(spots) == Some(&ply)));
                break;
            }
            if layer.is_empty() {
                break;
            }
            if ply == self.quest.end {
                catch.has_pruned = true;
                break;
            }
            catch.expanded += layer.len();
            if catch.expanded > self.positions {
                catch.is_complete = false;
                break;
            }
            budget.check_room(table_bytes::<(Spots<N>, u32)>(catch.expanded) * 4 / 3)?;
            layer = self.next(&layer, ply, &kept[turn(ply + 1)], &dislikes, &mut catch, budget)?;
            kept[turn(ply + 1)].extend(layer.iter().map(|&spots| (spots, ply + 1)));
        }
        Ok(catch)
    }

    /// The best-ranked new children of a layer.
    fn next<const N: usize>(
        &self,
        layer: &[Spots<N>],
        ply: u32,
        kept: &FxHashMap<Spots<N>, u32>,
        dislikes: &[[bool; MAX_SQUARES]],
        catch: &mut Catch,
        budget: &mut Budget,
    ) -> Result<Vec<Spots<N>>> {
        let (mut best, slots) = (Vec::<Ranked<N>>::new(), &self.quest.guide.arena.slots);
        for parents in layer.chunks(self.quest.batch::<Ranked<N>>(budget)) {
            // One position too many is held, to tell whether any is dropped.
            let worst = best.get(self.width).map_or(u64::MAX, |&(rank, _)| rank);
            catch.has_pruned |= self.quest.expand(parents, ply, budget, &mut best, |child, score| {
                let disliked =
                    slots.iter().zip(child.squares()).filter(|&(slot, &at)| dislikes[slot.troop][usize::from(at)]);
                let chance = xxh3_64_with_seed(child.squares(), self.width as u64) >> 32;
                let rank = u64::from(score) << 40 | (disliked.count() as u64) << 32 | chance;
                (rank <= worst && !kept.contains_key(&child)).then_some((rank, child))
            })?;
            best.par_sort_unstable();
            best.dedup();
            best.truncate(self.width + 1);
        }
        catch.is_complete &= best.len() <= self.width;
        // The deadlock bound may score one position in two ways.
        let mut next: Vec<_> = best.into_iter().take(self.width).map(|(_, spots)| spots).collect();
        next.sort_unstable();
        next.dedup();
        Ok(next)
    }
}
