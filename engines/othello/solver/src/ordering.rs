//! Which move to try first.
//!
//! A cut-off needs a move that is good enough, not the best one, so the first to try is the one with
//! the least expected work for each chance of a cut-off. A move's cost stands for the logarithm of
//! that: it grows with the replies that it leaves, now and later, and with the risk that it falls
//! short. The constants were tuned on self-play positions: of 20 to 24 empty squares for solves, and
//! of 40 for searches to a depth.

use searchbench_kit::Cancelled;

use super::entry::{Effort, INFINITY, Window};
use super::state::{Child, Machine, Solver};
use super::techniques::Technique::{Evaluation, Lookahead, Mobility};
use super::techniques::Techniques;
use crate::pattern::DISC;
use searchbench_othello_rules::bitboard::Bits;

/// 64 times the natural logarithm of one more than the index.
const LOGARITHM: [u8; 32] = [
    0, 44, 70, 89, 103, 115, 125, 133, 141, 147, 153, 159, 164, 169, 173, 177, 181, 185, 188, 192,
    195, 198, 201, 203, 206, 209, 211, 213, 216, 218, 220, 222,
];

/// With fewer empty squares, a null window to the end of the game is not worth a lookahead.
pub(super) const MIN_LOOKAHEAD_EMPTIES: u32 = 16;

/// A move that is expected to beat alpha by this much will very likely do so.
const SAFE_MARGIN: i32 = 6 * DISC;

/// A move that is expected to miss alpha by this much very likely will.
const HOPELESS_MARGIN: i32 = 10 * DISC;

/// Past this, how much better than needed a move is no longer matters.
const AMPLE_MARGIN: i32 = 16 * DISC;

impl<K: Machine, T: Techniques> Solver<'_, K, T> {
    /// Gives each of the `children` of `bits` its cost.
    #[inline(always)]
    pub(super) fn price(
        &mut self,
        bits: Bits,
        children: &mut [Child],
        effort: Effort,
        window: Window,
    ) -> Result<(), Cancelled> {
        if children.len() < 2 {
            return Ok(());
        }
        if self.uses(Evaluation) {
            return self.price_by_evaluation(bits, children, effort, window);
        }
        for child in children {
            child.cost = self.log_replies(self.moves(child.bits));
        }
        Ok(())
    }

    #[inline(always)]
    fn price_by_evaluation(
        &mut self,
        bits: Bits,
        children: &mut [Child],
        effort: Effort,
        (alpha, beta): Window,
    ) -> Result<(), Cancelled> {
        let features = self.kernel.features(bits);
        let probe = Effort::guessing(self.lookahead_depth(bits, &features, effort, (alpha, beta)));
        let floor = (alpha - HOPELESS_MARGIN).max(-INFINITY);
        let ceiling = (beta + AMPLE_MARGIN).min(INFINITY);
        let to_the_end = self.reaches_the_end(bits, effort);
        for child in children {
            let flips = bits.opponent ^ child.bits.player;
            let features = self
                .kernel
                .features_after(&features, child.square.into(), flips);
            let (value, replies) = self.estimate(child.bits, &features);
            let mut value = -value;
            if probe.depth > 0 && value > floor - SAFE_MARGIN {
                // The estimate breaks ties between moves that the window makes look alike.
                let searched =
                    -self.look_ahead(child.bits, &features, probe, (-ceiling, -floor))?;
                value = (3 * searched + value) / 4;
            }
            child.guess = value;
            let (work, risk) = (
                self.log_replies(replies),
                (alpha + SAFE_MARGIN - value).max(0),
            );
            let exposure = self.potential_mobility(child.bits);
            child.cost = if beta - alpha > 1 {
                // A wide window needs the best move, not just one that is good enough.
                18 * work - 20 * value
            } else if to_the_end {
                36 * work + 60 * exposure - 8 * value
                    + 20 * risk
                    + self.tempo_cost(bits, child, replies)
            } else {
                50 * work + 90 * exposure - 6 * value + 20 * risk
            };
        }
        Ok(())
    }

    /// How deep to search each child in order to sort it: a small part of the search to come.
    #[inline(always)]
    fn lookahead_depth(
        &mut self,
        bits: Bits,
        features: &K::Features,
        effort: Effort,
        (alpha, beta): Window,
    ) -> u32 {
        if !self.uses(Lookahead) {
            return 0;
        }
        // The depth from which any lookahead pays, and how much more a wide window is worth.
        let (least, principal_bonus) = match self.reaches_the_end(bits, effort) {
            true => (MIN_LOOKAHEAD_EMPTIES, 4),
            false => (12, 0),
        };
        let is_principal = beta - alpha > 1;
        let depth = (effort.depth as i32 + 3 - least as i32) / 3
            + principal_bonus * i32::from(is_principal);
        // Where no move is good enough all are searched, and their order matters little.
        if depth <= 0 || !is_principal && self.estimate(bits, features).0 < alpha - HOPELESS_MARGIN
        {
            return 0;
        }
        effort.depth.saturating_sub(3).min(depth as u32)
    }

    /// What a move does to the spare moves that decide an endgame: those that only one side can
    /// play, and the lone squares.
    #[inline(always)]
    fn tempo_cost(&self, parent: Bits, child: &Child, replies: u64) -> i32 {
        if !self.uses(Mobility) {
            return 0;
        }
        let count = |squares: u64| squares.count_ones() as i32;
        let (own, square) = (self.moves(child.bits.passed()), 1 << child.square);
        let lone = self.lone_squares(self.empty(child.bits));
        180 * (count(replies & lone) - count(own & !replies)) - 220 * count(own & lone)
            + 60 * count(parent.opponent ^ child.bits.player)
            - 600 * count(square & self.corners())
            - 300 * count(square & self.lone_squares(self.empty(parent)))
    }

    /// The empty squares beside the opponent's discs. They foretell the player's later moves.
    #[inline(always)]
    fn potential_mobility(&self, bits: Bits) -> i32 {
        if !self.uses(Mobility) {
            return 0;
        }
        // A disc on the rim cannot be flipped across it.
        let across = bits.opponent & 0x7e7e_7e7e_7e7e_7e7e;
        let down = bits.opponent & 0x00ff_ffff_ffff_ff00;
        let both_ways = |discs: u64, step: u32| discs << step | discs >> step;
        let beside = both_ways(across, 1)
            | both_ways(down, 8)
            | both_ways(across & down, 7)
            | both_ways(across & down, 9);
        (beside & self.empty(bits)).count_ones() as i32
    }

    /// The logarithm of the work that `replies` stand for. A corner counts twice.
    #[inline(always)]
    pub(super) fn log_replies(&self, replies: u64) -> i32 {
        let count = replies.count_ones() + (replies & self.corners()).count_ones();
        if self.uses(Mobility) {
            LOGARITHM[count.min(31) as usize].into()
        } else {
            0
        }
    }
}
