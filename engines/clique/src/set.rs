//! Sets of vertices as bits, in a number of words that is fixed at compile time.

use std::hint::select_unpredictable;
use std::ops::{BitAnd, BitOr, Sub};

/// Evaluates `$work` with the constant `$W` set to `$width`, a result of [`width_for`].
macro_rules! with_width {
    ($width:expr, |$W:ident| $work:expr) => {
        with_width!($width, $W, $work, 1 2 3 4 6 8 16 64)
    };
    ($width:expr, $W:ident, $work:expr, $($words:literal)*) => {
        match $width {
            $($words => {
                const $W: usize = $words;
                $work
            })*
            width => unreachable!("no set is {width} words wide"),
        }
    };
}
pub(super) use with_width;

/// The narrowest width, of those that are compiled, that holds so many vertices.
#[inline(always)]
pub(super) fn width_for(vertices: usize) -> usize {
    match vertices.div_ceil(64) {
        words @ 0..=4 => words.max(1),
        5 | 6 => 6,
        7 | 8 => 8,
        9..=16 => 16,
        _ => 64,
    }
}

/// The set of all of a matrix's vertices, as wide as its rows.
pub(super) fn all(vertices: usize) -> Vec<u64> {
    Set::<64>::below(vertices).0[..width_for(vertices)].to_vec()
}

/// Whether a set of any width has this member.
#[inline(always)]
pub(super) fn contains(words: &[u64], member: usize) -> bool {
    words[member / 64] >> (member % 64) & 1 != 0
}

/// The members of a set of any width, from the lowest.
#[inline(always)]
pub(super) fn members(words: &[u64]) -> impl Iterator<Item = usize> {
    let (mut word, mut next) = (0_u64, 0);
    std::iter::from_fn(move || {
        while word == 0 {
            word = *words.get(next)?;
            next += 1;
        }
        let member = 64 * (next - 1) + word.trailing_zeros() as usize;
        word &= word - 1;
        Some(member)
    })
}

/// A set of numbers below `64 * W`. The operators are `&`, `|`, and `-` for the difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Set<const W: usize>(pub [u64; W]);

impl<const W: usize> Set<W> {
    pub(super) const EMPTY: Self = Self([0; W]);

    /// Whether the set is small enough for registers. Its methods then touch every word, since a
    /// variable index would send it to memory and a branch would be mispredicted.
    const IS_NARROW: bool = W <= 4;

    #[inline(always)]
    pub(super) fn of(member: usize) -> Self {
        let (mut set, bit) = (Self::EMPTY, 1 << (member % 64));
        if Self::IS_NARROW {
            for word in 0..W {
                set.0[word] = select_unpredictable(W == 1 || member / 64 == word, bit, 0);
            }
        } else {
            set.0[member / 64] = bit;
        }
        set
    }

    /// The numbers from 0 to `end - 1`.
    #[inline]
    pub(super) fn below(end: usize) -> Self {
        let mut set = Self::EMPTY;
        for (word, start) in set.0.iter_mut().zip((0..end).step_by(64)) {
            *word = !u64::MAX.unbounded_shl((end - start) as u32);
        }
        set
    }

    /// `if condition { yes } else { no }`, for a condition that is hard to predict.
    #[inline(always)]
    pub(super) fn select(condition: bool, yes: Self, no: Self) -> Self {
        if Self::IS_NARROW {
            return yes.zip(no, |yes, no| select_unpredictable(condition, yes, no));
        }
        if condition { yes } else { no }
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The lowest member of a set that is not empty.
    #[inline(always)]
    pub(super) fn first(&self) -> usize {
        if !Self::IS_NARROW {
            return first_of_wide(&self.0);
        }
        let lowest = |word: usize| 64 * word + self.0[word].trailing_zeros() as usize;
        (0..W - 1).rev().fold(lowest(W - 1), |first, word| {
            select_unpredictable(self.0[word] != 0, lowest(word), first)
        })
    }

    /// The highest member of a set that is not empty.
    #[inline(always)]
    pub(super) fn last(&self) -> usize {
        let word = self.0.iter().rposition(|&word| word != 0).unwrap_or(0);
        64 * word + (self.0[word] | 1).ilog2() as usize
    }

    #[inline(always)]
    pub(super) fn pop_first(&mut self) -> Option<usize> {
        if self.is_empty() {
            return None;
        }
        let first = self.first();
        if Self::IS_NARROW {
            // Subtracting one borrows through the empty words, as in a long number.
            let mut borrow = true;
            for word in &mut self.0 {
                let (less, borrows) = word.overflowing_sub(borrow.into());
                (*word, borrow) = (*word & less, borrows);
            }
        } else {
            self.0[first / 64] ^= 1 << (first % 64);
        }
        Some(first)
    }

    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        for word in 0..W {
            self.0[word] = combine(self.0[word], other.0[word]);
        }
        self
    }
}

/// A call keeps the loop from being unrolled at every use, which would take minutes to compile.
#[inline(never)]
fn first_of_wide(words: &[u64]) -> usize {
    members(words).next().unwrap_or(0)
}

impl<const W: usize> BitAnd for Set<W> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |own, other| own & other)
    }
}

impl<const W: usize> BitOr for Set<W> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |own, other| own | other)
    }
}

impl<const W: usize> Sub for Set<W> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, |own, other| own & !other)
    }
}
