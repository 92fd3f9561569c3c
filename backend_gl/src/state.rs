//! A copy of the context's state, so that nothing is set to what it already is.

use diptych_hal::{Attribute, Blend, Cull, DepthState, Rect, Stencil};
use glow::HasContext;

use crate::convert;

pub(crate) const TEXTURE_UNITS: usize = 16;
pub(crate) const ATTRIBUTES: usize = 16;
const UNIFORM_BLOCKS: usize = 8;

/// Where an attribute reads from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Pointer {
    pub buffer: glow::Buffer,
    pub attribute: Attribute,
    pub offset: u32,
    pub stride: u32,
}

/// State that names objects. `None` is unknown.
#[derive(Default)]
struct Bindings {
    program: Option<glow::Program>,
    framebuffer: Option<glow::Framebuffer>,
    vertices: Option<glow::Buffer>,
    indices: Option<glow::Buffer>,
    pointers: [Option<Pointer>; ATTRIBUTES],
    blocks: [Option<(glow::Buffer, u32, u32)>; UNIFORM_BLOCKS],
    textures: [Option<glow::Texture>; TEXTURE_UNITS],
}

#[derive(Default)]
pub(crate) struct State {
    bindings: Bindings,
    samplers: [Option<glow::Sampler>; TEXTURE_UNITS],
    active_unit: Option<usize>,
    /// For each attribute: whether it is enabled, and whether it is per instance.
    attributes: [Option<Option<bool>>; ATTRIBUTES],
    viewport: Option<Rect>,
    scissor: Option<Option<Rect>>,
    cull: Option<Cull>,
    clockwise: Option<bool>,
    blend: Option<Blend>,
    write_mask: Option<[bool; 4]>,
    depth: Option<Option<DepthState>>,
    stencil: Option<Option<Stencil>>,
}

/// Records a value, and says whether GL has to be told.
fn changed<T: PartialEq>(cached: &mut Option<T>, value: T) -> bool {
    let differs = cached.as_ref() != Some(&value);
    if differs {
        *cached = Some(value);
        #[cfg(test)]
        tests::CHANGES.set(tests::CHANGES.get() + 1);
    }
    differs
}

pub(crate) fn switch(gl: &glow::Context, feature: u32, on: bool) {
    unsafe { if on { gl.enable(feature) } else { gl.disable(feature) } }
}

impl State {
    pub fn forget_bindings(&mut self) {
        self.bindings = Bindings::default();
    }

    pub fn program(&mut self, gl: &glow::Context, program: glow::Program) {
        if changed(&mut self.bindings.program, program) {
            unsafe { gl.use_program(Some(program)) };
        }
    }

    pub fn framebuffer(&mut self, gl: &glow::Context, framebuffer: glow::Framebuffer) {
        if changed(&mut self.bindings.framebuffer, framebuffer) {
            unsafe { gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer)) };
        }
    }

    pub fn indices(&mut self, gl: &glow::Context, buffer: glow::Buffer) {
        if changed(&mut self.bindings.indices, buffer) {
            unsafe { gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(buffer)) };
        }
    }

    /// `per_instance` is absent for an attribute that is off.
    pub fn attribute(&mut self, gl: &glow::Context, location: usize, per_instance: Option<bool>) {
        if changed(&mut self.attributes[location], per_instance) {
            let Some(per_instance) = per_instance else {
                return unsafe { gl.disable_vertex_attrib_array(location as u32) };
            };
            unsafe { gl.enable_vertex_attrib_array(location as u32) };
            unsafe { gl.vertex_attrib_divisor(location as u32, per_instance.into()) };
        }
    }

    pub fn pointer(&mut self, gl: &glow::Context, location: usize, pointer: Pointer) {
        if !changed(&mut self.bindings.pointers[location], pointer) {
            return;
        }
        if changed(&mut self.bindings.vertices, pointer.buffer) {
            unsafe { gl.bind_buffer(glow::ARRAY_BUFFER, Some(pointer.buffer)) };
        }
        let (count, ty, normalized) = convert::attribute(pointer.attribute);
        let (location, stride, offset) = (location as u32, pointer.stride as i32, pointer.offset as i32);
        if pointer.attribute.is_integer() {
            unsafe { gl.vertex_attrib_pointer_i32(location, count, ty, stride, offset) };
        } else {
            unsafe { gl.vertex_attrib_pointer_f32(location, count, ty, normalized, stride, offset) };
        }
    }

    pub fn block(&mut self, gl: &glow::Context, point: usize, buffer: glow::Buffer, offset: u32, size: u32) {
        if changed(&mut self.bindings.blocks[point], (buffer, offset, size)) {
            unsafe {
                gl.bind_buffer_range(glow::UNIFORM_BUFFER, point as u32, Some(buffer), offset as i32, size as i32)
            };
        }
    }

    pub fn texture(&mut self, gl: &glow::Context, unit: usize, target: u32, texture: glow::Texture) {
        if changed(&mut self.bindings.textures[unit], texture) {
            self.bind_on_unit(gl, unit, target, texture);
        }
    }

    /// Binds a texture to change it, on a unit that no draw uses.
    pub fn edit_texture(&mut self, gl: &glow::Context, target: u32, texture: glow::Texture) {
        self.bind_on_unit(gl, TEXTURE_UNITS, target, texture);
    }

    fn bind_on_unit(&mut self, gl: &glow::Context, unit: usize, target: u32, texture: glow::Texture) {
        if changed(&mut self.active_unit, unit) {
            unsafe { gl.active_texture(glow::TEXTURE0 + unit as u32) };
        }
        unsafe { gl.bind_texture(target, Some(texture)) };
    }

    pub fn sampler(&mut self, gl: &glow::Context, unit: usize, sampler: glow::Sampler) {
        if changed(&mut self.samplers[unit], sampler) {
            unsafe { gl.bind_sampler(unit as u32, Some(sampler)) };
        }
    }

    pub fn viewport(&mut self, gl: &glow::Context, rect: Rect) {
        if changed(&mut self.viewport, rect) {
            unsafe { gl.viewport(rect.x as i32, rect.y as i32, rect.width as i32, rect.height as i32) };
        }
    }

    pub fn scissor(&mut self, gl: &glow::Context, rect: Option<Rect>) {
        if changed(&mut self.scissor, rect) {
            switch(gl, glow::SCISSOR_TEST, rect.is_some());
            if let Some(rect) = rect {
                unsafe { gl.scissor(rect.x as i32, rect.y as i32, rect.width as i32, rect.height as i32) };
            }
        }
    }

    pub fn facing(&mut self, gl: &glow::Context, cull: Cull, clockwise: bool) {
        if changed(&mut self.cull, cull) {
            switch(gl, glow::CULL_FACE, cull != Cull::None);
            unsafe { gl.cull_face(if cull == Cull::Front { glow::FRONT } else { glow::BACK }) };
        }
        if changed(&mut self.clockwise, clockwise) {
            // Swapped, because vertex shaders mirror the picture.
            unsafe { gl.front_face(if clockwise { glow::CCW } else { glow::CW }) };
        }
    }

    pub fn blend(&mut self, gl: &glow::Context, blend: Blend) {
        if changed(&mut self.blend, blend) {
            switch(gl, glow::BLEND, blend != Blend::Replace);
            if let Some((equation, source, target)) = convert::blend(blend) {
                unsafe { gl.blend_equation(equation) };
                unsafe { gl.blend_func(source, target) };
            }
        }
    }

    pub fn write_mask(&mut self, gl: &glow::Context, mask @ [red, green, blue, alpha]: [bool; 4]) {
        if changed(&mut self.write_mask, mask) {
            unsafe { gl.color_mask(red, green, blue, alpha) };
        }
    }

    pub fn depth(&mut self, gl: &glow::Context, depth: Option<DepthState>) {
        if changed(&mut self.depth, depth) {
            switch(gl, glow::DEPTH_TEST, depth.is_some());
            unsafe { gl.depth_mask(depth.is_none_or(|depth| depth.write)) };
            if let Some(depth) = depth {
                unsafe { gl.depth_func(convert::compare(depth.compare)) };
            }
        }
    }

    pub fn stencil(&mut self, gl: &glow::Context, stencil: Option<Stencil>) {
        if changed(&mut self.stencil, stencil) {
            switch(gl, glow::STENCIL_TEST, stencil.is_some());
            if let Some(Stencil { compare, front, back, .. }) = stencil {
                unsafe { gl.stencil_func(convert::compare(compare), 0, 0xff) };
                for (face, change) in [(glow::FRONT, front), (glow::BACK, back)] {
                    unsafe { gl.stencil_op_separate(face, glow::KEEP, glow::KEEP, convert::stencil_change(change)) };
                }
            }
        }
    }

    /// A clear obeys the scissor and the write masks, so whatever the last draw left must go.
    pub fn allow_clears(&mut self, gl: &glow::Context) {
        self.scissor(gl, None);
        self.write_mask(gl, [true; 4]);
        if self.depth.flatten().is_some_and(|depth| !depth.write) {
            self.depth(gl, None);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use diptych_hal::*;

    use crate::{GlBackend, GlOptions};

    thread_local!(pub static CHANGES: Cell<u32> = const { Cell::new(0) });

    #[test]
    fn state_that_is_set_again_does_not_reach_the_driver() {
        let backend = GlBackend::open(&GlOptions::default(), |_| true).unwrap();
        let mut gpu = Gpu::new(Box::new(backend), Target::native());
        let text = "@group(0) @binding(0) var<uniform> color: vec4f;
            @vertex fn place(@location(0) at: vec4f) -> @builtin(position) vec4f { return at; }
            @fragment fn paint() -> @location(0) vec4f { return color; }";
        let desc = PipelineDesc::new(&[Format::Rgba8]).vertices(&[Attribute::F32x4]);
        let pipeline = gpu.create_pipeline(&Shader::new(ShaderFile::new("test.wgsl", text)), &desc).unwrap();
        let target = gpu.create_texture("target", TextureDesc::target(Format::Rgba8, [4, 4])).unwrap();
        let mut changes_in_frame = || {
            CHANGES.set(0);
            let mut frame = gpu.frame();
            let (color, corners) = (frame.uniforms(&[1.0f32; 4]), frame.elements(&[0.0f32; 12]));
            let mut pass = frame.pass("draws").color(target, Load::ZERO);
            for _ in 0..100 {
                pass.pipeline(pipeline).bind(0, &[color.into()]).vertices(0, corners).draw(0..3, 0..1);
            }
            frame.submit().unwrap();
            CHANGES.get()
        };
        assert!((1..40).contains(&changes_in_frame()));
        assert_eq!(changes_in_frame(), 0);
    }
}
