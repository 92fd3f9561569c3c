use diptych_assets::setting::{self, MAX_DISTANCE, SettingError};
use diptych_assets::terrain::Terrain;
use diptych_assets::{Bounds, HeightField, Model, Primitive, Topology};
use glam::{Affine3A, Quat, Vec3};
use rapier3d::parry::math::Pose;
use rapier3d::parry::shape::SharedShape;

use crate::aabb::Aabb;
use crate::situation::lengths;

/// Of a terrain, in one shape.
const MOST_CELLS: u64 = 1 << 21;

/// Where a shape is, and how it is turned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Placement {
    pub position: Vec3,
    pub rotation: Quat,
}

impl From<Vec3> for Placement {
    fn from(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY }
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
    /// About its middle.
    pub fn sphere(radius: f32) -> Result<Self, SettingError> {
        lengths("radius", [radius]).map(|()| Self(Shape(SharedShape::ball(radius))))
    }

    /// Along y, with `length` between the middles of its ends.
    pub fn capsule(length: f32, radius: f32) -> Result<Self, SettingError> {
        lengths("length", [length]).and(lengths("radius", [radius]))?;
        Ok(Self(Shape(SharedShape::capsule_y(length / 2.0, radius))))
    }

    /// Along y.
    pub fn cylinder(length: f32, radius: f32) -> Result<Self, SettingError> {
        lengths("length", [length]).and(lengths("radius", [radius]))?;
        Ok(Self(Shape(SharedShape::cylinder(length / 2.0, radius))))
    }

    /// A box about its middle.
    pub fn cuboid(size: Vec3) -> Result<Self, SettingError> {
        lengths("size", size.to_array())
            .map(|()| Self(Shape(SharedShape::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0))))
    }

    /// The least convex solid that holds some points.
    pub fn hull(points: &[Vec3]) -> Result<Self, SettingError> {
        points.iter().try_for_each(|&point| setting::point("points", point))?;
        let hull = (points.len() >= 4).then(|| SharedShape::convex_hull(points)).flatten();
        let solid = hull.filter(|own| own.mass_properties(1.0).mass() > 0.0);
        solid.map(|own| Self(Shape(own))).ok_or_else(|| SettingError::new("points", "enclose no volume"))
    }
}

impl Shape {
    /// Triangles, which may be concave or open. They have no inside, and are met from either side.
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
    pub fn of_model(model: &Model, scale: Vec3) -> Result<Self, SettingError> {
        let mut nodes = Vec::new();
        model.place_nodes(&model.rest_pose(), Affine3A::from_scale(scale), &mut nodes);
        let porous =
            model.nodes.iter().map(|own| own.porous || own.tags.iter().any(|tag| tag.eq_ignore_ascii_case("porous")));
        let porous = model.with_descendants(porous.collect());
        let solid = model.parts().filter(|own| own.skin.is_none() && !porous[own.node]);
        Self::mesh(solid.flat_map(|own| triangles(own.primitive, nodes[own.node] * own.instance)))
    }

    /// Ground.
    pub fn of_heights(heights: &HeightField) -> Result<Self, SettingError> {
        Self::mesh(triangles(&heights.mesh(), Affine3A::IDENTITY))
    }

    /// The very triangles that a terrain has over or under a box, less its holes.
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
