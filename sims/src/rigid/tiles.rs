//! Hands the scenery to rapier in cubes, as bodies come near them.

use std::collections::BTreeMap;
use std::sync::Arc;

use diptych_assets::{Bounds, Scratch};
use glam::{IVec3, Vec3};
use rapier3d::parry::query::{Ray, RayCast};
use rapier3d::prelude::{ColliderBuilder, ColliderHandle, PhysicsWorld, TriMeshFlags};

use super::FRICTION;
use crate::geometry::Solid;

const SIDE: f32 = 8.0;
/// The most cubes along each axis that one body is given.
const WIDEST: i32 = 8;
/// Past so many cubes some are evicted: a batch at a time, so that few steps have to look for them.
const MOST_CUBES: usize = 4096;
const BATCH: usize = 256;

/// A solid's surface, by its address, and its place.
type Identity = (usize, [u32; 12]);

#[derive(Default)]
struct Cube {
    /// Whether it has met all the solids.
    is_whole: bool,
    /// The part in it of each that it has met.
    parts: BTreeMap<Identity, Option<ColliderHandle>>,
    /// The step at which it was last asked for.
    furnished: u64,
}

#[derive(Default)]
pub struct Tiles {
    /// The least height of the scenery, or 0.
    pub bottom: f32,
    /// Parts that are no longer wanted, for the owner to remove.
    pub dropped: Vec<ColliderHandle>,
    solids: BTreeMap<Identity, Solid>,
    cubes: BTreeMap<[i32; 3], Cube>,
    steps: u64,
    /// How many over the limit are borne, after an eviction that found too few to take.
    excess: usize,
}

fn cube_at(point: Vec3) -> IVec3 {
    (point / SIDE + 0.5).floor().as_ivec3()
}

fn bounds_of(cube: [i32; 3]) -> Bounds {
    Bounds::centered(IVec3::from(cube).as_vec3() * SIDE, Vec3::splat(SIDE))
}

impl Tiles {
    pub fn set(&mut self, scenery: impl IntoIterator<Item = Solid>) {
        let identity =
            |own: &Solid| (Arc::as_ptr(&own.surface).addr(), own.transform.to_cols_array().map(f32::to_bits));
        self.solids = scenery.into_iter().map(|own| (identity(&own), own)).collect();
        self.bottom = self.solids.values().map(|own| own.bounds().min.y).fold(0.0, f32::min);
        for Cube { is_whole, parts, .. } in self.cubes.values_mut() {
            let gone = parts.extract_if(.., |own, _| !self.solids.contains_key(own));
            self.dropped.extend(gone.filter_map(|own| own.1));
            *is_whole = false;
        }
    }

    pub fn furnish(&mut self, physics: &mut PhysicsWorld, bounds: Bounds) {
        let first = cube_at(bounds.min);
        let last = cube_at(bounds.max).min(first.saturating_add(IVec3::splat(WIDEST)));
        for at in (first.x..=last.x)
            .flat_map(|x| (first.y..=last.y).flat_map(move |y| (first.z..=last.z).map(move |z| [x, y, z])))
        {
            let Cube { is_whole, parts, furnished } = self.cubes.entry(at).or_default();
            *furnished = self.steps;
            if std::mem::replace(is_whole, true) {
                continue;
            }
            let cube = bounds_of(at);
            for (&identity, solid) in self.solids.iter().filter(|own| own.1.bounds().overlap(&cube).is_some()) {
                parts.entry(identity).or_insert_with(|| {
                    let mesh = super::shape::mesh(solid.triangles_near(cube), TriMeshFlags::FIX_INTERNAL_EDGES)?;
                    Some(physics.insert_collider(ColliderBuilder::new(mesh).friction(FRICTION), None))
                });
            }
        }
    }

    pub fn is_crowded(&self) -> bool {
        self.cubes.len() > MOST_CUBES + self.excess
    }

    /// Drops the cubes that were asked for longest ago, but none within a cube's side of a body, or asked for in this step.
    pub fn evict(&mut self, bodies: &[Bounds]) {
        let mut oldest: Scratch<_> = self.cubes.iter().map(|(&at, own)| (own.furnished, at)).collect();
        oldest.sort_unstable();
        let is_idle = |&&(furnished, at): &&(u64, [i32; 3])| {
            let around = bounds_of(at).grown(SIDE);
            furnished < self.steps && bodies.iter().all(|own| own.overlap(&around).is_none())
        };
        for (_, at) in oldest.iter().filter(is_idle).take((oldest.len() + BATCH).saturating_sub(MOST_CUBES)) {
            let parts = self.cubes.remove(at).into_iter().flat_map(|own| own.parts.into_values().flatten());
            self.dropped.extend(parts);
        }
        self.excess = (self.cubes.len() + BATCH).saturating_sub(MOST_CUBES);
    }

    pub fn count_step(&mut self) {
        self.steps += 1;
    }

    /// The normal of a triangle whose front a short segment goes through.
    pub fn entered(&self, physics: &PhysicsWorld, start: Vec3, way: Vec3) -> Option<Vec3> {
        let parts =
            self.cubes.get(&cube_at(start + way).to_array()).filter(|_| way != Vec3::ZERO)?.parts.values().flatten();
        parts.filter_map(|&own| physics.colliders[own].shape().as_trimesh()).find_map(|mesh| {
            let met = mesh.cast_local_ray_and_get_normal(&Ray::new(start, way), 1.0, true)?;
            (!mesh.is_backface(met.feature)).then_some(met.normal)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn past_the_limit_the_oldest_cubes_go_unless_a_body_is_near() {
        let (mut tiles, mut physics) = (Tiles::default(), PhysicsWorld::default());
        let place = |index: usize| Bounds::around([Vec3::X * SIDE * index as f32]);
        for index in 0..=MOST_CUBES {
            assert!(!tiles.is_crowded());
            tiles.count_step();
            tiles.furnish(&mut physics, place(index));
        }
        assert!(tiles.is_crowded());
        tiles.evict(&[place(0)]);
        assert_eq!(tiles.cubes.len(), MOST_CUBES - BATCH);
        let kept = [0, 1, 2, MOST_CUBES as i32].map(|x| tiles.cubes.contains_key(&[x, 0, 0]));
        assert_eq!(kept, [true, true, false, true]);
    }
}
