//! The `othello` binary, tested as its users meet it.

mod api;
mod browser;
mod cli;
mod clients;
mod gtp;
mod limits;
mod matches;
mod proxy;
mod storage;
mod support;
mod terminal;
mod webdriver;
