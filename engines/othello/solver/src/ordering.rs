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
const MIN_LOOKAHEAD_EMPTIES: u32 = 14;

/// A move that is expected to beat alpha by this much will very likely do so.
const SAFE_MARGIN: i32 = 6 * DISC;

/// A move that is expected to miss alpha by this much very likely will.
const HOPELESS_MARGIN: i32 = 10 * DISC;

/// Past this, how much better than needed a move is no longer matters.
const AMPLE_MARGIN: i32 = 16 * DISC;

/// A lookahead seldom takes more than this off a move's cost.
const LIKELY_CORRECTION: i32 = 600;

/// What the first move should achieve.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    /// A wide window needs the best move, not just one that is good enough.
    BestMove,
    CutoffAtTheEnd,
    CutoffAtADepth,
}

impl Aim {
    /// The part of a move's cost that comes from what it is expected to be worth.
    #[inline(always)]
    fn cost_of_guess(self, guess: i32, alpha: i32) -> i32 {
        let risk = (alpha + SAFE_MARGIN - guess).max(0);
        match self {
            Self::BestMove => -20 * guess,
            Self::CutoffAtTheEnd => 20 * risk - 8 * guess,
            Self::CutoffAtADepth => 20 * risk - 6 * guess,
        }
    }
}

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
        let aim = match (beta - alpha > 1, self.reaches_the_end(bits, effort)) {
            (true, _) => Aim::BestMove,
            (false, true) => Aim::CutoffAtTheEnd,
            (false, false) => Aim::CutoffAtADepth,
        };
        for child in &mut *children {
            let features = self.features_of(child, bits, &features);
            let moves @ [replies, _] = self.both_moves(child.bits);
            child.guess = -self.estimate_with_moves(child.bits, &features, moves);
            let (work, exposure) = (
                self.log_replies(replies),
                self.potential_mobility(child.bits),
            );
            child.cost = aim.cost_of_guess(child.guess, alpha)
                + match aim {
                    Aim::BestMove => 18 * work,
                    Aim::CutoffAtTheEnd => {
                        36 * work + 60 * exposure + self.tempo_cost(bits, child, moves)
                    }
                    Aim::CutoffAtADepth => 50 * work + 90 * exposure,
                };
        }
        match self.lookahead_depth(bits, &features, effort, (alpha, beta)) {
            0 => Ok(()),
            depth => self.price_by_search((bits, &features), children, depth, aim, (alpha, beta)),
        }
    }

    /// Corrects the costs of the `children` that may turn out cheapest, by searching them to `depth`.
    #[inline(always)]
    fn price_by_search(
        &mut self,
        (bits, features): (Bits, &K::Features),
        children: &mut [Child],
        depth: u32,
        aim: Aim,
        (alpha, beta): Window,
    ) -> Result<(), Cancelled> {
        let floor = (alpha - HOPELESS_MARGIN).max(-INFINITY);
        let ceiling = (beta + AMPLE_MARGIN).min(INFINITY);
        let is_rival = |child: &Child, cheapest: i32| {
            aim != Aim::CutoffAtTheEnd || child.cost - LIKELY_CORRECTION <= cheapest
        };
        children.sort_unstable_by_key(|child| child.cost);
        if !is_rival(&children[1], children[0].cost) {
            return Ok(());
        }
        let mut cheapest = i32::MAX;
        for child in children {
            if !is_rival(child, cheapest) {
                break;
            }
            if child.guess > floor - SAFE_MARGIN {
                let (features, probe) = (
                    self.features_of(child, bits, features),
                    Effort::guessing(depth),
                );
                let searched =
                    -self.look_ahead(child.bits, &features, probe, (-ceiling, -floor))?;
                // The estimate breaks ties between moves that the window makes look alike.
                let guess = (3 * searched + child.guess) / 4;
                child.cost +=
                    aim.cost_of_guess(guess, alpha) - aim.cost_of_guess(child.guess, alpha);
                child.guess = guess;
            }
            cheapest = cheapest.min(child.cost);
        }
        Ok(())
    }

    /// The features of a `child`, from those of its `parent`.
    #[inline(always)]
    fn features_of(&self, child: &Child, parent: Bits, features: &K::Features) -> K::Features {
        let flips = parent.opponent ^ child.bits.player;
        self.kernel
            .features_after(features, child.square.into(), flips)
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
        if depth <= 0 || !is_principal && self.estimate(bits, features) < alpha - HOPELESS_MARGIN {
            return 0;
        }
        effort.depth.saturating_sub(3).min(depth as u32)
    }

    /// What a move does to the spare moves that decide an endgame: those that only one side can
    /// play, and the lone squares.
    #[inline(always)]
    fn tempo_cost(&self, parent: Bits, child: &Child, [replies, own]: [u64; 2]) -> i32 {
        if !self.uses(Mobility) {
            return 0;
        }
        let count = |squares: u64| squares.count_ones() as i32;
        let (square, lone) = (1 << child.square, self.lone_squares(self.empty(child.bits)));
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
