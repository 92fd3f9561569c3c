//! Keeps pictures on the device for as long as anything holds their `Arc`.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Weak};

use diptych_assets::{Image, linear_to_srgb, srgb_to_linear};
use diptych_hal::{Format, Gpu, Result, Texture, TextureDesc};
use glam::Vec4;

use crate::Environment;

/// What a picture's bytes stand for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Encoding {
    /// sRGB. It is multiplied by alpha, so that filtering leaves no fringe.
    Color,
    Numbers,
}

/// By address, which the weak pointer keeps from being reused.
#[derive(Default)]
pub(crate) struct Depot(HashMap<(usize, Encoding), (Weak<dyn Any>, Texture)>);

impl Depot {
    /// Uploads it unless it is here.
    pub fn hold<T: Any>(
        &mut self,
        of: &Arc<T>,
        encoding: Encoding,
        upload: impl FnOnce() -> Result<Texture>,
    ) -> Result<Texture> {
        let key = (Arc::as_ptr(of).addr(), encoding);
        match self.0.get(&key) {
            Some(known) => Ok(known.1),
            None => upload().inspect(|&own| _ = self.0.insert(key, (Arc::downgrade(of) as Weak<dyn Any>, own))),
        }
    }

    pub fn find<T>(&self, of: &Arc<T>, encoding: Encoding) -> Option<Texture> {
        self.0.get(&(Arc::as_ptr(of).addr(), encoding)).map(|own| own.1)
    }

    pub fn picture(&mut self, gpu: &mut Gpu, image: &Arc<Image>, encoding: Encoding) -> Result<Texture> {
        self.hold(image, encoding, || upload(gpu, "pictures", image, encoding))
    }

    pub fn cube(&mut self, gpu: &mut Gpu, environment: &Arc<Environment>) -> Result<Texture> {
        self.hold(environment, Encoding::Numbers, || Ok(environment.upload_reflections(gpu)?.0))
    }

    pub fn forget_unused(&mut self, gpu: &mut Gpu) {
        self.0.extract_if(|_, own| own.0.strong_count() == 0).for_each(|(_, own)| gpu.destroy_texture(own.1));
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.0.into_values().for_each(|own| gpu.destroy_texture(own.1));
    }
}

/// With mip levels, less any that are too large for the device.
pub(crate) fn upload(gpu: &mut Gpu, name: &str, image: &Image, encoding: Encoding) -> Result<Texture> {
    let is_color = encoding == Encoding::Color;
    let first = Image::from_fn(image.size, |at| {
        let own = Vec4::from(image.pixel(at.x, at.y).map(f32::from)) / 255.0;
        if is_color {
            own.truncate().map(|value| linear_to_srgb(srgb_to_linear(value) * own.w)).extend(own.w)
        } else {
            own
        }
    });
    let all = std::iter::successors(Some(first), |own| (own.size.max_element() > 1).then(|| own.halved(is_color)));
    let levels: Vec<_> = all.filter(|own| own.size.max_element() <= gpu.capabilities().texture_side).collect();
    let desc = TextureDesc::new(if is_color { Format::Rgba8Srgb } else { Format::Rgba8 }, levels[0].size);
    let texture = gpu.create_texture(name, desc.with_levels(levels.len() as u32))?;
    (0..).zip(&levels).try_for_each(|(index, own)| gpu.write_texture(texture, index, own.pixels.as_flattened()))?;
    Ok(texture)
}
