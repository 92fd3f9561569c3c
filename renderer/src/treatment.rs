use std::collections::BTreeMap;

use diptych_assets::setting::{self, SettingError};
use diptych_assets::table;

use crate::{AfterLight, Grade, HeightFog, MAX_GRADES, MAX_PASSES, UserPass, VolumetricFog};

table! {
    /// What is laid over a scene's surfaces, on the way from their light to a picture. Each field is a table of a scene file.
    pub struct Treatment {
        /// Off if absent.
        height_fog: Option<HeightFog> = None;
        /// Off if absent.
        volumetric_fog: Option<VolumetricFog> = None;
        /// Off if absent.
        after_light: Option<AfterLight> = None;
        /// Applied in the order of their names: at most 4.
        grades: BTreeMap<String, Grade> = BTreeMap::new();
        /// Run at each point in the order of their names: at most 32.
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
