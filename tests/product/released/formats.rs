//! One file of each version of each stored format, in `tests/formats`. They are never written anew: each must always open whole.

use std::path::{Path, PathBuf};

use diptych::bake::{Baker, Shard};
use diptych::conformance::{Case, Report, Snapshots};
use diptych::hal::Target;
use diptych::profile::Profile;
use diptych::renderer::Bake;
use diptych::world::{Presets, SavedState, SceneSource, World};

use crate::support::*;

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats").join(name)
}

#[test]
fn a_scene_with_its_bake_gives_the_picture_of_its_snapshot() {
    let source = SceneSource::find(file("room-1.toml")).unwrap();
    let scene = source.load().unwrap();
    assert!(scene.baked.is_some() && scene.warnings.is_empty(), "{:?}", scene.warnings);
    let mut lineup = diptych::lineup().unwrap();
    lineup.snapshots = Snapshots::Folder(file(""));
    lineup.run(&Case::of_scene(source).unwrap()[0]).unwrap().assert_passed();
}

#[test]
fn a_shard_still_belongs_to_its_bake() {
    let levels = SceneSource::find(file("room-1.toml")).unwrap().levels().unwrap();
    let (baker, shard) = (Baker::new(&levels).unwrap(), Shard::load(file("shard-1.bake.1-of-2")).unwrap());
    assert!(baker.lacking(&shard).len() < baker.lacking(&Shard::default()).len());
    assert_eq!(Bake::load(file("room-1.bake")).unwrap().scenarios().count(), 1);
}

#[test]
fn a_state_of_every_simulation_is_restored_and_runs_on() {
    let (scene, stored) = (
        SceneSource::find(file("effects-1.toml")).unwrap().load().unwrap(),
        SavedState::load(file("effects-1.state")).unwrap(),
    );
    on_each_device(|gpu| {
        let mut world = World::new(gpu, &scene).unwrap();
        world.restore(gpu, &stored).unwrap();
        let waves = world.effects.field(gpu, "water.pond.height").unwrap();
        assert!(world.frame() == 30 && waves.values.iter().any(|&own| own != 0.0));
        assert_eq!(world.destruction.pieces(world.actors.find("pillar").unwrap()).len(), 4);
        assert!(world.step(gpu).and_then(|()| world.linear_picture(gpu)).unwrap().is_whole());
    });
}

#[test]
fn a_target_presets_and_reports_open() {
    let target = Target::find(file("target-1.toml").to_str().unwrap()).unwrap();
    assert_eq!((target.limits.memory_mb, target.rates.unwrap().triangles), (Some(128), 50e6));
    let presets = Presets::load(file("presets-1.toml")).unwrap();
    assert!(presets.rigs["day"].rim.is_some() && presets.after_light.is_some());
    let profile = Profile::load(file("profile-1.json")).unwrap();
    assert!(profile.frames == 2 && profile.predicted_ms.worst.is_some() && !profile.passes.is_empty());
    let report = Report::load(&file("conform-1.json")).unwrap();
    assert!(report.passed && report.cases.len() == 1);
}
