//! Baked light as each backend draws it.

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
    dark.grids[0].probes.fill(Default::default());
    on_each_device(|gpu| {
        let [mut world, mut twin] = [(); 2].map(|()| World::new(gpu, &scene).unwrap());
        (world.baked, twin.baked) = (Some(dark.clone().into()), Some(dark.clone().into()));
        world.seek(gpu, 15).unwrap();
        let saved = world.save(gpu).unwrap();
        twin.restore(gpu, &saved).unwrap();
        [&mut world, &mut twin]
            .into_iter()
            .for_each(|own| assert_close(middle(&own.light(gpu).unwrap()), Vec3::splat((-1f32).exp()), 0.02));
        let lights = [29, 30]
            .map(|frame| world.seek(gpu, frame).and_then(|()| world.light(gpu)).map(|own| middle(&own).x).unwrap());
        assert!(lights[0] > 0.13 && lights[1] == 0.0, "{lights:?}");
    });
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
