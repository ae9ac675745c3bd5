//! Which kernel this processor gets.

use super::compiled::compile;
#[cfg(target_arch = "x86_64")]
use super::x86;
use super::{CompiledKernel, Kernel, Sieve, portable, vector};
use crate::error::{Error, Result};

impl CompiledKernel {
    pub(crate) fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        for name in Kernel::ALL.into_iter().filter(|name| !(name.uses_pext() && x86::pext_is_slow())) {
            if let Some(kernel) = x86::kernel(name) {
                return kernel;
            }
        }
        Self::portable()
    }

    pub(crate) fn named(name: Kernel) -> Result<Self> {
        #[cfg(target_arch = "x86_64")]
        if let Some(kernel) = x86::kernel(name) {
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
