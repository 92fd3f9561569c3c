//! `[scenarios.<name>]` tables, of which one is laid over the scene, and the bake that holds them all.

use std::path::{Path, PathBuf};

use diptych_assets::setting;
use diptych_renderer::{Bake, BakeInput};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::sheets::Sheets;
use super::{LoadedScene, SceneSettings, SceneSource};
use crate::{Error, Result};

/// In the order that they are written in.
pub(super) fn names(root: &DeTable) -> Vec<String> {
    let mut all = Vec::from_iter(
        root.get("scenarios").and_then(|own| own.get_ref().as_table()).into_iter().flat_map(DeTable::keys),
    );
    all.sort_by_key(|own| own.span().start);
    all.into_iter().map(|own| own.get_ref().to_string()).collect()
}

/// Lays over a scene the one that its `scenario` names, or else the first.
pub(super) fn choose<'a>(sheets: &Sheets, root: &mut DeTable<'a>) -> Result<()> {
    let (names, wanted) = (names(root), root.get("scenario").cloned());
    let index = match &wanted {
        Some(own) => own
            .get_ref()
            .as_str()
            .ok_or("is not a name".into())
            .and_then(|own| setting::find_name("scenario", own, names.iter().map(String::as_str))),
        None => Ok(0),
    };
    let index = index
        .map_err(|problem| sheets.fault_at(wanted.map(|own| own.span().start), format_args!("`scenario` {problem}")))?;
    let Some(all) = root.remove("scenarios") else { return Ok(()) };
    let refusal = || sheets.fault_at(Some(all.span().start), "`scenarios` holds a table for each scenario");
    for (name, table) in all.get_ref().as_table().ok_or_else(refusal)? {
        let table = table.get_ref().as_table().ok_or_else(refusal)?;
        if let Some(file) = table.get("bake").and_then(|own| own.get_ref().get("file")) {
            return Err(sheets.fault_at(
                Some(file.span().start),
                "`bake.file` cannot be given in a scenario: one file holds them all",
            ));
        }
        if *name.get_ref() == names[index] {
            sheets.lay_over(root, table.clone())?;
            root.insert(
                Spanned::new(name.span(), "scenario".into()),
                Spanned::new(name.span(), DeValue::String(name.get_ref().clone())),
            );
        }
    }
    Ok(())
}

impl SceneSource {
    /// This scene in one of its scenarios.
    ///
    /// # Errors
    /// None yet: a name that the scene lacks gives `Scene` when it is parsed.
    pub fn in_scenario(&self, name: &str) -> Result<Self> {
        self.clone().set(&format!("scenario={}", toml::Value::from(name)))
    }

    /// What a baker is given of each scenario, with its name. A scene that has none gives one whose name is empty.
    ///
    /// # Errors
    /// `Scene` if any scenario cannot be parsed or loaded, and `Misuse` if a model is not valid.
    pub fn levels(&self) -> Result<Vec<(String, BakeInput)>> {
        let level = |own: &Self| own.load_unbaked().and_then(|own| own.level());
        let names = self.scenarios()?;
        if names.is_empty() {
            return Ok(vec![(String::new(), level(self)?)]);
        }
        names.into_iter().map(|name| level(&self.in_scenario(&name)?).map(|own| (name, own))).collect()
    }

    /// Where its bake is kept: as `bake.file` says, or else beside its file. A built-in scene has no such place.
    ///
    /// # Errors
    /// Those of [`parse`](Self::parse).
    pub fn bake_path(&self) -> Result<Option<PathBuf>> {
        Ok(self.parse()?.bake.and_then(|own| own.file).or_else(|| self.bake_beside()))
    }

    pub(super) fn add_bake(
        &self,
        scene: &mut LoadedScene,
        settings: &SceneSettings,
        embedded: Option<&[u8]>,
    ) -> Result<()> {
        let named = scene.bake_settings.file.clone();
        let (place, bake) = match (named.clone().or_else(|| self.bake_beside()).filter(|own| own.exists()), embedded) {
            (Some(path), _) => (format!("the bake {}", path.display()), read(&path)?),
            (None, Some(bytes)) if named.is_none() => {
                ("the built-in bake".into(), Bake::decode(bytes).map_err(Error::Scene)?)
            }
            _ => {
                scene
                    .warnings
                    .extend(settings.bake.is_some().then(|| "the scene has no bake yet: run `diptych bake`".into()));
                return Ok(());
            }
        };
        let staleness = scene.use_bake(bake)?;
        scene.warn_of_baked_changes(settings);
        scene.warnings.extend(staleness.map(|own| format!("{place} is stale, as {own}: run `diptych bake`")));
        Ok(())
    }
}

fn read(path: &Path) -> Result<Bake> {
    Bake::load(path).map_err(|error| Error::Scene(format!("{error}. Run `diptych bake`, or set `bake.enabled=false`")))
}
