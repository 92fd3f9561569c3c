//! Copies a picture to the window. This is the one place where GL's own way up matters.

use diptych_hal::{Result, Texture};
use glow::HasContext;

use crate::GlBackend;

impl GlBackend {
    pub(crate) fn show(&mut self, picture: Texture) -> Result<()> {
        let Self { gl, state, resources, context, features, .. } = self;
        let size = resources.textures[picture].1.size;
        context.iter_mut().try_for_each(|own| own.resize(size.x, size.y))?;
        resources.bind_framebuffer(gl, state, std::iter::once(picture.into()))?;
        state.scissor(gl, None);
        let (width, height) = (size.x as i32, size.y as i32);
        unsafe {
            // A driver may make the window sRGB whatever was asked for, and would then encode the picture again.
            if !features.es {
                gl.disable(glow::FRAMEBUFFER_SRGB);
            }
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, None);
            gl.blit_framebuffer(0, 0, width, height, 0, height, width, 0, glow::COLOR_BUFFER_BIT, glow::NEAREST);
            if !features.es {
                gl.enable(glow::FRAMEBUFFER_SRGB);
            }
        }
        state.forget_bindings();
        context.iter().try_for_each(crate::Context::swap)
    }
}
