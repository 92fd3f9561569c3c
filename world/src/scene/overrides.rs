//! Changes to a scene's text, given as dotted keys.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::SceneSource;
use super::dotted::{apply, split_key};
use super::sheets::{Sheets, fault};
use crate::Result;

#[derive(Clone, Debug)]
pub(super) struct Override {
    /// As it was given, for errors.
    pub label: String,
    key: Vec<String>,
    /// As TOML. `None` unsets.
    pub value: Option<String>,
}

impl SceneSource {
    /// Applies `dotted.key=value` as if the text said so. A value that is not TOML is a string.
    ///
    /// # Errors
    /// `Scene` if there is no `=`, or no dotted key before it. The value is checked when the scene is parsed.
    pub fn set(mut self, assignment: &str) -> Result<Self> {
        let label = format!("setting `{assignment}`");
        let (key, value) = assignment.split_once('=').ok_or_else(|| fault(&label, "write `dotted.key=value`"))?;
        let value = value.trim();
        let is_toml = value.starts_with(['[', '{', '"', '\'']) || DeValue::parse(value).is_ok();
        let value = if is_toml { value.into() } else { toml::Value::from(value).to_string() };
        let key = split_key(key).map_err(|problem| fault(&label, problem))?;
        self.overrides.push(Override { key, label, value: Some(value) });
        Ok(self)
    }

    /// Removes a key or a whole table, as if the text lacked it.
    ///
    /// # Errors
    /// `Scene` if `key` is not a dotted key. That the scene has it is checked when it is parsed.
    pub fn unset(mut self, key: &str) -> Result<Self> {
        let label = format!("unsetting `{key}`");
        let key = split_key(key).map_err(|problem| fault(&label, problem))?;
        self.overrides.push(Override { key, label, value: None });
        Ok(self)
    }

    /// Applies the overrides that choose and change the tables which are laid over the scene, or else all others.
    pub(super) fn apply_overrides<'a>(
        &self,
        root: &mut DeTable<'a>,
        sheets: &'a Sheets,
        lines: &[Option<usize>],
        of_overlays: bool,
    ) -> Result<()> {
        let is_of_overlays =
            |own: &Override| own.key.first().is_some_and(|own| ["targets", "scenarios", "scenario"].contains(&&**own));
        let mut chosen = self.overrides.iter().zip(&lines[1..]).filter(|(own, _)| is_of_overlays(own) == of_overlays);
        chosen.try_for_each(|(own, &line)| {
            apply(root, &own.key, value_of(sheets, line)?).map_err(|problem| fault(&own.label, problem))
        })
    }
}

pub(super) fn value_of(sheets: &Sheets, line: Option<usize>) -> Result<Option<Spanned<DeValue<'_>>>> {
    Ok(line.map(|own| sheets.parse(own)).transpose()?.and_then(|own| own.into_inner().remove("value")))
}
