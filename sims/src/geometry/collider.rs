//! Simple shapes that move at every step.

use diptych_assets::setting::SettingError;
use diptych_assets::{Bounds, Capsule, choice};
use glam::{Affine3A, Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::binned::Item;
use crate::situation::{lengths, refuse_unused};
use crate::{Attach, Body, Region, STEP, Situation};

/// A box with rounded edges, of which spheres and capsules are special cases.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Collider {
    /// Its middle, in metres.
    pub center: Vec3,
    /// How it is turned.
    pub rotation: Quat,
    /// Half of the size of the box inside the rounding, in metres.
    pub half_size: Vec3,
    /// How far the rounding reaches past the box, in metres.
    pub radius: f32,
    /// The velocity of its middle, in metres a second.
    pub velocity: Vec3,
    /// The axis that it spins about, as long as its radians a second.
    pub spin: Vec3,
    #[doc(hidden)]
    pub _more: (),
}

impl Collider {
    /// A sphere at rest. Its middle and its radius are in metres.
    pub fn sphere(center: Vec3, radius: f32) -> Self {
        Self { center, radius, ..Self::default() }
    }

    /// A capsule at rest.
    pub fn capsule(Capsule { ends: [start, end], radius }: Capsule) -> Self {
        let (axis, length) = (end - start).normalize_and_length();
        let rotation = Quat::from_rotation_arc(Vec3::Y, axis);
        Self { rotation, half_size: Vec3::Y * length / 2.0, ..Self::sphere(start.midpoint(end), radius) }
    }

    /// A box at rest. Its middle and its whole size are in metres.
    pub fn cuboid(center: Vec3, rotation: Quat, size: Vec3) -> Self {
        Self { center, rotation, half_size: size / 2.0, ..Self::default() }
    }

    /// This collider, moving as it must have if it was at `before` one step ago.
    pub fn moved_from(self, before: &Self) -> Self {
        let turn = self.rotation * before.rotation.inverse();
        let spin = (if turn.w < 0.0 { -turn } else { turn }).to_scaled_axis() / STEP;
        Self { velocity: (self.center - before.center) / STEP, spin, ..self }
    }

    /// The box around it.
    pub fn bounds(&self) -> Bounds {
        let placed = Affine3A::from_rotation_translation(self.rotation, self.center);
        Bounds::centered(Vec3::ZERO, 2.0 * self.half_size.abs()).transformed(&placed).grown(self.radius.max(0.0))
    }

    pub(super) fn packed(&self) -> Item {
        let [half_size, velocity, spin] = [self.half_size.abs(), self.velocity, self.spin].map(|own| own.extend(0.0));
        [self.center.extend(self.radius.max(0.0)), self.rotation.normalize().into(), half_size, velocity, spin]
    }
}

impl From<&Body> for Collider {
    fn from(Body { capsule, velocities: [start, end] }: &Body) -> Self {
        let axis = capsule.ends[1] - capsule.ends[0];
        let spin = axis.cross(end - start) / axis.length_squared().max(1e-12);
        Self { velocity: start.midpoint(*end), spin, ..Self::capsule(*capsule) }
    }
}

choice! {
    /// The shape of a collider.
    #[derive(Default)]
    pub enum ColliderShape {
        /// A sphere of a `radius`.
        #[default]
        Sphere = "sphere",
        /// A capsule of a `radius` and a `length`, along its y axis.
        Capsule = "capsule",
        /// A box of a `size`.
        Box = "box",
    }
}

/// A shape that blocks particles and wind, and the `[geometry.colliders.<name>]` table of a scene.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ColliderSettings {
    /// Its shape.
    pub shape: ColliderShape,
    /// Its middle, in metres.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// Degrees about x, y and z, as for a model.
    #[schemars(with = "[f32; 3]")]
    pub rotation: Vec3,
    /// The radius of a sphere or a capsule, in metres; absent, 0.5.
    pub radius: Option<f32>,
    /// The metres between the middles of a capsule's ends, along its y axis; absent, 1.
    pub length: Option<f32>,
    /// The size of a box, in metres; absent, 1 along each axis.
    #[schemars(with = "Option<[f32; 3]>")]
    pub size: Option<Vec3>,
    /// The bone that carries it, from which its position and rotation then count.
    pub attach: Option<Attach>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl ColliderSettings {
    fn region(&self) -> Region {
        Region { position: self.position, size: self.size.unwrap_or(Vec3::ONE), rotation: self.rotation }
    }

    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first setting that is out of range, or that means nothing for its shape.
    pub fn validate(&self) -> Result<(), SettingError> {
        self.region().validate()?;
        lengths("radius", self.radius)?;
        lengths("length", self.length)?;
        let (is_box, is_capsule) = (self.shape == ColliderShape::Box, self.shape == ColliderShape::Capsule);
        let unused = [
            ("size", self.size.is_some() && !is_box),
            ("radius", self.radius.is_some() && is_box),
            ("length", self.length.is_some() && !is_capsule),
        ];
        refuse_unused(self.shape.word(), &unused)
    }

    pub(super) fn placed(&self, situation: &Situation) -> Option<Collider> {
        let (holder, region) = (situation.holder(self.attach.as_ref())?, self.region());
        let (size, radius) = match self.shape {
            ColliderShape::Sphere => (Vec3::ZERO, self.radius.unwrap_or(0.5)),
            ColliderShape::Capsule => (Vec3::Y * self.length.unwrap_or(1.0), self.radius.unwrap_or(0.5)),
            ColliderShape::Box => (region.size, 0.0),
        };
        let rotation = Quat::from_mat3a(&holder.matrix3) * region.turn();
        Some(Collider { radius, ..Collider::cuboid(holder.transform_point3(self.position), rotation, size) })
    }
}
