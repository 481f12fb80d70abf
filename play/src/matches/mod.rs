//! Matches: each opening is played twice, with the colours swapped.

mod entrant;
mod log;
mod match_game;
mod openings;
mod score;

use std::io::{IsTerminal, Write, stderr};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::game::Game;
use crate::output::say;
use crate::sides::Sides;
pub(crate) use entrant::Entrant;
use log::Log;
use match_game::{MatchGame, NamedPlayer};
use score::MatchScore;

pub(crate) struct Match<'a> {
    pub(crate) entrants: [&'a Entrant; 2],
    pub(crate) pairs: usize,
    pub(crate) size: usize,
    pub(crate) opening_moves: usize,
    pub(crate) seed: u64,
    pub(crate) timeout: Duration,
    pub(crate) csv: Option<&'a Path>,
}

/// Marks the failure of a player in the course of a match, as opposed to a mistake in setting it up.
#[derive(Debug, thiserror::Error)]
#[error("game {0} was broken off")]
pub(crate) struct BrokenOff(usize);

impl Match<'_> {
    /// Plays the match and prints its result, as far as it got.
    pub(crate) fn run(&self) -> Result<()> {
        let start = Game::new(self.size)?;
        let openings = openings::draw(&start, self.opening_moves, self.pairs, self.seed)?;
        let [mut first, mut second] = [self.start_player(0)?, self.start_player(1)?];
        let mut log = self.csv.map(Log::create).transpose()?;
        let mut score = MatchScore::default();
        let outcome = openings.iter().try_for_each(|opening| {
            self.show_progress(&score);
            let number = score.games() + 1;
            let as_black = play(&mut first, &mut second, opening, number, &mut log)?;
            let as_white = play(&mut second, &mut first, opening, number + 1, &mut log)?;
            score.add([as_black.result(), as_white.result().reverse()]);
            Ok(())
        });
        status_line("");
        if score.games() > 0 {
            self.report(&score)?;
        }
        outcome
    }

    fn start_player(&self, index: usize) -> Result<NamedPlayer<'_>> {
        let entrant = self.entrants[index];
        let player = entrant.start(self.seed.wrapping_add(index as u64), self.timeout)?;
        let mut named = NamedPlayer { entrant, player };
        named.ask(|player| player.check(self.size))?;
        Ok(named)
    }

    fn show_progress(&self, score: &MatchScore) {
        let [wins, draws, losses] = score.record();
        let (done, total) = (score.games(), 2 * self.pairs);
        status_line(&format!(
            "{done}/{total} games: {wins} won, {draws} drawn, {losses} lost"
        ));
    }

    fn report(&self, score: &MatchScore) -> Result<()> {
        let [first, second] = self.entrants;
        say!("{first} against {second} on {0}x{0}\n{score}", self.size)?;
        match score.share() {
            share if share.low > 0.5 => say!("{first} is stronger.")?,
            share if share.high < 0.5 => say!("{second} is stronger.")?,
            _ => say!("Neither is shown to be stronger; more --games would narrow the interval.")?,
        }
        Ok(())
    }
}

fn play<'a>(
    black: &mut NamedPlayer<'a>,
    white: &mut NamedPlayer<'a>,
    opening: &Game,
    number: usize,
    log: &mut Option<Log>,
) -> Result<MatchGame> {
    let names = Sides {
        black: black.entrant,
        white: white.entrant,
    };
    let played = MatchGame::play(Sides { black, white }, opening).context(BrokenOff(number))?;
    if let Some(log) = log {
        log.add(names, opening, &played)?;
    }
    Ok(played)
}

/// Rewrites one line in place, if a person is there to see it.
fn status_line(text: &str) {
    if stderr().is_terminal() {
        write!(stderr(), "\r{text:<60}\r").ok();
    }
}
