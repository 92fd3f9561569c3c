//! Five stages, four landscapes and a hall. Each of `places` composes pieces of the `kit` on a [`Stage`], which `chunks` or
//! `country` makes into a model.

mod bake;
mod chunks;
mod city;
mod country;
mod craft;
mod facets;
mod kit;
mod places;
mod shapes;
mod stage;
mod stuff;
#[cfg(test)]
mod tests;
mod textures;
mod voxels;

pub use city::city;
pub use craft::{craft, glider, sloop};
use glam::Vec3;
use stage::{Stage, polar};

use crate::{Model, choice};

choice! {
    /// A stage for a bout, or a landscape.
    #[derive(Default)]
    pub enum Place {
        /// A timber training hall, open to a garden.
        #[default]
        Dojo = "dojo",
        /// A sunken bath in a colonnaded court.
        Bath = "bath",
        /// A lantern-lit market street.
        Street = "street",
        /// A mountain shrine among snowy firs.
        Shrine = "shrine",
        /// A ruined temple in a bamboo grove.
        Grove = "grove",
        /// An adobe village on the floor of a sandstone canyon, which runs along x.
        Canyon = "canyon",
        /// Rolling, dry grassland with a farm.
        Prairie = "prairie",
        /// What is left of a colonnade, around a level court among dry hills.
        Forum = "forum",
        /// A tropical island on a sea at 0, with a beach and a reef to its south.
        Island = "island",
        /// Two storeys of arcades around a nave that is open to the sky. It needs a bake.
        Atrium = "atrium",
    }
}

impl Place {
    /// The azimuth and the elevation of the sun for which its far shadows are baked, in degrees.
    pub fn sun(self) -> [f32; 2] {
        match self {
            Self::Dojo => [-68.0, 26.0],
            Self::Bath => [-52.0, 42.0],
            Self::Street => [5.0, 40.0],
            Self::Shrine => [62.0, 27.0],
            Self::Grove => [-78.0, 30.0],
            Self::Canyon => [70.0, 19.0],
            Self::Prairie => [-68.0, 17.0],
            Self::Forum => [-58.0, 27.0],
            Self::Island | Self::Atrium => [-60.0, 35.0],
        }
    }
}

pub fn set(place: Place) -> Model {
    let [azimuth, elevation] = place.sun();
    let (rise, run) = elevation.to_radians().sin_cos();
    let mut stage = Stage::under(polar(180.0 - azimuth, run) + Vec3::Y * rise);
    match place {
        Place::Dojo => places::dojo::build(&mut stage),
        Place::Bath => places::bath::build(&mut stage),
        Place::Street => places::street::build(&mut stage),
        Place::Shrine => places::shrine::build(&mut stage),
        Place::Grove => places::grove::build(&mut stage),
        Place::Canyon => places::canyon::build(&mut stage),
        Place::Prairie => places::prairie::build(&mut stage),
        Place::Forum => places::forum::build(&mut stage),
        Place::Island => places::island::build(&mut stage),
        Place::Atrium => places::atrium::build(&mut stage),
    }
    match place {
        Place::Canyon | Place::Prairie | Place::Forum | Place::Island | Place::Atrium => country::model(stage, place),
        _ => chunks::model(stage, place),
    }
}
