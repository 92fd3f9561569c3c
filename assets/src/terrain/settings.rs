use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Landform, LayerSettings, MAX_LAYERS};
use crate::setting::{self, MAX_DISTANCE, SettingError};
use crate::{Bounds, Field, HeightField};

const MOST_POINTS: u32 = 8193;

/// A terrain, and the `[terrains.<name>]` table of a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TerrainSettings {
    /// A 16-bit PNG, an EXR or a NumPy array whose first channel is the height, with its top toward -z.
    pub map: Option<PathBuf>,
    /// What makes its heights, in place of a map.
    pub noise: Option<Landform>,
    /// Its middle in metres, at the height of a value of 0.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// In metres: its length along x and z, and between them the height of a value of 1.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// The number of heights along its longer side, up to 8193; absent, those of its map, or 513.
    pub points: Option<u32>,
    /// A picture that is light where there is no ground.
    pub holes: Option<PathBuf>,
    /// A level of detail serves out to so many of its own cells from the eye, from 80 to 1024.
    pub detail: f32,
    /// Whether it blocks light.
    pub shadow: bool,
    /// What covers it; absent, turf, with rock where it is steep.
    pub layers: BTreeMap<String, LayerSettings>,
    /// Pieces that can be taken out.
    pub patches: BTreeMap<String, Patch>,
    /// Where another surface holds than the layer's.
    pub volumes: BTreeMap<String, SurfaceVolume>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for TerrainSettings {
    fn default() -> Self {
        let (map, noise, position, points, holes, layers, patches, volumes) = Default::default();
        let size = Vec3::new(500.0, 80.0, 500.0);
        Self {
            map,
            noise,
            position,
            size,
            points,
            holes,
            detail: 96.0,
            shadow: true,
            layers,
            patches,
            volumes,
            _more: (),
        }
    }
}

/// What ground is to game code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Surface {
    /// To choose a footstep's sound by, say; absent, that of its layer.
    pub name: String,
    /// Its coefficient of friction.
    pub friction: f32,
    /// The share of its speed that a body keeps as it bounces, from 0 to 1.
    pub bounce: f32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Surface {
    fn default() -> Self {
        Self { name: String::new(), friction: 0.6, bounce: 0.0, _more: () }
    }
}

impl Surface {
    pub(super) fn validate(&self) -> Result<(), SettingError> {
        let checked = setting::within("friction", self.friction, 0.0..=10.0);
        checked.and(setting::within("bounce", self.bounce, 0.0..=1.0)).map_err(|error| error.under(&["surface"]))
    }
}

/// A rectangle of a terrain. It has the cells whose middles it covers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Patch {
    /// The x and z of its middle in the world, in metres.
    #[schemars(with = "[f32; 2]")]
    pub position: Vec2,
    /// Its length along its own x and z, in metres.
    #[schemars(with = "[f32; 2]")]
    pub size: Vec2,
    /// Degrees about the y axis.
    #[serde(default)]
    pub turn: f32,
    /// Whether it is out.
    #[serde(default)]
    pub removed: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Patch {
    pub(super) fn holds(&self, place: Vec2) -> bool {
        Vec2::from_angle(self.turn.to_radians()).rotate(place - self.position).abs().cmple(self.size / 2.0).all()
    }

    pub(super) fn validate(&self) -> Result<(), SettingError> {
        setting::point("position", self.position.extend(0.0))?;
        setting::each_within("size", self.size.to_array(), 1e-3..=MAX_DISTANCE)?;
        setting::within("turn", self.turn, -36_000.0..=36_000.0)
    }
}

/// An upright box in which the ground has one surface, whatever its layers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SurfaceVolume {
    /// Its middle in the world, in metres.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// Its length along each of its axes, in metres.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// Degrees about the y axis.
    #[serde(default)]
    pub turn: f32,
    /// What the ground is in it.
    pub surface: Surface,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl SurfaceVolume {
    fn outline(&self) -> Patch {
        Patch { position: self.position.xz(), size: self.size.xz(), turn: self.turn, removed: false, _more: () }
    }

    pub(super) fn holds(&self, point: Vec3) -> bool {
        (point.y - self.position.y).abs() <= self.size.y / 2.0 && self.outline().holds(point.xz())
    }

    fn validate(&self) -> Result<(), SettingError> {
        setting::point("position", self.position)?;
        setting::within("size", self.size.y, 1e-3..=MAX_DISTANCE)?;
        self.outline().validate().and(self.surface.validate())
    }
}

/// Reads the picture that a key names.
pub(super) fn read_map(key: &str, path: &Path) -> Result<Field, SettingError> {
    let field = Field::load(path).map_err(|cause| cause.to_string()).and_then(|own| own.as_picture().map(|_| own));
    field.map_err(|cause| SettingError::new(key, format_args!("cannot be read: {cause}")))
}

impl TerrainSettings {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first key that is out of range or conflicts with another, such as `noise` with `map`. No file is read.
    pub fn validate(&self) -> Result<(), SettingError> {
        if self.map.is_some() && self.noise.is_some() {
            return Err(SettingError::new("noise", "cannot be given with `map`"));
        }
        setting::point("position", self.position)?;
        setting::each_within("size", self.size.xz().to_array(), 0.1..=MAX_DISTANCE)?;
        setting::within("size", self.size.y, 0.0..=MAX_DISTANCE)?;
        setting::each_within("points", self.points, 2..=MOST_POINTS)?;
        setting::within("detail", self.detail, 80.0..=1024.0)?;
        setting::at_most("layers", self.layers.len() as u64, MAX_LAYERS as u64)?;
        self.noise.iter().try_for_each(Landform::validate).map_err(|error| error.under(&["noise"]))?;
        self.layers
            .iter()
            .try_for_each(|(name, own)| own.validate().map_err(|error| error.under(&["layers", name])))?;
        self.patches
            .iter()
            .try_for_each(|(name, own)| own.validate().map_err(|error| error.under(&["patches", name])))?;
        self.volumes.iter().try_for_each(|(name, own)| own.validate().map_err(|error| error.under(&["volumes", name])))
    }

    pub(super) fn heights(&self) -> Result<HeightField, SettingError> {
        let (size, bounds) = (self.size.xz(), Bounds::centered(self.position + Vec3::Y * self.size.y / 2.0, self.size));
        let Some(path) = &self.map else {
            let cells = (size / size.max_element() * (self.points.unwrap_or(513) - 1) as f32).round().max(Vec2::ONE);
            let landform = self.noise.unwrap_or_default();
            let (feature, finest) =
                (landform.feature.unwrap_or(0.4 * size.max_element()), (size / cells).max_element());
            let height =
                |at: Vec2| Some(bounds.min.y + self.size.y * landform.height(at - self.position.xz(), feature, finest));
            return Ok(HeightField::from_fn(bounds.min.xz(), size, cells.as_uvec2() + 1, height));
        };
        let map = read_map("map", path)?;
        let pixels = UVec2::new(map.shape[1] as u32, map.shape[0] as u32);
        if self.points.is_none() && pixels.max_element() > MOST_POINTS {
            return Err(SettingError::new(
                "map",
                format_args!("is {pixels}, but the limit is {MOST_POINTS} a side: give `points`"),
            ));
        }
        let (least, most) = map
            .values
            .iter()
            .step_by(map.shape.get(2).copied().unwrap_or(1))
            .fold((0.0f32, 0.0f32), |all, &own| (all.0.min(own), all.1.max(own)));
        if most.max(-least) * self.size.y > MAX_DISTANCE {
            return Err(SettingError::new(
                "map",
                format_args!("runs from {least} to {most}, which `size` makes over {MAX_DISTANCE} m"),
            ));
        }
        HeightField::from_map(&map, bounds, self.points.unwrap_or(MOST_POINTS))
            .map_err(|problem| SettingError::new("map", problem))
    }
}
