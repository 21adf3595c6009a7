//! Products of 16-bit lanes that x86 makes in one instruction.
#![allow(unsafe_code, reason = "the compiler would split each instruction up")]

use fearless_simd::Simd;
use fearless_simd::prelude::*;

/// Adds to each lane of `sums` the products of its two halves of `a` and `b`.
#[inline(always)]
pub(crate) fn add_products<S: Simd>(sums: S::u32s, a: S::i16s, b: S::i16s) -> S::u32s {
    #[cfg(target_arch = "x86_64")]
    if sums.token().level().as_avx512().is_some() && size_of::<S::u32s>() == 64 {
        use std::mem::transmute_copy as cast;
        // SAFETY: this level has VNNI, and all of these are 64 bytes of plain lanes.
        return unsafe { cast(&x86::add_products(cast(&sums), cast(&a), cast(&b))) };
    }
    sums + a.pairwise_dot_product(b).bitcast::<S::u32s>()
}

/// Each product over 2^15, rounded to the nearest with halves upwards.
#[inline(always)]
pub(crate) fn rounded_high_product<S: Simd>(a: S::i16s, b: S::i16s) -> S::i16s {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_mm256_mulhrs_epi16, _mm512_mulhrs_epi16};
        use std::mem::transmute_copy as cast;
        let level = a.token().level();
        if level.as_avx512().is_some() && size_of::<S::i16s>() == 64 {
            // SAFETY: this level has the instruction, and all of these are 64 bytes of plain lanes.
            return unsafe { cast(&_mm512_mulhrs_epi16(cast(&a), cast(&b))) };
        }
        if level.as_avx2().is_some() && size_of::<S::i16s>() == 32 {
            // SAFETY: the same, for 32 bytes.
            return unsafe { cast(&_mm256_mulhrs_epi16(cast(&a), cast(&b))) };
        }
    }
    let (low, high) = a.widening_mul(b);
    ((low + (1 << 14)) >> 15).narrow((high + (1 << 14)) >> 15)
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::asm;
    use std::arch::x86_64::__m512i;

    #[inline]
    #[target_feature(enable = "avx512f,avx512vnni")]
    pub fn add_products(mut sums: __m512i, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: it changes one register, and nothing else.
        unsafe {
            asm!(
                "vpdpwssd {}, {}, {}",
                inout(zmm_reg) sums,
                in(zmm_reg) a,
                in(zmm_reg) b,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        sums
    }
}
