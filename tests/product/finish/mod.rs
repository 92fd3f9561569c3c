//! Screen-space light, the lens, fog, decals, the after-light stage, characters and cutscenes, each against an oracle.

mod characters;
mod cutscenes;
mod decals;
mod fog;
mod lens;
mod rays;
mod screen;
mod stage;

use diptych::assets::Field;
use diptych::glam::{Vec2, Vec3};
use diptych::hal::{Capture, Gpu, Target};
use diptych::renderer::Output;
use diptych::world::{LoadedScene, World};

use crate::support::*;

const SIDE: usize = 64;
/// From straight ahead and with no perspective, 2 m across.
const FLAT: [&str; 2] = ["size=[64, 64]", "camera={ position = [0, 0, 4], look_at = [0, 0, 0], height = 2 }"];
/// A grey wall that fills such a picture.
const WALL: &str = "models.wall={ shape.plane.size = [9, 9], rotation = [90, 0, 0], material = { color = [0.5, 0.5, 0.5], specular = 0 } }";
/// From behind the camera.
const SUN: &str = "sun={ azimuth = 0, elevation = 0, illuminance = 3.14159, color = [1, 1, 1], shadow_size = 256, shadow_distance = 8 }";

/// The suite holds the other devices to this one.
fn device() -> Gpu {
    open(DEVICES[0])
}

fn flat(changes: &[&str]) -> LoadedScene {
    scene(&[&FLAT, changes].concat())
}

fn under_sky(mut scene: LoadedScene, light: f32) -> LoadedScene {
    scene.environment = uniform_light(Vec3::splat(light));
    scene
}

/// Where a pixel of a flat picture lies.
fn place_of(index: usize) -> Vec2 {
    (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32 * Vec2::new(2.0, -2.0)
        - Vec2::new(1.0, -1.0)
}

fn at(light: &Field, x: f32, y: f32) -> Vec3 {
    let [x, y] = [x, -y].map(|own| ((own + 1.0) / 2.0 * light.shape[0] as f32) as usize);
    pixel(light, x, y)
}

fn with_world<T>(gpu: &mut Gpu, scene: &LoadedScene, act: impl FnOnce(&mut World, &mut Gpu) -> T) -> T {
    let mut world = World::new(gpu, scene).unwrap();
    let result = act(&mut world, gpu);
    world.destroy(gpu);
    result
}

fn light_at(gpu: &mut Gpu, scene: &LoadedScene, frame: u32) -> Field {
    with_world(gpu, scene, |world, gpu| world.seek(gpu, frame).and_then(|()| world.linear_picture(gpu)).unwrap())
}

fn captured(world: &mut World, gpu: &mut Gpu, name: &'static str) -> Capture {
    let (drawn, mut all) = gpu.capture(move |own: &str, _| own == name, |gpu| world.draw(gpu, Output::Display));
    drawn.unwrap();
    all.pop().expect(name)
}

fn mean(all: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) = all.into_iter().fold((0.0, 0), |(sum, count), own| (sum + own, count + 1));
    assert!(count > 0);
    sum / count as f32
}

/// The mean difference of each pixel's most different channel.
fn apart(one: &Field, other: &Field) -> f32 {
    mean(pixels(one).zip(pixels(other)).map(|(a, b)| (a - b).abs().max_element()))
}

#[test]
fn a_mistake_is_refused_by_its_key() {
    let mistakes = [
        ("post.antialias=msaa", "taa"),
        ("post.occlusion.radius=0", "post.occlusion.radius"),
        ("post.reflections.stride=9", "post.reflections.stride"),
        ("height_fog.direction=[0, 0, 0]", "height_fog.direction"),
        ("height_fog.band=[2, 1]", "height_fog.band"),
        ("volumetric_fog.anisotropy=1", "volumetric_fog.anisotropy"),
        ("grades.a.file=missing.cube", "grades.a.file"),
        ("decals.a.texture=missing.png", "decals.a.texture"),
        ("passes.a={}", "passes.a.file"),
        ("passes.a={ code = '', params = { 'a b' = 1 } }", "needs a name"),
        ("passes.a={ code = '', at = 'before-light', ledger = true }", "passes.a.ledger"),
        ("shots.a.bone_size=1", "shots.a.bone_size"),
        ("volumes.a.set.water={}", "cannot be overridden"),
        ("volumes.a.set.post.compensation=99", "volumes.a.set"),
        ("volumes.a.rig=nobody", "volumes.a.rig"),
        ("characters.rig=nobody", "characters.rig"),
        ("rigs.a={};characters.pushes.b={ rig = 'a', time = 2, until = 1 }", "characters.pushes.b.until"),
        ("models.a={ shape.box = {}, skin.materials = ['nothing'] }", "models.a.skin.materials"),
        ("models.a={ shape.box = {}, material.shader = 'nothing' }", "nothing"),
        ("keys.post.antialias=[{ time = 0, value = 'blur' }]", "keys.post.antialias"),
    ];
    for (change, cause) in mistakes {
        let started = source(&change.split(';').collect::<Vec<_>>())
            .load()
            .map_err(|error| error.to_string())
            .and_then(|own| World::new(&mut dry(), &own).map(drop).map_err(|error| error.to_string()));
        let error = started.expect_err(change);
        assert!(error.contains(cause), "{change}: {error}");
    }
}

fn dry() -> Gpu {
    Gpu::dry_run(Target::find("portable").unwrap())
}

#[test]
fn any_two_ways_to_shade_a_mesh_compile_together() {
    let options: [&[&str]; 13] = [
        &["post.antialias=taa"],
        &["post.reflections={}", "post.occlusion={}"],
        &["decals.a={}"],
        &["height_fog={}", "volumetric_fog={}"],
        &["after_light.visibility.hidden='#ffffff'", "models.a.character=true"],
        &["rigs.a={ probe = {}, rim = {} }", "characters.rig=a", "models.a.character=true"],
        &["models.a.skin.sweat=1"],
        &["cubes.a.resolution=32", "models.a.material.cube=a"],
        &[
            "shaders.a={ displacement = 0.1, code = 'import package::look::{Corner, Look}; fn paint(look: Look) -> Look { return look; } fn displace(corner: Corner) -> vec3f { return corner.normal; }' }",
            "models.a.material.shader=a",
        ],
        &["models.a.material.opacity=0.5"],
        &["models.b={ shape.box = {}, static = true, material.subsurface = 0.01 }"],
        &["shading=simple"],
        &["lights.a={ kind = 'spot', position = [0, 2, 0] }"],
    ];
    for (index, first) in options.iter().enumerate() {
        for second in &options[index + 1..] {
            let changes = [&["models.a.shape.sphere={}", SUN][..], first, second].concat();
            for mut gpu in [dry(), Gpu::dry_run(Target::find("arcade").unwrap())] {
                let drawn =
                    World::new(&mut gpu, &scene(&changes)).and_then(|mut own| own.draw(&mut gpu, Output::Display));
                assert!(drawn.is_ok(), "{changes:?}: {drawn:?}");
            }
        }
    }
}
