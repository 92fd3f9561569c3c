//! Belts, bands and wraps, with their knots and loose ends.

use glam::{Affine3A, Quat, Vec3, vec3};

use crate::generate::fighter::rig::{Bone, Rig, Tail};
use crate::generate::fighter::sculpt::{Clay, Strand, Surface, hoop, jitter};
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
                Strand { size: [width, thickness], taper: &[[0.0, 0.6], [0.3, 1.0], [1.0, 1.05]], sides: 8, rows: 12 };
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
