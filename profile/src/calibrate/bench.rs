//! Passes that each keep one part of a GPU busy, and the timing of them.

use diptych_hal::{
    Attribute, BufferSlice, BufferUsage, Compare, Format, Frame, Gpu, IndexFormat, Load, Pipeline, PipelineDesc, Rates,
    Resource, Result, Sampler, Shader, Texture, TextureDesc, shader_file,
};

use crate::model::Work;
use crate::shader::ShaderCosts;

pub const SIDE: u32 = 1024;
/// The quads along each side of the mesh, whose triangles are half a pixel each, or eight with `EDGES`.
const QUADS: u32 = 256;
const FRAMES: u32 = 12;

/// One draw or dispatch.
#[derive(Clone, Copy)]
pub struct Job {
    pipeline: Pipeline,
    is_mesh: bool,
    source: Option<Texture>,
    pub instances: u32,
}

/// One pass.
#[derive(Clone)]
pub struct Stint {
    pub format: Format,
    pub side: u32,
    pub is_compute: bool,
    pub load: Load,
    pub jobs: Vec<Job>,
}

/// The median milliseconds of a frame.
pub struct Timing {
    pub frame: f64,
    pub cpu: f64,
}

pub struct Bench<'a> {
    pub gpu: &'a mut Gpu,
    mesh: [BufferSlice; 2],
    jobs: Vec<Job>,
}

impl<'a> Bench<'a> {
    pub fn new(gpu: &'a mut Gpu) -> Result<Self> {
        let points =
            (0..(QUADS + 1).pow(2)).map(|at| [at % (QUADS + 1), at / (QUADS + 1)].map(|own| own as f32 / QUADS as f32));
        let vertices: Vec<_> = points.map(|[x, y]| [[x, y, 0.0, 1.0]; 3]).collect();
        // In narrow bands, as an optimised mesh is, so that vertices are reused.
        let bands = (0..QUADS)
            .step_by(4)
            .flat_map(|left| (0..QUADS).flat_map(move |y| (left..left + 4).map(move |x| y * (QUADS + 1) + x)));
        let indices: Vec<_> =
            bands.flat_map(|at| [0, 1, QUADS + 1, 1, QUADS + 2, QUADS + 1].map(|corner| at + corner)).collect();
        let mesh =
            [gpu.upload("bench", BufferUsage::Vertex, &vertices)?, gpu.upload("bench", BufferUsage::Index, &indices)?];
        Ok(Self { gpu, mesh, jobs: Vec::new() })
    }

    /// A pass of one job, with some flags of `loads.wesl`, that reads a texture of noise if it is given a format.
    pub fn stint(&mut self, flags: &[&str], format: Format, source: Option<Format>) -> Result<Stint> {
        let shader = Shader::new(shader_file!("loads.wesl")).flags(flags.iter().map(|&flag| (flag, true)));
        let (is_compute, is_mesh) = (flags.contains(&"COMPUTE"), flags.contains(&"MESH"));
        let desc = if format == Format::Depth32f {
            PipelineDesc::new(&[]).depth(Compare::Less, true)
        } else {
            PipelineDesc::new(&[format])
        };
        let desc = if is_mesh { desc.vertices(&[Attribute::F32x4; 3]) } else { desc };
        let pipeline = if is_compute {
            self.gpu.create_compute_pipeline(&shader)
        } else {
            self.gpu.create_pipeline(&shader, &desc)
        }?;
        let side = if flags.contains(&"READ") { 2 * SIDE } else { SIDE };
        let job =
            Job { pipeline, is_mesh, source: source.map(|format| self.noise(format, side)).transpose()?, instances: 1 };
        self.jobs.push(job);
        let load = if format == Format::Depth32f { Load::Clear([1.0; 4]) } else { Load::Keep };
        Ok(Stint { format, side: SIDE, is_compute, load, jobs: vec![job] })
    }

    /// A GPU may compress what is even.
    fn noise(&mut self, format: Format, side: u32) -> Result<Texture> {
        let texture = self.gpu.create_texture("bench", TextureDesc::new(format, [side; 2]))?;
        let values =
            (0..side * side * 4).map(|at| (at.wrapping_mul(at).wrapping_mul(0x9e37_79b9) >> 8) as f32 / 16_777_216.0);
        self.gpu.write_texture(texture, 0, &format.encode(&values.collect::<Vec<_>>()))?;
        Ok(texture)
    }

    /// What the cost model counts of a pass.
    pub fn work(&mut self, stint: &Stint, rates: &Rates) -> Result<Work> {
        self.gpu.set_surveying(true);
        let submitted = submit(self.gpu, self.mesh, &[(stint, 1)]);
        self.gpu.set_surveying(false);
        let (mut work, mut shaders) = (Work::default(), ShaderCosts::default());
        for pass in self.gpu.take_survey().passes {
            work.cleared_bytes += pass.cleared_bytes as f64;
            pass.batches.iter().for_each(|batch| work += Work::of(batch, rates, &mut shaders));
        }
        submitted.map(|()| work)
    }

    /// Of a frame that runs each pass so many times.
    pub fn time(&mut self, stints: &[(&Stint, u32)]) -> Result<Timing> {
        let mesh = self.mesh;
        submit(self.gpu, mesh, stints).and_then(|()| self.gpu.finish())?;
        let profile = crate::profile(self.gpu, 0..FRAMES, |gpu, _, _| submit(gpu, mesh, stints))?;
        Ok(Timing { frame: profile.measured_ms.median.unwrap_or(0.0), cpu: profile.cpu_ms.median.unwrap_or(0.0) })
    }

    pub fn destroy(self) {
        self.gpu.end_surveys();
        self.mesh.into_iter().for_each(|own| self.gpu.destroy_buffer(own.buffer));
        for Job { pipeline, source, .. } in self.jobs {
            self.gpu.destroy_pipeline(pipeline);
            source.into_iter().for_each(|source| self.gpu.destroy_texture(source));
        }
    }
}

fn submit(gpu: &mut Gpu, mesh: [BufferSlice; 2], stints: &[(&Stint, u32)]) -> Result<()> {
    let mut frame = gpu.frame();
    for &(stint, count) in stints {
        // Two, since a real frame changes its attachment with each pass.
        let targets = [(); 2].map(|()| frame.transient(stint.format, [stint.side; 2]));
        targets.into_iter().cycle().take(count as usize).for_each(|target| record(&mut frame, mesh, stint, target));
    }
    frame.submit()
}

fn record(frame: &mut Frame, [vertices, indices]: [BufferSlice; 2], stint: &Stint, target: Texture) {
    let mut pass = match (frame.pass("calibrate"), stint.format) {
        (pass, _) if stint.is_compute => pass,
        (pass, Format::Depth32f) => pass.depth(target, stint.load),
        (pass, _) => pass.color(target, stint.load),
    };
    for job in &stint.jobs {
        let (place, output) = (pass.uniforms(&[0.0f32; 4]), Resource::from(stint.is_compute.then_some(target)));
        pass.pipeline(job.pipeline).bind(0, &[place.into(), job.source.into(), Sampler::LINEAR.into(), output]);
        if stint.is_compute {
            pass.dispatch([stint.side / 8, stint.side / 8, 1]);
        } else if job.is_mesh {
            pass.vertices(0, vertices).indices(indices, IndexFormat::U32).draw_indexed(
                0..indices.size / 4,
                0,
                0..job.instances,
            );
        } else {
            pass.draw(0..3, 0..job.instances);
        }
    }
}
