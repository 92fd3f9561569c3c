//! A model on the device.

use diptych_assets::{self as assets, Bounds, MapKind, Model, MorphTarget, Primitive, Skin};
use diptych_hal::{Gpu, Result, Topology};
use glam::{Affine3A, Vec3};

use super::geometry::{Geometry, Placed, Span};
use super::material::Materials;
use super::morph::Targets;
use super::palette;
use super::ribbon::ribbons;
use super::variant::{Stage, Variant};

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
}

/// One appearance of a part in the model.
pub struct Showing {
    pub part: usize,
    pub node: usize,
    /// Its place in that node, if not at the origin.
    pub instance: Option<Affine3A>,
    pub skin: Option<usize>,
    pub casts_shadow: bool,
    pub is_prop: bool,
}

#[derive(Default)]
pub struct GpuModel {
    pub parts: Vec<Part>,
    pub showings: Vec<Showing>,
    pub materials: Materials,
    pub skins: Vec<Skin>,
    pub node_count: usize,
}

impl GpuModel {
    /// Fills `self` step by step, so that a failure leaves nothing that `destroy` would miss.
    pub fn upload(&mut self, gpu: &mut Gpu, geometry: &mut Geometry, model: &Model, texture_size: u32) -> Result<()> {
        (self.skins, self.node_count) = (model.skins.clone(), model.nodes.len());
        self.materials.upload(gpu, model, texture_size)?;
        let props =
            model.with_descendants(model.nodes.iter().map(|node| node.tags.iter().any(|tag| tag == "prop")).collect());
        let mut uploaded = std::collections::HashMap::new();
        for (index, node) in model.nodes.iter().enumerate() {
            let Some(mesh) = node.mesh.filter(|_| !node.hidden) else { continue };
            let parts = match uploaded.get(&(mesh, node.skin.is_some())) {
                Some(parts) => std::ops::Range::clone(parts),
                None => {
                    let first = self.parts.len();
                    for primitive in model.meshes[mesh].primitives.iter().filter(|part| !part.indices.is_empty()) {
                        self.add_parts(gpu, geometry, primitive, node.skin.is_some() && primitive.is_skinned())?;
                    }
                    first..self.parts.len()
                }
            };
            uploaded.insert((mesh, node.skin.is_some()), parts.clone());
            for part in parts {
                let Part { variant, material, .. } = self.parts[part];
                let skin = node.skin.filter(|_| variant.skinned);
                let casts_shadow = !node.shadowless && blocks_light(&model.materials[material], variant);
                let instances = node.places().iter().map(|&place| (!node.instances.is_empty()).then_some(place));
                self.showings.extend(instances.map(|instance| Showing {
                    part,
                    node: index,
                    instance,
                    skin,
                    casts_shadow,
                    is_prop: props[index],
                }));
            }
        }
        Ok(())
    }

    fn add_parts(
        &mut self,
        gpu: &mut Gpu,
        geometry: &mut Geometry,
        primitive: &Primitive,
        skinned: bool,
    ) -> Result<()> {
        let topology = match primitive.topology {
            assets::Topology::Triangles => Topology::Triangles,
            assets::Topology::Lines => Topology::Lines,
            assets::Topology::Points => Topology::Points,
        };
        let widened = (topology == Topology::Lines).then(|| ribbons(primitive));
        let primitive @ Primitive { vertices, indices, material, targets, .. } = widened.as_ref().unwrap_or(primitive);
        let bare = topology != Topology::Triangles && vertices[0].normal == Vec3::ZERO;
        let own = self.materials.get(*material);
        let is_opaque = |index: &u32| vertices[*index as usize].color.w * own.source.base_color.w >= OPAQUE;
        let has_core =
            own.variant.stage() == Stage::Translucent && indices.chunks(3).any(|corners| corners.iter().all(is_opaque));
        let variant = Variant { skinned, topology, bare, has_core, ..own.variant };
        let bounds = primitive.bounds();
        let mut add = |gpu: &mut Gpu, geometry: Placed, palette, targets: &[MorphTarget]| {
            let uploaded = Targets::upload(gpu, targets, geometry.vertices.elements.len());
            let part = Part {
                geometry,
                edges: None,
                sketch: None,
                targets: None,
                material: *material,
                variant,
                bounds,
                palette,
            };
            let part = self.parts.push_mut(part);
            part.targets = uploaded?;
            part.variant.morphed = part.targets.is_some();
            Ok(())
        };
        if !skinned {
            let placed = geometry.add(gpu, vertices, indices, false)?;
            return add(gpu, placed, Vec::new(), targets);
        }
        palette::split(primitive).into_iter().try_for_each(|piece| {
            let palette = piece.palette.iter().copied().zip(piece.reaches()).collect();
            let targets: Vec<_> = targets.iter().map(|target| target.picked(&piece.originals)).collect();
            let placed = geometry.add(gpu, &piece.vertices, &piece.indices, true)?;
            add(gpu, placed, palette, &targets)
        })
    }

    /// The matrix of each bone in a part's palette, with the box that it moves.
    pub fn bones<'a>(
        &'a self,
        part: usize,
        skin: usize,
        nodes: &'a [Affine3A],
    ) -> impl Iterator<Item = (Affine3A, Bounds)> + 'a {
        let Skin { joints, inverse_binds } = &self.skins[skin];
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

/// A shadow is all or nothing, so what lets most light through casts none.
fn blocks_light(material: &assets::Material, variant: Variant) -> bool {
    let is_clear =
        material.transmission * (1.0 - material.metallic) >= 0.5 && material.map(MapKind::Transmission).is_none();
    variant.topology == Topology::Triangles && !variant.blended && !is_clear
}
