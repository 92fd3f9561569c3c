use diptych::conformance::{Limit, PictureDifference};
use diptych::world::{Actor, Checkpoints, SceneSource};

use super::*;

fn closeup(changes: &[&str]) -> LoadedScene {
    let small = ["size=[96, 64]", "environment.resolution=32", "sun.shadow_size=128", "texture_size=64"];
    small
        .iter()
        .chain(changes)
        .fold(SceneSource::find("closeup").unwrap(), |own, change| own.set(change).unwrap())
        .load()
        .unwrap()
}

#[test]
fn each_event_reaches_the_game_once_in_order_and_again_after_going_back() {
    let gpu = &mut device();
    with_world(
        gpu,
        &scene(&["events={ b.time = 0, a = { time = 0.1, data = 'hello' }, c.time = 0.3, d.time = 0.5 }"]),
        |world, gpu| {
            let taken = |world: &mut World| {
                Vec::from_iter(world.take_events().into_iter().map(|own| (own.name + &own.event.data, own.is_skipped)))
            };
            let mut checkpoints = Checkpoints::new(world, gpu).unwrap();
            assert_eq!(taken(world), [("b".into(), false)]);
            world.advance(gpu, 5.0 / 60.0).unwrap();
            assert_eq!(taken(world), []);
            world.step(gpu).unwrap();
            assert_eq!(taken(world), [("ahello".into(), false)]);
            world.seek(gpu, 30).unwrap();
            assert_eq!(taken(world), [("c".into(), true), ("d".into(), false)]);
            checkpoints.seek(world, gpu, 10).unwrap();
            world.take_events();
            world.advance(gpu, 0.2).unwrap();
            assert_eq!(taken(world), [("c".into(), false)]);
        },
    );
}

#[test]
fn keys_switch_lights_by_tag_and_words_and_nothing_is_compiled_on_the_way() {
    let changes = [
        WALL,
        "lights={ a = { position = [0, 0, 1], color = [1, 0, 0], tags = ['warm'] }, b = { kind = 'spot', position = [0, 0, 1], direction = [0, 0, -1], color = [0, 0, 1], tags = ['cold'] } }",
        "keys.lighting.tags.cold.gain=[{ time = 0.1, value = 0 }, { time = 0.3, value = 1 }, { time = 0.5, value = 0 }]",
        "keys.post.tonemap=[{ time = 0, value = 'none' }, { time = 0.4, value = 'agx' }]",
    ];
    with_world(&mut device(), &flat(&changes), |world, gpu| {
        let [off, half, full] = [0, 12, 18].map(|frame| {
            world.seek(gpu, frame).and_then(|()| world.linear_picture(gpu)).map(|own| middle(&own)).unwrap()
        });
        assert!(off.z == 0.0 && full.z > 0.1);
        assert_close(half, off.midpoint(full), 0.01);
        world.seek(gpu, 24).unwrap();
        assert_eq!(world.post.tonemap, diptych::renderer::ToneMap::Agx);
    });
    for (scene, target) in [(flat(&changes), "portable"), (closeup(&[]), "portable"), (closeup(&[]), "arcade")] {
        with_world(&mut Gpu::dry_run(Target::find(target).unwrap()), &scene, |world, gpu| {
            let compiled = gpu.usage().pipelines;
            for frame in (0..1200).step_by(20) {
                world.seek(gpu, frame).and_then(|()| world.draw(gpu, Output::Display)).unwrap();
                assert_eq!(gpu.usage().pipelines, compiled, "at frame {frame}");
            }
        });
    }
}

#[test]
fn seeking_and_scrubbing_give_the_picture_that_playing_does() {
    let (gpu, scene) = (&mut device(), closeup(&["shots.waist.time=0.5", "shots.face.time=1.4"]));
    let frames = [29, 33, 80];
    let played = with_world(gpu, &scene, |world, gpu| {
        let all = (0..=80).map(|_| world.picture(gpu).and_then(|own| world.step(gpu).map(|()| own)).unwrap());
        Vec::from_iter(all)
    });
    let assert_alike = |found: diptych::assets::Image, frame: u32| {
        let difference = PictureDifference::between(&played[frame as usize], &found, Limit::NATIVE);
        assert!(difference.is_within_limit(), "frame {frame}: {difference:?}");
    };
    with_world(gpu, &scene, |world, gpu| {
        let mut checkpoints = Checkpoints::new(world, gpu).unwrap();
        checkpoints.interval = 20;
        for frame in frames.into_iter().rev().chain([80]) {
            checkpoints.seek(world, gpu, frame).unwrap();
            assert_alike(world.picture(gpu).unwrap(), frame);
        }
        assert_eq!(Vec::from_iter(checkpoints.frames()), [0, 20, 40, 60, 80]);
    });
    assert_alike(
        with_world(gpu, &scene, |world, gpu| world.seek(gpu, 80).and_then(|()| world.picture(gpu)).unwrap()),
        80,
    );
}

#[test]
fn cloth_takes_a_change_of_pose_as_sudden_at_the_times_that_are_named() {
    let runner = "models.hero={ shape.figure = {}, clip = 'run', garments.cape = {} }";
    let gpu = &mut device();
    let [plain, blended] = ["cloth.blend_at=[]", "cloth.blend_at=[0.5]"].map(|own| {
        with_world(gpu, &scene(&[runner, own]), |world, gpu| {
            [28, 32].map(|frame| {
                world.seek(gpu, frame).map(|()| crate::effects::vectors(gpu, world, "cloth.positions")).unwrap()
            })
        })
    });
    assert!(plain[0] == blended[0] && plain[1] != blended[1]);
}

#[test]
fn another_character_takes_the_place_of_the_dancer_and_its_bones_are_found_under_a_prefix() {
    let scene = closeup(&["models.hero.shape={ figure = {} }"]);
    let reach = |scene: &LoadedScene| {
        with_world(&mut dry(), scene, |world, gpu| {
            world.seek(gpu, 250).and_then(|()| world.draw(gpu, Output::Display)).unwrap();
            world.camera.distance()
        })
    };
    let twice = closeup(&["models.hero.shape={ figure = {} }", "models.hero.height=3.44"]);
    assert!((reach(&twice) / reach(&scene) - 2.0).abs() < 0.01, "a larger head is seen from further off");
    with_world(&mut dry(), &scene, |world, gpu| {
        world.seek(gpu, 500).and_then(|()| world.draw(gpu, Output::Display)).unwrap();
        let hero = world.actors.find("hero").unwrap();
        assert!(world.camera.look_at.distance(world.actors.bone(hero, "head").unwrap().translation.into()) < 0.1);
        let mut model = diptych::assets::Model::clone(world.actors.get(hero).unwrap().model());
        model.nodes.iter_mut().for_each(|own| own.name = format!("mixamorig:{}", own.name.to_uppercase()));
        let other = world.actors.spawn(Actor::new(model).unwrap());
        assert!(world.actors.bone(other, "head").unwrap().translation.y > 1.0);
    });
}
