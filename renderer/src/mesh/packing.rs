//! Fits a material's seventeen kinds of map into its eight textures, and writes the shader code that reads them.

use std::fmt::Write;
use std::sync::Arc;

use diptych_assets::{Basis, Image, Map, MapKind, Material, Sampling};
use diptych_hal::ShaderFile;
use glam::UVec2;

/// Half of the 16 samplers that every device has; the rest are the frame's.
pub const MAX_SLOTS: usize = 8;

const NAMES: [&str; MapKind::ALL.len()] = [
    "base_color",
    "metallic_roughness",
    "normal",
    "occlusion",
    "emissive",
    "specular",
    "specular_color",
    "clearcoat",
    "clearcoat_roughness",
    "clearcoat_normal",
    "sheen_color",
    "sheen_roughness",
    "anisotropy",
    "iridescence",
    "film_thickness",
    "transmission",
    "thickness",
];

/// For each kind of map that a material has, its slot and its first channel there.
pub type Places = [Option<(u8, u8)>; MapKind::ALL.len()];

pub struct Slot {
    pub image: Arc<Image>,
    pub basis: Option<Basis>,
    /// The set of coordinates that it follows, and how much of it a unit of them spans.
    pub placement: (usize, f32),
    pub srgb: bool,
    pub sampling: Sampling,
}

/// The maps of one slot.
type Group<'a> = Vec<(MapKind, &'a Map)>;

/// Pictures are used as they are while they fit. Past that, maps move into the spare channels of others: of those
/// that are sampled alike or, failing that, of any. All seventeen together fill the 32 channels exactly.
pub fn pack(material: &Material) -> (Places, Vec<Slot>) {
    let mut maps: Vec<_> = MapKind::ALL.into_iter().filter_map(|kind| Some((kind, material.map(kind)?))).collect();
    maps.sort_by_key(|(kind, _)| std::cmp::Reverse(kind.channels().len()));
    let shared = group(&maps, |group, kind, map| {
        // Alpha is linear in an sRGB picture too.
        let is_encoded_alike = kind.is_srgb() == group[0].0.is_srgb() || kind.channels().start == 3;
        Arc::ptr_eq(&group[0].1.image, &map.image) && group[0].1.sampling == map.sampling && is_encoded_alike
    });
    let is_copied = shared.len() > MAX_SLOTS;
    let has_room = |group: &Group, kind: MapKind| channels(group) + kind.channels().len() <= 4;
    let alike = || group(&maps, |group, kind, map| has_room(group, kind) && group[0].1.sampling == map.sampling);
    let groups = if is_copied { alike() } else { shared };
    let groups = if groups.len() > MAX_SLOTS { group(&maps, |group, kind, _| has_room(group, kind)) } else { groups };

    let mut places = Places::default();
    let slots = (0..).zip(&groups).map(|(slot, group)| {
        let is_merged = is_copied && group.len() > 1;
        for (index, (kind, _)) in group.iter().enumerate() {
            let first = if is_merged { channels(&group[..index]) } else { kind.channels().start };
            places[*kind as usize] = Some((slot, first as u8));
        }
        let (kind, map) = group[0];
        let image = if is_merged { Arc::new(merge(group)) } else { map.image.clone() };
        let (basis, scale) =
            (map.basis.clone().filter(|own| own.gave(&image)), map.transform.scale.abs().min_element());
        Slot { image, basis, placement: (map.uv_set, scale), srgb: kind.is_srgb(), sampling: map.sampling }
    });
    let slots = slots.collect();
    (places, slots)
}

fn group<'a>(maps: &[(MapKind, &'a Map)], joins: impl Fn(&Group, MapKind, &Map) -> bool) -> Vec<Group<'a>> {
    let mut groups: Vec<Group> = Vec::new();
    for &(kind, map) in maps {
        match groups.iter_mut().find(|group| joins(group, kind, map)) {
            Some(group) => group.push((kind, map)),
            None => groups.push(vec![(kind, map)]),
        }
    }
    groups
}

fn channels(maps: &[(MapKind, &Map)]) -> usize {
    maps.iter().map(|(kind, _)| kind.channels().len()).sum()
}

fn merge(group: &Group) -> Image {
    let size = group.iter().fold(UVec2::ONE, |size, (_, map)| size.max(map.image.size));
    let mut pixels = vec![[0; 4]; size.element_product() as usize];
    for (index, (kind, map)) in group.iter().enumerate() {
        let (first, own) = (channels(&group[..index]), kind.channels());
        for (to, from) in pixels.iter_mut().zip(map.image.resized(size).pixels) {
            to[first..first + own.len()].copy_from_slice(&from[own.clone()]);
        }
    }
    Image { size, pixels }
}

/// The module `maps`: for each kind, a function from both sets of texture coordinates to its channels. The simple
/// model's vertices have placed those coordinates already.
pub fn module(places: &Places, is_placed: bool, is_listed: bool, foliage: Option<u8>) -> ShaderFile {
    let material = if is_listed { "alike" } else { "material" };
    let mut text = format!("import package::factors::{{{material}, placed}};\n");
    _ = writeln!(text, "const FOLIAGE: f32 = {}.0;", foliage.unwrap_or(0));
    for slot in 0..MAX_SLOTS {
        _ = writeln!(text, "@group(1) @binding({}) var map_{slot}: texture_2d<f32>;", 1 + 2 * slot);
        _ = writeln!(text, "@group(1) @binding({}) var sampler_{slot}: sampler;", 2 + 2 * slot);
    }
    for (index, (kind, name)) in MapKind::ALL.into_iter().zip(NAMES).enumerate() {
        let count = kind.channels().len();
        let ty = ["f32", "vec2f", "vec3f", "vec4f"][count - 1];
        let value = places[index].map_or(format!("{ty}(1.0)"), |(slot, first)| {
            let channels = &"rgba"[first.into()..][..count];
            let uv = match kind {
                _ if !is_placed => format!("placed(uvs, {material}.placements[{index}])"),
                MapKind::Occlusion => "uvs.zw".into(),
                _ => "uvs.xy".into(),
            };
            format!("textureSample(map_{slot}, sampler_{slot}, {uv}).{channels}")
        });
        _ = writeln!(text, "fn {name}(uvs: vec4f) -> {ty} {{ return {value}; }}");
    }
    ShaderFile { path: "maps.wesl".into(), text: text.into() }
}
