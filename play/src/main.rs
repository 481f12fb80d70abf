//! The `othello` command: the benchmark's rules and engines, in front of people.
//!
//! `terminal` shows a `session`, which is either `local` or the `client` of a `server`. `gtp` and
//! `matches` face other programs. All of them play a `game`, and ask `computer` for its moves.

mod api;
mod cli;
mod client;
mod computer;
mod duration;
mod folders;
mod game;
mod gtp;
mod lines;
mod local;
mod matches;
mod output;
mod server;
mod session;
mod sides;
mod terminal;

fn main() -> std::process::ExitCode {
    cli::main()
}
