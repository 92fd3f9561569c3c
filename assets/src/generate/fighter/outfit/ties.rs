//! Belts, bands and wraps, with their knots and loose ends.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec3, vec3};

use crate::Vertex;
use crate::generate::fighter::rig::{Bone, Rig, Tail};
use crate::generate::fighter::sculpt::{Clay, Strand, Surface, hoop, jitter, ramp};
use crate::generate::fighter::wardrobe::Parts;

/// A knot with two ends.
pub struct Knot {
    pub names: [&'static str; 2],
    pub parent: Bone,
    /// Its z axis points away from the body.
    pub frame: Affine3A,
    /// Half the width and half the thickness of what is tied.
    pub size: [f32; 2],
    /// In its frame.
    pub ends: [[[f32; 3]; 4]; 2],
    pub color: Vec3,
}

impl Knot {
    pub fn tie(&self, parts: &mut Parts) {
        self.tie_with(12, parts);
    }

    /// `rows` are those of each end.
    fn tie_with(&self, rows: usize, parts: &mut Parts) {
        let [width, thickness] = self.size;
        let turn = |path: [[f32; 3]; 5], size| {
            let strand = Strand {
                size,
                taper: &[[0.0, 0.0], [0.12, 0.8], [0.5, 1.0], [0.88, 0.8], [1.0, 0.0]],
                sides: 8,
                rows: 8,
            };
            strand.along(&path.map(|point| Vec3::from(point) * width), vec3(path[0][0], path[0][1], 0.0))
        };
        let across = [[-1.6, 0.3, -0.6], [-1.2, 0.2, 0.4], [0.0, 0.0, 0.6], [1.2, -0.2, 0.4], [1.6, -0.3, -0.6]];
        let over = [[0.4, 1.1, -0.3], [0.3, 1.0, 0.7], [0.0, 0.0, 1.15], [-0.3, -1.0, 0.7], [-0.4, -1.1, -0.3]];
        let knot = turn(across, [width * 0.9, width * 0.3]).and(turn(over, [width * 0.85, width * 0.3]));
        parts.trim.push(knot.placed(self.frame).tinted(self.color).fixed_to(self.parent));
        for (name, end) in self.names.into_iter().zip(self.ends) {
            let points = end.map(|point| self.frame.transform_point3(point.into())).to_vec();
            let strand =
                Strand { size: [width, thickness], taper: &[[0.0, 0.6], [0.3, 1.0], [1.0, 1.05]], sides: 8, rows };
            let strap = strand.strap(&points, self.frame.z_axis.into()).tinted(self.color);
            let tail = Tail { name, parent: self.parent, points, stiffness: 45.0 };
            parts.trim.push(strap.swinging(tail, &mut parts.tails));
        }
    }
}

/// The profile of a flat band with rounded edges.
pub fn band(top: f32, bottom: f32, height: f32) -> [[f32; 2]; 6] {
    let (edge, shoulder) = (0.08 * (top - bottom), 0.8 * height);
    [[top, -0.4], [top, shoulder], [top - edge, height], [bottom + edge, height], [bottom, shoulder], [bottom, -0.4]]
}

/// Overlapping turns of tape around the left forearm, between two distances from the shoulder.
pub fn wraps(rig: &Rig, arm: &Clay, from: f32, to: f32) -> Surface {
    const TURNS: usize = 6;
    let pitch = (to - from) / TURNS as f32;
    let turn = |index: usize| {
        let tilt =
            Quat::from_rotation_x(0.13 * (index % 2) as f32 - 0.06) * Quat::from_rotation_z(0.1 * jitter(index, 2));
        let frame = rig.arm() * Affine3A::from_rotation_translation(tilt, Vec3::NEG_Y * (from + pitch * index as f32));
        let profile = [[0.3, -0.2], [0.3, 0.45], [0.0, 0.5], [-pitch - 0.4, 0.28], [-pitch - 0.5, -0.6]];
        let rows = if index + 1 == TURNS { 5 } else { 4 };
        hoop(arm, frame, 16, &profile[..rows]).tinted(Vec3::splat(0.9 + 0.1 * jitter(index, 3)))
    };
    (0..TURNS).map(turn).collect()
}

pub fn headband_frame(rig: &Rig) -> Affine3A {
    rig.head() * Affine3A::from_rotation_translation(Quat::from_rotation_x(-0.14), Vec3::Y * 3.7)
}

/// `width` is a factor, and `hair` the depth of that at the back of the head. One that is not fine has 280 fewer vertices.
pub fn headband(rig: &Rig, skull: &Clay, color: Vec3, [width, hair]: [f32; 2], is_fine: bool, parts: &mut Parts) {
    let frame = headband_frame(rig);
    let face = [1.55, 1.05, 0.55, 0.05, -0.45, -0.95, -1.45].map(|y| [y * width, 0.42]);
    let face: Vec<_> = face.into_iter().step_by(if is_fine { 1 } else { 3 }).collect();
    let profile = [&[[1.6 * width, -0.2]], &face[..], &[[-1.5 * width, -0.2]]].concat();
    let local = frame.inverse();
    let wrinkle = |vertex: &mut Vertex| {
        let at = local.transform_point3(vertex.position);
        let (over_hair, crease) =
            (hair * ramp(7.0, 2.0, at.z), (4.2 * at.y + 2.0 * (0.4 * at.x + 0.3 * at.z).sin()).sin());
        vertex.position += frame.transform_vector3(at.with_y(0.0).normalize()) * (over_hair + 0.09 * crease);
        vertex.color *= Vec3::splat(0.85 + 0.15 * crease).extend(1.0);
    };
    parts.trim.push(
        hoop(skull, frame, if is_fine { 36 } else { 24 }, &profile)
            .each(wrinkle)
            .smoothed()
            .tinted(color)
            .fixed_to(Bone::Head),
    );
    let back = skull.exit(frame.translation.into(), -Vec3::from(frame.z_axis).normalize()) - Vec3::Z;
    let ends = [
        [[-0.5, 0.0, 0.6], [-3.0, -4.5, 3.6], [-4.2, -13.0, 5.4], [-4.6, -23.0, 7.4]],
        [[0.5, 0.0, 0.6], [2.6, -4.0, 4.0], [4.0, -11.5, 6.0], [4.4, -20.0, 7.6]],
    ];
    let frame = Affine3A::from_rotation_translation(Quat::from_rotation_y(PI), back);
    let names = ["headband_left", "headband_right"];
    Knot { names, parent: Bone::Head, frame, size: [1.45 * width, 0.18], ends, color }
        .tie_with(if is_fine { 12 } else { 8 }, parts);
}
