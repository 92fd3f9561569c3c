use diptych::glam::{Affine3A, Quat, UVec3, Vec3};
use diptych::hal::Gpu;
use diptych::sims::geometry::{Collider, Solid};
use diptych::sims::wind::{Emitter, EmitterShape, Flow};
use diptych::sims::{Geometry, GeometrySettings, READBACK_STEPS, Region, Simulation, Situation, Wind, WindSettings};

use super::{block, built, ground, held_bytes, small};
use crate::support::{DEVICES, on_each_device, open};

/// Ghia, Ghia and Shin (1982), for a Reynolds number of 100: heights, and the speeds there on the middle line.
#[rustfmt::skip]
const CAVITY: [(f32, f32); 15] = [
    (0.0547, -0.03717), (0.0625, -0.04192), (0.0703, -0.04775), (0.1016, -0.06434), (0.1719, -0.10150),
    (0.2813, -0.15662), (0.4531, -0.21090), (0.5, -0.20581), (0.6172, -0.13641), (0.7344, 0.00332),
    (0.8516, 0.23151), (0.9531, 0.68717), (0.9609, 0.73722), (0.9688, 0.78871), (0.9766, 0.84123),
];

struct Air {
    geometry: Geometry,
    wind: Wind,
    focus: Vec3,
}

impl Air {
    fn new(gpu: &mut Gpu, settings: WindSettings, solids: impl IntoIterator<Item = Solid>) -> Self {
        let geometry = built(gpu, small(), solids);
        Self { wind: Wind::new(gpu, &geometry, settings).unwrap(), geometry, focus: Vec3::ZERO }
    }

    fn run(&mut self, gpu: &mut Gpu, steps: u32) -> &mut Self {
        for step in 0..steps {
            self.geometry.step(gpu, &Situation::at(self.focus)).unwrap();
            self.wind.step(gpu, &self.geometry, &Situation::at(self.focus)).unwrap();
            (step % 50 == 49).then(|| gpu.finish().unwrap());
        }
        self
    }

    fn at<const N: usize>(&mut self, gpu: &mut Gpu, points: [[f32; 3]; N]) -> [Vec3; N] {
        let found = self.wind.sample(gpu, &self.geometry, &points.map(Vec3::from)).unwrap();
        let velocities = std::array::from_fn(|index| found[index].velocity);
        println!("{velocities:.2?}");
        velocities
    }

    fn velocities(&self, gpu: &mut Gpu) -> Vec<Vec3> {
        self.wind.field(gpu, 0).unwrap().values.chunks(3).map(Vec3::from_slice).collect()
    }
}

/// Along x, with no gusts, from -16 to 16 m and from 4 m below the origin to 12 m above.
fn steady(speed: f32) -> WindSettings {
    WindSettings { velocity: Vec3::X * speed, gusts: 0.0, cells: UVec3::new(32, 16, 32), ..WindSettings::default() }
}

fn wall() -> Solid {
    block([-4.0, 1.0, 0.0], [2.0, 6.0, 10.0])
}

#[test]
fn a_lid_drives_a_cavity_as_the_published_table_says() {
    let (side, speed) = (32.0, 22.5);
    on_each_device(|gpu| {
        let (cells, viscosity) = (UVec3::new(40, 40, 8), speed * side / 100.0);
        // Air slips along triangles, and sticks to colliders.
        let ends = [-4.0, 4.0].map(|z| block([16.0, 16.0, z], [60.0, 60.0, 4.0]));
        let focus = Vec3::new(16.0, 8.0, 0.0);
        let geometry = built(gpu, GeometrySettings { focus: Some(focus + Vec3::Y * 0.01), ..small() }, ends);
        let wind = Wind::new(gpu, &geometry, WindSettings { cells, viscosity, drive: 0.0, ..steady(0.0) }).unwrap();
        let mut air = Air { geometry, wind, focus };
        let slab = |x, y, size: [f32; 2]| {
            Collider::cuboid(Vec3::new(x, y, 0.0), Quat::IDENTITY, Vec3::new(size[0], size[1], 12.0))
        };
        let lid = Collider { velocity: Vec3::X * speed, ..slab(16.0, 35.0, [48.0, 6.0]) };
        air.geometry.colliders =
            vec![slab(-3.0, 16.0, [6.0, 32.0]), slab(35.0, 16.0, [6.0, 32.0]), slab(16.0, -3.0, [48.0, 6.0]), lid];
        let cells = air.run(gpu, 1000).velocities(gpu);
        assert_eq!(air.wind.bounds().min, Vec3::splat(-4.0));
        let middle = |row: usize| (cells[(4 * 40 + 4 + row) * 40 + 19].x + cells[(4 * 40 + 4 + row) * 40 + 20].x) / 2.0;
        let error = |(height, wanted): (f32, f32)| {
            let (row, share) = ((height * side - 0.5) as usize, (height * side - 0.5).fract());
            (middle(row) * (1.0 - share) + middle(row + 1) * share) / speed - wanted
        };
        println!("{:.4?}", CAVITY.map(error));
        assert!(CAVITY.map(error).iter().all(|own| own.abs() < 0.03));
    });
}

#[test]
fn projection_cuts_the_divergence_tenfold_at_every_stage() {
    on_each_device(|gpu| {
        let mut air = Air::new(gpu, WindSettings { gusts: 0.5, ..steady(9.0) }, [ground(), wall()]);
        for steps in [1, 1, 1, 1, 1, 1, 14, 100] {
            let [before, after] = air.run(gpu, steps).wind.divergence(gpu).unwrap();
            println!("{before} to {after}");
            assert!(after < before / 10.0 && before > 0.0, "{before} to {after}");
        }
    });
}

#[test]
fn it_parts_around_a_wall_climbs_it_and_eddies_behind_it() {
    on_each_device(|gpu| {
        let mut air = Air::new(gpu, steady(8.0), [ground(), wall()]);
        let points = [
            [-6.5, 1.5, -4.5],
            [-6.5, 1.5, 4.5],
            [-6.0, 3.5, 0.0],
            [-4.0, 1.5, 9.0],
            [1.0, 1.0, 0.0],
            [-4.0, 1.5, 0.0],
        ];
        let [left, right, top, beside, lee, within] = air.run(gpu, 240).at(gpu, points);
        assert!(left.z < -2.0 && right.z > 2.0 && top.y > 2.0 && beside.x > 8.0);
        assert!(lee.x < -0.5 && within == Vec3::ZERO);
        let pressures =
            air.wind.sample(gpu, &air.geometry, &[Vec3::new(-5.5, 1.5, 0.0), Vec3::new(-2.0, 1.5, 0.0)]).unwrap();
        // Bernoulli's, for air of 1.2 kg a cubic metre.
        let [front, back] = [0, 1].map(|index| pressures[index].pressure / (0.6 * 64.0));
        assert!((0.6..1.4).contains(&front) && back < 0.0, "{front} and {back}");
    });
}

#[test]
fn it_climbs_a_slope() {
    let slope = Quat::from_rotation_z(20f32.to_radians());
    on_each_device(|gpu| {
        let mut air = Air::new(gpu, steady(8.0), [Solid { transform: Affine3A::from_quat(slope), ..ground() }]);
        let [over] = air.run(gpu, 120).at(gpu, [[4.0, 3.5, 0.0]]);
        assert!(over.length() > 5.0 && over.angle_between(slope * Vec3::X) < 6f32.to_radians());
    });
}

#[test]
fn nothing_flows_through_walls_in_a_storm_which_stays_bounded() {
    let room = |center: Vec3, is_thin| {
        let sides = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        sides.map(move |out| Solid { is_thin, ..block(center + 3.1 * out, 6.25 - 6.2 * out.abs()) })
    };
    on_each_device(|gpu| {
        let solids =
            room(Vec3::new(0.0, 3.0, -6.0), false).chain(room(Vec3::new(0.0, 3.0, 6.0), true)).chain([ground()]);
        let mut air = Air::new(gpu, WindSettings { gusts: 1.0, ..steady(60.0) }, solids);
        air.run(gpu, 600);
        for center in [Vec3::new(0.0, 3.0, -6.0), Vec3::new(0.0, 3.0, 6.0)] {
            // Air may stir in a room, but what crosses its middle one way must come back.
            let across = |at: usize| (center + Vec3::new(0.0, (at / 6) as f32 - 2.5, (at % 6) as f32 - 2.5)).into();
            let through = air.at::<36>(gpu, std::array::from_fn(across)).iter().map(|own| own.x).sum::<f32>() / 36.0;
            let [on_wall] = air.at(gpu, [(center - Vec3::X * 3.0).into()]);
            assert!(through.abs() < 0.6 && on_wall.x == 0.0, "{through} and {on_wall}");
        }
        let speeds: Vec<_> = air.velocities(gpu).into_iter().map(Vec3::length).collect();
        let (most, mean) =
            (speeds.iter().copied().fold(0.0, f32::max), speeds.iter().sum::<f32>() / speeds.len() as f32);
        assert!(most < 240.0 && (15.0..90.0).contains(&mean), "{most} and {mean}");
    });
}

#[test]
fn a_tunnel_that_opens_on_the_border_does_not_feed_its_own_draught() {
    let solids = [block([-7.0, 0.0, 0.0], [10.0, 60.0, 60.0]), block([7.0, 0.0, 0.0], [10.0, 60.0, 60.0])];
    on_each_device(|gpu| {
        let mut air = Air::new(gpu, WindSettings { drive: 0.0, ..steady(0.0) }, solids.clone());
        let kick = Emitter { direction: Some(Vec3::Y), speed: 30.0, life: Some(0.5), ..Emitter::default() };
        air.wind.spawn(&kick).unwrap();
        let mut most = |steps| air.run(gpu, steps).velocities(gpu).into_iter().map(Vec3::length).fold(0.0, f32::max);
        let (early, late) = (most(25), most(200));
        assert!(late < early / 2.0, "{early} to {late}");
    });
}

#[test]
fn a_moving_body_pushes_the_air_ahead_and_aside() {
    on_each_device(|gpu| {
        let mut air = Air::new(gpu, steady(0.0), []);
        for step in 0..30 {
            let center = Vec3::new(step as f32 * 0.1 - 2.9, 4.0, 0.0);
            air.geometry.colliders = vec![Collider { velocity: Vec3::X * 6.0, ..Collider::sphere(center, 2.0) }];
            air.run(gpu, 1);
        }
        let [ahead, aside, far] = air.at(gpu, [[3.0, 4.0, 0.0], [2.3, 4.0, 2.3], [0.0, 4.0, 11.0]]);
        // Potential flow gives 1.8 m/s ahead.
        assert!((1.0..3.0).contains(&ahead.x) && aside.z > 0.4 && far.length() < 0.1);
    });
}

#[test]
fn emitters_blow_swirl_and_radiate_within_their_shapes_with_the_fluid_or_without() {
    let position = Vec3::Y * 4.0;
    let cases = [
        (EmitterShape::Box, Flow::Blow, Vec3::new(0.0, 0.0, 1.0), Vec3::X),
        (EmitterShape::Cone, Flow::Blow, Vec3::new(4.0, 0.0, 0.0), Vec3::X),
        (EmitterShape::Cylinder, Flow::Swirl, Vec3::new(0.0, 0.0, 2.0), Vec3::X),
        (EmitterShape::Sphere, Flow::Radiate, Vec3::new(0.0, 0.0, -2.0), Vec3::NEG_Z),
    ];
    on_each_device(|gpu| {
        // The last is outside the grid.
        for (simulate, shift) in [(true, Vec3::ZERO), (false, Vec3::ZERO), (true, Vec3::X * 200.0)] {
            for (shape, flow, offset, way) in cases {
                let mut air = Air::new(gpu, WindSettings { simulate, drive: 6.0, ..steady(0.0) }, []);
                let emitter =
                    Emitter { shape, flow, position: position + shift, life: Some(0.6), ..Emitter::default() };
                air.wind.spawn(&emitter).unwrap();
                let points = [offset, Vec3::new(-6.0, 0.0, 10.0)].map(|own| (emitter.position + own).into());
                let [within, outside] = air.run(gpu, 22).at(gpu, points);
                assert!(within.distance(10.0 * way) < 4.5 && outside.length() < 1.0, "{shape:?}, {simulate}");
                assert!(air.run(gpu, 50).at(gpu, points)[0].length() < within.length() / 2.0, "{shape:?}, {simulate}");
            }
        }
    });
}

#[test]
fn shelter_and_indoor_volumes_are_calm_with_the_fluid_or_without() {
    let room = Region { position: Vec3::new(4.0, 2.0, 9.0), size: Vec3::new(6.0, 4.0, 5.0), rotation: Vec3::ZERO };
    on_each_device(|gpu| {
        for simulate in [true, false] {
            let settings = WindSettings { simulate, indoors: [("room".into(), room)].into(), ..steady(8.0) };
            let mut air = Air::new(gpu, settings, [ground(), wall()]);
            let [indoors, lee, open] =
                air.run(gpu, 200).at(gpu, [[4.0, 2.0, 9.0], [-1.5, 1.5, 0.0], [-10.0, 3.0, -10.0]]);
            assert!(indoors.length() < 1.2 && lee.length() < 2.5 && open.distance(Vec3::X * 8.0) < 1.6);
        }
    });
}

#[test]
fn the_direct_wind_leaves_a_lee_behind_a_wall_however_thin() {
    on_each_device(|gpu| {
        for (thickness, is_thin) in [(1.0, false), (0.3, false), (0.05, false), (0.05, true)] {
            let wall = Solid { is_thin, ..block([-4.1, 3.0, 0.0], [thickness, 8.0, 10.0]) };
            let mut air = Air::new(gpu, WindSettings { simulate: false, ..steady(8.0) }, [ground(), wall]);
            let behind = air.run(gpu, 1).at::<60>(gpu, std::array::from_fn(|at| [0.13 * at as f32 - 3.0, 1.5, 0.0]));
            assert!(behind.iter().all(|own| own.length() < 2.4), "{thickness} m");
            assert_eq!(air.at(gpu, [[0.0, 1.5, 8.0]]), [Vec3::X * 8.0]);
        }
    });
}

#[test]
fn it_follows_the_focus_keeps_its_eddies_and_has_no_seam_at_its_border() {
    on_each_device(|gpu| {
        let mut air = Air::new(gpu, steady(8.0), [ground(), wall()]);
        let [before] = air.run(gpu, 200).at(gpu, [[1.0, 1.0, 0.0]]);
        air.focus = Vec3::new(4.0, 0.0, -4.0);
        let [after] = air.run(gpu, 1).at(gpu, [[1.0, 1.0, 0.0]]);
        assert!(air.wind.bounds().min == Vec3::new(-12.0, -4.0, -20.0) && after.distance(before) < 0.3);
        let across = air.at::<40>(gpu, std::array::from_fn(|index| [0.0, 3.0, -14.0 - 0.25 * index as f32]));
        assert!(across.windows(2).all(|pair| pair[0].distance(pair[1]) < 0.3) && across[39] == Vec3::X * 8.0);
    });
}

#[test]
fn readings_are_what_shaders_saw_three_steps_ago() {
    on_each_device(|gpu| {
        let mut air = Air::new(gpu, WindSettings { gusts: 1.0, ..steady(8.0) }, [ground(), wall()]);
        air.wind.watch(&[Vec3::new(1.0, 2.0, 3.0)]).unwrap();
        let [then] = air.run(gpu, 10).at(gpu, [[1.0, 2.0, 3.0]]);
        let [now] = air.run(gpu, READBACK_STEPS).at(gpu, [[1.0, 2.0, 3.0]]);
        assert!(air.wind.readings().step == 10 && air.wind.readings().values[0].velocity == then && now != then);
    });
}

#[test]
fn devices_differ_by_less_than_two_percent_after_twenty_steps() {
    let [core, es, wgpu] = DEVICES.map(open).map(|mut gpu| {
        let settings = WindSettings { gusts: 0.5, ..steady(9.0) };
        Air::new(&mut gpu, settings, [ground(), wall()]).run(&mut gpu, 20).velocities(&mut gpu)
    });
    for gl in [core, es] {
        let apart: f32 = gl.iter().zip(&wgpu).map(|(a, b)| a.distance(*b)).sum();
        assert!(apart < 0.02 * wgpu.iter().map(|own| own.length()).sum::<f32>());
    }
}

#[test]
fn at_full_size_it_holds_20_megabytes_at_most() {
    on_each_device(|gpu| {
        let air = Air::new(gpu, WindSettings::default(), []);
        assert_eq!(air.wind.bounds().size(), Vec3::new(128.0, 32.0, 128.0));
        assert!((10_000_000..20_000_000).contains(&held_bytes(gpu, "wind")), "{:?}", gpu.holdings());
        air.wind.destroy(gpu);
        assert_eq!(held_bytes(gpu, "wind"), 0);
    });
}
