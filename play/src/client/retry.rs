//! Follows a game and sends its moves, trying again for as long as that takes.

use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;

use super::http::{Answer, Http, Refused, Request, Trouble};
use crate::api::{State, Ticket};

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// What the tasks that talk to the server tell the terminal.
pub(super) enum Event {
    /// The first state of an event stream, and when the stream was asked for.
    Opened(State, Instant),
    /// A later state of the stream.
    Pushed(State),
    /// The stream broke, and is being opened again.
    Disconnected(Trouble),
    /// The server no longer has the game.
    Gone(Refused),
    /// A request got no answer, and is being sent again.
    Delayed(Trouble),
    /// The reply to a move.
    Answered(Answer<State>),
    /// The reply to asking for the seat again.
    Rejoined(Answer<Ticket>),
}

pub(super) async fn follow(http: Http, game: String, events: Sender<Event>) {
    let mut backoff = Backoff::default();
    loop {
        let mut asked = Some(Instant::now());
        let trouble = match http.follow(&game).await {
            Ok(Ok(mut states)) => loop {
                let event = match (states.next().await, asked.take()) {
                    (Ok(state), Some(asked)) => Event::Opened(state, asked),
                    (Ok(state), None) => Event::Pushed(state),
                    (Err(trouble), _) => break trouble,
                };
                events.send(event).ok();
                backoff = Backoff::default();
            },
            Ok(Err(refused)) => return drop(events.send(Event::Gone(refused))),
            Err(trouble) => trouble,
        };
        events.send(Event::Disconnected(trouble)).ok();
        backoff.wait().await;
    }
}

/// Sends a request until it is answered, and passes the answer on as the event `answered`.
pub(super) async fn send<T: DeserializeOwned>(
    http: Http,
    request: Request,
    answered: fn(Answer<T>) -> Event,
    events: Sender<Event>,
) {
    let mut backoff = Backoff::default();
    loop {
        let trouble = match http.call(&request).await {
            Ok(answer) => return drop(events.send(answered(answer))),
            Err(trouble) => trouble,
        };
        events.send(Event::Delayed(trouble)).ok();
        backoff.wait().await;
    }
}

/// Pauses that double, up to a limit.
#[derive(Debug, Default)]
pub(super) struct Backoff {
    pub(super) failures: u32,
}

impl Backoff {
    pub(super) async fn wait(&mut self) {
        let pause = FIRST_PAUSE.saturating_mul(2_u32.saturating_pow(self.failures));
        self.failures += 1;
        // Clients that lost the same server should not all return at once.
        let pause = pause
            .min(LONGEST_PAUSE)
            .mul_f64(rand::random_range(0.5..1.0));
        tokio::time::sleep(pause).await;
    }
}
