//! Draws ground fog, with one blend for each pixel. Its grid is cast from the camera on to the fog's level layers, so the
//! vertices lie evenly over the picture, and the camera can be inside it.

use diptych_hal::{
    Blend, Format, Frame, Gpu, GridKind, Kernel, Label, Pipeline, PipelineDesc, Result, Shader, block, shader_file,
};
use diptych_sims::{Fog, FogSettings};
use glam::{UVec2, Vec3};

use crate::canvas::Canvas;
use crate::lattice::Lattices;
use crate::mesh::Purpose;
use crate::shaders::shader;
use crate::view::View;

const CORNERS: GridKind = GridKind::D2(Format::Rgba32f);
/// The top of the veil over the tallest bank, in heights of the fog: see `fog.wesl`.
const CEILING: f32 = 2.6;

block! {
    struct Bank { ground: Vec3, height: f32, color: Vec3, density: f32, quads: UVec2, side: f32, top: f32 }
}

pub(crate) struct FogPainter {
    corners: Kernel,
    pipeline: Pipeline,
    lattices: Lattices,
}

fn quads(settings: &FogSettings) -> UVec2 {
    let columns = (1.2 * settings.vertices as f32).sqrt() as u32;
    UVec2::new(columns, settings.vertices / columns) - 1
}

/// The highest row of the picture in which a ray can meet fog, from 0 at the top.
fn top(view: &View, ceiling: f32) -> f32 {
    let is_above = view.perspective > 0.0 && view.eye.y > ceiling && view.up.y > 0.0;
    if is_above { (0.5 + 0.5 * (view.forward.y - view.right.y.abs()) / view.up.y).clamp(0.0, 1.0) } else { 0.0 }
}

impl FogPainter {
    pub fn new(gpu: &mut Gpu) -> Result<Self> {
        gpu.all_or_nothing(|gpu| {
            let corners =
                gpu.create_kernel(&Shader::new(shader_file!("corners.wgsl")).grid("density", Fog::STATE), CORNERS)?;
            let shader = shader(shader_file!("fog.wesl"), gpu.capabilities()).grid("corners", CORNERS).block::<Bank>();
            let pipeline = gpu.create_pipeline(
                &shader,
                &PipelineDesc { blend: Blend::Over, ..PipelineDesc::new(&[Format::Rgba16f]) },
            )?;
            Ok(Self { corners, pipeline, lattices: Lattices::default() })
        })
    }

    pub fn prepare(&mut self, gpu: &mut Gpu, fog: &Fog) -> Result<()> {
        self.lattices.require(gpu, quads(fog.settings()), Purpose::Shade)
    }

    pub fn draw(&self, frame: &mut Frame, fog: &Fog, canvas: &Canvas) {
        let settings = fog.settings();
        let corners = frame.transient(CORNERS.format(), [settings.cells; 2]);
        frame.kernel("fog.corners", &self.corners).read(fog.state()).write(corners).run(&());
        let bank = frame.uniforms(&Bank {
            ground: settings.position,
            height: settings.height,
            color: settings.color.0,
            density: settings.density * std::f32::consts::LOG2_E,
            quads: quads(settings),
            side: settings.size,
            top: top(&canvas.view, settings.position.y + CEILING * settings.height),
        });
        let mut pass = canvas.aside(frame, "fog.blend", canvas.color);
        pass.label(|| Label { model: "fog".into(), material: "fog".into() });
        pass.pipeline(self.pipeline).bind(1, &[bank.into(), canvas.depth.into()]).grids(self.pipeline, &[corners]);
        self.lattices.draw(&mut pass, quads(settings), Purpose::Shade);
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        gpu.destroy_pipeline(self.corners);
        gpu.destroy_pipeline(self.pipeline);
        self.lattices.destroy(gpu);
    }
}
