//! Baked light: what a baker is given, what it makes, the file that holds that, and how a frame reads it.

mod atlas;
mod file;
mod harmonics;
mod level;
mod probes;
mod settings;

pub(crate) use atlas::{BakeAtlas, Bakery, Room};
use diptych_assets::HdrImage;
pub use file::{Bake, LightMapLayout};
use glam::{UVec2, Vec3};
pub use harmonics::Harmonics;
pub use level::{BakeInput, Scenery, Skylight};
pub(crate) use probes::Probing;
pub use probes::{Ambient, Probe, ProbeGrid};
pub use settings::{BakeSettings, ProbeVolume, ReflectionBox};

/// One scenario's baked light, ready to draw.
#[derive(Clone, Debug)]
pub struct BakedLight {
    /// What a white matt surface sends back, in nits, at the `light_uv` of its vertices.
    pub light_map: HdrImage,
    /// Its grids of probes, the finest first.
    pub grids: Vec<ProbeGrid>,
    /// Its rooms that mirror themselves, the smallest first.
    pub reflections: Vec<ReflectionProbe>,
    /// The light beyond all grids.
    pub sky: Harmonics,
    #[doc(hidden)]
    pub _more: (),
}

/// What is mirrored in a box.
#[derive(Clone, Debug)]
pub struct ReflectionProbe {
    /// Where it holds.
    pub shape: ReflectionBox,
    /// The light at its eye.
    pub ambient: Harmonics,
    /// What its eye sees, divided by `ambient`: octahedral maps side by side, each half as large as the last and
    /// rougher by 0.2.
    pub levels: HdrImage,
    #[doc(hidden)]
    pub _more: (),
}

impl ReflectionProbe {
    /// The size of [`levels`](Self::levels), in texels.
    pub const SIZE: UVec2 = UVec2::new(256, 128);
    /// How many maps it has. At a roughness of 1 it would mirror its own ambient light, so that level needs none.
    pub const LEVELS: u32 = 5;

    /// The first column and the side of a level, in texels.
    pub fn level(index: u32) -> [u32; 2] {
        [Self::SIZE.x - (Self::SIZE.x >> index), Self::SIZE.y >> index]
    }

    /// The way that a texel of a level looks. The outer texels lie on the map's edges, so those that meet there agree.
    pub fn direction(texel: UVec2, side: u32) -> Vec3 {
        let at = texel.as_vec2() / (side - 1) as f32 * 2.0 - 1.0;
        let up = 1.0 - at.abs().element_sum();
        let level = at - at.signum() * (-up).max(0.0);
        Vec3::new(level.x, up, level.y).normalize()
    }
}
