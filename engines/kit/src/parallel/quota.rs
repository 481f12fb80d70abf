//! A bound on the memory that all workers' stacks take together.
//!
//! In a tree that never ends, every worker goes deeper until one of them reaches the depth limit.
//! Left alone, they would by then hold a full stack each. So large stacks draw on one budget. When
//! it runs out, a single worker may go on growing, and the others wait until it has finished its
//! piece of work or abandoned the search. A finite tree therefore gets its answer on any number of
//! workers, in the memory of one worker plus the budget.

use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use crate::{Cancelled, Context, Refusal};

/// What the large stacks of a context may take together.
const BUDGET_BYTES: usize = 256 << 20;
/// A stack up to this size needs no share of the budget, so most searches never touch it.
const FREE_BYTES: usize = 64 << 10;
/// An entry counts as at least this large, since a small one may own more on the heap.
const LEAST_ENTRY_BYTES: usize = 32;
/// Waiting workers look less often the more there are, or they would crowd out the one that works.
const NAP_PER_WORKER: Duration = Duration::from_micros(100);

/// One stack's share of the memory that a context allows all its workers' stacks. It keeps a tree
/// that never ends from filling the memory, however many workers search it.
///
/// Make one for each piece of work, and drop it with the stack. Others may be waiting for that.
#[derive(Debug)]
pub struct Quota<'a> {
    context: &'a Context,
    drawn: usize,
    may_exceed: bool,
}

impl<'a> Quota<'a> {
    /// A share that is still empty.
    #[inline]
    pub fn new(context: &'a Context) -> Self {
        Self {
            context,
            drawn: 0,
            may_exceed: false,
        }
    }

    /// Makes room in `stack` for `more` entries, as [`Vec::reserve`] does. It may wait for other
    /// workers, so hold no lock.
    ///
    /// # Errors
    /// The run was cancelled.
    #[inline(always)]
    pub fn reserve<T>(&mut self, stack: &mut Vec<T>, more: usize) -> Result<(), Cancelled> {
        match stack.capacity() - stack.len() < more {
            true => self.grow(stack, more),
            false => Ok(()),
        }
    }

    #[cold]
    #[inline(never)]
    fn grow<T>(&mut self, stack: &mut Vec<T>, more: usize) -> Result<(), Cancelled> {
        let capacity = (stack.len() + more).max(2 * stack.capacity()).max(8);
        let bytes = capacity * size_of::<T>().max(LEAST_ENTRY_BYTES);
        if bytes > FREE_BYTES {
            self.draw_up_to(bytes)?;
        }
        stack.reserve_exact(capacity - stack.len());
        Ok(())
    }

    fn draw_up_to(&mut self, bytes: usize) -> Result<(), Cancelled> {
        let (context, budget) = (self.context, self.context.stack_budget());
        // In a cluster, a worker that is cancelled must still reach its next poll, to save its work.
        if context.cluster().is_none() || context.cancel().is_halted() {
            context.cancel().check()?;
        }
        if self.may_exceed || context.threads() == 1 {
            return Ok(());
        }
        let more = bytes.saturating_sub(self.drawn);
        let if_it_fits = |drawn: usize| Some(drawn + more).filter(|&all| all <= BUDGET_BYTES);
        let waited = context.wait_until(|| {
            if (budget.drawn.fetch_update(Relaxed, Relaxed, if_it_fits)).is_ok() {
                self.drawn += more;
                return true;
            }
            self.may_exceed = !budget.is_exceeded.swap(true, Relaxed);
            if !self.may_exceed && !context.is_simulated() {
                thread::sleep(NAP_PER_WORKER * context.threads() as u32);
            }
            self.may_exceed
        });
        if waited.is_err() && context.cluster().is_some() {
            context.abandon(Refusal::new(
                "it was stopped while its stacks were too large to save",
            ));
        }
        waited
    }
}

impl Drop for Quota<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.drawn > 0 {
            (self.context.stack_budget().drawn).fetch_sub(self.drawn, Relaxed);
        }
        if self.may_exceed {
            (self.context.stack_budget().is_exceeded).store(false, Relaxed);
        }
    }
}
