//! Gives a baker what stays put in a scene, and gives the scene its bake.

use std::sync::Arc;

use diptych_assets::{Bounds, Light};
use diptych_renderer::{Bake, BakeInput, Mobility, Scenery};
use glam::Affine3A;

use super::{check_holders, lights_at};
use crate::{ActorId, LoadedScene, Result};

/// A terrain blocks and bounces light within so many metres of the models, with at most so many points a side.
const LAND_MARGIN: f32 = 20.0;
const MOST_LAND_POINTS: u32 = 1025;

impl LoadedScene {
    /// All its lights at frame 0, but for the sun.
    ///
    /// # Errors
    /// `Setting` if a lamp is out of range, or hangs from a model or a bone that is not there.
    pub fn lights_at_start(&self) -> Result<Vec<Light>> {
        check_holders(&self.lights, &self.actors)?;
        Ok(lights_at(0.0, &self.lights, &self.actors, &self.lighting, &self.slides)?.to_vec())
    }

    /// What can break does not stay put.
    fn scenery(&self) -> impl Iterator<Item = (ActorId, Scenery)> {
        let stays = |&(id, own): &(ActorId, &crate::Actor)| {
            self.actors.stays(id)
                && !own.is_hidden
                && own.cutting.is_none()
                && self.objects.iter().all(|own| own.actor != id)
        };
        self.actors.iter().filter(stays).map(|(id, own)| {
            let (name, model, nodes) = (own.name.clone(), own.model().clone(), own.nodes.clone());
            (
                id,
                Scenery {
                    name,
                    model,
                    nodes,
                    copies: own.copies().collect(),
                    // A plant takes probes, so that all of its levels are lit alike.
                    density: if own.model().materials.iter().any(|own| own.growth.is_some()) {
                        0.0
                    } else {
                        own.lighting().light_map
                    },
                    casts_shadow: own.casts_shadow,
                    _more: (),
                },
            )
        })
    }

    /// What a baker is given of it, as it is at frame 0.
    ///
    /// # Errors
    /// Those of [`lights_at_start`](Self::lights_at_start).
    pub fn level(&self) -> Result<BakeInput> {
        let mut sky = self.environment.skylight(
            self.sun.as_ref(),
            self.sky.as_ref().map(|own| &own.settings),
            &self.lighting.rig,
        );
        let function = self.sun.as_ref().and_then(|own| own.function.as_ref());
        sky.sun.iter_mut().for_each(|own| own.projection = function.and_then(|own| self.slides.projection(own, 0.0)));
        let mut lights = self.lights_at_start()?;
        lights.retain(|own| own.mobility != Mobility::Dynamic);
        let (settings, mut scenery) = (self.bake_settings.clone(), Vec::from_iter(self.scenery().map(|own| own.1)));
        if !self.actors.terrains.is_empty() {
            let boxes = scenery.iter().flat_map(|own| {
                let whole = own.model.rough_bounds(&own.nodes);
                own.copies.iter().map(move |copy| whole.transformed(copy))
            });
            let around = boxes.collect::<Bounds>().grown(LAND_MARGIN);
            scenery.extend(self.actors.terrains.iter().filter_map(|(name, own)| {
                let (model, once) = (own.part(around, MOST_LAND_POINTS)?.into(), vec![Affine3A::IDENTITY]);
                Some(Scenery {
                    name: format!("terrains.{name}"),
                    model,
                    nodes: once.clone(),
                    copies: once,
                    density: 0.0,
                    casts_shadow: own.casts_shadow,
                    _more: (),
                })
            }));
        }
        Ok(BakeInput { settings, scenery, lights, sky, _more: () })
    }

    /// Lights it with a bake. One that is stale is still used as far as it fits, and what has changed is returned.
    ///
    /// # Errors
    /// Those of [`lights_at_start`](Self::lights_at_start).
    pub fn use_bake(&mut self, bake: impl Into<Arc<Bake>>) -> Result<Option<String>> {
        let bake = bake.into();
        let staleness = bake.staleness(&self.scenario, &self.level()?);
        self.baked = bake.scenario(&self.scenario).map(Arc::new);
        for (id, model) in Vec::from_iter(self.scenery().filter_map(|(id, own)| Some((id, bake.unwrapped(&own)?)))) {
            self.actors.get_mut(id)?.animator.set_model(model.into());
        }
        self.actors.place();
        self.bake = Some(bake);
        Ok(staleness)
    }
}
