//! The sky as the cube that reflections read, drawn anew whenever it changes.

use diptych_hal::{
    Attachment, Frame, Gpu, Load, Pipeline, Resource, Result, Sampler, Texture, TextureDesc, TextureKind,
};
use glam::{Vec3, Vec4};

use crate::environment::{FACES, LEVELS};
use crate::hdr;
use crate::light::brdf;
use crate::view::View;

/// As in `blur.wesl`.
const TAPS: usize = 40;
/// The side of the cube that rough levels are made from. No pass may read one level of a texture while it writes another.
const SMALL: u32 = 16;

pub struct Cubes {
    pub side: u32,
    pub reflections: Texture,
    small: Texture,
    /// For each level after the first.
    taps: Vec<[Vec4; TAPS]>,
}

fn taps(level: u32) -> [Vec4; TAPS] {
    let mut taps = [Vec4::Z; TAPS];
    for (tap, half) in taps.iter_mut().zip(brdf::half_vectors(level as f32 / (LEVELS - 1) as f32, TAPS as u32)) {
        let toward = 2.0 * half.z * half - Vec3::Z;
        *tap = toward.extend(toward.z.max(0.0));
    }
    let total: f32 = taps.iter().map(|own| own.w).sum();
    taps.map(|own| own.with_w(own.w / total))
}

impl Cubes {
    pub fn new(gpu: &mut Gpu, side: u32) -> Result<Self> {
        gpu.all_or_nothing(|gpu| {
            let format = hdr::format(gpu.capabilities());
            let desc = |side| TextureDesc::target(format, [side; 2]).layered(TextureKind::Cube, 6);
            let reflections = gpu.create_texture("sky reflections", desc(side).with_levels(LEVELS))?;
            let small =
                gpu.create_texture("sky reflections", desc(SMALL)).inspect_err(|_| gpu.destroy_texture(reflections))?;
            Ok(Self { side, reflections, small, taps: (1..LEVELS).map(taps).collect() })
        })
    }

    /// `sky` draws a face, from `resources`.
    pub fn draw(&self, frame: &mut Frame, [sky, blur]: [Pipeline; 2], resources: &[Resource]) {
        let faces = |frame: &mut Frame, name: &str, (texture, level, side), pipeline, resources: &[Resource]| {
            for (layer, axes) in (0..).zip(FACES) {
                let mut pass = frame.pass(name).color(Attachment { texture, level, layer }, Load::Keep);
                let view = pass.uniforms(&View::of_face(axes, side));
                pass.pipeline(pipeline).bind(0, &[view.into()]).bind(1, resources).draw(0..3, 0..1);
            }
        };
        faces(frame, "sky.cube", (self.reflections, 0, self.side), sky, resources);
        faces(frame, "sky.cube", (self.small, 0, SMALL), sky, resources);
        for (level, taps) in (1..).zip(&self.taps) {
            let resources = [frame.uniforms(taps).into(), self.small.into(), Sampler::LINEAR.into()];
            faces(frame, "sky.blur", (self.reflections, level, self.side >> level), blur, &resources);
        }
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        [self.reflections, self.small].into_iter().for_each(|own| gpu.destroy_texture(own));
    }
}
