//! Diptych's CPU data: meshes, images, skeletons and clips, read from glTF or generated. Nothing here needs a GPU.
//!
//! Units are metres, seconds and degrees, with +Y up.
//!
//! # Cargo features
//!
//! All are on by default. A file that needs one which is off is refused, with an error that names it.
//!
//! - `draco`: reads glTF meshes that are compressed with Draco.
//! - `basis`: reads KTX2 textures in Basis Universal.
//! - `webp`: reads WebP pictures.
//! - `exr`: reads and writes OpenEXR pictures.

mod basis;
mod clip;
mod color;
mod error;
mod fracture;
mod fray;
mod garment;
pub mod generate;
mod gltf;
mod heights;
mod image;
mod input;
mod lens;
mod levels;
mod light;
pub mod limits;
mod lut;
mod material;
mod mesh;
mod model;
pub mod output;
mod plant;
mod pose;
mod remesh;
mod scratch;
pub mod setting;
mod space;
mod stored;
mod table;
pub mod terrain;

pub use basis::{Basis, Blocks};
pub use clip::{Channel, ChannelTarget, Clip, Interpolation, Property};
pub use color::{Color, linear_to_srgb, luminance, srgb_to_linear};
pub use error::FileError;
pub use fracture::{Fracture, FractureSettings, Shard};
pub use garment::{Garment, GarmentKind};
pub use heights::HeightField;
pub use lens::Lens;
pub use levels::{Coarser, Level, MAX_LEVELS, coarser};
pub use light::{Light, LightKind, Mobility, Projection};
pub use lut::Lut;
pub use material::{
    AlphaMode, BlendBy, Factor, Map, MapKind, Material, MaterialSettings, Mips, Sampling, Shading, UvTransform, Wrap,
};
pub use mesh::{Mesh, MorphTarget, Primitive, Topology, Vertex};
pub use model::{CameraSummary, ClipSummary, LightSummary, Model, Node, Part, Selection, Skin, Summary};
pub use plant::{Growth, IMPOSTOR_SIDE, Plant, PlantShadow, SwayWeight};
pub use pose::{Dial, Dials, LensField, LightField, Pose};
pub use remesh::sketch;
pub use setting::SettingError;
pub use space::{Bounds, Capsule, Hull, Transform, rotation_from_degrees};
// Shared by Diptych's own crates, and no part of the API.
#[doc(hidden)]
pub use {
    scratch::Scratch,
    stored::Signature,
    table::{Checked, Ranged},
};

pub use crate::image::{Field, HdrImage, Image};
