//! Surfaces swept along curves: locks of hair, belts, cords and bands.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

use super::{Clay, Surface, graph};
use crate::Vertex;

impl Surface {
    /// Quads between points by column and row, facing where columns run right and rows down. Its texture coordinates
    /// are lengths along them.
    pub fn grid(columns: usize, rows: usize, point: impl Fn(usize, usize) -> Vec3) -> Self {
        let (mut vertices, stride) = (Vec::<Vertex>::new(), columns + 1);
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
            let position = point(column, row);
            let v = if row == 0 {
                0.0
            } else {
                let above = &vertices[vertices.len() - stride];
                above.uvs[0].y + above.position.distance(position)
            };
            vertices.push(Vertex::new(position, Vec3::Y, vec2(0.0, v)));
        }
        let (middle, mut u) = (rows / 2 * stride, 0.0);
        for column in 1..=columns {
            u += vertices[middle + column].position.distance(vertices[middle + column - 1].position);
            vertices.iter_mut().skip(column).step_by(stride).for_each(|vertex| vertex.uvs[0].x = u);
        }
        let firsts = (0..rows).flat_map(|row| (0..columns).map(move |column| row * stride + column));
        let triangles = firsts.flat_map(|a| [[a, a + stride, a + 1], [a + 1, a + stride, a + stride + 1]]);
        let has_area = |corners: &[usize; 3]| {
            let [a, b, c] = corners.map(|index| vertices[index].position);
            (b - a).cross(c - a).length() > 1e-5
        };
        let triangles = triangles.filter(has_area).map(|corners| corners.map(|index| index as u32)).collect();
        Self::gathered(&vertices, triangles).smoothed()
    }
}

/// The point `t` of the way along a Catmull-Rom curve.
pub fn spline(points: &[Vec3], t: f32) -> Vec3 {
    let along = t.clamp(0.0, 1.0) * (points.len() - 1) as f32;
    let index = (along as usize).min(points.len() - 2);
    let (b, c, t) = (points[index], points[index + 1], along - index as f32);
    let a = if index == 0 { 2.0 * b - c } else { points[index - 1] };
    let d = points.get(index + 2).copied().unwrap_or(2.0 * c - b);
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}

/// The cross-section of something long.
#[derive(Clone, Copy)]
pub struct Strand<'a> {
    /// Half its width and half its thickness.
    pub size: [f32; 2],
    /// Multiplies that, by the share of its length.
    pub taper: &'a [[f32; 2]],
    pub sides: usize,
    pub rows: usize,
}

impl Strand<'_> {
    /// Swept through points, starting with its flat side toward `face`.
    pub fn along(&self, path: &[Vec3], mut face: Vec3) -> Surface {
        let rings: Vec<_> = (0..=self.rows)
            .map(|row| {
                let t = row as f32 / self.rows as f32;
                let ahead = (spline(path, t + 0.01) - spline(path, t - 0.01)).normalize();
                face = face.reject_from_normalized(ahead).normalize();
                let size = Vec2::from(self.size) * graph(self.taper, t);
                (spline(path, t), face.cross(ahead) * size.x, face * size.y)
            })
            .collect();
        Surface::grid(self.sides, self.rows, |column, row| {
            let ((center, across, out), (sin, cos)) = (rings[row], (TAU * column as f32 / self.sides as f32).sin_cos());
            center + across * cos - out * sin
        })
    }

    /// The same with its end closed, as a strap's is.
    pub fn strap(&self, path: &[Vec3], face: Vec3) -> Surface {
        let (open, end) = (self.along(path, face), path[path.len() - 1]);
        let cap = open.rim(|vertex| (vertex.position.distance(end) < 2.0 * self.size[0]).then_some(end));
        open.and(cap)
    }
}

/// A band that hugs clay around a frame's y axis. Its profile is `[y, height above the clay]`, from the top down.
pub fn hoop(clay: &Clay, frame: Affine3A, sides: usize, profile: &[[f32; 2]]) -> Surface {
    Surface::grid(sides, profile.len() - 1, |column, row| {
        let ([y, height], (sin, cos)) = (profile[row], (TAU * (column % sides) as f32 / sides as f32).sin_cos());
        let outward = frame.transform_vector3(vec3(-sin, 0.0, -cos)).normalize();
        clay.exit(frame.transform_point3(Vec3::Y * y), outward) + outward * height
    })
}
