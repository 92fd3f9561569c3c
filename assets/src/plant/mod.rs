//! Makes a plant of any model: one that sways, passes light, thins out with distance and ends as an impostor.

mod impostor;
mod islands;
mod pivots;
#[cfg(test)]
mod tests;
mod thin;

use glam::{Affine3A, Vec3, Vec3Swizzles};
pub use impostor::IMPOSTOR_SIDE;
use islands::{islands, welded};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::setting::{self, MAX_DISTANCE, SettingError};
use crate::{AlphaMode, Bounds, Level, Material, Mesh, Model, Node, Primitive, Topology, choice};

/// A plant with more triangles gets a thinner level before its impostor.
const MANY_TRIANGLES: usize = 4000;
/// A piece of foliage with more vertices is no card, and fewer cards are no crown.
const LARGEST_CARD: usize = 48;
const FEWEST_CARDS: usize = 24;

choice! {
    /// What says how far each vertex sways.
    #[derive(Default)]
    pub enum SwayWeight {
        /// Its height above the model's origin.
        #[default]
        Height = "height",
        /// The red of its colour, which then tints nothing.
        Color = "color",
        /// Its first texture coordinates, from the bottom of the picture to the top.
        Uv = "uv",
    }
}

choice! {
    /// What casts a plant's shadow.
    #[derive(Default)]
    pub enum PlantShadow {
        /// All that is seen.
        Full = "full",
        /// A fifth of its triangles.
        #[default]
        Fifth = "fifth",
        /// One card that faces the light.
        Card = "card",
    }
}

/// The `plant` table of a scene's model. Its leaves are the materials that are cut out, blended or translucent, or two-sided on many small cards.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Plant {
    /// Scales how far the wind bends it; 0 is not at all.
    pub sway: f32,
    /// What says how far each vertex sways.
    pub weight: SwayWeight,
    /// Whether branches and leaves turn about pivots of their own.
    pub pivots: bool,
    /// The share of light that its leaves pass, from 0 to 1, where their materials give none.
    pub translucency: f32,
    /// How far the leaves' normals turn outward from the crown, from 0 to 1, so that it is lit as one mass.
    pub rounded: f32,
    /// The metres from the eye at which it has sunk into the ground; absent, where it would be too small to draw.
    pub distance: Option<f32>,
    /// What casts its shadow.
    pub shadow: PlantShadow,
    /// Whether its last level is an impostor.
    pub impostor: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Plant {
    fn default() -> Self {
        let (weight, shadow, distance) = Default::default();
        Self {
            sway: 1.0,
            weight,
            pivots: true,
            translucency: 0.35,
            rounded: 0.7,
            distance,
            shadow,
            impostor: true,
            _more: (),
        }
    }
}

/// What a plant's vertices need of the whole, in its own units. Their second texture coordinates hold their pivots and weights.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Growth {
    /// The radius of the upright cylinder about its origin that it fills.
    pub radius: f32,
    /// The heights of its bottom and its top.
    pub heights: [f32; 2],
    /// No vertex is further than this from the pivot of its leaf.
    pub leaf: f32,
    /// Scales how far the wind bends it; 0 is not at all.
    pub sway: f32,
    /// The metres from the eye at which it has sunk into the ground.
    pub distance: f32,
    /// Whether the surface is foliage, and not wood.
    pub is_leaf: bool,
    /// Whether both sides of the surface share one normal.
    pub is_rounded: bool,
    /// Whether the surface is one card, whose maps hold 8×8 views: colour and cover; a normal in the model's space; and, as its
    /// clearcoat, roughness and sheen roughness, the depth, the roughness and the translucency.
    pub is_impostor: bool,
}

impl Growth {
    /// The box that it stays in as it sways and sinks, and as its impostor turns.
    pub fn room(&self) -> Bounds {
        let (Self { radius, heights: [bottom, top], .. }, half) = (*self, (self.heights[1] - self.heights[0]) / 2.0);
        let reach = if self.is_impostor {
            Vec3::splat(1.07 * radius.max(half).hypot(radius))
        } else {
            Vec3::new(radius, half, radius)
        };
        Bounds::centered(Vec3::Y * (bottom + top) / 2.0, 2.0 * reach)
            .grown(self.sway * (0.2 * half + 0.25 * radius + 0.4 * self.leaf))
    }
}

impl Plant {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first of `sway`, `translucency`, `rounded` and `distance` that is out of range.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::within("sway", self.sway, 0.0..=5.0)?;
        setting::within("translucency", self.translucency, 0.0..=1.0)?;
        setting::within("rounded", self.rounded, 0.0..=1.0)?;
        setting::each_within("distance", self.distance, 0.1..=MAX_DISTANCE)
    }
}

/// Once [`mark_leaves`] has been over it.
fn is_leaf(material: &Material) -> bool {
    material.growth.is_some_and(|own| own.is_leaf)
}

/// Exporters make bark two-sided too, so that alone counts only for what is mostly small cards.
fn mark_leaves(materials: &mut [Material], primitives: &[Primitive], growth: Growth) {
    for (index, material) in materials.iter_mut().enumerate() {
        let is_of_cards = || {
            let (mut cards, mut on_cards, mut all) = (0, 0, 0);
            for primitive in primitives.iter().filter(|own| own.material == index) {
                all += primitive.vertices.len();
                for piece in islands(primitive, &welded(primitive), |_| true) {
                    // A twig's normals cancel out.
                    let facing: Vec3 = piece.iter().map(|&own| primitive.vertices[own].normal).sum();
                    if piece.len() <= LARGEST_CARD && 2.0 * facing.length() > piece.len() as f32 {
                        (cards, on_cards) = (cards + 1, on_cards + piece.len());
                    }
                }
            }
            cards >= FEWEST_CARDS && 2 * on_cards > all
        };
        let is_leaf = material.alpha != AlphaMode::Opaque
            || material.translucency > 0.0
            || material.double_sided && is_of_cards();
        material.growth = Some(Growth { is_leaf, ..growth });
    }
}

fn triangles(primitives: &[Primitive]) -> usize {
    primitives.iter().map(|own| own.indices.len() / 3).sum()
}

impl Primitive {
    /// Those triangles of a [planted](Model::planted) model's that belong to no branch. Branches are too thin to have an inside.
    pub fn trunk(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let all = self.indices.as_chunks::<3>().0.iter().map(|own| own.map(|own| &self.vertices[own as usize]));
        all.filter(|own| own.iter().all(|own| own.uvs[1].x == 0.0)).map(|own| own.map(|own| own.position))
    }
}

impl Model {
    /// The model at rest as a plant that is rooted at its origin. Its nodes are `wood`, `leaves` and perhaps `shadow`.
    ///
    /// # Errors
    /// If a setting is out of range, or the model is not valid, has no triangles above its origin, or has a map on its
    /// second texture coordinates.
    pub fn planted(&self, plant: &Plant) -> Result<Self, SettingError> {
        plant.validate()?;
        self.validate()
            .map_err(|problem| SettingError::new("plant", format_args!("is for a model whose {problem}")))?;
        let mut levels = self.flat_levels();
        let corners = || levels.iter().flat_map(|own| &own.1).flat_map(|own| &own.vertices).map(|own| own.position);
        let (bounds, radius) = (Bounds::around(corners()), corners().map(|own| own.xz().length()).fold(0.0, f32::max));
        if triangles(&levels[0].1) == 0 || bounds.max.y <= 0.0 || radius * bounds.size().y <= 0.0 {
            return Err(SettingError::new(
                "plant",
                "is for a model that has triangles above its origin, where it is rooted",
            ));
        }
        let is_mapped = |own: &Primitive| self.materials[own.material].maps.iter().flatten().any(|map| map.uv_set == 1);
        if levels.iter().flat_map(|own| &own.1).any(is_mapped) {
            return Err(SettingError::new(
                "plant",
                "keeps its pivots in the second texture coordinates, but a map of this model uses those",
            ));
        }
        let (heights, distance) = ([bounds.min.y, bounds.max.y], plant.distance.unwrap_or(f32::MAX));
        let mut growth = Growth { radius, heights, sway: plant.sway, distance, ..Growth::default() };
        let mut materials = self.materials.clone();
        mark_leaves(&mut materials, &levels[0].1, growth);
        for material in materials.iter_mut().filter(|own| is_leaf(own)) {
            material.translucency =
                if material.translucency > 0.0 { material.translucency } else { plant.translucency };
            material.alpha = if material.alpha == AlphaMode::Blend { AlphaMode::Mask(0.5) } else { material.alpha };
            material.double_sided = true;
        }
        let found = levels.iter().enumerate().map(|(index, own)| {
            let given = self.node_pivots().filter(|_| index == 0);
            if plant.pivots { given.unwrap_or_else(|| pivots::derived(&own.1, &materials)) } else { Vec::new() }
        });
        let found: Vec<_> = found.collect();
        growth.leaf = found.iter().flatten().map(|own| own.from_leaf.length()).fold(1e-6, f32::max);
        for ((_, primitives), pivots) in levels.iter_mut().zip(found) {
            pivots::store(primitives, &pivots, &growth, plant.weight);
            round(primitives, &materials, plant.rounded);
        }
        for material in &mut materials {
            let is_leaf = is_leaf(material);
            material.growth = Some(Growth { is_leaf, is_rounded: plant.rounded > 0.0 && is_leaf, ..growth });
        }

        let card = (plant.impostor || plant.shadow == PlantShadow::Card).then(|| {
            let (primitive, material) = impostor::bake(&levels[0].1, &materials, growth);
            materials.push(material);
            Primitive { material: materials.len() - 1, ..primitive }
        });
        let texel = impostor::texel(&growth);
        let mut shadows = match plant.shadow {
            PlantShadow::Full => Vec::new(),
            PlantShadow::Fifth => vec![(0.0, thin::thinned(&levels[0].1, &materials, 0.2, true))],
            PlantShadow::Card => vec![(0.0, Vec::from_iter(card.clone()))],
        };
        if levels.len() == 1 && triangles(&levels[0].1) > MANY_TRIANGLES {
            levels.push((0.45 * texel, thin::thinned(&levels[0].1, &materials, 0.4, false)));
        }
        if let Some(card) = card.filter(|_| plant.impostor) {
            levels.retain(|own| own.0 < texel);
            shadows.extend((plant.shadow == PlantShadow::Fifth).then(|| (texel, vec![card.clone()])));
            levels.push((texel, vec![card]));
        }

        let (center, radius) = (Vec3::Y * bounds.center().y, radius.hypot(bounds.size().y / 2.0));
        let whole = Level { errors: [0.0, f32::MAX], center, radius, farthest: distance, _more: () };
        let (leaves, wood) = ranked(levels, whole).partition(|own| is_leaf(&materials[own.material]));
        let shadowless = self.parts().all(|own| self.nodes[own.node].shadowless);
        let node = |mesh: usize, name: &str| Node {
            name: name.into(),
            mesh: Some(mesh),
            shadowless,
            porous: mesh > 0,
            stand_in: mesh == 2,
            ..Node::default()
        };
        let meshes = [wood, leaves, ranked(shadows, whole).collect()]
            .map(|primitives: Vec<_>| Mesh { primitives, ..Mesh::default() });
        let nodes =
            ["wood", "leaves", "shadow"].into_iter().enumerate().filter(|own| !meshes[own.0].primitives.is_empty());
        Ok(Self {
            nodes: nodes.map(|(mesh, name)| node(mesh, name)).collect(),
            meshes: meshes.into(),
            materials,
            ..Self::default()
        })
    }

    /// The triangles of each of its own levels of detail at rest, with the error from which that is shown.
    fn flat_levels(&self) -> Vec<(f32, Vec<Primitive>)> {
        let own = self.meshes.iter().flat_map(|own| &own.primitives).filter_map(|own| Some(own.level?.errors[0]));
        let mut errors: Vec<_> = own.chain([0.0]).collect();
        errors.sort_by(f32::total_cmp);
        errors.dedup();
        errors.truncate(crate::MAX_LEVELS - 1);
        let level = |error: f32| {
            let mut model = self.clone();
            for Mesh { primitives, .. } in &mut model.meshes {
                let is_shown =
                    |own: &Primitive| own.level.is_none_or(|own| (own.errors[0]..own.errors[1]).contains(&error));
                primitives.retain(|own| own.topology == Topology::Triangles && is_shown(own));
                primitives.iter_mut().for_each(|own| own.level = None);
            }
            (error, model.flattened(Affine3A::IDENTITY).meshes.remove(0).primitives)
        };
        errors.into_iter().map(level).collect()
    }
}

fn ranked(levels: Vec<(f32, Vec<Primitive>)>, whole: Level) -> impl Iterator<Item = Primitive> {
    let ends: Vec<_> = levels.iter().skip(1).map(|own| own.0).chain([f32::MAX]).collect();
    levels.into_iter().zip(ends).flat_map(move |((start, primitives), end)| {
        primitives.into_iter().map(move |own| Primitive { level: Some(Level { errors: [start, end], ..whole }), ..own })
    })
}

/// Turns the leaves' normals away from the middle of the crown.
fn round(primitives: &mut [Primitive], materials: &[Material], share: f32) {
    let mut leaves: Vec<_> = primitives
        .iter_mut()
        .filter(|own| share > 0.0 && is_leaf(&materials[own.material]))
        .flat_map(|own| &mut own.vertices)
        .collect();
    let crown = Bounds::around(leaves.iter().map(|own| own.position));
    for vertex in &mut leaves {
        let offset = (vertex.position - crown.center()) / crown.size().max(Vec3::splat(1e-9));
        let out = (offset.with_y(0.6 * offset.y + 0.12)).normalize_or(Vec3::Y);
        vertex.normal = (vertex.normal * vertex.normal.dot(out).signum()).lerp(out, share).normalize_or(out);
    }
}
