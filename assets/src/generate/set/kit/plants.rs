//! Leaves, and the low plants made of them.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, vec3};

use crate::generate::set::stage::{EYE, Stage, polar};
use crate::generate::set::stuff::{Paint, Stuff};

/// A flat fan of pointed lobes: a maple leaf, or from afar a sprig of any tree.
#[derive(Clone, Copy)]
pub struct Sprig {
    pub lobes: usize,
    /// The radians over which they fan.
    pub fan: f32,
    /// How far out the notches between them lie, as a share of their length.
    pub notch: f32,
    pub length: f32,
}

pub const MAPLE: Sprig = Sprig { lobes: 5, fan: 4.8, notch: 0.42, length: 0.13 };
pub const LAUREL: Sprig = Sprig { lobes: 3, fan: 3.4, notch: 0.5, length: 0.11 };

impl Sprig {
    /// It is lit as part of a mass that faces `outward`, and as if the sun shone through it.
    pub fn grow(self, s: &mut Stage, paint: Paint, stalk: Vec3, heading: Vec3, outward: Vec3) {
        let to_eye = s.local_direction(EYE - s.to_set(stalk));
        let heading = heading.normalize();
        let facing = (to_eye + 0.5 * Vec3::Y + 0.7 * s.jitter()).reject_from(heading).normalize_or(to_eye);
        let facing = facing * facing.dot(to_eye).signum();
        let normal = 0.6 * outward + 0.4 * (facing + Vec3::Y + s.local_direction(s.sun));
        let (length, points) = (self.length * s.between(0.75, 1.25), 2 * self.lobes);
        let hub = s.vertex(stalk, normal, Vec2::ZERO, paint.tint * 0.8);
        for point in 0..=points {
            let angle = point as f32 / points as f32 - 0.5;
            let reach = if point % 2 == 1 { 1.0 - 1.2 * angle * angle } else { self.notch };
            let out = Quat::from_axis_angle(facing, angle * self.fan) * heading;
            let corner = s.vertex(stalk + out * reach * length, normal, Vec2::ZERO, paint.tint);
            if point > 0 {
                s.face(Stuff::Leaves, [hub, corner - 1, corner]);
            }
        }
    }

    /// Sprigs over the top and the near side of an ellipsoid, from the first colour below to the second above.
    pub fn cloud(self, s: &mut Stage, [shaded, lit]: [Paint; 2], middle: Vec3, radii: Vec3, count: usize) {
        let to_eye = s.local_direction(EYE - s.to_set(middle));
        let (sprig, count) = if s.is_in_wings(middle) {
            (Self { length: self.length * 1.35, ..self }, count * 2 / 5)
        } else {
            (self, count)
        };
        for _ in 0..count {
            let out = (s.jitter().normalize_or(Vec3::Y) + 0.35 * to_eye + 0.2 * Vec3::Y).normalize_or(Vec3::Y);
            let paint = shaded.toward(lit, (0.4 + 0.5 * out.y + s.between(-0.25, 0.25)).clamp(0.0, 1.0));
            let heading = out + 0.8 * s.jitter() - 0.4 * Vec3::Y;
            sprig.grow(s, paint, middle + out * radii * s.between(0.8, 1.05), heading, out);
        }
    }

    /// A cloud around a dark core, which stops the eye and the sun.
    pub fn shrub(self, s: &mut Stage, colors: [Paint; 2], middle: Vec3, radii: Vec3, count: usize) {
        self.cloud(s, colors, middle, radii, count);
        s.lump(colors[0].toward(colors[1], 0.35).on(Stuff::Foliage), middle, radii * 0.84, 9, 0.2);
    }
}

/// Blades of grass that arch from one root.
pub fn tuft(s: &mut Stage, paint: Paint, root: Vec3, height: f32, blades: usize) {
    let hub = s.vertex(root, Vec3::Y, Vec2::ZERO, paint.tint * 0.5);
    for _ in 0..blades {
        let out = polar(s.between(0.0, 360.0), height * s.between(0.2, 0.8));
        let (across, tall) = (s.local_direction(Vec3::X) * (0.006 + 0.02 * height), height * s.between(0.6, 1.0));
        let (knee, color) = (root + out * 0.4 + Vec3::Y * tall * 0.7, s.vary(paint, 0.3).tint);
        let points = [(knee + across, 0.9), (knee - across, 0.9), (root + out + Vec3::Y * tall, 1.2)];
        let [b, c, d] =
            points.map(|(point, gain)| s.vertex(point, vec3(0.0, 1.0, 0.3) + out, Vec2::ZERO, color * gain));
        s.face(Stuff::Leaves, [hub, b, c]);
        s.face(Stuff::Leaves, [c, b, d]);
    }
}

/// Toothed fronds that arch from one root.
pub fn fern(s: &mut Stage, paint: Paint, root: Vec3, length: f32) {
    const PAIRS: usize = 8;
    for frond in 0..8 {
        let out = polar((frond as f32 + s.random()) * 45.0, 1.0);
        let (across, steep, color) = (out.cross(Vec3::Y), s.between(1.0, 1.9), s.vary(paint, 0.3).tint);
        let spine = |t: f32| root + (out * t * (1.3 - 0.35 * steep) + Vec3::Y * t * (steep - 0.95 * t)) * length;
        let mut last = s.vertex(root, Vec3::Y, Vec2::ZERO, color * 0.4);
        for pair in 1..=PAIRS {
            let t = pair as f32 / PAIRS as f32;
            let next = s.vertex(spine(t), Vec3::Y, Vec2::ZERO, color * (0.5 + 0.4 * t));
            for side in [-1.0, 1.0] {
                let reach = (across * side - 0.25 * Vec3::Y) * length * 0.2 * (TAU * 0.46 * t).sin();
                let tip = s.vertex(spine(t) + reach, Vec3::Y + across * side * 0.4, Vec2::ZERO, color * 1.15);
                s.face(Stuff::Leaves, if side > 0.0 { [last, tip, next] } else { [last, next, tip] });
            }
            last = next;
        }
    }
}
