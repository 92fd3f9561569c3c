use std::path::PathBuf;

use diptych_assets::generate::Chip;
use diptych_assets::setting::{self, MAX_DISTANCE, SettingError};
use diptych_assets::{Color, choice};
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Effect, Flipbook, Look, Particles, Style};
use crate::source::SourceSettings;

choice! {
    /// What a particle does where it meets the geometry or a collider.
    pub enum Collision {
        /// It passes through.
        None = "none",
        /// It ends.
        End = "end",
        /// It bounces, or with no `bounce` slides.
        Bounce = "bounce",
    }
}

/// An effect, and the `[particles.<name>]` table of a scene. What is absent is as suits the effect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ParticleSettings {
    /// What it starts out as; absent, the effect that the table is named after, or else rain.
    pub effect: Option<Effect>,
    /// The most particles that are in the air.
    pub count: Option<u32>,
    /// The middle of the bottom of the box that weather fills, or the middle of the box that the rest start in, in
    /// metres.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// The size of the box that they fill or start in, in metres.
    #[schemars(with = "Option<[f32; 3]>")]
    pub size: Option<Vec3>,
    /// Where and when they start. With any of it, weather too starts there, and no longer fills its box.
    pub emitter: SourceSettings,
    /// The longest that one lasts, in seconds.
    pub life: Option<f32>,
    /// The velocity of the air, in metres a second, unless the scene has a `[wind]`.
    #[schemars(with = "Option<[f32; 3]>")]
    pub wind: Option<Vec3>,
    /// Their acceleration, in metres a second squared. Upward, it is buoyancy.
    #[schemars(with = "Option<[f32; 3]>")]
    pub gravity: Option<Vec3>,
    /// How quickly they take on the air's velocity, per second.
    pub drag: Option<f32>,
    /// The push of small eddies, in metres a second squared.
    pub turbulence: Option<f32>,
    /// What they do at the geometry and at colliders.
    pub collision: Option<Collision>,
    /// The share of their speed that a bounce gives back, from 0 to 1.
    pub bounce: Option<f32>,
    /// The metres from the eye past which it is neither stepped nor drawn.
    pub cull: f32,
    /// What each is drawn as.
    pub style: Option<Style>,
    /// A picture with alpha, in place of the effect's own.
    pub texture: Option<PathBuf>,
    /// The frames of the `texture`.
    pub flipbook: Option<Flipbook>,
    /// The mesh that each is drawn as.
    pub shape: Option<Chip>,
    /// A `.gltf` or `.glb` file in place of `shape`, which is scaled to `radius`.
    pub file: Option<PathBuf>,
    /// The usual radius of each at its largest, in metres.
    pub radius: Option<f32>,
    /// Multiplies their radius.
    pub scale: f32,
    /// The seconds of motion that each is drawn out by.
    pub stretch: Option<f32>,
    /// Their colour.
    pub color: Option<Color>,
    /// Their opacity, from 0 to 1.
    pub opacity: Option<f32>,
    /// Above 0, sprites take no light, and add this many times that of a white surface.
    pub glow: Option<f32>,
    /// The depth over which a sprite fades into a surface, in radii.
    pub softness: Option<f32>,
    /// What multiplies the colour, at even steps from birth to death.
    pub colors: Option<Vec<Color>>,
    /// What multiplies the opacity, from 0 to 1, at even steps from birth to death.
    pub opacities: Option<Vec<f32>>,
    /// What multiplies the radius, at even steps from birth to death.
    pub sizes: Option<Vec<f32>>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for ParticleSettings {
    fn default() -> Self {
        let (effect, count, position, size, emitter, life, wind, gravity, drag, turbulence, collision, bounce) =
            Default::default();
        let (style, texture, flipbook, shape, file, radius, stretch, color, opacity, glow, softness) =
            Default::default();
        let (colors, opacities, sizes, cull, scale) = (None, None, None, 150.0, 1.0);
        Self {
            effect,
            count,
            position,
            size,
            emitter,
            life,
            wind,
            gravity,
            drag,
            turbulence,
            collision,
            bounce,
            cull,
            style,
            texture,
            flipbook,
            shape,
            file,
            radius,
            scale,
            stretch,
            color,
            opacity,
            glow,
            softness,
            colors,
            opacities,
            sizes,
            _more: (),
        }
    }
}

impl From<Effect> for ParticleSettings {
    fn from(effect: Effect) -> Self {
        Self { effect: Some(effect), ..Self::default() }
    }
}

impl ParticleSettings {
    /// These settings with their effect settled, for a table of this name.
    pub fn named(self, name: &str) -> Self {
        Self { effect: self.effect.or(name.parse().ok()), ..self }
    }

    /// What it starts out as.
    pub fn effect(&self) -> Effect {
        self.effect.unwrap_or_default()
    }

    /// The most that are in the air: absent, what its emitter gives or else what suits the effect.
    pub fn count(&self) -> u32 {
        let sudden = self.emitter.bursts.iter().flatten().map(|own| own.count as f32).sum::<f32>();
        let given = (self.emitter.rate.unwrap_or(0.0) * (self.life() + crate::STEP) + sudden).ceil() as u32;
        self.count.unwrap_or(if given > 0 { given.min(Particles::MAX) } else { self.effect().preset().count })
    }

    /// The size of its box, in metres.
    pub fn size(&self) -> Vec3 {
        self.size.unwrap_or(if self.effect().preset().fall.is_some() && !self.is_weather() {
            Vec3::ONE
        } else {
            self.effect().preset().size
        })
    }

    /// The longest that a particle lasts, in seconds.
    pub fn life(&self) -> f32 {
        let preset = self.effect().preset();
        let height = if self.is_weather() { self.size().y } else { preset.size.y };
        self.life.or(preset.life).unwrap_or((height / preset.fall.unwrap_or(1.0)).max(crate::STEP))
    }

    /// Whether it fills its box steadily.
    pub fn is_weather(&self) -> bool {
        self.effect().preset().fall.is_some() && self.emitter == SourceSettings::default()
    }

    /// How hard it rains, where the default shower is 1.
    pub fn rainfall(&self) -> f32 {
        let density = |own: &Self| own.count() as f32 / own.size().element_product();
        let is_rain = self.effect() == Effect::Rain && self.is_weather();
        if is_rain { (density(self) / density(&Self::default())).min(10.0) } else { 0.0 }
    }

    /// Its [`rainfall`](Self::rainfall) at a height in metres: 0 if its box does not reach that.
    pub fn rainfall_down_to(&self, height: f32) -> f32 {
        let reaches = (self.position.y - 0.1 * self.size().y..=self.position.y + self.size().y).contains(&height);
        if reaches { self.rainfall() } else { 0.0 }
    }

    /// Its [`rainfall`](Self::rainfall) at a point in metres: 0 outside its box.
    pub fn rainfall_at(&self, point: Vec3) -> f32 {
        let is_under = (point - self.position).with_y(0.0).abs().cmple(self.size() / 2.0).all();
        if is_under { self.rainfall_down_to(point.y) } else { 0.0 }
    }

    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first setting that is out of range or clashes with another, or a curve of over [`Look::KEYS`] keys.
    pub fn validate(&self) -> Result<(), SettingError> {
        let is_mesh = self.shape.is_some() || self.file.is_some();
        let clashes = [
            (self.shape.is_some() && self.file.is_some(), "shape", "cannot be given with `file`"),
            (
                is_mesh && self.style.is_some_and(|own| own != Style::Mesh),
                "style",
                "must be \"mesh\" with a `shape` or a `file`",
            ),
            (
                self.texture.is_some() && (is_mesh || self.style == Some(Style::Mesh)),
                "texture",
                "means nothing for a mesh",
            ),
            (self.flipbook.is_some() && self.texture.is_none(), "flipbook", "needs a `texture`"),
            (
                self.stretch.is_some() && self.style.is_some_and(|own| own != Style::Stretched),
                "stretch",
                "needs the style \"stretched\"",
            ),
        ];
        if let Some((_, key, problem)) = clashes.into_iter().find(|own| own.0) {
            return Err(SettingError::new(key, problem));
        }
        let axes = |own: Option<Vec3>| own.into_iter().flat_map(<[f32; 3]>::from);
        setting::each_within("count", self.count, 1..=Particles::MAX)?;
        setting::point("position", self.position)?;
        setting::each_within("size", axes(self.size), if self.is_weather() { 0.01 } else { 0.0 }..=MAX_DISTANCE)?;
        self.emitter.validate().map_err(|error| error.under(&["emitter"]))?;
        setting::each_within("life", self.life, 0.02..=1e4)?;
        setting::each_within("wind", axes(self.wind), -100.0..=100.0)?;
        setting::each_within("gravity", axes(self.gravity), -1000.0..=1000.0)?;
        setting::each_within("drag", self.drag, 0.0..=60.0)?;
        setting::each_within("turbulence", self.turbulence, 0.0..=1000.0)?;
        setting::each_within("bounce", self.bounce, 0.0..=1.0)?;
        setting::within("cull", self.cull, 0.0..=MAX_DISTANCE)?;
        let frames = |own: &Flipbook| {
            setting::each_within("frames", own.frames.to_array(), 1..=64).and(setting::each_within(
                "rate",
                own.rate,
                0.01..=1000.0,
            ))
        };
        self.flipbook.iter().try_for_each(frames).map_err(|error| error.under(&["flipbook"]))?;
        setting::each_within("radius", self.radius, 1e-4..=1000.0)?;
        setting::within("scale", self.scale, 0.01..=100.0)?;
        setting::each_within("stretch", self.stretch, 0.0..=10.0)?;
        self.color.iter().try_for_each(|own| own.validate("color"))?;
        setting::each_within("opacity", self.opacity, 0.0..=1.0)?;
        setting::each_within("glow", self.glow, 0.0..=1000.0)?;
        setting::each_within("softness", self.softness, 0.0..=100.0)?;
        let lengths = [
            ("colors", self.colors.as_ref().map(Vec::len)),
            ("opacities", self.opacities.as_ref().map(Vec::len)),
            ("sizes", self.sizes.as_ref().map(Vec::len)),
        ];
        for (key, count) in lengths {
            setting::at_most(key, count.unwrap_or(0) as u64, Look::KEYS as u64)?;
        }
        self.colors.iter().flatten().try_for_each(|own| own.validate("colors"))?;
        setting::each_within("opacities", self.opacities.iter().flatten().copied(), 0.0..=1.0)?;
        setting::each_within("sizes", self.sizes.iter().flatten().copied(), 0.0..=100.0)
    }
}
