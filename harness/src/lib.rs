#![doc = include_str!("../README.md")]

#[cfg(feature = "mpi")]
mod mpi;
mod registry;

use std::ffi::OsString;
use std::process::ExitCode;

pub use registry::Registry;
pub use searchbench_engines::*;
pub use searchbench_runner::CountingAllocator;
use searchbench_runner::protocol::dialogue::Build;
pub use serde;

/// Runs the `searchbench` command line on the engines in `registry`.
///
/// Without the `harness` feature, the installed `searchbench` runs the command, on these engines.
/// Call it first thing in `main`: the harness starts the same binary again for every sample.
pub fn main(registry: Registry) -> ExitCode {
    let build = Build {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        compiler: env!("SEARCHBENCH_COMPILER").to_owned(),
        profile: env!("SEARCHBENCH_PROFILE").to_owned(),
        target: env!("SEARCHBENCH_TARGET").to_owned(),
        revision: Some(env!("SEARCHBENCH_REVISION").to_owned()).filter(|it| !it.is_empty()),
        ..Build::default()
    };
    #[cfg(feature = "mpi")]
    let mpi = Some(mpi::MPI);
    #[cfg(not(feature = "mpi"))]
    let mpi = None;
    searchbench_runner::main(registry.0, build, mpi, command)
}

#[cfg(feature = "harness")]
fn command(_arguments: Vec<OsString>) -> ExitCode {
    macro_rules! suite {
        ($name:literal, $baseline:expr) => {
            searchbench_cli::Builtin {
                name: $name,
                text: include_str!(concat!("../suites/", $name, ".toml")),
                baseline: $baseline,
            }
        };
    }
    const BASELINE: &str = include_str!("../suites/targets.baseline.json");
    searchbench_cli::main(&[
        suite!("quick", None),
        suite!("full", None),
        suite!("scaling", None),
        suite!("cluster", None),
        suite!("ablation", None),
        suite!("study", None),
        suite!("targets", Some(BASELINE)),
    ])
}

#[cfg(not(feature = "harness"))]
fn command(arguments: Vec<OsString>) -> ExitCode {
    searchbench_runner::tool::hand_over(&arguments, env!("CARGO_MANIFEST_DIR"))
}
