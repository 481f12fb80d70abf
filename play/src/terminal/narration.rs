//! What happened in a game, in words.

use searchbench_engines::othello::Color;

use crate::game::{Game, black_score};

/// The moves and passes that lead from `before` to `now`, a sentence each.
pub(super) fn changes(before: &Game, now: &Game) -> Vec<String> {
    let mut game = before.clone();
    let mut sentences = Vec::new();
    while !now.moves().starts_with(game.moves())
        && let Some(earlier) = game.before_last_move()
    {
        game = earlier;
    }
    let kept = game.moves().len();
    if kept < before.moves().len() {
        let undone = Vec::from_iter(before.moves()[kept..].iter().map(ToString::to_string));
        sentences.push(format!("Took back {}.", undone.join(" ")));
    }
    for &played in &now.moves()[kept..] {
        sentences.push(format!("{} plays {played}.", game.position().side()));
        if game.play(played).is_ok()
            && let Some(side) = game.passed()
        {
            sentences.push(format!("{side} has no move and passes."));
        }
    }
    sentences
}

/// Who won a finished game, and by how much.
pub(super) fn result(game: &Game) -> String {
    let position = game.position();
    let Some(winner) = game.leader() else {
        let each = position.count(Color::Black);
        return format!("Game over: a draw, {each}-{each}.");
    };
    let (more, fewer) = (position.count(winner), position.count(winner.opponent()));
    let margin = match position.empties() {
        0 => String::new(),
        _ => format!(
            " (by {} with the empty squares)",
            black_score(position).abs()
        ),
    };
    format!("Game over: {winner} wins {more}-{fewer}{margin}.")
}
