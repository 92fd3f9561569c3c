//! Muscles, fists and feet.

use glam::{Affine3A, Vec3, vec3};

use crate::generate::fighter::rig::Rig;
use crate::generate::fighter::sculpt::{Clay, Surface, bell, ramp};

/// Darkens and warms the creases between the forms of some flesh.
pub fn defined(skin: Surface, flesh: &Clay, reach: f32) -> Surface {
    skin.painted(|point| Vec3::ONE.lerp(vec3(0.62, 0.48, 0.44), flesh.hollow(point, reach)))
}

/// The grappler from the waist to the jaw.
pub fn muscular_trunk() -> Clay {
    Clay::default()
        .egg([0.0, 132.0, -0.5], [17.3, 21.0, 12.0], 0.0)
        .egg([0.0, 112.0, 0.5], [14.4, 17.0, 10.2], 3.0)
        .muscle([10.0, 112.0, -3.0], [16.0, 147.0, -4.5], [6.0, 7.5], 2.5)
        .egg([8.5, 139.0, -6.5], [9.5, 12.0, 7.2], 2.5)
        .egg([3.6, 126.0, 9.0], [3.8, 3.4, 2.6], 0.8)
        .egg([3.4, 119.5, 8.4], [3.6, 3.4, 2.6], 0.8)
        .muscle([-0.8, 135.5, 8.6], [21.0, 143.0, 4.0], [7.6, 5.2], 1.2)
        .egg([6.2, 137.5, 8.2], [6.6, 7.2, 5.0], 1.0)
        .egg([10.0, 144.5, 0.5], [9.5, 6.5, 6.5], 1.5)
        .limb(&[[0.0, 149.0, -2.2, 6.6], [0.0, 164.0, -0.6, 5.7]], 2.0)
        .limb(&[[1.5, 155.5, -4.0, 3.4], [17.5, 148.5, -2.5, 3.2]], 2.5)
        .limb(&[[4.9, 163.5, -0.4, 1.4], [1.5, 149.5, 4.9, 1.0]], 1.2)
        .limb(&[[2.4, 148.0, 5.9, 1.0], [16.5, 150.0, 1.2, 1.1]], 1.4)
        .egg([0.0, 154.6, 4.4], [1.1, 1.5, 1.2], 1.0)
}

/// Adds the grappler's arm, as far as the wrist.
pub fn muscular_arm(rig: &Rig, trunk: Clay) -> Clay {
    trunk
        .within(rig.arm())
        .limb(&[[0.0, -1.0, 0.0, 5.4], [0.0, -30.0, 0.0, 4.2]], 2.0)
        .muscle([-0.6, -7.0, 2.0], [-0.4, -29.0, 2.4], [4.6, 4.9], 0.8)
        .muscle([-1.2, -3.0, -2.4], [-0.8, -27.0, -2.6], [4.4, 4.3], 0.8)
        .muscle([2.4, -7.0, -2.4], [2.0, -23.0, -2.4], [3.2, 3.2], 0.7)
        .muscle([3.0, -14.0, 0.6], [2.4, -29.0, 0.8], [2.2, 2.2], 0.6)
        .muscle([1.2, 4.0, 0.0], [4.2, -15.5, 0.2], [5.0, 4.9], 0.8)
        .muscle([-1.0, 4.5, 3.4], [3.2, -13.5, 2.4], [4.0, 3.7], 0.7)
        .muscle([-1.0, 4.5, -3.6], [3.2, -13.0, -2.4], [4.0, 3.7], 0.7)
        .limb(&[[0.0, -30.0, 0.0, 3.8], [0.0, -58.0, 0.0, 2.7]], 0.6)
        .egg([0.0, -30.0, -2.9], [1.9, 2.2, 1.7], 1.0)
        .muscle([2.0, -23.5, 1.8], [0.4, -48.0, 1.8], [3.3, 3.5], 0.9)
        .muscle([-1.6, -28.0, -0.2], [-0.4, -52.0, 0.0], [3.9, 4.5], 0.9)
        .muscle([2.2, -29.0, -1.4], [0.8, -51.0, -0.8], [2.5, 2.7], 0.7)
}

pub fn fists(rig: &Rig, triangles: usize) -> Surface {
    let palm = Clay::default()
        .within(rig.hand())
        .limb(&[[0.0, 4.0, 0.0, 2.3], [0.0, -1.0, 0.0, 2.25]], 0.0)
        .egg([-0.1, -4.8, 0.0], [1.9, 4.6, 3.9], 1.5)
        .egg([-1.4, -4.0, -2.0], [1.5, 2.9, 1.6], 0.8)
        .egg([-1.9, -7.4, 0.0], [1.8, 1.8, 3.2], 0.5);
    // By the knuckle's distance toward the thumb and from the wrist, and the finger's radius.
    let fingers = [(3.0, 8.9, 1.08), (1.0, 9.3, 1.1), (-1.0, 8.9, 1.04), (-2.85, 8.2, 0.94)];
    let hand = fingers.into_iter().fold(palm, |hand, (z, reach, radius)| {
        let (knuckle, curl) = ([0.55, -reach, z, radius * 1.1], -3.3 * radius);
        let joints = [[curl, -reach - 0.5, z * 0.95, radius], [curl - 0.5, 2.2 - reach, z * 0.9, radius * 0.9]];
        hand.limb(&[[0.7, -2.0, z * 0.4, 0.9], [0.6, -reach, z, radius]], 0.6)
            .limb(&[knuckle, joints[0], joints[1], [-2.0, 3.0 - reach, z * 0.85, radius * 0.8]], 0.12)
    });
    let hand = hand
        .limb(&[[-0.7, -2.0, 1.4, 1.8], [-2.2, -5.2, 3.9, 1.3]], 0.9)
        .limb(&[[-2.2, -5.2, 3.9, 1.25], [-4.7, -7.2, 3.2, 1.1], [-5.3, -7.9, 0.9, 0.92]], 0.15);
    let local = rig.hand().inverse();
    let past_wrist = |point: Vec3| local.transform_point3(point).y;
    let knuckles = |point| Vec3::ONE.lerp(vec3(1.0, 0.84, 0.8), bell((past_wrist(point) + 9.8) / 2.5));
    let fist = hand.half(0.24 * rig.size, |point| past_wrist(point) - 0.5).simplified(triangles / 2);
    defined(fist, &hand, 0.4).painted(knuckles).doubled()
}

/// The grappler's, with his shins up to a height.
pub fn bare_feet(rig: &Rig, top: f32, triangles: usize) -> (Clay, Surface) {
    let shin = Clay::default()
        .within(rig.leg() * Affine3A::from_translation(Vec3::NEG_Y * 2.0 * rig.leg_bone))
        .limb(&[[0.0, 30.0, 0.0, 4.8], [0.0, 3.0, 0.0, 3.1]], 0.0)
        .muscle([0.0, 9.0, -1.2], [0.0, 42.0, -2.5], [5.6, 5.4], 1.5);
    let foot = shin
        .within(rig.foot())
        .egg([0.0, 2.8, -2.0], [3.2, 3.6, 4.0], 2.5)
        .limb(&[[0.0, 4.0, -3.8, 1.4], [-1.8, 20.0, -2.4, 1.4]], 1.5)
        .limb(&[[-0.3, 6.2, 1.0, 3.0], [-1.8, 2.0, 12.8, 2.3]], 1.8)
        .limb(&[[1.2, 2.0, 0.0, 2.3], [3.2, 1.3, 11.4, 1.7]], 1.8)
        .egg([0.5, 1.7, 12.0], [4.6, 2.0, 3.4], 1.2)
        .egg([-2.7, 8.4, 0.4], [0.9, 1.5, 1.3], 1.2)
        .egg([2.2, 7.5, -0.5], [0.9, 1.5, 1.2], 1.2);
    // By x, the z of the tip, and the radius.
    let toes = [(-2.7, 18.8, 1.4), (-0.2, 19.2, 0.95), (1.6, 18.5, 0.9), (3.2, 17.4, 0.85), (4.6, 15.9, 0.8)];
    let foot = toes.into_iter().fold(foot, |foot, (x, tip, radius)| {
        foot.limb(
            &[
                [x * 0.85, 1.9, tip - 5.5, radius],
                [x, radius + 0.6, tip - 2.0, radius * 0.95],
                [x, radius - 0.1, tip, radius],
            ],
            0.2,
        )
    });
    let clay = foot.grounded(0.6);
    let sole = |point: Vec3| Vec3::ONE.lerp(vec3(1.0, 0.88, 0.8), ramp(2.5, 0.5, point.y));
    let surface =
        defined(clay.half(0.36, |point| point.y - top).simplified(triangles / 2), &clay, 0.4).painted(sole).doubled();
    (clay, surface)
}
