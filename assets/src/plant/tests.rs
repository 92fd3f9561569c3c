use glam::Vec2;

use super::*;
use crate::Transform;
use crate::generate::{Shape, Species};

#[test]
fn derived_pivots_lie_on_the_trunk_and_at_the_stalks() {
    let tree = Shape::Tree { species: Species::Beech, seed: 0 }.build().unwrap();
    let primitives = &tree.meshes[0].primitives;
    let mut materials = tree.materials.clone();
    mark_leaves(&mut materials, primitives, Growth::default());
    let found = pivots::derived(primitives, &materials);
    let (wood, leaves) = found.split_at(primitives[0].vertices.len());
    let each = || primitives[0].vertices.iter().map(|own| own.position).zip(wood);
    assert!(each().all(|(at, own)| own.from_leaf == Vec3::ZERO
        && (at.y > 2.0 || own.branch.is_none())
        && (at.xz().length() < 1.5 || own.branch.is_some())));
    let mut roots: Vec<_> =
        found.iter().filter_map(|own| own.branch).map(|own| own.to_array().map(f32::to_bits)).collect();
    assert!(roots.iter().all(|own| Vec3::from(own.map(f32::from_bits)).xz().length() < 1.0));
    roots.sort_unstable();
    roots.dedup();
    assert!(roots.len() >= 12);
    // A card moves as one, about one of its own corners.
    for card in leaves.chunks(4) {
        assert!(
            card.iter().all(|own| own.branch == card[0].branch && own.branch.is_some())
                && card.iter().any(|own| own.from_leaf == Vec3::ZERO)
        );
    }
}

#[test]
fn nested_nodes_give_their_own_pivots() {
    let mut model = Shape::Box { size: Vec3::ONE, bevel: 0.0 }.build().unwrap();
    let child = |parent, at| Node { parent: Some(parent), mesh: Some(0), rest: Transform::at(at), ..Node::default() };
    model.nodes.extend([child(0, Vec3::Y * 3.0), child(1, Vec3::X * 2.0)]);
    let (found, corner) = (model.node_pivots().unwrap(), model.meshes[0].primitives[0].vertices[0].position);
    let firsts: Vec<_> = found.iter().step_by(found.len() / 3).map(|own| (own.branch, own.from_leaf)).collect();
    assert_eq!(firsts, [(None, Vec3::ZERO), (Some(Vec3::Y * 3.0), Vec3::ZERO), (Some(Vec3::Y * 3.0), corner)]);
}

#[test]
fn weights_follow_colour_or_texture_coordinates() {
    let fern = Shape::Tree { species: Species::Fern, seed: 0 }.build().unwrap();
    let weights = |weight| {
        let planted = fern.planted(&Plant { weight, impostor: false, ..Plant::default() }).unwrap();
        Vec::from_iter(
            planted
                .parts()
                .flat_map(|own| &own.primitive.vertices)
                .map(|own| (own.uvs[1].y / 32_768.0).floor() / 255.0),
        )
    };
    for (index, given) in fern.meshes[0].primitives[0].vertices.iter().enumerate().step_by(7) {
        let found = Vec2::new(weights(SwayWeight::Color)[index], weights(SwayWeight::Uv)[index]);
        assert!(found.abs_diff_eq(Vec2::new(given.color.x, 1.0 - given.uvs[0].y), 0.003));
    }
}

#[test]
fn two_sided_bark_is_wood_and_opaque_two_sided_cards_are_leaves() {
    let mut tree = Shape::Tree { species: Species::Beech, seed: 0 }.build().unwrap();
    for own in &mut tree.materials {
        (own.double_sided, own.alpha, own.translucency) = (true, AlphaMode::Opaque, 0.0);
    }
    mark_leaves(&mut tree.materials, &tree.meshes[0].primitives, Growth::default());
    let found: Vec<_> = tree.meshes[0].primitives.iter().map(|own| is_leaf(&tree.materials[own.material])).collect();
    assert_eq!(found, [false, true]);
}
