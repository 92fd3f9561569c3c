//! A collision space that any shader can sample.
//!
//! It holds signed distances and occlusion bits near a world's triangles, in sparse bricks around a moving focus, and a
//! list of colliders.

mod builder;
mod collider;
mod fields;
mod parcel;
mod placing;
mod pool;
mod sampling;
mod schedule;
mod settings;
mod solid;
mod thin;
pub(crate) mod tree;
mod window;

use std::collections::BTreeMap;

use builder::Builder;
pub use collider::{Collider, ColliderSettings, ColliderShape};
use diptych_assets::{Bounds, SettingError, setting};
use diptych_hal::Gpu;
use glam::Vec3;
pub(crate) use parcel::quarters;
pub use sampling::Contact;
use schedule::Schedule;
pub use settings::GeometrySettings;
use solid::Solids;
pub(crate) use solid::Solids as SolidSet;
pub(crate) use solid::facing;
pub use solid::{Solid, SolidId, Surface, Triangle};
use window::{REACH, Window};

use crate::binned::{Binned, MAX_ITEMS};
use crate::probe::Probe;
use crate::readying::ready_or_destroy;
use crate::{Error, Situation};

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
    /// The names of its fields, with a row for each brick that is held: its lowest corner and its 8³ distances in
    /// metres, and its 8³ bytes of occlusion bits.
    pub const FIELDS: &[&str] = &["bricks", "distance", "occlusion"];
    /// The group that [`resources`](Self::resources) are bound to.
    pub const GROUP: u32 = 2;
    /// The most colliders of all kinds. Past it the farthest go.
    pub const MAX_COLLIDERS: usize = MAX_ITEMS;

    /// An empty space. Its passes are named `geometry.*`.
    ///
    /// # Errors
    /// `Setting` if a setting is out of range, and `Gpu` if the device has no room for the pool or refuses a shader.
    pub fn new(gpu: &mut Gpu, settings: GeometrySettings) -> Result<Self, Error> {
        settings.validate().map_err(|error| error.under(&["geometry"]))?;
        let window = Window::around(settings.focus.unwrap_or_default(), settings.bricks.as_ivec3(), settings.voxel);
        let (builder, binned) = gpu.all_or_nothing::<_, Error>(|gpu| {
            let builder = Builder::new(gpu, &settings)?;
            Ok((builder, Binned::new(gpu, "geometry.colliders", placing::BIN * settings.voxel)?))
        })?;
        let mut schedule = Schedule::new(&settings, window);
        settings.boxes.values().for_each(|own| schedule.request(own.bounds(), &settings));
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

    /// Its settings.
    pub fn settings(&self) -> &GeometrySettings {
        &self.settings
    }

    /// Changes its settings. It is built afresh if anything but its focus and its colliders changes.
    ///
    /// # Errors
    /// `Setting` if a setting is out of range or a thin solid would take over 1,024 boxes, and `Gpu` if the device has
    /// no room or refuses a pass. It is then as it was.
    pub fn set_settings(&mut self, gpu: &mut Gpu, settings: GeometrySettings) -> Result<(), Error> {
        settings.validate().map_err(|error| error.under(&["geometry"]))?;
        let shape = |own: &GeometrySettings| GeometrySettings { focus: None, colliders: [].into(), ..own.clone() };
        if shape(&settings) != shape(&self.settings) {
            let boxes = self.boxes.keys().map(|&id| Ok((id, thin::boxes(self.solids.get(id), settings.voxel)?)));
            let boxes = boxes.collect::<Result<_, SettingError>>()?;
            let mut fresh = Self::new(gpu, settings.clone())?;
            let requests = self.schedule.requests().filter(|own| !self.settings.has_box(own));
            requests.for_each(|own| fresh.schedule.request(own, &settings));
            fresh.schedule.follow(self.focus);
            fresh.schedule.outdate(&fresh.bounds());
            if settings.preload {
                fresh = ready_or_destroy(gpu, fresh, Self::destroy, |own, gpu| {
                    build_all(gpu, &mut own.schedule, &own.builder, &self.solids, &settings)
                })?;
            }
            std::mem::swap(&mut fresh.builder, &mut self.builder);
            std::mem::swap(&mut fresh.binned, &mut self.binned);
            std::mem::swap(&mut fresh.schedule, &mut self.schedule);
            fresh.destroy(gpu);
            (self.boxes, self.revision.0) = (boxes, self.revision.0 + 2);
        }
        self.settings = settings;
        Ok(())
    }

    /// Refuses a solid that [`add`](Self::add) would, with no device.
    ///
    /// # Errors
    /// Names `transform` if it is not finite, or `thin` if a thin solid takes over 1,024 boxes to cover.
    pub fn check(settings: &GeometrySettings, solid: &Solid) -> Result<(), SettingError> {
        boxes_of(solid, settings).map(drop)
    }

    /// Adds a solid. The next steps build the bricks near it.
    ///
    /// # Errors
    /// `Setting` if its transform is not finite, or it is thin and takes over 1,024 boxes to cover.
    pub fn add(&mut self, solid: Solid) -> Result<SolidId, Error> {
        let boxes = boxes_of(&solid, &self.settings)?;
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

    /// A number that changes whenever a solid is added or removed.
    #[doc(hidden)]
    pub fn solids_revision(&self) -> u64 {
        self.solids.revision
    }

    /// Has the bricks in a box built, and in manual mode kept up to date from now on.
    ///
    /// # Errors
    /// `Setting` if a corner is not finite or past 1,000 km.
    pub fn request(&mut self, bounds: Bounds) -> Result<(), Error> {
        [bounds.min, bounds.max].into_iter().try_for_each(|corner| setting::point("bounds", corner))?;
        self.schedule.request(bounds, &self.settings);
        Ok(())
    }

    /// The point that it was last kept around, in metres.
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
        let crowded =
            self.is_crowded.then(|| format!("there are over {} colliders, so the farthest go", Self::MAX_COLLIDERS));
        full.into_iter().chain(crowded)
    }

    /// Makes it ready without taking a step: it does one step's building or, with `preload`, all.
    ///
    /// # Errors
    /// `Setting` if the focus is not finite or past 1,000 km, and `Gpu` if the device refuses a pass or has no room for
    /// the colliders.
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
    ///
    /// # Errors
    /// `Setting` if the focus is not finite or past 1,000 km, and `Gpu` if the device refuses a pass or a readback, or
    /// has no room for the colliders or the watched points.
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
    ///
    /// # Errors
    /// `Gpu` if the device refuses a pass.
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

    /// Frees what it holds on the device.
    pub fn destroy(mut self, gpu: &mut Gpu) {
        self.probe.release(gpu);
        self.builder.destroy(gpu);
        self.binned.destroy(gpu);
    }
}

/// What a solid becomes, if it is thin.
fn boxes_of(solid: &Solid, settings: &GeometrySettings) -> Result<Option<Vec<Collider>>, SettingError> {
    if !solid.transform.is_finite() {
        return Err(SettingError::new("transform", "is not finite"));
    }
    solid.is_thin.then(|| thin::boxes(solid, settings.voxel)).transpose()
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
