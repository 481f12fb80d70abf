//! The `searchbench` command, as users run it.

mod check;
mod outside;
mod ports;
mod resume;
mod run;
mod suite_files;
mod workspace;
