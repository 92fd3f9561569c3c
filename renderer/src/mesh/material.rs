//! Materials on the device: a uniform block each, and their maps.

use std::collections::HashMap;
use std::sync::Arc;

use diptych_assets::{self as assets, AlphaMode, Dial, Dials, Map, MapKind, Mips, Model, Sampling};
use diptych_hal::{Buffer, BufferUsage, Filter, Gpu, Resource, Result, Sampler, UNIFORM_ALIGNMENT, Wrap, block};
use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use super::Preparation;
use super::packing::{self, MAX_SLOTS};
use super::pictures::Picture;
use super::variant::Variant;

block! {
    #[derive(Default)]
    pub struct Growth { radius: f32, bottom: f32, top: f32, leaf: f32, sway: f32, nearness: f32, texels: f32, fattening: f32 }
}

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
        translucency: f32,
        ground_blend: f32,
        marks: u32,
        shared_offsets: Vec4,
        shared_rows: [Vec4; 2],
        occlusion_rows: [Vec4; 2],
        growth: Growth,
        pub placements: [[Vec4; 2]; MapKind::ALL.len()],
    }
}

#[derive(Clone)]
pub struct BoundMaterial {
    /// The block, then each slot's texture and sampler.
    pub resources: [Resource; 1 + 2 * MAX_SLOTS],
    pub variant: Variant,
    /// What dials are applied to.
    pub source: assets::Material,
    /// For each slot, its picture and its placement.
    pub slots: Vec<(usize, (usize, f32))>,
}

/// The materials of one model.
#[derive(Default)]
pub struct Materials {
    /// Absent for those that nothing shows.
    pub bound: Vec<Option<BoundMaterial>>,
    blocks: Option<Buffer>,
    pub pictures: Vec<Picture>,
}

impl BoundMaterial {
    /// As some dials leave it, if they change it. `index` is its own.
    pub fn dialled(&self, index: usize, dials: &Dials) -> Option<assets::Material> {
        dials.factors(index).next()?;
        let mut material = self.source.clone();
        dials.factors(index).for_each(|(factor, value)| material.set(factor, value));
        Some(material)
    }
}

impl Materials {
    /// Fills `self` step by step, so that a failure leaves nothing that `destroy` would miss.
    pub fn upload(&mut self, gpu: &mut Gpu, model: &Model, preparation: &Preparation) -> Result<()> {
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
        // By image, whether it is sRGB, has mip levels and is streamed. The image is kept, so that its address is not reused.
        let mut known = HashMap::new();
        let meshes = model.nodes.iter().filter(|own| !own.hidden).filter_map(|own| own.mesh);
        for index in meshes.flat_map(|own| &model.meshes[own].primitives).map(|own| own.material) {
            if self.bound[index].is_some() {
                continue;
            }
            let source = model.materials[index].clone();
            let (places, slots) = packing::pack(&source);
            let mut resources = [Resource::None; 1 + 2 * MAX_SLOTS];
            resources[0] = blocks.slice((index * stride) as u32, stride as u32).into();
            // A cut-out shapes shadows, whose sharpness does not go by the camera's distance.
            let streams = preparation.streams && !matches!(source.alpha, AlphaMode::Mask(_));
            let (mut own, preparation) = (Vec::new(), &Preparation { streams, ..*preparation });
            for (pair, slot) in resources[1..].as_chunks_mut().0.iter_mut().zip(slots) {
                let key =
                    (Arc::as_ptr(&slot.image).addr(), slot.srgb, slot.sampling.mips != Mips::None, preparation.streams);
                let (picture, _) = *known.entry(key).or_insert_with(|| (self.pictures.len(), slot.image.clone()));
                if picture == self.pictures.len() {
                    self.pictures.push(Picture::new(gpu, &source.name, &slot, preparation)?);
                }
                *pair = [self.pictures[picture].texture.into(), sampler(slot.sampling).into()];
                own.push((picture, slot.placement));
            }
            self.bound[index] =
                Some(BoundMaterial { resources, variant: Variant::of(&fullest[index], places), source, slots: own });
        }
        Ok(())
    }

    /// Asks for the mip levels of a material on a part whose coordinates run so far in a pixel.
    pub fn want(&mut self, index: usize, runs: [f32; 2]) {
        for &(picture, (set, scale)) in self.bound[index].iter().flat_map(|own| &own.slots) {
            self.pictures[picture].want(runs[set] * scale);
        }
    }

    /// Follows pictures to their new textures.
    pub fn rebind(&mut self) {
        for BoundMaterial { resources, slots, .. } in self.bound.iter_mut().flatten() {
            (1..).step_by(2).zip(slots).for_each(|(at, own)| resources[at] = self.pictures[own.0].texture.into());
        }
    }

    /// A material that something shows.
    pub fn get(&self, index: usize) -> &BoundMaterial {
        self.bound[index].as_ref().expect("every part's material is uploaded")
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.blocks.into_iter().for_each(|blocks| gpu.destroy_buffer(blocks));
        self.pictures.into_iter().for_each(|own| gpu.destroy_texture(own.texture));
    }
}

/// The greatest ID of an object. Terrains, debris and particles have it.
pub const MAX_ID: u16 = 0x7fff;

/// As `marks.wesl` reads them.
pub fn marks(id: u16, is_character: bool, value: f32, subsurface: f32) -> u32 {
    const DEEPEST: f32 = 0.1;
    let [value, subsurface] = [value, (subsurface / DEEPEST).sqrt()].map(|own| u32::from((own * 255.0).round() as u8));
    u32::from(id.clamp(1, MAX_ID)) | u32::from(is_character) << 15 | value << 16 | subsurface << 24
}

impl Material {
    /// The same on one instance, for a group, whose draws carry no marks of their own.
    pub fn marked(self, instance: &crate::Instance) -> Self {
        Self { marks: self.marks & !0xffff | marks(instance.id, instance.is_character, 0.0, 0.0), ..self }
    }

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
        let growth = material.growth.map(|own| Growth {
            radius: own.radius,
            bottom: own.heights[0],
            top: own.heights[1],
            leaf: own.leaf,
            sway: own.sway,
            nearness: 1.0 / own.distance.min(1e30),
            texels: material.map(MapKind::BaseColor).map_or(1.0, |own| own.image.size.max_element() as f32),
            fattening: if own.is_impostor { 0.09 } else { 0.06 },
        });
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
            translucency: material.translucency.clamp(0.0, 1.0),
            ground_blend: material.ground_blend.clamp(1e-6, 1e6),
            marks: marks(MAX_ID, false, material.value, material.subsurface),
            growth: growth.unwrap_or_default(),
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
        assets::Wrap::Clamp => Wrap::Clamp,
        assets::Wrap::Mirror => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    Sampler {
        magnify: filter(sampling.magnify_nearest),
        minify: filter(sampling.minify_nearest),
        mip: filter(sampling.mips == Mips::Nearest),
        wrap,
        ..Sampler::LINEAR
    }
}
