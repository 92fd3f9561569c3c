//! Local winds and indoor volumes, as `air.wesl` reads them.

use diptych_assets::setting::{self, SettingError};
use diptych_assets::{Bounds, choice};
use glam::{Affine3A, Quat, Vec3, Vec4};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::binned::Item;
use crate::situation::{lengths, refuse_unused};
use crate::spawned::Lifetime;
use crate::{Attach, Region};

const _: () = assert!(size_of::<Item>() == 80);
/// The flow that an indoor volume is packed with.
const INDOORS: f32 = 3.0;

choice! {
    /// Where an emitter works.
    #[derive(Default)]
    pub enum EmitterShape {
        /// A box of a `size`, turned by a `rotation`.
        Box = "box",
        /// A sphere of a `radius`.
        #[default]
        Sphere = "sphere",
        /// A cylinder of a `radius` and a `length`, along its direction.
        Cylinder = "cylinder",
        /// A cone of a `radius` and a `length`, widening along its direction from a tip at its position.
        Cone = "cone",
    }
}

choice! {
    /// How an emitter moves the air.
    #[derive(Default)]
    pub enum Flow {
        /// Along its direction.
        #[default]
        Blow = "blow",
        /// Around its direction: anticlockwise, seen from where that points.
        Swirl = "swirl",
        /// Away from its middle, a cylinder's axis or a cone's tip.
        Radiate = "radiate",
    }
}

/// A local wind, and the `[wind.emitters.<name>]` table of a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Emitter {
    /// Where it works.
    pub shape: EmitterShape,
    /// How it moves the air.
    pub flow: Flow,
    /// Its middle, or a cone's tip, in metres.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// The way that it blows, or its axis; absent, +x if it blows and else +y.
    #[schemars(with = "Option<[f32; 3]>")]
    pub direction: Option<Vec3>,
    /// The speed of its air, in metres a second. A negative one reverses the flow.
    pub speed: f32,
    /// The radius of a round shape, in metres; absent, 4.
    pub radius: Option<f32>,
    /// The length of a cylinder or a cone, in metres; absent, 10.
    pub length: Option<f32>,
    /// The size of a box, in metres; absent, 8 along each axis.
    #[schemars(with = "Option<[f32; 3]>")]
    pub size: Option<Vec3>,
    /// How a box is turned, in degrees about x, y and z.
    #[schemars(with = "Option<[f32; 3]>")]
    pub rotation: Option<Vec3>,
    /// The outer share of it over which it weakens, from 0 to 1.
    pub falloff: f32,
    /// The second at which it begins.
    pub start: f32,
    /// The seconds that it lasts, fading over the last third; absent, for ever.
    pub life: Option<f32>,
    /// The bone that carries it, from which its position and direction then count.
    pub attach: Option<Attach>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Emitter {
    fn default() -> Self {
        let (shape, flow, position, direction, radius, length, size, rotation, start, life, attach) =
            Default::default();
        Self {
            shape,
            flow,
            position,
            direction,
            speed: 10.0,
            radius,
            length,
            size,
            rotation,
            falloff: 0.5,
            start,
            life,
            attach,
            _more: (),
        }
    }
}

impl Emitter {
    fn region(&self) -> Region {
        let (size, rotation) = (self.size.unwrap_or(Vec3::splat(8.0)), self.rotation.unwrap_or_default());
        Region { position: self.position, size, rotation }
    }

    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first setting that is out of range or means nothing for its shape, or `direction` if it points
    /// nowhere.
    pub fn validate(&self) -> Result<(), SettingError> {
        self.region().validate()?;
        if self.direction.is_some_and(|own| own.try_normalize().is_none()) {
            return Err(SettingError::new("direction", "points nowhere"));
        }
        setting::within("speed", self.speed, -100.0..=100.0)?;
        lengths("radius", self.radius)?;
        lengths("length", self.length)?;
        setting::within("falloff", self.falloff, 0.0..=1.0)?;
        Lifetime::validate(self.start, self.life)?;
        let (is_box, is_sphere) = (self.shape == EmitterShape::Box, self.shape == EmitterShape::Sphere);
        let unused = [
            ("size", self.size.is_some() && !is_box),
            ("rotation", self.rotation.is_some() && !is_box),
            ("radius", self.radius.is_some() && is_box),
            ("length", self.length.is_some() && (is_box || is_sphere)),
        ];
        refuse_unused(self.shape.word(), &unused)
    }

    pub(super) fn packed(&self, holder: Affine3A) -> Item {
        let direction = self.direction.unwrap_or(if self.flow == Flow::Blow { Vec3::X } else { Vec3::Y });
        let direction = holder.transform_vector3(direction).normalize();
        let (radius, length, region) = (self.radius.unwrap_or(4.0), self.length.unwrap_or(10.0), self.region());
        let (turn, half_size) = match self.shape {
            EmitterShape::Box => (Quat::from_mat3a(&holder.matrix3) * region.turn(), region.size / 2.0),
            EmitterShape::Sphere => (Quat::IDENTITY, Vec3::splat(radius)),
            _ => (Quat::from_rotation_arc(Vec3::Y, direction), Vec3::new(radius, length / 2.0, radius)),
        };
        let past_tip = if self.shape == EmitterShape::Cone { direction * half_size.y } else { Vec3::ZERO };
        [
            (holder.transform_point3(self.position) + past_tip).extend(self.shape as u8 as f32),
            turn.into(),
            half_size.extend(self.falloff.max(1e-3).recip()),
            direction.extend(self.speed),
            Vec4::new(self.flow as u8 as f32, 1.0, 0.0, 0.0),
        ]
    }
}

pub fn indoors(region: &Region) -> Item {
    [region.position.extend(0.0), region.turn().into(), (region.size / 2.0).extend(0.0), Vec4::ZERO, Vec4::X * INDOORS]
}

/// An item at a strength, with the box that it is found from.
pub fn listed(mut item: Item, strength: f32, margin: f32) -> (Bounds, Item) {
    item[4].y = strength;
    let placed = Affine3A::from_rotation_translation(Quat::from_vec4(item[1]), item[0].truncate());
    (Bounds::centered(Vec3::ZERO, 2.0 * item[2].truncate()).transformed(&placed).grown(margin), item)
}
