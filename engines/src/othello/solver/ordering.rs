//! Which move to try first.
//!
//! A cut-off needs a move that is good enough, not the best one, so the first to try is the one with
//! the least expected work for each chance of a cut-off. A move's cost stands for the logarithm of
//! that: it grows with the replies that it leaves, and with the risk that it falls short. The
//! constants were tuned on self-play positions: of 20 to 24 empty squares for solves, and of 40 for
//! searches to a depth.

use super::entry::{Effort, INFINITY, Window};
use super::state::{Child, Solver};
use super::techniques::Technique::{Evaluation, Lookahead, Mobility, Parity};
use super::techniques::Techniques;
use crate::Cancelled;
use crate::othello::bitboard::{Bits, Kernel};
use crate::othello::eval::pattern::{DISC, Features};

/// 64 times the natural logarithm of one more than the index.
const LOGARITHM: [u8; 32] = [
    0, 44, 70, 89, 103, 115, 125, 133, 141, 147, 153, 159, 164, 169, 173, 177, 181, 185, 188, 192,
    195, 198, 201, 203, 206, 209, 211, 213, 216, 218, 220, 222,
];

/// A move that is expected to beat alpha by this much will very likely do so.
const SAFE_MARGIN: i32 = 6 * DISC;

/// A move that is expected to miss alpha by this much very likely will.
const HOPELESS_MARGIN: i32 = 10 * DISC;

/// Past this, how much better than needed a move is no longer matters.
const AMPLE_MARGIN: i32 = 16 * DISC;

/// The squares diagonally beside the corners of the full board.
const X_SQUARES: u64 = 0x0042_0000_0000_4200;

impl<K: Kernel, T: Techniques> Solver<'_, K, T> {
    /// The cost, from -32 to 512 near the leaves, of the move to `square` that leads to `next`.
    #[inline(always)]
    pub(super) fn quick_cost(&self, square: u32, next: Bits, replies: u64, odd: u64) -> i32 {
        let on = |squares: u64| (squares >> square & 1) as i32;
        let count = |squares: u64| squares.count_ones() as i32;
        let mut cost = 6 * on(X_SQUARES) - 8 * on(self.corners());
        if self.uses(Mobility) {
            cost += 16 * count(replies) + 12 * count(replies & self.corners());
        }
        if self.uses(Parity) {
            let fills_its_quadrant = self.quadrant(square) & self.empty(next) == 0;
            cost -= 5 * on(odd) + 8 * i32::from(fills_its_quadrant);
        }
        cost
    }

    /// Sorts the `children` of `bits`, the cheapest first.
    #[inline(always)]
    pub(super) fn order(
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
            self.price_by_evaluation(bits, children, effort, window)?;
        } else {
            let odd = self.odd_quadrants(bits);
            for child in children.iter_mut() {
                child.cost =
                    self.quick_cost(child.square.into(), child.bits, self.moves(child.bits), odd);
            }
        }
        children.sort_unstable_by_key(|child| child.cost);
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
        let features = Features::of(self.kernel, bits);
        let probe = Effort::guessing(self.lookahead_depth(bits, &features, effort, (alpha, beta)));
        let floor = (alpha - HOPELESS_MARGIN).max(-INFINITY);
        let ceiling = (beta + AMPLE_MARGIN).min(INFINITY);
        let to_the_end = self.reaches_the_end(bits, effort);
        for child in children {
            let replies = self.moves(child.bits);
            let features = features.after(
                self.kernel,
                child.square.into(),
                bits.opponent ^ child.bits.player,
            );
            let mut value = -self.estimate(child.bits, &features, replies);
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
            child.cost = if beta - alpha > 1 {
                // A wide window needs the best move, not just one that is good enough.
                18 * work - 20 * value
            } else if to_the_end {
                36 * work - 8 * value + 20 * risk
            } else {
                55 * work - 4 * value + 24 * risk
            };
        }
        Ok(())
    }

    /// How deep to search each child in order to sort it: a small part of the search to come.
    #[inline(always)]
    fn lookahead_depth(
        &mut self,
        bits: Bits,
        features: &Features,
        effort: Effort,
        (alpha, beta): Window,
    ) -> u32 {
        if !self.uses(Lookahead) {
            return 0;
        }
        // The depth from which any lookahead pays, and how much more a wide window is worth.
        let (least, principal_bonus) = match self.reaches_the_end(bits, effort) {
            true => (13, 4),
            false => (7, 1),
        };
        let is_principal = beta - alpha > 1;
        let depth = (effort.depth as i32 - least) / 3 + principal_bonus * i32::from(is_principal);
        // Where no move is good enough all are searched, and their order matters little.
        if depth <= 0
            || !is_principal
                && self.estimate(bits, features, self.moves(bits)) < alpha - HOPELESS_MARGIN
        {
            return 0;
        }
        effort.depth.saturating_sub(3).min(depth as u32)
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
