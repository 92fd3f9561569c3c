//! Terrain, plants, open snow and carving, against the CPU's own answers.

mod carving;
mod ground;
mod plants;
mod snow;
mod terrain;

use diptych::glam::{Vec2, Vec3};
use diptych::hal::Gpu;
use diptych::renderer::{Diagnostic, Output};
use diptych::world::{LoadedScene, World};

/// Hills 9 m high on 200 m, in cells of a metre, with one plain layer.
const HILLS: &str = "terrains.land={ size = [200, 9, 200], points = 201, noise.feature = 25, layers.plain.mottle = 0 }";
/// The same, level.
const PLAIN: &str = "terrains.land={ size = [200, 0, 200], points = 201, layers.plain.mottle = 0 }";

fn with_world<T>(gpu: &mut Gpu, scene: &LoadedScene, act: impl FnOnce(&mut Gpu, &mut World) -> T) -> T {
    let mut world = World::new(gpu, scene).unwrap();
    let outcome = act(gpu, &mut world);
    world.destroy(gpu);
    outcome
}

/// For each pixel: its ray, scaled to go a metre ahead, and the point that it shows.
fn seen(gpu: &mut Gpu, world: &mut World) -> Vec<(Vec3, Option<Vec3>)> {
    let depths = world.diagnose(gpu, Diagnostic::Depth, Output::Linear).unwrap();
    let (camera, size) = (world.camera, world.size);
    let forward = (camera.look_at - camera.position).normalize();
    let right = forward.cross(camera.up).normalize();
    let pixel = |(index, depth): (u32, &[f32])| {
        let at = Vec2::new((index % size.x) as f32, (index / size.x) as f32) + 0.5 - size.as_vec2() / 2.0;
        let across = at * (2.0 * (camera.fov.to_radians() / 2.0).tan() / size.y as f32);
        let ray = forward + right * across.x - right.cross(forward) * across.y;
        (ray, (depth[0] > 0.0).then(|| camera.position + ray * depth[0]))
    };
    (0..).zip(gpu.read_floats(depths).unwrap().chunks(4)).map(pixel).collect()
}

fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |all, own| (all.0 + f64::from(own), all.1 + 1.0));
    (sum / count) as f32
}
