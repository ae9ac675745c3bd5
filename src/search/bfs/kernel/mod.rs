//! The hot loops, compiled once for each instruction set and chosen at run time.
//!
//! The loops are generic and always inlined, so that each kernel gets its own copy with its own instructions.

mod blocks;
mod compiled;
mod moves;
mod permute;
mod portable;
pub(super) mod rows;
#[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "only AVX-512 shuffles"))]
mod shuffle;
mod sieve;
#[cfg(test)]
pub(super) mod tests;
#[cfg(target_arch = "x86_64")]
mod vbmi;
mod vector;

#[cfg(target_arch = "x86_64")]
mod x86;

pub(super) use blocks::{Chunk, Pair, STACK_ROWS, count_ones, has};
pub(crate) use compiled::CompiledKernel;
pub use compiled::Kernel;
pub(super) use moves::relocate_scratch;
pub(super) use sieve::Sieve;
#[cfg(target_arch = "x86_64")]
pub(super) use x86::prefetch;

/// Only x86-64 has a stable way to ask for it.
#[cfg(not(target_arch = "x86_64"))]
pub(super) fn prefetch<T>(_: &[T]) {}
