//! Blends cloth with its animation, for one frame's picture. The simulation goes on from where it was.

use glam::{FloatExt, Mat3, Vec3, Vec4};

use super::lanes::Real;
use super::particles::Particles;
use super::rig::{Rig, WearerPose};
use super::skin::turn_of;
use super::solver::{Solver, Stride};

/// The rounds in which a blend is pushed out of what it meets.
const ROUNDS: u32 = 8;

/// Gives where the particles are drawn, and turns `across`, which has the x axis of each bone at its end.
pub fn blend<R: Real>(
    solver: &mut Solver<R>,
    rig: &mut Rig,
    pose: &WearerPose,
    origin: Vec3,
    stride: &Stride,
    across: &mut [Vec4],
) -> Vec<Vec4> {
    let (simulated, triangles) = (solver.particles.clone(), solver.triangles.clone());
    lay_out(solver, rig, pose, origin, across);
    (0..ROUNDS).for_each(|round| push_out(solver, rig, stride, round % 4 == 0));
    solver.triangles = triangles;
    std::mem::replace(&mut solver.particles, simulated).now
}

/// From each root, with the bones turned part of the way back to the animation.
fn lay_out<R: Real>(solver: &mut Solver<R>, rig: &Rig, pose: &WearerPose, origin: Vec3, across: &mut [Vec4]) {
    for (index, strand) in rig.strands.iter().enumerate().filter(|(_, own)| solver.fabrics[own.part].weight < 1.0) {
        let (weight, first) = (solver.fabrics[strand.part].weight, strand.first as usize);
        let root = Vec3::from(pose.nodes[strand.nodes[0]].translation) - origin;
        let mut position = root.lerp(solver.particles.at(strand.first), weight);
        solver.particles.put(first, position);
        for (bone, (&node, &frame)) in strand.nodes.iter().zip(&strand.frames).enumerate() {
            let (moved, rest) =
                (pose.nodes[node] * rig.rest[node].inverse(), strand.points[bone + 1] - strand.points[bone]);
            let rotation = (turn_of(Mat3::from(moved.matrix3)) * frame).lerp(solver.rotation(index, bone), weight);
            position += rotation * Vec3::Z * moved.transform_vector3(rest).length().lerp(rest.length(), weight);
            across[first + bone + 1] = (rotation * Vec3::X).extend(0.0);
            solver.particles.put(first + bone + 1, position);
        }
    }
}

/// One round of contacts, after which each bone has the length that it had before.
fn push_out<R: Real>(solver: &mut Solver<R>, rig: &mut Rig, stride: &Stride, looks: bool) {
    let Particles { now, before, .. } = &mut solver.particles;
    before.iter_mut().zip(now).for_each(|(before, now)| *before = now.with_w(before.w));
    if looks {
        solver.find_pairs(rig, stride);
    }
    solver.collide(rig, stride, [1.0; 2], 0.05 * rig.stature);
    let all = &mut solver.particles;
    for start in rig.strands.iter().flat_map(|own| own.first..own.first + own.nodes.len() as u32) {
        let (way, length) = (all.at(start + 1) - all.at(start), all.was_at(start).distance(all.was_at(start + 1)));
        all.put(start as usize + 1, all.at(start) + way.normalize_or_zero() * length);
    }
}
