//! The `searchbench` command.

fn main() {}
