//! Leaves, sway, sinking, stand-ins and impostors; and grass that is trodden and that follows.

use std::f32::consts::PI;

use diptych::assets::{Field, Material, Model};
use diptych::glam::{Vec3, Vec3Swizzles, Vec4};
use diptych::renderer::Culling;

use super::*;
use crate::support::*;

const TREE: &str = "models.tree={ shape.tree.species = 'beech', static = true, plant = {} }";
const DAY: [&str; 4] = [
    "environment.intensity=1",
    "environment.background=transparent",
    "sun={ azimuth = 60, elevation = 35, shadow_size = 512, shadow_distance = 200 }",
    "size=[128, 128]",
];

#[test]
fn a_leaf_passes_its_share_of_the_light_behind_it() {
    let leaf = Material {
        base_color: Vec4::new(0.2, 0.8, 0.1, 1.0),
        specular: 0.0,
        translucency: 0.4,
        double_sided: true,
        ..Material::default()
    };
    on_each_device(|gpu| {
        for shadows in ["shadow_size = 256", "shadow_size = 256, cascades = {}"] {
            for (azimuth, share) in [(0, 0.6), (180, 0.4)] {
                let sun = format!(
                    "sun={{ azimuth = {azimuth}, elevation = 30, illuminance = 2, color = [1, 1, 1], {shadows} }}"
                );
                let found =
                    middle(&light_of(gpu, &with_model(scene(&[&sun]), Model::single(square(1.0), leaf.clone()))));
                assert_close(found, leaf.base_color.truncate() * (2.0 * share * 30f32.to_radians().cos() / PI), 0.03);
            }
        }
    });
}

/// The covered pixels, and their mean light.
fn cover(light: &Field) -> (f32, Vec3) {
    let sum: Vec4 = light.values.chunks(4).map(Vec4::from_slice).sum();
    (sum.w, sum.truncate() / sum.w)
}

#[test]
fn an_impostor_covers_what_its_tree_does_and_is_lit_like_it() {
    let (gpu, mut found) = (&mut open(DEVICES[0]), Vec::new());
    for species in ["beech", "spruce"] {
        let tree = format!(
            "models.tree={{ shape.tree.species = '{species}', static = true, rotation = [0, 37, 0], plant = {{}} }}"
        );
        let scene = scene(
            &[
                &DAY[..],
                &[&tree, "size=[160, 160]", "camera={ position = [0, 7, 110], look_at = [0, 7, 0], fov = 10 }"],
            ]
            .concat(),
        );
        let materials = &scene.actors.get(scene.actors.find("tree").unwrap()).unwrap().model().materials;
        let growth = materials[0].growth.unwrap();
        let span = (2.0 * growth.radius).max(growth.heights[1] - growth.heights[0]) / 0.94;
        with_world(gpu, &scene, |gpu, world| {
            // Where they switch: a texel spans a pixel.
            world.camera.fov = 2.0 * (span / 2.0 * 160.0 / 128.0 / 110.0).atan().to_degrees();
            for degrees in [0.0f32, 60.0, 150.0, 240.0] {
                world.camera.position =
                    Vec3::new(110.0 * degrees.to_radians().sin(), 9.0, 110.0 * degrees.to_radians().cos());
                let [full, card] = [0.0, 100.0].map(|error| {
                    world.detail.error = error;
                    world.linear_picture(gpu).unwrap()
                });
                let (whole, flat) = (cover(&full), cover(&card));
                let shared =
                    full.values.chunks(4).zip(card.values.chunks(4)).map(|(a, b)| a[3] * b[3]).sum::<f32>() / whole.0;
                println!(
                    "{species} from {degrees}°: cover {:.3}, shared {shared:.3}, light {:.3}",
                    flat.0 / whole.0,
                    flat.1.y / whole.1.y
                );
                assert!(full != card);
                found.push((flat, whole, shared));
            }
        });
    }
    for (flat, whole, shared) in found {
        assert!((flat.0 / whole.0 - 1.0).abs() < 0.1 && shared > 0.85);
        assert_close(flat.1, whole.1, 0.12);
    }
}

#[test]
fn a_plant_sways_within_the_arcade_s_limits() {
    let gpu = &mut open_under(DEVICES[0], "arcade");
    let view = "camera={ position = [0, 7, 30], look_at = [0, 7, 0] }";
    let [calm, windy] = [0, 20].map(|speed| {
        let wind = format!("wind={{ velocity = [{speed}, 0, 0], simulate = false }}");
        light_of(gpu, &scene(&[&DAY[..], &[TREE, view, &wind, "geometry.bricks=[8, 8, 8]"]].concat()))
    });
    assert!(cover(&calm).0 > 500.0 && calm != windy);
}

#[test]
fn a_plant_leans_with_the_wind_where_it_stands_and_its_foot_stays() {
    let pole = "models.pole={ shape.lathe.profile = [[0.1, 0], [0.1, 1], [0.1, 2], [0.1, 3], [0.1, 4]], plant = { impostor = false, sway = 2 } }";
    let jet = "wind.emitters.jet={ position = [0, 3, 0], radius = 8, speed = 20 }";
    let view = [
        "size=[128, 64]",
        "camera={ position = [0, 2, 20], look_at = [0, 2, 0], fov = 14 }",
        "geometry.bricks=[12, 8, 12]",
    ];
    on_each_device(|gpu| {
        let mut lean = |changes: &[&str]| {
            let points = with_world(gpu, &scene(&[&view[..], &[pole], changes].concat()), |gpu, world| {
                world.seek(gpu, 10).unwrap();
                seen(gpu, world)
            });
            [0.0..0.3, 3.4..4.0].map(|heights| {
                mean(points.iter().filter_map(|own| own.1).filter(|own| heights.contains(&own.y)).map(|own| own.x))
            })
        };
        let wind = |speed: i32| format!("wind={{ velocity = [{speed}, 0, 0], gusts = 0, cells = [32, 16, 32] }}");
        let [calm, east, west] = [0, 20, -20].map(|own| lean(&[&wind(own)]));
        let (blown, painted) =
            (lean(&[&wind(0), jet]), lean(&[&wind(20), "models.pole.plant.weight=color", "models.pole.static=true"]));
        assert!(
            calm[1].abs() < 0.02 && east[1] > 0.08 && west[1] < -0.08 && blown[1] > 0.08,
            "{calm:?} {east:?} {west:?} {blown:?}"
        );
        assert!(
            east[0].abs() < 0.02 && painted[0] > 0.08,
            "only white vertices move at the foot: {east:?} {painted:?}"
        );
    });
}

#[test]
fn a_plant_sinks_before_it_is_dropped() {
    let scene =
        scene(&[TREE, "models.tree.plant={ distance = 60, impostor = false }", "size=[96, 96]", "camera.fov=20"]);
    on_each_device(|gpu| {
        with_world(gpu, &scene, |gpu, world| {
            let tops = (40..64).map(|away| {
                (world.camera.position, world.camera.look_at) = (Vec3::new(0.0, 6.0, away as f32), Vec3::Y * 6.0);
                seen(gpu, world).iter().filter_map(|own| own.1).map(|own| own.y).fold(0.0, f32::max)
            });
            let tops: Vec<_> = tops.collect();
            assert!(
                tops[0] > 10.0
                    && tops[20] == 0.0
                    && tops.windows(2).all(|own| (-0.5..1.8).contains(&(own[0] - own[1]))),
                "{tops:?}"
            );
        })
    });
}

#[test]
fn stand_ins_cast_much_the_same_shadow_with_far_fewer_triangles() {
    let view = "camera={ position = [-12, 40, -7], look_at = [-12, 0, -7.1], fov = 32 }";
    let gpu = &mut open(DEVICES[2]);
    let [full, fifth, card] = ["full", "fifth", "card"].map(|kind| {
        let changes = [
            "models.floor.shape.plane.size=[99, 99]",
            "environment.intensity=0",
            "sun.illuminance=3",
            "detail.error=0",
        ];
        let scene = scene(&[&DAY[..], &changes, &[TREE, &format!("models.tree.plant.shadow={kind}"), view]].concat());
        with_world(gpu, &scene, |gpu, world| {
            let points = seen(gpu, world);
            gpu.set_surveying(true);
            let (light, survey) = (world.linear_picture(gpu).unwrap(), gpu.take_survey());
            gpu.end_surveys();
            let batches = survey.passes.iter().filter(|own| own.name == "shadow.map").flat_map(|own| &own.batches);
            let floor = points.iter().zip(pixels(&light)).filter(|own| own.0.1.unwrap().y < 0.01).map(|own| own.1.x);
            (
                batches.flat_map(|own| &own.calls).map(|own| own.primitives).sum::<u64>(),
                floor.map(|own| 1.0 - own / pixel(&light, 0, 0).x).sum::<f32>(),
            )
        })
    });
    println!("triangles and shaded pixels: {full:?}, {fifth:?}, {card:?}");
    assert!(5 * fifth.0 <= full.0 && card.0 == 2 && full.1 > 1500.0);
    assert!([fifth, card].iter().all(|own| (own.1 / full.1 - 1.0).abs() < 0.25));
}

#[test]
fn culling_changes_no_pixel_of_a_windy_forest() {
    let forest = "models.tree={ shape.tree = {}, plant.sway = 5, scale = 0.4, scatter = { count = 300, align = 1 } }";
    let wind = ["wind={ velocity = [30, 0, 5], simulate = false }", "geometry.bricks=[8, 8, 8]"];
    let scene = scene(
        &[&DAY[..], &wind, &[HILLS, forest, "camera={ position = [0, 14, 30], look_at = [0, 4, 0], fov = 40 }"]]
            .concat(),
    );
    on_each_device(|gpu| {
        with_world(gpu, &scene, |gpu, world| {
            let culled = world.picture(gpu).unwrap();
            world.culling = Culling::OFF;
            assert!(culled == world.picture(gpu).unwrap());
        })
    });
}

#[test]
fn eight_bodies_flatten_grass_far_from_its_start_and_it_recovers() {
    let balls = "models.balls={ shape.sphere.radius = 0.4, grounded = true, position = [60, 0.4, 50], role = 'fighter', copies = { count = 8, step = [1.5, 0, 0] } }";
    let grass = "grass={ follow = true, size = [30, 30], height = 0.8, density = 400, detail = 30, recovery = 0.5 }";
    let view = "camera={ position = [65, 26, 50.1], look_at = [65, 0, 50], fov = 40 }";
    let scene = scene(&[
        HILLS,
        "terrains.land.noise.feature=200",
        balls,
        grass,
        view,
        "focus='balls'",
        "size=[256, 64]",
        "camera.fov=8",
    ]);
    on_each_device(|gpu| {
        with_world(gpu, &scene, |gpu, world| {
            let ids: Vec<_> = world.actors.iter().map(|own| own.0).collect();
            world.seek(gpu, 2).unwrap();
            ids.iter().for_each(|&own| world.actors.get_mut(own).unwrap().is_hidden = true);
            let mut heights = |frame| {
                world.seek(gpu, frame).unwrap();
                let points: Vec<_> = seen(gpu, world).into_iter().filter_map(|own| own.1).collect();
                let near = |x: f32| points.iter().filter(move |own| own.xz().distance([x, 50.0].into()) < 0.25);
                Vec::from_iter((0..8).map(|ball| {
                    mean(near(60.0 + 1.5 * ball as f32).map(|own| own.y - scene.actors.ground(own.xz()).unwrap().0))
                }))
            };
            let (pressed, recovered) = (heights(2), heights(40));
            assert!(
                pressed.iter().zip(&recovered).all(|(low, high)| *high > 0.1 && *low < 0.3 * high),
                "{pressed:?} then {recovered:?}"
            );
        })
    });
}

#[test]
fn grass_that_follows_keeps_each_blade_where_it_was() {
    let grass = "grass={ follow = true, size = [60, 60], density = 20, trample = 0 }";
    let marker = "models.marker={ shape.box.size = [0.1, 0.1, 0.1], position = [0, 60, 0], velocity = [-50, 0, 31] }";
    let scene = scene(&[
        HILLS,
        grass,
        marker,
        "focus='marker'",
        "size=[96, 96]",
        "camera={ position = [0, 14, 5], look_at = [0, 0, 0] }",
    ]);
    on_each_device(|gpu| {
        with_world(gpu, &scene, |gpu, world| {
            let before = seen(gpu, world);
            world.seek(gpu, 15).unwrap();
            let moved = seen(gpu, world)
                .iter()
                .zip(&before)
                .filter(|(a, b)| a.1.unwrap().distance(b.1.unwrap()) > 0.01)
                .count();
            let blades = before
                .iter()
                .filter_map(|own| own.1)
                .filter(|own| own.y > scene.actors.ground(own.xz()).unwrap().0 + 0.05)
                .count();
            assert!(
                world.effects.grass.as_ref().unwrap().grid().0.x < -40.0 && blades > 200 && moved < blades / 50,
                "{moved} of {blades}"
            );
        })
    });
}
