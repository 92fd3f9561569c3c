//! A terrain on the device.

use std::sync::{Arc, Weak};

use bytemuck::Zeroable;
use diptych_assets::Image;
use diptych_assets::terrain::{Land, Layer, MAX_LAYERS, Relief, Terrain, Tiling};
use diptych_hal::{Format, Gpu, Resource, Result, Shader, Texture, TextureDesc, TextureKind, block};
use diptych_sims::Snow;
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use rayon::prelude::*;

use super::Tiler;
use crate::Quality;

/// What a shader needs to draw some terrains' layers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Soil {
    wang: bool,
    bombing: bool,
    relief: bool,
    cliffs: bool,
    many: bool,
    pub snow: bool,
}

impl Soil {
    pub fn with(self, land: &Land, snow: bool, quality: Quality) -> Self {
        let is_rich = quality != Quality::Low;
        let any = |is: fn(&Layer) -> bool| land.layers.iter().any(is);
        Self {
            wang: self.wang || any(|own| own.settings.tiling == Tiling::Wang),
            bombing: self.bombing || is_rich && any(|own| own.settings.tiling == Tiling::Bombing),
            relief: self.relief || is_rich && any(|own| own.settings.relief != Relief::Flat),
            cliffs: self.cliffs || any(|own| own.settings.cliff),
            many: self.many || land.layers.len() > 4,
            snow,
        }
    }

    /// Only what moves vertices.
    pub fn shape(self) -> Self {
        Self { snow: self.snow, many: self.many && self.snow, ..Self::default() }
    }

    pub fn flag(self, shader: Shader) -> Shader {
        let flags = [
            ("WANG", self.wang),
            ("BOMBING", self.bombing),
            ("RELIEF", self.relief),
            ("CLIFFS", self.cliffs),
            ("MANY_LAYERS", self.many),
            ("SNOW", self.snow),
        ];
        shader.flags(flags)
    }
}

block! {
    pub struct Coat { per_metre: f32, depth: f32, samples: f32, turns: f32, least_step: f32, is_wang: f32, is_cliff: f32, mottle: f32 }
}

block! {
    pub struct Ground {
        corner: Vec2,
        spacing: Vec2,
        last: Vec2,
        eye: Vec2,
        to_cover: Vec4,
        lift: f32,
        has_many: f32,
        depth: f32,
        drifts: f32,
        softness: [Vec4; 2],
        window: Vec3,
        cell: f32,
        snow_color: Vec4,
        slush: Vec3,
        sparkle: f32,
        coats: [Coat; MAX_LAYERS],
    }
}

impl Ground {
    pub fn of(tiler: &Tiler, snow: Option<&Snow>) -> Self {
        let land = tiler.terrain.land();
        let ([corner, spacing], pixels) = (land.heights.lattice(), land.cover[0].size.as_vec2());
        let mut own = Self {
            corner,
            spacing,
            last: (land.heights.points() - 1).as_vec2(),
            eye: tiler.eye,
            to_cover: ((pixels - 1.0) / pixels / land.bounds.size().xz(), 0.5 / pixels).into(),
            lift: tiler.lift,
            has_many: f32::from(land.layers.len() > 4),
            ..Self::zeroed()
        };
        for (index, (coat, Layer { settings, span, depth, .. })) in own.coats.iter_mut().zip(&land.layers).enumerate() {
            own.softness[index / 4][index % 4] = settings.soft.into();
            *coat = Coat {
                per_metre: span.recip(),
                depth: if settings.relief == Relief::Flat { 0.0 } else { depth / span },
                samples: if settings.tiling == Tiling::Bombing { settings.samples as f32 } else { 1.0 },
                turns: settings.turn.into(),
                least_step: (settings.steps as f32).recip(),
                is_wang: f32::from(settings.tiling == Tiling::Wang),
                is_cliff: settings.cliff.into(),
                mottle: settings.mottle,
            };
        }
        if let Some((snow, [middle, size])) = snow.map(|own| (own.settings(), own.area())) {
            (own.depth, own.drifts, own.sparkle) = (snow.depth, snow.drifts, snow.sparkle);
            (own.window, own.cell) = (middle.extend(size.x.recip()), size.x / snow.cell_counts().x as f32);
            own.snow_color = snow.color.0.extend(f32::from(own.softness == [Vec4::ZERO; 2]));
            own.slush = snow.slush_color.0 / snow.color.0.max(Vec3::splat(1e-3));
        }
        own
    }
}

pub struct GpuLand {
    land: Weak<Land>,
    /// Heights, cover, colours and details.
    textures: Vec<Texture>,
    holes: Option<(Weak<Vec<u8>>, Texture)>,
}

fn array(gpu: &mut Gpu, name: &str, format: Format, images: Vec<&Image>) -> Result<Texture> {
    let levels = images[0].size.max_element().ilog2() + 1;
    let desc =
        TextureDesc::new(format, images[0].size).layered(TextureKind::Array, images.len() as u32).with_levels(levels);
    let (texture, mut smaller) = (gpu.create_texture(name, desc)?, Vec::<Image>::new());
    let written = (0..levels).try_for_each(|level| {
        let own = if level == 0 { images.clone() } else { smaller.iter().collect() };
        gpu.write_texture(
            texture,
            level,
            own.iter().map(|own| &own.pixels[..]).collect::<Vec<_>>().concat().as_flattened(),
        )?;
        smaller = own.par_iter().map(|own| own.halved(format == Format::Rgba8Srgb)).collect();
        Ok(())
    });
    written.map(|()| texture).inspect_err(|_| gpu.destroy_texture(texture))
}

impl GpuLand {
    pub fn new(gpu: &mut Gpu, land: Arc<Land>) -> Result<Self> {
        gpu.all_or_nothing(|gpu| {
            let mut own = Self { land: Arc::downgrade(&land), textures: Vec::new(), holes: None };
            let mut fill = || {
                own.textures.push(
                    gpu.create_texture("terrain heights", TextureDesc::new(Format::R32f, land.heights.points()))?,
                );
                gpu.write_texture(own.textures[0], 0, bytemuck::cast_slice(land.heights.values()))?;
                own.textures.push(array(gpu, "terrain cover", Format::Rgba8, land.cover.iter().collect())?);
                own.textures.push(array(
                    gpu,
                    "terrain colours",
                    Format::Rgba8Srgb,
                    land.layers.iter().map(|own| &own.colors).collect(),
                )?);
                own.textures.push(array(
                    gpu,
                    "terrain details",
                    Format::Rgba8,
                    land.layers.iter().map(|own| &own.details).collect(),
                )?);
                Ok(())
            };
            match fill() {
                Ok(()) => Ok(own),
                Err(error) => {
                    own.destroy(gpu);
                    Err(error)
                }
            }
        })
    }

    pub fn holds(&self, land: &Arc<Land>) -> bool {
        self.land.as_ptr() == Arc::as_ptr(land)
    }

    pub fn is_orphan(&self) -> bool {
        self.land.strong_count() == 0
    }

    pub fn follow_holes(&mut self, gpu: &mut Gpu, terrain: &Terrain) -> Result<()> {
        let holes = terrain.holes();
        if holes.is_empty() || self.holes.as_ref().is_some_and(|own| own.0.as_ptr() == Arc::as_ptr(holes)) {
            return Ok(());
        }
        let texture = match self.holes {
            Some((_, known)) => known,
            None => {
                gpu.create_texture("terrain holes", TextureDesc::new(Format::R8, terrain.land().heights.points() - 1))?
            }
        };
        self.holes = Some((Arc::downgrade(holes), texture));
        gpu.write_texture(texture, 0, holes)
    }

    pub fn textures(&self) -> [Resource; 5] {
        std::array::from_fn(|index| self.textures.get(index).or(self.holes.as_ref().map(|own| &own.1)).copied().into())
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.textures.into_iter().chain(self.holes.map(|own| own.1)).for_each(|own| gpu.destroy_texture(own));
    }
}
