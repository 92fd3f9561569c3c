//! Strands as Cosserat rods, one in each lane.
//!
//! XPBD's constraints on a strand form a banded system, which one sweep from the tip and one from the root solve exactly. So a
//! strand is as stiff at any substep, and never stretches. A particle that a contact has pushed is made heavy that way, so the
//! rest of the strand gives way to it.

use glam::{Quat, Vec3};

use super::air::Air;
use super::algebra::{M, Q, V};
use super::lanes::{Indices, Real};
use super::part::Fabric;
use super::particles::Particles;
use super::strands::Strand;
use crate::GRAVITY;

/// How many times its own mass a particle has against a contact, and a held tip has of its strand's.
const PRESSED: f32 = 8.0;
const HELD: f32 = 200.0;
/// A particle that was pressed on something looks for it again from so many metres closer, and so does not chatter.
const LEANING: f32 = 0.002;
/// How much more drag water has than air.
const WATER_DRAG: f32 = 14.0;
/// In metres a second, against its wearer.
const FASTEST: f32 = 30.0;

/// Where a strand hangs from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hold {
    pub position: Vec3,
    /// How it has turned since it was at rest.
    pub turn: Quat,
    /// Where its tip is held, if it is.
    pub tip: Vec3,
}

#[derive(Clone, Copy, Default)]
pub struct Point<R> {
    pub at: Indices,
    pub velocity: V<R>,
    /// Toward what it is pressed on.
    pub lean: V<R>,
    /// What the strand pulled it by in the last substep, times its mass.
    pub force: V<R>,
    /// After the last step and after this one.
    pub air: [V<R>; 2],
    mass: R,
    /// As [`Particles`] has them.
    weight: R,
    radius: R,
    /// The metres from its root.
    along: R,
}

/// A bone, and the particle at its far end.
#[derive(Clone, Copy, Default)]
pub struct Bone<R> {
    pub end: Point<R>,
    pub rotation: Q<R>,
    pub spin: V<R>,
    /// From the bone before, or from the world's axes.
    rest: Q<R>,
    length: R,
    stiffness: V<R>,
    inertia: R,
}

/// Where a point was, and where it and its bone would go if nothing held them.
#[derive(Clone, Copy, Default)]
pub struct Flight<R> {
    guess: Q<R>,
    before: V<R>,
    free: V<R>,
}

/// What the sweep from the tip leaves for the one from the root. All packets take turns with one list, which stays in the cache.
#[derive(Clone, Copy, Default)]
pub struct Swept<R> {
    aim: V<R>,
    normal: V<R>,
    pressed: R,
    by_shift: M<R>,
    by_turn: M<R>,
    turn: V<R>,
}

/// What a substep is taken in.
pub struct Substep {
    pub seconds: f32,
    /// Of the step, at its end.
    pub share: f32,
    /// The wearer's, which damping leaves alone.
    pub velocity: Vec3,
    pub water: f32,
}

/// Strands with as many bones.
#[derive(Clone)]
pub struct Packet<R> {
    /// For each lane; those left over repeat the first, and work on the spare particle.
    pub strands: [usize; 4],
    pub used: usize,
    pub root: Point<R>,
    pub bones: Vec<Bone<R>>,
    attached: R,
    held: R,
    damping: R,
    drag: R,
    /// The share of drag that acts whichever way it faces.
    roundness: R,
    flutter: R,
    gravity: R,
    buoyancy: R,
}

impl<R: Real> Packet<R> {
    pub fn new(own: &[usize], all: &[Strand]) -> Self {
        let strands: [_; 4] = std::array::from_fn(|lane| *own.get(lane).unwrap_or(&own[0]));
        let strand = |lane: usize| &all[strands[lane]];
        let point = |index: usize| Point {
            at: std::array::from_fn(|lane| {
                if lane < own.len() { strand(lane).first + index as u32 } else { Particles::SPARE }
            }),
            along: R::each(|lane| strand(lane).points[..=index].windows(2).map(|own| own[0].distance(own[1])).sum()),
            ..Point::default()
        };
        let bone = |index: usize| Bone {
            end: point(index + 1),
            rotation: Q::each(|lane| strand(lane).frames[index]),
            rest: Q::each(|lane| {
                index.checked_sub(1).map_or(Quat::IDENTITY, |own| strand(lane).frames[own]).inverse()
                    * strand(lane).frames[index]
            }),
            length: R::each(|lane| strand(lane).points[index].distance(strand(lane).points[index + 1])),
            ..Bone::default()
        };
        let [attached, held, damping, drag, roundness, flutter, gravity, buoyancy] = [R::default(); 8];
        let bones = (0..strand(0).nodes.len()).map(bone).collect();
        Self {
            strands,
            used: own.len(),
            root: point(0),
            bones,
            attached,
            held,
            damping,
            drag,
            roundness,
            flutter,
            gravity,
            buoyancy,
        }
    }

    /// Takes over its parts' numbers. A metre of any strand weighs 1.
    pub fn tune(&mut self, all: &[Strand], fabrics: &[Fabric], particles: &mut Particles) {
        let strands = self.strands;
        let each = |value: &dyn Fn(&Fabric) -> f32| R::each(|lane| value(&fabrics[all[strands[lane]].part]));
        let [zero, half, one, length] =
            [R::all(0.0), R::all(0.5), R::all(1.0), R::each(|lane| all[strands[lane]].length())];
        self.attached =
            each(&|own| own.is_attached.into()).most(R::each(|lane| all[strands[lane]].fork.is_some().into()));
        self.held = each(&|own| own.are_tips_held.into());
        (self.damping, self.drag, self.flutter) =
            (each(&|own| own.damping), each(&|own| own.drag), each(&|own| own.flutter));
        (self.gravity, self.buoyancy) = (each(&|own| GRAVITY * own.gravity), each(&|own| own.buoyancy));
        self.roundness = each(&|own| if own.is_linked { 0.12 } else { 0.6 });
        // FP32 cannot solve for stiffnesses that are further apart, and an axis that much stiffer than another is rigid already.
        let most = |least: f32| (least + 2.0).max(least * 10.0);
        let reach_about = |axis: usize| {
            each(&|own| {
                let all = [own.bend[0], own.bend[1], own.twist];
                all[axis].min(most(all[0].min(all[1]).min(all[2])))
            })
        };
        let (reach, taper) = (V(reach_about(0), reach_about(1), reach_about(2)), each(&|own| own.taper));
        let (mut earlier, mut start) = (zero, zero);
        for index in 0..self.bones.len() {
            let next = self.bones.get(index + 1).map(|own| own.length);
            let own = &mut self.bones[index];
            let reach = reach * (one + (taper - one) * start / length);
            own.stiffness = reach * reach * reach * (R::all(2.0 * GRAVITY) / (earlier + own.length));
            own.end.mass = half * own.length + next.map_or(length * each(&|own| own.tip_weight), |own| half * own);
            own.inertia = own.length * own.length * own.length * R::all(0.04);
            (earlier, start) = (own.length, own.end.along);
        }
        self.root.mass = half * self.bones[0].length;
        self.bones[0].stiffness = self.bones[0].stiffness * self.attached;
        let (last, attached, held) = (self.bones.len(), self.attached, self.held);
        for (index, own) in self.points_mut().enumerate() {
            let is_spare = R::each(|lane| (own.at[lane] == Particles::SPARE).into());
            let is_held = is_spare + attached * R::all((index == 0).into()) + held * R::all((index == last).into());
            (own.weight, own.radius) = (is_held.pick(zero, one / own.mass), V::gather(&particles.before, &own.at).1);
            V::gather(&particles.now, &own.at).0.scatter(own.weight, &mut particles.now, &own.at);
        }
    }

    pub fn points_mut(&mut self) -> impl Iterator<Item = &mut Point<R>> {
        [&mut self.root].into_iter().chain(self.bones.iter_mut().map(|own| &mut own.end))
    }

    /// Finds the air at the end of a step.
    pub fn feel(&mut self, air: &Air, all: &[Strand], particles: &Particles, is_fresh: bool) {
        let (parts, flutter) = (self.strands.map(|own| all[own].part), self.flutter);
        let offsets = R::each(|lane| 0.13 * self.strands[lane] as f32);
        for own in &mut self.bones {
            let now = air.at(V::gather(&particles.now, &own.end.at).0, parts);
            let rippled = now
                + own.rotation.axes().1
                    * (air.ripple(own.end.along, offsets) * flutter * (now - own.end.velocity).split().1);
            own.end.air = [if is_fresh { rippled } else { own.end.air[1] }, rippled];
        }
        self.root.air = self.bones[0].end.air;
    }

    /// Moves each particle as if nothing held it.
    pub fn predict(&mut self, particles: &mut Particles, holds: &[Hold], step: &Substep, flights: &mut [Flight<R>]) {
        let (strands, seconds) = (self.strands, R::all(step.seconds));
        let kept = R::all(1.0) / (R::all(1.0) + self.damping * seconds);
        self.fly(&self.root, self.bones[0].rotation, kept, particles, step, &mut flights[0]);
        for (own, flight) in self.bones.iter().zip(&mut flights[1..]) {
            self.fly(&own.end, own.rotation, kept, particles, step, flight);
            flight.guess = own.rotation.turned(own.spin * (seconds * kept));
        }
        let (root, tip) = (V::each(|lane| holds[strands[lane]].position), V::each(|lane| holds[strands[lane]].tip));
        let count = self.bones.len();
        for (own, index, is_held, at) in
            [(&self.root, 0, self.attached, root), (&self.bones[count - 1].end, count, self.held, tip)]
        {
            flights[index].free = V::pick(is_held, at, flights[index].free);
            V::pick(is_held, at, flights[index].free + own.lean).scatter(own.weight, &mut particles.now, &own.at);
        }
    }

    /// `kept` is the share of its speed against its wearer that damping leaves it.
    #[inline(always)]
    fn fly(
        &self,
        own: &Point<R>,
        rotation: Q<R>,
        kept: R,
        particles: &mut Particles,
        step: &Substep,
        flight: &mut Flight<R>,
    ) {
        let (one, seconds, carried) = (R::all(1.0), R::all(step.seconds), V::all(step.velocity) * self.attached);
        let (position, face) = (V::<R>::gather(&particles.now, &own.at).0, rotation.axes().1);
        position.scatter(own.radius, &mut particles.before, &own.at);
        let sunk = ((R::all(step.water) - position.1) * R::all(25.0) + R::all(0.5)).share();
        let against = (own.air[0] + (own.air[1] - own.air[0]) * R::all(step.share)) * (one - sunk) - own.velocity;
        let grip =
            ((self.drag + sunk * R::all(WATER_DRAG)) * (against.dot(against).root() + sunk) * seconds).least(one);
        let blown =
            own.velocity + (against * self.roundness + face * (face.dot(against) * (one - self.roundness))) * grip;
        let mut velocity = carried + (blown - carried) * kept;
        velocity.1 = velocity.1 + self.gravity * seconds * (sunk * self.buoyancy - one);
        (flight.before, flight.free) = (position, position + velocity * seconds);
        (flight.free + own.lean).scatter(own.weight, &mut particles.now, &own.at);
    }

    /// The mass of a particle each way. It also notes where that is drawn to.
    #[inline(always)]
    fn weigh(own: &Point<R>, mass: R, particles: &Particles, swept: &mut Swept<R>) -> M<R> {
        let ((now, _), (loose, _)) = (V::<R>::gather(&particles.now, &own.at), V::gather(&particles.loose, &own.at));
        let (normal, push) = (now - loose).split();
        let is_pushed = push - R::all(1e-7);
        (swept.normal, swept.pressed) = (normal, is_pushed.pick(R::all(PRESSED), R::all(0.0)));
        swept.aim = V::pick(is_pushed, now, now - own.lean);
        let heavy = normal * (swept.pressed * own.mass);
        (M::diagonal(mass) + M(normal * heavy.0, normal * heavy.1, normal * heavy.2)).symmetric()
    }

    /// Finds the shape that is nearest to where its particles have been put, for the least bending and twisting.
    pub fn solve(
        &mut self,
        particles: &mut Particles,
        holds: &[Hold],
        step: &Substep,
        flights: &mut [Flight<R>],
        swept: &mut [Swept<R>],
    ) {
        let (strands, count, square) = (self.strands, self.bones.len(), R::all(step.seconds * step.seconds));
        flights[0].guess = Q::each(|lane| holds[strands[lane]].turn);
        let tip = &self.bones[count - 1].end;
        // What lies beyond a joint is a quadratic in that joint's shift, and in the turn of the bone before it.
        let mut shifts =
            Self::weigh(tip, tip.mass + self.held * tip.along * R::all(HELD), particles, &mut swept[count]);
        let (mut both, mut turns, mut force, mut torque, mut tension) = <(M<R>, M<R>, V<R>, V<R>, V<R>)>::default();
        for index in (0..count).rev() {
            let (own, start) =
                (&self.bones[index], index.checked_sub(1).map_or(&self.root, |own| &self.bones[own].end));
            let mass = Self::weigh(start, start.mass, particles, &mut swept[index]);
            let (before, guess) = (flights[index].guess, flights[index + 1].guess);
            let (aim, here) = (swept[index].aim, &mut swept[index + 1]);
            let (along, unbent) = (guess.axes().2 * own.length, before.times(own.rest));
            // In any axes but those halfway through the joint, uneven stiffness would add energy.
            let (axes, bent) = (guess.halfway(unbent).axes(), guess.since(unbent));
            let gap = aim + along - here.aim;
            (force, torque, tension) = (force + shifts.times(gap), torque + both.mixed(gap), tension + own.end.force);

            // A taut strand resists a kink, which a step that knew only its inertia would overshoot.
            let inertia = own.inertia + tension.dot(along).size();
            let coupling = M(along.cross(shifts.0), along.cross(shifts.1), along.cross(shifts.2)) + both;
            let (a, b) = (coupling.transposed(), both.transposed());
            let levers = M(along.cross(a.0), along.cross(a.1), along.cross(a.2)).transposed()
                + M(along.cross(b.0), along.cross(b.1), along.cross(b.2));
            let turning = (levers + turns + M::diagonal(inertia)).symmetric();
            let (twisting, scaled) = (along.cross(force) + torque, own.stiffness * square);
            let spring = axes
                .transposed()
                .product(M(axes.0 * scaled.0, axes.1 * scaled.1, axes.2 * scaled.2).transposed())
                .symmetric();
            let divisor = (turning + spring).divisor();
            (here.by_shift, here.by_turn) = (divisor.divide_rows(coupling), divisor.divide_rows(spring));
            here.turn = divisor.divide(twisting + spring.times(bent));

            shifts = (shifts - here.by_shift.product(coupling) + mass).symmetric();
            (both, turns) = (here.by_shift.product(spring), here.by_turn.product(turning).symmetric());
            (force, torque) = (force - coupling.times(here.turn), here.by_turn.times(twisting - turning.times(bent)));
        }

        let rate = R::all(1.0 / step.seconds);
        let mut shift = V::pick(self.attached, V::default(), V::default() - shifts.divisor().divide(force));
        let (mut position, mut turn) = (swept[0].aim + shift, V::default());
        let carried = V::all(step.velocity) * self.attached;
        Self::settle(&mut self.root, position, carried, (&flights[0], &swept[0]), particles, step);
        for ((own, flight), here) in self.bones.iter_mut().zip(&flights[1..]).zip(&swept[1..]) {
            turn = here.by_turn.mixed(turn) - here.by_shift.mixed(shift) - here.turn;
            let rotation = flight.guess.turned(turn);
            (own.spin, own.rotation) = (rotation.since(own.rotation) * rate, rotation);
            position = position + rotation.axes().2 * own.length;
            shift = position - here.aim;
            Self::settle(&mut own.end, position, carried, (flight, here), particles, step);
        }
        let tip = &mut self.bones[count - 1].end;
        tip.force = tip.force + shift * (self.held * tip.along * R::all(HELD));
    }

    #[inline(always)]
    fn settle(
        own: &mut Point<R>,
        position: V<R>,
        carried: V<R>,
        (flight, swept): (&Flight<R>, &Swept<R>),
        particles: &mut Particles,
        step: &Substep,
    ) {
        position.scatter(own.weight, &mut particles.now, &own.at);
        let off = position - swept.aim;
        let (way, speed) = ((position - flight.before) * R::all(1.0 / step.seconds) - carried).split();
        let sunk = -swept.normal.dot(off) * swept.pressed;
        let pressing = swept.pressed.pick(sunk + swept.normal.dot(swept.aim - flight.free), R::all(0.0));
        own.velocity = carried + way * speed.least(R::all(FASTEST));
        own.lean = swept.normal * -pressing.most(R::all(0.0)).least(R::all(LEANING));
        own.force = (off - swept.normal * sunk) * own.mass;
    }
}
