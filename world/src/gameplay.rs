//! A game that plays itself, so that it can be compared and profiled.

use diptych_hal::{Gpu, Texture};
use diptych_renderer::Output;

use crate::{Result, World};

/// A game's rules with scripted input, for `Case::of_game` and `profile_game`. They must not depend on the clock.
pub trait Gameplay {
    /// Plays 1/60 s, and calls [`World::step`] to do so.
    ///
    /// # Errors
    /// Whatever keeps it from going on.
    fn step(&mut self, gpu: &mut Gpu, world: &mut World) -> Result<()>;

    /// Draws a frame with whatever the game lays over its world, and returns the picture. A frame may be drawn any number
    /// of times, so this must not advance the game.
    ///
    /// # Errors
    /// By default, those of [`World::draw`].
    fn draw(&mut self, gpu: &mut Gpu, world: &mut World) -> Result<Texture> {
        world.draw(gpu, Output::Display)
    }

    /// Frees what it holds on the device, other than the world.
    fn destroy(self, _gpu: &mut Gpu)
    where
        Self: Sized,
    {
    }
}
