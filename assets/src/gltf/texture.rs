//! The pictures that materials use, each decoded once.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::container::Document;
use super::schema::{self, TextureUse, item};
use crate::{Basis, Image, Map, Mips, Sampling, UvTransform, Wrap, limits};

pub struct Images<'a> {
    root: &'a schema::Root,
    decoded: BTreeMap<usize, (Arc<Image>, Option<Basis>)>,
}

fn source_of(texture: &schema::Texture) -> Option<usize> {
    let (basis, webp) = (texture.extensions.basis.source, texture.extensions.webp.source);
    let decodable = basis.filter(|_| cfg!(feature = "basis")).or(webp.filter(|_| cfg!(feature = "webp")));
    decodable.or(texture.source).or(basis).or(webp)
}

impl<'a> Images<'a> {
    /// `other_bytes` is what the rest of the model takes.
    pub fn decode<'u>(
        document: &Document<'a>,
        uses: impl Iterator<Item = &'u TextureUse>,
        other_bytes: u64,
    ) -> Result<Self, String> {
        let root = document.root;
        let wanted: BTreeSet<_> = uses.filter_map(|used| source_of(root.textures.get(used.index)?)).collect();
        let (mut files, mut bytes) = (Vec::new(), other_bytes);
        for index in wanted {
            let source = item(&root.images, "image", index)?;
            let uri = source.uri.as_ref().filter(|uri| !uri.starts_with("data:"));
            let name = format!("image {index}{}", uri.map(|uri| format!(" ({uri})")).unwrap_or_default());
            let file = file(document, source).map_err(|cause| format!("image {index}: {cause}"))?;
            bytes +=
                4 * Image::measure(&file).map_err(|cause| format!("{name}: {cause}"))?.as_u64vec2().element_product();
            limits::at_most(bytes, "or more bytes once decoded", limits::DECODED_BYTES)?;
            files.push((index, name, file));
        }
        let decoded = files.into_par_iter().map(|(index, name, file)| {
            let image = Arc::new(Image::decode(&file).map_err(|cause| format!("{name}: {cause}"))?);
            Ok::<_, String>((index, (image.clone(), Basis::of(&file, &image))))
        });
        Ok(Self { root, decoded: decoded.collect::<Vec<_>>().into_iter().collect::<Result<_, _>>()? })
    }

    /// `None` for a texture that has no picture.
    pub fn map(&self, used: &TextureUse) -> Result<Option<Map>, String> {
        let texture = item(&self.root.textures, "texture", used.index)?;
        let sampler = texture.sampler.map(|index| item(&self.root.samplers, "sampler", index)).transpose()?;
        let schema::TextureTransform { offset, rotation, scale, tex_coord } = used.extensions.transform;
        Ok(source_of(texture).map(|source| Map {
            image: self.decoded[&source].0.clone(),
            basis: self.decoded[&source].1.clone(),
            uv_set: tex_coord.unwrap_or(used.tex_coord),
            transform: UvTransform { offset, rotation, scale: scale.unwrap_or(glam::Vec2::ONE) },
            sampling: sampler.map(sampling).unwrap_or_default(),
            _more: (),
        }))
    }
}

fn file<'d>(document: &'d Document, source: &schema::Image) -> Result<Cow<'d, [u8]>, String> {
    match (&source.uri, source.buffer_view) {
        (Some(uri), _) => document.fetch(uri).map(Cow::Owned),
        (None, Some(view)) => document.view(view).map(|(bytes, _)| bytes.into()),
        (None, None) => Err("it has neither a URI nor a buffer view".into()),
    }
}

/// glTF names these with OpenGL's numbers.
fn sampling(source: &schema::Sampler) -> Sampling {
    const NEAREST_FILTERS: [u32; 3] = [9728, 9984, 9986];
    Sampling {
        wrap: [source.wrap_s, source.wrap_t].map(|code| match code {
            33071 => Wrap::Clamp,
            33648 => Wrap::Mirror,
            _ => Wrap::Repeat,
        }),
        magnify_nearest: NEAREST_FILTERS.contains(&source.mag_filter),
        minify_nearest: NEAREST_FILTERS.contains(&source.min_filter),
        mips: match source.min_filter {
            9728 | 9729 => Mips::None,
            9984 | 9985 => Mips::Nearest,
            _ => Mips::Blended,
        },
        _more: (),
    }
}
