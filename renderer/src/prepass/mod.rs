//! The depth pre-pass, which the passes before shading read in place of the meshes.

use diptych_hal::{Format, Frame, Load, Resource, Texture};

use crate::Scene;
use crate::canvas::Canvas;
use crate::carve::{Carver, Opaque};
use crate::mesh::{Meshes, Purpose, Stage, Viewer};

/// Normal, roughness and material ID; and the distance, since no pass can both test against depth and read it. Motion and marks follow,
/// if anything reads them.
pub(crate) const TARGETS: [Format; 4] = [Format::Rgba8, Format::R32f, Format::Rgba8, Format::Rgba8];

/// The opaque meshes in sight. `surfaces.wesl`, `motion.wesl` and `marks.wesl` read them.
#[derive(Clone, Copy)]
pub(crate) struct Surfaces {
    targets: [Texture; 4],
    count: usize,
}

impl Surfaces {
    fn new(frame: &mut Frame, canvas: &Canvas, has_marks: bool) -> Self {
        let (mut targets, count) = ([Texture::default(); 4], if has_marks { 4 } else { 2 });
        targets[..count].iter_mut().zip(TARGETS).for_each(|(own, format)| *own = frame.transient(format, canvas.size));
        Self { targets, count }
    }

    fn targets(&self) -> &[Texture] {
        &self.targets[..self.count]
    }

    /// Also fills the canvas's depth, so that nothing hidden is shaded.
    pub fn draw(
        frame: &mut Frame,
        scene: &Scene,
        meshes: &mut Meshes,
        carver: &Carver,
        canvas: &Canvas,
        has_marks: bool,
    ) -> Self {
        let own = Self::new(frame, canvas, has_marks);
        let pass =
            Opaque { name: "prepass.depth", purpose: Purpose::Prepass, colors: own.targets(), depth: Load::ZERO };
        carver.draw(frame, (scene, canvas), meshes, pass, |meshes, pass| {
            meshes.draw_for(pass, Viewer::Camera, Purpose::Prepass, |draw| draw.stage() == Stage::Opaque);
        });
        own
    }

    /// How far ahead the terrains alone lie. It leaves anything in the canvas's depth.
    pub fn of_terrains(frame: &mut Frame, meshes: &mut Meshes, canvas: &Canvas, has_marks: bool) -> Texture {
        let (own, sight) = (Self::new(frame, canvas, has_marks), canvas.view.sight());
        let pass = own.targets().iter().fold(frame.pass("terrain.depth"), |pass, &own| pass.color(own, Load::ZERO));
        let mut pass = canvas.enter(pass.depth(canvas.depth, Load::ZERO));
        meshes.draw(&mut pass, Purpose::Prepass, |draw| draw.is_terrain() && sight.sees(&draw.bounds));
        own.targets[1]
    }

    /// Group 1, with one more resource.
    pub fn with(&self, more: impl Into<Resource>) -> [Resource; 3] {
        [self.targets[0].into(), self.targets[1].into(), more.into()]
    }

    pub fn motion(&self) -> Option<Texture> {
        self.targets().get(2).copied()
    }

    pub fn marks(&self) -> Option<Texture> {
        self.targets().get(3).copied()
    }
}
