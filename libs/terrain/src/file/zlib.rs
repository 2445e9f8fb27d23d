//! Writes a zlib stream (RFC 1950 and 1951) whose only matches are runs of one byte.
//!
//! A grid's residuals are noise, and the rest of it is runs. A general compressor searches the noise for repeats, which
//! takes several times as long and gives a larger file. `fdeflate` does not, but has a fixed code that is for zeros.

use sandtable_processor::vectorised;
use simd_adler32::Adler32;

use super::huffman::{self, Code, LONGEST_BITS};

/// Deflate with a window of 32 KiB, at the fastest level.
const HEADER: [u8; 2] = [0x78, 0x01];
/// The bytes, the end of the block, and the lengths of matches.
const SYMBOLS: usize = 286;
const END_OF_BLOCK: usize = 256;
const SHORTEST_MATCH: usize = 3;
const LONGEST_MATCH: usize = 258;
/// So many bytes are looked at together.
const WORD: usize = 8;

/// How often each symbol is needed for a sample of the data.
pub(super) struct Census([u64; SYMBOLS]);

impl Census {
    pub fn new() -> Self {
        Self([0; SYMBOLS])
    }

    pub fn count(&mut self, bytes: &[u8]) {
        split(bytes, self);
    }
}

/// A stream of one block.
pub(super) struct Encoder {
    file: Vec<u8>,
    codes: Box<Codes>,
    pending: Code,
    /// Where a write is put together.
    scratch: Vec<u8>,
    checksum: Adler32,
}

struct Codes {
    symbols: [Code; SYMBOLS],
    /// Those of each two bytes, [packed](Code::packed).
    pairs: Box<[u32; 1 << 16]>,
    /// By length, all of a match with the byte before.
    matches: [Code; LONGEST_MATCH + 1],
}

impl Encoder {
    /// Begins one at the end of a file. It takes any bytes, and is shortest for those like the sample.
    pub fn new(mut file: Vec<u8>, census: &Census) -> Self {
        let symbols = huffman::codes(&census.0);
        let matches = std::array::from_fn(|length| {
            let (symbol, extra) = symbol_of_match(length.max(SHORTEST_MATCH));
            symbols[symbol].then(extra).then(Code::new(0, 1))
        });
        let mut pairs = Box::new([0; 1 << 16]);
        for (pair, code) in (0..=u16::MAX).zip(pairs.iter_mut()) {
            let [first, second] = pair.to_le_bytes().map(|byte| symbols[usize::from(byte)]);
            *code = first.then(second).packed();
        }
        file.extend(HEADER);
        let (codes, pending) = (Box::new(Codes { symbols, pairs, matches }), Code::default());
        let mut encoder = Self { file, codes, pending, scratch: vec![], checksum: Adler32::new() };
        encoder.with_pen(2 * SYMBOLS, |pen| pen.begin_block());
        encoder
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.checksum.write(bytes);
        vectorised(
            #[inline(always)]
            || {
                self.with_pen(
                    bytes.len(),
                    #[inline(always)]
                    |pen| split(bytes, pen),
                )
            },
        );
    }

    pub fn finish(mut self) -> Vec<u8> {
        let padding = Code::new(0, u8::BITS - 1);
        self.with_pen(2, |pen| pen.put(pen.codes.symbols[END_OF_BLOCK].then(padding)));
        self.file.extend(self.checksum.finish().to_be_bytes());
        self.file
    }

    /// For no more bits than so many symbols can take.
    #[inline(always)]
    fn with_pen(&mut self, symbols: usize, write: impl FnOnce(&mut Pen)) {
        let room = (symbols * LONGEST_BITS as usize).div_ceil(WORD) + 2 * WORD;
        self.scratch.resize(room.max(self.scratch.len()), 0);
        let Self { codes, pending, scratch, .. } = self;
        let mut pen = Pen { codes, pending: *pending, page: scratch, written: 0 };
        write(&mut pen);
        self.pending = pen.pending;
        self.file.extend_from_slice(&pen.page[..pen.written]);
    }
}

/// Takes data as a stream has it.
trait Sink {
    fn literal(&mut self, byte: u8);
    fn literals(&mut self, bytes: [u8; 4]);
    /// The last byte, so many times more.
    fn repeats(&mut self, length: usize);
}

#[inline(always)]
fn split(mut bytes: &[u8], sink: &mut impl Sink) {
    while let Some((&word, rest)) = bytes.split_first_chunk::<WORD>() {
        let number = u64::from_le_bytes(word);
        if number != number.rotate_left(u8::BITS) {
            word.as_chunks::<4>().0.iter().for_each(|&four| sink.literals(four));
            bytes = rest;
            continue;
        }
        let length = WORD + leading(rest, word);
        sink.literal(word[0]);
        let mut left = length - 1;
        while left > LONGEST_MATCH {
            let part = LONGEST_MATCH.min(left - SHORTEST_MATCH);
            sink.repeats(part);
            left -= part;
        }
        sink.repeats(left);
        bytes = &bytes[length..];
    }
    bytes.iter().for_each(|&byte| sink.literal(byte));
}

/// How many bytes at the start are the one that a word is full of.
#[inline(always)]
fn leading(bytes: &[u8], full: [u8; WORD]) -> usize {
    /// Most runs are long, and so many words are compared at once.
    const STRIDE: usize = 4;
    let (words, rest) = bytes.as_chunks::<WORD>();
    let strides = words.as_chunks::<STRIDE>().0.iter().take_while(|&&it| it == [full; STRIDE]);
    match (STRIDE * strides.count()..words.len()).find(|&index| words[index] != full) {
        Some(index) => {
            let difference = u64::from_le_bytes(words[index]) ^ u64::from_le_bytes(full);
            index * WORD + (difference.trailing_zeros() / u8::BITS) as usize
        }
        None => words.len() * WORD + rest.iter().take_while(|&&byte| byte == full[0]).count(),
    }
}

/// The symbol for a match's length, and the bits that follow it.
fn symbol_of_match(length: usize) -> (usize, Code) {
    if length == LONGEST_MATCH {
        return (SYMBOLS - 1, Code::default());
    }
    // The first eight lengths have a symbol each. After those, each four symbols have one bit more.
    let beyond = length - SHORTEST_MATCH;
    let extra = (beyond | 4).ilog2() - 2;
    let symbol = END_OF_BLOCK + 1 + 4 * extra as usize + (beyond >> extra);
    (symbol, Code::new(beyond as u64 % (1 << extra), extra))
}

impl Sink for Census {
    fn literal(&mut self, byte: u8) {
        self.0[usize::from(byte)] += 1;
    }

    fn literals(&mut self, bytes: [u8; 4]) {
        bytes.into_iter().for_each(|byte| self.literal(byte));
    }

    fn repeats(&mut self, length: usize) {
        self.0[symbol_of_match(length).0] += 1;
    }
}

struct Pen<'a> {
    codes: &'a Codes,
    /// Less than a byte.
    pending: Code,
    page: &'a mut [u8],
    written: usize,
}

impl Pen<'_> {
    /// Takes up to 56 bits.
    #[inline(always)]
    fn put(&mut self, code: Code) {
        let Code { bits, length } = self.pending.then(code);
        self.page[self.written..self.written + WORD].copy_from_slice(&bits.to_le_bytes());
        self.written += (length / u8::BITS) as usize;
        self.pending = Code::new(bits >> (length - length % u8::BITS), length % u8::BITS);
    }

    /// Says that it is the last block, and lists the lengths of its codes, in four bits each.
    fn begin_block(&mut self) {
        const DISTANCE_LENGTHS: [u32; 2] = [1, 1];
        let (is_last, has_own_codes) = (Code::new(1, 1), Code::new(2, 2));
        let counts = [(SYMBOLS - 257, 5), (DISTANCE_LENGTHS.len() - 1, 5), (19 - 4, 4)];
        self.put(is_last.then(has_own_codes));
        counts.into_iter().for_each(|(count, bits)| self.put(Code::new(count as u64, bits)));
        // The list has a code of its own, whose three symbols for repeats come first and are not used.
        [0; 3].into_iter().chain([4; 16]).for_each(|length| self.put(Code::new(length, 3)));
        for length in self.codes.symbols.map(|it| it.length).into_iter().chain(DISTANCE_LENGTHS) {
            self.put(Code::new(length.into(), 4).reversed());
        }
    }
}

impl Sink for Pen<'_> {
    #[inline(always)]
    fn literal(&mut self, byte: u8) {
        self.put(self.codes.symbols[usize::from(byte)]);
    }

    #[inline(always)]
    fn literals(&mut self, [a, b, c, d]: [u8; 4]) {
        let pair = |pair| Code::unpacked(self.codes.pairs[usize::from(u16::from_le_bytes(pair))]);
        self.put(pair([a, b]).then(pair([c, d])));
    }

    #[inline(always)]
    fn repeats(&mut self, length: usize) {
        self.put(self.codes.matches[length]);
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use flate2::bufread::ZlibDecoder;
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use super::*;

    /// The length of the stream, once another implementation has read it back.
    fn packed_length(sample: &[u8], writes: &[&[u8]]) -> usize {
        let mut census = Census::new();
        census.count(sample);
        let mut encoder = Encoder::new(Vec::new(), &census);
        writes.iter().for_each(|bytes| encoder.write(bytes));
        let (stream, mut read) = (encoder.finish(), Vec::new());
        let mut decoder = ZlibDecoder::new(&stream[..]);
        decoder.read_to_end(&mut read).unwrap();
        assert_eq!(read, writes.concat());
        assert!(decoder.into_inner().is_empty());
        stream.len()
    }

    #[test]
    fn a_run_of_any_length_comes_back_and_takes_a_few_bytes() {
        let empty = packed_length(&[], &[]);
        for length in 0..800 {
            let bytes = [&[1, 2, 3][..length % 4], &vec![7; length], &[9][..length % 2]].concat();
            assert!(packed_length(&[], &[&bytes]) <= empty + 24, "{length}");
        }
    }

    #[test]
    fn bytes_that_the_sample_lacks_come_back_too() {
        let mut dice = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..50 {
            let mut bytes = vec![0; dice.next_u32() as usize % 3000];
            dice.fill_bytes(&mut bytes);
            let skewed = Vec::from_iter((0..50_000).map(|_| dice.next_u32().leading_zeros() as u8));
            let (first, second) = bytes.split_at(bytes.len() / 3);
            assert!(packed_length(&skewed, &[first, &[], second]) > bytes.len());
        }
    }

    #[test]
    fn noise_of_two_bits_takes_little_more_than_that() {
        let mut dice = ChaCha8Rng::seed_from_u64(2);
        let noise =
            Vec::from_iter((0..40_000).map(|_| 126 + dice.next_u32().leading_zeros() as u8));
        assert!(packed_length(&noise, &[&noise]) < noise.len() * 22 / 80);
    }
}
