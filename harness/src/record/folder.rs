//! A results folder that one run is writing.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};

use super::{
    CEILING_FILE, Ceiling, RUN_FILE, RunInfo, SAMPLES_FILE, Sample, TRACE_FILE, TraceRow, durable,
    row,
};

const LOCK_FILE: &str = ".lock";
/// What a run would overwrite.
const OUTPUTS: [&str; 8] = [
    RUN_FILE,
    SAMPLES_FILE,
    CEILING_FILE,
    TRACE_FILE,
    "summary.csv",
    "report.md",
    "report.html",
    "charts",
];

/// Where rows go as they are measured. By default, nowhere.
pub(crate) trait Store {
    fn add_sample(&mut self, _sample: &Sample) -> Result<()> {
        Ok(())
    }

    fn add_ceiling(&mut self, _ceiling: &Ceiling) -> Result<()> {
        Ok(())
    }

    /// Stores the same samples again, with newer verdicts.
    fn replace_samples(&mut self, _samples: &[Sample]) -> Result<()> {
        Ok(())
    }
}

/// What an unfinished run has measured.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rows {
    pub samples: Vec<Sample>,
    pub ceilings: Vec<Ceiling>,
}

/// A folder that no other run can write while this value lives.
pub(crate) struct Folder {
    path: PathBuf,
    /// The system releases it however the process ends.
    _lock: File,
}

impl Folder {
    /// Starts a run in a folder that holds no results.
    pub(crate) fn create(path: &Path, run: &RunInfo) -> Result<Self> {
        let folder = Self::lock(path)?;
        folder.begin(run)?;
        Ok(folder)
    }

    /// Continues the run in a folder, or starts it if it never got that far.
    pub(crate) fn resume(path: &Path, run: &RunInfo) -> Result<(Self, Rows)> {
        let folder = Self::lock(path)?;
        let info = path.join(RUN_FILE);
        if !info.exists() {
            folder.begin(run)?;
            return Ok((folder, Rows::default()));
        }
        let read = || -> Result<RunInfo> { Ok(serde_json::from_slice(&fs::read(&info)?)?) };
        let earlier = read().with_context(|| format!("cannot resume from {}", info.display()))?;
        if let Some(change) = change(&earlier, run) {
            let (path, command) = (path.display(), earlier.command);
            bail!(
                "cannot resume {path}: the {change} has changed since `{command}` began it; start a new run in another folder"
            );
        }
        let rows = Rows {
            samples: durable::recover(&path.join(SAMPLES_FILE))?,
            ceilings: durable::recover(&path.join(CEILING_FILE))?,
        };
        Ok((folder, rows))
    }

    pub(crate) fn write_trace(&self, rows: &[TraceRow]) -> Result<()> {
        durable::replace(&self.path.join(TRACE_FILE), &row::table(rows)?)
    }

    fn lock(path: &Path) -> Result<Self> {
        let shown = path.display();
        let lock = fs::create_dir_all(path)
            .and_then(|()| File::create(path.join(LOCK_FILE)))
            .with_context(|| format!("cannot write results to the folder {shown}"))?;
        match lock.try_lock() {
            Ok(()) => Ok(Self {
                path: path.to_owned(),
                _lock: lock,
            }),
            Err(TryLockError::WouldBlock) => {
                bail!("another run is writing to {shown}; wait for it, or choose another --out")
            }
            Err(TryLockError::Error(error)) => {
                bail!("cannot lock {shown}: {error}; choose an --out on a local disk")
            }
        }
    }

    fn begin(&self, run: &RunInfo) -> Result<()> {
        if let Some(name) = OUTPUTS.iter().find(|name| self.path.join(name).exists()) {
            let path = self.path.display();
            bail!(
                "{path} already holds results ({name}); choose another --out, or finish that run with --resume"
            );
        }
        let text = serde_json::to_string_pretty(run)? + "\n";
        durable::replace(&self.path.join(RUN_FILE), text.as_bytes())?;
        durable::replace(&self.path.join(SAMPLES_FILE), &row::table::<Sample>(&[])?)
    }
}

/// What would make new samples incomparable with the earlier ones.
fn change(earlier: &RunInfo, now: &RunInfo) -> Option<&'static str> {
    let machine = |run: &RunInfo| (run.machine.cpu.clone(), run.machine.usable_cpus);
    let changes = [
        ("format", earlier.format_version != now.format_version),
        ("build", earlier.build != now.build),
        ("machine", machine(earlier) != machine(now)),
        ("suite", earlier.suite.fingerprint != now.suite.fingerprint),
    ];
    let first = changes.into_iter().find(|&(_, changed)| changed);
    first.map(|(name, _)| name)
}

impl Store for Folder {
    fn add_sample(&mut self, sample: &Sample) -> Result<()> {
        durable::append(&self.path.join(SAMPLES_FILE), sample)
    }

    fn add_ceiling(&mut self, ceiling: &Ceiling) -> Result<()> {
        durable::append(&self.path.join(CEILING_FILE), ceiling)
    }

    fn replace_samples(&mut self, samples: &[Sample]) -> Result<()> {
        durable::replace(&self.path.join(SAMPLES_FILE), &row::table(samples)?)
    }
}
