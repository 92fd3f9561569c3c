//! A bake as it is stored: one line that gives the version, then deflated CBOR.
//!
//! Pictures are cut into blocks of HDR-alpha, each with its own scale. Blocks and grids of probes lie in one pool, so what
//! does not differ between scenarios is there once.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use diptych_assets::{Bounds, FileError, HdrImage, Mesh, Model, Primitive, Vertex, limits, output};
use glam::{Affine3A, UVec2, UVec3, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::level::Digest;
use super::{
    BakeInput, BakeSettings, BakedLight, Harmonics, Probe, ProbeGrid, ReflectionBox, ReflectionProbe, Scenery,
};
use crate::hdr;

const SIGNATURE: diptych_assets::Signature = diptych_assets::Signature("bake", Bake::FORMAT);
const BLOCK: u32 = 32;
const TEXELS: usize = (BLOCK * BLOCK) as usize;
/// No harmonic is more than twice the constant one, so each is a byte's share of that. Its room takes six more.
const PROBE_BYTES: usize = 3 * 4 + 24 + 6;

/// Where the triangles of one model lie in the light map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LightMapLayout {
    name: String,
    /// For each of its [parts](Scenery::parts), two `u16` for each corner, in eighths of a texel.
    parts: Vec<ByteBuf>,
}

impl LightMapLayout {
    /// The layout of the scenery of some name. `parts` gives each part's corners in texels, or none.
    pub fn new<'a>(name: &str, parts: impl Iterator<Item = &'a [Vec2]>) -> Self {
        let bytes = |own: &Vec2| (*own * 8.0).round().to_array().map(|own| (own as u16).to_le_bytes());
        let parts = parts.map(|own| ByteBuf::from(Vec::from_iter(own.iter().flat_map(bytes).flatten())));
        Self { name: name.into(), parts: parts.collect() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Picture {
    size: UVec2,
    blocks: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Scenario {
    settings: BakeSettings,
    digests: [Digest; 4],
    light_map: Picture,
    grids: Vec<(Affine3A, UVec3, u32)>,
    reflections: Vec<(ReflectionBox, Harmonics, Picture)>,
    sky: Harmonics,
}

/// The baked light of all of a scene's scenarios. One that has none has a single one, whose name is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bake {
    layouts: Vec<LightMapLayout>,
    scenarios: BTreeMap<String, Scenario>,
    pool: Vec<ByteBuf>,
}

impl Bake {
    /// The version of the file format.
    pub const FORMAT: u32 = 1;

    /// Puts together some scenarios, each with its name and what it was baked from.
    pub fn new<'a>(
        layouts: Vec<LightMapLayout>,
        scenarios: impl IntoIterator<Item = (&'a str, &'a BakeInput, BakedLight)>,
    ) -> Self {
        let (mut pool, mut known) = (Vec::new(), HashMap::new());
        let mut keep = |bytes: Vec<u8>| {
            *known.entry(bytes).or_insert_with_key(|own| {
                pool.push(ByteBuf::from(own.clone()));
                pool.len() as u32 - 1
            })
        };
        let scenarios = scenarios.into_iter().map(|(name, level, baked)| {
            let grids = baked
                .grids
                .iter()
                .map(|own| (own.to_world, own.counts, keep(own.probes.iter().flat_map(pack_probe).collect())));
            let grids = grids.collect();
            let mut cut = |own: &HdrImage| Picture {
                size: own.size,
                blocks: corners(own.size).map(|at| keep(pack_block(own, at))).collect(),
            };
            let reflections = baked.reflections.iter().map(|own| (own.shape, own.ambient, cut(&own.levels))).collect();
            let (settings, digests, light_map) = (level.settings.traced(), level.digests(), cut(&baked.light_map));
            (name.into(), Scenario { settings, digests, light_map, grids, reflections, sky: baked.sky })
        });
        let scenarios = scenarios.collect();
        Self { layouts, scenarios, pool }
    }

    /// The names of its scenarios.
    pub fn scenarios(&self) -> impl Iterator<Item = &str> {
        self.scenarios.keys().map(String::as_str)
    }

    /// The scenario of some name, ready to draw.
    pub fn scenario(&self, name: &str) -> Option<BakedLight> {
        let own = self.scenarios.get(name)?;
        let joined = |Picture { size, blocks }: &Picture| {
            let blocks = Vec::from_iter(blocks.iter().map(|&own| unpack_block(&self.pool[own as usize])));
            let (columns, index) = (size.x.div_ceil(BLOCK), |at: UVec2, width: u32| (at.y * width + at.x) as usize);
            HdrImage::from_fn(*size, |at| blocks[index(at / BLOCK, columns)][index(at % BLOCK, BLOCK)])
        };
        let grid = |&(to_world, counts, probes): &(Affine3A, UVec3, u32)| ProbeGrid {
            to_world,
            counts,
            probes: self.pool[probes as usize].as_chunks().0.iter().map(unpack_probe).collect(),
            _more: (),
        };
        let reflections = own.reflections.iter().map(|own| ReflectionProbe {
            shape: own.0,
            ambient: own.1,
            levels: joined(&own.2),
            _more: (),
        });
        Some(BakedLight {
            light_map: joined(&own.light_map),
            grids: own.grids.iter().map(grid).collect(),
            reflections: reflections.collect(),
            sky: own.sky,
            _more: (),
        })
    }

    /// What has changed since a scenario was baked, if anything has.
    pub fn staleness(&self, name: &str, level: &BakeInput) -> Option<String> {
        let Some(own) = self.scenarios.get(name) else {
            return Some(if name.is_empty() {
                "its scenarios are gone".into()
            } else {
                format!("it lacks the scenario `{name}`")
            });
        };
        let all = own.digests.iter().zip(level.digests()).map(|(then, now)| then.is_like(&now));
        let all = all.chain([own.settings == level.settings.traced()]);
        let words = ["the scenery's shape", "the scenery's materials", "the lights", "the sky", "the `bake` settings"];
        let changed = Vec::from_iter(all.zip(words).filter(|own| !own.0).map(|own| own.1));
        (!changed.is_empty()).then(|| format!("there are changes to {}", changed.join(" and ")))
    }

    /// A model whose vertices have their places in the light map. `None` if it has none there, or has other triangles now.
    pub fn unwrapped(&self, scenery: &Scenery) -> Option<Model> {
        let layout = self.layouts.iter().find(|own| own.name == scenery.name)?;
        let mut laid = HashMap::new();
        for ((part, _), corners) in scenery.parts().zip(&layout.parts).filter(|own| !own.1.is_empty()) {
            (corners.len() == 4 * part.primitive.indices.len() && scenery.is_mapped(&part)).then_some(())?;
            laid.insert((part.node, std::ptr::from_ref(part.primitive)), corners.as_chunks::<4>().0);
        }
        (!laid.is_empty()).then_some(())?;
        let (mut model, mut shared) = (Model { meshes: Vec::new(), ..(*scenery.model).clone() }, HashMap::new());
        for (index, node) in model.nodes.iter_mut().enumerate() {
            let Some(mesh) = &mut node.mesh else { continue };
            let (source, place) = (&scenery.model.meshes[*mesh], |own| laid.get(&(index, std::ptr::from_ref(own))));
            let owner = source.primitives.iter().any(|own| place(own).is_some()).then_some(index);
            *mesh = *shared.entry((*mesh, owner)).or_insert_with(|| {
                let primitives = source
                    .primitives
                    .iter()
                    .map(|own| place(own).map_or_else(|| own.clone(), |corners| split(own, corners)));
                model.meshes.push(Mesh {
                    primitives: primitives.collect(),
                    target_names: source.target_names.clone(),
                    _more: (),
                });
                model.meshes.len() - 1
            });
        }
        Some(model)
    }

    /// Writes a file, whole or not at all.
    ///
    /// # Errors
    /// If the file or its folder cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        output::write(path.as_ref(), |out| {
            let mut body = Vec::new();
            ciborium::into_writer(self, &mut body)?;
            *out = [SIGNATURE.line(), miniz_oxide::deflate::compress_to_vec_zlib(&body, 7)].concat();
            Ok(())
        })
    }

    /// Reads a file.
    ///
    /// # Errors
    /// If the file cannot be read, or [`decode`](Self::decode) refuses it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        limits::read(path.as_ref())
            .and_then(|own| Self::decode(&own))
            .map_err(|cause| FileError::new(path.as_ref(), cause))
    }

    /// Reads the bytes of a file that is already in memory.
    ///
    /// # Errors
    /// If they are not a bake of this [format](Self::FORMAT), or are cut short or broken.
    pub fn decode(bytes: &[u8]) -> Result<Self, String> {
        let body = SIGNATURE.body(bytes)?;
        let body = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(body, 1 << 31).ok();
        let bake = body.and_then(|own| ciborium::from_reader::<Self, _>(&own[..]).ok());
        bake.filter(Self::is_whole).ok_or_else(|| "it is cut short or broken".into())
    }

    fn is_whole(&self) -> bool {
        let length = |index: u32| self.pool.get(index as usize).map(|own| own.len() as u64);
        let is_whole = |Picture { size, blocks }: &Picture| {
            let fits = size.min_element() > 0 && size.max_element() <= 4096 && blocks.len() == corners(*size).count();
            fits && blocks.iter().all(|&own| length(own) == Some(4 + 4 * TEXELS as u64))
        };
        self.scenarios.values().all(|own| {
            let bytes = |counts: UVec3| {
                counts.to_array().into_iter().map(u64::from).fold(PROBE_BYTES as u64, u64::saturating_mul)
            };
            is_whole(&own.light_map)
                && own.reflections.iter().all(|own| own.2.size == ReflectionProbe::SIZE && is_whole(&own.2))
                && own.grids.iter().all(|own| length(own.2) == Some(bytes(own.1)))
        })
    }
}

/// Gives a vertex a copy for each further place that it has.
fn split(primitive: &Primitive, corners: &[[u8; 4]]) -> Primitive {
    let (mut vertices, mut known) = (Vec::new(), HashMap::new());
    let indices = primitive.indices.iter().zip(corners).map(|(&index, &[a, b, c, d])| {
        *known.entry((index, [a, b, c, d])).or_insert_with(|| {
            let light_uv = Vec2::from([[a, b], [c, d]].map(|own| f32::from(u16::from_le_bytes(own)))) / 8.0;
            vertices.push(Vertex { light_uv, ..primitive.vertices[index as usize] });
            vertices.len() as u32 - 1
        })
    });
    let (indices, variants) = (indices.collect(), primitive.variants.clone());
    Primitive { vertices, indices, variants, material: primitive.material, ..Primitive::default() }
}

fn corners(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y)
        .step_by(BLOCK as usize)
        .flat_map(move |y| (0..size.x).step_by(BLOCK as usize).map(move |x| UVec2::new(x, y)))
}

/// Its scale, then each channel as the steps from texel to texel, which deflate well.
fn pack_block(picture: &HdrImage, corner: UVec2) -> Vec<u8> {
    let texels = (0..BLOCK * BLOCK).map(|own| (corner + UVec2::new(own % BLOCK, own / BLOCK)).min(picture.size - 1));
    let colors = Vec::from_iter(texels.map(|at| picture.pixel(at.x, at.y)));
    let scale = colors.iter().fold(1e-20, |most, own| own.max_element().max(most)) / hdr::RANGE;
    let texels = Vec::from_iter([[0; 4]].into_iter().chain(colors.iter().map(|&own| hdr::encode(own / scale))));
    let steps =
        (0..4).flat_map(|channel| texels.windows(2).map(move |own| own[1][channel].wrapping_sub(own[0][channel])));
    scale.to_le_bytes().into_iter().chain(steps).collect()
}

fn unpack_block(bytes: &[u8]) -> Vec<Vec3> {
    let scale = number(bytes, 0);
    let texels = (0..TEXELS).scan([0u8; 4], |texel, index| {
        *texel = std::array::from_fn(|channel| texel[channel].wrapping_add(bytes[4 + channel * TEXELS + index]));
        Some(hdr::decode(*texel) * scale)
    });
    texels.collect()
}

fn number(bytes: &[u8], index: usize) -> f32 {
    Some(f32::from_le_bytes(bytes.as_chunks().0[index])).filter(|own| own.is_finite()).unwrap_or(0.0)
}

fn pack_probe(Probe { light: Harmonics([constant, rest @ ..]), room }: &Probe) -> impl Iterator<Item = u8> {
    let shares =
        rest.iter().map(|own| *own / (*constant + 1e-30) * 63.0).chain([room.min, room.max].map(|own| own * 50.0));
    let shares = shares.flat_map(|own| own.round().to_array()).map(|own| (own as i8).cast_unsigned());
    constant.to_array().into_iter().flat_map(f32::to_le_bytes).chain(shares)
}

fn unpack_probe(bytes: &[u8; PROBE_BYTES]) -> Probe {
    let constant = Vec3::from([0, 1, 2].map(|own| number(bytes, own)));
    let three = |index: usize| Vec3::from([0, 1, 2].map(|own| f32::from(bytes[9 + 3 * index + own].cast_signed())));
    let light = Harmonics(std::array::from_fn(|term| if term == 0 { constant } else { constant * three(term) / 63.0 }));
    Probe { light, room: Bounds { min: three(9) / 50.0, max: three(10) / 50.0 } }
}
