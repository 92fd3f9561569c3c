//! Two clothed, skinned fighters, and a bout between them. They are modelled and animated in centimetres.

mod body;
mod motion;
mod outfit;
mod rig;
mod sculpt;
#[cfg(test)]
mod tests;
mod wardrobe;
mod weights;

use glam::{Affine3A, Vec3};
use rig::{Bone, Rig, Tail};

use crate::{Mesh, Model, Node, Skin, Transform, choice};

const METRES: f32 = 0.01;

choice! {
    /// One of the two fighters, or a dancer.
    #[derive(Default)]
    pub enum Build {
        /// Broad, in a frayed gi. He throws.
        #[default]
        Grappler = "grappler",
        /// Lithe, in embroidered satin. She kicks.
        Striker = "striker",
        /// The striker, with the clips `dance` and `idle` in place of her others.
        Dancer = "dancer",
    }
}

impl Build {
    fn pick<T>(self, grappler: T, striker: T) -> T {
        if self == Self::Grappler { grappler } else { striker }
    }
}

pub fn fighter(build: Build) -> Model {
    let rig = Rig::of(build.pick(Build::Grappler, Build::Striker));
    let mut parts = wardrobe::Parts::default();
    match build {
        Build::Grappler => outfit::grappler(&rig, &mut parts),
        _ => outfit::striker(&rig, build == Build::Dancer, &mut parts),
    }
    let tails = std::mem::take(&mut parts.tails);
    let ((primitives, materials), clips) = rayon::join(|| parts.finish(&rig), || motion::clips(build, &rig, &tails));
    let bones = bones(&rig, &tails);
    let nodes = bones.iter().map(|(name, parent, position)| Node {
        name: name.clone(),
        parent: *parent,
        rest: Transform::at((position - parent.map_or(Vec3::ZERO, |parent| bones[parent].2)) * METRES),
        ..Node::default()
    });
    let mut model = Model {
        nodes: nodes.chain([Node { name: "body".into(), mesh: Some(0), skin: Some(0), ..Node::default() }]).collect(),
        meshes: vec![Mesh { primitives, ..Mesh::default() }],
        materials,
        skins: vec![Skin {
            joints: (0..bones.len()).collect(),
            inverse_binds: bones.iter().map(|(.., position)| Affine3A::from_translation(-position * METRES)).collect(),
            _more: (),
        }],
        clips,
        ..Model::default()
    };
    if build == Build::Grappler {
        model.fray_where(wardrobe::CLOTH, 0.036, |point| outfit::is_torn(&rig, point / METRES));
    }
    model
}

/// The name, the parent and the place of each.
fn bones(rig: &Rig, tails: &[Tail]) -> Vec<(String, Option<usize>, Vec3)> {
    let mut bones: Vec<_> =
        Bone::all().map(|bone| (bone.name(), bone.parent().map(Bone::index), rig.position(bone))).collect();
    for tail in tails {
        for (link, ends) in tail.points.windows(2).enumerate() {
            let parent = if link == 0 { tail.parent.index() } else { bones.len() - 1 };
            bones.push((format!("{}_{}", tail.name, link + 1), Some(parent), ends[0]));
        }
    }
    bones
}
