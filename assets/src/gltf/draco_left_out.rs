//! Refuses primitives that Draco has compressed, in a build with no decoder.

use super::container::Document;
use super::schema::{Accessor, Draco, Primitive};

pub struct Decoded<'a>(&'a std::convert::Infallible);

impl<'a> Decoded<'a> {
    pub fn new(_: &Document, _: &Primitive, _: &'a Draco) -> Result<Self, String> {
        Err(crate::error::left_out("draco"))
    }

    pub fn indices(&self) -> Vec<u32> {
        match *self.0 {}
    }

    pub fn attribute<const N: usize>(&self, _: &str, _: &Accessor) -> Result<Option<Vec<[f32; N]>>, String> {
        match *self.0 {}
    }
}
