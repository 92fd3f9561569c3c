use diptych_assets::Bounds;

use glam::{Affine3A, Vec3};

use super::{Carve, Carving};
use crate::Instance;
use crate::view::Sight;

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
    pub fn gather(&mut self, instances: &[Instance], eye: Vec3, carvers: impl Iterator<Item = (usize, Bounds)>) {
        self.carvers.clear();
        self.carvers.extend(carvers);
        self.may_be_cut.clear();
        self.passed = self.carvers.iter().find_map(|own| match instances[own.0].carving {
            Carving::Cuts(Carve::Portal(own)) if own.holds(eye) => Some((own.placement.inverse(), own.room.max.z)),
            _ => None,
        });
        if !self.is_empty() {
            self.may_be_cut.extend(instances.iter().map(|own| matches!(own.carving, Carving::Cut)));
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
        let is_cut = || self.may_be_cut[instance] && self.carvers.iter().any(|own| own.1.overlap(bounds).is_some());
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
