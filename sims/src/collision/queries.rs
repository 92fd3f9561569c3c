//! Questions about a world. None allocates, and any number of threads can ask at once.

use diptych_assets::setting::{self, SettingError};
use glam::{Vec3, Vec3A};
use rapier3d::parry::math::Pose;
use rapier3d::parry::query::{self, Ray};

use super::depth::{Depth, depth};
use super::{ColliderId, CollisionWorld, Convex, Entry, Layer, Placement, Shape};
use crate::aabb::Aabb;

/// Which colliders a query sees. The default sees all but triggers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    /// If given, the query sees only the layers that this one meets.
    pub layer: Option<Layer>,
    /// A collider that the query does not see, such as the asker's own.
    pub except: Option<ColliderId>,
    /// Whether the query sees triggers too.
    pub triggers: bool,
    #[doc(hidden)]
    pub _more: (),
}

/// Where a ray or a sweep first meets a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The collider that is met.
    pub collider: ColliderId,
    /// The share of the way at which it is met, from 0 to 1; 0 if it starts inside, and then a ray's `normal` is
    /// against the way.
    pub share: f32,
    /// The point of the collider that is met, in metres.
    pub point: Vec3,
    /// The normal there, out of the collider.
    pub normal: Vec3,
}

/// The point of any collider that is closest to another point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Closest {
    /// The collider that is closest.
    pub collider: ColliderId,
    /// Its closest point, in metres: the point asked about, if that is inside it.
    pub point: Vec3,
    /// The metres between the two points.
    pub distance: f32,
}

/// How a shape is sunk in a collider or, in a mesh, in the triangle that it is deepest in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Penetration {
    /// The collider that the shape is sunk in.
    pub collider: ColliderId,
    /// The direction of the shortest way out.
    pub normal: Vec3,
    /// The length of the shortest way out, in metres.
    pub depth: f32,
    /// The point of contact on the collider, in metres.
    pub point: Vec3,
}

/// The share of a way at which a box that goes along it first touches another.
pub(super) fn entering(start: Aabb, way: Vec3) -> impl Fn(&Aabb) -> f32 {
    let way = Vec3A::from(way);
    let inverse = Vec3A::select(way.abs().cmplt(Vec3A::splat(1e-20)), Vec3A::splat(1e20), way.recip());
    move |own| {
        let [low, high] = [(own.min - start.max) * inverse, (own.max - start.min) * inverse];
        let entry = low.min(high).max_element().max(0.0);
        if entry <= low.max(high).min_element() { entry } else { f32::INFINITY }
    }
}

impl Entry {
    pub(super) fn overlaps(&self, shape: &Shape, pose: &Pose) -> bool {
        query::intersection_test(&self.pose, &*self.collider.shape.0, pose, &*shape.0).is_ok_and(|own| own.intersecting)
    }

    fn depth_of(&self, shape: &Shape, pose: &Pose) -> Option<Depth> {
        let (own, between) = (&*self.collider.shape.0, self.pose.inv_mul(pose));
        let Some(mesh) = own.as_trimesh() else { return depth(own, &*shape.0, &between, 0.0) };
        let reach = shape.0.compute_aabb(&between);
        let all = mesh
            .bvh()
            .intersect_aabb(&reach)
            .filter_map(|index| depth(&mesh.triangle(index), &*shape.0, &between, 0.0));
        all.max_by(|a, b| a.2.total_cmp(&b.2))
    }
}

impl CollisionWorld {
    pub(super) fn seen(&self, slot: u32, filter: &Filter) -> Option<(ColliderId, &Entry)> {
        let id = self.slots[slot as usize];
        let entry = &self.entries[id];
        let is_met = filter.layer.is_none_or(|own| self.layers.meet(own, entry.collider.layer));
        (is_met && filter.except != Some(id) && (filter.triggers || !entry.collider.is_trigger)).then_some((id, entry))
    }

    /// What `hit` gives the least share for, along a way.
    fn first(
        &self,
        start: Aabb,
        way: Vec3,
        filter: &Filter,
        hit: impl Fn(&Entry, f32) -> Option<(f32, Vec3, Vec3)>,
    ) -> Option<Impact> {
        let (mut best, cost) = (None, entering(start, way));
        self.tree.search(1.0, &cost, |slot, limit| {
            let near = self.seen(slot, filter).filter(|(_, own)| cost(&own.bounds) <= limit);
            let Some((collider, (share, point, normal))) = near.and_then(|(id, own)| Some((id, hit(own, limit)?)))
            else {
                return limit;
            };
            best = Some(Impact { collider, share, point, normal });
            share
        });
        best
    }

    /// What a ray from a point first meets, within the length of `way`. Both are in metres.
    ///
    /// # Errors
    /// Names `from` or `way` if it is not finite or past 1,000 km.
    pub fn cast_ray(&self, from: Vec3, way: Vec3, filter: &Filter) -> Result<Option<Impact>, SettingError> {
        setting::point("from", from).and(setting::point("way", way))?;
        let ray = Ray::new(from, if way == Vec3::ZERO { Vec3::NEG_Y * 1e-6 } else { way });
        Ok(self.first(Aabb::at(from), way, filter, |own, limit| {
            let hit = own.collider.shape.0.cast_ray_and_get_normal(&own.pose, &ray, limit, true)?;
            let normal = if hit.time_of_impact > 0.0 { hit.normal } else { -way.normalize_or(Vec3::NEG_Y) };
            Some((hit.time_of_impact, ray.point_at(hit.time_of_impact), normal))
        }))
    }

    /// What a shape first meets as it is moved along a way in metres, without turning. What it starts on or in stops it
    /// only if the way leads further in, so it can always slide along that or leave.
    ///
    /// # Errors
    /// Names `way` if it is not finite or past 1,000 km, or `position` or `rotation` if the [`Placement`] is out of
    /// range.
    pub fn sweep(
        &self,
        Convex(shape): &Convex,
        from: impl Into<Placement>,
        way: Vec3,
        filter: &Filter,
    ) -> Result<Option<Impact>, SettingError> {
        let pose = setting::point("way", way).and(from.into().pose())?;
        Ok(self.first(shape.bounds(&pose), way, filter, |own, limit| own.swept(shape, &pose, way, limit)))
    }

    fn near(&self, shape: &Shape, pose: &Pose, filter: &Filter, mut visit: impl FnMut(ColliderId, &Entry)) {
        let bounds = shape.bounds(pose);
        self.tree.overlapping(&bounds, |slot| {
            self.seen(slot, filter)
                .filter(|(_, own)| own.bounds.meets(&bounds))
                .into_iter()
                .for_each(|(id, own)| visit(id, own));
        });
    }

    pub(super) fn overlapping(&self, shape: &Shape, pose: &Pose, filter: &Filter, mut visit: impl FnMut(ColliderId)) {
        self.near(shape, pose, filter, |id, own| {
            if own.overlaps(shape, pose) {
                visit(id)
            }
        });
    }

    /// Visits each collider that a shape overlaps.
    ///
    /// # Errors
    /// Names `position` or `rotation` if the [`Placement`] is out of range.
    pub fn overlaps(
        &self,
        shape: &Convex,
        at: impl Into<Placement>,
        filter: &Filter,
        visit: impl FnMut(ColliderId),
    ) -> Result<(), SettingError> {
        at.into().pose().map(|pose| self.overlapping(&shape.0, &pose, filter, visit))
    }

    /// Visits each collider that a shape overlaps, with the way out of it.
    ///
    /// # Errors
    /// Names `position` or `rotation` if the [`Placement`] is out of range.
    pub fn penetrations(
        &self,
        shape: &Convex,
        at: impl Into<Placement>,
        filter: &Filter,
        mut visit: impl FnMut(Penetration),
    ) -> Result<(), SettingError> {
        let pose = at.into().pose()?;
        self.near(&shape.0, &pose, filter, |collider, own| {
            if let Some((normal, point, depth)) = own.depth_of(&shape.0, &pose) {
                visit(Penetration { collider, normal: own.pose.rotation * normal, depth, point: own.pose * point });
            }
        });
        Ok(())
    }

    /// The point of any collider that is closest to `to`, within `reach` metres.
    ///
    /// # Errors
    /// Names `to` if it is not finite or past 1,000 km, or `reach` if it is negative or NaN.
    pub fn closest(&self, to: Vec3, reach: f32, filter: &Filter) -> Result<Option<Closest>, SettingError> {
        setting::point("to", to).and(setting::within("reach", reach, 0.0..=f32::INFINITY))?;
        let (mut best, cost) = (None, |own: &Aabb| own.distance_squared(to.into()));
        self.tree.search((reach * reach).min(f32::MAX), &cost, |slot, limit| {
            let Some((collider, own)) = self.seen(slot, filter).filter(|(_, own)| cost(&own.bounds) <= limit) else {
                return limit;
            };
            let point = own.collider.shape.0.project_point(&own.pose, to, true).point;
            let squared = point.distance_squared(to);
            if squared <= limit {
                best = Some(Closest { collider, point, distance: squared.sqrt() });
            }
            squared.min(limit)
        });
        Ok(best)
    }
}
