//! Draws bodies and particles on to a level grid, so that each costs only the cells that it covers.

use diptych_hal::{
    Attribute, Blend, Format, Frame, Load, PassRecorder, Pipeline, PipelineDesc, Shader, ShaderFile, Texture, block,
    shader_file,
};
use glam::{UVec2, Vec2, Vec3};

use crate::Body;

/// The format of the sums in `sum.wesl`.
pub const SUMS: Format = Format::Rgba16f;

block! {
    /// Where a grid lies, and what its stamps need to know.
    pub struct Area { center: Vec3, _after_center: f32, size: Vec2, cell_size: Vec2, pub tuning: [f32; 4] }
}

impl Area {
    pub fn new(center: Vec3, size: Vec2, cells: UVec2) -> Self {
        Self { center, _after_center: 0.0, size, cell_size: size / cells.as_vec2(), tuning: [0.0; 4] }
    }

    /// A body relative to the middle, if it comes within `reach` of the box from the grid up to `height`.
    pub fn stamp(&self, body: &Body, reach: f32, height: f32) -> Option<Stamp> {
        let [start, end] = body.capsule.ends.map(|end| end - self.center);
        let half = Vec3::new(self.size.x, 0.0, self.size.y) / 2.0 + reach;
        let is_near = start.min(end).cmple(half + Vec3::Y * height).all() && start.max(end).cmpge(-half).all();
        let (radius, velocities) = (body.capsule.radius, body.velocities);
        (is_near && body.is_finite() && reach > 0.0).then_some(Stamp { start, radius, end, reach, velocities })
    }
}

block! {
    pub struct Stamp { pub start: Vec3, pub radius: f32, pub end: Vec3, pub reach: f32, pub velocities: [Vec3; 2] }
}

pub fn shader(root: ShaderFile) -> Shader {
    let library = [shader_file!("stamp.wesl"), shader_file!("sum.wesl"), shader_file!("particles/particle.wesl")];
    Shader::new(root).imports(library).block::<Area>()
}

pub fn summing() -> PipelineDesc {
    PipelineDesc { blend: Blend::Add, ..PipelineDesc::new(&[SUMS]) }
}

pub fn of_bodies(desc: PipelineDesc) -> PipelineDesc {
    desc.instances(&[Attribute::F32x4, Attribute::F32x4, Attribute::F32x3, Attribute::F32x3])
}

/// Starts a pass that adds into an empty grid of sums.
pub fn sum<'f, 'g>(
    frame: &'f mut Frame<'g>,
    name: impl std::fmt::Display,
    cells: UVec2,
) -> (PassRecorder<'f, 'g>, Texture) {
    let sums = frame.transient(SUMS, cells);
    (frame.pass(name).color(sums, Load::ZERO), sums)
}

pub fn draw(pass: &mut PassRecorder, pipeline: Pipeline, area: &Area, stamps: &[Stamp]) {
    if !stamps.is_empty() {
        let (area, instances) = (pass.uniforms(area), pass.elements(stamps));
        pass.pipeline(pipeline).bind(0, &[area.into()]).vertices(0, instances).draw(0..6, 0..stamps.len() as u32);
    }
}
