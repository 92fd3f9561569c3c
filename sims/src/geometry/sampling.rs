//! How shaders and the CPU ask what lies near a point.

use diptych_hal::{Frame, Gpu, Kernel, KernelRun, Resource, Shader, block, shader_file};
use glam::{IVec3, Vec3, Vec4};

use super::Geometry;
use super::window::BLOCK;
use crate::probe::Probed;
use crate::{Error, Readings};

block! {
    struct Space {
        first_brick: IVec3,
        voxel: f32,
        bricks: IVec3,
        voxels_per_metre: f32,
        first_place: IVec3,
        bins_per_metre: f32,
    }
}

/// What lies near a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The metres to the nearest triangle or collider, negative behind it. It is two voxels where none is that near.
    pub distance: f32,
    /// The normal of the collider or of the voxel, or zero.
    pub normal: Vec3,
    /// Whether the point's occlusion bit is set.
    pub is_occluded: bool,
}

impl From<Vec4> for Contact {
    /// As `contacts.wesl` writes it.
    fn from(cell: Vec4) -> Self {
        let length = cell.truncate().length().round();
        let normal = if length % 2.0 == 1.0 { cell.truncate() / length } else { Vec3::ZERO };
        Self { distance: cell.w, normal, is_occluded: length >= 2.0 }
    }
}

impl Geometry {
    /// Lets a shader import from `package::geometry` and `package::collider`.
    pub fn sampled_by(shader: Shader) -> Shader {
        let library = [
            shader_file!("geometry.wesl"),
            shader_file!("collider.wesl"),
            shader_file!("brick.wesl"),
            shader_file!("../binned.wesl"),
        ];
        shader.imports(library).block::<Space>()
    }

    /// What a shader from [`sampled_by`](Self::sampled_by) needs in [`GROUP`](Self::GROUP).
    pub fn resources(&self, frame: &mut Frame) -> impl AsRef<[Resource]> + use<> {
        self.bindings(frame)
    }

    pub(crate) fn bindings(&self, frame: &mut Frame) -> [Resource; 4] {
        let (window, voxel) = (self.schedule.window, self.settings.voxel);
        let (first_brick, bricks) = (window.first * BLOCK, window.bricks());
        let (first_place, bins_per_metre) = (first_brick.rem_euclid(bricks), self.binned.bins_per_metre());
        let space = Space { first_brick, voxel, bricks, voxels_per_metre: voxel.recip(), first_place, bins_per_metre };
        [
            frame.uniforms(&space).into(),
            self.builder.index.into(),
            self.builder.pool.into(),
            self.binned.texture().into(),
        ]
    }

    /// Has every step from now on look at these points. See [`readings`](Self::readings).
    ///
    /// # Errors
    /// `Setting` if there are over [`MAX_PROBED`](crate::MAX_PROBED) points, or one is not finite or past 1,000 km.
    pub fn watch(&mut self, points: &[Vec3]) -> Result<(), Error> {
        self.probe.watch(points)
    }

    /// What lay near the watched points [`READBACK_STEPS`](crate::READBACK_STEPS) steps ago.
    pub fn readings(&self) -> &Readings<Contact> {
        &self.probe.readings
    }

    /// What lies near some points now. Waits for the device.
    ///
    /// # Errors
    /// `Setting` if there are over [`MAX_PROBED`](crate::MAX_PROBED) points, or one is not finite or past 1,000 km, and
    /// `Gpu` if the device has no room or cannot be read back.
    pub fn sample(&mut self, gpu: &mut Gpu, points: &[Vec3]) -> Result<Vec<Contact>, Error> {
        let mut probe = std::mem::take(&mut self.probe);
        let outcome = probe.sample(gpu, self, points);
        self.probe = probe;
        outcome
    }
}

impl Probed for Geometry {
    const PASS: &str = "geometry.probe";

    fn probing(&self) -> Shader {
        Self::sampled_by(Shader::new(shader_file!("contacts.wesl")))
    }

    fn begin<'f, 'g>(&self, frame: &'f mut Frame<'g>, kernel: &Kernel) -> KernelRun<'f, 'g> {
        let resources = self.bindings(frame);
        frame.kernel(Self::PASS, kernel).bind(Self::GROUP, &resources)
    }
}
