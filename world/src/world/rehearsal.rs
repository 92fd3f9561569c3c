//! Compiles ahead all that a scene will come to need, so that none of it holds up a frame.

use std::collections::BTreeSet;

use diptych_hal::Gpu;
use diptych_renderer::{Output, Renderer};
use diptych_sims::STEPS_PER_SECOND;

use super::World;
use crate::{Overrides, Result};

/// The tables whose keys can call for other shaders, as a light does that comes on.
const LOOKS: [&str; 8] = ["post", "sun", "lights", "lighting", "height_fog", "volumetric_fog", "after_light", "rigs"];
/// The most stretches of a timeline that are tried.
const MOST_STRETCHES: usize = 64;

impl World {
    pub(super) fn rehearse(&mut self, gpu: &mut Gpu) -> Result<()> {
        self.rehearse_timeline(gpu)?;
        let mut all = Vec::from_iter(self.overrides().cloned());
        all.extend((!all.is_empty()).then(Overrides::default));
        for own in all {
            self.rehearsed = Some(own);
            let outcome = self.with_scene(gpu, Renderer::prepare);
            self.rehearsed = None;
            outcome?;
        }
        self.destruction.prepare(&self.actors, &self.effects);
        self.destruction.is_rehearsing = true;
        let outcome = self.with_scene(gpu, Renderer::prepare);
        self.destruction.is_rehearsing = false;
        outcome
            .and_then(|()| if self.destruction.is_empty() { Ok(()) } else { self.with_scene(gpu, Renderer::prepare) })
    }

    /// Tries the middle of each stretch between keys and cuts, with only its looks moved there.
    fn rehearse_timeline(&mut self, gpu: &mut Gpu) -> Result<()> {
        let frame_at = |time: f64| (time * f64::from(STEPS_PER_SECOND)).ceil() as u32;
        let mut turns = BTreeSet::from_iter(self.script.timeline.times_in(&LOOKS).map(frame_at));
        let has_overrides = self.overrides().next().is_some();
        if turns.is_empty() && !has_overrides {
            return Ok(());
        }
        turns.extend(self.script.cues.shots().map(|own| frame_at(own.time)));
        let middles = turns.iter().zip(turns.iter().skip(1)).map(|(first, next)| first.midpoint(*next));
        let (camera, post, sun, lighting) = (self.camera, self.post, self.sun.clone(), self.lighting.clone());
        let (lights, treatment, rigs) = (self.lights.clone(), self.treatment.clone(), self.rigs.clone());
        let mut before = self.script.current.clone();
        for frame in middles.chain(turns.last().copied()).take(MOST_STRETCHES) {
            self.frame = frame;
            let then = self.script.timeline.at(self.time(0.0), false)?;
            self.carry_looks(&before, &then);
            self.with_scene(gpu, Renderer::prepare)?;
            // OpenGL's drivers finish a shader only at its first draw. On a software one, no frame would be smooth anyway.
            if has_overrides && !gpu.info().software {
                self.is_sought = true;
                self.draw_in_full(gpu, Output::Display)?;
                self.forget_pictures();
            }
            before = then;
        }
        (self.frame, self.camera, self.post, self.sun, self.lighting) = (0, camera, post, sun, lighting);
        (self.lights, self.treatment, self.rigs, self.is_sought) = (lights, treatment, rigs, false);
        Ok(())
    }
}
