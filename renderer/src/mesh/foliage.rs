//! Simple foliage. The pre-pass is its only draw, and one pass over the screen shades what that has left.

use diptych_assets::MapKind;
use diptych_hal::{Frame, Gpu, Load, Pipeline, PipelineDesc, Resource, Result, Texture, block, shader_file};
use glam::{Vec3, Vec4};

use super::{Meshes, ModelId, Stage};
use crate::afterlight::TARGETS;
use crate::canvas::Canvas;
use crate::light::Regime;
use crate::shaders::{Variants, shader};
use crate::shadow::{Maps, Shadows};

/// The most materials that are deferred at once, as each takes a sampler. Further ones are drawn like any other.
pub const MAX_DEFERRED_MATERIALS: usize = 4;

block! {
    struct Leaf { color: Vec3, translucency: f32, finish: Vec4 }
}

#[derive(Default)]
pub(super) struct Foliage {
    slots: [Option<(ModelId, usize)>; MAX_DEFERRED_MATERIALS],
    pipelines: Variants<(Regime, Shadows, bool)>,
    /// That of the frame that was last prepared, if it has any foliage.
    pipeline: Option<Pipeline>,
}

impl Foliage {
    pub fn destroy(self, gpu: &mut Gpu) {
        self.pipelines.destroy(gpu);
    }
}

impl Meshes {
    /// Gives the deferred materials of a new model the slots that are free.
    pub(super) fn defer_foliage(&mut self, id: ModelId) {
        let slots = &mut self.foliage.slots;
        slots.iter_mut().for_each(|slot| _ = slot.take_if(|own| !self.models.contains_key(own.0)));
        let super::GpuModel { parts, materials, .. } = &mut self.models[id];
        for part in parts.iter_mut() {
            let (own, variant) = (&materials.get(part.material).source, &mut part.variant);
            let is_plain = !own.unlit
                && !variant.is_styled()
                && variant.stage() == Stage::Opaque
                && variant.serves(super::Purpose::Prepass);
            let slot = [Some((id, part.material)), None]
                .into_iter()
                .find_map(|wanted| slots.iter().position(|own| *own == wanted));
            if let Some(slot) = slot.filter(|_| own.deferred && is_plain) {
                (slots[slot], variant.foliage) = (Some((id, part.material)), Some(slot as u8));
            }
        }
    }

    /// Whether anything asks to be deferred or, once the frame is lit, is.
    pub fn has_foliage(&self) -> bool {
        self.foliage.slots.iter().any(Option::is_some) && self.cuts.is_empty() && self.has(|own| own.foliage.is_some())
    }

    pub fn prepare_foliage(&mut self, gpu: &mut Gpu, frame: Regime, shadows: Shadows, is_hazy: bool) -> Result<()> {
        let regime = Regime { has_ledger: frame.has_ledger, ..frame.for_surface(true, false) };
        let is_in_mask = regime.has_mask && shadows.maps == Maps::Cascades;
        let shadows = if is_in_mask { Shadows { maps: Maps::None, ..shadows } } else { shadows.in_the_air() };
        let is_wanted = self.has_foliage() && !frame.is_baked;
        let compile = || {
            let shader = shader(shader_file!("foliage.wesl"), gpu.capabilities()).block::<Leaf>().flag("LEAF", true);
            let desc = PipelineDesc::new(&TARGETS[..if regime.has_ledger { TARGETS.len() } else { 1 }]);
            gpu.create_pipeline(&shadows.flag(regime.flag(shader.flag("HAZE", is_hazy))), &desc)
        };
        self.foliage.pipeline =
            is_wanted.then(|| self.foliage.pipelines.require((regime, shadows, is_hazy), compile)).transpose()?;
        Ok(())
    }

    pub fn defers_foliage(&self) -> bool {
        self.foliage.pipeline.is_some()
    }

    pub fn shade_foliage(&self, frame: &mut Frame, canvas: &Canvas, targets: &[Texture]) {
        let Some(pipeline) = self.foliage.pipeline else { return };
        let (mut leaves, mut maps) = (
            [<Leaf as bytemuck::Zeroable>::zeroed(); MAX_DEFERRED_MATERIALS],
            [Resource::from(canvas.lights.nothing); MAX_DEFERRED_MATERIALS],
        );
        for (index, slot) in self.foliage.slots.iter().enumerate() {
            let Some(bound) = slot.and_then(|(model, material)| Some(self.models.get(model)?.materials.get(material)))
            else {
                continue;
            };
            let (own, map) = (&bound.source, bound.variant.maps[MapKind::BaseColor as usize]);
            maps[index] = map.map_or(maps[index], |own| bound.resources[1 + 2 * usize::from(own.0)]);
            let finish = Vec4::new(own.roughness, own.specular, map.is_some().into(), 0.0).clamp(Vec4::ZERO, Vec4::ONE);
            leaves[index] =
                Leaf { color: own.base_color.truncate(), translucency: own.translucency.clamp(0.0, 1.0), finish };
        }
        let leaves = frame.uniforms(&leaves);
        let mut pass =
            canvas.enter(targets.iter().fold(frame.pass("foliage.shade"), |pass, &own| pass.color(own, Load::Keep)));
        canvas.bind_records(&mut pass, leaves);
        pass.pipeline(pipeline).bind(3, &maps).draw(0..3, 0..1);
    }
}
