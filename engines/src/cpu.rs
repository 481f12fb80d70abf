//! Instruction sets, chosen at run time.
//!
//! Holding a token proves that the CPU has its instructions. The compiler uses them only in code
//! that is inlined into [`Isa::enter`], and inlining stops in silence at a recursive call or a rayon
//! closure. So each recursive function and each task enters again, with an `#[inline(always)]`
//! closure.
#![allow(unsafe_code)]

use crate::Parameter;

/// The parameter by which every engine with a vector path can be held to its portable twin.
pub(crate) const PORTABLE: Parameter =
    Parameter::new("portable", "off", "use no vector instructions");

/// A token for an instruction set that this CPU has.
pub(crate) trait Isa: Copy + Send + Sync + 'static {
    /// Runs `work`, compiled for this instruction set.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;
}

/// What every CPU has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Isa for Portable {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// AVX2, with BMI1, BMI2, LZCNT and POPCNT.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    pub(crate) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

#[cfg(target_arch = "x86_64")]
impl Isa for Avx2 {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[inline]
        fn scope<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists only if `detect` found every feature that `scope` enables.
        unsafe { scope(work) }
    }
}

/// The instruction set that an engine will run on.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

impl Backend {
    /// The fastest that this CPU has, unless `portable` forbids it.
    pub(crate) fn choose(portable: bool) -> Self {
        match portable {
            #[cfg(target_arch = "x86_64")]
            false => Avx2::detect().map_or(Self::Portable(Portable), Self::Avx2),
            _ => Self::Portable(Portable),
        }
    }
}

/// Evaluates `$work` with `$isa` bound to the token in a [`Backend`], compiling it once for each.
macro_rules! dispatch {
    ($backend:expr, |$isa:ident| $work:expr) => {
        match $backend {
            $crate::cpu::Backend::Portable($isa) => $work,
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Backend::Avx2($isa) => $work,
        }
    };
}
pub(crate) use dispatch;

/// The instruction set that the fast paths use on this CPU: `avx2` or `portable`.
pub fn instruction_set() -> &'static str {
    match Backend::choose(false) {
        Backend::Portable(_) => "portable",
        #[cfg(target_arch = "x86_64")]
        Backend::Avx2(_) => "avx2",
    }
}
