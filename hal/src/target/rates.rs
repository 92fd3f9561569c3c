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
    /// Of fragment shaders. A multiplication with its addition is one.
    pub operations: f64,
    /// Of vertex shaders; absent, `operations`.
    pub vertex_operations: Option<f64>,
    /// Further ones on one component, which a four-wide vertex unit runs beside those.
    pub vertex_scalar_operations: Option<f64>,
    /// Of texels, by fragment shaders.
    pub fetches: f64,
    /// A larger texel counts as several fetches; absent, 4.
    pub fetch_bytes: Option<u32>,
    /// Of texels of any size, by vertex shaders; absent, `fetches`.
    pub vertex_fetches: Option<f64>,
    /// Or lines, or points.
    pub triangles: f64,
    /// Bytes to and from memory.
    pub bandwidth: f64,
    /// The share of those that can be colour attachments' bytes, if that is a limit of its own.
    pub color_bandwidth: Option<f64>,
    /// The same for depth.
    pub depth_bandwidth: Option<f64>,
    /// Bytes cleared; absent, `bandwidth`.
    pub clear_bandwidth: Option<f64>,
    /// Pixels are shaded in squares of four, so more are than a triangle covers: this many times the root of its area.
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
    /// For compute passes; absent, as for the others.
    pub compute: Option<ComputeRates>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

/// The [`Rates`] of the same names, for compute passes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[allow(missing_docs)]
pub struct ComputeRates {
    pub operations: f64,
    pub fetches: f64,
    pub bandwidth: f64,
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
