use diptych_assets::table;
use diptych_hal::{Blend, Capabilities, Format, Frame, Gpu, Result, Shader, Texture, block, shader_file};

use crate::canvas::Canvas;
use crate::cover::{Cover, Covers};
use crate::shaders::shader;
use crate::shadow::MASK;

table! {
    /// Dims indirect light where surfaces hide the sky from each other, and the `[post.occlusion]` table of a scene.
    #[derive(Copy)]
    pub struct AmbientOcclusion {
        /// The metres within which surfaces hide the sky from each other.
        radius: f32 = 0.6 => 1e-3..=1e3;
        /// At 1, light is dimmed by the share of the sky that is hidden. More deepens it.
        strength: f32 = 1.0 => 0.0..=8.0;
        /// The pixels that are looked at along each of two ways.
        steps: u32 = 6 => 1..=16;
    }
}

block! {
    struct Occluding { radius: f32, strength: f32, steps: f32, _padding: f32 }
}

fn source(capabilities: &Capabilities) -> Shader {
    shader(shader_file!("occlusion.wesl"), capabilities).block::<Occluding>()
}

const HORIZONS: Cover = Cover::new("occlusion.horizons", source).writing(&[Format::Rg16f], Blend::Replace);
const SMOOTH: Cover = Cover::new("occlusion.smooth", source).writing(&[Format::Rg16f], Blend::Replace);
const LAY: Cover = Cover::new("occlusion.lay", source).writing(&[MASK], Blend::Multiply);

impl AmbientOcclusion {
    pub(crate) fn prepare(gpu: &mut Gpu, covers: &mut Covers) -> Result<()> {
        covers.require(gpu, &[HORIZONS, SMOOTH, LAY])
    }

    /// Multiplies it into the screen's mask.
    pub(crate) fn draw(&self, frame: &mut Frame, covers: &Covers, mask: Texture, canvas: &Canvas) {
        if self.strength <= 0.0 {
            return;
        }
        let params =
            Occluding { radius: self.radius, strength: self.strength, steps: self.steps as f32, _padding: 0.0 };
        let half = (canvas.size + 1) / 2;
        let rough = covers.sized(frame, canvas, HORIZONS, half, &params, &[]);
        let smooth = covers.sized(frame, canvas, SMOOTH, half, &params, &[rough.into()]);
        covers.onto(frame, canvas, LAY, &[mask], &params, &[smooth.into()]);
    }
}
