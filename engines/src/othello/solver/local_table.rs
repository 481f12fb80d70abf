//! One thread's table for positions near the leaves, small enough to stay in its own cache.

use super::entry::NO_SQUARE;

use crate::othello::bitboard::Bits;
use crate::othello::table::{Words, pages};

/// About 200 kB. A larger table saves nodes, but loses as much to cache misses.
const MAX_SLOT_BITS: u32 = 13;

/// Exact bounds on a position's score, in discs, and the move that last gave a cut-off.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    bits: Bits,
    pub(super) lower: i8,
    pub(super) upper: i8,
    pub(super) square: u8,
}

impl Slot {
    /// A bound that already tells whether the score beats `alpha`.
    #[inline(always)]
    pub(super) fn decides(self, alpha: i32) -> Option<i32> {
        let (lower, upper) = (i32::from(self.lower), i32::from(self.upper));
        (lower > alpha)
            .then_some(lower)
            .or((upper <= alpha).then_some(upper))
    }

    #[inline(always)]
    pub(super) fn unknown(bits: Bits) -> Self {
        Self {
            bits,
            lower: i8::MIN,
            upper: i8::MAX,
            square: NO_SQUARE,
        }
    }
}

/// One slot for each hash; the latest position takes it.
pub(super) struct LocalTable(Box<[Slot]>);

impl LocalTable {
    /// A table that suits a root with `empties` empty squares.
    pub(super) fn new(empties: u32) -> Self {
        let slots = 1 << empties.saturating_sub(4).min(MAX_SLOT_BITS);
        Self(vec![Slot::unknown(Bits::default()); slots].into())
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, bits: Bits) {
        pages::prefetch(&self.0[self.index(bits)]);
    }

    #[inline(always)]
    pub(super) fn get(&self, bits: Bits) -> Slot {
        let slot = self.0[self.index(bits)];
        if slot.bits == bits {
            slot
        } else {
            Slot::unknown(bits)
        }
    }

    #[inline(always)]
    pub(super) fn put(&mut self, slot: Slot) {
        self.0[self.index(slot.bits)] = slot;
    }

    #[inline(always)]
    fn index(&self, bits: Bits) -> usize {
        (((bits.key().mix() >> 32) * self.0.len() as u64) >> 32) as usize
    }
}
