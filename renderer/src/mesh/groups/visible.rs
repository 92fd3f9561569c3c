//! Potentially visible sets: for a cell of space, the patches that walls do not hide from all of it.

use std::ops::Range;

use diptych_assets::Bounds;
use glam::{IVec3, Vec3};
use rayon::prelude::*;

use super::Groups;
use super::occluders::Outlook;
use super::roster::{Entry, Four, Roster};
use crate::culling::Umbra;
use crate::mesh::Models;
use crate::mesh::levels::Gauge;
use crate::view::{Sight, View};

/// So many cells are remembered.
const MOST_CELLS: usize = 256;
const MOST_WALLS: usize = u64::BITS as usize;
/// Cells are flat, since one that reaches the ground sees under every wall.
const SHAPE: Vec3 = Vec3::new(1.0, 0.25, 1.0);
/// No wall counts that comes nearer than this share of a side, since the near plane could cut it.
const CLEARANCE: f32 = 0.25;
/// A frame adds so many fours of patches to a set, so that entering a cell holds up none.
const FOURS_A_FRAME: usize = 512;

/// Each set is begun when the eye first enters its cell.
#[derive(Default)]
pub struct Cells {
    /// The side and the gauge, but for its eye, that they were found with.
    terms: (f32, Gauge),
    /// Each with the number of fours that have been tested. The rest count as visible.
    places: Vec<Option<(IVec3, usize)>>,
    /// Those of all places, one after another.
    sets: Vec<u8>,
    /// The next to be replaced.
    oldest: usize,
    current: Option<Range<usize>>,
    /// Sets wait for a frame in which the scenery has not just changed again.
    changes: u32,
    is_changed: bool,
    /// From the place that was last worked on.
    umbras: Vec<Umbra>,
    umbras_place: Option<IVec3>,
}

impl Cells {
    pub fn forget(&mut self) {
        self.places.clear();
        (self.current, self.umbras_place, self.is_changed) = (None, None, true);
    }

    pub fn current(&self) -> Option<&[u8]> {
        self.current.clone().map(|own| &self.sets[own])
    }

    /// Makes a place's set the current one, and returns its index.
    fn enter(&mut self, place: IVec3, length: usize) -> usize {
        self.places.resize(MOST_CELLS, None);
        self.sets.resize(MOST_CELLS * length, 0);
        let known = self.places.iter().position(|own| own.is_some_and(|own| own.0 == place));
        let index = known.unwrap_or(self.oldest);
        if known.is_none() {
            (self.places[index], self.oldest) = (Some((place, 0)), (index + 1) % MOST_CELLS);
            self.sets[index * length..][..length].fill(u8::MAX);
        }
        self.current = Some(index * length..(index + 1) * length);
        index
    }

    fn test_more(&mut self, index: usize, roster: &Roster) {
        let (Some((_, tested)), length) = (&mut self.places[index], roster.fours.len()) else { return };
        let own = *tested..length.min(*tested + FOURS_A_FRAME);
        *tested = own.end;
        let all = self.sets[index * length..][own.clone()].par_iter_mut().zip(own);
        all.with_min_len(if self.umbras.is_empty() { usize::MAX } else { 64 })
            .for_each(|(bits, at)| *bits = !hidden(&self.umbras, &roster.fours[at], &roster.entries[4 * at..]));
    }
}

impl Groups {
    /// Finds the set that holds for a view, if any does. With a side of 0 there is none.
    pub(in crate::mesh) fn enter_cell(&mut self, models: &Models, view: &View, gauge: &Gauge, side: f32) {
        let (cells, mut terms) = (&mut self.cells, (side, *gauge));
        terms.1.eye = Vec3::ZERO;
        if side > 0.0 && std::mem::replace(&mut cells.terms, terms) != terms {
            cells.forget();
        }
        cells.changes = if std::mem::take(&mut cells.is_changed) { cells.changes.saturating_add(1) } else { 0 };
        cells.current = None;
        let is_clear =
            view.perspective > 0.0 && view.near * (view.forward + view.right + view.up).length() < CLEARANCE * side;
        let (size, length) = (side * SHAPE, self.roster.fours.len());
        let place = (gauge.eye / size).floor().as_ivec3();
        let cell = Bounds::centered((place.as_vec3() + 0.5) * size, size * 1.001);
        if !(is_clear && cells.changes < 2 && cell.distance(gauge.eye) == 0.0) || self.roster.walled.is_empty() {
            return;
        }
        let index = cells.enter(place, length);
        if cells.places[index] == Some((place, length)) {
            return;
        }
        if cells.umbras_place.replace(place) != Some(place) {
            terms.1.eye = cell.center();
            let outlook =
                Outlook { gauge: &terms.1, sight: &Sight::ALL, slack: side, wants_restless: false, most: MOST_WALLS };
            let mut occluders = std::mem::take(&mut self.occluders);
            self.find_occluders(models, &outlook, &mut occluders);
            self.cells.umbras.clear();
            self.cells.umbras.reserve(MOST_WALLS);
            self.cells.umbras.extend(occluders.0.iter().filter_map(|own| Umbra::of(&own.2, &cell, CLEARANCE * side)));
            self.occluders = occluders;
        }
        self.cells.test_more(index, &self.roster);
    }
}

/// A bit for each of four patches that umbras hide.
fn hidden(umbras: &[Umbra], four: &Four, entries: &[Entry]) -> u8 {
    let (mut hidden, mut touching) = (0, [0; 4]);
    for (index, own) in umbras.iter().enumerate() {
        let [touches, holds] = four.against(&own.0);
        hidden |= holds as u8;
        if hidden == 15 {
            return hidden;
        }
        (0..4).for_each(|lane| touching[lane] |= u64::from(touches >> lane & 1) << index);
    }
    entries.iter().take(4).enumerate().fold(hidden, |hidden, (lane, own)| {
        hidden | u8::from(hidden >> lane & 1 == 0 && Umbra::cover(umbras, touching[lane], &own.bounds)) << lane
    })
}
