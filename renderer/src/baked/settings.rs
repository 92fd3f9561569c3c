use std::collections::BTreeMap;
use std::path::PathBuf;

use diptych_assets::rotation_from_degrees;
use diptych_assets::setting::{self, MAX_DISTANCE, SettingError};
use glam::{Affine3A, UVec3, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MAX_PROBES: u64 = 1_000_000;
const MAX_REFLECTIONS: u64 = 30;

/// How a scene is baked, and its `[bake]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BakeSettings {
    /// Where the bake is kept; absent, beside the scene, with the ending `.bake`.
    pub file: Option<PathBuf>,
    /// Whether pictures use it.
    pub enabled: bool,
    /// The light map's texels a metre. It is lowered until the light map fits `size`.
    pub density: f32,
    /// The longest side of the light map, in texels.
    pub size: u32,
    /// Paths for each texel.
    pub samples: u32,
    /// The most surfaces that light meets on its way to a texel.
    pub bounces: u32,
    /// Whether the noise that is left is smoothed away.
    pub denoise: bool,
    /// Picks other paths.
    pub seed: u32,
    /// The seconds in which what moves takes on 63% of a change in its light.
    pub fade: f32,
    /// Where probes lie; with none, all around the scenery.
    pub volumes: BTreeMap<String, ProbeVolume>,
    /// Rooms that mirror themselves, and not the sky.
    pub reflections: BTreeMap<String, ReflectionBox>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for BakeSettings {
    fn default() -> Self {
        let (file, volumes, reflections) = Default::default();
        Self {
            file,
            enabled: true,
            density: 8.0,
            size: 1024,
            samples: 128,
            bounces: 8,
            denoise: true,
            seed: 0,
            fade: 0.15,
            volumes,
            reflections,
            _more: (),
        }
    }
}

impl BakeSettings {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first key that is out of range: also a `file` that does not end in `.bake`, and too many probes or
    /// reflections.
    pub fn validate(&self) -> Result<(), SettingError> {
        if self.file.as_ref().is_some_and(|own| own.extension().is_none_or(|own| !own.eq_ignore_ascii_case("bake"))) {
            return Err(SettingError::new("file", "must end in .bake"));
        }
        setting::within("density", self.density, 1e-3..=1e4)?;
        setting::within("size", self.size, 32..=3840)?;
        setting::within("samples", self.samples, 8..=1 << 20)?;
        setting::within("bounces", self.bounces, 0..=256)?;
        setting::within("fade", self.fade, 0.0..=60.0)?;
        for (name, own) in &self.volumes {
            let checked = check_box(own.position, own.size, own.rotation);
            checked
                .and(setting::within("spacing", own.spacing, 1e-3..=MAX_DISTANCE))
                .map_err(|error| error.under(&["volumes", name]))?;
        }
        let probes =
            self.volumes.values().map(|own| own.counts().as_u64vec3().element_product()).fold(0, u64::saturating_add);
        if probes > MAX_PROBES {
            return Err(SettingError::new(
                "volumes",
                format_args!("hold {probes} probes, but the limit is {MAX_PROBES}: raise their `spacing`"),
            ));
        }
        for (name, own) in &self.reflections {
            let checked = check_box(own.position, own.size, own.rotation).and(setting::point("eye", own.eye));
            checked
                .and(setting::within("blend", own.blend, 1e-3..=MAX_DISTANCE))
                .map_err(|error| error.under(&["reflections", name]))?;
        }
        setting::at_most("reflections", self.reflections.len() as u64, MAX_REFLECTIONS)
    }

    /// The same, less what changes nothing in a bake.
    pub(super) fn traced(&self) -> Self {
        Self { file: None, enabled: true, fade: 0.0, ..self.clone() }
    }
}

fn check_box(position: Vec3, size: Vec3, rotation: Vec3) -> Result<(), SettingError> {
    setting::point("position", position)?;
    setting::each_within("size", size.to_array(), 1e-3..=MAX_DISTANCE)?;
    setting::each_within("rotation", rotation.to_array(), -720.0..=720.0)
}

/// A box that is filled with probes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ProbeVolume {
    /// Its middle, in metres.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// Its size along its own axes, in metres.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// Degrees about x, y and z, as for a model.
    #[schemars(with = "[f32; 3]")]
    pub rotation: Vec3,
    /// The most metres from one probe to the next.
    pub spacing: f32,
    /// Whether its probes hold the direct light of lights that are static.
    pub direct: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for ProbeVolume {
    fn default() -> Self {
        Self {
            position: Vec3::Y * 2.0,
            size: Vec3::new(10.0, 4.0, 10.0),
            rotation: Vec3::ZERO,
            spacing: 1.0,
            direct: true,
            _more: (),
        }
    }
}

impl ProbeVolume {
    /// Its probes along each axis.
    pub fn counts(&self) -> UVec3 {
        (self.size / self.spacing - 1e-3).ceil().as_uvec3().clamp(UVec3::splat(2), UVec3::splat(1 << 20))
    }

    /// From a probe's numbers to the world. Each lies in the middle of a cell, so that none is in a room's walls.
    pub fn to_world(&self) -> Affine3A {
        let counts = self.counts().as_vec3();
        Affine3A::from_scale_rotation_translation(
            self.size / counts,
            rotation_from_degrees(self.rotation),
            self.position,
        ) * Affine3A::from_translation((1.0 - counts) / 2.0)
    }
}

/// A room, whose reflections are taken from one point and projected onto its walls.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ReflectionBox {
    /// Its middle, in metres.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// Its size along its own axes, in metres.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// Degrees about x, y and z, as for a model.
    #[schemars(with = "[f32; 3]")]
    pub rotation: Vec3,
    /// The point in the world that it is seen from, in metres; absent, its middle.
    #[schemars(with = "Option<[f32; 3]>")]
    pub eye: Option<Vec3>,
    /// The metres outside it over which it fades.
    pub blend: f32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for ReflectionBox {
    fn default() -> Self {
        let ProbeVolume { position, size, rotation, .. } = ProbeVolume::default();
        Self { position, size, rotation, eye: None, blend: 1.0, _more: () }
    }
}

impl ReflectionBox {
    /// The point in the world that it is seen from, in metres.
    pub fn eye(&self) -> Vec3 {
        self.eye.unwrap_or(self.position)
    }

    pub(super) fn to_own(self) -> Affine3A {
        Affine3A::from_rotation_translation(rotation_from_degrees(self.rotation), self.position).inverse()
    }
}
