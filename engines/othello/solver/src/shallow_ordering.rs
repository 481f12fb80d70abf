//! Makes and prices all children of a node near the end of the game at once, a child in each lane.
//!
//! A move is cheap if it leaves few replies, and if its stable discs come near to beating alpha. A
//! move whose stable discs do beat alpha ends the node at once, as happens at one node in three.
//! The costs were tuned on self-play positions of 15 to 20 empty squares, level and lopsided.

use std::ops::ControlFlow::{self, Break, Continue};

use searchbench_kit::cpu::here;
use searchbench_othello_rules::bitboard::lanes::{Lanes, Vectors};
use searchbench_othello_rules::bitboard::rules::{Discs, Rules};

use super::listing::{Listing, MAX_LISTED, Node};
use super::state::{Machine, Solver};
use super::techniques::Technique::{Mobility, Parity, Stability};
use super::techniques::Techniques;

/// By the number of replies, of which a corner counts twice. To leave none is hardly better than
/// one: we must then move again.
const REPLIES_COST: [u8; 16] = [
    0, 5, 30, 55, 80, 102, 122, 140, 156, 170, 182, 192, 202, 212, 222, 232,
];

/// By how many more pairs of stable discs the move would need to beat alpha.
const SHORTFALL_COST: [u8; 16] = [
    0, 32, 46, 56, 64, 71, 77, 82, 87, 91, 95, 99, 102, 105, 108, 111,
];

/// Where replies are not known, each square that looks like one costs two to this power.
const EXPOSURE_BITS: u32 = 5;

/// What a move saves on a square with no empty one beside it, in a corner, and anywhere on the rim.
const LONE_SAVING: u64 = 10;
const CORNER_SAVING: u64 = 12;
const RIM_SAVING: u64 = 4;

/// A move seldom makes every disc stable, so the look needs this many more discs than must be stable.
const SPARE_DISCS: i32 = 1;

/// A key is a cost above this many bits of index.
const INDEX_BITS: u32 = MAX_LISTED.ilog2();

/// Above the key of every child, with room for a cost on top.
const SPARE_KEY: u64 = 1 << 15;

/// The key of the child whose turn it is. All with lower keys have had theirs.
#[derive(Clone, Copy)]
pub(super) struct Turn(u16);

impl Turn {
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        usize::from(self.0) % MAX_LISTED
    }

    /// The cheapest child that is left. There must be one.
    #[inline(always)]
    pub(super) fn next(self, isa: impl Vectors, listing: &Listing) -> Self {
        Self(isa.load_first(listing.keys).lowest_quarter(self.0 + 1))
    }
}

/// A bound above alpha that the stable discs of a child prove, or else the cheapest child.
type Listed = ControlFlow<i32, Turn>;

impl<K: Machine, T: Techniques> Solver<'_, K, T> {
    /// Lists the children of `node`. The last four squares need no moves, so with `LAST_FOUR` the
    /// children get none.
    #[inline(always)]
    pub(super) fn list<V: Vectors, const LAST_FOUR: bool>(&mut self, isa: V, node: Node) -> Listed {
        self.list_from::<V, LAST_FOUR>(isa, node, self.moves_of(node), 0)
    }

    /// Lists the children that the `unlisted` moves make, from index `first` on.
    #[inline(always)]
    fn list_from<V: Vectors, const LAST_FOUR: bool>(
        &mut self,
        isa: V,
        node: Node,
        mut unlisted: u64,
        first: u8,
    ) -> Listed {
        let cheapest = self.list_vector::<V, LAST_FOUR>(isa, node, &mut unlisted, first.into())?;
        match unlisted {
            0 => Continue(cheapest),
            _ => self.list_rest::<V, LAST_FOUR>(isa, node, unlisted, first + V::WIDTH as u8),
        }
    }

    /// Recursion in place of a loop, for which the compiler would first copy much to the stack.
    #[inline(never)]
    fn list_rest<V: Vectors, const LAST_FOUR: bool>(
        &mut self,
        isa: V,
        node: Node,
        unlisted: u64,
        first: u8,
    ) -> Listed {
        self.kernel.run(
            here!(),
            #[inline(always)]
            move || self.list_from::<V, LAST_FOUR>(isa, node, unlisted, first),
        )
    }

    /// Takes a vector of moves out of `unlisted`, and lists their children from index `first` on.
    #[inline(always)]
    fn list_vector<V: Vectors, const LAST_FOUR: bool>(
        &mut self,
        isa: V,
        node: Node,
        unlisted: &mut u64,
        first: usize,
    ) -> Listed {
        let (bits, needed, zero) = (self.bits_of(node), self.needed(node), isa.splat(0));
        let (rules, empty) = (
            Rules {
                isa,
                board: self.squares(),
            },
            self.empty(bits),
        );
        let (square, child) = rules.children(bits, unlisted);
        let (left, is_spare) = (isa.splat(empty) ^ square, square.equals(zero));
        let (mut cost, mut stable) = (
            self.square_cost(isa, square, empty),
            isa.splat(self.stable_of(node)),
        );
        if self.uses(Stability) && bits.player.count_ones() as i32 >= needed + SPARE_DISCS {
            let own = self.borders().stable(isa, child.opponent, left, stable);
            let shortfall = isa.splat(needed as u64).excess_over(own.count_ones());
            let enough = shortfall.equals(zero).without(is_spare).nonzero_lanes();
            if enough != 0 {
                self.nodes += 1;
                let own = own.spill()[enough.trailing_zeros() as usize % V::WIDTH];
                return Break(2 * own.count_ones() as i32 - self.area());
            }
            let pairs = (shortfall - shortfall.excess_over(isa.splat(31))) >> 1;
            (cost, stable) = (cost + pairs.look_up(SHORTFALL_COST), stable | own);
        }
        let replies = if LAST_FOUR { zero } else { rules.moves(child) };
        let mobility = match LAST_FOUR {
            true => self.exposure_cost(isa, child, left),
            false => self.replies_cost(isa, replies),
        };
        let index = isa.load_first([0, 1, 2, 3, 4, 5, 6, 7]) + isa.splat(first as u64);

        let (listing, first) = (self.listing_mut(node.empties()), first % MAX_LISTED);
        let earlier = match first {
            0 => isa.splat(u64::MAX),
            _ => isa.load_first(listing.keys),
        };
        // The costs come last, and the next node waits for them, so all else is joined first.
        let rest = earlier << u16::BITS | is_spare & isa.splat(SPARE_KEY) | index;
        let keys = rest + ((cost + mobility) << INDEX_BITS);
        keys.store(&mut listing.keys);
        listing.put(first, child, replies);
        stable.store(&mut listing.stable[first..]);
        Continue(Turn(keys.lowest_quarter(0)))
    }

    /// The `empty` squares beside a disc of the side that has moved, as a guess at the replies.
    #[inline(always)]
    fn exposure_cost<V: Vectors>(
        &self,
        isa: V,
        child: Discs<V::Lanes>,
        empty: V::Lanes,
    ) -> V::Lanes {
        if !self.uses(Mobility) {
            return isa.splat(0);
        }
        let across = child.opponent & isa.splat(0x7e7e_7e7e_7e7e_7e7e);
        let slanted = across & isa.splat(0x00ff_ffff_ffff_ff00);
        let (down, both) = (
            child.opponent & isa.splat(0x00ff_ffff_ffff_ff00),
            slanted << 1 | slanted >> 1,
        );
        let beside = across << 1 | across >> 1 | (down | both) << 8 | (down | both) >> 8;
        (beside & empty).count_ones() << EXPOSURE_BITS
    }

    #[inline(always)]
    fn replies_cost<V: Vectors>(&self, isa: V, replies: V::Lanes) -> V::Lanes {
        if !self.uses(Mobility) {
            return isa.splat(0);
        }
        let corners = (replies & isa.splat(self.corners())).count_ones();
        (replies.count_ones() + corners).look_up(REPLIES_COST)
    }

    #[inline(always)]
    fn square_cost<V: Vectors>(&self, isa: V, square: V::Lanes, empty: u64) -> V::Lanes {
        let (zero, mut cost) = (isa.splat(0), isa.splat(0));
        for (cheap, saving) in [
            (self.lone_squares(empty), LONE_SAVING),
            (self.corners(), CORNER_SAVING),
            (self.borders().rim(), RIM_SAVING),
        ] {
            cost = cost + ((square & isa.splat(cheap)).equals(zero) & isa.splat(saving));
        }
        cost
    }

    /// The `empty` squares that have no other above, below or beside them. Whoever plays in such a
    /// region of one square has the last move there, which is all of parity that pays.
    #[inline(always)]
    pub(super) fn lone_squares(&self, empty: u64) -> u64 {
        const COLUMN_A: u64 = 0x0101_0101_0101_0101;
        let beside = empty << 8 | empty >> 8 | empty << 1 & !COLUMN_A | (empty & !COLUMN_A) >> 1;
        if self.uses(Parity) {
            empty & !beside
        } else {
            0
        }
    }
}
