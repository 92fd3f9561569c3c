use diptych_assets::generate::Pattern;
use diptych_assets::setting::{self, SettingError};
use diptych_assets::{
    AlphaMode, Bounds, Color, Material, MaterialSettings, Mesh, Model, Node, Primitive, Transform, Vertex,
};
use glam::{Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const SPOKES: u32 = 64;
const FADING_RINGS: u32 = 16;
/// The share of the radius that is opaque.
const SOLID: f32 = 0.3;

/// A round floor that fades into the background, and the `[floor]` table of a scene.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Floor {
    /// Its middle, in metres; absent, just under the models.
    #[schemars(with = "Option<[f32; 3]>")]
    pub position: Option<Vec3>,
    /// The metres from its middle at which it has faded away; absent, well beyond the models and the water.
    pub radius: Option<f32>,
    /// What it is made of; absent, sand.
    pub material: Option<MaterialSettings>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Floor {
    /// The floor for a subject, wide enough for everything in `reach`.
    pub(crate) fn build(&self, subject: Bounds, reach: Bounds) -> Result<Model, SettingError> {
        setting::point("position", self.position)?;
        setting::each_within("radius", self.radius, 1e-4..=setting::MAX_DISTANCE)?;
        let span = if reach.size() == Vec3::ZERO { 2.0 } else { reach.size().length() };
        let sand = MaterialSettings {
            color: Some(Color::srgb(0xe2d3b2)),
            accent: Some(Color::srgb(0xd3c09a)),
            roughness: Some(0.85),
            pattern: Some(Pattern::Stone),
            repeat: Some((span / 6.0).clamp(1e-3, 1e4)),
            ..MaterialSettings::default()
        };
        let mut solid = Material {
            name: "floor".into(),
            base_color: Vec3::splat(0.6).extend(1.0),
            roughness: 0.6,
            ..Material::default()
        };
        self.material.as_ref().unwrap_or(&sand).apply(&mut solid).map_err(|error| error.under(&["material"]))?;
        let fading = Material { alpha: AlphaMode::Blend, ..solid.clone() };

        // Looking through water, the eye sees floor well beyond its shore.
        let radius = self.radius.unwrap_or(span * if reach == subject { 2.2 } else { 4.0 });
        // The gap keeps a flat model from fighting with the floor.
        let under = subject.center().with_y(subject.min.y - 1e-3 * subject.size().length());
        let position = self.position.unwrap_or(if subject.is_empty() { Vec3::ZERO } else { under });
        let fade = (0..=FADING_RINGS).map(|ring| {
            let out = ring as f32 / FADING_RINGS as f32;
            (radius * (SOLID + out * (1.0 - SOLID)), 1.0 - out * out * (3.0 - 2.0 * out))
        });
        // Water needs the depth of what lies under it, which only the opaque middle writes.
        let primitives = vec![rings(&[(0.0, 1.0), (radius * SOLID, 1.0)], 0), rings(&fade.collect::<Vec<_>>(), 1)];
        Ok(Model {
            nodes: vec![Node { mesh: Some(0), rest: Transform::at(position), ..Node::default() }],
            meshes: vec![Mesh { primitives, ..Mesh::default() }],
            materials: vec![solid, fading],
            ..Model::default()
        })
    }
}

/// Joins circles, each given as a radius and an opacity.
fn rings(circles: &[(f32, f32)], material: usize) -> Primitive {
    let vertices = circles.iter().flat_map(|&(radius, opacity)| {
        (0..SPOKES).map(move |spoke| {
            let at = Vec2::from_angle(std::f32::consts::TAU * spoke as f32 / SPOKES as f32) * radius;
            Vertex {
                color: Vec3::ONE.extend(opacity),
                tangent: Vec3::X.extend(1.0),
                ..Vertex::new(Vec3::new(at.x, 0.0, at.y), Vec3::Y, at)
            }
        })
    });
    let indices = (0..(circles.len() as u32 - 1) * SPOKES).flat_map(|at| {
        let next = at - at % SPOKES + (at + 1) % SPOKES;
        [at, next, at + SPOKES, next, next + SPOKES, at + SPOKES]
    });
    Primitive { vertices: vertices.collect(), indices: indices.collect(), material, ..Primitive::default() }
}
