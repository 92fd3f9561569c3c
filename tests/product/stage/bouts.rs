use diptych::hal::Target;
use diptych::profile::Profiler;
use diptych::renderer::Output;
use diptych::world::{SceneSource, World};

use super::*;
use crate::support::{DEVICES, open, open_under};

/// `scripts/gpu-check` profiles every frame. These are the opening kick and the end of the throw.
#[test]
fn each_stage_is_as_large_as_promised_and_fits_the_arcade_board() {
    let (target, gpu) = (Target::find("arcade").unwrap(), &mut open_under(DEVICES[0], "arcade"));
    for stage in ["dojo", "pool", "rain", "snowfield", "mist"] {
        let scene = SceneSource::find(stage).unwrap().for_target(&target).load().unwrap();
        let triangles = |name| {
            let model = scene.actors.get(scene.actors.find(name).unwrap()).unwrap().model();
            model.parts().map(|part| part.primitive.indices.len() / 3).sum::<usize>()
        };
        assert!(
            triangles("grappler").min(triangles("striker")) >= 40_000
                && (100_000..=300_000).contains(&triangles("set"))
        );
        let mut world = World::new(gpu, &scene).unwrap();
        for frame in [45, 463] {
            let mut profiler = Profiler::default();
            world.seek(gpu, frame - 1).unwrap();
            profiler.begin_frame(gpu, frame).unwrap();
            world.step(gpu).and_then(|()| world.draw(gpu, Output::Display)).unwrap();
            let profile = profiler.finish(gpu).unwrap();
            let shown = profile.passes.iter().find(|pass| pass.name == "scene.opaque").unwrap().triangles;
            assert!(
                profile.within_budget == Some(true) && profile.triangles >= 260_000 && shown >= 150_000,
                "{stage}: {profile}"
            );
            assert!(profile.models.iter().any(|own| own.name == "gourd"), "an accessory has no line of its own");
        }
        world.destroy(gpu);
    }
}

#[test]
fn every_effect_is_saved_on_one_backend_and_goes_on_alike_on_another() {
    let changes = [
        "shading=simple",
        "environment.intensity=1",
        "models.it={ shape.sphere.radius = 0.3, position = [-1, 0.2, 0], velocity = [2, 0.5, 0], material.shading = 'cloth' }",
        "water.pond={ position = [0, 0.2, 0], size = [4, 4], cells = 32, spray = 64 }",
        "puddles={ cells = 32 }",
        "snow={ size = [4, 4], cells = 32, grid = 16 }",
        "fog={ cells = 32, vertices = 100 }",
        "particles.rain.count=100",
    ];
    let [mut first, mut second] = [DEVICES[0], DEVICES[2]].map(open);
    let scene = scene(&changes);
    let (mut whole, mut resumed) = (World::new(&mut first, &scene).unwrap(), World::new(&mut second, &scene).unwrap());
    let saved = whole.seek(&mut first, 40).and_then(|()| whole.save(&mut first)).unwrap();
    resumed.restore(&mut second, &saved).unwrap();
    assert_eq!(resumed.save(&mut second).unwrap(), saved);
    whole.seek(&mut first, 60).and_then(|()| resumed.seek(&mut second, 60)).unwrap();
    assert_eq!(whole.effects.fields(), scene.effects.fields());
    for name in scene.effects.fields() {
        let [own, other] =
            [whole.effects.field(&mut first, &name), resumed.effects.field(&mut second, &name)].map(Result::unwrap);
        assert!(diptych::conformance::state_difference(&own, &other).unwrap() < 1e-4, "{name}");
    }
    let before = first.usage().objects;
    whole.destroy(&mut first);
    let mut again = World::new(&mut first, &scene).unwrap();
    again.step(&mut first).unwrap();
    assert!(first.usage().objects <= before, "something was not freed");
}
