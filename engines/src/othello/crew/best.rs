//! The best that a node has found so far.

/// A value, and the move that gave it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Best<M> {
    pub(crate) value: i32,
    pub(crate) played: M,
}

impl<M> Best<M> {
    /// Takes `found` if it is better. On a tie the earlier stays: the later may be only a bound.
    #[inline(always)]
    pub(crate) fn keep(&mut self, found: Self) {
        if found.value > self.value {
            *self = found;
        }
    }
}
