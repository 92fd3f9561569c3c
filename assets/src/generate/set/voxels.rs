//! Which cells of space hold a surface, and what can be seen past them.

use std::f32::consts::PI;

use glam::{Quat, UVec3, Vec3, Vec3A, uvec3, vec3};

use super::stage::spread;
use crate::generate::noise::ramp;

const SIZE: UVec3 = uvec3(512, 128, 512);
const CORNER: Vec3A = Vec3A::new(-256.0, -10.1, -320.0);
/// How far occlusion reaches, in cells. It fades over the second half.
const REACH: usize = 22;
const DIRECTIONS: usize = 72;

pub struct Voxels {
    cell: f32,
    /// A word holds a cube of 4 cells a side, so that a ray stays in few of them.
    bricks: Vec<u64>,
    directions: Vec<Vec3A>,
}

/// The word and the bit of a point given in cells.
fn address(at: Vec3A) -> Option<(usize, u64)> {
    (at.cmpge(Vec3A::ZERO) & at.cmplt(SIZE.as_vec3a())).all().then(|| {
        let cell = at.as_ivec3().as_uvec3();
        let (brick, inner) = (cell >> 2u32, cell & 3);
        (
            ((brick.y * SIZE.z / 4 + brick.z) * SIZE.x / 4 + brick.x) as usize,
            1 << (inner.y * 16 + inner.z * 4 + inner.x),
        )
    })
}

impl Voxels {
    pub fn new(cell: f32, triangles: impl Iterator<Item = [Vec3; 3]>) -> Self {
        let directions = (0..DIRECTIONS).map(|index| {
            let height = 1.0 - (2 * index + 1) as f32 / DIRECTIONS as f32;
            let turn = Quat::from_rotation_y(index as f32 * PI * (3.0 - 5f32.sqrt()));
            (turn * vec3((1.0 - height * height).sqrt(), height, 0.0)).into()
        });
        let bricks = vec![0; SIZE.element_product() as usize / 64];
        let mut voxels = Self { cell, bricks, directions: directions.collect() };
        triangles.for_each(|corners| voxels.fill(corners.map(|corner| voxels.to_cells(corner))));
        voxels
    }

    fn to_cells(&self, point: Vec3) -> Vec3A {
        Vec3A::from(point) / self.cell - CORNER
    }

    fn fill(&mut self, [a, b, c]: [Vec3A; 3]) {
        if [a, b, c].into_iter().all(|corner| address(corner).is_none()) {
            return;
        }
        let samples = |length: f32| (length * 1.5) as usize + 2;
        for t in spread(0.0, 1.0, samples(a.distance(b).max(a.distance(c)))) {
            let (from, to) = (a.lerp(b, t), a.lerp(c, t));
            for (word, bit) in spread(0.0, 1.0, samples(from.distance(to))).filter_map(|t| address(from.lerp(to, t))) {
                self.bricks[word] |= bit;
            }
        }
    }

    fn is_filled(&self, at: Vec3A) -> bool {
        address(at).is_some_and(|(word, bit)| self.bricks[word] & bit != 0)
    }

    pub fn covers(&self, point: Vec3) -> bool {
        address(self.to_cells(point)).is_some()
    }

    /// Just clear of every cell that a flat surface through the point can fill.
    fn lifted(&self, point: Vec3, normal: Vec3) -> Vec3A {
        self.to_cells(point) + Vec3A::from(normal) * normal.abs().element_sum() * 1.01
    }

    /// The cosine-weighted share of directions in which nothing is near. All points use the same ones, so that
    /// neighbours agree.
    pub fn openness(&self, point: Vec3, normal: Vec3) -> f32 {
        let origin = self.lifted(point, normal);
        let (mut open, mut total) = (0.0, 0.0);
        for &direction in &self.directions {
            let weight = direction.dot(normal.into());
            if weight > 0.08 {
                let hit = (2..REACH).find(|&step| self.is_filled(origin + direction * step as f32));
                open += weight * hit.map_or(1.0, |step| ramp(REACH as f32 / 2.0, REACH as f32, step as f32));
                total += weight;
            }
        }
        open / total
    }

    /// The share of a few rays toward the sun that get out.
    pub fn sunlight(&self, point: Vec3, normal: Vec3, sun: Vec3) -> f32 {
        let (origin, (right, up)) = (self.lifted(point, normal), sun.any_orthonormal_pair());
        let rays = [right, up - right * 0.6, -up - right * 0.6].map(|aside| Vec3A::from(sun + aside * 0.05));
        let escapes = |ray: &Vec3A| !(3..70).any(|step| self.is_filled(origin + ray * step as f32));
        rays.into_iter().filter(escapes).count() as f32 / 3.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::set::shapes::circle;

    /// A disc over the origin, and a floor.
    fn parasol(radius: f32, height: f32) -> Voxels {
        let rim: Vec<_> = circle(32).collect();
        let disc = |radius: f32, y: f32| {
            rim.windows(2).map(move |ends| [Vec3::ZERO, ends[0], ends[1]].map(|out| out * radius + Vec3::Y * y))
        };
        Voxels::new(0.1, disc(radius, height).chain(disc(9.0, 0.0)))
    }

    #[test]
    fn a_disc_hides_its_form_factor() {
        for (radius, height) in [(0.4, 0.95), (0.7, 0.85), (0.9, 0.55)] {
            // Rays start a cell above the floor.
            let gap: f32 = height - 0.1;
            let expected = gap.powi(2) / (gap.powi(2) + radius * radius);
            let found = parasol(radius, height).openness(Vec3::ZERO, Vec3::Y);
            assert!((found - expected).abs() < 0.1, "{found} against {expected}");
        }
    }

    #[test]
    fn a_floor_does_not_hide_itself() {
        assert_eq!(parasol(0.5, 1.0).openness(vec3(5.0, 0.0, 1.0), Vec3::Y), 1.0);
    }

    #[test]
    fn a_shadow_falls_where_the_rays_put_it() {
        let voxels = parasol(1.0, 3.0);
        let sunlight = |x: f32| voxels.sunlight(Vec3::X * x, Vec3::Y, vec3(1.0, 1.0, 0.0).normalize());
        assert_eq!([-4.6, -3.4, -2.4, -1.2, 0.0].map(sunlight), [1.0, 0.0, 0.0, 1.0, 1.0]);
    }
}
