//! The depth-first loop, on a stack from which other workers can steal.

use std::ops::Range;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use searchbench_kit::cluster::Worker;
use searchbench_kit::cpu::{Backend, dispatch, here};

use super::bound::Scratch;
use super::colours::colours;
use super::filter::{Colouring, Filter};
use super::forced;
use super::level::Level;
use super::rung::Rung;
use super::scan::Scan;
use super::task::{Branches, Task};
use crate::matrix::Matrix;
use crate::network::{Network, Part};
use crate::set::{Set, members, width_for, with_width};

/// Narrowing costs about as much as a node, so a node with fewer branches than this is not narrowed.
const BRANCHES_TO_NARROW: usize = 2;

/// What is searched.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Matrix(&'a Matrix),
    /// A matrix that is [filtered](super::filter) by this colouring.
    Coloured(&'a Matrix, &'a Colouring),
    /// The parts of the oriented vertices, from this rank on.
    Network(&'a Network<'a>, usize),
}

/// The sizes that matter. The search is for the largest clique above the `floor`.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub floor: usize,
    /// No clique is larger, so one of this size ends the search.
    pub ceiling: usize,
    /// What the rest of the instance may add to a clique. A claim includes it.
    pub beside: usize,
    /// Whether nothing else is left to search, so that the open work here bounds the instance.
    pub is_last: bool,
}

/// One worker's state.
pub(super) struct Search<'a> {
    /// The network with the vertices of the present part, if the source is one.
    network: Option<(&'a Network<'a>, Part)>,
    /// The present part, and those that this worker has yet to begin, from the last.
    part: usize,
    parts: Range<usize>,
    /// The levels up to `top` are in use, each narrower than the last. The rest keep their memory.
    levels: Vec<Level<'a>>,
    top: usize,
    /// The vertex that each open node has branched on, in the part's numbering.
    clique: Vec<u16>,
    scratch: Scratch,
    narrows: bool,
    filter: Option<Filter<'a>>,
    /// Room for a node's [forced] vertices, if it looks for them.
    forced: Option<Vec<usize>>,
    window: Window,
    /// The size of the largest clique that any worker has, or the floor.
    best: &'a AtomicI64,
    nodes: u64,
}

/// Why the search of a level was left.
enum Exit {
    Exhausted,
    Narrowed,
    Stopped,
}

impl<'a> Search<'a> {
    pub(super) fn new(source: Source<'a>, window: Window, rung: Rung, best: &'a AtomicI64) -> Self {
        let (matrix, filter, network) = match source {
            Source::Matrix(graph) => (Some(graph), None, None),
            Source::Coloured(graph, colouring) => (Some(graph), Some(Filter::new(colouring)), None),
            Source::Network(network, _) => (None, None, Some((network, Part::default()))),
        };
        let most = matrix.map_or(window.ceiling, Matrix::vertices);
        let may_force = rung >= Rung::Reduction && filter.is_none();
        Self {
            network,
            part: 0,
            parts: 0..0,
            levels: vec![matrix.map(Level::whole).unwrap_or_default()],
            top: 0,
            clique: vec![0; most],
            scratch: Scratch::new(most, width_for(most)).exiting_early(rung >= Rung::EarlyExit),
            narrows: rung >= Rung::Narrowing && filter.is_none(),
            filter,
            forced: (may_force && matrix.is_some_and(forced::are_likely)).then(Vec::new),
            window,
            best,
            nodes: 0,
        }
    }

    pub(super) fn run(mut self, backend: Backend, worker: &mut Worker<Task>) {
        while let Some(task) = worker.next_work(self.nodes) {
            dispatch!(backend, |isa| self.take_up(isa, task, worker));
        }
    }

    #[inline(always)]
    fn best(&self) -> usize {
        self.best.load(Relaxed) as usize
    }

    fn take_up(&mut self, isa: impl Scan, task: Task, worker: &mut Worker<Task>) {
        (self.top, self.parts) = (0, 0..0);
        match task {
            Task::Parts(parts) => self.parts = parts,
            Task::Within(part, Branches { clique, frame }) => {
                self.load(part);
                self.clique[..clique.len()].copy_from_slice(&clique);
                (self.levels[0].frames, self.levels[0].depth) = (frame, clique.len());
                self.explore(isa, worker);
            }
        }
        while let Some(part) = self.parts.next_back() {
            match self.network {
                Some((network, _)) if network.bound(part) <= self.best() => continue,
                Some(_) => self.load(part),
                None => with_width!(self.levels[0].width, |W| self.open_root::<W>(isa)),
            }
            if !self.explore(isa, worker) {
                return;
            }
        }
    }

    fn load(&mut self, part: usize) {
        self.part = part;
        if let Some((network, vertices)) = &mut self.network {
            self.levels[0].load(network, part, vertices);
        }
    }

    fn open_root<const W: usize>(&mut self, isa: impl Scan) {
        self.nodes += 1;
        let all = Set::<W>::below(self.levels[0].labels.len());
        let frame = self.bound(isa, all, self.best());
        (self.levels[0].frames, self.levels[0].depth) = (frame.map(|set| set.0).concat(), 0);
    }

    /// Searches all that is open in the first level. Returns whether the search goes on.
    fn explore(&mut self, isa: impl Scan, worker: &mut Worker<Task>) -> bool {
        loop {
            let width = self.levels[self.top].width;
            match with_width!(width, |W| self.search_level::<W>(isa, worker)) {
                Exit::Narrowed => self.top += 1,
                Exit::Exhausted if self.top > 0 => self.top -= 1,
                Exit::Exhausted => return true,
                Exit::Stopped => return false,
            }
        }
    }

    #[inline(never)]
    fn search_level<const W: usize>(&mut self, isa: impl Scan, worker: &mut Worker<Task>) -> Exit {
        isa.enter_at(
            here!(),
            #[inline(always)]
            || {
                while let Some((candidates, depth)) = self.next_node::<W>() {
                    if worker.is_due(self.nodes) && !self.attend(worker, &{ candidates }.0, depth) {
                        return Exit::Stopped;
                    }
                    if self.visit(isa, candidates, depth, worker) {
                        return Exit::Narrowed;
                    }
                }
                Exit::Exhausted
            },
        )
    }

    /// Answers a thief and keeps the claim, before the node with these `candidates` is visited. Returns
    /// whether the search goes on.
    #[cold]
    #[inline(never)]
    fn attend(&mut self, worker: &mut Worker<Task>, candidates: &[u64], depth: usize) -> bool {
        let goes_on = worker.attend(self.nodes, || self.split(true));
        let levels = &self.levels[..=self.top];
        worker.claim().update(!goes_on, || {
            let present = depth + colours(&levels[self.top].rows, candidates);
            let most = levels.iter().fold(present, |most, level| level.bound(most));
            Some(((self.window.beside + most.min(self.window.ceiling)) as u64).into())
        });
        if !goes_on {
            worker.leave(|| self.open_work(candidates, depth));
        }
        goes_on
    }

    /// Empties the stack from the root down. The last task is the node that was about to be visited.
    fn open_work(&mut self, candidates: &[u64], depth: usize) -> Vec<Task> {
        let mut tasks = Vec::from_iter(std::iter::from_fn(|| self.split(false)));
        let (clique, vertex) = (&self.clique[..depth - 1], [self.clique[depth - 1]]);
        let labels = members(candidates).map(|it| self.levels[self.top].labels[it]);
        let (width, candidates) = (self.levels[0].width, labels.chain(vertex));
        let present = Branches::new(clique, width, candidates, vertex.into_iter());
        tasks.push(Task::Within(self.part, present));
        tasks
    }

    /// Takes the work that is nearest the root: the later half of it if `halves`, and else all.
    fn split(&mut self, halves: bool) -> Option<Task> {
        if !self.parts.is_empty() {
            let Range { start, end } = self.parts;
            self.parts.start = if halves { start.midpoint(end + 1) } else { end };
            return Some(Task::Parts(start..self.parts.start));
        }
        let width = self.levels[0].width;
        let mut levels = self.levels[..=self.top].iter_mut();
        let branches = levels.find_map(|level| level.split(&self.clique, width, halves))?;
        Some(Task::Within(self.part, branches))
    }

    /// Hands in the worker's present clique, of this size, in the source's numbering.
    #[cold]
    fn improve(&self, size: usize, worker: &Worker<Task>) {
        let vertex = |&vertex: &u16| match &self.network {
            Some((network, part)) => {
                network.vertex(part.ranks[usize::from(vertex)] as usize) as u32
            }
            None => vertex.into(),
        };
        worker.improve(
            size as i64,
            self.clique[..size].iter().map(vertex).collect(),
        );
    }

    /// Takes the top level's next branch. Returns its candidates, and the size of its clique.
    #[inline(always)]
    fn next_node<const W: usize>(&mut self) -> Option<(Set<W>, usize)> {
        let level = &mut self.levels[self.top];
        loop {
            let frames = level.frames.as_chunks_mut::<W>().0.as_chunks_mut().0;
            let depth = level.depth + frames.len();
            let [candidates, branches] = frames.last_mut()?;
            if Set(*branches).is_empty() {
                level.frames.truncate(level.frames.len() - 2 * W);
                continue;
            }
            let filter = self.filter.as_mut();
            let ranked = filter.and_then(|it| it.most_promising([candidates, branches], depth));
            let vertex = ranked.unwrap_or_else(|| Set(*branches).last());
            let others = Set(*candidates) - Set::of(vertex);
            (*candidates, *branches) = (others.0, (Set(*branches) & others).0);
            self.clique[depth - 1] = level.labels[vertex];
            return Some((others & Set(level.rows.as_chunks().0[vertex]), depth));
        }
    }

    /// Bounds a node, and opens it if it has branches. Returns whether that began a new level.
    #[inline(always)]
    fn visit<const W: usize>(
        &mut self,
        isa: impl Scan,
        mut candidates: Set<W>,
        mut depth: usize,
        worker: &Worker<Task>,
    ) -> bool {
        let (best, mut count) = (self.best(), candidates.len());
        if let Some(taken) = &mut self.forced
            && depth + count > best
        {
            let rows = self.levels[self.top].rows.as_chunks().0;
            candidates = forced::take(isa, rows, candidates, taken);
            (depth, count) = (self.add_taken(depth), candidates.len());
        }
        if (depth + count).min(self.window.ceiling) <= best {
            return false;
        }
        if count == 0 {
            self.improve(depth, worker);
            return false;
        }
        self.nodes += 1;
        let [candidates, branches] = self.bound(isa, candidates, best.saturating_sub(depth));
        if branches.is_empty() {
            return false;
        }
        if self.narrows && width_for(count) < W && branches.len() >= BRANCHES_TO_NARROW {
            self.narrow(isa, [&candidates.0, &branches.0], depth);
            return true;
        }
        let frames = &mut self.levels[self.top].frames;
        frames.extend_from_slice([candidates.0, branches.0].as_flattened());
        false
    }

    /// The frame of a node that needs more than `k` of these candidates.
    #[inline(always)]
    fn bound<const W: usize>(
        &mut self,
        isa: impl Scan,
        candidates: Set<W>,
        k: usize,
    ) -> [Set<W>; 2] {
        if let Some(filter) = &mut self.filter {
            let (mut kept, mut branches) = (candidates, Set::EMPTY);
            filter.branches(isa, [&mut kept.0, &mut branches.0], k);
            return [kept, branches];
        }
        let rows = self.levels[self.top].rows.as_chunks().0;
        [candidates, self.scratch.branches(isa, rows, candidates, k)]
    }

    /// Adds the forced vertices to a clique of this size, and returns its new size. Each gets a
    /// frame without branches.
    #[inline(never)]
    fn add_taken(&mut self, mut depth: usize) -> usize {
        let level = &mut self.levels[self.top];
        for vertex in self.forced.iter_mut().flat_map(|taken| taken.drain(..)) {
            self.clique[depth] = level.labels[vertex];
            level.frames.resize(level.frames.len() + 2 * level.width, 0);
            depth += 1;
        }
        depth
    }

    fn narrow(&mut self, isa: impl Scan, frame: [&[u64]; 2], depth: usize) {
        if self.top + 1 == self.levels.len() {
            self.levels.push(Level::default());
        }
        let (wider, narrower) = self.levels.split_at_mut(self.top + 1);
        narrower[0].narrow(isa, &wider[self.top], frame, depth);
    }
}
