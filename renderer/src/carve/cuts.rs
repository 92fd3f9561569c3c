use diptych_assets::Bounds;
use diptych_assets::terrain::Terrain;
use glam::Affine3A;

use super::{Carve, Carving};
use crate::landscape::open_snow;
use crate::view::Sight;
use crate::{Carrier, Instance, Scene};

/// What only touches a carving mesh, such as the floor under a door, is not cut.
const TOUCHING: f32 = 1e-3;
/// A box over more of a terrain's triangles is taken to reach them.
const MOST_TRIANGLES: usize = 2048;

fn dips_into(bounds: &Bounds, terrain: &Terrain) -> bool {
    let mut near = terrain.triangles_near(*bounds).enumerate();
    near.any(|(index, own)| index == MOST_TRIANGLES || own.iter().any(|own| own.y > bounds.min.y + TOUCHING))
}

/// Which meshes are being drawn.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Turn {
    /// All but those that carve.
    #[default]
    All,
    Cut,
    Rest,
    Lining(usize),
}

/// Who cuts whom in one frame.
#[derive(Default)]
pub(crate) struct Cuts {
    /// The instance and the box of each part that cuts.
    carvers: Vec<(usize, Bounds)>,
    /// For each instance, whether it may be cut.
    may_be_cut: Vec<bool>,
    /// Into the space of the opening that the eye has gone through, with how far its room reaches past that.
    passed: Option<(Affine3A, f32)>,
    pub(super) turn: Turn,
}

impl Cuts {
    pub fn gather(&mut self, scene: &Scene, carvers: impl Iterator<Item = (usize, Bounds)>) {
        let (instances, eye, is_bare) = (scene.instances, scene.camera.position, open_snow(scene).is_none());
        self.carvers.clear();
        self.carvers.extend(carvers);
        self.may_be_cut.clear();
        self.passed = self.carvers.iter().find_map(|own| match instances[own.0].carving {
            Carving::Cuts(Carve::Portal(own)) if own.holds(eye) => Some((own.placement.inverse(), own.room.max.z)),
            _ => None,
        });
        if !self.is_empty() {
            // A tile's box holds much air.
            let is_reached = |own: &Instance| match own.carrier {
                Some(Carrier::Terrain(terrain)) if is_bare => self.carvers.iter().any(|own| dips_into(&own.1, terrain)),
                _ => true,
            };
            self.may_be_cut.extend(instances.iter().map(|own| matches!(own.carving, Carving::Cut) && is_reached(own)));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.carvers.is_empty()
    }

    /// The box around those in sight.
    pub fn seen_by(&self, sight: &Sight) -> Option<Bounds> {
        Some(self.carvers.iter().map(|own| own.1).filter(|own| sight.sees(own)).collect::<Bounds>())
            .filter(|own| !own.is_empty())
    }

    /// Whether it is the turn of a part of an instance. One that touches no carving mesh is among the rest, and so shows through holes.
    #[inline]
    pub fn admit(&self, instance: usize, bounds: &Bounds) -> bool {
        let carves = || self.carvers.iter().any(|own| own.0 == instance);
        let is_cut = || {
            self.may_be_cut[instance] && self.carvers.iter().any(|own| own.1.grown(-TOUCHING).overlap(bounds).is_some())
        };
        // The wall around the opening would hide the ground outside, and take that with it when it is cut.
        let is_passed = || self.passed.is_some_and(|(inward, reach)| bounds.transformed(&inward).max.z <= reach);
        match self.turn {
            Turn::All => !carves(),
            Turn::Cut => is_cut() && !is_passed(),
            Turn::Rest => !carves() && !is_cut(),
            Turn::Lining(own) => own == instance,
        }
    }
}
