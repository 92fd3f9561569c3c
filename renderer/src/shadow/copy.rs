use diptych_hal::{Compare, Gpu, Label, PassRecorder, Pipeline, PipelineDesc, Result, Texture, shader_file};
use glam::IVec2;

use crate::shaders::shader;

/// Fills a viewport of a depth map.
#[derive(Clone, Copy)]
pub struct Copier {
    copy: Pipeline,
    clear: Pipeline,
}

fn label() -> Label {
    Label { model: "shadows".into(), material: "cache".into() }
}

impl Copier {
    pub fn new(gpu: &mut Gpu) -> Result<Self> {
        gpu.all_or_nothing(|gpu| {
            let (shader, desc) = (
                shader(shader_file!("copy.wesl"), gpu.capabilities()),
                PipelineDesc::new(&[]).depth(Compare::Always, true),
            );
            let copy = gpu.create_pipeline(&shader, &desc)?;
            Ok(Self { copy, clear: gpu.create_pipeline(&shader.flag("CLEARS", true), &desc)? })
        })
    }

    /// Each texel takes the one that lies `shift` further on in a square source, or is cleared if there is none.
    pub fn copy(&self, pass: &mut PassRecorder, source: Texture, side: u32, shift: IVec2) {
        pass.label(label);
        let shift = pass.uniforms(&[shift, IVec2::splat(side as i32 - 1)].map(|own| own.as_vec2()));
        pass.pipeline(self.copy).bind(1, &[source.into(), shift.into()]).draw(0..3, 0..1);
    }

    pub fn clear(&self, pass: &mut PassRecorder) {
        pass.label(label).pipeline(self.clear).draw(0..3, 0..1);
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        gpu.destroy_pipeline(self.copy);
        gpu.destroy_pipeline(self.clear);
    }
}
