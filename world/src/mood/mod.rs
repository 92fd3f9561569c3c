//! The settings that volumes and shots override, and what they come to at one moment.

mod absent;
mod blend;
mod volume;

use std::collections::BTreeMap;

pub(crate) use absent::Implied;
use diptych_assets::setting::{self, SettingError};
use diptych_assets::{Checked, Scratch};
use diptych_renderer::{LightingSettings, Post, Sun, Treatment};
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
pub use volume::LevelVolume;
pub(crate) use volume::share_in_box;

/// Each table that can be overridden, with its keys that can if not all.
const TABLES: [(&str, &[&str]); 8] = [
    ("post", &[]),
    ("height_fog", &[]),
    ("volumetric_fog", &[]),
    ("after_light", &[]),
    ("grades", &[]),
    ("passes", &[]),
    ("sun", &["shadows", "shadow_size", "shadow_distance", "cascades", "stage", "color", "temperature", "illuminance"]),
    ("lighting", &["tags"]),
];

/// Changes to a scene's `post`, `height_fog`, `volumetric_fog`, `after_light`, `grades` and `passes`, to the shadows and the light of its
/// `sun`, and to its `lighting.tags`. They have the shape of those tables.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Overrides(pub Map<String, Value>);

impl std::str::FromStr for Overrides {
    type Err = String;

    /// From TOML, such as `height_fog.density = 0.2`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        toml::from_str(text).map_err(|error| error.to_string())
    }
}

impl Checked for Overrides {
    fn check(&self, key: &str) -> Result<(), SettingError> {
        let refuse =
            |path: &[&str], problem: String| Err(SettingError { key: Vec::new(), problem }.under(path).under(&[key]));
        let unknown = |wrong: &str, known: &[&str]| format!("cannot be overridden. {}", setting::advise(wrong, known));
        for (name, table) in &self.0 {
            let Some((_, keys)) = TABLES.iter().find(|own| own.0 == name) else {
                return refuse(&[name], unknown(name, &TABLES.map(|own| own.0)));
            };
            for (inner, value) in table.as_object().into_iter().flatten() {
                if !keys.is_empty() && !keys.contains(&inner.as_str()) {
                    return refuse(&[name, inner], unknown(inner, keys));
                }
                if let Some(file) = ["file", "texture"].into_iter().find(|own| value.get(own).is_some()) {
                    return refuse(
                        &[name, inner, file],
                        "cannot be overridden: name it in the scene, and set its strength here".into(),
                    );
                }
            }
        }
        Ok(())
    }
}

/// All that can be overridden.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mood {
    pub post: Post,
    pub sun: Option<Sun>,
    pub lighting: LightingSettings,
    #[serde(flatten)]
    pub treatment: Treatment,
}

/// The same, as a world has it.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub(crate) struct MoodOf<'a> {
    pub post: &'a Post,
    pub sun: Option<&'a Sun>,
    pub lighting: &'a LightingSettings,
    #[serde(flatten)]
    pub treatment: &'a Treatment,
}

fn unfit(cause: impl std::fmt::Display) -> SettingError {
    SettingError::new("set", format_args!("does not fit the scene's settings: {cause}"))
}

impl Mood {
    fn borrowed(&self) -> MoodOf<'_> {
        MoodOf { post: &self.post, sun: self.sun.as_ref(), lighting: &self.lighting, treatment: &self.treatment }
    }

    fn mixed(mut self, mut other: Self, share: f32, implied: &Implied) -> Result<Self, SettingError> {
        if share >= 1.0 {
            return Ok(other);
        }
        implied.spell_out(&mut self, &mut other);
        Self::read(&blend::mix(&self.borrowed().json()?, &other.borrowed().json()?, share.into(), [""; 2]))
    }

    fn read(json: &Value) -> Result<Self, SettingError> {
        let mood = Self::deserialize(json).map_err(unfit)?;
        let checked = mood.post.validate().map_err(|error| error.under(&["post"]));
        let checked = checked.and(mood.sun.iter().try_for_each(Sun::validate).map_err(|error| error.under(&["sun"])));
        let checked = checked.and(mood.lighting.validate().map_err(|error| error.under(&["lighting"])));
        checked.and(mood.treatment.validate()).map_err(|error| error.under(&["set"])).map(|()| mood)
    }
}

impl MoodOf<'_> {
    fn json(self) -> Result<Value, SettingError> {
        serde_json::to_value(self).map_err(unfit)
    }

    /// With all of some changes.
    pub fn with(self, changes: &Overrides) -> Result<Mood, SettingError> {
        let mut json = changes.check("set").and_then(|()| self.json())?;
        blend::merge(&mut json, &changes.0);
        Mood::read(&json)
    }
}

/// Some overrides, how much they count, and whether they are a shot's.
pub(crate) type Layer<'a> = (&'a Overrides, f32, bool);
pub(crate) type Layers<'a> = Scratch<Layer<'a>, Layer<'static>>;

/// Those around a point, from the lowest up, each with how much it counts there.
pub(crate) fn volumes_at(
    all: &BTreeMap<String, LevelVolume>,
    point: Vec3,
) -> Scratch<(&LevelVolume, f32, usize), (&'static LevelVolume, f32, usize)> {
    let mut near: Scratch<_, _> = (0..)
        .zip(all.values())
        .map(|(index, own)| (own, own.share_at(point), index))
        .filter(|own| own.1 > 0.0)
        .collect();
    near.sort_unstable_by(|a, b| a.0.priority.total_cmp(&b.0.priority).then(a.2.cmp(&b.2)));
    near
}

/// The last mood that was worked out, and what from. It is kept, since that takes allocations.
#[derive(Default)]
pub(crate) struct Moods {
    base: Mood,
    layers: Vec<(Overrides, f32, bool)>,
    implied: Implied,
    result: Mood,
}

impl Moods {
    /// Volumes come first, and each changes what those before it left. Each shot changes what the volumes left.
    pub fn of<'a>(
        &'a mut self,
        base: MoodOf<'a>,
        layers: &[Layer],
        implied: Implied,
    ) -> Result<MoodOf<'a>, SettingError> {
        if layers.iter().all(|own| own.0.0.is_empty()) {
            return Ok(base);
        }
        if self.base.borrowed() != base
            || self.implied != implied && layers.iter().any(|own| own.1 < 1.0)
            || self.layers.iter().map(|own| (&own.0, own.1, own.2)).ne(layers.iter().copied())
        {
            let plain = Mood {
                post: *base.post,
                sun: base.sun.cloned(),
                lighting: base.lighting.clone(),
                treatment: base.treatment.clone(),
            };
            let (mut level, mut result) = (plain.clone(), plain.clone());
            for &(changes, share, is_shot) in layers {
                result = result.mixed(level.borrowed().with(changes)?, share, &implied)?;
                if !is_shot {
                    level.clone_from(&result);
                }
            }
            *self = Self {
                base: plain,
                layers: layers.iter().map(|own| (own.0.clone(), own.1, own.2)).collect(),
                implied,
                result,
            };
        }
        Ok(self.result.borrowed())
    }
}
