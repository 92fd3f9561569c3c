use std::any::Any;

use diptych_assets::Field;
use diptych_hal::{Format, Gpu, Grid, GridKind, Texture};
use diptych_renderer::Output;
use diptych_world::{SavedState, World};

use crate::{Error, Result};

/// One field of a simulation.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// What reports call it.
    pub name: String,
    /// Its values.
    pub field: Field,
    /// How the device holds them, which sets their limit.
    pub stored_as: Format,
}

/// Something that runs on one device and can be compared. A simulation needs only `step` and `grids` besides `draw`.
pub trait Subject {
    /// Submits the passes of the current frame, and returns the texture that they end in. Its values are shown as they
    /// are, from 0 to 1.
    ///
    /// # Errors
    /// Whatever keeps it from drawing, such as [`Error::Gpu`] for a frame that is refused. That ends its case.
    fn draw(&mut self, gpu: &mut Gpu) -> Result<Texture>;

    /// Goes on to the next frame.
    ///
    /// # Errors
    /// Whatever keeps it from stepping, which ends its case. By default, none.
    fn step(&mut self, _gpu: &mut Gpu) -> Result {
        Ok(())
    }

    /// The grids that hold all its state, by name.
    fn grids(&self) -> Vec<(String, Grid)> {
        Vec::new()
    }

    /// Goes on by some frames, to one that will be drawn.
    ///
    /// # Errors
    /// By default, the first of [`step`](Self::step).
    fn advance(&mut self, gpu: &mut Gpu, frames: u32) -> Result {
        (0..frames).try_for_each(|_| self.step(gpu))
    }

    /// The fields to compare.
    ///
    /// # Errors
    /// By default, [`Error::Gpu`] if a grid cannot be read back.
    fn states(&self, gpu: &mut Gpu) -> Result<Vec<State>> {
        let state = |(name, grid): (String, Grid)| {
            let (stored_as, axes) = (grid.kind().format(), if matches!(grid.kind(), GridKind::D3(_)) { 3 } else { 2 });
            let shape = (0..axes).rev().map(|axis| grid.size()[axis] as usize).chain([stored_as.channels()]).collect();
            Ok(State { name, field: Field { shape, values: gpu.read_grid(grid)? }, stored_as })
        };
        self.grids().into_iter().map(state).collect()
    }

    /// All its state, for its twin on another device.
    ///
    /// # Errors
    /// By default, [`Error::Misuse`] if it has no grids, and [`Error::Gpu`] if one cannot be read back.
    fn save(&self, gpu: &mut Gpu) -> Result<Box<dyn Any>> {
        if self.grids().is_empty() {
            return Err(Error::Misuse("a chaotic subject needs `grids`, or its own `save` and `restore`".into()));
        }
        let grids = self.grids().into_iter().map(|(_, grid)| gpu.read_grid(grid));
        Ok(Box::new(grids.collect::<Result<Vec<Vec<f32>>, _>>()?))
    }

    /// Takes over what its twin saved.
    ///
    /// # Errors
    /// By default, [`Error::Misuse`] if [`save`](Self::save) did not make `saved`, and [`Error::Gpu`] if that does not
    /// fit a grid.
    fn restore(&mut self, gpu: &mut Gpu, saved: &dyn Any) -> Result {
        let saved: &Vec<Vec<f32>> = saved.downcast_ref().ok_or_else(unlike)?;
        Ok(self.grids().into_iter().zip(saved).try_for_each(|((_, grid), values)| gpu.write_grid(grid, values))?)
    }

    /// Has its next picture take nothing from earlier ones, which its twin cannot after a `restore`.
    fn forget_pictures(&mut self) {}

    /// Why its pictures prove nothing, however well they agree.
    fn flaw(&self) -> Option<String> {
        None
    }

    /// Frees what it holds on the device, which goes on to other cases.
    fn destroy(self: Box<Self>, _gpu: &mut Gpu) {}
}

pub(crate) fn unlike() -> Error {
    Error::Misuse("a subject's `restore` was given what its `save` does not make".into())
}

impl Subject for World {
    fn draw(&mut self, gpu: &mut Gpu) -> Result<Texture> {
        self.draw(gpu, Output::Display)
    }

    fn step(&mut self, gpu: &mut Gpu) -> Result {
        self.step(gpu)
    }

    fn advance(&mut self, gpu: &mut Gpu, frames: u32) -> Result {
        self.seek(gpu, self.frame() + frames)
    }

    fn states(&self, gpu: &mut Gpu) -> Result<Vec<State>> {
        let state = |name: String| {
            Ok(State { field: self.effects.field(gpu, &name)?, stored_as: self.effects.stored_as(&name)?, name })
        };
        self.effects.fields().into_iter().map(state).collect()
    }

    fn save(&self, gpu: &mut Gpu) -> Result<Box<dyn Any>> {
        Ok(Box::new(self.save(gpu)?))
    }

    fn restore(&mut self, gpu: &mut Gpu, saved: &dyn Any) -> Result {
        self.restore(gpu, saved.downcast_ref::<SavedState>().ok_or_else(unlike)?)
    }

    fn forget_pictures(&mut self) {
        self.forget_pictures();
    }

    fn flaw(&self) -> Option<String> {
        let mut models = self.actors.iter().filter(|(_, actor)| actor.name != "floor").peekable();
        let is_empty = models.peek().is_some() && models.all(|(_, actor)| actor.model().parts().next().is_none());
        (is_empty && self.effects.iter().next().is_none()).then(|| "no model shows any mesh".into())
    }

    fn destroy(self: Box<Self>, gpu: &mut Gpu) {
        World::destroy(*self, gpu);
    }
}
