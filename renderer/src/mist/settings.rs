use diptych_assets::setting::{MAX_DISTANCE, SettingError};
use diptych_assets::{Color, Light, table};
use glam::Vec3;

table! {
    /// Fog that thins with height, in closed form, and the `[height_fog]` table of a scene.
    #[derive(Copy)]
    pub struct HeightFog {
        /// What it stops of a level ray in each metre, at `height` and under it.
        density: f32 = 0.02 => 0.0..=1e3;
        /// What it stops in each metre of a ray along `direction`; absent, `density`.
        vertical_density: Option<f32> = None => 0.0..=1e3;
        /// The way that it thins, along which heights count.
        #[schemars(with = "[f32; 3]")]
        direction: Vec3 = Vec3::Y;
        /// The height at which it starts to thin, in metres.
        height: f32 = 0.0 => -MAX_DISTANCE..=MAX_DISTANCE;
        /// The metres over which it loses 63%.
        falloff: f32 = 10.0 => 1e-3..=MAX_DISTANCE;
        /// The heights between which there is any, in metres; absent, all.
        band: Option<[f32; 2]> = None => -MAX_DISTANCE..=MAX_DISTANCE;
        /// The metres from the eye that are clear.
        start: f32 = 0.0 => 0.0..=MAX_DISTANCE;
        /// The power that its cover is raised to. Above 1, near things stay clearer.
        gamma: f32 = 1.0 => 0.1..=10.0;
        /// The most that it covers, from 0 to 1.
        opacity: f32 = 1.0 => 0.0..=1.0;
        /// What it sends on of the sky's and the sun's light.
        color: Color = Color::linear(0.9, 0.93, 1.0);
        /// The share of the sun that it takes. No shadow falls on it.
        sun: f32 = 1.0 => 0.0..=10.0;
        /// The nits that it gives off by itself, in its colour.
        glow: f32 = 0.0 => 0.0..=Light::MAX_INTENSITY;
    }
    and HeightFog::check
}

impl HeightFog {
    fn check(&self) -> Result<(), SettingError> {
        self.direction.try_normalize().ok_or_else(|| SettingError::new("direction", "has no length"))?;
        match self.band {
            Some([low, high]) if low > high => Err(SettingError::new("band", "must give its lower height first")),
            _ => Ok(()),
        }
    }
}

table! {
    /// Fog that lights shine through and shadows fall on, and the `[volumetric_fog]` table of a scene.
    #[derive(Copy)]
    pub struct VolumetricFog {
        /// What it stops of a ray in each metre, at `height` and under it.
        density: f32 = 0.02 => 0.0..=100.0;
        /// The height at which it starts to thin, in metres.
        height: f32 = 0.0 => -MAX_DISTANCE..=MAX_DISTANCE;
        /// The metres over which it loses 63%.
        falloff: f32 = 20.0 => 1e-3..=MAX_DISTANCE;
        /// The metres from the eye that its 32 slices reach.
        distance: f32 = 40.0 => 0.1..=1e4;
        /// What it sends on of the light that it stops.
        color: Color = Color::WHITE;
        /// At 0 it scatters light all ways alike, and toward 1 ever more onward.
        anisotropy: f32 = 0.5 => -0.95..=0.95;
        /// Multiplies the sky's light in it, which takes no shadow. Lower it indoors.
        ambient: f32 = 1.0 => 0.0..=100.0;
        /// Multiplies the sun's light in it.
        sun: f32 = 1.0 => 0.0..=100.0;
        /// Multiplies the light in it of all lights but the sun.
        lights: f32 = 1.0 => 0.0..=100.0;
        /// How much its density varies, from 0 to 1.
        patchiness: f32 = 0.0 => 0.0..=1.0;
        /// The metres across a patch.
        patch_size: f32 = 3.0 => 0.01..=1e4;
        /// The velocity of the patches, in metres a second.
        #[schemars(with = "[f32; 3]")]
        wind: Vec3 = Vec3::new(0.3, 0.0, 0.1) => -100.0..=100.0;
    }
}
