//! All that a bake depends on, and the digests by which a stale one is known.

use std::sync::Arc;

use diptych_assets::generate::hash;
use diptych_assets::{AlphaMode, HdrImage, Light, MapKind, Mobility, Model, Part, Primitive, Topology, Vertex};
use glam::{Affine3A, IVec2, Mat3, UVec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{BakeSettings, Harmonics};
use crate::environment::panorama;

/// What a baker is given.
#[derive(Clone, Debug)]
pub struct BakeInput {
    /// How it is baked.
    pub settings: BakeSettings,
    /// All that stays put.
    pub scenery: Vec<Scenery>,
    /// Its own lights. Those that are dynamic are left out of the bake.
    pub lights: Vec<Light>,
    /// Its light from far away.
    pub sky: Skylight,
    #[doc(hidden)]
    pub _more: (),
}

impl BakeInput {
    /// Some scenery under a sky, with no lights of its own and the default settings.
    pub fn new(scenery: Vec<Scenery>, sky: Skylight) -> Self {
        Self { settings: BakeSettings::default(), scenery, lights: Vec::new(), sky, _more: () }
    }
}

/// One model that stays put.
#[derive(Clone, Debug)]
pub struct Scenery {
    /// What a bake knows it by.
    pub name: String,
    /// What it shows.
    pub model: Arc<Model>,
    /// Where each of its nodes lies.
    pub nodes: Vec<Affine3A>,
    /// The whole model is shown moved by each of these.
    pub copies: Vec<Affine3A>,
    /// Multiplies its share of the light map. At 0 it takes probes.
    pub density: f32,
    /// Whether it blocks the direct light of lights. It blocks the sky and bounces light in any case.
    pub casts_shadow: bool,
    #[doc(hidden)]
    pub _more: (),
}

impl Scenery {
    /// One copy of a model in its rest pose, which casts shadows.
    pub fn new(name: impl Into<String>, model: Arc<Model>, place: Affine3A) -> Self {
        let mut nodes = Vec::new();
        model.place_nodes(&model.rest_pose(), place, &mut nodes);
        Self {
            name: name.into(),
            model,
            nodes,
            copies: vec![Affine3A::IDENTITY],
            density: 1.0,
            casts_shadow: true,
            _more: (),
        }
    }
}

/// The light from far away.
#[derive(Clone, Debug)]
pub struct Skylight {
    /// An equirectangular picture in nits, without its lights.
    pub radiance: HdrImage,
    /// Its sun.
    pub sun: Option<Light>,
    /// Its other lights.
    pub others: Vec<Light>,
    #[doc(hidden)]
    pub _more: (),
}

impl Skylight {
    pub(crate) const SIZE: UVec2 = UVec2::new(256, 128);

    /// So many nits from every way, with no sun.
    pub fn even(nits: Vec3) -> Self {
        Self { radiance: HdrImage::from_fn([64, 32].into(), |_| nits), sun: None, others: Vec::new(), _more: () }
    }

    /// The light along a unit direction, in nits.
    pub fn along(&self, direction: Vec3) -> Vec3 {
        panorama::sample(&self.radiance, direction)
    }

    /// What it gives where nothing is in the way, with those of its lights that are static.
    pub fn in_the_open(&self) -> Harmonics {
        let lights = self.sun.iter().chain(&self.others).filter(|own| own.mobility == Mobility::Static);
        let beams = Vec::from_iter(lights.map(|own| (-own.direction.normalize(), own.color.0 * own.intensity)));
        panorama::harmonics(&self.radiance, &beams, Mat3::IDENTITY)
    }
}

impl Scenery {
    /// Its rigid triangles, but for glass. Each part comes with its place in one copy. What is blended takes light and blocks none.
    pub fn parts(&self) -> impl Iterator<Item = (Part<'_>, Affine3A)> {
        let is_lit = |own: &Part| {
            let is_glass = self.model.materials[own.primitive.material].transmission > 0.0;
            own.primitive.topology == Topology::Triangles && own.skin.is_none() && !is_glass
        };
        self.model.parts().filter(is_lit).filter_map(|own| Some((own, *self.nodes.get(own.node)? * own.instance)))
    }

    /// Whether one of its [parts](Self::parts) has a place in the light map. What is shown many times over, or changes
    /// its shape, takes probes.
    pub fn is_mapped(&self, Part { node, primitive, .. }: &Part) -> bool {
        let (node, material) = (&self.model.nodes[*node], &self.model.materials[primitive.material]);
        let is_single = self.copies.len() == 1 && node.instances.is_empty() && primitive.level.is_none();
        let is_probed = self.density == 0.0 || node.tags.iter().any(|own| own == "probed");
        is_single && primitive.targets.is_empty() && !material.unlit && !is_probed
    }
}

/// They stay the same when vertices are split between charts.
fn corners(primitive: &Primitive) -> impl Iterator<Item = &Vertex> {
    primitive.indices.iter().filter_map(|&own| primitive.vertices.get(own as usize))
}

/// Stands for many numbers. Unlike a hash, it lets their last bits differ, as they do between machines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Digest {
    count: u32,
    sums: [f64; 2],
    squares: f64,
}

impl Digest {
    fn add(&mut self, numbers: impl IntoIterator<Item = f32>) {
        for number in numbers.into_iter().filter(|own| own.is_finite()).map(f64::from) {
            for (index, sum) in (0..).zip(&mut self.sums) {
                let chance = f64::from(hash(IVec2::new(self.count as i32, index), 0)) * 2.0 - 1.0;
                *sum += number * (chance + 0.5 * chance.signum());
            }
            (self.count, self.squares) = (self.count.wrapping_add(1), self.squares + number * number);
        }
    }

    /// For light, whose changes count by their ratio.
    fn add_light(&mut self, light: Vec3) {
        self.add(light.to_array().map(|own| (own + 1e-6).ln()));
    }

    pub fn is_like(&self, other: &Self) -> bool {
        let slack = 2e-6 * self.squares.sqrt() + 1e-4;
        self.count == other.count && (0..2).all(|own| (self.sums[own] - other.sums[own]).abs() <= slack)
    }
}

impl BakeInput {
    /// The lights that it bakes, the sky's among them.
    pub fn baked_lights(&self) -> impl Iterator<Item = &Light> {
        let all = self.sky.sun.iter().chain(&self.sky.others).chain(&self.lights);
        all.filter(|own| own.mobility != Mobility::Dynamic && own.intensity > 0.0)
    }

    /// Whether another has scenery of the same shape, so that both can share a light map's layout.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        self.shape().is_like(&other.shape())
    }

    /// A number that any change to what it bakes changes, on one kind of machine.
    pub fn fingerprint(&self) -> u64 {
        let mut bytes = Vec::new();
        ciborium::into_writer(&(self.digests(), self.settings.traced()), &mut bytes).expect("memory takes any bytes");
        bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, |sum, own| (sum ^ u64::from(own)).wrapping_mul(0x100_0000_01b3))
    }

    /// Of the scenery's shape, its materials, the lights and the sky.
    pub(super) fn digests(&self) -> [Digest; 4] {
        let (mut lights, mut sky) = (Digest::default(), Digest::default());
        for own in self.baked_lights() {
            let kinds = [own.kind as u8, own.mobility as u8].map(f32::from);
            lights.add([own.position, own.direction.normalize()].into_iter().flat_map(|own| own.to_array()));
            lights.add(own.cone.into_iter().chain(own.range).chain([own.bulb]).chain(kinds));
            lights.add_light(own.color.0 * own.intensity * own.projection.map_or(Vec3::ONE, |own| own.mean));
        }
        for run in self.sky.radiance.pixels.chunks(32) {
            sky.add_light(run.iter().sum());
        }
        [self.shape(), self.materials(), lights, sky]
    }

    fn shape(&self) -> Digest {
        let mut digest = Digest::default();
        for own in &self.scenery {
            digest.add(own.copies.iter().flat_map(Affine3A::to_cols_array).chain([own.density]));
            for (part, place) in own.parts() {
                let points = corners(part.primitive).map(|own| place.transform_point3(own.position) + own.normal);
                digest.add(points.flat_map(|own| own.to_array()));
                let casts = own.casts_shadow && !own.model.nodes[part.node].shadowless;
                digest.add(
                    [part.primitive.indices.len() as f32, own.is_mapped(&part).into(), casts.into()].map(f32::sqrt),
                );
            }
        }
        digest
    }

    fn materials(&self) -> Digest {
        let mut digest = Digest::default();
        for own in &self.scenery {
            for material in &own.model.materials {
                let cutoff = if let AlphaMode::Mask(own) = material.alpha {
                    own
                } else if material.alpha == AlphaMode::Blend {
                    -2.0
                } else {
                    -1.0
                };
                digest.add(material.base_color.to_array().into_iter().chain([cutoff, material.double_sided.into()]));
                digest.add_light(material.emissive * material.emissive_strength);
                for map in [MapKind::BaseColor, MapKind::Emissive].into_iter().filter_map(|kind| material.map(kind)) {
                    digest.add(map.transform.matrix().to_cols_array());
                    for run in map.image.pixels.chunks(map.image.pixels.len().div_ceil(8).max(1)) {
                        let sum = |channel: usize| run.iter().map(|own| u64::from(own[channel])).sum::<u64>();
                        digest.add([0, 1, 2, 3].map(|own| sum(own) as f32 / (255 * run.len()) as f32));
                    }
                }
            }
            for (Part { primitive, .. }, _) in own.parts() {
                let sum: glam::DVec4 = corners(primitive).map(|own| own.color.as_dvec4()).sum();
                digest.add(
                    (sum.as_vec4() / primitive.indices.len() as f32)
                        .to_array()
                        .into_iter()
                        .chain([primitive.material as f32]),
                );
            }
        }
        digest
    }
}
