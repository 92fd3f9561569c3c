//! A world that a game changes while it runs.

use std::sync::Arc;

use diptych::assets::{Model, Transform};
use diptych::conformance::Case;
use diptych::glam::Vec3;
use diptych::hal::{Gpu, Target};
use diptych::renderer::Output;
use diptych::sims::WaterSettings;
use diptych::world::{Actor, Error, Gameplay, Lamp, World};

use crate::support::*;

const WADER: [&str; 6] = [
    "environment.intensity=1",
    "sun.shadow_size=64",
    "post={ bloom = {} }",
    "camera={}",
    "models.wader={ shape.figure = {}, clip = 'wade' }",
    "water.pond={ cells = 64, grid = 8 }",
];

#[test]
fn models_and_lights_come_move_and_go_while_it_runs() {
    on_each_device(|gpu| {
        let mut world = World::new(gpu, &scene(&[])).unwrap();
        let mut seen = |world: &mut World| {
            world.step(gpu).unwrap();
            let light = world.linear_picture(gpu).unwrap();
            [8, 24].map(|x| pixel(&light, x, 16).x > 0.0)
        };
        let card = world.actors.spawn(Actor::new(Model::single(square(0.5), Default::default())).unwrap());
        world.actors.get_mut(card).unwrap().transform = Transform::at(Vec3::X * -0.5);
        assert_eq!(seen(&mut world), [false; 2]);
        world.lights.insert("lamp".into(), Lamp { position: Vec3::Z, ..Lamp::default() });
        assert_eq!(seen(&mut world), [true, false]);
        world.actors.get_mut(card).unwrap().transform.translation.x = 0.5;
        assert_eq!(seen(&mut world), [false, true]);
        world.lights.get_mut("lamp").unwrap().position.z = -1.0;
        assert_eq!(seen(&mut world), [false; 2]);
        world.lights.get_mut("lamp").unwrap().position.z = 1.0;
        world.actors.remove(card).unwrap();
        assert_eq!(seen(&mut world), [false; 2]);
    });
}

#[test]
fn a_steady_frame_creates_nothing_and_what_is_removed_is_freed() {
    let scene = scene(&WADER);
    on_each_device(|gpu| {
        let mut world = World::new(gpu, &scene).unwrap();
        let mut frames = |world: &mut World, count| {
            (0..count).for_each(|_| _ = world.step(gpu).and_then(|()| world.draw(gpu, Output::Display)).unwrap());
            gpu.usage()
        };
        let steady = frames(&mut world, 2);
        assert_eq!(frames(&mut world, 70), steady);

        let model = Arc::new(Model::single(square(1.0), Default::default()));
        let mut visit = |world: &mut World, model: Arc<Model>| {
            let actor = world.actors.spawn(Actor::new(model).unwrap());
            let during = frames(world, 1).memory_bytes;
            world.actors.remove(actor).unwrap();
            [during, frames(world, 1).memory_bytes]
        };
        let [during, after] = visit(&mut world, model);
        assert!(during > steady.memory_bytes && after == steady.memory_bytes);

        world
            .effects
            .add_water(gpu, "more", WaterSettings::default())
            .and_then(|()| world.effects.remove_water(gpu, "more"))
            .unwrap();
        world.destroy(gpu);
        (0..70).for_each(|_| gpu.frame().submit().unwrap());
        assert_eq!(gpu.usage().objects, 1, "only the device's own frame buffer stays");
    });
}

#[test]
fn a_frame_number_names_one_state_and_one_picture_whatever_was_drawn_on_the_way() {
    let scene = scene(&[&WADER[..], &["models.wader.velocity=[-2, 0, 0]"]].concat());
    on_each_device(|gpu| {
        let [sought, played] = [&[40][..], &[3, 4, 21, 40]].map(|frames| {
            let mut world = World::new(gpu, &scene).unwrap();
            frames.iter().for_each(|&frame| _ = world.seek(gpu, frame).and_then(|()| world.picture(gpu)).unwrap());
            (world.effects.field(gpu, "water.pond.height").unwrap(), world.linear_picture(gpu).unwrap())
        });
        assert!(sought == played);
    });
}

#[test]
fn bones_disturb_the_water_though_the_model_stays_in_place() {
    on_each_device(|gpu| {
        let [wading, frozen] = ["models.wader.speed=1", "models.wader.speed=0"].map(|speed| {
            let mut world = World::new(gpu, &scene(&[&WADER[..], &[speed]].concat())).unwrap();
            world.seek(gpu, 30).unwrap();
            world
                .effects
                .field(gpu, "water.pond.height")
                .unwrap()
                .values
                .iter()
                .fold(0.0, |peak, height| height.abs().max(peak))
        });
        assert!(wading > 0.003 && frozen == 0.0, "{wading}, {frozen}");
    });
}

/// Removes a model in its second step, in a level that is chaotic.
struct Collector;

impl Gameplay for Collector {
    fn step(&mut self, gpu: &mut Gpu, world: &mut World) -> Result<(), Error> {
        if world.frame() == 1 {
            world.actors.remove(world.actors.find("gem")?)?;
        }
        world.step(gpu)
    }
}

const LEVEL: [&str; 5] = [
    "environment.intensity=1",
    "sun.shadow_size=64",
    "models.gem.shape.sphere={}",
    "models.post={ shape.box = {}, position = [1, 0, 0] }",
    "conform={ chaotic = true, frames = [1, 4] }",
];

#[test]
fn a_chaotic_game_conforms_though_it_removes_actors() {
    let case = Case::of_game(source(&LEVEL), |_, _, _| Ok(Collector)).unwrap();
    assert!(case.chaotic);
    let mut lineup = diptych::lineup().unwrap();
    lineup.run(&case).unwrap().assert_passed();

    let stateless = Case::of_passes("bare", |gpu| World::new(gpu, &scene(&[]))?.draw(gpu, Output::Display)).chaotic();
    assert!(lineup.run(&stateless).unwrap_err().to_string().contains("needs `grids`"));
}

#[test]
fn a_game_is_profiled_at_its_target_s_size_and_against_its_level_s_budgets() {
    let target = Target::parse(
        "format = 1\nname = 'tiny'\nsize = [48, 24]\nrates = { operations = 1e9, fetches = 1e9, triangles = 1e7, bandwidth = 1e9, draw_us = 1 }",
    );
    let gpu = &mut diptych::DeviceOptions::default().open(target.unwrap()).unwrap();
    let mut report = |frames: &[u32], budget: &str| {
        let level = source(&LEVEL).set(budget).unwrap();
        diptych::profile_game(gpu, level, frames.to_vec(), |_, _, _| Ok(Collector)).unwrap().0
    };
    let roomy = report(&[3], "budgets.scene=100");
    assert!(roomy.passed() && roomy.size == Some([48, 24]), "{roomy}");
    assert!(!report(&[3], "budgets.scene=0.001").passed() && !report(&[], "budgets.scene=100").passed());
}

#[test]
fn a_game_s_profile_sees_what_it_sets_up_takes_frames_in_any_order_and_reports_excess_memory() {
    let target = Target::parse("format = 1\nname = 'tight'\nlimits.memory_mb = 1").unwrap();
    let gpu = &mut diptych::DeviceOptions::default().open(target).unwrap();
    let level = || source(&LEVEL).set("sun.shadow_size=1024").unwrap();
    let report = diptych::profile_game(gpu, level(), [3, 1, 3], |_, _, _| Ok(Collector)).unwrap().0;
    assert_eq!(Vec::from_iter(report.timeline.iter().map(|own| own.frame)), [1, 3]);
    assert!(!report.passed() && report.memory_bytes > 1 << 20, "{report}");

    let robbed = diptych::profile_game(gpu, level(), [3], |_, _, world| {
        world.actors.remove(world.actors.find("gem")?)?;
        Ok(Collector)
    });
    assert!(robbed.err().unwrap().to_string().contains("gem"));
}

#[test]
fn a_game_whose_models_show_nothing_proves_nothing() {
    let level = source(&["environment.intensity=1", "sun.shadow_size=64", "conform.frames=[0]"]);
    let case = Case::of_game(level, |_, _, world| {
        world.actors.spawn(Actor::new(Model::default())?);
        Ok(Collector)
    });
    let report = diptych::lineup().unwrap().run(&case.unwrap()).unwrap().to_string();
    assert!(report.contains("no model shows any mesh"), "{report}");
}
