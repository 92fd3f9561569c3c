//! Breaks a model into shards along the faces of Voronoi cells, and fills the cuts.

mod cap;
mod models;
mod polygon;

use std::collections::BTreeMap;

use glam::{Affine3A, IVec2, UVec2, Vec3, Vec4};
use polygon::{Corner, Polygon};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::generate::{Pattern, hash};
use crate::setting::{self, SettingError};
use crate::{Bounds, Color, Image, Map, MapKind, Material, MaterialSettings, Model, Topology, Wrap, srgb_to_linear};

/// Cutting takes time with their product.
const MAX_SHARDS: u32 = 512;
const MAX_TRIANGLES: usize = 500_000;

/// How a model is cut.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FractureSettings {
    /// The number of shards, from 2 to 512.
    pub pieces: u32,
    /// Picks other cuts.
    pub seed: u32,
    /// What the cuts show; absent, rough stone a little paler than the outside.
    pub inner: MaterialSettings,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for FractureSettings {
    fn default() -> Self {
        Self { pieces: 24, seed: 0, inner: MaterialSettings::default(), _more: () }
    }
}

/// One piece of a broken model.
#[derive(Clone, Debug)]
pub struct Shard {
    /// The middle of its surface, in metres.
    pub pivot: Vec3,
    polygons: Vec<Polygon>,
}

impl Shard {
    fn of(polygons: Vec<Polygon>) -> Option<Self> {
        let sum: Vec4 = polygons.iter().map(|own| own.middle().extend(1.0) * own.area()).sum();
        sum.w.is_normal().then(|| Self { pivot: sum.truncate() / sum.w, polygons })
    }

    /// Its corners, in metres from its pivot.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.polygons.iter().flat_map(|own| &own.corners).map(|own| own.whole.position - self.pivot)
    }

    /// Its volume in cubic metres, if the model was closed.
    pub fn volume(&self) -> f32 {
        self.polygons.iter().map(|own| (own.middle() - self.pivot).dot(own.facing()) / 6.0).sum()
    }
}

/// A model in pieces.
#[derive(Clone, Debug)]
pub struct Fracture {
    /// Its pieces.
    pub shards: Vec<Shard>,
    /// The last is that of the cuts, if it was cut.
    materials: Vec<Material>,
}

impl Fracture {
    /// Cuts a model at rest and at `origin`. Only where it is closed are the cuts filled.
    ///
    /// # Errors
    /// If `pieces` or a value of `inner` is out of range, or the model is not valid, shows no triangle or has more than
    /// 500,000.
    pub fn cut(model: &Model, origin: Affine3A, settings: &FractureSettings) -> Result<Self, SettingError> {
        setting::within("pieces", settings.pieces, 2..=MAX_SHARDS)?;
        let whole: Vec<_> = polygons(model, origin)?.into_values().flatten().collect();
        let (seeds, inner) = (seeds(&whole, settings), model.materials.len());
        let bounds = Bounds::around(whole.iter().flat_map(|own| &own.corners).map(|own| own.whole.position));
        let shard = |&seed: &Vec3| {
            let faces = polygon::cell(seed, &seeds, bounds);
            let planes: Vec<_> = faces.iter().map(|own| own.0).collect();
            let outside = whole.iter().filter_map(|own| own.within(&planes));
            let rim = 0.06 * bounds.size().length() / (seeds.len() as f32).cbrt();
            let caps = faces.iter().flat_map(|(plane, face)| cap::fill(&whole, *plane, face, &planes, rim, inner));
            Shard::of(outside.chain(caps).collect())
        };
        let widest =
            &model.materials[whole.iter().max_by(|a, b| a.area().total_cmp(&b.area())).map_or(0, |own| own.material)];
        let inner = inner_material(widest, &settings.inner).map_err(|error| error.under(&["inner"]))?;
        Ok(Self {
            shards: seeds.par_iter().filter_map(shard).collect(),
            materials: [&model.materials[..], &[inner]].concat(),
        })
    }

    /// A model that is in pieces already: each node that shows a mesh is one.
    ///
    /// # Errors
    /// If the model is not valid, shows no triangle or has more than 500,000, or has more than 512 pieces.
    pub fn of_nodes(model: &Model, origin: Affine3A) -> Result<Self, SettingError> {
        let shards: Vec<_> = polygons(model, origin)?.into_values().filter_map(Shard::of).collect();
        if shards.len() > MAX_SHARDS as usize {
            return Err(SettingError::new(
                "model",
                format_args!("has {} pieces, but the limit is {MAX_SHARDS}", shards.len()),
            ));
        }
        Ok(Self { shards, materials: model.materials.clone() })
    }
}

/// A node, and one of its places.
type Placing = (usize, [u32; 3]);

fn polygons(model: &Model, origin: Affine3A) -> Result<BTreeMap<Placing, Vec<Polygon>>, SettingError> {
    let refusal = |problem: String| SettingError::new("model", problem);
    model.validate().map_err(|problem| refusal(format!("is a model whose {problem}")))?;
    let count: usize = model.parts().map(|part| part.primitive.indices.len() / 3).sum();
    if count > MAX_TRIANGLES {
        return Err(refusal(format!("has {count} triangles, but at most {MAX_TRIANGLES} can be broken")));
    }
    let (flat, mut all) = (model.flattened(origin), BTreeMap::<_, Vec<_>>::new());
    for (part, own) in
        model.parts().zip(&flat.meshes[0].primitives).filter(|(_, own)| own.topology == Topology::Triangles)
    {
        let polygon = |corners: &[u32]| Polygon {
            material: own.material,
            corners: corners.iter().map(|&at| Corner::from(own.vertices[at as usize])).collect(),
        };
        let polygons = own.indices.chunks_exact(3).map(polygon).filter(|own| own.area().is_normal());
        all.entry((part.node, part.instance.translation.to_array().map(f32::to_bits))).or_default().extend(polygons);
    }
    all.retain(|_, own| !own.is_empty());
    if all.is_empty() { Err(refusal("shows no triangle".into())) } else { Ok(all) }
}

/// On the surface, so that none is wasted on the air in and around a hollow or slender model.
fn seeds(whole: &[Polygon], settings: &FractureSettings) -> Vec<Vec3> {
    let running = |sum: &mut f32, own: &Polygon| Some(*sum + own.area()).inspect(|own| *sum = *own);
    let (areas, mut seeds): (Vec<_>, Vec<Vec3>) = (whole.iter().scan(0.0, running).collect(), Vec::new());
    let candidate = |index: u32| {
        let chance = |which| hash(IVec2::new(index as i32, which), settings.seed);
        let found = areas.partition_point(|&own| own < chance(0) * areas[areas.len() - 1]).min(whole.len() - 1);
        let [a, b, c] = [0, 1, 2].map(|at| whole[found].corners[at].whole.position);
        a.lerp(b.lerp(c, chance(1)), chance(2).sqrt())
    };
    for index in 0..settings.pieces {
        // The lonelier of two avoids slivers, and still leaves shards of many sizes.
        let room = |own: &Vec3| seeds.iter().map(|other| other.distance(*own)).fold(f32::MAX, f32::min);
        let best = [2 * index, 2 * index + 1].map(candidate).into_iter().max_by(|a, b| room(a).total_cmp(&room(b)));
        let best = best.filter(|own| room(own) > 0.0);
        seeds.extend(best);
    }
    seeds
}

fn inner_material(outer: &Material, changes: &MaterialSettings) -> Result<Material, SettingError> {
    let mean = |map: &Map| {
        let linear = |own: &[u8; 4]| Vec3::from([0, 1, 2].map(|at| srgb_to_linear(f32::from(own[at]) / 255.0)));
        map.image.resized(UVec2::splat(8)).pixels.iter().map(linear).sum::<Vec3>() / 64.0
    };
    let color = outer.base_color.truncate() * outer.map(MapKind::BaseColor).map_or(Vec3::ONE, mean);
    let settings = MaterialSettings {
        color: changes.color.or(Some(Color(color.lerp(Vec3::splat(0.75), 0.2)))),
        pattern: changes.pattern.or(Some(Pattern::Stone)),
        repeat: changes.repeat.or(Some(0.5)),
        ..changes.clone()
    };
    let mut material = Material { name: "inner".into(), roughness: 0.95, ..Material::default() };
    settings.apply(&mut material)?;
    // Read by the edge coordinates: a cut is open to the sky at its rim, and less so further in.
    let ramp = Image::from_fn(UVec2::new(16, 1), |at| Vec4::splat(1.0 - 0.02 * at.x as f32));
    let mut shade = Map { uv_set: 1, ..Map::new(ramp) };
    shade.sampling.wrap = [Wrap::Clamp; 2];
    material.maps[MapKind::Occlusion as usize] = Some(shade);
    Ok(material)
}

#[cfg(test)]
mod tests;
