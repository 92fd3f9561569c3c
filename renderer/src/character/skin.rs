use std::path::PathBuf;

use diptych_assets::setting::{self, SettingError};
use diptych_assets::{Color, Model, Part, Topology, table};
use glam::{Affine3A, Vec3};

/// A material with one of these in its name is taken for skin.
const SKIN_WORDS: [&str; 4] = ["skin", "face", "head", "body"];

table! {
    /// The blush at which each part starts to redden, and the `onset` table of a skin. Each is in full half a unit later, or at 1.
    #[derive(Copy)]
    pub struct Onset {
        /// The blush, from 0 to 0.99, at which the ears start to redden. They are the mask's red.
        ears: f32 = 0.0 => 0.0..=0.99;
        /// The blush, from 0 to 0.99, at which the cheeks start to redden. They are the mask's green.
        cheeks: f32 = 0.2 => 0.0..=0.99;
        /// The blush, from 0 to 0.99, at which the nose starts to redden. It is the mask's blue.
        nose: f32 = 0.5 => 0.0..=0.99;
    }
}

table! {
    /// A character's skin, and the `[models.<name>.skin]` table of a scene.
    pub struct SkinSettings {
        /// The names of the materials that are skin; empty, those with "skin", "face", "head" or "body" in theirs, or else all.
        materials: Vec<String> = Vec::new();
        /// The metres that red light travels under it.
        subsurface: f32 = 0.004 => 0.0..=0.1;
        /// How much it blushes, from 0 to 1.
        blush: f32 = 0.0 => 0.0..=1.0;
        /// What multiplies its colour where it blushes in full.
        blush_color: Color = Color::linear(0.98, 0.5, 0.58);
        /// Ears in red, cheeks in green and nose in blue, on the first texture coordinates; absent, spots are placed on the head.
        blush_mask: Option<PathBuf> = None;
        /// The order in which ears, cheeks and nose redden.
        onset: Onset = Onset::default();
        /// How much it sweats, from 0 to 1: first a sheen, then beads, and drops.
        sweat: f32 = 0.0 => 0.0..=1.0;
        /// In red, how much each place sweats, on the first texture coordinates; absent, all alike.
        sweat_mask: Option<PathBuf> = None;
        /// The radius of the largest beads, in metres.
        bead_size: f32 = 0.0018 => 1e-4..=1.0;
        /// How many drops fall from it in a second, at a `sweat` of 1.
        drops: f32 = 0.0 => 0.0..=1e5;
    }
}

impl SkinSettings {
    pub(crate) fn files(&self) -> [(&'static str, &Option<PathBuf>); 2] {
        [("blush_mask", &self.blush_mask), ("sweat_mask", &self.sweat_mask)]
    }

    /// How red the ears, the cheeks and the nose are.
    pub(super) fn reddening(&self) -> Vec3 {
        let onset = Vec3::new(self.onset.ears, self.onset.cheeks, self.onset.nose);
        ((self.blush - onset) / (1.0 - onset).min(Vec3::splat(0.5))).saturate()
    }
}

/// Where on a model its skin and its face are.
#[derive(Clone, Debug, PartialEq)]
pub struct SkinFit {
    materials: Vec<bool>,
    /// From its vertices to its face, whose origin is the tip of the nose and whose unit is half the head's width.
    pub(super) to_face: Affine3A,
    /// The length of a unit of its texture coordinates, in the model's own units.
    pub(super) uv_length: f32,
}

impl SkinFit {
    /// Finds the skin and the face of a model, which must face +z at rest. With no `head` node, all its skin is taken
    /// for one.
    ///
    /// # Errors
    /// Names `materials` if one of them is not among the model's.
    pub fn new(model: &Model, settings: &SkinSettings, head: Option<usize>) -> Result<Self, SettingError> {
        let names = || model.materials.iter().map(|own| own.name.as_str());
        let named = settings
            .materials
            .iter()
            .map(|own| Ok(&model.materials[setting::find_name("material", own, names())?].name));
        let named =
            named.collect::<Result<Vec<_>, String>>().map_err(|problem| SettingError::new("materials", problem))?;
        let is_skin = |name: &str| match named.is_empty() {
            true => SKIN_WORDS.iter().any(|own| name.to_lowercase().contains(own)),
            false => named.iter().any(|own| *own == name),
        };
        let materials = Vec::from_iter(names().map(|own| is_skin(own) || !names().any(is_skin)));
        let mut rest = Vec::new();
        model.place_nodes(&model.rest_pose(), Affine3A::IDENTITY, &mut rest);
        let parts = || {
            model
                .parts()
                .filter(|own| materials[own.primitive.material] && own.primitive.topology == Topology::Triangles)
        };
        let at_rest = |part: &Part| match part.skin {
            Some(skin) => {
                let joint = skin.joints.iter().position(|&own| Some(own) == head).unwrap_or(0);
                rest[skin.joints[joint]] * skin.inverse_binds[joint]
            }
            None => rest[part.node] * part.instance,
        };
        let in_head =
            model.with_descendants((0..model.nodes.len()).map(|own| head.is_none_or(|head| own == head)).collect());
        let (mut points, mut areas, mut to_rest) = (Vec::new(), [0.0; 2], Affine3A::IDENTITY);
        for part in parts() {
            let (place, vertices, known) = (at_rest(&part), &part.primitive.vertices, points.len());
            let share = |own: &diptych_assets::Vertex| match part.skin {
                Some(skin) => own.influences().filter(|own| in_head[skin.joints[own.0]]).map(|own| own.1).sum(),
                None => f32::from(in_head[part.node]),
            };
            points
                .extend(vertices.iter().filter(|own| share(own) > 0.5).map(|own| place.transform_point3(own.position)));
            to_rest = if points.len() > 2 * known { place } else { to_rest };
            for corners in part.primitive.indices.as_chunks::<3>().0 {
                let [a, b, c] = corners.map(|own| &vertices[own as usize]);
                let mapped = (b.uvs[0] - a.uvs[0]).perp_dot(c.uvs[0] - a.uvs[0]).abs();
                let [along, across] = [b, c].map(|own| place.transform_vector3(own.position - a.position));
                areas = if mapped > 0.0 { [areas[0] + along.cross(across).length(), areas[1] + mapped] } else { areas };
            }
        }
        let (left, right) =
            points.iter().fold((f32::MAX, f32::MIN), |(left, right), own| (left.min(own.x), right.max(own.x)));
        let nose = points.iter().max_by(|a, b| a.z.total_cmp(&b.z)).map(|own| own.with_x((left + right) / 2.0));
        let to_face = nose.map(|own| {
            Affine3A::from_scale(Vec3::splat(2.0 / (right - left))) * Affine3A::from_translation(-own) * to_rest
        });
        let nowhere = Affine3A::from_translation(Vec3::NEG_Y * 9.0) * Affine3A::from_scale(Vec3::ZERO);
        let uv_length = Some((areas[0] / areas[1]).sqrt()).filter(|own| own.is_normal()).unwrap_or(1.0);
        Ok(Self { materials, to_face: to_face.filter(Affine3A::is_finite).unwrap_or(nowhere), uv_length })
    }

    /// Whether a material of the model is skin.
    pub fn has(&self, material: usize) -> bool {
        self.materials.get(material) == Some(&true)
    }
}
