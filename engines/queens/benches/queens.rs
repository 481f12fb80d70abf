//! The N-Queens engines on one thread, and the join of halves alone: `cargo bench --bench queens`.
#![allow(missing_docs, reason = "criterion's macros declare public items")]

use criterion::{BatchSize, BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use searchbench_kit::Context;
use searchbench_queens::micro::{Halves, backends};
use searchbench_queens::{Queens, QueensInstance};

/// Each engine at a size where its inner loop dominates, yet a count takes milliseconds.
const KERNELS: [(&str, u32); 8] = [
    ("naive", 10),
    ("bitboard", 11),
    ("symmetric", 13),
    ("simd:portable=on", 14),
    ("simd", 14),
    ("quadrant:portable=on", 16),
    ("quadrant", 15),
    ("quadrant", 16),
];

fn kernels(criterion: &mut Criterion) {
    let context = Context::new(1).expect("one thread can be started");
    let mut group = criterion.benchmark_group("queens");
    group.sample_size(20);
    for (choice, n) in KERNELS {
        let engine = Queens::ladder().select(choice).expect("a known engine");
        let instance = QueensInstance::new(n).expect("a valid size");
        let prepare = || engine.prepare(&instance, &context).expect("a small board");
        let outcome = prepare().solve(&context).expect("nothing cancels it");
        group.throughput(Throughput::Elements(outcome.nodes));
        group.bench_function(BenchmarkId::new(choice, n), |bencher| {
            bencher.iter_batched_ref(prepare, |job| job.solve(&context), BatchSize::PerIteration);
        });
    }
    group.finish();
}

fn join(criterion: &mut Criterion) {
    let mut halves = Halves::build(50);
    for (name, backend) in backends() {
        criterion.bench_function(&format!("join/{name}"), |bencher| {
            bencher.iter(|| halves.join(backend))
        });
    }
}

criterion_group!(benches, kernels, join);
criterion_main!(benches);
