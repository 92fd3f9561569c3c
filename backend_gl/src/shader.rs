//! Translates one stage of a program to GLSL 330 or 300 es.

use diptych_hal::{Error, ErrorKind, Program, Result};
use naga::ShaderStage;
use naga::back::glsl::{Options, PipelineOptions, ReflectionInfo, Version, Writer, WriterFlags};

/// naga adds this uniform to `gl_InstanceID`, since GL 3.3 and ES have no first instance.
pub(crate) const FIRST_INSTANCE: &str = naga::back::glsl::FIRST_INSTANCE_BINDING;
/// The same for `gl_VertexID`, since ES 3.0 has no base vertex.
pub(crate) const BASE_VERTEX: &str = "diptych_base_vertex";

const FLIP_AND_RESCALE: &str = "gl_Position.yz = vec2(-gl_Position.y, gl_Position.z * 2.0 - gl_Position.w);";
const FLIP: &str = "gl_Position.y = -gl_Position.y;";

/// The GLSL that a driver with no extensions is given for one stage of a program.
///
/// # Errors
/// `Shader` if the program lacks that stage, or uses what this flavour's GLSL cannot express.
pub fn glsl(program: &Program, stage: ShaderStage, api: crate::GlApi) -> Result<String> {
    Ok(translate(program, stage, api == crate::GlApi::Es, false)?.0)
}

pub(crate) fn translate(
    program: &Program,
    stage: ShaderStage,
    es: bool,
    has_clip_control: bool,
) -> Result<(String, ReflectionInfo)> {
    let options = Options {
        version: if es { Version::new_gles(300) } else { Version::Desktop(330) },
        // ES draws no point unless its size is written.
        writer_flags: WriterFlags::ADJUST_COORDINATE_SPACE | WriterFlags::FORCE_POINT_SIZE,
        ..Options::default()
    };
    let entry_point = program.entry(stage).map(|entry| entry.name.clone()).unwrap_or_default();
    let entry = PipelineOptions { shader_stage: stage, entry_point, multiview: None };
    let mut glsl = String::new();
    // The checks that naga would add need a later GLSL; shaders clamp for themselves.
    let unchecked = naga::proc::BoundsCheckPolicies::default();
    let reflection = Writer::new(&mut glsl, &program.module, &program.info, &options, &entry, unchecked)
        .and_then(|mut writer| writer.write())
        .map_err(|cause| Error::new(ErrorKind::Shader, format_args!("it has no GLSL translation: {cause}")))?;
    if has_clip_control {
        glsl = glsl.replace(FLIP_AND_RESCALE, FLIP);
    }
    if es {
        glsl = glsl
            .replace("uint(gl_VertexID)", &format!("(uint(gl_VertexID) + {BASE_VERTEX})"))
            .replace("\nvoid main()", &format!("\nuniform uint {BASE_VERTEX};\nvoid main()"));
    }
    Ok((glsl, reflection))
}
