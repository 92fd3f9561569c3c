//! A game as a subject.

use std::any::Any;

use diptych_hal::{Gpu, Texture};
use diptych_world::{Gameplay, SavedState, World};

use crate::subject::unlike;
use crate::{Result, State, Subject};

pub(crate) struct Playthrough<G> {
    pub game: G,
    pub world: World,
    pub steps: u32,
}

impl<G: Gameplay> Subject for Playthrough<G> {
    fn draw(&mut self, gpu: &mut Gpu) -> Result<Texture> {
        self.game.draw(gpu, &mut self.world)
    }

    fn step(&mut self, gpu: &mut Gpu) -> Result {
        self.steps += 1;
        self.game.step(gpu, &mut self.world)
    }

    fn states(&self, gpu: &mut Gpu) -> Result<Vec<State>> {
        self.world.states(gpu)
    }

    fn save(&self, gpu: &mut Gpu) -> Result<Box<dyn Any>> {
        Ok(Box::new((self.steps, self.world.save(gpu)?)))
    }

    /// It plays up to that step by itself first, which brings its rules along, and all that they spawn and remove.
    fn restore(&mut self, gpu: &mut Gpu, saved: &dyn Any) -> Result {
        let (steps, state) = saved.downcast_ref::<(u32, SavedState)>().ok_or_else(unlike)?;
        self.advance(gpu, steps.saturating_sub(self.steps))?;
        self.world.restore(gpu, state)
    }

    fn forget_pictures(&mut self) {
        self.world.forget_pictures();
    }

    fn flaw(&self) -> Option<String> {
        self.world.flaw()
    }

    fn destroy(self: Box<Self>, gpu: &mut Gpu) {
        self.game.destroy(gpu);
        self.world.destroy(gpu);
    }
}
