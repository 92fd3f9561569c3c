//! The baked light of a world.

use std::sync::Arc;

use diptych_assets::{SettingError, setting};
use diptych_renderer::{Ambient, Role};
use diptych_sims::STEP;

use super::World;
use crate::Result;

impl World {
    /// Takes another scenario's light from the scene's bake. [`retune`](Self::retune) does so too, and changes the rest.
    ///
    /// # Errors
    /// `Setting` if the bake holds no such scenario. A world with no bake takes any name, and does not change.
    pub fn use_scenario(&mut self, name: &str) -> Result<()> {
        let Some(bake) = &self.bake else { return Ok(()) };
        let found = setting::find_name("baked scenario", name, bake.scenarios())
            .map_err(|problem| SettingError::new("scenario", problem))?;
        self.baked = bake.scenarios().nth(found).and_then(|own| bake.scenario(own)).map(Arc::new);
        Ok(())
    }

    /// Has all that moves take the light around it at once, and leaves no ghost of earlier pictures, as when a shot cuts.
    pub fn cut(&mut self) {
        self.forget_pictures();
        self.actors.place();
        self.follow_probes(true);
    }

    /// The actors must be placed.
    pub(super) fn follow_probes(&mut self, is_cut: bool) {
        let Some(baked) = &self.baked else { return };
        let share = if is_cut { 1.0 } else { 1.0 - (-STEP / self.probe_fade.max(1e-6)).exp() };
        for (_, actor) in self.actors.iter_mut().filter(|own| own.1.places.is_none() && own.1.role == Role::Fighter) {
            let Some(bounds) = Some(self.uploads.bounds(actor)).filter(|own| !own.is_empty()) else { continue };
            let mut points = Ambient::points_in(&bounds, actor.lighting().probes as usize);
            points.iter_mut().for_each(|own| *own = actor.origin.transform_point3(*own));
            let now = baked.ambient(&points);
            actor.ambient.get_or_insert_with(|| Box::new(now)).fade_to(&now, share);
        }
    }
}
