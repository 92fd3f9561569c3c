//! The scenes that the library carries.

/// A scene that needs no files.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BuiltIn {
    /// What [`SceneSource::find`](super::SceneSource::find) knows it by.
    pub name: &'static str,
    /// An ordinary scene file, whose first line is a comment that says what it shows.
    pub text: &'static str,
}

impl BuiltIn {
    /// What it shows.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches(['#', ' '])
    }
}

macro_rules! plain {
    ($name:literal) => {
        BuiltIn { name: $name, text: include_str!(concat!("../../scenes/", $name, ".toml")) }
    };
}

macro_rules! stage {
    ($name:literal) => {
        BuiltIn {
            name: $name,
            text: concat!(
                include_str!(concat!("../../scenes/", $name, ".toml")),
                include_str!("../../scenes/bout.toml")
            ),
        }
    };
}

/// Every built-in scene.
pub const BUILT_IN: &[BuiltIn] = &[
    stage!("dojo"),
    stage!("pool"),
    stage!("rain"),
    stage!("snowfield"),
    stage!("mist"),
    plain!("canyon"),
    plain!("prairie"),
    plain!("rubble"),
    plain!("ruin"),
    plain!("ocean"),
    plain!("clouds"),
    plain!("cloak"),
    plain!("city"),
    plain!("atrium"),
    plain!("valley"),
    plain!("trail"),
    plain!("portal"),
    plain!("closeup"),
    plain!("materials"),
    plain!("finale"),
];

/// Those of built-in scenes, which also serve scenes that include them.
pub(super) const BAKES: [(&str, &[u8]); 1] = [("atrium", include_bytes!("../../scenes/atrium.bake"))];
