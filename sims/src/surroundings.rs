//! Lets a kernel feel the geometry and the wind, where there are any.

use std::fmt::Display;

use diptych_hal::{Frame, Gpu, GridKind, Kernel, KernelRun, Resource, Shader};

use crate::{Error, Geometry, Wind};

/// The collision space, and the wind in it.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Surroundings<'a> {
    /// The collision space.
    pub geometry: &'a Geometry,
    /// The wind, if there is any.
    pub wind: Option<&'a Wind>,
}

impl<'a> Surroundings<'a> {
    /// A collision space, with or without a wind.
    pub fn new(geometry: &'a Geometry, wind: Option<&'a Wind>) -> Self {
        Self { geometry, wind }
    }

    /// Lets a shader sample the geometry and the wind, and sets its conditions `GEOMETRY` and `WIND`. Call it before
    /// declaring any grid: with wind, the first is [`Wind::state`].
    pub fn sampled_by(self, shader: Shader) -> Shader {
        let sample = if self.wind.is_some() { Wind::sampled_by } else { Geometry::sampled_by };
        sample(shader).flag("GEOMETRY", true).flag("WIND", self.wind.is_some())
    }

    /// What a shader from [`sampled_by`](Self::sampled_by) needs in [`Geometry::GROUP`].
    pub fn resources(self, frame: &mut Frame) -> impl AsRef<[Resource]> + use<> {
        self.bindings(frame)
    }

    pub(crate) fn bindings(self, frame: &mut Frame) -> [Resource; 6] {
        let [space, index, pool, colliders] = self.geometry.bindings(frame);
        let [air, emitters] = self.wind.map_or([Resource::None; 2], |wind| wind.resources(frame));
        [space, index, pool, colliders, air, emitters]
    }

    /// Starts a run of a kernel from [`sampled_by`](Self::sampled_by), with the geometry and the wind bound.
    pub fn kernel<'f, 'g>(self, frame: &'f mut Frame<'g>, name: impl Display, kernel: &Kernel) -> KernelRun<'f, 'g> {
        let resources = self.resources(frame);
        let run = frame.kernel(name, kernel).bind(Geometry::GROUP, resources.as_ref());
        self.wind.iter().fold(run, |run, wind| run.read(wind.state()))
    }
}

/// A kernel with a variant for each kind of surroundings, compiled when it is first needed.
pub(crate) struct Feeling {
    /// Declares the rest of a shader's grids.
    complete: fn(Shader) -> Shader,
    root: Shader,
    output: GridKind,
    variants: [Option<Kernel>; 3],
}

impl Feeling {
    pub fn new(root: Shader, complete: fn(Shader) -> Shader, output: GridKind) -> Self {
        Self { complete, root, output, variants: [None; 3] }
    }

    fn variant(around: Option<Surroundings>) -> usize {
        around.map_or(0, |own| 1 + usize::from(own.wind.is_some()))
    }

    pub fn require(&mut self, gpu: &mut Gpu, around: Option<Surroundings>) -> Result<(), Error> {
        gpu.all_or_nothing(|gpu| self.compile(gpu, around))
    }

    /// The same within a constructor.
    pub fn compile(&mut self, gpu: &mut Gpu, around: Option<Surroundings>) -> Result<(), Error> {
        if let variant @ None = &mut self.variants[Self::variant(around)] {
            let shader = around.iter().fold(self.root.clone(), |shader, own| own.sampled_by(shader));
            *variant = Some(gpu.create_kernel(&(self.complete)(shader), self.output)?);
        }
        Ok(())
    }

    /// For surroundings that were required.
    pub fn begin<'f, 'g>(
        &self,
        frame: &'f mut Frame<'g>,
        name: impl Display,
        around: Option<Surroundings>,
    ) -> KernelRun<'f, 'g> {
        let kernel = self.variants[Self::variant(around)].expect("it is required before the frame begins");
        match around {
            Some(own) => own.kernel(frame, name, &kernel),
            None => frame.kernel(name, &kernel),
        }
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.variants.into_iter().flatten().for_each(|kernel| gpu.destroy_pipeline(kernel));
    }
}
