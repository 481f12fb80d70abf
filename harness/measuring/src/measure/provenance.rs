//! Describes this machine and this build.

use std::collections::BTreeSet;
use std::time::SystemTime;

use anyhow::{Context as _, Result};
use searchbench_kit::cpu;
use searchbench_results::escape;
use searchbench_results::record::{FORMAT_VERSION, Machine, RunInfo};

use super::capture::one_line;
use crate::runner::Runner;
use crate::suite::Suite;
use crate::{revision, system};

/// The `run.json` of a run of `suite` that starts now. `command` repeats it.
pub fn describe(suite: &Suite, runner: &Runner, command: String) -> Result<RunInfo> {
    let mut notes = notes();
    let commit = revision::present_commit().unwrap_or_else(|error| {
        let cause = escape::plain(&one_line(&format!("{error:#}")));
        notes.push(format!(
            "The commit was not recorded, so `trend` cannot place this run: {cause}"
        ));
        None
    });
    Ok(RunInfo {
        format_version: FORMAT_VERSION,
        suite: suite.info.clone(),
        seed: suite.seed,
        command,
        started: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        machine: machine(),
        build: (runner.build()).context("cannot read the executable that has the engines")?,
        commit,
        notes,
        definitions: suite.definitions.clone(),
        files: suite.named_files(),
        ..RunInfo::default()
    })
}

fn machine() -> Machine {
    let (topology, usable_cpus) = (system::topology(), system::usable_cpus());
    let logical_cpus = system::logical_cpus().unwrap_or(usable_cpus);
    let sees_every_cpu = topology.iter().flatten().count() == logical_cpus;
    Machine {
        cpu: system::cpu_name().unwrap_or_else(|| format!("{} CPU", std::env::consts::ARCH)),
        cpu_model: cpu_model(&std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default()),
        arch: std::env::consts::ARCH.to_owned(),
        os: system::os_name().unwrap_or_else(|| std::env::consts::OS.to_owned()),
        logical_cpus,
        physical_cores: sees_every_cpu.then_some(topology.len()),
        usable_cpus,
        topology,
        pinned_cpus: Vec::new(),
        instruction_set: cpu::instruction_set().to_owned(),
        #[cfg(target_arch = "x86_64")]
        has_avx512: cpu::Avx512::detect().is_some(),
        #[cfg(not(target_arch = "x86_64"))]
        has_avx512: false,
    }
}

/// From the text of Linux's `/proc/cpuinfo`. Other systems have it in the CPU's name.
fn cpu_model(cpuinfo: &str) -> String {
    const KEYS: [&str; 5] = [
        "cpu family",
        "model",
        "stepping",
        "CPU implementer",
        "CPU part",
    ];
    let describe = |key: &str| {
        let pairs = cpuinfo.lines().filter_map(|line| line.split_once(':'));
        // One chip may have cores of several designs.
        let values =
            BTreeSet::from_iter(pairs.filter(|it| it.0.trim() == key).map(|it| it.1.trim()));
        let name = key.rsplit(' ').next()?;
        (!values.is_empty()).then(|| format!("{name} {}", Vec::from_iter(values).join("+")))
    };
    Vec::from_iter(KEYS.into_iter().filter_map(describe)).join(" ")
}

fn notes() -> Vec<String> {
    let mut notes = system::limits();
    if cpu::instruction_set() == "portable" {
        notes.push("This CPU has no AVX2, so the vector engines ran their portable twins.");
    }
    if system::is_profiled() {
        notes.push(
            "The run was profiled, which adds to its times, and up to 2 MB to its peak memory.",
        );
    }
    notes.into_iter().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cpu_is_known_by_the_numbers_of_its_design() {
        let x86 = "cpu family\t: 25\nmodel\t\t: 17\nmodel name\t: AMD EPYC\nstepping\t: 1\n\n";
        assert_eq!(cpu_model(&x86.repeat(2)), "family 25 model 17 stepping 1");
        let arm = "CPU implementer\t: 0x41\nCPU part\t: 0xd0b\n\nCPU part\t: 0xd05\n";
        assert_eq!(cpu_model(arm), "implementer 0x41 part 0xd05+0xd0b");
    }
}
