//! The bound of a search, as the loosest bound of its pieces of open work.

use std::time::{Duration, Instant};

use super::Progress;
use crate::{Context, Value};

/// In a watched search, a worker works out the bound of its stack this often.
const PERIOD: Duration = Duration::from_millis(50);
/// If that takes long, it waits so many times as long before the next.
const WORK_OVER_SURVEY: u32 = 200;

/// Says that a piece of open work holds no solution beyond some bound. The loosest of all claims is
/// the bound of the search.
///
/// Whoever gives work away sends a clone along. A claim stands until it is [`finish`](Self::finish)ed,
/// even if it is dropped, so the bound also covers work that a stopped search leaves in transit.
///
/// The default claim does nothing, and neither do those of an engine that does not say that it
/// [`optimises`](crate::Description::optimises).
#[derive(Debug, Default)]
pub struct Claim(Option<Box<Active>>);

#[derive(Clone, Debug)]
struct Active {
    progress: Progress,
    bound: Value,
    /// When to tighten it next, if the search is watched.
    due: Option<Instant>,
}

impl Claim {
    /// A claim on work that holds nothing beyond `bound`. The first must cover the whole search.
    #[inline]
    pub fn new(context: &Context, bound: impl FnOnce() -> Value) -> Self {
        match context.progress().is_recording() {
            true => Self(Some(Active::begin(context, bound()))),
            false => Self::default(),
        }
    }

    /// What is claimed.
    #[inline]
    pub fn bound(&self) -> Option<Value> {
        self.0.as_ref().map(|active| active.bound)
    }

    /// Call it at each poll. If the search `is_stopping`, and now and then while it is
    /// [`watched`](Context::watched), it asks `survey` for a new bound on the work that is left.
    #[inline]
    pub fn update(&mut self, is_stopping: bool, survey: impl FnOnce() -> Option<Value>) {
        if let Some(active) = &mut self.0 {
            let mut survey = Some(survey);
            active.update(is_stopping, &mut || survey.take()?());
        }
    }

    /// Claims what `other` does, for a worker that takes its next piece from the work of `other`.
    #[inline]
    pub(crate) fn follow(&mut self, other: &Self) {
        match (&mut self.0, &other.0) {
            (Some(own), Some(other)) if own.bound != other.bound => own.set(other.bound),
            (None, Some(_)) => *self = other.clone(),
            _ => {}
        }
    }

    /// Claims only the loosest of `bounds`, if there are any.
    pub(crate) fn cover(&mut self, bounds: &[Value]) {
        if let Some(active) = &mut self.0
            && let Some(loosest) = active.progress.read(|record| record.loosest(bounds))
        {
            active.set(loosest);
        }
    }

    /// Says that the work is done, and leaves a claim that does nothing.
    pub fn finish(&mut self) {
        if let Some(active) = self.0.take() {
            (active.progress).record(|record| record.exchange(Some(active.bound), None));
        }
    }
}

impl Active {
    fn begin(context: &Context, bound: Value) -> Box<Self> {
        let progress = context.progress().clone();
        progress.record(|record| record.exchange(None, Some(bound)));
        Box::new(Self {
            progress,
            bound,
            due: context.is_watched().then(|| Instant::now() + PERIOD),
        })
    }

    fn duplicate(&self) -> Box<Self> {
        (self.progress).record(|record| record.exchange(None, Some(self.bound)));
        Box::new(self.clone())
    }

    fn update(&mut self, is_stopping: bool, survey: &mut dyn FnMut() -> Option<Value>) {
        if is_stopping || self.due.is_some_and(|due| Instant::now() >= due) {
            let start = Instant::now();
            let bound = survey();
            let pause = PERIOD.max(WORK_OVER_SURVEY * start.elapsed());
            self.due = self.due.map(|_| start + pause);
            bound.inspect(|&bound| self.set(bound));
        }
    }

    fn set(&mut self, bound: Value) {
        let old = std::mem::replace(&mut self.bound, bound);
        (self.progress).record(|record| record.exchange(Some(old), Some(bound)));
    }
}

impl Clone for Claim {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.0.as_deref().map(Active::duplicate))
    }
}
