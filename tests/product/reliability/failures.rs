//! A device that is lost, or that runs out of memory.

use diptych::assets::generate::Shape;
use diptych::backend_wgpu::WgpuBackend;
use diptych::conformance::{Limit, PictureDifference};
use diptych::glam::Vec3;
use diptych::hal::{ErrorKind, Gpu, Target};
use diptych::renderer::Output;
use diptych::sims::DebrisSettings;
use diptych::sims::particles::Effect;
use diptych::world::{Actor, Error, Lamp, World};

use super::busy;
use crate::mock::Mock;
use crate::support::*;

#[track_caller]
fn kind(error: Error) -> ErrorKind {
    if let Error::Gpu(error) = error { error.kind() } else { panic!("it does not blame the device: {error}") }
}

fn ball(name: &str, x: f32) -> Actor {
    let mut ball = Actor::new(Shape::Sphere { radius: 0.5 }.build().unwrap()).unwrap();
    (ball.name, ball.transform.translation, ball.velocity) = (name.into(), Vec3::new(x, 1.5, 1.0), Vec3::X);
    ball
}

#[test]
fn a_game_carries_on_from_a_lost_device_with_all_that_it_had_changed() {
    let (scene, gpu) = (busy().load().unwrap(), &mut open(DEVICES[2]));
    let mut world = World::new(gpu, &scene).unwrap();
    let guest = world.actors.spawn(ball("guest", -1.0));
    world.lights.insert("lamp".into(), Lamp::default());
    world.effects.remove_particles(gpu, "smoke").unwrap();
    world.effects.add_particles(gpu, "sparks", Effect::Sparks.into()).unwrap();
    let (file, shard) =
        (tempfile::NamedTempFile::with_suffix(".glb").unwrap(), Shape::Box { size: Vec3::splat(0.2), bevel: 0.0 });
    std::fs::write(&file, crate::manual::glb::glb(&shard.build().unwrap())).unwrap();
    world
        .effects
        .add_debris(gpu, "own", DebrisSettings { file: Some(file.path().into()), count: 4, ..Default::default() })
        .unwrap();
    world.effects.fire.as_mut().unwrap().listen(gpu).unwrap();
    world.seek(gpu, 20).unwrap();
    let point = world.resume_point(gpu, &scene).unwrap();
    let undisturbed = world.seek(gpu, 22).and_then(|()| world.picture(gpu)).unwrap();

    gpu.backend_mut::<WgpuBackend>().unwrap().device().destroy();
    assert_eq!(kind(world.step(gpu).and_then(|()| world.picture(gpu)).unwrap_err()), ErrorKind::DeviceLost);
    world.destroy(gpu);
    on_each_device(|gpu| {
        let mut world = point.resume(gpu).unwrap();
        assert_eq!((world.frame(), &*world.actors.get(guest).unwrap().name), (20, "guest"));
        assert!(world.effects.fire.as_mut().unwrap().news().is_some());
        let resumed = world.seek(gpu, 22).and_then(|()| world.picture(gpu)).unwrap();
        let difference = PictureDifference::between(&undisturbed, &resumed, Limit::NATIVE);
        assert!(difference.is_within_limit(), "{difference:?}");
    });
}

#[test]
fn a_saved_state_fits_actors_that_were_spawned_in_another_order() {
    let gpu = &mut open(DEVICES[0]);
    let [mut first, mut second] = [["left", "right"], ["right", "left"]].map(|names| {
        let mut world = World::new(gpu, &scene(&[])).unwrap();
        names.into_iter().zip([-1.0, 1.0]).for_each(|(name, x)| _ = world.actors.spawn(ball(name, x)));
        world
    });
    first.step(gpu).and_then(|()| first.save(gpu)).and_then(|saved| second.restore(gpu, &saved)).unwrap();
    assert!(second.actors.get(second.actors.find("left").unwrap()).unwrap().transform.translation.x < 0.0);
}

#[test]
fn whichever_allocation_fails_the_error_says_so_and_nothing_is_left_behind() {
    let (scene, like) = (busy().load().unwrap(), Gpu::dry_run(Target::portable()));
    let mut failures = 0;
    // Odd strides reach each simulation's first, middle and last allocations in turn.
    for room in (0..).step_by(3) {
        let gpu = &mut Gpu::new(Box::new(Mock { room, ..Mock::like(&like) }), Target::portable());
        let outcome = World::new(gpu, &scene).and_then(|mut world| {
            let frame =
                |world: &mut World, gpu: &mut Gpu| world.step(gpu).and_then(|()| world.draw(gpu, Output::Display));
            let first = frame(&mut world, gpu);
            gpu.backend_mut::<Mock>().unwrap().room = usize::MAX;
            frame(&mut world, gpu).expect("it draws again once there is room");
            world.destroy(gpu);
            first
        });
        (0..70).for_each(|_| gpu.frame().submit().unwrap());
        assert!(gpu.usage().objects <= 1, "with room for {room}, it leaves {:?} {:?}", gpu.holdings(), gpu.usage());
        let Err(error) = outcome else { break };
        assert_eq!(kind(error), ErrorKind::OutOfMemory);
        failures += 1;
    }
    assert!(failures > 15, "{failures}");
}
