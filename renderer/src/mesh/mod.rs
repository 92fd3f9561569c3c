//! Draws models, sorted by shader, material and mesh. What moves is listed anew in each frame; what is static stays in `groups`.

mod blocks;
mod carried;
mod culler;
mod draws;
mod foliage;
mod geometry;
mod groups;
mod illumination;
mod levels;
mod material;
mod model;
mod morph;
mod object;
mod order;
mod packing;
mod palette;
mod personas;
mod pictures;
mod purpose;
mod record;
mod ribbon;
mod styles;
mod traces;
mod variant;

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

pub use carried::Carrier;
pub(crate) use culler::Casting;
use diptych_assets::{Bounds, Model};
use diptych_hal::{Attribute, Frame, Gpu, IndexFormat, PassRecorder, Topology};
pub(crate) use draws::Draw;
use draws::Draws;
pub use foliage::MAX_DEFERRED_MATERIALS;
pub(crate) use geometry::edges;
use geometry::{Geometry, Reader, Span};
use glam::UVec2;
pub use groups::MAX_STATIC_INSTANCES;
pub(crate) use groups::{Drawing, Viewer};
pub(crate) use illumination::Illumination;
pub use levels::Detail;
use levels::Gauge;
pub use material::MAX_ID;
use model::GpuModel;
pub use model::Preparation;
pub use object::MAX_SIMPLE_LIGHTS;
pub use pictures::Streaming;
pub(crate) use purpose::Purpose;
use rayon::prelude::*;
use slotmap::SlotMap;
pub(crate) use variant::Stage;
use variant::Variant;

use crate::carve::Cuts;
use crate::depot::Depot;
use crate::landscape::Landscape;
use crate::memory::Picture;
use crate::rows::Rows;
use crate::shaders::Variants;
use crate::shadow::Shadows;
use crate::{Error, Instance, Result, Scene};

slotmap::new_key_type! {
    /// A model that a [`Renderer`](crate::Renderer) holds.
    pub struct ModelId;
}

type Models = SlotMap<ModelId, GpuModel>;

#[derive(Default)]
pub(crate) struct Meshes {
    models: Models,
    geometry: Geometry,
    pipelines: Variants<Variant>,
    draws: Draws,
    groups: groups::Groups,
    culler: culler::Culler,
    pub landscape: Landscape,
    pub cuts: Cuts,
    styles: styles::Styles,
    personas: personas::Personas,
    traces: traces::Traces,
    foliage: foliage::Foliage,
    /// The frame's, once it is lit.
    lighting: Option<Illumination>,
    /// Of the instances, while the device is being surveyed.
    names: Vec<String>,
    /// Scratch: the draws of one pass, and their transforms.
    chosen: Vec<usize>,
    chosen_rows: Vec<Rows>,
}

impl Meshes {
    pub fn add(&mut self, gpu: &mut Gpu, model: &Model, preparation: &Preparation) -> Result<ModelId> {
        model.validate().map_err(Error::Model)?;
        let id = self.models.insert(GpuModel::default());
        self.models[id].upload(gpu, &mut self.geometry, model, preparation).inspect_err(|_| self.remove(gpu, id))?;
        self.defer_foliage(id);
        Ok(id)
    }

    pub fn remove(&mut self, gpu: &mut Gpu, id: ModelId) {
        self.models.remove(id).into_iter().for_each(|model| model.destroy(gpu, &mut self.geometry));
    }

    /// Lists the draws of a frame.
    pub fn gather(&mut self, gpu: &mut Gpu, depot: &mut Depot, scene: &Scene, size: UVec2) -> Result<()> {
        let (instances, keeps_names) = (scene.instances, gpu.is_surveying());
        self.groups.update(gpu, &self.models, instances)?;
        self.names.clear();
        self.names.extend(instances.iter().filter(|_| keeps_names).map(|instance| instance.name.into()));
        self.draws.gather(&self.models, scene, Gauge::new(scene.camera, size, scene.detail))?;
        self.traces.clear();
        self.personas.gather(gpu, depot, scene)?;
        self.follow_styles(gpu, depot, scene)?;
        let has_plants = self.has(|own| own.planting.is_some());
        self.landscape.update(gpu, scene, self.draws.gauge.for_each_metre, has_plants)?;
        self.draws.ground(&self.landscape);
        self.cuts.gather(
            scene,
            self.draws.list.iter().filter(|own| own.variant.lining).map(|own| (own.instance, own.bounds)),
        );
        Ok(())
    }

    fn follow_styles(&mut self, gpu: &mut Gpu, depot: &mut Depot, scene: &Scene) -> Result<()> {
        if self.styles.update(gpu, depot, scene)? {
            self.pipelines.forget(gpu, |own| own.custom.is_some());
        }
        for draw in self.draws.list.iter_mut().filter(|own| own.variant.is_styled()) {
            let model = &self.models[draw.model];
            self.styles.check(model.materials.get(model.parts[draw.part].material))?;
            draw.bounds = draw.bounds.grown(self.styles.displacement(&draw.variant));
        }
        let mut runs = self.groups.roster.runs.iter().filter(|own| own.variant.is_styled());
        runs.try_for_each(|own| self.styles.check(self.models[own.material.0].materials.get(own.material.1)))
    }

    /// Finds how each draw has moved since a picture.
    pub fn trace(&mut self, instances: &[Instance], earlier: Option<&Picture>) {
        self.traces.gather(&self.models, &self.draws, instances, earlier);
    }

    pub fn scatters(&self) -> bool {
        self.has(Variant::scatters)
    }

    fn has(&self, is: impl Fn(&Variant) -> bool) -> bool {
        self.draws().any(|draw| is(&draw.variant)) || self.groups.roster.runs.iter().any(|own| is(&own.variant))
    }

    pub fn has_leaves(&self) -> bool {
        self.has(|own| own.layers.translucency)
    }

    /// Whether anything needs the terrains' depth.
    pub fn blends_by_depth(&self) -> bool {
        self.landscape.soil.is_some() && self.has(Variant::blends_by_depth)
    }

    /// The attributes that [`outline`](Self::outline) gives a shader.
    pub const OUTLINE: [&[Attribute]; 2] = [geometry::ATTRIBUTES.split_at(5).0, &[Attribute::F32x4; 3]];

    /// Draws a carving instance's triangles with a caller's pipeline, which it chooses by whether they are mirrored.
    pub fn outline(&self, pass: &mut PassRecorder, instance: usize, pipeline: impl Fn(bool) -> diptych_hal::Pipeline) {
        for draw in self.draws().filter(|own| own.instance == instance) {
            let (part, rows) =
                (&self.models[draw.model].parts[draw.part], pass.elements(&self.draws.rows[draw.rows.clone()]));
            pass.pipeline(pipeline(draw.variant.mirrored)).vertices(0, part.geometry.vertices.page).vertices(1, rows);
            pass.indices(part.geometry.indices.page, IndexFormat::U32);
            pass.draw_indexed(part.levels.indices(draw.rank), part.geometry.vertices.elements.start, 0..1);
        }
    }

    /// Brings in the mip levels that the gathered draws need.
    pub fn stream(&mut self, gpu: &mut Gpu, streaming: &Streaming, is_hurried: bool) -> Result<()> {
        for draw in &self.draws.list {
            want_maps(&mut self.models[draw.model], draw.part, &draw.bounds, draw.scale, &self.draws.gauge);
        }
        self.groups.want_maps(&mut self.models, &self.draws.gauge);
        Ok(streaming.update(gpu, &mut self.models, is_hurried)?)
    }

    /// The box around all groups.
    pub fn static_bounds(&self) -> Option<Bounds> {
        self.groups.roster.bounds
    }

    /// The same for those that cast shadows.
    pub fn static_casters(&self) -> Option<Bounds> {
        self.groups.roster.casters
    }

    /// Has [`gather`](Self::gather) list idle debris and particles too, or no longer.
    pub fn rehearse(&mut self, is_rehearsing: bool) {
        self.draws.is_rehearsing = is_rehearsing;
    }

    pub fn draws(&self) -> impl Iterator<Item = &Draw> {
        self.draws.list.iter()
    }

    pub fn any(&self, stage: Stage, wanted: impl Fn(&Bounds) -> bool) -> bool {
        self.draws().any(|draw| draw.variant.stage() == stage && wanted(&draw.bounds))
    }

    /// The boxes of the draws that can be seen through.
    pub fn see_through(&self) -> impl Iterator<Item = &Bounds> {
        self.draws().filter(|draw| draw.variant.stage() != Stage::Opaque).map(|draw| &draw.bounds)
    }

    pub fn cancels_exposure(&self) -> bool {
        self.has(|own| own.cancels)
    }

    /// Makes what the wanted draws lack for a purpose. `wanted` also says which shadows each takes.
    pub fn prepare(
        &mut self,
        gpu: &mut Gpu,
        purpose: Purpose,
        wanted: impl Fn(&Draw) -> Option<Shadows>,
    ) -> Result<()> {
        let (mut last, mut lacking) = (None, BTreeSet::new());
        for draw in self.draws.list.iter_mut().filter(|draw| draw.serves(purpose)) {
            let Some(shadows) = wanted(draw) else { continue };
            let pipeline = match last {
                Some((key, pipeline)) if key == (draw.variant, shadows) => pipeline,
                _ => {
                    let own = draw.variant.serving(purpose, shadows);
                    self.pipelines.require(own, || own.compile(gpu, &self.styles))?
                }
            };
            (draw.pipelines[purpose as usize], last) = (pipeline, Some(((draw.variant, shadows), pipeline)));
            let part = &self.models[draw.model].parts[draw.part];
            let lacks = if purpose.is_sketchy() {
                part.sketch.is_none() && !draw.variant.is_shaped_by_shader()
            } else {
                purpose == Purpose::Edges && part.edges.is_none()
            };
            if lacks && draw.variant.topology == Topology::Triangles && !gpu.is_dry() {
                lacking.insert((draw.model, draw.part));
            }
        }
        self.derive_indices(gpu, purpose, lacking)
    }

    /// The same for the groups. `is_culled` is whether they are drawn for a [`Viewer`].
    pub fn prepare_groups(&mut self, gpu: &mut Gpu, purpose: Purpose, shadows: Shadows, is_culled: bool) -> Result<()> {
        let listed = is_culled && self.culls_on_device(gpu);
        self.groups.prepare(
            gpu,
            (&mut self.pipelines, &self.styles),
            (purpose, shadows, self.lighting.as_ref()),
            listed,
        )?;
        if purpose != Purpose::Edges || gpu.is_dry() {
            return Ok(());
        }
        let lacking = self.groups.parts().filter(|&(model, part)| self.models[model].parts[part].edges.is_none());
        self.derive_indices(gpu, purpose, lacking.collect())
    }

    /// Gives parts their edges or their sketches.
    fn derive_indices(&mut self, gpu: &mut Gpu, purpose: Purpose, parts: BTreeSet<(ModelId, usize)>) -> Result<()> {
        let (mut reader, mut sources) = (Reader::default(), Vec::new());
        for &(model, part) in &parts {
            let model::Part { geometry, variant, levels, .. } = &self.models[model].parts[part];
            let finest = Span { page: geometry.indices.page, elements: levels.indices(1) };
            sources.push((
                reader.positions(gpu, geometry, variant.skinned)?,
                reader.indices(gpu, &finest)?,
                variant.unwrapped,
            ));
        }
        let derive = |(positions, indices, is_unwrapped): &(Vec<_>, Vec<_>, bool)| match purpose {
            Purpose::Edges => edges(indices),
            // Fewer triangles would reach across the charts of the light map.
            _ if *is_unwrapped => indices.clone(),
            _ => diptych_assets::sketch(positions, indices),
        };
        for ((model, part), indices) in parts.into_iter().zip(sources.par_iter().map(derive).collect::<Vec<_>>()) {
            let span = (!indices.is_empty()).then(|| self.geometry.add_indices(gpu, &indices)).transpose()?;
            let part = &mut self.models[model].parts[part];
            if purpose == Purpose::Edges { part.edges = span } else { part.sketch = Some(span) }
        }
        Ok(())
    }

    /// See [`Draws::light`].
    pub fn light(&mut self, instances: &[Instance], lighting: Illumination, is_sketched: bool) {
        self.draws.light(instances, &lighting, is_sketched);
        self.personas.light(instances, &lighting);
        self.lighting = Some(lighting);
    }

    /// A number that stays the same while the groups and the wanted draws stay as they are, in whatever order.
    pub fn fingerprint(&self, wanted: impl Fn(&Draw) -> bool) -> u64 {
        let Draws { list, rows, morphs, cargoes, .. } = &self.draws;
        list.iter().filter(|draw| wanted(draw)).fold(self.groups.revision, |sum, draw| {
            let (mut hasher, morph) = (DefaultHasher::new(), draw.morph.map(|index| morphs.bytes(index)));
            (draw.model, draw.part, draw.rank, bytemuck::cast_slice::<_, u8>(&rows[draw.rows.clone()]), morph)
                .hash(&mut hasher);
            draw.cargo.map(|[own, _]| cargoes[own].revision).hash(&mut hasher);
            sum.wrapping_add(hasher.finish())
        })
    }

    /// Sends the gathered draws' uniforms.
    pub fn upload(&mut self, frame: &mut Frame) {
        self.draws.send(frame);
        self.personas.send(frame);
        self.traces.send(frame);
        self.landscape.send(frame);
    }

    /// Culls on the device what [`cull`](Self::cull) left to it.
    pub fn dispatch(&mut self, frame: &mut Frame) {
        self.groups.dispatch(frame);
    }

    pub fn draw_groups(&mut self, pass: &mut PassRecorder, drawing: &Drawing) {
        let Self { models, names, lighting, landscape, cuts, styles, .. } = self;
        let (gauge, is_indirect) = (self.draws.gauge, self.culler.is_indirect);
        self.groups.draw(
            pass,
            drawing,
            &groups::Setting {
                models,
                gauge,
                lighting: lighting.as_ref(),
                names,
                is_indirect,
                landscape,
                cuts,
                styles,
            },
        );
    }

    pub fn destroy(mut self, gpu: &mut Gpu) {
        self.models.into_iter().for_each(|(_, model)| model.destroy(gpu, &mut self.geometry));
        self.groups.destroy(gpu);
        self.foliage.destroy(gpu);
        self.landscape.destroy(gpu);
        self.pipelines.destroy(gpu);
    }
}

fn want_maps(model: &mut GpuModel, part: usize, bounds: &Bounds, scale: f32, gauge: &Gauge) {
    // A scale is known to within √2, and a pixel in a corner spans less than one in the middle.
    let (part, pixel) = (&model.parts[part], gauge.pixel(bounds.distance(gauge.eye), 2.0 * scale));
    model.materials.want(part.material, part.densities.map(|own| own * pixel));
}

fn changed<T: Copy + PartialEq>(last: &mut Option<T>, value: T) -> bool {
    last.replace(value) != Some(value)
}
