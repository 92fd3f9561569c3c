//! Chooses a backend and a device at run time.

use diptych_assets::choice;
#[cfg(feature = "conformance")]
use diptych_conformance::{Contender, Lineup};
use diptych_hal::{Backend, DeviceInfo, Error, ErrorKind, Gpu, Result, Target, Window};

use crate::driver::Driver;

choice! {
    /// Which backend to open.
    #[derive(Default)]
    pub enum BackendName {
        /// The first that opens: hardware before software, then wgpu before OpenGL.
        #[default]
        Auto = "auto",
        /// OpenGL, and never another.
        Gl = "gl",
        /// Vulkan, Metal or DX12, and never another.
        Wgpu = "wgpu",
    }
}

choice! {
    /// Which flavour of OpenGL to ask the driver for.
    pub enum GlApi {
        /// OpenGL 3.3, core profile.
        Core = "core",
        /// OpenGL ES 3.0.
        Es = "es",
    }
}

/// Opens the best device of a backend, as it is. [`Gpu::info`] says what was chosen.
///
/// # Errors
/// `NoDevice`, with each driver's reason, if none opens or the build leaves that backend out.
pub fn open(backend: BackendName) -> Result<Gpu> {
    DeviceOptions { backend, ..DeviceOptions::default() }.open(Target::native())
}

/// Opens wgpu, OpenGL 3.3 and OpenGL ES 3.0 to compare them.
///
/// # Errors
/// `NoDevice`, naming the first of the three that does not open.
#[cfg(feature = "conformance")]
pub fn lineup() -> Result<Lineup> {
    DeviceOptions::default().lineup(&Target::native())
}

/// Which devices will do.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DeviceOptions {
    /// Their backend.
    pub backend: BackendName,
    /// Text that a device's name must contain, in any letter case.
    pub adapter: Option<String>,
    /// The flavour of OpenGL; absent, 3.3 core, or ES 3.0 if the driver has only that.
    pub gl_api: Option<GlApi>,
    #[doc(hidden)]
    pub _more: (),
}

impl DeviceOptions {
    /// Opens the best device and holds it to a target.
    ///
    /// # Errors
    /// `NoDevice`, with each driver's reason, if no device that will do opens.
    pub fn open(&self, target: Target) -> Result<Gpu> {
        Ok(Gpu::new(self.open_backend()?, target))
    }

    /// Opens the best device that can [present](Gpu::present) to a window, and holds it to a target.
    ///
    /// # Errors
    /// `NoDevice`, with each driver's reason, if no device that will do opens in the window.
    pub fn open_in(&self, window: Window, target: Target) -> Result<Gpu> {
        Ok(Gpu::new(self.best(Some(window))?, target))
    }

    /// Opens the best device as a bare backend, for [`Gpu::new`].
    ///
    /// # Errors
    /// `NoDevice`, with each driver's reason, if no device that will do opens.
    pub fn open_backend(&self) -> Result<Box<dyn Backend>> {
        self.best(None)
    }

    fn best(&self, window: Option<Window>) -> Result<Box<dyn Backend>> {
        let mut refusals = Vec::new();
        // One backend sorts its own devices, so only a choice between the two needs a round for hardware alone.
        for software in [false, true].into_iter().skip((self.backend != BackendName::Auto).into()) {
            refusals.clear();
            for driver in self.drivers() {
                match driver.open(window.clone(), |device| self.accepts(device) && (software || !device.software)) {
                    Ok(backend) => return Ok(backend),
                    Err(refusal) => refusals.push(refusal),
                }
            }
        }
        Err(no_device(refusals))
    }

    /// Opens wgpu, then each flavour of OpenGL that `gl_api` leaves, to compare them. `backend` plays no part. `target`
    /// is that of the native comparison.
    ///
    /// # Errors
    /// `NoDevice`, naming the first of them that does not open.
    #[cfg(feature = "conformance")]
    pub fn lineup(&self, target: &Target) -> Result<Lineup> {
        let open = |name: &str, backend, gl_api| {
            let contender =
                Contender::new(name, target.clone(), || Self { backend, gl_api, ..self.clone() }.open_backend());
            contender.map_err(|error| Error::new(error.kind(), format_args!("the comparison needs {name}: {error}")))
        };
        let flavours = [("gl-core", GlApi::Core), ("gl-es", GlApi::Es)].into_iter();
        let wanted = flavours.filter(|&(_, api)| self.gl_api.is_none_or(|only| only == api));
        let others = wanted.map(|(name, api)| open(name, BackendName::Gl, Some(api)));
        Ok(Lineup::new(open("wgpu", BackendName::Wgpu, None)?, others.collect::<Result<_>>()?))
    }

    /// Every device that will do, once for each API that it offers.
    ///
    /// # Errors
    /// `NoDevice`, with each driver's reason, if there is none.
    pub fn list(&self) -> Result<Vec<DeviceInfo>> {
        let (mut devices, mut refusals) = (Vec::new(), Vec::new());
        for driver in self.drivers() {
            driver.devices().map_or_else(|refusal| refusals.push(refusal), |found| devices.extend(found));
        }
        for unwanted in devices.extract_if(.., |device| !self.accepts(device)) {
            refusals.push(Error::new(ErrorKind::NoDevice, format!("`{}` is not the device asked for", unwanted.name)));
        }
        if devices.is_empty() { Err(no_device(refusals)) } else { Ok(devices) }
    }

    fn drivers(&self) -> impl Iterator<Item = Driver> {
        [Driver::Wgpu, Driver::Gl(GlApi::Core), Driver::Gl(GlApi::Es)].into_iter().filter(|&driver| match driver {
            Driver::Wgpu => self.backend != BackendName::Gl,
            Driver::Gl(api) => self.backend != BackendName::Wgpu && self.gl_api.is_none_or(|wanted| wanted == api),
        })
    }

    fn accepts(&self, device: &DeviceInfo) -> bool {
        self.adapter.as_ref().is_none_or(|text| device.name.to_lowercase().contains(&text.to_lowercase()))
    }
}

fn no_device(mut refusals: Vec<Error>) -> Error {
    refusals.dedup();
    Error::new(ErrorKind::NoDevice, refusals.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))
}
