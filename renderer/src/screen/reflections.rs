use diptych_assets::setting::MAX_DISTANCE;
use diptych_assets::table;
use diptych_hal::{Blend, Capabilities, Format, Frame, Gpu, Result, Shader, block, shader_file};

use crate::canvas::Canvas;
use crate::cover::{Cover, Covers};
use crate::shaders::shader;

table! {
    /// Has smooth surfaces mirror what is on the screen, and the `[post.reflections]` table of a scene. What is not on it stays as the
    /// environment or a bake has it.
    #[derive(Copy)]
    pub struct Reflections {
        /// The share of the environment's reflection that is replaced, from 0 to 1.
        strength: f32 = 1.0 => 0.0..=1.0;
        /// The roughness, up to 1, at which reflections have faded out.
        roughness: f32 = 0.55 => 0.01..=1.0;
        /// The metres that a ray is followed for.
        distance: f32 = 20.0 => 1e-3..=MAX_DISTANCE;
        /// The metres that a surface is taken to be thick.
        thickness: f32 = 0.15 => 1e-4..=MAX_DISTANCE;
        /// The pixels that are looked at along a ray.
        steps: u32 = 32 => 4..=128;
        /// The pixels from one ray to the next. At 1 a mirror is as sharp as the picture, for four times the time.
        stride: u32 = 2 => 1..=4;
    }
}

block! {
    struct Tracing { strength: f32, roughness: f32, distance: f32, thickness: f32, steps: f32, stride: f32, _padding: [f32; 2] }
}

fn source(capabilities: &Capabilities) -> Shader {
    shader(shader_file!("reflections.wesl"), capabilities).block::<Tracing>()
}

const TRACED: [Format; 2] = [Format::Rgba16f; 2];
const TRACE: Cover = Cover::new("reflections.trace", source).writing(&TRACED, Blend::Replace);
const SMOOTH: Cover = Cover::new("reflections.smooth", source);
const LAY: Cover = Cover::new("reflections.lay", source).writing(&[Format::Rgba16f], Blend::Add);

impl Reflections {
    pub(crate) fn prepare(gpu: &mut Gpu, covers: &mut Covers) -> Result<()> {
        covers.require(gpu, &[TRACE, SMOOTH, LAY])
    }

    pub(crate) fn draw(&self, frame: &mut Frame, covers: &Covers, canvas: &Canvas) {
        if self.strength <= 0.0 {
            return;
        }
        let Self { strength, roughness, distance, thickness, steps, stride, .. } = *self;
        let size = (canvas.size + stride - 1) / stride;
        let [steps, stride] = [steps, stride].map(|own| own as f32);
        let params = Tracing { strength, roughness, distance, thickness, steps, stride, _padding: [0.0; 2] };
        let [hits, guides] = TRACED.map(|format| frame.transient(format, size));
        covers.onto(frame, canvas, TRACE, &[hits, guides], &params, &[]);
        let smooth = covers.sized(frame, canvas, SMOOTH, size, &params, &[hits.into(), guides.into()]);
        covers.onto(frame, canvas, LAY, &[canvas.color], &params, &[smooth.into(), guides.into()]);
    }
}
