use std::ffi::{CStr, c_void};

use diptych_hal::{Capabilities, Compression, DeviceInfo, Error, ErrorKind, HdrStorage, Result};
use glow::HasContext;

use crate::state::{ATTRIBUTES, TEXTURE_UNITS};

const SOFTWARE_RENDERERS: [&str; 5] = ["llvmpipe", "softpipe", "swiftshader", "software", "basic render"];

pub(crate) type ClipControl = unsafe extern "system" fn(origin: u32, depth: u32);
pub(crate) type MultiDraw = unsafe extern "system" fn(mode: u32, ty: u32, offset: usize, count: i32, stride: i32);

pub(crate) type ResetStatus = unsafe extern "system" fn() -> u32;
/// Finds a function of the driver's by its name.
pub(crate) type Symbols<'a> = &'a dyn Fn(&CStr) -> *const c_void;

pub(crate) struct Features {
    pub es: bool,
    pub timers: bool,
    pub base_instance: bool,
    /// glow has no wrapper for these three.
    pub clip_control: Option<ClipControl>,
    pub multi_draw: Option<MultiDraw>,
    pub reset_status: Option<ResetStatus>,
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
        _more: (),
    }
}

impl Features {
    pub fn detect(gl: &glow::Context, symbols: Symbols, masked: &[String]) -> Result<Self> {
        let &glow::Version { is_embedded: es, major, minor, .. } = gl.version();
        if (major, minor) < (3, if es { 0 } else { 3 }) {
            let message = format!("the context is {}, and 3.3 or ES 3.0 is needed", info(gl).api);
            return Err(Error::new(ErrorKind::NoDevice, message));
        }
        let has = |name: &str| gl.supported_extensions().contains(name) && !masked.iter().any(|mask| mask == name);
        if es && !has("GL_EXT_color_buffer_float") {
            let message = "the driver cannot draw to float textures: it lacks GL_EXT_color_buffer_float";
            return Err(Error::new(ErrorKind::NoDevice, message));
        }
        let function = |names: &[(&str, &CStr)]| {
            names.iter().filter(|own| has(own.0)).map(|own| symbols(own.1)).find(|address| !address.is_null())
        };
        let clip_control =
            function(&[("GL_ARB_clip_control", c"glClipControl"), ("GL_EXT_clip_control", c"glClipControlEXT")])
                .map(|own| unsafe { std::mem::transmute::<*const _, ClipControl>(own) });
        let base_instance = has("GL_ARB_base_instance");
        let multi_draw = function(&[("GL_ARB_multi_draw_indirect", c"glMultiDrawElementsIndirect")])
            .filter(|_| base_instance)
            .map(|own| unsafe { std::mem::transmute::<*const _, MultiDraw>(own) });
        let reset_status = function(&[
            ("GL_ARB_robustness", c"glGetGraphicsResetStatusARB"),
            ("GL_EXT_robustness", c"glGetGraphicsResetStatusEXT"),
        ])
        .map(|own| unsafe { std::mem::transmute::<*const _, ResetStatus>(own) });
        let has_bc7 = has("GL_ARB_texture_compression_bptc") || has("GL_EXT_texture_compression_bptc");

        if has("GL_KHR_parallel_shader_compile") {
            unsafe { gl.max_shader_compiler_threads(u32::MAX) };
        }

        let limit = |name| unsafe { gl.get_parameter_i32(name) }.max(0) as u32;
        let mut viewport = [0; 2];
        unsafe { gl.get_parameter_i32_slice(glow::MAX_VIEWPORT_DIMS, &mut viewport) };
        let sides = [glow::MAX_TEXTURE_SIZE, glow::MAX_CUBE_MAP_TEXTURE_SIZE].map(limit);
        let capabilities = Capabilities {
            compute: false,
            multi_draw: false,
            compression: has_bc7.then_some(Compression::Bc7).or(es.then_some(Compression::Etc2)),
            float32_filter: !es || has("GL_OES_texture_float_linear"),
            float32_blend: !es || has("GL_EXT_float_blend"),
            exact_depth: clip_control.is_some(),
            hdr_storage: HdrStorage::HdrAlpha,
            texture_side: sides.into_iter().chain(viewport.map(|own| own as u32)).fold(u32::MAX, u32::min),
            texture_layers: limit(glow::MAX_3D_TEXTURE_SIZE).min(limit(glow::MAX_ARRAY_TEXTURE_LAYERS)),
            samplers: TEXTURE_UNITS as u32,
            attributes: ATTRIBUTES as u32,
            varyings: (limit(glow::MAX_FRAGMENT_INPUT_COMPONENTS) / 4)
                .min(limit(glow::MAX_VERTEX_OUTPUT_COMPONENTS) / 4)
                .min(if es { limit(glow::MAX_VARYING_VECTORS) } else { u32::MAX }),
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
            reset_status,
            capabilities,
        })
    }

    /// Whether the device has been reset, which a driver may tell only once.
    pub fn was_reset(&self) -> bool {
        self.reset_status.is_some_and(|status| unsafe { status() } != glow::NO_ERROR)
    }
}
