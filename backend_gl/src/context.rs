//! Makes contexts: in a window, or with no surface on EGL's devices or else through the platform's own API and a hidden
//! window.
//!
//! Displays live as long as the process. EGL hands every caller the same display for a device, so terminating one
//! would break all other contexts on it.

use std::ffi::{CStr, c_void};
use std::fmt::Display as Text;
use std::num::NonZeroU32;
use std::sync::LazyLock;

use diptych_hal::{Error, ErrorKind, Result, Window};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder, GetGlConfig};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, PossiblyCurrentContext, Robustness, Version};
use glutin::display::{Display, DisplayApiPreference, GetGlDisplay};
use glutin::prelude::*;
use glutin::surface::{Surface, SurfaceAttributesBuilder, SwapInterval, WindowSurface};
use raw_window_handle::RawWindowHandle;

use crate::GlApi;

pub(crate) struct Context(PossiblyCurrentContext, Option<Screen>);

struct Screen {
    surface: Surface<WindowSurface>,
    size: [NonZeroU32; 2],
    // Last, so that it outlives its surface.
    _window: Window,
}

impl Context {
    /// Tries each display in turn, as the iterator is advanced.
    pub fn each(api: GlApi) -> impl Iterator<Item = Result<Self>> {
        let on_devices = egl::displays().map(move |display| Self::headless(&display?, None, api));
        let in_window = (!egl::is_present()).then_some(()).into_iter().map(move |()| {
            static HIDDEN: LazyLock<Result<hidden::Host>> = LazyLock::new(hidden::Host::new);
            let host = HIDDEN.as_ref().map_err(Clone::clone)?;
            Self::headless(&host.display, host.window(), api)
        });
        on_devices.chain(in_window)
    }

    pub fn in_window(window: Window, api: GlApi) -> Result<Self> {
        let (display, raw) = (window.display_handle().map_err(no_device)?, window.window_handle().map_err(no_device)?);
        #[cfg(windows)]
        let preference = DisplayApiPreference::WglThenEgl(Some(raw.as_raw()));
        #[cfg(target_vendor = "apple")]
        let preference = DisplayApiPreference::Cgl;
        #[cfg(all(unix, not(target_vendor = "apple")))]
        let preference = DisplayApiPreference::EglThenGlx(Box::new(winit::platform::x11::register_xlib_error_hook));
        let display = unsafe { Display::new(display.as_raw(), preference) }.map_err(no_device)?;
        let (mut context, size) = (Self::new(&display, Some(raw.as_raw()), api)?, [NonZeroU32::MIN; 2]);
        let attributes = SurfaceAttributesBuilder::<WindowSurface>::new().build(raw.as_raw(), size[0], size[1]);
        let surface = unsafe { display.create_window_surface(&context.0.config(), &attributes) }.map_err(no_device)?;
        context.0.make_current(&surface).map_err(no_device)?;
        // A display that cannot wait for its refresh still shows pictures.
        _ = surface.set_swap_interval(&context.0, SwapInterval::Wait(NonZeroU32::MIN));
        context.1 = Some(Screen { surface, size, _window: window });
        Ok(context)
    }

    pub fn resize(&mut self, width: u32, height: u32) -> Result<()> {
        let screen = self.1.as_mut().ok_or_else(|| Error::new(ErrorKind::Unsupported, "the device has no window"))?;
        let size = [width, height].map(|side| NonZeroU32::new(side).unwrap_or(NonZeroU32::MIN));
        if std::mem::replace(&mut screen.size, size) != size {
            screen.surface.resize(&self.0, size[0], size[1]);
        }
        Ok(())
    }

    pub fn swap(&self) -> Result<()> {
        self.1.iter().try_for_each(|screen| screen.surface.swap_buffers(&self.0)).map_err(lost)
    }

    fn headless(display: &Display, window: Option<RawWindowHandle>, api: GlApi) -> Result<Self> {
        let context = Self::new(display, window, api)?;
        context.make_current().map_err(no_device).map(|()| context)
    }

    /// It is not made current: a context that first is so with no surface never draws to one that it is given later.
    fn new(display: &Display, window: Option<RawWindowHandle>, api: GlApi) -> Result<Self> {
        let (config_api, context_api, name) = match api {
            GlApi::Core => (Api::OPENGL, ContextApi::OpenGl(Some(Version::new(3, 3))), "OpenGL 3.3"),
            GlApi::Es => (Api::GLES3, ContextApi::Gles(Some(Version::new(3, 0))), "OpenGL ES 3.0"),
        };
        let template = ConfigTemplateBuilder::new();
        let template = match window {
            Some(window) => template.compatible_with_native_window(window).with_api(config_api).with_alpha_size(0),
            None => template.with_surface_type(ConfigSurfaceTypes::empty()).with_api(config_api),
        };
        let refused = |cause: glutin::error::Error| no_device(format_args!("the driver has no {name}: {cause}"));
        let config = unsafe { display.find_configs(template.build()) }.map_err(refused)?.next();
        let config = config.ok_or_else(|| no_device(format_args!("the driver has no configuration for {name}")))?;
        let create = |robustness| {
            let attributes = ContextAttributesBuilder::new().with_context_api(context_api).with_robustness(robustness);
            // GLX and WGL ask for ES with the same attribute as for a profile.
            let attributes = if api == GlApi::Core { attributes.with_profile(GlProfile::Core) } else { attributes };
            unsafe { display.create_context(&config, &attributes.build(window)) }
        };
        // Only a robust context is told of a reset, and not every driver makes one.
        let context = create(Robustness::RobustLoseContextOnReset).or_else(|_| create(Robustness::NotRobust));
        Ok(Self(context.map_err(refused)?.treat_as_possibly_current(), None))
    }

    /// Several contexts may take turns on one thread, so this comes before every use.
    pub fn make_current(&self) -> Result<()> {
        if self.0.is_current() {
            return Ok(());
        }
        let made = match &self.0 {
            context if let Some(screen) = &self.1 => context.make_current(&screen.surface),
            #[cfg(not(target_vendor = "apple"))]
            PossiblyCurrentContext::Egl(context) => context.make_current_surfaceless(),
            #[cfg(all(unix, not(target_vendor = "apple")))]
            PossiblyCurrentContext::Glx(context) => context.make_current_surfaceless(),
            #[cfg(windows)]
            PossiblyCurrentContext::Wgl(context) => context.make_current_surfaceless(),
            #[cfg(target_vendor = "apple")]
            PossiblyCurrentContext::Cgl(context) => context.make_current_surfaceless(),
        };
        made.map_err(lost)
    }

    pub fn display(&self) -> Display {
        self.0.display()
    }

    pub fn symbol(&self, name: &CStr) -> *const c_void {
        self.display().get_proc_address(name)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // A context that is still current is only marked for deletion, and keeps its memory.
        if self.0.is_current() {
            _ = self.0.make_not_current_in_place();
        }
    }
}

fn lost(cause: impl Text) -> Error {
    Error::new(ErrorKind::DeviceLost, format_args!("the OpenGL context is unusable: {cause}"))
}

fn no_device(cause: impl Text) -> Error {
    Error::new(ErrorKind::NoDevice, cause)
}

#[cfg(not(target_vendor = "apple"))]
mod egl {
    use std::sync::OnceLock;

    use glutin::api::egl::{device::Device, display::Display as EglDisplay};

    use super::{Display, LazyLock, Result, no_device};

    /// Hardware first, each with its display once that was wanted.
    static DEVICES: LazyLock<Vec<(Device, OnceLock<Result<Display>>)>> = LazyLock::new(|| {
        let mut devices: Vec<_> = Device::query_devices().into_iter().flatten().collect();
        devices.sort_by_key(|device| device.extensions().contains("EGL_MESA_device_software"));
        devices.into_iter().map(|device| (device, OnceLock::new())).collect()
    });

    pub fn is_present() -> bool {
        !DEVICES.is_empty()
    }

    pub fn displays() -> impl Iterator<Item = Result<Display>> {
        DEVICES.iter().map(|(device, display)| {
            let open = || unsafe { EglDisplay::with_device(device, None) }.map(Display::Egl);
            display.get_or_init(|| open().map_err(|cause| no_device(format_args!("EGL failed: {cause}")))).clone()
        })
    }
}

#[cfg(target_vendor = "apple")]
mod egl {
    pub fn is_present() -> bool {
        false
    }

    pub fn displays() -> impl Iterator<Item = super::Result<super::Display>> {
        std::iter::empty()
    }
}

#[cfg(not(target_vendor = "apple"))]
mod hidden {
    use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
    #[cfg(windows)]
    use winit::platform::windows::EventLoopBuilderExtWindows;
    #[cfg(unix)]
    use winit::platform::x11::EventLoopBuilderExtX11;
    use winit::{event_loop::EventLoop, window::Window};

    use super::{Display, DisplayApiPreference, RawWindowHandle, Result, no_device};

    /// A window that is never shown, and the display that it opens.
    pub struct Host {
        pub display: Display,
        window: Window,
    }

    impl Host {
        pub fn new() -> Result<Self> {
            Self::open().map_err(|cause| {
                // winit's errors start with the path of its own source file.
                let cause = cause.to_string();
                let cause =
                    cause.rsplit_once(".rs:").and_then(|(_, rest)| rest.split_once(' ')).map_or(&*cause, |s| s.1);
                no_device(format_args!("no EGL driver was found, and a hidden window failed too: {cause}"))
            })
        }

        fn open() -> Result<Self, Box<dyn std::error::Error>> {
            let events = Box::leak(Box::new(EventLoop::builder().with_any_thread(true).build()?));
            #[allow(deprecated, reason = "the loop never runs, so there is no active one to ask")]
            let window = events.create_window(Window::default_attributes().with_visible(false))?;
            #[cfg(windows)]
            let api = DisplayApiPreference::Wgl(Some(window.window_handle()?.as_raw()));
            #[cfg(unix)]
            let api = DisplayApiPreference::Glx(Box::new(winit::platform::x11::register_xlib_error_hook));
            Ok(Self { display: unsafe { Display::new(events.display_handle()?.as_raw(), api) }?, window })
        }

        pub fn window(&self) -> Option<RawWindowHandle> {
            self.window.window_handle().ok().map(|handle| handle.as_raw())
        }
    }
}

/// CGL makes contexts with no window at all.
#[cfg(target_vendor = "apple")]
mod hidden {
    use raw_window_handle::AppKitDisplayHandle;

    use super::{Display, DisplayApiPreference, RawWindowHandle, Result, no_device};

    pub struct Host {
        pub display: Display,
    }

    impl Host {
        pub fn new() -> Result<Self> {
            let display = unsafe { Display::new(AppKitDisplayHandle::new().into(), DisplayApiPreference::Cgl) };
            Ok(Self { display: display.map_err(no_device)? })
        }

        pub fn window(&self) -> Option<RawWindowHandle> {
            None
        }
    }
}
