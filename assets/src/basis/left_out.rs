//! Refuses KTX2 files, in a build with no transcoder.

use crate::error::left_out;
use crate::{Blocks, Image};

pub fn measure(_: &[u8]) -> Result<glam::UVec2, String> {
    Err(left_out("basis"))
}

pub fn decode(_: &[u8]) -> Result<Image, String> {
    Err(left_out("basis"))
}

pub fn levels(_: &[u8], _: Blocks) -> Result<Vec<Vec<u8>>, String> {
    Err(left_out("basis"))
}
