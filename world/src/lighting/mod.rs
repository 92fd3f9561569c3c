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
use glam::Affine3A;

use crate::{Actors, Result};

/// Reads or makes the frames of all light functions.
pub(crate) fn require_slides(
    slides: &mut Slides,
    lamps: &BTreeMap<String, Lamp>,
    sun: Option<&Sun>,
    settings: &LightingSettings,
) -> Result<()> {
    let require = |slides: &mut Slides| {
        let side = settings.picture_size;
        let mut of_sun = sun.iter().flat_map(|own| &own.function);
        of_sun.try_for_each(|own| slides.require(own, side)).map_err(|error| error.under(&["sun"]))?;
        let mut of_lamps = lamps.iter().filter_map(|(name, own)| Some((name, own.function.as_ref()?)));
        Ok(of_lamps
            .try_for_each(|(name, own)| slides.require(own, side).map_err(|error| error.under(&["lights", name])))?)
    };
    // The frames of lamps that are gone stay until their room is needed.
    require(slides).or_else(|_: crate::Error| {
        slides.clear();
        require(slides)
    })
}

/// Refuses a lamp that hangs from no model or bone.
pub(crate) fn check_holders(lamps: &BTreeMap<String, Lamp>, actors: &Actors) -> Result<()> {
    for (name, attach) in lamps.iter().filter_map(|(name, own)| Some((name, own.attach.as_ref()?))) {
        actors.check_holder(attach).map_err(|error| error.under(&["lights", name, "attach"]))?;
    }
    Ok(())
}

/// All that shines at a time: each copy of each lamp, then the lights of models. A lamp whose holder is gone is dark. The
/// actors must be placed.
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
        let grip = lamp.attach.as_ref().map_or(Ok(Some(Affine3A::IDENTITY)), |own| actors.holder(own));
        let Some(grip) = grip.map_err(|error| error.under(&["lights", name, "attach"]))? else { continue };
        let projection = lamp.function.as_ref().and_then(|own| slides.projection(own, time));
        let tagged = lamp.lights(time, grip).map(|own| settings.tagged(Light { projection, ..own }, &lamp.tags));
        all.extend(tagged.map(|own| if lamp.moves() { Light { mobility: Mobility::Dynamic, ..own } } else { own }));
    }
    for (id, actor) in actors.iter().filter(|own| !own.1.model().lights.is_empty()) {
        all.extend(actor.lights(actors.stays(id)).map(|(tags, own)| settings.tagged(own, tags)));
    }
    Ok(all)
}

#[cfg(test)]
mod tests {
    use diptych_assets::{Model, Node};

    use super::*;
    use crate::Actor;

    #[test]
    fn a_lamp_goes_dark_when_its_holder_is_removed() {
        let hand = Node { name: "hand".into(), ..Node::default() };
        let mut bearer = Actor::new(Model { nodes: vec![hand], ..Model::default() }).unwrap();
        bearer.name = "bearer".into();
        let mut actors = Actors::default();
        let id = actors.spawn(bearer);
        actors.place();
        let lamps: BTreeMap<String, Lamp> =
            toml::from_str("street = {}\ntorch.attach = { model = 'bearer', bone = 'hand' }").unwrap();
        let (settings, slides) = (LightingSettings::default(), Slides::default());
        let count = |actors: &Actors| lights_at(0.0, &lamps, actors, &settings, &slides).unwrap().len();
        assert_eq!(count(&actors), 2);
        actors.remove(id).unwrap();
        assert_eq!(count(&actors), 1);
    }
}
