//! The ocean against published spectra, another transform, and its own picture.

use std::f32::consts::TAU;

use diptych::glam::{Vec2, Vec3};
use diptych::hal::Gpu;
use diptych::renderer::{Diagnostic, Output};
use diptych::sims::ocean::{Sounding, Spectrum};
use diptych::sims::{Ocean, OceanSettings, READBACK_STEPS, STEP, Simulation};
use diptych::world::World;
use rustfft::FftPlanner;
use rustfft::num_complex::Complex32;

use crate::support::{DEVICES, light_of, on_each_device, open, pixel, pixels, scene, source};

fn sea(cells: u32) -> OceanSettings {
    OceanSettings { cells, wind: Vec2::X * 10.0, fetch: 1e5, ..OceanSettings::default() }
}

fn cascade(gpu: &mut Gpu, ocean: &Ocean, index: usize) -> Vec<Vec3> {
    ocean.field(gpu, index).unwrap().values.chunks(3).map(Vec3::from_slice).collect()
}

/// The forward transform of one axis of a cascade, with each cell's signed wave numbers.
fn transformed(cells: &[Vec3], axis: usize) -> Vec<(Vec2, Complex32)> {
    let side = cells.len().isqrt();
    let (fft, mut values): (_, Vec<_>) =
        (FftPlanner::new().plan_fft_forward(side), cells.iter().map(|own| Complex32::from(own[axis])).collect());
    for _ in 0..2 {
        fft.process(&mut values);
        values = (0..cells.len()).map(|at| values[at % side * side + at / side] / side as f32).collect();
    }
    let signed = |at: usize| ((at + side / 2) % side) as f32 - (side / 2) as f32;
    values.into_iter().enumerate().map(|(at, own)| (Vec2::new(signed(at % side), signed(at / side)), own)).collect()
}

#[test]
fn wave_height_and_period_are_those_of_the_published_spectra() {
    // The wind, the significant height, and the period at the peak.
    let cases = [
        (Spectrum::Jonswap, 10.0, 2.139, 6.232),
        (Spectrum::PiersonMoskowitz, 10.0, 2.133, 7.303),
        (Spectrum::PiersonMoskowitz, 15.0, 4.799, 10.954),
    ];
    on_each_device(|gpu| {
        for (spectrum, speed, height, period) in cases {
            let mut ocean = Ocean::new(gpu, OceanSettings { spectrum, wind: Vec2::X * speed, ..sea(128) }).unwrap();
            let before = [0, 1, 2].map(|index| cascade(gpu, &ocean, index));
            let variance: f32 = before.iter().flatten().map(|own| own.y * own.y).sum::<f32>() / 128.0 / 128.0;
            ocean.step(gpu).unwrap();
            // Each wave's frequency is how fast its phase turns. The fourth power of the density picks out the peak.
            let both = transformed(&before[0], 1).into_iter().zip(transformed(&cascade(gpu, &ocean, 0), 1));
            let (sum, weights) = both.filter(|own| own.0.0.x > 0.0 && own.0.0.y == 0.0).fold(
                (0.0, 0.0),
                |(sum, weights), ((number, a), (_, b))| {
                    let weight = f64::from(a.norm_sqr() * number.length().powf(1.5)).powi(4);
                    (sum + weight * f64::from(-(b / a).arg() / STEP), weights + weight)
                },
            );
            let (found, found_period) = (4.0 * variance.sqrt(), TAU / (sum / weights) as f32);
            println!("{found} m and {found_period} s, against {height} and {period}");
            assert!((found / height - 1.0).abs() < 0.05 && (found_period / period - 1.0).abs() < 0.05);
        }
    });
}

#[test]
fn rustfft_finds_only_each_cascade_s_own_band_moving_in_circles_and_devices_agree() {
    for cells in [32, 64, 128, 512] {
        let [core, es, wgpu] = DEVICES.map(open).map(|mut gpu| {
            let ocean = Ocean::new(&mut gpu, sea(cells)).unwrap();
            [0, 1, 2].map(|index| cascade(&mut gpu, &ocean, index))
        });
        for (index, own) in wgpu.iter().enumerate() {
            let peak = own.iter().map(|own| own.y.abs()).fold(0.0, f32::max);
            assert!(
                peak > 0.0
                    && [&core, &es]
                        .iter()
                        .all(|gl| gl[index].iter().zip(own).all(|(a, b)| a.distance(*b) < 1e-4 * peak))
            );
            let ([x, y, z], sizes) = ([0, 1, 2].map(|axis| transformed(own, axis)), sea(cells).sizes());
            let (strongest, first) =
                (y.iter().map(|own| own.1.norm()).fold(0.0, f32::max), cells as f32 / 4.0 * sizes.y / sizes.x);
            let band = if index == 0 { 0.5 } else { first - 0.01 }
                ..=cells as f32 * if index == 2 { 0.33 } else { 0.25 } + 0.01;
            for (((number, height), x), z) in y.into_iter().zip(x).zip(z) {
                let (height, way) = (
                    if band.contains(&number.length()) { height } else { Complex32::ZERO },
                    number.normalize_or_zero(),
                );
                let errors = [x.1 - Complex32::I * height * way.x, z.1 - Complex32::I * height * way.y];
                assert!(
                    errors.iter().all(|own| own.norm() < 2e-3 * strongest),
                    "{cells} cells, cascade {index}, at {number}"
                );
            }
        }
    }
}

#[test]
fn soundings_allow_for_the_sideways_motion_and_come_three_steps_late() {
    on_each_device(|gpu| {
        let mut ocean = Ocean::new(gpu, OceanSettings { level: 2.0, ..sea(128) }).unwrap();
        let at = |x: f32, z: f32| Sounding::At(Vec3::new(x, 0.0, z));
        // All the cascades have a cell at the origin.
        let water = |gpu: &mut Gpu, ocean: &Ocean| {
            (0..3).map(|index| cascade(gpu, ocean, index)[0]).sum::<Vec3>() + Vec3::Y * 2.0
        };
        for _ in 0..2 {
            (0..40).for_each(|_| ocean.step(gpu).unwrap());
            let before = water(gpu, &ocean);
            ocean.step(gpu).unwrap();
            let now = water(gpu, &ocean);
            let way = Vec3::new(1.0, -2.0, 0.5) * 4.0;
            let asked = [
                at(now.x, now.z),
                Sounding::Ray(now - way, now + way),
                Sounding::Ray(now + way, now - way),
                at(now.x + 0.3, now.z),
                at(now.x - 0.3, now.z),
            ];
            let found: Vec<_> = ocean.sample(gpu, &asked).unwrap().into_iter().flatten().collect();
            assert!(
                found.len() == 5 && found[..3].iter().all(|own| own.position.distance(now) < 0.005),
                "{found:?} is not {now}"
            );
            assert!(found[0].velocity.distance((now - before) / STEP) < 0.02);
            assert!(found[0].normal.dot((found[3].position - found[4].position).normalize()).abs() < 0.08);
        }
        ocean.watch(&[at(1.0, 2.0), Sounding::Ray(Vec3::Y * 9.0, Vec3::new(50.0, 8.0, 0.0))]).unwrap();
        ocean.step(gpu).unwrap();
        let (step, then) = (ocean.steps(), ocean.sample(gpu, &[at(1.0, 2.0)]).unwrap()[0]);
        (0..READBACK_STEPS).for_each(|_| ocean.step(gpu).unwrap());
        assert_eq!((ocean.readings().step, ocean.readings().values), (step, vec![then, None]));
    });
}

#[test]
fn the_surface_is_drawn_within_two_centimetres_of_its_soundings() {
    // Murky water hides a white pole from where it meets the surface, seen from just above.
    let murky = "ocean={ cells = 256, clarity = 0.01, reflection = 0, color = [0, 0, 0] }";
    let pole = "models.pole={ shape.box.size = [0.02, 20, 0.02], material = { unlit = true, color = [1, 1, 1] } }";
    on_each_device(|gpu| {
        let mut world = World::new(gpu, &scene(&[murky, pole])).unwrap();
        for frame in [0, 30, 60] {
            world.seek(gpu, frame).unwrap();
            let found =
                world.effects.ocean.as_mut().unwrap().sample(gpu, &[Sounding::At(Vec3::Z * 0.01)]).unwrap()[0].unwrap();
            (world.camera.look_at, world.camera.position, world.camera.fov) =
                (found.position, found.position + Vec3::new(0.0, 3.0, 4.0), 2.0);
            let light = world.linear_picture(gpu).unwrap();
            // A pixel is 6.6 mm of the pole.
            let shown = (0..33).filter(|&y| pixel(&light, 16, y).x > 0.9).count() as f32;
            assert!(((shown - 16.5) * 0.0066).abs() < 0.02, "{shown} pixels at frame {frame}");
        }
    });
}

#[test]
fn no_crack_or_gap_shows_from_any_angle() {
    let changes = [
        "ocean={ cells = 64, grid = 32, wind = [9, 0] }",
        "size=[160, 96]",
        "environment={ background = 'transparent', resolution = 32 }",
    ];
    on_each_device(|gpu| {
        let mut world = World::new(gpu, &scene(&changes)).unwrap();
        for (position, way) in [
            ([3.3, 4.0, -7.1], [1.0, -0.3, 0.4]),
            ([90.0, 60.0, 13.0], [0.0, -1.0, 0.01]),
            ([700.2, -3.0, 55.5], [0.3, 1.0, 0.5]),
            ([1e4, 16.1, -2e4], [-1.0, -0.4, 1.0]),
            ([-5.0, 900.0, 1e3], [0.2, -0.3, -1.0]),
        ] {
            (world.camera.position, world.camera.look_at) = (position.into(), Vec3::from(position) + Vec3::from(way));
            let layers = world.diagnose(gpu, Diagnostic::Overdraw, Output::Linear).unwrap();
            let layers: Vec<_> = gpu.read_floats(layers).unwrap().into_iter().step_by(4).collect();
            assert!(layers.iter().all(|&own| own >= 1.0), "a gap from {position:?}");
            assert!(way[1].abs() < 1.0 || layers.iter().all(|&own| own == 1.0), "bands overlap from {position:?}");
        }
    });
}

#[test]
fn parallel_rays_that_start_under_the_surface_leave_no_gap() {
    let camera = "camera={ position = [10, 10, 10], look_at = [0, 0, 0], height = 40 }";
    let changes =
        ["ocean={ cells = 32, grid = 32 }", camera, "environment={ background = 'transparent', resolution = 32 }"];
    on_each_device(|gpu| assert!(light_of(gpu, &scene(&changes)).values.chunks(4).all(|own| own[3] == 1.0)));
}

#[test]
fn the_surface_holds_still_as_the_camera_turns_and_moves() {
    on_each_device(|gpu| {
        let changes = ["ocean={ cells = 64, grid = 64 }", "size=[65, 65]", "camera.height=0.01"];
        let mut world = World::new(gpu, &scene(&changes)).unwrap();
        let mut height_from = |offset: Vec3| {
            // Each looks down on one spot, from a little to its side, so that its bands lie differently.
            (world.camera.position, world.camera.height) = (Vec3::new(2.0, 5.0, 3.0) + offset, Some(65.0 / 16.0));
            (world.camera.look_at, world.camera.up) = (world.camera.position - Vec3::Y, Vec3::NEG_Z);
            let depths = world.diagnose(gpu, Diagnostic::Depth, Output::Linear).unwrap();
            let at = (Vec3::splat(32.0) - 16.0 * offset).as_usizevec3();
            5.0 - gpu.read_floats(depths).unwrap()[4 * (65 * at.z + at.x)]
        };
        let heights = [Vec3::ZERO, Vec3::X * 0.1875, Vec3::new(-1.0625, 0.0, 0.8125)].map(&mut height_from);
        assert!(heights[0].abs() > 0.01 && heights.iter().all(|own| (own - heights[0]).abs() < 3e-3), "{heights:?}");
    });
}

#[test]
fn water_absorbs_by_beer_s_law_from_above_and_from_within() {
    let calm = "ocean={ cells = 32, grid = 32, wind = [0, 0], color = [0.25, 0.5, 0.75], clarity = 4, caustics = 0 }";
    let bed = "models.bed={ shape.plane.size = [40, 40], position = [0, -4, 0], material = { unlit = true, color = [1, 1, 1] } }";
    on_each_device(|gpu| {
        for (height, metres, share) in [(3.0, 8.0, 0.98), (-2.0, 6.0, 1.0)] {
            let camera = format!("camera={{ position = [0, {height}, 0.001], look_at = [0, -4, 0], fov = 5 }}");
            let light = World::new(gpu, &scene(&[calm, bed, &camera])).unwrap().linear_picture(gpu).unwrap();
            let wanted = Vec3::new(0.25, 0.5, 0.75).powf(metres / 4.0) * share;
            assert!(pixels(&light).all(|own| own.distance(wanted) < 0.01), "{} is not {wanted}", pixel(&light, 16, 16));
        }
    });
}

#[test]
fn a_float_rides_the_waves_and_leans_with_them() {
    let changes = [
        "ocean={ cells = 64, floats = ['buoy'] }",
        "models.buoy={ shape.box.size = [0.4, 0.4, 0.4], position = [2, 0.1, 0], velocity = [1, 0, 0] }",
    ];
    on_each_device(|gpu| {
        let (mut world, mut heights) = (World::new(gpu, &scene(&changes)).unwrap(), Vec::new());
        let mut leaning = 0.0;
        for frame in (0..240).step_by(20) {
            world.seek(gpu, frame).unwrap();
            let own = world.actors.get(world.actors.find("buoy").unwrap()).unwrap().transform;
            let places = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
            let soundings = places.map(|side| Sounding::At(own.translation + 0.12 * side));
            let found = world.effects.ocean.as_mut().unwrap().sample(gpu, &soundings).unwrap();
            let [water, east, west, south, north] = [0, 1, 2, 3, 4].map(|index| found[index].unwrap());
            // So small a hull feels ripples that a sounding's normal smooths over.
            let under_hull = (south.position - north.position).cross(east.position - west.position).normalize();
            assert!((own.translation.y - 0.1 - water.position.y).abs() < 0.04, "{own:?}, {water:?}");
            assert!((own.rotation * Vec3::Y).dot(under_hull) > 0.995, "{own:?}, {under_hull}");
            heights.push(own.translation.y);
            leaning += (own.rotation * Vec3::Y).with_y(0.0).dot(water.normal)
                - 0.5 * water.normal.with_y(0.0).length_squared();
        }
        assert!(leaning > 0.0 && heights.iter().any(|own| (own - heights[0]).abs() > 0.25), "{heights:?}");
    });
}

#[test]
fn bad_settings_are_refused_by_name() {
    for (change, cause) in [
        ("ocean.cells=100", "power of two"),
        ("ocean.floats=['nobody']", "ocean.floats"),
        ("ocean.wind=[nan, 0]", "ocean.wind"),
        ("ocean.islands=['nowhere']", "ocean.islands"),
        ("ocean.islands=['a', 'a', 'a', 'a', 'a', 'a', 'a', 'a', 'a']", "the limit is 8"),
        ("ocean.capture.models=['nobody']", "ocean.capture.models"),
        ("ocean.heroes.big.map='missing.exr'", "ocean.heroes.big.map"),
        ("ocean.reflection_map='missing.hdr'", "ocean.reflection_map"),
        ("models.isle.shape.land.map='missing.png'", "models.isle.shape.land.map"),
    ] {
        assert!(source(&[change]).load().expect_err(change).to_string().contains(cause));
    }
}
