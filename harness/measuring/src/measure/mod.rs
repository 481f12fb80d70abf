//! From a suite to samples: the order of cases, a child process for each, and the answer check.

mod callgrind;
mod capture;
mod child;
mod counts;
mod exchange;
mod executor;
mod judge;
mod outside;
mod plan;
mod precision;
mod processes;
mod protocol;
mod provenance;
mod rounds;
mod simulate;
mod trace;

pub use callgrind::valgrind_version;
pub use child::serve;
pub use executor::Executor;
pub use judge::judge_all;
pub use plan::longest_time;
pub use processes::{Processes, can_count};
pub use protocol::{LAUNCH_ARGUMENT, is_harness};
pub use provenance::describe;
pub use rounds::{Session, collect};
pub use simulate::simulate;
pub use trace::trace;

#[cfg(test)]
mod tests;
