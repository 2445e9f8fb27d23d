//! A priority queue for searches whose costs only rise.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const WORD: usize = u64::BITS as usize;
const BUCKETS: usize = WORD * WORD;

/// Items come out by the whole part of their cost. Among equals the order depends only on the
/// order in which they went in, never on the items.
pub struct Queue {
    /// A ring with the last entry of each cost from `now` on, or 0. The last in is the first out.
    ring: Box<[u32; BUCKETS]>,
    /// A bit for each bucket that has any.
    filled: [u64; WORD],
    in_ring: usize,
    /// An item, and the entry before it in its bucket. The first is not used.
    entries: Vec<(u32, u32)>,
    /// What is too far ahead for the ring: its cost, and its entry.
    later: BinaryHeap<Reverse<(usize, u32)>>,
    now: usize,
}

impl Default for Queue {
    fn default() -> Self {
        let (ring, filled, entries) = (Box::new([0; BUCKETS]), [0; WORD], vec![(0, 0)]);
        Self { ring, filled, in_ring: 0, entries, later: BinaryHeap::new(), now: 0 }
    }
}

impl Queue {
    pub fn clear(&mut self) {
        for (word, filled) in self.filled.iter_mut().enumerate() {
            super::blocks::bits(std::mem::take(filled))
                .for_each(|bit| self.ring[word * WORD + bit] = 0);
        }
        self.entries.truncate(1);
        self.later.clear();
        (self.in_ring, self.now) = (0, 0);
    }

    /// The whole part of the cost of the last item out.
    pub fn now(&self) -> f32 {
        self.now as f32
    }

    /// A cost below [`Self::now`] counts as that.
    #[inline(always)]
    pub fn push(&mut self, cost: f32, item: usize) {
        let (cost, entry) =
            ((cost as i32).max(self.now as i32) as usize, self.entries.len() as u32);
        if cost < self.now + BUCKETS {
            let bucket = cost % BUCKETS;
            self.entries.push((item as u32, std::mem::replace(&mut self.ring[bucket], entry)));
            self.filled[bucket / WORD] |= 1 << (bucket % WORD);
            self.in_ring += 1;
        } else {
            self.entries.push((item as u32, 0));
            self.later.push(Reverse((cost, entry)));
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        let next = self.least_in_ring();
        if self.later.peek().is_some_and(|&Reverse((cost, _))| next.is_none_or(|it| cost < it)) {
            let Reverse((cost, entry)) = self.later.pop()?;
            self.now = cost;
            return Some(self.entries[entry as usize].0 as usize);
        }
        self.now = next?;
        let bucket = self.now % BUCKETS;
        let (item, before) = self.entries[self.ring[bucket] as usize];
        self.ring[bucket] = before;
        self.filled[bucket / WORD] &= !(u64::from(before == 0) << (bucket % WORD));
        self.in_ring -= 1;
        Some(item as usize)
    }

    #[inline(always)]
    fn least_in_ring(&self) -> Option<usize> {
        let mut cost = Some(self.now).filter(|_| self.in_ring > 0)?;
        loop {
            match self.filled[cost / WORD % WORD] >> (cost % WORD) {
                0 => cost += WORD - cost % WORD,
                ahead => return Some(cost + ahead.trailing_zeros() as usize),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_come_by_their_cost_however_far_ahead_they_went_in() {
        let (mut queue, cost) = (Queue::default(), |item: usize| (item * 7 % 30) as f32 * 700.25);
        queue.push(7.0, 99);
        queue.clear();
        (0..30).for_each(|item| queue.push(cost(item), item));
        let mut costs = Vec::new();
        while let Some(item) = queue.pop() {
            costs.push(queue.now());
            if item < 30 {
                assert_eq!(queue.now(), cost(item).floor());
                queue.push(queue.now() + (BUCKETS - 1 + item % 2) as f32, 30);
            }
        }
        assert!(costs.len() == 60 && costs.is_sorted(), "{costs:?}");
    }
}
