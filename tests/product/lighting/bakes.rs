//! Baked light as each backend draws it.

use diptych::conformance::{Limit, PictureDifference};
use diptych::glam::Vec3;
use diptych::world::{LoadedScene, SceneSource, World};

use super::baker::{bake, room};
use super::*;
use crate::support::*;

fn baked(text: &str, changes: &[&str]) -> LoadedScene {
    let base =
        "size = [64, 64]\nenvironment = { intensity = 0, resolution = 32 }\npost = { exposure = 0, antialias = false }";
    let source = changes
        .iter()
        .fold(SceneSource::new("test", &format!("{base}\n{text}"), ""), |source, own| source.set(own).unwrap());
    let mut scene = source.load().unwrap();
    assert_eq!(scene.use_bake(bake(&scene.level().unwrap())).unwrap(), None);
    scene
}

#[test]
fn a_static_light_looks_as_it_does_live_and_a_stationary_one_is_not_counted_twice() {
    let lamp = |mobility: &str| {
        format!("lights.a={{ position = [0.5, 3, 0], range = 9, color = '#ffc080', mobility = '{mobility}' }}")
    };
    let with = |mobility, more| {
        baked(
            "bake = { density = 6, samples = 8 }",
            &[FROM_ABOVE, GROUND, "models.ground.shape.plane.size=[9, 9]", &lamp(mobility), more],
        )
    };
    let live = scene(&[SIZE, FROM_ABOVE, GROUND, &lamp("dynamic")]);
    let all = [
        with("static", "shading=physical"),
        with("static", "shading=simple"),
        with("static", "models.ground.static=true"),
        with("stationary", "shading=physical"),
    ];
    on_each_device(|gpu| {
        let live = light_of(gpu, &live);
        for scene in &all {
            pixels(&light_of(gpu, scene)).zip(pixels(&live)).for_each(|(found, own)| assert_close(found, own, 0.025));
        }
    });
}

#[test]
fn in_a_room_that_glows_evenly_all_that_is_white_vanishes_whether_mapped_probed_or_a_mirror() {
    let walls = room("wall", Vec3::splat(10.0), "{ color = [0.5, 0.5, 0.5], glow = 1, specular = 0 }");
    let text = format!(
        "camera = {{ position = [0, 0, 4], look_at = [0, 0, 0] }}
        bake = {{ density = 1, samples = 256, bounces = 64, volumes.all = {{ position = [0, 0, 0], rotation = [0, 30, 0], size = [4, 4, 4], spacing = 2 }} }}
        models.ball = {{ shape.sphere.radius = 0.8, role = 'fighter', material = {{ color = '#ffffff', specular = 0 }} }}\n{walls}"
    );
    let mirror = "models.ball.material={ color = '#ffffff', metallic = 1, roughness = 0 }";
    let probed: &[&str] =
        &["models.ball.role=scenery", "models.ball.static=true", "models.ball.lighting.light_map=0", "shading=simple"];
    let all =
        [&[][..], probed, &[mirror], &[mirror, "bake.reflections.hall={ position = [0, 0, 0], size = [10, 10, 10] }"]]
            .map(|own| baked(&text, own));
    on_each_device(|gpu| {
        all.iter().for_each(|own| pixels(&light_of(gpu, own)).for_each(|found| assert_close(found, Vec3::ONE, 0.04)))
    });
}

#[test]
fn a_reflection_is_projected_onto_its_box_and_follows_the_light_of_its_pixel() {
    let text = format!(
        "camera = {{ position = [2, 0, 3], look_at = [2, -2, -0.5], fov = 4 }}
        bake = {{ density = 2, samples = 64, reflections.hall = {{ position = [0, 0, 0], size = [8, 4, 8], eye = [-2, 0, 1] }} }}
        models.sign = {{ shape.box.size = [1, 1, 0.02], position = [2, 0, -3.99], material = {{ color = '#ff0000', unlit = true }} }}\n{}",
        room("wall", Vec3::new(8.0, 4.0, 8.0), "{ color = '#ffffff', unlit = true }")
    );
    let floor = "models.wall0.material={ color = '#ffffff', metallic = 1, roughness = 0 }";
    let [aimed, beside] = ["camera.fov=4", "camera.look_at=[1, -2, -0.5]"].map(|own| baked(&text, &[floor, own]));
    let mut dimmed = beside.clone();
    std::sync::Arc::make_mut(dimmed.baked.as_mut().unwrap()).light_map.pixels.iter_mut().for_each(|own| *own *= 0.25);
    on_each_device(|gpu| {
        let [aimed, beside, dimmed] = [&aimed, &beside, &dimmed].map(|own| middle(&light_of(gpu, own)));
        assert_close(aimed, Vec3::X, 0.08);
        assert_close(beside, Vec3::ONE, 0.08);
        assert_close(dimmed, beside / 4.0, 0.02);
    });
}

#[test]
fn what_moves_fades_to_new_light_at_its_speed_snaps_at_a_cut_and_keeps_its_fade_in_a_saved_state() {
    let text = format!(
        "camera = {{ position = [0, 0, 1.9], look_at = [0, 0, 0] }}
        shots.cut = {{ time = 0.5, camera = {{ position = [0, 0, 1.8], look_at = [0, 0, 0] }} }}
        bake = {{ density = 1, samples = 8, fade = 0.25 }}
        models.ball = {{ shape.sphere.radius = 0.5, role = 'fighter', material = {{ color = '#ffffff', specular = 0 }} }}\n{}",
        room("wall", Vec3::splat(4.0), "{ color = '#ffffff', unlit = true }")
    );
    let scene = baked(&text, &[]);
    let mut dark = (*scene.baked.clone().unwrap()).clone();
    dark.grids[0].probes.iter_mut().for_each(|own| own.light = Default::default());
    on_each_device(|gpu| {
        let [mut world, mut twin] = [(); 2].map(|()| World::new(gpu, &scene).unwrap());
        (world.baked, twin.baked) = (Some(dark.clone().into()), Some(dark.clone().into()));
        world.seek(gpu, 15).unwrap();
        let saved = world.save(gpu).unwrap();
        twin.restore(gpu, &saved).unwrap();
        [&mut world, &mut twin]
            .into_iter()
            .for_each(|own| assert_close(middle(&own.linear_picture(gpu).unwrap()), Vec3::splat((-1f32).exp()), 0.02));
        let lights = [29, 30].map(|frame| {
            world.seek(gpu, frame).and_then(|()| world.linear_picture(gpu)).map(|own| middle(&own).x).unwrap()
        });
        assert!(lights[0] > 0.13 && lights[1] == 0.0, "{lights:?}");
    });
}

#[test]
fn each_static_copy_takes_its_own_probes_and_the_back_of_a_two_sided_wall_takes_those_behind_it() {
    let row = "bake = { density = 1, samples = 8, volumes.all = { position = [0, 1, 0], size = [8, 2, 2], spacing = 0.5 } }
        models.row = { shape.sphere.radius = 0.4, position = [-3, 1, 0], copies = { count = 3, step = [3, 0, 0] }, material.specular = 0, static = true }
        lights.red = { position = [-3, 3, 0], color = '#ff0000', range = 3, mobility = 'static' }
        lights.blue = { position = [3, 3, 0], color = '#0000ff', range = 3, mobility = 'static' }";
    let inside = "camera = { position = [0, 0, 1], look_at = [0, 0, 0] }
        bake = { density = 1, samples = 8 }
        models.room = { shape.box.size = [6, 6, 6], material.double_sided = true }
        lights.outside = { position = [0, 0, -5], color = '#ff0000', mobility = 'static' }
        lights.inside = { position = [0.2, 0.1, 0], color = '#0000ff', mobility = 'static' }";
    let [row, inside] = [baked(row, &[FROM_ABOVE]), baked(inside, &[])];
    on_each_device(|gpu| {
        let light = light_of(gpu, &row);
        let [left, between, right] = [-3.0, 0.0, 3.0].map(|x| at(&light, x, 0.0));
        assert!(
            left.x > 0.1 && right.z > 0.1 && left.z + right.x + between.max_element() < 0.01,
            "{left} {between} {right}"
        );
        let wall = middle(&light_of(gpu, &inside));
        assert!(wall.z > 0.1 && wall.x < 1e-3, "{wall}");
    });
}

#[test]
fn every_kind_of_light_and_shadow_goes_with_every_kind_of_surface_and_the_backends_agree() {
    let text = "camera = { position = [0, 2, 4], look_at = [0, 0.6, 0] }
        sun = { illuminance = 2, shadow_size = 128, shadow_distance = 10, cascades = {}, function = { size = 4 } }
        lighting = { method = 'prepass', picture_size = 16, atlas_size = 256 }
        capsule_shadows = {}
        bake = { density = 1, samples = 8, reflections.all = {} }
        floor = {}
        water.pond = { position = [0, 0.2, 0], size = [2, 2], cells = 16 }
        lights.spot = { kind = 'spot', shadow_size = 64, standard = true, function.kind = 'caustics' }
        lights.point = { position = [1, 1, 1], shadow_size = 32 }
        models.ghost = { shape.figure = {}, material.opacity = 0.5 }
        models.crate = { shape.box = {}, position = [-1, 0.5, 0], material.double_sided = true }";
    for shading in ["shading=physical", "shading=simple"] {
        let scene = baked(text, &[shading]);
        let pictures = DEVICES.map(|own| {
            let gpu = &mut open(own);
            World::new(gpu, &scene).unwrap().picture(gpu).unwrap()
        });
        assert!(
            pictures.iter().all(|own| PictureDifference::between(own, &pictures[2], Limit::NATIVE).is_within_limit()),
            "{shading}"
        );
    }
}

#[test]
fn the_built_in_bake_is_fresh_in_every_scenario() {
    let source = SceneSource::find("atrium").unwrap();
    assert_eq!(source.scenarios().unwrap(), ["day", "night"]);
    for name in ["day", "night"] {
        let scene = source.in_scenario(name).unwrap().load().unwrap();
        assert!(scene.warnings.is_empty() && scene.baked.is_some(), "{:?}", scene.warnings);
        assert_eq!(
            scene.lights_at_start().unwrap().iter().filter(|own| own.mobility == Default::default()).count(),
            500
        );
    }
}
