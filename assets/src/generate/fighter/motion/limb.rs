//! Inverse kinematics for an arm or a leg.

use glam::{Mat3, Quat, Vec3};

/// Two bones and the hinge between them.
pub struct Limb {
    pub lengths: [f32; 2],
    /// The way that both lie at rest.
    pub rest: Vec3,
    /// The way that the joint sticks out when it bends from there.
    pub rest_pole: Vec3,
}

impl Limb {
    /// The rotations with which it spans `reach`, its joint toward `pole` but no lower than `floor` above its start.
    pub fn span(&self, reach: Vec3, pole: Vec3, floor: f32) -> [Quat; 2] {
        let ([near, far], along) = (self.lengths, reach.normalize());
        let span = reach.length().clamp(0.27 * (near + far), 0.999 * (near + far));
        let ahead = (near * near + span * span - far * far) / (2.0 * span);
        let aside = (near * near - ahead * ahead).max(0.0).sqrt();

        // The joint can be anywhere on a circle, and is swivelled up that until it clears the floor.
        let up = Vec3::Y.reject_from_normalized(along).normalize_or(Vec3::X);
        let level = along.cross(up);
        let widest = ((floor - ahead * along.y) / (aside * up.y).max(1e-3)).clamp(-1.0, 1.0).acos();
        let (sin, cos) = pole.dot(level).atan2(pole.dot(up)).clamp(-widest, widest).sin_cos();
        let pole = up * cos + level * sin;

        let basis = |along: Vec3, hinge: Vec3| Quat::from_mat3(&Mat3::from_cols(along, hinge, along.cross(hinge)));
        let from_rest = basis(self.rest, self.rest.cross(self.rest_pole)).inverse();
        let joint = along * ahead + pole * aside;
        [joint, along * span - joint].map(|bone| (basis(bone.normalize(), along.cross(pole)) * from_rest).normalize())
    }
}

/// Where a joint points once its limb has swung the shortest way from a neutral direction to `reach`.
pub fn carry(frame: Quat, neutral: Vec3, joint: Vec3, reach: Vec3) -> Vec3 {
    Quat::from_rotation_arc(frame * neutral.normalize(), reach.normalize()) * frame * joint
}
