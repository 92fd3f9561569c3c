//! Imports glTF 2.0.

mod accessor;
mod animation;
mod container;
#[cfg_attr(not(feature = "draco"), path = "draco_left_out.rs")]
mod draco;
mod levels;
mod material;
mod mesh;
mod meshopt;
mod node;
mod schema;
mod size;
#[cfg(test)]
mod tests;
mod texture;

use std::path::Path;

use container::Document;
use glam::{Affine3A, Mat4};
use rayon::prelude::*;
use schema::item;

use crate::{Model, Skin};

const EXTENSIONS: [&str; 24] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "MSFT_lod",
];

pub(crate) fn import(bytes: &[u8], folder: &Path) -> Result<Model, String> {
    let (root, binary) = container::parse(bytes)?;
    let is_unknown = |name: &&String| !EXTENSIONS.contains(&name.as_str());
    if let Some(name) = root.extensions_required.iter().find(is_unknown) {
        return Err(format!("it requires the extension {name}, which is not supported"));
    }
    let (tree, geometry_bytes) = (node::Tree::of(&root)?, size::check(&root)?);
    let document = &Document::open(&root, binary, folder)?;
    let ignored = root.extensions_used.iter().filter(is_unknown).map(|name| format!("the extension {name} is ignored"));
    let mut model = Model { warnings: ignored.collect(), extensions: root.extensions_used.clone(), ..Model::default() };

    let uv_sets = material::add_all(document, geometry_bytes, &mut model)?;
    let variants = root.extensions.variants.variants.iter().enumerate();
    model.variants = variants.map(|(index, variant)| name_or(&variant.name, "variant", index)).collect();
    model.meshes = each(&root.meshes, "mesh", |_, source| mesh::mesh(document, source, &uv_sets))?;
    model.skins = each(&root.skins, "skin", |_, source| skin(document, source, &tree))?;
    node::add_all(document, &tree, &mut model)?;
    animation::add_all(document, &tree, &mut model)?;
    model.validate()?;
    levels::join_all(&root, &tree, &mut model)?;
    model.fill_tangents();
    Ok(model)
}

/// Converts a list on all cores. The error is always that of the first bad item.
fn each<S: Sync, T: Send>(
    sources: &[S],
    what: &str,
    convert: impl Fn(usize, &S) -> Result<T, String> + Sync,
) -> Result<Vec<T>, String> {
    let one = |(index, source)| convert(index, source).map_err(|cause| format!("{what} {index}: {cause}"));
    sources.par_iter().enumerate().map(one).collect::<Vec<_>>().into_iter().collect()
}

/// Everything gets a name, so that a scene file can refer to it.
fn name_or(name: &Option<String>, what: &str, index: usize) -> String {
    name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("{what}{index}"))
}

fn skin(document: &Document, source: &schema::Skin, tree: &node::Tree) -> Result<Skin, String> {
    let joints = source.joints.iter().map(|&joint| item(&tree.places, "node", joint).copied());
    let inverse_binds = match source.inverse_bind_matrices {
        Some(index) => document.floats(index)?.iter().map(Mat4::from_cols_array).map(Affine3A::from_mat4).collect(),
        None => vec![Affine3A::IDENTITY; source.joints.len()],
    };
    Ok(Skin { joints: joints.collect::<Result<_, _>>()?, inverse_binds, _more: () })
}
