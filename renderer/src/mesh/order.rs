//! The order of a frame's draws.

use std::cmp::Reverse;

use glam::Vec3;

use super::variant::{Stage, Variant};
use super::{Draw, ModelId, Models};
use crate::Role;

/// The stage, the distance of what can be seen through, the material, the part and its level.
type FirstKey = (Stage, Reverse<u32>, (usize, ModelId, usize), usize, u32);
/// Of what is opaque: the shader unless it is simple, whether it is no fighter, and its precedence.
type SecondKey = (Option<usize>, bool, u32);

/// What sorting needs, kept from frame to frame so that it allocates nothing.
#[derive(Default)]
pub struct Order {
    first_keys: Vec<(FirstKey, usize)>,
    second_keys: Vec<(SecondKey, usize)>,
    variants: Vec<Variant>,
}

impl Order {
    /// What can be seen through goes last, farthest from the eye first.
    pub fn sort(&mut self, list: &mut [Draw], models: &Models, eye: Vec3) {
        self.variants.clear();
        for draw in list.iter() {
            self.variants
                .binary_search(&draw.variant)
                .err()
                .into_iter()
                .for_each(|at| self.variants.insert(at, draw.variant));
        }
        list.iter_mut().for_each(|draw| draw.shader = self.variants.binary_search(&draw.variant).unwrap_or_default());
        let material = |draw: &Draw| (draw.shader, draw.model, models[draw.model].parts[draw.part].material);
        sort_by_key(list, &mut self.first_keys, |draw| {
            let stage = draw.variant.stage();
            let distance = if stage == Stage::Opaque { 0.0 } else { draw.core.center().distance_squared(eye) };
            (stage, Reverse(distance.to_bits()), material(draw), draw.part, draw.rank)
        });
        // Near materials go first, so that the depth test spares what they hide. A floor or a wall is near at one end
        // only, so a thing counts as near if all of it is.
        let opaque = list.partition_point(|draw| draw.variant.stage() == Stage::Opaque);
        for group in list[..opaque].chunk_by_mut(|a, b| material(a) == material(b)) {
            let far_side = |draw: &Draw| draw.core.center().distance(eye) + draw.core.size().length() / 2.0;
            let mean = group.iter().map(far_side).sum::<f32>() / group.len() as f32;
            group.iter_mut().for_each(|draw| draw.precedence = mean.to_bits());
        }
        // The simple model's pixels cost more than a change of shader does, so there each part goes by its own distance.
        for group in list[..opaque].chunk_by_mut(|a, b| (a.model, a.part) == (b.model, b.part)) {
            let distance = |draw: &Draw| draw.core.center().distance(eye) + draw.core.size().length() / 4.0;
            let mean = group.iter().map(distance).sum::<f32>() / group.len() as f32;
            group.iter_mut().filter(|draw| draw.variant.is_simple()).for_each(|draw| draw.precedence = mean.to_bits());
        }
        let shader = |draw: &Draw| Some(draw.shader).filter(|_| !draw.variant.is_simple());
        sort_by_key(&mut list[..opaque], &mut self.second_keys, |draw| {
            (shader(draw), draw.role != Role::Fighter, draw.precedence)
        });
    }
}

/// A stable sort that finds each key once, and allocates nothing once `keys` has grown.
fn sort_by_key<K: Ord>(list: &mut [Draw], keys: &mut Vec<(K, usize)>, key: impl Fn(&Draw) -> K) {
    keys.clear();
    keys.extend(list.iter().map(key).zip(0..));
    keys.sort_unstable();
    for index in 0..list.len() {
        // What was swapped away earlier has left its new place behind.
        let mut from = keys[index].1;
        while from < index {
            from = keys[from].1;
        }
        keys[index].1 = from;
        list.swap(index, from);
    }
}
