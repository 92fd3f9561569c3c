//! The path tracer against closed forms and against Cycles. No device is needed.

use std::f32::consts::PI;

use diptych::bake::{Baker, Shard};
use diptych::glam::{UVec2, Vec2, Vec3};
use diptych::renderer::{Bake, BakeInput, BakedLight, Skylight};
use diptych::world::SceneSource;

/// Some scene's text under an even sky.
pub fn level(text: &str, sky: f32) -> BakeInput {
    let text = format!("environment.resolution = 32\n{text}");
    BakeInput {
        sky: Skylight::even(Vec3::splat(sky)),
        ..SceneSource::new("level", &text, "").levels().unwrap().remove(0).1
    }
}

pub fn bake(level: &BakeInput) -> Bake {
    Baker::new(&[(String::new(), level.clone())]).unwrap().bake()
}

/// The inside of a box about the origin, as six planes.
pub fn room(name: &str, size: Vec3, material: &str) -> String {
    let walls = [
        (Vec3::NEG_Y, [0, 0, 0], [size.x, size.z]),
        (Vec3::Y, [180, 0, 0], [size.x, size.z]),
        (Vec3::NEG_Z, [90, 0, 0], [size.x, size.y]),
        (Vec3::Z, [-90, 0, 0], [size.x, size.y]),
        (Vec3::NEG_X, [0, 0, -90], [size.y, size.z]),
        (Vec3::X, [0, 0, 90], [size.y, size.z]),
    ];
    let wall = |(index, (side, turn, own)): (usize, &(Vec3, [i32; 3], [f32; 2]))| {
        let at = *side * size / 2.0;
        format!(
            "models.{name}{index} = {{ shape.plane.size = {own:?}, position = {at}, rotation = {turn:?}, shadow = true, material = {material} }}\n"
        )
    };
    walls.iter().enumerate().map(wall).collect()
}

/// What the light map gives each point of a grid on each triangle of a model, as a shader filters it.
fn samples(level: &BakeInput, bake: &Bake, name: &str) -> Vec<(Vec3, Vec3, Vec3)> {
    const STEPS: u32 = 24;
    let scenery = level.scenery.iter().find(|own| own.name == name).unwrap();
    let (model, BakedLight { light_map, .. }) = (bake.unwrapped(scenery).unwrap(), bake.scenario("").unwrap());
    let mut all = Vec::new();
    for part in model.parts() {
        for corners in part.primitive.indices.chunks(3) {
            let ([a, b, c], place) =
                ([0, 1, 2].map(|own| part.primitive.vertices[corners[own] as usize]), scenery.nodes[part.node]);
            for step in (0..STEPS * STEPS)
                .map(|own| UVec2::new(own % STEPS, own / STEPS))
                .filter(|own| own.element_sum() < STEPS)
            {
                let Vec2 { x, y } = (step.as_vec2() + 1.0 / 3.0) / STEPS as f32;
                let at = a.light_uv + (b.light_uv - a.light_uv) * x + (c.light_uv - a.light_uv) * y - 0.5;
                let row =
                    |y: u32| light_map.pixel(at.x as u32, y).lerp(light_map.pixel(at.x as u32 + 1, y), at.x.fract());
                let position =
                    place.transform_point3(a.position + (b.position - a.position) * x + (c.position - a.position) * y);
                all.push((
                    position,
                    place.transform_vector3(a.normal),
                    row(at.y as u32).lerp(row(at.y as u32 + 1), at.y.fract()),
                ));
            }
        }
    }
    all
}

fn mean(all: impl Iterator<Item = Vec3>) -> Vec3 {
    let (sum, count) = all.fold((Vec3::ZERO, 0.0), |(sum, count), own| (sum + own, count + 1.0));
    sum / count
}

#[test]
fn white_things_vanish_in_a_white_furnace() {
    let text = "bake = { density = 4, samples = 64, bounces = 64 }
        models.floor = { shape.box.size = [3, 0.2, 3], material.color = '#ffffff' }
        models.wall = { shape.box.size = [0.4, 2, 2], position = [0, 1.3, 0], material.color = '#ffffff' }
        models.roof = { shape.box.size = [3, 0.2, 3], position = [0, 2.6, 0], material.color = '#ffffff' }";
    let level = level(text, 2.0);
    let bake = bake(&level);
    let texels = ["floor", "wall", "roof"].into_iter().flat_map(|name| samples(&level, &bake, name)).map(|own| own.2);
    let probes = bake
        .scenario("")
        .unwrap()
        .grids
        .remove(0)
        .probes
        .into_iter()
        .flat_map(|own| Vec3::AXES.map(|way| own.light.at(way)));
    let worst = texels.chain(probes).map(|own| (own / 2.0 - 1.0).abs().max_element()).fold(0.0, f32::max);
    assert!(worst < 0.02, "{worst}");
}

#[test]
fn a_closed_room_that_glows_sums_its_bounces() {
    for (bounces, expected) in [(0, 0.5), (2, 0.875), (64, 1.0)] {
        let walls = room("wall", Vec3::splat(2.0), "{ color = [0.5, 0.5, 0.5], glow = 1 }");
        let level = level(&format!("bake = {{ density = 4, samples = 256, bounces = {bounces} }}\n{walls}"), 100.0);
        let all = samples(&level, &bake(&level), "wall2");
        assert!(all.iter().all(|own| (own.2.x / expected - 1.0).abs() < 0.04), "{bounces}");
        assert!((mean(all.iter().map(|own| own.2)).x / expected - 1.0).abs() < 0.01, "{bounces}");
    }
}

#[test]
fn a_glowing_rectangle_gives_its_form_factor() {
    let text = "bake = { density = 12, samples = 2048 }
        models.floor = { shape.plane.size = [3, 3], material.color = '#000000' }
        models.lamp = { shape.plane.size = [2, 1], position = [0, 1, 0], rotation = [180, 0, 0], material = { color = '#ffffff', unlit = true } }";
    // From a point to a parallel rectangle with one corner a metre over it.
    let corner = |x: f32, z: f32| {
        let part = |a: f32, b: f32| a / a.hypot(1.0) * (b / a.hypot(1.0)).atan();
        (part(x, z) + part(z, x)) / (2.0 * PI)
    };
    let level = level(text, 0.0);
    for (Vec3 { x, z, .. }, _, found) in
        samples(&level, &bake(&level), "floor").into_iter().filter(|own| own.0.abs().max_element() < 1.4)
    {
        let expected =
            corner(1.0 - x, 0.5 - z) + corner(1.0 + x, 0.5 - z) + corner(1.0 - x, 0.5 + z) + corner(1.0 + x, 0.5 + z);
        assert!((found.x / expected - 1.0).abs() < 0.02, "at {x}, {z}: {found} is not {expected}");
    }
}

#[test]
fn a_cornell_box_has_the_light_that_cycles_gives_it() {
    #[derive(serde::Deserialize)]
    struct Patch {
        model: String,
        normal: Vec3,
        light: Vec3,
    }
    let level = level(include_str!("../../../benches/cycles/cornell.toml"), 0.0);
    let (bake, patches) = (
        bake(&level),
        serde_json::from_str::<Vec<Patch>>(include_str!("../../../benches/cycles/cornell.json")).unwrap(),
    );
    assert!(patches.len() >= 12);
    for Patch { model, normal, light } in patches {
        let is_open = |at: Vec3| !["floor", "ceiling"].contains(&&*model) || at.x.abs().max(at.z.abs()) > 0.85;
        let all = samples(&level, &bake, &model).into_iter().filter(|own| own.1.dot(normal) > 0.99 && is_open(own.0));
        let found = mean(all.map(|own| own.2));
        assert!((found / light - 1.0).abs().max_element() < 0.05, "{model} toward {normal}: {found} is not {light}");
    }
}

#[test]
fn no_light_leaks_through_a_wall_and_no_probe_near_one_is_black() {
    for thickness in [0.02, 0.3, 0.7] {
        let text = format!(
            "bake = {{ density = 4, samples = 32, volumes.all = {{ position = [0.3, 0, 0], size = [5, 2, 2], spacing = 0.5 }} }}
            lights.lamp = {{ position = [1.5, 0.5, 0], mobility = 'static' }}
            models.wall = {{ shape.box.size = [{thickness}, 3, 3], position = [0.07, 0, 0] }}\n{}",
            room("room", Vec3::new(6.0, 2.0, 2.0), "{ color = '#c0c0c0' }")
        );
        let level = level(&text, 1.0);
        let bake = bake(&level);
        let (floor, baked) = (samples(&level, &bake, "room0"), bake.scenario("").unwrap());
        let lit = mean(floor.iter().filter(|own| own.0.x > 1.0).map(|own| own.2)).x;
        assert!(
            lit > 0.5 && floor.iter().filter(|own| own.0.x < 0.07 - thickness / 2.0).all(|own| own.2.x < 1e-3 * lit),
            "{thickness}"
        );
        assert!(
            baked.grids[0].probes.iter().skip(5).step_by(10).all(|own| own.light.0[0].x > 0.1 * lit),
            "{thickness}"
        );
        assert!(baked.probe(Vec3::X * (0.12 + thickness / 2.0)).at(Vec3::X).x > 0.5 * lit, "{thickness}");
        assert!(baked.probe(Vec3::X * (0.02 - thickness / 2.0)).at(Vec3::X).x < 1e-3 * lit, "{thickness}");
    }
}

#[test]
fn a_ball_has_no_seam_where_its_charts_meet() {
    let level = level(
        "bake = { density = 10, samples = 16 }\nlights.a = { position = [2, 3, 1], mobility = 'static' }\nmodels.ball.shape.sphere.radius = 1",
        0.1,
    );
    let bake = bake(&level);
    let (model, map) = (bake.unwrapped(&level.scenery[0]).unwrap(), bake.scenario("").unwrap().light_map);
    let brightest = map.pixels.iter().fold(0.0, |most, own| own.x.max(most));
    let mut known = std::collections::HashMap::new();
    // Faces with no area, as at the poles, lie in the corner.
    let gaps = model.meshes[0].primitives[0].vertices.iter().filter(|own| own.light_uv.x > 1.0).filter_map(|own| {
        let at = own.light_uv - 0.5;
        let row = |y: u32| map.pixel(at.x as u32, y).lerp(map.pixel(at.x as u32 + 1, y), at.x.fract());
        let light = row(at.y as u32).lerp(row(at.y as u32 + 1), at.y.fract()).x;
        known.insert(own.position.to_array().map(f32::to_bits), light).map(|other| (other - light).abs() / brightest)
    });
    let gaps = Vec::from_iter(gaps);
    assert!(gaps.len() > 50 && gaps.iter().all(|&own| own < 0.02), "{:?}", gaps.iter().copied().reduce(f32::max));
}

#[test]
fn an_artists_second_coordinates_give_the_charts() {
    let mut level = level("bake = { density = 10, samples = 8 }\nmodels.floor.shape.plane.size = [2, 2]", 1.0);
    let extent = |level: &BakeInput| {
        let model = bake(level).unwrapped(&level.scenery[0]).unwrap();
        let all = || model.meshes[0].primitives[0].vertices.iter().map(|own| own.light_uv);
        all().fold(Vec2::MIN, Vec2::max) - all().fold(Vec2::MAX, Vec2::min)
    };
    assert_eq!(extent(&level), Vec2::splat(20.0));
    let vertices = &mut std::sync::Arc::make_mut(&mut level.scenery[0].model).meshes[0].primitives[0].vertices;
    vertices.iter_mut().for_each(|own| own.uvs[1] = Vec2::new(0.4 * own.position.x, 0.1 * own.position.z) + 0.5);
    assert_eq!(extent(&level), Vec2::new(40.0, 10.0));
}

#[test]
fn threads_and_shards_change_nothing_and_scenarios_share_what_is_alike() {
    let text = format!(
        "bake = {{ density = 16, samples = 8 }}\nlights.a.position = [0, 0, 0]\n{}",
        room("wall", Vec3::splat(2.0), "{}")
    );
    let levels = [("day", 5.0), ("night", 0.1)].map(|(name, sky)| (name.to_owned(), level(&text, sky)));
    let baker = Baker::new(&levels).unwrap();
    let (whole, jobs, mut joined) = (baker.bake(), baker.lacking(&Shard::default()), Shard::default());
    for shard in jobs.chunks(jobs.len() / 3 + 1) {
        assert!(baker.finish(&joined).is_none());
        let mut own = Shard::default();
        rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| baker.trace(&mut own, shard, || ()));
        joined.join(own);
    }
    assert!(baker.finish(&joined).unwrap() == whole);

    // No sky reaches into the room, so the second scenario adds next to nothing.
    let folder = tempfile::tempdir().unwrap();
    let sizes = [whole, bake(&levels[0].1)].map(|own| {
        own.save(folder.path().join("own.bake")).unwrap();
        assert!(Bake::load(folder.path().join("own.bake")).unwrap() == own);
        folder.path().join("own.bake").metadata().unwrap().len()
    });
    assert!(sizes[0] < sizes[1] * 11 / 10, "{sizes:?}");
}
