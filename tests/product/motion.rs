//! Keys, shots, and time between steps.

use diptych::glam::Vec3;
use diptych::hal::{Gpu, Target};
use diptych::renderer::Output;
use diptych::world::World;

use crate::support::*;

const BALL: &str = "models.ball={ shape.sphere.radius = 0.3, material.glow = 1 }";

fn dry(changes: &[&str]) -> (World, Gpu) {
    let mut gpu = Gpu::dry_run(Target::native());
    (World::new(&mut gpu, &scene(&[&[BALL], changes].concat())).unwrap(), gpu)
}

fn keys(name: &str, from: &str, to: &str, ease: &str) -> String {
    format!("keys.{name}=[{{ time = 1.5, value = {to}, ease = '{ease}' }}, {{ time = 0.5, value = {from} }}]")
}

#[test]
fn each_easing_follows_its_curve_and_holds_beyond_its_keys() {
    for (ease, quarter) in [("linear", 0.25), ("in", 0.0625), ("OUT", 0.4375), ("in-out", 0.15625), ("step", 0.0)] {
        let (mut world, mut gpu) = dry(&[&keys("models.ball.position.y", "2", "6", ease)]);
        let heights = [0, 45, 90, 200].map(|frame| {
            world.seek(&mut gpu, frame).unwrap();
            world.actors.iter().next().unwrap().1.transform.translation.y
        });
        assert_eq!(heights, [2.0, 2.0 + 4.0 * quarter, 6.0, 6.0], "{ease}");
    }
}

/// Keyed to a value, a scene must look as it does when it is written with that value.
#[test]
fn any_numeric_setting_can_be_keyed() {
    let cases = [
        ("render_scale", "1", "0.5"),
        ("camera.fov", "20", "50"),
        ("post.exposure", "0", "-1"),
        ("post.bloom.strength", "0", "0.8"),
        ("environment.intensity", "0", "2"),
        ("sun.azimuth", "0", "100"),
        ("sun.shadow_size", "16", "201"),
        ("lights.lamp.color", "'#ff0000'", "[0, 1, 0]"),
        ("models.ball.scale", "1", "2"),
        ("models.ball.copies.count", "1", "3"),
        ("models.ball.shape.sphere.radius", "0.1", "0.6"),
        ("models.ball.material.clearcoat", "0", "1"),
        ("models.ball.material.opacity", "1", "0.5"),
        ("models.ball.material.color", "[1, 0, 0]", "[0, 0, 1]"),
        ("models.man.play.wave.weight", "0", "1"),
        ("models.man.rotation", "[0, 0, 0]", "[0, 90, 10]"),
        ("water.pond.position.y", "-0.9", "-0.5"),
        ("floor.material.roughness", "1", "0.1"),
    ];
    let stage = [
        "environment.intensity=1",
        "sun.shadow_size=64",
        "lights.lamp.position=[1, 1, 2]",
        "models.ball={ shape.sphere.radius = 0.3, copies.step = [0.5, 0, 0] }",
        "models.man={ shape.figure = {}, position = [-0.6, -1, 0], play.wave.clip = 'wave' }",
        "water.pond={ position = [0, -0.9, 0], size = [2, 2], cells = 16, grid = 4, disturbance = 0 }",
        "floor={ position = [0, -1, 0], radius = 20, material = {} }",
    ];
    let gpu = &mut open(DEVICES[0]);
    let mut late = |change: &str| {
        let mut world = World::new(gpu, &scene(&[&stage[..], &[change]].concat())).unwrap();
        let light = world.seek(gpu, 90).and_then(|()| world.linear_picture(gpu)).unwrap();
        world.destroy(gpu);
        light.values
    };
    let gap = |a: &[f32], b: &[f32]| a.iter().zip(b).fold(0.0, |most, (a, b)| (a - b).abs().max(most));
    for (name, from, to) in cases {
        let written = |value: &str| {
            name.strip_suffix(".y").map_or(format!("{name}={value}"), |name| format!("{name}=[0, {value}, 0]"))
        };
        let (keyed, start, end) = (late(&keys(name, from, to, "linear")), late(&written(from)), late(&written(to)));
        assert!(
            gap(&keyed, &end) < 2e-3 && gap(&keyed, &start) > 0.01,
            "{name}: {} {}",
            gap(&keyed, &end),
            gap(&keyed, &start)
        );
    }
}

#[test]
fn a_key_that_cannot_be_followed_is_refused_at_load() {
    let cases = [
        ("camera.fvo", "30", "Did you mean `fov`?"),
        ("models.bal.turn", "30", "Did you mean `ball`?"),
        ("camera.fov", "300", "must be from"),
        ("camera.fov", "[1, 2]", "of one length"),
        ("post.tonemap", "1", "does not fit"),
        ("models.ball.material.metallic", "9", "must be from"),
        ("models.ball.morphs.smile", "1", "names no morph"),
        ("models.ball.position.w", "1", "names no part"),
    ];
    for (name, to, expected) in cases {
        let error = source(&[BALL, &keys(name, "0.5", to, "in")]).load().unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn shots_cut_glide_and_follow() {
    let (mut world, mut gpu) = dry(&[
        "models.ball.velocity=[1, 0, 0]",
        "shots.z={ time = 0.5, camera = { position = [0, 8, 4], look_at = [0, 0, 0] } }",
        "shots.a={ time = 1, blend = 1, follow = 'ball', camera.position = [0, 0, 2] }",
    ]);
    let places = [(29, [0.0, 0.0, 4.0]), (30, [0.0, 8.0, 4.0]), (90, [0.75, 4.0, 3.0]), (180, [3.0, 0.0, 2.0])];
    for (frame, place) in places {
        world.seek(&mut gpu, frame).and_then(|()| world.draw(&mut gpu, Output::Display)).unwrap();
        assert_close(world.camera.position, place.into(), 1e-4);
    }
}

#[test]
fn any_display_rate_takes_the_same_steps_and_moves_smoothly_between_them() {
    for rate in [24, 60, 144] {
        let follow = "shots.a={ follow = 'ball', camera.position = [0, 0, 2] }";
        let (mut world, mut gpu) =
            dry(&["models.ball.velocity=[3, 0, 0]", follow, &keys("shots.a.camera.fov", "20", "80", "linear")]);
        for shown in 1..=rate {
            world
                .advance(&mut gpu, (1.0 / rate as f32).into())
                .and_then(|_| world.draw(&mut gpu, Output::Display))
                .unwrap();
            let time = (shown as f32 / rate as f32 - 1.0 / 60.0).max(0.0);
            assert_close(world.camera.position, Vec3::new(3.0 * time, 0.0, 2.0), 1e-4);
            assert!((world.camera.fov - 20.0 - 60.0 * (time - 0.5).max(0.0)).abs() < 0.01);
        }
        assert_eq!(world.frame(), 60);
        assert!(world.advance(&mut gpu, f64::NAN).is_err());
    }
}

#[test]
fn the_picture_just_after_a_step_is_that_of_the_step_before() {
    let moving = scene(&[
        BALL,
        "environment.intensity=1",
        "models.ball.velocity=[6, 0, 0]",
        "camera.position=[0, 3, 3]",
        "water.pond={ position = [0, 0, 0], size = [3, 3], cells = 32, mud = 0 }",
    ]);
    on_each_device(|gpu| {
        let mut light = |act: &dyn Fn(&mut World, &mut Gpu)| {
            let mut world = World::new(gpu, &moving).unwrap();
            act(&mut world, gpu);
            let light = world.linear_picture(gpu).unwrap().values;
            world.destroy(gpu);
            light
        };
        let between = light(&|world, gpu| assert_eq!(world.advance(gpu, 6.0001 / 60.0).unwrap(), 6));
        let gaps = [5, 6].map(|frame| {
            light(&|world, gpu| world.seek(gpu, frame).unwrap())
                .iter()
                .zip(&between)
                .map(|(a, b)| (a - b).abs())
                .sum::<f32>()
        });
        assert!(gaps[0] < 0.02 * gaps[1], "{gaps:?}");
    });
}

#[test]
fn a_key_on_one_axis_leaves_the_others_to_motion() {
    let moves = [keys("models.ball.position.y", "0", "1", "in"), keys("models.ball.rotation.x", "0", "90", "in")];
    let [(mut runner, mut gpu), (mut spinner, mut other)] =
        [dry(&["models.ball.velocity=[2, 0, 0]", &moves[0]]), dry(&["models.ball.turn=45", &moves[1]])];
    runner.seek(&mut gpu, 120).and_then(|()| spinner.seek(&mut other, 120)).unwrap();
    let [ran, spun] = [&runner, &spinner].map(|world| world.actors.iter().next().unwrap().1.transform);
    assert_close(ran.translation, Vec3::new(4.0, 1.0, 0.0), 1e-4);
    assert_close(spun.rotation * Vec3::Y, Vec3::X, 1e-4);
}

#[test]
fn a_changing_render_scale_leaves_no_earlier_size_in_memory() {
    let (mut world, mut gpu) = dry(&["size=[1280, 768]", "post.bloom={}", &keys("render_scale", "1", "0.8", "linear")]);
    let mut frame =
        |_| world.step(&mut gpu).and_then(|()| world.draw(&mut gpu, Output::Display)).map(|_| gpu.usage()).unwrap();
    let held: Vec<_> = (0..120).map(&mut frame).collect();
    assert!(held.iter().all(|own| own.memory_bytes < held[0].memory_bytes * 3 / 2), "{held:?}");
    assert_eq!(held[100].objects_created, held[119].objects_created);
}
