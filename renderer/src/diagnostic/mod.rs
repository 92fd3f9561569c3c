//! Pictures of how a scene is built.

mod frame;

use diptych_assets::{SettingError, choice};
use diptych_hal::{Format, Frame, Gpu, Load, PipelineDesc, Texture, TextureDesc, shader_file};
use diptych_sims::{Geometry, Surroundings};
use glam::{Vec2, Vec4};

use crate::canvas::Canvas;
use crate::light::{LampPlan, TILES, Tiles};
use crate::mesh::Purpose;
use crate::shaders::{Variants, shader};
use crate::{Output, Scene};

choice! {
    /// What a picture shows in place of light.
    pub enum Diagnostic {
        /// The normals that shading uses, in world space. For a display, -1 to 1 becomes 0 to 1.
        Normals = "normals",
        /// Metres along the view. For a display, the nearest is white.
        Depth = "depth",
        /// How many surfaces cover each pixel, hidden ones included. For a display: blue, green, yellow, red, white.
        Overdraw = "overdraw",
        /// The edges of the triangles that are in sight.
        Wireframe = "wireframe",
        /// How many lights reach each pixel's tile. For a display: blue to yellow for one to four, and red for too many.
        Tiles = "tiles",
        /// The texels that each pixel reads for the sun's cascades. For a display, black to white is 0 to 32.
        Fetches = "fetches",
        /// The surface of the distance field, with its bricks and, in orange, the colliders. In numbers, metres along the view.
        Distance = "distance",
        /// The occlusion bits, as cubes. In numbers, metres along the view.
        Occlusion = "occlusion",
        /// The wind a cell and a half off each surface, in streaks: blue is calm, yellow the global wind, red more.
        Flow = "flow",
        /// The wind's pressure a cell and a half off each surface: red pushes and blue sucks. In numbers, pascals.
        Pressure = "pressure",
    }
}

impl Diagnostic {
    /// Whether a scene with these surroundings has what it shows.
    pub fn can_show(self, around: Option<Surroundings>) -> bool {
        self.reading(around).is_ok()
    }

    /// Whether it shows the geometry or the wind.
    pub(crate) fn is_of_surroundings(self) -> bool {
        matches!(self, Self::Distance | Self::Occlusion) || self.is_of_wind()
    }

    fn is_of_wind(self) -> bool {
        matches!(self, Self::Flow | Self::Pressure)
    }

    /// What of the surroundings it reads, or why it cannot be shown.
    fn reading(self, around: Option<Surroundings>) -> Result<Option<Surroundings>, SettingError> {
        let lacks =
            |table| SettingError::new(table, format_args!("is missing, but the view `{}` shows it", self.word()));
        match around {
            _ if !self.is_of_surroundings() => Ok(None),
            _ if self.is_of_wind() => around.filter(|own| own.wind.is_some()).map(Some).ok_or_else(|| lacks("wind")),
            Some(own) => Ok(Some(Surroundings::new(own.geometry, None))),
            None => Err(lacks("geometry")),
        }
    }

    /// The scene is drawn once for each.
    pub(crate) fn purposes(self) -> &'static [Purpose] {
        match self {
            Self::Normals
            | Self::Depth
            | Self::Tiles
            | Self::Fetches
            | Self::Distance
            | Self::Occlusion
            | Self::Flow
            | Self::Pressure => &[Purpose::Normals],
            Self::Overdraw => &[Purpose::Count],
            Self::Wireframe => &[Purpose::Normals, Purpose::Edges],
        }
    }
}

#[derive(Default)]
pub(crate) struct Diagnostics {
    pipelines: Variants<(Diagnostic, Output)>,
    /// How many lights each tile has, and the first tile.
    counts: Option<(Texture, Vec2)>,
}

impl Diagnostics {
    pub fn count_lights(&mut self, gpu: &mut Gpu, plan: &LampPlan, scene: &Scene) -> diptych_hal::Result<()> {
        let (mut tiles, lights) = (Tiles::default(), Vec::from_iter(scene.live_lights().copied()));
        let mut texels = vec![Vec4::ZERO; (TILES * TILES) as usize];
        tiles.fill(plan.first_tile, &lights, plan.pre_exposure, plan.regime.has_volumes(), &mut texels);
        self.counts.take().into_iter().for_each(|own| gpu.destroy_texture(own.0));
        let texture = gpu.create_texture("light counts", TextureDesc::new(Format::R32f, [TILES as u32; 2]))?;
        self.counts = Some((texture, plan.first_tile.as_vec2()));
        gpu.write_texture(texture, 0, bytemuck::cast_slice(&Vec::from_iter(tiles.counts.into_iter().map(f32::from))))
    }

    pub fn prepare(
        &mut self,
        gpu: &mut Gpu,
        diagnostic: Diagnostic,
        output: Output,
        around: Option<Surroundings>,
    ) -> crate::Result<()> {
        let around = diagnostic.reading(around)?;
        let compile = || {
            let shader = match around {
                Some(own) => own.sampled_by(shader(shader_file!("surroundings.wesl"), gpu.capabilities())),
                None => shader(shader_file!("show.wesl"), gpu.capabilities()),
            };
            let shader = shader.flag(&diagnostic.word().to_uppercase(), true).flag("LINEAR", output == Output::Linear);
            gpu.create_pipeline(&shader, &PipelineDesc::new(&[output.format()]))
        };
        Ok(self.pipelines.require((diagnostic, output), compile).map(drop)?)
    }

    /// Turns what surfaces have marked on a canvas into a picture.
    pub fn show(
        &self,
        frame: &mut Frame,
        canvas: &Canvas,
        [nearest, farthest]: [f32; 2],
        (diagnostic, output): (Diagnostic, Output),
        around: Option<Surroundings>,
    ) -> Texture {
        let farthest = farthest.max(1e-6);
        let distances = frame.uniforms(&match self.counts.filter(|_| diagnostic == Diagnostic::Tiles) {
            Some((_, first)) => first,
            None => Vec2::new(nearest.clamp(farthest / 50.0, farthest / 1.01), farthest),
        });
        let (view, picture) = (frame.uniforms(&canvas.view), frame.transient(output.format(), canvas.size));
        let (pipeline, around) =
            (*self.pipelines.get(&(diagnostic, output)), diagnostic.reading(around).ok().flatten());
        let resources = around.map(|own| own.resources(frame));
        let mut pass = frame.pass("diagnostic.show").color(picture, Load::Keep);
        pass.pipeline(pipeline).bind(0, &[view.into()]).bind(
            1,
            &[canvas.color.into(), canvas.depth.into(), distances.into(), self.counts.map(|own| own.0).into()],
        );
        resources.iter().for_each(|own| _ = pass.bind(Geometry::GROUP, own.as_ref()));
        around.iter().flat_map(|own| own.wind).for_each(|wind| _ = pass.grids(pipeline, &[wind.state().into()]));
        pass.draw(0..3, 0..1);
        picture
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.pipelines.destroy(gpu);
        self.counts.into_iter().for_each(|own| gpu.destroy_texture(own.0));
    }
}
