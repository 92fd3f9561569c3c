//! Coconut palms.

use glam::{Vec2, Vec3};

use crate::generate::set::stage::{Stage, polar, spread};
use crate::generate::set::stuff::{Paint, Stuff};

const TRUNK: Paint = Stuff::Wood.hex(0xbcac94);
const FRONDS: [Paint; 2] = [Stuff::Leaves.hex(0x94904c), Stuff::Leaves.hex(0x587c38)];

/// Its crown stands off its root by `lean`. Each side of a frond has so many `leaflets`.
pub fn palm(s: &mut Stage, root: Vec3, height: f32, lean: Vec3, leaflets: usize) {
    const COUNT: usize = 20;
    let line = |t: f32| root + Vec3::Y * (height * t - 0.3) + lean * t * (2.0 - t);
    s.tube(s.vary(TRUNK, 0.2), [6, 8], |t| (line(t), 0.13 + 0.07 * (1.0 - t) + 0.16 * (1.0 - t).powi(8)));
    let phase = s.between(0.0, 360.0);
    for index in 0..COUNT {
        let youth = index as f32 / (COUNT - 1) as f32;
        let (rise, run) = (-30.0 + 105.0 * youth).to_radians().sin_cos();
        let heading = polar(phase + 137.5 * index as f32, run) + Vec3::Y * rise;
        let paint = s.vary(FRONDS[0].toward(FRONDS[1], (2.5 * youth).min(1.0)), 0.25);
        frond(s, paint, line(1.0), heading * s.between(3.3, 4.2), leaflets);
    }
}

fn frond(s: &mut Stage, paint: Paint, hub: Vec3, heading: Vec3, leaflets: usize) {
    let rib = |t: f32| hub + heading * t - Vec3::Y * 1.7 * t * t;
    let (across, gap) = (heading.cross(Vec3::Y).normalize(), 0.9 / leaflets as f32);
    for (t, side) in spread(0.12, 0.96, leaflets).flat_map(|t| [(t, 1.0), (t, -1.0)]) {
        let (along, length) = ((rib(t + gap) - rib(t)).normalize(), 0.35 + 2.4 * t * (1.0 - t));
        let tip = rib(t) + (across * side * 0.8 + along * 0.5 - Vec3::Y * s.between(0.35, 0.7)) * length;
        let (first, second) = if side > 0.0 { (rib(t + gap), rib(t)) } else { (rib(t), rib(t + gap)) };
        let normal = Vec3::Y + 0.5 * across * side + 0.1 * heading;
        let corners = [first, second, tip].map(|at| s.vertex(at, normal, Vec2::ZERO, paint.tint));
        s.face(paint.stuff, corners);
    }
}
