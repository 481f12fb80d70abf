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

    /// The [`value`](Self::value), or `None` if the game is over. An evaluation that counts the
    /// moves anyway can tell that at no cost.
    #[inline(always)]
    fn value_unless_over<B: Board>(&self, board: &B) -> Option<i32> {
        if goes_on(board) {
            Some(self.value(board))
        } else {
            None
        }
    }
}

impl Evaluation for Eval {
    #[inline(always)]
    fn value<B: Board>(&self, board: &B) -> i32 {
        match self {
            Self::Discs => board.lead(),
            Self::Classic => classic(board, mobilities(board)),
            Self::Pattern => pattern(board, mobilities(board)),
        }
    }

    #[inline(always)]
    fn value_unless_over<B: Board>(&self, board: &B) -> Option<i32> {
        if let Self::Discs = self {
            return goes_on(board).then_some(board.lead());
        }
        match (self, mobilities(board)) {
            (_, (0, 0)) => None,
            (Self::Pattern, moves) => Some(pattern(board, moves)),
            (_, moves) => Some(classic(board, moves)),
        }
    }
}

#[inline(always)]
fn goes_on<B: Board>(board: &B) -> bool {
    board.can_move() || board.passed().can_move()
}

/// How many moves the mover has, and how many the opponent.
#[inline(always)]
fn mobilities<B: Board>(board: &B) -> (u32, u32) {
    (board.mobility(), board.passed().mobility())
}

/// 20 a corner, 10 a stable disc, 1 a legal move and 1 a disc.
#[inline(always)]
fn classic<B: Board>(board: &B, (moves, opponent_moves): (u32, u32)) -> i32 {
    let (corners, stable) = board.corner_and_stable_leads();
    let mobility = moves as i32 - opponent_moves as i32;
    20 * corners + 10 * stable + mobility + board.lead()
}

/// The sum of the learned weights of an 8 by 8 board.
#[inline(never)]
fn pattern<B: Board>(board: &B, (moves, opponent_moves): (u32, u32)) -> i32 {
    board.enter_at(
        here!(),
        #[inline(always)]
        || {
            let counts = Counts {
                empties: board.empties(),
                moves,
                opponent_moves,
            };
            pattern::value(&board.features(), counts)
        },
    )
}

/// The value of a board at which the search stops: the evaluation, unless the game is over.
#[inline(always)]
pub fn leaf_value<B: Board>(board: &B, evaluation: &impl Evaluation) -> i32 {
    match evaluation.value_unless_over(board) {
        Some(value) => value.clamp(1 - INFINITY, INFINITY - 1),
        None => finished_value(board),
    }
}

/// The value of a board on which neither side can move: [`FINISHED`] times the score, in which the
/// empty squares go to the winner.
#[inline(always)]
pub fn finished_value<B: Board>(board: &B) -> i32 {
    let lead = board.lead();
    FINISHED * (lead + lead.signum() * board.empties() as i32)
}
