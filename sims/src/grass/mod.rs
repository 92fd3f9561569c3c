//! Grass that stands on a world's ground, sways in its wind, is trodden down and is eaten by its fire.

mod settings;

use diptych_assets::{Bounds, Field};
use diptych_hal::{Format, Gpu, Grid, GridDesc, GridKind, Kernel, Shader, block, shader_file};
use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};
pub use settings::GrassSettings;

use crate::fire::FirePoint;
use crate::geometry::Solid;
use crate::geometry::SolidSet;
use crate::prints::{self, Prints, Softness};
use crate::state::Twins;
use crate::surroundings::Feeling;
use crate::{Error, Fire, Ground, STEP, Simulation, Situation, Surroundings};

const FUEL: GridKind = GridKind::D2(Format::R32f);
/// The wind is felt at least this far up, since the ground stills the cell of air that it passes through.
const FELT_AT: f32 = 1.2;
/// Grass that follows moves by so many cells at a time.
const STRIDE: i32 = 8;
/// The side of the cells in which it is trodden, and how far beyond a body it is pushed aside.
const TRODDEN_CELL: f32 = 0.125;
const PUSHED: f32 = 0.16;

block! {
    struct Params { corner: Vec2, cell_size: Vec2, height: f32, stiffness: f32, seconds: f32, settles: f32, shift: IVec2 }
}

/// Grass on a device.
pub struct Grass {
    settings: GrassSettings,
    ground: Ground,
    bounds: Bounds,
    heights: Grid,
    sway: Twins,
    scorch: Grid,
    /// For each cell, the index of its ignition point plus 1, or 0; and the kernel that reads it.
    fuel: Option<(Grid, Kernel)>,
    kernel: Feeling,
    is_started: bool,
    trodden: Option<Prints>,
    /// If it follows: what it may come to stand on, the cells that it has moved by, and those that its ground has.
    solids: SolidSet,
    moved: IVec2,
    surveyed: IVec2,
    focus: Vec2,
}

impl Grass {
    /// The kind of grid that each of its [`maps`](Self::maps) is.
    pub const MAP: GridKind = GridKind::D2(Format::Rgba32f);
    /// The kind of grid that [`trodden`](Self::trodden) gives.
    pub const TRODDEN: GridKind = prints::STATE;
    /// The names of its fields: how far it leans along x and z, and its char, each up to 1; and around the focus, the
    /// metres of height that bodies have left it.
    pub const FIELDS: &[&str] = &["lean", "char", "standing"];

    /// Grass on the open ground of some solids. Its passes are named `grass.*`.
    ///
    /// # Errors
    /// `Setting` if a setting is out of range, and `Gpu` if the device has no room or refuses a shader.
    pub fn new(gpu: &mut Gpu, settings: GrassSettings, solids: &[Solid]) -> Result<Self, Error> {
        settings.validate().map_err(|error| error.under(&["grass"]))?;
        gpu.all_or_nothing(|gpu| Self::make(gpu, settings, solids))
    }

    fn make(gpu: &mut Gpu, settings: GrassSettings, solids: &[Solid]) -> Result<Self, Error> {
        let (position, size, cells) = settings.area();
        let (ground, desc) = (Ground::survey(solids, position, size, cells), GridDesc::d2(Self::MAP.format(), cells));
        let sway = Twins::new(gpu, "grass", desc, "size")?;
        let (heights, scorch) = (gpu.create_grid("grass", desc)?, gpu.create_grid("grass", desc)?);
        gpu.write_texture(heights.into(), 0, bytemuck::cast_slice(&ground.texels().collect::<Vec<_>>()))?;
        let root = Shader::new(shader_file!("sway.wesl")).block::<Params>();
        let kernel = Feeling::new(root, |own| own.grid("ground", Self::MAP).grid("sway", Self::MAP), Self::MAP);
        let cells = UVec2::splat((settings.trample / TRODDEN_CELL).ceil() as u32);
        let trodden = (settings.trample > 0.0)
            .then(|| Prints::new(gpu, "grass.trodden", cells, |_| settings.height))
            .transpose()?;
        let (bounds, mut kept, focus) = (ground.bounds(), SolidSet::default(), position.xz());
        solids
            .iter()
            .filter(|_| settings.follow)
            .for_each(|own| _ = kept.insert(Solid { is_thin: false, ..own.clone() }));
        // Its tree is made at the first search, which would hold up a step.
        kept.near(Bounds::EMPTY).for_each(drop);
        let (fuel, is_started, moved, surveyed) = (None, false, IVec2::ZERO, IVec2::ZERO);
        Ok(Self {
            settings,
            ground,
            bounds,
            heights,
            sway,
            scorch,
            fuel,
            kernel,
            is_started,
            trodden,
            solids: kept,
            moved,
            surveyed,
            focus,
        })
    }

    /// Its settings.
    pub fn settings(&self) -> &GrassSettings {
        &self.settings
    }

    /// Changes its settings, but for its [`area`](GrassSettings::area), `follow` and `trample`: other ground takes new grass.
    ///
    /// # Errors
    /// `Setting` if [`GrassSettings::validate`] refuses them. It is then as it was.
    pub fn set_settings(&mut self, settings: GrassSettings) -> Result<(), Error> {
        settings.validate().map_err(|error| error.under(&["grass"]))?;
        let GrassSettings { position, size, cell, follow, trample, .. } = self.settings;
        self.settings = GrassSettings { position, size, cell, follow, trample, ..settings };
        Ok(())
    }

    /// The box around the ground that it grows on.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Three grids. For each cell they hold: the ground's height in metres, its slope along x and z, and how tall grass
    /// grows there from 0 to 1; the lean along x and z, and its change in a second; and the char, the way that fire
    /// came from along x and z, and the fire's fierceness.
    #[doc(hidden)]
    pub fn maps(&self) -> [Grid; 3] {
        [self.heights, self.sway.current(), self.scorch]
    }

    /// Whether a fire can reach it.
    pub fn is_fuel(&self) -> bool {
        self.fuel.is_some()
    }

    /// The least corner of its maps and the size of a cell, in metres along x and z.
    pub fn grid(&self) -> (Vec2, Vec2) {
        let (position, size, cells) = self.settings.area();
        (position.xz() - size / 2.0 + self.moved.as_vec2() * size / cells.as_vec2(), size / cells.as_vec2())
    }

    /// The middle and the size, in metres, of the rectangle that it thins out toward the edge of. Unlike its maps, that
    /// moves smoothly.
    pub fn outline(&self) -> [Vec2; 2] {
        let GrassSettings { position, size, follow, .. } = self.settings;
        if follow {
            [self.focus, (size - self.grid().1 * STRIDE as f32).max(size / 2.0)]
        } else {
            [position.xz(), size]
        }
    }

    /// A square of cells that each have the height that bodies have left it and its full one; and the x and z
    /// of its middle. All are in metres.
    pub fn trodden(&self) -> Option<(Grid, Vec2)> {
        self.trodden.as_ref().map(|own| (own.state(), own.middle(Vec2::splat(self.settings.trample))))
    }

    /// Returns the cells that it has moved by.
    fn follow(&mut self, gpu: &mut Gpu, focus: Vec3, fire: Option<&Fire>) -> Result<IVec2, Error> {
        let (earlier, cells) = (self.moved, self.settings.cell_counts().as_ivec2());
        if self.settings.follow {
            let strides = (focus - self.settings.position).xz() / (self.grid().1 * STRIDE as f32);
            (self.moved, self.focus) = (strides.round().as_ivec2().saturating_mul(IVec2::splat(STRIDE)), focus.xz());
        }
        let surveyed = std::mem::replace(&mut self.surveyed, self.moved);
        if surveyed != self.moved {
            self.ground.shift(&self.solids, self.moved.saturating_sub(surveyed), self.grid().0);
            self.bounds = self.ground.bounds();
            let texels: diptych_assets::Scratch<_> = self.ground.texels().collect();
            gpu.write_texture(self.heights.into(), 0, bytemuck::cast_slice(&texels))?;
            fire.filter(|_| self.is_fuel()).into_iter().try_for_each(|own| self.feed(gpu, own))?;
        }
        Ok(self.moved.saturating_sub(earlier).clamp(-cells, cells))
    }

    /// Makes each cell burn with the nearest of a fire's points that reaches it.
    ///
    /// # Errors
    /// `Gpu` if the device has no room for the map of its fuel, or refuses the kernel that reads it.
    pub fn feed(&mut self, gpu: &mut Gpu, fire: &Fire) -> Result<(), Error> {
        let (cells, (corner, cell_size)) = (self.settings.cell_counts(), self.grid());
        let mut nearest = vec![(f32::INFINITY, 0.0); cells.element_product() as usize];
        for (&FirePoint { position, radius, .. }, number) in fire.points().iter().zip(1..) {
            let [first, last] =
                [-radius, radius].map(|reach| ((position.xz() + reach - corner) / cell_size).as_uvec2());
            let last = last.min(cells - 1);
            for cell in (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| UVec2::new(x, z))) {
                let Some(foot) = self.ground.open_at(cell) else { continue };
                let blade = Bounds { min: foot, max: foot + Vec3::Y * self.settings.height };
                let (gap, own) = (blade.distance(position), &mut nearest[(cell.y * cells.x + cell.x) as usize]);
                if gap <= radius && gap < own.0 {
                    *own = (gap, number as f32);
                }
            }
        }
        let (grid, _) = match self.fuel {
            Some(known) => known,
            None => {
                let shader = Fire::sampled_by(Shader::new(shader_file!("scorch.wesl"))).grid("fuel", FUEL);
                let desc = GridDesc::d2(FUEL.format(), cells);
                let made = gpu.all_or_nothing::<_, Error>(|gpu| {
                    Ok((gpu.create_grid("grass", desc)?, gpu.create_kernel(&shader, Self::MAP)?))
                });
                *self.fuel.insert(made?)
            }
        };
        Ok(gpu.write_grid(grid, &nearest.into_iter().map(|own| own.1).collect::<Vec<_>>())?)
    }

    /// Makes it ready without taking a step: fresh grass leans as the wind would leave it.
    ///
    /// # Errors
    /// `Gpu` if the device refuses the kernel, a pass or a write of its maps.
    pub fn start(
        &mut self,
        gpu: &mut Gpu,
        around: Option<Surroundings>,
        fire: Option<&Fire>,
        situation: &Situation,
    ) -> Result<(), Error> {
        self.follow(gpu, situation.focus, fire)?;
        if self.is_started { Ok(()) } else { self.step(gpu, around, None, situation) }
    }

    /// Takes one step, after that of the fire that it was fed to.
    ///
    /// # Errors
    /// `Gpu` if the device refuses the kernel, a pass or a write of its maps.
    pub fn step(
        &mut self,
        gpu: &mut Gpu,
        around: Option<Surroundings>,
        fire: Option<&Fire>,
        situation: &Situation,
    ) -> Result<(), Error> {
        self.kernel.require(gpu, around)?;
        let shift = self.follow(gpu, situation.focus, fire)?;
        let ((corner, cell_size), GrassSettings { height, stiffness, .. }) = (self.grid(), self.settings);
        let settles = f32::from(!std::mem::replace(&mut self.is_started, true));
        let params =
            Params { corner, cell_size, height: height.max(FELT_AT), stiffness, seconds: STEP, settles, shift };
        let ([current, next], mut frame) = (self.sway.turn(), gpu.frame());
        self.kernel.begin(&mut frame, "grass.sway", around).read(self.heights).read(current).write(next).run(&params);
        if let Some(((fuel, kernel), [states, places])) = self.fuel.zip(fire.map(Fire::point_grids)) {
            frame.kernel("grass.char", &kernel).read(states).read(places).read(fuel).write(self.scorch).run(&());
        }
        let soft = Softness {
            size: Vec2::splat(self.settings.trample),
            middle: situation.focus.xz(),
            follows: true,
            ground: &|place| self.ground.under(place),
            ceiling: height,
            packed: 0.0,
            recovery: height * STEP / self.settings.recovery,
            margin: PUSHED,
        };
        self.trodden.iter_mut().for_each(|own| own.step(&mut frame, "grass.trodden", &soft, situation.bodies));
        Ok(frame.submit()?)
    }

    /// Frees what it holds on the device.
    pub fn destroy(self, gpu: &mut Gpu) {
        [self.heights, self.scorch].into_iter().for_each(|grid| gpu.destroy_texture(grid));
        if let Some((grid, kernel)) = self.fuel {
            gpu.destroy_texture(grid);
            gpu.destroy_pipeline(kernel);
        }
        self.trodden.into_iter().for_each(|own| own.destroy(gpu));
        self.sway.destroy(gpu);
        self.kernel.destroy(gpu);
    }
}

impl Simulation for Grass {
    fn path(&self) -> &str {
        "grass"
    }

    fn grids(&self) -> Vec<(&'static str, Grid)> {
        [("sway", self.sway.current()), ("scorch", self.scorch)]
            .into_iter()
            .chain(self.trodden().map(|own| ("trodden", own.0)))
            .collect()
    }

    fn counters(&self) -> Vec<u32> {
        self.moved.as_uvec2().to_array().into_iter().chain(self.trodden.iter().flat_map(Prints::counters)).collect()
    }

    fn set_counters(&mut self, counters: &[u32]) {
        let Some((&moved, rest)) = counters.split_first_chunk() else { return };
        self.moved = if self.settings.follow { UVec2::from(moved).as_ivec2() } else { IVec2::ZERO };
        self.trodden.iter_mut().for_each(|own| own.set_counters(rest));
    }

    fn fields(&self) -> &'static [&'static str] {
        self.settings.fields()
    }

    fn field(&self, gpu: &mut Gpu, index: usize) -> Result<Field, Error> {
        if let Some(own) = self.trodden.as_ref().filter(|_| index > 1) {
            return own.states.channel(gpu, 0);
        }
        let (grid, channels) = [(self.sway.current(), 2), (self.scorch, 1)][index.min(1)];
        let values = gpu.read_grid(grid)?.chunks(4).flat_map(|own| &own[..channels]).copied().collect();
        Ok(Field { shape: vec![grid.size().y as usize, grid.size().x as usize, channels], values })
    }
}
