use diptych_assets::setting::{self, SettingError};

/// One of a world's [`Layers`]. The default is its first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layer(pub(super) u8);

/// Named layers, and which of them meet. At first all do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layers {
    names: Vec<String>,
    /// A bit for each layer that each meets.
    met: [u32; Self::MOST],
}

impl Default for Layers {
    fn default() -> Self {
        Self { names: vec!["default".into()], met: [u32::MAX; Self::MOST] }
    }
}

impl Layers {
    /// The most layers in one world.
    pub const MOST: usize = 32;

    /// Layers of these names, in place of the one layer `default`.
    ///
    /// # Errors
    /// If there is no name or over [`MOST`](Self::MOST), or a name is there twice.
    pub fn new(names: &[&str]) -> Result<Self, SettingError> {
        setting::within("the number of layers", names.len(), 1..=Self::MOST)?;
        if let Some((_, twice)) = names.iter().enumerate().find(|&(index, name)| names[..index].contains(name)) {
            return Err(SettingError::new("layers", format_args!("has `{twice}` twice")));
        }
        Ok(Self { names: names.iter().map(ToString::to_string).collect(), ..Self::default() })
    }

    /// The layer of a name.
    ///
    /// # Errors
    /// Names `layer` if none has that name, and suggests the closest.
    pub fn find(&self, name: &str) -> Result<Layer, SettingError> {
        let found = setting::find_name("layer", name, self.names.iter().map(String::as_str));
        found.map(|index| Layer(index as u8)).map_err(|problem| SettingError::new("layer", problem))
    }

    /// Has two layers meet, or pass through each other.
    pub fn set_meeting(&mut self, a: Layer, b: Layer, meet: bool) {
        for (own, other) in [(a, b), (b, a)] {
            let met = &mut self.met[usize::from(own.0)];
            *met = *met & !(1 << other.0) | u32::from(meet) << other.0;
        }
    }

    /// Whether two layers meet.
    pub fn meet(&self, a: Layer, b: Layer) -> bool {
        self.met[usize::from(a.0)] >> b.0 & 1 == 1
    }

    pub(super) fn check(&self, layer: Layer) -> Result<(), SettingError> {
        let is_own = usize::from(layer.0) < self.names.len();
        is_own.then_some(()).ok_or_else(|| SettingError::new("layer", "is of another world's table"))
    }
}
