use diptych_assets::Bounds;
use glam::{Affine3A, Quat, Vec3};
use rapier3d::parry::query;
use rapier3d::prelude::{Capsule, Cuboid, Pose, Shape, SharedShape, TriMeshFlags};

use crate::STEP;
use crate::geometry::{Collider, Triangle};

/// A hull keeps the points that reach furthest in this many directions.
const DIRECTIONS: u32 = 96;
/// What a sheet is thickened by, as a share of its size.
const THINNEST: f32 = 0.01;

/// The shape of a body, or of something that bodies can touch.
#[derive(Clone, Debug)]
pub struct RigidShape {
    pub(super) shape: SharedShape,
}

impl RigidShape {
    /// The hull around some points, in metres. `None` if they are not finite, or all in one place.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        let points: Vec<_> = points.into_iter().collect();
        let size = Bounds::around(points.iter().copied()).size();
        (size.length().is_normal() && points.iter().all(|own| own.is_finite())).then_some(())?;
        let spiral = (0..DIRECTIONS).map(|index| {
            let height = (2 * index + 1) as f32 / DIRECTIONS as f32 - 1.0;
            (glam::Vec2::from_angle(2.399_963 * index as f32) * (1.0 - height * height).sqrt()).extend(height)
        });
        let ways = spiral
            .map(|own| own / size.max(Vec3::splat(THINNEST * size.length())))
            .chain(Vec3::AXES)
            .chain(Vec3::AXES.map(|own| -own));
        let mut corners: Vec<_> =
            ways.filter_map(|way| points.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))).collect();
        corners.sort_by_key(|own| own.to_array().map(f32::to_bits));
        corners.dedup();
        let is_solid = |own: &SharedShape| own.mass_properties(1.0).mass() > 1e-4 * size.length().powi(3);
        let thickened = || {
            let nudges =
                [Vec3::ONE, Vec3::new(1.0, -1.0, -1.0), Vec3::new(-1.0, 1.0, -1.0), Vec3::new(-1.0, -1.0, 1.0)];
            SharedShape::convex_hull(
                &corners
                    .iter()
                    .flat_map(|own| nudges.map(|nudge| own + nudge * THINNEST * size.length()))
                    .collect::<Vec<_>>(),
            )
        };
        let plain = (corners.len() >= 4).then(|| SharedShape::convex_hull(&corners)).flatten();
        plain.filter(is_solid).or_else(thickened).map(|shape| Self { shape })
    }

    /// The very triangles, for asking what touches them. A body must have a hull. `None` if there are none.
    pub fn of_triangles(triangles: impl IntoIterator<Item = Triangle>) -> Option<Self> {
        let flags = TriMeshFlags::ORIENTED | TriMeshFlags::MERGE_DUPLICATE_VERTICES;
        mesh(triangles, flags).map(|shape| Self { shape })
    }

    /// The box around it, in its own space.
    pub fn bounds(&self) -> Bounds {
        let own = self.shape.compute_local_aabb();
        Bounds { min: own.mins, max: own.maxs }
    }

    /// The metres from a point to the shape when that stands at `place`. It is 0 within it.
    pub fn distance(&self, place: Affine3A, point: Vec3) -> f32 {
        self.shape.distance_to_point(&pose_of(place), point, true)
    }
}

pub(super) fn mesh(triangles: impl IntoIterator<Item = Triangle>, flags: TriMeshFlags) -> Option<SharedShape> {
    let corners: Vec<_> = triangles.into_iter().flatten().collect();
    let indices = (0..corners.len() as u32 / 3).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect();
    SharedShape::trimesh_with_flags(corners, indices, flags).ok()
}

pub(super) fn pose_of(place: Affine3A) -> Pose {
    Pose::from_parts(place.translation.into(), Quat::from_mat3a(&place.matrix3).normalize())
}

/// Colliders get theirs anew in each step, so those are not on the heap.
pub(super) enum Form {
    Shared(SharedShape),
    Capsule(Capsule),
    Cuboid(Cuboid),
}

impl Form {
    fn get(&self) -> &dyn Shape {
        match self {
            Self::Shared(own) => &**own,
            Self::Capsule(own) => own,
            Self::Cuboid(own) => own,
        }
    }

    pub fn shared(&self) -> SharedShape {
        SharedShape(self.get().clone_dyn().into())
    }
}

/// A shape in motion.
pub(super) struct Mover {
    pub shape: Form,
    pub pose: Pose,
    pub velocity: Vec3,
    pub spin: Vec3,
}

impl Mover {
    pub fn of(own: &Collider) -> Option<Self> {
        let (half, radius) = (own.half_size.abs(), own.radius.max(0.0));
        let is_finite =
            (own.center + half + radius + own.velocity + own.spin).is_finite() && own.rotation.normalize().is_finite();
        let shape = match half {
            _ if !is_finite => return None,
            Vec3 { x: 0.0, y, z: 0.0 } => Form::Capsule(Capsule::new_y(y, radius.max(1e-3))),
            _ => Form::Cuboid(Cuboid::new(half + radius)),
        };
        Some(Self {
            shape,
            pose: Pose::from_parts(own.center, own.rotation.normalize()),
            velocity: own.velocity,
            spin: own.spin,
        })
    }

    /// With where it can get to in a step.
    pub fn bounds(&self) -> Bounds {
        let own = self.shape.get().compute_aabb(&self.pose);
        let bounds = Bounds { min: own.mins, max: own.maxs };
        bounds.grown((self.velocity.length() + self.spin.length() * bounds.size().length() / 2.0) * 2.0 * STEP + 0.02)
    }

    /// Where it meets another within a step, and its velocity there as that one sees it.
    pub fn meets(&self, still: &Self) -> Option<[Vec3; 2]> {
        let reach = self.velocity.distance(still.velocity) * STEP + 0.01;
        let point = query::contact(&self.pose, self.shape.get(), &still.pose, still.shape.get(), reach).ok()??.point2;
        Some([point, self.velocity - still.velocity + self.spin.cross(point - self.pose.translation)])
    }
}
