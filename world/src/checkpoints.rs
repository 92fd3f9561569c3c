use std::collections::BTreeMap;

use diptych_hal::Gpu;

use crate::world::RUN_UP;
use crate::{Result, SavedState, World};

/// States of one world along its timeline, from which any frame is soon reached. Make new ones when its settings change.
#[derive(Clone, Debug)]
pub struct Checkpoints {
    states: BTreeMap<u32, SavedState>,
    /// The frames from one state to the next. It doubles, and every other state is dropped, whenever they pass `budget_mb`.
    pub interval: u32,
    /// The megabytes that its states may take.
    pub budget_mb: usize,
}

impl Checkpoints {
    /// Saves a world as it is now, which is the earliest that it can be brought back to.
    ///
    /// # Errors
    /// `Gpu` if the device cannot be read.
    pub fn new(world: &World, gpu: &mut Gpu) -> Result<Self> {
        Ok(Self { states: [(world.frame(), world.save(gpu)?)].into(), interval: 60, budget_mb: 512 })
    }

    /// The frames that it holds.
    pub fn frames(&self) -> impl Iterator<Item = u32> {
        self.states.keys().copied()
    }

    /// Brings a world to any frame, as [`World::seek`] does to a later one, and saves states on the way.
    ///
    /// # Errors
    /// `Misuse` if both the world and the earliest state are past `frame`, and those of [`World::restore`] and
    /// [`World::seek`].
    pub fn seek(&mut self, world: &mut World, gpu: &mut Gpu, frame: u32) -> Result<()> {
        self.seek_while(world, gpu, frame, || true).map(drop)
    }

    /// Does as [`seek`](Self::seek) for as long as `goes_on` says before each step. Returns whether it has arrived; if not,
    /// call it again.
    ///
    /// # Errors
    /// Those of [`seek`](Self::seek).
    pub fn seek_while(
        &mut self,
        world: &mut World,
        gpu: &mut Gpu,
        frame: u32,
        mut goes_on: impl FnMut() -> bool,
    ) -> Result<bool> {
        let nearest = self.states.range(..=frame.saturating_sub(RUN_UP)).next_back().or(self.states.first_key_value());
        if let Some((_, state)) =
            nearest.filter(|own| *own.0 <= frame && (frame < world.frame() || *own.0 > world.frame()))
        {
            world.restore(gpu, state)?;
        }
        while world.frame() < frame {
            if !goes_on() {
                return Ok(false);
            }
            // A state must not depend on how far off the goal was, so the exposure is metered all the way.
            world.approach(gpu, frame, true)?;
            self.note(world, gpu)?;
        }
        world.seek(gpu, frame).map(|()| true)
    }

    /// Saves a world that is playing, if no state is held of this interval yet. That waits for the device.
    ///
    /// # Errors
    /// `Gpu` if the device cannot be read.
    pub fn note(&mut self, world: &World, gpu: &mut Gpu) -> Result<()> {
        let (frame, interval) = (world.frame(), self.interval.max(1));
        if self.states.range(frame - frame % interval..=frame).next().is_none() {
            self.states.insert(frame, world.save(gpu)?);
            self.thin();
        }
        Ok(())
    }

    fn thin(&mut self) {
        while self.states.len() > 1
            && self.states.values().map(SavedState::bytes).sum::<usize>() >> 20 >= self.budget_mb
        {
            let mut last = None;
            self.interval = self.interval.max(1).saturating_mul(2);
            self.states.retain(|&frame, _| last.replace(frame / self.interval) != Some(frame / self.interval));
        }
    }
}
