//! The water simulation against closed forms, with no renderer.

use std::f32::consts::PI;

use diptych::assets::Capsule;
use diptych::glam::{Vec2, Vec3};
use diptych::hal::Gpu;
use diptych::sims::water::{Outline, WaterField};
use diptych::sims::{Body, STEP, Water, WaterSettings};

use crate::support::on_each_device;

fn undamped(size: [f32; 2], cells: u32, wave_speed: f32) -> WaterSettings {
    let (position, size, wave_speed) = (Some(Vec3::ZERO), Some(size.into()), Some(wave_speed));
    WaterSettings { position, size, cells, wave_speed, damping: 0.0, spray: 0, ..WaterSettings::default() }
}

/// The middle of each cell, along x and z.
fn places(settings: &WaterSettings) -> impl Iterator<Item = Vec2> {
    let (counts, cell, size) = (settings.cell_counts(), settings.cell_size(), settings.size());
    (0..counts.element_product())
        .map(move |at| (Vec2::new((at % counts.x) as f32, (at / counts.x) as f32) + 0.5) * cell - size / 2.0)
}

fn released(gpu: &mut Gpu, settings: &WaterSettings, height: impl Fn(Vec2) -> f32) -> Water {
    let water = Water::new(gpu, "test", settings.clone()).unwrap();
    let cells: Vec<_> = places(settings).flat_map(|at| [height(at), 0.0, 0.0, 0.0]).collect();
    gpu.write_grid(water.state(), &cells).unwrap();
    water
}

/// Takes some steps among the bodies that each step's number gives, and returns the heights.
fn run(gpu: &mut Gpu, water: &mut Water, steps: u32, bodies: impl Fn(u32) -> Vec<Body>) -> Vec<f32> {
    for first in (0..steps).step_by(50) {
        let mut frame = gpu.frame();
        (first..steps.min(first + 50)).for_each(|step| water.step(&mut frame, &bodies(step)));
        frame.submit().and_then(|()| gpu.finish()).unwrap();
    }
    water.read(gpu, WaterField::Height).unwrap().values
}

fn post(at: Vec2, radius: f32) -> Capsule {
    Capsule { ends: [-radius, radius].map(|y| Vec3::new(at.x, y, at.y)), radius }
}

fn circling(step: u32, orbit: f32, radius: f32) -> Body {
    let [before, now] = [step, step + 1].map(|step| post(Vec2::from_angle(step as f32 * 0.05) * orbit, radius));
    Body::moved(&before, now)
}

fn peak(heights: &[f32]) -> f32 {
    assert!(heights.iter().all(|height| height.is_finite()));
    heights.iter().fold(0.0, |peak, height| height.abs().max(peak))
}

#[test]
fn a_ridge_splits_and_travels_at_the_wave_speed() {
    on_each_device(|gpu| {
        for (axis, speed, steps) in [(Vec2::X, 0.6, 200), (Vec2::Y, 0.6, 200), (Vec2::X, 4.0, 30), (Vec2::Y, 20.0, 6)] {
            let settings = undamped((axis * 7.5 + 0.5).into(), 128, speed);
            let mut water = released(gpu, &settings, |at| (-(at.dot(axis) / 0.4).powi(2)).exp());
            let heights = run(gpu, &mut water, steps, |_| Vec::new());
            let moment: f32 = places(&settings).zip(&heights).map(|(at, height)| at.dot(axis).abs() * height).sum();
            let found = moment / heights.iter().sum::<f32>() / (steps as f32 * STEP);
            assert!((found / speed - 1.0).abs() < 0.01, "{found} m/s, not {speed}");
        }
    });
}

#[test]
fn a_round_basin_rings_at_its_bessel_frequency() {
    // The first zero of J1, where J0 meets the wall level.
    let (wavenumber, speed) = (3.8317, 0.8);
    let j0 = |x: f32| (0..64).map(|at| (x * (PI * (at as f32 + 0.5) / 64.0).sin()).cos()).sum::<f32>() / 64.0;
    let settings = WaterSettings { outline: Outline::Round, ..undamped([2.0; 2], 64, speed) };
    on_each_device(|gpu| {
        let mut water = released(gpu, &settings, |at| j0(wavenumber * at.length()));
        for tenth in 1..=20 {
            let center = run(gpu, &mut water, 6, |_| Vec::new())[32 * 64 + 32];
            let expected = (wavenumber * speed * tenth as f32 / 10.0).cos();
            assert!((center - expected).abs() < 0.05, "{center}, not {expected}, after {tenth} tenths");
        }
    });
}

#[test]
fn bodies_make_waves_and_change_no_volume() {
    on_each_device(|gpu| {
        for outline in [Outline::Rectangle, Outline::Round] {
            let settings = WaterSettings { outline, ..undamped([3.0, 2.0], 48, 1.0) };
            let mut water = released(gpu, &settings, |_| 0.0);
            let heights = run(gpu, &mut water, 600, |step| vec![circling(step, 0.9, 0.15)]);
            let mean = heights.iter().sum::<f32>() / heights.len() as f32;
            assert!(peak(&heights) > 0.02 && mean.abs() < 1e-5 * peak(&heights), "{mean} of {}", peak(&heights));
        }
    });
}

#[test]
fn any_number_of_bodies_push_and_those_in_the_air_do_not() {
    let settings = undamped([3.0; 2], 32, 1.0);
    on_each_device(|gpu| {
        let mut force_of = |bodies: Vec<Body>| {
            let mut water = released(gpu, &settings, |_| 0.0);
            run(gpu, &mut water, 1, |_| bodies.clone());
            peak(&water.read(gpu, WaterField::Force).unwrap().values)
        };
        let body = circling(0, 0.5, 0.2);
        assert!((force_of(vec![body; 130]) / force_of(vec![body]) - 130.0).abs() < 0.01);
        let lifted = Capsule { ends: body.capsule.ends.map(|end| end + Vec3::Y), ..body.capsule };
        assert_eq!(force_of(vec![Body { capsule: lifted, ..body }]), 0.0);
        let through = Capsule { ends: body.capsule.ends.map(|end| end - Vec3::Y), ..body.capsule };
        assert!(force_of(vec![Body::moved(&lifted, through)]) > 0.01, "a body that jumps the surface in one step");
    });
}

#[test]
fn nothing_blows_up_in_10_000_steps_at_the_ends_of_every_range() {
    let base = |size: [f32; 2], cells: u32, share_of_fastest: f32| {
        let fastest = undamped(size, cells, 0.0).fastest_wave();
        WaterSettings { disturbance: 10.0, ..undamped(size, cells, fastest * share_of_fastest) }
    };
    // A sixteenth is the fastest wave that takes one substep, and so has the most viscosity in it.
    let extremes = [
        base([1.0; 2], 8, 1.0),
        base([0.01; 2], 16, 1.0 / 16.0),
        base([1.0; 2], 16, 1e-3),
        WaterSettings { outline: Outline::Round, ..base([1e6, 6e5], 16, 1.0 / 16.0) },
        WaterSettings { damping: 60.0, ..base([20.0, 0.01], 2048, 1.0 / 16.0) },
    ];
    on_each_device(|gpu| {
        for settings in &extremes {
            let side = settings.size().x;
            // A checkerboard is the first thing to grow in an unstable scheme.
            let checkers = |at: Vec2| 0.1 * side * (PI * (at / settings.cell_size()).element_sum()).cos();
            let mut water = released(gpu, settings, checkers);
            let heights = run(gpu, &mut water, 10_000, |step| vec![circling(step, 0.3 * side, 0.02 * side)]);
            assert!(peak(&heights) < 2.0 * side, "{} in {settings:?}", peak(&heights));
        }
    });
}
