//! Joins the nodes that are levels of detail of one thing: by `MSFT_lod`, or by names that end in `_LOD0`, `_LOD1` and so on.

use std::collections::{BTreeMap, BTreeSet};

use super::node::Tree;
use super::schema::{self, item};
use crate::{Mesh, Model};

const MOST: usize = 16;

pub fn join_all(root: &schema::Root, tree: &Tree, model: &mut Model) -> Result<(), String> {
    let (mut chains, mut named) = (Vec::new(), BTreeMap::<_, Vec<BTreeMap<u32, usize>>>::new());
    for (source, &node) in root.nodes.iter().zip(&tree.places).filter(|own| !own.0.extensions.lod.ids.is_empty()) {
        let coarser = source.extensions.lod.ids.iter().map(|&own| item(&tree.places, "node", own).copied());
        chains.push([Ok(node)].into_iter().chain(coarser).collect::<Result<Vec<_>, _>>()?);
    }
    let taken: BTreeSet<_> = chains.iter().flatten().copied().collect();
    for (index, node) in model.nodes.iter().enumerate().filter(|own| !taken.contains(&own.0)) {
        let name = node.name.to_lowercase();
        // Blender numbers the names of copies.
        let Some((thing, rest)) = name.rsplit_once("_lod") else { continue };
        let (number, copy) = rest.split_once('.').unwrap_or((rest, ""));
        if let Ok(number) = number.parse() {
            // Names need not be unique: the second node of one name joins the second of the next.
            let copies = named.entry((node.parent, node.hidden, format!("{thing}.{copy}"))).or_default();
            let free = copies.partition_point(|own| own.contains_key(&number));
            copies.resize_with(copies.len().max(free + 1), BTreeMap::new);
            copies[free].insert(number, index);
        }
    }
    chains.extend(named.into_values().flatten().map(|own| own.into_values().collect()));

    let (mut joined, mut dropped) = (BTreeMap::new(), vec![false; model.nodes.len()]);
    for chain in chains.into_iter().filter(|own| own.len() > 1) {
        let nodes = chain.iter().map(|&own| &model.nodes[own]);
        let first = &model.nodes[chain[0]];
        let is_alike = |own: &crate::Node| {
            own.skin == first.skin && own.rest.matrix().matrix3.abs_diff_eq(first.rest.matrix().matrix3, 1e-4)
        };
        let meshes: Option<Vec<_>> = nodes.map(|own| own.mesh.filter(|_| is_alike(own))).collect();
        match meshes.filter(|own| own.len() <= MOST) {
            Some(meshes) => {
                let mesh = *joined.entry(meshes).or_insert_with_key(|meshes: &Vec<usize>| {
                    let levels: Vec<_> = meshes.iter().map(|&own| (model.meshes[own].clone(), None)).collect();
                    model.meshes.push(Mesh::of_levels(&levels));
                    model.meshes.len() - 1
                });
                model.nodes[chain[0]].mesh = Some(mesh);
            }
            None => model.warnings.push(format!(
                "only the finest level of `{}` is shown: levels must be at most {MOST} meshes of one skin, turn and scale",
                first.name
            )),
        }
        for &own in chain[1..].iter().filter(|&&own| own != chain[0]) {
            dropped[own] |= model.nodes[own].mesh.take().is_none();
        }
    }
    // A level with no mesh of its own is all that hangs from it.
    for (index, node) in model.nodes.iter_mut().enumerate() {
        dropped[index] |= node.parent.is_some_and(|own| dropped[own]);
        node.mesh = node.mesh.filter(|_| !dropped[index]);
    }
    Ok(())
}
