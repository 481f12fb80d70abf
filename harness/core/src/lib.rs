#![doc = include_str!("../README.md")]

mod chart;
mod cli;
mod escape;
mod gate;
mod history;
mod measure;
mod record;
mod registry;
mod report;
mod revision;
mod shard;
mod stats;
mod suite;
mod summary;
mod system;
mod units;
mod verify;
mod wording;

pub use cli::main;
pub use measure::CountingAllocator;
pub use registry::{BuiltinSuite, Registry};
