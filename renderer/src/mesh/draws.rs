//! The list of what one frame draws.

use std::ops::Range;

use diptych_assets::{Bounds, Shading};
use diptych_hal::{BufferSlice, Frame, Pipeline, Texture};
use glam::{Affine3A, Mat3A, Mat4, Vec3, Vec4};

use super::carried::{Cargo, Carriage, Carried};
use super::material::Material;
use super::model::GpuModel;
use super::morph::Morph;
use super::object::Object;
use super::palette::PALETTE_SIZE;
use super::variant::{Layers, Stage, Variant};
use super::{ModelId, Models, Purpose};
use crate::light::Lighting;
use crate::{Error, Instance, Result, Role};

/// The top three rows of a transform.
pub type Rows = [Vec4; 3];

/// A part at a place.
pub struct Draw {
    /// Around all of it, and around what shadows and lamps are fitted to. They differ for what a simulation scatters.
    pub bounds: Bounds,
    pub core: Bounds,
    pub casts_shadow: bool,
    pub role: Role,
    /// The instance that its own is part of.
    pub owner: usize,
    pub(super) instance: usize,
    pub(super) model: ModelId,
    pub(super) part: usize,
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
    /// In [`Draws::cargoes`], and in [`Draws::carried`].
    pub(super) cargo: Option<[usize; 2]>,
    pub(super) wetness: Option<Texture>,
    /// Among draws of one shader, the least is first.
    precedence: u32,
}

/// Uniform blocks of one frame, and where each is once it has been sent.
pub struct Blocks<T> {
    values: Vec<T>,
    pub sent: Vec<BufferSlice>,
}

impl<T> Default for Blocks<T> {
    fn default() -> Self {
        Self { values: Vec::new(), sent: Vec::new() }
    }
}

impl<T: bytemuck::Pod> Blocks<T> {
    /// A block that is like the last is that block, so that their draws can be one.
    fn add(&mut self, value: T) -> usize {
        if self.values.last().is_none_or(|last| bytemuck::bytes_of(last) != bytemuck::bytes_of(&value)) {
            self.values.push(value);
        }
        self.values.len() - 1
    }

    pub fn bytes(&self, index: usize) -> &[u8] {
        bytemuck::bytes_of(&self.values[index])
    }

    fn send(&mut self, frame: &mut Frame) {
        self.sent.clear();
        self.sent.extend(self.values.iter().map(|value| frame.uniforms(value)));
    }
}

#[derive(Default)]
pub struct Draws {
    pub list: Vec<Draw>,
    pub rows: Vec<Rows>,
    pub morphs: Blocks<Morph>,
    pub materials: Blocks<Material>,
    pub objects: Blocks<Object>,
    /// Whether what a simulation carries is listed even while there is none of it.
    pub is_rehearsing: bool,
    pub cargoes: Vec<Cargo>,
    pub carried: Blocks<Carried>,
}

impl Draws {
    /// Lists and sorts the draws. What can be seen through goes last, farthest from the eye first.
    pub fn gather(&mut self, models: &Models, instances: &[Instance], eye: Vec3, lag: f32) -> Result<()> {
        self.cargoes.clear();
        self.carried.values.clear();
        self.list.clear();
        self.rows.clear();
        self.morphs.values.clear();
        self.materials.values.clear();
        for (index, instance) in instances.iter().enumerate() {
            let refuse = |problem: &str| Error::Model(format!("an instance {problem}"));
            let model = models.get(instance.model).ok_or_else(|| refuse("names a model that was removed"))?;
            if instance.nodes.len() != model.node_count || !instance.nodes.iter().all(Affine3A::is_finite) {
                return Err(refuse("does not have one finite transform for each node of its model"));
            }
            if instance.carrier.is_some() && !model.skins.is_empty() {
                return Err(refuse("that a simulation carries must have no skin"));
            }
            let cargo = instance.carrier.map(|own| own.cargo(lag)).map(|own| {
                let indices = [self.cargoes.len(), self.carried.add(own.block)];
                self.cargoes.push(own);
                indices
            });
            self.add(model, instance, index, cargo);
        }
        let material = |draw: &Draw| (draw.variant, draw.model, models[draw.model].parts[draw.part].material);
        self.list.sort_unstable_by_key(|draw| {
            let stage = draw.variant.stage();
            let distance = if stage == Stage::Opaque { 0.0 } else { draw.core.center().distance_squared(eye) };
            (stage, std::cmp::Reverse(distance.to_bits()), material(draw), draw.part, draw.rows.start)
        });
        // Near materials go first, so that the depth test spares what they hide. A floor or a wall is near at one end
        // only, so a thing counts as near if all of it is.
        let opaque = self.list.partition_point(|draw| draw.variant.stage() == Stage::Opaque);
        for group in self.list[..opaque].chunk_by_mut(|a, b| material(a) == material(b)) {
            let far_side = |draw: &Draw| draw.core.center().distance(eye) + draw.core.size().length() / 2.0;
            let mean = group.iter().map(far_side).sum::<f32>() / group.len() as f32;
            group.iter_mut().for_each(|draw| draw.precedence = mean.to_bits());
        }
        // The simple model's pixels cost more than a change of shader does, so there each part goes by its own distance.
        for group in self.list[..opaque].chunk_by_mut(|a, b| (a.model, a.part) == (b.model, b.part)) {
            let distance = |draw: &Draw| draw.core.center().distance(eye) + draw.core.size().length() / 4.0;
            let mean = group.iter().map(distance).sum::<f32>() / group.len() as f32;
            group.iter_mut().filter(|draw| draw.variant.is_simple()).for_each(|draw| draw.precedence = mean.to_bits());
        }
        let shader = |draw: &Draw| Some(draw.variant).filter(|own| !own.is_simple());
        self.list[..opaque].sort_by_key(|draw| (shader(draw), draw.role != Role::Fighter, draw.precedence));
        Ok(())
    }

    fn add(&mut self, model: &GpuModel, instance: &Instance, index: usize, cargo: Option<[usize; 2]>) {
        for showing in &model.showings {
            let (part, first) = (&model.parts[showing.part], self.rows.len());
            let weighted = part.targets.as_ref().map(|targets| {
                targets.weighted(part.geometry.vertices.elements.start, instance.dials.weights(showing.node))
            });
            let (mut mirrored, mut uneven, mut layers) = (false, false, part.variant.layers);
            let mut place = |(matrix, reach): (Affine3A, Bounds)| {
                mirrored = matrix.matrix3.determinant() < 0.0;
                uneven = showing.skin.is_none() && is_uneven(matrix.matrix3);
                self.rows.push([0, 1, 2].map(|row| Mat4::from(matrix).row(row)));
                weighted.as_ref().map_or(reach, |(_, moved)| reach.shifted_by(moved)).transformed(&matrix)
            };
            let node = instance.nodes[showing.node];
            let bounds = match showing.skin {
                Some(skin) => model.bones(showing.part, skin, instance.nodes).map(place).collect(),
                None => place((showing.instance.map_or(node, |own| node * own), part.bounds)),
            };
            let Some([core, bounds]) =
                instance.carrier.filter(|_| !self.is_rehearsing).map_or(Some([bounds; 2]), |own| own.boxes(bounds))
            else {
                continue;
            };
            let carriage = cargo.map(|[own, _]| self.cargoes[own].carriage);
            uneven |= carriage == Some(Carriage::Debris);
            let mut factors = instance.dials.factors(part.material).peekable();
            let material = factors.peek().is_some().then(|| {
                let mut material = model.materials.get(part.material).source.clone();
                factors.for_each(|(factor, value)| material.set(factor, value));
                layers = layers.with(Layers::of(&material));
                self.materials.add(Material::of(&material))
            });
            let wetness = instance.wetness.filter(|_| part.variant.shading == Shading::Cloth).map(|own| own.map().0);
            let (filled, wet) = (instance.fill.is_some(), wetness.is_some());
            self.list.push(Draw {
                role: if showing.is_prop { instance.role.max(Role::Prop) } else { instance.role },
                owner: instance.holder.unwrap_or(index),
                object: None,
                wetness,
                bounds,
                core,
                cargo,
                casts_shadow: instance.casts_shadow && showing.casts_shadow,
                instance: index,
                model: instance.model,
                part: showing.part,
                variant: Variant { mirrored, uneven, layers, filled, wet, carriage, ..part.variant },
                rows: first..self.rows.len(),
                pipelines: Default::default(),
                bones: None,
                morph: weighted.map(|(morph, _)| self.morphs.add(morph)),
                material,
                precedence: 0,
            });
        }
    }

    /// Gives draws the haze, and their own lamps to those that need them. In a sketch, all do.
    pub fn light(&mut self, instances: &[Instance], lighting: &Lighting, is_sketched: bool) {
        self.objects.values.clear();
        self.list.iter_mut().for_each(|draw| draw.variant.hazy = lighting.is_hazy());
        for draw in self.list.iter_mut().filter(|draw| is_sketched || draw.variant.is_simple() || draw.variant.filled) {
            draw.object = Some(self.objects.add(Object::of(&instances[draw.instance], &draw.core, lighting)));
        }
    }

    /// Sends each block once, for all passes.
    pub fn send(&mut self, frame: &mut Frame) {
        for draw in self.list.iter_mut().filter(|draw| draw.variant.skinned) {
            let mut palette = [Rows::default(); PALETTE_SIZE];
            palette[..draw.rows.len()].copy_from_slice(&self.rows[draw.rows.clone()]);
            draw.bones = Some(frame.uniforms(&palette));
        }
        self.morphs.send(frame);
        self.materials.send(frame);
        self.objects.send(frame);
        self.carried.send(frame);
    }
}

fn is_uneven(matrix: Mat3A) -> bool {
    let squares = matrix.transpose() * matrix;
    !squares.abs_diff_eq(Mat3A::IDENTITY * squares.x_axis.x, 0.01 * squares.x_axis.x)
}
