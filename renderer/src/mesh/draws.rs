//! The list of what one frame draws.

use std::ops::Range;

use diptych_assets::{Bounds, Shading};
use diptych_hal::{BufferSlice, Frame, Pipeline, Texture};
use glam::Affine3A;

use super::blocks::Blocks;
use super::carried::{Cargo, Carriage, Carried};
use super::levels::{Gauge, scale_of};
use super::material::Material;
use super::model::{GpuModel, Showing};
use super::morph::Morph;
use super::object::Object;
use super::order::Order;
use super::palette::PALETTE_SIZE;
use super::variant::{Layers, Stage, Variant};
use super::{Illumination, ModelId, Models, Purpose};
use crate::baked::Probing;
use crate::landscape::{Landscape, Tile, Tiler};
use crate::rows::{Rows, is_uneven, rows_of};
use crate::{Carrier, Carving, Error, Instance, Result, Role, Scene};

/// A part at a place.
pub struct Draw {
    /// Around all of it, and around what shadows and lamps are fitted to. They differ for what a simulation scatters.
    pub bounds: Bounds,
    pub core: Bounds,
    pub casts_shadow: bool,
    pub(super) is_seen: bool,
    pub role: Role,
    /// The instance that its own is part of.
    pub owner: usize,
    pub(super) instance: usize,
    pub(super) model: ModelId,
    pub(super) part: usize,
    pub(super) node: usize,
    pub(super) skin: Option<usize>,
    is_character: bool,
    /// Among the part's levels, and the scale that that goes by.
    pub(super) rank: u32,
    pub(super) scale: f32,
    pub(super) variant: Variant,
    /// In [`Draws::rows`]: its transform, or its bones.
    pub(super) rows: Range<usize>,
    pub(super) pipelines: [Pipeline; Purpose::COUNT],
    pub(super) bones: Option<BufferSlice>,
    /// In [`Draws::morphs`].
    pub(super) morph: Option<usize>,
    /// In [`Draws::materials`], if dials change its material.
    pub(super) material: Option<usize>,
    /// In [`Draws::objects`], if any shader of its reads one.
    pub(super) object: Option<usize>,
    /// In [`Draws::probings`], if it takes a bake's probes.
    pub(super) probing: Option<usize>,
    /// In [`Draws::cargoes`], and in [`Draws::carried`].
    pub(super) cargo: Option<[usize; 2]>,
    pub(super) wetness: Option<Texture>,
    /// Among the frame's terrains: the one that it is, or blends into.
    pub(super) ground: Option<usize>,
    /// Among draws of one shader, the least is first.
    pub(super) precedence: u32,
    /// Its variant's place among those of the frame, which is far quicker to compare.
    pub(super) shader: usize,
}

impl Draw {
    pub fn stage(&self) -> Stage {
        self.variant.stage()
    }

    /// Whether a simulation places its vertices.
    pub fn is_carried(&self) -> bool {
        self.cargo.is_some()
    }

    pub(super) fn serves(&self, purpose: Purpose) -> bool {
        self.variant.serves(purpose) && (self.is_seen || matches!(purpose, Purpose::Shadow | Purpose::Silhouette))
    }

    pub fn shows_when_hidden(&self) -> bool {
        self.is_character && !self.is_carried()
    }

    pub fn is_terrain(&self) -> bool {
        self.variant.terrain
    }
}

#[derive(Default)]
pub struct Draws {
    pub list: Vec<Draw>,
    pub rows: Vec<Rows>,
    pub morphs: Blocks<Morph>,
    pub materials: Blocks<Material>,
    pub objects: Blocks<Object>,
    pub probings: Blocks<Probing>,
    /// Whether what a simulation carries is listed even while there is none of it.
    pub is_rehearsing: bool,
    pub cargoes: Vec<Cargo>,
    pub carried: Blocks<Carried>,
    pub gauge: Gauge,
    order: Order,
}

/// Of a static model that has parts which are not grouped.
const MOST_LOOSE_COPIES: usize = 100_000;

pub const NODES: &str = "does not have one finite transform for each node of its model";

pub fn refuse(problem: &str) -> Error {
    Error::Model(format!("an instance {problem}"))
}

pub fn model_of<'a>(models: &'a Models, instance: &Instance) -> Result<&'a GpuModel> {
    let model = models.get(instance.model).ok_or_else(|| refuse("names a model that was removed"))?;
    (instance.nodes.len() == model.instances.len()).then_some(model).ok_or_else(|| refuse(NODES))
}

impl Draws {
    /// Lists and sorts the draws, but for those of groups.
    pub fn gather(&mut self, models: &Models, scene: &Scene, gauge: Gauge) -> Result<()> {
        let (&Scene { instances, lag, .. }, mut terrains) = (scene, 0..);
        self.gauge = gauge;
        self.cargoes.clear();
        self.carried.clear();
        self.list.clear();
        self.rows.clear();
        self.morphs.clear();
        self.materials.clear();
        for (index, instance) in instances.iter().enumerate() {
            let model = model_of(models, instance)?;
            if instance.places.is_none() && !instance.nodes.iter().all(Affine3A::is_finite) {
                return Err(refuse(NODES));
            }
            if instance.carrier.is_some() && !model.skins.is_empty() {
                return Err(refuse("that a simulation carries must have no skin"));
            }
            if matches!(instance.carving, Carving::Cuts(_))
                && (instance.carrier.is_some() || instance.places.is_some() || model.has_loose_parts)
            {
                return Err(refuse("that carves must be opaque and rigid, and neither static nor carried"));
            }
            if let Some(Carrier::Terrain(terrain)) = instance.carrier {
                let showing =
                    model.showings.first().ok_or_else(|| refuse("of a terrain must show `Terrain::model`"))?;
                let ground = terrains.next();
                Tiler::new(terrain, scene)
                    .visit(&mut |tile| self.add_tile(model, showing, (index, instance), ground, tile));
                continue;
            }
            let cargo = instance.carrier.and_then(|own| own.cargo(lag)).map(|own| {
                let indices = [self.cargoes.len(), self.carried.add(own.block)];
                self.cargoes.push(own);
                indices
            });
            let mut add = |showing, outer| self.add(model, showing, (index, instance), outer, cargo);
            match instance.places {
                None => model.showings.iter().for_each(|own| add(own, None)),
                Some(places) if model.has_loose_parts || !instance.dials.0.is_empty() => {
                    for showing in model.showings.iter().filter(|own| !model.is_grouped(own.part, instance.dials)) {
                        if places.end() > MOST_LOOSE_COPIES {
                            return Err(refuse(&format!(
                                "has over {MOST_LOOSE_COPIES} copies of a part that is not opaque and rigid"
                            )));
                        }
                        places.iter().for_each(|(_, own)| add(showing, Some(own)));
                    }
                }
                Some(_) => {}
            }
        }
        self.order.sort(&mut self.list, models, gauge.eye);
        Ok(())
    }

    fn add_tile(
        &mut self,
        model: &GpuModel,
        showing: &Showing,
        instance: (usize, &Instance),
        ground: Option<usize>,
        tile: Tile,
    ) {
        let first = self.list.len();
        self.add(model, showing, instance, None, None);
        for draw in &mut self.list[first..] {
            (draw.bounds, draw.core, draw.ground) = (tile.bounds, tile.bounds, ground);
            draw.variant =
                Variant { terrain: true, masked: tile.has_holes, white: true, traced: false, ..draw.variant };
            self.rows[draw.rows.start][0] = tile.instance;
        }
    }

    /// Tells draws of the frame's terrains.
    pub fn ground(&mut self, landscape: &Landscape) {
        for draw in self.list.iter_mut().filter(|own| own.variant.is_grounded()) {
            (draw.variant.soil, draw.ground) = (landscape.soil, draw.ground.or_else(|| landscape.under(&draw.core)));
        }
    }

    /// Lists what one showing draws, with all of its model moved by `outer`.
    fn add(
        &mut self,
        model: &GpuModel,
        showing: &Showing,
        (index, instance): (usize, &Instance),
        outer: Option<&Affine3A>,
        cargo: Option<[usize; 2]>,
    ) {
        let (part, node) = (&model.parts[showing.part], instance.nodes[showing.node]);
        let moved = |own: Affine3A| outer.map_or(own, |outer| *outer * own);
        for &own in model.places(showing.node) {
            let matrix = moved(if model.instances[showing.node].is_empty() { node } else { node * own });
            // All parts of a skin go by its first joint, and so switch together.
            let whole = showing.skin.map_or(matrix, |own| {
                moved(instance.nodes[model.skins[own].joints[0]] * model.skins[own].inverse_binds[0])
            });
            let scale = scale_of(&whole.matrix3);
            let rank = match part.has_levels {
                false => 1,
                true if cargo.is_some() => part.levels.rank(0.0, scale, &Gauge::default()),
                true => part.levels.rank(part.levels.distance(&whole, &self.gauge), scale, &self.gauge),
            };
            if !part.levels.shows(rank) {
                continue;
            }
            let weighted = part.targets.as_ref().map(|targets| {
                targets.weighted(part.geometry.vertices.elements.start, instance.dials.weights(showing.node))
            });
            let (mut mirrored, mut uneven, mut layers, first) = (false, false, part.variant.layers, self.rows.len());
            let mut place = |(matrix, reach): (Affine3A, Bounds)| {
                mirrored = matrix.matrix3.determinant() < 0.0;
                uneven = showing.skin.is_none() && is_uneven(matrix.matrix3);
                self.rows.push(rows_of(&matrix));
                weighted.as_ref().map_or(reach, |(_, moved)| reach.shifted_by(moved)).transformed(&matrix)
            };
            let bounds = match showing.skin {
                Some(skin) => {
                    model.bones(showing.part, skin, instance.nodes).map(|own| place((moved(own.0), own.1))).collect()
                }
                None => place((matrix, part.bounds)),
            };
            let Some([core, bounds]) =
                instance.carrier.filter(|_| !self.is_rehearsing).map_or(Some([bounds; 2]), |own| own.boxes(bounds))
            else {
                continue;
            };
            let carriage = cargo.map(|[own, _]| self.cargoes[own].carriage);
            uneven |= carriage == Some(Carriage::Debris);
            let material = model.materials.get(part.material).dialled(part.material, instance.dials).map(|own| {
                layers = layers.with(Layers::of(&own));
                self.materials.add(Material::of(&own))
            });
            let wetness = instance.wetness.filter(|_| part.variant.shading == Shading::Cloth).map(|own| own.map().0);
            let (filled, wet) = (instance.fill.is_some(), wetness.is_some());
            let lining = matches!(instance.carving, Carving::Cuts(_));
            let (rigged, traced) = (instance.character.is_some_and(|own| own.light.is_some()), cargo.is_none());
            let shading = if lining || rigged { Shading::Physical } else { part.variant.shading };
            let foliage = part.variant.foliage.filter(|_| material.is_none() && instance.character.is_none());
            let variant = Variant {
                mirrored,
                uneven,
                layers,
                filled,
                wet,
                carriage,
                lining,
                shading,
                rigged,
                traced,
                foliage,
                ..part.variant
            };
            let skin = instance.character.and_then(|own| own.skin).filter(|own| own.1.has(part.material));
            self.list.push(Draw {
                role: if showing.is_prop { instance.role.max(Role::Prop) } else { instance.role },
                owner: instance.holder.unwrap_or(index),
                object: None,
                probing: None,
                wetness,
                bounds,
                core,
                cargo,
                casts_shadow: instance.casts_shadow && showing.casts_shadow && !lining,
                is_seen: showing.is_seen,
                ground: None,
                instance: index,
                model: instance.model,
                part: showing.part,
                rank,
                scale,
                variant: skin.map_or(variant, |own| variant.as_skin(own.0)),
                node: showing.node,
                skin: showing.skin,
                is_character: instance.is_character,
                rows: first..self.rows.len(),
                pipelines: Default::default(),
                bones: None,
                morph: weighted.map(|(morph, _)| self.morphs.add(morph)),
                material,
                precedence: 0,
                shader: 0,
            });
        }
    }

    /// Gives draws the frame's light, and their own lamps and probes to those that need them. In a sketch, all need lamps.
    pub fn light(&mut self, instances: &[Instance], lighting: &Illumination, is_sketched: bool) {
        self.objects.clear();
        self.list.iter_mut().for_each(|draw| draw.variant = draw.variant.under(lighting));
        for draw in self.list.iter_mut().filter(|draw| is_sketched || draw.variant.is_simple() || draw.variant.filled) {
            draw.object = Some(self.objects.add(Object::of(Some(&instances[draw.instance]), &draw.core, lighting)));
        }
        self.probings.clear();
        for draw in self.list.iter_mut().filter(|draw| draw.variant.is_probed()) {
            draw.probing =
                lighting.probing(instances[draw.instance].ambient, &draw.core).map(|own| self.probings.add(own));
        }
    }

    /// Sends each block once, for all passes.
    pub fn send(&mut self, frame: &mut Frame) {
        for draw in self.list.iter_mut().filter(|draw| draw.variant.skinned) {
            draw.bones =
                Some(frame.partial_uniforms(&self.rows[draw.rows.clone()], size_of::<[Rows; PALETTE_SIZE]>() as u32));
        }
        self.morphs.send(frame);
        self.materials.send(frame);
        self.objects.send(frame);
        self.probings.send(frame);
        self.carried.send(frame);
    }
}
