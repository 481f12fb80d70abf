//! Places, shared by those who cannot be told apart.

use std::fmt;

use crate::stats::Estimate;

/// A place, from 1. It prints as `2`, or as `2=` in a tie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rank {
    pub(crate) place: u32,
    pub(crate) tied: bool,
}

impl Rank {
    /// Ranks contenders that are already in order. One shares the place of the first of its group
    /// unless `speed(first, it)` shows the first to be faster, so ties do not creep down a chain.
    pub(super) fn in_order<T>(
        fastest_first: &[T],
        speed: impl Fn(&T, &T) -> Option<Estimate>,
    ) -> Vec<Self> {
        let mut ranks = Vec::with_capacity(fastest_first.len());
        while let Some((first, others)) = fastest_first[ranks.len()..].split_first() {
            let is_tied =
                |other: &&T| !speed(first, other).is_some_and(|ratio| ratio.against_one().is_gt());
            let ties = others.iter().take_while(is_tied).count();
            let rank = Self {
                place: ranks.len() as u32 + 1,
                tied: ties > 0,
            };
            ranks.extend(std::iter::repeat_n(rank, 1 + ties));
        }
        ranks
    }
}

impl fmt::Display for Rank {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{}{}",
            self.place,
            if self.tied { "=" } else { "" }
        )
    }
}
