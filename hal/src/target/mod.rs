//! Machines to hold a device to.

mod rates;

use glam::UVec2;
pub use rates::{ComputeRates, Rates};
use serde::{Deserialize, Serialize};

use crate::error::{ensure, error};
use crate::{Capabilities, HdrStorage, Result};

const BUILT_IN: [(&str, &str); 6] = [
    ("native", include_str!("../../targets/native.toml")),
    ("portable", include_str!("../../targets/portable.toml")),
    ("arcade", include_str!("../../targets/arcade.toml")),
    ("pi5", include_str!("../../targets/pi5.toml")),
    ("steam-deck", include_str!("../../targets/steam-deck.toml")),
    ("intel-hd", include_str!("../../targets/intel-hd.toml")),
];

/// A machine to hold a device to: a ceiling on capabilities, a frame size, a budget and the rates of its GPU. It
/// applies to either backend. It prints as its name, marked if its rates were not measured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    format: u32,
    /// What reports and errors call it, and what a scene's `[targets.<name>]` matches.
    pub name: String,
    /// What reports say beside its predictions.
    pub note: Option<String>,
    /// The size of its frame in pixels; absent, a scene's own.
    pub size: Option<UVec2>,
    /// The size in pixels of the screen that a viewer centres the frame on.
    pub panel: Option<UVec2>,
    /// The time that a frame may take, in milliseconds.
    pub budget_ms: Option<f64>,
    /// How sampled HDR textures are stored; absent, the backend's own way.
    pub hdr_storage: Option<HdrStorage>,
    /// Whether materials that name no shading get the simple model, unless their scene says otherwise.
    #[serde(default)]
    pub simple_shading: bool,
    /// The ceiling on a device's capabilities.
    #[serde(default)]
    pub limits: Limits,
    /// How fast its GPU is. With these, a frame is judged by its predicted time, and not by the device's own.
    pub rates: Option<Rates>,
}

macro_rules! limits {
    ($($name:ident: $ty:ty),+ $(,)?) => {
        /// Ceilings on the [`Capabilities`] of the same names. An absent one leaves the device's own.
        #[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct Limits {
            $(
                #[doc = concat!("A ceiling on [`Capabilities::", stringify!($name), "`], in the same terms.")]
                pub $name: Option<$ty>,
            )+
            /// `false` takes away compressed textures.
            pub compression: Option<bool>,
            #[doc(hidden)]
            #[serde(skip)]
            pub _more: (),
        }

        impl Limits {
            fn restrict(&self, device: Capabilities) -> Capabilities {
                Capabilities { $($name: self.$name.map_or(device.$name, |most| most.min(device.$name)),)+ ..device }
            }
        }
    };
}

limits! {
    compute: bool,
    float32_filter: bool,
    float32_blend: bool,
    texture_arrays: bool,
    any_vertex_texture: bool,
    texture_side: u32,
    texture_layers: u32,
    samplers: u32,
    vertex_textures: u32,
    attributes: u32,
    varyings: u32,
    color_targets: u32,
    uniform_bytes: u32,
    vertex_uniforms: u32,
    fragment_uniforms: u32,
    memory_mb: u32,
}

impl Target {
    /// The version of the file format.
    pub const FORMAT: u32 = 1;

    /// The device as it is, at 60 Hz.
    pub fn native() -> Self {
        Self::find("native").expect("the embedded target is valid")
    }

    /// What OpenGL 3.3 and ES 3.0 both give. Under it every backend runs the same passes.
    pub fn portable() -> Self {
        Self::find("portable").expect("the embedded target is valid")
    }

    /// The name and the file of each built-in target.
    pub fn built_in() -> impl Iterator<Item = (&'static str, &'static str)> {
        BUILT_IN.into_iter()
    }

    /// A built-in target by name, or else a TOML file.
    ///
    /// # Errors
    /// `Target` if it is neither a built-in name nor a readable file, or if [`parse`](Self::parse) refuses the file.
    pub fn find(name_or_path: &str) -> Result<Self> {
        if let Some((_, text)) = Self::built_in().find(|(name, _)| name.eq_ignore_ascii_case(name_or_path)) {
            return Self::parse(text);
        }
        let text = std::fs::read_to_string(name_or_path).map_err(|cause| {
            let names = BUILT_IN.map(|(name, _)| name).join("`, `");
            error!(Target, "target `{name_or_path}` is not `{names}` or a readable file: {cause}")
        })?;
        Self::parse(&text).map_err(|error| error.within(name_or_path))
    }

    /// Reads the text of a target file.
    ///
    /// # Errors
    /// `Target` for bad TOML, a missing or unknown key, another `format`, a value out of range, or a `panel` that
    /// `size` does not fit on.
    pub fn parse(text: &str) -> Result<Self> {
        let target: Self = toml::from_str(text).map_err(|cause| error!(Target, "{}", cause.to_string().trim_end()))?;
        let Self { format, budget_ms, size, panel, .. } = target;
        ensure!(format == Self::FORMAT, Target, "`format` is {format}, but this version reads {}", Self::FORMAT);
        ensure!(budget_ms.is_none_or(|ms| ms > 0.0 && ms.is_finite()), Target, "`budget_ms` must be above 0");
        let is_sized = |size: UVec2| size.min_element() > 0 && size.max_element() <= 16_384;
        ensure!(
            size.into_iter().chain(panel).all(is_sized),
            Target,
            "a side of `size` or `panel` is not from 1 to 16384"
        );
        let holds_frame = panel.is_none_or(|panel| size.is_some_and(|size| size.cmple(panel).all()));
        ensure!(holds_frame, Target, "`panel` needs a `size` that fits on it");
        target.rates.as_ref().map_or(Ok(()), Rates::validate)?;
        Ok(target)
    }

    /// As the text of a target file.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("a target holds only what TOML can")
    }

    /// What is left of a device's capabilities under this target.
    pub fn restrict(&self, device: Capabilities) -> Capabilities {
        let own = self.limits.restrict(device);
        Capabilities {
            hdr_storage: self.hdr_storage.unwrap_or(device.hdr_storage),
            multi_draw: own.multi_draw && own.compute,
            compression: own.compression.filter(|_| self.limits.compression != Some(false)),
            ..own
        }
    }

    /// What the best of devices could do under it.
    pub fn ceiling(&self) -> Capabilities {
        self.restrict(Capabilities::MOST)
    }
}

impl std::fmt::Display for Target {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let is_estimate = self.rates.as_ref().is_some_and(|rates| !rates.calibrated);
        write!(f, "{}{}", self.name, if is_estimate { " (uncalibrated)" } else { "" })
    }
}
