//! The suites that are embedded in the binary.

use searchbench_core::BuiltinSuite;

pub(crate) const BUILTIN: &[BuiltinSuite] = &[
    BuiltinSuite::new("quick", include_str!("../suites/quick.toml")),
    BuiltinSuite::new("full", include_str!("../suites/full.toml")),
    BuiltinSuite::new("scaling", include_str!("../suites/scaling.toml")),
    BuiltinSuite::new("ablation", include_str!("../suites/ablation.toml")),
    BuiltinSuite::new("targets", include_str!("../suites/targets.toml"))
        .with_baseline(include_str!("../suites/targets.baseline.json")),
];
