//! A game that a server referees, as the terminal sees it.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use searchbench_engines::othello::{Color, Move, Square};
use tokio::runtime::Runtime;

use super::courier::{self, Delivery};
use super::http::{Answer, Http};
use super::seat::Seat;
use crate::api::{MoveRequest, Occupant, State, Ticket};
use crate::game::Game;
use crate::session::{News, Phase, Session};

pub(crate) struct Remote {
    runtime: Runtime,
    http: Http,
    link: String,
    /// A watcher has none.
    seat: Option<Seat>,
    state: State,
    game: Game,
    /// The move on its way, and the version that it answers.
    sending: Option<(Square, usize)>,
    connected: bool,
    inbox: Receiver<Delivery>,
    letterbox: Sender<Delivery>,
}

impl Remote {
    pub(super) fn new(
        runtime: Runtime,
        http: Http,
        id: String,
        seat: Option<Seat>,
        state: State,
    ) -> Result<Self> {
        let (letterbox, inbox) = mpsc::channel();
        let link = http.server.link_to(&id);
        runtime.spawn(courier::follow(http.clone(), id, letterbox.clone()));
        Ok(Self {
            runtime,
            http,
            link,
            seat,
            game: state.game()?,
            state,
            sending: None,
            connected: true,
            inbox,
            letterbox,
        })
    }

    /// What to say on arriving.
    pub(crate) fn greeting(&self) -> String {
        match self.ticket() {
            Some(ticket) => format!("You play {} in {}", ticket.color, self.link),
            None => format!("You are watching {}", self.link),
        }
    }

    fn ticket(&self) -> Option<&Ticket> {
        self.seat.as_ref()?.ticket()
    }

    fn is_mine(&self, color: Color) -> bool {
        self.ticket().is_some_and(|ticket| ticket.color == color)
    }

    fn has_open_seat(&self) -> bool {
        let open = self.state.seats.find(|&seat| seat == Occupant::Open);
        open.is_some()
    }

    /// Replies and pushes overtake each other, so only a state that is no older counts.
    fn adopt(&mut self, state: State) -> Result<()> {
        let game = state.game()?;
        if game.moves().len() >= self.game.moves().len() {
            (self.game, self.state) = (game, state);
        }
        Ok(())
    }

    fn pushed(&mut self, state: State) -> Result<Option<String>> {
        let was_open = self.has_open_seat();
        self.adopt(state)?;
        let reconnected = !std::mem::replace(&mut self.connected, true);
        Ok(if reconnected {
            Some("Reconnected.".to_owned())
        } else {
            (was_open && !self.has_open_seat()).then(|| "Both seats are taken.".to_owned())
        })
    }

    fn answered(&mut self, answer: Answer<State>) -> Result<Option<String>> {
        let (square, version) = self.sending.take().context("an answer to no move")?;
        let state = match answer {
            Ok(state) => state,
            Err(mut refused) => *refused.state.take().ok_or(refused)?,
        };
        let game = state.game()?;
        if game.moves().len() < version {
            // The server lost its last moves with its machine's power, and its word counts.
            self.game = game.clone();
        }
        self.adopt(state)?;
        // A conflict may be with an earlier copy of this very move, and then all is well.
        let landed = game.moves().get(version) == Some(&Move::Place(square));
        Ok(
            (!landed)
                .then(|| format!("Another move came before {square}; the board is refreshed.")),
        )
    }
}

impl Session for Remote {
    fn game(&self) -> &Game {
        &self.game
    }

    fn player(&self, color: Color) -> String {
        match (self.state.seats.of(color), self.state.level) {
            _ if self.is_mine(color) => "you".to_owned(),
            (Occupant::Open, _) => "open seat".to_owned(),
            (Occupant::Computer, Some(level)) => format!("computer, {level}"),
            _ => String::new(),
        }
    }

    fn phase(&self) -> Phase {
        match (self.game.turn(), self.sending) {
            (None, _) => Phase::Over,
            (_, Some((square, _))) => Phase::Busy(format!("Sending {square}...")),
            _ if self.has_open_seat() => Phase::Waiting(format!(
                "Waiting for an opponent. Pass on this link, for a browser or `othello join`:\n{}",
                self.link
            )),
            (Some(turn), _) if self.is_mine(turn) => Phase::YourMove,
            (Some(turn), _) => Phase::Waiting(format!("Waiting for {turn}...")),
        }
    }

    fn play(&mut self, square: Square) -> Result<()> {
        let ticket = self.ticket().context("you are only watching")?.clone();
        let version = self.game.moves().len();
        let wish = MoveRequest::new(square, version);
        let errand = courier::send(self.http.clone(), ticket, wish, self.letterbox.clone());
        self.runtime.spawn(errand);
        self.sending = Some((square, version));
        Ok(())
    }

    fn is_casual(&self) -> bool {
        false
    }

    fn undo(&mut self) -> Result<()> {
        bail!("moves stand in a game through a server; `othello play` has undo")
    }

    fn hint(&mut self) -> Result<()> {
        bail!("there are no hints in a game through a server; `othello play` has them")
    }

    fn advance(&mut self, wait: Duration) -> Result<Option<News>> {
        let note = match self.inbox.recv_timeout(wait) {
            Err(_) => None,
            Ok(Delivery::Pushed(state)) => self.pushed(state)?,
            Ok(Delivery::Answered(answer)) => self.answered(answer)?,
            Ok(Delivery::Delayed(trouble)) => Some(format!("No answer: {trouble}. Retrying...")),
            Ok(Delivery::Disconnected(trouble)) => std::mem::take(&mut self.connected)
                .then(|| format!("Out of touch with the server: {trouble}. Reconnecting...")),
            Ok(Delivery::Gone(refused)) => return Err(refused.into()),
        };
        Ok(note.map(News::Note))
    }

    fn way_back(&self) -> Option<String> {
        let color = self.ticket()?.color.to_string().to_lowercase();
        Some(format!("run: othello join {} --color {color}", self.link))
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        if let Some(seat) = self.seat.take_if(|_| self.game.turn().is_none()) {
            seat.discard();
        }
    }
}
