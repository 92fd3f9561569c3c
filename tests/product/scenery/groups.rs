use diptych::assets::generate::{Shape, hash};
use diptych::glam::{Affine3A, IVec2, Quat, Vec3};
use diptych::hal::{Gpu, Target};
use diptych::renderer::{Diagnostic, Output, Places};
use diptych::world::{Actor, ActorId, World};

use super::differing;
use crate::mock::Mock;
use crate::support::{DEVICES, on_each_device, open, open_under, scene, source};

const LIT: [&str; 4] =
    ["size=[96, 64]", "environment.intensity=1", "sun.shadow_size=256", "detail={ error = 0, smallest = 0 }"];

#[test]
fn what_is_static_looks_as_it_does_when_it_is_not() {
    let things = [
        "camera={ position = [0, 2, 5], look_at = [0, 0.3, 0], near = 0.1 }",
        "sun.shadow_distance=1",
        "lights.lamp={ position = [1, 1, 2], intensity = 3 }",
        "models.a={ shape.box = { size = [0.4, 0.6, 0.3], bevel = 0.05 }, material.pattern = 'blocks', scale = [1, -1.5, 1], position = [0, 0.5, 0], copies = { count = 9, scatter = [3, 0, 2], spin = 360, vary = 0.6 } }",
        "models.b={ shape.sphere.radius = 0.3, material = { opacity = 0.5, color = '#20c040' }, position = [-1, 1, 1], copies = { count = 3, step = [0.4, 0, -0.5] } }",
    ];
    let pool = "water.pool={ position = [0, 0, 0], size = [8, 8], cells = 16 }";
    for (target, more) in
        [("native", "sun.shadows=false"), ("native", pool), ("native", "shading='simple'"), ("arcade", pool)]
    {
        let all = [&LIT[..], &things, &["sun.shadows=false", more]].concat();
        let scenes = [scene(&all), scene(&[&all[..], &["models.a.static=true", "models.b.static=true"]].concat())];
        for gpu in &mut DEVICES.map(|own| open_under(own, target)) {
            let [loose, grouped] = scenes.each_ref().map(|scene| {
                let mut world = World::new(gpu, scene).unwrap();
                let picture = world.picture(gpu).unwrap();
                let views =
                    Diagnostic::ALL.iter().filter(|own| ["normals", "wireframe"].contains(&own.word())).map(|&own| {
                        let texture = world.diagnose(gpu, own, Output::Display).unwrap();
                        diptych::assets::Image {
                            pixels: gpu.read_texture(texture).unwrap().as_chunks().0.to_vec(),
                            size: picture.size,
                        }
                    });
                views.collect::<Vec<_>>().into_iter().chain([picture]).collect::<Vec<_>>()
            });
            assert_eq!(loose.len(), 3);
            for (index, (loose, grouped)) in loose.iter().zip(&grouped).enumerate() {
                let count = differing(loose, grouped, 4);
                assert!(count < 30, "{count} pixels of picture {index} with {more} under {target} on {}", gpu.info());
            }
        }
    }
}

#[test]
fn keys_reach_a_static_material_and_can_turn_it_to_glass() {
    let scene = scene(&[
        "models.wall={ shape.box.size = [9, 9, 0.1], static = true, material = { color = [1, 1, 1], roughness = 0, glow = 0, transmission = 0 } }",
        "models.lamp={ shape.box = {}, position = [0, 0, -3], static = true, material = { unlit = true, color = [1, 0, 0] } }",
        "keys.models.wall.material.glow=[{ time = 0, value = 0.01 }, { time = 0.05, value = 0.3 }]",
        "keys.models.wall.material.transmission=[{ time = 0.06, value = 0 }, { time = 0.1, value = 1 }]",
    ]);
    on_each_device(|gpu| {
        let mut world = World::new(gpu, &scene).unwrap();
        let seen =
            [0, 3, 7].map(|frame| world.seek(gpu, frame).and_then(|()| world.picture(gpu)).unwrap().pixel(16, 16));
        assert_eq!(seen.map(|own| [own[0] > 200, own[1] > 100]), [[false, false], [false, true], [true, true]]);
    });
}

#[test]
fn static_casters_cast_on_a_stage_and_off_one() {
    let things = [
        "camera={ position = [0, 6, 0.1], look_at = [0, 0, 0] }",
        "sun={ elevation = 45, azimuth = 90, illuminance = 3, shadow_size = 256 }",
        "models.ground={ shape.plane.size = [9, 9], static = true }",
        "models.roof={ shape.box.size = [1, 0.1, 1], position = [3, 3, 0], static = true }",
    ];
    on_each_device(|gpu| {
        for more in ["sun.shadows=true", "sun.stage={}"] {
            let mut world = World::new(gpu, &scene(&[&things[..], &[more]].concat())).unwrap();
            let shaded = world.picture(gpu).unwrap().pixel(16, 16)[0];
            let roof = world.actors.find("roof").unwrap();
            places(&mut world, roof).set(0, Affine3A::from_translation(Vec3::Z * 2.0));
            assert!(shaded < 10 && world.picture(gpu).unwrap().pixel(16, 16)[0] > 60, "{shaded} with {more}");
        }
    });
}

fn places(world: &mut World, id: ActorId) -> &mut Places {
    world.actors.get_mut(id).unwrap().places.as_mut().unwrap()
}

fn somewhere(index: usize, round: u32) -> Affine3A {
    let chance = |which: i32| hash(IVec2::new(index as i32, which), round) * 2.0 - 1.0;
    let scale = Vec3::new(chance(3).signum(), 1.0, 1.0) * 0.04 * (2.0 * chance(4)).exp2();
    Affine3A::from_scale_rotation_translation(
        scale,
        Quat::from_rotation_y(3.0 * chance(5)),
        Vec3::new(chance(0), chance(1), chance(2)),
    )
}

fn cubes(count: usize) -> Actor {
    Actor::scenery(Shape::Box { size: Vec3::ONE, bevel: 0.0 }.build().unwrap(), (0..count).map(|own| somewhere(own, 0)))
        .unwrap()
}

#[test]
fn any_run_of_changes_gives_the_picture_of_a_fresh_start() {
    let scene = scene(&LIT);
    on_each_device(|gpu| {
        let (mut world, mut fresh) = (World::new(gpu, &scene).unwrap(), World::new(gpu, &scene).unwrap());
        let (id, mut last) = (world.actors.spawn(cubes(300)), None);
        for round in 3..14 {
            let own = places(&mut world, id);
            for index in 0..[3, 40, 0, 700][round as usize % 4] {
                let at = (hash(IVec2::new(index as i32, 9), round) * 400.0) as usize;
                match index % 4 {
                    0 => _ = own.add(somewhere(index, round)),
                    1 => _ = own.remove(at),
                    2 => _ = own.set(at, somewhere(index, round)),
                    _ => {
                        _ = own.get(at).copied().map(|was| own.set(at, Affine3A::from_translation(Vec3::Y * 0.1) * was))
                    }
                }
            }
            match round {
                6 => own.update_all(|_, own| own.translation.x *= -1.0),
                10 => world.actors.get_mut(id).unwrap().transform.translation.y = 2.0,
                _ => world.actors.get_mut(id).unwrap().is_hidden = round == 4,
            }
            let copy = fresh.actors.spawn(world.actors.get(id).unwrap().clone());
            let [edited, made] = [&mut world, &mut fresh].map(|own| own.picture(gpu).unwrap());
            assert!(
                differing(&edited, &made, 0) < 3 && last.replace(edited.clone()) != Some(edited),
                "in round {round}"
            );
            fresh.actors.remove(copy).unwrap();
        }
    });
}

#[test]
fn only_what_changes_is_sent() {
    let mock = Mock::like(&Gpu::dry_run(Target::native()));
    let (sent, gpu) = (mock.instance_bytes.clone(), &mut Gpu::new(Box::new(mock), Target::native()));
    let mut world = World::new(gpu, &scene(&LIT)).unwrap();
    let id = world.actors.spawn(cubes(50_000));
    let mut instances_after = |change: &dyn Fn(&mut Places)| {
        change(places(&mut world, id));
        world.step(gpu).and_then(|()| world.draw(gpu, Output::Display)).unwrap();
        sent.take() / 48
    };
    assert_eq!([instances_after(&|_| {}), instances_after(&|_| {})], [50_000, 0]);
    assert_eq!(instances_after(&|own| _ = own.set(77, Affine3A::from_translation(Vec3::Y) * somewhere(77, 0))), 1);
    assert_eq!(instances_after(&|own| _ = own.remove(5)), 1, "another takes its slot");
    assert_eq!(instances_after(&|own| (0..2).for_each(|index| _ = own.add(somewhere(index, 1)))), 2);
    let saved = world.save(gpu).unwrap();
    world.restore(gpu, &saved).and_then(|()| world.draw(gpu, Output::Display)).unwrap();
    assert_eq!(sent.get(), 0);
}

#[test]
fn a_change_to_one_place_changes_one_solid_of_the_geometry() {
    let gpu = &mut Gpu::dry_run(Target::native());
    let mut world = World::new(gpu, &scene(&["geometry={}"])).unwrap();
    let (id, mut last) = (world.actors.spawn(cubes(30)), 0);
    let mut after = |change: &dyn Fn(&mut Places)| {
        change(places(&mut world, id));
        world.step(gpu).unwrap();
        let geometry = world.effects.geometry.as_ref().unwrap();
        let far = geometry.solids().filter(|own| own.transform.translation.x > 8.0).count();
        let changes = geometry.solids_revision() - std::mem::replace(&mut last, geometry.solids_revision());
        [geometry.solids().count(), far, changes as usize]
    };
    assert_eq!(after(&|_| {}), [30, 0, 30]);
    assert_eq!(after(&|own| _ = own.set(4, Affine3A::from_translation(Vec3::X * 9.0))), [30, 1, 2]);
    assert_eq!(after(&|own| _ = own.remove(4)), [29, 0, 1]);
    for count in [3, 2] {
        let others = || std::iter::repeat_n(Affine3A::from_translation(Vec3::X * 9.0), count).collect();
        assert_eq!(after(&|own| *own = others())[..2], [count; 2], "the places are replaced whole");
    }
}

#[test]
fn a_steady_frame_allocates_nothing_though_places_move() {
    let changes = [
        "size=[320, 192]",
        "camera={ position = [1, 2, 30], look_at = [-12, 3, 0], near = 0.2 }",
        "sun={}",
        "streaming={}",
        "sky={}",
        "lights.lamp={ position = [0, 3, 20] }",
        "keys.camera.position=[{ time = 0, value = [1, 2.5, 30] }, { time = 9, value = [1.01, 2.5, 30] }]",
        "models.town={ shape.city.blocks = 2, static = true }",
        "models.crowd={ shape.figure = {}, clip = 'run', root_motion = true, levels = true, copies = { count = 40, scatter = [4, 0, 9] } }",
    ];
    let scene = scene(&changes);
    // Allocations are counted by thread, so all work must be on one.
    let count = |target: &str| {
        let gpu = &mut Gpu::dry_run(Target::find(target).unwrap());
        let mut world = World::new(gpu, &scene).unwrap();
        let id = world.actors.spawn(cubes(5000));
        let mut frame = || {
            places(&mut world, id).update_all(|_, own| own.translation.y += 1e-4);
            world.advance(gpu, 1.0 / 50.0).and_then(|_| world.draw(gpu, Output::Display)).unwrap();
        };
        (0..40).for_each(|_| frame());
        allocation_counter::measure(|| (0..3).for_each(|_| frame())).count_total
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert_eq!(pool.install(|| ["native", "portable"].map(count)), [0, 0]);
}

#[test]
fn mistakes_are_refused_by_name_and_lose_nothing() {
    for (change, problem) in [
        ("models.a={ shape.figure = {}, static = true, clip = 'run' }", "static` cannot be given"),
        ("models.a={ shape.box = {}, copies.count = 200000 }", "copies.count"),
        ("models.a={ shape.city.blocks = 3 }", "must be even"),
        ("culling.cell=-1", "culling.cell"),
        ("detail.error=-1", "detail.error"),
        ("streaming.budget_mb=-1", "streaming.budget_mb"),
    ] {
        let error = source(&[change]).load().unwrap_err().to_string();
        assert!(error.contains(problem), "{error}");
    }
    let gpu = &mut open(DEVICES[0]);
    let mut world = World::new(gpu, &scene(&LIT)).unwrap();
    let id = world.actors.spawn(cubes(20));
    let whole = world.picture(gpu).unwrap();
    let was = places(&mut world, id).set(3, Affine3A::NAN).unwrap();
    assert!(world.picture(gpu).unwrap_err().to_string().contains("not finite"));
    assert_eq!((places(&mut world, id).set(20, was), places(&mut world, id).remove(20)), (None, None));
    places(&mut world, id).set(3, was);
    assert_eq!(world.picture(gpu).unwrap(), whole);
}
