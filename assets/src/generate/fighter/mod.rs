use crate::{Model, choice};

choice! {
    /// One of the two fighters.
    #[derive(Default)]
    pub enum Build {
        /// Broad, in a frayed gi. He throws.
        #[default]
        Grappler = "grappler",
        /// Lithe, in embroidered satin. She kicks.
        Striker = "striker",
    }
}

pub fn fighter(_: Build) -> Model {
    super::figure::figure()
}
