//! The parts of glTF 2.0's JSON that are read. Absent properties take the specification's defaults.

use std::collections::BTreeMap;

use glam::{Mat4, Vec2, Vec3, Vec4};
use serde::Deserialize;
use serde_json::Value;

macro_rules! objects {
    ($(struct $name:ident { $($(#[$meta:meta])* $field:ident: $ty:ty),* $(,)? })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $($(#[$meta])* pub $field: $ty),* }
    )*};
}

objects! {
    struct Root {
        asset: Asset,
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        animations: Vec<Animation>,
        cameras: Vec<Camera>,
        /// Read by path.
        materials: Vec<Value>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
        extensions: RootExtensions,
    }
    struct RootExtensions {
        #[serde(rename = "KHR_lights_punctual")] lights: Lights,
        #[serde(rename = "KHR_materials_variants")] variants: Variants,
    }
    struct Variants { variants: Vec<Variant> }
    struct Variant { name: Option<String> }
    struct Asset { version: String, min_version: Option<String> }
    struct Scene { name: Option<String>, nodes: Vec<usize> }
    struct Node {
        name: Option<String>,
        children: Vec<usize>,
        matrix: Option<Mat4>,
        translation: Vec3,
        rotation: Option<Vec4>,
        scale: Option<Vec3>,
        mesh: Option<usize>,
        skin: Option<usize>,
        weights: Option<Vec<f32>>,
        camera: Option<usize>,
        extras: Value,
        extensions: NodeExtensions,
    }
    struct NodeExtensions {
        #[serde(rename = "KHR_lights_punctual")] lights: LightUse,
        #[serde(rename = "EXT_mesh_gpu_instancing")] instancing: Instancing,
        #[serde(rename = "MSFT_lod")] lod: Lod,
    }
    struct Lod { ids: Vec<usize> }
    struct Instancing { attributes: BTreeMap<String, usize> }

    struct Lights { lights: Vec<Light> }
    struct LightUse { light: Option<usize> }
    struct Light { r#type: String, color: Option<Vec3>, intensity: Option<f32>, range: Option<f32>, spot: Spot }
    struct Spot { inner_cone_angle: f32, outer_cone_angle: Option<f32> }
    struct Camera { name: Option<String>, r#type: String, perspective: Projection, orthographic: Projection }
    struct Projection { yfov: Option<f32>, ymag: f32, znear: Option<f32>, zfar: Option<f32> }

    struct Mesh { primitives: Vec<Primitive>, weights: Vec<f32>, extras: Value }
    struct Primitive {
        attributes: BTreeMap<String, usize>,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<BTreeMap<String, usize>>,
        extensions: PrimitiveExtensions,
    }
    struct PrimitiveExtensions {
        #[serde(rename = "KHR_draco_mesh_compression")] draco: Option<Draco>,
        #[serde(rename = "KHR_materials_variants")] variants: Mappings,
    }
    struct Draco { buffer_view: usize, attributes: BTreeMap<String, u32> }
    struct Mappings { mappings: Vec<Mapping> }
    struct Mapping { material: usize, variants: Vec<usize> }
    struct Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize> }

    struct Animation { name: Option<String>, channels: Vec<Channel>, samplers: Vec<Curve> }
    struct Channel { sampler: usize, target: Target }
    struct Target { node: Option<usize>, path: String, extensions: TargetExtensions }
    struct TargetExtensions { #[serde(rename = "KHR_animation_pointer")] pointer: Pointer }
    struct Pointer { pointer: Option<String> }
    struct Curve { input: usize, output: usize, interpolation: Option<String> }

    struct TextureUse { index: usize, tex_coord: usize, extensions: TextureUseExtensions }
    struct TextureUseExtensions { #[serde(rename = "KHR_texture_transform")] transform: TextureTransform }
    struct TextureTransform { offset: Vec2, rotation: f32, scale: Option<Vec2>, tex_coord: Option<usize> }
    struct Texture { sampler: Option<usize>, source: Option<usize>, extensions: TextureExtensions }
    struct TextureExtensions {
        #[serde(rename = "KHR_texture_basisu")] basis: Source,
        #[serde(rename = "EXT_texture_webp")] webp: Source,
    }
    struct Source { source: Option<usize> }
    struct Sampler { mag_filter: u32, min_filter: u32, wrap_s: u32, wrap_t: u32 }
    struct Image { uri: Option<String>, buffer_view: Option<usize> }

    struct Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        r#type: String,
        sparse: Option<Sparse>,
    }
    struct Sparse { count: usize, indices: SparseData, values: SparseData }
    struct SparseData { buffer_view: usize, byte_offset: usize, component_type: u32 }
    struct View {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: Option<usize>,
        extensions: ViewExtensions,
    }
    struct ViewExtensions {
        #[serde(rename = "KHR_meshopt_compression", alias = "EXT_meshopt_compression")] meshopt: Option<Meshopt>,
    }
    struct Meshopt {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: String,
        filter: Option<String>,
    }
    struct Buffer { uri: Option<String>, byte_length: usize, extensions: BufferExtensions }
    struct BufferExtensions {
        #[serde(rename = "KHR_meshopt_compression", alias = "EXT_meshopt_compression")] meshopt: Fallback,
    }
    struct Fallback { fallback: bool }
}

/// Item `index` of a list, or an error that names the list.
pub fn item<'a, T>(list: &'a [T], what: &str, index: usize) -> Result<&'a T, String> {
    list.get(index).ok_or_else(|| format!("{what} {index} does not exist"))
}
