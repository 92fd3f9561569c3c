//! What an effect's particles are to look like, for whatever draws them.

use diptych_assets::{Scratch, choice};
use glam::{UVec2, Vec2, Vec3, Vec4};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Effect, ParticleSettings};

choice! {
    /// What each particle is drawn as.
    pub enum Style {
        /// A square that faces the eye.
        Billboard = "billboard",
        /// A square that faces the eye, drawn out along its motion.
        Stretched = "stretched",
        /// A band that joins each to the next.
        Ribbon = "ribbon",
        /// A tumbling model.
        Mesh = "mesh",
    }
}

/// What a sprite shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sprite {
    /// A drop of rain.
    Drop,
    /// A flake of snow.
    Flake,
    /// A soft dot.
    Dot,
    /// A streamer of dust.
    Dust,
    /// A puff of smoke.
    Smoke,
    /// A tongue of flame.
    Flame,
    /// The effect's texture.
    Picture,
}

/// A texture's frames, which run along its rows from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Flipbook {
    /// The columns and the rows of frames, each from 1 to 64.
    #[schemars(with = "[u32; 2]")]
    pub frames: UVec2,
    /// The frames in a second, looping; absent, they are shown once over each particle's life.
    pub rate: Option<f32>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

/// An effect's settings and its preset, settled.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Look {
    /// What each particle is drawn as.
    pub style: Style,
    /// What its sprite shows.
    pub sprite: Sprite,
    /// Its linear colour, and its opacity from 0 to 1.
    pub color: Vec4,
    /// Its radius at birth and at death, in metres.
    pub radii: Vec2,
    /// The seconds of motion that it is drawn out by.
    pub stretch: f32,
    /// Above 0, it adds this many times the light of a white surface, and takes none.
    pub glow: f32,
    /// The depth over which it fades into a surface, in radii.
    pub softness: f32,
    /// Its texture's frames.
    pub flipbook: Option<Flipbook>,
    /// At even steps from birth to death: what multiplies its colour and its opacity.
    pub tints: [Vec4; Self::KEYS],
    /// At even steps from birth to death: what multiplies its radius.
    pub sizes: [f32; Self::KEYS],
}

impl Look {
    /// The most keys in a curve. Curves of 2, 3, 4, 5 and 7 keys fall on them exactly.
    pub const KEYS: usize = 13;

    /// A stretched sprite with no curves. `radii` are in metres, at birth and at death, and `stretch` is in seconds.
    pub fn new(sprite: Sprite, color: Vec4, radii: Vec2, stretch: f32) -> Self {
        let (tints, sizes) = ([Vec4::ONE; Self::KEYS], [1.0; Self::KEYS]);
        Self {
            style: Style::Stretched,
            sprite,
            color,
            radii,
            stretch,
            glow: 0.0,
            softness: 1.0,
            flipbook: None,
            tints,
            sizes,
        }
    }
}

fn curve(keys: &[Vec3], index: usize) -> Vec3 {
    let Some(last) = keys.len().checked_sub(1) else { return Vec3::ONE };
    let at = (index * last) as f32 / (Look::KEYS - 1) as f32;
    keys[at as usize].lerp(keys[(at as usize + 1).min(last)], at.fract())
}

impl ParticleSettings {
    /// `has_texture` and `has_mesh` say whether a game has given it one that the settings do not name.
    pub(super) fn look(&self, has_texture: bool, has_mesh: bool) -> Look {
        let preset = self.effect().preset();
        let (has_texture, has_mesh) =
            (has_texture || self.texture.is_some(), has_mesh || self.file.is_some() || self.shape.is_some());
        let is_streak = matches!(self.effect(), Effect::Rain | Effect::Sparks);
        let implied = [
            (has_mesh, Style::Mesh),
            (self.stretch.is_some(), Style::Stretched),
            (has_texture && !is_streak, Style::Billboard),
        ];
        let style = self.style.or(implied.into_iter().find(|own| own.0).map(|own| own.1)).unwrap_or(preset.style);
        let splat = |keys: &[f32]| keys.iter().copied().map(Vec3::splat).collect::<Scratch<_>>();
        let colors: Scratch<_> = match &self.colors {
            Some(colors) => colors.iter().map(|own| own.0).collect(),
            None => preset.colors.iter().filter(|_| self.color.is_none()).map(|&own| own.into()).collect(),
        };
        let (opacities, sizes) = (
            splat(self.opacities.as_deref().unwrap_or(preset.opacities)),
            splat(self.sizes.as_deref().unwrap_or_default()),
        );
        // Drops and flakes are drawn in the cheapest way, which has no room for more.
        let is_changed = style != preset.style
            || self.glow.is_some()
            || self.softness.is_some()
            || colors.len() + opacities.len() + sizes.len() > 0;
        let sprite = match preset.sprite {
            _ if has_texture => Sprite::Picture,
            Sprite::Drop | Sprite::Flake if is_changed => Sprite::Dot,
            own => own,
        };
        let is_coloured = has_texture || has_mesh || self.colors.is_some();
        let color = self.color.map_or(if is_coloured { Vec3::ONE } else { preset.color.truncate() }, |own| own.0);
        Look {
            style,
            sprite,
            color: color.extend(self.opacity.unwrap_or(preset.color.w)),
            radii: self.radius.map_or(preset.radii, |own| preset.radii * own / preset.radii.max_element()) * self.scale,
            stretch: if style == Style::Stretched {
                self.stretch.unwrap_or(if preset.style == style { preset.stretch } else { 0.05 })
            } else {
                0.0
            },
            glow: self.glow.unwrap_or(preset.glow),
            softness: self.softness.unwrap_or(1.0),
            flipbook: self.flipbook,
            tints: std::array::from_fn(|index| curve(&colors, index).extend(curve(&opacities, index).x)),
            sizes: std::array::from_fn(|index| curve(&sizes, index).x),
        }
    }
}
