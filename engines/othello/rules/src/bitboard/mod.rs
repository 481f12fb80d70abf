//! Boards of up to 8 by 8 as two words, one bit a square: bit `8 * row + column`.
//!
//! A smaller board is the top left corner of the same words. No disc lies outside it, so flips need
//! no care, and moves are cut to the board by [`board_mask`].

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
pub mod lanes;
#[cfg(target_arch = "x86_64")]
mod last_squares;
mod portable;
mod rays;
pub mod rules;
mod stability;
pub mod symmetry;
#[cfg(test)]
mod tests;

pub use stability::Borders;

use searchbench_kit::cpu::{Backend, Isa};
use searchbench_kit::{Parameters, Refusal};

use super::{Position, Square};

/// The largest board that fits in a word.
pub const MAX_BITBOARD_SIZE: usize = 8;

/// The instruction set for an engine that needs `position` to fit in a word.
pub fn accept_bitboard(position: &Position, parameters: &Parameters) -> Result<Backend, Refusal> {
    let size = position.size();
    if size > MAX_BITBOARD_SIZE {
        return Err(Refusal::new(format!(
            "bitboards stop at size {MAX_BITBOARD_SIZE}; `naive` takes size {size}"
        )));
    }
    Backend::from_parameters(parameters)
}

/// Moves, flips and sums of features on one instruction set.
pub trait Kernel: Isa {
    /// The squares of the whole 8 by 8 board that the player may play.
    fn moves(self, bits: Bits) -> u64;

    /// The [`moves`](Self::moves) of the player, and those of the opponent.
    #[inline(always)]
    fn both_moves(self, bits: Bits) -> [u64; 2] {
        [self.moves(bits), self.moves(bits.passed())]
    }

    /// The discs that the player would flip from the empty `square`; none if it is illegal.
    fn flips(self, bits: Bits, square: u32) -> u64;

    /// The [`flips`](Self::flips) from `square`, where only the `_others` are empty besides.
    #[inline(always)]
    fn late_flips(self, bits: Bits, square: u32, _others: &[u32]) -> u64 {
        self.flips(bits, square)
    }

    /// How many discs the player, and how many the opponent, would flip from `square` if it were the
    /// only empty one of the 8 by 8 board.
    #[inline(always)]
    fn last_flips(self, player: u64, square: u32) -> (i32, i32) {
        let opponent = !(player | 1 << square);
        let count = |bits| self.flips(bits, square).count_ones() as i32;
        let bits = Bits { player, opponent };
        (count(bits), count(bits.passed()))
    }

    /// The rows in `plus` less those in `minus`, lane by lane and wrapping round.
    #[inline(always)]
    fn sum<const P: usize, const M: usize>(self, plus: [&Row; P], minus: [&Row; M]) -> Row {
        let mut sum = [0_u16; Row::LANES];
        for row in plus {
            (0..Row::LANES).for_each(|lane| sum[lane] = sum[lane].wrapping_add(row.0[lane]));
        }
        for row in minus {
            (0..Row::LANES).for_each(|lane| sum[lane] = sum[lane].wrapping_sub(row.0[lane]));
        }
        Row(sum)
    }
}

/// Three vectors of small numbers, in which the pattern evaluation keeps its features.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(32))]
pub struct Row(pub [u16; Row::LANES]);

impl Row {
    pub const LANES: usize = 48;
}

/// The discs of the side to move and of its opponent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bits {
    pub player: u64,
    pub opponent: u64,
}

impl Bits {
    /// The discs of a position no larger than [`MAX_BITBOARD_SIZE`].
    pub fn of(position: &Position) -> Self {
        assert!(position.size() <= MAX_BITBOARD_SIZE);
        let discs_of = |color| {
            let owned = position
                .squares()
                .filter(|&square| position.disc(square) == Some(color));
            owned.fold(0, |discs, square| discs | 1 << bit_index(square))
        };
        Self {
            player: discs_of(position.side()),
            opponent: discs_of(position.side().opponent()),
        }
    }

    /// The discs after the player takes `square` and `flips`, with the other side to move.
    #[inline(always)]
    pub fn after(self, square: u32, flips: u64) -> Self {
        Self {
            player: self.opponent ^ flips,
            opponent: self.player ^ flips ^ (1 << square),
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

    #[inline(always)]
    pub fn occupied(self) -> u64 {
        self.player | self.opponent
    }

    /// The whole board, as the key of a table.
    #[inline(always)]
    pub fn key(self) -> [u64; 2] {
        [self.player, self.opponent]
    }

    /// The player's discs less the opponent's.
    #[inline(always)]
    pub fn lead(self) -> i32 {
        self.player.count_ones() as i32 - self.opponent.count_ones() as i32
    }

    /// The player's score if the game ends with `empties` empty squares, which go to the winner.
    #[inline(always)]
    pub fn final_score(self, empties: u32) -> i32 {
        self.lead() + self.lead().signum() * empties as i32
    }
}

/// The squares of a board of `size` by `size`.
#[inline]
pub const fn board_mask(size: usize) -> u64 {
    let first_column = 0x0101_0101_0101_0101 >> (8 * (8 - size));
    first_column * ((1 << size) - 1)
}

#[inline(always)]
pub const fn bit_index(square: Square) -> u32 {
    (8 * square.row() + square.column()) as u32
}

#[inline(always)]
pub const fn square_at(index: u32) -> Square {
    Square::at(index as usize / 8, index as usize % 8)
}

/// The indices of a word's set bits, lowest first.
#[derive(Clone, Copy, Debug)]
pub struct Ones(pub u64);

impl Iterator for Ones {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        if self.0 == 0 {
            return None;
        }
        let index = self.0.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(index)
    }
}
