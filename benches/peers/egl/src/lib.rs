//! A surfaceless OpenGL 3.3 core context on the first EGL device.
use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::prelude::*;
use std::ffi::{CStr, c_void};

pub struct Headless {
    _context: PossiblyCurrentContext,
    display: Display,
}

impl Headless {
    pub fn open() -> Self {
        let device = Device::query_devices().unwrap().next().expect("no EGL device");
        let display = unsafe { Display::with_device(&device, None) }.unwrap();
        let template =
            ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty()).with_api(Api::OPENGL).build();
        let config = unsafe { display.find_configs(template) }.unwrap().next().expect("no EGL config");
        let attributes = ContextAttributesBuilder::new()
            .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
            .with_profile(GlProfile::Core)
            .build(None);
        let context = unsafe { display.create_context(&config, &attributes) }.unwrap();
        Headless { _context: context.make_current_surfaceless().unwrap(), display }
    }

    pub fn symbol(&self, name: &CStr) -> *const c_void {
        self.display.get_proc_address(name)
    }
}
