use std::cell::Cell;

use diptych_hal::*;
use glow::HasContext;

use crate::context::Context;
use crate::{GlApi, GlBackend, GlOptions};

const RAMP: &str = "fn cell(at: vec2i) -> vec4f { return source_load(at) + f32(at.y) / 255.0; }";

#[test]
fn an_adopted_context_is_shared_with_its_owner_and_left_empty() {
    for api in [GlApi::Core, GlApi::Es] {
        let context = Context::each(api).next().unwrap().unwrap();
        let gl = unsafe { glow::Context::from_loader_function_cstr(|name| context.symbol(name)) };
        let backend = unsafe { GlBackend::adopt(|name| context.symbol(name), &GlOptions::default()) }.unwrap();
        let mut gpu = Gpu::new(Box::new(backend), Target::native());
        let [source, ramp] =
            ["source", "ramp"].map(|own| gpu.create_grid(own, GridDesc::d2(Format::R8, [3, 2])).unwrap());
        let shader = Shader::new(ShaderFile::new("ramp.wgsl", RAMP)).grid("source", source.kind());
        let kernel = gpu.create_kernel(&shader, ramp.kind()).unwrap();
        for base in [10, 20] {
            gpu.backend_mut::<GlBackend>().unwrap().lend().unwrap();
            unsafe {
                assert_eq!(gl.get_parameter_i32(glow::CURRENT_PROGRAM), 0);
                assert_eq!(gl.get_parameter_i32(glow::UNPACK_ALIGNMENT), 4);
                gl.pixel_store_i32(glow::UNPACK_SKIP_PIXELS, 1);
                gl.color_mask(false, false, false, false);
                gl.viewport(0, 0, 1, 1);
                gl.enable(glow::RASTERIZER_DISCARD);
                gl.enable(0xdead);
            }
            gpu.write_texture(source.into(), 0, &[0, 2, 4, 0, 2, 4].map(|own| own + base)).unwrap();
            let mut frame = gpu.frame();
            frame.kernel("ramp", &kernel).read(source).write(ramp).run(&());
            frame.submit().unwrap();
            assert_eq!(gpu.read_texture(ramp.into()).unwrap(), [0, 2, 4, 1, 3, 5].map(|own| own + base));
        }
        let name = gpu.backend_mut::<GlBackend>().unwrap().texture(ramp.into()).unwrap();
        assert!(unsafe { gl.is_texture(name) });
        drop(gpu);
        assert!(!unsafe { gl.is_texture(name) });
        assert_eq!(unsafe { gl.get_error() }, glow::NO_ERROR);
    }
}

#[test]
fn a_picture_is_presented_upright_to_an_adopted_context() {
    use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
    use glutin::context::ContextAttributesBuilder;
    use glutin::prelude::*;
    use glutin::surface::{PbufferSurface, SurfaceAttributesBuilder};

    let display = Context::each(GlApi::Core).next().unwrap().unwrap().display();
    let template = ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::PBUFFER).with_api(Api::OPENGL);
    let config = unsafe { display.find_configs(template.build()) }.unwrap().next().unwrap();
    let size = SurfaceAttributesBuilder::<PbufferSurface>::new().build(1.try_into().unwrap(), 2.try_into().unwrap());
    let surface = unsafe { display.create_pbuffer_surface(&config, &size) }.unwrap();
    let context = unsafe { display.create_context(&config, &ContextAttributesBuilder::new().build(None)) }.unwrap();
    let _current = context.make_current(&surface).unwrap();

    let backend = unsafe { GlBackend::adopt(|name| display.get_proc_address(name), &GlOptions::default()) }.unwrap();
    let mut gpu = Gpu::new(Box::new(backend), Target::native());
    let picture = gpu.create_texture("picture", TextureDesc::target(Format::Rgba8, [1, 2])).unwrap();
    gpu.write_texture(picture, 0, &[200u8, 100, 0, 255, 0, 50, 150, 255]).unwrap();
    gpu.present(picture).unwrap();
    let (gl, mut shown) =
        (unsafe { glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name)) }, [0; 8]);
    unsafe {
        gl.read_pixels(0, 0, 1, 2, glow::RGBA, glow::UNSIGNED_BYTE, glow::PixelPackData::Slice(Some(&mut shown)))
    };
    // OpenGL reads from the bottom up.
    assert_eq!(shown, [0, 50, 150, 255, 200, 100, 0, 255]);
}

thread_local! {
    static ERROR: Cell<u32> = const { Cell::new(glow::NO_ERROR) };
    static RESET: Cell<u32> = const { Cell::new(glow::NO_ERROR) };
}

extern "system" fn error() -> u32 {
    ERROR.take()
}

extern "system" fn reset() -> u32 {
    RESET.take()
}

#[test]
fn exhausted_memory_passes_and_a_reset_lasts_though_the_driver_tells_of_each_once() {
    for api in [GlApi::Core, GlApi::Es] {
        let context = Context::each(api).next().unwrap().unwrap();
        let symbols = |name: &std::ffi::CStr| match name.to_str().unwrap() {
            "glGetError" => error as *const _,
            own if own.starts_with("glGetGraphicsResetStatus") => reset as *const _,
            _ => context.symbol(name),
        };
        let backend = unsafe { GlBackend::adopt(symbols, &GlOptions::default()) }.unwrap();
        let mut gpu = Gpu::new(Box::new(backend), Target::native());
        let mut make =
            || gpu.create_texture("any", TextureDesc::new(Format::Rgba8, [4, 4])).err().map(|own| own.kind());
        assert_eq!(make(), None);
        ERROR.set(glow::OUT_OF_MEMORY);
        assert_eq!([make(), make()], [Some(ErrorKind::OutOfMemory), None]);
        RESET.set(glow::UNKNOWN_CONTEXT_RESET);
        assert_eq!([make(), make()], [Some(ErrorKind::DeviceLost); 2]);
    }
}
