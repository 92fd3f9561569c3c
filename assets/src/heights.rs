//! Ground as a height for each point of a level lattice.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use crate::{Bounds, Field, Primitive, Vertex};

/// Heights at the points of a lattice over x and z. A point can be a hole, with no ground. Heights, places and sizes
/// are in metres.
#[derive(Clone, Debug, PartialEq)]
pub struct HeightField {
    corner: Vec2,
    spacing: Vec2,
    points: UVec2,
    /// With x running fastest. A hole is negative infinity.
    heights: Vec<f32>,
}

fn spacing(size: Vec2, points: UVec2) -> Vec2 {
    size.max(Vec2::splat(1e-6)) / (points - 1).as_vec2()
}

impl HeightField {
    /// A lattice of at least two points a side, from a least corner over a size. What is not finite is a hole.
    pub fn from_fn(corner: Vec2, size: Vec2, points: UVec2, height: impl Fn(Vec2) -> Option<f32> + Sync) -> Self {
        let points = points.max(UVec2::splat(2));
        let spacing = spacing(size, points);
        let heights = (0..points.element_product()).into_par_iter().with_min_len(1024).map(|index| {
            let own = height(corner + UVec2::new(index % points.x, index / points.x).as_vec2() * spacing);
            own.filter(|own| own.is_finite()).unwrap_or(f32::NEG_INFINITY)
        });
        Self { corner, spacing, points, heights: heights.collect() }
    }

    /// The first channel of a picture, with its top toward -z, stretched over a box: 0 is the floor and 1 the ceiling. It is
    /// resampled if a side has more than `most` pixels.
    ///
    /// # Errors
    /// If the field is not [a picture](Field::as_picture).
    pub fn from_map(map: &Field, bounds: Bounds, most: u32) -> Result<Self, String> {
        let [rows, columns, _] = map.as_picture()?;
        let (corner, size) = (bounds.min.xz(), bounds.size());
        let points = UVec2::new(columns as u32, rows as u32).min(UVec2::splat(most));
        let height = |at: Vec2| Some(bounds.min.y + size.y * map.sample(((at - corner) / size.xz()).into(), 0));
        Ok(Self::from_fn(corner, size.xz(), points, height))
    }

    /// The highest of some triangles over each point, with `most` points along the longer side. `None` if there are none.
    pub fn from_triangles(triangles: &[[Vec3; 3]], most: u32) -> Option<Self> {
        let bounds = Some(Bounds::around(triangles.as_flattened().iter().copied())).filter(|own| !own.is_empty())?;
        let size = bounds.size().xz();
        let points = (size / size.max_element() * most as f32).ceil().as_uvec2();
        Some(Self::under(Bounds { max: bounds.max + Vec3::Y, ..bounds }, points, triangles.iter().copied()))
    }

    /// The highest of some triangles over each point of a lattice across a box, leaving out what lies above the box.
    pub fn under(bounds: Bounds, points: UVec2, triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let mut field = Self::from_fn(Vec2::ZERO, Vec2::ONE, points, |_| None);
        field.lay_under(bounds, triangles);
        field
    }

    /// Makes it what [`under`](Self::under) would, with the points that it has.
    pub fn lay_under(&mut self, bounds: Bounds, triangles: impl IntoIterator<Item = [Vec3; 3]>) {
        (self.corner, self.spacing) = (bounds.min.xz(), spacing(bounds.size().xz(), self.points));
        self.heights.fill(f32::NEG_INFINITY);
        triangles.into_iter().for_each(|own| self.raise(own, bounds.max.y));
    }

    fn raise(&mut self, triangle: [Vec3; 3], ceiling: f32) {
        let [a, b, c] = triangle.map(|own| (own.xz() - self.corner) / self.spacing);
        let (first, end) = (a.min(b).min(c).as_uvec2(), (a.max(b).max(c) + 1.001).as_uvec2().min(self.points));
        let area = (b - a).perp_dot(c - a);
        for point in (first.y..end.y).flat_map(|z| (first.x..end.x).map(move |x| UVec2::new(x, z))) {
            let [a, b, c] = [a, b, c].map(|own| own - point.as_vec2());
            let shares = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area;
            // A little over, so that no point falls between two triangles.
            let height = shares.dot(triangle.map(|own| own.y).into());
            if height <= ceiling && shares.min_element() >= -1e-4 {
                let own = &mut self.heights[(point.y * self.points.x + point.x) as usize];
                *own = own.max(height);
            }
        }
    }

    /// Its points along x and z.
    pub fn points(&self) -> UVec2 {
        self.points
    }

    /// Its least corner, and the step from one point to the next, in metres along x and z.
    pub fn lattice(&self) -> [Vec2; 2] {
        [self.corner, self.spacing]
    }

    /// The height of each point in metres, with x running fastest. A hole is negative infinity.
    pub fn values(&self) -> &[f32] {
        &self.heights
    }

    /// The cell that a place lies in, and how far across it from 0 to 1, unless the place is outside.
    pub fn cell_at(&self, place: Vec2) -> Option<(UVec2, Vec2)> {
        let (at, last) = ((place - self.corner) / self.spacing, self.points - 1);
        let first = at.as_uvec2().min(last - 1);
        (at.cmpge(Vec2::ZERO).all() && at.cmple(last.as_vec2()).all()).then(|| (first, at - first.as_vec2()))
    }

    /// The two triangles that its [`mesh`](Self::mesh) has in a cell.
    pub fn triangles(&self, cell: UVec2) -> Option<[[Vec3; 3]; 2]> {
        let (near, far) = (self.point(cell)?, self.point(cell + 1)?);
        Some([[near, self.point(cell + UVec2::Y)?, far], [near, far, self.point(cell + UVec2::X)?]])
    }

    /// The height in metres and the normal of its [`mesh`](Self::mesh) at a place.
    pub fn surface(&self, place: Vec2) -> Option<(f32, Vec3)> {
        let (cell, share) = self.cell_at(place)?;
        let [a, b, c] = self.triangles(cell)?[usize::from(share.x > share.y)];
        let rise = if share.x > share.y { Vec2::new(c.y - a.y, b.y - c.y) } else { Vec2::new(c.y - b.y, b.y - a.y) };
        let slope = rise / self.spacing;
        Some((a.y + rise.dot(share), Vec3::new(-slope.x, 1.0, -slope.y).normalize()))
    }

    /// The ground at one of its points, unless that is a hole or outside.
    pub fn point(&self, point: UVec2) -> Option<Vec3> {
        let height =
            *point.cmplt(self.points).all().then(|| &self.heights[(point.y * self.points.x + point.x) as usize])?;
        let place = self.corner + point.as_vec2() * self.spacing;
        height.is_finite().then_some(Vec3::new(place.x, height, place.y))
    }

    /// All of its ground, with x running fastest.
    pub fn ground(&self) -> impl Iterator<Item = Vec3> {
        (0..self.points.y).flat_map(move |z| (0..self.points.x).filter_map(move |x| self.point(UVec2::new(x, z))))
    }

    /// The height in metres between its points, unless that is beside a hole or outside.
    pub fn height(&self, place: Vec2) -> Option<f32> {
        let (first, share) = self.cell_at(place)?;
        let row = |row: UVec2| Some(self.point(row)?.lerp(self.point(row + UVec2::X)?, share.x));
        Some(row(first)?.lerp(row(first + UVec2::Y)?, share.y).y)
    }

    /// Two triangles for each cell that touches no hole. Texture coordinates are x and z.
    pub fn mesh(&self) -> Primitive {
        let lattice = |size: UVec2| (0..size.y).flat_map(move |z| (0..size.x).map(move |x| UVec2::new(x, z)));
        let vertex = |point: UVec2| {
            let own = self.point(point).unwrap_or(self.corner.extend(0.0).xzy());
            let [east, south] = UVec2::AXES.map(|axis| {
                self.point(point + axis).unwrap_or(own) - self.point(point.saturating_sub(axis)).unwrap_or(own)
            });
            let tangent = east.normalize_or(Vec3::X).extend(1.0);
            Vertex { tangent, ..Vertex::new(own, south.cross(east).normalize_or(Vec3::Y), own.xz()) }
        };
        let corners = [UVec2::ZERO, UVec2::Y, UVec2::ONE, UVec2::ZERO, UVec2::ONE, UVec2::X];
        let cells = lattice(self.points - 1).map(|cell| corners.map(|corner| cell + corner));
        let whole = cells.filter(|own| own.iter().all(|&point| self.point(point).is_some()));
        let indices = whole.flatten().map(|point| point.y * self.points.x + point.x).collect();
        Primitive { vertices: lattice(self.points).map(vertex).collect(), indices, ..Primitive::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_s_own_mesh_gives_it_back_with_its_holes() {
        let slope = |at: Vec2| (at.distance(Vec2::ONE) > 1.5).then_some(0.5 * at.x - 0.25 * at.y);
        let mesh = HeightField::from_fn(Vec2::splat(-8.0), Vec2::new(16.0, 12.0), UVec2::new(17, 13), slope).mesh();
        let corners = |own: &[u32; 3]| own.map(|index| mesh.vertices[index as usize].position);
        let triangles: Vec<_> = mesh.indices.as_chunks().0.iter().map(corners).collect();
        assert!(triangles.iter().all(|&[a, b, c]| (b - a).cross(c - a).y > 0.0));
        let found = HeightField::from_triangles(&triangles, 40).unwrap();
        assert!((found.height(Vec2::new(-5.3, 2.1)).unwrap() + 3.175).abs() < 1e-4);
        assert_eq!([Vec2::ONE, Vec2::new(0.0, 4.1)].map(|at| found.height(at)), [None; 2]);
    }
}
