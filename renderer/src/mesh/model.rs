//! A model on the device.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use diptych_assets::{
    self as assets, Bounds, Coarser, Dials, Level, MapKind, Model, MorphTarget, Primitive, Skin, Vertex,
};
use diptych_hal::{Gpu, Result, Topology};
use glam::{Affine3A, Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::geometry::{Geometry, Placed, Span};
use super::levels::Levels;
use super::material::{Material, Materials};
use super::morph::Targets;
use super::palette;
use super::pictures::densities;
use super::ribbon::ribbons;
use super::variant::{Layers, Stage, Variant};
use crate::culling::{Wall, walls_of};

/// What is made of a model as it goes to the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Preparation {
    /// A model's textures are halved until no side has more texels.
    pub texture_size: u32,
    /// Whether meshes that have no levels of detail are given some.
    pub levels: bool,
    /// Whether its large faces are kept, to hide other things where it is static.
    pub occludes: bool,
    /// Whether its textures' finer levels wait on the CPU until [`Streaming`](crate::Streaming) calls for them.
    pub streams: bool,
    #[doc(hidden)]
    pub _more: (),
}

impl Default for Preparation {
    fn default() -> Self {
        Self { texture_size: u32::MAX, levels: false, occludes: false, streams: false, _more: () }
    }
}

/// From this alpha on, what is blended hides what is behind it, as in `mesh.wesl`.
const OPAQUE: f32 = 0.99;

/// What one draw call draws.
pub struct Part {
    pub geometry: Placed,
    /// Made for the first wireframe.
    pub edges: Option<Span>,
    /// Made for the first silhouette or small mirror image. A sketch with no triangle has no span.
    pub sketch: Option<Option<Span>>,
    pub targets: Option<Targets>,
    pub material: usize,
    pub variant: Variant,
    pub bounds: Bounds,
    /// The skin's joint in each place of its palette, and the box around the vertices that it moves.
    pub palette: Vec<(usize, Bounds)>,
    pub levels: Levels,
    pub has_levels: bool,
    /// Whether its vertices' colours change nothing.
    pub is_white: bool,
    /// For each level, if it can hide anything.
    pub walls: Vec<Vec<Wall>>,
    /// See [`densities`].
    pub densities: [f32; 2],
}

impl Part {
    /// Whether it can be drawn in a group: it keeps its shape, and its order does not matter.
    fn is_groupable(&self) -> bool {
        let own = &self.variant;
        own.stage() == Stage::Opaque && own.topology == Topology::Triangles && !own.skinned && !own.morphed
    }
}

/// One appearance of a part in the model, at each of its node's places.
pub struct Showing {
    pub part: usize,
    pub node: usize,
    pub skin: Option<usize>,
    pub casts_shadow: bool,
    /// A stand-in is not.
    pub is_seen: bool,
    pub is_prop: bool,
}

#[derive(Default)]
pub struct GpuModel {
    pub parts: Vec<Part>,
    pub showings: Vec<Showing>,
    /// Whether any of its parts cannot be drawn in a group.
    pub has_loose_parts: bool,
    pub materials: Materials,
    pub skins: Vec<Skin>,
    /// Each node's.
    pub instances: Vec<Vec<Affine3A>>,
}

/// A part, before it goes to the device.
struct Draft<'a> {
    vertices: Cow<'a, [Vertex]>,
    /// Those of all its levels, and each one's error and end.
    indices: Vec<u32>,
    ends: Vec<(f32, u32)>,
    targets: Cow<'a, [MorphTarget]>,
    palette: Vec<(usize, Bounds)>,
    walls: Vec<Vec<Wall>>,
    densities: [f32; 2],
    variant: Variant,
}

impl GpuModel {
    /// Fills `self` step by step, so that a failure leaves nothing that `destroy` would miss.
    pub fn upload(
        &mut self,
        gpu: &mut Gpu,
        geometry: &mut Geometry,
        model: &Model,
        preparation: &Preparation,
    ) -> Result<()> {
        (self.skins, self.instances) =
            (model.skins.clone(), model.nodes.iter().map(|own| own.instances.clone()).collect());
        self.materials.upload(gpu, model, preparation)?;
        let shown = || {
            let nodes = model.nodes.iter().enumerate().filter(|own| !own.1.hidden);
            nodes.filter_map(|(index, node)| Some((index, node, (node.mesh?, node.skin.is_some()))))
        };
        let mut uploaded = HashMap::new();
        let meshes: Vec<_> = shown().map(|own| own.2).filter(|&own| uploaded.insert(own, 0..0).is_none()).collect();
        let draft = |&(mesh, has_skin): &(usize, bool)| {
            let primitives = model.meshes[mesh].primitives.par_iter().filter(|own| !own.indices.is_empty());
            primitives.map(|own| (own, self.drafts(own, has_skin && own.is_skinned(), preparation))).collect::<Vec<_>>()
        };
        for (&mesh, drafts) in meshes.iter().zip(meshes.par_iter().map(draft).collect::<Vec<_>>()) {
            let first = self.parts.len();
            for (primitive, drafts) in drafts {
                drafts.into_iter().try_for_each(|own| self.add_part(gpu, geometry, primitive, own))?;
            }
            uploaded.insert(mesh, first..self.parts.len());
        }
        let props =
            model.with_descendants(model.nodes.iter().map(|node| node.tags.iter().any(|tag| tag == "prop")).collect());
        let has_stand_ins = shown().any(|own| own.1.stand_in);
        for (index, node, mesh) in shown() {
            self.showings.extend(Range::clone(&uploaded[&mesh]).map(|part| {
                let Part { variant, material, .. } = self.parts[part];
                let casts_shadow = !node.shadowless
                    && node.stand_in == has_stand_ins
                    && blocks_light(&model.materials[material], variant);
                Showing {
                    part,
                    node: index,
                    skin: node.skin.filter(|_| variant.skinned),
                    casts_shadow,
                    is_seen: !node.stand_in,
                    is_prop: props[index],
                }
            }));
        }
        self.has_loose_parts = !self.parts.iter().all(Part::is_groupable);
        Ok(())
    }

    fn drafts<'a>(&self, primitive: &'a Primitive, skinned: bool, preparation: &Preparation) -> Vec<Draft<'a>> {
        let topology = match primitive.topology {
            assets::Topology::Lines => Topology::Lines,
            assets::Topology::Points => Topology::Points,
            _ => Topology::Triangles,
        };
        let widened = (topology == Topology::Lines).then(|| ribbons(primitive));
        let source @ Primitive { vertices, indices, .. } = widened.as_ref().unwrap_or(primitive);
        let (own, is_solid) = (self.materials.get(primitive.material), topology == Topology::Triangles);
        let bare = !is_solid && vertices[0].normal == Vec3::ZERO;
        let is_opaque = |index: &u32| vertices[*index as usize].color.w * own.source.base_color.w >= OPAQUE;
        let has_core =
            own.variant.stage() == Stage::Translucent && indices.chunks(3).any(|corners| corners.iter().all(is_opaque));
        let unwrapped = vertices[0].light_uv != Vec2::ZERO;
        let variant = Variant { skinned, topology, bare, has_core, unwrapped, ..own.variant };
        let occludes = preparation.occludes
            && is_solid
            && variant.stage() == Stage::Opaque
            && !variant.casts_by_material()
            && !skinned;
        let mapped = [0, 1].map(|set| own.source.maps.iter().flatten().any(|map| map.uv_set == set));
        let draft = |vertices: Cow<'a, [Vertex]>, mut indices: Vec<u32>, targets: Cow<'a, [_]>, palette| {
            let densities = if preparation.streams && is_solid { densities(&vertices, &indices) } else { [0.0; 2] };
            let is_simplified = preparation.levels && is_solid && primitive.level.is_none() && !unwrapped;
            let mut ends = vec![(0.0, indices.len() as u32)];
            for Coarser { indices: fewer, error } in
                is_simplified.then(|| assets::coarser(&vertices, &indices, &targets, mapped)).into_iter().flatten()
            {
                indices.extend(fewer);
                ends.push((error, indices.len() as u32));
            }
            let diagonal = primitive.bounds().size().length();
            let walls_in = |own: Range<u32>| {
                walls_of(
                    |own| vertices[own as usize].position,
                    &indices[own.start as usize..own.end as usize],
                    diagonal,
                )
            };
            let walls = ranges(&ends, 0).filter(|_| occludes).map(|own| walls_in(own.1)).collect();
            Draft { vertices, indices, ends, targets, palette, walls, densities, variant }
        };
        if !skinned {
            return vec![match widened {
                Some(own) => draft(own.vertices.into(), own.indices, own.targets.into(), Vec::new()),
                None => draft(
                    (&primitive.vertices).into(),
                    primitive.indices.clone(),
                    (&primitive.targets).into(),
                    Vec::new(),
                ),
            }];
        }
        let piece = |own: palette::Piece| {
            let palette = own.palette.iter().copied().zip(own.reaches()).collect();
            let targets = source.targets.iter().map(|target| target.picked(&own.originals)).collect();
            draft(own.vertices.into(), own.indices, targets, palette)
        };
        palette::split(source).into_iter().map(piece).collect()
    }

    fn add_part(&mut self, gpu: &mut Gpu, geometry: &mut Geometry, primitive: &Primitive, draft: Draft) -> Result<()> {
        let Draft { vertices, indices, ends, targets, palette, walls, densities, variant } = draft;
        let (geometry, bounds) = (geometry.add(gpu, &vertices, &indices, variant.skinned)?, primitive.bounds());
        let level = primitive.level.unwrap_or(Level::sole(&bounds));
        let bounds = self.materials.get(primitive.material).source.growth.map_or(bounds, |own| own.room());
        let part = self.parts.push_mut(Part {
            levels: Levels::new(
                &bounds,
                level,
                geometry.vertices.elements.start,
                ranges(&ends, geometry.indices.elements.start),
            ),
            has_levels: ends.len() > 1 || primitive.level.is_some(),
            is_white: vertices.iter().all(|own| own.color == Vec4::ONE),
            geometry,
            edges: None,
            sketch: None,
            targets: None,
            material: primitive.material,
            variant,
            bounds,
            palette,
            walls,
            densities,
        });
        part.targets = Targets::upload(gpu, &targets, vertices.len())?;
        part.variant.morphed = part.targets.is_some();
        Ok(())
    }

    /// A part's variant in a group, and its material, as some dials leave them.
    pub fn dialled(&self, part: usize, dials: &Dials) -> (Variant, Material) {
        let Part { variant, material, is_white, .. } = self.parts[part];
        let bound = self.materials.get(material);
        let dialled = bound.dialled(material, dials);
        let own = dialled.as_ref().unwrap_or(&bound.source);
        (
            Variant {
                layers: variant.layers.with(Layers::of(own)),
                white: is_white,
                foliage: variant.foliage.filter(|_| dialled.is_none()),
                ..variant
            },
            Material::of(own),
        )
    }

    /// Whether a part is drawn in a group when it is static. A dial can turn it into glass.
    pub fn is_grouped(&self, part: usize, dials: &Dials) -> bool {
        let is_dialled = dials.factors(self.parts[part].material).next().is_some();
        self.parts[part].is_groupable() && (!is_dialled || self.dialled(part, dials).0.stage() == Stage::Opaque)
    }

    /// Where a node shows its mesh, in its own space.
    pub fn places(&self, node: usize) -> &[Affine3A] {
        if self.instances[node].is_empty() { &[Affine3A::IDENTITY] } else { &self.instances[node] }
    }

    /// The matrix of each bone in a part's palette, with the box that it moves.
    pub fn bones<'a>(
        &'a self,
        part: usize,
        skin: usize,
        nodes: &'a [Affine3A],
    ) -> impl Iterator<Item = (Affine3A, Bounds)> + 'a {
        let Skin { joints, inverse_binds, .. } = &self.skins[skin];
        self.parts[part].palette.iter().map(move |&(joint, reach)| (nodes[joints[joint]] * inverse_binds[joint], reach))
    }

    pub fn destroy(self, gpu: &mut Gpu, geometry: &mut Geometry) {
        for part in self.parts {
            geometry.remove(gpu, &part.geometry);
            part.edges.iter().chain(part.sketch.iter().flatten()).for_each(|span| geometry.free(gpu, span));
            part.targets.iter().for_each(|targets| gpu.destroy_texture(targets.texture));
        }
        self.materials.destroy(gpu);
    }
}

/// The error and the indices of each level, which lie one after another from `start` on.
fn ranges(ends: &[(f32, u32)], start: u32) -> impl Iterator<Item = (f32, Range<u32>)> {
    ends.iter()
        .scan(start, move |first, &(error, end)| Some((error, std::mem::replace(first, start + end)..start + end)))
}

/// A shadow is all or nothing, so what lets most light through casts none.
fn blocks_light(material: &assets::Material, variant: Variant) -> bool {
    let is_clear =
        material.transmission * (1.0 - material.metallic) >= 0.5 && material.map(MapKind::Transmission).is_none();
    variant.topology == Topology::Triangles && !variant.blended && !is_clear
}
