//! From particles back to a model's nodes.

use glam::{Affine3A, FloatExt, Mat3, Mat3A, Quat, Vec3, Vec3A};

use super::lanes::Real;
use super::rig::{Pose, Rig};
use super::skin::turn_of;
use super::solver::{Solver, Stride};

/// The rounds in which a blend with the animation is pushed out of what it meets.
const ROUNDS: u32 = 8;

/// Fills `draped` with each node that cloth moves, and where it is from `origin`.
pub fn drape<R: Real>(
    solver: &mut Solver<R>,
    rig: &Rig,
    pose: &Pose,
    origin: Vec3,
    stride: &Stride,
    draped: &mut Vec<(usize, Affine3A)>,
) {
    let is_blended = solver.fabrics.iter().any(|own| own.weight < 1.0);
    let simulated = is_blended.then(|| solver.particles.clone());
    let turn = |strand: usize, bone: usize| solver.rotation(strand, bone) * rig.strands[strand].frames[bone].inverse();
    // For each particle, how its bone has turned since it was at rest.
    let mut turns = vec![Quat::IDENTITY; solver.particles.now.len()];
    for (index, strand) in rig.strands.iter().enumerate() {
        (0..strand.nodes.len()).for_each(|bone| turns[strand.first as usize + bone] = turn(index, bone));
    }
    if is_blended {
        blend(solver, rig, pose, origin, &mut turns);
        for _ in 0..ROUNDS {
            solver
                .particles
                .before
                .iter_mut()
                .zip(&solver.particles.now)
                .for_each(|(before, now)| *before = now.with_w(before.w));
            solver.collide(rig, stride, [1.0; 2]);
        }
    }
    let mut sides = vec![[Vec3::ZERO; 2]; turns.len()];
    for (part, (pairs, _)) in rig.neighbours.iter().enumerate() {
        for [left, right] in pairs.iter().map(|own| own.map(|own| &rig.strands[own])) {
            for (own, bone) in
                [left, right].into_iter().flat_map(|own| (0..own.nodes.len()).map(move |bone| (own, bone)))
            {
                let [a, b] = [left, right].map(|other| other.beside(bone + 1, own));
                let now = solver.particles.at(right.first + b as u32) - solver.particles.at(left.first + a as u32);
                let (side, share) =
                    (&mut sides[own.first as usize + bone], solver.fabrics[part].links * solver.fabrics[part].weight);
                let rest = turns[own.first as usize + bone] * (right.points[b] - left.points[a]);
                *side = [side[0] + rest, side[1] + rest.lerp(now, share)];
            }
        }
    }
    draped.clear();
    for strand in &rig.strands {
        for (bone, &node) in strand.nodes.iter().enumerate() {
            let (at, rest) = (strand.first + bone as u32, (strand.points[bone + 1] - strand.points[bone]).normalize());
            let mut turn = turns[at as usize];
            if is_blended {
                turn = Quat::from_rotation_arc(
                    turn * rest,
                    (solver.particles.at(at + 1) - solver.particles.at(at)).normalize_or(turn * rest),
                ) * turn;
            }
            // In a sheet, a bone is rolled to lie flat with its neighbours.
            let (along, [from, to]) = (turn * rest, sides[at as usize]);
            let (sine, cosine) = (along.dot(from.cross(to)), from.dot(to) - from.dot(along) * to.dot(along));
            let roll = Quat::from_vec4(
                (along * sine).extend(cosine.max(0.0) + (sine * sine + cosine * cosine).sqrt() + 1e-12).normalize(),
            );
            let matrix3 = Mat3A::from_quat(roll * turn) * rig.rest[node].matrix3;
            draped.push((node, Affine3A { matrix3, translation: Vec3A::from(solver.particles.at(at)) }));
        }
    }
    draped.sort_unstable_by_key(|own| own.0);
    for &(node, parent) in &rig.riders {
        if let Ok(found) = draped.binary_search_by_key(&parent, |own| own.0) {
            let own = (node, draped[found].1 * (rig.rest[parent].inverse() * rig.rest[node]));
            draped.insert(draped.partition_point(|own| own.0 < node), own);
        }
    }
    simulated.into_iter().for_each(|own| solver.particles = own);
}

/// Lays each strand out anew from its root, with its bones turned part of the way back to the animation.
fn blend<R: Real>(solver: &mut Solver<R>, rig: &Rig, pose: &Pose, origin: Vec3, turns: &mut [Quat]) {
    for strand in rig.strands.iter().filter(|own| solver.fabrics[own.part].weight < 1.0) {
        let (weight, first) = (solver.fabrics[strand.part].weight, strand.first as usize);
        let mut position = (Vec3::from(pose.nodes[strand.nodes[0]].translation) - origin)
            .lerp(solver.particles.at(strand.first), weight);
        for (bone, &node) in strand.nodes.iter().enumerate() {
            let (moved, rest) =
                (pose.nodes[node] * rig.rest[node].inverse(), strand.points[bone + 1] - strand.points[bone]);
            let turn = turn_of(Mat3::from(moved.matrix3)).lerp(turns[first + bone], weight);
            let cell = &mut solver.particles.now[first + bone];
            (*cell, turns[first + bone]) = (position.extend(cell.w), turn);
            position += turn * rest * (moved.transform_vector3(rest).length() / rest.length()).lerp(1.0, weight);
        }
        let tip = &mut solver.particles.now[first + strand.nodes.len()];
        *tip = position.extend(tip.w);
    }
}
