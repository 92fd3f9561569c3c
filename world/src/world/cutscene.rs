//! Seeking, events and the stack of rigs.

use diptych_hal::Gpu;
use diptych_renderer::Renderer;
use diptych_sims::STEP;

use super::World;
use crate::characters::find_rig;
use crate::{Error, Fired, Result, RigPush};

/// A seek meters the exposure on every frame that is a multiple of this.
const METERING_INTERVAL: u32 = 6;
/// A seek lets the device fall no further behind than this many steps.
const STEPS_IN_FLIGHT: u32 = 64;
/// The most frames that a seek draws before its own.
pub(crate) const RUN_UP: u32 = 16;

impl World {
    /// Steps on to a frame, and draws only what temporal anti-aliasing needs of the last 16. Automatic exposure adapts on the way, from tiny
    /// pictures, and forgets what is drawn where a seek ends. To go back, use [`Checkpoints`](crate::Checkpoints).
    pub fn seek(&mut self, gpu: &mut Gpu, frame: u32) -> Result<()> {
        if frame < self.frame {
            return Err(Error::Misuse(format!("frame {frame} has passed: the world is at frame {}", self.frame)));
        }
        while self.frame < frame {
            self.approach(gpu, frame, (frame - self.frame) as f32 * STEP <= self.post.memory())?;
        }
        (self.is_sought, self.remainder) = (true, None);
        Ok(())
    }

    /// One step of a seek.
    pub(crate) fn approach(&mut self, gpu: &mut Gpu, goal: u32, meters: bool) -> Result<()> {
        let left = goal - self.frame;
        if meters && self.frame.is_multiple_of(METERING_INTERVAL) {
            self.is_sought = false;
            self.with_scene(gpu, Renderer::meter)?;
        }
        if left <= RUN_UP && (left <= self.post.run_up() || self.overrides().next().is_some()) {
            self.remainder = None;
            self.with_scene(gpu, |renderer, gpu, scene, size| {
                if left <= scene.post.run_up() { renderer.remember(gpu, scene, size) } else { Ok(()) }
            })?;
        }
        self.step(gpu)?;
        self.skipped =
            if self.skipped.is_empty() { self.frame } else { self.skipped.start }..self.frame + u32::from(left > 1);
        if self.frame.is_multiple_of(STEPS_IN_FLIGHT) { Ok(gpu.finish()?) } else { Ok(()) }
    }

    /// Has anti-aliasing and motion blur start afresh with the next picture.
    pub fn forget_pictures(&mut self) {
        self.cuts = self.cuts.wrapping_add(1);
    }

    /// The events that have been reached since the last call, in order. After a [`restore`](Self::restore), those that follow come again.
    pub fn take_events(&mut self) -> Vec<Fired> {
        let (due, skipped) =
            (std::mem::replace(&mut self.announced, self.frame + 1)..=self.frame, std::mem::take(&mut self.skipped));
        let reached = self.events.iter().filter(|own| due.contains(&own.1.frame()));
        let mut fired = Vec::from_iter(reached.map(|(name, own)| Fired {
            name: name.clone(),
            event: own.clone(),
            is_skipped: skipped.contains(&own.frame()),
        }));
        fired.sort_by(|a, b| a.event.time.total_cmp(&b.event.time));
        fired
    }

    /// Lays a rig on top of the stack. Its `time` and `until` count from now.
    pub fn push_rig(&mut self, push: RigPush) -> Result<()> {
        let now = self.time(0.0);
        push.validate().and(find_rig(&self.rigs, &push.rig).map(drop))?;
        push.models.iter().try_for_each(|own| self.actors.find(own).map(drop))?;
        self.pushed.retain(|own| own.end().is_none_or(|end| end >= now - f64::from(STEP)));
        self.pushed.push(RigPush { time: now + push.time, until: push.until.map(|own| now + own), ..push });
        Ok(())
    }

    /// Blends out the last rig that [`push_rig`](Self::push_rig) has left there, and returns its name.
    pub fn pop_rig(&mut self) -> Option<String> {
        let now = self.time(0.0);
        let top = self.pushed.iter_mut().rfind(|own| own.until.is_none_or(|until| until > now))?;
        top.until = Some(now);
        Some(top.rig.clone())
    }
}
