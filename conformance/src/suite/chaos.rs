use diptych_assets::generate::hash;
use diptych_hal::{Format, Gpu, Grid, GridDesc, GridKind, Kernel, Shader, Texture, shader_file};
use glam::IVec2;

use crate::{Result, Subject};

const SIDE: u32 = 128;

/// A lattice of logistic maps, in which a difference in the last bit fills the grid within a hundred steps. It is the
/// test kernel of the chaotic comparison.
pub struct Chaos {
    coupling: f32,
    step: Kernel,
    show: Kernel,
    /// The current state, then the one to write next.
    states: [Grid; 2],
}

impl Chaos {
    /// A share of its neighbours that leaves each cell chaotic, and no pattern frozen in.
    pub const COUPLING: f32 = 0.05;

    /// A lattice in which each cell takes a `coupling` share, from 0 to 1, of its next value from its neighbours.
    ///
    /// # Errors
    /// [`Error::Gpu`](crate::Error::Gpu) if the device refuses its grids or its kernels.
    pub fn new(gpu: &mut Gpu, coupling: f32) -> Result<Self> {
        let desc = GridDesc::d2(Format::R32f, [SIDE; 2]);
        let states = [gpu.create_grid("chaos", desc)?, gpu.create_grid("chaos", desc)?];
        let seeds: Vec<_> = (0..(SIDE * SIDE) as i32).map(|at| 0.1 + 0.8 * hash(IVec2::new(at, 0), 0)).collect();
        gpu.write_grid(states[0], &seeds)?;
        let shader = Shader::new(shader_file!("chaos.wesl")).grid("lattice", states[0].kind());
        let step = gpu.create_kernel(&shader, states[0].kind())?;
        let show = gpu.create_kernel(&shader.flag("SHOW", true), GridKind::D2(Format::Rgba8))?;
        Ok(Self { coupling, step, show, states })
    }
}

impl Subject for Chaos {
    fn draw(&mut self, gpu: &mut Gpu) -> Result<Texture> {
        let mut frame = gpu.frame();
        let picture = frame.transient(Format::Rgba8, [SIDE; 2]);
        frame.kernel("chaos.show", &self.show).read(self.states[0]).write(picture).run(&());
        frame.submit()?;
        Ok(picture)
    }

    fn step(&mut self, gpu: &mut Gpu) -> Result {
        let mut frame = gpu.frame();
        frame.kernel("chaos.step", &self.step).read(self.states[0]).write(self.states[1]).run(&self.coupling);
        frame.submit()?;
        self.states.reverse();
        Ok(())
    }

    fn grids(&self) -> Vec<(String, Grid)> {
        vec![("lattice".into(), self.states[0])]
    }

    fn destroy(self: Box<Self>, gpu: &mut Gpu) {
        self.states.into_iter().for_each(|grid| gpu.destroy_texture(grid));
        [self.step, self.show].into_iter().for_each(|kernel| gpu.destroy_pipeline(kernel));
    }
}
