//! A priority queue for searches whose costs only rise.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const BUCKETS: usize = 2048;
const END: u32 = u32::MAX;

/// Items come out by the whole part of their cost. Among equals the order depends only on the
/// order in which they went in, never on the items.
pub struct Queue {
    /// A ring with the newest entry of each cost from `now` on.
    heads: Box<[u32; BUCKETS]>,
    /// Each item, and the entry after it in its bucket.
    entries: Vec<(u32, u32)>,
    in_ring: usize,
    /// The costs and entries that are too far ahead for the ring.
    later: BinaryHeap<Reverse<(usize, u32)>>,
    now: usize,
}

impl Default for Queue {
    fn default() -> Self {
        let (entries, later) = Default::default();
        Self { heads: Box::new([END; BUCKETS]), entries, in_ring: 0, later, now: 0 }
    }
}

impl Queue {
    pub fn clear(&mut self) {
        self.heads.fill(END);
        self.entries.clear();
        self.later.clear();
        (self.in_ring, self.now) = (0, 0);
    }

    /// The whole part of the cost of the last item out.
    pub fn now(&self) -> f32 {
        self.now as f32
    }

    /// A cost below [`Self::now`] counts as that.
    #[inline]
    pub fn push(&mut self, cost: f32, item: usize) {
        let (cost, entry) = ((cost as u32 as usize).max(self.now), self.entries.len() as u32);
        if cost < self.now + BUCKETS {
            let next = std::mem::replace(&mut self.heads[cost % BUCKETS], entry);
            self.entries.push((item as u32, next));
            self.in_ring += 1;
        } else {
            self.entries.push((item as u32, END));
            self.later.push(Reverse((cost, entry)));
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<usize> {
        while self.heads[self.now % BUCKETS] == END {
            let due = self.later.peek().map(|&Reverse(due)| due);
            match due {
                Some((cost, entry)) if cost == self.now || self.in_ring == 0 => {
                    self.later.pop();
                    self.now = cost;
                    return Some(self.entries[entry as usize].0 as usize);
                }
                None if self.in_ring == 0 => return None,
                _ => self.now += 1,
            }
        }
        let head = &mut self.heads[self.now % BUCKETS];
        let (item, next) = self.entries[*head as usize];
        *head = next;
        self.in_ring -= 1;
        Some(item as usize)
    }
}
