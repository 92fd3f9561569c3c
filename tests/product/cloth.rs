//! Cloth in a world. The solver's own oracles are in `sims`.

use diptych::glam::Vec3;
use diptych::hal::Gpu;
use diptych::world::World;

use crate::support::{DEVICES, open, scene, source};

const MAST: &str = "models.mast={ shape.box.size = [0.04, 2, 0.04], garments.flag = {} }";
const RUNNER: &str =
    "models.runner={ shape.figure = {}, clip = 'run', velocity = [0, 0, 3], turn = 90, garments.cape = {} }";

fn particles(gpu: &mut Gpu, world: &mut World, frame: u32) -> Vec<Vec3> {
    world.seek(gpu, frame).unwrap();
    world.effects.field(gpu, "cloth.positions").unwrap().values.as_chunks().0.iter().map(|&own| own.into()).collect()
}

fn at(gpu: &mut Gpu, changes: &[&str], frame: u32) -> Vec<Vec3> {
    let mut world = World::new(gpu, &scene(changes)).unwrap();
    particles(gpu, &mut world, frame)
}

fn bounds(all: &[Vec3]) -> [Vec3; 2] {
    [Vec3::min, Vec3::max].map(|pick| all.iter().copied().reduce(pick).unwrap())
}

#[test]
fn a_flag_flies_on_the_fluid_and_hangs_without_it() {
    let gpu = &mut open(DEVICES[0]);
    let wind = "wind={ velocity = [0, 0, -7], gusts = 0, cells = [16, 8, 16] }";
    assert!(bounds(&at(gpu, &[MAST, wind], 90))[0].z < -0.55);
    assert!(bounds(&at(gpu, &[MAST], 90))[0].z > -0.2);
}

#[test]
fn a_key_cuts_it_loose_and_it_lands_on_scenery_or_floats() {
    let (gpu, cut) = (
        &mut open(DEVICES[0]),
        "keys.models.mast.cloth.flag.attached=[{ time = 0, value = 1 }, { time = 0.1, value = 0 }]",
    );
    // It is hardly lighter than water, so folds of it hang below that.
    for (under, lowest) in [
        ("models.table={ shape.box.size = [3, 0.2, 3], position = [0, -0.4, 0] }", -0.31),
        ("water.pond={ position = [0, -0.3, 0], cells = 32 }", -0.6),
    ] {
        let [low, high] = bounds(&at(gpu, &[MAST, cut, under], 240));
        assert!(low.y > lowest && (-0.31..-0.1).contains(&high.y), "{low} to {high} with {under}");
    }
    assert!(bounds(&at(gpu, &[MAST, cut], 240))[1].y < -2.0);
}

#[test]
fn a_saved_world_goes_on_alike_on_another_backend() {
    let ([first, second], changes) =
        (&mut [DEVICES[0], DEVICES[2]].map(open), [RUNNER, "cloth.winds.gusts={}", "floor={}"]);
    let [mut one, mut other] = [&mut *first, &mut *second].map(|gpu| World::new(gpu, &scene(&changes)).unwrap());
    one.seek(first, 25).unwrap();
    other.restore(second, &one.save(first).unwrap()).unwrap();
    assert_eq!(particles(first, &mut one, 60), particles(second, &mut other, 60));
}

#[test]
fn a_state_is_applied_again_at_a_cut() {
    let (gpu, changes) = (
        &mut open(DEVICES[0]),
        [MAST, "cloth={ winds.gusts.velocity = [5, 0, 0], states.good = { save = 0.5, apply = [1.5] } }"],
    );
    let mut world = World::new(gpu, &scene(&changes)).unwrap();
    let [saved, before, applied] = [30, 89, 90].map(|frame| particles(gpu, &mut world, frame));
    assert!(saved == applied && saved != before);
}

#[test]
fn wrong_names_are_refused_with_advice() {
    for (change, advice) in [
        ("models.runner.cloth.tail.bones='haed'", "head"),
        ("models.runner.garments.cloak={}", "cape"),
        ("models.runner.body.face='haed'", "head"),
        ("cloth.winds.fan.aim.models=['runer']", "runner"),
        ("cloth.colliders.ball.aim.parts=['capr']", "cape"),
    ] {
        let problem = source(&[RUNNER, change]).load().map(drop).unwrap_err().to_string();
        assert!(problem.contains(advice), "{problem}");
    }
}
