//! How shaders and the CPU ask about the air at a point.

use diptych_hal::{Frame, Gpu, Kernel, KernelRun, Resource, Shader, block, shader_file};
use glam::{Vec3, Vec4};

use super::{WAVES_X, WAVES_Z, Wind, WindSettings};
use crate::probe::Probed;
use crate::{Error, Geometry, Readings, Surroundings};

block! {
    struct Air {
        origin: Vec3,
        cell: f32,
        cells: Vec3,
        cells_per_metre: f32,
        velocity: Vec3,
        gusts: f32,
        phases: Vec4,
        waves_x: Vec4,
        waves_z: Vec4,
        bins_per_metre: f32,
        _padding: Vec3,
    }
}

/// The air at a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Breeze {
    /// Its velocity, in metres a second.
    pub velocity: Vec3,
    /// Its pressure, in pascals above that of the open air.
    pub pressure: f32,
}

impl From<Vec4> for Breeze {
    fn from(cell: Vec4) -> Self {
        Self { velocity: cell.truncate(), pressure: cell.w }
    }
}

impl Wind {
    pub(super) fn library(shader: Shader) -> Shader {
        Geometry::sampled_by(shader).imports([shader_file!("air.wesl"), shader_file!("wind.wesl")]).block::<Air>()
    }

    pub(crate) fn sampled_by(shader: Shader) -> Shader {
        Self::library(shader).grid("wind", Self::STATE)
    }

    pub(crate) fn resources(&self, frame: &mut Frame) -> [Resource; 2] {
        let WindSettings { velocity, gusts, cells, cell, .. } = self.settings;
        let is_filled = self.fluid.is_some() && self.progress.age > 0;
        let air = Air {
            origin: self.bounds().min,
            cell,
            cells: cells.as_vec3() * f32::from(is_filled),
            cells_per_metre: cell.recip(),
            velocity,
            gusts,
            phases: self.progress.phases.into(),
            waves_x: WAVES_X,
            waves_z: WAVES_Z,
            bins_per_metre: self.emitters.bins_per_metre(),
            _padding: Vec3::ZERO,
        };
        [frame.uniforms(&air).into(), self.emitters.texture().into()]
    }

    /// Has every step from now on look at these points. See [`readings`](Self::readings).
    ///
    /// # Errors
    /// `Setting` if there are over [`MAX_PROBED`](crate::MAX_PROBED) points, or one is not finite or past 1,000 km.
    pub fn watch(&mut self, points: &[Vec3]) -> Result<(), Error> {
        self.probe.watch(points)
    }

    /// The air at the watched points [`READBACK_STEPS`](crate::READBACK_STEPS) steps ago. No step waits for them.
    pub fn readings(&self) -> &Readings<Breeze> {
        &self.probe.readings
    }

    /// [`watch`](Self::watch) and [`readings`](Self::readings) in one, for a second list of points. A world uses it for its cloth.
    ///
    /// # Errors
    /// `Setting` if there are over [`MAX_PROBED`](crate::MAX_PROBED) points, or one is not finite or past 1,000 km.
    #[doc(hidden)]
    pub fn feel(&mut self, points: &[Vec3]) -> Result<&Readings<Breeze>, Error> {
        self.feeler.watch(points).map(|()| &self.feeler.readings)
    }

    /// The air at some points now. Waits for the device.
    ///
    /// # Errors
    /// `Setting` if there are over [`MAX_PROBED`](crate::MAX_PROBED) points, or one is not finite or past 1,000 km, and
    /// `Gpu` if the device has no room or cannot be read back.
    pub fn sample(&mut self, gpu: &mut Gpu, geometry: &Geometry, points: &[Vec3]) -> Result<Vec<Breeze>, Error> {
        let mut probe = std::mem::take(&mut self.probe);
        let outcome = probe.sample(gpu, &Surroundings { geometry, wind: Some(self) }, points);
        self.probe = probe;
        outcome
    }
}

impl Probed for Surroundings<'_> {
    const PASS: &'static str = "wind.probe";

    fn probing(&self) -> Shader {
        self.sampled_by(Shader::new(shader_file!("breezes.wesl")))
    }

    fn begin<'f, 'g>(&self, frame: &'f mut Frame<'g>, kernel: &Kernel) -> KernelRun<'f, 'g> {
        self.kernel(frame, Self::PASS, kernel)
    }
}
