//! Models and textures made from a few numbers, so that a scene needs no files.

mod bush;
mod chip;
mod earth;
mod fabric;
mod fighter;
mod figure;
mod noise;
mod pattern;
mod rock;
mod set;
mod solids;
mod tree;

use std::path::{Path, PathBuf};

pub use chip::{Chip, chip};
pub use fighter::Build;
use glam::{Vec2, Vec3};
pub use noise::{fractal, hash, ramp};
pub use pattern::Pattern;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use set::Place;
pub use tree::Species;

use crate::setting::{self, MAX_DISTANCE, SettingError};
use crate::{Bounds, Field, HeightField, Material, Model};

/// Along a side of a [`Shape::Land`].
const MOST_LAND_POINTS: u32 = 513;

/// A generated model. Texture coordinates are in metres. A scene file writes `shape.box = { size = [1, 2, 1] }`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
#[non_exhaustive]
pub enum Shape {
    /// A rectangle that faces up. It casts no shadow.
    Plane {
        /// Its length along x and z, in metres.
        #[serde(default = "ones::<Vec2>")]
        #[schemars(with = "[f32; 2]")]
        size: Vec2,
    },
    /// A box with rounded edges, about its middle.
    Box {
        /// Its length along x, y and z, in metres.
        #[serde(default = "ones::<Vec3>")]
        #[schemars(with = "[f32; 3]")]
        size: Vec3,
        /// The radius of its edges, in metres.
        #[serde(default)]
        bevel: f32,
    },
    /// A sphere about its middle.
    Sphere {
        /// Its radius, in metres.
        #[serde(default = "half")]
        radius: f32,
    },
    /// A profile turned about the y axis: a column, an urn, a basin.
    Lathe {
        /// Points as `[radius, y]`, in metres. A rising stretch faces outward. Corners sharper than 40° stay sharp.
        #[schemars(with = "Vec<[f32; 2]>")]
        profile: Vec<Vec2>,
        /// The number of grooves that run along it.
        #[serde(default)]
        flutes: u32,
    },
    /// An ellipsoid of leaves, about its middle.
    Bush {
        /// Its length along x, y and z, in metres.
        #[serde(default = "ones::<Vec3>")]
        #[schemars(with = "[f32; 3]")]
        size: Vec3,
    },
    /// A tree or a fern, with its foot at the origin. Its materials are `bark` and `leaves`.
    Tree {
        /// Which plant it is.
        #[serde(default)]
        species: Species,
        /// Picks another of its kind.
        #[serde(default)]
        seed: u32,
    },
    /// A weathered boulder about its middle.
    Rock {
        /// Its rough length along x, y and z, in metres.
        #[serde(default = "ones::<Vec3>")]
        #[schemars(with = "[f32; 3]")]
        size: Vec3,
        /// Picks another boulder.
        #[serde(default)]
        seed: u32,
    },
    /// Land from a height map, about its middle, with the map's top toward -z.
    Land {
        /// A picture or a NumPy array, whose first channel is the height.
        map: PathBuf,
        /// In metres: its length along x and z, and between them the height of a value of 1.
        #[serde(default = "ones::<Vec3>")]
        #[schemars(with = "[f32; 3]")]
        size: Vec3,
    },
    /// A wooden sailing boat, 7 m long, whose bow points along +z and whose waterline is at 0.
    Sloop {},
    /// A sailplane with a span of 15 m, whose nose points along +z.
    Glider {},
    /// A clothed, skinned person 1.75 m tall who faces +z, with the clips `idle`, `wade`, `wave` and `run`.
    Figure {},
    /// A clothed, skinned fighter of 40,000 triangles who faces +z, with the clips `guard` and `bout`, or `dance` and `idle`.
    Fighter {
        /// Which fighter it is.
        #[serde(default)]
        build: Build,
    },
    /// Square blocks of sixteen houses, no two alike, on streets 72 m apart that cross at the origin. It is meant to be static.
    City {
        /// The blocks along each side: an even number, up to 24. With 18 there are 5,184 houses and a million
        /// instances.
        #[serde(default = "eighteen")]
        blocks: u32,
    },
    /// The scenery around a ring at the origin, with its shade baked into vertex colours.
    Set {
        /// Which scenery it is.
        #[serde(default)]
        place: Place,
    },
}

fn ones<T: Default + std::ops::Add<f32, Output = T>>() -> T {
    T::default() + 1.0
}

fn eighteen() -> u32 {
    18
}

fn half() -> f32 {
    0.5
}

impl Shape {
    /// Refuses sizes that make no solid.
    ///
    /// # Errors
    /// Names the key, under the shape's word, whose length, count or profile is out of range.
    pub fn validate(&self) -> Result<(), SettingError> {
        let lengths = 1e-4..=MAX_DISTANCE;
        let (word, checked) = match self {
            Self::Plane { size } => ("plane", setting::each_within("size", size.to_array(), lengths)),
            Self::Box { size, bevel } => (
                "box",
                setting::each_within("size", size.to_array(), lengths)
                    .and_then(|()| setting::within("bevel", *bevel, 0.0..=size.min_element() / 2.0)),
            ),
            Self::Sphere { radius } => ("sphere", setting::within("radius", *radius, lengths)),
            Self::Lathe { profile, flutes } => {
                ("lathe", validate_profile(profile).and(setting::within("flutes", *flutes, 0..=64)))
            }
            Self::Bush { size } => ("bush", setting::each_within("size", size.to_array(), lengths)),
            Self::Rock { size, .. } => ("rock", setting::each_within("size", size.to_array(), lengths)),
            Self::Land { size, .. } => ("land", setting::each_within("size", size.to_array(), lengths)),
            Self::City { blocks } if blocks % 2 == 1 => ("city", Err(SettingError::new("blocks", "must be even"))),
            Self::City { blocks } => ("city", setting::within("blocks", *blocks, 2..=24)),
            Self::Figure {}
            | Self::Tree { .. }
            | Self::Fighter { .. }
            | Self::Set { .. }
            | Self::Sloop {}
            | Self::Glider {} => {
                return Ok(());
            }
        };
        checked.map_err(|error| error.under(&[word]))
    }

    /// Makes the model, for [`Model::restyle`] to colour. Solids are grey.
    ///
    /// # Errors
    /// If [`validate`](Self::validate) refuses it, or a land's map cannot be read as a picture.
    pub fn build(&self) -> Result<Model, SettingError> {
        self.validate().map_err(|error| error.under(&["shape"]))?;
        let primitive = match self {
            Self::Plane { size } => solids::plane(*size),
            Self::Box { size, bevel } => solids::rounded_box(*size, *bevel),
            Self::Sphere { radius } => solids::sphere(*radius),
            Self::Lathe { profile, flutes } => solids::lathe(profile, *flutes),
            Self::Bush { size } => return Ok(bush::bush(*size)),
            Self::Land { map, size } => land(map, *size).map_err(|error| error.under(&["shape", "land"]))?.mesh(),
            Self::Tree { species, seed } => return Ok(tree::tree(*species, *seed)),
            Self::Rock { size, seed } => return Ok(rock::rock(*size, *seed)),
            Self::Sloop {} => return Ok(set::craft(set::sloop)),
            Self::Glider {} => return Ok(set::craft(set::glider)),
            Self::Figure {} => return Ok(figure::figure()),
            Self::Fighter { build } => return Ok(fighter::fighter(*build)),
            Self::City { blocks } => return Ok(set::city(*blocks)),
            Self::Set { place } => return Ok(set::set(*place)),
        };
        let base_color = Vec3::splat(0.6).extend(1.0);
        Ok(Model::single(
            primitive,
            Material { name: "surface".into(), base_color, roughness: 0.6, ..Material::default() },
        ))
    }
}

fn land(map: &Path, size: Vec3) -> Result<HeightField, SettingError> {
    let bounds = Bounds::centered(Vec3::Y * size.y / 2.0, size);
    let field = Field::load(map).map_err(|cause| cause.to_string());
    let land = field.and_then(|own| HeightField::from_map(&own, bounds, MOST_LAND_POINTS));
    land.map_err(|cause| SettingError::new("map", format_args!("cannot be read: {cause}")))
}

fn validate_profile(profile: &[Vec2]) -> Result<(), SettingError> {
    let is_valid = |point: &Vec2| point.x >= 0.0 && point.is_finite() && point.length() <= MAX_DISTANCE;
    let distinct = profile.windows(2).all(|pair| pair[0] != pair[1]);
    if (2..=1000).contains(&profile.len()) && profile.iter().all(is_valid) && distinct {
        return Ok(());
    }
    Err(SettingError::new(
        "profile",
        "needs 2 to 1000 finite points, each apart from the last, with no negative radius",
    ))
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use super::*;

    /// By the divergence theorem, so it is right only for a closed surface that faces outward.
    fn volume(shape: Shape) -> f32 {
        let model = shape.build().unwrap();
        model.validate().unwrap();
        let part = &model.meshes[0].primitives[0];
        let triangles =
            part.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|i| part.vertices[i as usize]));
        let cones = triangles.map(|[a, b, c]| {
            let facing = (b.position - a.position).cross(c.position - a.position);
            assert!(facing.dot(a.normal) >= -1e-9, "a normal opposes its triangle in {shape:?}");
            a.position.dot(facing) / 6.0
        });
        cones.sum()
    }

    #[test]
    fn solids_enclose_their_known_volumes() {
        let cone = vec![Vec2::ZERO, Vec2::X, Vec2::Y * 3.0];
        for (shape, expected) in [
            (Shape::Box { size: Vec3::new(1.0, 2.0, 3.0), bevel: 0.0 }, 6.0),
            (Shape::Box { size: Vec3::splat(2.0), bevel: 0.1 }, 5.832 + 1.944 + 0.054 * PI + 0.004 * PI / 3.0),
            (Shape::Sphere { radius: 1.0 }, 4.0 * PI / 3.0),
            (Shape::Lathe { profile: cone, flutes: 0 }, PI),
        ] {
            let found = volume(shape);
            assert!((found / expected - 1.0).abs() < 0.01, "{found} against {expected}");
        }
    }
}
