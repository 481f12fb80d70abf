//! Exact null-window search near the leaves, where ordering has to be cheap.
//!
//! Scores are in discs. Each function tells whether the score beats `alpha`, and returns a bound on
//! it. The opponent's side of that question is `!alpha`, which is `-alpha - 1`. `odd` is the
//! quadrants with an odd number of empty squares.

use std::hint::select_unpredictable;

use super::last_four::NO_MOVE;
use super::local_table::Slot;
use super::state::{LISTED, Solver};
use super::techniques::Technique::{HashCutoffs, LastFour, LocalTable, Parity};
use super::techniques::Techniques;
use crate::cpu::here;
use crate::othello::bitboard::{Bits, Kernel, Ones};

/// The most empty squares that this layer handles.
pub(super) const MAX_SHALLOW_EMPTIES: u32 = 11;

/// With fewer empty squares, sorting and a table cost more than they save.
const MIN_SORTED_EMPTIES: u32 = 7;

/// A key for each listed move: its cost above its index, so that the lowest names the next move.
struct Keys {
    all: [u16; LISTED],
    lowest: u16,
}

impl Keys {
    const NONE: u16 = u16::MAX;

    #[inline(always)]
    fn take_lowest(&mut self) -> Option<usize> {
        let index = (self.lowest != Self::NONE).then_some(usize::from(self.lowest) % LISTED)?;
        self.all[index] = Self::NONE;
        self.lowest = self
            .all
            .iter()
            .fold(Self::NONE, |lowest, &key| lowest.min(key));
        Some(index)
    }
}

impl<K: Kernel, T: Techniques> Solver<'_, K, T> {
    /// Enters a position with at most [`MAX_SHALLOW_EMPTIES`].
    #[inline(always)]
    pub(super) fn shallow(&mut self, bits: Bits, alpha: i32) -> i32 {
        let odd = if self.uses(Parity) {
            self.odd_quadrants(bits)
        } else {
            0
        };
        self.step(bits, self.moves(bits), alpha, self.empties(bits), odd)
    }

    #[inline(always)]
    fn step(&mut self, bits: Bits, moves: u64, alpha: i32, empties: u32, odd: u64) -> i32 {
        self.nodes += 1;
        if let Some(bound) = self.stability_cutoff(bits, alpha, empties) {
            bound
        } else if moves == 0 {
            self.pass(bits, alpha, odd)
        } else if empties >= MIN_SORTED_EMPTIES {
            self.by_mobility(bits, moves, alpha, odd)
        } else {
            self.by_parity(bits, moves, alpha, odd)
        }
    }

    #[inline(never)]
    fn pass(&mut self, bits: Bits, alpha: i32, odd: u64) -> i32 {
        self.kernel.enter_at(
            here!(),
            #[inline(always)]
            move || match self.moves(bits.passed()) {
                0 => bits.final_score(self.empties(bits)),
                moves => -self.step(bits.passed(), moves, !alpha, self.empties(bits), odd),
            },
        )
    }

    /// Tries moves in odd quadrants first: whoever plays there may well get their last square too.
    #[inline]
    fn by_parity(&mut self, bits: Bits, mut moves: u64, alpha: i32, odd: u64) -> i32 {
        self.kernel.enter_at(
            here!(),
            #[inline(always)]
            move || {
                let prefer = |moves: u64, better: u64| {
                    select_unpredictable(moves & better != 0, moves & better, moves)
                };
                let empties = self.empties(bits);
                let mut best = NO_MOVE;
                while moves != 0 && best <= alpha {
                    let square = prefer(prefer(moves, odd), self.corners()).trailing_zeros();
                    moves ^= 1 << (square % 64);
                    let (next, odd) = (self.after(bits, square), self.odd_after(odd, square));
                    let value = if empties == 5 && self.uses(LastFour) {
                        self.last_four(next, !alpha, odd)
                    } else {
                        self.step(next, self.moves(next), !alpha, empties - 1, odd)
                    };
                    best = best.max(-value);
                }
                best
            },
        )
    }

    /// Asks the thread's own table, then tries first the moves that leave the fewest replies.
    #[inline]
    fn by_mobility(&mut self, bits: Bits, moves: u64, alpha: i32, odd: u64) -> i32 {
        self.kernel.enter_at(
            here!(),
            #[inline(always)]
            move || {
                let mut known = if self.uses(LocalTable) {
                    self.local.get(bits)
                } else {
                    Slot::unknown(bits)
                };
                if let Some(bound) = known.decides(alpha) {
                    return bound;
                }
                let empties = self.empties(bits);
                let mut keys = self.list(bits, moves, odd, known.square.into());
                if let Some(bound) = self.local_cutoff(moves, alpha, empties) {
                    return bound;
                }
                let mut best = NO_MOVE;
                while let Some(index) = keys.take_lowest() {
                    let (next, replies, square) = self.listed[empties as usize % LISTED][index];
                    best = best.max(-self.step(
                        next,
                        replies,
                        !alpha,
                        empties - 1,
                        self.odd_after(odd, square),
                    ));
                    if best > alpha {
                        (known.lower, known.square) = (best as i8, square as u8);
                        break;
                    }
                }
                if best <= alpha {
                    known.upper = best as i8;
                }
                if self.uses(LocalTable) {
                    self.local.put(known);
                }
                best
            },
        )
    }

    /// A value above `alpha` that the thread's table already knows for one of the listed `moves`.
    #[inline(always)]
    fn local_cutoff(&self, moves: u64, alpha: i32, empties: u32) -> Option<i32> {
        if !self.uses(LocalTable) || !self.uses(HashCutoffs) || empties <= MIN_SORTED_EMPTIES {
            return None;
        }
        for &(next, ..) in &self.listed[empties as usize % LISTED][..moves.count_ones() as usize] {
            let least = -i32::from(self.local.get(next).upper);
            if least > alpha {
                return Some(least);
            }
        }
        None
    }

    /// Lists the children of `bits`, with the `remembered` square the cheapest.
    #[inline(always)]
    fn list(&mut self, bits: Bits, moves: u64, odd: u64, remembered: u32) -> Keys {
        let empties = self.empties(bits);
        let mut keys = Keys {
            all: [Keys::NONE; LISTED],
            lowest: Keys::NONE,
        };
        for (index, square) in Ones(moves).enumerate() {
            let next = self.after(bits, square);
            if self.uses(LocalTable) && empties > MIN_SORTED_EMPTIES {
                self.local.prefetch(next);
            }
            let replies = self.moves(next);
            let cost = 64 + self.quick_cost(square, next, replies, odd) as isize;
            let key = select_unpredictable(square == remembered, 0, cost as usize) * LISTED + index;
            keys.all[index % LISTED] = key as u16;
            keys.lowest = keys.lowest.min(key as u16);
            self.listed[empties as usize % LISTED][index % LISTED] = (next, replies, square);
        }
        keys
    }

    #[inline(always)]
    fn odd_after(&self, odd: u64, square: u32) -> u64 {
        if self.uses(Parity) {
            odd ^ self.quadrant(square)
        } else {
            0
        }
    }
}
