use diptych::sims::{PuddleSettings, Puddles, Simulation};

use super::*;
use crate::support::on_each_device;

const SIDE: usize = 48;

fn puddles(gpu: &mut Gpu) -> Puddles {
    Puddles::new(gpu, PuddleSettings { size: 1.0, cells: SIDE as u32, ..PuddleSettings::default() }).unwrap()
}

#[test]
fn a_footstep_s_ripple_is_the_wave_equation_in_whole_numbers_and_dies_away() {
    let foot = ball(Vec3::new(0.25, 0.06, 0.0), 0.0625, Vec3::NEG_Y);
    let pressed = |at: usize| ((at % SIDE) as f32 - 35.5).hypot((at / SIDE) as f32 - 23.5) <= 3.0;
    let mut now: Vec<i32> = (0..SIDE * SIDE).map(|at| if pressed(at) { -120 } else { 0 }).collect();
    let mut before = now.clone();
    for _ in 0..40 {
        let beside = |at: usize, [x, z]: [usize; 2]| now[(at / SIDE + z) % SIDE * SIDE + (at + x) % SIDE];
        let around = |at| [[1, 0], [SIDE - 1, 0], [0, 1], [0, SIDE - 1]].map(|by| beside(at, by)).iter().sum::<i32>();
        let next =
            (0..now.len()).map(|at| ((around(at) + 4 * (now[at] - before[at])) * 127 / 512).clamp(-128, 127)).collect();
        before = std::mem::replace(&mut now, next);
    }
    assert!(now.iter().any(|own| own.abs() > 5));
    on_each_device(|gpu| {
        let mut puddles = puddles(gpu);
        run(gpu, 1, |frame| puddles.step(frame, &[foot]));
        run(gpu, 39, |frame| puddles.step(frame, &[]));
        assert_eq!(
            largest_gap(&puddles.field(gpu, 0).unwrap().values, &Vec::from_iter(now.iter().map(|&own| own as f32))),
            0.0
        );
        run(gpu, 300, |frame| puddles.step(frame, &[ball(Vec3::Y, 0.1, Vec3::X), ball(Vec3::ZERO, 0.1, Vec3::ZERO)]));
        assert!(puddles.field(gpu, 0).unwrap().values.iter().all(|&own| own == 0.0));
        puddles.rainfall = 1.0;
        run(gpu, 30, |frame| puddles.step(frame, &[]));
        assert!(puddles.field(gpu, 0).unwrap().values.iter().any(|own| own.abs() > 5.0));
    });
}

#[test]
fn a_bright_light_stays_bright_in_a_puddle_and_alpha_says_where_that_is() {
    // The ray to the origin falls at 30°, and bounces into the lamp.
    let street = [
        "size=[129, 129]",
        "camera={ position = [0, 2, 3.4641], look_at = [0, 0, 0], fov = 20 }",
        "puddles={}",
        "models.lamp={ shape.sphere.radius = 0.5, position = [0, 2, -3.4641], material = { color = [1, 0.5, 0.1], glow = 50 } }",
    ];
    let fresnel = 0.08 + 0.92 * 0.5f32.powi(5);
    on_each_device(|gpu| {
        for (share, mirrored) in [(1, 1.0), (0, 0.3)] {
            let ground = format!(
                "models.ground={{ shape.plane.size = [3, 3], material = {{ color = [0, 0, 0], puddles = {share} }} }}"
            );
            let light = shot(gpu, &[&street, &[&ground]]);
            crate::support::assert_close(
                crate::support::middle(&light),
                Vec3::new(50.0, 25.0, 5.0) * fresnel * mirrored,
                0.03,
            );
            assert_eq!(row(&light, 64)[4], 0.0);
        }
    });
}

#[test]
fn water_does_not_lie_on_a_wall_or_make_holes_in_a_blended_floor() {
    let wall =
        ["puddles={}", "environment.intensity=1", "models.it={ shape.box.size = [3, 3, 0.1], position = [0, 0, 0] }"];
    let floor = [
        "puddles={}",
        "environment.background=transparent",
        "models.it={ shape.plane.size = [3, 3], material = { opacity = 0.75, puddles = 1 } }",
    ];
    on_each_device(|gpu| {
        let [dry, flooded] =
            [0, 1].map(|share| greens(&shot(gpu, &[&wall, &[&format!("models.it.material.puddles={share}")]])));
        assert!(dry == flooded && shot(gpu, &[&FROM_ABOVE, &floor]).values.chunks(4).all(|own| own[3] == 0.75));
    });
}
