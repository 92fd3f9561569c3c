//! Passes that cover a picture with one triangle, and read what the frame has left on a canvas.

use bytemuck::Pod;
use diptych_hal::{Blend, Capabilities, Format, Frame, Gpu, Load, PipelineDesc, Resource, Result, Shader, Texture};
use glam::UVec2;

use crate::canvas::Canvas;
use crate::shaders::Variants;

/// One such pass. Its shader is given the last word of its name as a flag.
#[derive(Clone, Copy)]
pub(crate) struct Cover {
    name: &'static str,
    shader: fn(&Capabilities) -> Shader,
    formats: &'static [Format],
    blend: Blend,
    /// Further flags; an empty one is none.
    flags: [&'static str; 3],
}

impl Cover {
    pub const fn new(name: &'static str, shader: fn(&Capabilities) -> Shader) -> Self {
        Self { name, shader, formats: &[Format::Rgba16f], blend: Blend::Replace, flags: [""; 3] }
    }

    pub const fn writing(self, formats: &'static [Format], blend: Blend) -> Self {
        Self { formats, blend, ..self }
    }

    pub fn with<const N: usize>(mut self, flags: [(&'static str, bool); N]) -> Self {
        self.flags.iter_mut().zip(flags).for_each(|(room, (flag, on))| *room = if on { flag } else { "" });
        self
    }

    fn compile(self, gpu: &mut Gpu) -> Result<diptych_hal::Pipeline> {
        let step = self.name.rsplit('.').next().unwrap_or_default().to_uppercase();
        let shader = (self.shader)(gpu.capabilities()).flag(&step, true);
        let shader = shader.flags(self.flags.map(|own| (own, !own.is_empty())));
        gpu.create_pipeline(&shader, &PipelineDesc { blend: self.blend, ..PipelineDesc::new(self.formats) })
    }
}

#[derive(Default)]
pub(crate) struct Covers(Variants<(&'static str, [&'static str; 3])>);

impl Covers {
    pub fn require(&mut self, gpu: &mut Gpu, all: &[Cover]) -> Result<()> {
        all.iter().try_for_each(|own| self.0.require((own.name, own.flags), || own.compile(gpu)).map(drop))
    }

    /// Draws over some targets. `params` are at binding 2 of group 1, and `inputs` are group 3.
    pub fn onto(
        &self,
        frame: &mut Frame,
        canvas: &Canvas,
        cover: Cover,
        targets: &[Texture],
        params: &impl Pod,
        inputs: &[Resource],
    ) {
        let params = frame.uniforms(params);
        let mut pass =
            canvas.enter(targets.iter().fold(frame.pass(cover.name), |pass, &own| pass.color(own, Load::Keep)));
        canvas.bind_records(&mut pass, params);
        pass.pipeline(*self.0.get(&(cover.name, cover.flags))).bind(3, inputs).draw(0..3, 0..1);
    }

    /// The same into a new picture of some size.
    pub fn sized(
        &self,
        frame: &mut Frame,
        canvas: &Canvas,
        cover: Cover,
        size: UVec2,
        params: &impl Pod,
        inputs: &[Resource],
    ) -> Texture {
        let target = frame.transient(cover.formats[0], size);
        self.onto(frame, canvas, cover, &[target], params, inputs);
        target
    }

    /// The same at the canvas's size.
    pub fn full(
        &self,
        frame: &mut Frame,
        canvas: &Canvas,
        cover: Cover,
        params: &impl Pod,
        inputs: &[Resource],
    ) -> Texture {
        self.sized(frame, canvas, cover, canvas.size, params, inputs)
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.0.destroy(gpu);
    }
}
