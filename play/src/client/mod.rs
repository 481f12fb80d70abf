//! The terminal's client for `othello serve`.
//!
//! Every request may be repeated safely: a join carries a key and a move carries a version.

mod http;
mod join;
mod link;
mod remote;
mod retry;
mod seat;

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::api::NewGame;
use http::Http;
use join::Joiner;
pub(crate) use link::Link;
pub(crate) use remote::Remote;

/// How to come to a game.
pub(crate) struct Visit<'a> {
    pub(crate) link: Link,
    /// The game to start if the link names none. Its colour also picks among seats left earlier.
    pub(crate) wish: NewGame,
    pub(crate) watch: bool,
    /// Where seats are kept.
    pub(crate) folder: &'a Path,
    pub(crate) timeout: Duration,
}

pub(crate) fn connect(visit: Visit<'_>) -> Result<Remote> {
    let Visit { link, wish, .. } = visit;
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .enable_all()
        .build()?;
    let http = Http {
        server: link.server,
        timeout: visit.timeout,
    };
    let mut joiner = Joiner {
        http: &http,
        folder: visit.folder,
        has_answered: false,
    };
    let (id, seat) = match link.game {
        Some(id) => {
            ensure!(
                wish.size.is_none() && wish.level.is_none(),
                "--size and --level are for a new game; give the server's address without /games/ID"
            );
            let seat = match visit.watch {
                true => None,
                false => runtime.block_on(joiner.sit(&id, wish.color))?,
            };
            (id, seat)
        }
        None => {
            ensure!(!visit.watch, "--watch needs a game's link, with /games/ID");
            let (id, seat) = runtime.block_on(joiner.create(wish))?;
            (id, Some(seat))
        }
    };
    let state = runtime.block_on(joiner.look(&id))?;
    Remote::new(runtime, http, id, seat, state)
}
