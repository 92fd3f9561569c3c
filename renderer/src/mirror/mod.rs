//! Mirror images in level surfaces, as HDR textures.

use diptych_assets::Bounds;
use diptych_hal::{Format, Frame, Gpu, GridKind, Kernel, Load, Rect, Result, Texture, shader_file};
use glam::UVec2;

use crate::canvas::Canvas;
use crate::culling::Sieve;
use crate::hdr;
use crate::mesh::{Draw, Drawing, Meshes, Purpose, Stage};
use crate::shaders::{Variants, shader};
use crate::view::{Sight, View};

/// A mirror image's view and size, and the part of it that is wanted.
#[derive(Clone, Copy)]
pub(crate) struct Mirror {
    pub view: View,
    pub size: UVec2,
    window: Option<(Rect, Sight)>,
    /// Whether it shows sketches of the meshes, and not the meshes as they are.
    pub is_sketch: bool,
}

impl Mirror {
    /// For a surface at a height, at a share of the picture's size. Only what `reach` covers is drawn.
    pub fn new(view: &View, picture: UVec2, height: f32, share: f32, reach: Option<Bounds>, is_sketch: bool) -> Self {
        let size = (picture.as_vec2() * share).as_uvec2().max(UVec2::ONE);
        let view = view.mirrored(height, size);
        let whole = (Rect { x: 0, y: 0, width: size.x, height: size.y }, view.sight());
        Self { view, size, window: reach.map_or(Some(whole), |reach| view.window_on(&reach, size)), is_sketch }
    }

    /// The same, showing the environment alone.
    pub fn emptied(self) -> Self {
        Self { window: self.window.map(|(rect, _)| (rect, Sight::NONE)), ..self }
    }

    pub fn purpose(&self) -> Purpose {
        if self.is_sketch { Purpose::Sketch } else { Purpose::Reflect }
    }

    pub fn sight(&self) -> Option<Sight> {
        self.window.map(|(_, sight)| sight)
    }
}

#[derive(Default)]
pub(crate) struct Mirrors(Variants<(), Kernel>);

impl Mirrors {
    pub fn prepare(&mut self, gpu: &mut Gpu) -> Result<()> {
        let compile = || {
            let shader = shader(shader_file!("soften.wesl"), gpu.capabilities());
            gpu.create_kernel(
                &shader.grid("source", GridKind::D2(Format::Rgba16f)),
                GridKind::D2(hdr::format(gpu.capabilities())),
            )
        };
        self.0.require((), compile).map(drop)
    }

    /// Mirrors come before the scene, so that its depth buffer is not left and then taken up again: after that, NVIDIA's
    /// OpenGL driver 580 has let hidden pixels through.
    pub fn draw(
        &self,
        frame: &mut Frame,
        path: &str,
        mirror: &Mirror,
        meshes: &mut Meshes,
        canvas: &Canvas,
    ) -> Texture {
        let mirrored = Canvas::new(frame, mirror.size, mirror.view, canvas.lights);
        let mut pass = mirrored.pass(frame, format_args!("{path}.mirror"), Load::ZERO);
        if let Some((window, sight)) = mirror.window {
            pass.scissor(window);
            let is_seen = |draw: &Draw| sight.sees(&draw.bounds);
            meshes.mirror(&mut pass, Stage::Opaque, mirror.is_sketch, is_seen);
            meshes.draw_groups(&mut pass, &Drawing::new(mirror.purpose(), Sieve::of(sight)));
            canvas.lights.horizon.draw_background(&mut pass);
            canvas.lights.lamps.bulbs.iter().for_each(|own| own.draw(&mut pass));
            meshes.mirror(&mut pass, Stage::Transmissive, mirror.is_sketch, is_seen);
            meshes.mirror(&mut pass, Stage::Translucent, mirror.is_sketch, is_seen);
        }
        let (soft, half) =
            (frame.transient(hdr::format(frame.gpu().capabilities()), mirror.size), 0.5 / mirror.size.as_vec2());
        frame
            .kernel(format_args!("{path}.soften"), self.0.get(&()))
            .read(mirrored.color)
            .write(soft)
            .run(&[half, -half]);
        soft
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.0.destroy(gpu);
    }
}
