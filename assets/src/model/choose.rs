//! Picks parts of a model by name, and changes them. Errors are worded to follow the key that gave the name.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::setting::{SettingError, find_name};
use crate::{MaterialSettings, Model};

/// Some of a model's nodes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected true, false, a tag or a list of tags")]
#[non_exhaustive]
pub enum Selection {
    /// All or none.
    All(bool),
    /// The nodes with this tag or name, and what hangs from them; after a `!`, all others.
    One(String),
    /// The nodes that any plain term picks, or all if there is none, less those that any `!` term names.
    Many(Vec<String>),
}

impl Model {
    /// Whether each node is selected.
    ///
    /// # Errors
    /// If a term names no tag or node. The message lists those that there are.
    pub fn select(&self, selection: &Selection) -> Result<Vec<bool>, String> {
        let terms = match selection {
            Selection::All(all) => return Ok(vec![*all; self.nodes.len()]),
            Selection::One(term) => std::slice::from_ref(term),
            Selection::Many(terms) => terms,
        };
        let tags: BTreeSet<_> = self.nodes.iter().flat_map(|node| &node.tags).collect();
        let names: BTreeSet<_> = self.nodes.iter().map(|node| &node.name).filter(|name| !tags.contains(name)).collect();
        let known: Vec<_> = tags.into_iter().chain(names).collect();
        let picked_by = |terms: Vec<&str>| {
            let found = terms.iter().map(|term| find_name("tag or node", term, known.iter().map(|name| name.as_str())));
            let wanted: Vec<_> = found.map(|index| Ok(known[index?])).collect::<Result<_, String>>()?;
            let has = |node: &super::Node| node.tags.iter().chain([&node.name]).any(|own| wanted.contains(&own));
            Ok::<_, String>(self.with_descendants(self.nodes.iter().map(has).collect()))
        };
        let plain: Vec<_> = terms.iter().map(String::as_str).filter(|term| !term.starts_with('!')).collect();
        let from_all = plain.is_empty() && !terms.is_empty();
        let excluded = picked_by(terms.iter().filter_map(|term| term.strip_prefix('!')).collect())?;
        Ok(picked_by(plain)?.into_iter().zip(excluded).map(|(picked, out)| (picked || from_all) && !out).collect())
    }

    /// Also marks every node that hangs from a marked one.
    pub fn with_descendants(&self, mut marked: Vec<bool>) -> Vec<bool> {
        for (index, node) in self.nodes.iter().enumerate() {
            marked[index] |= node.parent.is_some_and(|parent| marked[parent]);
        }
        marked
    }

    /// Shows one of its file's scenes, and hides every other node.
    ///
    /// # Errors
    /// If no scene has that name. The message lists those that there are.
    pub fn show_scene(&mut self, name: &str) -> Result<(), String> {
        self.show_scene_at(find_name("scene", name, self.scenes.iter().map(|(name, _)| name.as_str()))?);
        Ok(())
    }

    pub(crate) fn show_scene_at(&mut self, index: usize) {
        let mut tops = vec![false; self.nodes.len()];
        self.scenes[index].1.iter().for_each(|&node| tops[node] = true);
        let shown = self.with_descendants(tops);
        self.nodes.iter_mut().zip(shown).for_each(|(node, shown)| node.hidden = !shown);
    }

    /// Gives each primitive the material that it has in a variant, if it has one.
    ///
    /// # Errors
    /// If no variant has that name. The message lists those that there are.
    pub fn use_variant(&mut self, name: &str) -> Result<(), String> {
        let wanted = find_name("variant", name, self.variants.iter().map(String::as_str))?;
        for primitive in self.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
            primitive.material = primitive.variants.get(&wanted).copied().unwrap_or(primitive.material);
        }
        self.fill_tangents();
        Ok(())
    }

    /// Changes the materials of one name, or all.
    ///
    /// # Errors
    /// If no material has that name, or a value is out of range. A material may then be partly changed.
    pub fn restyle(&mut self, name: Option<&str>, changes: &MaterialSettings) -> Result<(), SettingError> {
        let names: Vec<_> =
            BTreeSet::from_iter(self.materials.iter().map(|own| own.name.clone())).into_iter().collect();
        let found = name.map(|name| find_name("material", name, names.iter().map(String::as_str))).transpose();
        let wanted = found.map_err(|problem| SettingError { key: Vec::new(), problem })?.map(|index| &names[index]);
        for index in 0..self.materials.len() {
            if wanted.is_none_or(|wanted| self.materials[index].name == *wanted) {
                changes.apply(&mut self.materials[index])?;
                changes.fray.into_iter().for_each(|width| self.fray(index, width));
            }
        }
        self.fill_tangents();
        Ok(())
    }

    /// Each node whose mesh has a morph target of this name, with that target's index.
    ///
    /// # Errors
    /// If no mesh has such a target. The message lists those that there are.
    pub fn find_morph(&self, name: &str) -> Result<Vec<(usize, usize)>, String> {
        let names = Vec::from_iter(BTreeSet::from_iter(self.meshes.iter().flat_map(|mesh| &mesh.target_names)));
        let wanted = names[find_name("morph target", name, names.iter().map(|name| name.as_str()))?];
        let target = |mesh: usize| self.meshes[mesh].target_names.iter().position(|own| own == wanted);
        Ok(self.nodes.iter().enumerate().filter_map(|(index, node)| Some((index, target(node.mesh?)?))).collect())
    }

    /// The node of a camera, by the name of either.
    ///
    /// # Errors
    /// If no camera or camera's node has that name. The message lists those that there are.
    pub fn find_camera(&self, name: &str) -> Result<usize, String> {
        let cameras = self.nodes.iter().enumerate().filter_map(|(index, node)| Some((index, node, node.lens?)));
        let mut named: Vec<_> =
            cameras.flat_map(|(index, node, lens)| [(&node.name, index), (&self.lenses[lens].name, index)]).collect();
        named.dedup();
        Ok(named[find_name("camera", name, named.iter().map(|(name, _)| name.as_str()))?].1)
    }
}
