use std::collections::{BTreeMap, HashMap};

use glam::{DVec3, Vec2, Vec3, Vec4};

use crate::{Bounds, Level};

/// One corner of a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// Where it is, in the space of its node or of its skin's bind pose: metres, unless those are scaled.
    pub position: Vec3,
    /// Unit length; zero on points and lines that take no light.
    pub normal: Vec3,
    /// Along +u; `w` is the sign that makes `cross(normal, tangent)` point up the normal map. Zero if absent.
    pub tangent: Vec4,
    /// Two sets of texture coordinates, with the origin top left.
    pub uvs: [Vec2; 2],
    /// Where it lies in its scene's light map, in texels, to the nearest eighth. Zero if it has no place there.
    pub light_uv: Vec2,
    /// Linear; multiplies the material's base colour.
    pub color: Vec4,
    /// Indices into its skin's joints.
    pub joints: [u16; 4],
    /// The share of each joint. They sum to 1, or are all 0 without a skin.
    pub weights: Vec4,
}

impl Vertex {
    /// A white, unskinned vertex with no tangent.
    pub fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        let (tangent, color) = (Vec4::ZERO, Vec4::ONE);
        Self {
            position,
            normal,
            tangent,
            uvs: [uv; 2],
            light_uv: Vec2::ZERO,
            color,
            joints: [0; 4],
            weights: Vec4::ZERO,
        }
    }

    /// The joints that move it, with their shares.
    pub fn influences(&self) -> impl Iterator<Item = (usize, f32)> + use<> {
        self.joints.map(usize::from).into_iter().zip(self.weights.to_array()).filter(|&(_, weight)| weight > 0.0)
    }
}

/// What consecutive indices form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topology {
    /// Each three form a triangle, counter-clockwise from the front.
    #[default]
    Triangles,
    /// Each two form a line.
    Lines,
    /// Each is a point.
    Points,
}

impl Topology {
    /// The number of indices in one element.
    pub fn corners(self) -> usize {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Points => 1,
        }
    }
}

/// What one morph target adds to each vertex at full weight. An attribute that it leaves alone is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MorphTarget {
    /// Added to each position, in x, y and z, in the mesh's units.
    pub positions: Vec<Vec4>,
    /// Added to each normal, in x, y and z.
    pub normals: Vec<Vec4>,
    /// Added to each tangent, in x, y and z.
    pub tangents: Vec<Vec4>,
    /// Added to the texture coordinates: the first set in x and y, and the second in z and w.
    pub uvs: Vec<Vec4>,
    /// Added to each linear colour, with its alpha.
    pub colors: Vec<Vec4>,
    #[doc(hidden)]
    pub _more: (),
}

impl MorphTarget {
    /// Its fields, in order.
    #[doc(hidden)]
    pub fn attributes(&self) -> [&[Vec4]; 5] {
        [&self.positions, &self.normals, &self.tangents, &self.uvs, &self.colors]
    }

    /// The target for vertices that are copies of these.
    pub fn picked(&self, originals: &[u32]) -> Self {
        let pick = |shifts: &[Vec4]| originals.iter().filter_map(|&at| shifts.get(at as usize).copied()).collect();
        let [positions, normals, tangents, uvs, colors] = self.attributes().map(pick);
        Self { positions, normals, tangents, uvs, colors, _more: () }
    }
}

/// Geometry of one material.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Primitive {
    /// What the indices form.
    pub topology: Topology,
    /// Its vertices.
    pub vertices: Vec<Vertex>,
    /// Indices into `vertices`.
    pub indices: Vec<u32>,
    /// An index into its model's materials.
    pub material: usize,
    /// Its material in those of its model's variants that change it.
    pub variants: BTreeMap<usize, usize>,
    /// The shapes that it can morph into.
    pub targets: Vec<MorphTarget>,
    /// Which level of detail of its mesh it belongs to, if that has several.
    pub level: Option<Level>,
    #[doc(hidden)]
    pub _more: (),
}

/// Primitives that a node shows together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// Its primitives.
    pub primitives: Vec<Primitive>,
    /// The name of each morph target of its primitives.
    pub target_names: Vec<String>,
    #[doc(hidden)]
    pub _more: (),
}

impl Primitive {
    /// The box around its vertices, unskinned.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.vertices.iter().map(|vertex| vertex.position))
    }

    /// Whether its vertices follow joints.
    pub fn is_skinned(&self) -> bool {
        self.vertices.first().is_some_and(|vertex| vertex.weights != Vec4::ZERO)
    }

    /// Gives each triangle its own vertices, facing its way at rest and in each morph target.
    pub fn generate_flat_normals(&mut self) {
        let originals = std::mem::take(&mut self.indices);
        self.copy_vertices(&originals);
        self.indices = (0..originals.len() as u32).collect();
        let facing =
            |[a, b, c]: [Vec3; 3]| (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize_or(DVec3::Y).as_vec3();
        let triangles = self.vertices.as_chunks_mut::<3>().0;
        for corners in triangles.iter_mut() {
            let normal = facing(corners.map(|vertex| vertex.position));
            corners.iter_mut().for_each(|vertex| (vertex.normal, vertex.tangent) = (normal, Vec4::ZERO));
        }
        for target in &mut self.targets {
            let turned = triangles.iter().zip(target.positions.chunks(3)).flat_map(|(corners, shifts)| {
                let moved = std::array::from_fn(|at| corners[at].position + shifts[at].truncate());
                [(facing(moved) - corners[0].normal).extend(0.0); 3]
            });
            (target.normals, target.tangents) = (turned.collect(), Vec::new());
        }
    }

    pub(crate) fn lacks_tangents(&self) -> bool {
        let is_whole = self.indices.iter().all(|&index| (index as usize) < self.vertices.len());
        self.topology == Topology::Triangles && is_whole && self.vertices.iter().all(|own| own.tangent == Vec4::ZERO)
    }

    /// Gives triangles MikkTSpace tangents, the ones that normal maps are baked against. Vertices on seams are split.
    pub(crate) fn generate_tangents(&mut self, uv: impl Fn(&Vertex) -> Vec2) {
        let (uvs, tangents) = (self.vertices.iter().map(uv).collect(), vec![Vec4::X + Vec4::W; self.indices.len()]);
        let mut corners = Corners { primitive: self, uvs, tangents };
        // It fails only where there is no triangle.
        _ = bevy_mikktspace::generate_tangents(&mut corners);
        let (tangents, mut originals, mut kept, mut known) = (corners.tangents, Vec::new(), Vec::new(), HashMap::new());
        for (index, tangent) in self.indices.iter_mut().zip(tangents) {
            *index = *known.entry((*index, tangent.to_array().map(f32::to_bits))).or_insert_with(|| {
                originals.push(*index);
                kept.push(tangent);
                kept.len() as u32 - 1
            });
        }
        self.copy_vertices(&originals);
        self.vertices.iter_mut().zip(kept).for_each(|(vertex, tangent)| vertex.tangent = tangent);
    }

    fn copy_vertices(&mut self, originals: &[u32]) {
        self.vertices = originals.iter().map(|&index| self.vertices[index as usize]).collect();
        self.targets.iter_mut().for_each(|target| *target = target.picked(originals));
    }
}

struct Corners<'a> {
    primitive: &'a Primitive,
    uvs: Vec<Vec2>,
    tangents: Vec<Vec4>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> &Vertex {
        &self.primitive.vertices[self.primitive.indices[3 * face + corner] as usize]
    }
}

impl bevy_mikktspace::Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.primitive.indices.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).position.into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).normal.into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        // MikkTSpace has v running up the picture.
        let uv = self.uvs[self.primitive.indices[3 * face + corner] as usize];
        [uv.x, 1.0 - uv.y]
    }

    fn set_tangent(&mut self, space: Option<bevy_mikktspace::TangentSpace>, face: usize, corner: usize) {
        if let Some(space) = space {
            self.tangents[3 * face + corner] = space.tangent_encoded().into();
        }
    }
}
