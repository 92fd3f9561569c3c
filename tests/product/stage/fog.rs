use diptych::glam::Vec2;
use diptych::sims::{Fog, FogSettings, Simulation};
use diptych::world::World;

use super::*;
use crate::support::on_each_device;

fn even() -> FogSettings {
    FogSettings { size: 8.0, cells: 64, patchiness: 0.0, wind: Vec2::ZERO, ..FogSettings::default() }
}

fn densities(gpu: &mut Gpu, fog: &Fog) -> Vec<f32> {
    fog.field(gpu, 0).unwrap().values
}

#[test]
fn particles_draw_banks_whose_mean_is_one() {
    on_each_device(|gpu| {
        let mut fog = Fog::new(gpu, FogSettings { cells: 64, ..FogSettings::default() }).unwrap();
        for steps in [0, 600] {
            run(gpu, steps, |frame| fog.step(frame, &[]));
            let map = densities(gpu, &fog);
            let inner: Vec<_> = map.chunks(64).skip(8).take(48).flat_map(|row| &row[8..56]).copied().collect();
            assert!(
                (mean(&inner) - 1.0).abs() < 0.15 && largest_gap(&inner, &[1.0; 48 * 48]) > 0.7,
                "{}",
                mean(&inner)
            );
        }
    });
}

#[test]
fn a_moving_body_blows_a_clearing_that_rides_the_wind_and_refills() {
    on_each_device(|gpu| {
        let mut fog = Fog::new(gpu, FogSettings { wind: Vec2::new(0.9, -0.4), refill: 2.0, ..even() }).unwrap();
        run(gpu, 5, |frame| {
            fog.step(frame, &[ball(Vec3::Y * 0.2, 0.1, Vec3::ZERO), ball(Vec3::Y * 3.0, 0.1, Vec3::X)])
        });
        assert!(largest_gap(&densities(gpu, &fog), &[1.0; 64 * 64]) < 1e-5);
        let hole = |map: Vec<f32>| {
            let cells = map
                .iter()
                .zip(0..)
                .map(|(own, at)| Vec3::new((at % 64) as f32 / 8.0, (at / 64) as f32 / 8.0, 1.0) * (1.0 - own));
            let sum: Vec3 = cells.sum();
            (sum.truncate() / sum.z, sum.z)
        };
        run(gpu, 20, |frame| fog.step(frame, &[ball(Vec3::Y * 0.2, 0.1, Vec3::Y * 3.0)]));
        assert!(densities(gpu, &fog)[32 * 64 + 32] < 0.5);
        let (place, size) = hole(densities(gpu, &fog));
        run(gpu, 120, |frame| fog.step(frame, &[]));
        let (later, left) = hole(densities(gpu, &fog));
        assert!((later - place).distance(Vec2::new(1.8, -0.8)) < 0.01 && (left / size - (-1f32).exp()).abs() < 0.005);
    });
}

/// Even, unlit fog of density 1, a metre high, before what is white.
const BANK: [&str; 3] = [
    "fog={ size = 8, cells = 16, patchiness = 0, height = 1, density = 1 }",
    "models.ground={ shape.plane.size = [60, 60], material = { color = [1, 1, 1], unlit = true } }",
    "models.wall={ shape.box.size = [9, 19, 0.002], material = { color = [1, 1, 1], unlit = true } }",
];

/// What those layers hold between two heights.
fn held(low: f32, high: f32) -> f32 {
    let layers = [(1.0, 0.0, 0.25), (0.65 * 0.6, 0.25, 0.55), (0.3 * 0.25, 0.55, 1.0), (0.02, 1.0, 2.0)];
    layers.iter().map(|&(density, floor, top)| density * (high.min(top) - low.max(floor)).max(0.0)).sum()
}

#[test]
fn fog_dims_by_beer_s_law_from_above_and_from_inside_with_no_edge_on_a_wall() {
    on_each_device(|gpu| {
        for eye in [3.0, 0.4] {
            let camera = format!("camera={{ position = [0, {eye}, 4], look_at = [0, {eye}, 0], fov = 90 }}");
            let found = column(&shot(gpu, &[&BANK, &[&camera, "size=[9, 200]"]]), 4);
            let expected = |row: usize| {
                let rise = 1.0 - (row as f32 + 0.5) / 100.0;
                let end = (eye + 4.0 * rise).max(0.0);
                (-held(end.min(eye), end.max(eye)) * rise.hypot(1.0) / rise.abs()).exp()
            };
            assert!(largest_gap(&found[50..], &Vec::from_iter((50..200).map(expected))) < 0.005, "{found:?}");
        }
    });
}

#[test]
fn fog_blends_each_pixel_once_from_no_more_vertices_than_it_is_given() {
    on_each_device(|gpu| {
        let inside = ["fog.vertices=20000", "camera.position=[0, 0.4, 4]"];
        let mut world = World::new(gpu, &scene(&[&BANK[..], &inside].concat())).unwrap();
        gpu.set_surveying(true);
        world.linear_picture(gpu).unwrap();
        let passes = gpu.take_survey().passes;
        let blend = &passes.iter().find(|pass| pass.name == "fog.blend").unwrap().batches[0];
        assert!(blend.fragments == 33 * 33 && (19_000..=20_000).contains(&blend.calls[0].invocations));
    });
}
