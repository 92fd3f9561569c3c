use diptych_hal::{Capabilities, Compression, DeviceInfo, Error, ErrorKind, HdrStorage, Result};
use glow::HasContext;

use crate::context::Context;
use crate::state::{ATTRIBUTES, TEXTURE_UNITS};

const SOFTWARE_RENDERERS: [&str; 5] = ["llvmpipe", "softpipe", "swiftshader", "software", "basic render"];

pub(crate) type ClipControl = unsafe extern "system" fn(origin: u32, depth: u32);
pub(crate) type MultiDraw = unsafe extern "system" fn(mode: u32, ty: u32, offset: usize, count: i32, stride: i32);

pub(crate) struct Features {
    pub es: bool,
    pub timers: bool,
    pub base_instance: bool,
    /// glow has no wrapper for these two.
    pub clip_control: Option<ClipControl>,
    pub multi_draw: Option<MultiDraw>,
    pub capabilities: Capabilities,
}

pub(crate) fn info(gl: &glow::Context) -> DeviceInfo {
    let name = unsafe { gl.get_parameter_string(glow::RENDERER) };
    let version = gl.version();
    let (es, core) = if version.is_embedded { (" ES", "") } else { ("", " core") };
    DeviceInfo {
        backend: "gl".into(),
        api: format!("OpenGL{es} {}.{}{core}", version.major, version.minor),
        software: SOFTWARE_RENDERERS.iter().any(|renderer| name.to_lowercase().contains(renderer)),
        name,
    }
}

impl Features {
    pub fn detect(gl: &glow::Context, context: &Context, masked: &[String]) -> Result<Self> {
        let es = gl.version().is_embedded;
        let has = |name: &str| gl.supported_extensions().contains(name) && !masked.iter().any(|mask| mask == name);
        if es && !has("GL_EXT_color_buffer_float") {
            let message = "the driver cannot draw to float textures: it lacks GL_EXT_color_buffer_float";
            return Err(Error::new(ErrorKind::NoDevice, message));
        }
        let (extension, symbol) =
            if es { ("GL_EXT_clip_control", c"glClipControlEXT") } else { ("GL_ARB_clip_control", c"glClipControl") };
        let address = has(extension).then(|| context.symbol(symbol)).filter(|address| !address.is_null());
        let clip_control = address.map(|address| unsafe { std::mem::transmute::<*const _, ClipControl>(address) });
        let base_instance = has("GL_ARB_base_instance");
        let address = (base_instance && has("GL_ARB_multi_draw_indirect"))
            .then(|| context.symbol(c"glMultiDrawElementsIndirect"));
        let multi_draw =
            address.filter(|own| !own.is_null()).map(|own| unsafe { std::mem::transmute::<*const _, MultiDraw>(own) });
        let has_bc7 = has("GL_ARB_texture_compression_bptc") || has("GL_EXT_texture_compression_bptc");

        if has("GL_KHR_parallel_shader_compile") {
            unsafe { gl.max_shader_compiler_threads(u32::MAX) };
        }

        let limit = |name| unsafe { gl.get_parameter_i32(name) }.max(0) as u32;
        let capabilities = Capabilities {
            compute: false,
            multi_draw: false,
            compression: has_bc7.then_some(Compression::Bc7).or(es.then_some(Compression::Etc2)),
            float32_filter: !es || has("GL_OES_texture_float_linear"),
            float32_blend: !es || has("GL_EXT_float_blend"),
            exact_depth: clip_control.is_some(),
            hdr_storage: HdrStorage::HdrAlpha,
            texture_side: limit(glow::MAX_TEXTURE_SIZE).min(limit(glow::MAX_CUBE_MAP_TEXTURE_SIZE)),
            texture_layers: limit(glow::MAX_3D_TEXTURE_SIZE).min(limit(glow::MAX_ARRAY_TEXTURE_LAYERS)),
            samplers: TEXTURE_UNITS as u32,
            attributes: ATTRIBUTES as u32,
            varyings: (limit(glow::MAX_FRAGMENT_INPUT_COMPONENTS) / 4)
                .min(limit(glow::MAX_VERTEX_OUTPUT_COMPONENTS) / 4),
            color_targets: limit(glow::MAX_DRAW_BUFFERS).min(limit(glow::MAX_COLOR_ATTACHMENTS)),
            uniform_bytes: limit(glow::MAX_UNIFORM_BLOCK_SIZE),
            ..Capabilities::MOST
        };
        Ok(Self {
            es,
            timers: !es || has("GL_EXT_disjoint_timer_query"),
            base_instance,
            clip_control,
            multi_draw,
            capabilities,
        })
    }
}
