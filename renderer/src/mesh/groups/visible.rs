//! Potentially visible sets: for a cell of space, the patches that no one wall hides from all of it.

use diptych_assets::Bounds;
use glam::{IVec3, Vec3};
use rayon::prelude::*;

use super::Groups;
use super::occluders::Outlook;
use crate::culling::Umbra;
use crate::mesh::Models;
use crate::mesh::levels::Gauge;
use crate::view::{Sight, View};

/// So many cells are remembered.
const MOST_CELLS: usize = 256;
const MOST_WALLS: usize = 48;
/// Cells are flat, since one that reaches the ground sees under every wall.
const SHAPE: Vec3 = Vec3::new(1.0, 0.25, 1.0);
/// No wall counts that comes nearer than this share of a side, since the near plane could cut it.
const CLEARANCE: f32 = 0.25;

/// Each set is found when the eye first enters its cell.
#[derive(Default)]
pub struct Cells {
    /// The side and the gauge, but for its eye, that they were found with.
    terms: (f32, Gauge),
    places: Vec<Option<IVec3>>,
    /// Those of all places, one after another.
    sets: Vec<u8>,
    /// The next to be replaced.
    oldest: usize,
    current: Option<std::ops::Range<usize>>,
    /// Sets wait for a frame in which the scenery has not just changed again.
    changes: u32,
    is_changed: bool,
    umbras: Vec<Umbra>,
}

impl Cells {
    pub fn forget(&mut self) {
        self.places.clear();
        (self.current, self.is_changed) = (None, true);
    }

    pub fn current(&self) -> Option<&[u8]> {
        self.current.clone().map(|own| &self.sets[own])
    }
}

impl Groups {
    /// Finds the set that holds for a view, if any does. With a side of 0 there is none.
    pub(in crate::mesh) fn enter_cell(&mut self, models: &Models, view: &View, gauge: &Gauge, side: f32) {
        let (mut cells, mut occluders) = (std::mem::take(&mut self.cells), std::mem::take(&mut self.occluders));
        let mut terms = (side, *gauge);
        terms.1.eye = Vec3::ZERO;
        if side > 0.0 && std::mem::replace(&mut cells.terms, terms) != terms {
            cells.forget();
        }
        cells.changes = if std::mem::take(&mut cells.is_changed) { cells.changes.saturating_add(1) } else { 0 };
        let is_clear =
            view.perspective > 0.0 && view.near * (view.forward + view.right + view.up).length() < CLEARANCE * side;
        let (size, length) = (side * SHAPE, self.roster.fours.len());
        let place = (gauge.eye / size).floor().as_ivec3();
        let cell = Bounds::centered((place.as_vec3() + 0.5) * size, size * 1.001);
        cells.current = (is_clear
            && cells.changes < 2
            && cell.distance(gauge.eye) == 0.0
            && !self.roster.walled.is_empty())
        .then(|| {
            if let Some(known) = cells.places.iter().position(|&own| own == Some(place)) {
                return known * length..(known + 1) * length;
            }
            terms.1.eye = cell.center();
            let outlook =
                Outlook { gauge: &terms.1, sight: &Sight::ALL, slack: side, wants_restless: false, most: MOST_WALLS };
            self.find_occluders(models, &outlook, &mut occluders);
            cells.umbras.clear();
            cells.umbras.reserve(MOST_WALLS);
            cells.umbras.extend(occluders.0.iter().filter_map(|own| Umbra::of(&own.2, &cell, CLEARANCE * side)));
            cells.places.resize(MOST_CELLS, None);
            cells.sets.resize(MOST_CELLS * length, 0);
            let own = cells.oldest * length..(cells.oldest + 1) * length;
            (cells.places[cells.oldest], cells.oldest) = (Some(place), (cells.oldest + 1) % MOST_CELLS);
            let all = cells.sets[own.clone()].par_iter_mut().zip(&self.roster.fours);
            all.with_min_len(if cells.umbras.is_empty() { usize::MAX } else { 256 }).for_each(|(bits, four)| {
                *bits = !cells
                    .umbras
                    .iter()
                    .fold(0, |hidden, own| if hidden == 15 { hidden } else { hidden | four.against(&own.0)[1] })
                    as u8;
            });
            own
        });
        (self.cells, self.occluders) = (cells, occluders);
    }
}
