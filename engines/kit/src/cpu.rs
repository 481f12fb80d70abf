//! Instruction sets, chosen at run time.
//!
//! Holding a token proves that the CPU has its instructions. The compiler uses them only in code
//! that is inlined into [`Isa::enter`], and inlining stops without a warning at a recursive call or a
//! rayon closure. So each recursive function and each task enters again, with an `#[inline(always)]`
//! closure. [`Isa::enter_at`] does the same, and lets a profile show which function it was.
//!
//! ```
//! use searchbench_kit::cpu::{Backend, Isa, dispatch, here};
//!
//! fn ones(isa: impl Isa, words: &[u64]) -> u32 {
//!     isa.enter_at(
//!         here!(),
//!         #[inline(always)]
//!         || words.iter().map(|word| word.count_ones()).sum(),
//!     )
//! }
//!
//! assert_eq!(dispatch!(Backend::choose(false), |isa| ones(isa, &[1, 7])), 4);
//! ```

use crate::{Parameter, Parameters, Refusal};

/// The parameter that makes an engine with vector code run its portable code instead.
pub const PORTABLE: Parameter = Parameter::new("portable", "off", "use no vector instructions");

/// The parameter that makes an engine with AVX-512 code use AVX2 instead.
pub const AVX512: Parameter = Parameter::new("avx512", "on", "use AVX-512 where the CPU has it");

/// A token for an instruction set that this CPU has. The trait is sealed.
pub trait Isa: sealed::Token + Copy + Send + Sync + 'static {
    /// Runs `work`, compiled for this instruction set.
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        self.enter_at(here!(), work)
    }

    /// The same, under the name of the function in which [`here!`] made the `site`.
    fn enter_at<R>(self, site: impl Site, work: impl FnOnce() -> R) -> R;
}

/// A place in the source that has an entry into each instruction set. [`here!`] makes one.
pub trait Site {
    #[doc(hidden)]
    #[cfg(target_arch = "x86_64")]
    fn enter_avx2<R>(self, proof: Avx2, work: impl FnOnce() -> R) -> R;

    #[doc(hidden)]
    #[cfg(target_arch = "x86_64")]
    fn enter_avx512<R>(self, proof: Avx512, work: impl FnOnce() -> R) -> R;

    #[doc(hidden)]
    #[cfg(target_arch = "x86_64")]
    fn enter_avx512_vbmi<R>(self, proof: Avx512Vbmi, work: impl FnOnce() -> R) -> R;
}

/// The [`Site`] for [`Isa::enter_at`]. Inside a function `search`, a profile shows the work as
/// `search::avx2`.
///
/// A symbol is named after the function that has the instructions switched on, and not after the
/// closure that is inlined into it. So each caller needs such a function of its own.
#[doc(hidden)]
#[macro_export]
macro_rules! __here {
    () => {{
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[inline]
        fn avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[target_feature(enable = "avx512vl,avx512bw,avx512cd,avx512dq")]
        #[inline]
        fn avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[target_feature(enable = "avx512vl,avx512bw,avx512cd,avx512dq")]
        #[target_feature(enable = "avx512vbmi,avx512vbmi2,avx512vnni,avx512vpopcntdq")]
        #[inline]
        fn avx512_vbmi<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        struct Here;
        impl $crate::cpu::Site for Here {
            #[cfg(target_arch = "x86_64")]
            #[allow(unsafe_code)]
            #[inline(always)]
            fn enter_avx2<R>(self, _: $crate::cpu::Avx2, work: impl FnOnce() -> R) -> R {
                // SAFETY: the token exists only if `Avx2::detect` found every feature that `avx2` enables.
                unsafe { avx2(work) }
            }

            #[cfg(target_arch = "x86_64")]
            #[allow(unsafe_code)]
            #[inline(always)]
            fn enter_avx512<R>(self, _: $crate::cpu::Avx512, work: impl FnOnce() -> R) -> R {
                // SAFETY: the token exists only if `Avx512::detect` found every feature that `avx512` enables.
                unsafe { avx512(work) }
            }

            #[cfg(target_arch = "x86_64")]
            #[allow(unsafe_code)]
            #[inline(always)]
            fn enter_avx512_vbmi<R>(
                self,
                _: $crate::cpu::Avx512Vbmi,
                work: impl FnOnce() -> R,
            ) -> R {
                // SAFETY: the token exists only if `Avx512::vbmi` found every further feature that `avx512_vbmi` enables.
                unsafe { avx512_vbmi(work) }
            }
        }
        Here
    }};
}
#[doc(inline)]
pub use __here as here;

mod sealed {
    pub trait Token {}
}

/// What every CPU has.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl sealed::Token for Portable {}

impl Isa for Portable {
    #[inline(always)]
    fn enter_at<R>(self, _: impl Site, work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// AVX2, with BMI1, BMI2, LZCNT and POPCNT.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    /// The token, if this CPU has all five.
    #[inline]
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

#[cfg(target_arch = "x86_64")]
impl sealed::Token for Avx2 {}

#[cfg(target_arch = "x86_64")]
impl Isa for Avx2 {
    #[inline(always)]
    fn enter_at<R>(self, site: impl Site, work: impl FnOnce() -> R) -> R {
        site.enter_avx2(self, work)
    }
}

/// All of [`Avx2`], and the first generation of AVX-512, as Skylake servers have it: F, VL, BW, CD
/// and DQ.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug)]
pub struct Avx512(Avx2);

#[cfg(target_arch = "x86_64")]
impl Avx512 {
    /// The token, if this CPU has them all.
    #[inline]
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512cd")
            && is_x86_feature_detected!("avx512dq");
        Avx2::detect().filter(|_| present).map(Self)
    }

    /// The token for the older instructions that this one includes.
    #[inline(always)]
    pub fn avx2(self) -> Avx2 {
        self.0
    }

    /// The token for the later instructions, if this CPU has them too.
    #[inline]
    pub fn vbmi(self) -> Option<Avx512Vbmi> {
        let present = is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512vnni")
            && is_x86_feature_detected!("avx512vpopcntdq");
        present.then(|| Avx512Vbmi {
            avx2: self.0,
            has_fast_gathers: MODEL.is_intel && is_x86_feature_detected!("avxvnni"),
        })
    }
}

#[cfg(target_arch = "x86_64")]
impl sealed::Token for Avx512 {}

#[cfg(target_arch = "x86_64")]
impl Isa for Avx512 {
    #[inline(always)]
    fn enter_at<R>(self, site: impl Site, work: impl FnOnce() -> R) -> R {
        site.enter_avx512(self, work)
    }
}

/// All of [`Avx512`], and what Ice Lake and Zen 4 added: VBMI, VBMI2, VNNI and VPOPCNTDQ.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug)]
pub struct Avx512Vbmi {
    avx2: Avx2,
    has_fast_gathers: bool,
}

#[cfg(target_arch = "x86_64")]
impl Avx512Vbmi {
    /// The token, if this CPU has them all.
    #[inline]
    pub fn detect() -> Option<Self> {
        Avx512::detect()?.vbmi()
    }

    /// The token for the older instructions that this one includes.
    #[inline(always)]
    pub fn avx2(self) -> Avx2 {
        self.avx2
    }

    /// Whether one gather beats as many loads. AMD's CPUs run gathers in microcode, and so do
    /// Intel's Ice Lake, Tiger Lake and Rocket Lake once they are patched against Downfall. Intel's
    /// later cores are immune to that attack, and are the first to have AVX-VNNI.
    #[inline(always)]
    pub fn has_fast_gathers(self) -> bool {
        self.has_fast_gathers
    }
}

#[cfg(target_arch = "x86_64")]
struct Model {
    is_intel: bool,
    family: u32,
}

/// Asked only once, since in a virtual machine the question takes microseconds.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code, unused_unsafe)]
static MODEL: std::sync::LazyLock<Model> = std::sync::LazyLock::new(|| {
    // SAFETY: every x86-64 CPU answers these two questions. Newer compilers know that.
    let [vendor, version] = [0, 1].map(|leaf| unsafe { std::arch::x86_64::__cpuid(leaf) });
    Model {
        is_intel: vendor.ebx.to_le_bytes() == *b"Genu",
        family: (version.eax >> 8 & 0xf) + (version.eax >> 20 & 0xff),
    }
});

/// Whether the CPU has `pext` and `pdep` in hardware. Before Zen 3, which is family 25, AMD's CPUs
/// run them in microcode, a bit at a time.
pub fn has_fast_pext() -> bool {
    #[cfg(target_arch = "x86_64")]
    return Avx2::detect().is_some() && (MODEL.is_intel || MODEL.family >= 25);
    #[cfg(not(target_arch = "x86_64"))]
    false
}

#[cfg(target_arch = "x86_64")]
impl sealed::Token for Avx512Vbmi {}

#[cfg(target_arch = "x86_64")]
impl Isa for Avx512Vbmi {
    #[inline(always)]
    fn enter_at<R>(self, site: impl Site, work: impl FnOnce() -> R) -> R {
        site.enter_avx512_vbmi(self, work)
    }
}

/// The instruction set that an engine will run on.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Backend {
    /// No vector instructions.
    Portable(Portable),
    /// The vector instructions of x86-64 CPUs since 2013.
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    /// Wider vectors. Only [`widened`](Self::widened) chooses them, since few searches gain enough
    /// to be compiled a third time.
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
}

impl Backend {
    /// AVX2 if this CPU has it, unless `portable` forbids it.
    #[inline]
    pub fn choose(portable: bool) -> Self {
        match portable {
            #[cfg(target_arch = "x86_64")]
            false => Avx2::detect().map_or(Self::Portable(Portable), Self::Avx2),
            _ => Self::Portable(Portable),
        }
    }

    /// The fastest that an engine's [`PORTABLE`] parameter allows.
    ///
    /// # Errors
    /// The engine did not declare that parameter, or it is neither on nor off.
    pub fn from_parameters(parameters: &Parameters) -> Result<Self, Refusal> {
        parameters.switch(PORTABLE.name).map(Self::choose)
    }

    /// AVX-512 in place of AVX2, if the CPU has it and an engine's [`AVX512`] parameter allows it.
    ///
    /// # Errors
    /// The engine did not declare that parameter, or it is neither on nor off.
    pub fn widened(self, parameters: &Parameters) -> Result<Self, Refusal> {
        Ok(match (self, parameters.switch(AVX512.name)?) {
            #[cfg(target_arch = "x86_64")]
            (Self::Avx2(_), true) => Avx512::detect().map_or(self, Self::Avx512),
            _ => self,
        })
    }

    /// AVX2 in place of AVX-512.
    #[inline(always)]
    pub fn narrowed(self) -> Self {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(isa) => Self::Avx2(isa.avx2()),
            _ => self,
        }
    }
}

/// Evaluates `$work` with `$isa` bound to the token in a [`Backend`], compiling it once for each.
/// AVX-512 runs as AVX2.
///
/// Later versions may add tokens, so `$work` should ask no more of one than [`Isa`]. To choose
/// vector code of your own, match on the [`Backend`] instead.
#[doc(hidden)]
#[macro_export]
macro_rules! __dispatch {
    ($backend:expr, |$isa:ident| $work:expr) => {
        match $backend.narrowed() {
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Backend::Avx2($isa) => $work,
            _ => {
                let $isa = $crate::cpu::Portable;
                $work
            }
        }
    };
}
#[doc(inline)]
pub use __dispatch as dispatch;

/// The instruction set that the fast paths use on this CPU: `avx2` or `portable`.
pub fn instruction_set() -> &'static str {
    match Backend::choose(false) {
        Backend::Portable(_) => "portable",
        #[cfg(target_arch = "x86_64")]
        Backend::Avx2(_) | Backend::Avx512(_) => "avx2",
    }
}
