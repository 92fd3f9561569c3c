use std::collections::BTreeMap;

use diptych_assets::setting::{self, SettingError};
use diptych_assets::table;

use crate::{AfterLight, Grade, HeightFog, MAX_GRADES, MAX_PASSES, UserPass, VolumetricFog};

table! {
    /// What is laid over a scene's surfaces, on the way from their light to a picture. Each field is a table of a scene file.
    pub struct Treatment {
        /// Fog that thins with height; absent, off.
        height_fog: Option<HeightFog> = None;
        /// Fog that lights shine through; absent, off.
        volumetric_fog: Option<VolumetricFog> = None;
        /// What is drawn between lighting and translucency; absent, nothing.
        after_light: Option<AfterLight> = None;
        /// Changes to the finished picture's colours, applied in the order of their names: at most 4.
        grades: BTreeMap<String, Grade> = BTreeMap::new();
        /// A user's own passes, run at each point in the order of their names: at most 32.
        passes: BTreeMap<String, UserPass> = BTreeMap::new();
    }
    and Treatment::count
}

impl Treatment {
    fn count(&self) -> Result<(), SettingError> {
        setting::at_most("grades", self.grades.len() as u64, MAX_GRADES as u64)?;
        setting::at_most("passes", self.passes.len() as u64, MAX_PASSES as u64)
    }
}
