//! Moves and flips on four boards at once, one in each lane.

use super::lanes::{Lanes, Vectors};

/// All but columns a and h. A run of discs within them cannot wrap round to another row.
const INNER_COLUMNS: u64 = 0x7e7e_7e7e_7e7e_7e7e;

/// Four boards, each with some of its legal moves.
#[derive(Clone, Copy)]
pub(super) struct Boards<L> {
    pub(super) player: L,
    pub(super) opponent: L,
    pub(super) moves: L,
}

/// The rules on a board of one size.
#[derive(Clone, Copy)]
pub(super) struct Rules<V> {
    pub(super) isa: V,
    /// The squares of the board.
    pub(super) board: u64,
}

impl<V: Vectors> Rules<V> {
    /// Takes the lowest move out of each of `parents` and plays it. A board without moves passes.
    #[inline(always)]
    pub(super) fn next_children(self, parents: &mut Boards<V::Lanes>) -> Boards<V::Lanes> {
        let square = parents.moves & (self.isa.splat(0) - parents.moves);
        parents.moves = parents.moves ^ square;
        let flips = self.flips(parents.player, parents.opponent, square);
        let (player, opponent) = (parents.opponent ^ flips, parents.player | flips | square);
        Boards {
            player,
            opponent,
            moves: self.moves(player, opponent),
        }
    }

    /// A bit for each lane: whether its game goes on.
    #[inline(always)]
    pub(super) fn unfinished(self, boards: Boards<V::Lanes>) -> usize {
        (boards.moves | self.moves(boards.opponent, boards.player)).nonzero_lanes()
    }

    #[inline(always)]
    fn moves(self, player: V::Lanes, opponent: V::Lanes) -> V::Lanes {
        let inner = opponent & self.isa.splat(INNER_COLUMNS);
        // Along a row toward higher bits, a carry crosses the whole run.
        let ends = (inner + (inner & player << 1))
            | (falling_run(player, inner, 1) >> 1)
            | past_runs(player, opponent, 8)
            | past_runs(player, inner, 7)
            | past_runs(player, inner, 9);
        ends.without(player | opponent) & self.isa.splat(self.board)
    }

    /// A borrow finds the end of a run toward higher bits. Three of the four other directions become
    /// such when the board is upside down.
    #[inline(always)]
    fn flips(self, player: V::Lanes, opponent: V::Lanes, square: V::Lanes) -> V::Lanes {
        let (zero, inner) = (self.isa.splat(0), opponent & self.isa.splat(INNER_COLUMNS));
        let index = (square - self.isa.splat(1)).count_ones();
        let down = self.flips_below(player, opponent, index);
        let up = self.flips_below(
            player.upside_down(),
            opponent.upside_down(),
            index ^ self.isa.splat(56),
        );
        let carried = inner + (square << 1);
        let right = inner
            .without(carried)
            .without((carried & player).equals(zero));
        let left = falling_run(square, inner, 1);
        down | up.upside_down() | right | left.without((left >> 1 & player).equals(zero))
    }

    /// The flips in the three directions that lead down the board from the square at `index`.
    #[inline(always)]
    fn flips_below(self, player: V::Lanes, opponent: V::Lanes, index: V::Lanes) -> V::Lanes {
        let inner = opponent & self.isa.splat(INNER_COLUMNS);
        self.flips_along(0x0101_0101_0101_0100, player, opponent, index)
            | self.flips_along(0x8040_2010_0804_0200, player, inner, index)
            | self.flips_along(0x0002_0408_1020_4080, player, inner, index)
    }

    /// `ray` is that of a1. Moved to `index` it may wrap round the edge, but `run` stops it there.
    #[inline(always)]
    fn flips_along(self, ray: u64, player: V::Lanes, run: V::Lanes, index: V::Lanes) -> V::Lanes {
        let ray = self.isa.splat(ray).shift_by(index);
        let stops = ray.without(run);
        let through_stop = ray & (stops ^ (stops - self.isa.splat(1)));
        let flips = through_stop.without(player);
        flips.without(flips.equals(through_stop))
    }
}

/// The squares one `step` past the runs that begin beside a `start` disc, both ways along a line.
#[inline(always)]
fn past_runs<L: Lanes>(start: L, run: L, step: u32) -> L {
    rising_run(start, run, step) << step | falling_run(start, run, step) >> step
}

#[inline(always)]
fn rising_run<L: Lanes>(start: L, run: L, step: u32) -> L {
    let pairs = run & run << step;
    let one = run & start << step;
    let two = one | run & one << step;
    let four = two | pairs & two << (2 * step);
    four | pairs & four << (2 * step)
}

#[inline(always)]
fn falling_run<L: Lanes>(start: L, run: L, step: u32) -> L {
    let pairs = run & run >> step;
    let one = run & start >> step;
    let two = one | run & one >> step;
    let four = two | pairs & two >> (2 * step);
    four | pairs & four >> (2 * step)
}
