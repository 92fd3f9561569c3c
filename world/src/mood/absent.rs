//! Settings that are absent stand for values, which a blend must start from.

use diptych_assets::{Color, Light};
use diptych_renderer::Sun;

use super::Mood;

/// What absent settings come to at a moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Implied {
    /// The environment's own.
    pub sun: Light,
    /// From the camera to what it looks at.
    pub distance: f32,
}

/// Fills the one that is absent, unless both are.
fn fill<T>(both: [&mut Option<T>; 2], implied: [T; 2]) {
    if both[0].is_some() != both[1].is_some() {
        both.into_iter().zip(implied).for_each(|(own, value)| _ = own.get_or_insert(value));
    }
}

impl Implied {
    /// Spells out in each mood what only the other gives.
    pub(super) fn spell_out(&self, from: &mut Mood, to: &mut Mood) {
        fill([&mut from.sun, &mut to.sun], [(); 2].map(|()| Sun { shadows: false, ..Sun::default() }));
        if let Some((from, to)) = from.sun.as_mut().zip(to.sun.as_mut()) {
            let (color, illuminance) = (self.sun.color, self.sun.intensity);
            if from.temperature.is_some() != to.temperature.is_some() {
                for own in [&mut *from, &mut *to] {
                    let tint = own.temperature.take().map_or(Color::WHITE, Color::of_kelvin);
                    own.color = Some(Color(own.color.unwrap_or(color).0 * tint.0));
                }
            }
            fill([&mut from.color, &mut to.color], [color; 2]);
            fill([&mut from.illuminance, &mut to.illuminance], [illuminance; 2]);
            let reaches = [&from, &to].map(|own| own.reach(self.distance));
            fill([&mut from.shadow_distance, &mut to.shadow_distance], reaches);
        }
        if let Some((from, to)) = from.post.depth_of_field.as_mut().zip(to.post.depth_of_field.as_mut()) {
            fill([&mut from.focus, &mut to.focus], [self.distance.max(1e-3); 2]);
        }
        if let Some((from, to)) = from.treatment.height_fog.as_mut().zip(to.treatment.height_fog.as_mut()) {
            fill([&mut from.vertical_density, &mut to.vertical_density], [from.density, to.density]);
        }
    }
}
