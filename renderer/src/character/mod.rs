//! What sets a character apart: a light of its own, and skin that scatters, blushes and sweats.

mod rig;
mod skin;

use bytemuck::Zeroable;
use diptych_assets::{Color, Light};
use diptych_hal::block;
use glam::{Vec3, Vec4};
pub use rig::{CharacterLight, CharacterRig, LocalLight, OwnProbe, Rim};
pub use skin::{Onset, SkinFit, SkinSettings};

use crate::light::PackedLight;
use crate::rows::rows_of;

/// Beads repeat after so many seconds, which keeps their clock precise.
const BEAD_PERIOD: f64 = 600.0;

/// What an instance has as a character. Whatever either part applies to is shaded physically.
#[derive(Clone, Copy, Default)]
pub struct Character<'a> {
    /// Its own light; absent, the world lights it.
    pub light: Option<CharacterLight>,
    /// Its skin, and how many metres a unit of its model is.
    pub skin: Option<(&'a SkinSettings, &'a SkinFit, f32)>,
    #[doc(hidden)]
    pub _more: (),
}

block! {
    pub(crate) struct Persona {
        sun: Vec3,
        ambient: f32,
        probe: [Vec4; 3],
        rim: Vec3,
        rim_width: f32,
        rim_toward: Vec3,
        time: f32,
        lamps: [PackedLight; 2],
        to_face: [Vec4; 3],
        blush: Vec3,
        sweat: f32,
        blush_color: Vec3,
        bead: f32,
        uv_length: f32,
        _padding: Vec3,
    }
}

impl Persona {
    /// `sun` is the world's.
    pub fn of(character: &Character, sun: Option<&Light>, pre_exposure: f32, time: f64) -> Self {
        let mut own = Self { time: time.rem_euclid(BEAD_PERIOD) as f32, ..Self::zeroed() };
        if let Some(light) = &character.light {
            let terms =
                sun.map(|sun| [sun.color.0 * sun.intensity, Vec3::splat(sun.intensity), sun.color.0, Vec3::ONE]);
            own.sun =
                terms.iter().flatten().zip(light.sun).map(|(term, gain)| term * gain).sum::<Vec3>() * pre_exposure;
            (own.ambient, own.probe) = (light.ambient, light.probe.map(|own| (own * pre_exposure).extend(0.0)));
            (own.rim, own.rim_width) = (light.rim.light * pre_exposure, light.rim.width.max(0.01));
            own.rim_toward = light.rim.place.normalize_or_zero();
            own.lamps = light.lamps.map(|own| {
                /// What the fading at its range leaves a quarter of the way there.
                const LEFT: f32 = 255.0 / 256.0;
                let apart = own.place.length().max(1e-3);
                let (position, range) = (light.head + own.place, Some(4.0 * apart));
                let lamp = Light {
                    position,
                    color: Color(own.light),
                    intensity: apart * apart / LEFT,
                    range,
                    ..Light::default()
                };
                PackedLight::of(&lamp, pre_exposure)
            });
        }
        if let Some((skin, fit, scale)) = character.skin {
            own.to_face = rows_of(&fit.to_face);
            (own.blush, own.blush_color, own.sweat) = (skin.reddening(), skin.blush_color.0, skin.sweat);
            (own.bead, own.uv_length) = (skin.bead_size, fit.uv_length * scale);
        }
        own
    }
}
