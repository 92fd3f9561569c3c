//! What meshes read of the country around them: terrains, the snow on those, and the wind that sways plants.

mod breeze;
mod land;
mod tiles;

use std::sync::Arc;

use breeze::Breeze;
use diptych_assets::terrain::Terrain;
use diptych_assets::{Bounds, Scratch};
use diptych_hal::{
    BufferSlice, Format, Frame, Gpu, GridKind, Kernel, Resource, Sampler, Shader, ShaderFile, Texture, TextureDesc,
    shader_file,
};
use diptych_sims::Snow;
use glam::Vec3Swizzles;
pub(crate) use land::Soil;
use land::{Coat, GpuLand, Ground};
pub(crate) use tiles::{Tile, Tiler};

use crate::shaders::Variants;
use crate::{Carrier, Result, Scene};

/// Its resources are so many, and follow so many others in group 2.
pub(crate) const RESOURCES: usize = 11;
pub(crate) const FIRST_BINDING: usize = 9;

const LIBRARY: [ShaderFile; 7] = [
    shader_file!("coats.wesl"),
    shader_file!("drifts.wesl"),
    shader_file!("ground.wesl"),
    shader_file!("impostor.wesl"),
    shader_file!("plant.wesl"),
    shader_file!("relief.wesl"),
    shader_file!("soil.wesl"),
];

pub(crate) fn declare(shader: Shader) -> Shader {
    shader.imports(LIBRARY).block::<Ground>().block::<Coat>().block::<breeze::Outdoors>()
}

/// A terrain in one frame.
struct Shown {
    land: usize,
    bounds: Bounds,
    uniforms: Ground,
    sent: Option<BufferSlice>,
}

#[derive(Default)]
pub(crate) struct Landscape {
    lands: Vec<GpuLand>,
    /// In the order of the scene's instances.
    shown: Vec<Shown>,
    /// All that any of those needs of a shader, if there are any.
    pub soil: Option<Soil>,
    breeze: Breeze,
    has_plants: bool,
    denting: Variants<(), Kernel>,
    /// Stands in for the maps that a frame has not drawn.
    blank: Option<Texture>,
    dents: Option<Texture>,
    /// How far ahead each pixel's terrain is.
    pub distances: Option<Texture>,
}

pub(crate) fn terrains<'a>(scene: &Scene<'a>) -> impl Iterator<Item = &'a Terrain> + use<'a> {
    scene
        .instances
        .iter()
        .filter_map(|own| if let Some(Carrier::Terrain(own)) = own.carrier { Some(own) } else { None })
}

pub(crate) fn open_snow<'a>(scene: &Scene<'a>) -> Option<&'a Snow> {
    scene.snow.filter(|own| own.settings().open.is_some())
}

impl Landscape {
    /// Brings a scene's terrains to the device.
    pub fn update(&mut self, gpu: &mut Gpu, scene: &Scene, pixel_per_metre: f32, has_plants: bool) -> Result<()> {
        self.lands.extract_if(.., |own| own.is_orphan()).for_each(|own| own.destroy(gpu));
        self.shown.clear();
        (self.soil, self.has_plants) = (None, has_plants);
        for terrain in terrains(scene) {
            diptych_assets::setting::within("detail", terrain.detail, 80.0..=1024.0)?;
            let known = self.lands.iter().position(|own| own.holds(terrain.land()));
            if known.is_none() {
                let uploaded = GpuLand::new(gpu, Arc::clone(terrain.land()));
                self.lands.push(
                    uploaded.map_err(|error| error.cured_by("give the terrain fewer `points`, or smaller pictures"))?,
                );
            }
            let (land, tiler) = (known.unwrap_or(self.lands.len() - 1), Tiler::new(terrain, scene));
            self.lands[land].follow_holes(gpu, terrain)?;
            let uniforms = Ground::of(&tiler, open_snow(scene));
            self.shown.push(Shown { land, bounds: terrain.land().bounds, uniforms, sent: None });
            self.soil =
                Some(self.soil.unwrap_or_default().with(terrain.land(), open_snow(scene).is_some(), scene.quality));
        }
        if self.blank.is_none() && self.soil.is_some() {
            self.blank = Some(gpu.create_texture("nothing", TextureDesc::new(Format::Rgba16f, [1, 1]))?);
        }
        if self.soil.is_some_and(|own| own.snow) {
            let shader = || Shader::new(shader_file!("dents.wgsl")).grid("snow", Snow::STATE);
            self.denting.require((), || gpu.create_kernel(&shader(), GridKind::D2(Format::Rgba16f)))?;
        }
        if has_plants { self.breeze.update(gpu, scene, pixel_per_metre) } else { Ok(()) }
    }

    /// The terrain that something blends into: the nearest.
    pub fn under(&self, bounds: &Bounds) -> Option<usize> {
        let gaps: Scratch<_> = self.shown.iter().map(|own| own.bounds.distance(bounds.center())).collect();
        (0..gaps.len()).min_by(|&a, &b| gaps[a].total_cmp(&gaps[b]))
    }

    pub fn has_several(&self) -> bool {
        self.shown.len() > 1
    }

    /// Sends its uniforms. Until [`draw`](Self::draw), the air is still and the snow untrodden.
    pub fn send(&mut self, frame: &mut Frame) {
        self.shown.iter_mut().for_each(|own| own.sent = Some(frame.uniforms(&own.uniforms)));
        (self.dents, self.distances) = (None, None);
        if self.has_plants {
            self.breeze.send(frame);
        }
    }

    /// Draws the maps that vertices read.
    pub fn draw(&mut self, frame: &mut Frame, scene: &Scene) {
        if self.has_plants {
            self.breeze.draw(frame, scene);
        }
        if let Some(snow) = open_snow(scene).filter(|_| self.soil.is_some()) {
            let dents = *self.dents.insert(frame.transient(Format::Rgba16f, snow.state().size().xy()));
            frame.kernel("snow.dents", self.denting.get(&())).read(snow.state()).write(dents).run(&());
        }
    }

    /// For a mesh that is, or blends into, one of the frame's terrains.
    pub fn resources(&self, terrain: Option<usize>) -> [Resource; RESOURCES] {
        let mut all = [Resource::None; RESOURCES];
        let (outdoors, map) = self.breeze.sent.filter(|_| self.has_plants).unzip();
        all[..3].copy_from_slice(&[outdoors.into(), map.flatten().or(self.breeze.calm).into(), Sampler::LINEAR.into()]);
        if let Some(own) = terrain.and_then(|own| self.shown.get(own)) {
            all[3] = own.sent.into();
            all[4..9].copy_from_slice(&self.lands[own.land].textures());
            all[9..].copy_from_slice(&[self.dents, self.distances].map(|own| own.or(self.blank).into()));
        }
        all
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.lands.into_iter().for_each(|own| own.destroy(gpu));
        self.blank.into_iter().for_each(|own| gpu.destroy_texture(own));
        self.breeze.destroy(gpu);
        self.denting.destroy(gpu);
    }
}
