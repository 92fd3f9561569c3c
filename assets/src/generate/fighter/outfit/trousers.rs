//! Loose trousers.

use glam::{Vec3, vec3};

use crate::generate::fighter::rig::Rig;
use crate::generate::fighter::sculpt::{Clay, Drape, Surface, left, ramp};

/// How far down the leg a point lies.
pub fn down_leg(rig: &Rig, point: Vec3) -> f32 {
    let leg = rig.leg();
    (Vec3::from(leg.translation) - left(point)).dot(leg.y_axis.into())
}

fn drape(rig: &Rig, point: Vec3) -> Drape {
    let (down, outward) = (down_leg(rig, point), point.x.signum());
    let at_knee = ramp(13.0, 6.0, (down - rig.leg_bone).abs()) * ramp(5.0, 0.0, point.z);
    let at_cuff = rig.build.pick(0.0, ramp(58.0, 68.0, down));
    if at_knee.max(at_cuff) > 0.5 {
        return Drape { along: vec3(1.0, 0.0, 0.3), scatter: 0.45, length: 10.0, width: 1.7, height: 1.0 };
    }
    // From the crotch and the hip they sweep across the thigh, and below the knee they hang.
    let slant = 0.25 + 1.1 * ramp(34.0, 8.0, down);
    Drape { along: vec3(-slant * outward, -1.0, 0.2), scatter: 0.2, length: 23.0, width: 2.3, height: 1.25 }
}

/// Both legs, from a left half.
pub fn tailor(rig: &Rig, half: Surface, slack: impl Fn(Vec3) -> f32 + Sync, triangles: usize) -> Surface {
    half.doubled().folded(6.8, |point| drape(rig, point), slack).simplified(triangles)
}

/// In four panels, with seams down the middle and the sides of each leg.
pub fn unwrapped(rig: &Rig, trousers: Surface) -> Surface {
    let mirror = glam::Affine3A::from_rotation_y(std::f32::consts::PI);
    let [right, left] = trousers.split(|point| point.x);
    right.in_panels(mirror * rig.leg(), 9.0).and(left.in_panels(rig.leg(), 9.0))
}

pub fn gi_clay(rig: &Rig) -> Clay {
    Clay::default()
        .egg([0.0, 94.0, -0.8], [16.0, 14.0, 11.4], 0.0)
        .within(rig.leg())
        .limb(&[[-1.2, -3.0, -0.3, 9.2], [0.3, -20.0, 0.4, 10.4], [0.0, -82.0, -0.6, 8.5]], 0.6)
}

/// They billow over the calf and are gathered at the ankle.
pub fn gathered_clay(rig: &Rig) -> Clay {
    Clay::default()
        .egg([0.0, 91.0, -1.2], [14.6, 12.5, 10.0], 0.0)
        .within(rig.leg())
        .limb(&[[-0.8, -3.0, -0.5, 8.0], [0.2, -18.0, 0.2, 8.4], [0.2, -66.0, -0.4, 7.0]], 0.6)
        .limb(&[[0.0, -68.0, -0.4, 4.2], [0.0, -81.0, 0.0, 2.9]], 3.0)
}

/// How far above a jacket's hem its lining meets them. Between the legs it must go up past the crotch.
pub fn lining_rise(point: Vec3) -> f32 {
    7.0 * ramp(11.0, 2.0, point.x.abs())
}
