//! Spreads the diffuse light of skin, wax and the like over the screen, and leaves their highlights and their colours sharp.

use diptych_hal::{Capabilities, Frame, Gpu, Result, Shader, shader_file};

use crate::canvas::Canvas;
use crate::cover::{Cover, Covers};
use crate::shaders::shader;

fn source(capabilities: &Capabilities) -> Shader {
    shader(shader_file!("subsurface.wesl"), capabilities)
}

const ACROSS: Cover = Cover::new("subsurface.across", source);
const DOWN: Cover = Cover::new("subsurface.down", source);

pub fn prepare(gpu: &mut Gpu, covers: &mut Covers) -> Result<()> {
    covers.require(gpu, &[ACROSS, DOWN])
}

pub fn draw(frame: &mut Frame, covers: &Covers, canvas: Canvas) -> Canvas {
    let across = covers.full(frame, &canvas, ACROSS, &(), &[]);
    canvas.with_color(covers.full(frame, &canvas, DOWN, &(), &[across.into()]))
}
