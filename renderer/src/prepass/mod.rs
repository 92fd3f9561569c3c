//! The depth pre-pass, which the passes before shading read in place of the meshes.

use diptych_hal::{Format, Frame, Load, Resource, Texture};

use crate::canvas::Canvas;
use crate::mesh::{Meshes, Purpose, Stage, Viewer};

/// Normal, roughness and material ID; and the distance, since no pass can both test against depth and read it.
pub(crate) const TARGETS: [Format; 2] = [Format::Rgba8, Format::R32f];

/// The opaque meshes in sight. `surfaces.wesl` reads them.
#[derive(Clone, Copy)]
pub(crate) struct Surfaces([Texture; 2]);

impl Surfaces {
    /// Also fills the canvas's depth, so that nothing hidden is shaded.
    pub fn draw(frame: &mut Frame, meshes: &mut Meshes, canvas: &Canvas) -> Self {
        let [facets, distances] = TARGETS.map(|format| frame.transient(format, canvas.size));
        let pass = frame.pass("prepass.depth").color(facets, Load::ZERO).color(distances, Load::ZERO);
        let mut pass = canvas.enter(pass.depth(canvas.depth, Load::ZERO));
        meshes.draw_for(&mut pass, Viewer::Camera, Purpose::Prepass, |draw| draw.stage() == Stage::Opaque);
        Self([facets, distances])
    }

    /// Group 1, with one more resource.
    pub fn with(&self, more: impl Into<Resource>) -> [Resource; 3] {
        [self.0[0].into(), self.0[1].into(), more.into()]
    }
}
