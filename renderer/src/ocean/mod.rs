//! Draws the open sea, from above and from within.

mod bands;
mod capture;

pub(crate) use bands::reach;
use bands::{Zone, is_overview, tile_quads, tiles};
pub(crate) use capture::{capture, mirror};
use diptych_assets::{Bounds, Scratch};
use diptych_hal::{
    Attribute, Blend, Format, Frame, Gpu, Kernel, KernelRun, Label, Load, Pipeline, PipelineDesc, Resource, Result,
    Texture, block, shader_file,
};
use diptych_sims::ocean::OceanKind;
use diptych_sims::{Ocean, STEP};
use glam::{FloatExt, Vec3};

use crate::Environment;
use crate::canvas::Canvas;
use crate::lattice::Lattices;
use crate::mesh::Purpose;
use crate::shaders::{Variants, shader};
use crate::shadow::Shadows;
use crate::view::View;

/// The levels of the maps of slopes.
const LEVELS: u32 = 6;

block! {
    struct Brine {
        absorption: Vec3,
        reflection: f32,
        scattered: Vec3,
        caustics: f32,
        back: f32,
        reflection_steps: f32,
        quads: u32,
        drying: f32,
        map_scale: f32,
        caustic_repeats: f32,
        overview: f32,
        _padding: f32,
    }
}

/// How the surface is shaded in one frame.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Look {
    shadows: Shadows,
    is_captured: bool,
    has_map: bool,
    cancels: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Job {
    Behind,
    Wet,
    Surface(Zone, Look),
    Mark(Purpose),
    /// Dims the picture, or adds the water's own light.
    Murk(bool),
}

#[derive(Default)]
pub(crate) struct OceanPainter {
    pipelines: Variants<(Job, OceanKind)>,
    level: Variants<(), Kernel>,
    lattices: Lattices,
    /// What it mirrors in place of the environment, and what multiplies that.
    map: Option<(Texture, f32)>,
    /// That of the frame that was last prepared.
    look: Look,
}

impl Job {
    fn compile(self, gpu: &mut Gpu, kind: OceanKind) -> Result<Pipeline> {
        let own = |root| shader(root, gpu.capabilities());
        let wet = |root| {
            kind.sampled_by(own(root))
                .imports([shader_file!("brine.wesl"), shader_file!("mirrored.wesl")])
                .block::<Brine>()
        };
        let blended = |blend| PipelineDesc { blend, ..PipelineDesc::new(&[Format::Rgba16f]) };
        let band = |purpose: Purpose| {
            (purpose.flag(wet(shader_file!("band.wesl"))), purpose.pipeline().instances(&[Attribute::F32x4; 2]))
        };
        let (shader, desc) = match self {
            Self::Behind => (own(shader_file!("../water/behind.wesl")), blended(Blend::Replace)),
            Self::Wet => (wet(shader_file!("wet.wesl")), blended(Blend::Over)),
            Self::Surface(zone, look) => {
                let (root, desc) = band(Purpose::Shade);
                let flags = [
                    ("NEAR", zone == Zone::Translucent),
                    ("MASKED", zone == Zone::Masked),
                    ("CAPTURED", look.is_captured),
                    ("OWN_MAP", look.has_map),
                    ("CANCELS", look.cancels),
                ];
                (look.shadows.flag(root).flags(flags), desc)
            }
            Self::Mark(purpose) => band(purpose),
            Self::Murk(dims) => (
                wet(shader_file!("murk.wesl")).flag("DIMS", dims),
                blended(if dims { Blend::Multiply } else { Blend::Add }),
            ),
        };
        gpu.create_pipeline(&shader, &desc)
    }
}

/// The first cascade that has waves short enough to gather light on a shallow bed.
fn caustic_cascade(ocean: &Ocean) -> usize {
    let settings = ocean.settings();
    (0..2).find(|&own| 4.0 * settings.sizes()[own] / settings.cells as f32 <= 0.6).unwrap_or(2)
}

fn is_wetting(ocean: &Ocean) -> bool {
    ocean.kind().has_shores && ocean.settings().drying > 0.0
}

/// Whether all of a box lies on the other side of the waterline from an eye.
pub(crate) fn is_beyond_surface(ocean: &Ocean, eye: Vec3, bounds: &Bounds) -> bool {
    let level = ocean.settings().level;
    if eye.y > level { bounds.max.y < level } else { bounds.min.y > level }
}

impl OceanPainter {
    pub fn set_map(&mut self, gpu: &mut Gpu, map: Option<&Environment>) -> Result<()> {
        let fresh = map.map(|own| own.upload_reflections(gpu)).transpose()?;
        std::mem::replace(&mut self.map, fresh).into_iter().for_each(|own| gpu.destroy_texture(own.0));
        Ok(())
    }

    pub fn cancels_exposure(&self, ocean: &Ocean) -> bool {
        self.map.is_some() && ocean.settings().cancel_exposure
    }

    pub fn prepare(&mut self, gpu: &mut Gpu, ocean: &Ocean, shadows: Shadows, is_captured: bool) -> Result<()> {
        self.look = Look { shadows, is_captured, has_map: self.map.is_some(), cancels: self.cancels_exposure(ocean) };
        let zones =
            [Zone::Translucent, Zone::Opaque].into_iter().chain(ocean.kind().has_shores.then_some(Zone::Masked));
        // A dive switches the capture off, and must hold up no frame.
        let looks = [is_captured, false].map(|is_captured| Look { is_captured, ..self.look });
        let surfaces = zones.flat_map(|zone| looks.map(|look| Job::Surface(zone, look)));
        let jobs = surfaces
            .chain([Job::Behind, Job::Murk(true), Job::Murk(false)])
            .chain(is_wetting(ocean).then_some(Job::Wet));
        self.require(gpu, ocean, Purpose::Shade, jobs)
    }

    pub fn prepare_marks(&mut self, gpu: &mut Gpu, ocean: &Ocean, purpose: Purpose) -> Result<()> {
        self.require(gpu, ocean, purpose, [Job::Mark(purpose)])
    }

    fn require(
        &mut self,
        gpu: &mut Gpu,
        ocean: &Ocean,
        purpose: Purpose,
        jobs: impl IntoIterator<Item = Job>,
    ) -> Result<()> {
        for job in jobs {
            self.pipelines.require((job, ocean.kind()), || job.compile(gpu, ocean.kind()))?;
        }
        let root = || diptych_hal::Shader::new(shader_file!("levels.wesl")).grid("surface", Ocean::SURFACE).outputs(3);
        self.level.require((), || gpu.create_kernel(&root(), Ocean::SURFACE))?;
        self.lattices.require(gpu, tile_quads(ocean), purpose)
    }

    /// Wets the opaque scene.
    pub fn wet(&self, frame: &mut Frame, ocean: &Ocean, lag: f32, canvas: &Canvas) {
        let shores = ocean.shores().iter().copied().collect();
        let Some((window, _)) = is_wetting(ocean).then(|| canvas.view.window_on(&shores, canvas.size)).flatten() else {
            return;
        };
        let (brine, sea) = (frame.uniforms(&self.brine(ocean, lag, &canvas.view)).into(), ocean.resource(frame));
        let (pipeline, none) = (*self.pipelines.get(&(Job::Wet, ocean.kind())), Resource::None);
        let mut pass = canvas.aside(frame, "ocean.wet", canvas.color);
        pass.pipeline(pipeline)
            .bind(1, &[brine, none, none, none, none, canvas.depth.into()])
            .bind(Ocean::GROUP, &[sea]);
        pass.grids(pipeline, &ocean.textures()).scissor(window).draw(0..3, 0..1);
    }

    /// Over the opaque scene, which it bends and mirrors from a copy.
    pub fn draw(&self, frame: &mut Frame, ocean: &Ocean, lag: f32, captured: Option<Texture>, canvas: &Canvas) {
        let (pipeline, behind) = (|job| *self.pipelines.get(&(job, ocean.kind())), frame.transient_like(canvas.color));
        let [brine, a, b, c, d] = self.resources(frame, ocean, lag, &canvas.view);
        let mut pass = canvas.aside(frame, "ocean.copy", behind);
        pass.pipeline(pipeline(Job::Behind)).bind(1, &[canvas.color.into(), canvas.depth.into()]).draw(0..3, 0..1);

        let resources = [brine, a, b, c, d, behind.into(), captured.into(), self.map.map(|own| own.0).into()];
        self.surface(frame, ocean, canvas, Purpose::Shade, &resources);
        let view = &canvas.view;
        let lowest = view.eye.y
            - view.near
            - (view.up.y.abs() + view.right.y.abs()) * view.near.lerp(1.0, 1.0 - view.perspective);
        if lowest < ocean.settings().level + ocean.reach() && !is_overview(ocean, view) {
            let (sea, mut pass) = (ocean.resource(frame), canvas.aside(frame, "ocean.murk", canvas.color));
            for pipeline in [true, false].map(Job::Murk).map(pipeline) {
                pass.pipeline(pipeline).bind(1, &[brine, a, b, c, d, canvas.depth.into()]).bind(Ocean::GROUP, &[sea]);
                pass.grids(pipeline, &ocean.textures()).draw(0..3, 0..1);
            }
        }
    }

    /// Draws it for a diagnostic picture.
    pub fn mark(&self, frame: &mut Frame, ocean: &Ocean, lag: f32, canvas: &Canvas, purpose: Purpose) {
        let resources = self.resources(frame, ocean, lag, &canvas.view);
        self.surface(frame, ocean, canvas, purpose, &resources);
    }

    fn surface(&self, frame: &mut Frame, ocean: &Ocean, canvas: &Canvas, purpose: Purpose, resources: &[Resource]) {
        let (sea, mut pass) = (ocean.resource(frame), canvas.pass(frame, "ocean.surface", Load::Keep));
        pass.label(|| Label { model: "ocean".into(), material: "water".into() });
        for zone in tiles(ocean, &canvas.view).chunk_by(|a, b| a.0 == b.0) {
            let job = if purpose == Purpose::Shade { Job::Surface(zone[0].0, self.look) } else { Job::Mark(purpose) };
            let (pipeline, tiles) = (
                *self.pipelines.get(&(job, ocean.kind())),
                pass.elements(&zone.iter().map(|own| own.1).collect::<Scratch<_>>()),
            );
            pass.pipeline(pipeline).bind(1, resources).bind(Ocean::GROUP, &[sea]).grids(pipeline, &ocean.textures());
            self.lattices.draw_copies(pass.vertices(0, tiles), tile_quads(ocean), purpose, zone.len() as u32);
        }
    }

    /// Its uniforms, and each cascade's slopes and foam as a texture that repeats, with levels. The last is that for caustics again.
    fn resources(&self, frame: &mut Frame, ocean: &Ocean, lag: f32, view: &View) -> [Resource; 5] {
        let maps @ [a, b, c] =
            [0; 3].map(|_| frame.transient_with_levels(Format::Rgba16f, [ocean.settings().cells; 2], LEVELS));
        for level in 0..LEVELS {
            let run = frame.kernel("ocean.levels", self.level.get(&())).read(ocean.surface()).level(level);
            maps.into_iter().fold(run, KernelRun::write).run(&[1u32 << level; 4]);
        }
        [
            frame.uniforms(&self.brine(ocean, lag, view)).into(),
            a.into(),
            b.into(),
            c.into(),
            maps[caustic_cascade(ocean)].into(),
        ]
    }

    fn brine(&self, ocean: &Ocean, lag: f32, view: &View) -> Brine {
        let settings = ocean.settings();
        let color = settings.color.0.clamp(Vec3::splat(1e-3), Vec3::splat(0.999));
        Brine {
            absorption: -color.map(f32::ln) / settings.clarity,
            reflection: settings.reflection,
            // Light must cross much of it to come back, so its colour is deepened.
            scattered: color.powf(5.0) * 0.36 + color * 0.012,
            caustics: settings.caustics,
            back: lag / STEP,
            reflection_steps: settings.reflection_steps as f32,
            quads: settings.grid,
            drying: settings.drying,
            map_scale: settings.reflection_intensity * self.map.map_or(0.0, |own| own.1),
            caustic_repeats: settings.sizes()[caustic_cascade(ocean)].recip(),
            overview: is_overview(ocean, view).into(),
            _padding: 0.0,
        }
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.pipelines.destroy(gpu);
        self.level.destroy(gpu);
        self.lattices.destroy(gpu);
        self.map.into_iter().for_each(|own| gpu.destroy_texture(own.0));
    }
}
