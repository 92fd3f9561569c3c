//! Lets the CPU ask about the surface.

use diptych_assets::Scratch;
use diptych_hal::{Frame, Gpu, Kernel, KernelRun, Shader, shader_file};
use glam::{Vec3, Vec4};

use super::Ocean;
use crate::probe::Probed;
use crate::{Error, Readings};

/// A question about the ocean's surface. Its points are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Sounding {
    /// Where is the surface, over or under this point?
    At(Vec3),
    /// Where does the way from the first point to the second first cross the surface, from either side? It is looked
    /// for in 64 strides between the lowest trough and the highest crest, so a long, grazing ray can miss a thin crest.
    Ray(Vec3, Vec3),
}

/// A point of the surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Swell {
    /// Where it is, in metres.
    pub position: Vec3,
    /// The surface's upward normal: the mean over two cells of the middle cascade, so that ripples do not shake what
    /// follows it.
    pub normal: Vec3,
    /// The velocity of the water there over the last step, in metres a second.
    pub velocity: Vec3,
}

/// Two for each, as `sound.wesl` reads them.
fn points(soundings: &[Sounding]) -> Scratch<Vec3> {
    let pair = |own: &Sounding| match *own {
        Sounding::At(point) => [point, Vec3::ZERO],
        Sounding::Ray(start, end) => [start, if start == end { Vec3::Y * 1e-6 } else { end - start }],
    };
    soundings.iter().flat_map(pair).collect()
}

fn answers(points: &[Vec3], cells: &[Vec4]) -> impl ExactSizeIterator<Item = Option<Swell>> {
    let answer = |(&[start, way], &[found, velocity]): (&[Vec3; 2], &[Vec4; 2])| {
        let normal = Vec3::new(found.z, (1.0 - found.z * found.z - found.w * found.w).max(0.0).sqrt(), found.w);
        (found.x >= 0.0).then(|| Swell {
            position: (start + way * found.x).with_y(found.y),
            normal,
            velocity: velocity.truncate(),
        })
    };
    points.as_chunks().0.iter().zip(cells.as_chunks().0).map(answer)
}

impl Ocean {
    /// Has every step from now on ask these. See [`readings`](Self::readings).
    ///
    /// # Errors
    /// `Setting` if there are over half of [`MAX_PROBED`](crate::MAX_PROBED), or a point or a ray is not finite or past
    /// 1,000 km.
    pub fn watch(&mut self, soundings: &[Sounding]) -> Result<(), Error> {
        self.probe.watch(&points(soundings))
    }

    /// The answers to the watched soundings [`READBACK_STEPS`](crate::READBACK_STEPS) steps ago, with `None` for a ray
    /// that missed. No step waits for them.
    pub fn readings(&self) -> Readings<Option<Swell>> {
        let Readings { step, points, values } = &self.probe.readings;
        Readings {
            step: *step,
            points: points.iter().step_by(2).copied().collect(),
            values: answers(points, values).collect(),
        }
    }

    /// The values of the [`readings`](Self::readings) alone, with nothing allocated.
    pub fn answers(&self) -> impl ExactSizeIterator<Item = Option<Swell>> {
        answers(&self.probe.readings.points, &self.probe.readings.values)
    }

    /// The answers to some soundings now, with `None` for a ray that missed. Waits for the device.
    ///
    /// # Errors
    /// `Setting` if there are over half of [`MAX_PROBED`](crate::MAX_PROBED), or a point or a ray is not finite or past
    /// 1,000 km, and `Gpu` if the device has no room or cannot be read back.
    pub fn sample(&mut self, gpu: &mut Gpu, soundings: &[Sounding]) -> Result<Vec<Option<Swell>>, Error> {
        let (mut probe, points) = (std::mem::take(&mut self.probe), points(soundings));
        let cells = probe.sample(gpu, self, &points);
        self.probe = probe;
        Ok(answers(&points, &cells?).collect())
    }
}

impl Probed for Ocean {
    const PASS: &str = "ocean.probe";

    fn probing(&self) -> Shader {
        self.kind().sampled_by(Shader::new(shader_file!("sound.wesl")))
    }

    fn begin<'f, 'g>(&self, frame: &'f mut Frame<'g>, kernel: &Kernel) -> KernelRun<'f, 'g> {
        let sea = self.resource(frame);
        self.textures()
            .iter()
            .copied()
            .fold(frame.kernel(Self::PASS, kernel).bind(Self::GROUP, &[sea]), KernelRun::read)
    }
}
