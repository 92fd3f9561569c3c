use std::collections::HashMap;

use crate::Primitive;

/// For each vertex, the first that lies where it does.
pub fn welded(primitive: &Primitive) -> Vec<u32> {
    let mut known = HashMap::new();
    let key = |own: &crate::Vertex| (own.position + 0.0).to_array().map(f32::to_bits);
    (0..).zip(&primitive.vertices).map(|(index, own)| *known.entry(key(own)).or_insert(index)).collect()
}

/// The vertices of each connected piece, among those that are wanted. `twins` are joined too.
pub fn islands(primitive: &Primitive, twins: &[u32], is_wanted: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
    fn root(parents: &mut [usize], mut at: usize) -> usize {
        while parents[at] != at {
            parents[at] = parents[parents[at]];
            at = parents[at];
        }
        at
    }
    let mut parents: Vec<_> = (0..primitive.vertices.len()).collect();
    let edges = primitive.indices.as_chunks().0.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    for (a, b) in edges.chain((0..).zip(twins.iter().copied())).map(|(a, b)| (a as usize, b as usize)) {
        if is_wanted(a) && is_wanted(b) {
            let [a, b] = [a, b].map(|own| root(&mut parents, own));
            parents[a.max(b)] = a.min(b);
        }
    }
    let mut all = vec![Vec::new(); parents.len()];
    (0..all.len()).filter(|&own| is_wanted(own)).for_each(|own| all[root(&mut parents, own)].push(own));
    all.retain(|own| !own.is_empty());
    all
}
