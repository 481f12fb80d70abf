//! The northern or the southern parts of a task's halves, in the form in which they are paired.

use std::ops::Range;

use searchbench_kit::cpu::{Isa, here};

use super::diagonals::{Diagonals, Layout, flip};
use super::key::{Key, Packer};
use super::plan::{Side, Task};
use super::quarters::Quarters;

/// This many spare words follow the last part, so that whole vectors can be read.
const SPARE: usize = 16;

/// Parts in groups. A northern and a southern part make a half if they are in the same group and
/// their `seams` are disjoint. Its key is the union of their `keys`.
#[derive(Default)]
pub(super) struct Parts<K> {
    pub(super) seams: Vec<K>,
    pub(super) keys: Vec<K>,
    /// Where each group starts, and where the last ends.
    starts: Vec<u32>,
}

impl<K: Key> Parts<K> {
    /// How many parts the groups before `group` have.
    pub(super) fn before(&self, group: usize) -> u32 {
        self.starts[group]
    }

    #[inline(always)]
    pub(super) fn group(&self, group: usize) -> Range<usize> {
        self.starts[group] as usize..self.starts[group + 1] as usize
    }

    /// Replaces the parts with `placements`, whose groups have these `starts`.
    pub(super) fn set(
        &mut self,
        isa: impl Isa,
        (placements, starts): (&[Diagonals], &[u32]),
        form: Form,
    ) {
        starts.clone_into(&mut self.starts);
        if self.keys.len() < placements.len() + SPARE {
            self.seams.resize(placements.len() + SPARE, K::default());
            self.keys.resize(placements.len() + SPARE, K::default());
        }
        let Form {
            layout,
            side,
            seam,
            key,
        } = form;
        let parts = self.seams.iter_mut().zip(&mut self.keys).zip(placements);
        isa.enter_at(
            here!(),
            #[inline(always)]
            move || {
                for ((own_seam, own_key), &placement) in parts {
                    let west = match side {
                        Side::West => placement,
                        Side::East => layout.mirror(placement),
                    };
                    (*own_seam, *own_key) = (seam.pack(placement), key.pack(west));
                }
            },
        );
    }
}

/// How the placements of one side of a task become parts.
#[derive(Clone, Copy)]
pub(super) struct Form {
    layout: Layout,
    side: Side,
    seam: Packer,
    key: Packer,
}

impl Form {
    /// The board is upside down, so that the table of quarters serves for the south as it stands.
    pub(super) fn new(quarters: &Quarters, task: Task, side: Side) -> Self {
        let layout = quarters.layout();
        // Both sides have made room for the middle queen, and must not clash over it.
        let middle_queen = flip(task.middle.queen(layout));
        Self {
            layout,
            side,
            seam: Packer::within_half(layout),
            key: Packer::between_halves(layout, task.south, task.north).without(middle_queen),
        }
    }
}
