use diptych::assets::generate::{Chip, Shape, hash};
use diptych::assets::{Capsule, Model};
use diptych::glam::{Affine3A, IVec2, Quat, Vec3};
use diptych::hal::Gpu;
use diptych::sims::debris::{Form, Piece};
use diptych::sims::geometry::{Collider, Solid};
use diptych::sims::source::SourceSettings;
use diptych::sims::wind::Emitter;
use diptych::sims::{
    Debris, DebrisSettings, Geometry, GeometrySettings, STEP, Situation, Surroundings, Wind, WindSettings,
};
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, Pose, RigidBodyBuilder};

use crate::outdoors::{block, built, ground, held_bytes, small};
use crate::support::{DEVICES, on_each_device, open};

const G: f32 = 9.81;
const RADIUS: f32 = 0.1;

struct Yard {
    geometry: Geometry,
    wind: Option<Wind>,
    debris: Debris,
}

impl Yard {
    fn new(gpu: &mut Gpu, settings: DebrisSettings, solids: impl IntoIterator<Item = Solid>, pieces: &[Piece]) -> Self {
        let geometry = built(gpu, small(), solids);
        let mut debris = Debris::new(gpu, &geometry, "test", settings, None).unwrap();
        if !pieces.is_empty() {
            debris.place(gpu, pieces).unwrap();
        }
        Self { geometry, wind: None, debris }
    }

    fn run(&mut self, gpu: &mut Gpu, steps: u32) -> Vec<Piece> {
        for step in 0..steps {
            self.geometry.colliders.iter_mut().for_each(|own| own.center += own.velocity * STEP);
            self.geometry.step(gpu, &Situation::default()).unwrap();
            let around = Surroundings::new(&self.geometry, self.wind.as_ref());
            self.debris.step(gpu, around, &Situation::default()).unwrap();
            self.wind.iter_mut().for_each(|own| own.step(gpu, &self.geometry, &Situation::default()).unwrap());
            (step % 50 == 49).then(|| gpu.finish().unwrap());
        }
        self.debris.pieces(gpu).unwrap()
    }
}

/// All alike, and only where they are placed.
fn alike(shape: Chip) -> DebrisSettings {
    let emitter = SourceSettings { bursts: Some(Vec::new()), ..SourceSettings::default() };
    DebrisSettings {
        shape: Some(shape),
        radius: Some(RADIUS),
        variation: 0.0,
        count: 256,
        emitter,
        ..DebrisSettings::default()
    }
}

fn at(position: Vec3) -> Piece {
    Piece { position, ..Piece::default() }
}

/// Well apart, a metre or two up, turned and spinning at random.
fn tossed(count: i32) -> Vec<Piece> {
    let piece = |index: i32| {
        let chance =
            |first: i32| Vec3::from([0, 1, 2].map(|axis| 2.0 * hash(IVec2::new(index, first + axis), 1) - 1.0));
        let position = Vec3::new((index % 16 - 8) as f32 * 2.5, 1.5 + 0.5 * chance(0).x, (index / 16 - 8) as f32 * 2.5);
        Piece {
            position,
            rotation: Quat::from_scaled_axis(3.0 * chance(3)),
            velocity: chance(6),
            spin: 5.0 * chance(9),
            is_asleep: false,
            ..Default::default()
        }
    };
    (0..count).map(piece).collect()
}

fn percentiles(values: impl Iterator<Item = f32>) -> [f32; 3] {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f32::total_cmp);
    [10, 50, 90].map(|share| values[values.len() * share / 100])
}

#[test]
fn it_falls_freely_along_a_parabola() {
    on_each_device(|gpu| {
        let start = Piece { velocity: Vec3::new(1.0, 3.0, -2.0), spin: Vec3::X * 2.0, ..at(Vec3::Y * 9.0) };
        let own = Yard::new(gpu, alike(Chip::Box), [ground()], &[start]).run(gpu, 60)[0];
        assert!(own.position.distance(start.position + start.velocity - Vec3::Y * G / 2.0) < 1e-3, "{own:?}");
        assert!(own.rotation.angle_between(Quat::from_rotation_x(2.0)) < 2e-3, "{own:?}");
    });
}

#[test]
fn a_ball_bounces_to_the_square_of_its_restitution() {
    on_each_device(|gpu| {
        for restitution in [0.3, 0.6, 0.9] {
            let settings = DebrisSettings { restitution: Some(restitution), ..alike(Chip::Sphere) };
            let starts = [1.0, 1.37, 2.0].map(|height| at(Vec3::new(3.0 * height, height + RADIUS, 0.0)));
            let (mut yard, mut tops) = (Yard::new(gpu, settings, [ground()], &starts), [None; 3]);
            for _ in 0..40 {
                for (top, own) in tops.iter_mut().zip(yard.run(gpu, 1)).filter(|own| own.1.velocity.y > 0.0) {
                    top.get_or_insert(own.position.y - RADIUS + own.velocity.y.powi(2) / (2.0 * G));
                }
            }
            for (top, start) in tops.into_iter().zip(starts) {
                let share = top.unwrap() / (start.position.y - RADIUS) / restitution.powi(2);
                assert!((share - 1.0).abs() < 0.05, "{restitution}: {share} of what it should");
            }
        }
    });
}

#[test]
fn a_box_holds_on_a_slope_until_its_tangent_passes_the_friction() {
    on_each_device(|gpu| {
        for (friction, extra) in [(0.3, -2.0), (0.3, 2.0), (0.6, -2.0), (0.6, 2.0)] {
            let slope = f32::atan(friction) + f32::to_radians(extra);
            let rotation = Quat::from_rotation_z(slope);
            let (settings, floor) = (
                DebrisSettings { friction, ..alike(Chip::Box) },
                Solid { transform: Affine3A::from_quat(rotation), ..ground() },
            );
            let start = Piece { rotation, ..at(rotation * Vec3::Y * RADIUS / 3f32.sqrt()) };
            let slid = Yard::new(gpu, settings, [floor], &[start]).run(gpu, 120)[0].position.distance(start.position);
            let wanted = (2.0 * G * (slope.sin() - friction * slope.cos())).max(0.0);
            assert!((slid - wanted).abs() < 0.02 + 0.2 * wanted, "{friction} and {extra}°: {slid}, not {wanted}");
        }
    });
}

#[test]
fn a_tumbling_cube_brick_or_rod_never_gains_energy() {
    on_each_device(|gpu| {
        for (proportions, restitution, friction) in
            [([1.0; 3], 0.0, 0.6), ([1.0; 3], 1.0, 0.6), ([2.0, 0.6, 1.0], 1.0, 0.0), ([8.0, 1.0, 1.0], 0.6, 0.0)]
        {
            let (proportions, restitution) = (Some(Vec3::from(proportions)), Some(restitution));
            let settings = DebrisSettings {
                proportions,
                restitution,
                friction,
                rolling: 0.0,
                collide: Some(false),
                ..alike(Chip::Box)
            };
            let mut yard = Yard::new(
                gpu,
                settings,
                [ground()],
                &tossed(64)
                    .into_iter()
                    .map(|own| Piece { position: own.position.with_z(own.position.z + 16.0), ..own })
                    .collect::<Vec<_>>(),
            );
            let squares = (yard.debris.form().vertices[0] * RADIUS).powf(2.0) / 3.0;
            let energy = |own: &Piece| {
                let spin = own.rotation.inverse() * own.spin;
                G * own.position.y
                    + (own.velocity.length_squared() + (squares.element_sum() - squares).dot(spin * spin)) / 2.0
            };
            let mut least: Vec<_> = yard.run(gpu, 0).iter().map(energy).collect();
            for step in 0..100 {
                let now = yard.run(gpu, 2);
                assert_eq!(now.len(), 64);
                for (least, now) in least.iter_mut().zip(now.iter().map(energy)) {
                    // What a lift of a centimetre would give.
                    assert!(now < *least + 0.01 * G, "{proportions:?}: {least} to {now} J/kg at step {}", 2 * step);
                    *least = least.min(now);
                }
            }
        }
    });
}

#[test]
fn none_is_lost_in_the_crease_between_a_floor_and_a_wall_wherever_those_lie_on_the_lattice() {
    on_each_device(|gpu| {
        for (floor, face, turn) in [(0.0, 0.25, 0.0), (0.0, 0.45, 0.0), (0.2, 0.1, 0.0), (0.4, 0.3, 0.35)] {
            let transform =
                Affine3A::from_rotation_translation(Quat::from_rotation_y(turn), Vec3::new(face, floor, 0.0));
            let solids = [ground(), block([1.0, 1.5, 0.0], [2.0, 3.0, 12.0])].map(|own| Solid { transform, ..own });
            let along = |index: i32| {
                at(transform.transform_point3(Vec3::new(
                    -0.1 - 0.01 * (index % 16) as f32,
                    0.5 + 0.15 * (index % 11) as f32,
                    0.03 * index as f32 - 4.0,
                )))
            };
            let starts: Vec<_> = (0..256).map(|index| Piece { velocity: Vec3::X, ..along(index) }).collect();
            let pieces = Yard::new(gpu, DebrisSettings { radius: Some(0.06), ..alike(Chip::Stone) }, solids, &starts)
                .run(gpu, 150);
            let places = pieces.iter().map(|own| transform.inverse().transform_point3(own.position));
            let lost: Vec<_> = places.filter(|own| !(0.0..0.4).contains(&own.y) || own.x > 0.1).collect();
            assert!(pieces.len() == 256 && lost.is_empty(), "{floor}, {face}: {lost:?}");
        }
    });
}

#[test]
fn every_shape_comes_to_rest_on_a_face_at_its_own_height_and_sleeps() {
    on_each_device(|gpu| {
        for &shape in Chip::ALL {
            let mut yard = Yard::new(gpu, alike(shape), [ground()], &tossed(48));
            let (pieces, form) = (yard.run(gpu, 480), yard.debris.form());
            let (mut flat, least) = (0, form.vertices.len().min(3));
            for own in &pieces {
                let heights = form
                    .vertices
                    .iter()
                    .map(|&corner| own.position.y + ((own.rotation * corner).y - form.rounding) * RADIUS);
                let lowest = heights.clone().fold(f32::MAX, f32::min);
                // Distances are stored to 8 mm.
                assert!(lowest.abs() < 0.006, "{shape:?} lies {lowest} up: {own:?}");
                flat += usize::from(own.is_asleep && heights.filter(|height| height - lowest < 0.004).count() >= least);
            }
            assert!(flat >= 46, "{shape:?}: {flat} of 48 sleep on a face");
        }
    });
}

#[test]
fn a_drop_of_boxes_is_like_rapier_s_by_its_statistics() {
    let starts = tossed(256);
    let mut physics = PhysicsWorld::new();
    physics.insert_collider(
        ColliderBuilder::cuboid(100.0, 1.0, 100.0).translation(Vec3::NEG_Y).friction(0.6).restitution(0.3),
        None,
    );
    let insert = |own: &Piece| {
        let (body, half) =
            (RigidBodyBuilder::dynamic().pose(Pose::from_parts(own.position, own.rotation)), RADIUS / 3f32.sqrt());
        let shape = ColliderBuilder::cuboid(half, half, half).friction(0.6).restitution(0.3);
        physics.insert(body.linvel(own.velocity).angvel(own.spin), shape).0
    };
    let handles: Vec<_> = starts.iter().map(insert).collect();
    // How far they travel, when they stop, and how high they then lie.
    let statistics = |moments: &mut dyn FnMut() -> Vec<[Vec3; 2]>| {
        let all: Vec<_> = (0..60).map(|_| moments()).collect();
        let stopped = (0..starts.len())
            .map(|at| all.iter().rposition(|own| own[at][1].length() > 0.1).unwrap() as f32 * 3.0 * STEP);
        let travelled = all[59].iter().zip(&starts).map(|(own, start)| (own[0] - start.position).with_y(0.0).length());
        [percentiles(travelled), percentiles(stopped), percentiles(all[59].iter().map(|own| own[0].y))]
    };
    let wanted = statistics(&mut || {
        (0..3).for_each(|_| physics.step());
        handles.iter().map(|&own| [physics.bodies[own].translation(), physics.bodies[own].linvel()]).collect()
    });
    on_each_device(|gpu| {
        let mut yard = Yard::new(gpu, alike(Chip::Box), [ground()], &starts);
        let found = statistics(&mut || yard.run(gpu, 3).iter().map(|own| [own.position, own.velocity]).collect());
        println!("{found:.3?} against {wanted:.3?}");
        assert!(
            found
                .as_flattened()
                .iter()
                .zip(wanted.as_flattened())
                .all(|(own, wanted)| (own / wanted - 1.0).abs() < 0.2)
        );
    });
}

#[test]
fn fast_pieces_pass_through_neither_a_floor_nor_a_thin_roof() {
    on_each_device(|gpu| {
        let floors = [
            ground(),
            block([0.0, -0.3, 0.0], [50.0, 0.6, 50.0]),
            Solid { is_thin: true, ..block([0.0, -0.025, 0.0], [50.0, 0.05, 50.0]) },
        ];
        for floor in floors {
            let shot = |(index, own): (usize, Piece)| Piece {
                velocity: Vec3::NEG_Y * (5.0 + index as f32),
                position: own.position * 0.5 + Vec3::Y,
                ..own
            };
            let starts: Vec<_> = tossed(200).into_iter().enumerate().map(shot).collect();
            let settings = DebrisSettings { radius: Some(0.03), restitution: Some(0.05), ..alike(Chip::Stone) };
            let pieces = Yard::new(gpu, settings, [floor], &starts).run(gpu, 40);
            assert_eq!(pieces.iter().filter(|own| own.position.y > 0.0).count(), 200);
        }
    });
}

fn poured() -> DebrisSettings {
    DebrisSettings {
        count: 900,
        size: Some(Vec3::new(1.0, 3.0, 1.0)),
        position: Some(Vec3::Y * 1.7),
        ..DebrisSettings::default()
    }
}

#[test]
fn poured_stones_keep_apart_and_settle_to_the_same_heap_on_every_device() {
    let heaps = DEVICES.map(open).map(|mut gpu| {
        let gpu = &mut gpu;
        let mut crowding = |collide| {
            let mut yard = Yard::new(gpu, DebrisSettings { collide: Some(collide), ..poured() }, [ground()], &[]);
            let (pieces, inner) = (yard.run(gpu, 300), yard.debris.form().inner * yard.debris.form().radius);
            let is_crowded =
                |own: &&Piece| pieces.iter().filter(|other| other.position.distance(own.position) < inner).count() > 1;
            (pieces.iter().filter(is_crowded).count(), pieces)
        };
        let ((ghosts, _), (crowded, pieces)) = (crowding(false), crowding(true));
        let asleep = pieces.iter().filter(|own| own.is_asleep).count();
        println!("{crowded} are crowded against {ghosts}, and {asleep} sleep");
        assert!(pieces.len() == 900 && ghosts > 200 && crowded < ghosts / 20 && asleep > 850);
        [
            percentiles(pieces.iter().map(|own| own.position.y)),
            percentiles(pieces.iter().map(|own| own.position.with_y(0.0).length())),
        ]
    });
    println!("{heaps:.3?}");
    assert!(
        heaps.iter().all(|own| own
            .as_flattened()
            .iter()
            .zip(heaps[2].as_flattened())
            .all(|(a, b)| (a - b).abs() < 0.1))
    );
}

#[test]
fn a_foot_wades_through_sleeping_stones_and_a_blade_flicks_them_up() {
    let resting: Vec<_> =
        (0..20).map(|index| Piece { is_asleep: true, ..at(Vec3::new(0.0, RADIUS, 0.25 * index as f32)) }).collect();
    let foot =
        Collider::capsule(Capsule { ends: [Vec3::new(-1.0, 0.1, 0.05), Vec3::new(-1.0, 0.6, 0.05)], radius: 0.1 });
    let blade = Collider::cuboid(Vec3::new(-1.1, 0.04, 0.0), Quat::from_rotation_z(-0.5), Vec3::new(0.1, 0.01, 0.7));
    on_each_device(|gpu| {
        for (collider, speed, steps, height) in [(foot, 1.5, 60, 0.0), (blade, 20.0, 12, 0.4)] {
            let mut yard = Yard::new(gpu, alike(Chip::Sphere), [ground()], &resting);
            yard.geometry.colliders.push(Collider { velocity: Vec3::X * speed, ..collider });
            let pieces = yard.run(gpu, steps);
            assert!(pieces[0].position.length() > 0.25 && pieces[0].position.y > height, "{:?}", pieces[0]);
            assert!(
                pieces[10..]
                    .iter()
                    .zip(&resting[10..])
                    .all(|(own, start)| own.is_asleep && own.position == start.position)
            );
        }
    });
}

#[test]
fn a_gust_makes_a_resting_leaf_leap_and_spin_or_without_over_reaction_slide() {
    on_each_device(|gpu| {
        let [leaping, sliding] = [true, false].map(|over_react| {
            let resting: Vec<_> = (0..20).map(|index| at(Vec3::new(0.0, 0.01, 0.1 * index as f32 - 1.0))).collect();
            let mut yard = Yard::new(
                gpu,
                DebrisSettings { over_react: Some(over_react), ..alike(Chip::Leaf) },
                [ground()],
                &resting,
            );
            let calm = WindSettings { velocity: Vec3::X, simulate: false, ..WindSettings::default() };
            yard.wind = Some(Wind::new(gpu, &yard.geometry, calm).unwrap());
            let rested = yard.run(gpu, 90);
            assert!(rested.iter().all(|own| own.is_asleep && own.position.x.abs() < 0.03), "{rested:?}");
            yard.wind
                .as_mut()
                .unwrap()
                .spawn(&Emitter { speed: 6.0, radius: Some(9.0), life: Some(2.0), ..Emitter::default() })
                .unwrap();
            let pieces = yard.run(gpu, 15);
            let measures: [fn(&Piece) -> f32; 3] =
                [|own| own.position.x, |own| own.position.y, |own| own.spin.length()];
            measures.map(|measure| percentiles(pieces.iter().map(measure))[1])
        });
        assert!(
            leaping[1] > 0.15 && leaping[2] > 3.0 && sliding[0] > 0.2 && sliding[1] < 0.02,
            "{leaping:?} and {sliding:?}"
        );
    });
}

#[test]
fn a_mesh_has_its_vertices_welded_and_may_have_sixteen() {
    let model = |shape: Shape| -> Model { shape.build().unwrap() };
    let brick = model(Shape::Box { size: Vec3::new(0.2, 0.06, 0.1), bevel: 0.0 });
    assert!(brick.meshes[0].primitives[0].vertices.len() > 16 && Form::of_model(&brick).unwrap().vertices.len() == 8);
    assert!(
        Form::of_model(&model(Shape::Sphere { radius: 0.1 }))
            .unwrap_err()
            .to_string()
            .contains("more than 16 vertices")
    );
    let large = DebrisSettings::default()
        .form(Some(&model(Shape::Box { size: Vec3::ONE, bevel: 0.0 })), &GeometrySettings::default());
    assert!(large.unwrap_err().to_string().contains("at most one voxel"));
    on_each_device(|gpu| {
        let geometry = built(gpu, small(), [ground()]);
        let settings = DebrisSettings {
            count: 30,
            variation: 0.0,
            size: Some(Vec3::new(9.0, 0.0, 9.0)),
            ..DebrisSettings::default()
        };
        let debris = Debris::new(gpu, &geometry, "bricks", settings, Some(brick.clone().into())).unwrap();
        let mut yard = Yard { geometry, wind: None, debris };
        let is_on_a_face = |own: &&Piece| [0.1, 0.03, 0.05].iter().any(|half| (own.position.y - half).abs() < 0.005);
        assert!(yard.run(gpu, 240).iter().filter(is_on_a_face).count() >= 29);
        yard.debris.destroy(gpu);
        assert_eq!(held_bytes(gpu, "debris"), 0);
    });
}
