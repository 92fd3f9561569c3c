//! The shadow of the layers, which is the sun's function when that is of the kind `sky`.

use bytemuck::Zeroable;
use diptych_hal::{Rect, block};
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use super::layers::{Layer, wrapped};
use super::program::Weather;
use super::settings::Sheet;
use super::{Drift, SkyPlan, SkySettings};
use crate::{FunctionKind, Scene};

/// A lower sun is taken to stand at this sine, or its rays would never meet the ground.
const LOWEST: f32 = 0.05;
/// Under a closed deck, a greater gain would show the steps of the shadow's eight bits.
const MOST_GAIN: f32 = 16.0;

block! {
    pub struct Overcast { weather: Weather, layers: [Layer; 3], side: f32, texel: f32, _padding: Vec2 }
}

/// One frame's shadow.
pub(crate) struct CloudShadow {
    pub(super) overcast: Overcast,
    /// Its room among the frames of light functions.
    pub(super) room: Rect,
    /// From the world to that.
    pub rows: [Vec4; 2],
    /// A deck dims the sun by its mean, which is all that fog and rain know of it. This gives the gaps the rest back.
    pub gain: f32,
}

impl CloudShadow {
    /// `None` if the sun has no such function, or there is nothing to cast it.
    pub(super) fn new(
        scene: &Scene,
        settings: &SkySettings,
        sheets: &[Sheet],
        plan: &SkyPlan,
        (wind, drift): (Vec2, Drift),
    ) -> Option<Self> {
        let function = scene.sun?.function.as_ref().filter(|own| own.kind == Some(FunctionKind::Sky))?;
        let (room, side) = (scene.slides.room(function).filter(|_| !sheets.is_empty())?, function.size());
        let (toward, gain) = (plan.dome.weather.toward, plan.openness.recip().min(MOST_GAIN));
        let (toward, texel) = (toward.with_y(toward.y.max(LOWEST)).normalize(), side / room.width as f32);
        let (slant, eye) = (toward.xz() / toward.y, scene.camera.position);
        // It follows the eye's own shadow by whole texels, so that edges do not crawl.
        let middle = ((eye.xz() - slant * eye.y) / texel).round() * texel;
        let flow_offset = wrapped(middle.as_dvec2() / f64::from(settings.flow_size));
        let weather = Weather { toward, flow_scale: settings.flow_size.recip(), flow_offset, ..Weather::zeroed() };
        let mut overcast = Overcast { weather, side, texel, ..Overcast::zeroed() };
        // Those beneath the eye are emptied and not left out, so that passing through one compiles nothing.
        let casting = sheets.iter().map(|&own| if own.altitude > eye.y { own } else { Sheet { density: 0.0, ..own } });
        for (layer, sheet) in overcast.layers.iter_mut().zip(casting) {
            *layer = sheet.layer(Vec3::new(middle.x, 0.0, middle.y), wind, drift, Vec3::ZERO);
        }
        let rows = [Vec4::new(1.0, -slant.x, 0.0, -middle.x), Vec4::new(0.0, -slant.y, 1.0, -middle.y)];
        Some(Self { overcast, room, rows: rows.map(|own| own / side + 0.5 * Vec4::W), gain })
    }
}
