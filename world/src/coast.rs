//! What a scene's ocean takes from its files and its models.

use std::collections::BTreeMap;

use diptych_assets::{Field, HeightField, SettingError};
use diptych_hal::Gpu;
use diptych_renderer::{Environment, EnvironmentSettings};
use diptych_sims::ocean::HeroWave;
use diptych_sims::{Ocean, OceanSettings};

use crate::media::unread;
use crate::scenery::Surfaces;
use crate::{Actors, Result};

/// The side of the cube that is made of a reflection map. Waves blur more than that.
const REFLECTION_SIDE: u32 = 128;

#[derive(Clone, Debug, Default)]
pub(crate) struct Coast {
    islands: Vec<HeightField>,
    hero_maps: BTreeMap<String, Field>,
    pub reflection: Option<Environment>,
}

impl Coast {
    /// The actors must be placed.
    pub fn load(settings: &OceanSettings, actors: &Actors) -> Result<Self, SettingError> {
        let mut coast = Self::default();
        for name in &settings.islands {
            if let Some(terrain) = actors.terrains.get(name) {
                coast.islands.push(terrain.height_field(2 * settings.shore_cells));
                continue;
            }
            let ids = actors.family(name).map_err(|error| SettingError::new("islands", error.problem))?;
            let solids =
                ids.into_iter().flat_map(|id| actors.get(id)).flat_map(|own| Surfaces::default().of_actor(own, false));
            let triangles: Vec<_> = solids.flat_map(|own| own.triangles().collect::<Vec<_>>()).collect();
            let empty =
                || SettingError::new("islands", format_args!("names `{name}`, which has no solid, unskinned triangle"));
            coast.islands.push(HeightField::from_triangles(&triangles, 2 * settings.shore_cells).ok_or_else(empty)?);
        }
        for name in settings.capture.iter().flat_map(|own| own.models.iter().flatten()) {
            if actors.iter().all(|(_, own)| own.family != *name && own.name != *name)
                && !actors.terrains.contains_key(name)
            {
                let names: Vec<_> = actors.iter().map(|(_, own)| own.name.as_str()).collect();
                let problem = format!("names no model: `{name}`. {}", diptych_assets::setting::advise(name, &names));
                return Err(SettingError::new("models", problem).under(&["capture"]));
            }
        }
        for (name, path) in settings.heroes.iter().filter_map(|(name, own)| Some((name, own.map.as_ref()?))) {
            let map =
                Field::load_signed(path).map_err(unread("map")).and_then(|own| HeroWave::check_map(&own).map(|()| own));
            coast.hero_maps.insert(name.clone(), map.map_err(|error| error.under(&["heroes", name]))?);
        }
        if settings.reflection_map.is_some() {
            let own = EnvironmentSettings {
                map: settings.reflection_map.clone(),
                resolution: REFLECTION_SIDE,
                ..Default::default()
            };
            coast.reflection =
                Some(Environment::new(&own, None).map_err(|error| SettingError::new("reflection_map", error.problem))?);
        }
        Ok(coast)
    }

    pub fn give_to(&self, gpu: &mut Gpu, ocean: &mut Ocean) -> Result<()> {
        ocean.set_islands(gpu, self.islands.clone())?;
        Ok(self.hero_maps.iter().try_for_each(|(name, map)| ocean.set_hero_map(gpu, name, map.clone()))?)
    }
}
