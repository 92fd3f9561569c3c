mod choose;
mod fixtures;
mod flatten;
mod summary;
mod validate;

use std::path::Path;

pub use choose::Selection;
use glam::{Affine3A, Vec3, Vec4};
use rayon::prelude::*;
pub use summary::{CameraSummary, ClipSummary, LightSummary, Summary};

use crate::{
    ChannelTarget, Clip, Dial, FileError, Hull, Lens, Light, Material, Mesh, Pose, Primitive, Transform, Vertex,
};

/// A place in a model's tree. A bone is a node that a skin names.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// What its file calls it.
    pub name: String,
    /// The index of its parent, which is an earlier node.
    pub parent: Option<usize>,
    /// Its transform relative to its parent, with no clip playing.
    pub rest: Transform,
    /// The mesh that it shows.
    pub mesh: Option<usize>,
    /// The skin that bends its mesh, in which case the node's own place is not used.
    pub skin: Option<usize>,
    /// The weights of its mesh's morph targets, with no clip playing.
    pub weights: Vec<f32>,
    /// If there are any, the mesh shows at each of these places in the node, and not at its origin.
    pub instances: Vec<Affine3A>,
    /// The light that shines from it.
    pub light: Option<usize>,
    /// The lens of the camera that looks from it.
    pub lens: Option<usize>,
    /// What a [`Selection`] can pick it by. glTF's custom properties become these.
    pub tags: Vec<String>,
    /// Whether its mesh and light are left out.
    pub hidden: bool,
    /// Whether its mesh lets the sun through.
    pub shadowless: bool,
    /// Whether its mesh is not seen, but casts the shadow in place of all the model's that are.
    pub stand_in: bool,
    /// Whether its mesh leaves simulations undisturbed.
    pub intangible: bool,
    /// Whether wind and particles pass through its mesh, as they do with the tag `porous`.
    pub porous: bool,
    /// Whether its mesh collides as flat boxes, as it does with the tag `thin`.
    pub thin: bool,
    #[doc(hidden)]
    pub _more: (),
}

/// The joints that a mesh's vertices follow.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skin {
    /// The node of each joint.
    pub joints: Vec<usize>,
    /// From the mesh's space to each joint's.
    pub inverse_binds: Vec<Affine3A>,
    #[doc(hidden)]
    pub _more: (),
}

/// A primitive at one place in a model.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    /// The node that shows it.
    pub node: usize,
    /// Its place in the node that shows it.
    pub instance: Affine3A,
    /// Its geometry.
    pub primitive: &'a Primitive,
    /// The skin that bends it.
    pub skin: Option<&'a Skin>,
    #[doc(hidden)]
    pub _more: (),
}

/// A tree of nodes with their meshes, materials, skins, lights, cameras and clips.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// Its nodes. Parents come before their children.
    pub nodes: Vec<Node>,
    /// What nodes show.
    pub meshes: Vec<Mesh>,
    /// What primitives are made of.
    pub materials: Vec<Material>,
    /// What bends meshes.
    pub skins: Vec<Skin>,
    /// Its animations.
    pub clips: Vec<Clip>,
    /// What shines from nodes, each in its node's space.
    pub lights: Vec<Light>,
    /// What looks from nodes.
    pub lenses: Vec<Lens>,
    /// The name and the top nodes of each of its file's scenes.
    pub scenes: Vec<(String, Vec<usize>)>,
    /// The names of its sets of materials.
    pub variants: Vec<String>,
    /// The glTF extensions that its file uses.
    pub extensions: Vec<String>,
    /// What its file holds that is not shown.
    pub warnings: Vec<String>,
    #[doc(hidden)]
    pub _more: (),
}

impl Node {
    /// Where its mesh shows, in its own space.
    pub fn places(&self) -> &[Affine3A] {
        if self.instances.is_empty() { &[Affine3A::IDENTITY] } else { &self.instances }
    }
}

impl Model {
    /// Reads a `.gltf` or `.glb` file, with the buffers and pictures that it names.
    ///
    /// # Errors
    /// If the file cannot be read, or [`decode`](Self::decode) refuses it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        Self::decode(&crate::limits::read(path).map_err(|cause| FileError::new(path, cause))?, path)
    }

    /// Reads a `.gltf` or `.glb` file that is already in memory. The files that it names are looked for beside `path`.
    ///
    /// # Errors
    /// If it is not valid glTF 2.0, names a file that cannot be read, is past the [limits](crate::limits), or needs an
    /// unsupported extension or a Cargo feature that the build lacks.
    pub fn decode(bytes: &[u8], path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        crate::gltf::import(bytes, &path.with_file_name("")).map_err(|cause| FileError::new(path, cause))
    }

    /// A model of one primitive. It is given tangents if the material needs them.
    pub fn single(primitive: Primitive, material: Material) -> Self {
        let mut model = Self {
            nodes: vec![Node { name: "mesh".into(), mesh: Some(0), ..Node::default() }],
            meshes: vec![Mesh { primitives: vec![Primitive { material: 0, ..primitive }], ..Mesh::default() }],
            materials: vec![material],
            ..Self::default()
        };
        model.fill_tangents();
        model
    }

    /// Generates tangents for the primitives that have none, where their materials need them.
    pub fn fill_tangents(&mut self) {
        self.meshes.par_iter_mut().flat_map(|mesh| &mut mesh.primitives).for_each(|primitive| {
            let material = self.materials.get(primitive.material).filter(|material| material.needs_tangents());
            if let Some(material) = material.filter(|_| primitive.lacks_tangents()) {
                let map = material.tangent_map();
                let (uv_set, placed) = map.map(|map| (map.uv_set.min(1), map.transform)).unwrap_or_default();
                let placed = placed.matrix();
                primitive.generate_tangents(|vertex| placed.transform_point2(vertex.uvs[uv_set]));
            }
        });
    }

    /// The model with no clip playing. It has every dial that a clip drives.
    pub fn rest_pose(&self) -> Pose {
        let mut pose = Pose { nodes: self.nodes.iter().map(|node| node.rest).collect(), ..Pose::default() };
        let weights = self.nodes.iter().enumerate();
        let weights = weights.flat_map(|(index, node)| (0..node.weights.len()).map(move |at| Dial::Weight(index, at)));
        pose.dials.0.extend(weights.chain(self.driven()).map(|dial| (dial, self.rest_value(dial).unwrap_or_default())));
        pose
    }

    /// The dials that its clips drive, some perhaps more than once.
    pub fn driven(&self) -> impl Iterator<Item = Dial> {
        let targets = self.clips.iter().flat_map(|clip| &clip.channels).map(|channel| channel.target);
        targets.filter_map(|target| if let ChannelTarget::Dial(dial) = target { Some(dial) } else { None })
    }

    /// Fills `placed` with where each node lies when the model is in a pose at `origin`.
    pub fn place_nodes(&self, pose: &Pose, origin: Affine3A, placed: &mut Vec<Affine3A>) {
        placed.clear();
        for (node, local) in self.nodes.iter().zip(&pose.nodes) {
            placed.push(node.parent.map_or(origin, |parent| placed[parent]) * local.matrix());
        }
    }

    /// Every primitive that is shown from close by, once for each place.
    pub fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        self.nodes.iter().enumerate().filter(|(_, node)| !node.hidden && !node.stand_in).flat_map(
            move |(index, node)| {
                let primitives = node.mesh.into_iter().flat_map(|mesh| &self.meshes[mesh].primitives);
                primitives.filter(|own| own.level.is_none_or(|own| own.errors[0] == 0.0)).flat_map(move |primitive| {
                    let skin = node.skin.filter(|_| primitive.is_skinned()).map(|skin| &self.skins[skin]);
                    node.places().iter().map(move |&instance| Part {
                        node: index,
                        instance,
                        primitive,
                        skin,
                        _more: (),
                    })
                })
            },
        )
    }

    /// Where every vertex lies when the model is in a pose at `origin`.
    pub fn points(&self, pose: &Pose, origin: Affine3A) -> impl Iterator<Item = Vec3> {
        let mut placed = Vec::new();
        self.place_nodes(pose, origin, &mut placed);
        self.parts().flat_map(move |Part { node, instance, primitive, skin, .. }| {
            let bones: Vec<_> = match skin {
                Some(skin) => {
                    skin.joints.iter().zip(&skin.inverse_binds).map(|(&at, &bind)| placed[at] * bind).collect()
                }
                None => vec![placed[node] * instance],
            };
            let weights: Vec<_> = pose.dials.weights(node).collect();
            primitive.vertices.iter().enumerate().map(move |(index, vertex)| {
                let shift = |&(target, weight): &(usize, f32)| {
                    Some(*primitive.targets.get(target)?.positions.get(index)? * weight)
                };
                let position = vertex.position + weights.iter().filter_map(shift).sum::<Vec4>().truncate();
                match skin {
                    Some(_) => {
                        vertex.influences().map(|(at, share)| bones[at].transform_point3(position) * share).sum()
                    }
                    None => bones[0].transform_point3(position),
                }
            })
        })
    }

    /// The box around the model at rest, in metres.
    pub fn bounds(&self) -> crate::Bounds {
        crate::Bounds::around(self.points(&self.rest_pose(), Affine3A::IDENTITY))
    }

    /// A box around the model with its nodes so placed, from its meshes' boxes alone: no bone bends them.
    pub fn rough_bounds(&self, placed: &[Affine3A]) -> crate::Bounds {
        let own = |(node, place): (&Node, &Affine3A)| {
            let primitives = node.mesh.iter().filter(|_| !node.hidden).flat_map(|&own| &self.meshes[own].primitives);
            let bounds: crate::Bounds = primitives.map(Primitive::bounds).collect();
            node.places().iter().map(|own| bounds.transformed(&(*place * *own))).collect::<crate::Bounds>()
        };
        self.nodes.iter().zip(placed).map(own).collect()
    }

    /// Boxes that stand in for the model's body, each in the space of the node that moves it.
    pub fn fit_hulls(&self) -> Vec<(usize, Hull)> {
        let mut points = vec![Vec::new(); self.nodes.len()];
        for Part { node, instance, primitive, skin, .. } in
            self.parts().filter(|part| !self.nodes[part.node].intangible)
        {
            for vertex @ Vertex { position, .. } in &primitive.vertices {
                match skin.zip(vertex.influences().max_by(|a, b| a.1.total_cmp(&b.1))) {
                    Some((skin, (joint, _))) => {
                        points[skin.joints[joint]].push(skin.inverse_binds[joint].transform_point3(*position));
                    }
                    None => points[node].push(instance.transform_point3(*position)),
                }
            }
        }
        points.iter().enumerate().filter_map(|(node, points)| Some((node, Hull::fit(points)?))).collect()
    }
}
