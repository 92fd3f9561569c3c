//! What lit passes draw to and share.

use std::fmt::Display;

use diptych_hal::{BufferSlice, Compare, Format, Frame, Load, PassRecorder, Resource, Sampler, Texture, Wrap};
use glam::{UVec2, Vec2};
use smallvec::SmallVec;

use crate::environment::Horizon;
use crate::light::LampMaps;
use crate::mist::MistMaps;
use crate::prepass::Surfaces;
use crate::shadow::ShadowMaps;
use crate::view::View;

/// The light of one frame, on the device.
#[derive(Clone, Copy)]
pub(crate) struct Lights {
    pub uniforms: BufferSlice,
    pub horizon: Horizon,
    pub reflectance_table: Texture,
    pub shadows: ShadowMaps,
    pub lamps: LampMaps,
    /// The atlas of a bake, and how it is read.
    pub baked: Option<(Texture, BufferSlice)>,
    /// See [`crate::grain`].
    pub grain: Texture,
    /// A transparent texel: through glass, it leaves the environment to be seen.
    pub nothing: Texture,
    /// The texel that holds the automatic exposure, if anything cancels that.
    pub exposure: Option<Texture>,
    /// The last picture's view, if motion is wanted.
    pub last_view: Option<BufferSlice>,
    pub mist: MistMaps,
}

/// An FP16 picture with depth, and the view that it shows.
#[derive(Clone, Copy)]
pub(crate) struct Canvas {
    pub color: Texture,
    pub depth: Texture,
    pub size: UVec2,
    pub view: View,
    pub lights: Lights,
    /// What the pre-pass has left, and what opaque surfaces have beside their light.
    pub surfaces: Option<Surfaces>,
    pub ledger: Option<[Texture; 3]>,
    group: [Resource; 31],
}

impl Canvas {
    pub fn new(frame: &mut Frame, size: UVec2, view: View, lights: Lights) -> Self {
        let (color, depth) = (frame.transient(Format::Rgba16f, size), frame.transient(Format::Depth32f, size));
        let mut group = [Resource::None; _];
        group[0] = frame.uniforms(&view).into();
        Self { color, depth, size, view, lights, surfaces: None, ledger: None, group }.under(lights)
    }

    /// The same in other light, with nothing yet for its own pixels.
    pub fn under(self, lights: Lights) -> Self {
        let group = [
            self.group[0],
            lights.uniforms.into(),
            Sampler::LINEAR.into(),
            lights.horizon.reflections.into(),
            lights.reflectance_table.into(),
            Sampler::comparing(Compare::LessEqual).into(),
            lights.shadows.map.into(),
            lights.nothing.into(),
            lights.shadows.mask.into(),
            lights.shadows.silhouettes.into(),
            lights.nothing.into(),
            lights.nothing.into(),
            Sampler { wrap: [Wrap::Repeat; 2], ..Sampler::LINEAR }.into(),
            lights.grain.into(),
            lights.exposure.unwrap_or(lights.nothing).into(),
            lights.lamps.table.into(),
            lights.shadows.lamps.into(),
            lights.lamps.slides.map(|own| own.0).into(),
            lights.lamps.slides.map(|own| own.1).into(),
            lights.shadows.cascades.into(),
            Resource::None,
            Resource::None,
            Resource::None,
            lights.baked.map(|own| own.0).into(),
            lights.baked.map(|own| own.1).into(),
            lights.last_view.into(),
            lights.mist.map(|own| own.0).into(),
            lights.mist.and_then(|own| own.1).into(),
            Resource::None,
            Resource::None,
            Resource::None,
        ];
        Self { lights, group, ..self }
    }

    /// The same in fog, with nothing yet for its own pixels.
    pub fn with_mist(self, mist: MistMaps) -> Self {
        self.under(Lights { mist, ..self.lights })
    }

    /// The same with what decals have painted.
    pub fn with_decals(mut self, painted: Option<[Texture; 3]>) -> Self {
        painted.into_iter().for_each(|own| self.group[28..].copy_from_slice(&own.map(Into::into)));
        self
    }

    /// The same with a ledger for opaque surfaces to write, if one is wanted.
    pub fn with_ledger(mut self, frame: &mut Frame, is_wanted: bool) -> Self {
        self.ledger =
            is_wanted.then(|| [1, 2, 3].map(|own| frame.transient(crate::afterlight::TARGETS[own], self.size)));
        self
    }

    /// Those of a pass that shades opaque surfaces.
    pub fn opaque_targets(&self) -> SmallVec<[Texture; 4]> {
        [self.color].into_iter().chain(self.ledger.into_iter().flatten()).collect()
    }

    /// Binds all that it has so far in groups 1 and 2, for a pass that covers it, with that pass's own uniforms.
    pub fn bind_records(&self, pass: &mut PassRecorder, params: BufferSlice) {
        let [facets, distances, params] =
            self.surfaces.map_or([Resource::None, Resource::None, params.into()], |own| own.with(params));
        let [motion, marks] =
            [Surfaces::motion, Surfaces::marks].map(|part| self.surfaces.as_ref().and_then(part).into());
        let [indirect, mirrored, base] = [0, 1, 2].map(|index| self.ledger.map(|own| own[index]).into());
        pass.bind(1, &[facets, distances, params, self.depth.into()]);
        pass.bind(2, &[motion, marks, indirect, mirrored, base, self.color.into()]);
    }

    /// The same with the screen's mask.
    pub fn with_mask(mut self, mask: Option<Texture>) -> Self {
        self.group[20] = mask.into();
        self
    }

    /// The same with what the light pre-pass has added up.
    pub fn with_lamplight(mut self, [diffuse, specular]: [Texture; 2]) -> Self {
        (self.group[21], self.group[22]) = (diffuse.into(), specular.into());
        self
    }

    /// The same, drawing to another picture.
    pub fn with_color(self, color: Texture) -> Self {
        Self { color, ..self }
    }

    /// The same, leaving out what can be seen through unless it lies between two heights.
    pub fn between(mut self, frame: &mut Frame, heights: Vec2) -> Self {
        self.view.heights = heights;
        self.group[0] = frame.uniforms(&self.view).into();
        self
    }

    /// The same with a picture for glass to show.
    pub fn with_backdrop(mut self, backdrop: Texture) -> Self {
        self.group[7] = backdrop.into();
        self
    }

    /// The same with the ripples and the mirror image of puddles.
    pub fn with_puddles(mut self, ripples: Texture, mirror: Texture) -> Self {
        (self.group[10], self.group[11]) = (ripples.into(), mirror.into());
        self
    }

    /// Starts a pass with no depth, with the view and the lights in group 0.
    pub fn aside<'f, 'g>(&self, frame: &'f mut Frame<'g>, name: impl Display, color: Texture) -> PassRecorder<'f, 'g> {
        self.apart(frame, name, color, Load::Keep)
    }

    /// The same, and it may clear its target.
    pub fn apart<'f, 'g>(
        &self,
        frame: &'f mut Frame<'g>,
        name: impl Display,
        color: Texture,
        load: Load,
    ) -> PassRecorder<'f, 'g> {
        self.enter(frame.pass(name).color(color, load))
    }

    /// Starts a pass with the view and the lights in group 0.
    pub fn pass<'f, 'g>(&self, frame: &'f mut Frame<'g>, name: impl Display, load: Load) -> PassRecorder<'f, 'g> {
        self.enter(frame.pass(name).color(self.color, load).depth(self.depth, load))
    }

    /// Binds the view and the lights in any pass.
    pub fn enter<'f, 'g>(&self, mut pass: PassRecorder<'f, 'g>) -> PassRecorder<'f, 'g> {
        pass.bind(0, &self.group);
        pass
    }
}
