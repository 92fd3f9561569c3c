//! The depth pre-pass, which the passes before shading read in place of the meshes.

use diptych_hal::{Format, Frame, Load, Resource, Texture};

use crate::Scene;
use crate::canvas::Canvas;
use crate::carve::{Carver, Opaque};
use crate::mesh::{Meshes, Purpose, Stage, Viewer};

/// Normal, roughness and material ID; and the distance, since no pass can both test against depth and read it.
pub(crate) const TARGETS: [Format; 2] = [Format::Rgba8, Format::R32f];

/// The opaque meshes in sight. `surfaces.wesl` reads them.
#[derive(Clone, Copy)]
pub(crate) struct Surfaces([Texture; 2]);

impl Surfaces {
    /// Also fills the canvas's depth, so that nothing hidden is shaded.
    pub fn draw(frame: &mut Frame, scene: &Scene, meshes: &mut Meshes, carver: &Carver, canvas: &Canvas) -> Self {
        let targets = TARGETS.map(|format| frame.transient(format, canvas.size));
        let pass = Opaque { name: "prepass.depth", purpose: Purpose::Prepass, colors: &targets, depth: Load::ZERO };
        carver.draw(frame, (scene, canvas), meshes, pass, |meshes, pass| {
            meshes.draw_for(pass, Viewer::Camera, Purpose::Prepass, |draw| draw.stage() == Stage::Opaque);
        });
        Self(targets)
    }

    /// How far ahead the terrains alone lie. It leaves anything in the canvas's depth.
    pub fn of_terrains(frame: &mut Frame, meshes: &mut Meshes, canvas: &Canvas) -> Texture {
        let ([facets, distances], sight) =
            (TARGETS.map(|format| frame.transient(format, canvas.size)), canvas.view.sight());
        let pass = frame.pass("terrain.depth").color(facets, Load::ZERO).color(distances, Load::ZERO);
        let mut pass = canvas.enter(pass.depth(canvas.depth, Load::ZERO));
        meshes.draw(&mut pass, Purpose::Prepass, |draw| draw.is_terrain() && sight.sees(&draw.bounds));
        distances
    }

    /// Group 1, with one more resource.
    pub fn with(&self, more: impl Into<Resource>) -> [Resource; 3] {
        [self.0[0].into(), self.0[1].into(), more.into()]
    }
}
