//! A scene's lights as they change with time, what each model asks of the light, and its bake.

mod bakes;
mod capsules;
mod lamp;
mod own;
mod warnings;

pub use capsules::{CapsuleShadows, CapsuleVolume};
pub use lamp::{Lamp, LightUnit, Variation};
pub use own::ModelLighting;

use std::collections::BTreeMap;

use diptych_assets::{Light, Mobility, Scratch};
use diptych_renderer::{LightingSettings, Slides, Sun};

use crate::{Actors, Result};

/// Reads or makes the frames of all light functions.
pub(crate) fn require_slides(
    slides: &mut Slides,
    lamps: &BTreeMap<String, Lamp>,
    sun: Option<&Sun>,
    settings: &LightingSettings,
) -> Result<()> {
    let side = settings.picture_size;
    sun.iter()
        .flat_map(|own| &own.function)
        .try_for_each(|own| slides.require(own, side))
        .map_err(|error| error.under(&["sun"]))?;
    for (name, function) in lamps.iter().filter_map(|(name, own)| Some((name, own.function.as_ref()?))) {
        slides.require(function, side).map_err(|error| error.under(&["lights", name]))?;
    }
    Ok(())
}

/// All that shines at a time: each copy of each lamp, then the lights of models. The actors must be placed.
pub(crate) fn lights_at(
    time: f64,
    lamps: &BTreeMap<String, Lamp>,
    actors: &Actors,
    settings: &LightingSettings,
    slides: &Slides,
) -> Result<Scratch<Light>> {
    let mut all = Scratch::default();
    for (name, lamp) in lamps {
        lamp.validate().map_err(|error| error.under(&["lights", name]))?;
        let grip = lamp.attach.as_ref().map(|own| actors.holder(own)).transpose();
        let grip = grip.map_err(|error| error.under(&["lights", name, "attach"]))?;
        let projection = lamp.function.as_ref().and_then(|own| slides.projection(own, time));
        let tagged = lamp
            .lights(time, grip.unwrap_or_default())
            .map(|own| settings.tagged(Light { projection, ..own }, &lamp.tags));
        all.extend(tagged.map(|own| if lamp.moves() { Light { mobility: Mobility::Dynamic, ..own } } else { own }));
    }
    for (id, actor) in actors.iter().filter(|own| !own.1.model().lights.is_empty()) {
        all.extend(actor.lights(actors.stays(id)).map(|(tags, own)| settings.tagged(own, tags)));
    }
    Ok(all)
}
