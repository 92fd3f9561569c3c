use diptych_assets::setting::{self, MAX_DISTANCE, SettingError};
use diptych_assets::terrain::Terrain;
use diptych_assets::{Bounds, HeightField, Model, Primitive, Topology, Transform};
use glam::{Affine3A, Quat, Vec3};
use rapier3d::parry::math::Pose;
use rapier3d::parry::shape::SharedShape;

use crate::aabb::Aabb;
use crate::situation::lengths;

/// Of a terrain, in one shape.
const MOST_CELLS: u64 = 1 << 21;

/// Where a shape is, and how it is turned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    /// Where its origin is, in metres: within 1,000 km along each axis.
    pub position: Vec3,
    /// How it is turned, as a unit quaternion.
    pub rotation: Quat,
}

impl From<Vec3> for Placement {
    fn from(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY }
    }
}

/// Its scale is left out: that belongs to the shape.
impl From<Transform> for Placement {
    fn from(transform: Transform) -> Self {
        Self { position: transform.translation, rotation: transform.rotation }
    }
}

impl Placement {
    pub(super) fn pose(self) -> Result<Pose, SettingError> {
        if self.position.abs().cmple(Vec3::splat(MAX_DISTANCE)).all() && self.rotation.is_normalized() {
            return Ok(Pose::from_parts(self.position, self.rotation));
        }
        setting::point("position", self.position).and(Err(SettingError::new("rotation", "is not a unit quaternion")))
    }
}

/// What a collider is. Clones share their memory.
#[derive(Clone, Debug)]
pub struct Shape(pub(super) SharedShape);

/// A shape that queries can be made with too. Make it once and keep it: making one allocates.
#[derive(Clone, Debug)]
pub struct Convex(pub(super) Shape);

impl From<Convex> for Shape {
    fn from(own: Convex) -> Self {
        own.0
    }
}

impl Convex {
    /// A sphere about its middle, of a radius in metres.
    ///
    /// # Errors
    /// Names `radius` unless it is from 1 mm to 1,000 km.
    pub fn sphere(radius: f32) -> Result<Self, SettingError> {
        lengths("radius", [radius]).map(|()| Self(Shape(SharedShape::ball(radius))))
    }

    /// A capsule along y, with `length` between the middles of its ends. Both numbers are in metres.
    ///
    /// # Errors
    /// Names `length` or `radius` unless it is from 1 mm to 1,000 km.
    pub fn capsule(length: f32, radius: f32) -> Result<Self, SettingError> {
        lengths("length", [length]).and(lengths("radius", [radius]))?;
        Ok(Self(Shape(SharedShape::capsule_y(length / 2.0, radius))))
    }

    /// A cylinder along y, about its middle. Both numbers are in metres.
    ///
    /// # Errors
    /// Names `length` or `radius` unless it is from 1 mm to 1,000 km.
    pub fn cylinder(length: f32, radius: f32) -> Result<Self, SettingError> {
        lengths("length", [length]).and(lengths("radius", [radius]))?;
        Ok(Self(Shape(SharedShape::cylinder(length / 2.0, radius))))
    }

    /// A box about its middle, of a whole size in metres.
    ///
    /// # Errors
    /// Names `size` unless each side is from 1 mm to 1,000 km.
    pub fn cuboid(size: Vec3) -> Result<Self, SettingError> {
        lengths("size", size.to_array())
            .map(|()| Self(Shape(SharedShape::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0))))
    }

    /// The least convex solid that holds some points, which are in metres.
    ///
    /// # Errors
    /// Names `points` if they enclose no volume, or one is not finite or past 1,000 km.
    pub fn hull(points: &[Vec3]) -> Result<Self, SettingError> {
        points.iter().try_for_each(|&point| setting::point("points", point))?;
        let hull = (points.len() >= 4).then(|| SharedShape::convex_hull(points)).flatten();
        let solid = hull.filter(|own| own.mass_properties(1.0).mass() > 0.0);
        solid.map(|own| Self(Shape(own))).ok_or_else(|| SettingError::new("points", "enclose no volume"))
    }
}

impl Shape {
    /// Triangles in metres, which may be concave or open. They have no inside, and are met from either side.
    ///
    /// # Errors
    /// Names `triangles` if none has any area, or a corner is not finite or past 1,000 km.
    pub fn mesh(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Result<Self, SettingError> {
        let corners: Vec<_> =
            triangles.into_iter().filter(|&[a, b, c]| (b - a).cross(c - a) != Vec3::ZERO).flatten().collect();
        corners.iter().try_for_each(|&point| setting::point("triangles", point))?;
        let indices = (0..corners.len() as u32 / 3).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
        SharedShape::trimesh(corners, indices)
            .map(Self)
            .map_err(|_| SettingError::new("triangles", "has none with any area"))
    }

    /// A model's triangles at rest, at some scale, less its skinned and its porous nodes.
    ///
    /// # Errors
    /// Names `triangles` if none with any area is left, or a corner is not finite or past 1,000 km.
    pub fn of_model(model: &Model, scale: Vec3) -> Result<Self, SettingError> {
        let mut nodes = Vec::new();
        model.place_nodes(&model.rest_pose(), Affine3A::from_scale(scale), &mut nodes);
        let porous =
            model.nodes.iter().map(|own| own.porous || own.tags.iter().any(|tag| tag.eq_ignore_ascii_case("porous")));
        let porous = model.with_descendants(porous.collect());
        let solid = model.parts().filter(|own| own.skin.is_none() && !porous[own.node]);
        Self::mesh(solid.flat_map(|own| triangles(own.primitive, nodes[own.node] * own.instance)))
    }

    /// The ground of a height field, less its holes.
    ///
    /// # Errors
    /// Names `triangles` if it has no ground, or a corner is not finite or past 1,000 km.
    pub fn of_heights(heights: &HeightField) -> Result<Self, SettingError> {
        Self::mesh(triangles(&heights.mesh(), Affine3A::IDENTITY))
    }

    /// The very triangles that a terrain has over or under a box, less its holes.
    ///
    /// # Errors
    /// Names `within` if it takes in over 2²¹ of the terrain's cells, or `triangles` if there is no ground there.
    pub fn of_terrain(terrain: &Terrain, within: Bounds) -> Result<Self, SettingError> {
        let shared = terrain
            .land()
            .bounds
            .overlap(&Bounds { min: within.min.with_y(f32::MIN), max: within.max.with_y(f32::MAX) });
        let cells = shared
            .map_or(0.0, |own| own.size().x * own.size().z / terrain.land().heights.lattice()[1].element_product());
        setting::at_most("within", cells as u64, MOST_CELLS).and_then(|()| Self::mesh(terrain.triangles_near(within)))
    }

    pub(super) fn bounds(&self, pose: &Pose) -> Aabb {
        let own = self.0.compute_aabb(pose);
        Aabb { min: own.mins.into(), max: own.maxs.into() }
    }
}

fn triangles(primitive: &Primitive, by: Affine3A) -> impl Iterator<Item = [Vec3; 3]> {
    let all = primitive.indices.as_chunks().0.iter().filter(|_| primitive.topology == Topology::Triangles);
    all.map(move |corners| corners.map(|index| by.transform_point3(primitive.vertices[index as usize].position)))
}
