use crate::{Model, choice};

choice! {
    /// Where a bout is fought.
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
    }
}

pub fn set(_: Place) -> Model {
    super::bush::bush(glam::Vec3::ONE)
}
