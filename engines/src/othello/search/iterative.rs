//! The four rungs over the principal variation search, and variants of them.

use super::deepening::Iteration;
use super::entry::Entry;
use super::pvs::{Pvs, Sharing};
use super::question::{Found, Question, Request, accept};
use crate::cpu::{Backend, PORTABLE, dispatch};
use crate::othello::bitboard::{MAX_BITBOARD_SIZE, accept_bitboard};
use crate::othello::board::FastBoard;
use crate::othello::board::sealed::Internals;
use crate::othello::crew::{self, Searcher, Seat};
use crate::othello::stop::Stop;
use crate::othello::table::{TABLE, Table};
use crate::othello::{Board, Eval, Evaluation, FewestReplies, MoveOrdering};
use crate::{Cancelled, Context, Description, Engine, Outcome, Parameters, Refusal};

/// Enough for 6 by 6 from the start.
const MAX_EMPTIES: u32 = 32;

/// How the threads divide the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Driver {
    Serial,
    Split(Sharing),
    LazySmp,
}

/// The `iterative` engine with your own move ordering or evaluation, and all else equal.
///
/// It is an [`Engine`] for [`Search`](crate::othello::Search), [`Solve`](crate::othello::Solve)
/// and [`Game`](crate::othello::Game). Your code is dispatched statically.
///
/// ```
/// use searchbench_engines::othello::{Board, Iterative, MoveOrdering, Search, Square};
///
/// #[derive(Clone, Copy)]
/// struct FewestDiscs;
///
/// impl MoveOrdering for FewestDiscs {
///     fn priority<B: Board>(&self, _: Square, child: &B) -> i32 {
///         child.lead()
///     }
/// }
///
/// let engine = Iterative::new("fewest-discs", "quiet moves first").ordering(FewestDiscs);
/// let ladder = Search::ladder().with(engine);
/// assert!(ladder.select("fewest-discs").is_ok());
/// ```
#[derive(Clone, Debug)]
pub struct Iterative<E = Eval, O = FewestReplies> {
    description: Description,
    driver: Driver,
    /// Turns the instance's evaluation into the one that is used.
    evaluation: Choice<E>,
    ordering: O,
}

#[derive(Clone, Copy, Debug)]
enum Choice<E> {
    OfInstance(fn(Eval) -> E),
    Own(E),
}

impl Iterative {
    /// A copy of `iterative` under another name, to vary.
    pub fn new(name: &'static str, idea: &'static str) -> Self {
        Self::rung(
            Description::new(name, idea).builds_on("iterative"),
            Driver::Serial,
        )
    }

    pub(crate) fn rungs() -> [Self; 4] {
        let parallel = |name, idea, below| {
            Description::new(name, idea)
                .builds_on(below)
                .parallel()
                .nondeterministic()
        };
        let serial = "iterative deepening, a hash table, move ordering and null windows";
        [
            (
                Description::new("iterative", serial).builds_on("bitboard"),
                Driver::Serial,
            ),
            (
                parallel(
                    "root-split",
                    "threads share the moves of the root",
                    "iterative",
                ),
                Driver::Split(Sharing::Root),
            ),
            (
                parallel(
                    "lazy-smp",
                    "threads search the same tree, and share only the table",
                    "iterative",
                ),
                Driver::LazySmp,
            ),
            (
                parallel(
                    "ybwc",
                    "threads share the younger brothers of any deep node",
                    "root-split",
                ),
                Driver::Split(Sharing::AnyNode),
            ),
        ]
        .map(|(description, driver)| Self::rung(description, driver))
    }

    fn rung(description: Description, driver: Driver) -> Self {
        Self {
            description: description.parameter(TABLE).parameter(PORTABLE),
            driver,
            evaluation: Choice::OfInstance(|eval| eval),
            ordering: FewestReplies,
        }
    }
}

impl<E: Evaluation, O: MoveOrdering> Iterative<E, O> {
    /// Orders moves by `ordering`.
    pub fn ordering<New: MoveOrdering>(self, ordering: New) -> Iterative<E, New> {
        Iterative {
            description: self.description,
            driver: self.driver,
            evaluation: self.evaluation,
            ordering,
        }
    }

    /// Judges leaves by `evaluation`, whichever the instance names. Depth-limited values then
    /// differ from other engines', so there the engine is inexact; a solve stays exact.
    pub fn evaluation<New: Evaluation>(self, evaluation: New) -> Iterative<New, O> {
        Iterative {
            description: self.description,
            driver: self.driver,
            evaluation: Choice::Own(evaluation),
            ordering: self.ordering,
        }
    }

    fn search<B: Board>(
        &self,
        board: &B,
        request: &Request,
        table: &Table<Entry>,
        context: &Context,
    ) -> Result<Found, Cancelled> {
        let evaluation = match self.evaluation {
            Choice::OfInstance(convert) => convert(request.eval),
            Choice::Own(evaluation) => evaluation,
        };
        let (workers, sharing) = match self.driver {
            Driver::Serial | Driver::LazySmp => (1, Sharing::Root),
            Driver::Split(sharing) => (context.threads(), sharing),
        };
        let stop = Stop::new(context);
        let searcher = |seat| Pvs::new(table, (evaluation, self.ordering), &stop, seat, sharing);
        let deepen = |pvs: &mut Pvs<B, E, O>| pvs.deepen(board, request, context.progress());
        let (deepest, nodes) = stop.after(request.time, || match self.driver {
            Driver::LazySmp => race(context, &stop, |worker| {
                let mut pvs = searcher(Seat::alone(stop.clone()));
                pvs.rotation = worker;
                (deepen(&mut pvs), pvs.nodes())
            }),
            _ => crew::run(context, workers, &stop, searcher, deepen),
        });
        context.cancel().check()?;
        let Iteration { value, line } = deepest.ok_or(Cancelled)?;
        Ok(Found { value, line, nodes })
    }
}

/// Lazy SMP: runs `deepen` on every thread, stops all when one ends, and takes the deepest result.
fn race(
    context: &Context,
    stop: &Stop,
    deepen: impl Fn(usize) -> (Option<Iteration>, u64) + Sync,
) -> (Option<Iteration>, u64) {
    let results = context.pool().broadcast(|worker| {
        let result = context.span("search", None, || deepen(worker.index()));
        stop.raise();
        result
    });
    let nodes = results.iter().map(|(_, nodes)| nodes).sum();
    let iterations = results.into_iter().filter_map(|(iteration, _)| iteration);
    (
        iterations.max_by_key(|found| (found.line.depth, found.line.pv.len())),
        nodes,
    )
}

/// What the rungs over the principal variation search prepare.
pub struct Prepared<I> {
    instance: I,
    /// `None` for a board too large for a word.
    backend: Option<Backend>,
    table: Table<Entry>,
}

impl<P: Question, E: Evaluation, O: MoveOrdering> Engine<P> for Iterative<E, O> {
    type Prepared = Prepared<P::Instance>;

    fn describe(&self) -> Description {
        match self.evaluation {
            Choice::Own(_) if P::EVALUATES => self.description.clone().inexact(),
            _ => self.description.clone(),
        }
    }

    fn prepare(
        &self,
        instance: &P::Instance,
        parameters: &Parameters,
        _: &Context,
    ) -> Result<Self::Prepared, Refusal> {
        let request = accept::<P>(instance, MAX_EMPTIES)?;
        let position = &request.position;
        let (backend, key_words) = match position.size() {
            ..=MAX_BITBOARD_SIZE => (Some(accept_bitboard(position, parameters)?), 2),
            _ => (None, position.key().len()),
        };
        Ok(Prepared {
            instance: instance.clone(),
            backend,
            table: Table::new(key_words, wanted_slots(&request), parameters)?,
        })
    }

    fn solve(
        &self,
        prepared: &mut Self::Prepared,
        context: &Context,
    ) -> Result<Outcome<P::Witness>, Cancelled> {
        let Prepared {
            instance,
            backend,
            table,
        } = &*prepared;
        P::answer(instance, &mut |request| match *backend {
            Some(backend) => dispatch!(backend, |kernel| {
                self.search(
                    &FastBoard::new(kernel, &request.position),
                    request,
                    table,
                    context,
                )
            }),
            None => self.search(&request.position, request, table, context),
        })
    }
}

/// About as many slots as the search will fill, so that small work does not clear a large table.
fn wanted_slots(request: &Request) -> u64 {
    let by_depth = 4 + 3 * request.reach() / 2;
    let by_empties = (4 * request.position.empties() / 3).saturating_sub(5);
    let by_time = request
        .time
        .map_or(u64::MAX, |time| (time.as_micros() as u64).saturating_mul(2));
    by_time.min(1 << by_depth.min(by_empties).min(40))
}
