//! ProbCut: where a shallow search is far outside the window, guess that a deep one would be too.

use searchbench_kit::Cancelled;

use super::entry::{CERTAIN, Effort};
use super::state::{Machine, Solver};
use super::techniques::Techniques;
use crate::pattern::DISC;
use searchbench_othello_rules::bitboard::Bits;

/// For each selectivity, how far outside the window the shallow search must be, in tenths of its error.
/// Bolder passes are cheaper, but too often hand the exact pass a wrong score or first move.
const MARGINS: [i32; CERTAIN as usize] = [20, 29, 37];

/// A shallow search is tried only if the evaluation comes at least this near to agreeing.
const SLACK: i32 = 4 * DISC;

impl<K: Machine, T: Techniques> Solver<'_, K, T> {
    /// The likely result of a null-window search just above `alpha`, if one is likely enough.
    #[inline(always)]
    pub(super) fn probcut(
        &mut self,
        bits: Bits,
        effort: Effort,
        alpha: i32,
    ) -> Result<Option<i32>, Cancelled> {
        let Some(tenths) = MARGINS.get(effort.selectivity as usize) else {
            return Ok(None);
        };
        // Final scores are even, and a guess at one should be too.
        let (grid, skipped) = if self.reaches_the_end(bits, effort) {
            (2 * DISC, 4)
        } else {
            (1, 2)
        };
        let low = alpha.div_euclid(grid) * grid;
        let probe = Effort::guessing(effort.depth.saturating_sub(skipped) / 2);
        let error = 2 * DISC + (effort.depth - probe.depth) as i32 * DISC / 6;
        let margin = error * tenths / 10;

        let features = self.kernel.features(bits);
        let estimate = self.estimate(bits, &features);
        let bar = low + grid / 2 + margin;
        if bar <= estimate + SLACK
            && bar < 64 * DISC
            && self.look_ahead(bits, &features, probe, (bar - 1, bar))? >= bar
        {
            return Ok(Some(low + grid));
        }
        let bar = low + grid / 2 - margin;
        if bar >= estimate - SLACK
            && bar > -64 * DISC
            && self.look_ahead(bits, &features, probe, (bar, bar + 1))? <= bar
        {
            return Ok(Some(low));
        }
        Ok(None)
    }
}
