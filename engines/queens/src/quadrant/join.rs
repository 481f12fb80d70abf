//! Counts the disjoint pairs of a stored key and a query.
//!
//! Keys that hold some diagonal need never meet the queries that hold it too. So the stored keys
//! are divided on the diagonal that saves the most pairs, again and again, until a part fits two
//! narrow [`Blocks`]. Each division saves about a quarter of the pairs below it.

use searchbench_kit::cpu::here;
use searchbench_kit::{Cancel, Cancelled};

use super::block::{Blocks, CAPACITY};
use super::kernel::Kernel;
use super::key::Key;

/// Queries come in this many lists, whose pairs are counted apart.
const LISTS: usize = 2;

/// Two blocks share the work of cutting a query into fields, and still fit the first-level cache.
const TESTED_AT_ONCE: usize = 2 * CAPACITY;

/// With fewer queries, a division costs more than the pairs that it saves.
const FEWEST_SIFTED: usize = 200;

/// How many keys are looked at to choose a diagonal.
const SAMPLE: usize = 64;

/// Scratch space, as a multiple of the keys. A join that runs out of it stops dividing.
pub(super) const ROOM: usize = 4;

/// Scratch space for joins of keys that use `BITS` bits.
pub(super) struct Join<K, const BITS: usize> {
    blocks: Box<Blocks<BITS>>,
    room: Vec<K>,
}

impl<K: Key, const BITS: usize> Join<K, BITS> {
    pub(super) fn new() -> Self {
        Self {
            blocks: Box::new(Blocks::new()),
            room: Vec::new(),
        }
    }

    /// For each list of `queries`, counts its disjoint pairs with the `stored` keys. The first list
    /// guides the divisions.
    pub(super) fn count(
        &mut self,
        isa: impl Kernel,
        stored: &[K],
        queries: [&[K]; LISTS],
        cancel: &Cancel,
    ) -> Result<[u64; LISTS], Cancelled> {
        let room = ROOM * total(stored, queries);
        if stored.len() > TESTED_AT_ONCE && self.room.len() < room {
            self.room.resize(room, K::default());
        }
        let mut pairs = Pairs {
            isa,
            blocks: &mut self.blocks,
            counts: [0; LISTS],
            cancel,
        };
        pairs.divide(stored, queries, &mut self.room)?;
        Ok(pairs.counts)
    }
}

/// A join in progress.
struct Pairs<'a, I, const BITS: usize> {
    isa: I,
    blocks: &'a mut Blocks<BITS>,
    counts: [u64; LISTS],
    cancel: &'a Cancel,
}

impl<I: Kernel, const BITS: usize> Pairs<'_, I, BITS> {
    fn divide<K: Key>(
        &mut self,
        stored: &[K],
        queries: [&[K]; LISTS],
        room: &mut [K],
    ) -> Result<(), Cancelled> {
        if stored.len() <= TESTED_AT_ONCE
            || queries[0].len() < FEWEST_SIFTED
            || room.len() < total(stored, queries)
        {
            return self.test(stored, queries);
        }
        let bit = self.isa.enter_at(
            here!(),
            #[inline(always)]
            || busiest(stored, queries[0]),
        );
        let (divided, room) = room.split_at_mut(stored.len());
        let lacking = self.isa.partition::<K, true>(stored, bit, divided);
        let (others, holders) = divided.split_at(cut(lacking, stored.len()));
        if holders.is_empty() || others.is_empty() {
            return self.test(stored, queries);
        }
        let (sifted, room_left) = self.sift(queries, bit, room);
        self.divide(holders, sifted, room_left)?;
        self.divide(others, queries, room)
    }

    /// Copies the queries that lack `bit` into `room`. Returns them, and the room that is left.
    fn sift<'r, K: Key>(
        &self,
        queries: [&[K]; LISTS],
        bit: K,
        mut room: &'r mut [K],
    ) -> ([&'r [K]; LISTS], &'r mut [K]) {
        let mut sifted: [&[K]; LISTS] = [&[]; LISTS];
        for (sifted, queries) in sifted.iter_mut().zip(queries) {
            let lacking =
                (self.isa).partition::<K, false>(queries, bit, &mut room[..queries.len()]);
            let (kept, rest) = room.split_at_mut(lacking);
            (*sifted, room) = (kept, rest);
        }
        (sifted, room)
    }

    /// Tests every pair, two blocks at a time.
    fn test<K: Key>(&mut self, stored: &[K], queries: [&[K]; LISTS]) -> Result<(), Cancelled> {
        for keys in stored.chunks(TESTED_AT_ONCE) {
            self.cancel.check()?;
            // Each of the blanks that fill up a block is disjoint from every query.
            let blanks = keys.len().next_multiple_of(CAPACITY) - keys.len();
            let mut padded;
            let whole = if blanks == 0 {
                keys
            } else {
                padded = [K::default(); TESTED_AT_ONCE];
                padded[..keys.len()].copy_from_slice(keys);
                &padded[..keys.len() + blanks]
            };
            self.isa.fill(self.blocks, whole.as_chunks().0);
            for (count, queries) in self.counts.iter_mut().zip(queries) {
                *count += match keys.len() > CAPACITY {
                    true => self.isa.matches::<K, BITS, 2>(self.blocks, queries),
                    false => self.isa.matches::<K, BITS, 1>(self.blocks, queries),
                } - (blanks * queries.len()) as u64;
            }
        }
        Ok(())
    }
}

fn total<K>(stored: &[K], queries: [&[K]; LISTS]) -> usize {
    stored.len() + queries.iter().map(|list| list.len()).sum::<usize>()
}

/// Where to cut `len` keys whose first `lacking` lack the diagonal. Some holders go with those, if
/// that saves a block.
fn cut(lacking: usize, len: usize) -> usize {
    let blocks = |keys: usize| keys.div_ceil(CAPACITY);
    let holders = len - lacking;
    if blocks(lacking) + blocks(holders) > blocks(len) {
        lacking + holders % CAPACITY
    } else {
        lacking
    }
}

/// The diagonal on which the most pairs clash, judging by a sample.
#[inline(always)]
fn busiest<K: Key>(stored: &[K], queries: &[K]) -> K {
    let pairs = census(stored).into_iter().zip(census(queries));
    let ranked = (0..)
        .zip(pairs)
        .map(|(place, (stored, queries)): (u32, _)| {
            (u32::from(stored) * u32::from(queries)) << u8::BITS | place
        });
    let place = ranked.max().unwrap_or(0) as u8;
    K::narrow(1 << (place % 8 * 8 + place / 8))
}

/// How often each bit is set in a sample: first the lowest bit of each byte, then the next.
#[inline(always)]
fn census(keys: &[impl Key]) -> [u8; 64] {
    const LOWEST_BITS: u64 = u64::from_ne_bytes([1; 8]);
    let mut counts = [0_u64; 8];
    for index in 0..SAMPLE {
        let key: u64 = keys[index * keys.len() / SAMPLE].into();
        for (shift, count) in counts.iter_mut().enumerate() {
            *count += key >> shift & LOWEST_BITS;
        }
    }
    bytemuck::cast(counts.map(u64::to_le_bytes))
}
