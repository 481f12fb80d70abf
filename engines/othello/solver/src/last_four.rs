//! The last four empty squares, where most nodes are.
//!
//! There is no move generation: a square is legal if it flips. With four squares all flips are
//! computed at once, in a vector. With fewer, the first move so often decides that each is looked up
//! only when its turn comes. The very last square is a count from a table, and not a node.

use std::hint::select_unpredictable;

use searchbench_kit::cpu::{Portable, here};

use super::listing::Node;
use super::state::{Machine, Solver};
use super::techniques::Technique::Stability;
use super::techniques::Techniques;
use searchbench_othello_rules::bitboard::lanes::{Lanes, Vectors};
use searchbench_othello_rules::bitboard::rules::Rules;
use searchbench_othello_rules::bitboard::{Bits, Kernel, Ones};

/// Below every score.
pub(super) const NO_MOVE: i32 = -127;

/// A player who is known to have this many fewer stable discs than would do may still find enough.
const STABLE_GAIN: i32 = 6;

/// Up to four empty squares, a byte each.
#[derive(Clone, Copy)]
struct Squares(u32);

impl Squares {
    #[inline(always)]
    fn unpack(self) -> [u32; 4] {
        [
            self.0 & 63,
            self.0 >> 8 & 63,
            self.0 >> 16 & 63,
            self.0 >> 24,
        ]
    }

    /// The first of `count` squares moved to the end.
    #[inline(always)]
    fn rotated(self, count: usize) -> Self {
        Self(self.0 >> 8 | (self.0 & 63) << (8 * (count - 1)))
    }

    #[inline(always)]
    fn without(self, index: u32) -> Self {
        let before = (1 << (8 * index)) - 1;
        Self(self.0 & before | self.0 >> 8 & !before)
    }
}

impl<K: Machine, T: Techniques> Solver<'_, K, T> {
    /// A bound on the score with four squares empty, on the right side of alpha. All four moves are
    /// made at once, and lone squares are tried first.
    #[inline(always)]
    pub(super) fn last_four(&mut self, node: Node) -> i32 {
        let (isa, bits, alpha) = (self.kernel.narrow(), self.bits_of(node), node.alpha());
        let (rules, empty, zero) = (
            Rules {
                isa,
                board: self.squares(),
            },
            self.empty(bits),
            isa.splat(0),
        );
        let (square, children) = rules.children(bits, &mut { empty });
        let is_illegal = children.player.equals(isa.splat(bits.opponent));
        self.nodes += 1;
        let (stable, needed) = (self.stable_of(node), self.needed(node));
        if self.uses(Stability)
            && (stable & bits.player).count_ones() as i32 + STABLE_GAIN >= needed
        {
            let own = self.borders().stable(
                isa,
                children.opponent,
                isa.splat(empty) ^ square,
                isa.splat(stable),
            );
            let shortfall = isa.splat(needed as u64).excess_over(own.count_ones());
            if shortfall.equals(zero).without(is_illegal).nonzero_lanes() != 0 {
                self.nodes += 1;
                return 2 * needed - self.area();
            }
        }
        let (legal, mut left, mut squares) = (is_illegal.equals(zero).nonzero_lanes(), empty, 0);
        for index in 0..4 {
            squares |= left.trailing_zeros() << (8 * index);
            left &= left.wrapping_sub(1);
        }
        if legal == 0 {
            return match self.has_fast_pext {
                true => self.pass_at::<4>(self.kernel, bits, alpha, Squares(squares)),
                false => self.pass_at::<4>(Portable, bits, alpha, Squares(squares)),
            };
        }
        let lone = (square & isa.splat(self.lone_squares(empty))).nonzero_lanes();
        let (players, opponents) = (children.player.spill(), children.opponent.spill());
        let mut best = NO_MOVE;
        // The legal lanes twice: first the lone ones, then the others.
        for turn in Ones((legal & lone | (legal & !lone) << 4) as u64) {
            let lane = turn as usize % 4;
            let child = Bits {
                player: players[lane],
                opponent: opponents[lane],
            };
            let rest = Squares(squares).without(lane as u32);
            best = best.max(-match self.has_fast_pext {
                true => self.last::<3>(self.kernel, child, !alpha, rest),
                false => self.last_three_without_tables(child, !alpha, rest),
            });
            if best > alpha {
                break;
            }
        }
        best
    }

    /// Kept out of line, since few CPUs need it.
    #[inline(never)]
    fn last_three_without_tables(&mut self, bits: Bits, alpha: i32, squares: Squares) -> i32 {
        self.kernel.run(
            here!(),
            #[inline(always)]
            move || self.last::<3>(Portable, bits, alpha, squares),
        )
    }

    #[inline(always)]
    fn last<const N: usize>(
        &mut self,
        kernel: impl Kernel,
        bits: Bits,
        alpha: i32,
        squares: Squares,
    ) -> i32 {
        match self.best_square::<N>(kernel, bits, alpha, squares) {
            NO_MOVE => self.pass_at::<N>(kernel, bits, alpha, squares),
            best => best,
        }
    }

    /// Kept out of line, or the compiler would hold on to every table entry for this rare path.
    #[inline(never)]
    fn pass_at<const N: usize>(
        &mut self,
        kernel: impl Kernel,
        bits: Bits,
        alpha: i32,
        squares: Squares,
    ) -> i32 {
        self.kernel.run(
            here!(),
            #[inline(always)]
            move || match self.best_square::<N>(kernel, bits.passed(), !alpha, squares) {
                NO_MOVE => bits.final_score(N as u32),
                best => -best,
            },
        )
    }

    /// Tries each of `N` squares until one beats `alpha`.
    #[inline(always)]
    fn best_square<const N: usize>(
        &mut self,
        kernel: impl Kernel,
        bits: Bits,
        alpha: i32,
        mut squares: Squares,
    ) -> i32 {
        self.nodes += 1;
        let mut best = NO_MOVE;
        for _ in 0..N {
            let [square, others @ ..] = squares.unpack();
            let flips = kernel.late_flips(bits, square, &others[..N - 1]);
            if flips != 0 {
                let (next, rest) = (bits.after(square, flips), squares.without(0));
                best = best.max(-match N {
                    4 => self.last::<3>(kernel, next, !alpha, rest),
                    3 => self.last::<2>(kernel, next, !alpha, rest),
                    _ => self.last_square(kernel, next, others[0]),
                });
                if best > alpha {
                    break;
                }
            }
            squares = squares.rotated(N);
        }
        best
    }

    /// The score once whoever can has taken the last `square`.
    #[inline(always)]
    fn last_square(&self, kernel: impl Kernel, bits: Bits, square: u32) -> i32 {
        let (lost, mut won) = kernel.last_flips(bits.opponent, square);
        if self.squares() != u64::MAX {
            // The count took the squares beyond a small board for the player's.
            won = kernel.last_flips(bits.player, square).0;
        }
        // The score if the player ends up with the square and flips nothing.
        let score = self.area() - 2 * bits.opponent.count_ones() as i32;
        let loss = select_unpredictable(lost > 0 || score <= 0, lost + 1, 0);
        score + 2 * select_unpredictable(won > 0, won, -loss)
    }
}
