//! Image-based light. A map's sun is far brighter than any HDR texture's range, so what exceeds the range is moved into
//! directional lights, on every backend alike.

pub(crate) mod cube;
pub(crate) mod panorama;
mod presets;
mod settings;

pub(crate) use cube::{FACES, LEVELS};
use diptych_assets::{HdrImage, Mobility, SettingError, luminance};
use diptych_hal::{
    Compare, Format, Gpu, PassRecorder, Pipeline, PipelineDesc, Resource, Sampler, Texture, TextureDesc, TextureKind,
    Wrap, shader_file,
};
use glam::{Mat3, Vec3};
pub use settings::{Background, EnvironmentSettings, SkyPreset};
use smallvec::{SmallVec, smallvec};

use crate::shaders::shader;
use crate::{Harmonics, Light, SkyRig, SkySettings, Skylight, Sun, hdr, sky};

/// The most directional lights that a map gives, its sun included.
pub(crate) const MAX_EXTRACTED: usize = 3;
/// A wider map is halved for use as the background.
const MAX_BACKGROUND_WIDTH: u32 = 4096;

/// The part of an environment that is not textures.
#[derive(Clone, Debug)]
pub(crate) struct Ambience {
    pub harmonics: Harmonics,
    /// Brightest first.
    pub lights: SmallVec<[Light; 1]>,
    /// Multiplies the textures.
    pub scale: f32,
    /// The panorama's rotation, in turns.
    pub turn: f32,
    pub background: Background,
    /// The mean light from just above the horizon, which haze takes on.
    pub horizon: Vec3,
    pub haze: Option<f32>,
    intensity: f32,
}

impl Ambience {
    /// That of a smooth sky whose textures hold `light`, at an intensity of 1.
    pub fn of_sky(light: impl Fn(Vec3) -> Vec3 + Sync, scale: f32, sun: Light) -> Self {
        let size = [32, 32].into();
        let map = HdrImage::from_fn(size, |at| light(panorama::direction(size, at)) * scale);
        let (harmonics, horizon) = (panorama::harmonics(&map, &[], Mat3::IDENTITY), panorama::horizon(&map));
        Self {
            harmonics,
            lights: smallvec![sun],
            scale,
            turn: 0.0,
            background: Background::Map,
            horizon,
            haze: None,
            intensity: 1.0,
        }
    }

    /// This one must have an intensity of 1.
    fn adjusted(&self, &EnvironmentSettings { intensity, background, haze, .. }: &EnvironmentSettings) -> Self {
        let lights =
            self.lights.iter().map(|&light| Light { intensity: light.intensity * intensity, ..light }).collect();
        Self {
            harmonics: self.harmonics * intensity,
            lights,
            scale: self.scale * intensity,
            background,
            horizon: self.horizon * intensity,
            haze,
            intensity,
            ..*self
        }
    }

    /// The environment's own sun with a scene's changes, if that gives any light.
    pub fn sun(&self, changes: Option<&Sun>) -> Option<Light> {
        let sun = changes.map_or(self.lights.first().copied(), |changes| Some(changes.applied_to(&self.own_sun())));
        sun.filter(|sun| sun.intensity > 0.0)
    }

    /// What those changes start from.
    pub fn own_sun(&self) -> Light {
        self.lights.first().copied().unwrap_or(SkyPreset::Day.sun())
    }
}

/// An environment, filtered and ready for any device. Making one takes a noticeable time, and needs no GPU.
#[derive(Clone, Debug)]
pub struct Environment {
    ambience: Ambience,
    /// The same at an intensity of 1.
    unit: Ambience,
    panorama: HdrImage,
    levels: Vec<cube::Cube>,
    is_photograph: bool,
}

impl Environment {
    /// Reads the map that the settings name, or else paints their sky around the sun.
    pub fn new(settings: &EnvironmentSettings, sun: Option<&Sun>) -> Result<Self, SettingError> {
        if let Some(path) = &settings.map {
            let unreadable = |cause| SettingError::new("map", format_args!("cannot be read: {cause}"));
            return Self::from_panorama(HdrImage::load(path).map_err(unreadable)?, settings);
        }
        settings.validate()?;
        sun.map(Sun::validate).transpose()?;
        let sun = sun.map_or(settings.sky.sun(), |changes| changes.applied_to(&settings.sky.sun()));
        let panorama = settings.sky.panorama(&sun, 4 * settings.resolution);
        let mut environment =
            Self::from_panorama(panorama, &EnvironmentSettings { rotation: 0.0, clamp: None, ..settings.clone() })?;
        (environment.unit.lights, environment.is_photograph) = (smallvec![sun], false);
        environment.ambience = environment.unit.adjusted(settings);
        Ok(environment)
    }

    /// Filters an equirectangular picture, in place of the settings' `map` and `sky`.
    pub fn from_panorama(mut panorama: HdrImage, settings: &EnvironmentSettings) -> Result<Self, SettingError> {
        settings.validate()?;
        let is_whole =
            !panorama.pixels.is_empty() && panorama.pixels.len() as u64 == panorama.size.as_u64vec2().element_product();
        if !is_whole || !panorama.pixels.iter().all(|pixel| pixel.is_finite() && pixel.max_element() < 1e20) {
            return Err(SettingError::new("map", "is empty, or holds values that are not finite"));
        }
        if let Some(peak) = settings.clamp {
            panorama.pixels.iter_mut().for_each(|pixel| *pixel *= (peak / pixel.max_element().max(1e-20)).min(1.0));
        }
        while panorama.size.x > MAX_BACKGROUND_WIDTH {
            panorama = panorama.halved();
        }
        // Harmonics are summed at pixel centres, which a tiny map has too few of.
        if panorama.size.min_element() < 32 {
            let size = [128, 64].into();
            panorama = HdrImage::from_fn(size, |at| panorama::sample(&panorama, panorama::direction(size, at)));
        }
        let (scale, turn) = (panorama::scale(&panorama), Mat3::from_rotation_y(settings.rotation.to_radians()));
        panorama.pixels.iter_mut().for_each(|pixel| *pixel /= scale);
        let mut excess = panorama::clip(&mut panorama, hdr::RANGE);
        let ambient = if excess.is_empty() { 0.0 } else { luminance(panorama::harmonics(&panorama, &[], turn).0[0]) };
        let lights = panorama::extract_lights(&mut excess, ambient);

        let placed =
            |light: Light| Light { direction: turn * light.direction, intensity: light.intensity * scale, ..light };
        let unit = Ambience {
            // What no light took still shines on matt surfaces.
            harmonics: panorama::harmonics(&panorama, &excess, turn) * scale,
            lights: lights.into_iter().map(placed).collect(),
            scale,
            turn: settings.rotation / 360.0,
            background: settings.background,
            horizon: panorama::horizon(&panorama) * scale,
            haze: None,
            intensity: 1.0,
        };
        let levels = cube::prefilter(cube::from_panorama(&panorama, settings.resolution, turn));
        Ok(Self { ambience: unit.adjusted(settings), unit, panorama, levels, is_photograph: true })
    }

    /// Its directional lights, brightest first. The first is its sun.
    pub fn lights(&self) -> &[Light] {
        &self.ambience.lights
    }

    /// All that shines from far away at the start of a scene, for a bake.
    pub fn skylight(&self, sun: Option<&Sun>, sky: Option<&SkySettings>, rig: &SkyRig) -> Skylight {
        let ([sun_gain, sky_gain, _], ambience) = (rig.gains(), &self.ambience);
        let (size, turn) = (Skylight::SIZE, Mat3::from_rotation_y(-ambience.turn * std::f32::consts::TAU));
        let (mut radiance, main, others) =
            match sky.and_then(|own| sky::light_at_start(own, self.is_photograph, sun, size)) {
                Some((map, own)) => (map, Some(Light { intensity: own.intensity * ambience.intensity, ..own }), None),
                None => {
                    let maps = std::iter::successors(Some(self.panorama.clone()), |own| {
                        (own.size.x >= 2 * size.x).then(|| own.halved())
                    });
                    let map = maps.last().expect("there is a first");
                    let light = |at| panorama::sample(&map, turn * panorama::direction(size, at)) * self.unit.scale;
                    (HdrImage::from_fn(size, light), ambience.sun(sun), ambience.lights.get(1..))
                }
            };
        radiance.pixels.iter_mut().for_each(|own| *own *= ambience.intensity * sky_gain);
        let (plain, gained) = (Sun::default(), |own: Light, gain: f32, mobility| Light {
            intensity: own.intensity * gain,
            mobility,
            ..own
        });
        let main = main.map(|own| gained(own, sun_gain, sun.unwrap_or(&plain).mobility));
        let others = others.into_iter().flatten().map(|&own| gained(own, sky_gain, Mobility::Static));
        Skylight { radiance, sun: main, others: others.collect() }
    }

    /// Its panorama, what multiplies that, and how it is turned.
    pub(crate) fn background(&self) -> (&HdrImage, f32, Mat3) {
        (&self.panorama, self.ambience.scale, Mat3::from_rotation_y(self.ambience.turn * std::f32::consts::TAU))
    }

    /// What brings the mean of that cube's texels to 1.
    pub(crate) fn gain_to_unit_mean(&self) -> f32 {
        self.unit.scale / luminance(self.unit.harmonics.0[0]).max(1e-20)
    }

    /// Its cube for reflections, and what multiplies that.
    pub(crate) fn upload_reflections(&self, gpu: &mut Gpu) -> diptych_hal::Result<(Texture, f32)> {
        let format = hdr::format(gpu.capabilities());
        let desc = TextureDesc::new(format, [self.levels[0].size.x; 2]).layered(TextureKind::Cube, 6);
        let reflections = gpu
            .create_texture("environment reflections", desc.with_levels(LEVELS))
            .map_err(|error| error.cured_by("lower `environment.resolution`"))?;
        for (level, cube) in (0..).zip(&self.levels) {
            gpu.write_texture(reflections, level, &hdr::texels(&cube.pixels, format))?;
        }
        Ok((reflections, self.ambience.scale))
    }
}

/// What lies beyond all else in one frame.
#[derive(Clone, Copy)]
pub(crate) struct Horizon {
    pub reflections: Texture,
    pub background: Pipeline,
    pub resources: [Resource; 6],
}

impl Horizon {
    /// Fills what nothing has covered.
    pub fn draw_background(&self, pass: &mut PassRecorder) {
        pass.label(|| diptych_hal::Label { model: "environment".into(), material: "background".into() });
        pass.pipeline(self.background).bind(1, &self.resources).draw(0..3, 0..1);
    }
}

/// An environment on a device.
pub(crate) struct Surroundings {
    pub ambience: Ambience,
    unit: Ambience,
    pub is_photograph: bool,
    reflections: Texture,
    panorama: Texture,
    background: Pipeline,
}

impl Surroundings {
    pub fn new(gpu: &mut Gpu, environment: &Environment) -> diptych_hal::Result<Self> {
        let Environment { ambience, unit, panorama, is_photograph, .. } = environment;
        let (reflections, _) = environment.upload_reflections(gpu)?;
        let mut panorama = std::borrow::Cow::Borrowed(panorama);
        while panorama.size.max_element() > gpu.capabilities().texture_side {
            panorama = std::borrow::Cow::Owned(panorama.halved());
        }
        // Always FP16: it is so enlarged that HDR-alpha's steps would show as bands.
        let format = Format::Rgba16f;
        let texture = gpu
            .create_texture("environment background", TextureDesc::new(format, panorama.size))
            .map_err(|error| error.cured_by("use a smaller `environment.map`"))?;
        gpu.write_texture(texture, 0, &hdr::texels(&panorama.pixels, format))?;
        let desc = PipelineDesc::new(&[Format::Rgba16f]).depth(Compare::GreaterEqual, false);
        let background = gpu.create_pipeline(&shader(shader_file!("background.wesl"), gpu.capabilities()), &desc)?;
        Ok(Self {
            ambience: ambience.clone(),
            unit: unit.clone(),
            is_photograph: *is_photograph,
            reflections,
            panorama: texture,
            background,
        })
    }

    pub fn adjust(&mut self, settings: &EnvironmentSettings) {
        self.ambience = self.unit.adjusted(settings);
    }

    /// Other light, with this one's intensity, background and haze.
    pub fn adopt(&self, unit: &Ambience) -> Ambience {
        let Ambience { intensity, background, haze, .. } = self.ambience;
        unit.adjusted(&EnvironmentSettings { intensity, background, haze, ..EnvironmentSettings::default() })
    }

    pub fn horizon(&self) -> Horizon {
        let (mut resources, wrapping) =
            ([Resource::None; 6], Sampler { wrap: [Wrap::Repeat, Wrap::Clamp], ..Sampler::LINEAR });
        resources[..2].copy_from_slice(&[self.panorama.into(), wrapping.into()]);
        Horizon { reflections: self.reflections, background: self.background, resources }
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        gpu.destroy_texture(self.reflections);
        gpu.destroy_texture(self.panorama);
        gpu.destroy_pipeline(self.background);
    }
}
