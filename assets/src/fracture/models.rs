//! The two models that a fracture is drawn as.

use std::collections::{BTreeMap, HashMap};

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::Fracture;
use super::polygon::Corner;
use crate::{Bounds, MapKind, Mesh, Model, MorphTarget, Node, Primitive, Skin, Transform, Vertex};

impl Fracture {
    /// The morph target that takes smooth normals and even colours to broken ones.
    pub const BROKEN: &str = "broken";

    /// The box around it, whole.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.shards.iter().flat_map(|shard| shard.points().map(|own| own + shard.pivot)))
    }

    /// For each material, its corners with their shards, and the triangles between them.
    fn primitives(&self, primitive: impl Fn(usize, &[(usize, Corner)]) -> Primitive) -> Vec<Primitive> {
        let mut groups = BTreeMap::<_, (Vec<_>, Vec<_>, HashMap<_, _>)>::new();
        for (shard, polygon) in
            self.shards.iter().enumerate().flat_map(|(at, own)| own.polygons.iter().map(move |own| (at, own)))
        {
            let (corners, indices, known) = groups.entry(polygon.material).or_default();
            let index = |own: &Corner| {
                let key = [own.whole.position, own.normal, own.whole.uvs[0].extend(own.color.x)]
                    .map(|own| own.to_array().map(f32::to_bits));
                *known.entry((shard, key)).or_insert_with(|| {
                    let whole = Vertex { normal: own.whole.normal.normalize_or(Vec3::Y), ..own.whole };
                    corners.push((shard, Corner { whole, normal: own.normal.normalize_or(Vec3::Y), ..*own }));
                    corners.len() as u32 - 1
                })
            };
            let fan: Vec<_> = polygon.corners.iter().map(index).collect();
            indices.extend(fan[1..].array_windows().flat_map(|&[b, c]| [fan[0], b, c]));
        }
        groups
            .into_iter()
            .map(|(material, (corners, indices, _))| Primitive { material, indices, ..primitive(material, &corners) })
            .collect()
    }

    /// A model with a bone at each shard's pivot, in their order, and last the node that shows it. It looks whole until
    /// it is given the morph target [`BROKEN`](Self::BROKEN). A cut's second texture coordinates run from its rim
    /// inward.
    pub fn skinned(&self) -> Model {
        let primitives = self.primitives(|_, corners| {
            let bound = |(shard, own): &(usize, Corner)| Vertex {
                joints: [*shard as u16, 0, 0, 0],
                weights: Vec4::X,
                ..own.whole
            };
            let target = MorphTarget {
                normals: corners.iter().map(|(_, own)| (own.normal - own.whole.normal).extend(0.0)).collect(),
                colors: corners.iter().map(|(_, own)| own.color - own.whole.color).collect(),
                ..MorphTarget::default()
            };
            Primitive { vertices: corners.iter().map(bound).collect(), targets: vec![target], ..Primitive::default() }
        });
        let pivots = self.shards.iter().map(|own| own.pivot);
        let bones = pivots.clone().enumerate().map(|(at, own)| Node {
            name: format!("shard.{at}"),
            rest: Transform::at(own),
            ..Node::default()
        });
        let shown = Node { name: "shards".into(), mesh: Some(0), skin: Some(0), weights: vec![0.0], ..Node::default() };
        let skin = Skin {
            joints: (0..self.shards.len()).collect(),
            inverse_binds: pivots.map(|own| Affine3A::from_translation(-own)).collect(),
            _more: (),
        };
        Model {
            nodes: bones.chain([shown]).collect(),
            meshes: vec![Mesh { primitives, target_names: vec![Self::BROKEN.into()], _more: () }],
            materials: self.materials.clone(),
            skins: vec![skin],
            ..Model::default()
        }
    }

    /// As one rigid mesh for a vertex shader to move. The second texture coordinates hold four numbers of 10 bits: the
    /// shard's pivot as shares of [`bounds`](Self::bounds), and its half thickness as one of their diagonal.
    pub fn pivoted(&self) -> Model {
        let (bounds, inner) = (self.bounds(), self.materials.len() - 1);
        let packed = self.shards.iter().map(|shard| {
            let reach = Bounds::around(shard.points()).size().min_element() / 2.0 / bounds.size().length();
            let shares = (shard.pivot - bounds.min) / bounds.size().max(Vec3::splat(1e-9));
            let whole = (shares.extend(reach) * 1023.0).round();
            Vec2::new(1024.0 * whole.x + whole.y, 1024.0 * whole.z + whole.w)
        });
        let packed: Vec<_> = packed.collect();
        let mut model = Model::single(Primitive::default(), Default::default());
        model.meshes[0].primitives = self.primitives(|material, corners| {
            let vertex = |(shard, own): &(usize, Corner)| {
                // The outside keeps its smooth normals, so that no crack shows until it opens.
                let (normal, color) =
                    if material == inner { (own.normal, own.color) } else { (own.whole.normal, own.whole.color) };
                Vertex { normal, color, uvs: [own.whole.uvs[0], packed[*shard]], ..own.whole }
            };
            Primitive { vertices: corners.iter().map(vertex).collect(), ..Primitive::default() }
        });
        model.materials = self.materials.clone();
        model.materials[inner].maps[MapKind::Occlusion as usize].take_if(|own| own.uv_set == 1);
        model
    }
}

impl Model {
    /// For a fracture that was baked to bones elsewhere: gives its skinned meshes smooth normals across the cracks, and a
    /// morph target [`Fracture::BROKEN`] that takes them back to their own. One that has that target stays as it is.
    pub fn mend(&mut self) {
        if self.find_morph(Fracture::BROKEN).is_ok() {
            return;
        }
        let grain = 1e-4 * self.bounds().size().length();
        let key = |own: &Vertex| (own.position / grain).round().as_ivec3();
        for (index, mesh) in
            self.meshes.iter_mut().enumerate().filter(|(_, own)| own.primitives.iter().all(Primitive::is_skinned))
        {
            let mut normals = HashMap::<_, Vec<_>>::new();
            mesh.primitives
                .iter()
                .flat_map(|own| &own.vertices)
                .for_each(|own| normals.entry(key(own)).or_default().push(own.normal));
            for primitive in &mut mesh.primitives {
                let shifts = primitive.vertices.iter_mut().map(|own| {
                    // The two sides of a cut cancel, and leave the outer surface's.
                    let (all, broken) = (&normals[&key(own)], own.normal);
                    let outer = all.iter().filter(|own| all.iter().all(|other| other.dot(**own) > -0.98));
                    let is_outer = outer.clone().any(|own| *own == broken);
                    own.normal =
                        outer.filter(|own| !is_outer || own.dot(broken) > 0.7).sum::<Vec3>().normalize_or(broken);
                    (broken - own.normal).extend(0.0)
                });
                let normals = shifts.collect();
                primitive.targets.push(MorphTarget { normals, ..MorphTarget::default() });
            }
            mesh.target_names.push(Fracture::BROKEN.into());
            let count = mesh.target_names.len();
            self.nodes.iter_mut().filter(|own| own.mesh == Some(index)).for_each(|own| own.weights.resize(count, 0.0));
        }
    }
}
