//! Loose threads along the open edges of cloth.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2, Vec2, Vec3, Vec4, vec2};

use crate::generate::{fractal, hash};
use crate::{
    AlphaMode, Image, Map, MapKind, Material, Model, Primitive, Sampling, Topology, Vertex, Wrap, srgb_to_linear,
};

/// The map's size. It repeats along the hem after as many widths as it is longer than high.
const THREADS: UVec2 = UVec2::new(256, 64);

impl Model {
    /// Continues a material's surfaces past their open edges with a fringe of loose threads, `width` long in the
    /// mesh's units. Each mesh with such edges gains a primitive, of a new masked material named `<name> fringe`.
    /// Nothing changes if there is no such edge, no such material, or no positive width.
    pub fn fray(&mut self, material: usize, width: f32) {
        self.fray_where(material, width, |_| true);
    }

    /// The same for only those edges with both ends in places that are torn.
    pub(crate) fn fray_where(&mut self, material: usize, width: f32, is_torn: impl Fn(Vec3) -> bool) {
        let Some(cloth) = self.materials.get(material).filter(|_| width > 0.0 && width.is_finite()) else { return };
        let mut is_used = false;
        for mesh in &mut self.meshes {
            let is_cloth = |own: &&Primitive| own.material == material && own.topology == Topology::Triangles;
            let pieces: Vec<_> = mesh.primitives.iter().filter(is_cloth).collect();
            let mut hem = open_edges(&pieces);
            hem.retain(|edge| edge.ends.iter().all(|end| is_torn(end.vertex.position)));
            if !hem.is_empty() {
                let fringe = Primitive { material: self.materials.len(), ..strip(&pieces, &hem, cloth, width) };
                mesh.primitives.push(fringe);
                is_used = true;
            }
        }
        if is_used {
            self.materials.push(fringe_material(cloth));
        }
    }
}

/// The bits of a position, by which vertices are welded.
type Place = [u32; 3];

#[derive(Clone, Copy)]
struct End<'a> {
    piece: usize,
    index: usize,
    vertex: &'a Vertex,
}

impl End<'_> {
    fn place(&self) -> Place {
        // Adding zero makes -0 and 0 one place.
        (self.vertex.position + 0.0).to_array().map(f32::to_bits)
    }
}

struct Edge<'a> {
    /// In the order of its triangle's corners.
    ends: [End<'a>; 2],
    /// In the plane of its triangle, and away from it; zero if that has no area.
    outward: Vec3,
}

/// In runs, where each starts at the end of the one before.
fn open_edges<'a>(pieces: &[&'a Primitive]) -> Vec<Edge<'a>> {
    let mut shared = BTreeMap::<[Place; 2], Option<Edge>>::new();
    for (piece, primitive) in pieces.iter().enumerate() {
        let end =
            |index: u32| Some(End { piece, index: index as usize, vertex: primitive.vertices.get(index as usize)? });
        for corners in primitive.indices.as_chunks::<3>().0 {
            let [Some(a), Some(b), Some(c)] = corners.map(end) else { continue };
            if a.place() == b.place() || b.place() == c.place() || c.place() == a.place() {
                continue;
            }
            for [from, to, apex] in [[a, b, c], [b, c, a], [c, a, b]] {
                let [along, inward] = [to, apex].map(|end| (end.vertex.position - from.vertex.position).as_dvec3());
                let outward = along.cross(along.cross(inward)).normalize_or_zero().as_vec3();
                let key = [from.place().min(to.place()), from.place().max(to.place())];
                shared.entry(key).and_modify(|edge| *edge = None).or_insert(Some(Edge { ends: [from, to], outward }));
            }
        }
    }
    let is_finite = |edge: &Edge| (edge.ends[0].vertex.position - edge.ends[1].vertex.position).length().is_finite();
    let open = shared.into_values().flatten().filter(is_finite);
    let mut left: BTreeMap<_, _> = open.map(|edge| (edge.ends.map(|end| end.place()), edge)).collect();
    let mut runs = Vec::<Edge>::new();
    while let Some((&first, _)) = left.first_key_value() {
        let reached = runs.last().map(|edge| edge.ends[1].place());
        let onward = reached.and_then(|at| left.range([at, [0; 3]]..=[at, [u32::MAX; 3]]).next()).map(|(&key, _)| key);
        runs.extend(left.remove(&onward.unwrap_or(first)));
    }
    runs.retain(|edge| edge.outward != Vec3::ZERO);
    runs
}

fn strip(pieces: &[&Primitive], hem: &[Edge], cloth: &Material, width: f32) -> Primitive {
    let length = |edge: &Edge| edge.ends[0].vertex.position.distance(edge.ends[1].vertex.position);
    let mut outwards = BTreeMap::<Place, Vec3>::new();
    for edge in hem {
        edge.ends.iter().for_each(|end| *outwards.entry(end.place()).or_default() += edge.outward * length(edge));
    }
    let (mut strip, mut sources, mut u) = (Primitive::default(), Vec::<End>::new(), 0.0);
    for edge in hem {
        let advance = length(edge) / width * THREADS.y as f32 / THREADS.x as f32;
        let is_joined =
            sources.last().is_some_and(|last| (last.piece, last.index) == (edge.ends[0].piece, edge.ends[0].index));
        for (end, u) in edge.ends.into_iter().zip([u, u + advance]).skip(is_joined.into()) {
            let root = Vertex { color: color_at(cloth, end.vertex), tangent: Vec4::ZERO, ..*end.vertex };
            let tip = root.position + outwards[&end.place()].normalize_or(edge.outward) * width;
            let posts = [(root.position, 0.0), (tip, 1.0)];
            strip.vertices.extend(posts.map(|(position, v)| Vertex { position, uvs: [vec2(u, v); 2], ..root }));
            sources.extend([end; 2]);
        }
        let first = strip.vertices.len() as u32 - 4;
        strip.indices.extend([2, 0, 1, 2, 1, 3].map(|corner| first + corner));
        u += advance;
    }
    strip.targets.resize(pieces.iter().map(|piece| piece.targets.len()).max().unwrap_or(0), Default::default());
    for (index, target) in strip.targets.iter_mut().enumerate() {
        for (attribute, shifts) in [&mut target.positions, &mut target.normals].into_iter().enumerate() {
            let shift =
                |end: &End| pieces[end.piece].targets.get(index)?.attributes()[attribute].get(end.index).copied();
            if sources.iter().any(|end| shift(end).is_some()) {
                *shifts = sources.iter().map(|end| shift(end).unwrap_or_default()).collect();
            }
        }
    }
    strip
}

/// Opaque, since the threads' own map decides where there is cloth.
fn color_at(cloth: &Material, vertex: &Vertex) -> Vec4 {
    let texel = cloth.map(MapKind::BaseColor).filter(|map| map.image.is_whole()).map_or(Vec3::ONE, |map| {
        let uv = map.transform.matrix().transform_point2(vertex.uvs[map.uv_set.min(1)]);
        let [x, y] = [0, 1].map(|axis| {
            let within = match map.sampling.wrap[axis] {
                Wrap::Repeat => uv[axis].rem_euclid(1.0),
                Wrap::Clamp => uv[axis],
                Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
            };
            ((within * map.image.size[axis] as f32) as u32).min(map.image.size[axis] - 1)
        });
        let [red, green, blue, _] = map.image.pixel(x, y);
        [red, green, blue].map(|byte| srgb_to_linear(f32::from(byte) / 255.0)).into()
    });
    ((vertex.color * cloth.base_color).truncate() * texel).extend(1.0)
}

fn fringe_material(cloth: &Material) -> Material {
    let Material { roughness, metallic, specular, unlit, sheen_color, sheen_roughness, .. } = *cloth;
    let Material { shading, backlight, drying, .. } = *cloth;
    let mut fringe = Material {
        name: format!("{} fringe", cloth.name),
        alpha: AlphaMode::Mask(0.5),
        double_sided: true,
        shading,
        backlight,
        drying,
        ..Material { roughness, metallic, specular, unlit, sheen_color, sheen_roughness, ..Material::default() }
    };
    let sampling = Sampling { wrap: [Wrap::Repeat, Wrap::Clamp], ..Sampling::default() };
    fringe.maps[MapKind::BaseColor as usize] = Some(Map { sampling, ..Map::new(threads()) });
    fringe
}

/// The threads gather in tufts, which still make a ragged edge once single threads have blurred away.
fn threads() -> Image {
    const COUNT: i32 = 64;
    Image::from_fn(THREADS, |texel| {
        let Vec2 { x: u, y: v } = (texel.as_vec2() + 0.5) / THREADS.as_vec2();
        let across = (u + 0.05 * v * (fractal(vec2(u, 0.12 * v), 4, 1, 1) - 0.5)) * COUNT as f32;
        let thread = IVec2::new((across.floor() as i32).rem_euclid(COUNT), 0);
        let tuft = hash(thread / 4, 2) * if thread.x / 4 % 2 == 0 { 1.0 } else { 0.3 };
        let length = 0.2 + 0.5 * tuft.sqrt() + 0.28 * hash(thread, 3).powi(2);
        let off_middle = (across.rem_euclid(1.0) - 0.5).abs();
        let is_thread = v < 0.1 || (v < length && off_middle < 0.55 - 0.3 * v / length);
        Vec3::splat(1.0 - v.min(0.3) * (0.5 * off_middle + 0.25 * hash(thread, 4)))
            .extend(f32::from(u8::from(is_thread)))
    })
}

#[cfg(test)]
mod tests {
    use glam::vec3;
    use proptest::prelude::*;

    use super::*;
    use crate::{Mesh, MorphTarget};

    const AWKWARD: &[f32] = &[0.0, -0.0, 1.0, 2.0, 1e-30, 3e38];

    /// A unit square about the origin, whose two triangles share no vertex.
    fn square() -> Model {
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        let vertex = |[x, y]: [f32; 2]| Vertex {
            color: Vec4::new(0.5, 1.0, 1.0, 1.0),
            joints: [u16::from(x > 0.0), 0, 0, 0],
            weights: Vec4::X,
            ..Vertex::new(vec3(x, y, 0.0) / 2.0, Vec3::Z, vec2(1.5 + x / 4.0, 0.5))
        };
        let lift = MorphTarget { positions: corners.map(|[_, y]| Vec4::Z * y).into(), ..MorphTarget::default() };
        let (vertices, indices) = (corners.map(vertex).into(), (0..6).collect());
        let mut cloth =
            Material { name: "flag".into(), base_color: Vec4::new(1.0, 0.25, 1.0, 1.0), ..Material::default() };
        let image = Image { size: UVec2::new(2, 1), pixels: vec![[255; 4], [255, 255, 0, 255]] };
        cloth.maps[MapKind::BaseColor as usize] = Some(Map::new(image));
        Model::single(Primitive { vertices, indices, targets: vec![lift], ..Primitive::default() }, cloth)
    }

    #[test]
    fn a_square_gains_a_frame_that_keeps_what_its_corners_had() {
        let mut model = square();
        model.fray(0, 0.1);
        model.validate().unwrap();
        let (fringe, material) = (&model.meshes[0].primitives[1], &model.materials[1]);
        assert_eq!(
            (&*material.name, material.alpha, material.double_sided),
            ("flag fringe", AlphaMode::Mask(0.5), true)
        );
        assert_eq!((fringe.material, fringe.indices.len()), (1, 4 * 6));

        let outer = 0.5 + 0.1 / 2f32.sqrt();
        let corners =
            fringe.indices.as_chunks::<3>().0.iter().map(|at| at.map(|i| fringe.vertices[i as usize].position));
        let area: f32 = corners.map(|[a, b, c]| (b - a).cross(c - a).z / 2.0).sum();
        assert!((area - (4.0 * outer * outer - 1.0)).abs() < 1e-5, "{area}");
        for (vertex, shift) in fringe.vertices.iter().zip(&fringe.targets[0].positions) {
            let (is_right, reach) = (vertex.position.x > 0.0, if vertex.uvs[0].y == 0.0 { 0.5 } else { outer });
            assert!(vertex.position.abs().abs_diff_eq(vec3(reach, reach, 0.0), 1e-6));
            assert_eq!((vertex.normal, vertex.joints[0], vertex.weights), (Vec3::Z, is_right.into(), Vec4::X));
            assert_eq!(vertex.color, Vec4::new(0.5, 0.25, if is_right { 0.0 } else { 1.0 }, 1.0));
            assert_eq!(*shift, Vec4::Z * vertex.position.y.signum());
        }
        // The hem is 40 widths long, and the map 4.
        assert_eq!(fringe.vertices.last().unwrap().uvs[0].x, 10.0);
    }

    #[test]
    fn nothing_changes_without_an_open_edge_a_material_or_a_width() {
        let mut closed = square();
        let Mesh { primitives, .. } = &mut closed.meshes[0];
        primitives.push(Primitive { indices: vec![0, 2, 1, 3, 5, 4], ..primitives[0].clone() });
        for (before, material, width) in
            [(closed, 0, 0.1), (square(), 1, 0.1), (square(), 0, 0.0), (square(), 0, f32::NAN)]
        {
            let mut after = before.clone();
            after.fray(material, width);
            assert!(after.meshes == before.meshes && after.materials.len() == 1);
        }
    }

    #[test]
    fn the_threads_stay_ragged_when_shrunken() {
        let mut image = threads();
        while image.size.y >= 8 {
            let length =
                |x| (0..image.size.y).filter(|&y| image.pixel(x, y)[3] >= 128).count() as f32 / image.size.y as f32;
            let (least, most) = (0..image.size.x).map(length).fold((1.0, 0.0), |(a, b), own| (own.min(a), own.max(b)));
            assert!(least > 0.0 && most - least > 0.3, "{least} to {most} at {}", image.size);
            image = image.halved(true);
        }
    }

    proptest! {
        #[test]
        fn a_degenerate_mesh_stays_valid(
            points in prop::collection::vec(prop::array::uniform3(prop::sample::select(AWKWARD)), 6),
            triangles in prop::collection::vec(prop::array::uniform3(0..6u32), 0..8),
        ) {
            let mut model = square();
            let cloth = &mut model.meshes[0].primitives[0];
            cloth.vertices.iter_mut().zip(points).for_each(|(vertex, point)| vertex.position = point.into());
            cloth.indices = triangles.into_flattened();
            model.fray(0, 0.1);
            prop_assert_eq!(model.validate(), Ok(()));
        }
    }
}
