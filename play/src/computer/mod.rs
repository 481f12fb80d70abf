//! The computer player: the benchmark's engines, asked for one move at a time.

mod own_program;
mod strength;
mod symmetry;

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail, ensure};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use searchbench_engines::othello::{
    Eval, Goal, Line, MAX_DEPTH, Move, Position, Search, SearchInstance, Solve, SolveInstance,
    Square,
};
use searchbench_engines::{Cancel, Context, Job};

use strength::Recipe;
pub(crate) use strength::{Level, Strength};
pub(crate) use symmetry::Symmetry;

/// About how many empty squares the solver gets through in a second.
const EMPTIES_IN_A_SECOND: f64 = 22.0;
/// About how much longer it takes for each one more.
const COST_OF_AN_EMPTY: f64 = 2.5;

/// How long a user's program may take to show that it works.
const CHECK_LIMIT: Duration = Duration::from_secs(30);

pub(crate) struct Computer {
    recipe: Recipe,
    engine: Option<String>,
    /// The user's binary that has the engine, if it is not one of ours.
    program: Option<PathBuf>,
    context: Context,
    random: ChaCha8Rng,
}

impl Computer {
    /// Without a time limit, the same seed gives the same moves.
    pub(crate) fn new(strength: Strength, seed: u64) -> Result<Self> {
        Ok(Self {
            recipe: strength.recipe(),
            context: Context::new(strength.threads())?,
            engine: strength.engine,
            program: strength.program,
            random: ChaCha8Rng::seed_from_u64(seed),
        })
    }

    /// A copy to send to another thread, with random numbers of its own.
    pub(crate) fn fork(&mut self) -> Self {
        Self {
            recipe: self.recipe,
            engine: self.engine.clone(),
            program: self.program.clone(),
            context: self.context.clone(),
            random: ChaCha8Rng::from_rng(&mut self.random),
        }
    }

    /// Finds out before a game whether the engine would refuse its board.
    pub(crate) fn check(&self, start: &Position) -> Result<()> {
        let mut instance = self.instance(start, self.recipe.time_on(start.size()));
        if self.program.is_none() {
            return self.prepare(&instance).map(drop);
        }
        // Another program can be checked only by running it, so it gets the shortest of searches.
        instance.depth = 1;
        instance.time = None;
        let cancel = Cancel::default();
        let checked = cancel_at(Instant::now() + CHECK_LIMIT, &cancel, || {
            self.search(&instance, &cancel)
        });
        ensure!(
            !cancel.is_raised(),
            "it did not search one move ahead within {CHECK_LIMIT:?}"
        );
        checked.map(drop)
    }

    pub(crate) fn runs_program(&self) -> bool {
        self.program.is_some()
    }

    /// A move for the side to move, which must have a square to play.
    pub(crate) fn choose(&mut self, position: &Position, cancel: &Cancel) -> Result<Square> {
        let squares: Vec<Square> = position.legal_squares().collect();
        if squares.len() <= 1 || self.random.random_bool(self.recipe.random_share) {
            let square = squares.choose(&mut self.random);
            return square.copied().context("there is no square to play");
        }
        // Engines keep the first of equal moves. Turning the board varies the games at no cost.
        let symmetry = Symmetry::ALL[self.random.random_range(0..Symmetry::ALL.len())];
        match self.think(&symmetry.view(position), cancel)?.best {
            Some(Move::Place(square)) => Ok(symmetry.source(square, position.size())),
            _ => bail!("the engine found no move"),
        }
    }

    fn think(&self, position: &Position, cancel: &Cancel) -> Result<Line> {
        let began = Instant::now();
        if let (None, Some(time)) = (self.recipe.depth, self.recipe.time)
            && let Some(line) = self.solve(position, time * 2 / 3)
        {
            return Ok(line);
        }
        let left = |time: Duration| time.saturating_sub(began.elapsed()).max(time / 10);
        let time = self.recipe.time_on(position.size()).map(left);
        self.search(&self.instance(position, time), cancel)
    }

    fn search(&self, instance: &SearchInstance, cancel: &Cancel) -> Result<Line> {
        if let Some(program) = &self.program {
            let (engine, threads) = (self.engine.as_deref(), self.context.threads());
            return own_program::search(program, engine, threads, instance, cancel);
        }
        let mut job = self.prepare(instance)?;
        let context = self.context.with_cancel(cancel.clone());
        Ok(context.pool().install(|| job.solve(&context))?.witness)
    }

    fn instance(&self, position: &Position, time: Option<Duration>) -> SearchInstance {
        let best_eval = match position.size() {
            8 => Eval::Pattern,
            _ => Eval::Classic,
        };
        let depth = self.recipe.depth.unwrap_or(MAX_DEPTH);
        let eval = self.recipe.eval.unwrap_or(best_eval);
        let mut instance = SearchInstance::new(*position, depth.min(position.empties()), eval);
        instance.time = time;
        instance
    }

    fn prepare(&self, instance: &SearchInstance) -> Result<Job<Search>> {
        let engine = Search::ladder().select_for(self.engine.as_deref(), instance)?;
        Ok(engine.prepare(instance, &self.context)?)
    }

    /// Perfect play, if the end is near enough to reach within `time`.
    fn solve(&self, position: &Position, time: Duration) -> Option<Line> {
        let reach = EMPTIES_IN_A_SECOND + time.as_secs_f64().log(COST_OF_AN_EMPTY);
        if position.size() > 8 || f64::from(position.empties()) > reach {
            return None;
        }
        let deadline = Instant::now() + time;
        let instance = SolveInstance::new(*position, Goal::Score);
        let context = self.context.with_cancel(Cancel::default());
        let engine = Solve::ladder().select_for(None, &instance).ok()?;
        let mut job = engine.prepare(&instance, &context).ok()?;
        let outcome = cancel_at(deadline, context.cancel(), || {
            context.pool().install(|| job.solve(&context))
        });
        Some(outcome.ok()?.witness)
    }
}

/// Runs `work`, and raises `cancel` if it is still running at the deadline.
pub(crate) fn cancel_at<R>(deadline: Instant, cancel: &Cancel, work: impl FnOnce() -> R) -> R {
    thread::scope(|scope| {
        let (_working, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            let time = deadline.saturating_duration_since(Instant::now());
            if finished.recv_timeout(time) == Err(RecvTimeoutError::Timeout) {
                cancel.raise();
            }
        });
        work()
    })
}
