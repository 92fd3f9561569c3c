//! A linked program, with the GL binding points of its resources.
//!
//! GLSL 330 has no `layout(binding)`, and naga names a resource differently in each stage, so points are assigned
//! here by name. GLSL also joins a texture with its sampler: a unit takes both.

use diptych_hal::{Attribute, Binding, BindingKind, Error, PipelineDesc, Program, Result, Slot};
use glow::HasContext;
use naga::ShaderStage;
use naga::back::glsl::ReflectionInfo;

use crate::capabilities::Features;
use crate::state::State;
use crate::{driver_error, shader};

pub(crate) struct GlPipeline {
    pub program: glow::Program,
    pub desc: PipelineDesc,
    /// The slot and size of the block at each binding point.
    pub blocks: Vec<(Slot, u32)>,
    /// The slots of the texture and the sampler on each unit.
    pub units: Vec<(Slot, Option<Slot>)>,
    /// The attribute at each location.
    pub attributes: Vec<Located>,
    pub first_instance: Option<glow::UniformLocation>,
    pub base_vertex: Option<glow::UniformLocation>,
}

pub(crate) struct Located {
    pub attribute: Attribute,
    pub stream: usize,
    pub offset: u32,
    pub stride: u32,
    pub per_instance: bool,
}

/// A program that the driver may still be compiling, on threads of its own. Asking anything about it would wait.
pub(crate) struct Linking {
    pub program: glow::Program,
    name: String,
    desc: PipelineDesc,
    bindings: Vec<Binding>,
    stages: Vec<(glow::Shader, ReflectionInfo)>,
}

impl Linking {
    pub fn start(gl: &glow::Context, features: &Features, source: &Program, desc: &PipelineDesc) -> Result<Self> {
        let translate = |stage| shader::translate(source, stage, features.es, features.clip_control.is_some());
        let translated = [translate(ShaderStage::Vertex)?, translate(ShaderStage::Fragment)?];
        let program = unsafe { gl.create_program() }.map_err(driver_error)?;
        let mut stages = Vec::new();
        for (stage, (glsl, names)) in [glow::VERTEX_SHADER, glow::FRAGMENT_SHADER].into_iter().zip(translated) {
            unsafe {
                let shader = gl.create_shader(stage).map_err(driver_error)?;
                gl.shader_source(shader, &glsl);
                gl.compile_shader(shader);
                gl.attach_shader(program, shader);
                // Only marked: it goes with the program.
                gl.delete_shader(shader);
                stages.push((shader, names));
            }
        }
        unsafe { gl.link_program(program) };
        Ok(Self { program, name: source.name.clone(), desc: desc.clone(), bindings: source.bindings.clone(), stages })
    }

    fn refusal(&self, gl: &glow::Context) -> Error {
        let logs = self.stages.iter().map(|&(shader, _)| unsafe { gl.get_shader_info_log(shader) });
        let log: String = logs.chain([unsafe { gl.get_program_info_log(self.program) }]).collect();
        driver_error(format!("{}: the driver refused its GLSL: {}", self.name, log.trim()))
    }
}

impl GlPipeline {
    pub fn new(gl: &glow::Context, state: &mut State, linking: &Linking) -> Result<Self> {
        let Linking { program, ref desc, .. } = *linking;
        if !unsafe { gl.get_program_link_status(program) } {
            return Err(linking.refusal(gl));
        }
        state.program(gl, program);
        let mut pipeline = Self {
            program,
            desc: desc.clone(),
            blocks: Vec::new(),
            units: Vec::new(),
            attributes: locate_attributes(desc),
            first_instance: unsafe { gl.get_uniform_location(program, shader::FIRST_INSTANCE) },
            base_vertex: unsafe { gl.get_uniform_location(program, shader::BASE_VERTEX) },
        };
        pipeline.assign_points(gl, linking)?;
        Ok(pipeline)
    }

    fn assign_points(&mut self, gl: &glow::Context, source: &Linking) -> Result<()> {
        let stages: Vec<_> = source.stages.iter().map(|(_, names)| names).collect();
        for binding in &source.bindings {
            match binding.kind {
                BindingKind::Uniform { size } => {
                    let names = stages.iter().filter_map(|stage| stage.uniforms.get(&binding.variable));
                    for index in names.filter_map(|name| unsafe { gl.get_uniform_block_index(self.program, name) }) {
                        unsafe { gl.uniform_block_binding(self.program, index, self.blocks.len() as u32) };
                        let own = unsafe {
                            gl.get_active_uniform_block_parameter_i32(
                                self.program,
                                index,
                                glow::UNIFORM_BLOCK_DATA_SIZE,
                            )
                        };
                        // A driver may leave off members at the end that nothing reads.
                        if own as u32 > size.next_multiple_of(16) {
                            let Binding { name, .. } = binding;
                            return Err(driver_error(format!(
                                "{}: the driver makes `{name}` {own} bytes, not {size}",
                                source.name
                            )));
                        }
                    }
                    self.blocks.push((binding.slot, size.next_multiple_of(16)));
                }
                BindingKind::Texture { sampler, .. } => {
                    let names = stages.iter().flat_map(|stage| &stage.texture_mapping);
                    for (name, _) in names.filter(|(_, mapping)| mapping.texture == binding.variable) {
                        let location = unsafe { gl.get_uniform_location(self.program, name) };
                        unsafe { gl.uniform_1_i32(location.as_ref(), self.units.len() as i32) };
                    }
                    self.units.push((binding.slot, sampler));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn locate_attributes(desc: &PipelineDesc) -> Vec<Located> {
    let mut located = Vec::new();
    for (index, stream) in desc.streams.iter().enumerate() {
        let (mut offset, stride) = (0, stream.stride());
        for &attribute in &stream.attributes {
            located.push(Located { attribute, stream: index, offset, stride, per_instance: stream.per_instance });
            offset += attribute.bytes();
        }
    }
    located
}
