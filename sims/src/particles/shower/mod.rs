//! An effect as it runs: weather that fills a box, or particles from an emitter.

mod appearance;

use std::sync::Arc;

use appearance::shaped;
use diptych_assets::{Bounds, Field, Image, Model};
use diptych_hal::{Gpu, Grid};
use glam::Vec3;

use super::{Collision, Drift, Flags, Forces, ParticleSettings, Particles, Style};
use crate::readying::ready_or_destroy;
use crate::source::{Burst, Source};
use crate::{Error, STEP, Simulation, Situation, Surroundings};

/// A stream with no schedule has been running for at most this many seconds at the start.
const LONGEST_HEAD_START: f32 = 10.0;
/// The steps after which the eddies repeat.
const EDDY_PERIOD: u32 = 1200;

/// An effect on a device.
pub struct Shower {
    /// What its particles start from.
    pub source: Source,
    name: String,
    settings: ParticleSettings,
    particles: Particles,
    texture: Option<Arc<Image>>,
    /// The game's own, and the one of its `shape`.
    meshes: [Option<Arc<Model>>; 2],
    /// The box that it last stood in.
    home: Bounds,
    is_culled: bool,
}

impl Shower {
    /// The names of the fields of any particles, with a row for each living one: metres, and metres a second.
    pub const FIELDS: &[&str] = &["position", "velocity"];

    /// An effect that is already running, with nothing around it. Its passes are named `particles.<name>.*`.
    ///
    /// # Errors
    /// `Setting` if a setting is out of range, and `Gpu` if the device has no room or refuses a shader.
    pub fn new(gpu: &mut Gpu, name: &str, settings: ParticleSettings) -> Result<Self, Error> {
        let shower = Self::unstarted(gpu, name, settings)?;
        ready_or_destroy(gpu, shower, Self::destroy, |own, gpu| {
            own.start(gpu, None, &Situation::at(own.settings.position))
        })
    }

    /// An effect with no particle yet. Call [`start`](Self::start) once its surface, if it has one, is placed.
    ///
    /// # Errors
    /// `Setting` if a setting is out of range, and `Gpu` if the device has no room.
    #[doc(hidden)]
    pub fn unstarted(gpu: &mut Gpu, name: &str, settings: ParticleSettings) -> Result<Self, Error> {
        let settings = settings.named(name);
        settings.validate().map_err(|error| error.under(&["particles", name]))?;
        let path = format!("particles.{name}");
        let particles =
            gpu.all_or_nothing(|gpu| Particles::flagged(gpu, &path, settings.count(), &flags(&settings)))?;
        let (source, texture, meshes, home) = (Source::default(), None, [None, shaped(&settings)], Bounds::EMPTY);
        Ok(Self { source, name: name.into(), settings, particles, texture, meshes, home, is_culled: false })
    }

    /// Starts what is due at time 0. Weather, and a stream with no schedule, are then well under way.
    ///
    /// # Errors
    /// `Gpu` if the device refuses the kernel or a pass, or has no room for an emitter's surface.
    pub fn start(&mut self, gpu: &mut Gpu, around: Option<Surroundings>, situation: &Situation) -> Result<(), Error> {
        if self.settings.is_weather() {
            let stream = self.stream(around);
            (self.home, _) = (self.weather_box(), self.particles.emit(&stream));
            self.cull(situation);
            return self.fly(gpu, around);
        }
        for _ in 0..(f32::from(self.is_steady()) * self.settings.life().min(LONGEST_HEAD_START) / STEP) as u32 {
            self.step(gpu, around, situation)?;
            self.source.hush();
        }
        self.step(gpu, around, situation)
    }

    /// The name that it was made with.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its settings.
    pub fn settings(&self) -> &ParticleSettings {
        &self.settings
    }

    /// Changes its settings. It is `true` if its particles could not be kept, and it wants another [`start`](Self::start).
    ///
    /// # Errors
    /// `Setting` if a setting is out of range, and `Gpu` if the device has no room. It is then as it was.
    pub fn set_settings(&mut self, gpu: &mut Gpu, settings: ParticleSettings) -> Result<bool, Error> {
        let mut settings = settings.named(&self.name);
        settings.validate().map_err(|error| error.under(&["particles", &self.name]))?;
        let (capacity, has_room) = (self.particles.capacity(), settings.count.is_none() && !settings.is_weather());
        // A rate that is keyed must not empty it at every step, so room that follows from the rate only ever doubles.
        let count = match settings.count() {
            count if has_room && count <= capacity => capacity,
            count if has_room => count.max(2 * capacity).min(Particles::MAX),
            count => count,
        };
        let is_fresh = count != capacity || flags(&settings) != flags(&self.settings);
        if is_fresh {
            let fresh =
                gpu.all_or_nothing(|gpu| Particles::flagged(gpu, self.particles.path(), count, &flags(&settings)))?;
            std::mem::replace(&mut self.particles, fresh).destroy(gpu);
        }
        std::mem::swap(&mut self.settings, &mut settings);
        let mesh = |own: &ParticleSettings| (own.shape, own.look(false, false).style);
        if mesh(&settings) != mesh(&self.settings) {
            self.meshes[1] = shaped(&self.settings);
        }
        Ok(is_fresh && self.settings.is_weather())
    }

    /// Its particles.
    pub fn particles(&self) -> &Particles {
        &self.particles
    }

    /// The box that its particles start in.
    pub fn bounds(&self) -> Bounds {
        self.home
    }

    /// Whether it was too far from the eye at the last step to be stepped or drawn.
    pub fn is_culled(&self) -> bool {
        self.is_culled
    }

    /// A burst of all its particles as the settings would start it, to change and [`emit`](Self::emit).
    pub fn burst(&self) -> Burst {
        self.source.aimed(&self.settings.emitter, &self.plain()).unwrap_or(self.plain())
    }

    /// Starts a burst in the next step, with the emitter's gust and heat. It is `false` if that step has no room for
    /// another, or this one is not finite.
    #[must_use = "the burst may have been refused"]
    pub fn emit(&mut self, burst: &Burst) -> bool {
        let is_taken = self.particles.emit(burst);
        self.source.spawn(&self.settings.emitter, burst, |_| is_taken);
        is_taken
    }

    /// Takes one step, riding the wind and meeting the geometry if there are any.
    ///
    /// # Errors
    /// `Gpu` if the device refuses the kernel or a pass, or has no room for an emitter's surface.
    pub fn step(&mut self, gpu: &mut Gpu, around: Option<Surroundings>, situation: &Situation) -> Result<(), Error> {
        let (settings, was_culled) = (&self.settings, self.is_culled);
        if settings.is_weather() {
            self.home = self.weather_box();
            if !self.cull(situation) && !was_culled {
                let stream = self.stream(around);
                self.particles.replace_the_dead(&stream);
            }
        } else {
            self.source.follow(gpu, &settings.emitter, situation)?;
            let rate =
                if settings.emitter.has_schedule() { 0.0 } else { settings.count() as f32 / (settings.life() + STEP) };
            let burst = self.source.step(&settings.emitter, &self.plain(), rate);
            // Where it stands now, or else where a game last started any.
            let flowing = burst.filter(|_| settings.emitter.rate.unwrap_or(rate) > 0.0).map(|own| own.bounds());
            let due = burst.filter(|own| own.count > 0);
            self.home =
                flowing.unwrap_or(due.map(|own| own.bounds()).into_iter().chain([self.particles.bounds()]).collect());
            if !self.cull(situation) {
                due.iter().for_each(|own| _ = self.particles.emit(own));
            }
        }
        if self.is_culled {
            // What a game has started meanwhile is not kept for later.
            self.particles.ring.take();
            return self.particles.kernel.require(gpu, around);
        }
        if was_culled {
            // What was frozen when the eye left would have ended long ago.
            let state = self.particles.state();
            gpu.write_grid(state, &vec![0.0; 4 * state.size().element_product() as usize])?;
            if self.is_steady() {
                return self.start(gpu, around, situation);
            }
        }
        self.fly(gpu, around)
    }

    fn is_steady(&self) -> bool {
        let emitter = &self.settings.emitter;
        !emitter.has_schedule() && emitter.start == 0.0 && emitter.stop.is_none()
    }

    fn cull(&mut self, situation: &Situation) -> bool {
        self.is_culled = !self.home.is_empty() && self.home.distance(situation.eye) > self.settings.cull;
        self.is_culled
    }

    fn fly(&mut self, gpu: &mut Gpu, around: Option<Surroundings>) -> Result<(), Error> {
        self.particles.kernel.require(gpu, around)?;
        if self.particles.bounds().is_empty() {
            return Ok(());
        }
        let (settings, preset) = (&self.settings, self.settings.effect().preset());
        let (drag, fall) = (settings.drag.unwrap_or(preset.drag), preset.fall.unwrap_or(0.0));
        let has_wind = around.is_some_and(|own| own.wind.is_some());
        // Weather starts at the speed that it keeps. With a wind, the kernel does the dragging.
        let is_dragged =
            !has_wind && (!settings.is_weather() || settings.gravity.is_some() || settings.turbulence.is_some());
        let forces = Forces {
            gravity: settings.gravity.unwrap_or(Vec3::Y * preset.lift),
            wind: self.air(None) - Vec3::Y * fall,
            drag: if is_dragged { drag } else { 0.0 },
            _more: (),
        };
        let drift = Drift {
            pull: drag * STEP,
            fall,
            bounce: settings.bounce.unwrap_or(preset.bounce),
            margin: if preset.fall.is_some() { 0.1 } else { 0.02 },
            turbulence: settings.turbulence.unwrap_or(preset.turbulence) * STEP,
            eddies_per_metre: preset.eddies.recip(),
            phase: (self.particles.steps() % EDDY_PERIOD) as f32 / EDDY_PERIOD as f32,
            grip: preset.grip,
        };
        let mut frame = gpu.frame();
        self.particles.fly(&mut frame, &forces, around, drift, self.source.resource());
        Ok(frame.submit()?)
    }

    /// The velocity of the open air around it, in metres a second.
    pub fn air(&self, around: Option<Surroundings>) -> Vec3 {
        let global = around.and_then(|own| own.wind).map(|wind| wind.settings().velocity);
        global.or(self.settings.wind).unwrap_or(self.settings.effect().preset().wind)
    }

    fn weather_box(&self) -> Bounds {
        Bounds::centered(self.settings.position + Vec3::Y * self.settings.size().y / 2.0, self.settings.size())
    }

    /// All of them, before the emitter has its say.
    fn plain(&self) -> Burst {
        let (settings, preset) = (&self.settings, self.settings.effect().preset());
        // A ribbon joins each to the next, so they must keep in line and end in turn.
        let scatter = f32::from(self.look().style != Style::Ribbon);
        Burst {
            count: settings.count(),
            origin: settings.position,
            extent: settings.size.unwrap_or(settings.size() * scatter) / 2.0,
            volume: preset.volume,
            velocity: Vec3::Y * preset.fall.map_or(preset.rise * scatter, |fall| -fall),
            spread: Vec3::splat(preset.spread * scatter),
            outward: if settings.emitter.model.is_some() { preset.outward.abs() } else { preset.outward } * scatter,
            life: settings.life(),
            life_variation: preset.life_variation * scatter,
            ..Burst::default()
        }
    }

    /// All of the weather, under way.
    fn stream(&self, around: Option<Surroundings>) -> Burst {
        let (plain, size, air) = (Burst { is_under_way: true, ..self.plain() }, self.settings.size(), self.air(around));
        if self.settings.effect().hugs() {
            // A fluid wind gives each its velocity where it starts.
            let velocity = if around.is_some_and(|own| own.wind.is_some()) { Vec3::ZERO } else { air };
            return Burst {
                origin: plain.origin + Vec3::Y * size.y / 2.0 - velocity * plain.life / 2.0,
                velocity,
                ..plain
            };
        }
        Burst {
            // Upwind, so that they pass the middle half way down.
            origin: plain.origin + Vec3::Y * size.y - air.with_y(0.0) * plain.life / 2.0,
            extent: size.with_y(-plain.velocity.y * STEP) / 2.0,
            velocity: air.with_y(plain.velocity.y),
            ..plain
        }
    }

    /// Frees what it holds on the device.
    pub fn destroy(self, gpu: &mut Gpu) {
        self.particles.destroy(gpu);
        self.source.destroy(gpu);
    }
}

fn flags(settings: &ParticleSettings) -> Flags {
    let (preset, is_weather) = (settings.effect().preset(), settings.is_weather());
    let collision = settings.collision.unwrap_or(preset.collision);
    [
        ("EMITTED", !is_weather),
        ("SURFACE", settings.emitter.model.is_some()),
        ("HUGS", is_weather && settings.effect().hugs()),
        ("STIRRED", settings.turbulence.is_some() || preset.turbulence > 0.0),
        ("SOLID", collision != Collision::None),
        ("ENDS", collision == Collision::End),
    ]
}

impl Simulation for Shower {
    fn path(&self) -> &str {
        self.particles.path()
    }

    fn grids(&self) -> Vec<(&'static str, Grid)> {
        self.particles.grids()
    }

    fn counters(&self) -> Vec<u32> {
        let home = [self.home.min, self.home.max];
        [&self.particles.counters()[..], &self.source.counters(), bytemuck::cast_slice(&home), &[self.is_culled.into()]]
            .concat()
    }

    fn set_counters(&mut self, counters: &[u32]) {
        self.particles.set_counters(counters);
        if let Some(&[a, b, c, d, home @ .., is_culled]) = counters.last_chunk::<11>() {
            let [min, max] = bytemuck::cast::<_, [Vec3; 2]>(home);
            self.source.set_counters([a, b, c, d]);
            (self.home, self.is_culled) =
                (if (max - min).is_finite() { Bounds { min, max } } else { Bounds::EMPTY }, is_culled != 0);
        }
    }

    fn fields(&self) -> &'static [&'static str] {
        Self::FIELDS
    }

    fn field(&self, gpu: &mut Gpu, index: usize) -> Result<Field, Error> {
        self.particles.field(gpu, index)
    }
}
