use std::f32::consts::{PI, TAU};

use glam::{FloatExt, Vec3, vec3};

use crate::generate::noise::ramp;
use crate::generate::set::stage::Stage;
use crate::generate::set::stuff::{Paint, Stuff};

const WHITE: Paint = Stuff::Gloss.hex(0xf0f0ec);
const RED: Paint = Stuff::Gloss.hex(0xd03820);

pub fn glider(s: &mut Stage) {
    let body = |t: f32| {
        let pod = (PI * (t / 0.6).min(1.0).powf(0.7)).sin().max(0.0).powf(0.7);
        let boom = (0.2 - 0.12 * t) * ramp(1.0, 0.97, t);
        (vec3(0.0, 0.16 * ramp(0.1, 0.7, t), 2.3 - 6.8 * t), (0.36 * pod).lerp(boom, ramp(0.25, 0.58, t)))
    };
    s.tube(RED, [16, 5], |t| body(0.05 * t * t));
    s.tube(WHITE, [16, 40], |t| body(0.05 + 0.95 * t));
    s.lump(Stuff::Gloss.hex(0x142434), vec3(0.0, 0.17, 1.15), vec3(0.27, 0.28, 0.85), 18, 0.0);
    for side in [1.0, -1.0] {
        let wing =
            |t: f32| (vec3(7.5 * side * t, 0.22 + 0.3 * t + 0.45 * t.powi(3), 0.3 - 0.2 * t * t), 0.95 - 0.55 * t * t);
        foil(s, WHITE, Vec3::Y, |t| wing(0.88 * t), false);
        foil(s, RED, Vec3::Y, |t| wing(0.88 + 0.12 * t), true);
        foil(s, WHITE, Vec3::Y, |t| (vec3(1.25 * side * t, 1.42, -4.0 - 0.1 * t), 0.55 - 0.2 * t), true);
    }
    foil(s, RED, Vec3::X, |t| (vec3(0.0, 0.16 + 1.27 * t, -3.5 - 0.45 * t), 1.05 - 0.4 * t), false);
}

/// A wing, whose `edge` gives the leading edge and the chord from root to tip.
fn foil(s: &mut Stage, paint: Paint, up: Vec3, edge: impl Fn(f32) -> (Vec3, f32), is_rounded: bool) {
    let hand = (edge(1.0).0 - edge(0.0).0).cross(up).z.signum();
    s.sheet(paint, [16, 12], |u, v| {
        let ((nose, chord), (sin, cos)) = (edge(v), (TAU * u).sin_cos());
        let (aft, kept) = (0.5 + 0.5 * cos, if is_rounded { (1.0 - v.powi(8)).max(0.0).sqrt() } else { 1.0 });
        nose + (Vec3::NEG_Z * (0.5 + (aft - 0.5) * kept) - up * hand * 0.1 * sin * (1.0 - 0.8 * aft) * kept) * chord
    });
}
