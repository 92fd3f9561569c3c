//! Where ignition points come from.

use diptych_assets::generate::{fractal, hash};
use diptych_assets::setting::{self, SettingError};
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Fire;
use super::settings::seconds;
use crate::Ground;
use crate::geometry::Solid;
use crate::geometry::{facing, quarters};
use crate::situation::lengths;

/// A sphere that can burn. It is linked to those that it touches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FirePoint {
    /// Its middle, in metres.
    pub position: Vec3,
    /// Its radius, in metres.
    pub radius: f32,
    /// Its own seconds of heat to ignite, in place of the fire's.
    pub ignite: Option<f32>,
    /// Its own seconds of burning, in place of the fire's.
    pub burn: Option<f32>,
    /// Multiplies its time to ignite.
    pub dampness: f32,
    #[doc(hidden)]
    pub _more: (),
}

impl FirePoint {
    /// A point with the fire's own times. Its position and its radius are in metres.
    pub fn new(position: Vec3, radius: f32) -> Self {
        Self { position, radius, ignite: None, burn: None, dampness: 1.0, _more: () }
    }

    pub(super) fn validate(&self) -> Result<(), SettingError> {
        setting::point("position", self.position)?;
        lengths("radius", [self.radius])?;
        seconds("ignite", self.ignite)?;
        seconds("burn", self.burn)?;
        setting::within("dampness", self.dampness, 0.01..=100.0)
    }
}

/// A set of ignition points, and the `[fire.fuel.<name>]` table of a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Fuel {
    /// The middle of a patch that lies on the ground, in metres; absent, that of the grass, or the origin.
    #[schemars(with = "Option<[f32; 3]>")]
    pub position: Option<Vec3>,
    /// The patch's length along x and z, in metres; absent, that of the grass, or 20.
    #[schemars(with = "Option<[f32; 2]>")]
    pub size: Option<Vec2>,
    /// A model whose surface the points cover, in place of a patch.
    pub model: Option<String>,
    /// The very places of the points, in metres, in place of a patch.
    #[schemars(with = "Vec<[f32; 3]>")]
    pub points: Vec<Vec3>,
    /// How far apart the points are, in metres.
    pub spacing: f32,
    /// The radius of each point, in metres; absent, 0.8 of the spacing.
    pub radius: Option<f32>,
    /// The seconds of heat that these points take to ignite; absent, the fire's.
    pub ignite: Option<f32>,
    /// The seconds for which these points burn; absent, the fire's.
    pub burn: Option<f32>,
    /// How far the time to ignite varies from place to place, from 0 to 1. It makes a front ragged.
    pub variation: f32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Fuel {
    fn default() -> Self {
        let (position, size, model, points, radius, ignite, burn) = Default::default();
        Self { position, size, model, points, spacing: 0.5, radius, ignite, burn, variation: 0.0, _more: () }
    }
}

impl Fuel {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first setting that is out of range, or `model` or `points` if more than one kind of fuel is given.
    pub fn validate(&self) -> Result<(), SettingError> {
        let is_patch = self.position.is_some() || self.size.is_some();
        if usize::from(is_patch) + usize::from(self.model.is_some()) + usize::from(!self.points.is_empty()) > 1 {
            let key = if self.model.is_some() { "model" } else { "points" };
            return Err(SettingError::new(key, "clashes: fuel is a patch, a `model` or `points`, and only one"));
        }
        setting::point("position", self.position)?;
        lengths("size", self.size.into_iter().flat_map(<[f32; 2]>::from))?;
        self.points.iter().try_for_each(|&point| setting::point("points", point))?;
        setting::within("spacing", self.spacing, 0.01..=1000.0)?;
        setting::within("variation", self.variation, 0.0..=1.0)?;
        self.point(Vec3::ZERO).validate()
    }

    fn point(&self, position: Vec3) -> FirePoint {
        let patchiness = 2.0 * fractal(position.xz() / (128.0 * self.spacing), 8, 3, 21) - 1.0;
        FirePoint {
            ignite: self.ignite,
            burn: self.burn,
            dampness: (3.0 * self.variation * patchiness).exp(),
            ..FirePoint::new(position, self.radius.unwrap_or(0.8 * self.spacing))
        }
    }

    /// Its points: those that it lists, or some on the solids of its `model` or, for a patch, on those of the scenery.
    /// A patch with no place or size of its own takes those of `area`, in metres.
    ///
    /// # Errors
    /// Names what [`validate`](Self::validate) would; `spacing` if it is too fine or gives over [`Fire::MAX_POINTS`];
    /// or `model` if the solids have no triangle.
    pub fn scatter(&self, solids: &[Solid], area: Option<(Vec3, Vec2)>) -> Result<Vec<FirePoint>, SettingError> {
        self.validate()?;
        let places = match self.model {
            Some(_) => self.cover(solids)?,
            None if self.points.is_empty() => self.patch(solids, area.unwrap_or((Vec3::ZERO, Vec2::splat(20.0))))?,
            None => self.points.clone(),
        };
        Ok(places.into_iter().map(|position| self.point(position)).collect())
    }

    fn afford(&self, area: f32) -> Result<(), SettingError> {
        let count = area / self.spacing.powi(2);
        let problem = || format!("gives about {count:.0} points, but the limit is {}", Fire::MAX_POINTS);
        (count <= Fire::MAX_POINTS as f32).then_some(()).ok_or_else(|| SettingError::new("spacing", problem()))
    }

    fn patch(&self, solids: &[Solid], (position, size): (Vec3, Vec2)) -> Result<Vec<Vec3>, SettingError> {
        let (position, size) = (self.position.unwrap_or(position), self.size.unwrap_or(size));
        let cells = (size / self.spacing).round().max(Vec2::ONE);
        self.afford(cells.element_product() * self.spacing.powi(2))?;
        let ground = Ground::survey(solids, position, cells * self.spacing, cells.as_uvec2());
        let place = |cell: UVec2| {
            // Off the lattice, so that flames do not stand in rows.
            let shift = Vec3::new(hash(cell.as_ivec2(), 22) - 0.5, 0.0, hash(cell.as_ivec2(), 23) - 0.5);
            ground.open_at(cell).map(|own| own + shift * 0.12 * self.spacing)
        };
        Ok(ground.cells().filter_map(place).collect())
    }

    /// One in each cube of the spacing that a surface passes through.
    fn cover(&self, solids: &[Solid]) -> Result<Vec<Vec3>, SettingError> {
        let mut left: Vec<_> = solids.iter().flat_map(Solid::triangles).collect();
        if left.is_empty() {
            return Err(SettingError::new("model", "has no triangles that stand still: a skinned mesh cannot burn"));
        }
        let farthest = left.iter().flatten().fold(0.0, |most, own| own.abs().max_element().max(most));
        if self.spacing < 8.0 * f32::EPSILON * farthest {
            let problem = format!("is {}, which is finer than positions {farthest} m from the origin", self.spacing);
            return Err(SettingError::new("spacing", problem));
        }
        // A sliver is split as often as a fat triangle of its length.
        let longest = |[a, b, c]: [Vec3; 3]| a.distance(b).max(b.distance(c)).max(c.distance(a));
        self.afford(left.iter().map(|&own| facing(own).length().max(0.1 * longest(own).powi(2)) / 2.0).sum())?;
        let mut cubes = std::collections::BTreeMap::new();
        while let Some(own) = left.pop() {
            if longest(own) > self.spacing {
                left.extend(quarters(own));
                continue;
            }
            let middle = own.iter().sum::<Vec3>() / 3.0;
            let sum = cubes.entry((middle / self.spacing).floor().as_ivec3().to_array()).or_insert(glam::Vec4::ZERO);
            *sum += middle.extend(1.0);
        }
        Ok(cubes.into_values().map(|sum| sum.truncate() / sum.w).collect())
    }
}
