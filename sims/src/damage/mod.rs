//! A map of the damage to one object, which gameplay paints and a vertex shader reads.

use diptych_assets::{Bounds, Field};
use diptych_hal::{Format, Gpu, Grid, GridDesc, GridKind, Kernel, Shader, block, shader_file};
use glam::{Affine3A, Vec3, Vec4};

use crate::state::Twins;
use crate::{Error, Hit, STEP, Simulation};

/// As in `damage.wesl`. The slices lie side by side, since some devices' vertices read only flat textures.
const SIDE: u32 = 32;
/// As in `paint.wesl`. More wait for the next step.
const HITS_PER_STEP: usize = 8;
/// The steps after a hit for which the map's clocks run.
const AFTERMATH: u32 = 60 * 60;

block! {
    struct Params { corner: Vec3, seconds: f32, size: Vec3, _padding: f32, hits: [Vec4; 2 * HITS_PER_STEP] }
}

/// The damage to one object, on a device.
pub struct Damage {
    /// The speed at which what breaks off leaves, in metres a second.
    pub speed: f32,
    /// The seconds after which what breaks off shrinks away, up to a minute; absent, never.
    pub life: Option<f32>,
    path: String,
    bounds: Bounds,
    map: Twins,
    paint: Kernel,
    waiting: Vec<[Vec4; 2]>,
    /// How many times the map has changed, and the steps for which it still will.
    progress: [u32; 2],
}

impl Damage {
    /// The kind of grid that [`state`](Self::state) is.
    pub const STATE: GridKind = GridKind::D2(Format::Rgba32f);
    /// The name of its field: the damage as `[z, y, x, 1]` over its box. At 1, what is there breaks off.
    pub const FIELDS: &[&str] = &["damage"];

    /// No damage, over a box in the object's own space. Its passes' names start with `path`.
    ///
    /// # Errors
    /// `Gpu` if the device has no room for the map, or refuses its kernel.
    pub fn new(gpu: &mut Gpu, path: &str, bounds: Bounds) -> Result<Self, Error> {
        let shader =
            Self::sampled_by(Shader::new(shader_file!("paint.wesl"))).imports([shader_file!("../binned.wesl")]);
        let (paint, map) = gpu.all_or_nothing::<_, Error>(|gpu| {
            let paint = gpu.create_kernel(&shader.block::<Params>(), Self::STATE)?;
            Ok((paint, Twins::new(gpu, path, GridDesc::d2(Self::STATE.format(), [SIDE * SIDE, SIDE]), "kind")?))
        })?;
        Ok(Self {
            speed: 2.0,
            life: None,
            path: path.into(),
            bounds,
            map,
            paint,
            waiting: Vec::new(),
            progress: [0; 2],
        })
    }

    /// Lets a shader import `package::damage::damage_at`. It declares the grid of the [`state`](Self::state).
    pub fn sampled_by(shader: Shader) -> Shader {
        shader.imports([shader_file!("damage.wesl")]).grid("damage", Self::STATE)
    }

    /// The map after the last step.
    pub fn state(&self) -> Grid {
        self.map.current()
    }

    /// The box that it covers, in the object's own space.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// A number that changes whenever the map does, and is 0 until it is first painted.
    pub fn revision(&self) -> u32 {
        self.progress[0]
    }

    /// Paints a hit in the next step, on an object that stands at `place`. It counts in full up to half of its radius, and
    /// not at all past that radius.
    ///
    /// # Errors
    /// `Setting` if [`Hit::validate`] refuses the hit.
    pub fn hit(&mut self, hit: &Hit, place: Affine3A) -> Result<(), Error> {
        hit.validate()?;
        let into = place.inverse();
        self.waiting.push([
            into.transform_point3(hit.position).extend(hit.radius),
            into.transform_vector3(hit.velocity).extend(hit.damage),
        ]);
        Ok(())
    }

    /// Takes one step. It costs nothing unless it has been hit in the last minute.
    ///
    /// # Errors
    /// `Gpu` if the device refuses the pass.
    pub fn step(&mut self, gpu: &mut Gpu) -> Result<(), Error> {
        let [revision, left] = self.progress;
        let Some(left) = if self.waiting.is_empty() { left } else { AFTERMATH }.checked_sub(1) else { return Ok(()) };
        let (mut hits, due) =
            ([Vec4::ZERO; 2 * HITS_PER_STEP], self.waiting.drain(..self.waiting.len().min(HITS_PER_STEP)));
        hits.iter_mut().zip(due.flatten()).for_each(|(own, half)| *own = half);
        let params = Params { corner: self.bounds.min, seconds: STEP, size: self.bounds.size(), _padding: 0.0, hits };
        let ([current, next], mut frame) = (self.map.turn(), gpu.frame());
        frame.kernel(format_args!("{}.paint", self.path), &self.paint).read(current).write(next).run(&params);
        self.progress = [revision.saturating_add(1), left];
        Ok(frame.submit()?)
    }

    /// Frees what it holds on the device.
    pub fn destroy(self, gpu: &mut Gpu) {
        self.map.destroy(gpu);
        gpu.destroy_pipeline(self.paint);
    }
}

impl Simulation for Damage {
    fn path(&self) -> &str {
        &self.path
    }

    fn grids(&self) -> Vec<(&'static str, Grid)> {
        vec![("map", self.state())]
    }

    fn counters(&self) -> Vec<u32> {
        self.progress.into()
    }

    fn set_counters(&mut self, counters: &[u32]) {
        self.progress = counters.try_into().unwrap_or_default();
        self.waiting.clear();
    }

    fn fields(&self) -> &'static [&'static str] {
        Self::FIELDS
    }

    fn field(&self, gpu: &mut Gpu, _: usize) -> Result<Field, Error> {
        let (cells, side) = (gpu.read_grid(self.state())?, SIDE as usize);
        let values = cells.chunks(4).map(|own| Vec3::from_slice(own).length()).collect();
        Ok(Field { shape: vec![side, side, side, 1], values })
    }
}
