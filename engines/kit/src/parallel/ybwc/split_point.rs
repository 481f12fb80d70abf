//! A node whose younger brothers several workers may search at once.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Best;

/// This much [doubt](super::Searcher::doubt) makes work as unappealing as one ply less would.
const DOUBT_PER_PLY: u64 = 20;

/// Work with more doubt is left to its owner. The limit is high, because even unlikely work is better
/// than none, and a cut-off soon frees its helper.
const MAX_DOUBT: u64 = 1000;

pub(super) struct Brother<C> {
    child: C,
    /// The doubt that it casts on its younger brothers, until it has been searched.
    doubt: AtomicU32,
}

impl<C> Brother<C> {
    pub(super) fn new(child: C, doubt: u32) -> Self {
        Self {
            child,
            doubt: doubt.into(),
        }
    }
}

/// One brother of a split point.
#[derive(Clone)]
pub(super) struct Place<C, M> {
    pub(super) split: Arc<SplitPoint<C, M>>,
    pub(super) index: usize,
}

/// The brothers still to search, and the best that they have given.
pub(super) struct SplitPoint<C, M> {
    parent: Option<Place<C, M>>,
    brothers: Vec<Brother<C>>,
    alpha: i32,
    pub(super) beta: i32,
    depth: u32,
    cursor: AtomicUsize,
    workers: AtomicUsize,
    best: Mutex<Best<M>>,
    cut: AtomicBool,
}

impl<C, M: Copy> SplitPoint<C, M> {
    pub(super) fn new(
        parent: Option<Place<C, M>>,
        brothers: Vec<Brother<C>>,
        (alpha, beta): (i32, i32),
        eldest: Best<M>,
        depth: u32,
    ) -> Self {
        Self {
            parent,
            brothers,
            alpha,
            beta,
            depth,
            cursor: AtomicUsize::new(0),
            workers: AtomicUsize::new(0),
            best: Mutex::new(eldest),
            cut: AtomicBool::new(false),
        }
    }

    /// The next brother in order and its index, unless a cut-off has made the rest needless.
    pub(super) fn take(&self) -> Option<(usize, &C)> {
        let index = self.cursor.fetch_add(1, SeqCst);
        let brother = self.brothers.get(index).filter(|_| !self.is_cut())?;
        Some((index, &brother.child))
    }

    /// The [`appeal`](Self::appeal) if there were no doubt. Unlike that, it can only fall.
    pub(super) fn most_appeal(&self) -> u64 {
        match self.cursor.load(Relaxed) < self.brothers.len() && !self.is_needless() {
            true => 1 + MAX_DOUBT + DOUBT_PER_PLY * u64::from(self.depth),
            false => 0,
        }
    }

    /// How much a helper should want the next brother, or 0 if not at all. The deepest node keeps it
    /// busy the longest, and the least doubtful is the least likely to waste that time.
    pub(super) fn appeal(&self) -> u64 {
        let parents = self.chain().filter_map(|split| split.parent.as_ref());
        let above: u64 = parents.map(|it| it.split.doubt_before(it.index)).sum();
        match above + self.doubt_before(self.cursor.load(Relaxed)) {
            doubt @ ..=MAX_DOUBT => self.most_appeal().saturating_sub(doubt),
            _ => 0,
        }
    }

    fn doubt_before(&self, index: usize) -> u64 {
        let elders = self.brothers.iter().take(index);
        elders.map(|it| u64::from(it.doubt.load(Relaxed))).sum()
    }

    pub(super) fn alpha(&self) -> i32 {
        self.alpha.max(self.best().value)
    }

    pub(super) fn best(&self) -> MutexGuard<'_, Best<M>> {
        self.best.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn report(&self, index: usize, found: Best<M>) {
        self.brothers[index].doubt.store(0, Relaxed);
        self.best().keep(found);
        if found.value >= self.beta {
            self.cut.store(true, SeqCst);
        }
    }

    pub(super) fn join(&self) {
        self.workers.fetch_add(1, SeqCst);
    }

    pub(super) fn leave(&self) {
        self.workers.fetch_sub(1, SeqCst);
    }

    /// Whether the value is final, once no brother is left to take.
    pub(super) fn is_settled(&self) -> bool {
        self.is_cut() || self.workers.load(SeqCst) == 0
    }

    /// Whether a cut-off here or above has made the work below needless.
    #[inline]
    pub(super) fn is_needless(&self) -> bool {
        self.chain().any(Self::is_cut)
    }

    pub(super) fn lies_below(&self, ancestor: &Self) -> bool {
        self.chain().any(|split| std::ptr::eq(split, ancestor))
    }

    #[inline]
    fn is_cut(&self) -> bool {
        self.cut.load(SeqCst)
    }

    #[inline]
    fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |split| Some(&*split.parent.as_ref()?.split))
    }
}
