//! Small rigid pieces that tumble, meet the geometry, the colliders and each other, and come to rest.

mod form;
mod neighbours;
mod settings;

use std::sync::Arc;

use bytemuck::Zeroable;
use diptych_assets::generate::Chip;
use diptych_assets::{Bounds, Field, Model, Scratch, SettingError};
use diptych_hal::{Format, Gpu, Grid, GridDesc, GridKind, Resource, Shader, ShaderFile, block, shader_file};
pub use form::Form;
use glam::{Quat, Vec3, Vec4};
use neighbours::{Cells, Neighbours};
pub use settings::DebrisSettings;

use crate::source::{BURSTS_PER_STEP, Launch, Ring};
use crate::source::{Burst, Source};
use crate::state::Twins;
use crate::surroundings::Feeling;
use crate::{Error, Geometry, Hit, STEP, Simulation, Situation, Surroundings};

/// As in `piece.wesl`.
const PER_ROW: u32 = 512;
const GRIDS: [&str; 4] = ["places", "turns", "motions", "spins"];
/// As in `tumble.wesl`. More wait for the next step.
const HITS_PER_STEP: usize = 4;
/// The calm steps after which a piece sleeps.
const PATIENCE: f32 = 15.0;

block! {
    struct Params {
        gravity: Vec3,
        seconds: f32,
        size: Vec3,
        skin: f32,
        friction: f32,
        restitution: f32,
        rolling: f32,
        drag: f32,
        patience: f32,
        waking_wind: f32,
        leap: f32,
        spin: f32,
        capacity: u32,
        seed: u32,
        _before_cells: [u32; 2],
        cells: Cells,
        hits: [Vec4; 2 * HITS_PER_STEP],
        launches: [Launch; BURSTS_PER_STEP],
    }
}

/// One piece of debris, or any rigid body.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Piece {
    /// That of its centre of mass.
    pub position: Vec3,
    /// How it is turned.
    pub rotation: Quat,
    /// In metres a second.
    pub velocity: Vec3,
    /// In radians a second, about this axis.
    pub spin: Vec3,
    /// Whether it sleeps.
    pub is_asleep: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

/// Pieces of one shape on a device.
pub struct Debris {
    /// What they start from.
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
    /// Of the living: three values each, a quaternion for `rotation`, and 0 or 1 for `asleep`.
    pub const FIELDS: &[&str] = &["position", "velocity", "rotation", "spin", "asleep"];
    /// The most that one set holds.
    pub const MAX: u32 = 1 << 21;
    /// The module `piece`, which reads them.
    pub const SHADER: ShaderFile = shader_file!("piece.wesl");

    /// Room for pieces, with none there. Its passes are named `debris.<name>.*`. `file` is the model that the settings name.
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
        let (source, hits, states, neighbours) = Default::default();
        let kernel = kernel(gpu, &settings, &form);
        let mut debris = Self { source, path, settings, file, form, model, ring, hits, states, kernel, neighbours };
        match debris.allocate(gpu) {
            Ok(()) => Ok(debris),
            Err(error) => {
                debris.destroy(gpu);
                Err(error)
            }
        }
    }

    fn allocate(&mut self, gpu: &mut Gpu) -> Result<(), Error> {
        let desc = GridDesc::d2(Self::STATE.format(), [PER_ROW, self.ring.capacity.div_ceil(PER_ROW)]);
        while self.states.len() < GRIDS.len() {
            self.states.push(Twins::new(gpu, &self.path, desc, "count")?);
        }
        let sorter = collides(&self.settings, &self.form).then(|| Neighbours::new(gpu, &self.path, self.ring.capacity));
        self.neighbours =
            sorter.transpose().map_err(|error| error.cured_by(format_args!("lower `{}.count`", self.path)))?;
        Ok(())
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

    /// Their shape.
    pub fn form(&self) -> &Form {
        &self.form
    }

    /// What each is drawn as, at a radius of 1.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// Each one's colour is multiplied by something between this and white.
    pub fn tint(&self) -> Vec3 {
        let own = if self.settings.shape == Some(Chip::Leaf) {
            Vec3::new(0.62, 0.2, 0.3)
        } else {
            Vec3::new(0.5, 0.48, 0.47)
        };
        self.settings.tint.map_or(if self.file.is_some() { Vec3::splat(0.8) } else { own }, |own| own.0)
    }

    /// What `stretch_of` takes.
    pub fn size(&self) -> Vec3 {
        let is_lumpy = self.file.is_none() && self.settings.shape.unwrap_or_default() == Chip::Stone;
        let uneven = if is_lumpy { 0.6 } else { 0.0 };
        Vec3::new(self.form.radius, self.settings.variation * (1.0 - uneven), self.settings.variation * uneven)
    }

    /// The box in which those that may be alive started.
    pub fn bounds(&self) -> Bounds {
        self.ring.bounds()
    }

    /// The pieces after the last step.
    pub fn state(&self) -> [Grid; 4] {
        std::array::from_fn(|index| self.states[index].current())
    }

    /// A burst of all of them as the settings would start it, to change and [`emit`](Self::emit).
    pub fn burst(&self) -> Burst {
        let plain = self.settings.burst(self.form.radius);
        self.source.aimed(&self.settings.emitter, &plain).unwrap_or(plain)
    }

    /// Starts a burst in the next step. It is `false` if that step has no room for another, or this one is not finite.
    pub fn emit(&mut self, burst: &Burst) -> bool {
        let is_taken = self.ring.emit(burst);
        self.source.spawn(&self.settings.emitter, burst, |_| is_taken);
        is_taken
    }

    /// Throws the pieces within a hit's radius, in the next step.
    pub fn hit(&mut self, hit: Hit) -> Result<(), SettingError> {
        hit.validate()?;
        if (hit.velocity != Vec3::ZERO || hit.outward != 0.0) && !self.bounds().is_empty() {
            self.hits.push(hit);
        }
        Ok(())
    }

    /// Replaces all the pieces with these, which last for ever.
    pub fn place(&mut self, gpu: &mut Gpu, pieces: &[Piece]) -> Result<(), Error> {
        let is_finite =
            |own: &Piece| (own.position + own.velocity + own.spin).is_finite() && own.rotation.normalize().is_finite();
        if pieces.len() > self.ring.capacity as usize || !pieces.iter().all(is_finite) {
            return Err(SettingError::new(
                "pieces",
                format_args!("must be finite, and at most {}", self.ring.capacity),
            )
            .into());
        }
        let inner = self.form.inner * self.form.radius * (1.0 - self.settings.variation);
        for (index, grid) in self.state().into_iter().enumerate() {
            let texel = |own: &Piece| {
                let calm = if own.is_asleep { 2.0 * PATIENCE } else { 0.0 };
                let all = [
                    own.position.extend(inner),
                    own.rotation.normalize().into(),
                    own.velocity.extend(calm),
                    own.spin.extend(1.6e7),
                ];
                all[index].to_array()
            };
            let values = pieces.iter().flat_map(texel).chain(std::iter::repeat(0.0));
            gpu.write_grid(grid, &values.take(4 * grid.size().element_product() as usize).collect::<Vec<_>>())?;
        }
        self.ring.rewind(pieces.len() as u32);
        self.ring.haunt(Bounds::around(pieces.iter().map(|own| own.position)), 16_000_000);
        Ok(())
    }

    /// The living, by their slots. Waits for the device.
    pub fn pieces(&self, gpu: &mut Gpu) -> Result<Vec<Piece>, Error> {
        let grids: Vec<_> = self.state().into_iter().map(|grid| gpu.read_grid(grid)).collect::<Result<_, _>>()?;
        let texels = (0..self.ring.capacity as usize)
            .map(|slot| [0, 1, 2, 3].map(|index| Vec4::from_slice(&grids[index][4 * slot..])));
        let piece = |[place, turn, motion, spin]: [Vec4; 4]| Piece {
            position: place.truncate(),
            rotation: Quat::from_vec4(turn),
            velocity: motion.truncate(),
            spin: spin.truncate(),
            is_asleep: self.settings.sleep && motion.w > PATIENCE,
            _more: (),
        };
        Ok(texels.filter(|own| own[0].w > 0.0).map(piece).collect())
    }

    /// Takes one step. The first starts whatever is due at time 0, and moves nothing.
    pub fn step(&mut self, gpu: &mut Gpu, around: Surroundings, situation: &Situation) -> Result<(), Error> {
        self.kernel.require(gpu, Some(around))?;
        self.source.follow(gpu, &self.settings.emitter, situation)?;
        let emitter = &self.settings.emitter;
        if let Some(burst) = self.source.step(emitter, &self.settings.burst(self.form.radius), 0.0) {
            if !emitter.has_schedule() && self.ring.steps == (emitter.start / STEP).round() as u32 {
                self.emit(&Burst { count: self.ring.capacity, ..burst });
            } else {
                self.ring.emit(&burst);
            }
        }
        if self.ring.bounds().is_empty() {
            self.ring.steps = self.ring.steps.wrapping_add(1);
            return Ok(());
        }
        let params = self.params(around.geometry.settings().voxel);
        let (turns, mut frame): (Scratch<_>, _) = (self.states.iter_mut().map(Twins::turn).collect(), gpu.frame());
        let sorted = self.neighbours.as_mut().map(|own| own.sort(&mut frame, &self.path, turns[0][0], &params.cells));
        let [a, b, c, d] = sorted.unwrap_or([Resource::None; 4]);
        let run = self.kernel.begin(&mut frame, format_args!("{}.step", self.path), Some(around));
        let run = run.bind(1, &[self.source.resource(), a, b, c, d]);
        turns.iter().fold(run, |run, &[current, next]| run.read(current).write(next)).run(&params);
        self.ring.steps = self.ring.steps.wrapping_add(1);
        Ok(frame.submit()?)
    }

    fn params(&mut self, voxel: f32) -> Params {
        let DebrisSettings { gravity, friction, restitution, rolling, mass, waking_wind, over_react, .. } =
            self.settings;
        let (is_flat, radius) = (self.form.is_flat(), self.form.radius);
        // The air's pressure at 2 m/s on its widest section, over its mass.
        let drag = mass.map_or(7.0, |mass| 1.2 * 2.0 * radius * radius / mass);
        // Few uneven pieces are as large as they could be along all three axes, and a smaller cell holds fewer.
        let side = 2.0 * self.form.inner * radius * (1.0 - 0.8 * self.size().z);
        let mut due = self
            .hits
            .drain(..self.hits.len().min(HITS_PER_STEP))
            .flat_map(|own| [own.position.extend(own.radius), own.velocity.extend(own.outward)]);
        let hits = std::array::from_fn(|_| due.next().unwrap_or_default());
        drop(due);
        Params {
            hits,
            gravity,
            seconds: STEP,
            size: self.size(),
            // Half of the step between stored distances, by which a sheet could otherwise lie under the ground.
            skin: if is_flat { voxel / 127.0 } else { 0.0 },
            friction,
            restitution: restitution.unwrap_or(if is_flat { 0.0 } else { 0.3 }),
            rolling,
            drag,
            patience: if self.settings.sleep { PATIENCE } else { 1e9 },
            waking_wind,
            leap: if over_react.unwrap_or(is_flat) { 3.2 } else { 0.0 },
            spin: self.settings.spin.to_radians(),
            capacity: self.ring.capacity,
            seed: self.ring.steps,
            _before_cells: [0; 2],
            cells: self.neighbours.as_ref().map_or(Cells::zeroed(), |own| own.cells(side)),
            launches: self.ring.take(),
        }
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

fn kernel(gpu: &Gpu, settings: &DebrisSettings, form: &Form) -> Feeling {
    let library = [shader_file!("rebound.wesl"), shader_file!("crowd.wesl"), shader_file!("cells.wesl")];
    let root = Shader::new(shader_file!("tumble.wesl")).imports(library).block::<Params>().block::<Cells>();
    let root = form
        .compiled_into(Ring::read_by(root))
        .outputs(GRIDS.len())
        .flag("EMITTED", true)
        .flag("CROWDED", collides(settings, form))
        .flag("ATOMIC", gpu.capabilities().compute)
        .flag("AIRY", form.is_flat() || settings.mass.is_some())
        .flag("SURFACE", settings.emitter.model.is_some());
    Feeling::new(root, Debris::sampled_by, Debris::STATE)
}

impl Simulation for Debris {
    fn path(&self) -> &str {
        &self.path
    }

    fn grids(&self) -> Vec<(&'static str, Grid)> {
        GRIDS.into_iter().zip(self.state()).collect()
    }

    fn counters(&self) -> Vec<u32> {
        [&self.ring.counters()[..], &self.source.counters()].concat()
    }

    fn set_counters(&mut self, counters: &[u32]) {
        if let Some((&ring, &[a, b, c, d])) = counters.split_first_chunk() {
            self.hits.clear();
            self.ring.set_counters(ring);
            self.source.set_counters([a, b, c, d]);
        }
    }

    fn fields(&self) -> &'static [&'static str] {
        Self::FIELDS
    }

    fn field(&self, gpu: &mut Gpu, index: usize) -> Result<Field, Error> {
        let (pieces, channels) = (self.pieces(gpu)?, [3, 3, 4, 3, 1][index.min(4)]);
        let row = |own: &Piece| {
            let [position, velocity, spin] = [own.position, own.velocity, own.spin].map(|own| own.extend(0.0));
            let all = [position, velocity, own.rotation.into(), spin, Vec4::splat(own.is_asleep.into())];
            all[index.min(4)].to_array().into_iter().take(channels)
        };
        Ok(Field { shape: vec![pieces.len(), channels], values: pieces.iter().flat_map(row).collect() })
    }
}
