//! The `searchbench` command, as users run it.

mod check;
#[cfg(unix)]
mod docs;
#[cfg(unix)]
mod manual;
mod othello;
mod outside;
mod ports;
mod queens;
mod release;
mod report;
mod resume;
mod run;
mod simulate;
mod solve;
mod suite_files;
mod workspace;
