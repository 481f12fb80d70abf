#![doc = include_str!("../README.md")]
#![allow(missing_docs, reason = "only the harness uses these items")]

pub mod escape;
pub mod filter;
pub mod history;
pub mod names;
pub mod number;
pub mod record;
pub mod stats;
pub mod summary;
pub mod units;
pub mod verdict;
pub mod wording;
