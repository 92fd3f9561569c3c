//! Convex polygons, and the planes that trim them.

use glam::{Vec2, Vec3, Vec4};

use crate::{Bounds, Vertex};

/// How far a cut's edge leans toward the cut, and how much paler it is, once broken.
const WORN: f32 = 0.16;
const CHIPPED: f32 = 0.06;

#[derive(Clone, Copy)]
pub struct Plane {
    pub normal: Vec3,
    pub offset: f32,
}

impl Plane {
    /// Half way from one seed to another, facing the second.
    fn between(seed: Vec3, other: Vec3) -> Self {
        let normal = (other - seed).normalize();
        Self { normal, offset: normal.dot(seed.midpoint(other)) }
    }

    pub fn height(self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.offset
    }
}

/// A vertex as it is while the model looks whole, with the normal and the colour that it has once broken.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub whole: Vertex,
    pub normal: Vec3,
    pub color: Vec4,
}

impl From<Vertex> for Corner {
    fn from(whole: Vertex) -> Self {
        Self { whole, normal: whole.normal, color: whole.color }
    }
}

impl Corner {
    pub fn at(position: Vec3) -> Self {
        Vertex::new(position, Vec3::Y, Vec2::ZERO).into()
    }

    pub fn toward(&self, other: &Self, share: f32) -> Self {
        let (a, b) = (self.whole, other.whole);
        let whole = Vertex {
            position: a.position.lerp(b.position, share),
            normal: a.normal.lerp(b.normal, share),
            tangent: a.tangent.lerp(b.tangent, share).with_w(a.tangent.w),
            uvs: [0, 1].map(|set| a.uvs[set].lerp(b.uvs[set], share)),
            color: a.color.lerp(b.color, share),
            ..a
        };
        Self { whole, normal: self.normal.lerp(other.normal, share), color: self.color.lerp(other.color, share) }
    }
}

#[derive(Clone, Debug)]
pub struct Polygon {
    pub material: usize,
    pub corners: Vec<Corner>,
}

impl Polygon {
    pub fn places(&self) -> impl Iterator<Item = Vec3> + Clone {
        self.corners.iter().map(|own| own.whole.position)
    }

    pub fn middle(&self) -> Vec3 {
        self.places().sum::<Vec3>() / self.corners.len() as f32
    }

    /// Twice its area, along its normal.
    pub fn facing(&self) -> Vec3 {
        let arms = self.places().map(|own| own - self.corners[0].whole.position);
        arms.clone().zip(arms.skip(1)).map(|(a, b)| a.cross(b)).sum()
    }

    pub fn area(&self) -> f32 {
        self.facing().length() / 2.0
    }

    /// What of it lies behind all the planes.
    pub fn within(&self, planes: &[Plane]) -> Option<Self> {
        if planes.iter().any(|plane| self.places().all(|own| plane.height(own) > 0.0)) {
            return None;
        }
        let trimmed = Self { corners: planes.iter().fold(self.corners.clone(), behind), material: self.material };
        (trimmed.corners.len() >= 3 && trimmed.area() > 0.0).then_some(trimmed)
    }
}

fn behind(corners: Vec<Corner>, plane: &Plane) -> Vec<Corner> {
    let height = |own: &Corner| plane.height(own.whole.position);
    if corners.iter().all(|own| height(own) <= 0.0) {
        return corners;
    }
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let kept = edges.flat_map(|(start, end)| {
        // Always from the inner end, so that the two polygons along an edge find the very same point.
        let [inner, outer] = if height(start) <= 0.0 { [start, end] } else { [end, start] };
        let crossing = (height(inner) <= 0.0 && height(outer) > 0.0).then(|| {
            let own = inner.toward(outer, height(inner) / (height(inner) - height(outer)));
            let paler = own.whole.color.lerp(Vec4::ONE.with_w(own.color.w), CHIPPED);
            Corner { normal: own.normal + plane.normal * WORN, color: own.color.max(paler), ..own }
        });
        (height(start) <= 0.0).then_some(*start).into_iter().chain(crossing)
    });
    kept.collect()
}

/// The faces of a seed's Voronoi cell that reach into a box, the nearest first.
pub fn cell(seed: Vec3, seeds: &[Vec3], bounds: Bounds) -> Vec<(Plane, Polygon)> {
    let mut planes: Vec<_> = seeds.iter().filter(|&&own| own != seed).map(|&own| Plane::between(seed, own)).collect();
    planes.sort_by(|a, b| b.height(seed).total_cmp(&a.height(seed)));
    let (reach, roomy) = (bounds.size().length(), bounds.grown(0.01 * bounds.size().length()));
    let sides = Vec3::AXES.into_iter().flat_map(|axis| {
        [Plane { normal: axis, offset: axis.dot(roomy.max) }, Plane { normal: -axis, offset: -axis.dot(roomy.min) }]
    });
    let face = |(index, plane): (usize, &Plane)| {
        let (middle, (u, v)) =
            (bounds.center() - plane.normal * plane.height(bounds.center()), plane.normal.any_orthonormal_pair());
        let square =
            Polygon { material: 0, corners: [u, v, -u, -v].map(|own| Corner::at(middle + own * reach)).into() };
        let others: Vec<_> = planes[..index].iter().chain(&planes[index + 1..]).copied().chain(sides.clone()).collect();
        Some((*plane, square.within(&others)?))
    };
    planes.iter().enumerate().filter_map(face).collect()
}
