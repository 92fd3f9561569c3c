use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use diptych_assets::generate::Shape;
use diptych_assets::setting::{self, MAX_DISTANCE, SettingError};
use diptych_assets::{Bounds, Model, Transform, rotation_from_degrees};
use diptych_renderer::{Opening, SkyPreset};
use glam::{UVec2, Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::media::{Reader, unread};
use crate::{Actor, Cutting};

/// A room reaches so far past its opening's plane, and stops so far above its sill: the face of a wall is cut, and a floor is not.
const MARGIN: f32 = 0.005;

/// The `[portals.<name>]` table of a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PortalSettings {
    /// The middle of its sill, on the face of the wall, in metres. It faces +z.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// Degrees about x, y and z, as for a model.
    #[schemars(with = "[f32; 3]")]
    pub rotation: Vec3,
    /// The width and the height of its opening, in metres.
    #[schemars(with = "[f32; 2]")]
    pub size: Vec2,
    /// The outline of its opening.
    pub opening: Opening,
    /// The width, the height and the depth of the box behind it, in metres. It can be walked in.
    #[schemars(with = "[f32; 3]")]
    pub room: Vec3,
    /// A closed model in place of the box of `room`, with its origin on the sill.
    pub file: Option<PathBuf>,
    /// The other world, as an equirectangular picture in nits.
    pub map: Option<PathBuf>,
    /// The other world as a scene, seen from its camera at its start, in place of `map`.
    pub scene: Option<PathBuf>,
    /// The other world as a procedural sky, if there is no `map` and no `scene`.
    pub sky: SkyPreset,
    /// The side of its cube map, in texels; absent, a third more than the picture's height.
    pub resolution: Option<u32>,
    /// Turns the other world, in degrees about x, y and z.
    #[schemars(with = "[f32; 3]")]
    pub tilt: Vec3,
    /// From 0, where the other world is infinitely far, to 1, where it is painted on the room's walls.
    pub perspective: f32,
    /// Multiplies its light.
    pub intensity: f32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for PortalSettings {
    fn default() -> Self {
        let (position, rotation, opening, file, map, scene, sky, resolution, tilt) = Default::default();
        let (size, room) = (Vec2::new(1.4, 2.4), Vec3::new(10.0, 6.0, 10.0));
        Self {
            position,
            rotation,
            size,
            opening,
            room,
            file,
            map,
            scene,
            sky,
            resolution,
            tilt,
            perspective: 0.3,
            intensity: 1.0,
            _more: (),
        }
    }
}

impl PortalSettings {
    pub(crate) fn validate(&self) -> Result<(), SettingError> {
        if self.map.is_some() && self.scene.is_some() {
            return Err(SettingError::new("scene", "cannot be given with `map`"));
        }
        setting::point("position", self.position)?;
        setting::each_within("rotation", self.rotation.to_array(), -36_000.0..=36_000.0)?;
        setting::each_within("tilt", self.tilt.to_array(), -36_000.0..=36_000.0)?;
        setting::each_within("size", self.size.to_array(), 0.01..=MAX_DISTANCE)?;
        setting::each_within("room", self.room.to_array(), 0.02..=MAX_DISTANCE)?;
        if self.file.is_none() && self.size.cmpgt(self.room.truncate()).any() {
            return Err(SettingError::new("room", "must be at least as wide and as high as `size`"));
        }
        setting::each_within("resolution", self.resolution, 16..=4096)?;
        setting::within("perspective", self.perspective, 0.0..=1.0)?;
        setting::within("intensity", self.intensity, 0.0..=1e9)
    }

    pub(super) fn side(&self, picture: UVec2) -> u32 {
        self.resolution.unwrap_or((picture.y + picture.y / 3).clamp(16, 2048))
    }

    pub(super) fn transform(&self) -> Transform {
        Transform { translation: self.position, rotation: rotation_from_degrees(self.rotation), scale: Vec3::ONE }
    }

    pub(super) fn room(&self, read: Reader) -> Result<Arc<Model>, SettingError> {
        let Some(path) = &self.file else {
            let mut room = Shape::Box { size: self.room, bevel: 0.0 }.build()?;
            room.nodes[0].rest = Transform::at(Vec3::new(0.0, self.room.y / 2.0 + MARGIN, MARGIN - self.room.z / 2.0));
            return Ok(room.into());
        };
        read(path).map_err(unread("file"))
    }

    /// Carries over all but its room and its other world.
    pub(crate) fn apply(&self, actor: &mut Actor) {
        actor.transform = self.transform();
        if let Some(Cutting::Portal(own)) = &mut actor.cutting {
            (own.size, own.opening, own.tilt) = (self.size, self.opening, rotation_from_degrees(self.tilt));
            (own.perspective, own.intensity) = (self.perspective, self.intensity);
        }
    }
}

/// A warning for each portal that opens into the box of another, whose world would show once the eye is through.
pub(crate) fn shared_rooms(portals: &BTreeMap<String, PortalSettings>) -> impl Iterator<Item = String> {
    let pairs = portals.iter().flat_map(|own| portals.iter().map(move |other| (own, other)));
    let opens_into = |own: &PortalSettings, other: &PortalSettings| {
        let past = own.transform().matrix().transform_point3(Vec3::new(0.0, own.size.y / 2.0, -0.1));
        let room = Bounds::centered(other.room * Vec3::new(0.0, 0.5, -0.5), other.room);
        other.file.is_none() && room.distance(other.transform().matrix().inverse().transform_point3(past)) == 0.0
    };
    pairs.filter(move |(own, other)| own.0 != other.0 && opens_into(own.1, other.1)).map(|((own, _), (other, _))| {
        format!("portal `{own}` opens into the room of `{other}`, whose world may show inside it: make `portals.{other}.room` smaller")
    })
}
