use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::ensure;

/// How much a GPU does in a second, and the `[rates]` table of a target.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rates {
    /// Whether they were measured on the machine itself.
    #[serde(default)]
    pub calibrated: bool,
    /// Whether an operation works on four components, as on early GPUs, and not on one.
    #[serde(default)]
    pub four_wide: bool,
    /// Operations per second in fragment shaders. A multiplication with its addition is one.
    pub operations: f64,
    /// Operations per second in vertex shaders; absent, `operations`.
    pub vertex_operations: Option<f64>,
    /// Further operations per second on one component, which a four-wide vertex unit runs beside `vertex_operations`.
    pub vertex_scalar_operations: Option<f64>,
    /// Texel fetches per second by fragment shaders.
    pub fetches: f64,
    /// The bytes of one fetch, so that a larger texel counts as several; absent, 4.
    pub fetch_bytes: Option<u32>,
    /// Fetches per second of texels of any size by vertex shaders; absent, `fetches`.
    pub vertex_fetches: Option<f64>,
    /// Triangles, lines or points per second.
    pub triangles: f64,
    /// Bytes per second to and from memory.
    pub bandwidth: f64,
    /// Bytes per second to and from colour attachments, if that is a limit of its own.
    pub color_bandwidth: Option<f64>,
    /// Bytes per second to and from depth attachments, if that is a limit of its own.
    pub depth_bandwidth: Option<f64>,
    /// Bytes cleared per second; absent, `bandwidth`.
    pub clear_bandwidth: Option<f64>,
    /// Pixels are shaded in squares of four, so more are than a triangle covers: this many times the root of its area
    /// in pixels.
    #[serde(default)]
    pub edge_pixels: f64,
    /// From 0, where a pass takes the largest of its four times, to 1, where its clears, and the vertices and pixels of
    /// each of its batches, take turns.
    #[serde(default)]
    pub unhidden: f64,
    /// The GPU's microseconds for a pass that does nothing.
    #[serde(default)]
    pub pass_us: f64,
    /// The CPU's microseconds for each draw or dispatch.
    pub draw_us: f64,
    /// The CPU's microseconds for each pass.
    #[serde(default)]
    pub pass_cpu_us: f64,
    /// The rates of compute passes; absent, those of render passes.
    pub compute: Option<ComputeRates>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

/// The [`Rates`] of the same names, for compute passes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ComputeRates {
    /// Operations per second.
    pub operations: f64,
    /// Texel fetches per second.
    pub fetches: f64,
    /// Bytes per second to and from memory.
    pub bandwidth: f64,
    /// The GPU's microseconds for a pass that does nothing.
    #[serde(default)]
    pub pass_us: f64,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Rates {
    pub(super) fn validate(&self) -> Result<()> {
        let Ok(toml::Value::Table(table)) = toml::Value::try_from(self) else { return Ok(()) };
        let compute = table.get("compute").and_then(toml::Value::as_table).into_iter().flatten();
        for (key, value) in table.iter().chain(compute) {
            let range = match key.as_str() {
                "unhidden" => 0.0..=1.0,
                "edge_pixels" => 0.0..=100.0,
                time if time.ends_with("_us") => 0.0..=1e9,
                _ => 1.0..=1e20,
            };
            let number = value.as_float().or(value.as_integer().map(|whole| whole as f64));
            let (least, most) = (range.start(), range.end());
            let fits = number.is_none_or(|number| range.contains(&number));
            ensure!(fits, Target, "the rate `{key}` is {value}, but must be from {least} to {most:e}");
        }
        Ok(())
    }
}
