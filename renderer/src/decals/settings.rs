use std::path::PathBuf;

use diptych_assets::setting::MAX_DISTANCE;
use diptych_assets::{Color, choice, table};
use glam::Vec3;

choice! {
    /// How a decal meets the surface's own bumps.
    #[derive(Default)]
    pub enum DecalMode {
        /// Its bumps are added to the surface's own, as under paint.
        #[default]
        Blend = "blend",
        /// Its bumps replace the surface's own, and those of earlier decals, as a poster or a hole does.
        Overwrite = "overwrite",
    }
}

choice! {
    /// What a decal shows if it has no pictures.
    #[derive(Default)]
    pub enum Stamp {
        /// All of its box.
        #[default]
        Plain = "plain",
        /// A spilt blot.
        Stain = "stain",
        /// A pit with cracks around it.
        Crater = "crater",
        /// Engraved rings and a star.
        Seal = "seal",
    }
}

table! {
    /// A picture that is thrown on to all that is opaque in a box, and the `[decals.<name>]` table of a scene. It falls along the box's
    /// -y, with its top toward -z.
    pub struct Decal {
        /// The middle of its box, in metres.
        #[schemars(with = "[f32; 3]")]
        position: Vec3 = Vec3::ZERO;
        /// Degrees about x, y and z, as for a model. `[90, 0, 0]` suits a wall that faces +z.
        #[schemars(with = "[f32; 3]")]
        rotation: Vec3 = Vec3::ZERO => -36_000.0..=36_000.0;
        /// The size of its box, in metres; y is its depth.
        #[schemars(with = "[f32; 3]")]
        size: Vec3 = Vec3::new(1.0, 0.5, 1.0) => 1e-4..=MAX_DISTANCE;
        /// What it shows, where it has no picture of its own.
        stamp: Stamp = Stamp::Plain;
        /// Its colours, and in alpha its cover.
        texture: Option<PathBuf> = None;
        /// Its normals, with green up.
        normal_map: Option<PathBuf> = None;
        /// Its depths for parallax, with white at the surface.
        height_map: Option<PathBuf> = None;
        /// Multiplies its colours.
        color: Color = Color::WHITE;
        /// Multiplies its cover, from 0 to 1.
        opacity: f32 = 1.0 => 0.0..=1.0;
        /// The share of its cover that its colour has, from 0 to 1. At 0 it changes the finish and the bumps alone.
        dye: f32 = 1.0 => 0.0..=1.0;
        /// Its roughness, from 0, a mirror, to 1.
        roughness: f32 = 0.7 => 0.0..=1.0;
        /// From 0, a dielectric, to 1, a metal.
        metallic: f32 = 0.0 => 0.0..=1.0;
        /// Scales the slopes of its normals.
        normal_scale: f32 = 1.0 => -10.0..=10.0;
        /// The metres that black lies under the surface in its heights.
        parallax: f32 = 0.0 => 0.0..=100.0;
        /// The metres inside each face of its box over which it fades in.
        fade: f32 = 0.03 => 0.0..=MAX_DISTANCE;
        /// The degrees that a surface may be turned away from it.
        angle: f32 = 80.0 => 1.0..=180.0;
        /// How it meets the surface's own bumps.
        mode: DecalMode = DecalMode::Blend;
        /// Whether it paints characters too.
        characters: bool = true;
    }
}
