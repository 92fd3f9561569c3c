//! Subtractive meshes, and the portals that are built on them.
//!
//! What they may cut is drawn first. Wherever its depth lies inside one, that is replaced by the mesh's own back faces; then the rest is
//! drawn. This happens in a copy of the depth that has a stencil, so that no other pass or pipeline needs one.

mod cuts;
mod portal;

pub(crate) use cuts::Cuts;
use cuts::Turn;
use diptych_hal::{
    Compare, Cull, Format, Frame, Gpu, Label, Load, PassRecorder, Pipeline, PipelineDesc, Resource, Stencil,
    StencilChange, Texture, shader_file,
};
use portal::Doorway;
pub use portal::{Beyond, Opening, Portal};

use crate::canvas::Canvas;
use crate::depot::Depot;
use crate::mesh::{Meshes, Purpose};
use crate::shaders::{Variants, shader};
use crate::{Result, Scene};

/// What an instance has to do with carving.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub enum Carving<'a> {
    /// It neither cuts nor is cut.
    #[default]
    Whole,
    /// What is opaque of it is cut away inside those that cut.
    Cut,
    /// It cuts others. It is not seen itself, and must be a closed mesh.
    Cuts(Carve<'a>),
}

/// What shows where a subtractive mesh has cut.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Carve<'a> {
    /// Its own back faces, in its own materials.
    Lined,
    /// Whatever lies behind, but for what it or another mesh cuts.
    Open,
    /// Another world, on its back faces. That shows even where there was nothing to cut.
    Portal(&'a Portal),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    CopyIn,
    /// With the depth test reversed, back faces count up and front ones down.
    Count,
    /// Where the count is not 0, depth and colour are as if nothing had been drawn.
    Clear,
    ClearDoorway,
    ShowBeyond,
    Restore,
    CopyOut,
}

/// A step, the purpose of its pass, whether that has all four targets, and whether the mesh is mirrored.
type Key = (Step, Purpose, bool, bool);

fn compile(gpu: &mut Gpu, (step, purpose, is_wide, clockwise): Key) -> diptych_hal::Result<Pipeline> {
    let [vertices, instances] = Meshes::OUTLINE;
    let covering = PipelineDesc { write_mask: [false; 4], ..purpose.widened(is_wide) };
    let backs = PipelineDesc {
        cull: Cull::Front,
        clockwise,
        ..purpose.widened(is_wide).vertices(vertices).instances(instances)
    };
    let unseen = PipelineDesc { write_mask: [false; 4], ..backs.clone() };
    let changing = |front, back| Stencil { front, back, ..Stencil::IGNORED };
    let desc = match step {
        Step::CopyIn => covering.depth(Compare::Always, true).stencil(Stencil::IGNORED),
        Step::Count => PipelineDesc { cull: Cull::None, ..unseen }
            .depth(Compare::Less, false)
            .stencil(changing(StencilChange::Decrement, StencilChange::Increment)),
        Step::Clear | Step::ClearDoorway => backs.depth(Compare::Always, true).stencil(Stencil::MARKED),
        Step::ShowBeyond => backs.stencil(Stencil::IGNORED),
        Step::Restore => {
            unseen.depth(Compare::Always, false).stencil(changing(StencilChange::Zero, StencilChange::Zero))
        }
        Step::CopyOut => covering.depth(Compare::Always, true),
    };
    let flags = [
        ("COPIES", matches!(step, Step::CopyIn | Step::CopyOut)),
        ("CLEARS", matches!(step, Step::Clear | Step::ClearDoorway)),
        ("DOORWAY", matches!(step, Step::ClearDoorway | Step::ShowBeyond)),
        ("BEYOND", step == Step::ShowBeyond),
        ("WIDE", is_wide),
    ];
    let root = shader(shader_file!("carve.wesl"), gpu.capabilities()).block::<Doorway>();
    gpu.create_pipeline(&purpose.flag(root).flags(flags), &desc)
}

fn steps(carve: Carve) -> &'static [Step] {
    match carve {
        Carve::Portal(_) => &[Step::Count, Step::ClearDoorway, Step::ShowBeyond, Step::Restore],
        _ => &[Step::Count, Step::Clear, Step::Restore],
    }
}

/// A pass that draws all that is opaque.
pub(crate) struct Opaque<'a> {
    pub name: &'a str,
    pub purpose: Purpose,
    pub colors: &'a [Texture],
    pub depth: Load,
}

#[derive(Default)]
pub(crate) struct Carver {
    pipelines: Variants<Key>,
    /// Those of the portals of the frame that was last prepared, each with its instance.
    cubes: Vec<(usize, Texture)>,
}

impl Carver {
    pub fn prepare(
        &mut self,
        gpu: &mut Gpu,
        depot: &mut Depot,
        scene: &Scene,
        purpose: Purpose,
        is_wide: bool,
    ) -> Result<()> {
        self.cubes.clear();
        for (index, instance) in scene.instances.iter().enumerate() {
            let Carving::Cuts(carve) = instance.carving else { continue };
            if let Carve::Portal(portal) = carve {
                self.cubes.push((index, portal.require(gpu, depot)?));
            }
            let of_mesh =
                steps(carve).iter().flat_map(|&step| [false, true].map(|mirrored| (step, purpose, is_wide, mirrored)));
            for key in of_mesh.chain([Step::CopyIn, Step::CopyOut].map(|step| (step, purpose, is_wide, false))) {
                self.pipelines.require(key, || compile(gpu, key))?;
            }
        }
        Ok(())
    }

    /// Has `draw` record the meshes, in two turns if any are cut. Returns the last pass, for more to be added.
    pub fn draw<'f, 'g>(
        &self,
        frame: &'f mut Frame<'g>,
        (scene, canvas): (&Scene, &Canvas),
        meshes: &mut Meshes,
        Opaque { name, purpose, colors, depth }: Opaque,
        draw: impl Fn(&mut Meshes, &mut PassRecorder),
    ) -> PassRecorder<'f, 'g> {
        fn begin<'f, 'g>(
            pass: PassRecorder<'f, 'g>,
            colors: &[Texture],
            load: Load,
            depth: (Texture, Load),
            canvas: &Canvas,
        ) -> PassRecorder<'f, 'g> {
            canvas.enter(colors.iter().fold(pass, |pass, &own| pass.color(own, load)).depth(depth.0, depth.1))
        }
        let (mut loads, is_wide) = ([Load::ZERO, depth], colors.len() == 4);
        if let Some((window, _)) =
            meshes.cuts.seen_by(&canvas.view.sight()).and_then(|own| canvas.view.window_on(&own, canvas.size))
        {
            meshes.cuts.turn = Turn::Cut;
            draw(
                meshes,
                &mut begin(frame.pass(format_args!("{name}.cut")), colors, Load::ZERO, (canvas.depth, depth), canvas),
            );

            let (marked, copy) = (frame.transient(Format::DepthStencil, canvas.size), |step| {
                *self.pipelines.get(&(step, purpose, is_wide, false))
            });
            let label = |model: &str| Label { model: model.into(), material: "carving".into() };
            let mut pass =
                begin(frame.pass(format_args!("{name}.carve")), colors, Load::Keep, (marked, Load::ZERO), canvas);
            pass.scissor(window)
                .label(|| label("depth"))
                .pipeline(copy(Step::CopyIn))
                .bind(3, &[canvas.depth.into()])
                .draw(0..3, 0..1);
            for (index, instance) in scene.instances.iter().enumerate() {
                let Carving::Cuts(carve) = instance.carving else { continue };
                let mut resources = [canvas.depth.into(), Resource::None, Resource::None];
                if let Carve::Portal(portal) = carve {
                    let cube = self.cubes.iter().find(|own| own.0 == index).map(|own| own.1);
                    resources[1..]
                        .copy_from_slice(&[pass.uniforms(&portal.seen_from(&canvas.view)).into(), cube.into()]);
                }
                pass.bind(3, &resources);
                for &step in steps(carve) {
                    if step == Step::Restore && matches!(carve, Carve::Lined) {
                        meshes.cuts.turn = Turn::Lining(index);
                        meshes.draw(&mut pass, purpose, |_| true);
                    }
                    meshes.outline(pass.label(|| label(instance.name)), index, |mirrored| {
                        *self.pipelines.get(&(step, purpose, is_wide, mirrored))
                    });
                }
            }
            let mut pass = begin(
                frame.pass(format_args!("{name}.carved")),
                colors,
                Load::Keep,
                (canvas.depth, Load::Keep),
                canvas,
            );
            pass.scissor(window)
                .label(|| label("depth"))
                .pipeline(copy(Step::CopyOut))
                .bind(3, &[marked.into()])
                .draw(0..3, 0..1);
            (meshes.cuts.turn, loads) = (Turn::Rest, [Load::Keep; 2]);
        }
        let mut pass = begin(frame.pass(name), colors, loads[0], (canvas.depth, loads[1]), canvas);
        draw(meshes, &mut pass);
        meshes.cuts.turn = Turn::All;
        pass
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.pipelines.destroy(gpu);
    }
}
