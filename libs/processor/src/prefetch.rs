//! Hints to the processor of the memory that is about to be read.
//!
//! A large exercise does not fit in the processor's cache, and one miss takes as long as hundreds of instructions.
//! Misses that are hinted at together overlap. So a pass over many things first asks for what it will need of them.

const LINE_BYTES: usize = 64;
/// The processor follows a longer run of memory by itself.
const MOST_BYTES: usize = 64 * LINE_BYTES;
const NEAREST_CACHE: i32 = 0;

/// Asks for a value or a slice, but not for what that points to.
#[inline(always)]
pub fn prefetch<T: ?Sized>(value: &T) {
    let (start, bytes) =
        (std::ptr::from_ref(value).cast::<u8>(), size_of_val(value).min(MOST_BYTES));
    let ask = |offset| branches::prefetch_read_data::<_, NEAREST_CACHE>(start.wrapping_add(offset));
    for line in 0..bytes.div_ceil(LINE_BYTES) {
        ask(line * LINE_BYTES);
    }
    // Its end may lie in one line more.
    if bytes > align_of_val(value) && align_of_val(value) < LINE_BYTES {
        ask(bytes - 1);
    }
}
