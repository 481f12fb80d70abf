//! The `searchbench` command, as users run it.

mod check;
mod othello;
mod outside;
mod ports;
mod queens;
mod report;
mod resume;
mod run;
mod suite_files;
mod workspace;
