//! Cascades, the screen's mask, the lights' atlas and capsules, against where the rays go.

use diptych::assets::Field;
use diptych::conformance::{Limit, PictureDifference};
use diptych::glam::Vec3;
use diptych::hal::Gpu;
use diptych::renderer::{Diagnostic, Output};
use diptych::world::{SceneSource, World};

use super::*;
use crate::support::*;

const BALL: &str = "models.ball={ shape.sphere.radius = 0.6, position = [-1, 1.5, 0.5] }";
const MIDDLE: Vec3 = Vec3::new(-1.0, 1.5, 0.5);

/// The names of the passes that the next picture draws.
fn passes(world: &mut World, gpu: &mut Gpu) -> Vec<String> {
    let (seen, names) = std::sync::mpsc::channel();
    gpu.capture(move |own: &str, _| seen.send(own.to_owned()).is_err(), |gpu| world.draw(gpu, Output::Display))
        .0
        .unwrap();
    names.try_iter().collect()
}

/// Holds a picture from above to one without shadows: dark where the way to the light meets the ball, and as it was elsewhere.
fn assert_balls_shadow(found: &Field, unshadowed: &Field, toward: impl Fn(Vec3) -> Vec3) {
    let mut dark = 0;
    for (index, (found, open)) in pixels(found).zip(pixels(unshadowed)).enumerate() {
        let (point, miss) = (under(index), |way: Vec3| (MIDDLE - under(index)).reject_from(way).length());
        match miss(toward(point)) {
            _ if miss(Vec3::Y) < 0.75 => {}
            ..0.5 => (dark += 1, assert!(found.x <= 0.01 * open.x, "{point} is lit")).0,
            0.72.. => assert!(found.x >= 0.98 * open.x, "{point} has {found} of {open}"),
            _ => {}
        }
    }
    assert!(dark > 30, "{dark}");
}

#[test]
fn each_cascade_and_an_objects_own_map_put_a_shadow_where_the_rays_do() {
    let (toward, base) = (
        Vec3::new(-1.0, 1.0, 0.0),
        [SIZE, FROM_ABOVE, GROUND, BALL, "sun={ azimuth = -90, elevation = 45, illuminance = 3, shadow_size = 256 }"],
    );
    // From above, a cascade's radius is its reach. The shadow lies in the first, then in the second, then across the third's start.
    let ways: [&[&str]; 5] = [
        &["sun.cascades={ spread = 1.5 }", "sun.shadow_distance=7"],
        &["sun.cascades={ spread = 3, filter = 'full' }", "sun.shadow_distance=4"],
        &[
            "sun.cascades={ spread = 8, cache = 0 }",
            "sun.shadow_distance=4",
            "models.ball.static=true",
            "detail.error=0",
        ],
        &["sun.cascades={ count = 1 }", "sun.shadow_distance=400", "models.ball.lighting.shadow_size=128"],
        &["sun.cascades={ count = 1 }", "sun.shadow_distance=4", "shading=simple"],
    ];
    on_each_device(|gpu| {
        let open = light_of(gpu, &scene(&[&base[..], &["sun.shadows=false"]].concat()));
        for more in ways {
            println!("{more:?}");
            assert_balls_shadow(&light_of(gpu, &scene(&[&base[..], more].concat())), &open, |_| toward);
        }
    });
}

#[test]
fn a_close_up_has_its_own_light_and_planes_and_only_within_its_sphere() {
    let base = [
        SIZE,
        FROM_ABOVE,
        GROUND,
        BALL,
        "sun={ azimuth = -90, elevation = 45, illuminance = 3, shadow_size = 512, shadow_distance = 6 }",
    ];
    // Cast from the other side, the ball's shadow falls at x = -2.5; the sun's own is at 0.5, beyond the sphere.
    let closeup = "models.mark={ shape.sphere.radius = 0.01, position = [-2.5, 0, 0.5], lighting.closeup = { bone = 'mesh', radius = 0.9, light = [90, 45] } }";
    on_each_device(|gpu| {
        let is_lit = |light: &Field| [-2.7, 0.5].map(|x| at(light, x, 0.7).x > 0.1);
        assert_eq!(is_lit(&light_of(gpu, &scene(&[&base[..], &[closeup]].concat()))), [false, false]);
        let near = "models.mark.lighting.closeup.planes=[1, 1]";
        assert_eq!(is_lit(&light_of(gpu, &scene(&[&base[..], &[closeup, near]].concat()))), [true, false]);
    });
}

#[test]
fn a_grazed_floor_has_no_acne_and_a_box_no_gap_unless_the_bias_is_held_wrongly() {
    let slab = "models.slab={ shape.box.size = [40, 1, 40], position = [0, -0.5, 0], material.specular = 0 }";
    let wall = "models.wall={ shape.box.size = [0.25, 1, 2], position = [-2.125, 0.5, 0] }";
    let sun = "sun={ azimuth = -90, elevation = 12, illuminance = 3, shadow_size = 512, shadow_distance = 6, cascades.count = 1 }";
    on_each_device(|gpu| {
        let mut shares = |more: &str| {
            let [open, found] = ["sun.shadows=false", more]
                .map(|more| light_of(gpu, &scene(&["size=[128, 128]", FROM_ABOVE, slab, wall, sun, more])));
            let darkest =
                pixels(&found).zip(pixels(&open)).take(32 * 128).map(|own| own.0.x / own.1.x).fold(1.0, f32::min);
            [darkest, at(&found, -1.97, 0.0).x / at(&open, -1.97, 0.0).x]
        };
        let [plain, none, much] =
            ["sun.shadows=true", "sun.cascades.bias=[0, 0]", "sun.cascades.bias=[30, 30]"].map(&mut shares);
        assert!(plain[0] > 0.995 && plain[1] < 0.01 && none[0] < 0.95 && much[1] > 0.9, "{plain:?} {none:?} {much:?}");
    });
}

fn colonnade(changes: &[&str]) -> SceneSource {
    let source = SceneSource::new("colonnade", include_str!("../../../conformance/cases/cascades.toml"), "");
    changes.iter().fold(source.unset("sun.function").unwrap(), |source, own| source.set(own).unwrap())
}

#[test]
fn finding_penumbrae_keeps_the_picture_of_the_full_filter_for_under_half_of_its_fetches() {
    let scenes = ["penumbrae", "full"].map(|own| {
        colonnade(&["size=[640, 384]", "sun.shadow_size=1024", &format!("sun.cascades.filter={own}")]).load().unwrap()
    });
    on_each_device(|gpu| {
        let [found, full] = scenes.each_ref().map(|scene| {
            let mut world = World::new(gpu, scene).unwrap();
            let fetches = world.diagnose(gpu, Diagnostic::Fetches, Output::Linear).unwrap();
            (gpu.read_floats(fetches).unwrap().iter().step_by(4).sum::<f32>(), world.picture(gpu).unwrap())
        });
        assert!(PictureDifference::between(&found.1, &full.1, Limit::NATIVE).is_within_limit());
        assert!(found.0 > 0.0 && found.0 < 0.5 * full.0, "{} of {}", found.0, full.0);
    });
}

#[test]
fn thin_shadows_are_not_lost_between_coarse_texels() {
    let railing = "models.bars={ shape.box.size = [0.025, 1.2, 0.025], position = [-2, 0.6, 0], copies = { count = 24, step = [0.17, 0, 0] } }";
    let base = [
        "size=[320, 192]",
        "camera={ position = [0, 2.5, 4], look_at = [0, 0, 0] }",
        GROUND,
        railing,
        "sun={ azimuth = 160, elevation = 35, illuminance = 3 }",
    ];
    let scenes =
        ["penumbrae", "full"].map(|own| scene(&[&base[..], &[&format!("sun.cascades.filter={own}")]].concat()));
    on_each_device(|gpu| {
        let [found, full] = scenes.each_ref().map(|own| World::new(gpu, own).unwrap().picture(gpu).unwrap());
        assert!(PictureDifference::between(&found, &full, Limit::NATIVE).is_within_limit());
    });
}

#[test]
fn the_cached_cascade_slides_with_the_camera_and_shows_what_a_fresh_one_does() {
    let [cached, fresh] = [600, 0].map(|frames| {
        colonnade(&[
            "size=[160, 96]",
            "sun.shadow_distance=9",
            "sun.cascades.count=1",
            "detail.error=0",
            &format!("sun.cascades.cache={frames}"),
        ])
        .load()
        .unwrap()
    });
    on_each_device(|gpu| {
        let [cached, fresh] = [&cached, &fresh].map(|scene| {
            let mut world = World::new(gpu, scene).unwrap();
            world.is_directed = false;
            let pictures =
                [Vec3::ZERO, Vec3::NEG_Z, Vec3::NEG_Z, Vec3::NEG_X, Vec3::ONE.with_y(0.0), Vec3::ZERO].map(|step| {
                    (world.camera.position, world.camera.look_at) =
                        (world.camera.position + 2.3 * step, world.camera.look_at + 2.3 * step);
                    world.step(gpu).unwrap();
                    (
                        passes(&mut world, gpu).iter().any(|own| own.starts_with("shadow.cache")),
                        world.picture(gpu).unwrap(),
                    )
                });
            world.destroy(gpu);
            pictures
        });
        assert_eq!(cached.each_ref().map(|own| own.0), [true, true, true, true, true, false]);
        assert!(
            cached
                .iter()
                .zip(&fresh)
                .all(|(a, b)| PictureDifference::between(&a.1, &b.1, Limit::STRICT).is_within_limit())
        );
    });
}

#[test]
fn a_light_casts_its_shadow_through_each_face_and_through_the_mask_and_is_drawn_again_only_after_a_change() {
    let ways = ["[0, -1, 0]", "[0, 1, 0]", "[1, 0, 0]", "[-1, 0.1, 1]", "[0, 0, -1]"]
        .map(|own| format!("lights.a.direction={own}"));
    let spot: &[&str] = &["lights.a.kind=spot", "lights.a.cone=[55, 60]", "lights.a.direction=[0.5, -1, 0]"];
    let points = ways.iter().map(|own| vec![own.as_str()]);
    let all = Vec::from_iter(points.chain([spot.to_vec(), [spot, &["lighting.method=prepass"]].concat()]));
    let base = [
        SIZE,
        FROM_ABOVE,
        GROUND,
        BALL,
        "lighting.atlas_size=1024",
        "lights.a={ position = [-2.8, 3.5, 0.9], range = 12, shadow_size = 256 }",
    ];
    on_each_device(|gpu| {
        for more in &all {
            println!("{more:?}");
            let [open, found] = ["false", "true"]
                .map(|own| light_of(gpu, &scene(&[&base, &more[..], &[&format!("lights.a.shadow={own}")]].concat())));
            assert_balls_shadow(&found, &open, |point| Vec3::new(-2.8, 3.5, 0.9) - point);
        }
        let mut world = World::new(
            gpu,
            &scene(&[&base[..], &["lights.b={ position = [3, 1, 3], range = 1.5, shadow = true }"]].concat()),
        )
        .unwrap();
        let ball = world.actors.find("ball").unwrap();
        let redraws = [0.0, 0.0, 1.0, 0.0].map(|step| {
            world.actors.get_mut(ball).unwrap().transform.translation.x += step;
            passes(&mut world, gpu).iter().any(|own| own.starts_with("shadow.lights"))
        });
        assert_eq!(redraws, [true, false, true, false]);
        let moved = scene(
            &[
                &base[..],
                &[
                    "lights.b={ position = [3, 1, 3], range = 1.5, shadow = true }",
                    "models.ball.position=[0, 1.5, 0.5]",
                ],
            ]
            .concat(),
        );
        assert_eq!(world.linear_picture(gpu).unwrap().values, light_of(gpu, &moved).values);
    });
}

#[test]
fn a_capsule_hides_what_its_sphere_does_and_volumes_and_shots_change_that() {
    let base = [
        "size=[65, 65]",
        "camera={ position = [0, 0.5, 6], look_at = [0, 0, 0], fov = 5 }",
        GROUND,
        "models.ball={ shape.sphere.radius = 0.5, position = [0, 1, 0], lighting.capsules = true }",
        "capsule_shadows.look={ strength = 0, ambient = 1, reach = 4 }",
    ];
    on_each_device(|gpu| {
        let mut share = |more: &[&str]| {
            let mut scene = scene(&[&base, more].concat());
            scene.environment = uniform_light(Vec3::ONE);
            middle(&light_of(gpu, &scene)).x / 0.5
        };
        // A sphere overhead hides the square of its radius over its distance.
        assert!((share(&[]) - 0.75).abs() < 0.03, "{}", share(&[]));
        assert!(share(&["capsule_shadows.look={ strength = 1, ambient = 0, softness = 10, reach = 4 }"]) < 0.02);
        assert!(share(&["capsule_shadows.volumes.hall.look={ strength = 0, ambient = 0 }"]) > 0.99);
        let shot = "shots.a={ camera = { position = [0, 0.5, 6], look_at = [0, 0, 0] }, capsule_shadows = { strength = 0, ambient = 0.5, reach = 4 } }";
        assert!((share(&[shot]) - 0.875).abs() < 0.02);
    });
}
