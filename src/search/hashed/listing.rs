//! A search's configurations in the order of lists: by their occupied squares, then white's, then the pieces' sorts.

use rayon::prelude::*;

use super::codec::StateCodec;
use super::hash_bfs::HashBfs;
use crate::error::{Error, Result};
use crate::puzzle::{ListedPosition, Puzzle, Side};
use crate::search::ListKind;
use crate::system::control::Context;

/// It does not look at the stop, which may be just the end of a time slice. Whoever takes the list can end it.
pub(super) fn list(
    puzzle: &Puzzle,
    codec: &StateCodec,
    hash_bfs: &HashBfs,
    kind: ListKind,
    context: &Context,
) -> Result<()> {
    let take = |ply, turn: u32, key: &[u64]| {
        let to_play = puzzle.rule().to_play_after(turn);
        (context.list)(&ListedPosition { ply, to_play, position: codec.position(key) })
    };
    let ply = match kind {
        ListKind::Farthest => hash_bfs.ply() - u32::from(hash_bfs.frontier() == 0),
        ListKind::Ply(ply) if ply > hash_bfs.ply() => return Ok(()),
        ListKind::Ply(ply) => ply,
        ListKind::Unreachable => {
            for turn in 0..puzzle.rule().turns() {
                let far = 2 * hash_bfs.ply() + turn;
                let visit = |key: &[u64]| if hash_bfs.reaches(key, far) { Ok(true) } else { take(None, turn, key) };
                if !each_arrangement(codec, &codec.pack(puzzle.start()), visit)? {
                    break;
                }
            }
            return Ok(());
        }
    };
    let bytes_each = 80 + 6 * puzzle.start().pieces().count() as u64;
    let needed = hash_bfs.bytes() + hash_bfs.counts[ply as usize] * bytes_each;
    if needed > context.memory {
        return Err(Error::over_budget(needed, context.memory));
    }
    let mut keys: Vec<&[u64]> = hash_bfs.level(ply).collect();
    keys.par_sort_by_cached_key(|key| place_in_order(codec, key));
    for key in keys {
        if !take(Some(ply), ply, key)? {
            break;
        }
    }
    Ok(())
}

/// The slots of each side, and their codes.
fn by_side(codec: &StateCodec, key: &[u64]) -> [(Vec<u16>, Vec<u8>); 2] {
    let mut sides: [(Vec<u16>, Vec<u8>); 2] = Default::default();
    codec.each_piece(key, |slot, code| {
        let (slots, codes) = &mut sides[codec.sort(code).side as usize];
        slots.push(slot as u16);
        codes.push(code);
    });
    sides
}

/// Sets of one size compare as binary numbers do if their members are listed from the highest.
fn place_in_order(codec: &StateCodec, key: &[u64]) -> Box<[u16]> {
    let [(white, white_codes), (black, black_codes)] = by_side(codec, key);
    let mut occupied = [&white[..], &black[..]].concat();
    occupied.sort_unstable();
    let codes = white_codes.into_iter().chain(black_codes).map(u16::from);
    occupied.into_iter().rev().chain(white.into_iter().rev()).chain(codes).collect()
}

/// Visits every way to set out the pieces of `sample`, in order, for as long as `visit` says so. Says whether it did.
fn each_arrangement(codec: &StateCodec, sample: &[u64], mut visit: impl FnMut(&[u64]) -> Result<bool>) -> Result<bool> {
    let mut codes = by_side(codec, sample).map(|(_, codes)| codes);
    codes.iter_mut().for_each(|codes| codes.sort_unstable());
    let pieces = codes[0].len() + codes[1].len();
    let (mut occupied, mut white): (Vec<usize>, Vec<usize>) = ((0..pieces).collect(), (0..codes[0].len()).collect());
    loop {
        let mut remaining = codes.each_ref().map(|codes| codes.iter().copied());
        let side = |place| if white.binary_search(&place).is_ok() { Side::White } else { Side::Black };
        let placed = (0..pieces).filter_map(|place| Some((occupied[place], remaining[side(place) as usize].next()?)));
        if !visit(&codec.key_of(placed))? {
            return Ok(false);
        }
        // An odometer: each wheel that runs out goes back to its beginning.
        let has_next = next_order(&mut codes[1])
            || next_order(&mut codes[0])
            || next_subset(&mut white, pieces)
            || next_subset(&mut occupied, codec.slots());
        if !has_next {
            return Ok(true);
        }
    }
}

fn next_order(codes: &mut [u8]) -> bool {
    let pivot = codes.windows(2).rposition(|pair| pair[0] < pair[1]);
    if let Some(pivot) = pivot {
        let larger = codes.iter().rposition(|&code| code > codes[pivot]).unwrap_or(pivot);
        codes.swap(pivot, larger);
    }
    codes[pivot.map_or(0, |pivot| pivot + 1)..].reverse();
    pivot.is_some()
}

fn next_subset(members: &mut [usize], things: usize) -> bool {
    for at in 0..members.len() {
        if members[at] + 1 < members.get(at + 1).copied().unwrap_or(things) {
            members[at] += 1;
            return true;
        }
        members[at] = at;
    }
    false
}
