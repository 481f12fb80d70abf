//! Exact null-window search near the leaves, where ordering has to be cheap.
//!
//! Scores are in discs. Each function tells whether the score beats `alpha`, and returns a bound on
//! it. The opponent's side of that question is `!alpha`, which is `-alpha - 1`.

use std::hint::select_unpredictable;

use super::last_four::NO_MOVE;
use super::local_table::Slot;
use super::techniques::Technique::{LastFour, LocalTable, Mobility, Parity};
use super::techniques::Techniques;
use super::worker::{Worker, tune};
use crate::othello::bitboard::{Bits, Kernel, Ones};

/// The most empty squares that this module handles.
pub(super) const MAX_SHALLOW_EMPTIES: u32 = 15;

impl<K: Kernel, T: Techniques> Worker<'_, K, T> {
    /// Enters a position with at most [`MAX_SHALLOW_EMPTIES`].
    #[inline(always)]
    pub(super) fn shallow(&mut self, bits: Bits, alpha: i32) -> i32 {
        let empties = self.empty(bits).count_ones();
        let odd = if self.uses(Parity) { self.odd_quadrants(bits) } else { 0 };
        self.step(bits, self.moves(bits), alpha, empties, odd)
    }

    #[inline(always)]
    fn step(&mut self, bits: Bits, moves: u64, alpha: i32, empties: u32, odd: u64) -> i32 {
        if empties >= tune(3, 7) as u32 && self.uses(Mobility) {
            self.sorted(bits, moves, alpha, odd)
        } else {
            self.unsorted(bits, moves, alpha, odd)
        }
    }

    #[inline(always)]
    fn pass(&mut self, bits: Bits, alpha: i32, empties: u32, odd: u64) -> i32 {
        match self.moves(bits.passed()) {
            0 => bits.final_score(empties),
            moves => -self.step(bits.passed(), moves, !alpha, empties, odd),
        }
    }

    #[inline(always)]
    fn odd_after(&self, odd: u64, square: u32) -> u64 {
        if self.uses(Parity) { odd ^ self.quadrant(square) } else { 0 }
    }

    #[inline]
    fn unsorted(&mut self, bits: Bits, moves: u64, alpha: i32, odd: u64) -> i32 {
        self.kernel.enter(#[inline(always)] move || {
            let empties = self.empty(bits).count_ones();
            self.by_parity(bits, moves, alpha, empties, odd, #[inline(always)] |worker, next, alpha, odd| {
                if empties == 5 && worker.uses(LastFour) {
                    worker.last_four(next, alpha, odd)
                } else {
                    worker.step(next, worker.moves(next), alpha, empties - 1, odd)
                }
            })
        })
    }

    /// Tries moves in odd quadrants first: whoever plays there may well get their last square too.
    #[inline(always)]
    fn by_parity(&mut self, bits: Bits, mut moves: u64, alpha: i32, empties: u32, odd: u64, child: impl Fn(&mut Self, Bits, i32, u64) -> i32) -> i32 {
        self.nodes += 1;
        if empties >= tune(61, 5) as u32 && let Some(bound) = self.stability_cutoff(bits, alpha, empties) {
            return bound;
        }
        if moves == 0 {
            return self.pass(bits, alpha, empties, odd);
        }
        let prefer = |moves: u64, better: u64| select_unpredictable(moves & better != 0, moves & better, moves);
        let mut best = NO_MOVE;
        while moves != 0 && best <= alpha {
            let square = prefer(prefer(moves, odd), self.corners()).trailing_zeros();
            moves ^= 1 << (square % 64);
            best = best.max(-child(self, self.after(bits, square), !alpha, self.odd_after(odd, square)));
        }
        best
    }

    /// Tries first the moves that leave the fewest replies.
    #[inline]
    fn sorted(&mut self, bits: Bits, moves: u64, alpha: i32, odd: u64) -> i32 {
        self.kernel.enter(#[inline(always)] move || {
            self.nodes += 1;
            let empties = self.empty(bits).count_ones();
            if let Some(bound) = self.stability_cutoff(bits, alpha, empties) {
                return bound;
            }
            if moves == 0 {
                return self.pass(bits, alpha, empties, odd);
            }
            let remembers = self.uses(LocalTable) && empties >= tune(62, 7) as u32;
            let mut known = if remembers { self.local.get(bits) } else { Slot::unknown(bits) };
            if i32::from(known.lower) > alpha {
                return known.lower.into();
            }
            if i32::from(known.upper) <= alpha {
                return known.upper.into();
            }

            // A move's key is its cost above its index, so the lowest key names the next move.
            let mut keys = [u16::MAX; 16];
            let mut lowest = u16::MAX;
            let level = empties as usize % 16;
            for (index, square) in Ones(moves).enumerate() {
                let next = self.after(bits, square);
                if self.uses(LocalTable) && empties > tune(62, 7) as u32 && tune(63, 1) == 1 {
                    self.local.prefetch(next);
                }
                let replies = self.moves(next);
                let cost = 1024 + self.quick_cost(square, next, replies, odd);
                let cost = select_unpredictable(square == u32::from(known.square), 0, cost);
                keys[index % 16] = (cost as u16) << 4 | index as u16;
                lowest = lowest.min(keys[index % 16]);
                self.listed[level][index % 16] = (next, replies, square);
            }

            let mut best = NO_MOVE;
            while lowest != u16::MAX {
                let index = usize::from(lowest % 16);
                let (next, replies, square) = self.listed[level][index];
                keys[index] = u16::MAX;
                lowest = keys.iter().fold(u16::MAX, |lowest, &key| lowest.min(key));
                best = best.max(-self.step(next, replies, !alpha, empties - 1, self.odd_after(odd, square)));
                if best > alpha {
                    (known.lower, known.square) = (best as i8, square as u8);
                    break;
                }
            }
            if best <= alpha {
                known.upper = best as i8;
            }
            if remembers {
                self.local.put(known);
            }
            best
        })
    }
}
