//! A game on this computer, against a person or the computer.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use searchbench_engines::Cancel;
use searchbench_engines::othello::{Color, Move, Square};

use crate::computer::{Computer, Strength};
use crate::game::Game;
use crate::session::{News, Phase, Session};

/// The computer as an opponent.
pub(crate) struct Opponent {
    pub(crate) color: Color,
    pub(crate) strength: Strength,
    /// The least time before it answers, so that a person sees what their own move did.
    pub(crate) pause: Duration,
    pub(crate) seed: u64,
}

pub(crate) struct Local {
    game: Game,
    opponent: Option<(Opponent, Computer)>,
    search: Option<BackgroundSearch>,
}

impl Local {
    pub(crate) fn new(game: Game, opponent: Option<Opponent>) -> Result<Self> {
        let seat = |opponent: Opponent| -> Result<_> {
            let computer = Computer::new(opponent.strength.clone(), opponent.seed)?;
            computer.check(game.position())?;
            Ok((opponent, computer))
        };
        let mut session = Self {
            opponent: opponent.map(seat).transpose()?,
            game,
            search: None,
        };
        session.prompt_computer();
        Ok(session)
    }

    fn is_computers_turn(&self, game: &Game) -> bool {
        let opponent = self.opponent.as_ref();
        opponent.is_some_and(|(opponent, _)| game.turn() == Some(opponent.color))
    }

    fn prompt_computer(&mut self) {
        let due = self.is_computers_turn(&self.game);
        let opponent = self.opponent.as_mut().filter(|_| due);
        self.search = opponent.map(|(opponent, computer)| {
            BackgroundSearch::begin(computer.fork(), &self.game, opponent.pause)
        });
    }
}

impl Session for Local {
    fn game(&self) -> &Game {
        &self.game
    }

    fn player(&self, color: Color) -> String {
        match &self.opponent {
            None => String::new(),
            Some((opponent, _)) if opponent.color == color => {
                format!("computer, {}", opponent.strength)
            }
            Some(_) => "you".to_owned(),
        }
    }

    fn phase(&self) -> Phase {
        match self.game.turn() {
            None => Phase::Over,
            Some(_) if self.search.is_some() => Phase::Busy("Thinking...".to_owned()),
            Some(_) => Phase::YourMove,
        }
    }

    fn play(&mut self, square: Square) -> Result<()> {
        self.game.play(Move::Place(square))?;
        self.prompt_computer();
        Ok(())
    }

    fn is_casual(&self) -> bool {
        true
    }

    fn undo(&mut self) -> Result<()> {
        self.game = std::iter::successors(self.game.before_last_move(), Game::before_last_move)
            .find(|earlier| !self.is_computers_turn(earlier))
            .context("there is no move of yours to take back")?;
        self.search = None;
        Ok(())
    }

    fn hint(&mut self) -> Result<()> {
        let adviser = Computer::new(Strength::for_hints(), 0)?;
        self.search = Some(BackgroundSearch::begin(adviser, &self.game, Duration::ZERO));
        Ok(())
    }

    fn advance(&mut self, wait: Duration) -> Result<Option<News>> {
        let Some(search) = &self.search else {
            return Ok(None);
        };
        let Some(square) = search.result(wait).transpose()? else {
            return Ok(None);
        };
        if self.is_computers_turn(&self.game) {
            return self.play(square).map(|()| None);
        }
        self.search = None;
        Ok(Some(News::Hint(square)))
    }

    fn way_back(&self) -> Option<String> {
        let moves = self.game.transcript();
        (!moves.is_empty()).then(|| format!("run the same command with --moves {moves}"))
    }
}

/// A search on another thread, which stops when this is dropped.
struct BackgroundSearch {
    answer: Receiver<Result<Square>>,
    cancel: Cancel,
}

impl BackgroundSearch {
    fn begin(mut computer: Computer, game: &Game, pause: Duration) -> Self {
        let (sender, answer) = mpsc::channel();
        let (cancel, position) = (Cancel::default(), *game.position());
        let cancelled = cancel.clone();
        thread::spawn(move || {
            let began = Instant::now();
            let square = computer.choose(&position, &cancelled);
            thread::sleep(pause.saturating_sub(began.elapsed()));
            sender.send(square).ok();
        });
        Self { answer, cancel }
    }

    fn result(&self, wait: Duration) -> Option<Result<Square>> {
        match self.answer.recv_timeout(wait) {
            Ok(square) => Some(square),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Err(anyhow!("the engine failed"))),
        }
    }
}

impl Drop for BackgroundSearch {
    fn drop(&mut self) {
        self.cancel.raise();
    }
}
