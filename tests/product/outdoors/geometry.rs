use diptych::assets::{Bounds, Capsule};
use diptych::glam::{Affine3A, EulerRot, Quat, UVec3, Vec3};
use diptych::hal::Gpu;
use diptych::sims::geometry::{Collider, Solid, Surface};
use diptych::sims::{Geometry, GeometrySettings, Ground, READBACK_STEPS, Simulation, Situation};

use super::{block, built, faces, ground, held_bytes, small};
use crate::support::on_each_device;

fn distance_to_box(point: Vec3, size: Vec3) -> f32 {
    let past = point.abs() - size / 2.0;
    past.max(Vec3::ZERO).length() + past.max_element().min(0.0)
}

fn corners(gpu: &mut Gpu, geometry: &Geometry) -> Vec<Vec3> {
    geometry.field(gpu, 0).unwrap().values.chunks(3).map(Vec3::from_slice).collect()
}

/// Every stored sample's place and distance.
fn samples(gpu: &mut Gpu, geometry: &Geometry) -> Vec<(Vec3, f32)> {
    let offset = |at: u32| UVec3::new(at % 8, at / 8 % 8, at / 64).as_vec3() * geometry.settings().voxel;
    let places = corners(gpu, geometry).into_iter().flat_map(|corner| (0..512).map(move |at| corner + offset(at)));
    places.zip(geometry.field(gpu, 1).unwrap().values).collect()
}

fn distances<const N: usize>(gpu: &mut Gpu, geometry: &mut Geometry, points: [[f32; 3]; N]) -> [f32; N] {
    let found = geometry.sample(gpu, &points.map(Vec3::from)).unwrap();
    std::array::from_fn(|index| found[index].distance)
}

#[track_caller]
fn assert_near<const N: usize>(found: [f32; N], wanted: [f32; N]) {
    assert!(found.iter().zip(wanted).all(|(own, wanted)| (own - wanted).abs() < 0.025), "{found:?} is not {wanted:?}");
}

#[test]
fn stored_samples_are_within_a_twentieth_of_a_voxel_of_exact_distances() {
    let size = Vec3::new(23.0, 4.3, 9.1);
    let turn = Quat::from_euler(EulerRot::YXZ, 0.5, 0.3, 0.2);
    // The second is mirrored, and its triangles are so many to a brick that one takes several steps.
    for (scale, triangles_per_step) in [(Vec3::ONE, 4000), (Vec3::new(-1.0, 1.0, 1.0), 3)] {
        let transform = Affine3A::from_scale_rotation_translation(scale, turn, Vec3::new(1.2, -0.7, 0.4));
        on_each_device(|gpu| {
            let solid = Solid { transform, ..block(Vec3::ZERO, size) };
            let geometry = built(gpu, GeometrySettings { triangles_per_step, ..small() }, [solid]);
            let exact = |place| distance_to_box(transform.inverse().transform_point3(place), size);
            // Deeper than it reaches there is no telling, since there is no inside test.
            let known: Vec<_> = samples(gpu, &geometry).into_iter().filter(|own| exact(own.0) > -1.0).collect();
            let worst = known.iter().map(|&(place, own)| (own - exact(place).min(1.0)).abs() / 0.5).fold(0.0, f32::max);
            println!("{worst} voxels at worst");
            assert!(worst < 0.05, "{worst}");
            assert!(known.iter().filter(|own| own.1.abs() < 0.9).count() > 10_000);
        });
    }
}

#[test]
fn a_voxel_has_one_normal_and_bits_are_set_at_and_behind_a_surface() {
    let normal = Vec3::new(0.3, 0.9, -0.2).normalize();
    let transform = Affine3A::from_quat(Quat::from_rotation_arc(Vec3::Y, normal));
    on_each_device(|gpu| {
        let mut geometry = built(gpu, small(), [Solid { transform, ..ground() }]);
        for height in [-0.3, 0.0, 0.23, 0.4] {
            let at = |index: u32| Vec3::new(index as f32 * 0.37 - 18.0, height, (index * 7 % 23) as f32 - 11.0);
            let points: Vec<_> = (0..100).map(|index| transform.transform_point3(at(index))).collect();
            for own in geometry.sample(gpu, &points).unwrap() {
                assert!((own.distance - height).abs() < 0.025 && own.normal.dot(normal) > 0.99, "{height}: {own:?}");
                // A bit's cell reaches 0.36 m along this normal.
                assert!(own.is_occluded == (height <= 0.0) || height == 0.23, "{height}: {own:?}");
            }
        }
        let far = geometry.sample(gpu, &[Vec3::Y * 9.0, Vec3::splat(1e4)]).unwrap();
        assert!(far.iter().all(|own| own.distance == 1.0 && own.normal == Vec3::ZERO && !own.is_occluded));
    });
}

#[test]
fn steps_build_the_nearest_first_within_their_budgets_and_end_with_the_same_bricks() {
    on_each_device(|gpu| {
        let whole = built(gpu, small(), [ground()]);
        for (bricks_per_step, triangles_per_step, most) in [(40, 4000, 40), (1000, 60, 60)] {
            let settings = GeometrySettings { bricks_per_step, triangles_per_step, preload: false, ..small() };
            let mut geometry = built(gpu, settings, [ground()]);
            let first = corners(gpu, &geometry);
            assert!(!first.is_empty() && first.iter().all(|corner| corner.length() < 22.0), "{first:?}");
            while !geometry.is_built() {
                let before = geometry.held_bricks();
                geometry.step(gpu, &Situation::default()).unwrap();
                assert!(geometry.held_bricks() - before <= most);
            }
            assert!(samples(gpu, &geometry) == samples(gpu, &whole));
        }
    });
}

#[test]
fn it_follows_the_focus_and_rebuilds_what_changes() {
    on_each_device(|gpu| {
        let mut geometry = built(gpu, small(), [ground()]);
        let points = [[0.0, 0.3, 0.0], [100.0, 0.3, -70.0], [102.0, 3.4, -70.0]];
        assert_near(distances(gpu, &mut geometry, points), [0.3, 1.0, 1.0]);
        let away = Situation::at(Vec3::new(100.0, 0.0, -70.0));
        let mut settle = |geometry: &mut Geometry| {
            (0..30).for_each(|_| geometry.step(gpu, &away).unwrap());
            distances(gpu, geometry, points)
        };
        assert_near(settle(&mut geometry), [1.0, 0.3, 1.0]);
        let held = geometry.held_bricks();
        let added = geometry.add(block([103.0, 2.0, -70.0], [4.0, 2.0, 4.0])).unwrap();
        assert_near(settle(&mut geometry), [1.0, 0.3, 0.4]);
        geometry.remove(added).unwrap();
        assert_near(settle(&mut geometry), [1.0, 0.3, 1.0]);
        assert_eq!(geometry.held_bricks(), held);
    });
}

#[test]
fn a_full_pool_keeps_the_nearest_and_warns() {
    on_each_device(|gpu| {
        let mut geometry = built(gpu, GeometrySettings { pool: Some(60), ..small() }, [ground()]);
        for focus in [Vec3::ZERO, Vec3::X * 21.0] {
            (0..30).for_each(|_| geometry.step(gpu, &Situation::at(focus)).unwrap());
            let held = corners(gpu, &geometry);
            assert!(held.len() == 60 && held.iter().all(|corner| corner.distance(focus) < 13.0), "{held:?}");
            assert_near(distances(gpu, &mut geometry, [(focus + Vec3::Y * 0.3).into()]), [0.3]);
        }
        assert_eq!(geometry.warnings().filter(|own| own.contains("`geometry.pool`")).count(), 1);
    });
}

#[test]
fn manual_mode_builds_only_what_is_asked_for() {
    on_each_device(|gpu| {
        let mut geometry = built(gpu, GeometrySettings { manual: true, ..small() }, [ground()]);
        assert_eq!(geometry.held_bricks(), 0);
        geometry.request(Bounds::centered(Vec3::new(12.0, 0.0, 1.5), Vec3::ONE)).unwrap();
        geometry.step(gpu, &Situation::default()).unwrap();
        assert_eq!(geometry.held_bricks(), 2);
        geometry.set_settings(gpu, GeometrySettings { manual: true, pool: Some(99), ..small() }).unwrap();
        assert_near(distances(gpu, &mut geometry, [[12.0, 0.3, 1.5], [0.0, 0.3, 0.0]]), [0.3, 1.0]);
    });
}

#[test]
fn colliders_move_at_every_step_and_readings_come_three_steps_late() {
    on_each_device(|gpu| {
        let mut geometry = built(gpu, small(), []);
        let capsule = Capsule { ends: [Vec3::new(8.0, 0.0, 0.0), Vec3::new(12.0, 0.0, 0.0)], radius: 0.5 };
        let turned =
            Collider::cuboid(Vec3::Z * 9.0, Quat::from_rotation_y(90f32.to_radians()), Vec3::new(4.0, 1.0, 1.0));
        geometry.colliders = vec![Collider::sphere(Vec3::ZERO, 1.0), Collider::capsule(capsule), turned];
        geometry.watch(&[Vec3::X * 1.9]).unwrap();
        for step in 1..=8 {
            geometry.colliders[0].center.x = 0.1 * step as f32;
            geometry.step(gpu, &Situation::default()).unwrap();
        }
        let readings = geometry.readings();
        assert_eq!((readings.step, readings.values[0].normal), (8 - READBACK_STEPS, Vec3::X));
        assert_near([readings.values[0].distance], [0.4]);
        let points = [[11.0, 0.8, 0.0], [12.9, 0.0, 0.0], [0.0, 0.0, 11.2], [0.3, 0.0, 9.0]];
        assert_near(distances(gpu, &mut geometry, points), [0.3, 0.4, 0.2, -0.2]);
    });
}

#[test]
fn a_thin_roof_becomes_boxes_and_keeps_its_skylight() {
    let slab = |x: f32, z: f32, size: [f32; 2]| faces(Vec3::new(x, 3.1, z), Vec3::new(size[0], 0.05, size[1]));
    let slabs =
        [slab(-3.0, 0.0, [3.0, 9.0]), slab(3.0, 0.0, [3.0, 9.0]), slab(0.0, -3.0, [3.0; 2]), slab(0.0, 3.0, [3.0; 2])];
    on_each_device(|gpu| {
        let mut geometry = built(gpu, small(), [Solid { is_thin: true, ..Surface::new(slabs.concat()).into() }]);
        assert_eq!(geometry.held_bricks(), 0);
        let [above, below, skylight] =
            distances(gpu, &mut geometry, [[3.0, 3.4, 1.0], [0.3, 2.9, -3.0], [0.0, 3.1, 0.0]]);
        assert_near([above, below], [0.275, 0.175]);
        assert!(skylight > 0.7, "{skylight}");
    });
}

#[test]
fn ground_is_open_under_a_high_bridge_but_not_within_a_tower_or_under_a_table() {
    let above = [(-2.0, 9.0, 1.0), (0.0, 4.0, 9.0), (2.0, 1.0, 0.1)];
    let mut solids = above.map(|(x, y, height)| block([x, y, 0.0], [1.0, height, 1.0])).to_vec();
    solids.push(ground());
    let found = Ground::survey(&solids, Vec3::ZERO, [6.0, 1.0].into(), [3, 1].into());
    assert_eq!(found.cells().map(|cell| found.open_at(cell).is_some()).collect::<Vec<_>>(), [true, false, false]);
}

#[test]
fn at_full_size_it_covers_224_by_112_by_224_metres_in_65_megabytes() {
    on_each_device(|gpu| {
        let geometry = built(gpu, GeometrySettings::default(), []);
        assert_eq!(geometry.bounds().size(), Vec3::new(224.0, 112.0, 224.0));
        assert!((30_000_000..65_000_000).contains(&held_bytes(gpu, "geometry")), "{:?}", gpu.holdings());
        geometry.destroy(gpu);
        assert_eq!(held_bytes(gpu, "geometry"), 0);
    });
}
