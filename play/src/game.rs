//! A game in progress, in which forced passes play themselves.

use std::cmp::Ordering;

use searchbench_engines::othello::{BadSize, Color, IllegalMove, Move, Position, Square};
use serde::{Deserialize, Serialize};

/// The side to move always has a square to play, unless the game is over.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Written", try_from = "Written")]
pub(crate) struct Game {
    position: Position,
    moves: Vec<Move>,
    passes: Vec<usize>,
    turn: Option<Color>,
}

impl Game {
    pub(crate) fn new(size: usize) -> Result<Self, BadSize> {
        Ok(Self {
            position: Position::start(size)?,
            moves: Vec::new(),
            passes: Vec::new(),
            turn: Some(Color::Black),
        })
    }

    /// The game that `moves`, written without passes, lead to.
    pub(crate) fn replay(size: usize, moves: &[Move]) -> anyhow::Result<Self> {
        let mut game = Self::new(size)?;
        moves.iter().try_for_each(|&played| game.play(played))?;
        Ok(game)
    }

    pub(crate) fn position(&self) -> &Position {
        &self.position
    }

    /// The discs placed so far. Passes are implied.
    pub(crate) fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub(crate) fn last_square(&self) -> Option<Square> {
        match self.moves.last()? {
            Move::Place(square) => Some(*square),
            Move::Pass => None,
        }
    }

    /// The side that had no answer to the last move.
    pub(crate) fn passed(&self) -> Option<Color> {
        let just_passed = self.passes.last() == Some(&self.moves.len());
        just_passed.then(|| self.position.side().opponent())
    }

    /// For each pass, the number of discs placed before it.
    pub(crate) fn passes(&self) -> &[usize] {
        &self.passes
    }

    /// The side to move, or `None` once the game is over.
    pub(crate) fn turn(&self) -> Option<Color> {
        self.turn
    }

    /// Plays a move, and the opponent's pass if that is forced.
    pub(crate) fn play(&mut self, played: Move) -> Result<(), IllegalMove> {
        let next = self.position.play(played)?;
        let stuck = next.legal_squares().next().is_none();
        let over = stuck && next.is_over();
        self.position = next;
        self.moves.push(played);
        if stuck && !over {
            self.position = next.play(Move::Pass)?;
            self.passes.push(self.moves.len());
        }
        self.turn = (!over).then(|| self.position.side());
        Ok(())
    }

    /// The game as it stood before the last disc was placed.
    pub(crate) fn before_last_move(&self) -> Option<Self> {
        let (_, earlier) = self.moves.split_last()?;
        Self::replay(self.position.size(), earlier).ok()
    }

    /// The side with more discs.
    pub(crate) fn leader(&self) -> Option<Color> {
        match black_score(&self.position).cmp(&0) {
            Ordering::Greater => Some(Color::Black),
            Ordering::Less => Some(Color::White),
            Ordering::Equal => None,
        }
    }

    /// The moves run together, as in `f5d6c3`.
    pub(crate) fn transcript(&self) -> String {
        self.moves.iter().map(Move::to_string).collect()
    }
}

/// Black's lead if the game ended here, with the empty squares given to the winner.
pub(crate) fn black_score(position: &Position) -> i32 {
    match position.side() {
        Color::Black => position.final_score(),
        Color::White => -position.final_score(),
    }
}

#[derive(Serialize, Deserialize)]
struct Written {
    size: usize,
    moves: Vec<Move>,
}

impl From<Game> for Written {
    fn from(game: Game) -> Self {
        Self {
            size: game.position.size(),
            moves: game.moves,
        }
    }
}

impl TryFrom<Written> for Game {
    type Error = anyhow::Error;

    fn try_from(written: Written) -> anyhow::Result<Self> {
        Self::replay(written.size, &written.moves)
    }
}
