//! The tables that the terminal, the reports and the exports share.

mod about;
mod cases;
mod cells;
mod changes;
mod instructions;
mod overall;
mod overview;
mod scaling;
mod simulated;
mod sweeps;
mod weak;

pub(super) use about::{engines, machine, targets};
pub(super) use cases::{cases, failures, mishaps};
pub(super) use changes::{changed_cases, changed_engines};
pub(super) use instructions::instructions;
pub(super) use overall::{overall, standings};
pub(super) use overview::overview;
pub(super) use scaling::scaling;
pub(super) use simulated::{mishaps as simulated_mishaps, simulated};
pub(super) use sweeps::sweeps;
pub(super) use weak::weak;
