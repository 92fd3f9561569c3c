//! The loads as Diptych's models.

use common::character::key_times;
use common::{Character, Object, ROUGHNESS};
use diptych_assets::{
    Channel, ChannelTarget, Clip, Interpolation, Material, Mesh, Model, Node, Primitive, Property, Skin, Transform,
    Vertex,
};
use glam::{Affine3A, Vec2, Vec3, Vec4};

fn material(object: &Object) -> Material {
    Material { base_color: Vec3::from(object.linear()).extend(1.0), roughness: ROUGHNESS, ..Material::default() }
}

fn mesh(vertices: Vec<Vertex>, indices: &[u16], material: usize) -> Mesh {
    let indices = indices.iter().map(|&own| own.into()).collect();
    Mesh { primitives: vec![Primitive { vertices, indices, material, ..Primitive::default() }], ..Mesh::default() }
}

pub fn boxes(objects: &[Object], is_placed: bool) -> Model {
    let mut model = Model::default();
    for (index, own) in objects.iter().enumerate() {
        let vertex = |[position, normal]: [common::V3; 2]| Vertex::new(position.into(), normal.into(), Vec2::ZERO);
        let vertices = common::box_vertices(own.size).into_iter().map(vertex).collect();
        model.meshes.push(mesh(vertices, &common::box_indices(), index));
        model.materials.push(material(own));
        let rest = Transform::at(if is_placed { own.position.into() } else { Vec3::ZERO });
        model.nodes.push(Node { mesh: Some(index), rest, ..Node::default() });
    }
    model
}

pub fn character(Character { bones, keys, vertices, indices }: &Character, object: &Object) -> Model {
    let vertices = vertices.iter().map(|own| Vertex {
        joints: own.joints.map(u16::from),
        weights: Vec4::from(own.weights.map(f32::from)) / 255.0,
        ..Vertex::new(own.position.into(), own.normal.into(), Vec2::ZERO)
    });
    let nodes =
        bones.iter().map(|own| Node { parent: own.parent, rest: Transform::at(own.offset.into()), ..Node::default() });
    let inverse_binds = bones.iter().map(|own| Affine3A::from_translation(-Vec3::from(own.head))).collect();
    let channels = keys.iter().enumerate().map(|(bone, own)| Channel {
        target: ChannelTarget::Node(bone, Property::Rotation),
        interpolation: Interpolation::Linear,
        times: key_times().into(),
        values: own.map(Vec4::from).into(),
    });
    Model {
        nodes: nodes.chain([Node { mesh: Some(0), skin: Some(0), ..Node::default() }]).collect(),
        meshes: vec![mesh(vertices.collect(), indices, 0)],
        materials: vec![material(object)],
        skins: vec![Skin { joints: (0..bones.len()).collect(), inverse_binds, ..Skin::default() }],
        clips: vec![Clip { name: "walk".into(), channels: channels.collect(), ..Clip::default() }],
        ..Model::default()
    }
}
