use std::time::Duration;

use glam::{Vec3, Vec3A};
use obvhs::BvhBuildParams;
use obvhs::cwbvh::{CwBvh, builder::build_cwbvh_from_tris};
use obvhs::ray::{Ray, RayHit};
use obvhs::triangle::Triangle;

use crate::soup::Soup;

/// Triangles are taken to be this share larger, so that no ray slips between two.
const OVERLAP: f32 = 1e-5;

struct Leaf {
    corner: Vec3A,
    edges: [Vec3A; 2],
    normal: Vec3A,
    face: u32,
    has_holes: bool,
    casts_shadow: bool,
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub face: usize,
    pub distance: f32,
    pub shares: Vec3,
}

pub struct Rays {
    tree: CwBvh,
    /// In the tree's order.
    leaves: Vec<Leaf>,
}

impl Leaf {
    #[inline(always)]
    fn meet(&self, ray: &Ray, soup: &Soup) -> Option<Hit> {
        let (offset, scale) = (self.corner - ray.origin, self.normal.dot(ray.direction).recip());
        let across = ray.direction.cross(offset);
        let (u, v) = (-across.dot(self.edges[1]) * scale, across.dot(self.edges[0]) * scale);
        let (distance, shares) = (self.normal.dot(offset) * scale, Vec3::new(1.0 - u - v, u, v));
        let is_met =
            (u >= -OVERLAP) & (v >= -OVERLAP) & (shares.x >= -OVERLAP) & (distance > 0.0) & (distance < ray.tmax);
        let face = self.face as usize;
        (is_met && !(self.has_holes && soup.is_hole(&soup.faces[face], shares))).then_some(Hit {
            face,
            distance,
            shares,
        })
    }
}

impl Rays {
    /// `None` if there is nothing to meet.
    pub fn new(soup: &Soup) -> Option<Self> {
        let kept =
            Vec::from_iter((0..).zip(&soup.faces).filter(|own| own.1.area > 0.0 && !soup.finish(own.1).is_clear));
        let triangles =
            Vec::from_iter(kept.iter().map(|own| own.1.points.map(Vec3A::from)).map(|[v0, v1, v2]| Triangle {
                v0,
                v1,
                v2,
            }));
        let tree = (!kept.is_empty())
            .then(|| build_cwbvh_from_tris(&triangles, BvhBuildParams::medium_build(), &mut Duration::default()))?;
        let leaves = tree.primitive_indices.iter().map(|&index| {
            let (Triangle { v0, v1, v2 }, (face, own)) = (triangles[index as usize], kept[index as usize]);
            let has_holes = soup.finish(own).cutoff.is_some();
            Leaf {
                corner: v0,
                edges: [v1 - v0, v2 - v0],
                normal: (v1 - v0).cross(v2 - v0),
                face,
                has_holes,
                casts_shadow: own.casts_shadow,
            }
        });
        Some(Self { leaves: leaves.collect(), tree })
    }

    pub fn first_hit(&self, soup: &Soup, from: Vec3, way: Vec3) -> Option<Hit> {
        let mut first = None;
        self.tree.ray_traverse(Ray::new(from.into(), way.into(), 0.0, f32::MAX), &mut RayHit::none(), |ray, leaf| {
            self.leaves[leaf].meet(ray, soup).map_or(f32::INFINITY, |own| first.insert(own).distance)
        });
        first
    }

    /// `is_lights` leaves out what casts no shadow.
    pub fn is_clear(&self, soup: &Soup, from: Vec3, way: Vec3, distance: f32, is_lights: bool) -> bool {
        distance <= 0.0
            || self.tree.ray_traverse_miss(Ray::new(from.into(), way.into(), 0.0, distance), |ray, leaf| {
                let leaf = &self.leaves[leaf];
                leaf.meet(ray, soup)
                    .filter(|_| leaf.casts_shadow || !is_lights)
                    .map_or(f32::INFINITY, |own| own.distance)
            })
    }
}
