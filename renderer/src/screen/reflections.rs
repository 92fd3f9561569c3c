use diptych_assets::setting::MAX_DISTANCE;
use diptych_assets::table;
use diptych_hal::{Capabilities, Frame, Gpu, Result, Shader, block, shader_file};

use crate::canvas::Canvas;
use crate::cover::{Cover, Covers};
use crate::shaders::shader;

table! {
    /// Has smooth surfaces mirror what is on the screen, and the `[post.reflections]` table of a scene. What is not on it stays as the
    /// environment or a bake has it.
    #[derive(Copy)]
    pub struct Reflections {
        /// How much of the environment's reflection they replace.
        strength: f32 = 1.0 => 0.0..=1.0;
        /// The roughness at which they have faded out.
        roughness: f32 = 0.55 => 0.01..=1.0;
        /// The metres that a ray is followed for.
        distance: f32 = 20.0 => 1e-3..=MAX_DISTANCE;
        /// The metres that a surface is taken to be thick.
        thickness: f32 = 0.15 => 1e-4..=MAX_DISTANCE;
        /// The pixels that are looked at along a ray.
        steps: u32 = 40 => 4..=128;
    }
}

block! {
    struct Tracing { strength: f32, roughness: f32, distance: f32, thickness: f32, steps: f32, _padding: [f32; 3] }
}

fn source(capabilities: &Capabilities) -> Shader {
    shader(shader_file!("reflections.wesl"), capabilities).block::<Tracing>()
}

const TRACE: Cover = Cover::new("reflections.trace", source);
const LAY: Cover = Cover::new("reflections.lay", source);

impl Reflections {
    pub(crate) fn prepare(gpu: &mut Gpu, covers: &mut Covers) -> Result<()> {
        covers.require(gpu, &[TRACE, LAY])
    }

    pub(crate) fn draw(&self, frame: &mut Frame, covers: &Covers, canvas: Canvas) -> Canvas {
        let Self { strength, roughness, distance, thickness, steps } = *self;
        let params = Tracing { strength, roughness, distance, thickness, steps: steps as f32, _padding: [0.0; 3] };
        let hits = covers.full(frame, &canvas, TRACE, &params, &[]);
        canvas.with_color(covers.full(frame, &canvas, LAY, &params, &[hits.into()]))
    }
}
