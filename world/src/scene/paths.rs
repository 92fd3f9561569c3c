//! The settings that name files.

use std::path::{Path, PathBuf};

use diptych_assets::SettingError;
use diptych_assets::generate::Shape;

use super::SceneSettings;

/// Their keys, for a scene's text. [`SceneSettings::visit_paths`] has the same.
pub const PATHS: [&[&str]; 36] = [
    &["grades", "*", "file"],
    &["passes", "*", "file"],
    &["passes", "*", "texture"],
    &["shaders", "*", "file"],
    &["cubes", "*", "map"],
    &["decals", "*", "texture"],
    &["decals", "*", "normal_map"],
    &["decals", "*", "height_map"],
    &["models", "*", "skin", "blush_mask"],
    &["models", "*", "skin", "sweat_mask"],
    &["terrains", "*", "map"],
    &["terrains", "*", "holes"],
    &["terrains", "*", "layers", "*", "texture"],
    &["terrains", "*", "layers", "*", "normal_map"],
    &["terrains", "*", "layers", "*", "height_map"],
    &["terrains", "*", "layers", "*", "roughness_map"],
    &["terrains", "*", "layers", "*", "rule", "map"],
    &["models", "*", "scatter", "rule", "map"],
    &["portals", "*", "file"],
    &["portals", "*", "map"],
    &["portals", "*", "scene"],
    &["bake", "file"],
    &["lights", "*", "function", "pictures"],
    &["sun", "function", "pictures"],
    &["particles", "*", "texture"],
    &["particles", "*", "file"],
    &["debris", "*", "file"],
    &["destruction", "*", "file"],
    &["environment", "map"],
    &["models", "*", "file"],
    &["models", "*", "clips_from"],
    &["models", "*", "shape", "land", "map"],
    &["ocean", "reflection_map"],
    &["ocean", "heroes", "*", "map"],
    &["sky", "flow_map"],
    &["sky", "clouds", "*", "texture"],
];

impl SceneSettings {
    /// The models and maps that it names.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        self.clone().visit_paths(|_, path| files.push(path.clone()));
        files
    }

    /// Makes the paths that a file in `folder` gave usable from the working directory.
    pub(super) fn resolve_paths(&mut self, folder: &Path) -> Result<(), SettingError> {
        let mut outcome = Ok(());
        self.visit_paths(|key, path| {
            let text = path.to_string_lossy();
            if text.contains(char::is_control) {
                let problem = format!("is {text:?}: in double quotes a backslash starts an escape, so write `/`");
                outcome = Err(SettingError { key: key.iter().map(ToString::to_string).collect(), problem });
            }
            *path = folder.join(text.replace('\\', "/"));
        });
        outcome
    }

    fn visit_paths(&mut self, mut visit: impl FnMut(&[&str], &mut PathBuf)) {
        for (name, own) in &mut self.models {
            own.file.iter_mut().for_each(|path| visit(&["models", name, "file"], path));
            own.clips_from.iter_mut().for_each(|path| visit(&["models", name, "clips_from"], path));
            if let Some(Shape::Land { map, .. }) = &mut own.shape {
                visit(&["models", name, "shape", "land", "map"], map);
            }
        }
        for (name, own) in self.lights.iter_mut().filter_map(|(name, own)| Some((name, own.function.as_mut()?))) {
            own.pictures.iter_mut().for_each(|path| visit(&["lights", name, "function", "pictures"], path));
        }
        let pictures = self.sun.iter_mut().flat_map(|own| &mut own.function).flat_map(|own| &mut own.pictures);
        pictures.for_each(|path| visit(&["sun", "function", "pictures"], path));
        let mut visit = |key: &[&str], own: &mut Option<PathBuf>| own.iter_mut().for_each(|path| visit(key, path));
        for (name, own) in &mut self.terrains {
            visit(&["terrains", name, "map"], &mut own.map);
            visit(&["terrains", name, "holes"], &mut own.holes);
            for (layer, own) in &mut own.layers {
                visit(&["terrains", name, "layers", layer, "texture"], &mut own.texture);
                visit(&["terrains", name, "layers", layer, "normal_map"], &mut own.normal_map);
                visit(&["terrains", name, "layers", layer, "height_map"], &mut own.height_map);
                visit(&["terrains", name, "layers", layer, "roughness_map"], &mut own.roughness_map);
                visit(&["terrains", name, "layers", layer, "rule", "map"], &mut own.rule.map);
            }
        }
        for (name, own) in self.models.iter_mut().filter_map(|(name, own)| Some((name, own.scatter.as_mut()?))) {
            visit(&["models", name, "scatter", "rule", "map"], &mut own.rule.map);
        }
        self.grades.iter_mut().for_each(|(name, own)| visit(&["grades", name, "file"], &mut own.file));
        self.shaders.iter_mut().for_each(|(name, own)| visit(&["shaders", name, "file"], &mut own.file));
        self.cubes.iter_mut().for_each(|(name, own)| visit(&["cubes", name, "map"], &mut own.map));
        for (name, own) in &mut self.passes {
            visit(&["passes", name, "file"], &mut own.file);
            visit(&["passes", name, "texture"], &mut own.texture);
        }
        for (name, own) in &mut self.decals {
            visit(&["decals", name, "texture"], &mut own.texture);
            visit(&["decals", name, "normal_map"], &mut own.normal_map);
            visit(&["decals", name, "height_map"], &mut own.height_map);
        }
        for (name, own) in self.models.iter_mut().filter_map(|(name, own)| Some((name, own.skin.as_mut()?))) {
            visit(&["models", name, "skin", "blush_mask"], &mut own.blush_mask);
            visit(&["models", name, "skin", "sweat_mask"], &mut own.sweat_mask);
        }
        for (name, own) in &mut self.portals {
            visit(&["portals", name, "file"], &mut own.file);
            visit(&["portals", name, "map"], &mut own.map);
            visit(&["portals", name, "scene"], &mut own.scene);
        }
        self.bake.iter_mut().for_each(|own| visit(&["bake", "file"], &mut own.file));
        visit(&["environment", "map"], &mut self.environment.map);
        for (name, own) in &mut self.particles {
            visit(&["particles", name, "texture"], &mut own.texture);
            visit(&["particles", name, "file"], &mut own.file);
        }
        self.debris.iter_mut().for_each(|(name, own)| visit(&["debris", name, "file"], &mut own.file));
        self.destruction.iter_mut().for_each(|(name, own)| visit(&["destruction", name, "file"], &mut own.file));
        if let Some(ocean) = &mut self.ocean {
            visit(&["ocean", "reflection_map"], &mut ocean.reflection_map);
            ocean.heroes.iter_mut().for_each(|(name, own)| visit(&["ocean", "heroes", name, "map"], &mut own.map));
        }
        if let Some(sky) = &mut self.sky {
            visit(&["sky", "flow_map"], &mut sky.flow_map);
            sky.clouds.iter_mut().for_each(|(name, own)| visit(&["sky", "clouds", name, "texture"], &mut own.texture));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_keys_of_the_text_are_those_of_the_settings() {
        let line = |key: &[&str]| {
            format!(
                "{} = {}\n",
                key.join(".").replace('*', "a"),
                if key.ends_with(&["clips_from"]) || key.ends_with(&["pictures"]) { "['x']" } else { "'x'" }
            )
        };
        let (mut settings, mut visited): (SceneSettings, _) =
            (toml::from_str(&PATHS.map(line).concat()).unwrap(), Vec::new());
        settings.visit_paths(|key, _| visited.push(line(key)));
        assert!(visited.len() == PATHS.len() && PATHS.map(line).iter().all(|own| visited.contains(own)));
    }
}
