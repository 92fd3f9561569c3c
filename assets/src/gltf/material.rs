//! Materials. One table says where each number and map lies in the JSON, for import and for animation alike.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec4;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::container::{Document, make_whole};
use super::schema::TextureUse;
use super::texture::Images;
use super::{each, name_or};
use crate::{AlphaMode, Factor, Image, Map, MapKind, Material, Model};

macro_rules! extension {
    ($path:literal) => {
        concat!("/extensions/KHR_materials_", $path)
    };
}

const FACTORS: [(Factor, &str); 28] = [
    (Factor::BaseColor, "/pbrMetallicRoughness/baseColorFactor"),
    (Factor::Metallic, "/pbrMetallicRoughness/metallicFactor"),
    (Factor::Roughness, "/pbrMetallicRoughness/roughnessFactor"),
    (Factor::Emissive, "/emissiveFactor"),
    (Factor::NormalScale, "/normalTexture/scale"),
    (Factor::OcclusionStrength, "/occlusionTexture/strength"),
    (Factor::Cutoff, "/alphaCutoff"),
    (Factor::EmissiveStrength, extension!("emissive_strength/emissiveStrength")),
    (Factor::Ior, extension!("ior/ior")),
    (Factor::Specular, extension!("specular/specularFactor")),
    (Factor::SpecularColor, extension!("specular/specularColorFactor")),
    (Factor::Clearcoat, extension!("clearcoat/clearcoatFactor")),
    (Factor::ClearcoatRoughness, extension!("clearcoat/clearcoatRoughnessFactor")),
    (Factor::ClearcoatNormalScale, extension!("clearcoat/clearcoatNormalTexture/scale")),
    (Factor::SheenColor, extension!("sheen/sheenColorFactor")),
    (Factor::SheenRoughness, extension!("sheen/sheenRoughnessFactor")),
    (Factor::Anisotropy, extension!("anisotropy/anisotropyStrength")),
    (Factor::AnisotropyRotation, extension!("anisotropy/anisotropyRotation")),
    (Factor::Iridescence, extension!("iridescence/iridescenceFactor")),
    (Factor::IridescenceIor, extension!("iridescence/iridescenceIor")),
    (Factor::FilmThinnest, extension!("iridescence/iridescenceThicknessMinimum")),
    (Factor::FilmThickest, extension!("iridescence/iridescenceThicknessMaximum")),
    (Factor::Transmission, extension!("transmission/transmissionFactor")),
    (Factor::Thickness, extension!("volume/thicknessFactor")),
    (Factor::AttenuationColor, extension!("volume/attenuationColor")),
    (Factor::AttenuationDistance, extension!("volume/attenuationDistance")),
    (Factor::Dispersion, extension!("dispersion/dispersion")),
    (Factor::Translucency, extension!("diffuse_transmission/diffuseTransmissionFactor")),
];

const MAPS: [(MapKind, &str); MapKind::ALL.len()] = [
    (MapKind::BaseColor, "/pbrMetallicRoughness/baseColorTexture"),
    (MapKind::MetallicRoughness, "/pbrMetallicRoughness/metallicRoughnessTexture"),
    (MapKind::Normal, "/normalTexture"),
    (MapKind::Occlusion, "/occlusionTexture"),
    (MapKind::Emissive, "/emissiveTexture"),
    (MapKind::Specular, extension!("specular/specularTexture")),
    (MapKind::SpecularColor, extension!("specular/specularColorTexture")),
    (MapKind::Clearcoat, extension!("clearcoat/clearcoatTexture")),
    (MapKind::ClearcoatRoughness, extension!("clearcoat/clearcoatRoughnessTexture")),
    (MapKind::ClearcoatNormal, extension!("clearcoat/clearcoatNormalTexture")),
    (MapKind::SheenColor, extension!("sheen/sheenColorTexture")),
    (MapKind::SheenRoughness, extension!("sheen/sheenRoughnessTexture")),
    (MapKind::Anisotropy, extension!("anisotropy/anisotropyTexture")),
    (MapKind::Iridescence, extension!("iridescence/iridescenceTexture")),
    (MapKind::FilmThickness, extension!("iridescence/iridescenceThicknessTexture")),
    (MapKind::Transmission, extension!("transmission/transmissionTexture")),
    (MapKind::Thickness, extension!("volume/thicknessTexture")),
];

const GLOSSY: &str = extension!("pbrSpecularGlossiness");
/// Its glossiness is read as a roughness, and turned round afterwards.
const GLOSSY_FACTORS: [(Factor, &str); 3] = [
    (Factor::BaseColor, extension!("pbrSpecularGlossiness/diffuseFactor")),
    (Factor::SpecularColor, extension!("pbrSpecularGlossiness/specularFactor")),
    (Factor::Roughness, extension!("pbrSpecularGlossiness/glossinessFactor")),
];
const GLOSSY_MAPS: [(MapKind, &str); 2] = [
    (MapKind::BaseColor, extension!("pbrSpecularGlossiness/diffuseTexture")),
    (MapKind::SpecularColor, extension!("pbrSpecularGlossiness/specularGlossinessTexture")),
];

/// Which of a file's `TEXCOORD_n` fill a vertex's two sets.
pub type UvSets = [usize; 2];

/// The factor that a path inside a material names.
pub fn factor_at(path: &str) -> Option<Factor> {
    let Some((map, field)) = path.split_once("/extensions/KHR_texture_transform/") else {
        return FACTORS.iter().find(|(_, own)| own[1..] == *path).map(|&(factor, _)| factor);
    };
    let &(kind, _) = MAPS.iter().find(|(_, own)| own[1..] == *map)?;
    match field {
        "offset" => Some(Factor::Offset(kind)),
        "rotation" => Some(Factor::Rotation(kind)),
        "scale" => Some(Factor::Scale(kind)),
        _ => None,
    }
}

/// Adds the file's materials, then the default one if anything lacks its own. Returns the sets that each needs.
pub fn add_all(document: &Document, other_bytes: u64, model: &mut Model) -> Result<Vec<UvSets>, String> {
    let root = document.root;
    let uses = each(&root.materials, "material", |_, source| texture_uses(source))?;
    let images = Images::decode(document, uses.iter().flatten().map(|(_, used)| used), other_bytes)?;
    model.materials =
        each(&root.materials, "material", |index, source| material(index, source, &uses[index], &images))?;
    if root.meshes.iter().flat_map(|mesh| &mesh.primitives).any(|primitive| primitive.material.is_none()) {
        model.materials.push(Material { name: "default".into(), metallic: 1.0, ..Material::default() });
    }
    let own_sets = |material: &Material| material.maps.iter().flatten().map(|map| map.uv_set).collect();
    let mut used: Vec<BTreeSet<_>> = model.materials.iter().map(own_sets).collect();
    // A primitive's variants share its vertices.
    for primitive in root.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        let mapped = primitive.extensions.variants.mappings.iter().map(|mapping| mapping.material);
        let siblings: Vec<_> = mapped
            .chain([primitive.material.unwrap_or(root.materials.len())])
            .filter(|&own| own < used.len())
            .collect();
        let all: BTreeSet<_> = siblings.iter().flat_map(|&own| used[own].clone()).collect();
        siblings.into_iter().for_each(|own| used[own].clone_from(&all));
    }
    Ok(model
        .materials
        .iter_mut()
        .zip(used)
        .map(|(own, used)| renumber_uv_sets(own, used, &mut model.warnings))
        .collect())
}

fn read<T: DeserializeOwned>(source: &Value, path: &str) -> Result<Option<T>, String> {
    let Some(mut value) = source.pointer(path).cloned() else { return Ok(None) };
    make_whole(&mut value);
    serde_json::from_value(value).map_err(|cause| format!("{}: {cause}", &path[1..]))
}

/// The entries of a table that apply to a material. Specular-glossiness stands in for metallic-roughness.
fn applying<T: Copy>(
    source: &Value,
    table: &[(T, &'static str)],
    glossy: &[(T, &'static str)],
) -> Vec<(T, &'static str)> {
    let is_glossy = source.pointer(GLOSSY).is_some();
    let own = table.iter().filter(|(_, path)| !(is_glossy && path.starts_with("/pbrMetallicRoughness")));
    own.chain(glossy).copied().collect()
}

fn texture_uses(source: &Value) -> Result<Vec<(MapKind, TextureUse)>, String> {
    let used = |(kind, path)| read(source, path).map(|used| Some((kind, used?))).transpose();
    applying(source, &MAPS, &GLOSSY_MAPS).into_iter().filter_map(used).collect()
}

fn material(index: usize, source: &Value, uses: &[(MapKind, TextureUse)], images: &Images) -> Result<Material, String> {
    let mut material = Material {
        name: name_or(&read(source, "/name")?, "material", index),
        alpha: match read::<String>(source, "/alphaMode")?.as_deref() {
            None | Some("OPAQUE") => AlphaMode::Opaque,
            Some("MASK") => AlphaMode::Mask(0.5),
            Some("BLEND") => AlphaMode::Blend,
            Some(other) => return Err(format!("alpha mode {other:?} is unknown")),
        },
        double_sided: read(source, "/doubleSided")?.unwrap_or(false),
        unlit: source.pointer(extension!("unlit")).is_some(),
        metallic: 1.0,
        ..Material::default()
    };
    for (factor, path) in applying(source, &FACTORS, &GLOSSY_FACTORS) {
        let own = material.factor_mut(factor);
        let given = if own.len() > 1 { read(source, path)? } else { read(source, path)?.map(|number| vec![number]) };
        match given.filter(|_| !own.is_empty()) {
            Some(given) if given.len() == own.len() => {
                // A double's greatest value stands for no limit.
                own.iter_mut().zip(given).for_each(|(own, given): (_, f32)| *own = given.min(f32::MAX));
            }
            Some(given) => return Err(format!("{} has {} numbers, not {}", &path[1..], given.len(), own.len())),
            None => {}
        }
    }
    for (kind, used) in uses {
        material.maps[*kind as usize] = images.map(used)?;
    }
    if source.pointer(GLOSSY).is_some() {
        convert_glossiness(&mut material);
    }
    Ok(material)
}

/// A dielectric whose index of refraction is 0 reflects its specular colour as it is, so nothing is lost.
fn convert_glossiness(material: &mut Material) {
    let glossiness = material.roughness;
    (material.metallic, material.ior, material.roughness) = (0.0, 0.0, 1.0 - glossiness);
    if let Some(map) = material.map(MapKind::SpecularColor).cloned() {
        let roughness = |at: glam::UVec2| 1.0 - glossiness * f32::from(map.image.pixel(at.x, at.y)[3]) / 255.0;
        let image = Arc::new(Image::from_fn(map.image.size, |at| Vec4::ONE.with_y(roughness(at))));
        (material.maps[MapKind::MetallicRoughness as usize], material.roughness) = (Some(Map { image, ..map }), 1.0);
    }
}

/// A vertex has room for two sets, so a material that names later ones gets them in those places.
fn renumber_uv_sets(material: &mut Material, used: BTreeSet<usize>, warnings: &mut Vec<String>) -> UvSets {
    let used = Vec::from_iter(used);
    if used.len() > 2 {
        warnings.push(format!(
            "material `{}` uses {} sets of texture coordinates; two are read",
            material.name,
            used.len()
        ));
    }
    let sets = if used.iter().all(|&set| set < 2) { [0, 1] } else { [used[0], used[1.min(used.len() - 1)]] };
    material.maps.iter_mut().flatten().for_each(|map| map.uv_set = usize::from(map.uv_set == sets[1]));
    sets
}
