//! A priority queue for searches whose costs only rise.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const BUCKETS: usize = 2048;

/// Items come out by the whole part of their cost. Among equals the order depends only on the
/// order in which they went in, never on the items.
pub struct Queue {
    /// A ring with the items of each cost from `now` on. The last in is the first out.
    ring: Box<[Vec<u32>; BUCKETS]>,
    in_ring: usize,
    /// The memory of emptied buckets. The last is the likeliest to be in the processor's cache.
    spare: Vec<Vec<u32>>,
    /// What is too far ahead for the ring: its cost, a serial number and the item.
    later: BinaryHeap<Reverse<(usize, usize, u32)>>,
    serials: usize,
    now: usize,
}

impl Default for Queue {
    fn default() -> Self {
        let ring = Box::new([const { Vec::new() }; BUCKETS]);
        Self { ring, in_ring: 0, spare: Vec::new(), later: BinaryHeap::new(), serials: 0, now: 0 }
    }
}

impl Queue {
    pub fn clear(&mut self) {
        while self.in_ring > 0 {
            self.empty_bucket();
            self.now += 1;
        }
        self.later.clear();
        self.now = 0;
    }

    /// The whole part of the cost of the last item out.
    pub fn now(&self) -> f32 {
        self.now as f32
    }

    /// A cost below [`Self::now`] counts as that.
    #[inline(always)]
    pub fn push(&mut self, cost: f32, item: usize) {
        let cost = (cost as i32).max(self.now as i32) as usize;
        if cost < self.now + BUCKETS {
            let bucket = &mut self.ring[cost % BUCKETS];
            if bucket.capacity() == 0 {
                *bucket = self.spare.pop().unwrap_or_default();
            }
            bucket.push(item as u32);
            self.in_ring += 1;
        } else {
            self.serials += 1;
            self.later.push(Reverse((cost, self.serials, item as u32)));
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<usize> {
        loop {
            if let Some(item) = self.ring[self.now % BUCKETS].pop() {
                self.in_ring -= 1;
                return Some(item as usize);
            }
            match self.later.peek() {
                Some(&Reverse((cost, _, item))) if cost == self.now || self.in_ring == 0 => {
                    self.later.pop();
                    self.now = cost;
                    return Some(item as usize);
                }
                None if self.in_ring == 0 => return None,
                _ => self.now += 1,
            }
        }
    }

    /// Takes all the items whose cost has the least whole part, in the order that they would come singly.
    #[inline]
    pub fn pop_all(&mut self, items: &mut Vec<u32>) {
        items.clear();
        items.extend(self.pop().map(|item| item as u32));
        items.extend(self.ring[self.now % BUCKETS].iter().rev());
        self.empty_bucket();
        while self.later.peek().is_some_and(|&Reverse((cost, ..))| cost == self.now) {
            items.extend(self.pop().map(|item| item as u32));
        }
    }

    #[inline]
    fn empty_bucket(&mut self) {
        let mut bucket = std::mem::take(&mut self.ring[self.now % BUCKETS]);
        self.in_ring -= bucket.len();
        bucket.clear();
        self.spare.extend((bucket.capacity() > 0).then_some(bucket));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_come_in_the_same_order_singly_as_all_at_once() {
        let [mut singly, mut at_once] = [(); 2].map(|()| {
            let mut queue = Queue::default();
            queue.push(7.0, 99);
            queue.clear();
            (0..60).for_each(|item| queue.push((item * 7 % 12) as f32 * 500.25, item));
            queue
        });
        let (mut waves, mut wave) = (Vec::new(), Vec::new());
        for _ in 0..12 {
            at_once.pop_all(&mut wave);
            assert!(wave.len() == 5 && wave.iter().all(|item| item % 12 == wave[0] % 12));
            waves.extend(wave.iter().map(|&item| item as usize));
        }
        assert!(waves.is_sorted_by_key(|item| item * 7 % 12));
        assert_eq!(waves, Vec::from_iter(std::iter::from_fn(|| singly.pop())));
    }
}
