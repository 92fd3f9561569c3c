//! Finer and coarser triangles for one surface.

use std::collections::HashMap;

use optimesh::simplifier::{self, SimplifyTarget, VertexData};
use rayon::prelude::*;

use crate::{AlphaMode, Model, Primitive, Shading, Topology, Vertex};

/// In metres: what is lit at its vertices has no longer edge, unless that would take too many triangles.
const LONGEST_EDGE: f32 = 1.0;
/// A primitive gains no more triangles than the first and so many times its own, nor than the last.
const MOST_ADDED: [usize; 3] = [16_384, 16, 131_072];
/// In metres: what is wider than twice this is cut into pieces no wider, so that each takes its own lamps.
const WIDEST_PIECE: f32 = 16.0;
const SMALLEST_PIECE: usize = 512;

impl Model {
    /// Readies it for simple shading: materials that name no shading get `default`, and long edges of the simple ones are
    /// split, since their vertices are lit. `scale` is the metres in one of its units. `None` if nothing would change.
    pub fn shaded(&self, default: Shading, scale: f32) -> Option<Self> {
        let is_simple =
            |own: &crate::Material| own.shading.unwrap_or(default) != Shading::Physical && !own.outgrows_simple();
        self.materials.iter().any(is_simple).then_some(())?;
        let (mut model, mut placed, mut scales) = (self.clone(), Vec::new(), vec![0.0f32; self.meshes.len()]);
        for material in &mut model.materials {
            material.shading.get_or_insert(default);
        }
        model.fill_tangents();
        self.place_nodes(&self.rest_pose(), glam::Affine3A::IDENTITY, &mut placed);
        for (node, place) in self.nodes.iter().zip(placed).filter(|(node, _)| node.skin.is_none() && !node.shadowless) {
            let stretch = [0, 1, 2].map(|axis| place.matrix3.col(axis).length()).into_iter().fold(0.0, f32::max);
            node.mesh.into_iter().for_each(|mesh| scales[mesh] = scales[mesh].max(stretch * scale));
        }
        model.meshes.par_iter_mut().zip(scales).for_each(|(mesh, scale)| {
            let ready = |mut own: Primitive| {
                let material = &self.materials[own.material];
                if !is_simple(material) || !own.is_rigid() {
                    return vec![own];
                }
                own.refine(LONGEST_EDGE / scale);
                // What is blended is drawn in the order of its triangles.
                let is_wide = own.bounds().size().max_element() * scale > 2.0 * WIDEST_PIECE
                    && material.alpha != AlphaMode::Blend;
                if is_wide { own.pieces(WIDEST_PIECE / scale) } else { vec![own] }
            };
            mesh.primitives = std::mem::take(&mut mesh.primitives).into_iter().flat_map(ready).collect();
        });
        Some(model)
    }
}

impl Primitive {
    fn is_rigid(&self) -> bool {
        self.topology == Topology::Triangles && !self.is_skinned() && self.targets.is_empty()
    }

    /// Halves it across its longest side, again and again, while it is wider than that and has many triangles.
    fn pieces(self, widest: f32) -> Vec<Self> {
        let size = self.bounds().size();
        if size.max_element() <= widest || self.indices.len() < 6 * SMALLEST_PIECE {
            return vec![self];
        }
        let mut triangles = self.indices.as_chunks::<3>().0.to_vec();
        let along = |corners: &[u32; 3]| {
            corners.iter().map(|&index| self.vertices[index as usize].position[size.max_position()]).sum::<f32>()
        };
        triangles.sort_by(|a, b| along(a).total_cmp(&along(b)));
        let half = |triangles: &[[u32; 3]]| {
            let (mut vertices, mut known) = (Vec::new(), HashMap::new());
            let renumber = |&index: &u32| {
                *known.entry(index).or_insert_with(|| {
                    vertices.push(self.vertices[index as usize]);
                    vertices.len() as u32 - 1
                })
            };
            let indices = triangles.as_flattened().iter().map(renumber).collect();
            Self {
                vertices,
                indices,
                material: self.material,
                variants: self.variants.clone(),
                level: self.level,
                ..Self::default()
            }
        };
        triangles.chunks(triangles.len().div_ceil(2)).flat_map(|own| half(own).pieces(widest)).collect()
    }

    /// Halves edges, the longest first, until none is longer than `longest`, in its own units, or too many triangles
    /// have been added. Whether an edge is halved depends on it alone, so no crack opens. What bends or morphs is left
    /// as it is.
    pub fn refine(&mut self, longest: f32) {
        if !self.is_rigid() {
            return;
        }
        let length =
            |vertices: &[Vertex], a: u32, b: u32| vertices[a as usize].position.distance(vertices[b as usize].position);
        let most = self.indices.len() + (3 * MOST_ADDED[0] + MOST_ADDED[1] * self.indices.len()).min(3 * MOST_ADDED[2]);
        loop {
            let edges = self.indices.as_chunks().0.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
            let limit = edges.map(|(a, b)| length(&self.vertices, a, b)).fold(0.0, f32::max) * 0.7;
            if limit <= 0.7 * longest || !limit.is_finite() {
                return;
            }
            let (limit, known) = (limit.max(longest), self.vertices.len());
            let (mut open, mut done, mut middles) =
                (self.indices.as_chunks::<3>().0.to_vec(), Vec::new(), HashMap::new());
            while let Some(mut corners) = open.pop() {
                let lengths = [0, 1, 2].map(|at| length(&self.vertices, corners[at], corners[(at + 1) % 3]));
                let lengths = glam::Vec3::from(lengths);
                if lengths.max_element() <= limit {
                    done.extend(corners);
                    continue;
                }
                corners.rotate_left(lengths.max_position());
                let [a, b, c] = corners;
                let middle = *middles.entry((a.min(b), a.max(b))).or_insert_with(|| {
                    self.vertices.push(between(&self.vertices[a as usize], &self.vertices[b as usize]));
                    self.vertices.len() as u32 - 1
                });
                open.extend([[a, middle, c], [middle, b, c]]);
                if done.len() + 3 * open.len() > most {
                    return self.vertices.truncate(known);
                }
            }
            self.indices = done;
        }
    }
}

fn between(a: &Vertex, b: &Vertex) -> Vertex {
    Vertex {
        position: a.position.midpoint(b.position),
        normal: (a.normal + b.normal).normalize_or(a.normal),
        tangent: a.tangent.truncate().midpoint(b.tangent.truncate()).extend(a.tangent.w),
        uvs: [0, 1].map(|set| a.uvs[set].midpoint(b.uvs[set])),
        light_uv: a.light_uv.midpoint(b.light_uv),
        color: a.color.midpoint(b.color),
        ..*a
    }
}

/// Fewer triangles between the same points, for blurred shadows and small mirror images: about a tenth, unless that would
/// move the surface by more than a hundredth of its size.
pub fn sketch(positions: &[glam::Vec3], indices: &[u32]) -> Vec<u32> {
    let data = VertexData { positions: bytemuck::cast_slice(positions), count: positions.len(), stride: 12 };
    let options = simplifier::SIMPLIFY_PERMISSIVE | simplifier::SIMPLIFY_PRUNE;
    let target = SimplifyTarget { target_index_count: indices.len() / 30 * 3, target_error: 0.01, options };
    let mut fewer = vec![0; indices.len()];
    let (count, _) = simplifier::simplify(&mut fewer, indices, &data, &target);
    fewer.truncate(count);
    fewer
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, Vec3};

    use super::*;
    use crate::generate::Shape;

    fn primitive(shape: Shape) -> Primitive {
        shape.build().unwrap().meshes.remove(0).primitives.remove(0)
    }

    fn triangles<'a>(vertices: &'a [Vertex], indices: &'a [u32]) -> impl Iterator<Item = [Vec3; 3]> + 'a {
        indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|index| vertices[index as usize].position))
    }

    fn area(vertices: &[Vertex], indices: &[u32]) -> f32 {
        triangles(vertices, indices).map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
    }

    #[test]
    fn refining_keeps_the_surface_and_opens_no_crack() {
        let mut plane = primitive(Shape::Plane { size: Vec2::new(7.0, 3.0) });
        plane.refine(0.5);
        assert!((area(&plane.vertices, &plane.indices) - 21.0).abs() < 1e-3);
        let edges: Vec<_> =
            triangles(&plane.vertices, &plane.indices).flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
        assert!(edges.iter().all(|(a, b)| a.distance(*b) <= 0.5));
        let rim: f32 = edges.iter().filter(|&&(a, b)| !edges.contains(&(b, a))).map(|(a, b)| a.distance(*b)).sum();
        assert!((rim - 20.0).abs() < 1e-3, "{rim} m of open edge");
    }

    #[test]
    fn a_vast_plane_gains_only_so_many_triangles() {
        let mut plane = primitive(Shape::Plane { size: Vec2::splat(1e5) });
        plane.refine(0.5);
        assert!((4000..17_000).contains(&(plane.indices.len() / 3)));
    }

    #[test]
    fn a_wide_floor_is_cut_into_pieces_that_together_are_that_floor() {
        let floor = Shape::Plane { size: Vec2::splat(60.0) }.build().unwrap().shaded(Shading::Simple, 1.0).unwrap();
        let pieces = &floor.meshes[0].primitives;
        assert!(pieces.len() > 8 && pieces.iter().all(|own| own.bounds().size().max_element() < 2.0 * WIDEST_PIECE));
        assert!((pieces.iter().map(|own| area(&own.vertices, &own.indices)).sum::<f32>() - 3600.0).abs() < 0.5);
    }

    #[test]
    fn a_sketch_of_a_ball_is_nearly_that_ball() {
        let Primitive { vertices, indices, .. } = primitive(Shape::Sphere { radius: 1.0 });
        let fewer = sketch(&Vec::from_iter(vertices.iter().map(|own| own.position)), &indices);
        assert!(4 * fewer.len() < indices.len() && area(&vertices, &fewer) > 0.95 * area(&vertices, &indices));
    }
}
