//! Many lights, the shadows of large scenes, and baked light.

pub mod baker;
mod bakes;
mod lamps;
mod shadows;

use diptych::assets::Field;
use diptych::glam::{Vec2, Vec3};

/// From straight above, with the picture's top toward -z and 8 m across it.
const FROM_ABOVE: &str = "camera={ position = [0, 10, 0], look_at = [0, 0, 0], up = [0, 0, -1], height = 8 }";
const SIDE: usize = 64;
const SIZE: &str = "size=[64, 64]";
const GROUND: &str =
    "models.ground={ shape.plane.size = [40, 40], material = { color = [0.5, 0.5, 0.5], specular = 0 } }";

/// Where a pixel of such a picture lies on the ground.
fn under(index: usize) -> Vec3 {
    let at = (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32 * 8.0 - 4.0;
    Vec3::new(at.x, 0.0, at.y)
}

fn at(light: &Field, x: f32, z: f32) -> Vec3 {
    let [x, y] = [x, z].map(|own| ((own + 4.0) / 8.0 * light.shape[0] as f32) as usize);
    crate::support::pixel(light, x, y)
}
