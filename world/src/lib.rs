//! Diptych's scene files, animation and fixed step.
//!
//! A [`SceneSource`] is text; it parses into [`SceneSettings`], which load into a [`LoadedScene`] with no GPU. A
//! [`World`] puts that on a device, where a game changes it, steps it and draws it.

mod actors;
mod animation;
mod bones;
mod carving;
mod characters;
mod checkpoints;
mod coast;
mod destruction;
mod effects;
mod fill;
mod floats;
mod gameplay;
mod landscape;
mod lighting;
mod media;
mod mood;
mod mount;
mod portals;
mod presets;
mod scene;
mod scenery;
mod script;
mod state;
mod uploads;
mod wet;
mod world;

pub use actors::{Actor, ActorId, Actors};
pub use animation::{Animator, Playback};
pub use carving::{CarveKind, Cutting};
pub use characters::{CharacterLighting, RigPush};
pub use checkpoints::Checkpoints;
pub use destruction::{Breakage, Destruction, DestructionSettings};
use diptych_assets::SettingError;
pub use effects::{EffectSettings, Effects};
pub use fill::Fill;
pub use gameplay::Gameplay;
pub use lighting::{CapsuleShadows, CapsuleVolume, Lamp, LightUnit, ModelLighting, Variation};
pub use mood::{LevelVolume, Overrides};
pub use mount::Mount;
pub use portals::PortalSettings;
pub use presets::Presets;
pub use scene::{
    Allowance, Attach, Auto, BUILT_IN, BuiltIn, CameraSettings, ConformSettings, Copies, Floor, LAST_FRAME, LightScale,
    LoadedScene, ModelSettings, PictureAllowance, Scale, SceneSettings, SceneSource, Viewpoint,
};
pub use script::{Ease, Event, Fired, Key, KeyValue, Shot, TimelineTrack};
pub use state::SavedState;
pub use world::{ResumePoint, World};

/// Why a scene could not be loaded, changed or drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A scene's text is at fault. The message starts with the file and line, or the override.
    #[error("{0}")]
    Scene(String),
    /// A value is out of range, or names nothing.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// A model is not well formed, an actor is gone, or a frame has passed.
    #[error("{0}")]
    Misuse(String),
    /// The device refused.
    #[error(transparent)]
    Gpu(#[from] diptych_hal::Error),
}

impl Error {
    /// If this is about a setting, the same seen from outside the tables that hold it.
    fn under(self, tables: &[&str]) -> Self {
        if let Self::Setting(error) = self { error.under(tables).into() } else { self }
    }
}

impl From<diptych_renderer::Error> for Error {
    fn from(error: diptych_renderer::Error) -> Self {
        match error {
            diptych_renderer::Error::Setting(error) => error.into(),
            diptych_renderer::Error::Gpu(error) => error.into(),
            other => Self::Misuse(other.to_string()),
        }
    }
}

impl From<diptych_sims::Error> for Error {
    fn from(error: diptych_sims::Error) -> Self {
        match error {
            diptych_sims::Error::Setting(error) => error.into(),
            diptych_sims::Error::Gpu(error) => error.into(),
            other => Self::Misuse(other.to_string()),
        }
    }
}

type Result<T, E = Error> = std::result::Result<T, E>;

/// The index of `wanted` among `names`, or an error about `key` that lists them.
fn find<'a>(key: &str, what: &str, wanted: &str, names: impl Iterator<Item = &'a str>) -> Result<usize, SettingError> {
    diptych_assets::setting::find_name(what, wanted, names).map_err(|problem| SettingError::new(key, problem))
}

/// What [`find`] would choose, for where a miss is no error and must cost no message.
fn matching<'a, T>(wanted: &str, all: impl Iterator<Item = (&'a str, T)> + Clone) -> Option<T> {
    let exact = all.clone().find(|own| own.0 == wanted);
    let sole_similar = || {
        let lower = || wanted.chars().flat_map(char::to_lowercase);
        let mut similar = all.filter(|own| own.0.chars().flat_map(char::to_lowercase).eq(lower()));
        similar.next().filter(|_| similar.next().is_none())
    };
    exact.or_else(sole_similar).map(|own| own.1)
}

fn find_bone(model: &diptych_assets::Model, key: &str, wanted: &str) -> Result<usize, SettingError> {
    let found = diptych_assets::setting::find_word("bone", wanted, model.nodes.iter().map(|node| node.name.as_str()));
    found.map_err(|problem| SettingError::new(key, problem))
}
