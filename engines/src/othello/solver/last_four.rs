//! The last four empty squares, where most nodes are.
//!
//! Here a mispredicted branch costs more than a move. So there is no move generation: the flips of
//! all empty squares are computed at once, before any branch needs them, and the last two squares are
//! played out both ways without a branch.

use std::hint::select_unpredictable;

use super::techniques::Techniques;
use super::worker::{Worker, tune};
use crate::othello::bitboard::{Bits, Kernel, Ones};

/// Below every score.
pub(super) const NO_MOVE: i32 = -127;

/// Up to four empty squares, a byte each, in the order to try them.
#[derive(Clone, Copy)]
struct Squares(u32);

impl Squares {
    #[inline(always)]
    fn get(self, index: u32) -> u32 {
        self.0 >> (8 * index) & 63
    }

    #[inline(always)]
    fn without(self, index: u32) -> Self {
        let before = (1 << (8 * index)) - 1;
        Self(self.0 & before | self.0 >> 8 & !before)
    }
}

impl<K: Kernel, T: Techniques> Worker<'_, K, T> {
    /// A bound on the score with four squares empty, on the right side of `alpha`. Those in `first`
    /// are tried first.
    #[inline]
    pub(super) fn last_four(&mut self, bits: Bits, alpha: i32, first: u64) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || {
                let mut empty = self.empty(bits);
                let mut squares = 0;
                for index in 0..4 {
                    let square = select_unpredictable(empty & first != 0, empty & first, empty)
                        .trailing_zeros();
                    empty ^= 1 << (square % 64);
                    squares |= square << (8 * index);
                }
                self.try_squares::<4>(
                    bits,
                    alpha,
                    Squares(squares),
                    #[inline(always)]
                    |worker, bits, alpha, rest| {
                        worker.try_squares::<3>(
                            bits,
                            alpha,
                            rest,
                            #[inline(always)]
                            |worker, bits, _, rest| worker.last_two(bits, rest),
                        )
                    },
                )
            },
        )
    }

    /// Tries each of `N` squares through `child` until one beats `alpha`, passing if need be.
    #[inline(always)]
    fn try_squares<const N: usize>(
        &mut self,
        mut bits: Bits,
        mut alpha: i32,
        squares: Squares,
        child: impl Fn(&mut Self, Bits, i32, Squares) -> i32,
    ) -> i32 {
        let mut sign = 1;
        loop {
            self.nodes += 1;
            let (mut flips, mut legal) = ([0; 4], 0);
            for index in 0..N {
                flips[index] = self.kernel.flips(bits, squares.get(index as u32));
                legal |= u64::from(flips[index] != 0) << index;
            }
            if legal != 0 {
                let mut best = NO_MOVE;
                for index in Ones(legal) {
                    let next = bits.after(squares.get(index), flips[index as usize % 4]);
                    best = best.max(-child(self, next, !alpha, squares.without(index)));
                    if best > alpha {
                        break;
                    }
                }
                return sign * best;
            }
            if sign < 0 {
                return -bits.final_score(N as u32);
            }
            (bits, alpha, sign) = (bits.passed(), !alpha, -1);
        }
    }

    #[inline(always)]
    fn last_two(&mut self, bits: Bits, squares: Squares) -> i32 {
        let best = self.better_of_two(bits, squares);
        if best != NO_MOVE {
            return best;
        }
        match self.better_of_two(bits.passed(), squares) {
            NO_MOVE => bits.final_score(2),
            best => -best,
        }
    }

    #[inline(always)]
    fn better_of_two(&mut self, bits: Bits, squares: Squares) -> i32 {
        self.nodes += 1;
        let (a, b) = (squares.get(0), squares.get(1));
        self.play_out(bits, a, b).max(self.play_out(bits, b, a))
    }

    /// The score after the player takes `square`, and whoever can then takes `last`.
    #[inline(always)]
    fn play_out(&mut self, bits: Bits, square: u32, last: u32) -> i32 {
        let flips = self.kernel.flips(bits, square);
        self.nodes += u64::from(flips != 0);
        let player = bits.player | flips | 1 << square;
        let (won, lost) = self.kernel.last_flips(player, last);
        // The score if the opponent ends up with the last square and flips nothing.
        let score = 2 * player.count_ones() as i32 - 64;
        let gain = select_unpredictable(won > 0 || score >= 0, won + 1, 0);
        let change = select_unpredictable(lost > 0, -lost, gain);
        select_unpredictable(flips != 0, score + 2 * change, NO_MOVE)
    }
}
