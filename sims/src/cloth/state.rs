//! A character's cloth at one moment, apart from the lanes that it is solved in.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::algebra::{Q, V};
use super::lanes::Real;
use super::layers::Tangle;
use super::rods::Point;
use super::solver::Solver;

/// A particle, and the bone that ends at it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Particle {
    position: Vec3,
    before: Vec3,
    velocity: Vec3,
    lean: Vec3,
    force: Vec3,
    air: Vec3,
    rotation: Quat,
    spin: Vec3,
}

/// How a character's cloth lies and moves around it. It fits any character with the same strands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClothState {
    pub(super) particles: Vec<Particle>,
    /// The pull of each taut link, by its particles.
    pub(super) pulls: Vec<([u32; 2], f32)>,
    pub(super) tangles: Vec<Tangle>,
    pub(super) heading: Quat,
    pub(super) velocity: Vec3,
    pub(super) leap: Option<Vec3>,
    pub(super) breeze: Vec3,
}

impl ClothState {
    pub(super) fn of<R: Real>(solver: &Solver<R>) -> Self {
        let mut particles = vec![Particle::default(); solver.particles.now.len()];
        for (packet, lane) in solver.lanes.iter().map(|&(packet, lane)| (&solver.packets[packet], lane)) {
            let bones = packet.bones.iter().map(|own| (&own.end, own.rotation.lane(lane), own.spin.lane(lane)));
            for (own, rotation, spin) in bones.chain([(&packet.root, Quat::IDENTITY, Vec3::ZERO)]) {
                let ([velocity, lean, force, air], at) =
                    ([own.velocity, own.lean, own.force, own.air[1]].map(|own| own.lane(lane)), own.at[lane]);
                particles[at as usize] = Particle {
                    position: solver.particles.at(at),
                    before: solver.particles.was_at(at),
                    velocity,
                    lean,
                    force,
                    air,
                    rotation,
                    spin,
                };
            }
        }
        let pulls = solver
            .edges
            .iter()
            .flat_map(|own| (0..R::LANES).map(move |lane| ([own.from[lane], own.to[lane]], own.pull.lane(lane))));
        let mut pulls: Vec<_> = pulls.filter(|own| own.1 > 0.0).collect();
        pulls.sort_by_key(|own| own.0);
        Self { particles, pulls, tangles: solver.layers.tangles.clone(), ..Self::default() }
    }

    /// Whether it is of so many particles, and holds nothing that a step could not take.
    pub(super) fn fits(&self, count: usize) -> bool {
        let is_sound = |own: &Particle| {
            let all = [own.position, own.before, own.velocity, own.lean, own.force, own.air, own.spin];
            all.iter().all(|own| own.length() < 1e9) && own.rotation.is_normalized()
        };
        let is_whole = self.heading.is_normalized()
            && (self.velocity + self.breeze).is_finite()
            && self.pulls.iter().all(|own| own.1.is_finite());
        self.particles.len() == count && self.particles.iter().all(is_sound) && is_whole
    }

    /// Turned about its origin and then moved, with `speeding` added to every velocity.
    pub(super) fn carried(mut self, turn: Quat, shift: Vec3, speeding: Vec3, substep: f32) -> Self {
        for own in &mut self.particles {
            [own.lean, own.force, own.spin] = [own.lean, own.force, own.spin].map(|own| turn * own);
            (own.position, own.before) = (turn * own.position + shift, turn * own.before + shift - speeding * substep);
            (own.velocity, own.rotation) = (turn * own.velocity + speeding, turn * own.rotation);
        }
        self
    }

    pub(super) fn give_to<R: Real>(&self, solver: &mut Solver<R>) {
        let cells = solver.particles.now.iter_mut().zip(&mut solver.particles.before);
        cells.zip(&self.particles).for_each(|((now, before), own)| {
            (*now, *before) = (own.position.extend(now.w), own.before.extend(before.w))
        });
        let each =
            |at: [u32; 4], value: fn(&Particle) -> Vec3| V::each(|lane| value(&self.particles[at[lane] as usize]));
        let give = |own: &mut Point<R>| {
            (own.velocity, own.lean, own.force) =
                (each(own.at, |own| own.velocity), each(own.at, |own| own.lean), each(own.at, |own| own.force));
            own.air = [each(own.at, |own| own.air); 2];
        };
        for packet in &mut solver.packets {
            packet.points_mut().for_each(give);
            for own in &mut packet.bones {
                (own.rotation, own.spin) = (
                    Q::each(|lane| self.particles[own.end.at[lane] as usize].rotation),
                    each(own.end.at, |own| own.spin),
                );
            }
        }
        for own in &mut solver.edges {
            let pull = |lane: usize| {
                self.pulls
                    .binary_search_by_key(&[own.from[lane], own.to[lane]], |own| own.0)
                    .map_or(0.0, |found| self.pulls[found].1)
            };
            own.pull = R::each(pull);
        }
        solver.layers.tangles.clone_from(&self.tangles);
    }
}
