//! Saving and restoring a world's state.

use std::collections::BTreeMap;

use diptych_assets::Field;
use diptych_hal::{Gpu, Grid, GridKind};

use super::World;
use crate::{Error, Result, SavedState};

impl World {
    /// Where its actors are, what they play, and the state of every simulation. It holds no models, lights or settings, as a
    /// [`resume_point`](Self::resume_point) does. Waits for the device.
    ///
    /// # Errors
    /// `Gpu` if the device cannot be read.
    pub fn save(&self, gpu: &mut Gpu) -> Result<SavedState> {
        let mut grids = BTreeMap::new();
        for (name, grid) in self.grids() {
            grids.insert(name, Field { shape: shape(grid), values: gpu.read_grid(grid)? });
        }
        let adaptation = self.renderer.adaptation(gpu)?;
        let counters = self.effects.iter().map(|own| (own.path().into(), own.counters())).collect();
        let mut actors = self.actors.save();
        for ((id, _), saved) in self.actors.in_saved_order().zip(&mut actors) {
            saved.wetness = self.wardrobe.get(id).map(|own| own.values().to_vec()).unwrap_or_default();
        }
        Ok(SavedState {
            frame: self.frame,
            camera: self.camera,
            adaptation,
            actors,
            grids,
            counters,
            floats: self.effects.floats.clone(),
            drift: self.sky.as_ref().map(|own| own.drift),
            cloth: self.effects.drapery.save(&self.effects.cloth, &self.actors),
            destruction: self.destruction.save(),
        })
    }

    /// Goes to a saved state, which may come from any backend. One that does not fit changes nothing.
    ///
    /// # Errors
    /// `Misuse` if the state is of another scene or broken, `Setting` if keys cannot be followed to its frame, and `Gpu` if
    /// the device fails.
    pub fn restore(&mut self, gpu: &mut Gpu, saved: &SavedState) -> Result<()> {
        // Keys can change how many actors and cells there are.
        self.follow_keys(gpu, saved.frame)?;
        self.take_over(gpu, saved).or_else(|misfit| self.follow_keys(gpu, self.frame).and(Err(misfit)))
    }

    fn take_over(&mut self, gpu: &mut Gpu, saved: &SavedState) -> Result<()> {
        let misfit =
            |problem: String| Error::Misuse(format!("the saved state is of another scene, or broken: {problem}"));
        let (actors, grids) = (self.actors.restored(&saved.actors).map_err(misfit)?, self.grids());
        saved.camera.validate().map_err(|problem| misfit(problem.to_string()))?;
        let is_timed = saved.adaptation.is_none_or(|own| own.stops.is_finite() && own.time.is_finite())
            && saved.drift.is_none_or(|own| (own.blown + own.time + own.age).is_finite());
        if !is_timed || !saved.floats.iter().all(|own| own.is_finite()) || saved.frame > u32::MAX / 2 {
            return Err(misfit("its time, its exposure or a float is out of range".into()));
        }
        if let Some(name) = saved.grids.keys().find(|&name| grids.iter().all(|(own, _)| own != name)) {
            return Err(misfit(format!("this scene has no `{name}`")));
        }
        for (name, grid) in &grids {
            let fits = saved.grids.get(name).is_some_and(|own| own.shape == shape(*grid) && own.is_whole());
            fits.then_some(()).ok_or_else(|| misfit(format!("it has no `{name}` of shape {:?}", shape(*grid))))?;
        }
        self.effects.check_cloth(&actors, &saved.cloth)?;
        self.destruction.restore(&saved.destruction, saved.frame).map_err(misfit)?;
        grids.iter().try_for_each(|(name, grid)| gpu.write_grid(*grid, &saved.grids[name].values))?;
        self.renderer.set_adaptation(gpu, saved.adaptation)?;
        self.actors.replace_with(actors);
        (self.frame, self.camera, self.is_sought) = (saved.frame, saved.camera, true);
        (self.remainder, self.announced, self.skipped) = (None, saved.frame + u32::from(saved.frame > 0), 0..0);
        self.forget_pictures();
        self.effects.set_counters(&saved.counters);
        self.effects.floats.clone_from(&saved.floats);
        self.effects.ocean.iter_mut().try_for_each(|own| own.start(gpu))?;
        self.sky.iter_mut().for_each(|own| own.drift = saved.drift.unwrap_or_default());
        self.effects.restore_cloth(&mut self.actors, &saved.cloth, saved.frame)?;
        self.upload(gpu)?;
        self.with_moment(|effects, now| effects.start_outdoors(gpu, now))?;
        for ((id, _), saved) in self.actors.in_saved_order().zip(&saved.actors) {
            self.wardrobe.get_mut(id).map(|own| own.set_values(gpu, &saved.wetness)).transpose()?;
        }
        Ok(())
    }

    fn grids(&self) -> Vec<(String, Grid)> {
        let named = self
            .effects
            .iter()
            .flat_map(|own| own.grids().into_iter().map(|(name, grid)| (format!("{}.{name}", own.path()), grid)));
        named.collect()
    }
}

fn shape(grid: Grid) -> Vec<usize> {
    let axes = if matches!(grid.kind(), GridKind::D3(_)) { 3 } else { 2 };
    (0..axes).rev().map(|axis| grid.size()[axis] as usize).chain([grid.kind().format().channels()]).collect()
}
