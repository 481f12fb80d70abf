//! The children of a node near the leaves, made a vector at a time.

use searchbench_othello_rules::bitboard::Bits;
use searchbench_othello_rules::bitboard::lanes::{Lanes, MAX_WIDTH};
use searchbench_othello_rules::bitboard::rules::Discs;

/// Room for the 34 moves that a position can have, in whole vectors.
const ROOM: usize = 34_usize.next_multiple_of(MAX_WIDTH);

/// More than the moves, and than the empty squares, of any [`Node`].
pub(super) const MAX_LISTED: usize = 16;

/// A child in the listing of its parent, and the alpha to search it with. It fits two registers.
#[derive(Clone, Copy)]
pub(super) struct Node {
    /// Alpha above a byte of empty squares.
    level: i32,
    /// Ordering gives this last. Kept apart, it holds up nothing that needs only the level.
    index: u32,
}

impl Node {
    #[inline(always)]
    pub(super) fn new(empties: u32, index: usize, alpha: i32) -> Self {
        Self {
            level: alpha << 8 | empties as i32,
            index: index as u32,
        }
    }

    #[inline(always)]
    pub(super) fn empties(self) -> u32 {
        self.level as u32 % MAX_LISTED as u32
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.index as usize % MAX_LISTED
    }

    #[inline(always)]
    pub(super) fn alpha(self) -> i32 {
        self.level >> 8
    }
}

/// Children in the order of their squares, with an array for each word so that vectors can fill it.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Listing {
    player: [u64; ROOM],
    opponent: [u64; ROOM],
    moves: [u64; ROOM],
    /// Discs of either side that are known to be stable.
    pub(super) stable: [u64; ROOM],
    /// A key for each child, in the 16-bit quarters of a vector. The lowest is tried first.
    pub(super) keys: [u64; MAX_WIDTH],
}

impl Listing {
    pub(super) const EMPTY: Self = Self {
        player: [0; ROOM],
        opponent: [0; ROOM],
        moves: [0; ROOM],
        stable: [0; ROOM],
        keys: [0; MAX_WIDTH],
    };

    /// Lists a vector of children, from index `first` on.
    #[inline(always)]
    pub(super) fn put<L: Lanes>(&mut self, first: usize, children: Discs<L>, moves: L) {
        children.player.store(&mut self.player[first..]);
        children.opponent.store(&mut self.opponent[first..]);
        moves.store(&mut self.moves[first..]);
    }

    #[inline(always)]
    pub(super) fn replace(&mut self, index: usize, bits: Bits, moves: u64) {
        (self.player[index], self.opponent[index]) = (bits.player, bits.opponent);
        self.moves[index] = moves;
    }

    #[inline(always)]
    pub(super) fn bits(&self, index: usize) -> Bits {
        Bits {
            player: self.player[index],
            opponent: self.opponent[index],
        }
    }

    #[inline(always)]
    pub(super) fn moves(&self, index: usize) -> u64 {
        self.moves[index]
    }
}
