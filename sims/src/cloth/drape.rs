//! From particles back to a model's nodes.

use glam::{Affine3A, Mat3A, Vec3, Vec3A, Vec4};

use super::algebra::V;
use super::blend::blend;
use super::lanes::{Indices, Real};
use super::rig::{Rig, WearerPose};
use super::solver::{Solver, Stride};

/// How far a bone in a sheet keeps its own roll, against lying flat with its neighbours.
const OWN_ROLL: f32 = 0.1;

/// What lies beside a batch of bones.
struct Sides<R> {
    left: Indices,
    right: Indices,
    /// Between those at rest.
    width: R,
}

pub struct Drape<R> {
    /// In order: a node, the particle at the end of the bone that carries it, and its place in that bone.
    nodes: Vec<(usize, usize, Affine3A)>,
    sides: Vec<Sides<R>>,
    /// By the particle at each bone's end: its three axes, and its start.
    columns: [Vec<Vec4>; 4],
}

impl<R: Real> Drape<R> {
    /// The solver is at rest.
    pub fn new(solver: &Solver<R>, rig: &Rig) -> Self {
        let (mut carriers, particles) = (vec![None; rig.rest.len()], &solver.particles);
        for strand in &rig.strands {
            for (bone, &node) in strand.nodes.iter().enumerate() {
                let place = Affine3A::from_rotation_translation(strand.frames[bone], strand.points[bone]);
                carriers[node] = Some((strand.first as usize + bone + 1, place.inverse()));
            }
        }
        rig.riders.iter().for_each(|&(node, parent)| carriers[node] = carriers[parent]);
        let nodes =
            carriers.into_iter().enumerate().filter_map(|(node, own)| Some((node, own?.0, own?.1 * rig.rest[node])));

        let mut beside: Vec<_> = (0..particles.now.len() as u32).map(|own| [own; 2]).collect();
        for [left, right] in rig.neighbours.iter().flat_map(|own| &own.0).map(|own| own.map(|own| &rig.strands[own])) {
            for (own, other, side) in [(left, right, 1), (right, left, 0)] {
                (0..own.points.len())
                    .for_each(|at| beside[own.first as usize + at][side] = other.first + other.beside(at, own) as u32);
            }
        }
        let sides = solver.edges[solver.links..].iter().map(|own| {
            let [left, right] = [0, 1].map(|side| own.to.map(|own| beside[own as usize][side]));
            Sides {
                left,
                right,
                width: R::each(|lane| particles.at(left[lane]).distance(particles.at(right[lane])).max(1e-6)),
            }
        });
        Self {
            nodes: nodes.collect(),
            sides: sides.collect(),
            columns: [(); 4].map(|()| vec![Vec4::ZERO; beside.len()]),
        }
    }

    /// After a step. Places are counted from `origin`.
    pub fn follow(&mut self, solver: &mut Solver<R>, rig: &mut Rig, pose: &WearerPose, origin: Vec3, stride: &Stride) {
        let ([x, y, z, starts], zero) = (&mut self.columns, R::all(0.0));
        solver
            .packets
            .iter()
            .flat_map(|own| &own.bones)
            .for_each(|own| own.rotation.axes().0.scatter(zero, x, &own.end.at));
        let blended =
            solver.fabrics.iter().any(|own| own.weight < 1.0).then(|| blend(solver, rig, pose, origin, stride, x));
        let cells = blended.as_ref().unwrap_or(&solver.particles.now);
        for (bones, Sides { left, right, width }) in solver.edges[solver.links..].iter().zip(&self.sides) {
            let (at, fabric) = (|own: &Indices| V::<R>::gather(cells, own).0, &solver.fabrics[bones.part]);
            let (start, share) = (at(&bones.from), fabric.links * fabric.weight * (1.0 - OWN_ROLL));
            let along = (at(&bones.to) - start).split().0;
            let side =
                (at(right) - at(left)) * (R::all(share) / *width) + V::gather(x, &bones.to).0 * R::all(1.0 - share);
            let face = along.cross(side).split().0;
            face.cross(along).scatter(zero, x, &bones.to);
            face.scatter(zero, y, &bones.to);
            along.scatter(zero, z, &bones.to);
            start.scatter(zero, starts, &bones.to);
        }
    }

    /// Each node that cloth moves, and where it is in the world. Parents come first.
    pub fn nodes(&self, origin: Vec3) -> impl Iterator<Item = (usize, Affine3A)> {
        self.nodes.iter().map(move |&(node, bone, own)| {
            let [x, y, z, start] = self.columns.each_ref().map(|own| Vec3A::from_vec4(own[bone]));
            (node, Affine3A { matrix3: Mat3A::from_cols(x, y, z), translation: start + Vec3A::from(origin) } * own)
        })
    }
}
