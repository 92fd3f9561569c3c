//! Image-based light. A map's sun is far brighter than any HDR texture's range, so what exceeds the range is moved into
//! directional lights, on every backend alike.

mod ambience;
pub(crate) mod cube;
mod device;
pub(crate) mod panorama;
mod presets;
mod settings;

pub(crate) use ambience::Ambience;
pub(crate) use cube::{FACES, LEVELS};
pub(crate) use device::{GpuEnvironment, Horizon};
use diptych_assets::{HdrImage, Mobility, SettingError, luminance};
use diptych_hal::{Gpu, Texture, TextureDesc, TextureKind};
use glam::Mat3;
pub use settings::{Background, EnvironmentSettings, SkyPreset};
use smallvec::smallvec;

use crate::{Light, SkyRig, SkySettings, Skylight, Sun, hdr, sky};

/// The most directional lights that a map gives, its sun included.
pub(crate) const MAX_EXTRACTED: usize = 3;
/// A wider map is halved for use as the background.
const MAX_BACKGROUND_WIDTH: u32 = 4096;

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
    ///
    /// # Errors
    /// Names a `map` that cannot be read or is not finite, or a key that is out of range: of the settings or, with no
    /// map, of the sun.
    pub fn new(settings: &EnvironmentSettings, sun: Option<&Sun>) -> Result<Self, SettingError> {
        if let Some(path) = &settings.map {
            let unreadable = |cause| SettingError::unread("map", cause);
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

    /// Filters an equirectangular picture in nits, in place of the settings' `map` and `sky`.
    ///
    /// # Errors
    /// Names a key that is out of range, or `map` if the picture is empty, not of its own size or not finite.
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
        Skylight { radiance, sun: main, others: others.collect(), _more: () }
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
