//! One character from step to step. Its cloth is kept around its own hub, so it is as precise anywhere in a world.

use diptych_assets::Scratch;
use diptych_assets::generate::ramp;
use glam::{Affine3A, Quat, Vec3};

use super::air::Air;
use super::drape::Drape;
use super::lanes::Real;
use super::part::Fabric;
use super::rig::{Attire, Rig, WearerPose};
use super::rods::Hold;
use super::solid::Solid;
use super::solver::{Moving, Solver, Stride};
use super::{ClothSettings, ClothState, Gust, Wearing};
use crate::STEP;
use crate::aabb::Aabb;
use crate::collision::tree::{Leaf, Tree};

/// At the start, cloth is brought from the rest pose in so many steps, and then hangs for as many.
const SETTLING: u32 = 45;
/// A root that turns by more than this many radians in a step has changed suddenly.
const SUDDEN_TURN: f32 = 0.9;
/// No wearer or wind goes faster, in metres a second.
const FASTEST: f32 = 300.0;
/// Up to so many particles, a character takes five substeps, and else four.
const FEW: usize = 1000;

/// A character's body at one moment, counted from its hub.
#[derive(Clone, Default)]
struct Stance {
    hub: Vec3,
    heading: Quat,
    holds: Vec<Hold>,
    capsules: Vec<(Solid, u64)>,
}

impl Stance {
    fn take(&mut self, rig: &Rig, pose: Option<&WearerPose>) {
        (self.hub, self.heading) = rig.hub(pose);
        self.holds.clear();
        self.holds.extend(rig.holds(pose, self.hub));
        self.capsules.clear();
        self.capsules.extend(rig.capsules(pose, self.hub));
    }

    fn copy_from(&mut self, other: &Self) {
        (self.hub, self.heading) = (other.hub, other.heading);
        self.holds.clone_from(&other.holds);
        self.capsules.clone_from(&other.capsules);
    }

    fn carry(&mut self, turn: Quat, shift: Vec3) {
        for own in &mut self.holds {
            *own = Hold { position: turn * own.position + shift, turn: turn * own.turn, tip: turn * own.tip + shift };
        }
        self.capsules.iter_mut().for_each(|own| own.0 = own.0.carried(turn, shift));
    }
}

/// What a character takes from the rest of the world for a step. Places are in the world.
pub struct Around<'a> {
    pub settings: &'a ClothSettings,
    pub step: u32,
    pub solids: Scratch<Moving>,
    pub gusts: Scratch<(&'a Gust, Vec3, u64), (&'static Gust, Vec3, u64)>,
}

/// What others can meet of a character: its capsules over a step, in the world, as a tree of their own.
#[derive(Clone, Default)]
pub struct Presence {
    pub capsules: Vec<[Solid; 2]>,
    pub tree: Tree,
    leaves: Vec<Leaf>,
}

pub struct Character<R> {
    pub name: String,
    pub attire: Attire,
    pub rig: Rig,
    pub solver: Solver<R>,
    /// After the last step, and for the one to come.
    stances: [Stance; 2],
    /// The hub's, over the last step.
    velocity: Vec3,
    /// How far it went in that step, if that was sudden.
    leap: Option<Vec3>,
    breeze: Vec3,
    pub is_new: bool,
    is_sudden: bool,
    drape: Drape<R>,
}

impl<R: Real> Character<R> {
    pub fn new(name: &str, mut rig: Rig, attire: Attire) -> Self {
        let (mut solver, mut stance) = (Solver::new(&rig, rig.fabrics(&attire)), Stance::default());
        stance.take(&rig, None);
        let drape = Drape::new(&solver, &rig);
        ClothState::of(&solver).carried(Quat::IDENTITY, -stance.hub, Vec3::ZERO, 0.0).give_to(&mut solver);
        rig.meshes.iter_mut().flat_map(|own| &mut own.places[1]).for_each(|own| *own -= stance.hub);
        let (velocity, breeze, stances) = (Vec3::ZERO, Vec3::ZERO, [stance.clone(), stance]);
        Self {
            name: name.into(),
            attire,
            rig,
            solver,
            stances,
            velocity,
            breeze,
            leap: None,
            is_new: true,
            is_sudden: false,
            drape,
        }
    }

    /// Where the last step left it.
    pub fn hub(&self) -> Vec3 {
        self.stances[0].hub
    }

    /// Its own, each with the parts that meet it, from its hub.
    pub fn capsules(&self) -> &[(Solid, u64)] {
        &self.stances[0].capsules
    }

    pub fn holds(&self) -> &[Hold] {
        &self.stances[0].holds
    }

    pub fn draped(&self) -> impl Iterator<Item = (usize, Affine3A)> {
        self.drape.nodes(self.hub()).filter(|_| !self.is_new)
    }

    /// Around all that its cloth can reach in the coming step.
    pub fn reach(&self) -> Aabb {
        let own: Aabb = self.solver.particles.now[1..].iter().map(|own| Aabb::at(own.truncate())).collect();
        // The animation may hold a strand anywhere within its length.
        let blended = self
            .rig
            .strands
            .iter()
            .zip(&self.stances[1].holds)
            .filter(|own| self.solver.fabrics[own.0.part].weight < 1.0);
        let own = blended.map(|(strand, hold)| Aabb::at(hold.position).grown(strand.length())).fold(own, Aabb::with);
        let [then, now] = self.stances.each_ref().map(|own| glam::Vec3A::from(own.hub));
        let then = if self.is_sudden { now } else { then };
        Aabb { min: own.min + then.min(now), max: own.max + then.max(now) }.grown(0.5 * self.rig.stature)
    }

    /// Takes the pose that the coming step ends at.
    pub fn begin(&mut self, wearing: &Wearing, settings: &ClothSettings, presence: &mut Presence) {
        self.stances[1].take(&self.rig, Some(&wearing.pose));
        let ([then, now], limit) = (&self.stances, settings.sudden * self.rig.stature);
        // Two like jumps in a row are a new speed.
        let (moved, leap) = (now.hub - then.hub, self.leap.filter(|own| own.length() < FASTEST * STEP));
        let moved = moved - leap.filter(|own| own.distance(moved) <= limit).unwrap_or(self.velocity * STEP);
        let has_jumped = |(then, now): (&Hold, &Hold)| {
            (moved + now.position - then.position).length() > limit
                || then.turn.dot(now.turn).abs() < (SUDDEN_TURN / 2.0).cos()
        };
        let has_swung =
            |(then, now): (&(Solid, u64), &(Solid, u64))| now.0.center.distance(then.0.center) > 2.5 * limit;
        let has_changed =
            then.holds.iter().zip(&now.holds).any(has_jumped) || then.capsules.iter().zip(&now.capsules).any(has_swung);
        self.is_sudden = self.is_new || wearing.is_cut || has_changed;

        presence.capsules.clear();
        let earlier = if self.is_sudden { now } else { then };
        let both = earlier.capsules.iter().zip(&now.capsules).filter(|_| self.attire.body.shared);
        presence.capsules.extend(
            both.map(|(a, b)| [a.0.carried(Quat::IDENTITY, earlier.hub), b.0.carried(Quat::IDENTITY, now.hub)]),
        );
        for (index, [then, now]) in presence.capsules.iter().enumerate() {
            let bounds = then.bounds().with(now.bounds());
            match presence.leaves.get(index) {
                Some(&leaf) => presence.tree.fit(leaf, &bounds, || bounds.grown(0.05)),
                None => presence.leaves.push(presence.tree.insert(bounds, index as u32)),
            }
        }
    }

    /// Takes the step that was begun or, with `is_still`, only puts the cloth on that pose as it is.
    pub fn step(&mut self, wearing: &Wearing, around: &Around, is_still: bool) {
        let (settings, [then, now]) = (around.settings, &mut self.stances);
        let substeps = settings.substeps.unwrap_or(if self.solver.particles.now.len() <= FEW + 1 { 5 } else { 4 });
        let (is_hidden, moved) = (self.is_sudden && !is_still, now.hub - then.hub);
        // After a sudden change it starts from where its wearer now is, at rest against it.
        let (turn, shift) =
            if self.is_sudden { (now.heading * then.heading.inverse(), Vec3::ZERO) } else { (Quat::IDENTITY, -moved) };
        let substep = STEP / substeps as f32;
        let left_behind = (is_hidden && !self.is_new)
            .then(|| ClothState::of(&self.solver).carried(Quat::IDENTITY, -moved, Vec3::ZERO, 0.0));
        if is_hidden {
            (self.velocity, self.leap) = (turn * self.velocity, Some(moved).filter(|_| !self.is_new));
            ClothState::of(&self.solver).carried(turn, shift, -self.velocity, substep).give_to(&mut self.solver);
        } else if !is_still {
            if self.leap.take().is_some() {
                let own = ClothState::of(&self.solver);
                let sped = own.clone().carried(Quat::IDENTITY, Vec3::ZERO, moved / STEP - self.velocity, substep);
                but_loose(sped, &own, &self.rig, &self.solver.fabrics).give_to(&mut self.solver);
            }
            let cells = self.solver.particles.now.iter_mut().chain(&mut self.solver.particles.before);
            cells.for_each(|own| *own += shift.extend(0.0));
            self.velocity = moved / STEP;
        }
        then.carry(turn, shift);
        for mesh in &mut self.rig.meshes {
            mesh.pose(wearing.pose.nodes, wearing.pose.dials, now.hub);
            mesh.places[0].iter_mut().for_each(|own| *own = turn * *own + shift);
        }

        let own =
            then.capsules.iter().zip(&now.capsules).map(|(then, now)| Moving { places: [then.0, now.0], parts: now.1 });
        let other = |&Moving { places: [then, last], parts }: &Moving| Moving {
            places: [if self.is_sudden { last } else { then }, last].map(|own| own.carried(Quat::IDENTITY, -now.hub)),
            parts,
        };
        let solids: Scratch<_> = own.chain(around.solids.iter().map(other)).collect();
        self.breeze = wearing.breeze.filter(|own| own.length() <= FASTEST).unwrap_or(self.breeze);
        let steady = self.breeze - if is_hidden { self.velocity } else { Vec3::ZERO };
        let air = Air::new(steady, around.gusts.iter().copied(), now.hub, f64::from(around.step) * f64::from(STEP));
        let mut stride = Stride {
            seconds: STEP,
            substeps,
            number: around.step,
            span: [0.0, 1.0],
            holds: [&then.holds, &now.holds],
            solids: &solids,
            velocity: if is_hidden { Vec3::ZERO } else { self.velocity },
            air: &air,
            is_fresh: self.is_sudden,
            water: wearing.water.map_or(-1e9, |own| own - now.hub.y),
            ground: wearing.ground.map(|own| (own, now.hub)),
            layer_gap: settings.layer_gap * self.rig.stature,
        };
        if is_hidden {
            blend_in(&mut self.solver, &mut self.rig, &mut stride, settings, self.is_new);
            let mut state = ClothState::of(&self.solver).carried(Quat::IDENTITY, Vec3::ZERO, self.velocity, substep);
            if let Some(earlier) = &left_behind {
                state = but_loose(state, earlier, &self.rig, &self.solver.fabrics);
            }
            state.give_to(&mut self.solver);
        } else if !is_still {
            self.solver.advance(&mut self.rig, &stride);
        }
        (stride.span, stride.is_fresh) = ([1.0; 2], true);
        self.drape.follow(&mut self.solver, &mut self.rig, &wearing.pose, now.hub, &stride);
        then.copy_from(now);
        self.is_new = false;
    }

    pub fn state(&self) -> ClothState {
        ClothState {
            heading: self.stances[0].heading,
            velocity: self.velocity,
            leap: self.leap,
            breeze: self.breeze,
            ..ClothState::of(&self.solver)
        }
    }

    /// After [`begin`](Self::begin), and before a still step.
    pub fn take_over(&mut self, state: &ClothState) {
        let heading = self.stances[1].heading;
        let turn =
            if heading == state.heading { Quat::IDENTITY } else { (heading * state.heading.inverse()).normalize() };
        state.clone().carried(turn, Vec3::ZERO, Vec3::ZERO, 0.0).give_to(&mut self.solver);
        self.leap = state.leap;
        (self.velocity, self.breeze, self.is_sudden) = (turn * state.velocity, state.breeze, true);
    }
}

/// What has come loose does not follow its wearer, and so stays as it was `earlier`.
fn but_loose(mut state: ClothState, earlier: &ClothState, rig: &Rig, fabrics: &[Fabric]) -> ClothState {
    for strand in rig.strands.iter().filter(|own| !fabrics[own.part].is_attached && !fabrics[own.part].are_tips_held) {
        let own = strand.first as usize..strand.first as usize + strand.points.len();
        state.particles[own.clone()].copy_from_slice(&earlier.particles[own]);
    }
    state
}

/// Takes the hidden steps from one pose to the other.
fn blend_in<R: Real>(
    solver: &mut Solver<R>,
    rig: &mut Rig,
    stride: &mut Stride,
    settings: &ClothSettings,
    is_new: bool,
) {
    let (blending, hanging) = if is_new { (SETTLING, SETTLING) } else { (settings.hidden_steps.max(1), 0) };
    if !is_new {
        (stride.seconds, stride.substeps) =
            (settings.hidden_step, (settings.hidden_step / STEP * stride.substeps as f32).round().max(1.0) as u32);
    }
    // The last third lets it come to rest.
    let way = |step: u32| ramp(0.0, if hanging > 0 { 1.0 } else { 0.67 }, step as f32 / blending as f32);
    for step in 0..blending + hanging {
        (stride.span, stride.number, stride.is_fresh) = ([way(step), way(step + 1)], step, step == 0);
        solver.advance(rig, stride);
    }
}
