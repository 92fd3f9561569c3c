use diptych::glam::Vec2;
use diptych::sims::{Simulation, Snow, SnowSettings};
use diptych::world::World;

use super::*;
use crate::support::on_each_device;

fn level_snow() -> SnowSettings {
    SnowSettings { size: Vec2::splat(2.0), cells: 128, depth: 0.2, drifts: 0.0, ..SnowSettings::default() }
}

#[test]
fn a_body_leaves_the_shape_of_its_underside() {
    let limb = Capsule { ends: [Vec3::new(-0.3, 0.27, -0.2), Vec3::new(0.3, 0.36, 0.1)], radius: 0.2 };
    let underside = |cell: Vec2| {
        let balls = (0..=400).map(|at| limb.ends[0].lerp(limb.ends[1], at as f32 / 400.0));
        balls.map(|own| own.y - (0.04 - cell.distance_squared(Vec2::new(own.x, own.z))).sqrt()).fold(0.2, f32::min)
    };
    on_each_device(|gpu| {
        let mut snow = Snow::new(gpu, level_snow()).unwrap();
        run(gpu, 1, |frame| snow.step(frame, &[Body::moved(&limb, limb)]));
        run(gpu, 5, |frame| snow.step(frame, &[]));
        let heights = snow.field(gpu, 0).unwrap().values;
        for (x, z) in (24..104).flat_map(|x| (24..104).map(move |z| (x, z))) {
            let expected = underside((Vec2::new(x as f32, z as f32) + 0.5) / 64.0 - 1.0);
            assert!(
                (heights[z * 128 + x] - expected).abs() < 1e-3,
                "{} at {x}, {z}, not {expected}",
                heights[z * 128 + x]
            );
        }
    });
}

#[test]
fn a_fast_body_leaves_an_unbroken_furrow_which_packs_and_refills() {
    on_each_device(|gpu| {
        let mut snow = Snow::new(gpu, SnowSettings { refill: 0.06, ..level_snow() }).unwrap();
        run(gpu, 1, |frame| snow.step(frame, &[ball(Vec3::X * 0.3, 0.05, Vec3::X * 36.0)]));
        let furrow = |gpu: &mut Gpu, snow: &Snow| snow.field(gpu, 0).unwrap().values[64 * 128..][46..82].to_vec();
        assert!(largest_gap(&furrow(gpu, &snow), &[0.2 * Snow::PACKED; 36]) < 1e-6);
        run(gpu, 60, |frame| snow.step(frame, &[]));
        assert!(largest_gap(&furrow(gpu, &snow), &[0.2 * Snow::PACKED + 0.06; 36]) < 1e-4);
    });
}

const SHEET: [&str; 4] = [
    WHITE_SUN,
    "sun.elevation=60",
    "sun.azimuth=-90",
    "snow={ size = [4, 4], cells = 128, grid = 127, drifts = 0, color = [0.9, 0.9, 0.9] }",
];

#[test]
fn light_spreads_under_the_surface_and_none_is_added() {
    let roof = ["snow.sparkle=0", "models.roof={ shape.box.size = [3, 0.01, 5], position = [-3.23, 3.14, 0] }"];
    on_each_device(|gpu| {
        let [hard, soft] = [0, 1].map(|share| {
            let light = shot(gpu, &[&FROM_ABOVE, &SHEET, &roof, &[&format!("snow.translucency={share}")]]);
            (0..128).map(|x| mean(&column(&light, x)) / (0.9 * 60f32.to_radians().sin())).collect::<Vec<_>>()
        });
        let grey = |lit: &[f32]| lit.iter().filter(|own| (0.05..0.9).contains(*own)).count();
        assert!((mean(&hard) - 0.5).abs() < 0.015 && (mean(&soft) - mean(&hard)).abs() < 0.01, "{hard:?}");
        assert!(grey(&hard) <= 3 && grey(&soft) >= 8, "{soft:?}");
    });
}

#[test]
fn fresh_snow_glints_and_trodden_snow_is_dull_and_lower() {
    on_each_device(|gpu| {
        let mut world = World::new(gpu, &scene(&[&FROM_ABOVE[..], &SHEET, &["size=[384, 384]"]].concat())).unwrap();
        let fresh = greens(&world.linear_picture(gpu).unwrap());
        gpu.write_grid(world.effects.snow.as_ref().unwrap().state(), &[0.02, 0.14].repeat(128 * 128)).unwrap();
        let trodden = greens(&world.linear_picture(gpu).unwrap());
        let glints = |light: &[f32], mean: f32| light.iter().filter(|&&own| own > 1.5 * mean).count();
        assert!(glints(&fresh, mean(&fresh)) > 100 && glints(&trodden, mean(&trodden)) == 0);
        assert!(mean(&trodden) < 0.85 * mean(&fresh), "{} and {}", mean(&trodden), mean(&fresh));
        let depths =
            world.diagnose(gpu, diptych::renderer::Diagnostic::Depth, diptych::renderer::Output::Linear).unwrap();
        assert!((gpu.read_floats(depths).unwrap()[0] - 8.98).abs() < 1e-3);
    });
}
