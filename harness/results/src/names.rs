//! How cases and engines are named in suites, results and baselines.

/// A case's name, as in `queens/12/simd/t1`. It is what `--filter` sees.
pub fn case_name(benchmark: &str, instance: &str, engine: &str, threads: usize) -> String {
    format!("{benchmark}/{instance}/{engine}/t{threads}")
}

/// The engine's name in `NAME[:key=value,...]`.
pub fn without_parameters(choice: &str) -> &str {
    split_at_parameters(choice).0.trim()
}

/// What comes before the colon of `NAME[:key=value,...]`, and the rest with that colon.
pub fn split_at_parameters(choice: &str) -> (&str, &str) {
    choice.split_at(choice.find(':').unwrap_or(choice.len()))
}
