//! Ways to share a search among workers. None names a problem, and all run on
//! [simulated](crate::Context::simulated) workers too.
//!
//! The engines of a [`tree`](crate::tree) are built from these. Use them directly for a search that
//! you write by hand.

mod pace;
pub mod steal;
pub mod tasks;

pub use pace::Pace;
