//! The tables that the terminal, the reports and the exports share.

mod about;
mod cases;
mod cells;
mod changes;
mod overall;
mod scaling;
mod simulated;
mod sweeps;
mod weak;

pub(super) use about::{engines, machine, targets};
pub(super) use cases::{cases, failures};
pub(super) use changes::{changed_cases, changed_engines};
pub(super) use overall::{overall, standings};
pub(super) use scaling::scaling;
pub(super) use simulated::simulated;
pub(super) use sweeps::sweeps;
pub(super) use weak::weak;
