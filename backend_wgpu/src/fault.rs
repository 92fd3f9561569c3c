//! wgpu reports errors to callbacks, and panics if there is none. They are collected here.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use diptych_hal::{Error, ErrorKind, Result};

#[derive(Clone, Default)]
pub(crate) struct Fault(Arc<Mutex<Option<Error>>>);

pub(crate) fn typed(error: wgpu::Error) -> Error {
    match error {
        wgpu::Error::OutOfMemory { .. } => Error::new(ErrorKind::OutOfMemory, "the wgpu device is out of memory"),
        other => Error::new(ErrorKind::Driver, other),
    }
}

impl Fault {
    /// Takes over a device's callbacks.
    pub fn of(device: &wgpu::Device) -> Self {
        let fault = Self::default();
        let (on_error, on_loss) = (Arc::downgrade(&fault.0), Arc::downgrade(&fault.0));
        device.on_uncaptured_error(Arc::new(move |error| match on_error.upgrade() {
            Some(own) => _ = Self(own).lock().get_or_insert(typed(error)),
            // The device has outlived the backend, so its owner gets wgpu's own behaviour again.
            None => panic!("wgpu error: {error}"),
        }));
        device.set_device_lost_callback(move |reason, detail| {
            let message = format!("the device was lost ({reason:?}) {detail}");
            if let Some(own) = on_loss.upgrade() {
                *Self(own).lock() = Some(Error::new(ErrorKind::DeviceLost, message.trim()));
            }
        });
        fault
    }

    fn lock(&self) -> MutexGuard<'_, Option<Error>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The first error raised since the last call, if any. A lost device stays lost.
    pub fn take(&self) -> Result<()> {
        let mut fault = self.lock();
        let passing = fault.take_if(|error| error.kind() != ErrorKind::DeviceLost);
        passing.or_else(|| fault.clone()).map_or(Ok(()), Err)
    }

    /// wgpu panics if the device is lost while it waits, and only that panic is caught.
    pub fn poll(&self, device: &wgpu::Device, kind: wgpu::PollType) -> Result<()> {
        self.take()?;
        let polled = catch_unwind(AssertUnwindSafe(|| device.poll(kind)));
        self.take()?;
        let polled = polled.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        polled.map(drop).map_err(|cause| Error::new(ErrorKind::DeviceLost, cause))
    }
}
