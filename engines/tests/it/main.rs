//! Tests of the engines through their public interface.

mod queens;
mod formats;
mod perft;
mod problems;
