use std::collections::BTreeMap;

use diptych_assets::setting::{self, MAX_DISTANCE, SettingError};
use diptych_assets::{Selection, choice};
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::part::Fabric;
use crate::situation::{each_named, lengths};
use crate::{Attach, Region, STEP, step_at};

/// What of a model cloth meets, and the `[models.<name>.body]` table of a scene.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BodySettings {
    /// The bones that get capsules fitted to them; absent, all.
    pub capsules: Option<Selection>,
    /// Multiplies the capsules' radii.
    pub girth: Option<f32>,
    /// The nodes whose own triangles are met, which may be skinned, concave or open.
    pub meshes: Option<Selection>,
    /// A bone whose triangles are met through a cube map, in place of its capsules.
    pub face: Option<String>,
    /// Whether other characters' cloth meets its capsules too.
    pub shared: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl BodySettings {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names `girth` unless it is from 0.1 to 10.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::each_within("girth", self.girth, 0.1..=10.0)
    }
}

/// Which cloth something acts on. What is absent leaves none out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Aim {
    /// The names of characters.
    pub models: Option<Vec<String>>,
    /// The names of parts, or their presets.
    pub parts: Option<Vec<String>>,
    /// The layers of parts.
    pub layers: Option<Vec<u32>>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Aim {
    pub(super) fn takes(&self, character: &str, part: &str, fabric: &Fabric) -> bool {
        let has = |all: &Option<Vec<String>>, names: &[&str]| {
            all.as_ref().is_none_or(|all| all.iter().any(|own| names.iter().any(|name| own.eq_ignore_ascii_case(name))))
        };
        has(&self.models, &[character])
            && has(&self.parts, &[part, fabric.preset.word()])
            && self.layers.as_ref().is_none_or(|all| all.contains(&fabric.layer))
    }
}

choice! {
    /// The form of an [`Obstacle`].
    #[derive(Default)]
    pub enum ObstacleShape {
        /// All that lies under its y axis.
        Plane = "plane",
        /// A sphere as wide as its size along x.
        #[default]
        Sphere = "sphere",
        /// A capsule as wide as its size along x, and as long as its size along y.
        Capsule = "capsule",
        /// A cylinder as wide as its size along x, and as long as its size along y.
        Cylinder = "cylinder",
        /// A box of its size.
        Box = "box",
    }
}

/// Something that only cloth meets, and the `[cloth.colliders.<name>]` table of a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Obstacle {
    /// Its form.
    pub shape: ObstacleShape,
    /// Its middle, in metres.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// Degrees about x, y and z, as for a model.
    #[schemars(with = "[f32; 3]")]
    pub rotation: Vec3,
    /// Its length along each of its axes, in metres.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// The bone that it is placed on.
    pub attach: Option<Attach>,
    /// The second at which it appears.
    pub start: f32,
    /// The seconds for which it stays; absent, for ever.
    pub life: Option<f32>,
    /// What meets it.
    pub aim: Aim,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Obstacle {
    fn default() -> Self {
        let (shape, position, rotation, attach, start, life, aim) = Default::default();
        Self { shape, position, rotation, size: Vec3::splat(0.5), attach, start, life, aim, _more: () }
    }
}

impl Obstacle {
    pub(super) fn region(&self) -> Region {
        Region { position: self.position, size: self.size, rotation: self.rotation }
    }
}

/// Wind that only cloth feels, and the `[cloth.winds.<name>]` table of a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Gust {
    /// Its velocity, in metres a second.
    #[schemars(with = "[f32; 3]")]
    pub velocity: Vec3,
    /// How far it varies, as a share of its speed.
    pub turbulence: f32,
    /// Its middle, in metres.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// The metres from its middle at which it has faded to nothing; absent, it blows everywhere.
    pub radius: Option<f32>,
    /// The bone that it is placed on.
    pub attach: Option<Attach>,
    /// The second at which it rises.
    pub start: f32,
    /// The seconds for which it blows; absent, for ever.
    pub life: Option<f32>,
    /// What feels it.
    pub aim: Aim,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Gust {
    fn default() -> Self {
        let (position, radius, attach, start, life, aim) = Default::default();
        Self { velocity: Vec3::X * 3.0, turbulence: 0.6, position, radius, attach, start, life, aim, _more: () }
    }
}

/// Whether something is there at a step.
pub(super) fn is_alive(start: f32, life: Option<f32>, step: u32) -> bool {
    step.checked_sub(step_at(start)).is_some_and(|age| life.is_none_or(|life| age < step_at(life)))
}

/// What all cloth shares, and the `[cloth]` table of a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ClothSettings {
    /// The substeps in each step of 1/60 s; absent, 5 for a character of up to 1,000 particles and 4 for one of more.
    pub substeps: Option<u32>,
    /// The number of steps through which a sudden change of pose is blended, all within one frame.
    pub hidden_steps: u32,
    /// The seconds that each of the `hidden_steps` stands for.
    pub hidden_step: f32,
    /// A change is sudden if a root moves so many metres further than it did in the step before, on a wearer of a person's height.
    pub sudden: f32,
    /// The seconds at which every change of pose counts as sudden, such as those of cuts.
    pub blend_at: Vec<f32>,
    /// How far layers keep apart, in metres on a wearer of a person's height.
    pub layer_gap: f32,
    /// Whether it meets the scenery under it.
    pub ground: bool,
    /// Further things to meet.
    pub colliders: BTreeMap<String, Obstacle>,
    /// Further wind.
    pub winds: BTreeMap<String, Gust>,
    /// Moments to go back to.
    pub states: BTreeMap<String, Replay>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

/// The state of cloth at one time, to be given to it again at others, and the `[cloth.states.<name>]` table of a scene.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Replay {
    /// The second at which it is saved.
    pub save: f32,
    /// The later seconds at which it is applied, such as those of cuts.
    pub apply: Vec<f32>,
    /// The characters whose state it is; absent, all.
    pub models: Option<Vec<String>>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for ClothSettings {
    fn default() -> Self {
        let (substeps, colliders, winds, states) = Default::default();
        Self {
            substeps,
            hidden_steps: 24,
            hidden_step: STEP,
            sudden: 0.2,
            blend_at: Vec::new(),
            layer_gap: 0.02,
            ground: true,
            colliders,
            winds,
            states,
            _more: (),
        }
    }
}

impl ClothSettings {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first setting that is out of range, here or in `colliders`, `winds` or `states`, or one of those if it
    /// has over 4,096 members.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::each_within("substeps", self.substeps, 2..=32)?;
        setting::within("hidden_steps", self.hidden_steps, 0..=240)?;
        setting::within("hidden_step", self.hidden_step, 0.001..=0.1)?;
        setting::within("sudden", self.sudden, 0.01..=MAX_DISTANCE)?;
        setting::each_within("blend_at", self.blend_at.iter().copied(), 0.0..=1e6)?;
        setting::within("layer_gap", self.layer_gap, 0.0..=1.0)?;
        let span = |start: f32, life: Option<f32>| {
            setting::within("start", start, 0.0..=1e6).and(setting::each_within("life", life, 0.0..=1e6))
        };
        each_named("colliders", &self.colliders, |own| own.region().validate().and(span(own.start, own.life)))?;
        each_named("winds", &self.winds, |own| {
            setting::each_within("velocity", own.velocity.to_array(), -100.0..=100.0)?;
            setting::within("turbulence", own.turbulence, 0.0..=4.0)?;
            setting::point("position", own.position).and(lengths("radius", own.radius)).and(span(own.start, own.life))
        })?;
        each_named("states", &self.states, |own| {
            setting::within("save", own.save, 0.0..=1e6).and(setting::each_within(
                "apply",
                own.apply.iter().copied(),
                own.save..=1e6,
            ))
        })
    }

    /// The bones that its colliders and winds are placed on, with the tables that say so.
    pub fn attachments(&self) -> impl Iterator<Item = ([&str; 3], &Attach)> {
        let colliders = self.colliders.iter().map(|(name, own)| (["colliders", name, "attach"], &own.attach));
        let winds = self.winds.iter().map(|(name, own)| (["winds", name.as_str(), "attach"], &own.attach));
        colliders.chain(winds).filter_map(|(tables, own)| Some((tables, own.as_ref()?)))
    }
}
