//! A game that a server referees, as the terminal sees it.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use searchbench_engines::othello::{Color, Move, Square};
use serde::de::DeserializeOwned;
use tokio::runtime::Runtime;

use super::http::{Answer, Http, Request};
use super::retry::{self, Event};
use super::seat::Seat;
use crate::api::{MoveRequest, Occupant, State, Ticket};
use crate::game::Game;
use crate::session::{News, Phase, Session};

const LOST_MOVES: &str = "The server lost the latest play. The game goes on from this board.";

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
    /// When the reply to a move last came.
    answered_at: Option<Instant>,
    rejoining: bool,
    connected: bool,
    events: Receiver<Event>,
    sender: Sender<Event>,
}

impl Remote {
    pub(super) fn new(
        runtime: Runtime,
        http: Http,
        id: String,
        seat: Option<Seat>,
        state: State,
    ) -> Result<Self> {
        let (sender, events) = mpsc::channel();
        let link = http.server.link_to(&id);
        runtime.spawn(retry::follow(http.clone(), id, sender.clone()));
        Ok(Self {
            runtime,
            http,
            link,
            seat,
            game: state.game()?,
            state,
            sending: None,
            answered_at: None,
            rejoining: false,
            connected: true,
            events,
            sender,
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

    fn send<T: DeserializeOwned + 'static>(
        &self,
        request: Request,
        answered: fn(Answer<T>) -> Event,
    ) {
        let (http, sender) = (self.http.clone(), self.sender.clone());
        self.runtime
            .spawn(retry::send(http, request, answered, sender));
    }

    /// Takes a state, and says whether the server has lost moves, as it can in a power cut.
    ///
    /// Replies and pushes overtake each other, so an older state counts only if it `is_truth`.
    fn adopt(&mut self, state: State, is_truth: bool) -> Result<bool> {
        let game = state.game()?;
        if game.moves().len() < self.game.moves().len() && !is_truth {
            return Ok(false);
        }
        let has_lost_moves = !game.moves().starts_with(self.game.moves());
        (self.game, self.state) = (game, state);
        Ok(has_lost_moves)
    }

    fn pushed(&mut self, state: State, is_truth: bool) -> Result<Option<String>> {
        let was_open = self.has_open_seat();
        let has_lost_moves = self.adopt(state, is_truth)?;
        self.rejoin_if_forgotten();
        let reconnected = !std::mem::replace(&mut self.connected, true);
        Ok(if has_lost_moves {
            Some(LOST_MOVES.to_owned())
        } else if reconnected {
            Some("Reconnected.".to_owned())
        } else {
            (was_open && !self.has_open_seat()).then(|| "Both seats are taken.".to_owned())
        })
    }

    /// Asks for our seat again if the server has lost the record of giving it.
    fn rejoin_if_forgotten(&mut self) {
        if let (Some(seat), Some(ticket), false) = (&self.seat, self.ticket(), self.rejoining)
            && *self.state.seats.of(ticket.color) == Occupant::Open
        {
            self.send(Request::join(&ticket.id, seat.key()), Event::Rejoined);
            self.rejoining = true;
        }
    }

    fn rejoined(&mut self, answer: Answer<Ticket>) -> Result<Option<String>> {
        self.rejoining = false;
        let seat = self.seat.as_mut().context("a ticket for no seat")?;
        seat.confirm(answer.context("the server lost your seat")?)?;
        Ok(None)
    }

    fn answered(&mut self, answer: Answer<State>) -> Result<Option<String>> {
        let (square, version) = self.sending.take().context("an answer to no move")?;
        self.answered_at = Some(Instant::now());
        let state = match answer {
            Ok(state) => state,
            Err(mut refused) => *refused.state.take().ok_or(refused)?,
        };
        let moves = state.game()?.moves().to_vec();
        if self.adopt(state, moves.len() < version)? {
            return Ok(Some(LOST_MOVES.to_owned()));
        }
        // A conflict may be with an earlier copy of this very move, and then all is well.
        let other = moves
            .get(version)
            .filter(|&&played| played != Move::Place(square));
        Ok(other.map(|_| format!("Another move came before {square}; the board is refreshed.")))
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
            _ if self.rejoining => Phase::Busy("Asking for your seat again...".to_owned()),
            _ if self.has_open_seat() => Phase::Waiting(format!(
                "Waiting for an opponent. Pass on this link, for a browser or `othello join`:\n{}",
                self.link
            )),
            (Some(turn), _) if self.is_mine(turn) => Phase::YourMove,
            (Some(turn), _) => Phase::Waiting(format!("Waiting for {turn}...")),
        }
    }

    fn play(&mut self, square: Square) -> Result<()> {
        let ticket = self.ticket().context("you are only watching")?;
        let version = self.game.moves().len();
        self.send(
            Request::play(ticket, MoveRequest::new(square, version)),
            Event::Answered,
        );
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
        let note = match self.events.recv_timeout(wait) {
            Err(_) => None,
            Ok(Event::Opened(state, asked)) => {
                // Only the reply to a move can be newer than the first state of a new stream.
                let is_truth = self.answered_at.is_none_or(|answered| answered < asked);
                self.pushed(state, is_truth)?
            }
            Ok(Event::Pushed(state)) => self.pushed(state, false)?,
            Ok(Event::Rejoined(answer)) => self.rejoined(answer)?,
            Ok(Event::Answered(answer)) => self.answered(answer)?,
            Ok(Event::Delayed(trouble)) => Some(format!("No answer: {trouble}. Retrying...")),
            Ok(Event::Disconnected(trouble)) => std::mem::take(&mut self.connected)
                .then(|| format!("Out of touch with the server: {trouble}. Reconnecting...")),
            Ok(Event::Gone(refused)) => return Err(refused.into()),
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
