//! The last four empty squares, where most nodes are.
//!
//! Here a mispredicted branch costs more than a move. So there is no move generation: the flips of
//! all empty squares are computed at once, before any branch needs them, and the last two squares are
//! played out both ways without a branch. The very last is a count from a table, and not a node.

use std::hint::select_unpredictable;

use searchbench_kit::cpu::here;

use super::listing::Node;
use super::state::{Machine, Solver};
use super::techniques::Technique::Stability;
use super::techniques::Techniques;
use searchbench_othello_rules::bitboard::lanes::{Lanes, Vectors};
use searchbench_othello_rules::bitboard::rules::Rules;
use searchbench_othello_rules::bitboard::{Bits, Ones};

/// Below every score.
pub(super) const NO_MOVE: i32 = -127;

/// A player who is known to have this many fewer stable discs than would do may still find enough.
const STABLE_GAIN: i32 = 8;

/// Up to four empty squares, a byte each.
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
            return self.pass_at::<4>(bits, alpha, Squares(squares));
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
            best = best.max(-self.last::<3>(child, !alpha, rest));
            if best > alpha {
                break;
            }
        }
        best
    }

    #[inline(always)]
    fn last<const N: u32>(&mut self, bits: Bits, alpha: i32, squares: Squares) -> i32 {
        match self.best_square::<N>(bits, alpha, squares) {
            NO_MOVE => self.pass_at::<N>(bits, alpha, squares),
            best => best,
        }
    }

    /// Kept out of line, or the compiler would hold on to every table entry for this rare path.
    #[inline(never)]
    fn pass_at<const N: u32>(&mut self, bits: Bits, alpha: i32, squares: Squares) -> i32 {
        self.kernel.run(
            here!(),
            #[inline(always)]
            move || match self.best_square::<N>(bits.passed(), !alpha, squares) {
                NO_MOVE => bits.final_score(N),
                best => -best,
            },
        )
    }

    /// Tries each of `N` squares until one beats `alpha`.
    #[inline(always)]
    fn best_square<const N: u32>(&mut self, bits: Bits, alpha: i32, squares: Squares) -> i32 {
        self.nodes += 1;
        if N == 2 {
            let (a, b) = (squares.get(0), squares.get(1));
            return self.play_out(bits, a, b).max(self.play_out(bits, b, a));
        }
        let (mut flips, mut legal) = ([0; 4], 0);
        for index in 0..N {
            flips[index as usize] = self.kernel.flips(bits, squares.get(index));
            legal |= u64::from(flips[index as usize] != 0) << index;
        }
        let mut best = NO_MOVE;
        for index in Ones(legal) {
            let next = bits.after(squares.get(index), flips[index as usize % 4]);
            let rest = squares.without(index);
            best = best.max(-if N == 4 {
                self.last::<3>(next, !alpha, rest)
            } else {
                self.last::<2>(next, !alpha, rest)
            });
            if best > alpha {
                break;
            }
        }
        best
    }

    /// The score after the player takes `square`, and whoever can then takes `last`.
    #[inline(always)]
    fn play_out(&self, bits: Bits, square: u32, last: u32) -> i32 {
        let flips = self.kernel.flips(bits, square);
        let player = bits.player | flips | 1 << square;
        let (won, mut lost) = self.kernel.last_flips(player, last);
        if self.squares() != u64::MAX {
            // The count took the squares beyond a small board for the opponent's.
            lost = self.kernel.last_flips(bits.opponent ^ flips, last).0;
        }
        // The score if the opponent ends up with the last square and flips nothing.
        let score = 2 * player.count_ones() as i32 - self.squares().count_ones() as i32;
        let gain = select_unpredictable(won > 0 || score >= 0, won + 1, 0);
        let change = select_unpredictable(lost > 0, -lost, gain);
        select_unpredictable(flips != 0, score + 2 * change, NO_MOVE)
    }
}
