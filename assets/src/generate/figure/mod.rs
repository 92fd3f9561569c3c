//! A skinned person, sculpted from distance fields.

mod body;
mod clips;
mod nets;
mod skeleton;

use glam::{Affine3A, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use skeleton::Bone;
pub use skeleton::Side;

use crate::{Color, Material, Mesh, Model, Node, Primitive, Skin, Transform, Vertex};

const VOXEL: f32 = 0.014;

pub fn figure() -> Model {
    let pieces = body::pieces();
    let sculpt = |(material, piece): (usize, &body::Piece)| {
        let (points, indices) = nets::surface(piece.bounds(), VOXEL, |point| piece.distance(point));
        let vertices = points.into_par_iter().map(|(position, normal)| vertex(position, normal, &pieces)).collect();
        Primitive { vertices, indices, material, ..Primitive::default() }
    };

    let bones = Bone::all().map(|bone| Node {
        name: bone.name(),
        parent: bone.parent().map(Bone::index),
        rest: Transform::at(bone.position() - bone.parent().map_or(Vec3::ZERO, Bone::position)),
        ..Node::default()
    });
    Model {
        nodes: bones.chain([Node { name: "body".into(), mesh: Some(0), skin: Some(0), ..Node::default() }]).collect(),
        meshes: vec![Mesh { primitives: pieces.par_iter().enumerate().map(sculpt).collect(), ..Mesh::default() }],
        materials: pieces.iter().map(material).collect(),
        skins: vec![Skin {
            joints: Bone::all().map(Bone::index).collect(),
            inverse_binds: Bone::all().map(|bone| Affine3A::from_translation(-bone.position())).collect(),
            _more: (),
        }],
        clips: clips::all(),
        ..Model::default()
    }
}

fn material(piece: &body::Piece) -> Material {
    let base_color = Color::srgb(piece.color).0.extend(1.0);
    Material { name: piece.name.into(), base_color, roughness: piece.roughness, ..Material::default() }
}

fn vertex(position: Vec3, normal: Vec3, pieces: &[body::Piece]) -> Vertex {
    // Creases darken where the surfaces around are nearer than open air would leave them.
    let clearance = |reach: f32| {
        let nearest = pieces.iter().map(|piece| piece.distance(position + normal * reach)).fold(reach, f32::min);
        (nearest / reach).max(0.0)
    };
    let openness = 0.45 + 0.275 * (clearance(0.025) + clearance(0.07));
    let (joints, weights) = influences(position);
    let uv = Vec2::new(position.x + position.z, -position.y);
    Vertex { color: Vec3::splat(openness).extend(1.0), joints, weights, ..Vertex::new(position, normal, uv) }
}

/// One function of position for every piece, so that layers of clothing move together.
fn influences(position: Vec3) -> ([u16; 4], Vec4) {
    const SOFTNESS: f32 = 0.022;
    let mut distances: Vec<_> = Bone::all().filter_map(|bone| Some((bone.flesh()?.distance(position), bone))).collect();
    distances.sort_by(|a, b| a.0.total_cmp(&b.0));
    let pull = |rank: usize| ((distances[0].0 - distances[rank].0) / SOFTNESS).exp();
    // Less the first that is left out, so that a weight reaches zero before its bone is dropped.
    let weights = Vec4::from(std::array::from_fn(pull)) - pull(4) + Vec4::X * 1e-6;
    (std::array::from_fn(|rank| distances[rank].1.index() as u16), weights / weights.element_sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_figure_stands_on_the_ground_and_a_planted_foot_does_not_slide() {
        let model = figure();
        model.validate().unwrap();
        let placed_at = |time: f32| {
            let (mut pose, mut placed) = (model.rest_pose(), Vec::new());
            model.clips[1].sample(time, &mut pose);
            model.place_nodes(&pose, Affine3A::IDENTITY, &mut placed);
            placed
        };
        let bounds = model.bounds();
        assert!(bounds.min.y.abs() < 0.02 && (bounds.max.y - 1.75).abs() < 0.03, "{bounds:?}");
        let ankle = |time| placed_at(time)[Bone::Foot(skeleton::Side::Left).index()].translation;
        assert!(ankle(0.15).distance(ankle(0.45)) < 0.01);
        assert!(ankle(0.15).distance(ankle(1.35)) > 0.8);
    }
}
