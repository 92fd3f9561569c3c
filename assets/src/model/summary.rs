//! What a model holds, by the names that a scene file needs.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use glam::Vec3;
use serde::Serialize;

use crate::{Lens, Light, Model, Topology};

/// What a model holds. It prints as text, and serialises as the `inspect` command's JSON.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The version of the JSON.
    pub format: u32,
    /// The size of the box around it at rest, in metres.
    pub size: Vec3,
    /// The middle of the box around it at rest, in metres.
    pub center: Vec3,
    /// Its triangles, counting each mesh every time that it is shown.
    pub triangles: u64,
    /// Its vertices, counting each mesh every time that it is shown.
    pub vertices: u64,
    /// The names of its materials.
    pub materials: Vec<String>,
    /// The names of its sets of materials.
    pub variants: Vec<String>,
    /// The names of its morph targets.
    pub morphs: Vec<String>,
    /// The names of the nodes that its skins follow.
    pub bones: Vec<String>,
    /// The names of the nodes that are not bones.
    pub nodes: Vec<String>,
    /// The tags of its nodes.
    pub tags: Vec<String>,
    /// Its animations.
    pub clips: Vec<ClipSummary>,
    /// Its cameras.
    pub cameras: Vec<CameraSummary>,
    /// Its lights.
    pub lights: Vec<LightSummary>,
    /// The names of its file's scenes.
    pub scenes: Vec<String>,
    /// The glTF extensions that its file uses.
    pub extensions: Vec<String>,
    /// What its file holds that is not shown.
    pub warnings: Vec<String>,
}

/// One clip of a model.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ClipSummary {
    /// What its file calls it.
    pub name: String,
    /// Its length in seconds.
    pub seconds: f32,
}

/// One camera of a model.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CameraSummary {
    /// The name of its node.
    pub node: String,
    /// What it sees.
    #[serde(flatten)]
    pub lens: Lens,
}

/// One light of a model.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LightSummary {
    /// The name of its node.
    pub name: String,
    /// `point`, `spot` or `directional`.
    pub kind: &'static str,
    /// Its strength in candela, or in lux for a directional light.
    pub intensity: f32,
    /// The metres at which it has faded to nothing, if its file says.
    pub range: Option<f32>,
}

fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    names.filter(|&name| seen.insert(name)).cloned().collect()
}

impl Model {
    /// What it holds.
    pub fn summary(&self) -> Summary {
        let bounds = self.bounds();
        let joints: BTreeSet<_> = self.skins.iter().flat_map(|skin| &skin.joints).collect();
        let names = |is_bone: bool| {
            let nodes = self.nodes.iter().enumerate().filter(|(index, _)| joints.contains(index) == is_bone);
            distinct(nodes.map(|(_, node)| &node.name))
        };
        let surfaces = self.parts().filter(|part| part.primitive.topology == Topology::Triangles);
        let cameras = self
            .nodes
            .iter()
            .filter_map(|node| Some(CameraSummary { node: node.name.clone(), lens: self.lenses[node.lens?].clone() }));
        let lights = self.nodes.iter().filter_map(|node| {
            let Light { kind, intensity, range, .. } = self.lights[node.light?];
            Some(LightSummary { name: node.name.clone(), kind: kind.word(), intensity, range })
        });
        let clips = self.clips.iter().map(|clip| ClipSummary { name: clip.name.clone(), seconds: clip.duration() });
        Summary {
            format: 1,
            size: bounds.size(),
            center: if bounds.is_empty() { Vec3::ZERO } else { bounds.center() },
            triangles: surfaces.map(|part| part.primitive.indices.len() as u64 / 3).sum(),
            vertices: self.parts().map(|part| part.primitive.vertices.len() as u64).sum(),
            materials: distinct(self.materials.iter().map(|material| &material.name)),
            variants: self.variants.clone(),
            morphs: distinct(self.meshes.iter().flat_map(|mesh| &mesh.target_names)),
            bones: names(true),
            nodes: names(false),
            tags: distinct(self.nodes.iter().flat_map(|node| &node.tags)),
            clips: clips.collect(),
            cameras: cameras.collect(),
            lights: lights.collect(),
            scenes: self.scenes.iter().map(|(name, _)| name.clone()).collect(),
            extensions: self.extensions.clone(),
            warnings: self.warnings.clone(),
        }
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Quoted as in a scene file, which also keeps a name from steering the terminal.
        let quoted = |name: &String| serde_json::Value::from(name.as_str()).to_string();
        let all = |names: &[String]| names.iter().map(quoted).collect::<Vec<_>>();
        let clip = |ClipSummary { name, seconds }: &_| format!("{} ({seconds:.2} s)", quoted(name));
        let camera = |CameraSummary { node, lens }: &_| {
            let view = lens.height.map_or(format!("{:.1}°", lens.fov), |height| format!("orthographic, {height} m"));
            format!("{} ({view}, on {})", quoted(&lens.name), quoted(node))
        };
        let light = |LightSummary { name, kind, intensity, .. }: &_| {
            format!("{} ({kind}, {intensity} {})", quoted(name), if *kind == "directional" { "lux" } else { "cd" })
        };
        let digits = if self.size.max_element() < 0.1 { 6 } else { 3 };
        write!(f, "size        {:.digits$} m, about {:.digits$}", self.size, self.center)?;
        write!(f, "\ntriangles   {}\nvertices    {}", self.triangles, self.vertices)?;
        let lists = [
            ("materials", all(&self.materials)),
            ("variants", all(&self.variants)),
            ("morphs", all(&self.morphs)),
            ("bones", all(&self.bones)),
            ("nodes", all(&self.nodes)),
            ("tags", all(&self.tags)),
            ("clips", self.clips.iter().map(clip).collect()),
            ("cameras", self.cameras.iter().map(camera).collect()),
            ("lights", self.lights.iter().map(light).collect()),
            ("scenes", all(&self.scenes)),
            ("extensions", all(&self.extensions)),
        ];
        let line = |items: &[String]| if items.is_empty() { "none".into() } else { items.join(", ") };
        lists.iter().try_for_each(|(heading, items)| write!(f, "\n{heading:12}{}", line(items)))
    }
}
