//! The `searchbench` command.

fn main() -> std::process::ExitCode {
    searchbench::main(searchbench::Registry::builtin())
}
