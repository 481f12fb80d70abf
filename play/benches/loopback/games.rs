//! Whole games through the API.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use searchbench_engines::othello::{Color, Move, Position, Square};
use serde_json::Value;
use tokio::sync::Barrier;

use crate::wire::Connection;

/// The moves of a game, chosen before the clock starts.
pub(crate) struct Script(Vec<(Color, Square)>);

impl Script {
    pub(crate) fn random(seed: u64) -> Result<Self> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let (mut position, mut moves) = (Position::default(), Vec::new());
        while let Some(&played) = position.legal_moves().choose(&mut random) {
            if let Move::Place(square) = played {
                moves.push((position.side(), square));
            }
            position = position.play(played)?;
        }
        Ok(Self(moves))
    }
}

/// How a game is played.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub(crate) name: &'static str,
    /// How many event streams follow it.
    pub(crate) followers: usize,
    /// The mean of the random wait between a reply and the next move.
    pub(crate) pause: Duration,
}

pub(crate) struct Played {
    path: String,
    script: Script,
    /// How long each move's reply took.
    pub(crate) replies: Vec<Duration>,
}

/// Creates and joins a game, follows it, waits at `start` for the other games, and plays it.
pub(crate) async fn play(
    address: String,
    script: Script,
    style: Style,
    start: Arc<Barrier>,
) -> Result<Played> {
    let mut link = Connection::open(&address).await?;
    let black: Value = serde_json::from_slice(link.post("/games", "", "{}").await?)?;
    let path = format!("/games/{}", field(&black, "id")?);
    let joined = link.post(&format!("{path}/join"), "", "{}").await?;
    let white: Value = serde_json::from_slice(joined)?;
    let mut followers = Vec::new();
    for _ in 0..style.followers {
        let follower = Connection::open(&address).await?;
        followers.push(tokio::spawn(
            follower.follow(&format!("{path}/events")).await?,
        ));
    }
    start.wait().await;
    let (moves_path, mut replies) = (format!("{path}/moves"), Vec::new());
    for (version, &(side, square)) in script.0.iter().enumerate() {
        let token = field(if side == Color::Black { &black } else { &white }, "token")?;
        let (x, y) = (square.row(), square.column());
        let body = format!(r#"{{"x":{x},"y":{y},"version":{version}}}"#);
        if !style.pause.is_zero() {
            tokio::time::sleep(style.pause.mul_f64(rand::random_range(0.0..2.0))).await;
        }
        let sent = Instant::now();
        link.post(&moves_path, token, &body).await?;
        replies.push(sent.elapsed());
    }
    for follower in followers {
        ensure!(
            follower.await?? == script.0.len() + 1,
            "a state was not pushed"
        );
    }
    Ok(Played {
        path,
        script,
        replies,
    })
}

/// How many of the games' moves the server does not have.
pub(crate) async fn lost_moves(address: &str, games: &[Played]) -> Result<usize> {
    let mut link = Connection::open(address).await?;
    let mut lost = 0;
    for game in games {
        let state: Value = serde_json::from_slice(link.get(&game.path).await?)?;
        let sent = game.script.0.iter().enumerate();
        lost += sent
            .filter(|(index, (_, square))| state["moves"][index] != square.to_string())
            .count();
    }
    Ok(lost)
}

fn field<'a>(ticket: &'a Value, name: &str) -> Result<&'a str> {
    ticket[name].as_str().context("a ticket lacks a field")
}
