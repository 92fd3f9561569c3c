//! The forms of the head, in its own frame.

use glam::{Affine3A, EulerRot, Quat, Vec3, vec3};

use super::{defined, eyes, face, hair};
use crate::generate::fighter::Build;
use crate::generate::fighter::rig::Rig;
use crate::generate::fighter::sculpt::{Clay, bell, ramp};
use crate::generate::fighter::wardrobe::Parts;

/// Adds all of the head but its ears, so that hair and bands can lie on it.
pub fn head(rig: &Rig, neck: Clay) -> Clay {
    let skull =
        neck.within(rig.head()).egg([0.0, 2.8, -0.8], [7.4, 8.3, 9.7], 1.5).egg([0.0, 4.0, 3.2], [6.0, 5.4, 5.4], 1.0);
    match rig.build {
        Build::Grappler => rugged(skull),
        Build::Striker | Build::Dancer => delicate(skull),
    }
}

fn rugged(skull: Clay) -> Clay {
    skull
        .egg([0.0, -3.0, 2.2], [6.5, 7.8, 6.6], 1.0)
        .limb(&[[5.2, -2.0, 0.6, 1.1], [4.6, -7.2, 1.2, 1.1], [1.4, -10.1, 6.7, 1.25]], 1.5)
        .egg([0.0, -8.2, 3.2], [4.0, 2.9, 4.4], 1.0)
        .egg([0.6, -9.9, 7.6], [1.7, 1.55, 1.6], 0.9)
        .muscle([3.0, -2.7, 7.8], [6.9, -1.0, 1.5], [1.3, 1.3], 1.3)
        .egg([0.0, -6.5, 6.7], [3.0, 2.8, 2.7], 1.0)
        .egg([3.2, 0.1, 8.9], [2.2, 1.2, 1.9], 1.1)
        .carved()
        .limb(&[[1.2, 1.35, 8.2, 0.85], [4.5, 1.9, 6.9, 0.8]], 1.0)
        .egg([3.2, 0.0, 6.5], [1.9, 1.4, 1.5], 0.5)
        .egg([0.0, -2.9, 8.4], [1.5, 2.0, 1.4], 0.8)
        .limb(&[[0.0, 0.4, 8.3, 0.6], [0.0, -3.3, 10.2, 0.72]], 0.6)
        .egg([0.0, -3.75, 10.15], [0.95, 0.8, 0.95], 0.3)
        .egg([1.15, -4.05, 9.2], [0.72, 0.58, 0.9], 0.45)
        .egg([0.88, -4.68, 9.6], [0.4, 0.28, 0.5], 0.2)
        .carved()
}

fn delicate(skull: Clay) -> Clay {
    skull
        .egg([0.0, -1.4, 2.4], [6.5, 6.6, 6.1], 1.0)
        .limb(&[[1.3, -3.2, 3.0, 4.5], [0.2, -8.2, 6.6, 1.55]], 1.2)
        .limb(&[[3.7, -4.8, 1.2, 1.5], [0.6, -8.2, 5.6, 1.3]], 1.4)
        .egg([3.0, -2.9, 5.4], [2.4, 2.3, 2.3], 1.2)
        .egg([0.0, -5.5, 6.6], [2.6, 2.6, 2.3], 1.2)
        .egg([3.2, 0.3, 9.3], [2.3, 1.3, 1.9], 1.5)
        .carved()
        .egg([3.2, 0.0, 6.3], [2.1, 1.6, 1.5], 0.6)
        .limb(&[[0.0, 0.0, 7.8, 0.5], [0.0, -2.9, 9.2, 0.55]], 1.0)
        .egg([0.0, -3.2, 9.45], [0.7, 0.62, 0.75], 0.45)
        .egg([0.8, -3.45, 8.8], [0.55, 0.44, 0.62], 0.55)
        .egg([0.62, -3.98, 9.2], [0.28, 0.16, 0.32], 0.2)
        .carved()
}

fn with_ears(rig: &Rig, head: Clay) -> Clay {
    let (turn, scale) = (Quat::from_euler(EulerRot::YXZ, -0.4, -0.2, -0.1), Vec3::splat(rig.build.pick(1.0, 0.86)));
    let helix = [[0.0, 1.2, 1.2, 0.3], [0.35, 2.4, 0.6, 0.3], [0.5, 2.6, -0.5, 0.3], [0.55, 1.6, -1.35, 0.3]];
    head.within(rig.head() * Affine3A::from_scale_rotation_translation(scale, turn, vec3(7.25, -1.4, -0.2)))
        .egg([0.0, 0.3, 0.0], [0.55, 2.6, 1.55], 0.4)
        .limb(&helix, 0.1)
        .limb(&[helix[3], [0.5, 0.0, -1.3, 0.28], [0.3, -1.6, -0.5, 0.3]], 0.1)
        .egg([0.15, -2.1, 0.15], [0.42, 0.8, 0.75], 0.3)
        .egg([0.7, -0.2, 0.3], [0.7, 0.95, 0.7], 0.25)
        .carved()
        .egg([0.15, -0.4, 1.15], [0.35, 0.5, 0.35], 0.2)
}

/// Adds the head, and as much of the neck and chest as is not `covered`.
pub fn add_head(rig: &Rig, head: &Clay, covered: impl Fn(Vec3) -> f32 + Sync, triangles: usize, parts: &mut Parts) {
    let (build, frame, local) = (rig.build, rig.head(), rig.head().inverse());
    let clay = with_ears(rig, head.clone());
    let under_hair = |at: Vec3| hair::past_hairline(build, at) - 1.1;
    let hidden = |point| covered(point).max(under_hair(local.transform_point3(point)));
    let whole = clay.half(0.17, hidden).placed(local).embossed(|at| face::relief(build, at));
    let half = whole.keep(|at| (-eyes::outside_lids(build, at.truncate())).min(at.z - 4.0)).simplified(triangles / 2);
    let is_lid = |at: Vec3| at.z > 4.0 && eyes::outside_lids(build, at.truncate()) < 0.1;
    let lids = half.rim(|vertex| is_lid(vertex.position).then(|| vertex.position - Vec3::Z * 0.3));
    let skin = half.and(lids.tinted(vec3(0.8, 0.5, 0.48))).each(|vertex| vertex.uvs[0] = face::uv(vertex.position));
    let skin = skin.painted(|at| tone(build, at)).doubled().placed(frame);
    parts.skin.push(if build == Build::Grappler { defined(skin, &clay, 1.1) } else { skin });

    let front = |x: f32, y: f32| local.transform_point3(clay.exit(frame.transform_point3(vec3(x, y, 6.0)), Vec3::Z));
    parts.eyes.push(eyes::eyeballs(build, front).placed(frame));
    parts.trim.push(eyes::lashes(build, front).doubled().placed(frame));
}

/// Warm ears, and the roots that soften the hairline.
fn tone(build: Build, at: Vec3) -> Vec3 {
    let ear = ramp(7.0, 7.9, at.x) * bell((at.y + 1.0) / 5.0);
    let roots = ramp(-0.6, 0.3, hair::past_hairline(build, at)) * ramp(7.7, 7.3, at.x);
    Vec3::ONE.lerp(vec3(1.0, 0.8, 0.78), ear) * (1.0 - 0.75 * roots)
}
