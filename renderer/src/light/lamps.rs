//! A frame's point and spot lights, where the uniforms cannot hold them or what they do.

use diptych_assets::{Light, LightKind, Scratch};
use diptych_hal::{BufferSlice, Frame, Gpu, Pipeline, Result, Texture};
use glam::IVec2;

use super::bulbs::{Bulbs, has_bulb};
use super::functions::{Projector, SlideAtlas};
use super::regime::Source;
use super::table::LampTable;
use super::tiles::Tiles;
use super::volumes::Volumes;
use super::{LightMethod, Regime};
use crate::Scene;
use crate::shadow::LampShadows;

pub(crate) struct LampPlan {
    /// All that shine, in sight or not. Empty if the uniforms hold them.
    pub lights: Scratch<Light>,
    pub regime: Regime,
    pub first_tile: IVec2,
    pub pre_exposure: f32,
    pub projector: Projector,
}

impl LampPlan {
    /// `sun` is the live one.
    pub fn new(scene: &Scene, sun: Option<&Light>, pre_exposure: f32) -> Self {
        let is_lamp = |own: &&Light| own.kind != LightKind::Directional && own.intensity > 0.0;
        let mut lights: Scratch<_> = scene.live_lights().filter(is_lamp).copied().collect();
        let has_shadows = lights.iter().any(|own| own.shadow_size.is_some());
        let has_functions = lights.iter().any(|own| own.projection.is_some());
        let is_plain = !has_shadows && !has_functions && lights.iter().all(|own| own.min_roughness == 0.0);
        let source = match scene.lighting.method_for(scene.live_lights().count()) {
            _ if lights.is_empty() => Source::Listed,
            LightMethod::Loop if is_plain && scene.lighting.method.is_none() => Source::Listed,
            LightMethod::Loop => Source::Table,
            LightMethod::Tiles => Source::Tiles,
            LightMethod::Prepass if lights.iter().any(|own| own.treats_all_as_standard) => Source::Mixed,
            LightMethod::Prepass => Source::Buffers,
        };
        lights.retain(|_| source != Source::Listed);
        let function = sun.zip(scene.sun.and_then(|own| own.function.as_ref()));
        Self {
            lights,
            regime: Regime { source, has_shadows, has_functions, ..Regime::default() },
            first_tile: Tiles::first_for(scene.camera),
            pre_exposure,
            projector: Projector::new(scene.slides, function, scene.time),
        }
    }
}

/// What shaders read of them in one frame.
#[derive(Clone, Copy, Default)]
pub(crate) struct LampMaps {
    pub table: Option<Texture>,
    pub slides: Option<(Texture, BufferSlice)>,
    pub bulbs: Option<Bulbs>,
}

/// Each part is made when a scene first needs it.
#[derive(Default)]
pub(crate) struct Lamps {
    table: LampTable,
    texture: Option<Texture>,
    slides: SlideAtlas,
    bulbs: Option<Pipeline>,
    pub volumes: Volumes,
}

impl Lamps {
    pub fn prepare(&mut self, gpu: &mut Gpu, scene: &Scene, plan: &LampPlan, shadows: &LampShadows) -> Result<()> {
        self.texture = (!plan.lights.is_empty()).then(|| self.table.prepare(gpu, plan, shadows)).transpose()?;
        self.slides.prepare(gpu, scene.slides)?;
        if self.bulbs.is_none() && scene.lights.iter().any(has_bulb) {
            self.bulbs = Some(Bulbs::compile(gpu)?);
        }
        if plan.regime.has_volumes() { self.volumes.prepare(gpu, plan.regime.for_light()) } else { Ok(()) }
    }

    pub fn send(&self, frame: &mut Frame, scene: &Scene, plan: &LampPlan) -> LampMaps {
        let bulbs = |own| Bulbs::new(frame, own, scene.lights, scene.camera.position, plan.pre_exposure);
        let bulbs = self.bulbs.and_then(bulbs);
        LampMaps { table: self.texture, slides: self.slides.bind(frame, &plan.projector), bulbs }
    }

    pub fn destroy(mut self, gpu: &mut Gpu) {
        self.table.destroy(gpu);
        self.slides.destroy(gpu);
        self.bulbs.into_iter().for_each(|own| gpu.destroy_pipeline(own));
        self.volumes.destroy(gpu);
    }
}
