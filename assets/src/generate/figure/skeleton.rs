//! The figure's bones. At rest none is rotated, and the arms hang a little away from the body.

use glam::{Vec3, vec3};

use super::body::Limb;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The figure faces +z, so its left is +x.
    pub fn sign(self) -> f32 {
        if self == Self::Left { 1.0 } else { -1.0 }
    }

    pub fn point(self, x: f32, y: f32, z: f32) -> Vec3 {
        vec3(x * self.sign(), y, z)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Bone {
    Root,
    Hips,
    Spine,
    Chest,
    Neck,
    Head,
    Arm(Side),
    Forearm(Side),
    Hand(Side),
    Thigh(Side),
    Shin(Side),
    Foot(Side),
}

use Bone::*;

impl Bone {
    /// Parents first.
    pub fn all() -> impl Iterator<Item = Self> {
        let limbs =
            Side::BOTH.into_iter().flat_map(|side| [Arm, Forearm, Hand, Thigh, Shin, Foot].map(|bone| bone(side)));
        [Root, Hips, Spine, Chest, Neck, Head].into_iter().chain(limbs)
    }

    pub fn index(self) -> usize {
        Self::all().take_while(|&bone| bone != self).count()
    }

    /// Its name, its parent and where it starts.
    fn describe(self) -> (&'static str, Option<Self>, Vec3) {
        match self {
            Root => ("root", None, Vec3::ZERO),
            Hips => ("hips", Some(Root), vec3(0.0, 0.95, 0.0)),
            Spine => ("spine", Some(Hips), vec3(0.0, 1.07, 0.0)),
            Chest => ("chest", Some(Spine), vec3(0.0, 1.24, 0.0)),
            Neck => ("neck", Some(Chest), vec3(0.0, 1.47, -0.015)),
            Head => ("head", Some(Neck), vec3(0.0, 1.56, 0.0)),
            Arm(side) => ("arm", Some(Chest), side.point(0.18, 1.41, -0.01)),
            Forearm(side) => ("forearm", Some(Arm(side)), side.point(0.32, 1.165, -0.025)),
            Hand(side) => ("hand", Some(Forearm(side)), side.point(0.44, 0.945, 0.0)),
            Thigh(side) => ("thigh", Some(Hips), side.point(0.09, 0.92, 0.0)),
            Shin(side) => ("shin", Some(Thigh(side)), side.point(0.115, 0.5, 0.01)),
            Foot(side) => ("foot", Some(Shin(side)), side.point(0.125, 0.08, -0.02)),
        }
    }

    pub fn name(self) -> String {
        let suffix = match self.position().x {
            0.0 => "",
            0.0.. => "_left",
            _ => "_right",
        };
        format!("{}{suffix}", self.describe().0)
    }

    pub fn parent(self) -> Option<Self> {
        self.describe().1
    }

    pub fn position(self) -> Vec3 {
        self.describe().2
    }

    /// The rough volume that it moves.
    pub fn flesh(self) -> Option<Limb> {
        let (start, end, radius) = match self {
            Root => return None,
            Hips => (vec3(-0.04, 0.98, 0.0), vec3(0.04, 0.98, 0.0), 0.11),
            Spine => (vec3(-0.04, 1.14, 0.0), vec3(0.04, 1.14, 0.0), 0.11),
            Chest => (vec3(-0.05, 1.33, 0.0), vec3(0.05, 1.33, 0.0), 0.125),
            Neck => (self.position(), Head.position(), 0.045),
            Head => (vec3(0.0, 1.62, 0.02), vec3(0.0, 1.66, 0.0), 0.1),
            Arm(side) => (self.position(), Forearm(side).position(), 0.05),
            Forearm(side) => (self.position(), Hand(side).position(), 0.045),
            Hand(side) => (side.point(0.45, 0.925, 0.0), side.point(0.5, 0.8, 0.01), 0.04),
            Thigh(side) => (side.point(0.1, 0.84, 0.0), Shin(side).position(), 0.07),
            Shin(side) => (self.position(), Foot(side).position() + Vec3::Y * 0.04, 0.06),
            Foot(side) => (side.point(0.125, 0.04, -0.03), side.point(0.135, 0.02, 0.15), 0.06),
        };
        Some(Limb::new(start, radius, end, radius))
    }
}
