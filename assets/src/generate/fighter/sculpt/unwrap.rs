//! Texture coordinates for cloth, cut into flat panels as a tailor would, and the tangents that follow them.

use glam::{Affine3A, Vec2, Vec3, vec2};

use super::Surface;

impl Surface {
    /// Laid flat as a front and a back, which part at a frame's z = 0. They wrap around its y axis at about `radius`.
    pub fn in_panels(self, frame: Affine3A, radius: f32) -> Self {
        let local = frame.inverse();
        let halves = self.split(|point| local.transform_point3(point).z).into_iter().zip([-1.0, 1.0]);
        let panel = |(half, facing): (Self, f32)| {
            let guessed = half.each(|vertex| {
                let at = local.transform_point3(vertex.position);
                let around = (at.x * facing).atan2(at.z.abs() + 0.5 * radius);
                vertex.uvs[0] = vec2(1.5 * radius * around, -at.y);
            });
            guessed.relaxed()
        };
        halves.map(panel).collect()
    }

    /// Moves texture coordinates until each triangle has nearly its true size and shape.
    fn relaxed(mut self) -> Self {
        let flat = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|index| self.vertices[index as usize].position);
            let along = (b - a).normalize_or(Vec3::X);
            let shape = [Vec2::ZERO, Vec2::X * a.distance(b), vec2((c - a).dot(along), -(c - a).cross(along).length())];
            shape.map(|corner| corner - shape.iter().sum::<Vec2>() / 3.0)
        };
        let shapes: Vec<_> = self.triangles.iter().map(flat).collect();
        let mut uvs: Vec<_> = self.vertices.iter().map(|vertex| vertex.uvs[0]).collect();
        for (corners, shape) in (0..60).flat_map(|_| self.triangles.iter().zip(&shapes)) {
            let now = corners.map(|index| uvs[index as usize]);
            let middle = now.iter().sum::<Vec2>() / 3.0;
            let turn: Vec2 =
                (0..3).map(|i| vec2(shape[i].dot(now[i] - middle), shape[i].perp_dot(now[i] - middle))).sum();
            let turn = turn.normalize_or(Vec2::X);
            (0..3).for_each(|i| uvs[corners[i] as usize] = now[i].lerp(middle + turn.rotate(shape[i]), 0.7));
        }
        self.vertices.iter_mut().zip(uvs).for_each(|(vertex, uv)| vertex.uvs[0] = uv);
        self
    }

    pub fn with_tangents(mut self) -> Self {
        let mut sums = vec![[Vec3::ZERO; 2]; self.vertices.len()];
        for corners in &self.triangles {
            let [a, b, c] = corners.map(|index| &self.vertices[index as usize]);
            let ([ab, ac], [s, t]) = ([b, c].map(|to| to.position - a.position), [b, c].map(|to| to.uvs[0] - a.uvs[0]));
            let [along_u, along_v] = [ab * t.y - ac * s.y, ac * s.x - ab * t.x].map(|way| way * s.perp_dot(t).signum());
            for &index in corners {
                sums[index as usize][0] += along_u;
                sums[index as usize][1] += along_v;
            }
        }
        for (vertex, [along_u, along_v]) in self.vertices.iter_mut().zip(sums) {
            let normal = vertex.normal;
            let tangent = along_u.reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
            // Up the normal map is toward lesser v.
            vertex.tangent = tangent.extend(-normal.cross(tangent).dot(along_v).signum());
        }
        self
    }
}
