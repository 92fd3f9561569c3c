//! Meshes clay by surface nets, sampling only the blocks of cells that its surface passes through.

use std::collections::HashMap;

use glam::{IVec3, Vec2, Vec3};
use rayon::prelude::*;

use super::clay::SLACK;
use super::{Clay, Surface};
use crate::Vertex;

const BLOCK: i32 = 4;
/// The side of a cube that holds either fighter's left half.
const REACH: f32 = 200.0;

struct Cell {
    at: IVec3,
    /// A bit for each corner that is inside.
    inside: u8,
    vertex: Vertex,
}

fn corner(index: usize) -> IVec3 {
    IVec3::new(index as i32 & 1, index as i32 >> 1 & 1, index as i32 >> 2)
}

impl Clay {
    /// The left half of its surface, where `outside`, which is roughly a distance, is negative.
    pub fn half(&self, voxel: f32, outside: impl Fn(Vec3) -> f32 + Sync) -> Surface {
        let side = ((REACH / voxel) as u32).next_power_of_two() as i32;
        let first = IVec3::new(-2, -2, -side / 2);
        let cells = self.cells(first, side, voxel, &outside);
        let index: HashMap<_, _> = cells.iter().zip(0u32..).map(|(cell, index)| (cell.at, index)).collect();
        let mut triangles = Vec::new();
        for (cell, c) in cells.iter().zip(0..) {
            for axis in (0..3).filter(|axis| (cell.inside ^ cell.inside >> (1 << axis)) & 1 == 1) {
                let [u, v] = [1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]);
                let [Some(&a), Some(&b), Some(&d)] = [u + v, v, u].map(|back| index.get(&(cell.at - back))) else {
                    continue;
                };
                triangles.extend(if cell.inside & 1 == 1 { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] });
            }
        }
        Surface { vertices: cells.iter().map(|cell| cell.vertex).collect(), triangles }.keep(|p| -p.x).keep(outside)
    }

    fn cells(&self, first: IVec3, side: i32, voxel: f32, outside: &(impl Fn(Vec3) -> f32 + Sync)) -> Vec<Cell> {
        let (center, radius) = ((first + side / 2).as_vec3() * voxel, 0.87 * side as f32 * voxel);
        if self.distance(center).abs() > SLACK * radius || outside(center) > 2.0 * radius {
            return Vec::new();
        }
        let near = self.near(center, radius);
        if side == BLOCK {
            return near.block(first, voxel);
        }
        let octant = |index| near.cells(first + corner(index) * side / 2, side / 2, voxel, outside);
        (0..8).into_par_iter().flat_map_iter(octant).collect()
    }

    fn block(&self, first: IVec3, voxel: f32) -> Vec<Cell> {
        const POINTS: i32 = BLOCK + 1;
        let lattice = |index: i32, side: i32| IVec3::new(index % side, index / side % side, index / (side * side));
        let samples: [f32; POINTS.pow(3) as usize] =
            std::array::from_fn(|index| self.distance((first + lattice(index as i32, POINTS)).as_vec3() * voxel));
        let cell = |at: IVec3| {
            let stride = IVec3::new(1, POINTS, POINTS * POINTS);
            let values: [f32; 8] = std::array::from_fn(|index| samples[(at + corner(index)).dot(stride) as usize]);
            let inside = (0..8).fold(0, |bits, index| bits | u8::from(values[index] < 0.0) << index);
            if inside == 0 || inside == u8::MAX {
                return None;
            }
            let edges = (0..8).flat_map(|a| [1, 2, 4].map(|bit| (a, a | bit)));
            let crossings = edges.filter(|&(a, b)| (values[a] < 0.0) != (values[b] < 0.0)).map(|(a, b)| {
                corner(a).as_vec3().lerp(corner(b).as_vec3(), values[a] / (values[a] - values[b])).extend(1.0)
            });
            let sum: glam::Vec4 = crossings.sum();
            let mean = ((first + at).as_vec3() + sum.truncate() / sum.w) * voxel;
            let normal = self.gradient(mean).normalize_or(Vec3::Y);
            let vertex = Vertex::new(mean - normal * self.distance(mean), normal, Vec2::splat(REACH));
            Some(Cell { at: first + at, inside, vertex })
        };
        (0..BLOCK.pow(3)).filter_map(|index| cell(lattice(index, BLOCK))).collect()
    }
}
