use diptych::world::World;

use super::*;
use crate::support::{on_each_device, uniform_light};

/// A banner from y = -1 to 1, in water up to 0.
const BANNER: [&str; 3] = [
    "camera.height=2",
    "models.banner={ shape.box.size = [2, 2, 0.01], material = { shading = 'cloth', color = [1, 1, 1], roughness = 1, specular = 0, drying = 2 } }",
    "water.pond={ position = [0, 0, 0], size = [4, 4], cells = 8, spray = 0 }",
];

#[test]
fn cloth_darkens_where_it_was_under_water_and_then_dries() {
    on_each_device(|gpu| {
        let mut scene = scene(&BANNER);
        scene.environment = uniform_light(Vec3::ONE);
        let mut world = World::new(gpu, &scene).unwrap();
        world.step(gpu).and_then(|()| world.effects.remove_water(gpu, "pond")).unwrap();
        for (frame, wetness) in [(1, 1.0), (61, 0.5), (125, 0.0)] {
            let column = column(&world.seek(gpu, frame).and_then(|()| world.linear_picture(gpu)).unwrap(), 16);
            let (above, below) = (column[12], column[18]);
            assert!(
                (above - 1.0).abs() < 0.01 && (below - (1.0 - 0.55 * wetness)).abs() < 0.01,
                "{column:?} at {frame}"
            );
        }
    });
}

#[test]
fn wet_cloth_shines() {
    on_each_device(|gpu| {
        let mut world = World::new(
            gpu,
            &scene(
                &[&BANNER[..], &[WHITE_SUN, "sun.shadows=false", "models.banner.material.color=[0, 0, 0]"]].concat(),
            ),
        )
        .unwrap();
        world.step(gpu).and_then(|()| world.effects.remove_water(gpu, "pond")).unwrap();
        let column = column(&world.linear_picture(gpu).unwrap(), 16);
        assert!(column[8] == 0.0 && (column[24] - 0.16 * std::f32::consts::PI).abs() < 0.01, "{column:?}");
    });
}

#[test]
fn wetness_stays_with_the_limb_that_got_wet() {
    let wader = [
        "size=[96, 96]",
        "camera={ position = [0, 1, 4], look_at = [0, 1, 0], height = 2.2 }",
        "models.it={ shape.figure = {}, material = { shading = 'cloth', color = [1, 1, 1] }, play.up = { clip = 'wave', delay = 0.05 } }",
    ];
    on_each_device(|gpu| {
        // The hands hang in water up to 1 m, and then the right one is raised.
        let [wet, dry] = [1, -1].map(|level| {
            let mut scene = scene(
                &[&wader[..], &[&format!("water.pond={{ position = [0, {level}, 0], size = [4, 4], cells = 8 }}")]]
                    .concat(),
            );
            scene.environment = uniform_light(Vec3::ONE);
            let mut world = World::new(gpu, &scene).unwrap();
            world
                .step(gpu)
                .and_then(|()| world.effects.remove_water(gpu, "pond"))
                .and_then(|()| world.seek(gpu, 10))
                .unwrap();
            greens(&world.linear_picture(gpu).unwrap())
        });
        let darkened = |columns: std::ops::Range<usize>| {
            (0..30 * 96).filter(|at| columns.contains(&(at % 96)) && wet[*at] < 0.7 * dry[*at]).count()
        };
        assert!(darkened(0..40) > 10 && darkened(44..96) == 0, "{} and {}", darkened(0..40), darkened(44..96));
    });
}

#[test]
fn a_frayed_edge_is_partly_threads_and_partly_gaps() {
    let cloth = "models.it={ shape.plane.size = [1, 1], material = { color = [1, 1, 1], unlit = true, fray = 0.3 } }";
    on_each_device(|gpu| {
        let light = shot(gpu, &[&FROM_ABOVE, &[cloth]]);
        let [inside, near, far, beyond] = [90, 98, 104, 117]
            .map(|x| mean(&column(&light, x)[36..92].iter().map(|&own| f32::from(own > 0.0)).collect::<Vec<_>>()));
        assert!(inside == 1.0 && near > far && far > 0.0 && far < 0.7 && beyond == 0.0, "{near} {far}");
    });
}

#[test]
fn rain_wets_only_what_is_under_it() {
    let gpu = &mut crate::support::open(crate::support::DEVICES[0]);
    let [under, beside] = [0, 20].map(|x| {
        let rain = format!(
            "particles.rain={{ position = [{x}, -2, -0.1], size = [10, 4.5, 10], color = [0, 0, 0], scale = 0.01 }}"
        );
        let mut scene = scene(
            &[
                &FROM_ABOVE[..],
                &[BANNER[1], "models.banner.rotation=[90, 0, 0]", "models.banner.material.drying=99", &rain],
            ]
            .concat(),
        );
        scene.environment = uniform_light(Vec3::ONE);
        let mut world = World::new(gpu, &scene).unwrap();
        mean(&greens(&world.seek(gpu, 60).and_then(|()| world.linear_picture(gpu)).unwrap()))
    });
    // In a second, it adds half of a soaking, to a mean of 0.8 of the cloth.
    assert!((beside - 1.0).abs() < 0.01 && (under - (1.0 - 0.55 * 0.39)).abs() < 0.02, "{under} and {beside}");
}
