use diptych::conformance::{state_difference, state_limit};
use diptych::glam::Vec3;
use diptych::hal::Gpu;
use diptych::renderer::{Diagnostic, Output};
use diptych::world::{SceneSource, World};

use crate::support::{DEVICES, on_each_device, open, scene, source};

const SMALL: [&str; 2] = ["geometry={ bricks = [8, 8, 8], preload = true }", "wind.cells=[16, 16, 16]"];

fn world(gpu: &mut Gpu, changes: &[&[&str]]) -> World {
    World::new(gpu, &scene(&changes.concat())).unwrap()
}

fn vectors(gpu: &mut Gpu, world: &World, field: &str) -> Vec<Vec3> {
    world.effects.field(gpu, field).unwrap().values.chunks(3).map(Vec3::from_slice).collect()
}

#[test]
fn no_rain_comes_through_a_roof_of_five_centimetres() {
    let roof = "models.roof={ shape.box.size = [8, 0.05, 8], position = [0, 2.13, 0], rotation = [3, 20, 5] }";
    on_each_device(|gpu| {
        for (change, is_dry) in [("models.roof.thin=true", true), ("models.roof.porous=true", false)] {
            let mut world = world(gpu, &[&[SMALL[0], roof, change, "particles.rain.count=8000"]]);
            // So it is the boxes that stop the rain.
            assert_eq!(world.effects.geometry.as_ref().unwrap().held_bricks(), 0);
            for frame in (0..120).step_by(10) {
                world.seek(gpu, frame).unwrap();
                let drops = vectors(gpu, &world, "particles.rain.position");
                let within = |low: f32, high| {
                    drops.iter().any(|own| own.with_y(0.0).length() < 3.3 && (low..high).contains(&own.y))
                };
                assert!(within(2.6, 5.0) && within(0.0, 1.7) != is_dry, "{change} at frame {frame}");
            }
        }
    });
}

#[test]
fn a_world_warns_of_a_full_pool_once() {
    let gpu = &mut open(DEVICES[0]);
    let mut world = world(gpu, &[&[SMALL[0], "geometry.pool=5", "floor.radius=20"]]);
    let counts = [5, 10].map(|frame| (world.seek(gpu, frame).unwrap(), world.take_warnings().len()).1);
    assert_eq!(counts, [1, 0]);
}

#[test]
fn a_collider_follows_its_bone_and_scenery_that_is_moved_is_built_again() {
    let changes = [
        "models.walker={ shape.figure = {}, velocity = [3, 0, 0] }",
        "geometry.colliders.hat={ position = [0, 2, 0], attach = { model = 'walker', bone = 'head' } }",
        "models.crate.shape.box.size=[2, 2, 2]",
        "keys.models.crate.position=[{ time = 0.3, value = [0, 0, -6] }, { time = 0.6, value = [6, 0, -6] }]",
        "models.crate.role=scenery",
    ];
    on_each_device(|gpu| {
        let mut world = world(gpu, &[&SMALL[..1], &changes]);
        for (frame, x) in [(5, 0.0), (60, 1.0)] {
            world.seek(gpu, frame).unwrap();
            let hat = Vec3::new(frame as f32 / 20.0, 3.56, 0.0);
            let points = [hat, Vec3::new(6.0 * x, 1.25, -6.0), Vec3::new(6.0 - 6.0 * x, 1.25, -6.0)];
            let found = world.effects.geometry.as_mut().unwrap().sample(gpu, &points).unwrap();
            assert!(
                found.iter().zip([-0.5, 0.25, 1.0]).all(|(own, wanted)| (own.distance - wanted).abs() < 0.05),
                "{found:?}"
            );
        }
    });
}

#[test]
fn empty_tables_give_grass_that_leans_downwind_and_chars_from_its_middle() {
    on_each_device(|gpu| {
        let mut world = world(gpu, &[&SMALL, &["fire={}", "grass.size=[16, 16]"]]);
        world.seek(gpu, 150).unwrap();
        let [lean, char] = ["grass.lean", "grass.char"].map(|name| world.effects.field(gpu, name).unwrap().values);
        assert!(lean.chunks(2).all(|own| own[0] > own[1].abs()));
        let along = |x: usize| char[16 * 32 + x];
        assert!(along(16) > along(19) && along(19) > along(13) && along(0) == 0.0, "{:?}", &char[16 * 32..][..32]);
    });
}

#[test]
fn a_state_saved_on_one_device_goes_on_on_another() {
    let changes: [&[&str]; 2] = [
        &SMALL,
        &[
            "fire.ignite=0.2",
            "grass.size=[12, 12]",
            "floor.radius=20",
            "geometry.preload=false",
            "geometry.bricks_per_step=3",
        ],
    ];
    let [mut gl, _, mut wgpu] = DEVICES.map(open);
    let (mut first, mut second) = (world(&mut gl, &changes), world(&mut wgpu, &changes));
    first.seek(&mut gl, 20).unwrap();
    second.restore(&mut wgpu, &first.save(&mut gl).unwrap()).unwrap();
    first.step(&mut gl).and(second.step(&mut wgpu)).unwrap();
    assert_eq!(first.effects.fields(), scene(&changes.concat()).effects.fields());
    for name in first.effects.fields() {
        let (wanted, found) =
            (first.effects.field(&mut gl, &name).unwrap(), second.effects.field(&mut wgpu, &name).unwrap());
        let limit = state_limit(&wanted, first.effects.stored_as(&name).unwrap());
        assert!(state_difference(&wanted, &found).is_some_and(|own| own <= limit), "{name}");
    }
}

#[test]
fn the_views_show_what_shaders_sample() {
    let wall = "models.wall={ shape.box.size = [6, 6, 2], position = [0, 0, -1] }";
    on_each_device(|gpu| {
        let mut world = world(gpu, &[&SMALL, &[wall, "wind.velocity=[0, 0, -8]", "wind.gusts=0"]]);
        world.seek(gpu, 30).unwrap();
        let mut middle = |view| {
            let picture = world.diagnose(gpu, view, Output::Linear).unwrap();
            Vec3::from_slice(&gpu.read_floats(picture).unwrap()[4 * (16 * 33 + 16)..])
        };
        let views =
            [Diagnostic::Distance, Diagnostic::Occlusion, Diagnostic::Flow, Diagnostic::Pressure].map(&mut middle);
        let effects = &mut world.effects;
        let (wind, geometry) = effects.wind.as_mut().zip(effects.geometry.as_ref()).unwrap();
        let breeze = wind.sample(gpu, geometry, &[Vec3::Z * 1.5]).unwrap()[0];
        assert!((views[0].x - 4.0).abs() < 0.03 && (views[1].x - 4.0).abs() < 0.03, "{views:?}");
        assert!(views[2].distance(breeze.velocity) < 0.05 && breeze.pressure > 10.0, "{views:?}, {breeze:?}");
        assert!((views[3].x / breeze.pressure - 1.0).abs() < 0.01, "{views:?}, {breeze:?}");
    });
}

#[test]
fn a_mistake_is_refused_by_its_key() {
    let mistakes = [
        ("geometry.bricks=[10, 8, 8]", "geometry.bricks"),
        ("geometry.voxel=0", "geometry.voxel"),
        ("geometry.boxes.a.size=[1, 1, 1]", "manual = true"),
        ("geometry.colliders.a={ shape = 'box', radius = 1 }", "means nothing for a box"),
        ("geometry.colliders.a.attach={ model = 'nobody', bone = 'head' }", "geometry.colliders.a.attach"),
        ("wind.cells=[100, 32, 128]", "multiple of 8"),
        ("wind.cell=2", "geometry.voxel"),
        ("wind.velocity=[nan, 0, 0]", "wind.velocity"),
        ("wind.emitters.a.direction=[0, 0, 0]", "wind.emitters.a.direction"),
        ("fire.ignite=0", "fire.ignite"),
        ("fire.fuel.a={ size = [1e5, 1e5] }", "the limit is"),
        ("fire.fuel.a.model=barn", "fire.fuel.a.model"),
        ("grass.size=[1e5, 1]", "grass.size"),
        ("geometry={};models.dome={ shape.sphere.radius = 40, thin = true }", "flat boxes"),
        ("fire.fuel.a.model=man;models.man.shape.figure={}", "a skinned mesh cannot burn"),
        (
            "fire.fuel.a={ model = 'far', spacing = 0.05 };models.far={ shape.box = {}, position = [6e5, 0, 0] }",
            "finer than positions",
        ),
    ];
    for (change, cause) in mistakes {
        let error = source(&change.split(';').collect::<Vec<_>>()).load().expect_err(change).to_string();
        assert!(error.contains(cause), "{change}: {error}");
    }
}

#[test]
fn the_canyon_s_village_is_sheltered_and_no_air_under_its_cliffs_runs_wild() {
    let gpu = &mut open(DEVICES[0]);
    let mut world = World::new(gpu, &SceneSource::find("canyon").unwrap().load().unwrap()).unwrap();
    world.seek(gpu, 20).unwrap();
    let most = vectors(gpu, &world, "wind.velocity").into_iter().map(Vec3::length).fold(0.0, f32::max);
    let (wind, geometry) = world.effects.wind.as_mut().zip(world.effects.geometry.as_ref()).unwrap();
    let [village, plain] = [-3.0, 25.0].map(|z| {
        let points: Vec<_> = (-8..2).map(|x| Vec3::new(x as f32, 1.5, z)).collect();
        wind.sample(gpu, geometry, &points).unwrap().iter().map(|own| own.velocity.length()).sum::<f32>() / 10.0
    });
    assert!(most < 40.0 && village < plain / 2.0, "{most} at most, {village} against {plain}");
}

#[test]
fn the_finale_s_geometry_wind_fire_and_debris_take_under_100_mb() {
    let scene = diptych::world::SceneSource::find("finale").unwrap().load().unwrap();
    for target in [diptych::hal::Target::native(), diptych::hal::Target::portable()] {
        let gpu = &mut diptych::hal::Gpu::dry_run(target);
        diptych::world::World::new(gpu, &scene).unwrap().step(gpu).unwrap();
        let held =
            |name: &str| gpu.holdings().iter().filter(|own| own.name.starts_with(name)).map(|own| own.bytes).sum();
        let each: [u64; 4] = ["geometry", "wind", "fire", "debris"].map(held);
        println!("{each:?}");
        assert!(each.iter().all(|&own| own > 0) && each.iter().sum::<u64>() < 100_000_000);
    }
}
