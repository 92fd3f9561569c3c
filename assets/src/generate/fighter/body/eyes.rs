//! The eyes, in the head's frame. Each lies just behind the surface that its opening is cut from.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2};

use crate::generate::fighter::Build;
use crate::generate::fighter::sculpt::{Strand, Surface, jitter, ramp, srgb};

pub const CENTER: Vec2 = vec2(3.2, 0.0);

pub fn half_width(build: Build) -> f32 {
    build.pick(1.45, 1.62)
}

/// The heights of the lower and the upper lid, from -1 at the inner corner to 1 at the outer.
pub fn lids(build: Build, across: f32) -> [f32; 2] {
    let (slant, below, above) = build.pick((0.15, 0.4, 0.45), (0.2, 0.5, 0.68));
    let (line, arch) = (slant * across, 1.0 - across * across);
    [line - below * arch * (1.0 + 0.3 * across), line + above * arch * (1.0 - 0.25 * across)]
}

pub fn outside_lids(build: Build, at: Vec2) -> f32 {
    let across = (at.x - CENTER.x) / half_width(build);
    let [lower, upper] = lids(build, across.clamp(-1.0, 1.0));
    (at.y - upper).max(lower - at.y) + (across.abs() - 1.0).max(0.0)
}

/// `front` gives the point of the face at an x and a y.
pub fn eyeballs(build: Build, front: impl Fn(f32, f32) -> Vec3) -> Surface {
    const SPOKES: usize = 20;
    let (iris, radius) = build.pick((srgb(0x5e3c20), 0.61), (srgb(0x6a3d1e), 0.73));
    let (pupil, white, corner) = (Vec3::splat(0.004), srgb(0xe4ddd4), srgb(0xd9a79c));
    let radii = [0.0, 0.38, 0.46, 0.8, 0.96, 1.05, 1.6, 2.2, 3.0];
    let colors = [pupil, pupil, iris * 0.7, iris, iris * 0.12, white, white, white.lerp(corner, 0.4), corner];
    let middle = CENTER + vec2(-0.04, 0.13);
    let point = |spoke: usize, ring: usize| {
        let at = middle + Vec2::from_angle(TAU * (spoke % SPOKES) as f32 / SPOKES as f32) * radii[ring] * radius;
        front(at.x, at.y) - Vec3::Z * 0.14
    };
    let disc = Surface::grid(SPOKES, radii.len() - 1, point).each(|vertex| {
        let offset = (vertex.position.truncate() - middle) / radius;
        let ring = radii.partition_point(|&ring| ring < offset.length() - 0.02).min(radii.len() - 1);
        let fibre = if ring == 3 { 1.0 + 0.3 * jitter((offset.to_angle() * 9.0 + 30.0) as usize, 5) } else { 1.0 };
        vertex.color = (colors[ring] * fibre).extend(1.0);
    });
    // Painted, so that the eyes are alive in shade too.
    let glint = |side: f32| {
        Surface::grid(6, 1, |spoke, ring| {
            let at = vec2(side * middle.x - 0.24, middle.y + 0.08)
                + Vec2::from_angle(TAU * spoke as f32 / 6.0) * 0.11 * ring as f32;
            front(at.x, at.y) - Vec3::Z * 0.11
        })
    };
    let glints = glint(1.0).and(glint(-1.0));
    let under_lid = |at: Vec3| lids(build, (at.x - CENTER.x) / half_width(build))[1] - at.y;
    disc.keep(|at| outside_lids(build, at.truncate()) - 0.3)
        .painted(|at| Vec3::splat(0.4 + 0.6 * ramp(0.0, 0.55, under_lid(at))))
        .doubled()
        .and(glints)
}

pub fn lashes(build: Build, front: impl Fn(f32, f32) -> Vec3) -> Surface {
    let on_lid = |across: f32| front(CENTER.x + across * half_width(build), lids(build, across)[1] + 0.03);
    let mut path = [-1.0, -0.7, -0.35, 0.0, 0.35, 0.7, 1.0].map(on_lid).to_vec();
    path.push(front(CENTER.x + half_width(build) + build.pick(0.1, 0.35), build.pick(0.15, 0.42)));
    let taper = &[[0.0, 0.2], [0.3, 0.8], [0.75, 1.0], [1.0, 0.0]];
    let strand = Strand { size: build.pick([0.065, 0.09], [0.11, 0.15]), taper, sides: 4, rows: 14 };
    strand.along(&path, Vec3::Z).placed(glam::Affine3A::from_translation(Vec3::Z * 0.04)).tinted(srgb(0x140c0a))
}
