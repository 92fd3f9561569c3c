//! Every number in the schema, at each end of its range, gives a clear error or a finite picture.

use std::collections::BTreeMap;

use diptych::DeviceOptions;
use diptych::hal::{ErrorKind, Gpu, Target};
use diptych::world::{Error, SceneSettings, SceneSource, World};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::Value;

use crate::support::DEVICES;

const BASE: &str = "
size = [16, 12]
camera = { position = [0, 2, 4], look_at = [0, 0.5, 0] }
environment.resolution = 32
sun.shadow_size = 32
models.ground.shape.plane.size = [8, 8]
models.it = { shape.box = {}, position = [0, 0.5, 0], velocity = [1, 0, 0] }";

const GEOMETRY: &str = "geometry.bricks=[8, 8, 8]";
const TERRAIN: &str = "terrains.it={ points = 9, size = [20, 1, 20], layers.it = {} }";

/// What makes the keys that start with each of these take effect, and keeps them small.
const NEEDS: &[(&str, &[&str])] = &[
    ("bake.", &["bake.enabled=false"]),
    ("characters.", &["rigs.it={}", "characters.pushes.it.rig=it"]),
    ("cloth.", &["models.it.garments.it.kind=flag"]),
    ("conform.limits.", &["conform.limits.reason=none"]),
    ("cubes.", &["cubes.it.resolution=32", "models.it.material.cube=it"]),
    ("debris.", &[GEOMETRY, "debris.it.count=8"]),
    ("destruction.", &[GEOMETRY, "destruction.it={ pieces = 3, time = 0 }"]),
    ("fire.", &["fire={ flames = 16, smoke = 16, fuel.it.size = [2, 2] }"]),
    ("fog.", &["fog={ cells = 8, vertices = 20 }"]),
    ("geometry.", &[GEOMETRY]),
    ("geometry.boxes.", &["geometry.manual=true", "geometry.boxes.it={ position = [0, 0, 0], size = [1, 1, 1] }"]),
    ("grass.", &["grass={ size = [4, 4], density = 5, detail = 2, trample = 4 }"]),
    ("hits.", &[GEOMETRY, "destruction.it.pieces=3"]),
    ("lighting.", &["lights.it.tags=['it']"]),
    ("models.it.body.", &["models.it.garments.it.kind=flag"]),
    ("models.it.cloth.", &["models.it.garments.it.kind=flag"]),
    ("models.it.fill.", &["models.it.fill.bone=mesh"]),
    ("models.it.garments.", &["models.it.garments.it.kind=flag"]),
    ("models.it.lighting.closeup.", &["models.it.lighting.closeup.bone=mesh"]),
    ("models.it.plant.", &["models.it={ shape.box = {}, plant.impostor = false }"]),
    ("models.it.scatter.", &[TERRAIN, "models.it={ shape.box = {}, scatter.count = 3 }"]),
    ("models.it.scatter.within.", &["models.it.scatter.within={ position = [0, 0], size = [9, 9] }"]),
    ("models.it.shape.", &["models.it={}"]),
    (
        "models.it.shape.land.",
        &[concat!("models.it.shape.land.map='", env!("CARGO_MANIFEST_DIR"), "/docs/pictures/game.jpg'")],
    ),
    ("models.it.shape.lathe.", &["models.it.shape.lathe.profile=[[1, 0], [0, 1]]"]),
    ("ocean.", &["ocean={ cells = 32, grid = 32 }"]),
    ("particles.", &["particles.it={ effect = 'smoke', count = 8 }"]),
    (
        "particles.it.flipbook.",
        &[
            "particles.it.flipbook.frames=[2, 2]",
            concat!("particles.it.texture='", env!("CARGO_MANIFEST_DIR"), "/docs/pictures/game.jpg'"),
        ],
    ),
    ("portals.", &["portals.it.resolution=16"]),
    ("puddles.", &["puddles.cells=16", "models.ground.material.puddles=0.5"]),
    ("rigs.", &["characters.rig=it", "models.it.character=true"]),
    ("sky.", &["sky={ resolution = 32, cloud_cells = 16 }"]),
    ("snow.", &["snow={ cells = 8, grid = 4 }"]),
    ("snow.open.", &[TERRAIN, "snow.open.cells=8"]),
    ("terrains.", &[TERRAIN]),
    ("terrains.it.patches.", &["terrains.it.patches.it={ position = [0, 0], size = [1, 1] }"]),
    ("terrains.it.volumes.", &["terrains.it.volumes.it={ position = [0, 0, 0], size = [1, 1, 1], surface = {} }"]),
    ("water.", &["water.it={ cells = 8, grid = 4, spray = 16 }"]),
    ("wind.", &[GEOMETRY, "wind.cells=[8, 8, 8]"]),
    ("wind.indoors.", &["wind.indoors.it={ position = [0, 0, 0], size = [1, 1, 1] }"]),
];

#[derive(Clone, Copy)]
struct Number {
    is_whole: bool,
    /// Of the list that it stands in, if it does.
    length: Option<u64>,
}

/// Named tables are all called `it`.
fn gather(root: &Value, schema: &Value, path: &str, length: Option<u64>, all: &mut BTreeMap<String, Number>) {
    // Those two hold any table, and that one holds itself.
    if ["targets", "scenarios", "keys", "budgets"].contains(&path) {
        return;
    }
    let inside = |key: &str| if path.is_empty() { key.into() } else { format!("{path}.{key}") };
    let referred = schema["$ref"].as_str().and_then(|own| root.pointer(&own[1..]));
    let options = ["anyOf", "allOf", "oneOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
    referred.into_iter().chain(options).for_each(|own| gather(root, own, path, length, all));
    if let Some(items) = schema.get("items").filter(|_| length.is_none()) {
        gather(root, items, path, Some(schema["minItems"].as_u64().unwrap_or(2)), all);
    }
    let named = schema.get("additionalProperties").filter(|own| own.is_object()).map(|own| ("it", own));
    let keys = schema["properties"].as_object().into_iter().flatten().map(|(key, own)| (key.as_str(), own));
    keys.chain(named).filter(|_| length.is_none()).for_each(|(key, own)| gather(root, own, &inside(key), None, all));
    let is = |name: &str| schema["type"] == name || schema["type"][0] == name;
    if is("number") || is("integer") {
        all.entry(path.into()).or_insert(Number { is_whole: is("integer"), length });
    }
}

fn with(path: &str, number: Number, value: &str) -> SceneSource {
    let value = number.length.map_or(value.into(), |own| format!("[{}]", vec![value; own as usize].join(", ")));
    let needs = NEEDS.iter().filter(|own| path.starts_with(own.0)).flat_map(|own| own.1.iter().copied());
    let change = format!("{path}={value}");
    needs.chain([&*change]).fold(SceneSource::new("extreme", BASE, ""), |source, own| source.set(own).unwrap())
}

/// The ends that its refusal names or, if there is none, those of its type.
fn ends(path: &str, number: Number) -> [String; 2] {
    let ends = if number.is_whole { ["0", "4294967295"] } else { ["-3e38", "3e38"] };
    let refusal = with(path, number, ends[1]).load().err().map(|own| own.to_string()).unwrap_or_default();
    let range = refusal.split_once("must be from ").and_then(|own| own.1.split_once(" to "));
    let typed = |text: &str| {
        let value: f64 = text.split([' ', ';', ',']).next()?.parse().ok()?;
        Some(if number.is_whole { value.to_string() } else { format!("{value:e}") })
    };
    range.and_then(|own| Some([typed(own.0)?, typed(own.1)?])).unwrap_or(ends.map(String::from))
}

fn numbers() -> Vec<(String, Number)> {
    let (root, mut all) = (SceneSettings::schema(), BTreeMap::new());
    gather(&root, &root, "", None, &mut all);
    assert!(all.len() > 600, "{}", all.len());
    // That is what a shape calls its material.
    all.into_iter().map(|(path, own)| (path.replace(".materials.it.", ".materials.surface."), own)).collect()
}

fn open(device: usize) -> Gpu {
    let ((backend, gl_api), target) = (DEVICES[device], "format = 1\nname = 'small'\nlimits.memory_mb = 256");
    DeviceOptions { backend, gl_api, ..Default::default() }.open(Target::parse(target).unwrap()).unwrap()
}

/// Returns whether it gave a picture.
fn try_one(gpu: &mut Gpu, path: &str, number: Number, value: &str) -> Result<bool, String> {
    println!("trying {path}={value}");
    let mut run = || {
        let mut world = World::new(gpu, &with(path, number, value).load()?)?;
        let light = world.seek(gpu, 2).and_then(|()| world.linear_picture(gpu));
        world.destroy(gpu);
        light
    };
    let problem = match std::panic::catch_unwind(std::panic::AssertUnwindSafe(&mut run)) {
        Ok(Ok(light)) if light.is_whole() => return Ok(true),
        Ok(Ok(_)) => "gives a picture that is not finite".into(),
        // A clear error names a setting or a resource.
        Ok(Err(Error::Gpu(error))) if error.kind() == ErrorKind::Driver => format!("upsets the driver: {error}"),
        Ok(Err(error)) if error.to_string().contains('`') => return Ok(false),
        Ok(Err(error)) => format!("gives the error: {error}"),
        Err(_) => "panics".into(),
    };
    println!("{path}={value} {problem}");
    Err(format!("{path}={value} {problem}"))
}

#[test]
fn each_setting_is_tried_in_a_scene_that_is_otherwise_sound() {
    let refusal = |(path, number): &(String, Number)| {
        let error = with(path, *number, if number.is_whole { "4294967295" } else { "3e38" }).load().err()?.to_string();
        let key = path.rsplit('.').next()?;
        (!error.contains(key) || error.contains("missing")).then(|| format!("{path}: {error}"))
    };
    assert_eq!(Vec::from_iter(numbers().iter().filter_map(refusal)), [""; 0]);
}

/// Software drivers would take minutes over the greatest counts, so those are left to the test below.
#[test]
fn settings_chosen_by_chance() {
    let (all, gpu, drawn) = (numbers(), std::cell::RefCell::new(open(0)), std::cell::Cell::new(0));
    let config = ProptestConfig {
        cases: 120,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Default::default()
    };
    let outcome = TestRunner::new(config).run(&(0..all.len(), 0..2usize), |(index, end)| {
        let (path, number) = &all[index];
        let value = &ends(path, *number)[if number.is_whole { 0 } else { end }];
        let is_drawn = try_one(&mut gpu.borrow_mut(), path, *number, value).map_err(TestCaseError::fail)?;
        drawn.update(|own| own + u32::from(is_drawn));
        Ok(())
    });
    outcome.unwrap();
    assert!(drawn.get() > 80, "only {} were in range", drawn.get());
}

#[test]
#[ignore = "it wants a real GPU"]
fn every_setting_on_each_backend() {
    let all = numbers();
    // Not the threads that loading uses, which would start one chunk inside another.
    let try_share = |share: usize| {
        // NVIDIA's driver can hang if devices are dropped while other threads have theirs.
        let mut gpus = std::mem::ManuallyDrop::new([0, 2].map(open));
        let own = all
            .iter()
            .skip(share)
            .step_by(SHARES)
            .flat_map(|(path, number)| ends(path, *number).map(|value| (path, *number, value)));
        Vec::from_iter(
            own.flat_map(|(path, number, value)| gpus.each_mut().map(|gpu| try_one(gpu, path, number, &value))),
        )
    };
    const SHARES: usize = 14;
    let outcomes: Vec<_> = std::thread::scope(|scope| {
        let threads = Vec::from_iter((0..SHARES).map(|share| scope.spawn(move || try_share(share))));
        threads.into_iter().flat_map(|own| own.join().unwrap()).collect()
    });
    let drawn = outcomes.iter().filter(|own| **own == Ok(true)).count();
    println!("{} settings: {drawn} of {} runs gave a picture", all.len(), outcomes.len());
    let problems = Vec::from_iter(outcomes.into_iter().filter_map(Result::err));
    assert!(problems.is_empty(), "{problems:#?}");
}
