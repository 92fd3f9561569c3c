//! Moves a convex shape against one collider. parry's own cast would find the depth of a start inside, on the heap.

use std::cell::Cell;

use glam::Vec3;
use rapier3d::parry::math::Pose;
use rapier3d::parry::partitioning::BvhNode;
use rapier3d::parry::query::gjk::{self, VoronoiSimplex};
use rapier3d::parry::shape::{self as parry, Cuboid, Triangle};

use super::depth::depth;
use super::queries::entering;
use super::{Entry, Shape};
use crate::aabb::Aabb;

/// Shapes within so many metres touch.
const TOUCHING: f32 = 1e-3;
/// A way that leads in by less than this share of itself only slides along.
const GRAZING: f32 = 2e-3;
/// Rounding spoils a search against a triangle whose side is longer, so such a one is taken in pieces.
const LONGEST: f32 = 16.0;

/// Visits the pieces of a triangle that are near.
fn pieces(corners: [Vec3; 3], is_near: &impl Fn(&Aabb) -> bool, visit: &mut impl FnMut(Triangle)) {
    if is_near(&corners.into_iter().map(Aabb::at).collect()) {
        let turns = [0, 1, 2].map(|by| [0, 1, 2].map(|own| corners[(own + by) % 3]));
        let [a, b, c] = turns
            .into_iter()
            .fold(corners, |best, own| if own[0].distance(own[1]) > best[0].distance(best[1]) { own } else { best });
        if a.distance(b) <= LONGEST {
            visit(Triangle::new(a, b, c));
        } else {
            [[a, a.midpoint(b), c], [a.midpoint(b), b, c]].into_iter().for_each(|own| pieces(own, is_near, visit));
        }
    }
}

impl Entry {
    /// The share of the way, the point and the normal.
    pub(super) fn swept(&self, shape: &Shape, pose: &Pose, way: Vec3, limit: f32) -> Option<(f32, Vec3, Vec3)> {
        let (between, way) = (self.pose.inv_mul(pose), self.pose.rotation.inverse() * way);
        let (limit, start, mut best) = (Cell::new(limit), shape.bounds(&between).grown(TOUCHING), None);
        let mut meet = |own: &dyn parry::Shape, middle: Vec3| {
            let (between, bounds) =
                (Pose::from_parts(between.translation - middle, between.rotation), own.compute_local_aabb());
            let is_close =
                start.meets(&Aabb { min: (bounds.mins + middle).into(), max: (bounds.maxs + middle).into() });
            let touch = is_close.then(|| depth(own, &*shape.0, &between, TOUCHING)).flatten();
            let (share, normal, point) = touch.map(|(normal, point, _)| (0.0, normal, point)).or_else(|| {
                let hit = gjk::directional_distance(
                    &between,
                    own.as_support_map()?,
                    shape.0.as_support_map()?,
                    way,
                    &mut VoronoiSimplex::new(),
                );
                hit.map(|(share, normal, point, _)| (share, normal, point))
            })?;
            (share <= limit.get() && normal.dot(way) < -GRAZING * way.length() * f32::from(touch.is_some())).then(
                || {
                    limit.set(share);
                    best = Some((share, self.pose * (point + middle), self.pose.rotation * normal));
                },
            )
        };
        let own = &*self.collider.shape.0;
        if let Some(mesh) = own.as_trimesh() {
            let cost = entering(start, way);
            let is_near = |own: &Aabb| cost(own) <= limit.get();
            for index in
                mesh.bvh().leaves(|own: &BvhNode| is_near(&Aabb { min: own.mins().into(), max: own.maxs().into() }))
            {
                let Triangle { a, b, c } = mesh.triangle(index);
                pieces([a, b, c], &is_near, &mut |own| {
                    _ = meet(&Triangle::new(Vec3::ZERO, own.b - own.a, own.c - own.a), own.a)
                });
            }
        } else if let Some(half) = own.as_cuboid().map(|own| own.half_extents).filter(|own| own.max_element() > LONGEST)
        {
            let around = |own: glam::Vec3A, by: Vec3| (Vec3::from(own) + by).clamp(-half, half);
            let [low, high] =
                [around(start.min - LONGEST, way.min(Vec3::ZERO)), around(start.max + LONGEST, way.max(Vec3::ZERO))];
            meet(&Cuboid::new(0.5 * (high - low)), low.midpoint(high));
        } else {
            meet(own, Vec3::ZERO);
        }
        best
    }
}
