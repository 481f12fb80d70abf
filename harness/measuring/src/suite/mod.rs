//! Suites: from TOML or flags to a checked list of cases.

mod answers;
mod benchmark;
mod builtin;
mod declared;
mod engines;
mod expanded;
mod file;
mod filter;
mod flags;
mod instances;
mod load;
mod overrides;
mod paths;
mod patterns;
mod placeholders;
mod program;
pub(crate) mod ranks;
mod source;
mod sweep;
mod targets;
mod values;

pub use builtin::Builtin;
pub use declared::Declared;
pub use expanded::{Suite, SuiteCase};
pub use flags::{choices, instances_of};
pub use load::{MAX_SAMPLES, folder_of, load, one_off};
pub use overrides::Overrides;
pub use paths::expand_home;
pub use patterns::Patterns;
pub use placeholders::{Placeholders, mentions};
pub use program::{Input, Program};
pub use values::{
    DEFAULT_LATENCY, MAX_ROUNDS, Threads, parse_latency, parse_memory, parse_precision,
    parse_rounds, parse_share, parse_time,
};
