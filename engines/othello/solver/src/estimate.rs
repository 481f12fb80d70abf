//! The evaluation as the solver calls it.

use searchbench_kit::cpu::here;

use super::state::{Machine, Solver};
use super::techniques::Techniques;
use crate::pattern::{self, Counts};
use searchbench_othello_rules::bitboard::Bits;

impl<K: Machine, T: Techniques> Solver<'_, K, T> {
    /// The evaluation of `bits`.
    #[inline]
    pub(super) fn estimate(&self, bits: Bits, features: &K::Features) -> i32 {
        self.kernel.run(
            here!(),
            #[inline(always)]
            move || self.estimate_inline(bits, features),
        )
    }

    /// The same, for the few callers that are hot enough to be worth a copy.
    #[inline(always)]
    pub(super) fn estimate_inline(&self, bits: Bits, features: &K::Features) -> i32 {
        self.estimate_with_moves(bits, features, self.both_moves(bits))
    }

    /// The evaluation of `bits`, for a caller that already has the moves of both sides.
    #[inline(always)]
    pub(super) fn estimate_with_moves(
        &self,
        bits: Bits,
        features: &K::Features,
        [own, others]: [u64; 2],
    ) -> i32 {
        let counts = Counts {
            empties: self.empties(bits),
            moves: own.count_ones(),
            opponent_moves: others.count_ones(),
        };
        self.estimate_with_mobility(bits, features, counts)
    }

    /// The evaluation of `bits`, for a caller that already has its `counts`.
    #[inline(always)]
    pub(super) fn estimate_with_mobility(
        &self,
        bits: Bits,
        features: &K::Features,
        counts: Counts,
    ) -> i32 {
        if counts.moves + counts.opponent_moves == 0 {
            return self.finished_value(bits);
        }
        if self.squares() != u64::MAX {
            return pattern::estimate_six_by_six(self.kernel, self.weights, bits, counts);
        }
        pattern::estimate(self.kernel, self.weights, (bits, features), counts)
    }
}
