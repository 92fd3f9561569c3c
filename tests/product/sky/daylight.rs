//! The time of day, and layers of cloud.

use std::f32::consts::PI;

use diptych::assets::{Field, HdrImage, luminance};
use diptych::glam::Vec3;
use diptych::hal::Gpu;
use diptych::renderer::{Environment, EnvironmentSettings};
use diptych::world::World;

use crate::support::{DEVICES, assert_close, light_of, middle, on_each_device, open, pixels, scene, source};

const CLEAR: &str = "sky={ resolution = 32, low.cover = 0, middle.cover = 0, high.cover = 0 }";
const LIT: &str = "environment.intensity=1";
const UPWARD: &str = "camera={ position = [0, 0, 0], look_at = [0, 1, 0], fov = 120 }";

fn seen(gpu: &mut Gpu, changes: &[&str]) -> Field {
    light_of(gpu, &scene(&[&[CLEAR, LIT], changes].concat()))
}

fn mean_difference(a: &Field, b: &Field) -> f32 {
    pixels(a).zip(pixels(b)).map(|(a, b)| a.distance(b)).sum::<f32>() / pixels(a).count() as f32
}

#[test]
fn a_mirror_shows_the_sky_of_each_hour_as_the_day_goes_by() {
    let mirror = "models.mirror={ shape.plane = {}, position = [0, -1, 1], material = { metallic = 1, roughness = 0, color = [1, 1, 1] } }";
    on_each_device(|gpu| {
        for style in ["sky.style='realistic'", "sky.style='toon'"] {
            let changes = [
                CLEAR,
                LIT,
                style,
                mirror,
                "sky.day_length=0.4",
                "sky.hour=9",
                "camera={ position = [0, 0, 0], fov = 1, look_at = [0, 1, 1] }",
            ];
            let (mut world, mut skies) = (World::new(gpu, &scene(&changes)).unwrap(), Vec::new());
            // A step is an hour.
            for frame in [0, 9, 13] {
                world.seek(gpu, frame).unwrap();
                let [sky, mirrored] = [1.0, -1.0].map(|y| {
                    world.camera.look_at.y = y;
                    middle(&world.linear_picture(gpu).unwrap())
                });
                assert_close(mirrored, sky, 0.06);
                skies.push(sky);
            }
            assert!(skies[0].z > 1.5 * skies[0].x && luminance(skies[2]) < 0.25 * luminance(skies[0]), "{skies:?}");
        }
    });
}

#[test]
fn the_sun_is_where_the_hour_puts_it_and_reddens_as_it_sets() {
    let card = "models.card={ shape.plane = {}, material = { color = [1, 1, 1], specular = 0 } }";
    let down = "camera={ position = [0, 1, 0], look_at = [0, 0, 0], fov = 1 }";
    let shade = "models.roof={ shape.box.size = [9, 0.1, 9], position = [0, 2, 0], scale = [4, 1, 4] }";
    on_each_device(|gpu| {
        // On the equator at an equinox it passes overhead, 15° an hour. Air lets through e to the minus so much of it there.
        for (hour, sine) in [(12, 1.0f32), (16, 0.5), (17, 0.2588)] {
            let hour = format!("sky.hour={hour}");
            let changes = [&*hour, "sky.latitude=0", "sky.day=80.5", "sky.adaptation=0", card, down];
            let direct = middle(&seen(gpu, &changes)) - middle(&seen(gpu, &[&changes[..], &[shade]].concat()));
            assert_close(direct, (-Vec3::new(0.0848, 0.168, 0.281) / sine).exp() * 5.0 * sine / PI, 0.04);
        }
    });
}

#[test]
fn a_layer_covers_its_share_of_the_sky_and_goes_with_the_wind() {
    let layer = [
        "sky.low={ cover = 0.3, size = 300, density = 100, flow = 0 }",
        "sky.wind=[40, 30]",
        "sky.speed=60",
        UPWARD,
        "size=[128, 128]",
    ];
    on_each_device(|gpu| {
        let clear = seen(gpu, &[UPWARD, "size=[128, 128]", "sky.hour=7"]);
        for cover in [0.2, 0.5, 0.8] {
            let clouded = seen(
                gpu,
                &[&layer[..], &["sky.hour=7", "sky.low.size=700", &format!("sky.low.cover={cover}")]].concat(),
            );
            let share =
                pixels(&clear).zip(pixels(&clouded)).filter(|(a, b)| a.distance(*b) > 0.01).count() as f32 / 16384.0;
            assert!((share - cover).abs() < 0.1, "{share} for {cover}");
        }
        let mut world = World::new(gpu, &scene(&[&[CLEAR, LIT], &layer[..]].concat())).unwrap();
        let first = world.linear_picture(gpu).unwrap();
        world.seek(gpu, 10).unwrap();
        assert!(mean_difference(&first, &world.linear_picture(gpu).unwrap()) > 0.05);
        world.camera.position += Vec3::new(400.0, 0.0, 300.0);
        world.camera.look_at += Vec3::new(400.0, 0.0, 300.0);
        assert!(mean_difference(&first, &world.linear_picture(gpu).unwrap()) < 2e-3);
    });
}

#[test]
fn the_ground_is_in_shadow_where_a_cloud_hides_the_sun_from_it() {
    let changes = [
        CLEAR,
        LIT,
        "sky.low={ cover = 0.45, size = 500, altitude = 900, density = 100 }",
        "sky.speed=600",
        "sun={ azimuth = 60, elevation = 40, shadows = false, function = { kind = 'sky', strength = 1 } }",
        "models.ground={ shape.plane.size = [9000, 9000], position = [0, 50, 0], material.specular = 0 }",
        "camera.fov=0.1",
        "size=[3, 3]",
    ];
    let (azimuth, elevation) = (60f32.to_radians(), 40f32.to_radians());
    let toward = Vec3::new(azimuth.sin() * elevation.cos(), elevation.sin(), azimuth.cos() * elevation.cos());
    on_each_device(|gpu| {
        let mut world = World::new(gpu, &scene(&changes)).unwrap();
        world.seek(gpu, 7).unwrap();
        let mut look = |from: Vec3, at: Vec3| {
            (world.camera.position, world.camera.look_at) = (from, at);
            luminance(middle(&world.linear_picture(gpu).unwrap()))
        };
        let places =
            (0..36).map(|at| Vec3::new((at % 6) as f32 * 200.0 + 500.0, 51.0, (at / 6) as f32 * 200.0 - 900.0));
        let seen = Vec::from_iter(
            places.map(|own| [look(own, own + toward), look(Vec3::new(1100.0, 200.0, -300.0), own.with_y(50.0))]),
        );
        let [disc, sunlit] = [0, 1].map(|at| seen.iter().map(|own| own[at]).fold(0.0, f32::max));
        let open = Vec::from_iter(seen.iter().map(|own| [own[0] > 0.25 * disc, own[1] > 0.6 * sunlit]));
        let [lit, dark] = [true, false].map(|both| open.iter().filter(|own| **own == [both; 2]).count());
        assert!(lit.min(dark) >= 8 && lit + dark >= 34, "{lit} lit and {dark} dark, of {seen:?}");
    });
}

#[test]
fn a_gap_in_a_deck_that_casts_its_own_shadow_has_the_whole_sun() {
    let ground = "models.ground={ shape.plane.size = [9000, 9000], material.specular = 0 }";
    let (gpu, down) = (&mut open(DEVICES[0]), "camera={ position = [0, 200, 0], look_at = [0, 0, 0], fov = 150 }");
    let [scattered, deck] = ["0.3", "0.85"].map(|cover| {
        let low = format!("sky.low={{ cover = {cover}, size = 200, density = 100 }}");
        let sun = "sun={ shadows = false, function = { kind = 'sky', strength = 1 } }";
        let light = Vec::from_iter(pixels(&seen(gpu, &[ground, down, sun, &low, "size=[96, 96]"])).map(luminance));
        light.iter().copied().fold(0.0, f32::max) - light.iter().copied().fold(f32::MAX, f32::min)
    });
    assert!((deck / scattered - 1.0).abs() < 0.05, "{deck} against {scattered}");
}

#[test]
fn a_shadow_adds_no_light_under_a_closed_deck_and_takes_none_from_ground_above_it() {
    let deck = [
        "sky.low={ cover = 1, density = 30 }",
        "sun.shadows=false",
        "models.ground={ shape.plane.size = [90, 90], position = [0, 500, 0] }",
    ];
    let (under, above) = ("camera={ position = [0, 502, 6], look_at = [0, 501, 0] }", "sky.low.altitude=400");
    on_each_device(|gpu| {
        for (change, strength) in [("height_fog.density=0.1", 1.0), (under, 0.01), (above, 1.0)] {
            let function = format!("sun.function={{ kind = 'sky', strength = {strength} }}");
            let [plain, shaded] = [under, &function].map(|own| seen(gpu, &[&deck[..], &[under, change, own]].concat()));
            let light = pixels(&plain).map(Vec3::length).sum::<f32>() / pixels(&plain).count() as f32;
            let error = mean_difference(&plain, &shaded) / light;
            assert!(error < 0.01, "with {change} at {strength}: {error}");
        }
    });
}

#[test]
fn a_shadow_with_no_layer_to_cast_it_is_warned_of() {
    let is_warned = |sky: &str| {
        let warnings = scene(&["sun.function.kind='sky'", sky]).warnings;
        warnings.iter().any(|own| own.contains("does nothing"))
    };
    let skies = [LIT, "sky.style='dome'", "sky={ style = 'dome', low.cover = 0.3 }", "sky={}"];
    assert_eq!(skies.map(is_warned), [true, true, false, false]);
}

#[test]
fn the_rig_turns_the_sun_of_a_dome_that_has_no_map() {
    let gpu = &mut open(DEVICES[0]);
    let [turned, plain] = ["sky.style=dome", "size=[33, 33]"].map(|own| {
        let changes = [LIT, "models.ball.shape.sphere={}", "lighting.rig.turn=90", own];
        light_of(gpu, &scene(&changes))
    });
    assert!(mean_difference(&turned, &plain) < 1e-4);
}

#[test]
fn a_flow_map_stirs_a_layer_with_no_jump() {
    let folder = tempfile::tempdir().unwrap();
    let maps = [("still.png", 32768u16), ("east.png", 65535)].map(|(name, red)| {
        image::ImageBuffer::from_pixel(4, 4, image::Rgb([red, 32768, 0])).save(folder.path().join(name)).unwrap();
        format!("sky.flow_map={:?}", folder.path().join(name))
    });
    on_each_device(|gpu| {
        let [still, stirred] = maps.each_ref().map(|map| {
            // A cycle of the flow takes 35 steps.
            let changes = [
                CLEAR,
                LIT,
                UPWARD,
                map,
                "sky.low={ cover = 0.5, size = 3000, flow = 30 }",
                "sky.wind=[0, 0]",
                "sky.speed=60",
            ];
            let mut world = World::new(gpu, &scene(&changes)).unwrap();
            let pictures: Vec<_> =
                (0..40).map(|frame| world.seek(gpu, frame).and_then(|()| world.linear_picture(gpu)).unwrap()).collect();
            pictures.windows(2).map(|pair| mean_difference(&pair[0], &pair[1])).collect::<Vec<_>>()
        });
        let mean = |all: &[f32]| all.iter().sum::<f32>() / all.len() as f32;
        assert!(
            mean(&stirred) > 2.0 * mean(&still) && stirred.iter().all(|&own| own < 2.0 * mean(&stirred)),
            "{still:?} {stirred:?}"
        );
    });
}

#[test]
fn a_dome_keeps_its_own_light_under_layers_and_its_peak_can_be_clamped() {
    let map = || {
        HdrImage::from_fn([64, 32].into(), |at| {
            if at == [9, 9].into() { Vec3::new(7e4, 3e4, 1e4) } else { Vec3::splat(0.5) }
        })
    };
    let filtered = |clamp| {
        Environment::from_panorama(map(), &EnvironmentSettings { resolution: 32, clamp, ..Default::default() }).unwrap()
    };
    assert!(filtered(None).lights().len() == 1 && filtered(Some(7.0)).lights().is_empty());
    on_each_device(|gpu| {
        let [bare, clouded] = ["sky={}", "sky.low.cover=0.5"].map(|sky| {
            let mut scene = scene(&[sky, UPWARD]);
            scene.environment = filtered(Some(0.25));
            light_of(gpu, &scene)
        });
        assert_close(middle(&bare), Vec3::splat(0.25), 0.01);
        assert!(
            mean_difference(&bare, &clouded) > 0.01
                && pixels(&clouded).any(|own| own.abs_diff_eq(Vec3::splat(0.25), 1e-3))
        );
    });
}

#[test]
fn bad_settings_are_refused_by_name() {
    for (change, cause) in [
        ("sky.latitude=91", "sky.latitude"),
        ("sky.low.cover=nan", "sky.low.cover"),
        ("sky.resolution=100", "power of two"),
        ("sky.flow_map='missing.png'", "sky.flow_map"),
        ("sky.clouds.big.size=[1, 0, 1]", "sky.clouds.big.size"),
        ("sky.clouds.big.texture='missing.npy'", "sky.clouds.big.texture"),
        ("environment.clamp=-1", "environment.clamp"),
    ] {
        assert!(source(&[change]).load().expect_err(change).to_string().contains(cause));
    }
}

#[test]
fn clouds_go_on_from_where_they_are_when_the_wind_and_the_speed_are_keyed() {
    let keys = "keys={ sky.wind = [{ time = 2, value = [9, 3] }, { time = 2.1, value = [3, 9] }], sky.speed = [{ time = 2, value = 300 }, { time = 2.1, value = 600 }] }";
    on_each_device(|gpu| {
        let mut world = World::new(gpu, &scene(&[CLEAR, LIT, UPWARD, "sky.low.cover=0.5", keys])).unwrap();
        let mut change_at = |frame: u32| {
            let [a, b] =
                [frame, frame + 1].map(|own| world.seek(gpu, own).and_then(|()| world.linear_picture(gpu)).unwrap());
            mean_difference(&a, &b)
        };
        let [before, during, after] = [118, 122, 130].map(&mut change_at);
        assert!(before > 0.0 && during < 1.2 * after && after < 3.0 * before, "{before}, {during} and {after}");
    });
}

#[test]
fn a_layer_under_the_eye_hides_the_ground_and_night_stays_dark_under_automatic_exposure() {
    let ground = "models.ground={ shape.plane.size = [9000, 9000], material = { unlit = true, color = [0, 0, 0] } }";
    on_each_device(|gpu| {
        let [under, over] = [1000, 3000].map(|height| {
            let camera = format!("camera={{ position = [0, {height}, 0], look_at = [0, 0, 0] }}");
            luminance(middle(&seen(gpu, &[ground, &camera, "sky.low.cover=1"])))
        });
        assert!(under == 0.0 && over > 0.3, "{under} and {over}");
        let [noon, night] = ["sky.hour=9", "sky.hour=21"]
            .map(|hour| luminance(middle(&seen(gpu, &[UPWARD, hour, "post.exposure='auto'"]))));
        assert!((0.1..0.3).contains(&(night / noon)), "{night} and {noon}");
    });
}
