//! Random openings, no two of them the same position however the board is turned.

use std::collections::HashSet;

use anyhow::{Result, bail};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::computer::Symmetry;
use crate::game::Game;

/// After this many repeats in a row, we take it that no new opening is left.
const MAX_REPEATS: usize = 2000;

/// A repeated opening would repeat its games, and make the result look surer than it is.
pub(super) fn draw(start: &Game, plies: usize, count: usize, seed: u64) -> Result<Vec<Game>> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut seen = HashSet::new();
    let mut openings = Vec::new();
    while openings.len() < count {
        let fresh = (0..MAX_REPEATS)
            .filter_map(|_| random_opening(start, plies, &mut random))
            .find(|game| !seen.contains(game.position()));
        let Some(opening) = fresh else {
            bail!(
                "found only {} different openings of {plies} moves, enough for {} games; \
                 change --opening-moves or lower --games",
                openings.len(),
                2 * openings.len()
            );
        };
        seen.extend(Symmetry::ALL.map(|symmetry| symmetry.view(opening.position())));
        openings.push(opening);
    }
    Ok(openings)
}

fn random_opening(start: &Game, plies: usize, random: &mut ChaCha8Rng) -> Option<Game> {
    let mut game = start.clone();
    for _ in 0..plies {
        game.play(*game.position().legal_moves().choose(random)?)
            .ok()?;
    }
    game.turn().map(|_| game)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_just_three_openings_of_two_moves() {
        let start = Game::new(8).unwrap();
        assert_eq!(draw(&start, 2, 3, 1).unwrap().len(), 3);
        let error = draw(&start, 2, 4, 1).unwrap_err().to_string();
        assert!(error.contains("only 3 different openings"), "{error}");
    }
}
