//! The texts that make up a scene: its own, those that it includes, and overrides. Each stands after enough blanks to
//! put its positions beyond those of all earlier ones, so a position in the merged table tells where it was written.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use diptych_assets::setting;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::dotted::{apply, flatten_dotted, merge, split_key};
use super::{BUILT_IN, SceneSettings};
use crate::{Error, Result};

const MAX_FILES: usize = 64;

pub struct Sheet {
    /// What errors call it.
    pub name: String,
    /// What its paths start from, relative to the scene's own folder.
    pub folder: PathBuf,
    /// Whether the user has this text before them, so that its line numbers help.
    pub has_lines: bool,
    pub text: String,
}

#[derive(Default)]
pub struct Sheets {
    all: Vec<Sheet>,
    /// Those that are whole scenes, each after all that it includes.
    order: Vec<usize>,
    /// The files that are included, whether they could be read or not.
    pub files: Vec<PathBuf>,
}

pub fn fault(place: &str, problem: impl Display) -> Error {
    Error::Scene(format!("{place}: {problem}"))
}

impl Sheets {
    pub fn push(&mut self, mut sheet: Sheet) -> usize {
        let taken = self.all.last().map_or(0, |last| last.text.len() + 1);
        sheet.text = " ".repeat(taken) + sheet.text.trim_start_matches('\u{feff}');
        self.all.push(sheet);
        self.all.len() - 1
    }

    /// Adds a scene and all that it includes. `chain` holds the files that led to it.
    pub fn add_scene(&mut self, sheet: Sheet, root: &Path, chain: &[PathBuf]) -> Result<()> {
        let index = self.push(sheet);
        let included = self.words(self.parse(index)?.get_ref().get("include"), "include")?;
        for (position, name) in included {
            let refuse = |sheets: &Self, problem: &dyn Display| {
                sheets.fault_at(Some(position), format_args!("`include` names {name}, {problem}"))
            };
            if self.all.len() >= MAX_FILES {
                return Err(refuse(self, &format_args!("but a scene is made of at most {MAX_FILES} files")));
            }
            if let Some(own) = BUILT_IN.iter().find(|own| own.name.eq_ignore_ascii_case(&name)) {
                self.add_scene(
                    Sheet { name, folder: PathBuf::new(), has_lines: true, text: own.text.into() },
                    root,
                    chain,
                )?;
                continue;
            }
            let relative = self.all[index].folder.join(name.replace('\\', "/"));
            let path = root.join(&relative);
            self.files.push(path.clone());
            let read = path.canonicalize().and_then(|whole| Ok((std::fs::read_to_string(&whole)?, whole)));
            let (text, whole) = read.map_err(|cause| refuse(self, &format_args!("which cannot be read: {cause}")))?;
            if chain.contains(&whole) {
                return Err(refuse(self, &"which includes this file"));
            }
            let folder = relative.parent().unwrap_or(&relative).into();
            self.add_scene(
                Sheet { name: path.display().to_string(), folder, has_lines: true, text },
                root,
                &[chain, &[whole]].concat(),
            )?;
        }
        self.order.push(index);
        Ok(())
    }

    pub fn has(&self, name: &str) -> bool {
        self.all.iter().any(|own| own.name.eq_ignore_ascii_case(name))
    }

    pub fn parse(&self, index: usize) -> Result<Spanned<DeTable<'_>>> {
        DeTable::parse(&self.all[index].text).map_err(|error| self.refusal(&error))
    }

    /// All the scenes as one table.
    pub fn merged(&self) -> Result<DeTable<'_>> {
        let mut merged = DeTable::new();
        for &index in &self.order {
            let mut table = self.parse(index)?.into_inner();
            if let Some(format) = table.remove("format")
                && format
                    .get_ref()
                    .as_integer()
                    .is_none_or(|number| number.as_str() != SceneSettings::FORMAT.to_string())
            {
                let problem =
                    format_args!("`format` is not {}, the only one that this version reads", SceneSettings::FORMAT);
                return Err(self.fault_at(Some(format.span().start), problem));
            }
            table.remove("include");
            self.lay_over(&mut merged, table)?;
        }
        Ok(merged)
    }

    /// Removes what the upper table's `unset` names, then merges the rest in.
    pub fn lay_over<'a>(&self, lower: &mut DeTable<'a>, mut upper: DeTable<'a>) -> Result<()> {
        for (position, key) in self.words(upper.remove("unset").as_ref(), "unset")? {
            let removed = split_key(&key).and_then(|parts| apply(lower, &parts, None));
            removed.map_err(|problem| self.fault_at(Some(position), format_args!("unsetting `{key}`: {problem}")))?;
        }
        flatten_dotted(&mut upper);
        merge(lower, upper);
        Ok(())
    }

    /// A string or a list of them, with their positions.
    fn words(&self, value: Option<&Spanned<DeValue>>, key: &str) -> Result<Vec<(usize, String)>> {
        let items = value
            .into_iter()
            .flat_map(|own| own.get_ref().as_array().map_or(std::slice::from_ref(own), |list| &list[..]));
        let word = |item: &Spanned<DeValue>| match item.get_ref().as_str() {
            Some(word) => Ok((item.span().start, word.into())),
            None => {
                Err(self.fault_at(Some(item.span().start), format_args!("`{key}` takes a string or a list of them")))
            }
        };
        items.map(word).collect()
    }

    /// Makes the paths at a key, in which `*` is any name, start from the scene's own folder.
    pub fn rebase(&self, value: &mut Spanned<DeValue>, key: &[&str]) {
        let folder = self.at(value.span().start).map_or(Path::new(""), |sheet| &sheet.folder);
        match (value.get_mut(), key) {
            (DeValue::Table(table), [first, rest @ ..]) => {
                let named = table.iter_mut().filter(|(name, _)| ["*", name.get_ref()].contains(first));
                named.for_each(|(_, own)| self.rebase(own, rest));
            }
            (DeValue::Array(list), []) => list.iter_mut().for_each(|own| self.rebase(own, key)),
            (DeValue::String(path), []) => *path = folder.join(&**path).to_string_lossy().into_owned().into(),
            _ => {}
        }
    }

    pub fn refusal(&self, error: &toml::de::Error) -> Error {
        let position = error.span().map(|span| span.start);
        let mut quoted = error.message().split('`').skip(1).step_by(2);
        let Some(key) = quoted.next().filter(|_| error.message().starts_with("unknown field")) else {
            let is_escape = error.message().contains("escape") || error.message().contains("unicode");
            let hint =
                if is_escape { ". In double quotes a backslash starts an escape, so write `/` in a path" } else { "" };
            return self.fault_at(position, format_args!("{}{hint}", error.message()));
        };
        if ["include", "targets", "scenarios", "format"].contains(&key) && error.message().contains("`render_scale`") {
            return self.fault_at(position, format_args!("`{key}` can stand only at the top of a file"));
        }
        let mut known: Vec<_> = quoted.collect();
        known.extend(["include", "targets"].into_iter().filter(|_| error.message().contains("`render_scale`")));
        self.fault_at(position, format_args!("unknown key `{key}`. {}", setting::advise(key, &known)))
    }

    pub fn fault_at(&self, position: Option<usize>, problem: impl Display) -> Error {
        match position.and_then(|position| Some((position, self.at(position)?))) {
            Some((position, Sheet { name, text, has_lines: true, .. })) => {
                let index = text.as_bytes()[..position].iter().filter(|&&byte| byte == b'\n').count();
                let line = text.lines().nth(index).unwrap_or_default().trim();
                fault(&format!("{name}:{}", index + 1), format!("{problem}\n    {line:.200}").trim_end())
            }
            found => fault(&found.map_or(&self.all[0], |(_, sheet)| sheet).name, problem),
        }
    }

    fn at(&self, position: usize) -> Option<&Sheet> {
        self.all.iter().find(|sheet| position <= sheet.text.len())
    }
}
