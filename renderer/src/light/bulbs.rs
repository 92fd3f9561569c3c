use diptych_assets::{Light, LightKind, Scratch};
use diptych_hal::{
    Attribute, Blend, BufferSlice, Compare, Format, Frame, Gpu, PassRecorder, Pipeline, PipelineDesc, Result,
    shader_file,
};
use glam::{Vec3, Vec4};

use crate::shaders::shader;

/// The glows of one frame's lights.
#[derive(Clone, Copy)]
pub(crate) struct Bulbs {
    pipeline: Pipeline,
    stream: BufferSlice,
}

pub(super) fn has_bulb(light: &Light) -> bool {
    light.bulb > 0.0 && light.intensity > 0.0 && light.kind != LightKind::Directional
}

impl Bulbs {
    pub(super) fn compile(gpu: &mut Gpu) -> Result<Pipeline> {
        let desc = PipelineDesc::new(&[Format::Rgba16f]).depth(Compare::GreaterEqual, false);
        let desc = PipelineDesc { blend: Blend::Add, ..desc.instances(&[Attribute::F32x4; 2]) };
        gpu.create_pipeline(&shader(shader_file!("bulbs.wesl"), gpu.capabilities()), &desc)
    }

    pub(super) fn new(frame: &mut Frame, pipeline: Pipeline, lights: &[Light], eye: Vec3, gain: f32) -> Option<Self> {
        let glow = |own: &Light| {
            // Seen from outside its cone, a spot still shows faintly.
            let off = own.direction.angle_between((eye - own.position).normalize_or(Vec3::Y)).to_degrees();
            let share = if own.kind == LightKind::Spot { ((own.cone[1] - off) / 10.0).clamp(0.02, 1.0) } else { 1.0 };
            [own.position.extend(own.bulb), (own.color.0 * own.intensity * share * gain).extend(0.0)]
        };
        let glows: Scratch<[Vec4; 2]> = lights.iter().filter(|own| has_bulb(own)).map(glow).collect();
        (!glows.is_empty()).then(|| Self { pipeline, stream: frame.elements(&glows) })
    }

    pub fn draw(&self, pass: &mut PassRecorder) {
        pass.label(|| diptych_hal::Label { model: "lights".into(), material: "bulb".into() });
        let count = self.stream.size / size_of::<[Vec4; 2]>() as u32;
        pass.pipeline(self.pipeline).vertices(0, self.stream).draw(0..6, 0..count);
    }
}
