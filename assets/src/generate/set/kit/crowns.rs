//! Trees and scrub that look right from every side, made of cut-out sprays of leaves.

use glam::{Vec2, Vec3, vec2, vec3};

use crate::generate::set::country::{FOLIAGE, Kind};
use crate::generate::set::shapes::droop;
use crate::generate::set::stage::{Stage, polar};
use crate::generate::set::stuff::{Paint, Stuff};

const BARK: Paint = Stuff::Wood.hex(0x6c5a48);

/// Sprays `size` across that fill an ellipsoid, lit as one mass, from the first colour below to the second above.
pub fn crown(s: &mut Stage, [shaded, lit]: [Paint; 2], middle: Vec3, radii: Vec3, size: f32, sprays: usize) {
    for _ in 0..sprays {
        let out = (s.jitter() + 0.15 * Vec3::Y).normalize_or(Vec3::Y);
        let (at, facing) = (middle + out * radii * s.between(0.55, 1.0), (out + 0.9 * s.jitter()).normalize_or(out));
        let right = facing.cross(s.jitter()).normalize_or(facing.any_orthonormal_vector());
        let tint = shaded.toward(lit, (0.5 + 0.45 * out.y + s.between(-0.2, 0.2)).clamp(0.0, 1.0)).tint;
        let [a, b, c, d] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|uv| {
            let corner = at + (right * (uv.x - 0.5) + facing.cross(right) * (uv.y - 0.5)) * size;
            let normal = ((corner - middle) / radii).normalize_or(out) + 0.5 * Vec3::Y;
            s.vertex(corner, normal, vec2(uv.x, 1.0 - uv.y) / s.scale(), tint)
        });
        // A double-sided material would turn the normals inward on the back.
        [[a, b, c], [a, c, d], [a, c, b], [a, d, c]].into_iter().for_each(|corners| s.face(Stuff::Sprays, corners));
    }
}

/// 11 m tall and 15 m across, on a short, solid trunk.
pub fn oak(s: &mut Stage, colors: [Paint; 2], sprays_per_clump: usize) {
    const LIMBS: usize = 8;
    let (phase, fork) = (s.between(0.0, 360.0), s.jitter() * 0.3 + Vec3::Y * 3.0);
    let girths = [[0.0, -0.6], [1.0, -0.6], [0.66, 0.35], [0.52, 1.2], [0.52, 2.4], [0.6, 3.0], [0.0, 3.6]];
    s.part(Kind::Solid.named("trunks"), |s| {
        s.leaning(Vec3::ZERO, fork, |s| super::yard::round_solid(s, BARK, 9, &girths))
    });
    s.part(FOLIAGE, |s| {
        for limb in 0..LIMBS {
            let steep = limb as f32 / (LIMBS - 1) as f32;
            let reach = polar(phase + 137.5 * limb as f32, s.between(4.8, 6.0) * (1.0 - 0.8 * steep * steep));
            let (tip, kink) = (fork + reach + Vec3::Y * (1.9 + 4.6 * steep), s.jitter() * 0.45);
            let line = |t: f32| droop(fork - 0.6 * Vec3::Y, tip, -0.6, t) + kink * (9.0 * t).sin() * t;
            s.tube(BARK, [5, 6], |t| (line(t), 0.34 - 0.27 * t.sqrt()));
            for t in [0.55, 0.75, 0.9, 1.0] {
                let clump = line(t) + s.jitter() * vec3(1.7, 0.6, 1.7) + 0.7 * Vec3::Y;
                s.tube(BARK, [3, 1], |along| (line(t - 0.2).lerp(clump, along), 0.09 - 0.05 * along));
                let gain = s.between(0.75, 1.15) * (0.75 + 0.35 * steep);
                let radii = vec3(1.6, 0.95, 1.6) * s.between(0.8, 1.15);
                crown(s, colors.map(|paint| paint.times(gain)), clump, radii, 1.7, sprays_per_clump);
            }
        }
    });
}

/// A low bush, or from afar a whole tree.
pub fn scrub(s: &mut Stage, colors: [Paint; 2], root: Vec3, radius: f32, sprays: usize) {
    let gain = s.between(0.75, 1.2);
    let size = radius * (3.9 / (sprays as f32).sqrt()).min(1.5);
    crown(
        s,
        colors.map(|paint| paint.times(gain)),
        root + Vec3::Y * 0.5 * radius,
        vec3(0.8, 0.6, 0.8) * radius,
        size,
        sprays,
    );
}
