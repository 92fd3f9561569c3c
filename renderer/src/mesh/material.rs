//! Materials on the device: a uniform block each, and their maps.

use std::collections::HashMap;
use std::sync::Arc;

use diptych_assets::{self as assets, AlphaMode, Dial, Image, Map, MapKind, Mips, Model, Sampling};
use diptych_hal::{
    Buffer, BufferUsage, Filter, Format, Gpu, Resource, Result, Sampler, Texture, TextureDesc, UNIFORM_ALIGNMENT, Wrap,
    block,
};
use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use super::packing::{self, MAX_SLOTS, Slot};
use super::variant::Variant;

block! {
    pub struct Material {
        base_color: Vec4,
        emissive: Vec3,
        cutoff: f32,
        metallic: f32,
        roughness: f32,
        normal_scale: f32,
        occlusion_strength: f32,
        f0: Vec3,
        specular: f32,
        sheen_color: Vec3,
        sheen_roughness: f32,
        clearcoat: f32,
        clearcoat_roughness: f32,
        clearcoat_normal_scale: f32,
        iridescence: f32,
        film_thickness: Vec2,
        film_ior: f32,
        anisotropy: f32,
        grain: Vec2,
        ior: f32,
        dispersion: f32,
        absorption: Vec3,
        thickness: f32,
        transmission: f32,
        backlight: f32,
        exponent: f32,
        highlight: f32,
        rim_gloss: f32,
        _before_offsets: [f32; 3],
        shared_offsets: Vec4,
        shared_rows: [Vec4; 2],
        occlusion_rows: [Vec4; 2],
        placements: [[Vec4; 2]; MapKind::ALL.len()],
    }
}

#[derive(Clone)]
pub struct BoundMaterial {
    /// The block, then each slot's texture and sampler.
    pub resources: [Resource; 1 + 2 * MAX_SLOTS],
    pub variant: Variant,
    /// What dials are applied to.
    pub source: assets::Material,
}

/// The materials of one model.
#[derive(Default)]
pub struct Materials {
    /// Absent for those that nothing shows.
    pub bound: Vec<Option<BoundMaterial>>,
    blocks: Option<Buffer>,
    /// By picture, whether it is sRGB, and whether it has mip levels.
    textures: HashMap<(usize, bool, bool), (Texture, Arc<Image>)>,
}

impl Materials {
    /// Fills `self` step by step, so that a failure leaves nothing that `destroy` would miss.
    pub fn upload(&mut self, gpu: &mut Gpu, model: &Model, texture_size: u32) -> Result<()> {
        let stride = size_of::<Material>().next_multiple_of(UNIFORM_ALIGNMENT as usize);
        let mut bytes = vec![0u8; stride * model.materials.len().max(1)];
        for (room, material) in bytes.chunks_mut(stride).zip(&model.materials) {
            room[..size_of::<Material>()].copy_from_slice(bytemuck::bytes_of(&Material::of(material)));
        }
        let blocks = *self.blocks.insert(gpu.upload("materials", BufferUsage::Uniform, &bytes)?.buffer);

        // Whatever a clip can switch on is compiled in from the start.
        let mut fullest = model.materials.clone();
        for dial in model.driven() {
            if let Dial::Material(index, factor) = dial {
                fullest[index].set(factor, Vec4::ONE);
            }
        }
        self.bound = vec![None; model.materials.len()];
        for index in model.parts().map(|part| part.primitive.material) {
            if self.bound[index].is_some() {
                continue;
            }
            let source = model.materials[index].clone();
            let (places, slots) = packing::pack(&source);
            let mut resources = [Resource::None; 1 + 2 * MAX_SLOTS];
            resources[0] = blocks.slice((index * stride) as u32, stride as u32).into();
            for (pair, slot) in resources[1..].as_chunks_mut().0.iter_mut().zip(slots) {
                *pair = [self.texture(gpu, &source.name, &slot, texture_size)?.into(), sampler(slot.sampling).into()];
            }
            self.bound[index] =
                Some(BoundMaterial { resources, variant: Variant::of(&fullest[index], places), source });
        }
        Ok(())
    }

    /// A material that something shows.
    pub fn get(&self, index: usize) -> &BoundMaterial {
        self.bound[index].as_ref().expect("every part's material is uploaded")
    }

    /// Levels larger than `texture_size` or the device allows are left out.
    fn texture(&mut self, gpu: &mut Gpu, material: &str, slot: &Slot, texture_size: u32) -> Result<Texture> {
        let Slot { image, srgb, sampling } = slot;
        let key @ (.., has_mips) = (Arc::as_ptr(image).addr(), *srgb, sampling.mips != Mips::None);
        if let Some(&(texture, _)) = self.textures.get(&key) {
            return Ok(texture);
        }
        let longest = gpu.capabilities().texture_side.min(texture_size).max(1);
        let smallest = if has_mips { 1 } else { longest };
        let halve = |image: &Image| (image.size.max_element() > smallest).then(|| image.halved(*srgb));
        let smaller: Vec<_> = std::iter::successors(halve(image), halve).collect();
        let fits = |level: &&Image| level.size.max_element() <= longest;
        let levels: Vec<_> = [&**image].into_iter().chain(&smaller).filter(fits).collect();
        let format = if *srgb { Format::Rgba8Srgb } else { Format::Rgba8 };
        let desc = TextureDesc::new(format, levels[0].size).with_levels(levels.len() as u32);
        let texture = gpu.create_texture(&format!("maps of `{material}`"), desc)?;
        self.textures.insert(key, (texture, image.clone()));
        (0..)
            .zip(levels)
            .try_for_each(|(index, level)| gpu.write_texture(texture, index, level.pixels.as_flattened()))?;
        Ok(texture)
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.blocks.into_iter().for_each(|blocks| gpu.destroy_buffer(blocks));
        self.textures.into_values().for_each(|(texture, _)| gpu.destroy_texture(texture));
    }
}

impl Material {
    /// Files and splines can leave any number out of range, so those that could give NaN are clamped.
    pub fn of(material: &assets::Material) -> Self {
        let placement = |map: &Option<Map>| {
            let Some(Map { transform, uv_set, .. }) = map else { return [Vec4::ZERO; 2] };
            let matrix = transform.matrix();
            [matrix.matrix2.to_cols_array().into(), matrix.translation.extend(*uv_set as f32).extend(0.0)]
        };
        let ior = material.ior.clamp(0.0, 1e3);
        let f0 = material.specular_color * ((ior - 1.0) / (ior + 1.0)).powi(2);
        let roughness = material.roughness.clamp(0.06, 1.0);
        let exponent = (roughness.powi(-4) - 1.0).max(0.25);
        // With a roughness map, each pixel finds its own.
        let peak = if material.map(MapKind::MetallicRoughness).is_some() { 1.0 } else { exponent + 1.0 };
        let mut maps = MapKind::ALL.into_iter().filter(|&kind| kind != MapKind::Occlusion);
        let (shared_rows, shared_offset) = rows(maps.find_map(|kind| material.map(kind)));
        let (occlusion_rows, occlusion_offset) = rows(material.map(MapKind::Occlusion));
        let kept = material.attenuation_color.clamp(Vec3::splat(1e-9), Vec3::ONE);
        Self {
            base_color: material.base_color,
            emissive: (material.emissive * material.emissive_strength).clamp(Vec3::ZERO, Vec3::splat(1e12)),
            cutoff: if let AlphaMode::Mask(cutoff) = material.alpha { cutoff } else { 0.0 },
            metallic: material.metallic,
            roughness: material.roughness,
            normal_scale: material.normal_scale.clamp(-1e6, 1e6),
            occlusion_strength: material.occlusion_strength.clamp(0.0, 1.0),
            f0,
            specular: material.specular,
            sheen_color: material.sheen_color,
            sheen_roughness: material.sheen_roughness,
            clearcoat: material.clearcoat,
            clearcoat_roughness: material.clearcoat_roughness,
            clearcoat_normal_scale: material.clearcoat_normal_scale.clamp(-1e6, 1e6),
            iridescence: material.iridescence,
            film_thickness: Vec2::new(material.film_thinnest, material.film_thickest)
                .clamp(Vec2::ZERO, Vec2::splat(1e5)),
            film_ior: material.iridescence_ior.clamp(1.0, 1e3),
            anisotropy: material.anisotropy,
            grain: Vec2::from_angle(material.anisotropy_rotation),
            ior: if ior == 0.0 { 1e3 } else { ior.max(1.0) },
            dispersion: material.dispersion.clamp(0.0, 1e3),
            absorption: -kept.map(f32::ln) / material.attenuation_distance.max(1e-9),
            thickness: material.thickness.clamp(0.0, 1e9),
            transmission: material.transmission,
            backlight: material.backlight.clamp(0.0, 1e3),
            exponent,
            highlight: f0.y * material.specular.clamp(0.0, 1.0) * peak / (4.0 * std::f32::consts::PI),
            rim_gloss: (1.0 - roughness).powi(2).max(f0.y),
            _before_offsets: [0.0; 3],
            shared_offsets: Vec4::new(shared_offset.x, shared_offset.y, occlusion_offset.x, occlusion_offset.y),
            shared_rows,
            occlusion_rows,
            placements: material.maps.each_ref().map(placement),
        }
    }
}

fn rows(map: Option<&Map>) -> ([Vec4; 2], Vec2) {
    let (matrix, uv_set) = map.map(|map| (map.transform.matrix(), map.uv_set)).unwrap_or_default();
    let row = |index| Vec4::from((matrix.matrix2.row(index), Vec2::ZERO));
    ([0, 1].map(|index| if uv_set == 0 { row(index) } else { row(index).zwxy() }), matrix.translation)
}

fn sampler(sampling: Sampling) -> Sampler {
    let filter = |nearest| if nearest { Filter::Nearest } else { Filter::Linear };
    let wrap = sampling.wrap.map(|wrap| match wrap {
        assets::Wrap::Repeat => Wrap::Repeat,
        assets::Wrap::Clamp => Wrap::Clamp,
        assets::Wrap::Mirror => Wrap::Mirror,
    });
    Sampler {
        magnify: filter(sampling.magnify_nearest),
        minify: filter(sampling.minify_nearest),
        mip: filter(sampling.mips == Mips::Nearest),
        wrap,
        ..Sampler::LINEAR
    }
}
