//! Ways to share a search among workers. None names a problem, and all run on
//! [simulated](crate::Context::simulated) workers too.
//!
//! The engines of a [`tree`](crate::tree) are built from these. Use them directly for a search that
//! you write by hand.

mod frontier;
mod pace;
mod quota;
pub mod steal;
mod stop;
pub mod tasks;
mod work;
pub mod ybwc;

pub use frontier::Frontier;
pub use pace::Pace;
pub(crate) use pace::Polls;
pub use quota::Quota;
pub use stop::Stop;
pub use work::Work;
