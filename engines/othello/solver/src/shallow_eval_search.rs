//! The last plies of a search that ends in the evaluation.

use arrayvec::ArrayVec;
use searchbench_kit::Cancelled;
use searchbench_kit::cpu::here;

use super::entry::{Effort, INFINITY, Window};
use super::history::PLIES;
use super::state::{MAX_EMPTIES, Machine, Solver};
use super::techniques::Technique::LocalTable;
use super::techniques::Techniques;
use searchbench_othello_rules::bitboard::{Bits, Ones};

/// Up to this depth the shared table, and ordering by the evaluation, cost more than they save.
pub(super) const MAX_SHALLOW_EVAL_DEPTH: u32 = 3;
const _: () = assert!((MAX_SHALLOW_EVAL_DEPTH as usize) < PLIES);

/// Once this many moves have failed, the rest will most likely fail too, in any order.
const SORTED_MOVES: u32 = 3;

/// What the logarithm of a move's replies weighs against its rate of cut-offs.
const REPLIES_WEIGHT: i32 = 30;

impl<K: Machine, T: Techniques> Solver<'_, K, T> {
    /// The value of a search that stops short of the end of the game.
    #[inline(always)]
    pub(super) fn look_ahead(
        &mut self,
        bits: Bits,
        features: &K::Features,
        effort: Effort,
        (alpha, beta): Window,
    ) -> Result<i32, Cancelled> {
        if effort.depth <= MAX_SHALLOW_EVAL_DEPTH {
            return Ok(self.shallow_eval_search(bits, features, effort.depth, (alpha, beta)));
        }
        self.value(bits, effort, (alpha, beta))
    }

    /// The fail-soft value of any position, at a `depth` of at most [`MAX_SHALLOW_EVAL_DEPTH`].
    #[inline(always)]
    pub(super) fn shallow_eval_search(
        &mut self,
        bits: Bits,
        features: &K::Features,
        depth: u32,
        window: Window,
    ) -> i32 {
        if depth == 0 {
            self.nodes += 1;
            return self.estimate(bits, features);
        }
        self.enter_ply(bits, features, self.moves(bits), depth, window)
    }

    /// Enters a position above the leaves, whose `moves` are known.
    #[inline(always)]
    pub(super) fn enter_ply(
        &mut self,
        bits: Bits,
        features: &K::Features,
        moves: u64,
        depth: u32,
        window: Window,
    ) -> i32 {
        self.nodes += 1;
        if moves == 0 {
            self.pass_ply(bits, features, depth, window)
        } else if depth == 1 {
            self.frontier(bits, features, moves, window.1)
        } else {
            self.tabled_ply(bits, features, moves, depth, window)
        }
    }

    /// A pass costs no depth. It is rare, so it is kept out of line.
    #[inline(never)]
    pub(super) fn pass_ply(
        &mut self,
        bits: Bits,
        features: &K::Features,
        depth: u32,
        (alpha, beta): Window,
    ) -> i32 {
        self.kernel.run(
            here!(),
            #[inline(always)]
            move || match self.moves(bits.passed()) {
                0 => self.finished_value(bits),
                moves => {
                    let features = self.kernel.features_passed(features);
                    -self.enter_ply(bits.passed(), &features, moves, depth, (-beta, -alpha))
                }
            },
        )
    }

    /// Asks the thread's own table before it searches.
    #[inline]
    fn tabled_ply(
        &mut self,
        bits: Bits,
        features: &K::Features,
        moves: u64,
        depth: u32,
        window: Window,
    ) -> i32 {
        self.kernel.run(
            here!(),
            #[inline(always)]
            move || {
                if self.uses(LocalTable)
                    && let Some(bound) = self.local.bound(bits, depth, window)
                {
                    return bound;
                }
                let best = match depth {
                    2 => self.pre_frontier(bits, features, moves, window),
                    _ => self.sorted_ply(bits, features, moves, depth, window),
                };
                if self.uses(LocalTable) {
                    self.local.put(bits, depth, best, window);
                }
                best
            },
        )
    }

    /// Tries first the moves that leave few replies and have lately given cut-offs.
    #[inline(always)]
    fn sorted_ply(
        &mut self,
        bits: Bits,
        features: &K::Features,
        moves: u64,
        depth: u32,
        (alpha, beta): Window,
    ) -> i32 {
        let (rules, mut unlisted, mut first) = (self.rules(), moves, 0);
        while unlisted != 0 {
            let (_, children) = rules.children(bits, &mut unlisted);
            self.listing_mut(depth)
                .put(first, children, rules.moves(children));
            first += K::WIDTH;
        }
        let mut keys = Keys::new();
        for (index, square) in Ones(moves).enumerate() {
            let work = REPLIES_WEIGHT * self.log_replies(self.listing(depth).moves(index));
            let cost = work - self.history.rate(depth, square) as i32;
            keys.push((cost * 64 + square as i32) * 64 + index as i32);
        }

        let (mut best, mut failed) = (-INFINITY, 0_u64);
        while let Some(key) = take_next(&mut keys, failed) {
            let (square, index) = ((key >> 6 & 63) as u32, (key & 63) as usize);
            let (next, replies) = (
                self.listing(depth).bits(index),
                self.listing(depth).moves(index),
            );
            let features =
                self.kernel
                    .features_after(features, square, bits.opponent ^ next.player);
            let window = (-beta, -alpha.max(best));
            best = best.max(-self.enter_ply(next, &features, replies, depth - 1, window));
            if best >= beta {
                self.history.note_cutoff(depth, square, failed);
                break;
            }
            failed |= 1 << square;
        }
        best
    }
}

/// For each move that is left, its cost above six bits of its square and six of its index.
type Keys = ArrayVec<i32, { MAX_EMPTIES as usize }>;

/// Removes the move to try after the `failed` ones.
#[inline(always)]
fn take_next(keys: &mut Keys, failed: u64) -> Option<i32> {
    if failed.count_ones() >= SORTED_MOVES {
        return keys.pop();
    }
    // The position in `keys` replaces the index, which lets the compiler use vectors.
    let by_cost = keys
        .iter()
        .zip(0..)
        .map(|(key, position)| key & !63 | position);
    keys.swap_pop((by_cost.fold(i32::MAX, i32::min) & 63) as usize)
}
