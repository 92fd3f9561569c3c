//! Hands the scenery to rapier in cubes, as bodies come near them.

use std::collections::BTreeMap;
use std::sync::Arc;

use diptych_assets::Bounds;
use glam::{IVec3, Vec3};
use rapier3d::parry::query::{Ray, RayCast};
use rapier3d::prelude::{ColliderBuilder, ColliderHandle, PhysicsWorld, TriMeshFlags};

use super::FRICTION;
use crate::geometry::Solid;

const SIDE: f32 = 8.0;
/// The most cubes along each axis that one body is given.
const WIDEST: i32 = 8;

/// A solid's surface, by its address, and its place.
type Identity = (usize, [u32; 12]);
type Parts = BTreeMap<Identity, Option<ColliderHandle>>;

#[derive(Default)]
pub struct Tiles {
    /// The least height of the scenery, or 0.
    pub bottom: f32,
    solids: BTreeMap<Identity, Solid>,
    /// For each cube, whether it has met all the solids, and the part in it of each that it has.
    cubes: BTreeMap<[i32; 3], (bool, Parts)>,
}

fn cube_at(point: Vec3) -> IVec3 {
    (point / SIDE + 0.5).floor().as_ivec3()
}

impl Tiles {
    pub fn set(&mut self, physics: &mut PhysicsWorld, scenery: impl IntoIterator<Item = Solid>) {
        let identity =
            |own: &Solid| (Arc::as_ptr(&own.surface).addr(), own.transform.to_cols_array().map(f32::to_bits));
        self.solids = scenery.into_iter().map(|own| (identity(&own), own)).collect();
        self.bottom = self.solids.values().map(|own| own.bounds().min.y).fold(0.0, f32::min);
        for (is_whole, parts) in self.cubes.values_mut() {
            let gone = parts.extract_if(.., |own, _| !self.solids.contains_key(own));
            gone.filter_map(|own| own.1).for_each(|own| _ = physics.remove_collider(own));
            *is_whole = false;
        }
    }

    pub fn furnish(&mut self, physics: &mut PhysicsWorld, bounds: Bounds) {
        let first = cube_at(bounds.min);
        let last = cube_at(bounds.max).min(first.saturating_add(IVec3::splat(WIDEST)));
        for at in (first.x..=last.x)
            .flat_map(|x| (first.y..=last.y).flat_map(move |y| (first.z..=last.z).map(move |z| [x, y, z])))
        {
            let (is_whole, parts) = self.cubes.entry(at).or_default();
            if std::mem::replace(is_whole, true) {
                continue;
            }
            let cube = Bounds::centered(IVec3::from(at).as_vec3() * SIDE, Vec3::splat(SIDE));
            for (&identity, solid) in self.solids.iter().filter(|own| own.1.bounds().overlap(&cube).is_some()) {
                parts.entry(identity).or_insert_with(|| {
                    let mesh = super::shape::mesh(solid.triangles_near(cube), TriMeshFlags::FIX_INTERNAL_EDGES)?;
                    Some(physics.insert_collider(ColliderBuilder::new(mesh).friction(FRICTION), None))
                });
            }
        }
    }

    /// The normal of a triangle whose front a short segment goes through.
    pub fn entered(&self, physics: &PhysicsWorld, start: Vec3, way: Vec3) -> Option<Vec3> {
        let parts =
            self.cubes.get(&cube_at(start + way).to_array()).filter(|_| way != Vec3::ZERO)?.1.values().flatten();
        parts.filter_map(|&own| physics.colliders[own].shape().as_trimesh()).find_map(|mesh| {
            let met = mesh.cast_local_ray_and_get_normal(&Ray::new(start, way), 1.0, true)?;
            (!mesh.is_backface(met.feature)).then_some(met.normal)
        })
    }
}
