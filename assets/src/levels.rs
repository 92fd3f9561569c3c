//! Levels of detail: those that a model brings, and those that meshopt makes.

use glam::{Vec2, Vec3};
use optimesh::simplifier::{self, Attributes, SimplifyTarget, VertexData};

use crate::{Bounds, Mesh, MorphTarget, Primitive, Vertex};

/// The most levels that are made of one primitive, itself included.
pub const MAX_LEVELS: usize = 6;
/// What has fewer triangles costs less to draw than to choose.
const FEWEST_TRIANGLES: usize = 48;

/// When a primitive is the one to show. Lengths are in its own units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Level {
    /// Two lengths. It is shown where an error of the first would pass unseen, and one of the second would not.
    pub errors: [f32; 2],
    /// The middle of the sphere that distance is measured to. All levels of a mesh share it, and so switch together.
    pub center: Vec3,
    /// The radius of the sphere about `center`, in the primitive's units.
    pub radius: f32,
    /// The metres from the eye past which it is not shown.
    pub farthest: f32,
    #[doc(hidden)]
    pub _more: (),
}

impl Level {
    /// The only level of something with these bounds.
    pub fn sole(bounds: &Bounds) -> Self {
        Self {
            errors: [0.0, f32::MAX],
            center: bounds.center(),
            radius: bounds.size().length() / 2.0,
            farthest: f32::MAX,
            _more: (),
        }
    }
}

/// Fewer triangles over the same vertices.
#[derive(Clone, Debug, PartialEq)]
pub struct Coarser {
    /// Its triangles.
    pub indices: Vec<u32>,
    /// About how far it strays from the finest, in the units of the vertices.
    pub error: f32,
}

/// The length of surface that a unit of one set of texture coordinates covers, on average.
fn span_of(set: usize, vertices: &[Vertex], indices: &[u32]) -> f32 {
    let areas = indices.as_chunks::<3>().0.iter().map(|corners| {
        let [a, b, c] = corners.map(|own| &vertices[own as usize]);
        let mapped = (b.uvs[set] - a.uvs[set]).perp_dot(c.uvs[set] - a.uvs[set]).abs();
        Vec2::new((b.position - a.position).cross(c.position - a.position).length(), mapped)
    });
    let sums = areas.sum::<Vec2>();
    if sums.y > 1e-12 { (sums.x / sums.y).sqrt() } else { 0.0 }
}

/// Ever coarser triangles. Open edges stay, so that pieces of one surface still meet. The error counts how far the `targets`
/// stray too, and how far maps slide, for each set of texture coordinates that is `mapped`.
pub fn coarser(vertices: &[Vertex], indices: &[u32], targets: &[MorphTarget], mapped: [bool; 2]) -> Vec<Coarser> {
    if indices.len() < 3 * FEWEST_TRIANGLES {
        return Vec::new();
    }
    let positions: Vec<_> = vertices.iter().map(|own| own.position).collect();
    let size = Bounds::around(positions.iter().copied()).size().max_element();
    let look = |own: &Vertex| {
        let [first, second] = own.uvs.map(|uv| uv.extend(0.0));
        [own.normal, own.color.truncate(), first, second, Vec3::ZERO, Vec3::ZERO, Vec3::ZERO]
    };
    let mut looks: Vec<_> = vertices.iter().map(look).collect();
    // meshopt weighs 32 numbers at most, so the targets are summed in three lots.
    for (index, target) in targets.iter().enumerate() {
        looks.iter_mut().zip(&target.positions).for_each(|(own, shift)| own[4 + index % 3] += shift.truncate());
    }
    let per_size = 1.0 / size.max(1e-12);
    let slide = |set: usize| if mapped[set] { span_of(set, vertices, indices) * per_size } else { 0.0 };
    let shift = |lot: usize| if lot < targets.len() { per_size } else { 0.0 };
    let weights = [0.25, 0.5, slide(0), slide(1), shift(0), shift(1), shift(2)].map(|own| [own; 3]);
    let weights = weights.as_flattened();
    let data = VertexData { positions: bytemuck::cast_slice(&positions), count: positions.len(), stride: 12 };
    let attributes =
        Attributes { data: bytemuck::cast_slice(&looks), stride: 4 * weights.len(), weights, count: weights.len() };
    let mut levels = Vec::<Coarser>::new();
    while levels.len() + 1 < MAX_LEVELS {
        let (finer, earlier) = levels.last().map_or((indices, 0.0), |own| (&own.indices[..], own.error));
        let options = simplifier::SIMPLIFY_LOCK_BORDER | simplifier::SIMPLIFY_PRUNE;
        let target = SimplifyTarget { target_index_count: finer.len() / 9 * 3, target_error: 0.2, options };
        let mut fewer = vec![0; finer.len()];
        let (count, error) = simplifier::simplify_with_attributes(&mut fewer, finer, &data, &attributes, None, &target);
        if count == 0 || 4 * count > 3 * finer.len() {
            break;
        }
        let mut indices = vec![0; count];
        optimesh::vcacheoptimizer::optimize_vertex_cache(&mut indices, &fewer[..count], vertices.len());
        // Even a level that strays nowhere differs in how it is lit.
        levels.push(Coarser { indices, error: earlier + size * error.max(1e-5) });
    }
    levels
}

impl Mesh {
    /// One mesh that shows each of these in turn, from the finest on, as it gets further away. Each comes with about
    /// how far it strays from the first, in the mesh's units; where that is `None`, it is guessed from the number of
    /// its triangles.
    pub fn of_levels(levels: &[(Self, Option<f32>)]) -> Self {
        let Some((finest, _)) = levels.first() else { return Self::default() };
        let whole = Level::sole(&finest.primitives.iter().map(Primitive::bounds).collect());
        let mut errors = vec![0.0f32];
        for (mesh, error) in &levels[1..] {
            let triangles = mesh.primitives.iter().map(|own| own.indices.len() / 3).sum::<usize>().max(1);
            let own = error.unwrap_or(0.25 * whole.radius / (triangles as f32).sqrt());
            errors.push(own.max(1.1 * errors[errors.len() - 1]).max(f32::MIN_POSITIVE));
        }
        errors.push(f32::MAX);
        let primitives = levels.iter().zip(errors.windows(2)).flat_map(|((mesh, _), errors)| {
            let level = Some(Level { errors: [errors[0], errors[1]], ..whole });
            mesh.primitives.iter().map(move |own| Primitive { level, ..own.clone() })
        });
        Self { primitives: primitives.collect(), target_names: finest.target_names.clone(), _more: () }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::Shape;

    #[test]
    fn a_level_of_a_sphere_sags_by_no_more_than_twice_its_error() {
        let Primitive { vertices, indices, .. } =
            Shape::Sphere { radius: 2.0 }.build().unwrap().meshes.remove(0).primitives.remove(0);
        let levels = coarser(&vertices, &indices, &[], [false; 2]);
        assert!(levels.len() >= 2 && levels[levels.len() - 1].indices.len() < indices.len() / 8);
        for Coarser { indices, error } in levels {
            let middle = |own: &[u32]| own.iter().map(|&own| vertices[own as usize].position).sum::<Vec3>() / 3.0;
            let sag = indices.chunks(3).map(|own| 2.0 - middle(own).length()).fold(0.0, f32::max);
            assert!(sag <= 2.0 * error, "{sag} for {error}");
        }
    }

    #[test]
    fn a_flat_grid_strays_by_its_warped_map_or_its_morph_and_otherwise_not() {
        let place = |index: u32| Vec2::new((index % 17) as f32, (index / 17) as f32) / 8.0;
        let wave = |index| 0.1 * (6.0 * place(index).x).sin() * (6.0 * place(index).y).sin();
        let vertex = |index| Vertex::new(place(index).extend(0.0), Vec3::Z, place(index) + wave(index));
        let vertices: Vec<_> = (0..17 * 17).map(vertex).collect();
        let corners = (0..17 * 16).filter(|own| own % 17 < 16);
        let indices: Vec<_> = corners.flat_map(|own| [0, 1, 18, 0, 18, 17].map(|step| own + step)).collect();
        let bumps = MorphTarget {
            positions: (0..17 * 17).map(|own| glam::Vec4::Z * wave(own)).collect(),
            ..Default::default()
        };
        let error = |targets: &[MorphTarget], mapped| coarser(&vertices, &indices, targets, mapped)[0].error;
        assert!(error(&[], [false; 2]) < 1e-4, "a plane strays only by rounding");
        for own in [error(&[], [true, false]), error(&[], [false, true]), error(&[bumps], [false; 2])] {
            assert!((1e-3..0.1).contains(&own), "{own}");
        }
    }
}
