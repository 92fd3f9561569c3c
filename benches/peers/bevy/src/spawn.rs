//! The loads as Bevy's entities.

use bevy::animation::{AnimatedBy, AnimationTargetId, animated_field};
use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use common::character::{key_times, start};
use common::{Character, Object, ROUGHNESS, V3};

#[derive(Component)]
pub struct Bobbing(Object);

pub fn bob(mut all: Query<(&Bobbing, &mut Transform)>, mut frame: Local<usize>) {
    all.par_iter_mut().for_each(|(own, mut transform)| transform.translation = own.0.at(*frame).into());
    *frame += 1;
}

fn add<A: Asset>(world: &mut World, asset: impl Into<A>) -> Handle<A> {
    world.resource_mut::<Assets<A>>().add(asset)
}

fn mesh(vertices: impl Iterator<Item = [V3; 2]>, indices: Vec<u16>) -> Mesh {
    let (positions, normals): (Vec<_>, Vec<_>) = vertices.map(|[position, normal]| (position, normal)).unzip();
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_indices(Indices::U16(indices))
}

fn look(world: &mut World, mesh: Mesh, object: &Object) -> (Mesh3d, MeshMaterial3d<StandardMaterial>) {
    let [r, g, b] = object.srgb;
    let material =
        StandardMaterial { base_color: Color::srgb_u8(r, g, b), perceptual_roughness: ROUGHNESS, ..default() };
    (Mesh3d(add(world, mesh)), MeshMaterial3d(add(world, material)))
}

/// Returns the entities that have meshes.
pub fn all(world: &mut World, scene: &common::Scene) -> Vec<Entity> {
    if let Some(own) = &scene.character {
        return characters(world, own, &scene.objects);
    }
    let mut shared = None;
    let spawn = |own: &Object| {
        let made = || look(world, mesh(common::box_vertices(own.size).into_iter(), common::box_indices()), own);
        let look = shared.take().filter(|_| scene.instanced).unwrap_or_else(made);
        let mut entity = world.spawn((shared.insert(look).clone(), Transform::from_translation(own.position.into())));
        if scene.moving {
            entity.insert(Bobbing(*own));
        }
        entity.id()
    };
    scene.objects.iter().map(spawn).collect()
}

fn characters(world: &mut World, character: &Character, objects: &[Object]) -> Vec<Entity> {
    let Character { bones, keys, vertices, indices } = character;
    let joints = VertexAttributeValues::Uint16x4(vertices.iter().map(|own| own.joints.map(u16::from)).collect());
    let weights: Vec<_> = vertices.iter().map(|own| own.weights.map(|own| f32::from(own) / 255.0)).collect();
    let mesh = mesh(vertices.iter().map(|own| [own.position, own.normal]), indices.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, joints)
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, weights);
    let look = look(world, mesh, &objects[0]);
    let binds: Vec<_> = bones.iter().map(|own| Mat4::from_translation(-Vec3::from(own.head))).collect();
    let binds = add::<SkinnedMeshInverseBindposes>(world, binds);

    let (mut clip, target) =
        (AnimationClip::default(), |bone: usize| AnimationTargetId::from_name(&bone.to_string().into()));
    for (bone, own) in keys.iter().enumerate() {
        let curve = UnevenSampleAutoCurve::new(key_times().into_iter().zip(own.map(Quat::from_array))).unwrap();
        clip.add_curve_to_target(target(bone), AnimatableCurve::new(animated_field!(Transform::rotation), curve));
    }
    let (graph, walk) = AnimationGraph::from_clip(add(world, clip));
    let graph = AnimationGraphHandle(add(world, graph));

    let spawn = |(index, own): (usize, &Object)| {
        let mut player = AnimationPlayer::default();
        // No time passes in Bevy's first update.
        player.play(walk).repeat().set_seek_time((start(index) + 1.0 / 60.0).fract());
        let root = world.spawn((player, graph.clone(), Transform::from_translation(own.position.into()))).id();
        let mut joints = Vec::new();
        for (index, own) in bones.iter().enumerate() {
            let parent = ChildOf(own.parent.map_or(root, |own| joints[own]));
            joints.push(
                world
                    .spawn((Transform::from_translation(own.offset.into()), parent, target(index), AnimatedBy(root)))
                    .id(),
            );
        }
        // All are in view, so Bevy is spared their bounds.
        world.spawn((look.clone(), SkinnedMesh { inverse_bindposes: binds.clone(), joints }, NoFrustumCulling)).id()
    };
    objects.iter().enumerate().map(spawn).collect()
}
