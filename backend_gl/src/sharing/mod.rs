//! The state that never changes while Diptych has a context, and handing a context back to the program that owns it.

use std::ffi::{CStr, c_void};

use diptych_hal::{Result, Texture};
use glow::HasContext;

use crate::state::{State, TEXTURE_UNITS, switch};
use crate::{GlBackend, GlOptions};

const PIXEL_OFFSETS: [u32; 8] = [
    glow::UNPACK_ROW_LENGTH,
    glow::UNPACK_IMAGE_HEIGHT,
    glow::UNPACK_SKIP_PIXELS,
    glow::UNPACK_SKIP_ROWS,
    glow::UNPACK_SKIP_IMAGES,
    glow::PACK_ROW_LENGTH,
    glow::PACK_SKIP_PIXELS,
    glow::PACK_SKIP_ROWS,
];

impl GlBackend {
    /// Draws in a context that the caller has made, of OpenGL 3.3 core or ES 3.0 or later. `symbols` finds the driver's
    /// functions by name, as `eglGetProcAddress` does, and `options.api` is not used.
    ///
    /// [`Gpu::present`](diptych_hal::Gpu::present) then copies a picture to the default framebuffer, [lends](Self::lend) the
    /// context back, and leaves the swap to the caller. On ES that framebuffer must not be multisampled. Dropping the backend deletes all that it has made.
    ///
    /// # Errors
    /// `NoDevice` if the context is too old, or is ES without `GL_EXT_color_buffer_float`.
    ///
    /// # Safety
    /// The context must be current on this thread now, during every call to the backend or its `Gpu`, and when that is dropped.
    pub unsafe fn adopt(symbols: impl Fn(&CStr) -> *const c_void, options: &GlOptions) -> Result<Self> {
        Self::new(&symbols, options).and_then(|mut backend| backend.lend().map(|()| backend))
    }

    /// Call it before making OpenGL calls of your own. It puts back OpenGL's initial state, but for the viewport and the
    /// bound textures and uniform blocks. The next call to the backend assumes nothing of what you leave.
    ///
    /// # Errors
    /// What the driver has raised since it was last asked, such as `OutOfMemory`. The state is put back all the same.
    pub fn lend(&mut self) -> Result<()> {
        self.enter()?;
        let raised = self.raised();
        self.set_conventions(false);
        let gl = &self.gl;
        unsafe {
            let tests = [glow::BLEND, glow::CULL_FACE, glow::DEPTH_TEST, glow::SCISSOR_TEST, glow::STENCIL_TEST];
            tests.into_iter().for_each(|own| gl.disable(own));
            [glow::ARRAY_BUFFER, glow::PIXEL_PACK_BUFFER].into_iter().for_each(|own| gl.bind_buffer(own, None));
            (0..TEXTURE_UNITS as u32).for_each(|unit| gl.bind_sampler(unit, None));
            gl.active_texture(glow::TEXTURE0);
            gl.use_program(None);
            gl.bind_framebuffer(glow::FRAMEBUFFER, None);
            gl.blend_equation(glow::FUNC_ADD);
            gl.blend_func(glow::ONE, glow::ZERO);
            gl.color_mask(true, true, true, true);
            gl.depth_mask(true);
            gl.depth_func(glow::LESS);
            gl.stencil_func(glow::ALWAYS, 0, u32::MAX);
            gl.stencil_op(glow::KEEP, glow::KEEP, glow::KEEP);
            gl.cull_face(glow::BACK);
            gl.front_face(glow::CCW);
        }
        self.is_lent = true;
        raised
    }

    /// OpenGL's name for a texture, whose row 0 is the top of its picture. `None` once it has been destroyed.
    pub fn texture(&self, texture: Texture) -> Option<glow::Texture> {
        self.resources.textures.get(texture).map(|own| own.0)
    }

    /// Takes the context from whoever has had it.
    pub(crate) fn claim(&mut self) {
        // Their errors are not ours to report.
        _ = self.raised();
        (self.state, self.is_lent) = (State::default(), false);
        self.set_conventions(true);
        let gl = &self.gl;
        unsafe {
            PIXEL_OFFSETS.into_iter().for_each(|own| gl.pixel_store_i32(own, 0));
            gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, None);
            gl.stencil_mask(u32::MAX);
            gl.disable(glow::POLYGON_OFFSET_FILL);
            gl.disable(glow::RASTERIZER_DISCARD);
            if self.features.es {
                gl.depth_range_f32(0.0, 1.0);
                gl.disable(glow::PRIMITIVE_RESTART_FIXED_INDEX);
            } else {
                gl.depth_range_f64(0.0, 1.0);
                gl.polygon_mode(glow::FRONT_AND_BACK, glow::FILL);
                [glow::PRIMITIVE_RESTART, glow::DEPTH_CLAMP, glow::COLOR_LOGIC_OP]
                    .into_iter()
                    .for_each(|own| gl.disable(own));
            }
        }
    }

    /// Sets the HAL's, or OpenGL's own.
    fn set_conventions(&self, ours: bool) {
        let Self { gl, features, vertex_array, .. } = self;
        switch(gl, glow::DITHER, !ours);
        if !features.es {
            // ES always has these on.
            switch(gl, glow::FRAMEBUFFER_SRGB, ours);
            switch(gl, glow::TEXTURE_CUBE_MAP_SEAMLESS, ours);
        }
        unsafe {
            gl.bind_vertex_array(ours.then_some(*vertex_array));
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, if ours { 1 } else { 4 });
            gl.pixel_store_i32(glow::PACK_ALIGNMENT, if ours { 1 } else { 4 });
            if let Some(clip_control) = features.clip_control {
                clip_control(glow::LOWER_LEFT, if ours { glow::ZERO_TO_ONE } else { glow::NEGATIVE_ONE_TO_ONE });
            }
        }
    }
}

impl Drop for GlBackend {
    fn drop(&mut self) {
        // A context of its own takes every object with it.
        if self.context.is_some() {
            return;
        }
        _ = self.lend();
        let Self { gl, resources, pipelines, linking, readbacks, timer, vertex_array, .. } = self;
        let programs = pipelines.values().map(|own| own.program).chain(linking.values().map(|own| own.program));
        programs.for_each(|own| unsafe { gl.delete_program(own) });
        readbacks.drain().for_each(|own| own.1.delete(gl));
        std::mem::take(resources).delete(gl);
        std::mem::take(timer).delete(gl);
        unsafe { gl.delete_vertex_array(*vertex_array) };
    }
}

#[cfg(test)]
mod tests;
