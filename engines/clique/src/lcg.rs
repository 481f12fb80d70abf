//! Quick random numbers for the searches' own choices. They are the same in every run.

use super::set::{Set, members};

/// Knuth's linear congruential generator, whose high bits are the random ones.
pub(super) struct Random(pub u64);

impl Random {
    pub(super) fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005);
        self.0 = self.0.wrapping_add(1_442_695_040_888_963_407);
        (((self.0 >> 32) * end as u64) >> 32) as usize
    }

    /// A member of a set that is not empty.
    pub(super) fn member<const W: usize>(&mut self, set: &Set<W>) -> usize {
        let mut place = self.below(set.len());
        for (index, word) in set.0.iter().enumerate() {
            if place < word.count_ones() as usize {
                return 64 * index + members(&[*word]).nth(place).unwrap_or_default();
            }
            place -= word.count_ones() as usize;
        }
        unreachable!("the set is empty")
    }
}
