//! Choosing vector instructions at run time.

mod products;

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use fearless_simd::Level;
pub(crate) use products::{add_products, rounded_high_product};

/// A set of vector instructions that this CPU has. The default is the best one.
///
/// It parses from `auto`, `scalar`, `avx2`, `avx512` and `neon`.
#[derive(Clone, Copy)]
pub struct Simd(pub(crate) Token);

/// What every CPU of the architecture has. On x86-64 the compiler would turn plain code into SSE2
/// anyway, and takes far longer to do so.
#[cfg(target_arch = "x86_64")]
type Baseline = fearless_simd::x86::Sse2;
#[cfg(not(target_arch = "x86_64"))]
type Baseline = fearless_simd::Fallback;

/// Proof that the CPU supports a level. Kernels are compiled once for each variant.
#[derive(Clone, Copy)]
pub(crate) enum Token {
    Scalar(Baseline),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::x86::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::aarch64::Neon),
}

/// Evaluates `$body` with `$token` bound to a `fearless_simd::Simd`, compiled for that level.
///
/// Only code inlined into `$body` gets the level's instructions, so kernels are `#[inline(always)]`.
/// With `vectors`, the caller has ruled the scalar level out, and nothing is compiled for it.
macro_rules! dispatch {
    (vectors $simd:expr, $token:ident => $body:expr) => {
        $crate::simd::dispatch!($simd, $token => $body, _ => unreachable!("it needs vectors"))
    };
    ($simd:expr, $token:ident => $body:expr) => {
        $crate::simd::dispatch!($simd, $token => $body, $token => $crate::simd::dispatch!(@ $token, $body))
    };
    ($simd:expr, $token:ident => $body:expr, $scalar:pat => $scalar_body:expr) => {
        match $simd.0 {
            $crate::simd::Token::Scalar($scalar) => $scalar_body,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Token::Avx2($token) => $crate::simd::dispatch!(@ $token, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Token::Avx512($token) => $crate::simd::dispatch!(@ $token, $body),
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Token::Neon($token) => $crate::simd::dispatch!(@ $token, $body),
        }
    };
    (@ $token:ident, $body:expr) => {
        fearless_simd::Simd::vectorize($token, #[inline(always)] || $body)
    };
}
pub(crate) use dispatch;

impl Simd {
    /// Every level that this CPU has, from `scalar` to the best.
    pub fn available() -> Vec<Self> {
        #[allow(unused_variables, reason = "some targets have only the scalar level")]
        let level = Level::new();
        let tokens = [
            #[cfg(not(target_arch = "x86_64"))]
            Some(Token::Scalar(Baseline::new())),
            #[cfg(target_arch = "x86_64")]
            level.as_sse2().map(Token::Scalar),
            #[cfg(target_arch = "x86_64")]
            level.as_avx2().map(Token::Avx2),
            #[cfg(target_arch = "x86_64")]
            level.as_avx512().map(Token::Avx512),
            #[cfg(target_arch = "aarch64")]
            level.as_neon().map(Token::Neon),
        ];
        tokens.into_iter().flatten().map(Self).collect()
    }

    fn name(self) -> &'static str {
        match self.0 {
            Token::Scalar(_) => "scalar",
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Token::Neon(_) => "neon",
        }
    }
}

impl Default for Simd {
    fn default() -> Self {
        static BEST: LazyLock<Simd> =
            LazyLock::new(|| Simd::available().pop().expect("the scalar level is always there"));
        *BEST
    }
}

impl PartialEq for Simd {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Simd {}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The name is not a SIMD level that this CPU has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this CPU has no such SIMD level; choose from auto, {choices}")]
pub struct SimdError {
    choices: String,
}

impl FromStr for Simd {
    type Err = SimdError;

    fn from_str(name: &str) -> Result<Self, SimdError> {
        if name.eq_ignore_ascii_case("auto") {
            return Ok(Self::default());
        }
        let levels = Self::available();
        let found = levels.iter().find(|level| level.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| SimdError {
            choices: levels.iter().map(|level| level.name()).collect::<Vec<_>>().join(", "),
        })
    }
}
