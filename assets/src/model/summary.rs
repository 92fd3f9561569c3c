//! What a model holds, by the names that a scene file needs.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use glam::Vec3;
use serde::Serialize;

use crate::{Lens, Light, Model, Topology};

/// What a model holds. It prints as text, and serialises as the `inspect` command's JSON.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Summary {
    /// The version of the JSON.
    pub format: u32,
    /// Of the box around it at rest.
    pub size: Vec3,
    pub center: Vec3,
    /// Counting each mesh every time that it is shown.
    pub triangles: u64,
    pub vertices: u64,
    pub materials: Vec<String>,
    pub variants: Vec<String>,
    pub morphs: Vec<String>,
    pub bones: Vec<String>,
    /// Those that are not bones.
    pub nodes: Vec<String>,
    pub tags: Vec<String>,
    pub clips: Vec<ClipSummary>,
    pub cameras: Vec<CameraSummary>,
    pub lights: Vec<LightSummary>,
    pub scenes: Vec<String>,
    pub extensions: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct ClipSummary {
    pub name: String,
    pub seconds: f32,
}

#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct CameraSummary {
    pub node: String,
    #[serde(flatten)]
    pub lens: Lens,
}

#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct LightSummary {
    /// Its node's.
    pub name: String,
    pub kind: &'static str,
    pub intensity: f32,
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
