//! Fewer triangles of a plant. Simplifying would strip a crown bare, so some of its cards are kept and enlarged.

use glam::{IVec2, Vec3};
use optimesh::simplifier::{self, SimplifyTarget, VertexData};

use super::islands::{islands, welded};
use super::{FEWEST_CARDS, LARGEST_CARD, is_leaf};
use crate::generate::hash;
use crate::{AlphaMode, Material, Primitive};

/// About a share of the triangles. For a shadow, the seams of what is not cut out are ignored.
pub fn thinned(primitives: &[Primitive], materials: &[Material], share: f32, is_shadow: bool) -> Vec<Primitive> {
    let thin = |source: &Primitive| {
        let (mut own, material) = (source.clone(), &materials[source.material]);
        let mut cards = if is_leaf(material) { islands(source, &[], |_| true) } else { Vec::new() };
        cards.retain(|own| own.len() <= LARGEST_CARD);
        cards.sort_by_key(|own| hash(IVec2::splat(own[0] as i32), 5).to_bits());
        let (mut kept, count) = (
            vec![None; own.vertices.len()],
            if cards.len() < FEWEST_CARDS { cards.len() } else { (cards.len() as f32 * share) as usize },
        );
        // Overlap hides part of a crown, so the cards need not make up all of the area.
        let growth = (cards.len() as f32 / count as f32).powf(0.36);
        for (rank, card) in cards.iter().enumerate() {
            let middle = card.iter().map(|&index| own.vertices[index].position).sum::<Vec3>() / card.len() as f32;
            let inward = middle.with_y(0.0).normalize_or_zero();
            let outmost =
                card.iter().map(|&index| inward.dot(own.vertices[index].position - middle)).fold(0.0, f32::max);
            for &index in card {
                kept[index] = Some(rank < count);
                // It grows inward, so that the outline stays.
                own.vertices[index].position =
                    middle.lerp(own.vertices[index].position, growth) - inward * outmost * (growth - 1.0);
            }
        }
        let having = |state: Option<bool>| {
            source
                .indices
                .as_chunks::<3>()
                .0
                .iter()
                .filter(|own| kept[own[0] as usize] == state)
                .flatten()
                .copied()
                .collect::<Vec<_>>()
        };
        let mut rest = having(None);
        if is_shadow && material.alpha == AlphaMode::Opaque {
            let twins = welded(source);
            rest.iter_mut().for_each(|own| *own = twins[*own as usize]);
        }
        let positions: Vec<_> = source.vertices.iter().map(|own| own.position).collect();
        let data = VertexData { positions: bytemuck::cast_slice(&positions), count: positions.len(), stride: 12 };
        let target = SimplifyTarget {
            target_index_count: ((rest.len() / 3) as f32 * share) as usize * 3,
            target_error: 0.1,
            options: 0,
        };
        let mut fewer = vec![0; rest.len()];
        let count = if rest.is_empty() { 0 } else { simplifier::simplify(&mut fewer, &rest, &data, &target).0 };
        own.indices = [&fewer[..count], &having(Some(true))].concat();
        own
    };
    primitives.iter().map(thin).filter(|own| !own.indices.is_empty()).collect()
}
