//! Prefix codes, in the canonical form that deflate has them in.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Less than deflate allows, so that two codes can be [packed](Code::packed).
pub(super) const LONGEST_BITS: u32 = 13;
const LENGTH_BITS: u32 = u32::BITS - 2 * LONGEST_BITS;

/// Some bits of a stream, of which the lowest is the first.
#[derive(Clone, Copy, Default)]
pub(super) struct Code {
    pub bits: u64,
    pub length: u32,
}

impl Code {
    #[inline(always)]
    pub fn new(bits: u64, length: u32) -> Self {
        Self { bits, length }
    }

    #[inline(always)]
    pub fn then(self, next: Self) -> Self {
        Self::new(self.bits | next.bits << self.length, self.length + next.length)
    }

    /// With its length.
    pub fn packed(self) -> u32 {
        (self.bits as u32) << LENGTH_BITS | self.length
    }

    #[inline(always)]
    pub fn unpacked(packed: u32) -> Self {
        Self::new((packed >> LENGTH_BITS).into(), packed % (1 << LENGTH_BITS))
    }

    /// It must not be empty.
    pub fn reversed(self) -> Self {
        Self::new(self.bits.reverse_bits() >> (u64::BITS - self.length), self.length)
    }
}

/// One for each of at least two symbols, however seldom that has been counted.
pub(super) fn codes<const N: usize>(counts: &[u64; N]) -> [Code; N] {
    // The rarest symbols are taken to be ever more common, until their codes are short enough.
    let mut least = (counts.iter().sum::<u64>() >> (LONGEST_BITS + 1)).max(1);
    let lengths = loop {
        let lengths = lengths(counts.map(|count| count.max(least)));
        if lengths.iter().all(|&length| length <= LONGEST_BITS) {
            break lengths;
        }
        least *= 2;
    };
    let (mut codes, mut next) = ([Code::default(); N], 0);
    for length in 1..=LONGEST_BITS {
        for symbol in (0..N).filter(|&symbol| lengths[symbol] == length) {
            codes[symbol] = Code::new(next, length).reversed();
            next += 1;
        }
        next *= 2;
    }
    codes
}

/// The depth of each leaf in Huffman's tree.
fn lengths<const N: usize>(counts: [u64; N]) -> [u32; N] {
    let mut trees = BinaryHeap::from_iter(counts.into_iter().zip(0..).map(Reverse));
    let mut parents = vec![None; N];
    while let (Some(Reverse(one)), Some(Reverse(other))) = (trees.pop(), trees.pop()) {
        let parent = parents.len();
        (parents[one.1], parents[other.1]) = (Some(parent), Some(parent));
        parents.push(None);
        trees.push(Reverse((one.0 + other.0, parent)));
    }
    let ancestors = |leaf: usize| std::iter::successors(parents[leaf], |&node| parents[node]);
    std::array::from_fn(|leaf| ancestors(leaf).count() as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn even_the_most_uneven_counts_give_a_whole_code_within_the_limit() {
        let counts: [u64; 300] = std::array::from_fn(|symbol| (1 << 50) >> symbol.min(63));
        let lengths = codes(&counts).map(|code| code.length);
        assert!(lengths[0] <= 2 && lengths.iter().all(|it| (1..=LONGEST_BITS).contains(it)));
        assert_eq!(
            lengths.iter().map(|it| 1 << (LONGEST_BITS - it)).sum::<u32>(),
            1 << LONGEST_BITS
        );
    }
}
