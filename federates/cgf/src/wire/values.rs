//! The values of one message after another, in the same memory.

use sandtable_fom::rpr::Value;
use sandtable_sdk::Member;

#[derive(Default)]
pub(super) struct Values {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Values {
    /// Begins another message.
    pub fn start(&mut self) -> &mut Self {
        self.bytes.clear();
        self.ends.clear();
        self
    }

    pub fn add(&mut self, value: &impl Value) -> &mut Self {
        value.encode_onto(&mut self.bytes);
        self.ends.push(self.bytes.len());
        self
    }

    /// Each member with its value, which must have been added.
    pub fn of<const N: usize>(&self, members: [Member; N]) -> [(Member, &[u8]); N] {
        let start = |index: usize| index.checked_sub(1).map_or(0, |before| self.ends[before]);
        std::array::from_fn(|index| (members[index], &self.bytes[start(index)..self.ends[index]]))
    }
}
