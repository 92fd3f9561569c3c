//! The shadows that fall on fighters and props: a depth map, resolved to a mask on the screen and blurred there.

use diptych_hal::{
    Compare, Format, Frame, Gpu, Load, Pipeline, PipelineDesc, Resource, Result, Sampler, Texture, block, shader_file,
};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

use super::ShadowFit;
use crate::Role;
use crate::mesh::{Meshes, Purpose};
use crate::shaders::shader;
use crate::view::View;

const MASK: Format = Format::Rg16f;
/// How far a point is lifted off its surface, and toward the sun, in texels of the map.
const LIFT: [f32; 2] = [2.0, 1.5];

block! {
    struct Masking { clip_to_map: Mat4, lift: Mat4, step: Vec4 }
}

pub struct Masker {
    resolve: Pipeline,
    blur: Pipeline,
}

/// The mask has a texel for every two pixels a side.
pub fn size_for(picture: UVec2) -> UVec2 {
    (picture + 1) / 2
}

impl Masker {
    pub fn new(gpu: &mut Gpu) -> Result<Self> {
        gpu.all_or_nothing(|gpu| {
            let (shader, desc) =
                (shader(shader_file!("mask.wesl"), gpu.capabilities()).block::<Masking>(), PipelineDesc::new(&[MASK]));
            Ok(Self {
                blur: gpu.create_pipeline(&shader, &desc)?,
                resolve: gpu.create_pipeline(&shader.flag("RESOLVE", true), &desc)?,
            })
        })
    }

    /// `spread` is the texels between the blur's taps.
    pub fn draw(
        &self,
        frame: &mut Frame,
        meshes: &mut Meshes,
        fit: &ShadowFit,
        view: &View,
        picture: UVec2,
        spread: u32,
    ) -> Texture {
        let map = frame.transient(Format::Depth32f, [fit.size; 2]);
        fit.draw(frame, "shadow.fighters", map, meshes, |draw| draw.role != Role::Scenery);

        // A picture with an odd side ends half way through the mask's last texel.
        let size = size_for(picture);
        let share = picture.as_vec2() / (2 * size).as_vec2();
        let squeeze = Mat4::from_translation(((share - 1.0) * Vec2::new(1.0, -1.0)).extend(0.0))
            * Mat4::from_scale(share.extend(1.0));
        let (view, sight) = (View::through(squeeze * view.world_to_clip), view.sight());
        let (normals, depths) = (frame.transient(Format::Rgba8, size), frame.transient(Format::Depth32f, size));
        let mut pass = frame.pass("shadow.receivers").color(normals, Load::ZERO).depth(depths, Load::ZERO);
        let uniforms = pass.uniforms(&view);
        meshes.draw(pass.bind(0, &[uniforms.into()]), Purpose::Receive, |draw| {
            draw.role != Role::Scenery && sight.sees(&draw.bounds)
        });

        let (to_map, texel) = (fit.world_to_map(), fit.side / fit.size as f32);
        let turn = Mat4 { w_axis: Vec4::W, ..to_map };
        let unpack = Mat4::from_scale(Vec3::splat(2.0 * LIFT[0] * texel)) * Mat4::from_translation(Vec3::splat(-0.5));
        let lift = Mat4::from_translation(Vec3::NEG_Z * LIFT[1] * texel / fit.depth) * turn * unpack;
        let clip_to_map = (to_map.as_dmat4() * view.world_to_clip.as_dmat4().inverse()).as_mat4();
        let mut run = |name: &str, pipeline, step: Vec2, source: Texture| {
            let (mask, masking) = (
                frame.transient(MASK, size),
                frame.uniforms(&Masking { clip_to_map, lift, step: (step, -step).into() }),
            );
            let mut samplers = [Resource::None; 6];
            (samplers[2], samplers[5]) = (Sampler::NEAREST.into(), Sampler::comparing(Compare::LessEqual).into());
            let mut pass = frame.pass(name).color(mask, Load::Keep);
            pass.pipeline(pipeline)
                .bind(0, &samplers)
                .bind(1, &[masking.into(), source.into(), normals.into(), map.into()]);
            pass.draw(0..3, 0..1);
            mask
        };
        let sharp = run("shadow.mask.resolve", self.resolve, Vec2::splat(0.5 / fit.size as f32), depths);
        if spread == 0 {
            return sharp;
        }
        let step = spread as f32 / size.as_vec2();
        let across = run("shadow.mask.across", self.blur, step * Vec2::X, sharp);
        run("shadow.mask.down", self.blur, step * Vec2::Y, across)
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        gpu.destroy_pipeline(self.resolve);
        gpu.destroy_pipeline(self.blur);
    }
}
