//! Fire that spreads between linked spheres, by times and not by temperatures.

mod fuel;
mod links;
mod news;
mod plume;
mod settings;

use diptych_assets::{Bounds, Field, SettingError};
use diptych_hal::{Format, Gpu, Grid, GridDesc, GridKind, Shader, Texture, TextureDesc, block, shader_file};
pub use fuel::{FirePoint, Fuel};
use glam::{Affine3A, Vec3};
pub use news::{Burning, Ignition, News, Phase};
use plume::Plumes;
pub use settings::{FireSettings, Heat, HeatKind};

use crate::binned::Binned;
use crate::particles::Particles;
use crate::spawned::{Lifetime, Spawned};
use crate::state::Twins;
use crate::surroundings::Feeling;
use crate::{Error, STEP, Simulation, Situation, Surroundings};

/// As in `fire.wesl`.
const PER_ROW: u32 = 512;
/// The side of the heat sources' bins.
const BIN: f32 = 4.0;

block! {
    struct Params { ignite: f32, burn: f32, spread: f32, wind_response: f32, seconds: f32, bins_per_metre: f32 }
}

/// A fire on a device.
pub struct Fire {
    settings: FireSettings,
    points: Vec<FirePoint>,
    bounds: Bounds,
    largest_radius: f32,
    mean_radius: f32,
    /// What lights it if the settings name nothing.
    match_place: Option<FirePoint>,
    states: Twins,
    places: Grid,
    times: Texture,
    links: Texture,
    kernel: Feeling,
    sources: Binned,
    spawned: Spawned,
    plumes: Plumes,
    news: Option<News>,
    steps: u32,
}

impl Fire {
    /// The kind of grid that each of the [`point_grids`](Self::point_grids) is.
    pub const STATE: GridKind = GridKind::D2(Format::Rgba32f);
    /// The names of its fields, with a row for each point: where it is in metres, its [`Phase`] as a number from 0, and
    /// the rest of its [`Burning`].
    pub const FIELDS: &[&str] = &["position", "state", "warmth", "char", "fierceness", "source"];
    /// The most points in one fire.
    pub const MAX_POINTS: usize = 1 << 21;

    /// Cold points, linked to their neighbours. Its passes are named `fire.*`. The settings' `fuel` is not looked at:
    /// [`Fuel::scatter`] turns that into points.
    ///
    /// # Errors
    /// `Setting` if a setting is out of range or [`check`](Self::check) refuses the points, and `Gpu` if the device has
    /// no room.
    pub fn new(gpu: &mut Gpu, settings: FireSettings, points: Vec<FirePoint>) -> Result<Self, Error> {
        settings.validate().and(Self::check(&points)).map_err(|error| error.under(&["fire"]))?;
        gpu.all_or_nothing(|gpu| Self::make(gpu, settings, points))
    }

    fn make(gpu: &mut Gpu, settings: FireSettings, points: Vec<FirePoint>) -> Result<Self, Error> {
        let rows = (points.len() as u32).div_ceil(PER_ROW).max(1);
        let desc = GridDesc::d2(Self::STATE.format(), [PER_ROW, rows]);
        let (states, places) = (Twins::new(gpu, "fire", desc, "fuel")?, gpu.create_grid("fire", desc)?);
        let mut table = |width| gpu.create_texture("fire", TextureDesc::new(Self::STATE.format(), [width, rows]));
        let (times, links) = (table(PER_ROW)?, table(2 * PER_ROW)?);
        let time = |own: &FirePoint| [own.ignite.unwrap_or(0.0), own.burn.unwrap_or(0.0), own.dampness, 0.0];
        fill(gpu, places.into(), points.iter().flat_map(|own| own.position.extend(own.radius).to_array()))?;
        fill(gpu, times, points.iter().flat_map(time))?;
        fill(gpu, links, links::link(&points).into_iter().flatten())?;

        let root = Shader::new(shader_file!("spread.wesl")).block::<Params>();
        let complete = |shader: Shader| {
            let own = Self::sampled_by(shader).imports([shader_file!("../binned.wesl")]);
            own.grid("fire_times", Self::STATE).grid("fire_links", Self::STATE)
        };
        let (bounds, radii) =
            (Bounds::around(points.iter().map(|own| own.position)), points.iter().map(|own| own.radius));
        let off_middle = |own: &FirePoint| own.position.distance_squared(bounds.center());
        Ok(Self {
            bounds,
            largest_radius: radii.clone().fold(0.0, f32::max),
            mean_radius: (radii.map(f64::from).sum::<f64>() / points.len().max(1) as f64) as f32,
            match_place: points.iter().copied().min_by(|a, b| off_middle(a).total_cmp(&off_middle(b))),
            kernel: Feeling::new(root, complete, Self::STATE),
            sources: Binned::new(gpu, "fire.heat", BIN)?,
            spawned: Spawned::default(),
            plumes: Plumes::new(gpu, [settings.flames, settings.smoke], points.len())?,
            news: None,
            steps: 0,
            settings,
            points,
            states,
            places,
            times,
            links,
        })
    }

    /// Refuses points that are too many, or out of range.
    ///
    /// # Errors
    /// Names `fuel` if there are over [`MAX_POINTS`](Self::MAX_POINTS), or the field of a point that is out of range.
    pub fn check(points: &[FirePoint]) -> Result<(), SettingError> {
        if points.len() > Self::MAX_POINTS {
            let problem = format!("has {} points, but the limit is {}", points.len(), Self::MAX_POINTS);
            return Err(SettingError::new("fuel", problem));
        }
        points.iter().try_for_each(FirePoint::validate).map_err(|error| error.under(&["fuel"]))
    }

    /// Lets a shader import `package::fire::fire_point`. It declares the two [`point_grids`](Self::point_grids).
    pub fn sampled_by(shader: Shader) -> Shader {
        shader.imports([shader_file!("fire.wesl")]).grid("fire", Self::STATE).grid("fire_places", Self::STATE)
    }

    /// Its points' states after the last step, and their places.
    #[doc(hidden)]
    pub fn point_grids(&self) -> [Grid; 2] {
        [self.states.current(), self.places]
    }

    /// Its points.
    pub fn points(&self) -> &[FirePoint] {
        &self.points
    }

    /// The box around the middles of its points.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The mean radius of its points, in metres, which flames are sized by.
    pub fn mean_radius(&self) -> f32 {
        self.mean_radius
    }

    /// Its flames and its smoke, if it has any.
    #[doc(hidden)]
    pub fn plumes(&self) -> [Option<&Particles>; 2] {
        self.plumes.sets.each_ref().map(Option::as_ref)
    }

    /// Itself, its flames and its smoke.
    #[doc(hidden)]
    pub fn simulations(&self) -> impl Iterator<Item = &dyn Simulation> {
        [self as &dyn Simulation].into_iter().chain(self.plumes().into_iter().flatten().map(|own| own as _))
    }

    /// Its flames and its smoke, to restore.
    #[doc(hidden)]
    pub fn plumes_mut(&mut self) -> impl Iterator<Item = &mut Particles> {
        self.plumes.sets.iter_mut().flatten()
    }

    /// Its settings.
    pub fn settings(&self) -> &FireSettings {
        &self.settings
    }

    /// Changes its settings. Its points stay, and burn on.
    ///
    /// # Errors
    /// `Setting` if a setting is out of range, and `Gpu` if the device has no room for the flames or the smoke. It is
    /// then as it was.
    pub fn set_settings(&mut self, gpu: &mut Gpu, settings: FireSettings) -> Result<(), Error> {
        settings.validate().map_err(|error| error.under(&["fire"]))?;
        if (settings.flames, settings.smoke) != (self.settings.flames, self.settings.smoke) {
            let plumes =
                gpu.all_or_nothing(|gpu| Plumes::new(gpu, [settings.flames, settings.smoke], self.points.len()))?;
            std::mem::replace(&mut self.plumes, plumes).destroy(gpu);
        }
        self.settings = settings;
        Ok(())
    }

    /// Adds a heat source with a `life`, whose `start` counts from now.
    ///
    /// # Errors
    /// `Setting` if the source is out of range, has no `life`, or has an `attach`.
    pub fn spawn(&mut self, heat: &Heat) -> Result<(), Error> {
        heat.validate()?;
        let lifetime = Lifetime::new(self.steps, heat.start, heat.life);
        Ok(self.spawned.add(heat.packed(Affine3A::IDENTITY), lifetime, heat.attach.is_some())?)
    }

    /// Has every step from now on read the points back, for [`news`](Self::news). Waits for the device, this once.
    ///
    /// # Errors
    /// `Gpu` if the device cannot be read back.
    pub fn listen(&mut self, gpu: &mut Gpu) -> Result<(), Error> {
        self.news.get_or_insert_default().begin(gpu, self.states.current(), self.points.len(), self.steps)
    }

    /// What has been heard since [`listen`](Self::listen).
    pub fn news(&mut self) -> Option<&mut News> {
        self.news.as_mut()
    }

    /// The state of every point now. Waits for the device.
    ///
    /// # Errors
    /// `Gpu` if the device cannot be read back.
    pub fn states(&self, gpu: &mut Gpu) -> Result<Vec<Burning>, Error> {
        let cells = gpu.read_grid(self.states.current())?;
        Ok(cells.as_chunks().0[..self.points.len()].iter().map(|&own| own.into()).collect())
    }

    /// Makes it ready without taking a step.
    ///
    /// # Errors
    /// `Gpu` if the device refuses a kernel or, after [`listen`](Self::listen), cannot be read back.
    pub fn start(&mut self, gpu: &mut Gpu, around: Option<Surroundings>) -> Result<(), Error> {
        self.require(gpu, around)?;
        if self.news.is_some() { self.listen(gpu) } else { Ok(()) }
    }

    fn require(&mut self, gpu: &mut Gpu, around: Option<Surroundings>) -> Result<(), Error> {
        self.kernel.require(gpu, around)?;
        self.plumes.require(gpu, around)
    }

    /// Takes one step. With no wind around it, the air is still.
    ///
    /// # Errors
    /// `Gpu` if the device refuses a kernel, a pass or a readback, or has no room for the heat sources.
    pub fn step(&mut self, gpu: &mut Gpu, around: Option<Surroundings>, situation: &Situation) -> Result<(), Error> {
        self.require(gpu, around)?;
        self.list_sources(gpu, situation)?;
        let FireSettings { ignite, burn, spread, wind_response, .. } = self.settings;
        let params = Params { ignite, burn, spread, wind_response, seconds: STEP, bins_per_metre: BIN.recip() };
        let ([current, next], mut frame) = (self.states.turn(), gpu.frame());
        let run = self.kernel.begin(&mut frame, "fire.step", around).bind(1, &[self.sources.texture().into()]);
        run.read(current).read(self.places).read(self.times).read(self.links).write(next).run(&params);
        self.plumes.step(&mut frame, [next, self.places], self.points.len(), around);
        frame.submit()?;
        self.steps = self.steps.saturating_add(1);
        self.news.iter_mut().try_for_each(|news| news.follow(gpu, next, &self.points, self.steps))
    }

    fn list_sources(&mut self, gpu: &mut Gpu, situation: &Situation) -> Result<(), Error> {
        let lit =
            |own: FirePoint| Heat { position: own.position, radius: own.radius, life: Some(0.0), ..Heat::default() };
        let the_match = self.match_place.filter(|_| self.settings.heat.is_none()).map(lit);
        let named = self.settings.heat.iter().flat_map(|all| all.values()).chain(&the_match).filter_map(|own| {
            Some((own.packed(situation.holder(own.attach.as_ref())?), Lifetime::new(0, own.start, own.life)))
        });
        let alive = named.chain(self.spawned.at(self.steps)).filter(|(_, life)| life.strength(self.steps).is_some());
        let reach = |item: &crate::binned::Item| Vec3::splat(2.0 * (item[0].w + self.largest_radius));
        self.sources
            .set(gpu, alive.map(|(item, _)| (Bounds::centered(item[0].truncate(), reach(&item)), item)).collect())
    }

    /// Frees what it holds on the device.
    pub fn destroy(mut self, gpu: &mut Gpu) {
        self.news.iter_mut().for_each(|news| news.end(gpu));
        self.states.destroy(gpu);
        [self.places.into(), self.times, self.links].into_iter().for_each(|own: Texture| gpu.destroy_texture(own));
        self.kernel.destroy(gpu);
        self.sources.destroy(gpu);
        self.plumes.destroy(gpu);
    }
}

/// The rest of the texture is zero.
fn fill(gpu: &mut Gpu, texture: Texture, values: impl Iterator<Item = f32>) -> Result<(), Error> {
    let values: Vec<_> = values.chain(std::iter::repeat(0.0)).take(gpu.texture(texture)?.bytes() / 4).collect();
    Ok(gpu.write_texture(texture, 0, bytemuck::cast_slice(&values))?)
}

impl Simulation for Fire {
    fn path(&self) -> &str {
        "fire"
    }

    fn grids(&self) -> Vec<(&'static str, Grid)> {
        vec![("points", self.states.current())]
    }

    fn counters(&self) -> Vec<u32> {
        [&[self.steps], self.spawned.counters()].concat()
    }

    /// Call [`start`](Fire::start) afterwards.
    fn set_counters(&mut self, counters: &[u32]) {
        if let Some((&steps, spawned)) = counters.split_first() {
            (self.steps, self.spawned) = (steps, Spawned::from_counters(spawned));
        }
    }

    fn fields(&self) -> &'static [&'static str] {
        Self::FIELDS
    }

    fn field(&self, gpu: &mut Gpu, index: usize) -> Result<Field, Error> {
        let channels = [0..3, 3..4, 4..5, 5..6, 6..7, 7..10][index.min(5)].clone();
        let row = |(point, own): (&FirePoint, Burning)| {
            let ([x, y, z], [a, b, c]) = (point.position.into(), own.source.into());
            let all = [x, y, z, own.phase as u8 as f32, own.warmth, own.char, own.fierceness, a, b, c];
            channels.clone().map(move |channel| all[channel])
        };
        let values = self.points.iter().zip(self.states(gpu)?).flat_map(row).collect();
        Ok(Field { shape: vec![self.points.len(), channels.len()], values })
    }
}
