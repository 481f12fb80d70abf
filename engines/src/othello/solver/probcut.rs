//! ProbCut: where a shallow search is far outside the window, guess that a deep one would be too.

use super::entry::{CERTAIN, Effort};
use super::techniques::Techniques;
use super::worker::{Worker, tune};
use crate::Cancelled;
use crate::othello::bitboard::{Bits, Kernel};
use crate::othello::eval::pattern::{DISC, Features};

impl<K: Kernel, T: Techniques> Worker<'_, K, T> {
    /// The likely result of a null-window search just above `alpha`, if one is likely enough.
    #[inline(always)]
    pub(super) fn probcut(
        &mut self,
        bits: Bits,
        moves: u64,
        effort: Effort,
        alpha: i32,
    ) -> Result<Option<i32>, Cancelled> {
        if effort.caution == CERTAIN {
            return Ok(None);
        }
        let to_the_end = effort.depth == self.empty(bits).count_ones();
        let depth = if to_the_end {
            (effort.depth as i32 - tune(40, 10)).max(0) as u32 * 4 / tune(41, 8) as u32
        } else {
            (effort.depth - 2) / 2
        };
        let probe = Effort { depth, caution: 0 };
        let error = 2 * DISC + (effort.depth - depth) as i32 * DISC / 6;
        let tenths = [
            tune(42, 10),
            tune(43, 16),
            tune(44, 24),
            tune(45, 32),
            40,
            40,
            40,
        ][effort.caution as usize];
        let margin = error * tenths / 10;

        // Final scores are even, and a guess at one should be too.
        let grid = if to_the_end { 2 * DISC } else { 1 };
        let low = alpha.div_euclid(grid) * grid;
        let (high, middle) = (low + grid, low + grid / 2);

        let features = Features::of(bits);
        let estimate = self.estimate(bits, &features, moves);
        let slack = tune(46, 4) * DISC;
        let bar = middle + margin;
        if estimate + slack >= bar
            && bar < 64 * DISC
            && self.look_ahead(bits, &features, probe, (bar - 1, bar))? >= bar
        {
            return Ok(Some(high));
        }
        let bar = middle - margin;
        if estimate - slack <= bar
            && bar > -64 * DISC
            && self.look_ahead(bits, &features, probe, (bar, bar + 1))? <= bar
        {
            return Ok(Some(low));
        }
        Ok(None)
    }
}
