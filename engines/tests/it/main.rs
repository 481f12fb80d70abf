//! Tests of the engines through their public interface.

mod formats;
mod perft;
mod problems;
mod queens;
