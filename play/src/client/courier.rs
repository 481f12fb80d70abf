//! Carries states from the server and moves to it, for as long as that takes.

use std::sync::mpsc::Sender;

use super::http::{Answer, Http, Refused, Request, Trouble};
use super::retry::Backoff;
use crate::api::{MoveRequest, State, Ticket};

pub(super) enum Delivery {
    /// The event stream gave a state.
    Pushed(State),
    /// The event stream broke, and is being opened again.
    Disconnected(Trouble),
    /// The server no longer has the game.
    Gone(Refused),
    /// A move got no answer, and is being sent again.
    Delayed(Trouble),
    Answered(Answer<State>),
}

pub(super) async fn follow(http: Http, game: String, inbox: Sender<Delivery>) {
    let mut backoff = Backoff::default();
    loop {
        let trouble = match http.follow(&game).await {
            Ok(Ok(mut events)) => loop {
                match events.next().await {
                    Ok(state) => inbox.send(Delivery::Pushed(state)).ok(),
                    Err(trouble) => break trouble,
                };
                backoff = Backoff::default();
            },
            Ok(Err(refused)) => return drop(inbox.send(Delivery::Gone(refused))),
            Err(trouble) => trouble,
        };
        inbox.send(Delivery::Disconnected(trouble)).ok();
        backoff.wait().await;
    }
}

/// Sends a move until it is answered. It names the version that it answers, so of all the copies
/// that arrive, only one can be played.
pub(super) async fn send(http: Http, ticket: Ticket, wish: MoveRequest, inbox: Sender<Delivery>) {
    let request = Request {
        path: format!("/games/{}/moves", ticket.id),
        body: serde_json::to_string(&wish).ok(),
        header: Some(("authorization", format!("Bearer {}", ticket.token))),
    };
    let mut backoff = Backoff::default();
    loop {
        match http.call(&request).await {
            Ok(answer) => return drop(inbox.send(Delivery::Answered(answer))),
            Err(trouble) => inbox.send(Delivery::Delayed(trouble)).ok(),
        };
        backoff.wait().await;
    }
}
