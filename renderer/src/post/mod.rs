//! From the scene's light to a picture: the lens, exposure, bloom, the tone map, grades and anti-aliasing.

mod bloom;
mod exposure;
mod grade;
pub(crate) mod lens;
mod metering;
mod settings;

use std::collections::BTreeMap;

use diptych_hal::{
    Format, Frame, Gpu, GridKind, Kernel, Load, Pipeline, PipelineDesc, Result, Sampler, Shader, Texture, block,
    shader_file,
};
pub use exposure::Adaptation;
use glam::Vec4;
pub use grade::{Grade, MAX_GRADES};
pub use lens::{DepthOfField, MotionBlur};
pub use settings::{Antialias, Bloom, Exposure, Post, ToneMap};

use crate::shaders::{Variants, shader};
use crate::{Background, Output, Scene};

const GRADE_FLAGS: [&str; MAX_GRADES] = ["GRADE_0", "GRADE_1", "GRADE_2", "GRADE_3"];

block! {
    struct Finish { background: Vec4, stops: f32, bloom_strength: f32, _padding: [f32; 2], grades: Vec4 }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    tonemap: ToneMap,
    auto_exposure: bool,
    bloom: bool,
    antialias: bool,
    grades: usize,
    /// Whether the environment fills all that is not covered, so that alpha is 1.
    is_opaque: bool,
    output: Output,
}

impl Variant {
    fn of(Development { post, background, output, smooths, grades }: &Development) -> Self {
        Self {
            tonemap: post.tonemap,
            auto_exposure: post.exposure == Exposure::Auto,
            bloom: post.bloom.is_some(),
            antialias: *smooths,
            grades: grades.len(),
            is_opaque: *background == Background::Map,
            output: *output,
        }
    }

    fn compile(self, gpu: &mut Gpu) -> Result<Pipeline> {
        let shader = shader(shader_file!("tonemap.wesl"), gpu.capabilities())
            .block::<Finish>()
            .flag(&self.tonemap.word().to_uppercase(), true)
            .flag("AUTO_EXPOSURE", self.auto_exposure)
            .flag("BLOOM", self.bloom)
            .flag("PREMULTIPLIED", self.antialias)
            .flag("OPAQUE", self.is_opaque)
            .flag("LINEAR", self.output == Output::Linear);
        let shader = shader.flags(GRADE_FLAGS[..self.grades].iter().map(|&own| (own, true)));
        gpu.create_pipeline(&shader, &PipelineDesc::new(&[self.output.format()]))
    }
}

/// What one frame's light is to become.
#[derive(Clone, Copy)]
pub(crate) struct Development<'a> {
    pub post: &'a Post,
    pub grades: &'a BTreeMap<String, Grade>,
    pub background: Background,
    pub output: Output,
    /// Whether FXAA runs. It does for a temporal picture that has no history yet, too.
    pub smooths: bool,
}

/// The texel that holds an automatic exposure, and the pre-exposure that the light already has.
pub(crate) type Metered = Option<(Texture, f32)>;

/// Each part is made when a scene first needs it.
#[derive(Default)]
pub(crate) struct Finisher {
    meter: Option<exposure::Meter>,
    blur: Option<bloom::Blur>,
    grader: grade::Grader,
    /// By whether the picture is opaque.
    antialiasers: Variants<bool>,
    tonemaps: Variants<Variant>,
    resizers: Variants<Output, Kernel>,
}

impl Finisher {
    pub fn prepare(&mut self, gpu: &mut Gpu, scene: &Scene, development: Development) -> crate::Result<()> {
        let Development { post, output, .. } = development;
        self.grader.prepare(gpu, scene)?;
        if scene.render_scale != 1.0 {
            let picture = GridKind::D2(output.format());
            let shader = Shader::new(shader_file!("resize.wgsl")).grid("source", picture);
            self.resizers.require(output, || gpu.create_kernel(&shader, picture))?;
        }
        let variant = Variant::of(&development);
        for antialias in [post.antialias != Antialias::None, post.antialias == Antialias::Fxaa] {
            let variant = Variant { antialias, ..variant };
            self.tonemaps.require(variant, || variant.compile(gpu))?;
        }
        if variant.auto_exposure && self.meter.is_none() {
            self.meter = Some(exposure::Meter::new(gpu)?);
        }
        if variant.bloom && self.blur.is_none() {
            self.blur = Some(bloom::Blur::new(gpu)?);
        }
        if post.antialias != Antialias::None {
            let compile = || {
                let shader =
                    shader(shader_file!("antialias.wesl"), gpu.capabilities()).flag("OPAQUE", variant.is_opaque);
                gpu.create_pipeline(&shader, &PipelineDesc::new(&[Format::Rgba8]))
            };
            self.antialiasers.require(variant.is_opaque, compile)?;
        }
        Ok(())
    }

    pub fn adaptation(&self, gpu: &mut Gpu) -> Result<Option<Adaptation>> {
        self.meter.as_ref().map_or(Ok(None), |meter| meter.save(gpu))
    }

    pub fn set_adaptation(&mut self, gpu: &mut Gpu, adaptation: Option<Adaptation>) -> Result<()> {
        if adaptation.is_some() && self.meter.is_none() {
            self.meter = Some(exposure::Meter::new(gpu)?);
        }
        self.meter.as_mut().map_or(Ok(()), |meter| meter.restore(gpu, adaptation))
    }

    /// The texel of the automatic exposure, and whether it can stand for this picture's.
    pub fn metered(&self, scene: &Scene) -> Option<(Texture, bool)> {
        let meter = self.meter.as_ref().filter(|_| scene.post.exposure == Exposure::Auto)?;
        Some((meter.current(), meter.is_following(scene) && !scene.stands_alone))
    }

    /// A fixed exposure needs no pass: the light already has it.
    pub fn expose(&mut self, frame: &mut Frame, scene: &Scene, light: Texture, pre_exposure: f32) -> Metered {
        let meter = self.meter.as_mut().filter(|_| scene.post.exposure == Exposure::Auto)?;
        Some((meter.adapt(frame, light, scene, pre_exposure), pre_exposure))
    }

    pub fn finish(&self, frame: &mut Frame, development: Development, light: Texture, metered: Metered) -> Texture {
        let Development { post, grades, background, output, smooths } = development;
        let mut strengths = Vec4::ZERO;
        strengths.as_mut().iter_mut().zip(grades.values()).for_each(|(room, own)| *room = own.strength);
        let [a, b, c, d] = [0, 1, 2, 3].map(|own| self.grader.table(own).into());
        let bloom = self.blur.as_ref().zip(post.bloom.as_ref()).map(|(blur, bloom)| blur.spread(frame, light, bloom));
        let size = frame.size_of(light);
        let picture = frame.transient(output.format(), size);
        let finish = frame.uniforms(&Finish {
            background: if let Background::Color(color) = background { color.0.extend(1.0) } else { Vec4::ZERO },
            stops: metered.map_or(0.0, |(_, pre_exposure)| post.compensation - pre_exposure.log2()),
            bloom_strength: post.bloom.map_or(0.0, |bloom| bloom.strength),
            _padding: [0.0; 2],
            grades: strengths,
        });
        let metered = metered.map(|(texel, _)| texel);
        frame
            .pass("post.tonemap")
            .color(picture, Load::Keep)
            .pipeline(*self.tonemaps.get(&Variant::of(&development)))
            .bind(0, &[finish.into(), light.into(), metered.into(), bloom.into(), Sampler::LINEAR.into(), a, b, c, d])
            .draw(0..3, 0..1);

        if !smooths || output != Output::Display {
            return picture;
        }
        let (smooth, texel) = (frame.transient_like(picture), size.as_vec2().recip());
        let antialias = self.antialiasers.get(&(background == Background::Map));
        let texel = frame.uniforms(&[texel, -texel]);
        let mut pass = frame.pass("post.antialias").color(smooth, Load::Keep);
        pass.pipeline(*antialias).bind(0, &[texel.into(), picture.into(), Sampler::LINEAR.into()]).draw(0..3, 0..1);
        smooth
    }

    pub fn resize(&self, frame: &mut Frame, picture: Texture, size: glam::UVec2, output: Output) -> Texture {
        // A frame that has failed gives every picture a size of 0.
        if [size, glam::UVec2::ZERO].contains(&frame.size_of(picture)) {
            return picture;
        }
        let resized = frame.transient(output.format(), size);
        frame.kernel("post.resize", self.resizers.get(&output)).read(picture).write(resized).run(&());
        resized
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.meter.into_iter().for_each(|meter| meter.destroy(gpu));
        self.blur.into_iter().for_each(|blur| blur.destroy(gpu));
        self.grader.destroy(gpu);
        self.antialiasers.destroy(gpu);
        self.tonemaps.destroy(gpu);
        self.resizers.destroy(gpu);
    }
}
