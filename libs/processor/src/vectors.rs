//! Wider vector instructions than every processor of its kind has.

/// Does some work with AVX2 where the processor has that, and otherwise as usual.
///
/// It reaches only what is inlined. So all but the smallest closures must be `#[inline(always)]`, and so must what they
/// spend their time in. Rust neither fuses nor reorders arithmetic, so the bits of the result are the same.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = fearless_simd::Level::new().as_avx2() {
        return fearless_simd::Simd::vectorize(avx2, work);
    }
    work()
}
