use std::collections::BTreeMap;
use std::path::PathBuf;

use diptych_assets::generate::Shape;
use diptych_assets::setting::{self, MAX_DISTANCE, SettingError};
use diptych_assets::terrain::Scatter;
use diptych_assets::{Checked, Garment, GarmentKind, MaterialSettings, Plant, Selection, choice};
use diptych_renderer::{MAX_ID, Role, SkinSettings};
use diptych_sims::Attach;
use diptych_sims::cloth::{Attire, BodySettings, Part};
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Copies;
use crate::{CarveKind, Fill, ModelLighting, Playback};

/// Past this many degrees, or degrees a second, an angle is a mistake.
pub(super) const MAX_ANGLE: f32 = 36_000.0;

/// The `[models.<name>]` table of a scene.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ModelSettings {
    /// A `.gltf` or `.glb` file.
    pub file: Option<PathBuf>,
    /// A generated shape, in place of a file.
    pub shape: Option<Shape>,
    /// Which of the file's scenes to show; absent, the one that the file names.
    pub scene: Option<String>,
    /// Which of the file's sets of materials to use.
    pub variant: Option<String>,
    /// Changes to all its materials.
    pub material: Option<MaterialSettings>,
    /// Further changes to materials, by name.
    pub materials: BTreeMap<String, MaterialSettings>,
    /// The weights of morph targets, by name.
    pub morphs: BTreeMap<String, f32>,
    /// Multiplies the file's lights, for exporters that do not write candela and lux.
    pub light_scale: Option<LightScale>,
    /// The nodes that are shown; absent, all.
    pub show: Option<Selection>,
    /// The nodes that disturb simulations; absent, all.
    pub wake: Option<Selection>,
    /// The nodes that wind and particles pass through, besides those with the tag `porous`.
    pub porous: Option<Selection>,
    /// The roofs and walls that are thinner than a voxel, besides those with the tag `thin`.
    pub thin: Option<Selection>,
    /// Where its origin stands, in metres.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// Degrees about x, y and z. It is rolled about z, then pitched about x, then turned about y.
    #[schemars(with = "[f32; 3]")]
    pub rotation: Vec3,
    /// Multiplies its size.
    pub scale: Option<Scale>,
    /// Scales it to stand this many metres tall, in place of `scale`.
    pub height: Option<f32>,
    /// The nodes that block light; absent, all, unless it is a plane.
    pub shadow: Option<Selection>,
    /// In metres a second.
    #[schemars(with = "[f32; 3]")]
    pub velocity: Vec3,
    /// Turns it and its velocity about the y axis, in degrees a second.
    pub turn: f32,
    /// The clip that it starts with; absent, the rest pose.
    pub clip: Option<String>,
    /// The speed of `clip`, in clip seconds per second; absent, 1.
    pub speed: Option<f32>,
    /// Whether `clip` loops, as it does by default.
    #[serde(rename = "loop")]
    pub looping: Option<bool>,
    /// Further clips, for later or for other layers.
    pub play: BTreeMap<String, Playback>,
    /// Files whose clips it can play too.
    pub clips_from: Vec<PathBuf>,
    /// Whether clips carry it.
    pub root_motion: bool,
    /// The bone whose travel carries it, with `root_motion`.
    pub root_bone: Option<String>,
    /// The bone that it follows.
    pub attach: Option<Attach>,
    /// What it is on a stage; absent, a fighter if it moves or has a skin, and else scenery.
    pub role: Option<Role>,
    /// What the after-light stage knows it and its copies by, from 1 to 32767; absent, each has a number of its own.
    pub id: Option<u16>,
    /// Whether rigs light it, and decals and the after-light stage take it for a character; absent, if it has bones or `skin`, or hangs from one.
    pub character: Option<bool>,
    /// Makes some of its materials scatter light, blush and sweat.
    pub skin: Option<SkinSettings>,
    /// A light for its face alone.
    pub fill: Option<Fill>,
    /// Its own shadow maps, its capsule shadows and its share of a bake.
    pub lighting: ModelLighting,
    /// Clothes that are made for it, each of which is a part of its cloth.
    pub garments: BTreeMap<String, Garment>,
    /// The bones of its that swing.
    pub cloth: BTreeMap<String, Part>,
    /// What of it cloth meets.
    pub body: BodySettings,
    /// Repeats it.
    pub copies: Copies,
    /// Whether it keeps its pose, and so can be drawn in groups and hide other things.
    #[serde(rename = "static")]
    pub is_static: bool,
    /// Whether meshes that have no levels of detail are given some; absent, if it is static.
    pub levels: Option<bool>,
    /// Whether the y of its `position` is counted from the terrain under it, wherever it goes.
    pub grounded: bool,
    /// Strews it over a terrain, and makes it static. Its `position` is then an offset.
    pub scatter: Option<Scatter>,
    /// Makes a plant of it.
    pub plant: Option<Plant>,
    /// Makes it a subtractive mesh, which must be closed.
    pub carve: Option<CarveKind>,
    /// Whether subtractive meshes and portals cut it; absent, if it is scenery.
    pub carved: Option<bool>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

/// A number, or one for each axis.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number or [x, y, z]")]
#[non_exhaustive]
pub enum Scale {
    /// The same factor along every axis.
    Even(f32),
    /// A factor for each of x, y and z.
    Axes(#[schemars(with = "[f32; 3]")] Vec3),
}

/// A number, or `"auto"`, which dims lights that would outshine the procedural skies' sun.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number or \"auto\"")]
#[non_exhaustive]
pub enum LightScale {
    /// Multiplies the lights.
    Times(f32),
    /// Dims the lights to a few lux on the model, if they are brighter.
    Auto(Auto),
}

choice! {
    /// The word `auto`.
    pub enum Auto {
        /// Leaves the number to be worked out.
        Auto = "auto",
    }
}

impl ModelSettings {
    pub(crate) fn is_static(&self) -> bool {
        self.is_static || self.scatter.is_some()
    }

    pub(super) fn validate(&self) -> Result<(), SettingError> {
        let clashes = [
            (self.file.is_none() && self.shape.is_none(), "file", "is missing: a model needs a `file` or a `shape`"),
            (self.file.is_some() && self.shape.is_some(), "shape", "cannot be given with `file`"),
            (self.scale.is_some() && self.height.is_some(), "height", "cannot be given with `scale`"),
            (self.is_static() && self.fill.is_some(), "fill", "cannot be given to what is static"),
            (self.is_static() && self.skin.is_some(), "skin", "cannot be given to what is static"),
            (self.scatter.is_some() && self.copies != Copies::default(), "copies", "cannot be given with `scatter`"),
            (
                self.scatter.is_some() && self.is_moving(),
                "scatter",
                "cannot be given to what has clips, cloth, a velocity, a turn or a holder",
            ),
            (
                self.grounded && self.is_static() && self.copies != Copies::default(),
                "grounded",
                "cannot be given to static copies: use `scatter`",
            ),
            (self.plant.is_some() && self.clip.is_some(), "clip", "cannot be given to a plant, which is taken at rest"),
            (self.carve.is_some() && self.is_static(), "carve", "cannot be given to what is static"),
            (self.root_bone.is_some() && !self.root_motion, "root_bone", "needs `root_motion = true`"),
            (
                self.is_static() && self.is_moving(),
                "static",
                "cannot be given to what has clips, cloth, a velocity, a turn or a holder",
            ),
            (
                self.is_static() && self.role.is_some_and(|own| own != Role::Scenery),
                "role",
                "must be `scenery` for what is static",
            ),
        ];
        if let Some((_, key, problem)) = clashes.into_iter().find(|&(clashes, ..)| clashes) {
            return Err(SettingError::new(key, problem));
        }
        self.garments
            .iter()
            .try_for_each(|(name, own)| own.validate(name).map_err(|error| error.under(&["garments", name])))?;
        self.attire().validate()?;
        self.scatter.iter().try_for_each(Scatter::validate).map_err(|error| error.under(&["scatter"]))?;
        self.plant.iter().try_for_each(Plant::validate).map_err(|error| error.under(&["plant"]))?;
        self.lighting.validate().map_err(|error| error.under(&["lighting"]))?;
        setting::each_within("id", self.id, 1..=MAX_ID).and(self.skin.check("skin"))?;
        setting::point("position", self.position)?;
        setting::point("velocity", self.velocity)?;
        setting::each_within("rotation", self.rotation.to_array(), -MAX_ANGLE..=MAX_ANGLE)?;
        setting::within("turn", self.turn, -MAX_ANGLE..=MAX_ANGLE)?;
        setting::each_within("scale", self.scale().abs().to_array(), 1e-6..=MAX_DISTANCE)?;
        setting::each_within("height", self.height, 1e-4..=MAX_DISTANCE)?;
        if let Some(LightScale::Times(scale)) = self.light_scale {
            setting::within("light_scale", scale, 0.0..=1e9)?;
        }
        self.copies.validate(self.is_static()).map_err(|error| error.under(&["copies"]))
    }

    pub(crate) fn attire(&self) -> Attire {
        let mut parts = self.cloth.clone();
        for (name, garment) in &self.garments {
            let own = parts.entry(name.clone()).or_default();
            own.preset = own.preset.or_else(|| garment.kind(name).ok()?.word().parse().ok());
        }
        if parts.values().all(|own| own.layer == 0) {
            let rank = |name: &String, own: &Garment| {
                [GarmentKind::Skirt, GarmentKind::Cape, GarmentKind::Hair]
                    .iter()
                    .position(|&kind| own.kind(name) == Ok(kind))
            };
            let mut worn: Vec<_> =
                self.garments.iter().filter_map(|(name, own)| Some((rank(name, own)?, own.clearance, name))).collect();
            worn.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            (1..).zip(worn).for_each(|(layer, own)| parts.entry(own.2.clone()).or_default().layer = layer);
        }
        Attire { parts, body: self.body.clone(), _more: () }
    }

    /// Whether it is ground, which neither casts a shadow nor counts as the subject of a picture.
    pub(super) fn is_ground(&self) -> bool {
        matches!(self.shape, Some(Shape::Plane { .. }))
    }

    /// Whether a camera, a floor or water is fitted to it.
    pub(super) fn is_subject(&self) -> bool {
        let is_setting = matches!(self.shape, Some(Shape::Set { .. } | Shape::City { .. }));
        !self.is_ground() && !is_setting && self.scatter.is_none() && self.carve.is_none()
    }

    fn is_moving(&self) -> bool {
        let is_animated =
            self.clip.is_some() || !self.play.is_empty() || !self.cloth.is_empty() || !self.garments.is_empty();
        is_animated || self.velocity != Vec3::ZERO || self.turn != 0.0 || self.attach.is_some()
    }

    /// Whether it paints generated maps, frays edges or makes a plant, which cannot be undone.
    pub(crate) fn has_pattern(&self) -> bool {
        self.plant.is_some() || self.material.iter().chain(self.materials.values()).any(MaterialSettings::is_lasting)
    }

    pub(super) fn scale(&self) -> Vec3 {
        match self.scale {
            None => Vec3::ONE,
            Some(Scale::Even(scale)) => Vec3::splat(scale),
            Some(Scale::Axes(scale)) => scale,
        }
    }
}
