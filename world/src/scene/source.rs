//! A scene's text with its overrides, and errors that point into them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use diptych_assets::{Model, SettingError, setting};
use diptych_hal::Target;
use glam::UVec2;
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::built_in::{BAKES, BUILT_IN};
use super::dotted::{apply, flatten_dotted};
use super::overrides::{Override, value_of};
use super::paths::PATHS;
use super::sheets::{Sheet, Sheets, fault};
use super::{LoadedScene, SceneSettings, scenarios};
use crate::{Error, Result};

/// The text of a scene, and changes to make to it.
#[derive(Clone, Debug)]
pub struct SceneSource {
    name: String,
    text: String,
    folder: PathBuf,
    path: Option<PathBuf>,
    /// Whether it is the studio of the model that it is named after.
    is_studio: bool,
    /// Its name and the size of its frame.
    target: Option<(String, Option<UVec2>)>,
    /// Whether the user has this text before them, so that its line numbers help.
    has_lines: bool,
    pub(super) overrides: Vec<Override>,
    /// Models that stand in for files.
    provided: Vec<(PathBuf, Arc<Model>)>,
}

impl SceneSource {
    /// A built-in scene by name, a scene file, or a `.gltf` or `.glb` file in a studio.
    ///
    /// # Errors
    /// `Scene` if it is no built-in scene's name and no file that can be read. A model is read only by [`load`](Self::load).
    pub fn find(scene: impl AsRef<Path>) -> Result<Self> {
        let path = scene.as_ref();
        let name = path.display().to_string();
        let built_in = setting::find_name("built-in scene", &name, BUILT_IN.iter().map(|scene| scene.name));
        let extension = path.extension().map(|extension| extension.to_string_lossy().to_lowercase());
        match (built_in, extension.as_deref()) {
            (Ok(index), _) => Ok(Self::new(BUILT_IN[index].name, BUILT_IN[index].text, "")),
            (_, Some("gltf" | "glb")) => {
                let text =
                    format!("{}file = {}\n", include_str!("../../scenes/studio.toml"), toml::Value::from(&*name));
                Ok(Self { has_lines: false, is_studio: true, ..Self::new(&name, &text, "") })
            }
            (Err(unknown), None) if !path.exists() => Err(Error::Scene(format!("`{name}` is no file, and {unknown}"))),
            _ => {
                let text = std::fs::read_to_string(path).map_err(|cause| Error::Scene(format!("{name}: {cause}")))?;
                Ok(Self { path: Some(path.into()), ..Self::new(&name, &text, path.parent().unwrap_or(path)) })
            }
        }
    }

    /// Text in memory. Errors call it `name`, and its paths start from `folder`.
    pub fn new(name: &str, text: &str, folder: impl Into<PathBuf>) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            folder: folder.into(),
            path: None,
            is_studio: false,
            target: None,
            has_lines: true,
            overrides: Vec::new(),
            provided: Vec::new(),
        }
    }

    /// What errors and reports call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its text, without overrides.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Makes a path in the text stand for a model in memory.
    pub fn provide(mut self, path: &str, model: impl Into<Arc<Model>>) -> Self {
        self.provided.push((self.folder.join(path), model.into()));
        self
    }

    /// Fits it to a target: its frame size replaces the scene's, and then the scene's `[targets.<name>]` applies.
    pub fn for_target(self, target: &Target) -> Self {
        Self { target: Some((target.name.clone(), target.size)), ..self }
    }

    /// The file that it was read from.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// This scene as if it had been read from a file at `path`. Its paths still start where they did.
    pub fn moved_to(self, path: &Path) -> Self {
        Self { name: path.display().to_string(), path: Some(path.into()), has_lines: true, ..self }
    }

    /// This scene with another text, and no overrides.
    pub fn rewritten(&self, text: &str) -> Self {
        Self { text: text.into(), overrides: Vec::new(), ..self.clone() }
    }

    /// This scene with the text that its file has now.
    ///
    /// # Errors
    /// `Scene` if its file cannot be read.
    pub fn reread(&self) -> Result<Self> {
        let text =
            self.path.as_ref().map(std::fs::read_to_string).transpose().map_err(|cause| fault(&self.name, cause))?;
        Ok(Self { text: text.unwrap_or_else(|| self.text.clone()), ..self.clone() })
    }

    /// Its own file and those that it includes and names, as far as it can be read.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut sheets = Sheets::default();
        _ = self.add_own(&mut sheets);
        self.path
            .iter()
            .cloned()
            .chain(sheets.files)
            .chain(self.bake_beside().filter(|own| own.exists()))
            .chain(self.parse().into_iter().flat_map(|own| own.files()))
            .collect()
    }

    /// Reads and checks the settings, for every target and scenario that it has a table for, but none of the models and maps that
    /// they name.
    ///
    /// # Errors
    /// `Scene`, with the line or the override, if the text is not TOML, an included file cannot be read, or a key is unknown
    /// or out of range.
    pub fn parse(&self) -> Result<SceneSettings> {
        let (sheets, lines) = self.sheets()?;
        let merged = sheets.merged()?;
        let others = merged.get("targets").and_then(|own| own.get_ref().as_table()).into_iter().flat_map(DeTable::keys);
        // An override may make sense for one target only.
        let others = others.filter(|_| self.overrides.is_empty());
        for name in others {
            let other = Self { target: Some((name.get_ref().to_string(), None)), ..self.clone() };
            other.settings(&sheets, &lines)?;
        }
        let others = scenarios::names(&merged).into_iter().skip(1).filter(|_| self.overrides.is_empty());
        others.into_iter().try_for_each(|name| self.in_scenario(&name)?.parse().map(drop))?;
        self.settings(&sheets, &lines)
    }

    /// The names of its scenarios.
    ///
    /// # Errors
    /// `Scene` if the text or an included file cannot be read as TOML of this format, or an override of a scenario or a
    /// target does not apply.
    pub fn scenarios(&self) -> Result<Vec<String>> {
        let (sheets, lines) = self.sheets()?;
        Ok(scenarios::names(&self.before_overlays(&sheets, &lines)?))
    }

    /// Parses and loads the scene, with its bake if it has one.
    ///
    /// # Errors
    /// Those of [`parse`](Self::parse), `Scene` if a setting names nothing or a file or the bake cannot be read, and `Misuse`
    /// if a model is not valid.
    pub fn load(&self) -> Result<LoadedScene> {
        let settings = self.parse()?;
        let mut scene = self.load_settings(&settings)?;
        if scene.bake_settings.enabled {
            let sheets = self.sheets()?.0;
            let embedded = BAKES.into_iter().find(|own| sheets.has(own.0)).map(|own| own.1);
            self.add_bake(&mut scene, &settings, embedded)?;
        }
        Ok(scene)
    }

    pub(super) fn load_unbaked(&self) -> Result<LoadedScene> {
        self.load_settings(&self.parse()?)
    }

    /// A model's own ending stays, since a scene file often has the same stem.
    pub(super) fn bake_beside(&self) -> Option<PathBuf> {
        self.path
            .as_ref()
            .map(|own| own.with_extension("bake"))
            .or(self.is_studio.then(|| format!("{}.bake", self.name).into()))
    }

    fn load_settings(&self, settings: &SceneSettings) -> Result<LoadedScene> {
        let read = |path: &Path| match self.provided.iter().find(|(own, _)| own == path) {
            Some((_, model)) => Ok(model.clone()),
            None => Model::load(path).map(Arc::new),
        };
        let mut scene = settings.load_with(read).map_err(|error| self.locate(error))?;
        scene.warnings.extend(self.near_miss());
        Ok(scene)
    }

    fn add_own(&self, sheets: &mut Sheets) -> Result<()> {
        let (Self { name, text, has_lines, .. }, own) =
            (self.clone(), Vec::from_iter(self.path.iter().flat_map(|path| path.canonicalize())));
        sheets.add_scene(Sheet { name, folder: PathBuf::new(), has_lines, text }, &self.folder, &own)
    }

    /// A table for a target that is not this one, but is spelt almost like it.
    fn near_miss(&self) -> Option<String> {
        let ((sheets, _), wanted) = (self.sheets().ok()?, self.target.as_ref()?.0.to_lowercase());
        let names = Vec::from_iter(
            sheets.merged().ok()?.get("targets")?.get_ref().as_table()?.keys().map(|own| own.get_ref().to_lowercase()),
        );
        let near = names
            .iter()
            .find(|own| setting::advise(own, &[&wanted]).starts_with("Did you mean"))
            .filter(|_| !names.contains(&wanted))?;
        Some(format!("`[targets.{near}]` does not apply, as the target is `{wanted}`"))
    }

    /// With the sheet that sets the target's size, then that of each override, for those that have one.
    fn sheets(&self) -> Result<(Sheets, Vec<Option<usize>>)> {
        let mut sheets = Sheets::default();
        self.add_own(&mut sheets)?;
        let size = self
            .target
            .as_ref()
            .and_then(|(name, size)| Some((format!("target `{name}`"), size.as_ref()?.to_string())));
        let values = self.overrides.iter().map(|own| Some((own.label.clone(), own.value.clone()?)));
        let mut push = |(name, value)| {
            sheets.push(Sheet { name, folder: PathBuf::new(), has_lines: false, text: format!("value = {value}") })
        };
        let lines = [size].into_iter().chain(values).map(|line| line.map(&mut push)).collect();
        Ok((sheets, lines))
    }

    fn before_overlays<'a>(&self, sheets: &'a Sheets, lines: &[Option<usize>]) -> Result<DeTable<'a>> {
        let mut root = sheets.merged()?;
        self.apply_overrides(&mut root, sheets, lines, true).map(|()| root)
    }

    fn table<'a>(&self, sheets: &'a Sheets, lines: &[Option<usize>]) -> Result<Spanned<DeValue<'a>>> {
        let mut root = self.before_overlays(sheets, lines)?;
        scenarios::choose(sheets, &mut root)?;
        value_of(sheets, lines[0])?.into_iter().for_each(|size| _ = apply(&mut root, &["size".into()], Some(size)));
        if let Some(targets) = root.remove("targets") {
            let refusal = || sheets.fault_at(Some(targets.span().start), "`targets` holds a table for each target");
            for (name, table) in targets.get_ref().as_table().ok_or_else(refusal)? {
                let table = table.get_ref().as_table().ok_or_else(refusal)?;
                if self.target.as_ref().is_some_and(|(own, _)| own.eq_ignore_ascii_case(name.get_ref())) {
                    sheets.lay_over(&mut root, table.clone())?;
                }
            }
        }
        self.apply_overrides(&mut root, sheets, lines, false)?;
        flatten_dotted(&mut root);
        let mut root = Spanned::new(0..0, DeValue::Table(root));
        PATHS.into_iter().for_each(|key| sheets.rebase(&mut root, key));
        Ok(root)
    }

    fn settings(&self, sheets: &Sheets, lines: &[Option<usize>]) -> Result<SceneSettings> {
        let root = ValueDeserializer::from(self.table(sheets, lines)?);
        let mut settings = SceneSettings::deserialize(root).map_err(|error| sheets.refusal(&error))?;
        let checked =
            settings.resolve_paths(&self.folder).and_then(|()| settings.validate()).and_then(|()| match &self.target {
                Some((name, Some(frame))) if settings.size.cmpgt(*frame).any() => Err(SettingError::new(
                    "size",
                    format_args!("is {}, but the frame of target `{name}` is {frame}", settings.size),
                )),
                _ => Ok(()),
            });
        checked.map_err(|error| self.locate(error.into()))?;
        Ok(settings)
    }

    /// Points an error about a setting at the key, or else at the nearest table around it.
    pub fn locate(&self, error: Error) -> Error {
        let (Error::Setting(error), Ok((sheets, lines))) = (&error, self.sheets()) else { return error };
        let root = self.table(&sheets, &lines).ok();
        let entries = error.key.iter().scan(root.as_ref(), |table, key| {
            *table = table.take()?.get_ref().as_table()?.get(key.as_str());
            table.map(|value| value.span().start)
        });
        // Who names only a model has never seen the key that it is read through.
        match error.problem.strip_prefix("cannot be read: ") {
            Some(cause) if !self.has_lines && error.key == ["models", "model", "file"] => Error::Scene(cause.into()),
            _ => sheets.fault_at(entries.last(), error),
        }
    }
}
