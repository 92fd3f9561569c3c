//! Carved depth against rays cast on the CPU, and portals against the directions that they should show.

use std::sync::Arc;

use diptych::assets::HdrImage;
use diptych::glam::{Quat, Vec3};
use diptych::renderer::Beyond;
use diptych::world::{Actors, Cutting};

use super::*;
use crate::support::*;

const WALL: &str = "models.wall={ shape.box.size = [4, 3, 1], position = [0, 0, -0.5] }";

/// Each distance along a ray at which it crosses a model's surface, and whether it leaves there.
fn crossings(actors: &Actors, name: &str, from: Vec3, ray: Vec3) -> Vec<(f32, bool)> {
    let actor = actors.get(actors.find(name).unwrap()).unwrap();
    let (inward, part) = (actor.transform.matrix().inverse(), &actor.model().meshes[0].primitives[0]);
    let (from, ray) = (inward.transform_point3(from), inward.transform_vector3(ray));
    let cross = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|own| part.vertices[own as usize].position - from);
        let (sides, normal) =
            (Vec3::new(a.cross(b).dot(ray), b.cross(c).dot(ray), c.cross(a).dot(ray)), (b - a).cross(c - a));
        let distance = a.dot(normal) / ray.dot(normal);
        ((sides.min_element() > 0.0 || sides.max_element() < 0.0) && distance > 0.0)
            .then_some((distance, ray.dot(normal) > 0.0))
    };
    let mut all: Vec<_> = part.indices.as_chunks().0.iter().filter_map(cross).collect();
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all
}

#[test]
fn the_carved_depth_matches_a_ray_cast() {
    // A waisted shape is not convex, and the second is mirrored too.
    let waisted = "shape.lathe.profile = [[0, -1], [0.9, -1], [0.3, 0], [0.9, 1], [0, 1]], rotation = [50, 20, 0]";
    let shapes = [
        format!("{waisted}, position = [0, 0, 0.1]"),
        "shape.box.size = [1.5, 1.2, 3], scale = [-1, 1, 1], rotation = [0, 15, 10]".into(),
    ];
    let others = [
        "models.behind={ shape.box.size = [9, 9, 1], position = [0, 0, -5] }",
        "models.inside={ shape.box.size = [0.2, 0.2, 0.2], position = [0.1, -0.2, -0.3], carved = false }",
    ];
    on_each_device(|gpu| {
        for (shape, kind, is_static) in
            [(&shapes[0], "lined", false), (&shapes[1], "lined", true), (&shapes[1], "open", false)]
        {
            let (cutter, rigid) =
                (format!("models.cutter={{ {shape}, carve = '{kind}' }}"), format!("models.wall.static={is_static}"));
            let scene = scene(&[&[WALL, &rigid, &cutter, "size=[64, 64]", "camera.fov=60"], &others[..]].concat());
            with_world(gpu, &scene, |gpu, world| {
                // From afar, from the side, and from inside it.
                for eye in [Vec3::new(0.3, 0.4, 3.0), Vec3::new(2.2, -0.6, 1.5), Vec3::new(0.05, 0.15, 0.25)] {
                    world.camera.position = eye;
                    let (mut carved, mut wrong) = (0, 0);
                    for (ray, point) in seen(gpu, world) {
                        let first =
                            |name| crossings(&scene.actors, name, eye, ray).iter().find(|own| !own.1).map(|own| own.0);
                        let exit = |wall: f32| {
                            crossings(&scene.actors, "cutter", eye, ray)
                                .into_iter()
                                .find(|own| own.0 > wall)
                                .filter(|own| own.1)
                        };
                        let wall = first("wall")
                            .and_then(|own| exit(own).map_or(Some(own), |exit| (kind == "lined").then_some(exit.0)));
                        let expected = [wall, first("behind"), first("inside")]
                            .into_iter()
                            .flatten()
                            .reduce(f32::min)
                            .map(|own| eye + ray * own);
                        carved += usize::from(wall != first("wall"));
                        wrong +=
                            usize::from(point.zip(expected).map_or(point != expected, |(a, b)| a.distance(b) > 0.005));
                    }
                    assert!(carved > 200 && wrong <= 8, "{wrong} wrong of {carved} carved, {kind} from {eye}");
                }
            });
        }
    });
}

#[test]
fn shading_is_carved_alike_with_and_without_a_pre_pass() {
    let glowing = |name: &str, color: &str| format!("models.{name}.material={{ unlit = true, color = {color} }}");
    let models = [
        WALL,
        "models.cutter={ shape.sphere.radius = 0.7, carve = 'lined' }",
        "models.inside={ shape.sphere.radius = 0.15, position = [0, 0, -0.3], role = 'prop' }",
    ];
    let colors = [glowing("wall", "[1, 0, 0]"), glowing("cutter", "[0, 1, 0]"), glowing("inside", "[0, 0, 1]")];
    on_each_device(|gpu| {
        for sun in ["sun.shadows=false", "sun={ illuminance = 1, shadow_size = 64, cascades = {} }"] {
            let light = light_of(gpu, &scene(&[&models[..], &colors.each_ref().map(String::as_str), &[sun]].concat()));
            assert_eq!([1, 9, 16].map(|x| pixel(&light, x, 16)), Vec3::AXES, "{sun}");
        }
    });
}

#[test]
fn the_ground_shows_through_an_opening_that_does_not_cut_it() {
    let floor = "models.floor={ shape.plane.size = [90, 90], position = [0, -1, 0] }";
    let hill = "terrains.land={ size = [90, 0, 90], points = 46, position = [0, -1, 0] }";
    let door = "models.door={ shape.box.size = [2, 2, 3], carve = 'open' }";
    on_each_device(|gpu| {
        for ground in [floor, hill] {
            let scene =
                scene(&[WALL, door, ground, "camera={ position = [0, 0.5, 3], look_at = [0, -1, -6], fov = 5 }"]);
            let found = with_world(gpu, &scene, seen);
            assert!(found.iter().all(|own| own.1.is_some_and(|own| (own.y + 1.0).abs() < 0.01)), "{ground}");
        }
    });
}

#[test]
fn shared_rooms_and_blank_layers_are_warned_of() {
    let warnings = |more: &str| scene(&["portals.a.resolution=16", more]).warnings.join("\n");
    assert!(warnings("portals.b={ resolution = 16, position = [3, 0, 0] }").contains("`b` opens into the room of `a`"));
    assert_eq!(warnings("portals.b={ resolution = 16, position = [6, 0, 0] }"), "");
    assert!(warnings("terrains.t={ points = 2, layers.dirt = {} }").contains("layers.dirt` is plain grey"));
}

/// It shows each direction as a colour.
fn compass() -> Arc<Beyond> {
    let direction = |at: diptych::glam::UVec2| {
        let (around, down) = (
            ((at.x as f32 + 0.5) / 256.0 - 0.5) * std::f32::consts::TAU,
            (at.y as f32 + 0.5) / 128.0 * std::f32::consts::PI,
        );
        Vec3::new(down.sin() * around.cos(), down.cos(), down.sin() * around.sin()) * 0.5 + 1.0
    };
    Beyond::of_environment(&environment(HdrImage::from_fn([256, 128].into(), direction)), 64).unwrap().into()
}

#[test]
fn a_portal_shows_its_world_through_its_opening_alone_and_all_round_from_inside() {
    let door =
        "portals.door={ position = [0, -1, 0], size = [1, 2], room = [8, 5, 8], perspective = 0, tilt = [20, 40, 0] }";
    let scene = scene(&[WALL, door, "size=[64, 64]", "camera.fov=70"]);
    let (beyond, untilt) = (
        compass(),
        Quat::from_euler(diptych::glam::EulerRot::YXZ, 40f32.to_radians(), 20f32.to_radians(), 0.0).inverse(),
    );
    on_each_device(|gpu| {
        with_world(gpu, &scene, |gpu, world| {
            let id = world.actors.find("door").unwrap();
            let eyes = [
                [0.5, 0.2, 2.0],
                [3.0, 0.0, 1.0],
                [9.0, 0.0, -2.0],
                [0.0, 0.0, -12.0],
                [0.3, 0.0, -0.2],
                [1.0, 0.5, -3.0],
            ]
            .map(Vec3::from);
            for (eye, perspective) in eyes.into_iter().flat_map(|own| [(own, 0.0), (own, 1.0)]) {
                let Some(Cutting::Portal(portal)) = &mut world.actors.get_mut(id).unwrap().cutting else { panic!() };
                (portal.beyond, portal.perspective, world.camera.position) = (beyond.clone(), perspective, eye);
                let is_inside = eye.z < 0.0 && eye.z > -8.0 && eye.x < 4.0;
                let (mut shown, mut wrong) = (0, 0);
                for ((ray, point), color) in
                    seen(gpu, world).into_iter().zip(pixels(&world.linear_picture(gpu).unwrap()))
                {
                    let crossing = eye - ray * (eye.z / ray.z);
                    let is_in_opening = ray.z * eye.z < 0.0 && crossing.x.abs() < 0.5 && crossing.y.abs() < 1.0;
                    let shows = if is_inside { !is_in_opening } else { is_in_opening && eye.z > 0.0 };
                    let way =
                        if perspective == 0.0 { ray } else { point.unwrap_or_default() - Vec3::new(0.0, 0.6, -4.0) };
                    let expected = if shows { untilt * way.normalize() * 0.5 + 1.0 } else { Vec3::ZERO };
                    shown += usize::from(shows);
                    wrong += usize::from(!color.abs_diff_eq(expected, 0.03) || is_inside && !shows && point.is_some());
                }
                assert!(
                    wrong <= 8 && (shown > 50) == (is_inside || eye.z > 0.0),
                    "{wrong} wrong of {shown}, from {eye}"
                );
            }
        })
    });
}

#[test]
fn a_portal_to_a_scene_shows_what_a_camera_there_would_see() {
    let folder = tempfile::tempdir().unwrap();
    let (path, colors) = (folder.path().join("other.toml"), [[1, 0, 0], [0, 1, 0], [0, 0, 1]]);
    let signs = [[-2, 1, -4], [2, 1, -4], [0, -2, -4]].into_iter().zip(colors).enumerate();
    let signs: Vec<_> = signs.map(|(index, (at, color))| format!("models.sign{index}={{ shape.sphere.radius = 1, position = {at:?}, material = {{ unlit = true, color = {color:?} }} }}")).collect();
    let view = "camera={ position = [0, 0, 0.1], look_at = [0, 0, -1], fov = 80 }";
    std::fs::write(&path, format!("environment.intensity = 0\n{view}\n{}", signs.join("\n"))).unwrap();
    let door = format!("portals.door={{ scene = {path:?}, position = [0, -1, 0], perspective = 0, resolution = 128 }}");
    on_each_device(|gpu| {
        let direct = light_of(gpu, &scene(&[view, &signs[0], &signs[1], &signs[2]]));
        let differing = pixels(&light_of(gpu, &scene(&[view, &door])))
            .zip(pixels(&direct))
            .filter(|(a, b)| !a.abs_diff_eq(*b, 0.6))
            .count();
        assert!(pixels(&direct).filter(|own| own.max_element() > 0.5).count() > 150 && differing < 25, "{differing}");
    });
}
