//! All the rows of a results folder at once, for joining the parts of a run.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::row::{self, Row};
use super::{
    CEILING_FILE, Ceiling, SAMPLES_FILE, SIMULATED_FILE, Sample, Simulated, TRACE_FILE, TraceRow,
    durable, read,
};

#[derive(Default)]
pub(crate) struct Tables {
    pub samples: Vec<Sample>,
    pub ceilings: Vec<Ceiling>,
    pub simulations: Vec<Simulated>,
    pub trace: Vec<TraceRow>,
}

impl Tables {
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        let mut tables = Self::default();
        let present = |name| Some(folder.join(name)).filter(|path| path.exists());
        if let Some(path) = present(SAMPLES_FILE) {
            read::samples(&path, |sample| {
                tables.samples.push(sample);
                Ok(())
            })?;
        }
        if let Some(path) = present(CEILING_FILE) {
            tables.ceilings = read::ceilings(&path)?;
        }
        if let Some(path) = present(SIMULATED_FILE) {
            tables.simulations = read::simulations(&path)?;
        }
        if let Some(path) = present(TRACE_FILE) {
            read::trace(&path, |row| tables.trace.push(row))?;
        }
        Ok(tables)
    }

    pub(crate) fn extend(&mut self, other: Self) {
        self.samples.extend(other.samples);
        self.ceilings.extend(other.ceilings);
        self.simulations.extend(other.simulations);
        self.trace.extend(other.trace);
    }

    pub(super) fn write(&self, folder: &Path) -> Result<()> {
        write(&folder.join(SAMPLES_FILE), &self.samples)?;
        write(&folder.join(CEILING_FILE), &self.ceilings)?;
        write(&folder.join(SIMULATED_FILE), &self.simulations)?;
        write(&folder.join(TRACE_FILE), &self.trace)
    }
}

/// A table without rows has no file.
fn write<R: Row>(path: &Path, rows: &[R]) -> Result<()> {
    match rows {
        [] if path.exists() => Ok(fs::remove_file(path)?),
        [] => Ok(()),
        _ => durable::replace(path, &row::table(rows)?),
    }
}
