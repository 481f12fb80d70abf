//! Tests of the engines through their public interface.

mod queens;
