//! A kernel is one copy of each loop. Each processor gets the fastest that it runs.

use std::fmt;

use super::blocks::{Chunk, Pair};
use super::rows::RowLoops;
use super::sieve::Sieve;
use super::{portable, shuffle, vector};
use crate::error::{Error, Result};

/// The instructions that the bit-array search uses, fastest first. No result depends on them.
///
/// ```
/// use rookswap::{Kernel, Puzzle, Rule, Search};
///
/// let puzzle = Puzzle::rook_swap("4x4".parse()?, Rule::Free)?;
/// let [portable, fastest] = [Kernel::Portable, Kernel::fastest()].map(|kernel| Search::new().kernel(kernel));
/// assert_eq!(portable.threads(1).census(&puzzle)?, fastest.census(&puzzle)?);
/// # Ok::<(), rookswap::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Kernel {
    /// AVX-512 with its byte shuffles
    Avx512,
    /// AVX2 and pext
    Bmi2,
    /// AVX2 without pext, which is slow on AMD before Zen 3
    Avx2,
    /// Any processor
    Portable,
}

impl Kernel {
    /// The fastest that this processor runs.
    pub fn fastest() -> Self {
        CompiledKernel::best().name()
    }

    pub(crate) const ALL: [Self; 4] = [Self::Avx512, Self::Bmi2, Self::Avx2, Self::Portable];

    pub(crate) fn uses_pext(self) -> bool {
        matches!(self, Self::Avx512 | Self::Bmi2)
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Avx512 => "avx512",
            Self::Bmi2 => "bmi2",
            Self::Avx2 => "avx2",
            Self::Portable => "portable",
        })
    }
}

type Slide = fn(&[u64], &[Pair], &[u64], &mut [u64]);
type Sift = fn(&[Pair], &[u64], &[u64], &mut [Pair]) -> usize;
type Merge = fn(&[u64], &mut [u64], &mut Chunk<&mut [u64]>) -> u64;
type Relocate = fn((&Sieve, &Sieve), &[Pair], &[u64], &mut [u64], &mut [u64]);
type Permute = fn(&[u32], &[Pair], &mut [u64], &mut [u64], &mut [u64]);

/// The functions of `moves`, `permute` and `blocks`, for a processor that is known to run them.
#[derive(Clone, Copy)]
pub(crate) struct CompiledKernel {
    pub(super) name: Kernel,
    pub(crate) slide: Slide,
    pub(crate) relocate: Relocate,
    pub(crate) sift: Sift,
    pub(crate) merge: Merge,
    pub(crate) permute: Permute,
    pub(crate) holds_opposites: fn(usize, usize, &Chunk<&mut [u64]>) -> bool,
    pub(crate) ones: fn(&[u64]) -> u64,
    pub(crate) prefetch: fn(&[u64]),
    pub(crate) rows: RowLoops,
}

/// Builds a kernel, with `$wrap` making each loop into a function.
macro_rules! compile {
    ($name:expr, $vectors:ty, $bits:ty, $squeezer:ty, $wrap:ident) => {{
        use $crate::search::bfs::kernel::rows::{self, Feed, Packed, PackedSize, Quad, BitRow, RowLoops, RowCursor, Tile};
        use $crate::search::bfs::kernel::{Chunk, Pair, blocks, moves, permute};
        type Four = <$vectors as $crate::search::bfs::kernel::vector::Vectors>::Four;
        CompiledKernel {
            name: $name,
            slide: $wrap!(slide, moves::slide::<$vectors>, (a, b, c, d)
                (a: &[u64], b: &[Pair], c: &[u64], d: &mut [u64]) -> ()),
            relocate: $wrap!(relocate, moves::relocate::<$vectors, $bits>, (a, b, c, d, e)
                (a: (&Sieve, &Sieve), b: &[Pair], c: &[u64], d: &mut [u64], e: &mut [u64]) -> ()),
            sift: $wrap!(sift, moves::sift, (a, b, c, d) (a: &[Pair], b: &[u64], c: &[u64], d: &mut [Pair]) -> usize),
            permute: $wrap!(permute, permute::permute::<$vectors>, (a, b, c, d, e)
                (a: &[u32], b: &[Pair], c: &mut [u64], d: &mut [u64], e: &mut [u64]) -> ()),
            merge: $wrap!(merge, blocks::merge::<$vectors>, (a, b, c)
                (a: &[u64], b: &mut [u64], c: &mut Chunk<&mut [u64]>) -> u64),
            holds_opposites: $wrap!(holds_opposites, blocks::holds_opposites, (a, b, c)
                (a: usize, b: usize, c: &Chunk<&mut [u64]>) -> bool),
            ones: $wrap!(ones, blocks::ones::<$vectors>, (a) (a: &[u64]) -> u64),
            prefetch: $wrap!(prefetch, blocks::prefetch::<$vectors>, (a) (a: &[u64]) -> ()),
            rows: RowLoops {
                play: $wrap!(play, rows::moves::play::<Four>, (a, b, c, d, e)
                    (a: &[RowCursor], b: &[Feed], c: &[BitRow], d: &mut [BitRow], e: usize) -> ()),
                narrow: $wrap!(narrow, rows::tile::narrow::<Four>, (a, b, c, d)
                    (a: &BitRow, b: &[Quad], c: &[BitRow; 64], d: &mut [BitRow]) -> ()),
                gather: $wrap!(gather, rows::tile::gather::<Four>, (a, b, c) (a: &[BitRow], b: &[u16], c: &mut [BitRow]) -> ()),
                scatter: $wrap!(scatter, rows::tile::scatter::<Four>, (a, b, c) (a: &[BitRow], b: &[u16], c: &mut [BitRow]) -> ()),
                transpose: $wrap!(transpose, rows::tile::transpose::<Four>, (a) (a: &mut Tile) -> ()),
                pack: $wrap!(pack, rows::packing::pack::<Four, $squeezer>, (a, b, c, d)
                    (a: &mut [BitRow], b: &Tile, c: bool, d: &mut Packed) -> PackedSize),
                unpack: $wrap!(unpack, rows::packing::unpack::<Four, $squeezer>, (a, b) (a: &[u8], b: &mut Tile) -> ()),
            },
        }
    }};
}
pub(super) use compile;

impl CompiledKernel {
    pub(crate) fn name(&self) -> Kernel {
        self.name
    }

    /// The most that the sieves of this many pieces take, with what this kernel adds to them.
    pub(crate) fn sieve_bytes(&self, pieces: usize, stride: usize) -> u128 {
        let shuffles =
            if self.name == Kernel::Avx512 { 2 * pieces * pieces * shuffle::Shuffle::bytes(stride) } else { 0 };
        Sieve::bytes(pieces, stride, self.needs_networks()) + shuffles as u128
    }

    /// Whether its sieves must carry networks.
    pub(crate) fn needs_networks(&self) -> bool {
        !self.name.uses_pext()
    }

    pub(crate) fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        for name in Kernel::ALL.into_iter().filter(|name| !(name.uses_pext() && super::x86::pext_is_slow())) {
            if let Some(kernel) = super::x86::kernel(name) {
                return kernel;
            }
        }
        Self::portable()
    }

    pub(crate) fn named(name: Kernel) -> Result<Self> {
        #[cfg(target_arch = "x86_64")]
        if let Some(kernel) = super::x86::kernel(name) {
            return Ok(kernel);
        }
        let portable = (name == Kernel::Portable).then(Self::portable);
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
        compile!(Kernel::Portable, vector::Baseline, portable::Shifts, super::rows::row::ByRuns, as_it_is)
    }
}
