use diptych::sims::particles::{Forces, Particles};
use diptych::sims::source::Burst;
use diptych::sims::water::WaterField;
use diptych::sims::{ParticleSettings, STEP, Shower, Simulation, Water, WaterSettings};
use diptych::world::World;

use super::*;
use crate::support::on_each_device;

const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

fn places(gpu: &mut Gpu, particles: &Particles) -> Vec<Vec3> {
    particles.field(gpu, 0).unwrap().values.chunks(3).map(Vec3::from_slice).collect()
}

#[test]
fn a_particle_follows_its_parabola_or_the_wind_and_dies_on_time() {
    let (velocity, wind) = (Vec3::new(1.0, 4.0, -2.0), Vec3::X * 3.0);
    let blown = wind + (velocity - wind) * (1.0 - (-2f32).exp()) / 2.0;
    on_each_device(|gpu| {
        for (forces, expected) in [
            (Forces { gravity: GRAVITY, ..Forces::default() }, velocity + GRAVITY / 2.0),
            (Forces { wind, drag: 2.0, ..Forces::default() }, blown),
        ] {
            let mut particles = Particles::new(gpu, "test", 50).unwrap();
            assert!(particles.emit(&Burst { count: 40, velocity, life: 1.0 + STEP, ..Burst::default() }));
            run(gpu, 61, |frame| particles.step(frame, &forces));
            let found = places(gpu, &particles);
            assert!(found.len() == 40 && found.iter().all(|own| own.distance(expected) < 1e-3), "{found:?}");
            run(gpu, 1, |frame| particles.step(frame, &forces));
            assert_eq!(places(gpu, &particles), []);
        }
    });
}

#[test]
fn new_particles_replace_the_oldest() {
    on_each_device(|gpu| {
        let mut particles = Particles::new(gpu, "test", 50).unwrap();
        for x in 0..3 {
            assert!(particles.emit(&Burst { count: 20, origin: Vec3::X * x as f32, life: 9.0, ..Burst::default() }));
            run(gpu, 1, |frame| particles.step(frame, &Forces::default()));
        }
        let found = places(gpu, &particles);
        assert_eq!([0.0, 1.0, 2.0].map(|x| found.iter().filter(|own| own.x == x).count()), [10, 20, 20]);
    });
}

#[test]
fn a_shower_fills_its_box_evenly_from_the_start_and_keeps_doing_so() {
    on_each_device(|gpu| {
        let mut shower = Shower::new(gpu, "rain", ParticleSettings::default()).unwrap();
        for steps in [0, 100] {
            (0..steps).for_each(|_| shower.step(gpu, None, &Default::default()).unwrap());
            let found = places(gpu, shower.particles());
            let middle = found.iter().sum::<Vec3>() / found.len() as f32;
            assert!(found.len() > 1900 && middle.distance(Vec3::Y * 2.25) < 0.25, "{} about {middle}", found.len());
        }
    });
}

fn pond() -> WaterSettings {
    WaterSettings {
        position: Some(Vec3::ZERO),
        size: Some([2.0; 2].into()),
        cells: 64,
        spray: 64,
        ..WaterSettings::default()
    }
}

/// The heights some steps after one drop was let go, over water that stands at a level.
fn after_drop(gpu: &mut Gpu, origin: Vec3, level: f32, steps: u32) -> Vec<f32> {
    let mut water = Water::new(gpu, "pond", pond()).unwrap();
    gpu.write_grid(water.state(), &[level, 0.0, 0.0, 0.0].repeat(64 * 64)).unwrap();
    assert!(water.spray_mut().unwrap().emit(&Burst { count: 1, origin, life: 2.0, ..Burst::default() }));
    run(gpu, steps, |frame| water.step(frame, &[]));
    let heights = water.read(gpu, WaterField::Height).unwrap().values.iter().map(|own| own - level).collect();
    water.destroy(gpu);
    heights
}

#[test]
fn a_drop_starts_a_ripple_where_and_when_it_meets_the_surface() {
    // It falls 0.5 m in 19.2 steps, and 0.25 m in 13.5.
    let (origin, calm) = (Vec3::new(0.39, 0.5, -0.2), [0.0; 64 * 64]);
    on_each_device(|gpu| {
        for (level, steps) in [(0.0, 20), (0.25, 14)] {
            assert_eq!(largest_gap(&after_drop(gpu, origin, level, steps), &calm), 0.0);
            let heights = after_drop(gpu, origin, level, steps + 4);
            let deepest = (0..heights.len()).min_by(|&a, &b| heights[a].total_cmp(&heights[b])).unwrap();
            assert!(heights[deepest] < -1e-3 && (deepest % 64, deepest / 64) == (44, 25), "{deepest}");
        }
    });
}

#[test]
fn a_drop_s_impact_varies_continuously_with_its_path() {
    on_each_device(|gpu| {
        // The path crosses the borders of a cell and of a step.
        let ripples: Vec<_> = (0..=16)
            .map(|at| after_drop(gpu, Vec3::new(0.002, 0.004, 0.0) * at as f32 + Vec3::Y * 0.3, 0.0, 30))
            .collect();
        let gaps: Vec<_> = ripples.windows(2).map(|pair| largest_gap(&pair[0], &pair[1])).collect();
        assert!(gaps.iter().all(|&gap| gap > 0.0 && gap < 0.2 * largest_gap(&ripples[0], &ripples[16])), "{gaps:?}");
    });
}

#[test]
fn only_a_fast_body_at_the_surface_throws_spray() {
    on_each_device(|gpu| {
        let counts = [(0.0, 4.0), (0.0, 0.5), (0.6, 4.0)].map(|(height, speed)| {
            let mut water = Water::new(gpu, "pond", pond()).unwrap();
            run(gpu, 10, |frame| water.step(frame, &[ball(Vec3::Y * height, 0.1, Vec3::X * speed)]));
            places(gpu, water.spray().unwrap()).iter().filter(|own| own.y > 0.0).count()
        });
        assert!(counts[0] > 20 && counts[1..] == [0, 0], "{counts:?}");
    });
}

#[test]
fn each_of_height_velocity_force_and_silt_clouds_water_by_beer_s_law() {
    let pond = [
        "camera={ position = [0, 9, 0], look_at = [0, 0, 0], height = 2 }",
        "models.bed={ shape.plane.size = [4, 4], position = [0, -0.2, 0], material = { color = [1, 1, 1], unlit = true } }",
        "water.pond={ position = [0, 0, 0], size = [4, 4], cells = 8, color = [1, 1, 1], ripples = 0, reflection = 0 }",
    ];
    on_each_device(|gpu| {
        for shading in ["shading=simple", "shading=physical"] {
            let mut world = World::new(gpu, &scene(&[&pond[..], &[shading]].concat())).unwrap();
            let mut seen = |state: [f32; 4]| {
                gpu.write_grid(world.effects.waters[0].state(), &state.repeat(64)).unwrap();
                row(&world.linear_picture(gpu).unwrap(), 16)[16]
            };
            let clear = seen([0.0; 4]);
            for (state, per_metre) in [
                ([0.02, 0.0, 0.0, 0.0], 0.06),
                ([0.0, -1.0, 0.0, 0.0], 0.6),
                ([0.0, 0.0, 0.1, 0.0], 0.8),
                ([0.0, 0.0, 0.0, 1.0], 3.5),
            ] {
                // Light crosses its depth twice.
                let stopped = -(seen(state) / clear).ln() / 0.4;
                assert!((stopped / per_metre - 1.0).abs() < 0.2, "{shading} {state:?}: {stopped}");
            }
        }
    });
}

#[test]
fn stirring_raises_silt_which_settles() {
    on_each_device(|gpu| {
        let mut water = Water::new(gpu, "pond", WaterSettings { damping: 20.0, spray: 0, ..pond() }).unwrap();
        let silt = |gpu: &mut Gpu, water: &Water| water.read(gpu, WaterField::Silt).unwrap().values;
        run(gpu, 20, |frame| water.step(frame, &[ball(Vec3::ZERO, 0.1, Vec3::X)]));
        let stirred = silt(gpu, &water);
        assert!(stirred[32 * 64 + 32] > 0.2 && stirred[0] < 1e-6);
        gpu.write_grid(water.state(), &[0.0, 0.0, 0.0, 0.8].repeat(64 * 64)).unwrap();
        run(gpu, 60, |frame| water.step(frame, &[]));
        assert!((mean(&silt(gpu, &water)) - 0.8 * (-0.5f32).exp()).abs() < 1e-3);
    });
}
