//! The kernels for x86-64 processors with more than the base instruction set.

#![expect(unsafe_code, reason = "instructions that the processor is first checked for")]

use std::arch::x86_64::*;

use super::moves::Bits;
use super::rows::{ByRuns, RowVector, Squeezer};
use super::shuffle::Shuffle;
use super::sieve::Shifts;
use super::vector::{Twice, Vectors, WordVector};
use super::*;

/// Private, so that only the kernels below, which check for BMI2, can use it.
struct Pext;

impl Bits for Pext {
    const IS_ONE_INSTRUCTION: bool = true;

    #[inline(always)]
    fn pack<V: WordVector<N>, const N: usize>(mut words: [u64; N], mask: u64, _: &Sieve, _: usize) -> [u64; N] {
        for word in &mut words {
            *word = <Self as Squeezer>::pack(*word, mask);
        }
        words
    }

    #[inline(always)]
    fn spread<V: WordVector<N>, const N: usize>(mut words: [u64; N], mask: u64, _: &Sieve, _: usize) -> [u64; N] {
        for word in &mut words {
            *word = <Self as Squeezer>::spread(*word, mask);
        }
        words
    }
}

impl Squeezer for Pext {
    #[inline(always)]
    fn pack(word: u64, mask: u64) -> u64 {
        // SAFETY: Only kernels that were checked for BMI2 get here.
        unsafe { _pext_u64(word, mask) }
    }

    #[inline(always)]
    fn spread(word: u64, mask: u64) -> u64 {
        // SAFETY: Only kernels that were checked for BMI2 get here.
        unsafe { _pdep_u64(word, mask) }
    }
}

/// Implements [`WordVector`] for a private type, which only the kernels that check for its instructions can use.
macro_rules! vector {
    ($name:ident($register:ty; $words:literal), $($method:ident($this:ident $(, $argument:ident: $kind:ty)?) -> $result:ty = $body:expr;)*) => {
        #[derive(Clone, Copy)]
        struct $name($register);

        impl WordVector<$words> for $name {
            #[inline(always)]
            fn load(words: &[u64; $words]) -> Self {
                Self(bytemuck::cast(*words))
            }
            // These shifts give zero for a distance of 64.
            #[inline(always)]
            fn up_or_out(self, distance: u32) -> Self {
                self.up(distance)
            }
            #[inline(always)]
            fn down_or_out(self, distance: u32) -> Self {
                self.down(distance)
            }
            #[inline(always)]
            fn words(self) -> [u64; $words] {
                bytemuck::cast(self.0)
            }
            $(
                #[inline(always)]
                fn $method($this $(, $argument: $kind)?) -> $result {
                    // SAFETY: Only kernels that were checked for this type's instructions get here.
                    unsafe { $body }
                }
            )*
        }
    };
}

vector!(Ymm(__m256i; 4),
    and(self, other: Self) -> Self = Self(_mm256_and_si256(self.0, other.0));
    or(self, other: Self) -> Self = Self(_mm256_or_si256(self.0, other.0));
    xor(self, other: Self) -> Self = Self(_mm256_xor_si256(self.0, other.0));
    up(self, distance: u32) -> Self = Self(_mm256_sll_epi64(self.0, _mm_cvtsi32_si128(distance as i32)));
    down(self, distance: u32) -> Self = Self(_mm256_srl_epi64(self.0, _mm_cvtsi32_si128(distance as i32)));
    is_zero(self) -> bool = _mm256_testz_si256(self.0, self.0) == 1;
);

vector!(Zmm(__m512i; 8),
    and(self, other: Self) -> Self = Self(_mm512_and_si512(self.0, other.0));
    or(self, other: Self) -> Self = Self(_mm512_or_si512(self.0, other.0));
    xor(self, other: Self) -> Self = Self(_mm512_xor_si512(self.0, other.0));
    up(self, distance: u32) -> Self = Self(_mm512_sll_epi64(self.0, _mm_cvtsi32_si128(distance as i32)));
    down(self, distance: u32) -> Self = Self(_mm512_srl_epi64(self.0, _mm_cvtsi32_si128(distance as i32)));
    is_zero(self) -> bool = _mm512_test_epi64_mask(self.0, self.0) == 0;
    ones(self) -> u64 = _mm512_reduce_add_epi64(_mm512_popcnt_epi64(self.0)) as u64;
);

impl RowVector for Ymm {
    #[inline(always)]
    fn cross([Self(a), Self(b), Self(c), Self(d)]: [Self; 4]) -> [Self; 4] {
        // SAFETY: Only kernels that were checked for AVX2 get here.
        unsafe {
            let (ab_even, ab_odd) = (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
            let (cd_even, cd_odd) = (_mm256_unpacklo_epi64(c, d), _mm256_unpackhi_epi64(c, d));
            [
                Self(_mm256_permute2x128_si256::<0x20>(ab_even, cd_even)),
                Self(_mm256_permute2x128_si256::<0x20>(ab_odd, cd_odd)),
                Self(_mm256_permute2x128_si256::<0x31>(ab_even, cd_even)),
                Self(_mm256_permute2x128_si256::<0x31>(ab_odd, cd_odd)),
            ]
        }
    }
}

/// Starts to fetch something into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T]) {
    for offset in (0..size_of_val(items)).step_by(64) {
        // SAFETY: Every x86-64 processor has the instruction, and no address makes it fault.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().cast::<i8>().wrapping_add(offset)) }
    }
}

struct Avx2;

impl Vectors for Avx2 {
    type Four = Ymm;
    type Eight = Twice<Ymm>;

    #[inline(always)]
    fn prefetch(words: &[u64], index: usize) {
        // SAFETY: Every x86-64 processor has the instruction, and no address makes it fault.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(words.as_ptr().wrapping_add(index).cast()) }
    }
}

struct Avx512;

impl Vectors for Avx512 {
    type Four = Ymm;
    type Eight = Zmm;

    #[inline(always)]
    fn try_relocate(sieves: (&Sieve, &Sieve), pairs: &[Pair], source: &[u64], target: &mut [u64]) -> bool {
        let suits = Shuffle::suits(sieves.0.mask.len());
        if suits {
            // SAFETY: Only the kernel that was checked for these four features gets here.
            unsafe { vbmi::relocate(sieves, pairs, source, target) };
        }
        suits
    }

    #[inline(always)]
    fn prefetch(words: &[u64], index: usize) {
        Avx2::prefetch(words, index);
    }
}

/// The kernel compiled with these features, if the processor has them all.
macro_rules! with_features {
    ($name:expr, $vectors:ty, $bits:ty, $squeezer:ty, $($feature:tt),*) => {{
        macro_rules! wrap {
            ($label:ident, $function:path, $arguments:tt $parameters:tt -> $result:ty) => {{
                $(#[target_feature(enable = $feature)])*
                fn $label $parameters -> $result {
                    $function $arguments
                }
                fn checked $parameters -> $result {
                    // SAFETY: The kernel that holds this function is handed out only if each feature was detected.
                    unsafe { $label $arguments }
                }
                checked
            }};
        }
        let is_detected = $(is_x86_feature_detected!($feature))&&*;
        is_detected.then_some(each_loop!(compile($name, wrap), $vectors, $bits, $squeezer))
    }};
}

pub(super) fn kernel(name: Kernel) -> Option<CompiledKernel> {
    match name {
        Kernel::Avx512 => {
            with_features!(
                name,
                Avx512,
                Pext,
                Pext,
                "avx512f",
                "avx512vl",
                "avx512bw",
                "avx512vpopcntdq",
                "avx512vbmi",
                "gfni",
                "bmi1",
                "bmi2",
                "popcnt"
            )
        }
        Kernel::Bmi2 => with_features!(name, Avx2, Pext, Pext, "avx2", "bmi1", "bmi2", "popcnt"),
        Kernel::Avx2 => with_features!(name, Avx2, Shifts, ByRuns, "avx2", "bmi1", "bmi2", "popcnt"),
        Kernel::Portable => None,
    }
}

/// AMD before Zen 3 (family 0x19), and Hygon, run `pext` in microcode, a bit at a time.
pub(super) fn pext_is_slow() -> bool {
    let vendor = __cpuid(0).ebx.to_le_bytes();
    let signature = __cpuid(1).eax;
    let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    [*b"Auth", *b"Hygo"].contains(&vendor) && family < 0x19
}
