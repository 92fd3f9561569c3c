//! What differs between draws of one material: the lamps that reach them, and where they are wet.

use bytemuck::Zeroable;
use diptych_assets::Bounds;
use diptych_hal::block;
use glam::Vec3;

use super::Illumination;
use crate::Instance;
use crate::light::PackedLight;

/// The most lights that a simply shaded part takes besides the sun: the strongest on it.
pub const MAX_SIMPLE_LIGHTS: usize = 5;

block! {
    pub struct Object {
        wet_scale: Vec3,
        _after_scale: f32,
        wet_offset: Vec3,
        _after_offset: f32,
        lamps: [PackedLight; MAX_SIMPLE_LIGHTS],
    }
}

impl Object {
    pub fn of(instance: Option<&Instance>, bounds: &Bounds, lighting: &Illumination) -> Self {
        let mut object = Self { lamps: [PackedLight::END; MAX_SIMPLE_LIGHTS], ..Self::zeroed() };
        if let Some(wetness) = instance.and_then(|own| own.wetness) {
            (_, object.wet_scale, object.wet_offset) = wetness.map();
        }
        let fill =
            instance.and_then(|own| own.fill).map(|light| PackedLight::of(&light, lighting.uniforms.pre_exposure));
        let strength = |lamp: &PackedLight| lamp.strength_on(bounds);
        let room = MAX_SIMPLE_LIGHTS - fill.iter().len();
        let is_among_strongest = |lamp: &&PackedLight| {
            strength(lamp) > 0.0 && lighting.lamps().filter(|other| strength(other) > strength(lamp)).count() < room
        };
        let lamps = fill.iter().chain(lighting.lamps().filter(is_among_strongest));
        object.lamps.iter_mut().zip(lamps).for_each(|(own, lamp)| *own = *lamp);
        object
    }
}
