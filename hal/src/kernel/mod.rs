//! Simulate once, run twice: a kernel is a dispatch where the device has compute, and a fragment pass where not.

mod generate;
mod grid;

use std::fmt::Display;

use bytemuck::Pod;
pub(crate) use generate::{entry_points, grid_functions};
use glam::{IVec4, UVec3};
pub use grid::{Grid, GridDesc, GridKind};

use crate::error::ensure;
use crate::{Frame, Gpu, Load, PassRecorder, Pipeline, PipelineDesc, Resource, Result, Sampler, Shader, Texture};

/// The most grids that one shader reads.
const MAX_GRIDS: usize = 8;
const MAX_OUTPUTS: usize = 4;
/// Its bindings are the shapes of the grids, a sampler, a kernel's first output, the grids, then its other outputs.
const GRID_GROUP: u32 = 3;
const FIRST_GRID_BINDING: usize = 3;

/// A compiled `fn cell(at: vec2i) -> vec4f`, or `vec3i` for a 3D grid, that gives each cell of a grid its new value.
///
/// The source may use `output_size()`, the functions of [`Shader::grid`] and, if it declares `struct Params`, `params`.
/// Values bound for FP16 or 8 bits are rounded in the shader, because drivers round differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel {
    pipeline: Pipeline,
    output: GridKind,
    outputs: usize,
}

impl From<Kernel> for Pipeline {
    fn from(kernel: Kernel) -> Self {
        kernel.pipeline
    }
}

impl Gpu {
    /// Compiles a kernel that writes grids of one kind.
    ///
    /// # Errors
    /// `Shader` if it does not compile or has no `cell`; `Unsupported` for an integer, depth or sRGB output, or a
    /// feature that the device lacks; `OverLimit` for too many outputs, grids or bindings.
    pub fn create_kernel(&mut self, shader: &Shader, output: GridKind) -> Result<Kernel> {
        output.check_writable()?;
        let (outputs, most) = (shader.outputs, if matches!(output, GridKind::D2(_)) { MAX_OUTPUTS } else { 1 });
        ensure!((1..=most).contains(&outputs), OverLimit, "a kernel fills 1 to {most} such grids, not {outputs}");
        let program = self.compile(shader, Some(output))?;
        let desc = (!output.is_dispatched(self.capabilities()))
            .then(|| PipelineDesc::new(&[output.format(); MAX_OUTPUTS][..outputs]));
        Ok(Kernel { pipeline: self.add_pipeline(program, desc.as_ref())?, output, outputs })
    }

    /// A grid's cells along each axis and the columns of its atlas, once it is known to be of the expected kind.
    fn shape(&self, texture: Texture, role: &str, kind: GridKind) -> Result<IVec4> {
        let record = self.registry.texture(texture)?;
        let fits = record.desc.format == kind.format() && (record.cells.z == 1 || matches!(kind, GridKind::D3(_)));
        ensure!(fits, Mismatch, "`{role}` takes a {kind:?} grid, which `{}` is not", record.name);
        Ok(record.cells.extend(record.desc.size.x / record.cells.x).as_ivec4())
    }

    fn output_shape(&self, kernel: Kernel, outputs: &[Texture], given: usize) -> Result<IVec4> {
        ensure!(given > 0, Missing, "a kernel is run with no grid to write");
        ensure!(given == kernel.outputs, Mismatch, "a kernel that fills {} grids is given {given}", kernel.outputs);
        let shape_of = |&output: &Texture| self.shape(output, "the kernel's output", kernel.output);
        let shape = shape_of(&outputs[0])?;
        for other in &outputs[1..] {
            ensure!(shape_of(other)? == shape, Mismatch, "the grids that a kernel fills differ in size");
        }
        Ok(shape)
    }

    fn input_shapes(&self, pipeline: Pipeline, inputs: &[Texture]) -> Result<[IVec4; MAX_GRIDS + 1]> {
        let record = self.registry.pipeline(pipeline)?;
        let (wanted, given) = (record.grids.len(), inputs.len());
        ensure!(wanted == given, Mismatch, "{} reads {wanted} grids, but is given {given}", record.name);
        let mut shapes = [IVec4::ZERO; MAX_GRIDS + 1];
        for ((shape, &texture), (name, kind)) in shapes[1..].iter_mut().zip(inputs).zip(&record.grids) {
            *shape = self.shape(texture, name, *kind).map_err(|error| error.within(&record.name))?;
        }
        Ok(shapes)
    }
}

impl PassRecorder<'_, '_> {
    /// Binds the grids that a pipeline's shader declared with [`Shader::grid`], in that order.
    pub fn grids(&mut self, pipeline: Pipeline, grids: &[Texture]) -> &mut Self {
        self.bind_grids(pipeline, grids, IVec4::ZERO, &[])
    }

    fn bind_grids(&mut self, pipeline: Pipeline, inputs: &[Texture], shape: IVec4, outputs: &[Resource]) -> &mut Self {
        let shapes = self.frame.gpu.input_shapes(pipeline, inputs);
        let mut shapes = self.frame.or_default(shapes);
        shapes[0] = shape;
        let mut resources = [Resource::None; FIRST_GRID_BINDING + MAX_GRIDS + MAX_OUTPUTS - 1];
        let (fixed, grids) = resources.split_at_mut(FIRST_GRID_BINDING);
        fixed.copy_from_slice(&[
            self.uniforms(&shapes).into(),
            Sampler::LINEAR.into(),
            outputs.first().copied().into(),
        ]);
        grids.iter_mut().zip(inputs).for_each(|(resource, &texture)| *resource = texture.into());
        grids[MAX_GRIDS..].iter_mut().zip(outputs.iter().skip(1)).for_each(|(resource, &output)| *resource = output);
        self.bind(GRID_GROUP, &resources)
    }
}

impl<'gpu> Frame<'gpu> {
    /// Starts a pass that runs a kernel once: `frame.kernel(name, &kernel).read(a).write(b).run(&params)`.
    pub fn kernel(&mut self, name: impl Display, kernel: &Kernel) -> KernelRun<'_, 'gpu> {
        KernelRun {
            pass: self.pass(name),
            kernel: *kernel,
            inputs: <_>::default(),
            read: 0,
            outputs: <_>::default(),
            written: 0,
            level: None,
        }
    }
}

/// One run of a kernel, being described.
#[must_use = "a kernel does nothing until `run` is called"]
pub struct KernelRun<'frame, 'gpu> {
    pass: PassRecorder<'frame, 'gpu>,
    kernel: Kernel,
    /// One more than a shader can declare, so that too many is seen as a mismatch.
    inputs: [Texture; MAX_GRIDS + 1],
    read: usize,
    outputs: [Texture; MAX_OUTPUTS],
    written: usize,
    level: Option<u32>,
}

impl KernelRun<'_, '_> {
    /// Binds the next of the grids that the shader declared. Any 2D texture is a 2D grid.
    pub fn read(mut self, grid: impl Into<Texture>) -> Self {
        self.inputs[self.read.min(MAX_GRIDS)] = grid.into();
        self.read = (self.read + 1).min(MAX_GRIDS + 1);
        self
    }

    /// Binds resources that the shader declares itself, in group 1 or 2.
    pub fn bind(mut self, group: u32, resources: &[Resource]) -> Self {
        self.pass.bind(group, resources);
        self
    }

    /// Sets the grid or transient to fill, or the next of them.
    pub fn write(mut self, grid: impl Into<Texture>) -> Self {
        self.outputs[self.written.min(MAX_OUTPUTS - 1)] = grid.into();
        Self { written: self.written + 1, ..self }
    }

    /// Has it fill one mip level of the 2D textures that it writes.
    pub fn level(self, level: u32) -> Self {
        Self { level: Some(level), ..self }
    }

    /// Runs the kernel on every cell. Pass `&()` if it has no `Params`.
    pub fn run(self, params: &impl Pod) {
        let Self { mut pass, kernel, inputs, read, outputs, written, level } = self;
        let (Kernel { pipeline, output: kind, .. }, outputs) = (kernel, &outputs[..written.min(MAX_OUTPUTS)]);
        let dispatched = kind.is_dispatched(pass.frame.gpu.capabilities());
        let shape = pass.frame.gpu.output_shape(kernel, outputs, written);
        let (shape, params) = (pass.frame.or_default(shape), pass.uniforms(params));
        let shape = level.map_or(shape, |level| (shape >> level.min(31)).max(IVec4::ONE));
        let mut stored = [Resource::None; MAX_OUTPUTS];
        for (resource, &texture) in stored.iter_mut().zip(outputs) {
            *resource = level.map_or(texture.into(), |level| Resource::Level(texture, level));
        }
        pass.pipeline(pipeline).bind(0, &[params.into()]).bind_grids(pipeline, &inputs[..read], shape, &stored);
        if dispatched {
            let workgroup = kind.workgroup();
            pass.dispatch(((shape.truncate().as_uvec3() + workgroup - UVec3::ONE) / workgroup).into());
        } else {
            stored
                .iter()
                .filter_map(|own| own.picture())
                .fold(pass, |pass, own| pass.color(own, Load::Keep))
                .draw(0..3, 0..1);
        }
    }
}
