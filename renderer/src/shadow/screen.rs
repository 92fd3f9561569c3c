//! The one mask on the screen: the sun, two spot lights and ambient occlusion. Each pass multiplies its part in.

use diptych_hal::{
    Blend, Compare, Format, Frame, Gpu, Load, Pipeline, PipelineDesc, Result, Texture, block, shader_file,
};
use glam::Vec2;

use crate::canvas::Canvas;
use crate::prepass::Surfaces;
use crate::shaders::{Variants, shader};

pub(crate) const MASK: Format = Format::Rgba8;

block! {
    struct Resolving { depth: f32, _before_spots: f32, spots: Vec2 }
}

/// What one frame's mask holds.
#[derive(Clone, Copy)]
pub(crate) struct MaskPlan {
    /// How far the sun's shadows reach, and whether penumbrae are found first.
    pub sun: Option<(f32, bool)>,
    pub spots: [Option<usize>; 2],
    /// Whether any surface passes light.
    pub has_leaves: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Job {
    Coarse,
    Penumbrae,
    Sun { finds: bool, counts: bool },
    Spots,
}

impl Job {
    fn compile(self, gpu: &mut Gpu, has_leaves: bool) -> Result<Pipeline> {
        let multiplied = PipelineDesc { blend: Blend::Multiply, ..PipelineDesc::new(&[MASK]) };
        let (flag, desc) = match self {
            Self::Coarse => ("COARSE", PipelineDesc::new(&[Format::Rgba8])),
            Self::Penumbrae => ("PENUMBRAE", PipelineDesc::new(&[Format::Rgba16f])),
            Self::Sun { counts: true, .. } => {
                ("SUN", PipelineDesc::new(&[Format::Rgba16f]).depth(Compare::Less, false))
            }
            Self::Sun { .. } => ("SUN", multiplied.depth(Compare::Less, false)),
            Self::Spots => ("SPOTS", multiplied.depth(Compare::Less, false)),
        };
        let shader = shader(shader_file!("resolve.wesl"), gpu.capabilities()).block::<Resolving>().flag(flag, true);
        let shader = shader.flag(if self == Self::Spots { "LAMP_SHADOWS" } else { "CASCADES" }, true);
        let shader = shader.flag("LEAVES", has_leaves).flag("FINDS", matches!(self, Self::Sun { finds: true, .. }));
        gpu.create_pipeline(&shader.flag("COUNTS", matches!(self, Self::Sun { counts: true, .. })), &desc)
    }
}

#[derive(Default)]
pub(crate) struct ScreenMask(Variants<(Job, bool)>);

impl ScreenMask {
    /// `counts` is for [`count`](Self::count).
    pub fn prepare(&mut self, gpu: &mut Gpu, plan: &MaskPlan, counts: bool) -> Result<()> {
        let finding = [Job::Coarse, Job::Penumbrae].into_iter().filter(|_| plan.sun.is_some_and(|own| own.1));
        let jobs = finding.chain(plan.sun.map(|(_, finds)| Job::Sun { finds, counts }));
        jobs.chain(plan.spots[0].map(|_| Job::Spots))
            .try_for_each(|job| self.0.require((job, plan.has_leaves), || job.compile(gpu, plan.has_leaves)).map(drop))
    }

    /// `occlusion` is the mask as far as it has been drawn.
    pub fn draw(
        &self,
        frame: &mut Frame,
        plan: &MaskPlan,
        surfaces: Surfaces,
        occlusion: Option<Texture>,
        canvas: &Canvas,
    ) -> Texture {
        let spots = plan.spots[0].map(|_| Job::Spots);
        let jobs = [plan.sun.map(|(_, finds)| Job::Sun { finds, counts: false }), spots];
        let target = match occlusion {
            Some(drawn) if jobs == [None; 2] => return drawn,
            Some(drawn) => (drawn, Load::Keep),
            None => (frame.transient(MASK, canvas.size), Load::Clear([1.0; 4])),
        };
        self.resolve(frame, plan, surfaces, jobs, target, canvas);
        target.0
    }

    /// Fills the canvas with the fetches that each pixel of the sun's shadow takes, its share of the coarse passes included.
    pub fn count(&self, frame: &mut Frame, plan: &MaskPlan, surfaces: Surfaces, canvas: &Canvas) {
        let job = plan.sun.map(|(_, finds)| Job::Sun { finds, counts: true });
        self.resolve(frame, plan, surfaces, [job, None], (canvas.color, Load::ZERO), canvas);
    }

    fn resolve(
        &self,
        frame: &mut Frame,
        plan: &MaskPlan,
        surfaces: Surfaces,
        jobs: [Option<Job>; 2],
        (target, load): (Texture, Load),
        canvas: &Canvas,
    ) {
        let mut shrunk = |name, job, format, source: Option<Texture>| {
            let small = frame.transient(format, (canvas.size + 3) / 4);
            canvas
                .aside(frame, name, small)
                .pipeline(*self.0.get(&(job, plan.has_leaves)))
                .bind(1, &surfaces.with(source))
                .draw(0..3, 0..1);
            Some(small)
        };
        let penumbrae = plan.sun.filter(|own| own.1).and_then(|_| {
            let coarse = shrunk("shadow.coarse", Job::Coarse, Format::Rgba8, None);
            shrunk("shadow.penumbrae", Job::Penumbrae, Format::Rgba16f, coarse)
        });
        let resolving = frame.uniforms(&Resolving {
            depth: plan.sun.map_or(0.0, |own| canvas.view.depth_at(own.0) * 0.999),
            _before_spots: 0.0,
            spots: plan.spots.map(|own| own.map_or(-1.0, |own| own as f32)).into(),
        });
        let mut pass = canvas.enter(frame.pass("shadow.mask").color(target, load).depth(canvas.depth, Load::Keep));
        pass.bind(1, &surfaces.with(penumbrae)).bind(2, &[resolving.into()]);
        jobs.iter().flatten().for_each(|job| _ = pass.pipeline(*self.0.get(&(*job, plan.has_leaves))).draw(0..3, 0..1));
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.0.destroy(gpu);
    }
}
