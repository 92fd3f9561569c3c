//! The most that a file may hold. Each is checked from counts and headers, before anything is decoded.

/// The longest side of a picture, in pixels.
pub const IMAGE_SIDE: u32 = 16_384;
/// A model's triangles, lines and points, counting each mesh once.
pub const TRIANGLES: u64 = 30_000_000;
/// A model's triangles, lines and points, counting each mesh every time that it is shown.
pub const TRIANGLES_SHOWN: u64 = 200_000_000;
/// A model's vertices, counting each mesh once.
pub const VERTICES: u64 = 30_000_000;
/// A model's nodes.
pub const NODES: u64 = 1_000_000;
/// A model's primitives, counting each every time that it is shown.
pub const PARTS: u64 = 2_000_000;
/// The nodes on the way from a root to a leaf.
pub const NESTING: u64 = 4096;
/// A model's buffers, meshes, clips and pictures once they are decoded, in bytes.
pub const DECODED_BYTES: u64 = 8 << 30;

pub(crate) fn at_most(count: u64, what: &str, limit: u64) -> Result<(), String> {
    if count <= limit { Ok(()) } else { Err(format!("it has {count} {what}, but the limit is {limit}")) }
}

/// Reads a file, unless it is endless or larger than anything may be once decoded.
///
/// # Errors
/// If the path cannot be read, is not a plain file, or holds more than [`DECODED_BYTES`].
pub fn read(path: &std::path::Path) -> Result<Vec<u8>, String> {
    let about = path.metadata().map_err(|cause| cause.to_string())?;
    if !about.is_file() {
        return Err("it is not a file".into());
    }
    at_most(about.len(), "bytes", DECODED_BYTES)?;
    std::fs::read(path).map_err(|cause| cause.to_string())
}
