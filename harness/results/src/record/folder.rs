//! A results folder that one run is writing.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::slice::from_ref;

use anyhow::{Context as _, Result, anyhow, bail, ensure};

use super::{
    CEILING_FILE, Ceiling, Continuation, NamedFile, PROGRESS_FILE, Progress, RUN_FILE, RunInfo,
    SAMPLES_FILE, SIMULATED_FILE, Sample, Simulated, TRACE_FILE, Tables, TraceRow, Written,
    durable, read, row,
};

const LOCK_FILE: &str = ".lock";
/// What a run would overwrite. The first six are its data, and the rest follow from those.
const OUTPUTS: [&str; 11] = [
    RUN_FILE,
    SAMPLES_FILE,
    PROGRESS_FILE,
    CEILING_FILE,
    SIMULATED_FILE,
    TRACE_FILE,
    "summary.csv",
    "standings.csv",
    "report.md",
    "report.html",
    "charts",
];

/// Where rows go as they are measured.
pub trait Store {
    fn add_sample(&mut self, sample: &Sample) -> Result<()>;

    fn add_ceiling(&mut self, ceiling: &Ceiling) -> Result<()>;

    /// Stores the same samples again, with newer verdicts.
    fn replace_samples(&mut self, samples: &[Sample]) -> Result<()>;
}

/// A folder that no other run can write while this value lives.
pub struct Folder {
    path: PathBuf,
    /// What `run.json` holds.
    run: RunInfo,
    /// The engines whose process has run, and whose files must not change from then on.
    sampled: HashSet<String>,
    /// The system releases it however the process ends.
    _lock: File,
}

impl Folder {
    /// Starts a run in a folder that holds no results.
    pub fn create(path: &Path, run: &RunInfo) -> Result<Self> {
        let folder = Self::lock(path, run)?;
        folder.begin()?;
        Ok(folder)
    }

    /// Continues the run in a folder, or starts it if it never got that far.
    pub fn reopen(
        path: &Path,
        run: &RunInfo,
        continuation: Continuation,
    ) -> Result<(Self, Tables)> {
        let mut folder = Self::lock(path, run)?;
        let info = path.join(RUN_FILE);
        if !info.exists() {
            folder.begin()?;
            return Ok((folder, Tables::default()));
        }
        let earlier = read::run_info(&info)?;
        let refusal = |what: String| {
            let (path, command) = (path.display(), &earlier.command);
            let verb = if continuation == Continuation::Resume {
                "resume"
            } else {
                "extend"
            };
            anyhow!(
                "cannot {verb} {path}: {what} since `{command}` began it; start a new run in another folder"
            )
        };
        if let Some(change) = continuation.obstacle(&earlier, run) {
            return Err(refusal(change));
        }
        let rows = Tables {
            samples: durable::recover(&path.join(SAMPLES_FILE))?,
            ceilings: durable::recover(&path.join(CEILING_FILE))?,
            simulations: durable::recover(&path.join(SIMULATED_FILE))?,
            ..Tables::default()
        };
        folder.drop_orphaned_progress(&rows.samples)?;
        folder.sampled = rows.engines_that_ran();
        // The files of an engine that has not run yet are free to change.
        let is_pinned = |file: &NamedFile| folder.sampled.contains(&file.engine);
        let is_in =
            |file: &NamedFile, run: &RunInfo| run.files.iter().any(|it| it.is_same_as(file));
        if let Some(file) = earlier
            .files
            .iter()
            .find(|it| is_pinned(it) && !is_in(it, run))
        {
            return Err(refusal(format!(
                "{}, which {} runs, has changed",
                file.name, file.engine
            )));
        }
        let mut files = run.files.clone();
        files.retain(|file| !is_pinned(file) || is_in(file, &earlier));
        // Once a precision has decided when to stop, the intervals must allow for that, so it stays.
        let precision = run.suite.precision.or(earlier.suite.precision);
        folder.run = RunInfo { files, ..earlier };
        if folder.run.suite.fingerprint != run.suite.fingerprint {
            let own = &mut folder.run;
            own.sitting = Some(own.sitting.unwrap_or(1) + 1);
            (own.suite, own.definitions) = (run.suite.clone(), run.definitions.clone());
            (own.command, own.build) = (run.command.clone(), run.build.clone());
        }
        folder.amend(|run| run.suite.precision = precision)?;
        Ok((folder, rows))
    }

    /// Stores a run that was joined from its parts, in place of any earlier such run.
    pub fn write_merged(path: &Path, run: &RunInfo, tables: &Tables) -> Result<()> {
        let folder = Self::lock(path, run)?;
        let earlier = read::run_info(&path.join(RUN_FILE)).ok();
        let is_ours = earlier.is_some_and(|it| {
            it.merged_parts.is_some() && it.suite.fingerprint == run.suite.fingerprint
        });
        if let Some(name) = folder.first_output().filter(|_| !is_ours) {
            bail!(
                "{} already holds other results ({name}); choose another folder with --out",
                path.display()
            );
        }
        let (files, data) = (Written::open(path, false)?, &OUTPUTS[..6]);
        for name in data {
            files.inherit(name, false);
            ensure!(
                !files.is_users(name),
                "{} has changed since it was merged; move it away, or choose another --out",
                path.join(name).display()
            );
        }
        files.write(RUN_FILE, serde_json::to_string_pretty(run)? + "\n")?;
        tables.write(&files)?;
        files.finish(|name| data.contains(&name)).map(drop)
    }

    pub fn run(&self) -> &RunInfo {
        &self.run
    }

    /// Changes `run.json`.
    pub fn amend(&mut self, change: impl FnOnce(&mut RunInfo)) -> Result<()> {
        change(&mut self.run);
        self.write_run()
    }

    /// Records how many rows this part of a run holds, so that `merge` notices if any are lost.
    pub fn finish_part(&mut self) -> Result<()> {
        let tables = Tables::read(&self.path)?;
        if let Some(part) = &mut self.run.part {
            part.samples = Some(tables.samples.len());
            part.improvements = Some(tables.progress.len());
            (part.ceilings, part.spans) = (Some(tables.ceilings.len()), Some(tables.trace.len()));
        }
        self.write_run()
    }

    pub fn add_simulation(&self, row: &Simulated) -> Result<()> {
        durable::append(&self.path.join(SIMULATED_FILE), from_ref(row))
    }

    pub fn write_trace(&self, rows: &[TraceRow]) -> Result<()> {
        durable::replace(&self.path.join(TRACE_FILE), &row::table(rows)?)
    }

    fn lock(path: &Path, run: &RunInfo) -> Result<Self> {
        let shown = path.display();
        let lock = fs::create_dir_all(path)
            .and_then(|()| {
                File::options()
                    .append(true)
                    .create(true)
                    .read(true)
                    .open(path.join(LOCK_FILE))
            })
            .with_context(|| format!("cannot write results to the folder {shown}"))?;
        match lock.try_lock() {
            Ok(()) => Ok(Self {
                path: path.to_owned(),
                run: run.clone(),
                sampled: HashSet::new(),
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

    /// A sample's improvements are written before its row, so a kill may leave them without one.
    fn drop_orphaned_progress(&self, samples: &[Sample]) -> Result<()> {
        let path = self.path.join(PROGRESS_FILE);
        let mut rows: Vec<Progress> = durable::recover(&path)?;
        let kept = samples
            .iter()
            .filter(|it| !it.failed_through_surroundings());
        let kept: HashSet<_> = kept
            .map(|it| {
                (
                    &it.benchmark,
                    &it.instance,
                    &it.engine,
                    it.threads,
                    it.round,
                )
            })
            .collect();
        let before = rows.len();
        rows.retain(|it| {
            kept.contains(&(
                &it.benchmark,
                &it.instance,
                &it.engine,
                it.threads,
                it.round,
            ))
        });
        match rows.len() < before {
            true => durable::replace(&path, &row::table(&rows)?),
            false => Ok(()),
        }
    }

    fn first_output(&self) -> Option<&str> {
        OUTPUTS
            .into_iter()
            .find(|name| self.path.join(name).exists())
    }

    fn begin(&self) -> Result<()> {
        if let Some(name) = self.first_output() {
            let path = self.path.display();
            bail!(
                "{path} already holds results ({name}); choose another --out, finish that run with --resume, or add to it with --extend"
            );
        }
        self.write_run()?;
        durable::replace(&self.path.join(SAMPLES_FILE), &row::table::<Sample>(&[])?)
    }

    fn write_run(&self) -> Result<()> {
        let text = serde_json::to_string_pretty(&self.run)? + "\n";
        durable::replace(&self.path.join(RUN_FILE), text.as_bytes())
    }

    /// A file that changed during an engine's first sample is its output, such as a log or what its
    /// build step made, and may go on changing.
    fn forget_outputs(&mut self, engine: &str) -> Result<()> {
        let is_input =
            |&file: &&NamedFile| file.engine != engine || file.reread().as_ref() == Some(file);
        let inputs: Vec<NamedFile> = self.run.files.iter().filter(is_input).cloned().collect();
        match inputs.len() < self.run.files.len() {
            true => self.amend(|run| run.files = inputs),
            false => Ok(()),
        }
    }
}

impl Store for Folder {
    fn add_sample(&mut self, sample: &Sample) -> Result<()> {
        if sample.process_seconds.is_some() && self.sampled.insert(sample.engine.clone()) {
            self.forget_outputs(&sample.engine)?;
        }
        if !sample.improvements.is_empty() {
            durable::append(&self.path.join(PROGRESS_FILE), &sample.progress())?;
        }
        durable::append(&self.path.join(SAMPLES_FILE), from_ref(sample))
    }

    fn add_ceiling(&mut self, ceiling: &Ceiling) -> Result<()> {
        durable::append(&self.path.join(CEILING_FILE), from_ref(ceiling))
    }

    fn replace_samples(&mut self, samples: &[Sample]) -> Result<()> {
        durable::replace(&self.path.join(SAMPLES_FILE), &row::table(samples)?)
    }
}
