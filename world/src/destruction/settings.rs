use std::path::PathBuf;

use diptych_assets::setting::{self, MAX_DISTANCE, SettingError};
use diptych_assets::{FractureSettings, MaterialSettings, choice};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

choice! {
    /// How something breaks.
    #[derive(Default)]
    pub enum Breakage {
        /// It is swapped for a burst of debris.
        Debris = "debris",
        /// It is swapped for shards, which are rigid bodies.
        #[default]
        Fracture = "fracture",
        /// It plays a fracture that is baked to bones.
        Baked = "baked",
        /// Its shards loosen and fall where hits paint damage, moved by the vertex shader.
        Damage = "damage",
        /// It stays whole, and sleeps until it is touched.
        Prop = "prop",
    }
}

/// What can break, and the `[destruction.<name>]` table of a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DestructionSettings {
    /// The model, with each of its copies; absent, the one that the table is named after.
    pub model: Option<String>,
    /// How it breaks.
    pub kind: Breakage,
    /// The second at which it breaks, or a prop wakes, by itself.
    pub time: Option<f32>,
    /// The speed, in metres a second, from which whatever moves into it counts as a hit of 1. At 0, nothing does.
    pub touch: f32,
    /// The damage that it takes to break; absent, 1, and no amount for a prop.
    pub health: Option<f32>,
    /// The models that break when it does.
    pub linked: Vec<String>,
    /// The `[debris]` that it gives off; absent, none or, for the kind "debris", that of this table's name.
    pub debris: Option<String>,
    /// The `[particles]` that it gives off.
    pub particles: Option<String>,
    /// The speed at which its pieces fly apart, in metres a second.
    pub speed: f32,
    /// Into how many shards it is cut; absent, 24, or 160 for damage.
    pub pieces: Option<u32>,
    /// Picks other cuts.
    pub seed: u32,
    /// What the cuts show; absent, rough stone a little paler than the outside.
    pub inner: MaterialSettings,
    /// A `.gltf` or `.glb` file of it in pieces, one to a node, in place of cutting it.
    pub file: Option<PathBuf>,
    /// The model's own clip in which it falls apart, in place of one that is baked at load.
    pub clip: Option<String>,
    /// The seconds after it breaks or wakes at which what is left shrinks away; absent, never.
    pub life: Option<f32>,
    /// The metres from the eye past which what is left shrinks away; absent, none.
    pub distance: Option<f32>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for DestructionSettings {
    fn default() -> Self {
        let (model, kind, time, health, linked, debris, particles, pieces, seed, inner) = Default::default();
        let (file, clip, life, distance) = Default::default();
        Self {
            model,
            kind,
            time,
            touch: 2.0,
            health,
            linked,
            debris,
            particles,
            speed: 1.0,
            pieces,
            seed,
            inner,
            file,
            clip,
            life,
            distance,
            _more: (),
        }
    }
}

impl From<Breakage> for DestructionSettings {
    fn from(kind: Breakage) -> Self {
        Self { kind, ..Self::default() }
    }
}

impl DestructionSettings {
    /// Refuses values out of range, and keys that mean nothing for its kind.
    ///
    /// # Errors
    /// The first key that is out of range or means nothing for its kind.
    pub fn validate(&self) -> Result<(), SettingError> {
        let has_shards = !matches!(self.kind, Breakage::Debris | Breakage::Prop);
        let is_cut = has_shards && self.file.is_none() && self.clip.is_none();
        let unused = [
            ("clip", self.clip.is_some() && self.kind != Breakage::Baked),
            ("file", self.file.is_some() && (!has_shards || self.clip.is_some())),
            ("pieces", self.pieces.is_some() && !is_cut),
            ("inner", self.inner != MaterialSettings::default() && !is_cut),
            ("life", self.life.is_some() && self.kind == Breakage::Debris),
            ("distance", self.distance.is_some() && matches!(self.kind, Breakage::Debris | Breakage::Damage)),
        ];
        if let Some((key, _)) = unused.into_iter().find(|own| own.1) {
            let besides = if has_shards && !is_cut { " with a `file` or a `clip`" } else { "" };
            return Err(SettingError::new(
                key,
                format_args!("means nothing for the kind \"{}\"{besides}", self.kind.word()),
            ));
        }
        setting::each_within("time", self.time, 0.0..=1e6)?;
        setting::within("touch", self.touch, 0.0..=1000.0)?;
        setting::each_within("health", self.health, 0.001..=1e9)?;
        setting::within("speed", self.speed, 0.0..=100.0)?;
        setting::each_within("pieces", self.pieces, 2..=512)?;
        setting::each_within("life", self.life, 0.0..=if self.kind == Breakage::Damage { 59.0 } else { 1e6 })?;
        setting::each_within("distance", self.distance, 0.0..=MAX_DISTANCE)
    }

    /// The name of its debris, in a table of this name.
    pub(crate) fn debris<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        self.debris.as_deref().or((self.kind == Breakage::Debris).then_some(name))
    }

    pub(super) fn fracture(&self) -> FractureSettings {
        let pieces = self.pieces.unwrap_or(if self.kind == Breakage::Damage { 160 } else { 24 });
        FractureSettings { pieces, seed: self.seed, inner: self.inner.clone(), _more: () }
    }

    pub(super) fn health(&self) -> f32 {
        self.health.unwrap_or(if self.kind == Breakage::Prop { f32::MAX } else { 1.0 })
    }
}
