//! The geometry, the wind and the fire against closed forms and published tables; then in scenes.

mod fire;
mod geometry;
mod scenes;
mod wind;

use diptych::glam::{UVec3, Vec3};
use diptych::hal::Gpu;
use diptych::sims::geometry::{Solid, Surface, Triangle};
use diptych::sims::{Geometry, GeometrySettings, Situation};

/// The twelve triangles of a box.
fn faces(center: Vec3, size: Vec3) -> Vec<Triangle> {
    let side = |(axis, sign): (usize, f32)| {
        let [out, u, v] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3] * size / 2.0);
        let corner = |a: f32, b: f32| center + sign * (out + a * u) + b * v;
        let [a, b, c, d] = [corner(-1.0, -1.0), corner(1.0, -1.0), corner(1.0, 1.0), corner(-1.0, 1.0)];
        [[a, b, c], [a, c, d]]
    };
    (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]).flat_map(side).collect()
}

pub fn block(center: impl Into<Vec3>, size: impl Into<Vec3>) -> Solid {
    Surface::new(faces(center.into(), size.into())).into()
}

/// Its top is at 0.
pub fn ground() -> Solid {
    block([0.0, -10.0, 0.0], [400.0, 20.0, 400.0])
}

/// 56 m along each axis.
pub fn small() -> GeometrySettings {
    GeometrySettings { bricks: UVec3::splat(16), preload: true, ..GeometrySettings::default() }
}

pub fn built(gpu: &mut Gpu, settings: GeometrySettings, solids: impl IntoIterator<Item = Solid>) -> Geometry {
    let mut geometry = Geometry::new(gpu, settings).unwrap();
    solids.into_iter().for_each(|solid| _ = geometry.add(solid).unwrap());
    geometry.start(gpu, &Situation::default()).unwrap();
    geometry
}

pub fn held_bytes(gpu: &Gpu, name: &str) -> u64 {
    gpu.holdings().iter().filter(|own| own.name.starts_with(name)).map(|own| own.bytes).sum()
}
