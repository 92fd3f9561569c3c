use std::sync::Arc;

use diptych::assets::Image;
use diptych::glam::{UVec2, Vec3, Vec4};
use diptych::hal::Gpu;
use diptych::renderer::MAX_SORTED_PARTICLES;
use diptych::sims::fire::Phase;
use diptych::sims::source::Burst;
use diptych::world::World;

use super::{GROUND, mean, vectors, world};
use crate::support::{assert_close, middle, on_each_device, pixel, pixels, scene, uniform_light};

const STILL: &str =
    "particles.a={ effect = 'plain', size = [0, 0, 0], emitter = { velocity = [0, 0, 0], spread = 0 } }";

#[test]
fn a_rate_and_bursts_start_so_many_in_their_shape() {
    let emitter = "particles.a.emitter={ rate = 600, start = 0.5, stop = 1, bursts = [{ time = 0.25, count = 700 }], velocity = [0, 0, 0], spread = 0 }";
    // The mean square of the distance from the middle, in each.
    on_each_device(|gpu| {
        for (shape, wanted) in [("box", 1.0), ("sphere", 0.6), ("disc", 0.5)] {
            let mut world = world(
                gpu,
                &[&[STILL, emitter, "particles.a.size=[2, 2, 2]", &format!("particles.a.emitter.shape={shape}")]],
            );
            let counts = [14, 15, 44, 90]
                .map(|frame| (world.seek(gpu, frame).unwrap(), vectors(gpu, &world, "particles.a.position").len()).1);
            let places = vectors(gpu, &world, "particles.a.position");
            let found = places.iter().map(|own| own.length_squared()).sum::<f32>() / 1000.0;
            assert!(counts == [0, 700, 850, 1000] && (found - wanted).abs() < 0.05, "{shape}: {counts:?}, {found}");
        }
    });
}

#[test]
fn they_start_on_a_moving_model_s_surface_or_bone() {
    let models = [
        "models.ball={ shape.sphere.radius = 1, velocity = [3, 0, 0] }",
        "particles.a.emitter.bursts=[{ time = 1, count = 400 }]",
        "particles.a.emitter.inherit=0.5",
    ];
    on_each_device(|gpu| {
        for (emitter, radius) in [
            ("particles.a.emitter.model=ball", 1.0),
            ("particles.a.emitter.attach={ model = 'ball', bone = 'mesh' }", 0.0),
        ] {
            let mut world = world(gpu, &[&[STILL], &models, &[emitter]]);
            world.seek(gpu, 60).unwrap();
            let places = vectors(gpu, &world, "particles.a.position");
            assert!(mean(&vectors(gpu, &world, "particles.a.velocity")).distance(Vec3::X * 1.5) < 0.01);
            let is_on = |own: &Vec3| (own.distance(Vec3::X * 3.0) - radius).abs() < 0.06;
            assert!(
                places.len() == 400 && places.iter().all(is_on) && mean(&places).distance(Vec3::X * 3.0) < 0.15,
                "{emitter}"
            );
        }
    });
}

#[test]
fn they_bounce_off_the_ground_end_there_or_pass_and_a_collider_sweeps_them_along() {
    let dropped = [
        STILL,
        "particles.a.position=[0, 1, 0]",
        "particles.a.gravity=[0, -8, 0]",
        "particles.a.emitter.bursts=[{ count = 1 }]",
    ];
    on_each_device(|gpu| {
        let mut after = |changes: &[&str]| {
            let mut world = world(gpu, &[&GROUND, &dropped, changes]);
            world.seek(gpu, 45).unwrap();
            vectors(gpu, &world, "particles.a.position")
        };
        assert!((after(&["particles.a.bounce=0.5"])[0].y - 0.25).abs() < 0.04);
        assert!((after(&["particles.a.collision=none"])[0].y + 1.25).abs() < 0.01);
        assert_eq!(after(&["particles.a.collision=end"]), []);
        let paddle = "keys.geometry.colliders.paddle.position=[{ time = 0, value = [-1, 0.5, 0] }, { time = 1, value = [3, 0.5, 0] }]";
        assert!(after(&["geometry.colliders.paddle={ shape = 'box', size = [0.5, 2, 2] }", paddle])[0].x > 2.2);
    });
}

#[test]
fn an_effect_rides_the_wind_and_spawns_gusts_and_heat() {
    let around = [
        "wind={ simulate = false, velocity = [0, 0, 2], gusts = 0 }",
        "fire={ heat = {}, fuel.a.points = [[5, 2, 0], [9, 2, 0]] }",
    ];
    let emitter = "particles.a.emitter={ bursts = [{ time = 0.1, count = 9 }], gust = { position = [0, 6, 0], speed = 7 }, heat = {} }";
    on_each_device(|gpu| {
        let mut world =
            world(gpu, &[&GROUND, &around, &[STILL, "particles.a.position=[5, 2, 0]", "particles.a.drag=20", emitter]]);
        let gusts = [5, 20, 60].map(|frame| {
            world.seek(gpu, frame).unwrap();
            let (wind, geometry) = world.effects.wind.as_mut().zip(world.effects.geometry.as_ref()).unwrap();
            wind.sample(gpu, geometry, &[Vec3::new(5.0, 8.0, 0.0)]).unwrap()[0].velocity.x.round()
        });
        let phases: Vec<_> =
            world.effects.fire.as_ref().unwrap().states(gpu).unwrap().iter().map(|own| own.phase).collect();
        assert!(gusts == [0.0, 7.0, 0.0] && phases == [Phase::Burning, Phase::Cold], "{gusts:?}, {phases:?}");
        assert_close(mean(&vectors(gpu, &world, "particles.a.velocity")), Vec3::Z * 2.0, 0.01);
    });
}

#[test]
fn a_distant_effect_costs_no_pass() {
    on_each_device(|gpu| {
        for (cull, is_seen) in [("particles.sparks.cull=5", true), ("particles.sparks.cull=3", false)] {
            let mut world = world(gpu, &[&[cull]]);
            world.seek(gpu, 5).unwrap();
            assert_eq!(pixels(&world.linear_picture(gpu).unwrap()).any(|own| own.x > 0.0), is_seen);
            assert_eq!(gpu.last_frame().passes.iter().any(|own| own.name.starts_with("particles")), is_seen);
            assert_eq!(world.effects.showers[0].particles().steps() > 0, is_seen);
        }
    });
}

#[test]
fn an_effect_that_the_eye_comes_back_to_is_under_way_and_has_forgotten_its_bursts() {
    on_each_device(|gpu| {
        let mut world = world(
            gpu,
            &[&["particles.smoke.cull=9", STILL, "particles.a.cull=9", "particles.a.emitter.bursts=[{ count = 5 }]"]],
        );
        for (frame, z) in [(5, 50.0), (20, 4.0), (21, 4.0)] {
            world.seek(gpu, frame).unwrap();
            world.camera.position.z = z;
        }
        let [smoke, burst] =
            ["smoke", "a"].map(|name| vectors(gpu, &world, &format!("particles.{name}.position")).len());
        assert!(smoke > 90 && burst == 0, "{smoke} and {burst}");
    });
}

/// Under white light of 1, before black.
fn lit(gpu: &mut Gpu, changes: &[&str]) -> World {
    let plain = [STILL, "particles.a.radius=0.5", "particles.a.opacities=[1]", "particles.a.emitter.bursts=[]"];
    let mut scene = scene(&[&plain, changes].concat());
    scene.environment = uniform_light(Vec3::ONE);
    let mut world = World::new(gpu, &scene).unwrap();
    let backdrop = super::scene(&[
        "models.a={ shape.box.size = [9, 9, 1], position = [0, 0, -9], material = { unlit = true, color = [0, 0, 0] } }",
    ]);
    world.actors.spawn(backdrop.actors.iter().next().unwrap().1.clone());
    world
}

#[test]
fn curves_and_a_flipbook_follow_a_particle_s_age() {
    let frames = [Vec4::X, Vec4::Y, Vec4::Z, Vec4::ONE].map(|own| own.with_w(1.0));
    let book = Arc::new(Image::from_fn(UVec2::splat(16), |at| frames[(at.x / 8 + at.y / 8 * 2) as usize]));
    on_each_device(|gpu| {
        let curves = [
            "particles.a.colors=[[1, 0, 0], [0, 1, 0], [0, 0, 1]]",
            "particles.a.opacities=[1, 0]",
            "particles.a.sizes=[1, 3]",
        ];
        let mut world = lit(gpu, &[&curves[..], &["particles.a.emitter.bursts=[{ count = 1 }]"]].concat());
        for (frame, wanted, is_wide) in
            [(0, Vec3::X, false), (60, Vec3::Y * 0.5, true), (90, Vec3::new(0.0, 0.125, 0.125), true)]
        {
            world.seek(gpu, frame).unwrap();
            let light = world.linear_picture(gpu).unwrap();
            assert!(middle(&light).distance(wanted) < 0.03, "{frame}: {}", middle(&light));
            assert_eq!(pixel(&light, 28, 16) != Vec3::ZERO, is_wide);
        }
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("book.png");
        image::save_buffer(&path, book.pixels.as_flattened(), 16, 16, image::ColorType::Rgba8).unwrap();
        let texture = format!("particles.a.texture={}", path.display());
        let mut world =
            lit(gpu, &[&texture, "particles.a.flipbook.frames=[2, 2]", "particles.a.emitter.bursts=[{ count = 1 }]"]);
        for (frame, wanted) in [(0, Vec3::X), (20, Vec3::new(0.5, 0.5, 0.0)), (80, Vec3::Z)] {
            world.seek(gpu, frame).unwrap();
            assert_close(middle(&world.linear_picture(gpu).unwrap()), wanted, 0.03);
        }
    });
}

#[test]
fn sprites_are_blended_by_depth_then_slot_and_past_the_limit_in_any_order() {
    on_each_device(|gpu| {
        for count in [3, 700, MAX_SORTED_PARTICLES, MAX_SORTED_PARTICLES + 1] {
            for depths in [[0.0, 0.5, -0.5], [0.5, -0.5, 0.0], [0.0; 3]] {
                let colors = "particles.a.colors=[[0, 0, 1], [0, 1, 0], [1, 0, 0], [0, 0, 0]]";
                let mut world = lit(
                    gpu,
                    &[
                        colors,
                        "particles.a.opacity=0.5",
                        "particles.a.radius=0.4",
                        &format!("particles.a.count={count}"),
                    ],
                );
                // Red, green and blue, with as many as fit between them and out of sight.
                for z in depths {
                    let one = Burst { count: 1, origin: Vec3::Z * z, life: 0.1, ..Burst::default() };
                    let others = Burst { count: count / 3 - 1, origin: Vec3::Y * 4.0, extent: Vec3::Z, ..one };
                    assert!(world.effects.showers[0].emit(&one) && world.effects.showers[0].emit(&others));
                    (0..if world.frame() < 4 { 2 } else { 1 }).for_each(|_| world.step(gpu).unwrap());
                }
                let in_front =
                    |index: usize| (0..3).filter(|&other| (depths[other], other) > (depths[index], index)).count();
                let (wanted, found) = (
                    Vec3::from([0, 1, 2].map(|own| 0.5f32.powi(in_front(own) as i32 + 1))),
                    middle(&world.linear_picture(gpu).unwrap()),
                );
                if count <= MAX_SORTED_PARTICLES {
                    assert_close(found, wanted, 0.03);
                } else {
                    assert!((found.element_sum() - 0.875).abs() < 0.03, "{found}");
                    assert!(depths == [0.0; 3] || found.max_position() == wanted.max_position(), "{found}");
                }
            }
        }
    });
}

#[test]
fn a_sprite_fades_into_a_surface_and_a_ribbon_joins_its_particles() {
    on_each_device(|gpu| {
        let found = [0.05, 0.2, 1.0].map(|gap| {
            let wall = format!("models.wall={{ shape.box.size = [9, 9, 1], position = [0, 0, {}], material = {{ unlit = true, color = [0, 0, 0] }} }}", -0.5 - gap);
            middle(&lit(gpu, &[&wall, "particles.a.emitter.bursts=[{ count = 1 }]"]).linear_picture(gpu).unwrap()).x
        });
        assert_close(found.into(), Vec3::new(0.4, 0.7, 1.0), 0.03);
        for (style, is_joined) in [("particles.a.style=ribbon", true), ("particles.a.style=billboard", false)] {
            let stream = [
                "particles.a.radius=0.1",
                "particles.a.position=[-1, 0, 0]",
                "particles.a.emitter={ rate = 3, spread = 0, velocity = [2, 0, 0] }",
            ];
            let mut world = lit(gpu, &[&stream[..], &[style]].concat());
            world.seek(gpu, 62).unwrap();
            let light = world.linear_picture(gpu).unwrap();
            assert_eq!((3..30).all(|x| pixel(&light, x, 16).x > 0.9), is_joined);
            assert!(pixels(&light).any(|own| own.x > 0.5) && pixel(&light, 16, 12) == Vec3::ZERO);
        }
    });
}
