//! Referees one game of a match.

use std::cmp::Ordering;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use searchbench_engines::othello::Color;

use super::entrant::{Entrant, Player};
use crate::game::{Game, black_score};
use crate::sides::Sides;

/// A player, and the name to blame if it fails.
pub(super) struct NamedPlayer<'a> {
    pub(super) entrant: &'a Entrant,
    pub(super) player: Player,
}

impl NamedPlayer<'_> {
    pub(super) fn ask<T>(&mut self, work: impl FnOnce(&mut Player) -> Result<T>) -> Result<T> {
        work(&mut self.player).with_context(|| self.entrant.to_string())
    }
}

pub(super) struct MatchGame {
    pub(super) game: Game,
    pub(super) resigned: Option<Color>,
    pub(super) thinking: Sides<Duration>,
}

impl MatchGame {
    pub(super) fn play<'a>(
        mut players: Sides<&mut NamedPlayer<'a>>,
        opening: &Game,
    ) -> Result<Self> {
        for color in [Color::Black, Color::White] {
            players
                .of_mut(color)
                .ask(|player| set_up(player, opening))?;
        }
        let mut game = opening.clone();
        let mut thinking = Sides::from_fn(|_| Duration::ZERO);
        while let Some(color) = game.turn() {
            let began = Instant::now();
            let chosen = players.of_mut(color).ask(|player| {
                let chosen = player.choose(game.position())?;
                chosen.map(|played| game.play(played)).transpose()?;
                Ok(chosen)
            })?;
            *thinking.of_mut(color) += began.elapsed();
            let Some(played) = chosen else { break };
            (players.of_mut(color.opponent())).ask(|player| player.tell(color, played))?;
        }
        Ok(Self {
            resigned: game.turn(),
            game,
            thinking,
        })
    }

    /// How the game went for Black.
    pub(super) fn result(&self) -> Ordering {
        match self.resigned {
            Some(Color::Black) => Ordering::Less,
            Some(Color::White) => Ordering::Greater,
            None => black_score(self.game.position()).cmp(&0),
        }
    }
}

fn set_up(player: &mut Player, opening: &Game) -> Result<()> {
    let size = opening.position().size();
    player.new_game(size)?;
    let mut game = Game::new(size)?;
    for &played in opening.moves() {
        player.tell(game.position().side(), played)?;
        game.play(played)?;
    }
    Ok(())
}
