//! Height fog and volumetric fog. One pass lays both over all that has depth; what is translucent reads them for itself.

mod settings;

use bytemuck::Zeroable;
use diptych_hal::{
    Blend, BufferSlice, Capabilities, Format, Frame, Gpu, PipelineDesc, Result, Shader, Texture, block, shader_file,
};
use glam::{UVec2, Vec2, Vec3, Vec4};
pub use settings::{HeightFog, VolumetricFog};

use crate::Treatment;
use crate::canvas::Canvas;
use crate::cover::{Cover, Covers};
use crate::light::Regime;
use crate::shaders::{Variants, shader};
use crate::shadow::Shadows;

/// The pixels along a side of a cell.
const CELL: u32 = 16;
/// The 32 slices lie side by side in one picture.
const SLICES: UVec2 = UVec2::new(8, 4);

block! {
    pub(crate) struct Mist {
        direction: Vec3,
        height: f32,
        color: Vec3,
        falloff: f32,
        densities: Vec2,
        band: Vec2,
        curve: Vec3,
        sun: f32,
        glow: f32,
        reach: f32,
        cells: Vec2,
    }
}
block! {
    struct Medium { color: Vec3, density: f32, gains: Vec3, anisotropy: f32, drift: Vec3, frequency: f32, profile: Vec4 }
}

/// Which fogs a frame has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Fogs {
    height: bool,
    pub cells: bool,
}

impl Fogs {
    pub fn of(treatment: &Treatment) -> Self {
        let height = treatment.height_fog.is_some_and(|own| own.density.max(own.vertical_density.unwrap_or(0.0)) > 0.0);
        Self { height, cells: treatment.volumetric_fog.is_some_and(|own| own.density > 0.0) }
    }

    fn flags(self) -> [(&'static str, bool); 3] {
        [("HEIGHT_FOG", self.height), ("FOG_CELLS", self.cells), ("MISTY", self.height || self.cells)]
    }

    pub fn flag(self, shader: Shader) -> Shader {
        shader.flags(self.flags())
    }

    fn lay(self) -> Cover {
        Cover::new("mist.lay", source).writing(&[Format::Rgba16f], Blend::Over).with(self.flags())
    }
}

fn source(capabilities: &Capabilities) -> Shader {
    shader(shader_file!("cells.wesl"), capabilities).block::<Medium>()
}

const SUM: Cover = Cover::new("mist.sum", source);

/// What shaders read of a frame's fog.
pub(crate) type MistMaps = Option<(BufferSlice, Option<Texture>)>;

#[derive(Default)]
pub(crate) struct Mister {
    pipelines: Variants<(Regime, Shadows)>,
    /// That which lights the cells of the frame that was last prepared.
    light: diptych_hal::Pipeline,
}

impl Mister {
    pub fn prepare(&mut self, gpu: &mut Gpu, covers: &mut Covers, regime: Regime, shadows: Shadows) -> Result<()> {
        if regime.fogs == Fogs::default() {
            return Ok(());
        }
        if regime.fogs.cells {
            let key = (regime.for_surface(false, false), shadows.in_the_air());
            self.light = self.pipelines.require(key, || {
                let shader = key.1.flag(key.0.flag(source(gpu.capabilities()))).flag("LIGHTS_FOG", true);
                let shader = shader.flag("FEW_LIGHTS", crate::shaders::is_cramped(gpu.capabilities()));
                gpu.create_pipeline(&shader, &PipelineDesc::new(&[Format::Rgba16f]))
            })?;
            covers.require(gpu, &[SUM])?;
        }
        covers.require(gpu, &[regime.fogs.lay()])
    }

    /// Lights the cells, and adds them up from the eye outward. The shadows must have been drawn.
    pub fn fill(
        &self,
        frame: &mut Frame,
        covers: &Covers,
        treatment: &Treatment,
        time: f64,
        canvas: &Canvas,
    ) -> MistMaps {
        (Fogs::of(treatment) != Fogs::default()).then_some(())?;
        let cells = canvas.size.map(|own| own.div_ceil(CELL));
        let mist = treatment.height_fog.map_or(Mist::zeroed(), |own| Mist {
            direction: own.direction.normalize(),
            height: own.height,
            color: own.color.0,
            falloff: own.falloff,
            densities: Vec2::new(own.density, own.vertical_density.unwrap_or(own.density)),
            band: own.band.unwrap_or([-1e9, 1e9]).into(),
            curve: Vec3::new(own.start, own.gamma, own.opacity),
            sun: own.sun,
            glow: own.glow,
            ..Mist::zeroed()
        });
        let reach = treatment.volumetric_fog.map_or(0.0, |own| own.distance);
        let uniforms = frame.uniforms(&Mist { reach, cells: cells.as_vec2(), ..mist });
        let Some(fog) = treatment.volumetric_fog else { return Some((uniforms, None)) };
        let medium = frame.uniforms(&Medium {
            color: fog.color.0,
            density: fog.density,
            gains: Vec3::new(fog.ambient, fog.sun, fog.lights),
            anisotropy: fog.anisotropy,
            drift: (fog.wind.as_dvec3() * time).as_vec3(),
            frequency: fog.patch_size.recip(),
            profile: Vec4::new(fog.height, fog.falloff, fog.patchiness, 0.0),
        });
        let (canvas, lit) =
            (canvas.with_mist(Some((uniforms, None))), frame.transient(Format::Rgba16f, cells * SLICES));
        let mut pass = canvas.aside(frame, "mist.light", lit);
        canvas.bind_records(&mut pass, medium);
        pass.pipeline(self.light).draw(0..3, 0..1);
        Some((uniforms, Some(covers.sized(frame, &canvas, SUM, cells * SLICES, &(), &[lit.into()]))))
    }

    pub fn lay(frame: &mut Frame, covers: &Covers, fogs: Fogs, canvas: &Canvas) {
        if fogs != Fogs::default() {
            covers.onto(frame, canvas, fogs.lay(), &[canvas.color], &(), &[]);
        }
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.pipelines.destroy(gpu);
    }
}
