//! Rigid bodies on the CPU, for props and pieces too large to be debris, and the hits that throw them.

mod hit;
mod shape;
mod tiles;

use diptych_assets::{Bounds, Scratch};
use glam::{Affine3A, Vec3};
pub use hit::Hit;
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, Pose, RigidBodyBuilder, RigidBodyHandle, RigidBodyType};
pub use shape::RigidShape;
use shape::{Form, Mover, pose_of};
use tiles::Tiles;

use crate::STEP;
use crate::debris::Piece;
use crate::geometry::{Collider, Solid};

/// What is slower than this wakes nothing.
const STIRRING: f32 = 0.15;
/// What falls this far under all the scenery stops there.
const ABYSS: f32 = 100.0;
const FRICTION: f32 = 0.7;

/// Names a body until it is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RigidId(RigidBodyHandle);

/// A set of rigid bodies, among scenery and moving colliders.
#[derive(Default)]
pub struct Rigids {
    physics: PhysicsWorld,
    tiles: Tiles,
    /// Bodies that are switched off, until [`clear_out`](Self::clear_out).
    retired: Vec<RigidBodyHandle>,
}

impl Rigids {
    /// Replaces what the bodies land on. Solids that were there already cost nothing.
    pub fn set_scenery(&mut self, scenery: impl IntoIterator<Item = Solid>) {
        self.tiles.set(scenery);
    }

    /// Makes the scenery in a box ready now, which would otherwise be done when a body first comes near. It is kept in
    /// cubes of 8 m; past 4,096 of them, steps drop the oldest that no body is near.
    pub fn prepare(&mut self, bounds: Bounds) {
        self.tiles.furnish(&mut self.physics, bounds);
    }

    /// Adds a body, whose shape's origin is at `start.position`. One that is asleep stays put, even in the air, until
    /// something moving touches it or it is pushed.
    pub fn add(&mut self, shape: &RigidShape, start: Piece) -> RigidId {
        let body = RigidBodyBuilder::new(if start.is_asleep { RigidBodyType::Fixed } else { RigidBodyType::Dynamic })
            .pose(Pose::from_parts(start.position, start.rotation.normalize()))
            .linvel(start.velocity)
            .angvel(start.spin)
            .angular_damping(0.4)
            .ccd_enabled(true);
        let collider = ColliderBuilder::new(shape.shape.clone()).density(1000.0).friction(FRICTION).restitution(0.1);
        RigidId(self.physics.insert(body, collider).0)
    }

    /// Takes a body out, if it is there. Its memory is freed by the next step.
    pub fn remove(&mut self, id: RigidId) {
        if let Some(own) = self.physics.bodies.get_mut(id.0).filter(|own| own.is_enabled()) {
            own.set_enabled(false);
            self.retired.push(id.0);
        }
    }

    /// Rapier 0.36 never frees the pairs of a collider whose slot is taken again before its next step. So all that is
    /// to go goes here, after the last insertion.
    fn clear_out(&mut self) {
        self.retired.drain(..).for_each(|own| _ = self.physics.remove_body(own));
        self.tiles.dropped.drain(..).for_each(|own| _ = self.physics.remove_collider(own));
    }

    /// A body now. It is asleep only if it has never been woken.
    pub fn get(&self, id: RigidId) -> Option<Piece> {
        let own = self.physics.bodies.get(id.0).filter(|own| own.is_enabled())?;
        Some(Piece {
            position: own.translation(),
            rotation: *own.rotation(),
            velocity: own.linvel(),
            spin: own.angvel(),
            is_asleep: own.is_fixed(),
            _more: (),
        })
    }

    /// Wakes a body, and adds to its velocity in metres a second and its spin in radians a second.
    pub fn push(&mut self, id: RigidId, velocity: Vec3, spin: Vec3) {
        if let Some(own) = self.physics.bodies.get_mut(id.0).filter(|_| (velocity + spin).is_finite()) {
            own.set_body_type(RigidBodyType::Dynamic, true);
            own.set_linvel(own.linvel() + velocity, true);
            own.set_angvel(own.angvel() + spin, true);
        }
    }

    fn bodies(&self) -> impl Iterator<Item = (RigidBodyHandle, &rapier3d::prelude::RigidBody, Mover)> {
        self.physics.bodies.iter().filter(|own| own.1.is_enabled()).filter_map(|(handle, own)| {
            let shape = Form::Shared(self.physics.colliders.get(*own.colliders().first()?)?.shared_shape().clone());
            Some((handle, own, Mover { shape, pose: *own.position(), velocity: own.linvel(), spin: own.angvel() }))
        })
    }

    /// For each shape at its place and with its velocity in metres a second, the fastest touch that it gets in this
    /// step from a collider or a body.
    pub fn touches<'a>(
        &self,
        colliders: &[Collider],
        shapes: impl Iterator<Item = (&'a RigidShape, Affine3A, Vec3)>,
    ) -> Scratch<Option<Hit>> {
        let movers: Scratch<_> = self.movers(colliders).map(|own| (own.bounds(), own)).collect();
        let touch = |(shape, place, velocity): (&RigidShape, Affine3A, Vec3)| {
            let [position, velocity] = fastest(
                &movers,
                &Mover { shape: Form::Shared(shape.shape.clone()), pose: pose_of(place), velocity, spin: Vec3::ZERO },
            )?;
            Some(Hit { position, velocity: velocity.clamp_length_max(100.0), ..Hit::default() })
        };
        shapes.map(touch).collect()
    }

    fn movers(&self, colliders: &[Collider]) -> impl Iterator<Item = Mover> {
        colliders.iter().filter_map(Mover::of).chain(self.bodies().map(|own| own.2))
    }

    /// Wakes the bodies that reach into a box, as when what they stood on has gone.
    pub fn wake(&mut self, bounds: Bounds) {
        let within: Scratch<_> =
            self.bodies().filter(|own| own.2.bounds().overlap(&bounds).is_some()).map(|own| own.0).collect();
        within.iter().for_each(|&own| self.push(RigidId(own), Vec3::ZERO, Vec3::ZERO));
    }

    fn stirring(&self, colliders: &[Collider]) -> Scratch<(Bounds, Mover)> {
        self.movers(colliders)
            .filter(|own| own.velocity.length().max(0.1 * own.spin.length()) > STIRRING)
            .map(|own| (own.bounds(), own))
            .collect()
    }

    /// Takes one step. The colliders push bodies, and are not pushed back.
    pub fn step(&mut self, colliders: &[Collider]) {
        if self.tiles.is_crowded() {
            let bodies: Scratch<_> = self.bodies().map(|own| own.2.bounds()).collect();
            self.tiles.evict(&bodies);
        }
        self.tiles.count_step();
        let movers = self.stirring(colliders);
        let touched = self.bodies().filter(|(_, body, own)| {
            body.is_fixed() && fastest(&movers, own).is_some_and(|own| own[1].length() > STIRRING)
        });
        touched
            .map(|own| own.0)
            .collect::<Scratch<_>>()
            .iter()
            .for_each(|&own| self.push(RigidId(own), Vec3::ZERO, Vec3::ZERO));
        let loose: Scratch<_> =
            self.bodies().filter(|own| own.1.is_dynamic()).map(|(handle, _, own)| (handle, own.bounds())).collect();
        if loose.is_empty() && self.retired.is_empty() && self.tiles.dropped.is_empty() {
            return;
        }
        for &(handle, bounds) in loose.iter() {
            self.prepare(bounds);
            if bounds.max.y < self.tiles.bottom - ABYSS {
                self.physics.bodies[handle].set_body_type(RigidBodyType::Fixed, false);
            }
        }
        // They have no names, so each is there for one step: from where it was to where it is.
        let near = colliders.iter().filter_map(Mover::of).filter(|own| {
            let bounds = own.bounds();
            loose.iter().any(|other| other.1.overlap(&bounds).is_some())
        });
        let insert = |own: Mover| {
            let before = Pose::from_parts(
                own.pose.translation - own.velocity * STEP,
                glam::Quat::from_scaled_axis(-own.spin * STEP) * own.pose.rotation,
            );
            let body = RigidBodyBuilder::kinematic_velocity_based().pose(before).linvel(own.velocity).angvel(own.spin);
            self.physics.insert(body, ColliderBuilder::new(own.shape.shared()).friction(0.3)).0
        };
        let passing: Scratch<_> = near.map(insert).collect();
        self.physics.integration_parameters.dt = STEP;
        let before: Scratch<_> = loose.iter().map(|own| (own.0, self.physics.bodies[own.0].center_of_mass())).collect();
        self.clear_out();
        self.physics.step();
        before.iter().for_each(|&(handle, middle)| self.keep_in_front(handle, middle));
        passing.iter().for_each(|&own| self.remove(RigidId(own)));
    }

    /// Triangles have no thickness, so a heap can press a thin shard through one. Its middle is put back if it has crossed.
    fn keep_in_front(&mut self, handle: RigidBodyHandle, before: Vec3) {
        let way = self.physics.bodies[handle].center_of_mass() - before;
        if let Some(normal) = self.tiles.entered(&self.physics, before, way) {
            let body = &mut self.physics.bodies[handle];
            body.set_translation(body.translation() - normal * way.dot(normal), true);
            body.set_linvel(body.linvel().reject_from_normalized(normal), true);
        }
    }
}

fn fastest(movers: &[(Bounds, Mover)], still: &Mover) -> Option<[Vec3; 2]> {
    let bounds = still.bounds();
    let near = movers.iter().filter(|own| {
        own.0.overlap(&bounds).is_some() && (own.1.velocity != still.velocity || own.1.spin != Vec3::ZERO)
    });
    near.filter_map(|own| own.1.meets(still)).max_by(|a, b| a[1].length().total_cmp(&b[1].length()))
}
