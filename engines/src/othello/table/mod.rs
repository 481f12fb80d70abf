//! A transposition table that threads share, and that never returns another position's entry.
//!
//! A slot holds a version, one word of data and the whole key. A writer makes the version odd while
//! it works, and a reader discards what it read unless the version was even and unchanged. Nobody
//! waits: a probe or a store that meets a writer is dropped, which a cache can afford.

pub(super) mod pages;

use std::marker::PhantomData;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use crate::{Parameter, Parameters, Refusal};

/// The most that a table may take.
pub(crate) const TABLE: Parameter = Parameter::new(
    "table",
    "64",
    "the most megabytes for the hash table; small work takes less",
);

const MAX_MEGABYTES: usize = 65_536;
const WAYS: usize = 2;
const LINE_WORDS: usize = 8;
const VERSION: usize = 0;
const DATA: usize = 1;
const KEY: usize = 2;

/// What a table keeps about a position.
pub(crate) trait Entry: Copy {
    fn pack(self) -> u64;

    fn unpack(word: u64) -> Self;

    /// How costly it is to lose. Of a bucket's entries, the cheapest gives way.
    fn worth(self) -> u32;
}

/// Buckets of [`WAYS`] slots. With a key of two words, a bucket is one cache line.
pub(crate) struct Table<E> {
    words: Vec<AtomicU64>,
    /// The first word that starts a cache line.
    start: usize,
    buckets: usize,
    entries: PhantomData<fn(E) -> E>,
}

impl<E: Entry> Table<E> {
    /// A cleared table for keys of `key_words`, with `wanted` slots if [`TABLE`] allows that many.
    pub(crate) fn new(
        key_words: usize,
        wanted: u64,
        parameters: &Parameters,
    ) -> Result<Self, Refusal> {
        let megabytes = parameters.number(TABLE.name, 0..=MAX_MEGABYTES)?;
        let allowed = megabytes as u64 * 1_000_000 / (8 * (KEY + key_words)) as u64;
        Self::with_slots(key_words, wanted.min(allowed) as usize)
    }

    /// A cleared table of about `slots`, and at least one bucket.
    pub(crate) fn with_slots(key_words: usize, slots: usize) -> Result<Self, Refusal> {
        let buckets = (slots / WAYS).max(1);
        let length = buckets * WAYS * (KEY + key_words) + LINE_WORDS;
        let mut words = Vec::new();
        words.try_reserve_exact(length).map_err(|_| {
            let megabytes = 8 * length / 1_000_000;
            Refusal::new(format!(
                "no memory for a table of {megabytes} MB; ask for a smaller one"
            ))
        })?;
        pages::prefer_huge_pages(words.spare_capacity_mut());
        words.resize_with(length, AtomicU64::default);
        Ok(Self {
            start: words.as_ptr().align_offset(8 * LINE_WORDS),
            words,
            buckets,
            entries: PhantomData,
        })
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, key: &[u64]) {
        pages::prefetch(&self.bucket(key)[0][VERSION]);
    }

    #[inline(always)]
    pub(crate) fn probe(&self, key: &[u64]) -> Option<E> {
        for slot in self.bucket(key) {
            let version = slot[VERSION].load(Acquire);
            if holds(slot, key) {
                let data = slot[DATA].load(Relaxed);
                fence(Acquire);
                let steady = version % 2 == 0 && slot[VERSION].load(Relaxed) == version;
                return (steady && version != 0).then(|| E::unpack(data));
            }
        }
        None
    }

    /// Stores what `update` makes of the position's entry, if it has one.
    #[inline(always)]
    pub(crate) fn store(&self, key: &[u64], update: impl FnOnce(Option<E>) -> E) {
        let [first, second] = self.bucket(key);
        let entry = |slot: &[AtomicU64]| E::unpack(slot[DATA].load(Relaxed));
        let second_is_cheaper = entry(second).worth() < entry(first).worth();
        let take_second = holds(second, key) | (!holds(first, key) & second_is_cheaper);
        let slot = if take_second { second } else { first };

        let version = slot[VERSION].load(Relaxed) & !1;
        if slot[VERSION]
            .compare_exchange(version, version + 1, Acquire, Relaxed)
            .is_err()
        {
            return;
        }
        fence(Release);
        let old = (version != 0 && holds(slot, key)).then(|| entry(slot));
        slot[DATA].store(update(old).pack(), Relaxed);
        for (cell, &word) in slot[KEY..].iter().zip(key) {
            cell.store(word, Relaxed);
        }
        slot[VERSION].store(version + 2, Release);
    }

    #[inline(always)]
    fn bucket(&self, key: &[u64]) -> [&[AtomicU64]; WAYS] {
        let stride = KEY + key.len();
        let index = ((u128::from(hash(key)) * self.buckets as u128) >> 64) as usize;
        let bucket = &self.words[self.start + index * WAYS * stride..][..WAYS * stride];
        bucket.split_at(stride).into()
    }
}

#[inline(always)]
fn holds(slot: &[AtomicU64], key: &[u64]) -> bool {
    let differences = slot[KEY..]
        .iter()
        .zip(key)
        .map(|(cell, word)| cell.load(Relaxed) ^ word);
    differences.fold(0, |all, bits| all | bits) == 0
}

/// Mixes every bit of the key into the high bits.
#[inline(always)]
pub(crate) fn hash(key: &[u64]) -> u64 {
    key.iter().fold(0, |mixed: u64, word| {
        (mixed.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Entry for u64 {
        fn pack(self) -> u64 {
            self
        }

        fn unpack(word: u64) -> Self {
            word
        }

        fn worth(self) -> u32 {
            self as u32
        }
    }

    #[test]
    fn the_cheaper_entry_gives_way_and_a_known_key_is_updated() {
        let table = Table::<u64>::with_slots(2, 2).unwrap();
        assert_eq!(table.probe(&[0, 0]), None);
        for (key, data) in [(1, 9), (2, 3), (3, 5)] {
            table.store(&[key, 0], |_| data);
        }
        table.store(&[1, 0], |old| old.unwrap() + 1);
        assert_eq!(
            [1, 2, 3].map(|key| table.probe(&[key, 0])),
            [Some(10), None, Some(5)]
        );
    }

    #[test]
    fn racing_writers_never_show_a_torn_entry() {
        let table = Table::<u64>::with_slots(2, 2).unwrap();
        std::thread::scope(|scope| {
            for thread in 0..4 {
                let table = &table;
                scope.spawn(move || {
                    for step in 0..300_000 {
                        let key = [(step + thread) % 3, step / 3 % 2];
                        let data = 1 + 2 * key[0] + key[1];
                        assert!(table.probe(&key).is_none_or(|found| found == data));
                        table.store(&key, |_| data);
                    }
                });
            }
        });
    }
}
