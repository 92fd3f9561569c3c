//! Exposure, bloom and the tone maps against their formulas.

use diptych::assets::{Model, linear_to_srgb};
use diptych::glam::Vec3;
use diptych::hal::Gpu;
use diptych::world::{LoadedScene, World};

use crate::support::*;

fn filled_with(light: Vec3, changes: &[&str]) -> LoadedScene {
    with_model(scene(changes), Model::single(square(4.0), glowing(light)))
}

fn shown(gpu: &mut Gpu, scene: &LoadedScene) -> [u8; 4] {
    let mut world = World::new(gpu, scene).unwrap();
    let picture = world.picture(gpu).unwrap();
    world.destroy(gpu);
    picture.pixel(16, 16)
}

/// Khronos PBR Neutral, branch by branch as its specification gives it.
fn neutral(light: Vec3) -> Vec3 {
    let darkest = light.min_element();
    let color = light - if darkest <= 0.08 { darkest - darkest * darkest / 0.16 } else { 0.04 };
    let peak = color.max_element();
    if peak <= 0.76 {
        return color;
    }
    let compressed = 1.0 - 0.24f32.powi(2) / (peak + 1.0 - 2.0 * 0.76);
    (color * compressed / peak).lerp(Vec3::splat(compressed), 1.0 - 1.0 / (0.15 * (peak - compressed) + 1.0))
}

/// Both fits' matrices leave grey alone, so their curves show by themselves.
fn aces_grey(light: Vec3) -> Vec3 {
    (light / 0.6).map(|x| (x * x + 0.024_578_6 * x - 9.0537e-5) / (0.983_729 * x * x + 0.432_951 * x + 0.238_081))
}

fn agx_grey(light: Vec3) -> Vec3 {
    let terms = [-0.00232, 0.1191, 0.4298, -6.868, 31.96, -40.14, 15.5];
    let stops = (light / 0.18).map(f32::log2);
    ((stops + 10.0) / 16.5).map(|x| (0..).zip(terms).map(|(power, term)| term * x.powi(power)).sum::<f32>().powf(2.2))
}

#[test]
fn each_tone_map_follows_its_curve() {
    let greys = [0.002, 0.03, 0.18, 1.0, 12.0].map(Vec3::splat);
    let colors = [greys[0], greys[2], Vec3::new(0.6, 0.3, 0.05), Vec3::new(0.2, 1.0, 9.0)];
    type Curve = fn(Vec3) -> Vec3;
    let maps: [(&str, Curve, &[Vec3]); 4] = [
        ("none", |x| x, &colors),
        ("neutral", neutral, &colors),
        ("aces", aces_grey, &greys),
        ("agx", agx_grey, &greys),
    ];
    on_each_device(|gpu| {
        for (name, curve, lights) in maps {
            for &light in lights {
                let [red, green, blue, _] = shown(gpu, &filled_with(light, &[&format!("post.tonemap={name}")]));
                let (found, expected) = (Vec3::from([red, green, blue].map(f32::from)), curve(light).min(Vec3::ONE));
                assert!(found.abs_diff_eq(expected.map(linear_to_srgb) * 255.0, 1.0), "{name} of {light} is {found}");
            }
        }
    });
}

#[test]
fn stops_double_the_light_and_daylight_in_nits_fits() {
    on_each_device(|gpu| {
        let scene = filled_with(Vec3::splat(1e6), &["post.exposure=-20", "post.compensation=1.5"]);
        assert_close(middle(&light_of(gpu, &scene)), Vec3::splat(1e6 * (-18.5f32).exp2()), 0.002);
    });
}

#[test]
fn a_background_is_exactly_its_colour_or_clear() {
    on_each_device(|gpu| {
        let over = |background| scene(&[background, "post.tonemap=aces", "post.exposure=3"]);
        assert_eq!(shown(gpu, &over("environment.background='#3f80c1'")), [0x3f, 0x80, 0xc1, 255]);
        assert_eq!(shown(gpu, &over("environment.background=transparent")), [0; 4]);
    });
}

#[test]
fn automatic_exposure_finds_middle_grey_at_any_brightness() {
    on_each_device(|gpu| {
        for nits in [0.001, 0.7, 30_000.0] {
            let mut scene = scene(&["post.exposure=auto"]);
            scene.environment = uniform_light(Vec3::splat(nits));
            assert_close(middle(&light_of(gpu, &scene)), Vec3::splat(0.25), 0.01);
        }
    });
}

#[test]
fn exposure_closes_63_percent_of_a_gap_in_its_lag_and_is_slower_into_the_dark() {
    on_each_device(|gpu| {
        for (stops, steps) in [(4f32, 30), (-4.0, 90)] {
            let mut scene = scene(&["post.exposure=auto", "post.adaptation=0.5"]);
            scene.environment = uniform_light(Vec3::ONE);
            let mut world = World::new(gpu, &scene).unwrap();
            world.linear_picture(gpu).unwrap();
            world.set_environment(gpu, &uniform_light(Vec3::splat(stops.exp2()))).unwrap();
            world.seek(gpu, steps).unwrap();
            let left = (middle(&world.linear_picture(gpu).unwrap()).x / 0.25).log2();
            assert!((left - stops / std::f32::consts::E).abs() < 0.02, "{left} of {stops} stops are left");
        }
    });
}

#[test]
fn bloom_spreads_light_near_and_far_and_adds_none() {
    let spot = |bloom: &[&str]| {
        with_model(
            scene(&[&["size=[128, 128]"], bloom].concat()),
            Model::single(square(0.125), glowing(Vec3::ONE * 50.0)),
        )
    };
    on_each_device(|gpu| {
        let (sharp, soft) =
            (light_of(gpu, &spot(&[])), light_of(gpu, &spot(&["post.bloom={ strength = 0.5, size = 0.125 }"])));
        assert_close(pixels(&soft).sum(), pixels(&sharp).sum(), 0.02);
        let halo = [70, 76, 84, 96].map(|x| pixel(&soft, x, 64).x);
        assert!(pixel(&sharp, 70, 64) == Vec3::ZERO && halo.is_sorted_by(|a, b| a > b) && halo[3] > 0.0, "{halo:?}");
    });
}

#[test]
fn a_glow_that_cancels_the_exposure_looks_the_same_at_any() {
    let sign = "models.sign={ shape.box = {}, material = { color = [0.8, 0.4, 0.2], cancel_exposure = true } }";
    on_each_device(|gpu| {
        for look in [
            ["material.unlit=true", "material.shading='physical'"],
            ["material.glow=1", "material.shading='physical'"],
            ["material.glow=1", "material.shading='plain'"],
        ] {
            let [kind, shading] = look.map(|own| format!("models.sign.{own}"));
            let wall = "models.wall={ shape.box.size = [9, 9, 1], position = [0, 0, -2], material.glow = 20 }";
            for exposure in ["post.exposure=-9", "post.exposure=4", "post.exposure='auto'"] {
                let scene = scene(&[sign, &kind, &shading, wall, exposure, "post.compensation=1"]);
                let mut world = World::new(gpu, &scene).unwrap();
                // At the start, in a game's frames, and after a seek.
                for frame in [0, 1, 2, 20] {
                    match frame {
                        0 => {}
                        1 | 2 => world.step(gpu).unwrap(),
                        _ => world.seek(gpu, frame).unwrap(),
                    }
                    assert_close(middle(&world.linear_picture(gpu).unwrap()), Vec3::new(0.8, 0.4, 0.2), 0.005);
                }
                world.destroy(gpu);
            }
        }
    });
}
