//! What a scene file says should happen over time, and the carrying over of changed settings to a running world.

mod actors;
mod events;
mod keys;
mod shots;
mod tracks;

use std::collections::BTreeMap;
use std::sync::Arc;

use diptych_assets::{Bounds, Model, SettingError};
pub use events::{Event, Fired};
use glam::Vec3;
pub(crate) use keys::Timeline;
pub use keys::{Ease, Key, KeyValue};
pub(crate) use shots::Cues;
pub use shots::Shot;
pub use tracks::TimelineTrack;

use crate::{Actors, Error, Result, SceneSettings};

/// What was found out as the scene was loaded, and is needed to fit changed settings to it.
#[derive(Debug)]
pub(crate) struct Stage {
    /// What a camera frames.
    pub points: Vec<Vec3>,
    /// The box around the models, and that with the water.
    pub subject: Bounds,
    pub reach: Bounds,
    /// By the name of their table, the models of files that get patterns.
    pub unpainted: BTreeMap<String, Arc<Model>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Script {
    pub stage: Arc<Stage>,
    pub timeline: Arc<Timeline>,
    /// The keyed settings as they were last carried over, and their time.
    pub current: SceneSettings,
    pub time: f64,
    pub cues: Cues,
    camera_room: Option<serde_json::Value>,
}

impl Script {
    pub fn new(stage: Arc<Stage>, timeline: Timeline, time: f64, cues: Cues) -> Result<Self> {
        Ok(Self { stage, current: timeline.at(time, false)?, timeline: timeline.into(), time, cues, camera_room: None })
    }

    /// Goes to a time at which nothing else has changed, which is far less work.
    pub fn move_camera(&mut self, actors: &mut Actors, time: f64) -> Result<()> {
        self.cues.settle();
        let camera = self.timeline.camera_at(time, &mut self.camera_room)?;
        if let Some(camera) = camera.filter(|own| *own != self.current.camera) {
            self.cues.move_first(camera.clone(), actors, &self.stage.points, self.current.size)?;
            self.current.camera = camera;
        }
        Ok(())
    }

    /// Carries over all that needs no device.
    pub fn retune(&mut self, actors: &mut Actors, old: &SceneSettings, new: &SceneSettings) -> Result<()> {
        for (name, own) in &new.models {
            if let Some(earlier) = old.models.get(name).filter(|&earlier| earlier != own) {
                let retuned = actors::retune(actors, name, [earlier, own], self.stage.unpainted.get(name));
                retuned.map_err(|error| error.under(&["models", name]))?;
            }
        }
        for (name, own) in &new.terrains {
            if let Some((earlier, terrain)) =
                old.terrains.get(name).filter(|&earlier| earlier != own).zip(actors.terrains.get_mut(name))
            {
                crate::landscape::retune(terrain, [earlier, own]).map_err(|error| error.under(&["terrains", name]))?;
            }
        }
        for (name, own) in new.portals.iter().filter(|&(name, own)| old.portals.get(name) != Some(own)) {
            own.validate().map_err(|error| error.under(&["portals", name]))?;
            actors
                .iter_mut()
                .filter(|(_, room)| room.cutting.is_some() && room.family.is_empty() && room.name == *name)
                .for_each(|(_, room)| own.apply(room));
        }
        if let Some(floor) = new.floor.as_ref().filter(|_| old.floor != new.floor) {
            let model =
                Arc::new(floor.build(self.stage.subject, self.stage.reach).map_err(|error| error.under(&["floor"]))?);
            let floors = actors.iter_mut().filter(|(_, actor)| actor.family.is_empty() && actor.name == "floor");
            floors.for_each(|(_, actor)| actor.animator.set_model(model.clone()));
        }
        for (name, water) in &new.water {
            water.fitted_to(self.stage.subject).validate().map_err(|error| error.under(&["water", name]))?;
        }
        new.effects(self.stage.subject).validate_outdoors()?;
        self.cues.update(new, actors, &self.stage.points)
    }

    /// Tries each key's extremes on a copy, so that one that is out of range is found before the scene runs.
    pub fn rehearse(&self, actors: &Actors) -> Result<()> {
        self.timeline.extremes().try_for_each(|(name, time)| {
            let then = self.timeline.at(time, false).map_err(Error::from);
            then.and_then(|then| self.clone().retune(&mut actors.clone(), &self.current, &then)).map_err(|error| {
                SettingError::new(name, format_args!("cannot be followed: at {time} s, {error}"))
                    .under(&["keys"])
                    .into()
            })
        })
    }
}
