//! The striker: a brocade jacket with a standing collar and a sash, a headband, bracers, gathered trousers and slippers.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec3, vec3};

use super::ties::{Knot, band, headband};
use super::{lining, trousers};
use crate::generate::fighter::body;
use crate::generate::fighter::rig::{Bone, Rig};
use crate::generate::fighter::sculpt::{Clay, Drape, Strand, Surface, bell, hoop, left, ramp, srgb};
use crate::generate::fighter::wardrobe::Parts;

const WAIST: f32 = 105.5;
const GOLD: u32 = 0xc99a45;
const BLACK: u32 = 0x201e24;
/// How far down the arm the sleeve enters the bracer.
const CUFF: f32 = 37.0;

fn neck() -> Clay {
    Clay::default().limb(&[[0.0, 136.0, -2.4, 4.9], [0.0, 143.0, -1.9, 4.4], [0.0, 153.0, -0.9, 4.3]], 0.0)
}

fn jacket_clay(rig: &Rig) -> Clay {
    Clay::default()
        .egg([0.0, 125.0, -0.6], [13.2, 17.0, 9.4], 0.0)
        .egg([5.2, 125.0, 5.6], [6.0, 6.0, 6.0], 3.0)
        .egg([0.0, 125.0, 6.0], [6.0, 5.6, 5.4], 1.5)
        .limb(&[[0.0, 136.0, -2.4, 5.6], [0.0, 150.0, -1.2, 5.0]], 1.0)
        .limb(&[[3.0, 138.2, -2.6, 3.6], [13.0, 135.6, -1.6, 3.8]], 1.5)
        .egg([7.5, 131.5, -1.5], [7.4, 6.6, 6.2], 2.0)
        .egg([0.0, 106.0, 0.0], [10.8, 14.0, 8.2], 2.5)
        .egg([0.0, 91.0, -1.2], [15.8, 14.5, 11.4], 3.0)
        .limb(&[[6.5, 91.0, -0.8, 9.4], [10.0, 75.0, -0.2, 9.8]], 1.2)
        .egg([0.0, 81.0, -0.5], [12.0, 17.0, 10.2], 1.2)
        .within(rig.arm())
        .limb(&[[-0.2, -2.0, 0.0, 4.1], [0.0, -31.0, -0.3, 4.7]], 1.5)
        .limb(&[[0.0, -31.0, 0.0, 3.6], [0.0, -41.0, 0.0, 3.0]], 1.5)
}

fn down_arm(rig: &Rig, point: Vec3) -> f32 {
    let offset = left(point) - rig.shoulder;
    -offset.dot(rig.arm().y_axis.into())
}

/// Positive in the sleeve.
fn past_armhole(point: Vec3) -> f32 {
    (point.x.abs() - 14.2 - 0.05 * (point.y - 128.0)).min(point.y - 119.0 + 2.0 * (point.x.abs() - 19.0).max(0.0))
}

/// The hem rises into a slit at each hip.
fn below_hem(point: Vec3) -> f32 {
    78.5 + 12.0 * ramp(9.0, 20.0, point.x.abs()).powi(2) - point.y
}

fn collar_frame() -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_x(0.3), vec3(0.0, 141.8, -1.9))
}

fn above_collar(point: Vec3) -> f32 {
    let frame = collar_frame();
    (point - Vec3::from(frame.translation)).dot(frame.y_axis.into())
}

fn drape(rig: &Rig, point: Vec3) -> Drape {
    let outward = point.x.signum();
    if past_armhole(point) > 0.0 {
        let height = 0.45 + 0.5 * ramp(8.0, 26.0, down_arm(rig, point));
        return Drape { along: vec3(0.9 * outward, 0.3, 0.7), scatter: 0.35, length: 9.0, width: 1.4, height };
    }
    let gathered = bell((point.y - WAIST) / 17.0);
    let along = vec3(point.x * 0.06 * (point.y - WAIST).signum(), 1.0, 0.0);
    Drape { along, scatter: 0.3, length: 10.0, width: 1.4, height: 0.22 + 0.5 * gathered }
}

fn jacket(rig: &Rig, parts: &mut Parts) {
    let clay = jacket_clay(rig);
    let in_collar = |p: Vec3| above_collar(p) - 3.5;
    let in_bracer = |p: Vec3| (down_arm(rig, p) - CUFF - 1.0).min(past_armhole(p));
    let half = clay.half(0.55, |p| below_hem(p).max(in_collar(p)).max(in_bracer(p)));
    let slack = |p: Vec3| {
        let held = (p.y - WAIST).abs().max(p.x.abs() - 15.0);
        ramp(3.0, 6.0, held)
            * ramp(0.0, -3.0, in_bracer(p))
            * ramp(1.0, 4.0, p.x.abs().max(-p.z))
            * ramp(-1.0, -5.0, above_collar(p))
    };
    let cut = half.keep(|p| (2.6 - (p.y - WAIST).abs()).min(20.0 - p.x)).doubled();
    let jacket = cut.folded(3.9, |p| drape(rig, p), slack).simplified(7600);
    parts.trim.push(
        lining(&jacket, &trousers::gathered_clay(rig), trousers::lining_rise, |p| below_hem(p) > -1.0)
            .tinted(srgb(0x40070f)),
    );

    let [border, rest] = jacket.split(|p| -below_hem(p) - 2.0);
    let [body, sleeves] = rest.split(past_armhole);
    let [right, left] = sleeves.split(|p| p.x);
    parts.trim.push(border.raised(0.2).tinted(srgb(GOLD)));
    parts.satin.extend([
        body.in_panels(Affine3A::from_translation(Vec3::NEG_Z), 13.0),
        left.in_panels(rig.arm(), 5.0),
        right.in_panels(Affine3A::from_rotation_y(PI) * Affine3A::from_translation(Vec3::Z * 3.0) * rig.arm(), 5.0),
    ]);
    fastenings(&clay, parts);
    sash(&clay, parts);
}

/// Piping down the front, and knotted cords across it.
fn fastenings(clay: &Clay, parts: &mut Parts) {
    let front = |x: f32, y: f32| clay.exit(vec3(x, y, -1.0), Vec3::Z) + Vec3::Z * 0.1;
    let (even, round) = (&[[0.0, 1.0], [1.0, 1.0]], &[[0.0, 0.0], [0.2, 0.8], [0.5, 1.0], [0.8, 0.8], [1.0, 0.0]]);
    let piping = [(143.6, WAIST + 3.0), (WAIST - 3.0, 80.5)].map(|(top, bottom)| {
        let path: [Vec3; 20] = std::array::from_fn(|step| front(0.0, top + (bottom - top) * step as f32 / 19.0));
        Strand { size: [0.55, 0.22], taper: even, sides: 4, rows: 24 }.along(&path, Vec3::Z)
    });
    let frogs = [136.5, 131.0, 125.0, 119.0, 113.0].map(|y| {
        let taper = &[[0.0, 0.7], [0.5, 0.7], [0.75, 1.5], [0.9, 1.3], [1.0, 0.0]];
        let cord = Strand { size: [0.36, 0.26], taper, sides: 6, rows: 7 };
        let button = [-0.7, 0.7].map(|x| front(0.0, y) + vec3(x, 0.0, 0.4));
        let button = Strand { size: [0.65; 2], taper: round, sides: 6, rows: 4 }.along(&button, Vec3::Z);
        cord.along(&[0.3, 1.9, 3.5].map(|x| front(x, y)), Vec3::Z).doubled().and(button)
    });
    parts.trim.push(piping.into_iter().chain(frogs).collect::<Surface>().tinted(srgb(GOLD)));

    let edge = [[3.2, -1.3], [3.9, -0.3], [3.85, 0.1], [3.3, 0.2], [3.1, -0.1]];
    parts.trim.push(hoop(clay, collar_frame(), 28, &edge).tinted(srgb(GOLD)));
}

fn sash(clay: &Clay, parts: &mut Parts) {
    let (waist, color) = (Affine3A::from_translation(Vec3::Y * WAIST), srgb(BLACK));
    let pleats = [[3.4, 0.5], [2.4, 0.85], [1.3, 0.55], [0.3, 0.95], [-1.0, 0.6], [-2.2, 0.9], [-3.4, 0.5]];
    parts.trim.push(hoop(clay, waist, 32, &pleats).tinted(color));
    for (top, bottom) in [(4.0, 3.3), (-3.3, -4.0)] {
        let edge = [[top + 0.1, -0.3], [top, 0.65], [bottom, 0.65], [bottom - 0.1, -0.3]];
        parts.trim.push(hoop(clay, waist, 32, &edge).tinted(srgb(GOLD)));
    }
    let turn = Quat::from_rotation_y(2.75);
    let frame =
        Affine3A::from_rotation_translation(turn, clay.exit(Vec3::Y * WAIST, turn * Vec3::Z) + turn * Vec3::Z * 0.7);
    let ends = [
        [[0.6, -0.5, 0.8], [2.6, -8.0, 4.6], [3.4, -19.0, 6.2], [3.6, -33.0, 6.2]],
        [[-0.6, -0.5, 0.8], [-2.4, -7.5, 4.8], [-3.4, -17.0, 6.6], [-3.8, -28.0, 6.8]],
    ];
    Knot { names: ["sash_left", "sash_right"], parent: Bone::Hips, frame, size: [2.3, 0.25], ends, color: srgb(GOLD) }
        .tie(parts);
}

fn bracers(rig: &Rig) -> Surface {
    let forearm = Clay::default().within(rig.arm()).limb(&[[0.0, -33.0, 0.0, 3.6], [0.0, -53.0, 0.0, 2.15]], 0.0);
    let hoop = |profile: &[[f32; 2]], color| hoop(&forearm, rig.arm(), 16, profile).tinted(srgb(color));
    let leather = hoop(&[[-CUFF - 0.5, 0.4], [-41.0, 0.4], [-44.0, 0.4], [-47.0, 0.4], [-50.0, 0.4]], BLACK);
    let rings =
        [(-CUFF + 0.3, 1.3), (-43.4, 0.6), (-49.7, 1.3)].map(|(top, width)| hoop(&band(top, top - width, 0.65), GOLD));
    rings.into_iter().chain([leather]).collect::<Surface>().doubled()
}

fn legs(rig: &Rig, parts: &mut Parts) {
    let clay = trousers::gathered_clay(rig);
    let past_cuff = |p| trousers::down_leg(rig, p) - 77.0;
    let half = clay.half(0.62, |p| (-below_hem(p) - 3.0 - trousers::lining_rise(p)).max(past_cuff(p)));
    let slack = |p| ramp(-2.0, 6.0, below_hem(p)) * ramp(0.0, -4.0, past_cuff(p));
    parts.cloth.push(trousers::unwrapped(rig, trousers::tailor(rig, half, slack, 5400)));
    parts.trim.push(hoop(&clay, rig.leg(), 16, &band(-76.2, -78.2, 0.35)).tinted(srgb(GOLD)).doubled());

    let foot = Clay::default()
        .within(rig.foot())
        .limb(&[[-1.6, 19.0, 0.0, 3.5], [0.0, 8.0, -0.2, 3.1]], 0.0)
        .egg([0.0, 2.8, -2.2], [3.4, 4.0, 4.2], 2.0)
        .limb(&[[0.0, 5.2, 1.0, 3.2], [-0.3, 1.8, 13.0, 2.4]], 2.0)
        .egg([0.0, 1.2, 11.5], [4.5, 2.8, 9.0], 1.5)
        .egg([0.3, 1.0, 3.0], [3.6, 2.6, 8.0], 1.0)
        .grounded(0.4);
    let above_shoe = |p: Vec3| p.y - 5.2 + 2.2 * ramp(-2.0, 5.0, p.z) - 5.0 * ramp(6.5, 11.0, p.z);
    let [shoe, sock] = foot.half(0.45, |p| p.y - 14.0).simplified(620).split(above_shoe);
    let [sole, upper] = shoe.split(|p| p.y - 0.9);
    let foot = [(sock, 0xcfc9bd), (upper.raised(0.2), BLACK), (sole, 0xcfc5b0)];
    parts.trim.push(foot.into_iter().map(|(part, color)| part.tinted(srgb(color))).collect::<Surface>().doubled());
}

pub fn striker(rig: &Rig, is_seen_close: bool, parts: &mut Parts) {
    let head = body::head(rig, neck());
    parts.add_all(&[
        &|parts| body::add_head(rig, &head, |p| 2.0 - above_collar(p), 6600, parts),
        &|parts| body::ponytail(rig, &head, parts),
        &|parts| headband(rig, &head, srgb(0xb01828), [0.6, 0.7], is_seen_close, parts),
        &|parts| parts.skin.push(body::fists(rig, 2600)),
        &|parts| parts.trim.push(bracers(rig)),
        &|parts| jacket(rig, parts),
        &|parts| legs(rig, parts),
    ]);
}
