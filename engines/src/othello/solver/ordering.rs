//! Which move to try first.
//!
//! A cut-off needs a move that is good enough, not the best one, so the first to try is the one with
//! the least expected work for each chance of a cut-off. A move's cost stands for the logarithm of
//! that: it grows with the replies that it leaves, and with the risk that it falls short.

use super::entry::{CERTAIN, Effort, INFINITY};
use super::techniques::Technique::{Evaluation, Lookahead, Mobility, Parity};
use super::techniques::Techniques;
use super::worker::{Child, Worker, tune};
use crate::Cancelled;
use crate::othello::bitboard::{Bits, Kernel};
use crate::othello::eval::pattern::{DISC, Features};

/// About 64 times the logarithm of one more than the number of replies.
const LOGARITHM: [u8; 32] = [
    0, 44, 70, 89, 103, 115, 125, 133, 141, 147, 153, 159, 164, 169, 173, 177, 181, 185, 188, 192,
    195, 198, 201, 203, 206, 209, 211, 213, 216, 218, 220, 222,
];

impl<K: Kernel, T: Techniques> Worker<'_, K, T> {
    /// The work that `replies` stand for. A corner counts twice.
    #[inline(always)]
    pub(super) fn reply_cost(&self, replies: u64) -> i32 {
        let count =
            replies.count_ones() + (replies & self.corners()).count_ones() * tune(10, 1) as u32;
        if self.uses(Mobility) {
            i32::from(LOGARITHM[count.min(31) as usize]) * tune(11, 32)
                + count as i32 * tune(18, 0) * 8
        } else {
            0
        }
    }

    /// What a move pays for being thought only `margin` better than needed. Once it is safely good
    /// enough, more matters little.
    #[inline(always)]
    pub(super) fn risk_cost(&self, margin: i32, empties: u32) -> i32 {
        let _ = empties;
        let shortfall = (tune(12, 6) * DISC - margin).max(0);
        shortfall * tune(13, 16) - margin * tune(14, 8)
    }

    /// A move's cost without the evaluation.
    #[inline(always)]
    pub(super) fn quick_cost(&self, square: u32, next: Bits, replies: u64, odd: u64) -> i32 {
        let on = |squares: u64| (squares >> square & 1) as i32;
        let count = replies.count_ones() as i32 * 16
            + (replies & self.corners()).count_ones() as i32 * tune(15, 12);
        let parity = if self.uses(Parity) {
            on(odd) * tune(16, 5)
        } else {
            0
        };
        let mut cost =
            count * i32::from(self.uses(Mobility)) - parity - on(self.corners()) * tune(17, 8)
                + on(0x0042_0000_0000_4200) * tune(19, 6);
        cost -= i32::from(self.quadrant(square) & self.empty(next) == 0) * tune(39, 8);
        cost
    }

    /// Sorts the `children` of `bits` for a search that has to beat `alpha`.
    #[inline(always)]
    pub(super) fn order(
        &mut self,
        bits: Bits,
        children: &mut [Child],
        effort: Effort,
        (alpha, beta): (i32, i32),
    ) -> Result<(), Cancelled> {
        if children.len() < 2 {
            return Ok(());
        }
        if !self.uses(Evaluation) {
            let odd = self.odd_quadrants(bits);
            for child in children.iter_mut() {
                child.cost =
                    self.quick_cost(child.square.into(), child.bits, self.moves(child.bits), odd);
            }
            children.sort_unstable_by_key(|child| child.cost);
            return Ok(());
        }
        let features = Features::of(bits);
        let empties = self.empty(bits).count_ones();
        let is_principal = beta - alpha > 1;
        let mut depth = if effort.depth == empties {
            (empties as i32 - tune(20, 13)) * 4 / tune(21, 12)
        } else {
            (effort.depth as i32 - tune(28, 4)) / 3
        };
        if is_principal {
            depth += tune(22, 2);
        }
        if depth > 0
            && !is_principal
            && self.estimate(bits, &features, self.moves(bits)) < alpha - tune(23, 10) * DISC
        {
            depth = 0;
        }
        let depth = if self.uses(Lookahead) {
            depth.clamp(0, effort.depth.saturating_sub(3) as i32) as u32
        } else {
            0
        };
        let floor = (alpha - tune(24, 10) * DISC).max(-INFINITY);
        let ceiling = (beta + tune(25, 16) * DISC).min(INFINITY);
        for child in children.iter_mut() {
            let replies = self.moves(child.bits);
            let features = features.after(child.square.into(), bits.opponent ^ child.bits.player);
            let mut value = -self.estimate(child.bits, &features, replies);
            if depth > 0 && value > floor - tune(26, 6) * DISC {
                let effort = Effort {
                    depth,
                    caution: tune(27, 0) as u32,
                };
                let searched =
                    -self.look_ahead(child.bits, &features, effort, (-ceiling, -floor))?;
                value = (searched * (8 - tune(29, 2)) + value * tune(29, 2)) / 8;
            }
            child.cost = if is_principal || effort.depth < empties {
                self.reply_cost(replies) * tune(32, 4) / 8 - value * (tune(13, 16) + tune(14, 8))
            } else {
                self.reply_cost(replies) * tune(33, 8) / 8 + self.risk_cost(value - alpha, empties)
            };
        }
        let _ = CERTAIN;
        children.sort_unstable_by_key(|child| child.cost);
        Ok(())
    }
}
