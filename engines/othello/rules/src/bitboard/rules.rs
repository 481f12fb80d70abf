//! Moves and flips on several boards at once, one in each lane.

use super::Bits;
use super::lanes::{Lanes, Quad, Vectors};
use super::rays::INNER_COLUMNS;

/// The discs of a board in each lane.
#[derive(Clone, Copy)]
pub struct Discs<L> {
    pub player: L,
    pub opponent: L,
}

impl<L: Lanes> Discs<L> {
    #[inline(always)]
    fn after(self, square: L, flips: L) -> Self {
        Self {
            player: self.opponent ^ flips,
            opponent: self.player | flips | square,
        }
    }

    /// The same discs with the other side to move.
    #[inline(always)]
    pub fn passed(self) -> Self {
        Self {
            player: self.opponent,
            opponent: self.player,
        }
    }
}

/// A board in each lane, with some of its legal moves.
#[derive(Clone, Copy)]
pub struct Boards<L> {
    pub player: L,
    pub opponent: L,
    pub moves: L,
}

impl<L> Boards<L> {
    #[inline(always)]
    fn discs(self) -> Discs<L> {
        Discs {
            player: self.player,
            opponent: self.opponent,
        }
    }
}

impl<L: Quad> Boards<L> {
    #[inline(always)]
    pub fn pack(self, kept: usize) -> Self {
        Self {
            player: self.player.pack(kept),
            opponent: self.opponent.pack(kept),
            moves: self.moves.pack(kept),
        }
    }
}

/// The rules on a board of one size.
#[derive(Clone, Copy)]
pub struct Rules<V> {
    pub isa: V,
    /// The squares of the board.
    pub board: u64,
}

impl<V: Vectors> Rules<V> {
    /// Takes the lowest move out of each of `parents` and plays it. A board without moves passes.
    #[inline(always)]
    pub fn next_children(self, parents: &mut Boards<V::Lanes>) -> Boards<V::Lanes> {
        let square = parents.moves & (self.isa.splat(0) - parents.moves);
        parents.moves = parents.moves ^ square;
        let children = self.after(parents.discs(), square);
        Boards {
            player: children.player,
            opponent: children.opponent,
            moves: self.moves(children),
        }
    }

    /// One board in every lane.
    #[inline(always)]
    pub fn splat(self, bits: Bits) -> Discs<V::Lanes> {
        Discs {
            player: self.isa.splat(bits.player),
            opponent: self.isa.splat(bits.opponent),
        }
    }

    /// Takes the lowest of `squares` out of them, one for each lane, and plays them on one board.
    /// Gives those squares and the children. A spare lane gets no square, and passes.
    #[inline(always)]
    pub fn children(self, bits: Bits, squares: &mut u64) -> (V::Lanes, Discs<V::Lanes>) {
        let (all, parent) = (*squares, self.splat(bits));
        let square = self.isa.take_squares(squares);
        match self.isa.flips_on_one_board(bits, all) {
            Some(flips) => (square, parent.after(square, flips)),
            None => (square, self.after(parent, square)),
        }
    }

    /// The discs after the player takes `square`, with the other side to move. No square is a pass.
    #[inline(always)]
    pub fn after(self, discs: Discs<V::Lanes>, square: V::Lanes) -> Discs<V::Lanes> {
        discs.after(square, self.flips(discs.player, discs.opponent, square))
    }

    /// A bit for each lane: whether its game goes on.
    #[inline(always)]
    pub fn unfinished(self, boards: Boards<V::Lanes>) -> usize {
        (boards.moves | self.moves(boards.discs().passed())).nonzero_lanes()
    }

    #[inline(always)]
    pub fn moves(self, Discs { player, opponent }: Discs<V::Lanes>) -> V::Lanes {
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
        // Counted from below, the compiler would add a needless test for no square to each shift.
        let index = self.isa.splat(64).excess_over((zero - square).count_ones());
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
