//! The large, flat faces of a mesh, which are all of it that is asked to hide anything.

use std::collections::HashMap;

use glam::{Affine3A, Vec3};

/// Of one level of one part.
const MOST_WALLS: usize = 2048;
/// A face counts if it is as large as a square of this share of its part's diagonal.
const LEAST_SIDE: f32 = 0.02;

/// A convex quadrilateral, counter-clockwise from the front. A triangle repeats its last corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wall(pub [Vec3; 4]);

impl Wall {
    /// Its normal, as long as its area.
    pub fn facing(&self) -> Vec3 {
        let [a, b, c, d] = self.0;
        (c - a).cross(d - b) / 2.0
    }

    pub fn middle(&self) -> Vec3 {
        self.0.iter().sum::<Vec3>() / 4.0
    }

    pub fn transformed(&self, by: &Affine3A) -> Self {
        Self(self.0.map(|own| by.transform_point3(own)))
    }

    pub fn flipped(&self) -> Self {
        let [a, b, c, d] = self.0;
        Self([b, a, d, c])
    }
}

/// The largest first. Two triangles that make a flat, convex quadrilateral are joined.
pub fn walls_of(position: impl Fn(u32) -> Vec3, indices: &[u32], diagonal: f32) -> Vec<Wall> {
    let facing = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a);
    let corners = indices.as_chunks::<3>().0.iter().map(|own| own.map(&position));
    let mut triangles: Vec<_> = corners.filter(|&own| facing(own).length() > (LEAST_SIDE * diagonal).powi(2)).collect();
    triangles.sort_by(|a, b| facing(*b).length_squared().total_cmp(&facing(*a).length_squared()));
    triangles.truncate(2 * MOST_WALLS);

    let (mut walls, mut unpaired) = (Vec::<Wall>::new(), HashMap::new());
    let edge = |from: Vec3, to: Vec3| [from, to].map(|own| own.to_array().map(f32::to_bits));
    for [first, second, third] in triangles {
        let turns = [[first, second, third], [second, third, first], [third, first, second]];
        let [a, b, c] =
            turns.into_iter().max_by(|x, y| x[0].distance(x[2]).total_cmp(&y[0].distance(y[2]))).unwrap_or(turns[0]);
        let joined = unpaired.remove(&edge(c, a)).filter(|&index: &usize| {
            let (d, normal) = (walls[index].0[1], facing([a, b, c]).normalize());
            let is_convex = facing([b, c, d]).dot(normal) > 0.0 && facing([d, a, b]).dot(normal) > 0.0;
            is_convex && (d - a).dot(normal).abs() < 1e-6 * a.distance(c)
        });
        match joined {
            Some(index) => walls[index] = Wall([a, b, c, walls[index].0[1]]),
            None => {
                unpaired.insert(edge(a, c), walls.len());
                walls.push(Wall([a, b, c, c]));
            }
        }
    }
    walls.sort_by(|a, b| b.facing().length_squared().total_cmp(&a.facing().length_squared()));
    walls.truncate(MOST_WALLS);
    walls
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_flat_convex_pairs_are_joined() {
        for (last, count) in [(Vec3::Y, 1), (Vec3::Y + 0.01 * Vec3::Z, 2)] {
            let corners = [Vec3::ZERO, Vec3::X, Vec3::X + Vec3::Y, last];
            let walls = walls_of(|own| corners[own as usize], &[0, 1, 2, 0, 2, 3], 1.0);
            assert_eq!(walls.len(), count);
            assert!((walls.iter().map(|own| own.facing().z).sum::<f32>() - 1.0).abs() < 1e-6);
        }
    }
}
