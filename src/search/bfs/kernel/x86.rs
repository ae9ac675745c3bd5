//! The kernels for x86-64 processors with more than the base instruction set.

#![expect(unsafe_code, reason = "instructions that the processor is first checked for")]

use std::arch::x86_64::*;

use super::rows::{ByRuns, Squeezer};
use super::vector::RowVector;
use super::*;

/// Private, so that only the kernels below, which check for BMI2, can use it.
struct Pext;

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

/// Private, so that only the kernels below, which check for AVX2, can use it.
#[derive(Clone, Copy)]
struct Ymm(__m256i);

macro_rules! by_instruction {
    ($($method:ident($this:ident $(, $argument:ident: $kind:ty)?) -> $result:ty = $body:expr;)*) => {
        $(#[inline(always)]
        fn $method($this $(, $argument: $kind)?) -> $result {
            // SAFETY: Only kernels that were checked for AVX2 get here.
            unsafe { $body }
        })*
    };
}

impl RowVector for Ymm {
    by_instruction! {
        and(self, other: Self) -> Self = Self(_mm256_and_si256(self.0, other.0));
        or(self, other: Self) -> Self = Self(_mm256_or_si256(self.0, other.0));
        xor(self, other: Self) -> Self = Self(_mm256_xor_si256(self.0, other.0));
        up(self, distance: u32) -> Self = Self(_mm256_sll_epi64(self.0, _mm_cvtsi32_si128(distance as i32)));
        down(self, distance: u32) -> Self = Self(_mm256_srl_epi64(self.0, _mm_cvtsi32_si128(distance as i32)));
        is_zero(self) -> bool = _mm256_testz_si256(self.0, self.0) == 1;
    }

    #[inline(always)]
    fn load(words: &[u64; 4]) -> Self {
        Self(bytemuck::cast(*words))
    }

    #[inline(always)]
    fn words(self) -> [u64; 4] {
        bytemuck::cast(self.0)
    }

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

/// The kernel compiled with these features, if the processor has them all.
macro_rules! with_features {
    ($name:expr, $squeezer:ty, $($feature:tt),*) => {{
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
        is_detected.then_some(each_loop!(compile($name, wrap), Ymm, $squeezer))
    }};
}

pub(super) fn kernel(name: Kernel) -> Option<CompiledKernel> {
    match name {
        Kernel::Avx512 => {
            with_features!(name, Pext, "avx512f", "avx512vl", "avx512vpopcntdq", "bmi1", "bmi2", "popcnt")
        }
        Kernel::Bmi2 => with_features!(name, Pext, "avx2", "bmi1", "bmi2", "popcnt"),
        Kernel::Avx2 => with_features!(name, ByRuns, "avx2", "bmi1", "bmi2", "popcnt"),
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
