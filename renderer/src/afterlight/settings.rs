use std::collections::BTreeMap;

use diptych_assets::setting::{self, MAX_DISTANCE};
use diptych_assets::{Color, Light, choice, table};
use glam::Vec3;

/// The most cheap lights of a scene.
pub const MAX_CHEAP_LIGHTS: usize = 32;

choice! {
    /// Which surfaces an effect after the light is for.
    #[derive(Default)]
    pub enum Subjects {
        /// Every mesh.
        #[default]
        All = "all",
        /// Characters alone.
        Characters = "characters",
        /// All but characters.
        Scenery = "scenery",
        /// Each as much as its material's `value` says.
        Valued = "valued",
    }
}

table! {
    /// Lines around things, and the `[after_light.outline]` table of a scene.
    #[derive(Copy)]
    pub struct Outline {
        /// What gets an outline.
        of: Subjects = Subjects::All;
        /// The ID of the one object that gets an outline; absent, any.
        id: Option<u32> = None => 1..=crate::MAX_ID.into();
        /// The lines' colour, where white is that of the exposure.
        color: Color = Color::linear(0.01, 0.008, 0.012);
        /// The lines' opacity, from 0 to 1.
        opacity: f32 = 1.0 => 0.0..=1.0;
        /// The lines' width, in pixels of a picture that is 768 high. It is never less than one.
        width: f32 = 2.0 => 0.0..=16.0;
        /// Within one object, a gap of this share of the distance gets a line.
        gap: f32 = 0.02 => 1e-4..=1e3;
        /// Within one object, a crease of this many degrees gets a line; at 180, none.
        crease: f32 = 60.0 => 5.0..=180.0;
    }
}

table! {
    /// Keeps characters readable, and the `[after_light.visibility]` table of a scene.
    #[derive(Copy)]
    pub struct Visibility {
        /// The share of the sun that characters get back in shadow, from 0 to 1.
        sun: f32 = 0.2 => 0.0..=1.0;
        /// The share of their indirect light that characters get once more.
        indirect: f32 = 0.3 => 0.0..=100.0;
        /// The least light that characters are seen in, where 1 shows their colours in full.
        least: f32 = 0.12 => 0.0..=10.0;
        /// The colour that characters show in through whatever hides them; absent, they do not.
        hidden: Option<Color> = None;
    }
}

table! {
    /// A point light with no highlight and no shadow, and the `[after_light.lights.<name>]` table of a scene.
    #[derive(Copy)]
    pub struct CheapLight {
        /// Where it is, in metres.
        #[schemars(with = "[f32; 3]")]
        position: Vec3 = Vec3::Y * 2.0;
        /// Multiplies `intensity`.
        color: Color = Color::WHITE;
        /// Its intensity, in candela.
        intensity: f32 = 3.0 => 0.0..=Light::MAX_INTENSITY;
        /// The metres at which it has faded to nothing.
        range: f32 = 5.0 => 1e-3..=MAX_DISTANCE;
        /// What it shines on.
        of: Subjects = Subjects::All;
        /// From 0 to 1. At 1 it shines only where the sun does not.
        in_shadow: f32 = 0.0 => 0.0..=1.0;
    }
}

table! {
    /// What is drawn between lighting and translucency, and the `[after_light]` table of a scene.
    pub struct AfterLight {
        /// Lines around things; absent, off.
        outline: Option<Outline> = None;
        /// What keeps characters readable; absent, off.
        visibility: Option<Visibility> = None;
        /// Point lights with no highlight and no shadow: at most 32.
        lights: BTreeMap<String, CheapLight> = BTreeMap::new();
    }
    and |own: &AfterLight| setting::at_most("lights", own.lights.len() as u64, MAX_CHEAP_LIGHTS as u64)
}
