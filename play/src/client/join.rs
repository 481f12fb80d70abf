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
use crate::api::{NewGame, State, Ticket};
use crate::output::say;

/// A client that has no game yet has nothing to lose, so it gives up after so many tries.
const ATTEMPTS: u32 = 12;

pub(super) struct Joiner<'a> {
    pub(super) http: &'a Http,
    pub(super) folder: &'a Path,
    /// The server has answered before. Until then, a refused connection is taken for a wrong address.
    pub(super) has_answered: bool,
}

impl Joiner<'_> {
    /// Starts a game. If the reply is lost, the retry starts another,
    /// and the server deletes the unused one in time.
    pub(super) async fn create(&mut self, wish: NewGame) -> Result<(String, Seat)> {
        let request = Request {
            path: "/games".to_owned(),
            body: Some(serde_json::to_string(&wish)?),
            header: None,
        };
        let ticket: Ticket = self.call(&request).await??;
        ensure!(is_id(&ticket.id), "the server named the game oddly");
        let id = ticket.id.clone();
        let seat = Seat::create(self.folder, &id, Some(ticket))?;
        Ok((id, seat))
    }

    /// The seat that was ours or is open, if there is one.
    pub(super) async fn sit(&mut self, game: &str, color: Option<Color>) -> Result<Option<Seat>> {
        let vacated = Seat::vacated(self.folder, game, color);
        self.has_answered |= vacated.is_some();
        let mut seat = match vacated {
            Some(seat) if seat.ticket().is_some() => return Ok(Some(seat)),
            Some(seat) => seat,
            None => {
                // A mistyped link should leave no file behind.
                self.look(game).await?;
                Seat::create(self.folder, game, None)?
            }
        };
        let request = Request::join(game, seat.key());
        match self.call(&request).await? {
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
        Ok(self.call(&request).await??)
    }

    async fn call<T: DeserializeOwned>(&mut self, request: &Request) -> Result<Answer<T>> {
        let server = &self.http.server;
        let mut backoff = Backoff::default();
        loop {
            let trouble = match self.http.call(request).await {
                Err(Trouble::Unreachable(cause)) if !self.has_answered => {
                    bail!("cannot reach {server}: {cause}; is `othello serve` running there?")
                }
                reply => {
                    self.has_answered = true;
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
