use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec4};

use super::container::Document;
use super::material::UvSets;
use super::schema::{self, item};
use super::{draco, each};
use crate::{Mesh, MorphTarget, Primitive, Topology, Vertex};

pub fn mesh(document: &Document, source: &schema::Mesh, uv_sets: &[UvSets]) -> Result<Mesh, String> {
    let mut primitives = each(&source.primitives, "primitive", |_, source| primitive(document, source, uv_sets))?;
    primitives.retain(|primitive| !primitive.indices.is_empty());
    // Exporters agree on this place for the names, though the specification has none.
    let name =
        |index: usize| source.extras["targetNames"][index].as_str().map_or(format!("morph{index}"), String::from);
    let targets = primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0);
    Ok(Mesh { primitives, target_names: (0..targets).map(name).collect(), _more: () })
}

fn primitive(document: &Document, source: &schema::Primitive, uv_sets: &[UvSets]) -> Result<Primitive, String> {
    let materials = &document.root.materials;
    let known = |index: usize| item(materials, "material", index).map(|_| index);
    let material = source.material.map_or(Ok(materials.len()), known)?;
    let mut variants = BTreeMap::new();
    for mapping in &source.extensions.variants.mappings {
        let material = known(mapping.material)?;
        variants.extend(mapping.variants.iter().map(|&variant| (variant, material)));
    }
    let draco = source.extensions.draco.as_ref().map(|own| draco::Decoded::new(document, source, own)).transpose()?;
    let mut filler = Filler { document, source, draco, vertices: Vec::new() };
    filler.fill_all(uv_sets[material])?;
    let Filler { draco, vertices, .. } = filler;

    let (mode, listed) = match (draco, source.indices) {
        (Some(draco), _) => (4, draco.indices()),
        (None, Some(accessor)) => (source.mode.unwrap_or(4), document.indices(accessor)?),
        (None, None) => (source.mode.unwrap_or(4), (0..vertices.len() as u32).collect()),
    };
    // A primitive with no positions is to be skipped.
    let listed = if source.attributes.contains_key("POSITION") { listed } else { Vec::new() };
    if let Some(index) = listed.iter().find(|&&index| index as usize >= vertices.len()) {
        return Err(format!("index {index} is out of range for {} vertices", vertices.len()));
    }
    let (topology, indices) = unroll(mode, listed)?;
    let targets =
        each(&source.targets, "morph target", |_, own| target(document, own, uv_sets[material], vertices.len()))?;
    let mut primitive = Primitive { topology, vertices, indices, material, variants, targets, level: None, _more: () };
    // Some exporters write zeros where they have none.
    if topology == Topology::Triangles && primitive.vertices.iter().all(|vertex| vertex.normal == Vec3::ZERO) {
        primitive.generate_flat_normals();
    }
    Ok(primitive)
}

fn target(
    document: &Document,
    source: &BTreeMap<String, usize>,
    uv_sets: UvSets,
    vertices: usize,
) -> Result<MorphTarget, String> {
    let shifts = |name: &str| match source.get(name).map(|&accessor| document.vectors(accessor)).transpose()? {
        Some(shifts) if shifts.len() != vertices => Err(mismatch(name, shifts.len(), vertices)),
        shifts => Ok(shifts.into_iter().flatten().map(Vec4::from).collect::<Vec<_>>()),
    };
    let [first, second] = uv_sets.map(|set| shifts(&format!("TEXCOORD_{set}")));
    let (mut uvs, second) = (first?, second?);
    uvs.resize(uvs.len().max(second.len()), Vec4::ZERO);
    uvs.iter_mut().zip(second).for_each(|(both, second)| (both.z, both.w) = (second.x, second.y));
    let (positions, normals, tangents) = (shifts("POSITION")?, shifts("NORMAL")?, shifts("TANGENT")?);
    Ok(MorphTarget { positions, normals, tangents, uvs, colors: shifts("COLOR_0")?, _more: () })
}

fn mismatch(name: &str, count: usize, vertices: usize) -> String {
    format!("{name} has {count} elements, but there are {vertices} vertices")
}

struct Filler<'a> {
    document: &'a Document<'a>,
    source: &'a schema::Primitive,
    draco: Option<draco::Decoded<'a>>,
    vertices: Vec<Vertex>,
}

impl Filler<'_> {
    fn fill_all(&mut self, uv_sets: UvSets) -> Result<(), String> {
        let Some(positions) = self.read::<3>("POSITION")? else { return Ok(()) };
        self.vertices = positions.into_iter().map(|at| Vertex::new(at.into(), Vec3::ZERO, Vec2::ZERO)).collect();
        self.fill("NORMAL", |vertex, normal: [f32; 3]| vertex.normal = Vec3::from(normal).normalize_or_zero())?;
        self.fill("TANGENT", |vertex, tangent: [f32; 4]| vertex.tangent = tangent.into())?;
        for (place, set) in uv_sets.into_iter().enumerate() {
            self.fill(&format!("TEXCOORD_{set}"), |vertex, uv: [f32; 2]| vertex.uvs[place] = uv.into())?;
        }
        self.fill("COLOR_0", |vertex, color: [f32; 4]| vertex.color = color.into())?;
        self.fill_influences()
    }

    fn read<const N: usize>(&self, name: &str) -> Result<Option<Vec<[f32; N]>>, String> {
        let Some(&index) = self.source.attributes.get(name) else { return Ok(None) };
        let accessor = item(&self.document.root.accessors, "accessor", index)?;
        let compressed = self.draco.as_ref().map_or(Ok(None), |draco| draco.attribute(name, accessor))?;
        compressed.map_or_else(|| self.document.floats(index), Ok).map(Some)
    }

    fn attribute<const N: usize>(&self, name: &str) -> Result<Option<Vec<[f32; N]>>, String> {
        match self.read(name)? {
            Some(values) if values.len() != self.vertices.len() => {
                Err(mismatch(name, values.len(), self.vertices.len()))
            }
            values => Ok(values),
        }
    }

    fn fill<const N: usize>(&mut self, name: &str, set: impl Fn(&mut Vertex, [f32; N])) -> Result<(), String> {
        let values = self.attribute(name)?.unwrap_or_default();
        self.vertices.iter_mut().zip(values).for_each(|(vertex, value)| set(vertex, value));
        Ok(())
    }

    /// Keeps the four strongest of however many joints a vertex has.
    fn fill_influences(&mut self) -> Result<(), String> {
        let mut set = 0;
        while let Some((joints, weights)) =
            self.attribute::<4>(&format!("JOINTS_{set}"))?.zip(self.attribute::<4>(&format!("WEIGHTS_{set}"))?)
        {
            set += 1;
            for (vertex, (joints, weights)) in self.vertices.iter_mut().zip(joints.into_iter().zip(weights)) {
                for (joint, weight) in joints.into_iter().zip(weights) {
                    let weakest = vertex.weights.min_position();
                    if weight > vertex.weights[weakest] {
                        (vertex.joints[weakest], vertex.weights[weakest]) = (joint as u16, weight);
                    }
                }
            }
        }
        for Vertex { weights, .. } in self.vertices.iter_mut().filter(|_| set > 0) {
            *weights = if *weights == Vec4::ZERO { Vec4::X } else { *weights / weights.element_sum() };
        }
        Ok(())
    }
}

/// Turns strips, loops and fans into lists.
fn unroll(mode: u32, mut listed: Vec<u32>) -> Result<(Topology, Vec<u32>), String> {
    let (topology, mut indices) = match mode {
        0 => (Topology::Points, listed),
        1 => (Topology::Lines, listed),
        2 | 3 => {
            listed.extend(listed.first().copied().filter(|_| mode == 2));
            (Topology::Lines, listed.windows(2).flatten().copied().collect())
        }
        4 => (Topology::Triangles, listed),
        5 => {
            let triangles = listed.windows(3).enumerate().flat_map(|(i, w)| [w[0], w[1 + i % 2], w[2 - i % 2]]);
            (Topology::Triangles, triangles.collect())
        }
        6 => (Topology::Triangles, listed.windows(2).skip(1).flat_map(|w| [w[0], w[1], listed[0]]).collect()),
        _ => return Err(format!("primitive mode {mode} is unknown")),
    };
    indices.truncate(indices.len() - indices.len() % topology.corners());
    Ok((topology, indices))
}
