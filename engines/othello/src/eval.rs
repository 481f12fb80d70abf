//! What a leaf of a depth-limited search is worth.

use searchbench_kit::cpu::here;
use searchbench_othello_solver::pattern::{self, Counts};

use super::{Board, Eval};

#[doc(inline)]
pub use searchbench_othello_solver::FINISHED;

/// Beyond every value.
pub const INFINITY: i32 = 500_000;

/// A judgement of positions in which the game goes on.
pub trait Evaluation: Copy + Send + Sync + 'static {
    /// The value of `board` for the mover. Searches clamp it to 499,999 either way. A finished game
    /// is never evaluated: it is worth 1000 times its score.
    fn value<B: Board>(&self, board: &B) -> i32;
}

impl Evaluation for Eval {
    #[inline(always)]
    fn value<B: Board>(&self, board: &B) -> i32 {
        match self {
            Self::Discs => board.lead(),
            Self::Classic => classic(board),
            Self::Pattern => pattern(board),
        }
    }
}

/// 20 a corner, 10 a stable disc, 1 a legal move and 1 a disc.
#[inline(always)]
fn classic<B: Board>(board: &B) -> i32 {
    let (corners, stable) = board.corner_and_stable_leads();
    let mobility = board.mobility() as i32 - board.passed().mobility() as i32;
    20 * corners + 10 * stable + mobility + board.lead()
}

/// The sum of the learned weights of an 8 by 8 board.
#[inline(never)]
fn pattern<B: Board>(board: &B) -> i32 {
    board.enter_at(
        here!(),
        #[inline(always)]
        || {
            let counts = Counts {
                empties: board.empties(),
                moves: board.mobility(),
                opponent_moves: board.passed().mobility(),
            };
            pattern::value(&board.features(), counts)
        },
    )
}

/// The value of a board at which the search stops: the evaluation, unless the game is over.
#[inline(always)]
pub fn leaf_value<B: Board>(board: &B, evaluation: &impl Evaluation) -> i32 {
    if board.can_move() || board.passed().can_move() {
        evaluation.value(board).clamp(1 - INFINITY, INFINITY - 1)
    } else {
        finished_value(board)
    }
}

/// The value of a board on which neither side can move: [`FINISHED`] times the score, in which the
/// empty squares go to the winner.
#[inline(always)]
pub fn finished_value<B: Board>(board: &B) -> i32 {
    let lead = board.lead();
    FINISHED * (lead + lead.signum() * board.empties() as i32)
}
