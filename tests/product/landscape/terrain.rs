//! A terrain's shape, and all that stands on it.

use diptych::assets::{Bounds, Field};
use diptych::glam::{Vec2, Vec3, Vec3Swizzles};
use diptych::sims::collision::{Collider, CollisionWorld, Filter, Shape};

use super::*;
use crate::support::*;

#[test]
fn queries_match_the_drawn_surface_within_a_centimetre() {
    let scene = scene(&[HILLS, "size=[160, 120]", "camera={ position = [3, 22, 20], look_at = [0, 0, 0], fov = 50 }"]);
    on_each_device(|gpu| {
        let points = with_world(gpu, &scene, seen).into_iter().filter_map(|own| own.1);
        let near = points.filter(|own| own.distance(scene.camera.position) < 70.0);
        let errors: Vec<_> = near.map(|own| (scene.actors.ground(own.xz()).unwrap().0 - own.y).abs()).collect();
        let worst = errors.iter().copied().fold(0.0, f32::max);
        println!("{} points, the worst off by {worst} m", errors.len());
        assert!(errors.len() > 15_000 && worst < 0.01);
    });
}

#[test]
fn no_ray_slips_between_levels_and_far_tiles_are_coarser() {
    let rough = "terrains.land={ size = [1500, 14, 1100], points = 1400, detail = 80, noise = { feature = 9, roughness = 1 }, layers.plain = {} }";
    let scene = scene(&[rough, "size=[400, 300]", "camera.fov=14"]);
    on_each_device(|gpu| {
        with_world(gpu, &scene, |gpu, world| {
            for turn in 0..6 {
                let ahead = Vec2::from_angle(turn as f32 * 1.1) * 150.0;
                world.camera.position = Vec3::new(7.3 * turn as f32, 34.0, -3.1 * turn as f32);
                world.camera.look_at = Vec3::new(ahead.x, 4.0, ahead.y) + world.camera.position.with_y(0.0);
                let points: Vec<_> = seen(gpu, world).into_iter().map(|own| own.1.expect("a crack")).collect();
                let error = |own: &Vec3| (scene.actors.ground(own.xz()).unwrap().0 - own.y).abs();
                assert!(mean(points[..400].iter().map(error)) > 0.1, "the top row must show coarse levels");
            }
        })
    });
}

#[test]
fn holes_and_patches_are_gone_from_the_picture_and_from_queries_alike() {
    let folder = tempfile::tempdir().unwrap();
    let mask = folder.path().join("holes.png");
    image::GrayImage::from_fn(100, 100, |x, y| {
        image::Luma([255 * u8::from((44..47).contains(&x) && (48..53).contains(&y))])
    })
    .save(&mask)
    .unwrap();
    let (holes, patch) = (
        format!("terrains.land.holes={mask:?}"),
        "terrains.land.patches.pit={ position = [5, 0], size = [4, 9], turn = 30 }",
    );
    let scene = scene(&[
        PLAIN,
        &holes,
        patch,
        "size=[96, 96]",
        "camera={ position = [0.1, 50, 0.3], look_at = [0, 0, 0], up = [0, 0, -1], fov = 35 }",
    ]);
    on_each_device(|gpu| {
        with_world(gpu, &scene, |gpu, world| {
            let missing = [false, true, false].map(|removed| {
                world.actors.terrains.get_mut("land").unwrap().set_removed("pit", removed).unwrap();
                let all = seen(gpu, world);
                let under = |ray: &Vec3| world.actors.ground((world.camera.position - ray * (50.0 / ray.y)).xz());
                assert!(all.iter().filter(|(ray, point)| under(ray).is_some() != point.is_some()).count() < 4);
                all.iter().filter(|own| own.1.is_none()).count()
            });
            assert!(missing[0] > 400 && missing[1] > missing[0] + 250 && missing[2] == missing[0], "{missing:?}");
        })
    });
}

#[test]
fn png_and_exr_maps_keep_every_bit_of_their_heights() {
    let (folder, value) = (tempfile::tempdir().unwrap(), |x: u32, y: u32| (40_000 + 3 * x + 101 * y) as u16);
    let [png, exr] = ["map.png", "map.exr"].map(|own| folder.path().join(own));
    image::ImageBuffer::from_fn(9, 5, |x, y| image::Luma([value(x, y)])).save(&png).unwrap();
    let values = (0..45).flat_map(|own| [f32::from(value(own % 9, own / 9)) / 65_535.0; 3]).collect();
    Field { shape: vec![5, 9, 3], values }.save_exr(&exr).unwrap();
    for path in [png, exr] {
        let scene = scene(&[&format!(
            "terrains.land={{ map = {path:?}, size = [8, 655.35, 4], position = [4, -400, 2], layers.plain = {{}} }}"
        )]);
        let found = scene.actors.ground(Vec2::new(7.0, 3.0)).unwrap().0;
        assert!((found - 3.24).abs() < 1e-3, "{found} from {path:?}");
    }
}

#[test]
fn the_collision_world_geometry_cloth_and_grounded_models_meet_it() {
    let flag = "models.mast={ shape.box.size = [0.05, 1, 0.05], position = [0, 1.5, 0], grounded = true, role = 'fighter', garments.flag = {} }";
    let loose = "keys.models.mast.cloth.flag.attached=[{ time = 0, value = 1 }, { time = 0.1, value = 0 }]";
    let stones = "debris.stones={ count = 20, position = [0, 10, 0], size = [4, 1, 4] }";
    let scene = scene(&[
        HILLS,
        "terrains.land.noise.feature=150",
        flag,
        loose,
        stones,
        "geometry={ bricks = [8, 12, 8], focus = [0, 5, 0] }",
    ]);
    let ground = |own: Vec3| scene.actors.ground(own.xz()).unwrap().0;
    let mut colliders = CollisionWorld::default();
    let shape =
        Shape::of_terrain(&scene.actors.terrains["land"], Bounds::centered(Vec3::ZERO, Vec3::splat(40.0))).unwrap();
    colliders.add(Collider::new(shape, Vec3::ZERO)).unwrap();
    let hit = colliders
        .cast_ray(Vec3::new(-9.0, 20.0, 3.0), Vec3::new(11.3, -30.0, 2.0), &Filter::default())
        .unwrap()
        .unwrap()
        .point;
    assert!((hit.y - ground(hit)).abs() < 1e-3);

    with_world(&mut open(DEVICES[0]), &scene, |gpu, world| {
        let mast = world.actors.find("mast").unwrap();
        assert!((world.actors.bone(mast, "mesh").unwrap().translation.y - 1.5 - ground(Vec3::ZERO)).abs() < 1e-4);
        world.seek(gpu, 240).unwrap();
        for name in ["debris.stones.position", "cloth.positions"] {
            let field = world.effects.field(gpu, name).unwrap();
            let heights: Vec<_> =
                field.values.chunks(field.shape[1]).map(Vec3::from_slice).map(|own| own.y - ground(own)).collect();
            assert!(heights.len() >= 20 && heights.iter().all(|own| (-0.05..0.4).contains(own)), "{name}: {heights:?}");
        }
    });
}

#[test]
fn it_gives_the_sea_a_shore_and_the_wind_something_to_flow_over() {
    let hills = [HILLS, "terrains.land.position=[0, -4, 0]"];
    let gpu = &mut open(DEVICES[0]);
    let shores = ["[]", "['land']"].map(|islands| {
        let scene =
            scene(&[&hills[..], &[&format!("ocean={{ cells = 32, grid = 32, islands = {islands} }}")]].concat());
        with_world(gpu, &scene, |_, world| world.effects.ocean.as_ref().unwrap().shores().len())
    });
    assert!(shores[0] == 0 && shores[1] > 0);

    let windy = scene(
        &[
            &hills[..],
            &["wind={ cells = [32, 16, 32], gusts = 0 }", "geometry={ bricks = [12, 8, 12], preload = true }"],
        ]
        .concat(),
    );
    with_world(gpu, &windy, |gpu, world| {
        world.seek(gpu, 30).unwrap();
        let slopes = (0..400)
            .map(|own| Vec2::new((own % 20) as f32, (own / 20) as f32) - 10.0)
            .map(|at| (at, world.actors.ground(at).unwrap()));
        let (points, rises): (Vec<_>, Vec<_>) =
            slopes.map(|(at, (height, normal))| (Vec3::new(at.x, height + 1.2, at.y), -normal.x)).unzip();
        let winds = world
            .effects
            .wind
            .as_mut()
            .unwrap()
            .sample(gpu, world.effects.geometry.as_ref().unwrap(), &points)
            .unwrap();
        let climb = mean(winds.iter().zip(&rises).map(|(wind, rise)| wind.velocity.y * rise))
            / mean(rises.iter().map(|own| own * own));
        assert!(climb > 1.0, "a wind of 6 m/s climbs a slope of 1 at {climb} m/s");
    });
}

#[test]
fn mistakes_are_refused_with_their_cause() {
    for (change, cause) in [
        ("terrains.land.map='missing.png'", "noise"),
        ("terrains.land.layers.plain.texture='missing.png'", "missing.png"),
        ("terrains.land.layers.plain.rule.slopes=[40, 10]", "must rise"),
        ("terrains.land.points=100000", "8193"),
        ("models.bush={ shape.bush = {}, scatter.layer = 'plian' }", "plain"),
        ("models.bush={ shape.bush = {}, scatter = { count = 5, rule.heights = [50, 60] } }", "only 0"),
        ("models.bush={ shape.bush = {}, scatter.density = 9000 }", "limit"),
        ("models.sheet={ shape.plane = {}, carve = 'open' }", "closed"),
        ("models.sheet={ shape.plane = {}, plant = {} }", "above its origin"),
        ("portals.door.scene='portal'", "portal to a scene itself"),
        ("focus='nobody'", "focus"),
    ] {
        let problem = source(&[HILLS, change]).load().map(drop).unwrap_err().to_string();
        assert!(problem.contains(cause), "{change}: {problem}");
    }
}
