//! One thread's table for positions near the leaves, small enough to stay in its own cache.

use std::hint::{black_box, select_unpredictable};

use super::entry::{INFINITY, Window};
use searchbench_kit::pages::prefetch;
use searchbench_othello_rules::bitboard::Bits;

/// About 400 kB. A larger table saves nodes, but loses as much to cache misses.
const MAX_SLOT_BITS: u32 = 14;

/// The depth of a slot whose bounds are on the final score, in discs.
pub(super) const TO_THE_END: u32 = 0;

/// Exact bounds on a position's value at one depth.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slot {
    bits: Bits,
    depth: u32,
    lower: i16,
    upper: i16,
}

impl Slot {
    #[inline(always)]
    pub(super) fn upper(self) -> i32 {
        self.upper.into()
    }
}

/// One slot for each hash; the latest position takes it.
pub(super) struct LocalTable {
    slots: Box<[Slot]>,
    /// Eight more bits of each slot's hash. Most probes miss, and these tell so from the nearest
    /// cache, which has no room for the slots.
    tags: Box<[u8]>,
}

impl LocalTable {
    /// A table for about as much work as solving `empties` empty squares.
    pub(super) fn new(empties: u32) -> Self {
        let slots = 1 << empties.saturating_sub(4).min(MAX_SLOT_BITS);
        Self {
            // No search meets a board without discs.
            slots: vec![Slot::default(); slots].into(),
            tags: vec![0; slots].into(),
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, bits: Bits, depth: u32) -> Option<&Slot> {
        let (index, tag) = self.place(bits);
        if self.tags[index] != tag {
            return None;
        }
        // The barrier keeps the compiler from reading the slot before it has tested the tag.
        black_box(());
        let slot = &self.slots[index];
        (slot.bits == bits && slot.depth == depth).then_some(slot)
    }

    /// A known bound that already lies outside the window.
    #[inline(always)]
    pub(super) fn bound(&self, bits: Bits, depth: u32, (alpha, beta): Window) -> Option<i32> {
        // After a miss, the search ends by writing this slot.
        prefetch(&self.slots[self.place(bits).0]);
        let slot = self.get(bits, depth)?;
        let (lower, upper) = (i32::from(slot.lower), slot.upper());
        (lower >= beta)
            .then_some(lower)
            .or((upper <= alpha).then_some(upper))
    }

    /// Keeps what a search under the window has shown by returning `value`.
    #[inline(always)]
    pub(super) fn put(&mut self, bits: Bits, depth: u32, value: i32, (alpha, beta): Window) {
        let (index, tag) = self.place(bits);
        self.tags[index] = tag;
        self.slots[index] = Slot {
            bits,
            depth,
            lower: select_unpredictable(value > alpha, value as i16, -INFINITY as i16),
            upper: select_unpredictable(value < beta, value as i16, INFINITY as i16),
        };
    }

    /// The index and the tag of `bits`. The number of slots is a power of two.
    #[inline(always)]
    fn place(&self, bits: Bits) -> (usize, u8) {
        let folded = bits.player.rotate_left(29).wrapping_add(bits.opponent);
        let mixed = folded.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let hash = (mixed >> (u64::BITS - MAX_SLOT_BITS - u8::BITS)) as usize;
        (hash >> u8::BITS & (self.slots.len() - 1), hash as u8)
    }
}
