//! Debris: small rigid pieces that tumble, meet the geometry, the colliders and each other, and come to rest.

mod form;
mod neighbours;
mod pieces;
mod settings;
mod tumble;

use std::sync::Arc;

use diptych_assets::generate::Chip;
use diptych_assets::{Bounds, Model, SettingError};
use diptych_hal::{Format, Gpu, Grid, GridDesc, GridKind, Shader, ShaderFile, shader_file};
pub use form::Form;
use glam::Vec3;
use neighbours::Neighbours;
pub use pieces::Piece;
pub use settings::DebrisSettings;

use crate::source::{Burst, Ring, Source};
use crate::state::Twins;
use crate::surroundings::Feeling;
use crate::{Error, Geometry, Hit};

/// As in `piece.wesl`.
const PER_ROW: u32 = 512;
const GRIDS: [&str; 4] = ["places", "turns", "motions", "spins"];
/// The calm steps after which a piece sleeps.
const PATIENCE: f32 = 15.0;

/// Pieces of one shape on a device.
pub struct Debris {
    /// The emitter that its pieces start from.
    pub source: Source,
    path: String,
    settings: DebrisSettings,
    /// What its settings' `file` holds.
    file: Option<Arc<Model>>,
    form: Form,
    model: Arc<Model>,
    ring: Ring,
    hits: Vec<Hit>,
    states: Vec<Twins>,
    kernel: Feeling,
    neighbours: Option<Neighbours>,
}

impl Debris {
    /// The kind of each of the [`state`](Self::state)'s grids.
    pub const STATE: GridKind = GridKind::D2(Format::Rgba32f);
    /// The names of its fields, with a row for each living piece: metres, metres a second, a quaternion, radians a
    /// second, and 0 or 1.
    pub const FIELDS: &[&str] = &["position", "velocity", "rotation", "spin", "asleep"];
    /// The most pieces that one set holds.
    pub const MAX: u32 = 1 << 21;
    /// The shader module `piece`, which reads the grids of the [`state`](Self::state).
    pub const SHADER: ShaderFile = shader_file!("piece.wesl");

    /// Room for pieces, with none there. Its passes are named `debris.<name>.*`. `file` is the model that the settings name.
    ///
    /// # Errors
    /// `Setting` if [`DebrisSettings::form`] refuses the settings or the model, and `Gpu` if the device has no room for
    /// `count` pieces.
    pub fn new(
        gpu: &mut Gpu,
        geometry: &Geometry,
        name: &str,
        settings: DebrisSettings,
        file: Option<Arc<Model>>,
    ) -> Result<Self, Error> {
        let form =
            settings.form(file.as_deref(), geometry.settings()).map_err(|error| error.under(&["debris", name]))?;
        let (path, ring, model) = (format!("debris.{name}"), Ring::new(settings.count), form.model.clone().into());
        let desc = GridDesc::d2(Self::STATE.format(), [PER_ROW, ring.capacity.div_ceil(PER_ROW)]);
        let (states, neighbours) = gpu.all_or_nothing::<_, Error>(|gpu| {
            let states = GRIDS.iter().map(|_| Twins::new(gpu, &path, desc, "count")).collect::<Result<Vec<_>, _>>()?;
            let sorter = collides(&settings, &form).then(|| Neighbours::new(gpu, &path, ring.capacity));
            Ok((states, sorter.transpose().map_err(|error| error.cured_by(format_args!("lower `{path}.count`")))?))
        })?;
        let (source, hits, kernel) = (Source::default(), Vec::new(), tumble::kernel(gpu, &settings, &form));
        Ok(Self { source, path, settings, file, form, model, ring, hits, states, kernel, neighbours })
    }

    /// Lets a shader import `package::piece::{piece, stretch_of}`. It declares the four grids of the [`state`](Self::state).
    pub fn sampled_by(shader: Shader) -> Shader {
        GRIDS.iter().fold(shader.imports([Self::SHADER, crate::particles::Particles::SHADER]), |own, name| {
            own.grid(name, Self::STATE)
        })
    }

    /// The name that it was made with.
    pub fn name(&self) -> &str {
        &self.path["debris.".len()..]
    }

    /// Its settings.
    pub fn settings(&self) -> &DebrisSettings {
        &self.settings
    }

    /// Changes its settings. The pieces stay, unless their count or their shape changes.
    ///
    /// # Errors
    /// `Setting` if a setting is out of range or gives a shape that cannot be used, and `Gpu` if the device has no
    /// room. It is then as it was.
    pub fn set_settings(&mut self, gpu: &mut Gpu, geometry: &Geometry, settings: DebrisSettings) -> Result<(), Error> {
        settings.validate(geometry.settings()).map_err(|error| error.under(&["debris", self.name()]))?;
        let shape = |own: &DebrisSettings| (own.count, own.shape, own.proportions, own.radius, own.variation);
        let build =
            |own: &DebrisSettings| (own.material.clone(), own.collide, own.mass.is_some(), own.emitter.model.is_some());
        let is_same_shape = shape(&settings) == shape(&self.settings);
        if is_same_shape && build(&settings) == build(&self.settings) {
            self.settings = settings;
            return Ok(());
        }
        let mut fresh = Self::new(gpu, geometry, self.name(), settings, self.file.clone())?;
        if is_same_shape {
            std::mem::swap(&mut fresh.states, &mut self.states);
            std::mem::swap(&mut fresh.ring, &mut self.ring);
            std::mem::swap(&mut fresh.source, &mut self.source);
        }
        std::mem::replace(self, fresh).destroy(gpu);
        Ok(())
    }

    /// The shape of its pieces.
    pub fn form(&self) -> &Form {
        &self.form
    }

    /// What each piece is drawn as, at a radius of 1.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// Each piece's linear colour is multiplied by something between this and white.
    pub fn tint(&self) -> Vec3 {
        let own = if self.settings.shape == Some(Chip::Leaf) {
            Vec3::new(0.62, 0.2, 0.3)
        } else {
            Vec3::new(0.5, 0.48, 0.47)
        };
        self.settings.tint.map_or(if self.file.is_some() { Vec3::splat(0.8) } else { own }, |own| own.0)
    }

    /// What `stretch_of` takes: the largest radius in metres, then the shares by which a piece varies as a whole and
    /// along each axis.
    pub fn size(&self) -> Vec3 {
        let is_lumpy = self.file.is_none() && self.settings.shape.unwrap_or_default() == Chip::Stone;
        let uneven = if is_lumpy { 0.6 } else { 0.0 };
        Vec3::new(self.form.radius, self.settings.variation * (1.0 - uneven), self.settings.variation * uneven)
    }

    /// The box in which the pieces that may be alive started.
    pub fn bounds(&self) -> Bounds {
        self.ring.bounds()
    }

    /// The pieces after the last step.
    #[doc(hidden)]
    pub fn state(&self) -> [Grid; 4] {
        std::array::from_fn(|index| self.states[index].current())
    }

    /// A burst of all its pieces as the settings would start it, to change and [`emit`](Self::emit).
    pub fn burst(&self) -> Burst {
        let plain = self.settings.burst(self.form.radius);
        self.source.aimed(&self.settings.emitter, &plain).unwrap_or(plain)
    }

    /// Starts a burst in the next step. It is `false` if that step has no room for another, or this one is not finite.
    #[must_use = "the burst may have been refused"]
    pub fn emit(&mut self, burst: &Burst) -> bool {
        let is_taken = self.ring.emit(burst);
        self.source.spawn(&self.settings.emitter, burst, |_| is_taken);
        is_taken
    }

    /// Throws the pieces within a hit's radius, in the next step.
    ///
    /// # Errors
    /// Names the field of the hit that is out of range.
    pub fn hit(&mut self, hit: Hit) -> Result<(), SettingError> {
        hit.validate()?;
        if (hit.velocity != Vec3::ZERO || hit.outward != 0.0) && !self.bounds().is_empty() {
            self.hits.push(hit);
        }
        Ok(())
    }

    /// Frees what it holds on the device.
    pub fn destroy(self, gpu: &mut Gpu) {
        self.states.into_iter().for_each(|own| own.destroy(gpu));
        self.neighbours.into_iter().for_each(|own| own.destroy(gpu));
        self.kernel.destroy(gpu);
        self.source.destroy(gpu);
    }
}

fn collides(settings: &DebrisSettings, form: &Form) -> bool {
    settings.collide.unwrap_or(!form.is_flat())
}
