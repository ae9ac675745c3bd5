//! What the symmetries of the board do to the colourings of a block.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::index::BlockIndex;
use super::shape::BlockShape;
use crate::ranking::binomial;
use crate::ranking::subsets::{self, first, members};
use crate::search::bfs::kernel::{Pair, STACK_ROWS};
use crate::search::bfs::masks::MaskGraph;

type Permutation = OnceLock<Box<[u32]>>;

/// Permutations are built when first needed. Those that involve the mirror depend on a block's row breaks.
pub(super) struct Reflections {
    mirror_stacks: Vec<Permutation>,
    flips: Vec<Permutation>,
    half_turn: Permutation,
    /// For each low count, the blocks and their mirror images, in groups that have the same row breaks.
    pub(super) mirror_groups: Vec<Vec<Vec<Pair>>>,
}

impl Reflections {
    pub(super) fn new(index: &BlockIndex) -> Self {
        let BlockIndex { masks, shape, .. } = index;
        let slots = || (0..Self::slots(shape)).map(|_| OnceLock::new()).collect();
        let groups = |low_count| {
            let mut groups: BTreeMap<u64, Vec<Pair>> = BTreeMap::new();
            for (&low, target) in index.lows(low_count).iter().zip(0..) {
                let source = index.block(masks.mirrored(low.into()));
                groups.entry(masks.row_breaks(low.into())).or_default().push(Pair { target, source });
            }
            groups.into_values().collect()
        };
        let mirror_groups = if shape.params.folded { (0..=shape.pieces).map(groups).collect() } else { Vec::new() };
        Self { mirror_stacks: slots(), flips: slots(), half_turn: OnceLock::new(), mirror_groups }
    }

    fn slots(shape: &BlockShape) -> usize {
        if shape.params.folded { 1 << (shape.pieces - 1) } else { 0 }
    }

    /// The most that a search allocates here.
    pub(super) fn bytes(masks: &MaskGraph, shape: &BlockShape, half_depth: bool) -> u128 {
        let row_breaks: u64 = (0..masks.row_ends.len()).map(|breaks| binomial(shape.pieces - 1, breaks)).sum();
        let tables = if shape.params.folded { u128::from(row_breaks) << u32::from(half_depth) } else { 0 };
        (tables + u128::from(half_depth)) * shape.stride as u128 * 64 * 4
            + (2 * Self::slots(shape) * size_of::<Permutation>()) as u128
    }

    /// The mirror as a permutation of the words of a transposed stack.
    pub(super) fn mirror_stack(&self, index: &BlockIndex, occupied: u64) -> &[u32] {
        let (breaks, stride) = (index.masks.row_breaks(occupied), index.shape.stride);
        self.mirror_stacks[breaks as usize].get_or_init(|| {
            let word = |colouring: usize| colouring % STACK_ROWS * stride + colouring / STACK_ROWS;
            let mut table: Box<[u32]> = (0..(STACK_ROWS * stride) as u32).collect();
            let images = permutation(&index.masks, |colouring| mirror(colouring, breaks, index.shape.pieces));
            for (colouring, &image) in images.iter().enumerate() {
                table[word(colouring)] = word(image as usize) as u32;
            }
            table
        })
    }

    /// Where each colouring of a block goes when the board is flipped top to bottom.
    pub(super) fn flip(&self, masks: &MaskGraph, occupied: u64) -> &[u32] {
        let (breaks, pieces) = (masks.row_breaks(occupied), masks.pieces);
        self.flips[breaks as usize]
            .get_or_init(|| permutation(masks, |colouring| reverse(mirror(colouring, breaks, pieces), pieces)))
    }

    /// Where each colouring of any block goes under a half turn.
    pub(super) fn half_turn(&self, masks: &MaskGraph) -> &[u32] {
        self.half_turn.get_or_init(|| permutation(masks, |colouring| reverse(colouring, masks.pieces)))
    }
}

fn permutation(masks: &MaskGraph, image: impl Fn(u64) -> u64) -> Box<[u32]> {
    subsets::all(masks.pieces, masks.white).map(|colouring| subsets::rank(image(colouring)) as u32).collect()
}

fn reverse(colouring: u64, pieces: usize) -> u64 {
    colouring.reverse_bits() >> (64 - pieces)
}

/// Reverses the pieces of each row.
fn mirror(colouring: u64, row_breaks: u64, pieces: usize) -> u64 {
    let (mut image, mut start) = (0, 0);
    for last in members(row_breaks).chain([pieces - 1]) {
        let count = last + 1 - start;
        image |= reverse(colouring >> start & first(count), count) << start;
        start = last + 1;
    }
    image
}
