//! Lets the CPU ask a simulation about some points, through the very functions that shaders use.

use diptych_assets::{Scratch, setting};
use diptych_hal::{Format, Frame, Gpu, Grid, GridDesc, GridKind, Kernel, KernelRun, Shader};
use glam::{Vec3, Vec4};

use crate::Error;
use crate::delayed::Delayed;

/// The most points that one query takes.
pub const MAX_PROBED: usize = 1 << 20;
const WIDTH: u32 = 256;
const CELLS: GridKind = GridKind::D2(Format::Rgba32f);

/// What a simulation found at the points that a game watches.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Readings<T> {
    /// The number of the step that the values describe.
    pub step: u32,
    /// The points that were watched at that step, in metres.
    pub points: Vec<Vec3>,
    /// What was found, one for each point.
    pub values: Vec<T>,
}

impl<T> Default for Readings<T> {
    fn default() -> Self {
        Self { step: 0, points: Vec::new(), values: Vec::new() }
    }
}

/// What shaders can sample.
pub(crate) trait Probed {
    const PASS: &str;

    /// A kernel that answers for each cell of the grid `points`, which is declared last.
    fn probing(&self) -> Shader;

    /// Starts a run of it, with all else bound.
    fn begin<'f, 'g>(&self, frame: &'f mut Frame<'g>, kernel: &Kernel) -> KernelRun<'f, 'g>;
}

/// It holds nothing on the device until it is first used.
pub(crate) struct Probe<T> {
    kernel: Option<Kernel>,
    /// The points and the answers.
    grids: Option<[Grid; 2]>,
    watched: Vec<Vec3>,
    asked: Delayed<Scratch<Vec3>>,
    pub readings: Readings<T>,
}

impl<T> Default for Probe<T> {
    fn default() -> Self {
        let (kernel, grids, watched, asked, readings) = Default::default();
        Self { kernel, grids, watched, asked, readings }
    }
}

impl<T: From<Vec4>> Probe<T> {
    pub fn watch(&mut self, points: &[Vec3]) -> Result<(), Error> {
        check(points)?;
        points.clone_into(&mut self.watched);
        Ok(())
    }

    pub fn step(&mut self, gpu: &mut Gpu, of: &impl Probed, step: u32) -> Result<(), Error> {
        if let Some((step, cells, points)) = self.asked.due(gpu, step)? {
            self.readings.step = step;
            self.readings.points.clone_from(&points);
            self.readings.values.clear();
            self.readings.values.extend(cells.iter().take(points.len()).map(|&cell| T::from(cell.into())));
        }
        if !self.watched.is_empty() {
            let points: Scratch<_> = self.watched.iter().copied().collect();
            let answers = self.run(gpu, of, &points)?;
            self.asked.ask(gpu, step, answers, points)?;
        }
        Ok(())
    }

    /// Waits for the device.
    pub fn sample(&mut self, gpu: &mut Gpu, of: &impl Probed, points: &[Vec3]) -> Result<Vec<T>, Error> {
        check(points)?;
        let answers = self.run(gpu, of, points)?;
        let cells = gpu.read_grid(answers)?;
        Ok(cells.chunks(4).take(points.len()).map(|cell| Vec4::from_slice(cell).into()).collect())
    }

    fn run<P: Probed>(&mut self, gpu: &mut Gpu, of: &P, points: &[Vec3]) -> Result<Grid, Error> {
        let name = P::PASS;
        let kernel = match self.kernel {
            Some(kernel) => kernel,
            None => *self.kernel.insert(gpu.create_kernel(&of.probing().grid("points", CELLS), CELLS)?),
        };
        let rows = (points.len() as u32).div_ceil(WIDTH).next_power_of_two();
        let misfits = self.grids.take_if(|[grid, _]| grid.size().y != rows);
        misfits.into_iter().flatten().for_each(|grid| gpu.destroy_texture(grid));
        let desc = GridDesc::d2(CELLS.format(), [WIDTH, rows]);
        let [asked, answers] =
            match self.grids {
                Some(grids) => grids,
                None => *self.grids.insert(gpu.all_or_nothing::<_, Error>(|gpu| {
                    Ok([gpu.create_grid(name, desc)?, gpu.create_grid(name, desc)?])
                })?),
            };
        let mut cells: Scratch<_> = points.iter().map(|point| point.extend(0.0)).collect();
        cells.resize((WIDTH * rows) as usize, Vec4::ZERO);
        gpu.write_texture(asked.into(), 0, bytemuck::cast_slice(&cells))?;
        let mut frame = gpu.frame();
        of.begin(&mut frame, &kernel).read(asked).write(answers).run(&());
        frame.submit()?;
        Ok(answers)
    }

    /// Drops the answers that are under way.
    pub fn forget(&mut self, gpu: &mut Gpu) {
        self.asked.forget(gpu);
        self.readings = Readings::default();
    }

    /// Frees what it holds on the device. It goes on watching.
    pub fn release(&mut self, gpu: &mut Gpu) {
        self.forget(gpu);
        self.kernel.take().into_iter().for_each(|kernel| gpu.destroy_pipeline(kernel));
        self.grids.take().into_iter().flatten().for_each(|grid| gpu.destroy_texture(grid));
    }
}

fn check(points: &[Vec3]) -> Result<(), Error> {
    setting::within("the number of points", points.len(), 0..=MAX_PROBED)?;
    Ok(points.iter().try_for_each(|&point| setting::point("points", point))?)
}
