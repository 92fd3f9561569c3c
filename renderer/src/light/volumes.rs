//! The light pre-pass. A light's volume is the window around it on the screen, drawn at its far side.

use diptych_assets::{Light, LightKind, Scratch};
use diptych_hal::{Attribute, Blend, Compare, Format, Frame, Gpu, Load, PipelineDesc, Result, Texture, shader_file};
use glam::{Vec2, Vec3, Vec4};

use super::{LampPlan, Regime, range};
use crate::canvas::Canvas;
use crate::prepass::Surfaces;
use crate::shaders::{Variants, shader};
use crate::view::View;

const TERMS: [Format; 2] = [Format::Rgba16f; 2];

/// The least sphere around what a light reaches.
pub(crate) fn sphere(light: &Light, range: f32) -> (Vec3, f32) {
    let (sine, cosine) = light.cone[1].to_radians().sin_cos();
    let (ahead, radius) = match light.kind {
        LightKind::Spot if cosine > sine => (0.5 / cosine, 0.5 / cosine),
        LightKind::Spot => (cosine, sine),
        _ => (0.0, 1.0),
    };
    (light.position + light.direction.normalize() * ahead * range, radius * range)
}

#[derive(Default)]
pub(crate) struct Volumes(Variants<Regime>);

impl Volumes {
    pub fn prepare(&mut self, gpu: &mut Gpu, regime: Regime) -> Result<()> {
        let compile = || {
            let desc = PipelineDesc { blend: Blend::Add, ..PipelineDesc::new(&TERMS).depth(Compare::LessEqual, false) };
            let desc = desc.instances(&[Attribute::F32x4, Attribute::F32x4, Attribute::F32x2]);
            gpu.create_pipeline(&regime.flag(shader(shader_file!("volumes.wesl"), gpu.capabilities())), &desc)
        };
        self.0.require(regime, compile).map(drop)
    }

    /// Returns the diffuse light and the specular.
    pub fn draw(&self, frame: &mut Frame, plan: &LampPlan, surfaces: Surfaces, canvas: &Canvas) -> [Texture; 2] {
        let volume = |(index, light): (u16, &Light)| {
            let range = range(light, plan.pre_exposure)?;
            let (middle, radius) = sphere(light, range);
            let (window, depth) = behind(&canvas.view, middle, radius)?;
            let [a, b] = [window, light.position.extend(range * range)].map(|own| own.to_array());
            Some([a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3], depth, index.into()])
        };
        let volumes: Scratch<[f32; 10]> = (0..).zip(plan.lights.iter()).filter_map(volume).collect();
        let [diffuse, specular] = TERMS.map(|format| frame.transient(format, canvas.size));
        let pass = frame.pass("prepass.lights").color(diffuse, Load::ZERO).color(specular, Load::ZERO);
        let mut pass = canvas.enter(pass.depth(canvas.depth, Load::Keep));
        if !volumes.is_empty() {
            let stream = pass.elements(&volumes);
            pass.pipeline(*self.0.get(&plan.regime.for_light()))
                .bind(1, &surfaces.with(None::<Texture>))
                .vertices(0, stream);
            pass.draw(0..6, 0..volumes.len() as u32);
        }
        [diffuse, specular]
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.0.destroy(gpu);
    }
}

/// The corners in clip space of the window around a sphere, and the depth just behind it.
pub(crate) fn behind(view: &View, middle: Vec3, radius: f32) -> Option<(Vec4, f32)> {
    let (offset, ahead) = (middle - view.eye, (middle - view.eye).dot(view.forward));
    let span = |axis: Vec3| {
        let (aside, extent) = (offset.dot(axis.normalize()), axis.length());
        let ends = if view.perspective == 0.0 {
            Vec2::new(aside - radius, aside + radius)
        } else if let Some(tangent) = Some(aside * aside + ahead * ahead - radius * radius).filter(|&own| own > 0.0) {
            Vec2::new(-radius, radius).map(|side| {
                let depth = ahead * tangent.sqrt() - aside * side;
                if depth > 0.0 { (aside * tangent.sqrt() + ahead * side) / depth } else { f32::MAX.copysign(aside) }
            })
        } else {
            Vec2::new(f32::MIN, f32::MAX)
        };
        (ends / extent).clamp(Vec2::NEG_ONE, Vec2::ONE)
    };
    // The pre-pass's depths lie a little behind their surfaces.
    let (x, y, far) = (span(view.right), span(view.up), ahead + radius);
    (x.x < x.y && y.x < y.y && far > view.near).then(|| (Vec4::new(x.x, y.x, x.y, y.y), view.depth_at(far) * 0.999))
}
