use naga::{ScalarKind, ShaderStage};

use super::{needs_compute, within_limit};
use crate::error::{ensure, error};
use crate::shader::{Location, locations};
use crate::{BindingKind, Blend, Capabilities, MAX_GROUPS, MAX_STREAMS, PipelineDesc, Program, Result};

/// The least that WebGPU promises of each.
const MAX_UNIFORM_BLOCKS: u32 = 8;
const MAX_STORAGE_BUFFERS: u32 = 8;
const MAX_STORAGE_TEXTURES: u32 = 4;

pub(crate) fn pipeline(program: &Program, desc: Option<&PipelineDesc>, capabilities: &Capabilities) -> Result<()> {
    resources(program, capabilities)?;
    let stages = program.module.entry_points.iter().map(|entry| entry.stage);
    let Some(desc) = desc else {
        ensure!(stages.eq([ShaderStage::Compute]), Shader, "it must have one `@compute` function and no other stage");
        needs_compute("a compute shader", capabilities)?;
        let threads = program.module.entry_points[0].workgroup_size.into_iter().fold(1, u32::saturating_mul);
        return within_limit("the size of its workgroup", threads, capabilities.workgroup_threads);
    };
    let (Some(vertex), Some(fragment), 2) =
        (program.entry(ShaderStage::Vertex), program.entry(ShaderStage::Fragment), stages.len())
    else {
        return Err(error!(Shader, "it must have one `@vertex` function and at most one `@fragment` function"));
    };
    let [attributes, produced] = locations(&program.module, &vertex.function);
    let [consumed, outputs] = locations(&program.module, &fragment.function);
    vertex_inputs(&attributes, desc, capabilities)?;
    let varyings = produced.iter().map(|varying| varying.index + 1).max().unwrap_or(0);
    within_limit("its number of varyings", varyings, capabilities.varyings)?;
    for wanted @ Location { index, .. } in &consumed {
        ensure!(produced.contains(wanted), Shader, "its two stages disagree on the varying at location {index}");
    }
    color_outputs(&outputs, desc, capabilities)
}

fn resources(program: &Program, capabilities: &Capabilities) -> Result<()> {
    for binding in &program.bindings {
        let name = &binding.name;
        within_limit(&format!("the group of `{name}`"), binding.slot.group, MAX_GROUPS as u32 - 1)?;
        within_limit(&format!("the binding of `{name}`"), binding.slot.index, 255)?;
        match binding.kind {
            BindingKind::Uniform { size } => {
                within_limit(&format!("the size of `{name}` in bytes"), size, capabilities.uniform_bytes)?;
            }
            BindingKind::Storage { .. } | BindingKind::StorageTexture { .. } => {
                needs_compute(&format!("`{name}`"), capabilities)?;
                let in_vertex_stage = binding.stages.contains(&ShaderStage::Vertex);
                ensure!(
                    !(binding.kind.is_written() && in_vertex_stage),
                    Shader,
                    "a vertex stage cannot write `{name}`"
                );
            }
            _ => {}
        }
    }
    let count = |is: fn(&BindingKind) -> bool| program.bindings.iter().filter(|binding| is(&binding.kind)).count();
    let samplers = capabilities.samplers;
    within_limit("its number of textures", count(|kind| matches!(kind, BindingKind::Texture { .. })), samplers)?;
    within_limit("its number of samplers", count(|kind| matches!(kind, BindingKind::Sampler { .. })), samplers)?;
    let in_stage = |stage| program.bindings.iter().filter(move |own| own.stages.contains(&stage)).map(|own| own.kind);
    let textures = in_stage(ShaderStage::Vertex).filter(|kind| matches!(kind, BindingKind::Texture { .. }));
    within_limit("its number of vertex textures", textures.count(), capabilities.vertex_textures)?;
    let vectors = |kind| if let BindingKind::Uniform { size } = kind { size.div_ceil(16) } else { 0 };
    let [vertex, fragment] =
        [ShaderStage::Vertex, ShaderStage::Fragment].map(|own| in_stage(own).map(vectors).sum::<u32>());
    within_limit("the size of its vertex stage's uniforms in vec4s", vertex, capabilities.vertex_uniforms)?;
    within_limit("the size of its fragment stage's uniforms in vec4s", fragment, capabilities.fragment_uniforms)?;
    let blocks = count(|kind| matches!(kind, BindingKind::Uniform { .. }));
    within_limit("its number of uniform blocks", blocks, MAX_UNIFORM_BLOCKS)?;
    let buffers = count(|kind| matches!(kind, BindingKind::Storage { .. }));
    within_limit("its number of storage buffers", buffers, MAX_STORAGE_BUFFERS)?;
    let textures = count(|kind| matches!(kind, BindingKind::StorageTexture { .. }));
    within_limit("its number of storage textures", textures, MAX_STORAGE_TEXTURES)
}

fn scalar_kind(is_integer: bool) -> Option<ScalarKind> {
    Some(if is_integer { ScalarKind::Uint } else { ScalarKind::Float })
}

fn vertex_inputs(inputs: &[Location], desc: &PipelineDesc, capabilities: &Capabilities) -> Result<()> {
    within_limit("its number of vertex streams", desc.streams.len(), MAX_STREAMS as u32)?;
    ensure!(desc.streams.iter().all(|stream| !stream.attributes.is_empty()), Mismatch, "a vertex stream is empty");
    let attributes: Vec<_> = desc.streams.iter().flat_map(|stream| &stream.attributes).collect();
    within_limit("its number of attributes", attributes.len(), capabilities.attributes)?;
    for Location { index, ty, .. } in inputs {
        let given = attributes.get(*index as usize);
        let given = given.ok_or_else(|| error!(Mismatch, "no stream holds the attribute at location {index}"))?;
        let fits = ty.scalar_kind() == scalar_kind(given.is_integer());
        ensure!(fits, Mismatch, "the attribute at location {index} is {given:?}, which the shader's type cannot take");
    }
    Ok(())
}

fn color_outputs(outputs: &[Location], desc: &PipelineDesc, capabilities: &Capabilities) -> Result<()> {
    within_limit("its number of colour targets", desc.colors.len(), capabilities.color_targets)?;
    ensure!(!desc.colors.is_empty() || desc.depth.is_some(), Mismatch, "it has neither a colour target nor depth");
    ensure!(desc.stencil.is_none() || desc.depth.is_some(), Mismatch, "it has a stencil test but no depth test");
    for (index, format) in (0..).zip(&desc.colors) {
        ensure!(!format.is_depth(), Mismatch, "colour target {index} has a depth format");
        let fits = outputs.iter().any(|output| {
            let channels = output.ty.vector_size_and_scalar().and_then(|(size, _)| size).map_or(1, |n| n as usize);
            let needed = if desc.blend == Blend::Over { 4 } else { format.channels() };
            output.index == index && channels >= needed && output.ty.scalar_kind() == scalar_kind(format.is_integer())
        });
        ensure!(fits, Mismatch, "the fragment stage has no output at location {index} that fills {format:?}");
        let blends = !format.is_integer() && (capabilities.float32_blend || !format.is_float32());
        ensure!(desc.blend == Blend::Replace || blends, Unsupported, "this device or target cannot blend {format:?}");
    }
    Ok(())
}
