//! A collision space that any shader can sample: signed distances and occlusion bits near a world's triangles, kept in
//! sparse bricks around a moving focus, and a list of colliders.

mod builder;
mod collider;
mod fields;
mod parcel;
mod pool;
mod schedule;
mod settings;
mod solid;
mod thin;
pub(crate) mod tree;
mod window;

use std::collections::BTreeMap;

use builder::Builder;
pub use collider::{Collider, ColliderSettings, ColliderShape};
use diptych_assets::{Bounds, Field, SettingError, setting};
use diptych_hal::{Format, Frame, Gpu, Grid, Kernel, KernelRun, Resource, Shader, block, shader_file};
use glam::{IVec3, Vec3, Vec4};
pub(crate) use parcel::quarters;
use schedule::Schedule;
pub use settings::GeometrySettings;
use solid::Solids;
pub(crate) use solid::facing;
pub use solid::{Solid, SolidId, Surface, Triangle};
use window::{BLOCK, REACH, Window};

use crate::binned::{Binned, MAX_ITEMS};
use crate::probe::{Probe, Probed};
use crate::{Error, Readings, Simulation, Situation};

/// In voxels: the side of the colliders' bins, and how far from one a point still finds it.
const BIN: f32 = 8.0;
const COLLIDER_REACH: f32 = 3.0;

block! {
    struct Space {
        first_brick: IVec3,
        voxel: f32,
        bricks: IVec3,
        voxels_per_metre: f32,
        first_place: IVec3,
        bins_per_metre: f32,
    }
}

/// What lies near a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// To the nearest triangle or collider, negative behind it. It is two voxels where none is that near.
    pub distance: f32,
    /// That of the collider or of the voxel, or zero.
    pub normal: Vec3,
    /// Whether the point's occlusion bit is set.
    pub is_occluded: bool,
}

impl From<Vec4> for Contact {
    /// As `contacts.wesl` writes it.
    fn from(cell: Vec4) -> Self {
        let length = cell.truncate().length().round();
        let normal = if length % 2.0 == 1.0 { cell.truncate() / length } else { Vec3::ZERO };
        Self { distance: cell.w, normal, is_occluded: length >= 2.0 }
    }
}

/// The collision space on a device.
pub struct Geometry {
    /// The game's own colliders, which it may change before any step.
    pub colliders: Vec<Collider>,
    settings: GeometrySettings,
    solids: Solids,
    /// What thin solids have become.
    boxes: BTreeMap<SolidId, Vec<Collider>>,
    /// Where the settings' colliders were at the last step.
    placed: BTreeMap<String, Collider>,
    schedule: Schedule,
    builder: Builder,
    binned: Binned,
    probe: Probe<Contact>,
    steps: u32,
    focus: Vec3,
    /// How many times the bricks have changed, and where they last did.
    revision: (u64, Bounds),
    restored: Option<Vec<u32>>,
    is_crowded: bool,
}

impl Geometry {
    /// The lowest corner of each brick that is held, and its 8³ distances and bytes of occlusion bits.
    pub const FIELDS: &[&str] = &["bricks", "distance", "occlusion"];
    /// The group that [`resources`](Self::resources) are bound to.
    pub const GROUP: u32 = 2;
    /// The most colliders of all kinds. Past it the farthest go.
    pub const MAX_COLLIDERS: usize = MAX_ITEMS;

    /// An empty space. Its passes are named `geometry.*`.
    pub fn new(gpu: &mut Gpu, settings: GeometrySettings) -> Result<Self, Error> {
        settings.validate().map_err(|error| error.under(&["geometry"]))?;
        let window = Window::around(settings.focus.unwrap_or_default(), settings.bricks.as_ivec3(), settings.voxel);
        let (builder, mut schedule) = (Builder::new(gpu, &settings)?, Schedule::new(&settings, window));
        settings.boxes.values().for_each(|own| schedule.request(own.bounds()));
        let binned = Binned::new(gpu, "geometry.colliders", BIN * settings.voxel)?;
        let (colliders, solids, boxes, placed, probe, steps, focus, restored, is_crowded) = Default::default();
        let revision = (0, Bounds::EMPTY);
        Ok(Self {
            colliders,
            settings,
            solids,
            boxes,
            placed,
            schedule,
            builder,
            binned,
            probe,
            steps,
            focus,
            revision,
            restored,
            is_crowded,
        })
    }

    /// Lets a shader import from `package::geometry` and `package::collider`.
    pub fn sampled_by(shader: Shader) -> Shader {
        let library = [
            shader_file!("geometry.wesl"),
            shader_file!("collider.wesl"),
            shader_file!("brick.wesl"),
            shader_file!("../binned.wesl"),
        ];
        shader.imports(library).block::<Space>()
    }

    /// What such a shader needs in [`GROUP`](Self::GROUP).
    pub fn resources(&self, frame: &mut Frame) -> [Resource; 4] {
        let (window, voxel) = (self.schedule.window, self.settings.voxel);
        let (first_brick, bricks) = (window.first * BLOCK, window.bricks());
        let (first_place, bins_per_metre) = (first_brick.rem_euclid(bricks), self.binned.bins_per_metre());
        let space = Space { first_brick, voxel, bricks, voxels_per_metre: voxel.recip(), first_place, bins_per_metre };
        [
            frame.uniforms(&space).into(),
            self.builder.index.into(),
            self.builder.pool.into(),
            self.binned.texture().into(),
        ]
    }

    /// Its settings.
    pub fn settings(&self) -> &GeometrySettings {
        &self.settings
    }

    /// Changes its settings. It is built afresh if anything but its focus and its colliders changes.
    pub fn set_settings(&mut self, gpu: &mut Gpu, settings: GeometrySettings) -> Result<(), Error> {
        settings.validate().map_err(|error| error.under(&["geometry"]))?;
        let shape = |own: &GeometrySettings| GeometrySettings { focus: None, colliders: [].into(), ..own.clone() };
        if shape(&settings) != shape(&self.settings) {
            let boxes = self.boxes.keys().map(|&id| Ok((id, thin::boxes(self.solids.get(id), settings.voxel)?)));
            let boxes = boxes.collect::<Result<_, SettingError>>()?;
            let mut fresh = Self::new(gpu, settings.clone())?;
            fresh.schedule.outdate(&fresh.bounds());
            std::mem::swap(&mut fresh.builder, &mut self.builder);
            std::mem::swap(&mut fresh.binned, &mut self.binned);
            std::mem::swap(&mut fresh.schedule, &mut self.schedule);
            fresh.destroy(gpu);
            (self.boxes, self.revision.0) = (boxes, self.revision.0 + 2);
        }
        self.settings = settings;
        Ok(())
    }

    /// Adds a solid. The next steps build the bricks near it.
    pub fn add(&mut self, solid: Solid) -> Result<SolidId, Error> {
        if !solid.transform.is_finite() {
            return Err(SettingError::new("transform", "is not finite").into());
        }
        let boxes = solid.is_thin.then(|| thin::boxes(&solid, self.settings.voxel)).transpose()?;
        self.outdate(&solid);
        let id = self.solids.insert(solid);
        self.boxes.extend(boxes.map(|boxes| (id, boxes)));
        Ok(id)
    }

    /// Takes a solid out, if it is there. To move one, add it again; what moves at every step should be a collider.
    pub fn remove(&mut self, id: SolidId) -> Option<Solid> {
        self.boxes.remove(&id);
        self.solids.remove(id).inspect(|solid| self.outdate(solid))
    }

    fn outdate(&mut self, solid: &Solid) {
        if !solid.is_thin {
            self.schedule.outdate(&solid.bounds().grown(REACH * self.settings.voxel));
        }
    }

    /// Every solid.
    pub fn solids(&self) -> impl Iterator<Item = &Solid> {
        self.solids.iter()
    }

    /// Has the bricks in a box built, and in manual mode kept up to date from now on.
    pub fn request(&mut self, bounds: Bounds) -> Result<(), Error> {
        [bounds.min, bounds.max].into_iter().try_for_each(|corner| setting::point("bounds", corner))?;
        self.schedule.request(bounds);
        Ok(())
    }

    /// What it was last kept around.
    pub fn focus(&self) -> Vec3 {
        self.focus
    }

    /// The box that it covers now.
    pub fn bounds(&self) -> Bounds {
        self.schedule.window.bounds()
    }

    /// Whether no brick is waiting to be built.
    pub fn is_built(&self) -> bool {
        self.schedule.is_done()
    }

    /// How many bricks the pool holds.
    pub fn held_bricks(&self) -> usize {
        self.schedule.pool.held()
    }

    /// What has gone wrong so far. Each is said once.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let full = self.schedule.has_overflowed.then(|| {
            let pool = self.settings.pool();
            format!("the geometry's pool of {pool} bricks is full, so the farthest go: raise `geometry.pool`")
        });
        let crowded = self.is_crowded.then(|| format!("there are over {MAX_ITEMS} colliders, so the farthest go"));
        full.into_iter().chain(crowded)
    }

    /// Makes it ready without taking a step: it does one step's building or, with `preload`, all.
    pub fn start(&mut self, gpu: &mut Gpu, situation: &Situation) -> Result<(), Error> {
        self.placed.clear();
        self.probe.forget(gpu);
        let Some(progress) = self.restored.take() else {
            self.build(gpu, situation)?;
            self.place_colliders(gpu, situation)?;
            return if self.settings.preload { self.finish(gpu) } else { Ok(()) };
        };
        let Self { schedule, builder, solids, settings, .. } = self;
        if !schedule.resume(&progress, |schedule| build_all(gpu, schedule, builder, solids, settings))? {
            schedule.outdate(&schedule.window.bounds());
        }
        self.revision.0 += 2;
        self.place_colliders(gpu, situation)
    }

    /// Follows the focus, moves the colliders, and builds as much as the budgets allow.
    pub fn step(&mut self, gpu: &mut Gpu, situation: &Situation) -> Result<(), Error> {
        self.build(gpu, situation)?;
        self.place_colliders(gpu, situation)?;
        self.steps = self.steps.wrapping_add(1);
        let mut probe = std::mem::take(&mut self.probe);
        let outcome = probe.step(gpu, self, self.steps);
        self.probe = probe;
        outcome
    }

    /// Builds all that is waiting, whatever the budgets: for a loading screen or a cut.
    pub fn finish(&mut self, gpu: &mut Gpu) -> Result<(), Error> {
        build_all(gpu, &mut self.schedule, &self.builder, &self.solids, &self.settings)?;
        self.revise();
        Ok(())
    }

    fn build(&mut self, gpu: &mut Gpu, situation: &Situation) -> Result<(), Error> {
        setting::point("focus", situation.focus)?;
        self.focus = self.settings.focus.unwrap_or(situation.focus);
        self.schedule.follow(self.focus);
        self.builder.build(gpu, &self.schedule.next(&self.solids, &self.settings))?;
        self.revise();
        Ok(())
    }

    fn revise(&mut self) {
        if !self.schedule.changed.is_empty() {
            self.revision = (self.revision.0 + 1, std::mem::replace(&mut self.schedule.changed, Bounds::EMPTY));
        }
    }

    /// A box around all the bricks that have changed since a revision, which is then brought up to date.
    pub(crate) fn changes_since(&self, revision: &mut Option<u64>) -> Option<Bounds> {
        match revision.replace(self.revision.0).map(|seen| self.revision.0.wrapping_sub(seen)) {
            Some(0) => None,
            Some(1) => Some(self.revision.1),
            _ => Some(Bounds { min: Vec3::splat(-1e9), max: Vec3::splat(1e9) }),
        }
    }

    pub(crate) fn has_colliders(&self) -> bool {
        !self.binned.is_empty()
    }

    fn place_colliders(&mut self, gpu: &mut Gpu, situation: &Situation) -> Result<(), Error> {
        let placed = self.settings.colliders.iter().filter_map(|(name, own)| {
            let now = own.placed(situation)?;
            Some((name.clone(), self.placed.get(name).map_or(now, |before| now.moved_from(before))))
        });
        self.placed = placed.collect();
        let known = self.colliders.iter().chain(self.placed.values()).chain(self.boxes.values().flatten()).copied();
        let all = known.chain(situation.bodies.iter().map(Collider::from));
        let (window, reach) = (self.bounds(), COLLIDER_REACH * self.settings.voxel);
        let mut items: Vec<_> =
            all.filter_map(|own| Some((own.bounds().grown(reach).overlap(&window)?, own.packed()))).collect();
        if items.len() > MAX_ITEMS {
            self.is_crowded = true;
            items.sort_by(|a, b| a.0.distance(window.center()).total_cmp(&b.0.distance(window.center())));
        }
        self.binned.set(gpu, items)
    }

    /// Has every step from now on look at these points. See [`readings`](Self::readings).
    pub fn watch(&mut self, points: &[Vec3]) -> Result<(), Error> {
        self.probe.watch(points)
    }

    /// What lay near the watched points [`READBACK_STEPS`](crate::READBACK_STEPS) ago.
    pub fn readings(&self) -> &Readings<Contact> {
        &self.probe.readings
    }

    /// What lies near some points now. Waits for the device.
    pub fn sample(&mut self, gpu: &mut Gpu, points: &[Vec3]) -> Result<Vec<Contact>, Error> {
        let mut probe = std::mem::take(&mut self.probe);
        let outcome = probe.sample(gpu, self, points);
        self.probe = probe;
        outcome
    }

    /// Frees what it holds on the device.
    pub fn destroy(mut self, gpu: &mut Gpu) {
        self.probe.release(gpu);
        self.builder.destroy(gpu);
        self.binned.destroy(gpu);
    }
}

fn build_all(
    gpu: &mut Gpu,
    schedule: &mut Schedule,
    builder: &Builder,
    solids: &Solids,
    settings: &GeometrySettings,
) -> Result<(), Error> {
    loop {
        builder.build(gpu, &schedule.next(solids, settings))?;
        if schedule.is_done() {
            return Ok(());
        }
    }
}

impl Probed for Geometry {
    const PASS: &str = "geometry.probe";

    fn probing(&self) -> Shader {
        Self::sampled_by(Shader::new(shader_file!("contacts.wesl")))
    }

    fn begin<'f, 'g>(&self, frame: &'f mut Frame<'g>, kernel: &Kernel) -> KernelRun<'f, 'g> {
        let resources = self.resources(frame);
        frame.kernel(Self::PASS, kernel).bind(Self::GROUP, &resources)
    }
}

impl Simulation for Geometry {
    fn path(&self) -> &str {
        "geometry"
    }

    fn grids(&self) -> Vec<(&'static str, Grid)> {
        Vec::new()
    }

    fn counters(&self) -> Vec<u32> {
        [self.steps].into_iter().chain(self.schedule.progress()).collect()
    }

    /// They take effect at [`start`](Geometry::start), which builds again the bricks that were held.
    fn set_counters(&mut self, counters: &[u32]) {
        if let Some((&steps, progress)) = counters.split_first() {
            (self.steps, self.restored) = (steps, Some(progress.to_vec()));
        }
    }

    fn fields(&self) -> &'static [&'static str] {
        Self::FIELDS
    }

    fn field(&self, gpu: &mut Gpu, index: usize) -> Result<Field, Error> {
        match index {
            0 => Ok(self.corners()),
            1 => self.samples(gpu, 0, |byte| (byte - 127.0) / 63.5 * self.settings.voxel),
            _ => self.samples(gpu, 1, |byte| byte),
        }
    }

    fn stored_as(&self) -> Format {
        Format::Rg8
    }
}
