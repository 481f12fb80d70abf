//! Gets into a game: starts one, returns to a seat, takes the open one, or watches.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use hyper::StatusCode;
use searchbench_engines::othello::Color;
use serde::de::DeserializeOwned;

use super::http::{Answer, Http, Request, Trouble};
use super::link::is_id;
use super::retry::Backoff;
use super::seat::Seat;
use crate::api::{IDEMPOTENCY_KEY, NewGame, State, Ticket};
use crate::output::say;

/// Before a game there is little to lose, so the client gives up in the end.
const ATTEMPTS: u32 = 12;

pub(super) struct Entrance<'a> {
    pub(super) http: &'a Http,
    pub(super) folder: &'a Path,
    /// Whether a server that refuses connections is worth waiting for, and not just a typing error.
    pub(super) known: bool,
}

impl Entrance<'_> {
    /// Starts a game. If a reply is lost, the game that it named is never used, and is dropped.
    pub(super) async fn create(&mut self, wish: NewGame) -> Result<(String, Seat)> {
        let request = Request {
            path: "/games".to_owned(),
            body: Some(serde_json::to_string(&wish)?),
            header: None,
        };
        let ticket: Ticket = self.insist(&request).await??;
        ensure!(is_id(&ticket.id), "the server named the game oddly");
        let id = ticket.id.clone();
        let seat = Seat::create(self.folder, &id, Some(ticket))?;
        Ok((id, seat))
    }

    /// The seat that was ours or is open, if there is one.
    pub(super) async fn sit(&mut self, game: &str, color: Option<Color>) -> Result<Option<Seat>> {
        let vacated = Seat::vacated(self.folder, game, color);
        self.known |= vacated.is_some();
        let mut seat = match vacated {
            Some(seat) if seat.ticket().is_some() => return Ok(Some(seat)),
            Some(seat) => seat,
            None => {
                // A mistyped link should leave no file behind.
                self.look(game).await?;
                Seat::create(self.folder, game, None)?
            }
        };
        let request = Request {
            path: format!("/games/{game}/join"),
            body: Some("{}".to_owned()),
            header: Some((IDEMPOTENCY_KEY, seat.key().to_owned())),
        };
        match self.insist(&request).await? {
            Ok(ticket) => seat.confirm(ticket).map(|()| Some(seat)),
            Err(refused) => {
                seat.discard();
                ensure!(refused.status == StatusCode::CONFLICT, refused);
                Ok(None)
            }
        }
    }

    pub(super) async fn look(&mut self, game: &str) -> Result<State> {
        let request = Request {
            path: format!("/games/{game}"),
            body: None,
            header: None,
        };
        Ok(self.insist(&request).await??)
    }

    async fn insist<T: DeserializeOwned>(&mut self, request: &Request) -> Result<Answer<T>> {
        let server = &self.http.server;
        let mut backoff = Backoff::default();
        loop {
            let trouble = match self.http.call(request).await {
                Err(Trouble::Unreachable(cause)) if !self.known => {
                    bail!("cannot reach {server}: {cause}; is `othello serve` running there?")
                }
                reply => {
                    self.known = true;
                    match reply {
                        Ok(answer) => return Ok(answer),
                        Err(trouble) => trouble,
                    }
                }
            };
            ensure!(
                backoff.failures + 1 < ATTEMPTS,
                "giving up on {server}: {trouble}"
            );
            say!("No luck with {server}: {trouble}. Retrying...")?;
            backoff.wait().await;
        }
    }
}
