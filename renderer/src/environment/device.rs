use diptych_hal::{
    Compare, Format, Gpu, PassRecorder, Pipeline, PipelineDesc, Resource, Sampler, Texture, TextureDesc, Wrap,
    shader_file,
};

use super::{Ambience, Environment, EnvironmentSettings};
use crate::hdr;
use crate::shaders::shader;

/// What lies beyond all else in one frame.
#[derive(Clone, Copy)]
pub(crate) struct Horizon {
    pub reflections: Texture,
    pub background: Pipeline,
    pub resources: [Resource; 6],
}

impl Horizon {
    /// Fills what nothing has covered.
    pub fn draw_background(&self, pass: &mut PassRecorder) {
        pass.label(|| diptych_hal::Label { model: "environment".into(), material: "background".into() });
        pass.pipeline(self.background).bind(1, &self.resources).draw(0..3, 0..1);
    }
}

/// An environment on a device.
pub(crate) struct GpuEnvironment {
    pub ambience: Ambience,
    unit: Ambience,
    pub is_photograph: bool,
    reflections: Texture,
    panorama: Texture,
    background: Pipeline,
}

impl GpuEnvironment {
    pub fn new(gpu: &mut Gpu, environment: &Environment) -> diptych_hal::Result<Self> {
        gpu.all_or_nothing(|gpu| {
            let Environment { ambience, unit, panorama, is_photograph, .. } = environment;
            let (reflections, _) = environment.upload_reflections(gpu)?;
            let mut panorama = std::borrow::Cow::Borrowed(panorama);
            while panorama.size.max_element() > gpu.capabilities().texture_side {
                panorama = std::borrow::Cow::Owned(panorama.halved());
            }
            // Always FP16: it is so enlarged that HDR-alpha's steps would show as bands.
            let format = Format::Rgba16f;
            let texture = gpu
                .create_texture("environment background", TextureDesc::new(format, panorama.size))
                .map_err(|error| error.cured_by("use a smaller `environment.map`"))?;
            gpu.write_texture(texture, 0, &hdr::texels(&panorama.pixels, format))?;
            let desc = PipelineDesc::new(&[Format::Rgba16f]).depth(Compare::GreaterEqual, false);
            let background =
                gpu.create_pipeline(&shader(shader_file!("background.wesl"), gpu.capabilities()), &desc)?;
            Ok(Self {
                ambience: ambience.clone(),
                unit: unit.clone(),
                is_photograph: *is_photograph,
                reflections,
                panorama: texture,
                background,
            })
        })
    }

    pub fn adjust(&mut self, settings: &EnvironmentSettings) {
        self.ambience = self.unit.adjusted(settings);
    }

    /// Other light, with this one's intensity, background and haze.
    pub fn adopt(&self, unit: &Ambience) -> Ambience {
        let Ambience { intensity, background, haze, .. } = self.ambience;
        unit.adjusted(&EnvironmentSettings { intensity, background, haze, ..EnvironmentSettings::default() })
    }

    pub fn horizon(&self) -> Horizon {
        let (mut resources, wrapping) =
            ([Resource::None; 6], Sampler { wrap: [Wrap::Repeat, Wrap::Clamp], ..Sampler::LINEAR });
        resources[..2].copy_from_slice(&[self.panorama.into(), wrapping.into()]);
        Horizon { reflections: self.reflections, background: self.background, resources }
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        gpu.destroy_texture(self.reflections);
        gpu.destroy_texture(self.panorama);
        gpu.destroy_pipeline(self.background);
    }
}
