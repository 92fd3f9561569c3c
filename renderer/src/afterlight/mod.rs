//! The after-light stage: outlines, character visibility and cheap lights, in one pass over the ledger that opaque surfaces write.

mod settings;

use bytemuck::Zeroable;
use diptych_hal::{Format, Frame, Gpu, Load, Result, block, shader_file};
use glam::{Vec3, Vec4};
pub use settings::{AfterLight, CheapLight, MAX_CHEAP_LIGHTS, Outline, Subjects, Visibility};

use crate::canvas::Canvas;
use crate::cover::{Cover, Covers};
use crate::light::Lighting;
use crate::mesh::{Meshes, Purpose};
use crate::shaders::shader;

/// The scene's light, then the ledger. See `entries.wesl`.
pub(crate) const TARGETS: [Format; 4] = [Format::Rgba16f, Format::Rgba16f, Format::Rgba16f, Format::Rgba8];

block! {
    struct Cheap { position: Vec3, inverse: f32, color: Vec3, in_shadow: f32, of_whom: Vec4 }
}
block! {
    struct Retouch { ink: Vec4, edges: Vec4, lift: Vec3, bend: f32, outlined: Vec4, toward_sun: Vec4, sun_on_white: Vec4, lights: [Cheap; MAX_CHEAP_LIGHTS] }
}

impl AfterLight {
    fn cover(&self) -> Cover {
        Cover::new("after_light.stage", |own| {
            shader(shader_file!("retouch.wesl"), own).block::<Cheap>().block::<Retouch>()
        })
        .with([
            ("OUTLINE", self.outline.is_some()),
            ("VISIBILITY", self.visibility.is_some()),
            ("LIGHTS", !self.lights.is_empty()),
        ])
    }

    pub(crate) fn shows_hidden(&self) -> bool {
        self.visibility.is_some_and(|own| own.hidden.is_some())
    }

    pub(crate) fn prepare(&self, gpu: &mut Gpu, covers: &mut Covers) -> Result<()> {
        covers.require(gpu, &[self.cover()])
    }

    pub(crate) fn draw(
        &self,
        frame: &mut Frame,
        covers: &Covers,
        meshes: &mut Meshes,
        lighting: &Lighting,
        canvas: Canvas,
    ) -> Canvas {
        let (outline, visibility) = (self.outline.unwrap_or_default(), self.visibility.unwrap_or_default());
        let (toward_sun, _) = lighting.sun();
        let width = (outline.width * canvas.size.y as f32 / 768.0).round().max(1.0);
        let mut retouch = Retouch {
            ink: outline.color.0.extend(outline.opacity),
            edges: Vec4::new(width, outline.gap, outline.crease.to_radians().cos(), outline.id.unwrap_or(0) as f32),
            lift: Vec3::new(visibility.sun, visibility.indirect, visibility.least),
            bend: outline.crease.min(90.0).to_radians().sin() / 2.0,
            outlined: Vec4::AXES[outline.of as usize],
            toward_sun: toward_sun.extend(0.0),
            sun_on_white: lighting.sun_on_white.extend(0.0),
            lights: [Cheap::zeroed(); _],
        };
        for (room, own) in retouch.lights.iter_mut().zip(self.lights.values()) {
            *room = Cheap {
                position: own.position,
                inverse: own.range.powi(-2),
                color: own.color.0 * own.intensity * lighting.pre_exposure,
                of_whom: Vec4::AXES[own.of as usize],
                in_shadow: own.in_shadow,
            };
        }
        let canvas = canvas.with_color(covers.full(frame, &canvas, self.cover(), &retouch, &[]));
        if let Some(color) = visibility.hidden {
            let color = frame.uniforms(&color.0.extend(1.0));
            let (mut pass, sight) = (canvas.pass(frame, "after_light.hidden", Load::Keep), canvas.view.sight());
            pass.bind(3, &[canvas.surfaces.and_then(|own| own.marks()).into(), color.into()]);
            meshes.draw(&mut pass, Purpose::Hidden, |draw| draw.shows_when_hidden() && sight.sees(&draw.bounds));
        }
        canvas
    }
}
