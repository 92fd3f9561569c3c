//! The one place that names both backends. A build may leave either out.

#[cfg(feature = "gl")]
use diptych_backend_gl::{GlBackend, GlOptions};
#[cfg(feature = "wgpu")]
use diptych_backend_wgpu::WgpuBackend;
use diptych_hal::{Backend, DeviceInfo, Error, ErrorKind, Result, Window};

use crate::GlApi;

/// A way to reach devices.
#[derive(Clone, Copy)]
pub(crate) enum Driver {
    Wgpu,
    Gl(GlApi),
}

#[cfg(feature = "gl")]
fn gl_options(api: GlApi) -> GlOptions {
    use diptych_backend_gl::GlApi::{Core, Es};
    GlOptions { api: if api == GlApi::Es { Es } else { Core }, ..GlOptions::default() }
}

#[allow(unreachable_patterns, unused_variables, reason = "what is left depends on the features")]
impl Driver {
    pub fn open(self, window: Option<Window>, accept: impl FnMut(&DeviceInfo) -> bool) -> Result<Box<dyn Backend>> {
        match (self, window) {
            #[cfg(feature = "wgpu")]
            (Self::Wgpu, None) => Ok(Box::new(WgpuBackend::open(accept)?)),
            #[cfg(feature = "wgpu")]
            (Self::Wgpu, Some(window)) => Ok(Box::new(WgpuBackend::open_in(window, accept)?)),
            #[cfg(feature = "gl")]
            (Self::Gl(api), None) => Ok(Box::new(GlBackend::open(&gl_options(api), accept)?)),
            #[cfg(feature = "gl")]
            (Self::Gl(api), Some(window)) => Ok(Box::new(GlBackend::open_in(window, &gl_options(api), accept)?)),
            _ => Err(self.left_out()),
        }
    }

    pub fn devices(self) -> Result<Vec<DeviceInfo>> {
        match self {
            #[cfg(feature = "wgpu")]
            Self::Wgpu => WgpuBackend::devices(),
            #[cfg(feature = "gl")]
            Self::Gl(api) => GlBackend::devices(&gl_options(api)),
            _ => Err(self.left_out()),
        }
    }

    fn left_out(self) -> Error {
        let feature = if matches!(self, Self::Wgpu) { "wgpu" } else { "gl" };
        Error::new(ErrorKind::NoDevice, format_args!("this build leaves out the Cargo feature `{feature}`"))
    }
}
