//! Checks and reads the tables of the finished image: fog, grades, decals, users' shaders, rigs and volumes.

use diptych_assets::Checked;
use diptych_assets::setting::{self, SettingError, at_most};
use diptych_renderer::{MAX_DECALS, Supplies, Treatment};

use super::SceneSettings;
use crate::Actors;
use crate::characters::find_rig;
use crate::mood::MoodOf;

const MAX_VOLUMES: u64 = 1024;
const MAX_CUBES: u64 = 64;

impl SceneSettings {
    pub(crate) fn treatment(&self) -> Treatment {
        let (Self { height_fog, volumetric_fog, .. }, after_light) = (self, self.after_light.clone());
        Treatment {
            height_fog: *height_fog,
            volumetric_fog: *volumetric_fog,
            after_light,
            grades: self.grades.clone(),
            passes: self.passes.clone(),
            _more: (),
        }
    }

    pub(super) fn validate_finish(&self) -> Result<(), SettingError> {
        self.treatment().validate()?;
        at_most("decals", self.decals.len() as u64, MAX_DECALS as u64)?;
        at_most("volumes", self.volumes.len() as u64, MAX_VOLUMES)?;
        at_most("cubes", self.cubes.len() as u64, MAX_CUBES)?;
        self.decals.check("decals").and(self.shaders.check("shaders")).and(self.events.check("events"))?;
        self.rigs.check("rigs").and(self.characters.check("characters")).and(self.volumes.check("volumes"))?;
        self.cubes.iter().try_for_each(|(name, own)| own.validate().map_err(|error| error.under(&["cubes", name])))?;
        let known = |rig: Option<&String>, tables: &[&str]| {
            rig.map_or(Ok(()), |own| find_rig(&self.rigs, own).map(drop).map_err(|error| error.under(tables)))
        };
        known(self.characters.rig.as_ref(), &["characters"])?;
        self.characters
            .pushes
            .iter()
            .try_for_each(|(name, own)| known(Some(&own.rig), &["characters", "pushes", name]))?;
        self.models
            .iter()
            .try_for_each(|(name, own)| known(own.lighting.rig.as_ref(), &["models", name, "lighting"]))?;
        self.volumes.iter().try_for_each(|(name, own)| known(own.rig.as_ref(), &["volumes", name]))?;
        self.shots.iter().try_for_each(|(name, own)| known(own.rig.as_ref(), &["shots", name]))
    }

    /// Also refuses names of nothing, and overrides that do not fit.
    pub(super) fn supplies(&self, actors: &Actors) -> Result<Supplies, SettingError> {
        let (treatment, mut supplies) = (self.treatment(), Supplies::default());
        let base = MoodOf { post: &self.post, sun: self.sun.as_ref(), lighting: &self.lighting, treatment: &treatment };
        let volumes = self.volumes.iter().map(|(name, own)| (["volumes", name], &own.set));
        for (tables, changes) in volumes.chain(self.shots.iter().map(|(name, own)| (["shots", name], &own.set))) {
            base.with(changes).map_err(|error| error.under(&tables))?;
        }
        for (name, own) in &self.characters.pushes {
            let unknown = own.models.iter().find_map(|own| actors.find(own).err());
            unknown.map_or(Ok(()), |error| {
                Err(SettingError::new("models", error.problem).under(&["characters", "pushes", name]))
            })?;
        }
        for (name, model) in &self.models {
            let named = model.materials.iter().map(|(key, own)| (vec!["models", name, "materials", key], own));
            for (tables, own) in named.chain(model.material.iter().map(|own| (vec!["models", name, "material"], own))) {
                let checked =
                    exact("shader", &own.shader, self.shaders.keys()).and(exact("cube", &own.cube, self.cubes.keys()));
                checked.map_err(|error| error.under(&tables))?;
            }
            model
                .skin
                .iter()
                .try_for_each(|own| supplies.require_skin(own))
                .map_err(|error| error.under(&["models", name]))?;
        }
        supplies.require_treatment(&treatment)?;
        supplies.require_decals(&self.decals)?;
        supplies.require_shaders(&self.shaders)?;
        supplies.require_cubes(&self.cubes).map(|()| supplies)
    }
}

fn exact<'a>(key: &str, wanted: &Option<String>, names: impl Iterator<Item = &'a String>) -> Result<(), SettingError> {
    let names = Vec::from_iter(names.map(String::as_str));
    let unknown = wanted.as_deref().filter(|own| !names.contains(own));
    unknown.map_or(Ok(()), |own| {
        Err(SettingError::new(key, format_args!("names no {key}: `{own}`. {}", setting::advise(own, &names))))
    })
}
