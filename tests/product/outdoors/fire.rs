use diptych::glam::Vec3;
use diptych::hal::Gpu;
use diptych::sims::fire::{Burning, FirePoint, Heat, HeatKind, Phase};
use diptych::sims::{Fire, FireSettings, READBACK_STEPS, STEP, Situation, Surroundings, Wind, WindSettings};

use super::{built, held_bytes, small};
use crate::support::on_each_device;

/// With no flames or smoke, lit at the origin.
fn timed(ignite: f32, burn: f32, spread: f32) -> FireSettings {
    let heat = Some([("match".into(), Heat { radius: 0.01, life: Some(0.0), ..Heat::default() })].into());
    FireSettings { ignite, burn, spread, heat, flames: 0, smoke: 0, ..FireSettings::default() }
}

/// 41 points of radius 0.4, of which the 21st is at the origin.
fn row(stride: Vec3) -> Vec<FirePoint> {
    (-20..=20).map(|index| FirePoint::new(stride * index as f32, 0.4)).collect()
}

fn square(side: i32) -> Vec<FirePoint> {
    let place = |at: i32| Vec3::new((at % side - side / 2) as f32, 0.0, (at / side - side / 2) as f32) * 0.5;
    (0..side * side).map(|at| FirePoint::new(place(at), 0.4)).collect()
}

fn run(gpu: &mut Gpu, fire: &mut Fire, around: Option<Surroundings>, seconds: f32) -> Vec<Burning> {
    (0..(seconds / STEP).round() as u32).for_each(|_| fire.step(gpu, around, &Situation::default()).unwrap());
    fire.states(gpu).unwrap()
}

/// How far along a direction it has come.
fn reach(fire: &Fire, states: &[Burning], way: Vec3) -> f32 {
    let lit = fire.points().iter().zip(states).filter(|(_, own)| own.warmth == 1.0);
    lit.map(|(point, _)| point.position.dot(way)).fold(0.0, f32::max)
}

#[test]
fn in_still_air_the_front_s_speed_follows_from_the_times_at_any_spacing_and_height() {
    on_each_device(|gpu| {
        for (ignite, stride) in [(0.4, Vec3::X * 0.5), (0.4, Vec3::Y * 0.75), (0.17, Vec3::new(0.3, 0.2, 0.4))] {
            let mut fire = Fire::new(gpu, timed(ignite, 2.0, 100.0), row(stride)).unwrap();
            fire.listen(gpu).unwrap();
            run(gpu, &mut fire, None, 2.0);
            let ignitions = fire.news().unwrap().take_ignitions();
            assert!(ignitions.len() > 9 && ignitions.is_sorted_by_key(|own| own.step));
            for own in ignitions {
                // Two radii in each time to ignite.
                let late = (own.step - 1) as f32 * STEP - own.position.length() * ignite / 0.8;
                assert!((-1e-3..STEP + 1e-3).contains(&late), "{own:?} is {late} s late");
            }
            assert_eq!(fire.news().unwrap().step(), 120 - READBACK_STEPS);
        }
    });
}

#[test]
fn it_stops_at_the_radius_that_its_time_to_spread_gives_and_burns_out() {
    on_each_device(|gpu| {
        let mut fire = Fire::new(gpu, timed(0.2, 0.5, 1.5), square(41)).unwrap();
        let (states, radius) = (run(gpu, &mut fire, None, 2.5), 1.5 * 0.8 / 0.2);
        for (point, own) in fire.points().iter().zip(states) {
            let away = point.position.length();
            // Eight links make an octagon, whose sides lie 8% short.
            assert!(own.phase == Phase::Burnt || away > 0.92 * radius, "{away}: {own:?}");
            assert!(own.phase == Phase::Cold || away < radius + 1e-3, "{away}: {own:?}");
            if own.phase == Phase::Burnt && away > 0.0 {
                assert!(own.char == 1.0 && own.source.dot(-point.position / away) > 0.7, "{own:?}");
            }
        }
    });
}

#[test]
fn it_does_not_cross_a_gap_or_light_what_takes_longer_than_it_burns() {
    on_each_device(|gpu| {
        let mut points = row(Vec3::X * 0.5);
        (points[23].position.y, points[16].ignite) = (5.0, Some(3.0));
        let mut fire = Fire::new(gpu, timed(0.1, 1.0, 100.0), points).unwrap();
        let states = run(gpu, &mut fire, None, 3.0);
        assert_eq!([Vec3::X, Vec3::NEG_X].map(|way| reach(&fire, &states, way)), [1.0, 1.5]);
    });
}

#[test]
fn a_bush_that_barely_touches_a_meadow_lights_it_and_is_lit_by_it() {
    on_each_device(|gpu| {
        for height in [0.0, 3.0] {
            let mut points = square(9);
            points.push(FirePoint::new(Vec3::Y * 2.35, 2.0));
            let mut fire =
                Fire::new(gpu, FireSettings { heat: Some([].into()), ..timed(0.1, 1.0, 9.0) }, points).unwrap();
            let position = Vec3::new(2.0 - height * 0.6, height, 0.0);
            fire.spawn(&Heat { position, radius: 0.01, life: Some(0.0), ..Heat::default() }).unwrap();
            assert!(run(gpu, &mut fire, None, 1.0).iter().all(|own| own.warmth == 1.0), "from {position}");
        }
    });
}

#[test]
fn heat_sources_warm_ignite_and_put_out() {
    on_each_device(|gpu| {
        let settings = FireSettings { heat: Some([].into()), ..timed(1.0, 2.0, 100.0) };
        let mut fire = Fire::new(gpu, settings, row(Vec3::X * 5.0)).unwrap();
        let mut after = |kind, life, seconds| {
            fire.spawn(&Heat { kind, life: Some(life), ..Heat::default() }).unwrap();
            let states = run(gpu, &mut fire, None, seconds);
            assert_eq!(states[21].phase, Phase::Cold);
            (states[20].phase, (states[20].warmth * 20.0).round() / 20.0, (states[20].char * 20.0).round() / 20.0)
        };
        assert_eq!(after(HeatKind::Warm, 0.5, 0.5), (Phase::Warming, 0.5, 0.0));
        assert_eq!(after(HeatKind::Warm, 0.1, 2.0), (Phase::Cold, 0.0, 0.0));
        assert_eq!(after(HeatKind::Warm, 1.1, 1.5), (Phase::Burning, 1.0, 0.25));
        assert_eq!(after(HeatKind::Douse, 0.1, 1.0), (Phase::Out, 1.0, 0.25));
        assert_eq!(after(HeatKind::Ignite, 0.0, 0.5), (Phase::Burning, 1.0, 0.5));
        assert_eq!(after(HeatKind::Ignite, 0.0, 1.5), (Phase::Burnt, 1.0, 1.0));
    });
}

#[test]
fn it_runs_faster_and_fiercer_downwind() {
    on_each_device(|gpu| {
        let geometry = built(gpu, small(), []);
        let settings = WindSettings { velocity: Vec3::X * 5.0, gusts: 0.0, simulate: false, ..WindSettings::default() };
        let wind = Wind::new(gpu, &geometry, settings).unwrap();
        let mut fire = Fire::new(gpu, timed(0.4, 5.0, 100.0), row(Vec3::X * 0.5)).unwrap();
        let states = run(gpu, &mut fire, Some(Surroundings::new(&geometry, Some(&wind))), 1.55);
        // 2 m/s in still air: times 1 + 0.3 × 5 before the wind, and over 1 + 0.15 × 5 against it.
        assert_eq!([Vec3::X, Vec3::NEG_X].map(|way| reach(&fire, &states, way)), [7.5, 1.5]);
        assert!(states[22].fierceness > 1.5 && states[18].fierceness < 0.8);
    });
}

#[test]
fn burning_points_give_off_flames_and_smoke_and_memory_is_linear() {
    on_each_device(|gpu| {
        let settings = FireSettings { flames: 500, smoke: 500, ..timed(0.4, 5.0, 0.6) };
        let mut fire = Fire::new(gpu, settings, square(41)).unwrap();
        run(gpu, &mut fire, None, 1.5);
        for plume in fire.simulations().skip(1) {
            let places: Vec<_> = plume.field(gpu, 0).unwrap().values.chunks(3).map(Vec3::from_slice).collect();
            assert!(!places.is_empty() && places.iter().all(|own| own.y >= 0.0 && own.with_y(0.0).length() < 2.2));
        }
        fire.destroy(gpu);
        let [few, many] = [128, 256].map(|side| {
            let fire = Fire::new(gpu, timed(1.0, 1.0, 1.0), square(side)).unwrap();
            (held_bytes(gpu, "fire"), fire.destroy(gpu)).0
        });
        assert_eq!((many - few) / (256 * 256 - 128 * 128), 96);
    });
}
