//! The fighters' bones, in centimetres. At rest none is rotated, and the limbs are straight and spread.

use glam::{Affine3A, Quat, Vec3, vec3};

use super::Build;
use crate::generate::figure::Side;

/// `Shoulder`, `Elbow`, `Wrist`, `Hip` and `Knee` turn half as far as their joints, which keeps the flesh there full.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bone {
    Root,
    Hips,
    Spine,
    Chest,
    Neck,
    Head,
    Clavicle(Side),
    Shoulder(Side),
    Arm(Side),
    Elbow(Side),
    Forearm(Side),
    Wrist(Side),
    Hand(Side),
    Hip(Side),
    Thigh(Side),
    Knee(Side),
    Shin(Side),
    Foot(Side),
    Toe(Side),
}

use Bone::*;

const TRUNK: [Bone; 6] = [Root, Hips, Spine, Chest, Neck, Head];
const PAIRED: [fn(Side) -> Bone; 13] =
    [Clavicle, Shoulder, Arm, Elbow, Forearm, Wrist, Hand, Hip, Thigh, Knee, Shin, Foot, Toe];

impl Bone {
    pub const COUNT: usize = TRUNK.len() + 2 * PAIRED.len();

    /// Parents first.
    pub fn all() -> impl Iterator<Item = Self> {
        TRUNK.into_iter().chain(Side::BOTH.into_iter().flat_map(|side| PAIRED.map(|bone| bone(side))))
    }

    pub fn index(self) -> usize {
        Self::all().take_while(|&bone| bone != self).count()
    }

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase().replace('(', "_").replace(')', "")
    }

    pub fn parent(self) -> Option<Self> {
        Some(match self {
            Root => return None,
            Hips => Root,
            Spine | Hip(_) | Thigh(_) => Hips,
            Chest => Spine,
            Neck | Clavicle(_) => Chest,
            Head => Neck,
            Shoulder(side) | Arm(side) => Clavicle(side),
            Elbow(side) | Forearm(side) => Arm(side),
            Wrist(side) | Hand(side) => Forearm(side),
            Knee(side) | Shin(side) => Thigh(side),
            Foot(side) => Shin(side),
            Toe(side) => Foot(side),
        })
    }
}

/// A chain of bones that swings freely: hair, or the end of a belt.
pub struct Tail {
    pub name: &'static str,
    pub parent: Bone,
    /// Where each of its bones starts, and then its tip.
    pub points: Vec<Vec3>,
    /// How strongly it keeps its shape, per second squared.
    pub stiffness: f32,
}

/// One fighter's proportions. Points are those of the left side.
pub struct Rig {
    pub build: Build,
    /// Multiplies lengths that are given for the grappler.
    pub size: f32,
    pub shoulder: Vec3,
    pub upper_arm: f32,
    pub forearm: f32,
    pub hip: Vec3,
    /// The length of the thigh, and of the shin.
    pub leg_bone: f32,
}

impl Rig {
    pub fn of(build: Build) -> Self {
        let (size, shoulder, upper_arm, forearm, hip, leg_bone) = match build {
            Build::Grappler => (1.0, vec3(21.0, 146.5, -1.5), 30.0, 27.0, vec3(10.0, 94.0, 0.0), 43.3),
            _ => (0.86, vec3(15.2, 135.5, -1.5), 27.0, 24.0, vec3(8.5, 90.0, 0.0), 41.8),
        };
        Self { build, size, shoulder, upper_arm, forearm, hip, leg_bone }
    }

    /// Its origin is in the middle of the skull, level with the eyes.
    pub fn head(&self) -> Affine3A {
        let (scale, at) = self.build.pick((1.03, vec3(0.0, 167.2, 1.8)), (0.98, vec3(0.0, 155.4, 0.6)));
        Affine3A::from_scale_rotation_translation(Vec3::splat(scale), Quat::IDENTITY, at)
    }

    /// The left arm hangs down its y axis from the shoulder, with the back of the hand toward +x.
    pub fn arm(&self) -> Affine3A {
        Affine3A::from_rotation_translation(Quat::from_rotation_z(0.8), self.shoulder)
    }

    /// The same from the wrist.
    pub fn hand(&self) -> Affine3A {
        let scale = Affine3A::from_scale(Vec3::splat(self.build.pick(1.14, 0.88)));
        self.arm() * Affine3A::from_translation(Vec3::NEG_Y * (self.upper_arm + self.forearm)) * scale
    }

    /// The left leg hangs down its y axis from the hip.
    pub fn leg(&self) -> Affine3A {
        Affine3A::from_rotation_translation(Quat::from_rotation_z(0.15), self.hip)
    }

    /// Its origin is on the ground, under the left ankle.
    pub fn foot(&self) -> Affine3A {
        let under = self.position(Foot(Side::Left)).with_y(0.0);
        Affine3A::from_scale_rotation_translation(Vec3::splat(self.size), Quat::IDENTITY, under)
    }

    pub fn position(&self, bone: Bone) -> Vec3 {
        let down = |frame: Affine3A, length: f32| frame.transform_point3(Vec3::NEG_Y * length);
        let (side, point) = match bone {
            Root => return Vec3::ZERO,
            Hips => return vec3(0.0, self.hip.y + 4.0, 0.0),
            Spine => return vec3(0.0, self.hip.y + 16.0 * self.size, -1.5),
            Chest => return vec3(0.0, self.hip.y + 31.0 * self.size, -2.0),
            Neck => return vec3(0.0, self.shoulder.y + 6.0, -2.5),
            Head => return self.head().transform_point3(vec3(0.0, -5.0, -1.8)),
            Clavicle(side) => (side, vec3(3.0, self.shoulder.y, 0.0)),
            Shoulder(side) | Arm(side) => (side, self.shoulder),
            Elbow(side) | Forearm(side) => (side, down(self.arm(), self.upper_arm)),
            Wrist(side) | Hand(side) => (side, down(self.hand(), 0.0)),
            Hip(side) | Thigh(side) => (side, self.hip),
            Knee(side) | Shin(side) => (side, down(self.leg(), self.leg_bone)),
            Foot(side) => (side, down(self.leg(), 2.0 * self.leg_bone)),
            Toe(side) => (side, self.foot().transform_point3(vec3(0.0, 1.5, 13.5))),
        };
        side.point(point.x, point.y, point.z)
    }
}
