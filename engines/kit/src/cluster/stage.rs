//! Sets up the machines of one stage, runs their workers, and gives the result.

use std::sync::atomic::Ordering::Relaxed;

use super::clock::Clock;
use super::incumbent::{Incumbent, Listener};
use super::leader::Leader;
use super::machine::{Machine, Surroundings};
use super::message::{LEADER, Verdict};
use super::protocol::Protocol;
use super::ranks::Ranks;
use super::setting::{Cluster, Machines};
use super::snapshot::{Packed, SavedStage};
use super::wire;
use crate::parallel::Pace;
use crate::parallel::steal::Counters;
use crate::{Answer, Cancel, Cancelled, Claim, Context, Refusal, Unsolved};

/// What a [`Search`](super::Search) found. It is the same on every machine.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Found {
    /// The best score above the floor, with its witness.
    pub best: Option<(i64, Vec<u32>)>,
    /// All that the workers have [added](super::Worker::add), in earlier runs too.
    pub count: Answer,
    /// The nodes of this run.
    pub nodes: u64,
    /// How the work moved in this run.
    pub counters: Counters,
    pub(crate) cut_off: Option<u32>,
}

impl Found {
    pub(super) fn of(verdict: Verdict, context: &Context) -> Result<Self, Cancelled> {
        let Verdict { effort, best, .. } = verdict;
        context.progress().report_nodes(effort.sums.nodes);
        verdict.is_finished.then_some(()).ok_or(Cancelled)?;
        Ok(Self {
            best: best.map(|best| (best.score, best.witness.0)),
            count: effort.sums.count,
            nodes: effort.sums.nodes,
            counters: effort.counters,
            cut_off: effort.sums.cut_off,
        })
    }
}

/// A search without the type of its work.
pub(super) struct Start<'a> {
    pub pace: Pace,
    pub root: Packed,
    pub floor: i64,
    pub claim: Claim,
    pub listener: Listener<'a>,
    pub subject: &'a [u64],
}

/// Where one worker serves.
pub(super) struct Post<'a> {
    /// The run's context, except that only a failure cancels it.
    pub context: &'a Context,
    pub machine: &'a Machine<'a>,
    /// Which of this process's machines that is.
    pub team: usize,
    /// The worker's number in that machine, and in this process.
    pub place: usize,
    pub number: usize,
}

/// How many workers each of this process's machines has.
pub(super) fn team_sizes(context: &Context) -> Result<Vec<usize>, Cancelled> {
    let workers = context.threads();
    match context.cluster().map(|cluster| &cluster.machines) {
        Some(&Machines::Simulated(machines, _)) => {
            if !context.is_simulated() || !(1..=workers).contains(&machines) {
                let reason = format!("{machines} machines need at least as many simulated workers");
                return Err(context.abandon(Refusal::new(reason)));
            }
            let size = |machine| workers / machines + usize::from(machine < workers % machines);
            Ok((0..machines).map(size).collect())
        }
        _ => Ok(vec![workers]),
    }
}

/// Has each worker do its `work`, in teams of these `sizes`. `ring` alerts the workers of a team.
pub(super) fn run(
    context: &Context,
    start: Start<'_>,
    sizes: &[usize],
    ring: &(dyn Fn(usize) + Sync),
    work: &(dyn Fn(Post<'_>) + Sync),
) -> Result<Verdict, Cancelled> {
    // A set-up that was cut short may differ from the others', so its stage must not begin.
    context.cancel().check()?;
    let cluster = context.cluster().expect("a stage is run in a cluster");
    let key = key(start.floor, start.subject);
    let (number, saved) = cluster.begin_stage();
    let saved = saved.unwrap_or_else(|| SavedStage {
        key,
        open: vec![start.root],
        ..SavedStage::default()
    });
    if saved.key != key {
        return Err(context.abandon(Refusal::new(
            "the saved search was set up differently, by another version or from another first \
             solution; start afresh in another folder",
        )));
    }

    let failure = Cancel::default();
    let surroundings = Surroundings {
        context,
        failure: &failure,
        clock: match context.shared_simulation() {
            Some(simulation) => Clock::Virtual(simulation, start.pace),
            None => Clock::Real(cluster.began),
        },
        key,
        root_bound: start.claim.bound(),
        // A real machine's number is its rank, but its team is the only one.
        ring: &|machine| ring(machine % sizes.len()),
    };
    let seed = context.simulation().and_then(|it| it.seed());
    let mut first = Some((saved, start.claim));
    let machine = |ranks: Option<Ranks>| {
        let (index, count) = (ranks.as_ref()).map_or((LEADER, 1), |it| (it.rank(), it.count()));
        let incumbent = Incumbent::new(start.floor, start.listener);
        let (mut pool, mut leader) = (Vec::new(), None);
        if let Some((saved, claim)) = first.take_if(|_| index == LEADER) {
            saved.best.clone().map(|best| incumbent.offer(best));
            let is_watched = context.is_watched();
            leader = Some(Leader::new(
                cluster,
                (number, &saved),
                claim,
                count,
                is_watched,
            ));
            pool = saved.open;
        }
        let protocol = Protocol::new(index, count, pool, seed.unwrap_or_default());
        Machine::new(&surroundings, ranks, incumbent, protocol, leader)
    };
    let connections = connect(cluster, seed, &surroundings.clock);
    let machines = Vec::from_iter(connections.into_iter().map(machine));

    let places = |(team, &size): (usize, &usize)| (0..size).map(move |place| (team, place));
    let places = Vec::from_iter(sizes.iter().enumerate().flat_map(places));
    let sheltered = context.with_cancel(failure.clone());
    sheltered.broadcast(|number| {
        let (team, place) = places[number];
        work(Post {
            context: &sheltered,
            machine: &machines[team],
            team,
            place,
            number,
        });
    });

    let verdict = machines[0].update(|protocol| protocol.verdict.clone());
    let verdict = verdict
        .filter(|_| !machines[0].has_failed())
        .unwrap_or_default();
    if verdict.is_finished {
        // The next stage may start once the leader has the answer, since its work reaches the
        // other machines only after the verdict.
        (surroundings.clock).rewind_to(machines[0].ended.load(Relaxed));
    } else {
        (context.cancel()).halt(failure.take_halt().unwrap_or(Unsolved::Cancelled));
    }
    Ok(verdict)
}

/// The connection of each of this process's machines, ready for a new stage.
fn connect(cluster: &Cluster, seed: Option<u64>, clock: &Clock) -> Vec<Option<Ranks>> {
    match &cluster.machines {
        Machines::One => vec![None],
        Machines::Real(ranks) => {
            ranks.port().next_stage();
            vec![Some(ranks.clone())]
        }
        &Machines::Simulated(machines, latency) => {
            let all = wire::connect(machines, latency.as_nanos() as u64, seed, clock);
            all.into_iter().map(Some).collect()
        }
    }
}

/// A hash that never changes, since snapshots hold it.
fn key(floor: i64, subject: &[u64]) -> u32 {
    let mix = |hash: u64, word: &u64| {
        (hash ^ word)
            .wrapping_mul(0x9E37_79B9_7F4A_7C15)
            .rotate_left(32)
    };
    subject.iter().fold(mix(1, &(floor as u64)), mix) as u32
}
