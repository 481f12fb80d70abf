//! OBF: a position a line, then `MOVE:score` pairs for the side to move.

use std::fmt;

use super::Malformed;
use super::fault::quoted;
use super::row::is_gap;
use crate::othello::{Move, Position};

/// Displays a position and the scores of its moves as a line of an OBF file, without the line end.
#[derive(Clone, Copy, Debug)]
pub struct Obf<'a> {
    position: &'a Position,
    scores: &'a [(Move, i32)],
}

impl<'a> Obf<'a> {
    /// The line for `position`. There may be no `scores`; if there are, a best move is among them.
    pub fn new(position: &'a Position, scores: &'a [(Move, i32)]) -> Self {
        Self { position, scores }
    }
}

impl fmt::Display for Obf<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{};", self.position)?;
        self.scores
            .iter()
            .try_for_each(|(played, score)| match played {
                Move::Place(square) => {
                    write!(f, " {}:{score:+};", square.to_string().to_uppercase())
                }
                Move::Pass => write!(f, " PS:{score:+};"),
            })
    }
}

/// Reads the pairs after a position, and holds them to its rules.
pub(super) fn parse_scores(text: &str, position: &Position) -> Result<Vec<(Move, i32)>, Malformed> {
    let text = text.split(':').map(str::trim).collect::<Vec<_>>().join(":");
    let mut scores: Vec<(Move, i32)> = Vec::new();
    for word in text.split(is_gap).filter(|word| !word.is_empty()) {
        let (played, score) = parse_pair(word).ok_or_else(|| {
            Malformed(format!(
                "{} is not a score such as F5:+2; begin a comment with %",
                quoted(word)
            ))
        })?;
        // Edax closes a list with `--:-127`, which means nothing.
        if (played, score) == (Move::Pass, -127) && position.size() < 12 {
            continue;
        }
        check(played, score, position)?;
        if scores.iter().any(|&(earlier, _)| earlier == played) {
            return Err(Malformed(format!("{played} has two scores; keep one")));
        }
        scores.push((played, score));
    }
    Ok(scores)
}

fn parse_pair(word: &str) -> Option<(Move, i32)> {
    let (played, score) = word.split_once(':')?;
    Some((played.parse().ok()?, score.replace('−', "-").parse().ok()?))
}

fn check(played: Move, score: i32, position: &Position) -> Result<(), Malformed> {
    let most = position.size().pow(2);
    if score.unsigned_abs() as usize > most {
        let cause = format!("{played} cannot score {score}; scores go from -{most} to +{most}");
        return Err(Malformed(cause));
    }
    match position.play(played) {
        // A finished game has no move to hang its score on.
        Err(_) if played == Move::Pass && position.is_over() => Ok(()),
        Err(illegal) => Err(Malformed(format!("the scored move {illegal}"))),
        Ok(_) => Ok(()),
    }
}
