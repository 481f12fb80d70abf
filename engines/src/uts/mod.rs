//! Unbalanced Tree Search: count the nodes of a random tree whose shape cannot be foreseen.
//!
//! A node is 20 bytes, and a child is the SHA-1 hash of its parent and its own index. The hash
//! also decides how many children it has in turn. So any worker can grow any subtree, and none can
//! tell its size without doing so, which makes this the standard test of load balancing.
//!
//! ```
//! use searchbench_engines::Context;
//! use searchbench_engines::uts::{Uts, UtsInstance};
//!
//! let tree: UtsInstance = "-t 3 -b 2 -d 9".parse()?;
//! let context = Context::new(2)?;
//! let engine = Uts::ladder().select_for(None, &tree)?;
//! assert_eq!(engine.prepare(&tree, &context)?.run(&context)?.answer, 1023);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod branching;
mod hardware;
mod instance;
mod named;
mod problem;
mod sha1;
mod simd;
mod tree;

pub use instance::UtsInstance;
pub use problem::Uts;

use crate::Ladder;

/// A deeper tree is taken never to end. The deepest named one, T2WL, has 1,021,239 levels.
pub const MAX_DEPTH: usize = 1 << 21;

impl Uts {
    /// The engines, from the plainest up.
    pub fn ladder() -> Ladder<Self> {
        let plant = |instance: &UtsInstance| tree::UtsTree::new(instance, sha1::Scalar);
        Ladder::new()
            .with_all(crate::tree::count::<Self, _>(plant))
            .with(hardware::Hardware)
            .with(simd::Simd)
    }
}
