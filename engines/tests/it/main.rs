//! Tests of the engines through their public interface.

mod clique;
mod formats;
mod othello_kit;
mod perft;
mod problems;
mod puzzle15;
mod queens;
mod tree;
mod uts;

// What `crate::` names in the built-in rung that `othello_kit` compiles here.
use searchbench_engines::{Cancelled, Description, Parameter, Parameters, Refusal, othello};
