//! The grappler: a gi with its sleeves torn off, a brown belt, a headband and taped wrists.

use glam::{Affine3A, Vec3, vec2, vec3};

use super::ties::{Knot, band, headband, headband_frame, wraps};
use super::{lining, trousers};
use crate::Vertex;
use crate::generate::fighter::body;
use crate::generate::fighter::rig::{Bone, Rig};
use crate::generate::fighter::sculpt::{Clay, Drape, bell, hoop, left, ramp, srgb};
use crate::generate::fighter::wardrobe::Parts;
use crate::generate::fractal;

const WAIST: f32 = 104.0;
const LAPEL: f32 = 5.0;
/// The colour of the inside of the gi.
const INSIDE: Vec3 = vec3(0.36, 0.33, 0.28);

fn ragged(point: Vec3) -> f32 {
    fractal(vec2(point.x + point.z, point.y - point.z) / 64.0, 4, 2, 5) - 0.5
}

fn in_armhole(point: Vec3) -> f32 {
    20.2 - left(point).distance(vec3(37.0, 139.5, -1.5))
}

fn past_cuff(rig: &Rig, point: Vec3) -> f32 {
    trousers::down_leg(rig, point) - 70.0
}

pub fn is_torn(rig: &Rig, point: Vec3) -> bool {
    in_armhole(point) > -2.5 || past_cuff(rig, point) > -5.0
}

/// Half the width of the neck's opening at a height. It is negative where the lapels have crossed.
fn gape(y: f32) -> f32 {
    ((y - 120.0) * 0.28).min(7.9)
}

fn from_neckline(point: Vec3) -> f32 {
    // Behind, the collar stands upright, so its width is measured downward.
    let down_back = 0.75 * (156.0 - point.y).max(0.0) * ramp(-3.0, -8.0, point.z);
    point.x.hypot(1.05 * (point.z + 1.5).min(0.0)) - gape(point.y) + down_back
}

/// The left lapel lies on top, and runs on across the belly to the hem.
fn off_upper_lapel(point: Vec3) -> f32 {
    let edge = gape(point.y.max(92.0));
    if point.z > 0.0 {
        (point.x - edge - LAPEL).max(edge.min(0.0) - point.x)
    } else {
        (from_neckline(point) - LAPEL).max(-point.x)
    }
}

fn below_hem(point: Vec3) -> f32 {
    80.5 + 5.0 * ramp(15.0, 22.0, point.x.abs()) - point.y
}

fn jacket_clay(flesh: &Clay) -> Clay {
    flesh
        .clone()
        .padded(0.75, 1.8)
        .egg([0.0, 128.0, 3.0], [14.0, 19.0, 10.4], 2.0)
        .egg([0.0, 115.0, 0.3], [18.0, 11.0, 13.4], 2.5)
        .egg([0.0, 102.0, 0.0], [15.8, 12.0, 11.8], 1.0)
        .limb(&[[5.5, 97.0, -0.5, 10.2], [11.4, 79.0, -0.1, 11.7]], 1.0)
        .egg([0.0, 84.0, -0.4], [14.0, 18.0, 11.8], 1.2)
}

fn drape(point: Vec3) -> Drape {
    // The belt gathers the cloth, which fans out from it toward the shoulders and the hem.
    let fan = point.x * 0.035 * (point.y - WAIST).signum();
    let gathered = bell((point.y - WAIST) / 24.0);
    let along = vec3(fan, 1.0, 0.0);
    Drape {
        along,
        scatter: 0.25,
        length: 18.0 - 5.0 * gathered,
        width: 2.2 - 0.6 * gathered,
        height: 1.1 + 0.2 * gathered,
    }
}

fn jacket(rig: &Rig, flesh: &Clay, parts: &mut Parts) {
    let clay = jacket_clay(flesh);
    let slack = |p: Vec3| {
        ramp(1.5, 4.5, (p.y - WAIST).abs())
            * (0.15 + 0.85 * ramp(LAPEL, LAPEL + 3.0, from_neckline(p)))
            * (0.35 + 0.65 * ramp(-2.0, -7.0, in_armhole(p).max(below_hem(p) * 0.5)))
    };
    let whole = clay
        .half(0.62, |p| below_hem(p).max(-from_neckline(p)).max(p.y - 158.0).max(in_armhole(p) - 2.0).max(p.x - 30.0))
        .doubled();
    let torn = whole.keep(|p| in_armhole(p) + 2.6 * ragged(p)).keep(|p| 1.2 - (p.y - WAIST).abs());
    let worn = |p| Vec3::ONE.lerp(vec3(0.84, 0.79, 0.7), ramp(-4.0, 0.5, in_armhole(p)));
    let jacket = torn.folded(5.2, drape, slack).simplified(5800).painted(worn);
    parts.trim.push(
        lining(
            &jacket,
            flesh,
            |_| 0.0,
            |p| in_armhole(p) > -2.5 || (from_neckline(p) < 0.5 && p.y > 119.0) || p.y > 157.5,
        )
        .tinted(INSIDE),
    );
    parts
        .trim
        .push(lining(&jacket, &trousers::gi_clay(rig), trousers::lining_rise, |p| below_hem(p) > -0.8).tinted(INSIDE));

    let beside_lapel =
        |p: Vec3| Vec3::splat(0.8 + 0.2 * ramp(0.0, 1.5, off_upper_lapel(p).min(from_neckline(p) - LAPEL)));
    let [over, rest] = jacket.in_panels(Affine3A::from_translation(vec3(0.0, 0.0, -1.5)), 17.0).split(off_upper_lapel);
    let [under, rest] = rest.split(|p| (from_neckline(p) - LAPEL).max(p.x - 1.0));
    let [hem, rest] = rest.split(|p| -below_hem(p) - 2.2);
    parts.cloth.extend([over.raised(0.7), under.raised(0.45), hem.raised(0.25), rest.painted(beside_lapel)]);

    let (brown, waist) = (srgb(0x4a2a16), Affine3A::from_translation(Vec3::Y * WAIST));
    parts.trim.push(hoop(&clay, waist, 40, &band(2.4, -2.4, 1.2)).tinted(brown));
    let ends = [
        [[0.8, -0.3, 0.8], [5.0, -4.5, 2.2], [7.0, -13.0, 3.2], [7.6, -23.0, 3.4]],
        [[-0.8, -0.3, 0.8], [-4.6, -5.0, 2.2], [-6.0, -14.5, 3.2], [-6.2, -26.0, 3.4]],
    ];
    let frame = Affine3A::from_translation(clay.exit(Vec3::Y * WAIST, Vec3::Z) + Vec3::Z);
    Knot { names: ["belt_left", "belt_right"], parent: Bone::Hips, frame, size: [2.1, 0.45], ends, color: brown }
        .tie(parts);
}

fn legs(rig: &Rig, parts: &mut Parts) {
    let (shins, feet) = body::bare_feet(rig, 29.0, 2400);
    let half = trousers::gi_clay(rig)
        .half(0.7, |p| (-below_hem(p) - 3.0 - trousers::lining_rise(p)).max(past_cuff(rig, p) - 3.0));
    let half = half.keep(|p| past_cuff(rig, p) + 4.5 * ragged(p));
    let worn = |p| Vec3::ONE.lerp(vec3(0.8, 0.74, 0.64), ramp(-14.0, 2.0, past_cuff(rig, p)));
    let legs = trousers::tailor(rig, half, |p| ramp(-2.0, 6.0, below_hem(p)), 5120).painted(worn);
    let inward = |vertex: &Vertex| shins.settle(vertex.position.with_y(27.5), -0.3);
    parts.trim.push(legs.rim(|vertex| (past_cuff(rig, vertex.position) > -5.0).then(|| inward(vertex))).tinted(INSIDE));
    parts.cloth.push(trousers::unwrapped(rig, legs));
    parts.skin.push(feet);
}

pub fn grappler(rig: &Rig, parts: &mut Parts) {
    let trunk = body::muscular_trunk();
    let (head, [band, arm]) =
        (body::head(rig, trunk.clone()), [headband_frame(rig), rig.arm()].map(|frame| frame.inverse()));
    let under_gi = |p: Vec3| (from_neckline(p) - 1.8).min(155.0 - p.y).max(117.0 - p.y).max(p.x - 11.0);
    let past_band = |p: Vec3| band.transform_point3(p).y.abs() - 1.0;
    let flesh = body::muscular_arm(rig, trunk);
    let down_arm = |p: Vec3| -arm.transform_point3(p).y;
    parts.add_all(&[
        &|parts| body::add_head(rig, &head, |p| under_gi(p).max(-past_band(p)), 7200, parts),
        &|parts| body::crop(rig, &head, past_band, parts),
        &|parts| headband(rig, &head, srgb(0x14727c), [1.0, 0.5], true, parts),
        &|parts| {
            let arm = flesh.half(0.45, |p| (-in_armhole(p) - 2.8).min(31.0 - p.x).max(down_arm(p) - 47.0));
            parts.skin.push(body::defined(arm.simplified(2000), &flesh, 1.2).doubled());
        },
        &|parts| parts.skin.push(body::fists(rig, 2800)),
        &|parts| parts.trim.push(wraps(rig, &flesh, 46.0, 57.0).tinted(srgb(0xd6ccb6)).doubled()),
        &|parts| jacket(rig, &flesh, parts),
        &|parts| legs(rig, parts),
    ]);
}
