//! Flat drawing over a finished picture.

use std::ops::Range;

use diptych_hal::{
    Attribute, Blend, Format, Frame, Gpu, IndexFormat, Load, Pipeline, PipelineDesc, Rect, Result, Sampler, Shader,
    Texture, TextureDesc, shader_file,
};
use diptych_renderer::Camera;
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

const QUAD: [u32; 6] = [0, 1, 2, 2, 1, 3];
const DEBUG_LINE_WIDTH: f32 = 1.5;

/// A corner of a triangle on the screen.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct OverlayVertex {
    /// In pixels from the top left.
    pub position: Vec2,
    /// In its texture, from 0 to 1 from the top left.
    pub uv: Vec2,
    /// sRGB, premultiplied by alpha. It multiplies the texture.
    pub color: [u8; 4],
}

#[derive(PartialEq)]
struct Look {
    texture: Texture,
    sampler: Sampler,
    clip: Option<[Vec2; 2]>,
}

/// Gathers quads, lines and triangles, and draws them in that order over an `Rgba8` picture. Positions are in pixels from
/// the top left, and colours and textures are premultiplied sRGB.
pub struct Overlay {
    pipeline: Pipeline,
    white: Texture,
    vertices: Vec<OverlayVertex>,
    indices: Vec<u32>,
    runs: Vec<(Look, Range<u32>)>,
}

impl Overlay {
    /// An empty overlay.
    ///
    /// # Errors
    /// If the device cannot make its pipeline or its texture.
    pub fn new(gpu: &mut Gpu) -> Result<Self> {
        let desc =
            PipelineDesc::new(&[Format::Rgba8]).vertices(&[Attribute::F32x2, Attribute::F32x2, Attribute::Unorm8x4]);
        let pipeline = gpu.create_pipeline(
            &Shader::new(shader_file!("overlay.wgsl")),
            &PipelineDesc { blend: Blend::Over, ..desc },
        )?;
        let white = gpu.create_texture("overlay", TextureDesc::new(Format::Rgba8, [1, 1]))?;
        gpu.write_texture(white, 0, &[255; 4])?;
        Ok(Self { pipeline, white, vertices: Vec::new(), indices: Vec::new(), runs: Vec::new() })
    }

    /// A rectangle from one corner to the opposite one, in pixels, plain or showing all of a texture.
    pub fn quad(&mut self, [min, max]: [Vec2; 2], texture: Option<Texture>, color: [u8; 4]) {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|uv| OverlayVertex {
            position: min + (max - min) * uv,
            uv,
            color,
        });
        self.triangles(corners, &QUAD, texture.map(|texture| (texture, Sampler::LINEAR)), None);
    }

    /// A line between two points, whose ends and width are in pixels.
    pub fn line(&mut self, ends: [Vec2; 2], width: f32, color: [u8; 4]) {
        self.triangles(stroke(ends, width, color), &QUAD, None, None);
    }

    /// A line in the world, in metres, as a camera sees it whose picture fills `frame`, two corners in pixels. Nothing hides
    /// it.
    pub fn debug_line(&mut self, camera: &Camera, frame @ [min, max]: [Vec2; 2], ends: [Vec3; 2], color: [u8; 4]) {
        let (ends, size) = (ends.map(|end| camera.view().transform_point3(end)), max - min);
        let near = -1e-3 * camera.position.distance(camera.look_at);
        let on_screen = |own: Vec3, other: Vec3| {
            let seen = if own.z > near { own.lerp(other, (near - own.z) / (other.z - own.z)) } else { own };
            let height = camera.height.unwrap_or(-2.0 * seen.z * (camera.fov.to_radians() / 2.0).tan());
            min + size / 2.0 + seen.xy() * Vec2::new(1.0, -1.0) * size.y / height
        };
        if ends.iter().any(|end| end.z < near) {
            let line = [on_screen(ends[0], ends[1]), on_screen(ends[1], ends[0])];
            self.triangles(stroke(line, DEBUG_LINE_WIDTH, color), &QUAD, None, Some(frame));
        }
    }

    /// Triangles, cut to a rectangle if its two corners are given, in pixels.
    pub fn triangles(
        &mut self,
        vertices: impl IntoIterator<Item = OverlayVertex>,
        indices: &[u32],
        texture: Option<(Texture, Sampler)>,
        clip: Option<[Vec2; 2]>,
    ) {
        let (base, first) = (self.vertices.len() as u32, self.indices.len() as u32);
        self.vertices.extend(vertices);
        let whole = indices
            .as_chunks::<3>()
            .0
            .iter()
            .filter(|corners| corners.iter().all(|&own| own < self.vertices.len() as u32 - base));
        self.indices.extend(whole.flatten().map(|index| base + index));
        let ((texture, sampler), end) = (texture.unwrap_or((self.white, Sampler::NEAREST)), self.indices.len() as u32);
        let look = Look { texture, sampler, clip };
        match self.runs.last_mut() {
            Some((last, range)) if *last == look => range.end = end,
            _ => self.runs.push((look, first..end)),
        }
    }

    /// Records the pass `overlay`, and is empty again.
    pub fn draw(&mut self, frame: &mut Frame, picture: Texture, load: Load) {
        let size = frame.size_of(picture);
        let mut pass = frame.pass("overlay").color(picture, load);
        if !self.indices.is_empty() {
            let (uniforms, vertices, indices) =
                (pass.uniforms(&size.as_vec2()), pass.elements(&self.vertices), pass.elements(&self.indices));
            pass.pipeline(self.pipeline).vertices(0, vertices).indices(indices, IndexFormat::U32);
            for (Look { texture, sampler, clip }, range) in &self.runs {
                let [min, max] =
                    clip.map_or([UVec2::ZERO, size], |own| own.map(|corner| corner.round().as_uvec2().min(size)));
                if min.cmplt(max).all() {
                    pass.scissor(Rect { x: min.x, y: min.y, width: max.x - min.x, height: max.y - min.y });
                    pass.bind(0, &[uniforms.into(), (*texture).into(), (*sampler).into()]).draw_indexed(
                        range.clone(),
                        0,
                        0..1,
                    );
                }
            }
        }
        self.vertices.clear();
        self.indices.clear();
        self.runs.clear();
    }

    /// Frees what it holds on the device.
    pub fn destroy(self, gpu: &mut Gpu) {
        gpu.destroy_pipeline(self.pipeline);
        gpu.destroy_texture(self.white);
    }
}

fn stroke([from, to]: [Vec2; 2], width: f32, color: [u8; 4]) -> [OverlayVertex; 4] {
    let side = (to - from).perp().normalize_or_zero() * width / 2.0;
    [from - side, from + side, to - side, to + side].map(|position| OverlayVertex { position, uv: Vec2::ZERO, color })
}
