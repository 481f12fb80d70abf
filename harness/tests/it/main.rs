//! The `searchbench` command, as users run it.

mod outside;
mod resume;
mod run;
mod suite_files;
mod workspace;
mod check;
mod ports;
