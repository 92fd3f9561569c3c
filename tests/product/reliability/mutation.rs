//! Valid scenes, changed at random from a fixed seed, give a picture or an error.

use std::cell::RefCell;

use diptych::world::{SceneSource, World};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};

use crate::support::{DEVICES, open};

const SCENE: &str = r##"format = 1
size = [16, 12]
render_scale = 0.75
budgets.shadow.map = 2
keys.models.orb.position = [{ time = 0, value = [0, 0, 0] }, { time = 0.1, value = [1, 0, 0], ease = "out" }]
keys.water.pond.wave_speed = [{ time = 0, value = 1 }, { time = 0.02, value = 2 }]
shots.close = { time = 0.01, blend = 0.5, follow = "urn", camera = { position = [0, 1, 3], fov = 30 } }
camera = { position = [0, 2, 4], look_at = [0, 0.5, 0], up = [0, 1, 0], fov = 40, near = 0.1, far = 50 }
environment = { sky = "studio", intensity = 1, rotation = 0, background = "map", resolution = 32 }
sun = { azimuth = 10, elevation = 40, illuminance = 3, shadow_size = 32, shadow_distance = 9 }
post = { exposure = "auto", compensation = 0, adaptation = 0.4, bloom = { strength = 0.1, size = 0.2 } }
floor = { radius = 9, position = [0, 0, 0], material.roughness = 0.5 }
lights.lamp = { kind = "spot", position = [0, 2, 0], direction = [0, -1, 0], intensity = 5, range = 6, cone = [10, 30] }
water.pond = { position = [0, 0.3, 0], size = [3, 3], cells = 8, grid = 4, wave_speed = 1, clarity = 1, reflection = 0.5 }
models.urn = { shape.lathe = { profile = [[0.3, 0], [0.4, 1]], flutes = 3 }, height = 1, velocity = [1, 0, 0], turn = 9 }
models.lid = { shape.box = { size = [1, 1, 1], bevel = 0.1 }, scale = [1, 2, 1], attach = { model = "urn", bone = "mesh" } }
[models.orb]
shape.sphere.radius = 0.5
copies = { count = 2, step = [1, 0, 0] }
material = { color = [1, 1, 1], roughness = 0.2, ior = 1.5, transmission = 1, thickness = 1, attenuation_distance = 1 }
[conform]
frames = [0, 2]
cameras.top = { orbit = [0, 80], height = 4 }
"##;

const STAGE: &str = r##"size = [16, 12]
shading = "simple"
camera = { position = [0, 2, 4], look_at = [0, 0.5, 0] }
environment = { sky = "night", resolution = 32, haze = 9 }
sun = { elevation = 40, shadow_size = 32, shadow_distance = 9, stage = { depth_size = 32, blur = 1, softness = 1 } }
water.pond = { position = [0, 0.3, 0], size = [3, 3], cells = 8, grid = 4, spray = 32, mud = 1, clarity = 1 }
puddles = { level = 0, size = 3, cells = 16, ripples = 1, reflection = 0.5 }
snow = { size = [3, 3], depth = 0.2, drifts = 0.5, cells = 8, grid = 4, refill = 0.1, translucency = 0.5, sparkle = 1 }
fog = { position = [0, 0, 0], size = 9, cells = 8, height = 1, density = 1, wind = [1, 0], clearing = 1, refill = 2, vertices = 20 }
particles.rain = { count = 40, position = [0, 0, 0], size = [3, 3, 3], wind = [1, 0, 0], scale = 1 }
models.ground = { shape.plane.size = [3, 3], material.puddles = 0.5 }
models.bead = { shape.box.size = [1, 1, 1], material = { roughness = 0.2, iridescence = 1, iridescence_ior = 2, metallic = 0.5 } }
[models.skirt]
shape.lathe.profile = [[0.5, 0], [0.2, 1]]
velocity = [3, 0, 0]
scale = [1, 1, 1]
material = { shading = "cloth", fray = 0.1, drying = 2, backlight = 1 }
fill = { bone = "mesh", illuminance = 1, offset = [0, 0, 1] }
"##;

const COUNTRY: &str = r##"size = [16, 12]
camera = { position = [0, 4, 6], look_at = [0, 1, 0] }
environment.resolution = 32
sun.shadow_size = 32
snow = { open = { window = 8, cells = 8 }, depth = 0.2, drifts = 0.5 }
grass = { follow = true, size = [6, 6], density = 5, detail = 2, trample = 4, recovery = 1 }
portals.door = { position = [2, 1, 0], size = [1, 2], room = [2, 3, 2], resolution = 16, tilt = [0, 9, 0], perspective = 0.5, intensity = 1 }
models.pit = { shape.box.size = [1, 3, 1], carve = "lined", grounded = true, velocity = [1, 0, 0] }
[terrains.land]
size = [20, 2, 16]
points = 9
detail = 80
noise = { seed = 1, feature = 9, ridges = 0.5, roughness = 0.5, valley = 5 }
patches.gap = { position = [3, 3], size = [2, 2], turn = 10, removed = true }
layers.low = { repeat = 2, depth = 0.1, samples = 2, relief = "cones", steps = 4, mottle = 0.2, grass = 1 }
layers.high = { rule = { heights = [0, 9], slopes = [1, 80], patches = 3, cover = 0.5 }, tiling = "wang", cliff = true }
[models.stakes]
shape.lathe.profile = [[0.1, 0], [0.2, 1]]
material = { ground_blend = 0.3, translucency = 0.2 }
plant = { sway = 1, rounded = 0.5, distance = 9, impostor = false }
scatter = { count = 5, vary = 0.2, align = 0.5, seed = 1, within = { position = [0, 0], size = [8, 8] } }
"##;

const ODD: [&str; 20] = [
    "0",
    "1",
    "-1",
    "0.5",
    "2",
    "90",
    "1e-6",
    "1e-30",
    "1e6",
    "-1e6",
    "1e39",
    "4294967296",
    "nan",
    "-inf",
    "\"\"",
    "\"é\\u0000\"",
    "[]",
    "{}",
    "true",
    "",
];

#[test]
fn changed_scenes_never_panic_and_never_give_nan() {
    mutate(SCENE, 500);
}

#[test]
fn changed_stages_never_panic_and_never_give_nan() {
    mutate(STAGE, 300);
}

#[test]
fn changed_landscapes_never_panic_and_never_give_nan() {
    mutate(COUNTRY, 120);
}

fn mutate(scene: &str, cases: u32) {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "._-\"".contains(letter);
    let words: Vec<_> = scene.split_inclusive(|letter| !is_in_word(letter)).collect();
    let is_value =
        |word: &str| word.starts_with(|letter: char| letter.is_ascii_digit() || letter == '"' || letter == '-');
    let values: Vec<_> = (0..words.len()).filter(|&at| is_value(words[at])).collect();
    let (gpu, drawn) = (RefCell::new(open(DEVICES[0])), RefCell::new(0));

    let config =
        ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() };
    let changes = prop::collection::vec((any::<Index>(), select(&ODD[..]), prop::bool::weighted(0.9)), 1..3);
    let outcome = TestRunner::new(config).run(&changes, |changes| {
        let mut text: Vec<_> = words.iter().map(ToString::to_string).collect();
        for (index, odd, in_value) in changes {
            let at = if in_value { *index.get(&values) } else { index.index(words.len()) };
            text[at] = format!("{odd}{}", words[at].trim_start_matches(is_in_word));
        }
        let gpu = &mut *gpu.borrow_mut();
        let Ok(mut world) =
            SceneSource::new("changed", &text.concat(), "").load().and_then(|scene| World::new(gpu, &scene))
        else {
            return Ok(());
        };
        let light = world.seek(gpu, 2).and_then(|()| world.linear_picture(gpu));
        world.destroy(gpu);
        *drawn.borrow_mut() += usize::from(light.is_ok());
        prop_assert!(light.iter().flat_map(|light| &light.values).all(|value| value.is_finite()), "{}", text.concat());
        Ok(())
    });
    outcome.unwrap();
    assert!(drawn.into_inner() > cases as usize / 10, "too few changes leave the scene valid to test the renderer");
}
