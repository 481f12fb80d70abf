//! The `searchbench` command.

#[global_allocator]
static HEAP: searchbench::CountingAllocator = searchbench::CountingAllocator;

fn main() -> std::process::ExitCode {
    searchbench::main(searchbench::Registry::builtin())
}
