//! Turns triangles into bricks on the device.
//!
//! Each triangle gives every sample of a brick a key that grows as it comes nearer, and the bits that it touches. The
//! largest key and the union of the bits are gathered in a scratch tile: by atomics with compute, and else by the depth
//! test and blending. Neither depends on the order of the triangles.

use diptych_hal::{
    Attribute, Blend, BufferDesc, BufferSlice, BufferUsage, Compare, Format, Frame, Gpu, Load, Pipeline, PipelineDesc,
    Resource, Shader, ShaderFile, Texture, TextureDesc, Topology, shader_file,
};
use glam::{UVec2, Vec4};

use super::GeometrySettings;
use super::solid::Triangle;
use crate::Error;

/// As in `brick.wesl`.
pub const TILE: UVec2 = UVec2::new(32, 16);
pub const TILES_PER_ROW: u32 = 128;
const INDEX_WIDTH: u32 = 512;
const SAMPLES: u32 = 512;

/// A triangle in voxels from a brick's corner. The first `w` is the brick's tile.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Drawn([Vec4; 3]);

impl Drawn {
    pub fn new(corners: Triangle, tile: usize) -> Self {
        Self(corners.map(|corner| corner.extend(tile as f32)))
    }
}

/// One step's work.
#[derive(Default)]
pub struct Batch {
    pub triangles: Vec<Drawn>,
    /// Where in the pool each finished tile goes.
    pub slots: Vec<f32>,
    /// Changes to the index.
    pub edits: Vec<[f32; 2]>,
    /// Whether the first tile goes on from the last step.
    pub is_resumed: bool,
}

enum Scratch {
    Drawn { keys: Texture, bits: [Texture; 2], nearest: Pipeline, touch: Pipeline },
    Atomic { cells: BufferSlice, triangles: BufferSlice, clear: Pipeline, scatter: Pipeline },
}

pub struct Builder {
    /// For each brick, its slot plus 1, or 0.
    pub index: Texture,
    /// For each sample, its distance and its occlusion bits.
    pub pool: Texture,
    scratch: Scratch,
    store: Pipeline,
    point: Pipeline,
}

fn shader(root: ShaderFile) -> Shader {
    Shader::new(root).imports([shader_file!("brick.wesl"), shader_file!("nearest.wesl")])
}

fn tiled(format: Format, tiles: u32) -> TextureDesc {
    TextureDesc::target(format, TILE * UVec2::new(tiles.min(TILES_PER_ROW), tiles.div_ceil(TILES_PER_ROW)))
}

impl Scratch {
    fn new(gpu: &mut Gpu, settings: &GeometrySettings) -> diptych_hal::Result<Self> {
        let (name, tiles) = ("geometry.scratch", settings.bricks_per_step);
        if gpu.capabilities().compute {
            let mut buffer = |size: u32| {
                gpu.create_buffer(name, BufferDesc { usage: BufferUsage::Storage, size }).map(|own| own.slice(0, size))
            };
            let (cells, triangles) =
                (buffer(8 * SAMPLES * tiles)?, buffer(size_of::<Drawn>() as u32 * settings.triangles_per_step)?);
            let mut compile =
                |clears| gpu.create_compute_pipeline(&shader(shader_file!("scatter.wesl")).flag("CLEAR", clears));
            return Ok(Self::Atomic { cells, triangles, clear: compile(true)?, scatter: compile(false)? });
        }
        let mut texture = |format| gpu.create_texture(name, tiled(format, tiles));
        let (keys, bits) = (texture(Format::Depth32f)?, [texture(Format::Rgba8)?, texture(Format::Rgba8)?]);
        let mut compile = |touches, desc: PipelineDesc| {
            let shader = shader(shader_file!("splat.wesl")).flag("TOUCH", touches);
            gpu.create_pipeline(&shader, &desc.instances(&[Attribute::F32x4; 3]))
        };
        let nearest = compile(false, PipelineDesc::new(&[]).depth(Compare::Greater, true))?;
        let touch = compile(true, PipelineDesc { blend: Blend::Max, ..PipelineDesc::new(&[Format::Rgba8; 2]) })?;
        Ok(Self::Drawn { keys, bits, nearest, touch })
    }

    fn gather(&self, frame: &mut Frame, batch: &Batch) -> [Resource; 3] {
        let count = batch.triangles.len() as u32;
        match *self {
            Self::Atomic { cells, triangles, clear, scatter } => {
                let (mut pass, kept) = (frame.pass("geometry.scatter"), u32::from(batch.is_resumed));
                // At most one tile is unfinished.
                let cleared = (batch.slots.len() as u32).max(1) - kept;
                if cleared > 0 {
                    let fresh = cells.buffer.slice(8 * SAMPLES * kept, 8 * SAMPLES * cleared);
                    pass.pipeline(clear).bind(0, &[fresh.into()]).dispatch([cleared, 1, 1]);
                }
                pass.pipeline(scatter).bind(0, &[cells.into(), triangles.into()]).dispatch([count, 1, 1]);
                [cells.into(), Resource::None, Resource::None]
            }
            Self::Drawn { keys, bits, nearest, touch } => {
                let (load, size) = (if batch.is_resumed { Load::Keep } else { Load::ZERO }, frame.size_of(keys));
                let (size, triangles) = (frame.uniforms(&size.as_vec2()), frame.elements(&batch.triangles));
                let mut pass = frame.pass("geometry.nearest").depth(keys, load);
                pass.pipeline(nearest).bind(0, &[size.into()]).vertices(0, triangles).draw(0..6, 0..count);
                let mut pass = frame.pass("geometry.touch").color(bits[0], load).color(bits[1], load);
                pass.pipeline(touch).bind(0, &[size.into()]).vertices(0, triangles).draw(0..6, 0..count);
                [keys.into(), bits[0].into(), bits[1].into()]
            }
        }
    }

    fn destroy(self, gpu: &mut Gpu) {
        let pipelines = match self {
            Self::Atomic { cells, triangles, clear, scatter } => {
                [cells, triangles].into_iter().for_each(|own| gpu.destroy_buffer(own.buffer));
                [clear, scatter]
            }
            Self::Drawn { keys, bits, nearest, touch } => {
                bits.into_iter().chain([keys]).for_each(|own| gpu.destroy_texture(own));
                [nearest, touch]
            }
        };
        pipelines.into_iter().for_each(|own| gpu.destroy_pipeline(own));
    }
}

impl Builder {
    pub fn new(gpu: &mut Gpu, settings: &GeometrySettings) -> Result<Self, Error> {
        let pool = gpu.create_texture("geometry.pool", tiled(Format::Rg8, settings.pool()));
        let pool = pool.map_err(|error| error.cured_by("lower `geometry.pool` or `geometry.bricks`"))?;
        let rows = settings.bricks.element_product().div_ceil(INDEX_WIDTH);
        let index = gpu.create_texture("geometry.index", TextureDesc::target(Format::R32f, [INDEX_WIDTH, rows]))?;
        let scratch =
            Scratch::new(gpu, settings).map_err(|error| error.cured_by("lower `geometry.bricks_per_step`"))?;
        let store = gpu.create_pipeline(
            &shader(shader_file!("store.wesl")).flag("ATOMIC", matches!(scratch, Scratch::Atomic { .. })),
            &PipelineDesc::new(&[Format::Rg8]).instances(&[Attribute::F32]),
        )?;
        let points = PipelineDesc { topology: Topology::Points, ..PipelineDesc::new(&[Format::R32f]) };
        let point = gpu.create_pipeline(&shader(shader_file!("index.wesl")), &points.vertices(&[Attribute::F32x2]))?;
        Ok(Self { index, pool, scratch, store, point })
    }

    /// Submits a frame, unless there is nothing to do.
    pub fn build(&self, gpu: &mut Gpu, batch: &Batch) -> Result<(), Error> {
        if batch.triangles.is_empty() && batch.edits.is_empty() {
            return Ok(());
        }
        if let (Scratch::Atomic { triangles, .. }, false) = (&self.scratch, batch.triangles.is_empty()) {
            gpu.write_buffer(triangles.buffer, 0, bytemuck::cast_slice(&batch.triangles))?;
        }
        let mut frame = gpu.frame();
        let gathered = (!batch.triangles.is_empty()).then(|| self.scratch.gather(&mut frame, batch));
        if let Some(scratch) = gathered.filter(|_| !batch.slots.is_empty()) {
            let size = frame.size_of(self.pool).as_vec2();
            let (size, slots) = (frame.uniforms(&size), frame.elements(&batch.slots));
            let mut pass = frame.pass("geometry.store").color(self.pool, Load::Keep);
            pass.pipeline(self.store).bind(0, &[size.into()]).bind(1, &scratch).vertices(0, slots);
            pass.draw(0..6, 0..batch.slots.len() as u32);
        }
        if !batch.edits.is_empty() {
            let size = frame.size_of(self.index).as_vec2();
            let (size, edits) = (frame.uniforms(&size), frame.elements(&batch.edits));
            let mut pass = frame.pass("geometry.index").color(self.index, Load::Keep);
            pass.pipeline(self.point).bind(0, &[size.into()]).vertices(0, edits);
            pass.draw(0..batch.edits.len() as u32, 0..1);
        }
        Ok(frame.submit()?)
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        [self.index, self.pool].into_iter().for_each(|own| gpu.destroy_texture(own));
        [self.store, self.point].into_iter().for_each(|own| gpu.destroy_pipeline(own));
        self.scratch.destroy(gpu);
    }
}
