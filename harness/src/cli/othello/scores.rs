//! The exact score of a position or of each of its moves, and holding them to a file's.

use std::cmp::Reverse;

use anyhow::Result;
use searchbench_engines::Context;
use searchbench_engines::othello::{Goal, Line, Move, Position, Solve, SolveInstance};

use crate::cli::single::{self, Solved};
use crate::registry::Registry;

/// How to solve.
pub(super) struct Solver<'a> {
    pub registry: &'a Registry,
    /// `NAME[:key=value,...]`, or `None` for the fastest.
    pub engine: Option<&'a str>,
    pub table_megabytes: Option<u64>,
    pub goal: Goal,
    pub all_moves: bool,
}

/// A solved position.
pub(super) struct Scored {
    pub solved: Solved<Line>,
    /// The best move, or every move from the best down. A finished game has none.
    pub scores: Vec<(Move, i32)>,
}

impl Solver<'_> {
    pub(super) fn score(&self, position: Position, context: &Context) -> Result<Scored> {
        if self.all_moves
            && let Some(scored) = self.score_children(position, context)?
        {
            return Ok(scored);
        }
        let solved = self.solve(position, context)?;
        let score = i32::try_from(solved.outcome.answer)?;
        let scores = solved
            .outcome
            .witness
            .best
            .map(|best| (best, score))
            .into_iter()
            .collect();
        Ok(Scored { solved, scores })
    }

    /// Solves the position after each move, and adds up the cost.
    fn score_children(&self, position: Position, context: &Context) -> Result<Option<Scored>> {
        let mut children = Vec::new();
        for played in position.legal_moves() {
            let solved = self.solve(position.play(played)?, context)?;
            children.push((played, -i32::try_from(solved.outcome.answer)?, solved));
        }
        children.sort_by_key(|&(_, score, _)| Reverse(score));
        let scores = children
            .iter()
            .map(|&(played, score, _)| (played, score))
            .collect();
        let mut children = children.into_iter();
        let Some((best, score, mut solved)) = children.next() else {
            return Ok(None);
        };
        for (_, _, other) in children {
            solved.outcome.nodes += other.outcome.nodes;
            solved.seconds += other.seconds;
        }
        let pv = [&[best], solved.outcome.witness.pv.as_slice()].concat();
        solved.outcome.witness = Line::new(pv, position.empties());
        solved.outcome.answer = score.into();
        solved.outcome.counters.clear();
        Ok(Some(Scored { solved, scores }))
    }

    fn solve(&self, position: Position, context: &Context) -> Result<Solved<Line>> {
        let instance = SolveInstance::new(position, self.goal);
        let ladder = self.registry.ladder::<Solve>()?;
        let mut engine = ladder.select_for(self.engine, &instance)?;
        if let Some(megabytes) = self.table_megabytes {
            let joint = if engine.choice().contains(':') {
                ','
            } else {
                ':'
            };
            engine = ladder.select(&format!("{}{joint}table={megabytes}", engine.choice()))?;
        }
        single::solve(&engine, &instance, context)
    }
}

impl Scored {
    /// How the result differs from the stored `best` score and the `stored` scores of moves. A move
    /// that they leave out may be as good as their best.
    pub(super) fn mismatch(
        &self,
        best: Option<i32>,
        stored: &[(Move, i32)],
        goal: Goal,
    ) -> Option<String> {
        let best = best?;
        let found = self.solved.outcome.answer;
        if found != goal.answer(best).into() {
            return Some(format!(
                "the result is {found:+}, but the stored best score is {best:+}"
            ));
        }
        self.scores.iter().find_map(|&(played, found)| {
            let &(_, score) = stored.iter().find(|&&(listed, _)| listed == played)?;
            (goal.answer(score) != found)
                .then(|| format!("{played} gives {found:+}, but its stored score is {score:+}"))
        })
    }
}
