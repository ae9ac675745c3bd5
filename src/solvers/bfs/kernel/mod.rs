//! The hot loops, compiled once for each instruction set and chosen at run time.
//!
//! The loops are generic and always inlined, so that each kernel gets its own copy with its own instructions.

mod blocks;
mod moves;
mod portable;
#[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "only AVX-512 shuffles"))]
mod shuffle;
mod sieve;
#[cfg(test)]
mod tests;
mod tiles;
#[cfg(target_arch = "x86_64")]
mod vbmi;
mod vector;
mod workbench;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::fmt;

pub(super) use moves::relocate_scratch;
pub(super) use sieve::Sieve;
pub use workbench::Workbench;

use super::chunk::Chunk;
use crate::error::{Error, Result};

/// Blocks that `permute` takes at once: one for each bit of a word.
pub(super) const TILE_ROWS: usize = 64;

/// A block of the target chunk, and the block of a source chunk that feeds it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pair {
    pub(super) target: u16,
    pub(super) source: u16,
}

/// Fastest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum KernelName {
    /// AVX-512 with its byte shuffles
    Avx512,
    /// AVX2 and pext
    Bmi2,
    /// AVX2 without pext, which is slow on AMD before Zen 3
    Avx2,
    /// Any processor
    Portable,
}

impl KernelName {
    pub(crate) const ALL: [Self; 4] = [Self::Avx512, Self::Bmi2, Self::Avx2, Self::Portable];

    fn uses_pext(self) -> bool {
        matches!(self, Self::Avx512 | Self::Bmi2)
    }
}

impl fmt::Display for KernelName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

type Slide = fn(&[u64], &[Pair], &[u64], &mut [u64]);
type Sift = fn(&[Pair], &[u64], &[u64], &mut [Pair]) -> usize;
type Merge = fn(&[u64], &mut [u64], &mut Chunk<&mut [u64]>) -> u64;
type Relocate = fn((&Sieve, &Sieve), &[Pair], &[u64], &mut [u64], &mut [u64]);
type Permute = fn(&[u32], &[Pair], &mut [u64], &mut [u64], &mut [u64]);

/// The functions of `moves`, `tiles` and `blocks`, for a processor that is known to run them.
#[derive(Clone, Copy)]
pub(crate) struct Kernel {
    name: KernelName,
    pub(super) slide: Slide,
    pub(super) relocate: Relocate,
    pub(super) sift: Sift,
    pub(super) merge: Merge,
    pub(super) permute: Permute,
    pub(super) holds_opposites: fn(usize, usize, &Chunk<&mut [u64]>) -> bool,
    pub(super) ones: fn(&[u64]) -> u64,
    pub(super) prefetch: fn(&[u64]),
}

/// Builds a kernel, with `$wrap` making each loop into a function.
macro_rules! compile {
    ($name:expr, $vectors:ty, $bits:ty, $wrap:ident) => {{
        use $crate::solvers::bfs::chunk::Chunk;
        use $crate::solvers::bfs::kernel::{Pair, blocks, moves, tiles};
        Kernel {
            name: $name,
            slide: $wrap!(slide, moves::slide::<$vectors>, (a, b, c, d)
                (a: &[u64], b: &[Pair], c: &[u64], d: &mut [u64]) -> ()),
            relocate: $wrap!(relocate, moves::relocate::<$vectors, $bits>, (a, b, c, d, e)
                (a: (&Sieve, &Sieve), b: &[Pair], c: &[u64], d: &mut [u64], e: &mut [u64]) -> ()),
            sift: $wrap!(sift, moves::sift, (a, b, c, d) (a: &[Pair], b: &[u64], c: &[u64], d: &mut [Pair]) -> usize),
            permute: $wrap!(permute, tiles::permute::<$vectors>, (a, b, c, d, e)
                (a: &[u32], b: &[Pair], c: &mut [u64], d: &mut [u64], e: &mut [u64]) -> ()),
            merge: $wrap!(merge, blocks::merge::<$vectors>, (a, b, c)
                (a: &[u64], b: &mut [u64], c: &mut Chunk<&mut [u64]>) -> u64),
            holds_opposites: $wrap!(holds_opposites, blocks::holds_opposites, (a, b, c)
                (a: usize, b: usize, c: &Chunk<&mut [u64]>) -> bool),
            ones: $wrap!(ones, blocks::ones::<$vectors>, (a) (a: &[u64]) -> u64),
            prefetch: $wrap!(prefetch, blocks::prefetch::<$vectors>, (a) (a: &[u64]) -> ()),
        }
    }};
}
#[cfg(target_arch = "x86_64")]
use compile;

impl Kernel {
    pub(crate) fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        for name in KernelName::ALL.into_iter().filter(|name| !(name.uses_pext() && x86::pext_is_slow())) {
            if let Some(kernel) = x86::kernel(name) {
                return kernel;
            }
        }
        Self::portable()
    }

    pub(crate) fn named(name: KernelName) -> Result<Self> {
        #[cfg(target_arch = "x86_64")]
        if let Some(kernel) = x86::kernel(name) {
            return Ok(kernel);
        }
        let portable = (name == KernelName::Portable).then(Self::portable);
        portable.ok_or_else(|| Error::input(format!("this processor cannot run the {name} kernel")))
    }

    pub(crate) fn portable() -> Self {
        macro_rules! as_it_is {
            ($label:ident, $function:path, $arguments:tt $parameters:tt -> $result:ty) => {{
                fn $label $parameters -> $result {
                    $function $arguments
                }
                $label
            }};
        }
        compile!(KernelName::Portable, vector::Baseline, portable::Shifts, as_it_is)
    }

    pub(crate) fn name(&self) -> KernelName {
        self.name
    }

    /// The most that the sieves of this many pieces take, with what this kernel adds to them.
    pub(super) fn sieve_bytes(&self, pieces: usize, stride: usize) -> u128 {
        let shuffles =
            if self.name == KernelName::Avx512 { 2 * pieces * pieces * shuffle::Shuffle::bytes(stride) } else { 0 };
        Sieve::bytes(pieces, stride, self.needs_networks()) + shuffles as u128
    }

    /// Whether its sieves must carry networks.
    pub(super) fn needs_networks(&self) -> bool {
        !self.name.uses_pext()
    }
}
