//! A node whose younger brothers several workers may search at once.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Best;

/// The brothers still to search, and the best that they have given.
pub(super) struct SplitPoint<C, M> {
    parent: Option<Arc<Self>>,
    brothers: Vec<C>,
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
        parent: Option<Arc<Self>>,
        brothers: Vec<C>,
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

    /// The next brother in order, unless a cut-off has made the rest needless.
    pub(super) fn take(&self) -> Option<&C> {
        self.brothers
            .get(self.cursor.fetch_add(1, SeqCst))
            .filter(|_| !self.is_cut())
    }

    /// The depth plus 1 while there is work left, and from then on 0. The deepest node keeps a
    /// helper busy the longest.
    pub(super) fn appeal(&self) -> u64 {
        let taken = self.cursor.load(Relaxed);
        let open = taken < self.brothers.len() && !self.is_needless();
        if open { u64::from(self.depth) + 1 } else { 0 }
    }

    pub(super) fn alpha(&self) -> i32 {
        self.alpha.max(self.best().value)
    }

    pub(super) fn best(&self) -> MutexGuard<'_, Best<M>> {
        self.best.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn report(&self, found: Best<M>) {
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
        std::iter::successors(Some(self), |split| split.parent.as_deref())
    }
}
