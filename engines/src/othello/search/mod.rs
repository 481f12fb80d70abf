//! The depth-limited searches, which also solve and play whole games.
//!
//! There are two: [`alpha_beta`] is the textbook's, and [`pvs`] adds what a good program has. Both
//! are generic over the board and the evaluation. The parallel rungs drive the second.

mod alpha_beta;
mod deepening;
mod entry;
mod iterative;
mod ordering;
mod pvs;
mod question;
#[cfg(test)]
mod tests;
mod textbook;

pub use iterative::Iterative;
pub use ordering::{FewestReplies, MoveOrdering};
pub(super) use question::accept_empties;

use crate::Ladder;
use question::Question;
use textbook::Textbook;

/// The rungs that searching, solving and self-play have in common.
pub(super) fn ladder<P: Question>() -> Ladder<P> {
    let plain = Ladder::new()
        .with(Textbook::Minimax)
        .with(Textbook::Naive)
        .with(Textbook::Bitboard);
    Iterative::rungs().into_iter().fold(plain, Ladder::with)
}
