//! Carries a running world to another device, with all that a game has changed in it.

use diptych_hal::Gpu;
use diptych_sims::geometry::Collider;
use diptych_sims::ocean::Sounding;

use super::World;
use crate::{Destruction, LoadedScene, Result, RigPush, SavedState};

/// A literal of a `World` or a `LoadedScene`, with the fields that they share copied from either.
macro_rules! sharing {
    ($from:expr, $ty:ident { $($rest:tt)* }) => {
        sharing!(@fields $from, $ty { $($rest)* }
            camera mount is_directed focus size render_scale quality texture_size culling detail streaming shading actors lights
            lighting slides capsule_shadows baked bake sun sky post treatment decals shaders cubes supplies rigs characters
            volumes events script)
    };
    (@fields $from:expr, $ty:ident { $($rest:tt)* } $($field:ident)+) => {
        $ty { $($field: Clone::clone(&$from.$field),)+ $($rest)* }
    };
}

pub(super) use sharing;

/// A world at one frame, in memory and on no device. Unlike a [`SavedState`] it also holds the actors, lights, effects and
/// settings that a game has added, removed or changed, so it is what to keep against a lost device or a change of backend.
///
/// Give it again what only code has given: an environment, an island, a hero wave's map, a fire's own points, a mesh from
/// `Shower::set_mesh`, and the points that the wind or the geometry were told to `watch`.
#[derive(Clone, Debug)]
pub struct ResumePoint {
    /// Simulations are made for the scenery as it was loaded, since their sizes depend on it.
    start: LoadedScene,
    now: LoadedScene,
    pushed: Vec<RigPush>,
    probe_fade: f32,
    soundings: Vec<Sounding>,
    colliders: Vec<Collider>,
    hears_fire: bool,
    state: SavedState,
}

impl World {
    /// Keeps this moment. `scene` is the one that the world was made from. Waits for the device.
    ///
    /// # Errors
    /// [`Error::Gpu`](crate::Error::Gpu) if the device fails.
    pub fn resume_point(&mut self, gpu: &mut Gpu, scene: &LoadedScene) -> Result<ResumePoint> {
        self.upload(gpu)?;
        let mut start =
            LoadedScene { effects: self.effects.settings(), media: self.effects.media.clone(), ..scene.clone() };
        for shower in &self.effects.showers {
            start.media.textures.extend(shower.texture().map(|own| (shower.name().into(), own.clone())));
        }
        let now = sharing!(self, LoadedScene { objects: self.destruction.objects(), ..scene.clone() });
        Ok(ResumePoint {
            start,
            now,
            pushed: self.pushed.clone(),
            probe_fade: self.probe_fade,
            soundings: self.effects.soundings.clone(),
            colliders: self.effects.geometry.iter().flat_map(|own| &own.colliders).copied().collect(),
            hears_fire: self.effects.fire.as_mut().is_some_and(|own| own.news().is_some()),
            state: self.save(gpu)?,
        })
    }
}

impl ResumePoint {
    /// The frame that it holds.
    pub fn frame(&self) -> u32 {
        self.state.frame()
    }

    /// Makes the world again on any device, of either backend. Its actors keep their IDs.
    ///
    /// # Errors
    /// Those of [`World::new`] and [`World::restore`]. Nothing is then left on the device.
    pub fn resume(&self, gpu: &mut Gpu) -> Result<World> {
        let (fresh, destruction) =
            (World::new(gpu, &self.start)?, Destruction::of(self.now.objects.clone(), Vec::new()));
        let mut world = sharing!(
            self.now,
            World { destruction, pushed: self.pushed.clone(), probe_fade: self.probe_fade, ..fresh }
        );
        match self.take_up(gpu, &mut world) {
            Ok(()) => Ok(world),
            Err(error) => {
                world.destroy(gpu);
                Err(error)
            }
        }
    }

    fn take_up(&self, gpu: &mut Gpu, world: &mut World) -> Result<()> {
        world.effects.soundings.clone_from(&self.soundings);
        world.effects.geometry.iter_mut().for_each(|own| own.colliders.clone_from(&self.colliders));
        world.upload(gpu)?;
        world.restore(gpu, &self.state)?;
        Ok(world.effects.fire.iter_mut().filter(|_| self.hears_fire).try_for_each(|own| own.listen(gpu))?)
    }
}
