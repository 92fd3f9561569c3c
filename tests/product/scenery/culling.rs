use std::sync::LazyLock;

use diptych::assets::generate::hash;
use diptych::glam::{Affine3A, IVec2, Vec3};
use diptych::renderer::Culling;
use diptych::world::{LoadedScene, World};

use super::{counted, differing};
use crate::support::{DEVICES, on_each_device, open, scene};

static TOWN: LazyLock<LoadedScene> = LazyLock::new(|| {
    scene(&[
        "size=[150, 90]",
        "environment.intensity=1",
        "sun={ azimuth = 50, elevation = 25, shadow_size = 512, shadow_distance = 200 }",
        "camera={ position = [1, 2, 30], look_at = [-12, 3, 0], fov = 60, near = 0.2 }",
        "models.town={ shape.city.blocks = 4, static = true }",
        "models.loose={ shape.box.size = [1, 3, 1], copies = { count = 40, scatter = [200, 9, 200] } }",
    ])
});

#[test]
fn no_cut_changes_a_pixel() {
    on_each_device(|gpu| {
        let mut world = World::new(gpu, &TOWN).unwrap();
        for cut in 0..24 {
            let chance = |which: i32| hash(IVec2::new(cut, which), 3) * 2.0 - 1.0;
            // In a street, or anywhere: over the roofs, in a yard or inside a wall.
            let position = match cut % 3 {
                0 => Vec3::new(140.0 * chance(0), 22.0 + 21.0 * chance(1), 140.0 * chance(2)),
                _ => Vec3::new(8.9 * chance(0), 4.0 + 3.5 * chance(1), 120.0 * chance(2)),
            };
            (world.camera.position, world.camera.look_at) =
                (position, position + Vec3::new(chance(3), 0.4 * chance(4), chance(5)));
            world.camera.height = (cut % 8 == 7).then_some(30.0);
            let [with, without] = [Culling::default(), Culling::OFF].map(|own| {
                world.culling = own;
                world.picture(gpu).unwrap()
            });
            assert_eq!(differing(&with, &without, 0), 0, "at cut {cut}, from {position}");
        }
    });
}

#[test]
fn each_test_removes_work_and_compute_removes_at_least_as_much() {
    let frustum = Culling { frustum: true, ..Culling::OFF };
    let settings = [
        Culling::OFF,
        frustum,
        Culling { cell: 4.0, ..frustum },
        Culling { occlusion: true, ..frustum },
        Culling { receivers: true, ..frustum },
    ];
    let [plain, compute] = [DEVICES[0], DEVICES[2]].map(|device| {
        let gpu = &mut open(device);
        let mut world = World::new(gpu, &TOWN).unwrap();
        let all @ [off, frustum, cells, occluded, masked] = settings.map(|own| {
            world.culling = own;
            world.picture(gpu).unwrap();
            counted(gpu, &mut world).1
        });
        println!("{all:?}");
        assert!(frustum[1] < off[1] * 2 / 3 && cells[1] < frustum[1] && occluded[1] < frustum[1] * 3 / 4);
        assert!(masked[0] < frustum[0] * 2 / 3 && masked[1] == frustum[1]);
        all
    });
    assert_eq!(plain[0], compute[0], "both choose the same levels");
    for (plain, compute) in plain.as_flattened().iter().zip(compute.as_flattened()) {
        assert!((*compute..compute * 3 / 2).contains(plain), "{plain} against {compute}");
    }
}

#[test]
fn a_wall_that_is_moved_or_removed_hides_nothing_in_that_same_frame() {
    let scene = scene(&[
        "models.wall={ shape.box.size = [40, 40, 1], position = [0, 0, -3], static = true }",
        "models.lamp={ shape.box = {}, position = [0, 0, -9], static = true, material = { unlit = true, color = [1, 1, 1] } }",
    ]);
    on_each_device(|gpu| {
        let mut world = World::new(gpu, &scene).unwrap();
        let wall = world.actors.find("wall").unwrap();
        for (step, is_seen) in [false, true, false, true].into_iter().enumerate() {
            let places = world.actors.get_mut(wall).unwrap().places.as_mut().unwrap();
            match step {
                3 => places.remove(0),
                _ => places.set(0, Affine3A::from_translation(Vec3::X * 30.0 * f32::from(is_seen))),
            };
            let (picture, [_, triangles]) = counted(gpu, &mut world);
            assert_eq!(picture.pixel(16, 16)[0] == 255, is_seen, "at step {step}");
            assert_eq!(triangles, 12 + 1, "at step {step}, one of the two is drawn, and the background");
        }
    });
}

#[test]
fn instances_in_one_place_are_always_drawn_in_one_order() {
    let scene = scene(&[
        "camera.position=[0, 4, 0.1]",
        "models.tiles={ shape.plane = {}, static = true, material = { unlit = true, pattern = 'mosaic' }, copies = { count = 3000, scatter = [2, 0, 2] } }",
    ]);
    on_each_device(|gpu| {
        let mut world = World::new(gpu, &scene).unwrap();
        let first = world.picture(gpu).unwrap();
        world.culling = Culling::OFF;
        (0..3).for_each(|_| assert_eq!(world.picture(gpu).unwrap(), first));
    });
}
