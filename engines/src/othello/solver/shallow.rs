//! Exact null-window search near the leaves, where ordering has to be cheap.
//!
//! Scores are in discs. Each function tells whether the score beats `alpha`, and returns a bound on
//! it. The opponent's side of that question is `!alpha`, which is `-alpha - 1`.

use std::hint::select_unpredictable;

use super::last_four::NO_MOVE;
use super::local_table::Slot;
use super::techniques::Technique::{Evaluation, LastFour, LocalTable, Mobility, Parity};
use super::techniques::Techniques;
use super::worker::{Worker, tune};
use crate::othello::bitboard::{Bits, Kernel, Ones};
use crate::othello::eval::pattern::{DISC, Features};

/// The most empty squares that this module handles.
pub(super) const MAX_SHALLOW_EMPTIES: u32 = 15;

impl<K: Kernel, T: Techniques> Worker<'_, K, T> {
    /// Enters a position with at most [`MAX_SHALLOW_EMPTIES`].
    #[inline(always)]
    pub(super) fn shallow(&mut self, bits: Bits, alpha: i32) -> i32 {
        let empties = self.empty(bits).count_ones();
        self.step(
            bits,
            self.moves(bits),
            alpha,
            empties,
            self.odd_quadrants(bits),
        )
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

    /// Tries moves in odd quadrants first: whoever plays there may well get their last square too.
    #[inline]
    fn unsorted(&mut self, bits: Bits, mut moves: u64, alpha: i32, odd: u64) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                let empties = self.empty(bits).count_ones();
                if let Some(bound) = self.stability_cutoff(bits, alpha, empties) {
                    return bound;
                }
                if moves == 0 {
                    return self.pass(bits, alpha, empties, odd);
                }
                let odd = if self.uses(Parity) { odd } else { 0 };
                let mut best = NO_MOVE;
                while moves != 0 && best <= alpha {
                    let prefer = |moves: u64, better: u64| {
                        select_unpredictable(moves & better != 0, moves & better, moves)
                    };
                    let mut pick = prefer(moves, odd);
                    if tune(4, 1) == 1 {
                        pick = prefer(pick, self.corners());
                    }
                    if tune(4, 1) == 2 {
                        pick = prefer(prefer(pick, self.corners()), !0x42c3_0000_0000_c342);
                    }
                    if tune(4, 1) == 3 {
                        pick = prefer(prefer(moves, self.corners()), odd);
                    }
                    let square = pick.trailing_zeros();
                    moves ^= 1 << (square % 64);
                    let (next, odd) = (self.after(bits, square), odd ^ self.quadrant(square));
                    let value = if empties == 5 && self.uses(LastFour) {
                        self.last_four(next, !alpha, if self.uses(Parity) { odd } else { 0 })
                    } else {
                        self.unsorted(next, self.moves(next), !alpha, odd)
                    };
                    best = best.max(-value);
                }
                best
            },
        )
    }

    /// Tries first the moves that leave the fewest replies.
    #[inline]
    fn sorted(&mut self, bits: Bits, moves: u64, alpha: i32, odd: u64) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                let empties = self.empty(bits).count_ones();
                if let Some(bound) = self.stability_cutoff(bits, alpha, empties) {
                    return bound;
                }
                if moves == 0 {
                    return self.pass(bits, alpha, empties, odd);
                }
                let mut known = if self.uses(LocalTable) {
                    self.local.get(bits)
                } else {
                    Slot::unknown(bits)
                };
                if i32::from(known.lower) > alpha {
                    return known.lower.into();
                }
                if i32::from(known.upper) <= alpha {
                    return known.upper.into();
                }

                // A move's key is its cost above its index, so the lowest key names the next move.
                let mut keys = [i32::MAX; 16];
                let mut children = [(Bits::default(), 0); 16];
                let evaluates = empties >= tune(5, 10) as u32
                    && self.uses(Evaluation)
                    && moves.count_ones() > 1;
                if evaluates {
                    let features = Features::of(bits);
                    for (index, square) in Ones(moves).enumerate() {
                        let flips = self.kernel.flips(bits, square);
                        let next = bits.after(square, flips);
                        let replies = self.moves(next);
                        let value = -self.estimate(next, &features.after(square, flips), replies);
                        let cost = self.reply_cost(replies)
                            + self.risk_cost(value - alpha * DISC, empties);
                        let cost = if square == u32::from(known.square) {
                            -1 << 15
                        } else {
                            cost
                        };
                        keys[index % 16] = cost << 10 | (square << 4) as i32 | index as i32;
                        children[index % 16] = (next, replies);
                    }
                } else {
                    for (index, square) in Ones(moves).enumerate() {
                        let next = self.after(bits, square);
                        let replies = self.moves(next);
                        let cost = self.quick_cost(square, next, replies, odd);
                        let cost = if square == u32::from(known.square) {
                            -1 << 15
                        } else {
                            cost
                        };
                        keys[index % 16] = cost << 10 | (square << 4) as i32 | index as i32;
                        children[index % 16] = (next, replies);
                    }
                }

                let mut best = NO_MOVE;
                let mut floor = i32::MIN;
                for _ in 0..moves.count_ones() {
                    let key = lowest_from(&keys, floor);
                    floor = key + 1;
                    let (square, (next, replies)) =
                        ((key >> 4) as u32 % 64, children[key as usize % 16]);
                    best = best.max(-self.step(
                        next,
                        replies,
                        !alpha,
                        empties - 1,
                        odd ^ self.quadrant(square),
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
}

/// The lowest key that is at least `floor`. Lower ones wrap round to the top, so there is no branch.
#[inline(always)]
fn lowest_from(keys: &[i32; 16], floor: i32) -> i32 {
    let above = keys.iter().map(|key| key.wrapping_sub(floor) as u32);
    floor.wrapping_add(above.fold(u32::MAX, u32::min) as i32)
}
