//! A dot product that adds as it goes, which AVX-512 does in one instruction.
#![allow(unsafe_code, reason = "the compiler would split that instruction in two")]

use fearless_simd::Simd;
use fearless_simd::prelude::*;

/// Adds to each lane of `sums` the products of its two halves of `a` and `b`.
#[inline(always)]
pub(super) fn add_products<S: Simd>(sums: S::u32s, a: S::i16s, b: S::i16s) -> S::u32s {
    #[cfg(target_arch = "x86_64")]
    if sums.token().level().as_avx512().is_some() && size_of::<S::u32s>() == 64 {
        use std::mem::transmute_copy as cast;
        // SAFETY: this level has VNNI, and all of these are 64 bytes of plain lanes.
        return unsafe { cast(&x86::add_products(cast(&sums), cast(&a), cast(&b))) };
    }
    sums + a.pairwise_dot_product(b).bitcast::<S::u32s>()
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
