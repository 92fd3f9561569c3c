//! A scene that is being looked at: its time, its changes, and the last state of it that worked.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use diptych_hal::{Gpu, ShaderFile, Texture};
use diptych_profile::{FrameProfile, Profiler};
use diptych_renderer::{Camera, Diagnostic, Output};
use diptych_world::{Checkpoints, LoadedScene, SavedState, SceneSettings, World};
use glam::UVec2;

use crate::document::{Document, Edit};
use crate::watch::has_extension;
use crate::{Error, Result};

/// A seek gives way to the window after this long.
const SEEK_SLICE: Duration = Duration::from_millis(40);
/// A scene that is loaded anew is brought back to its frame only up to this one, as all before must be simulated.
const LONGEST_CATCH_UP: u32 = 3600;
/// A frame that is profiled costs more, and figures that change faster cannot be read.
const PROFILE_INTERVAL: Duration = Duration::from_millis(250);

/// All that is needed to put the scene on any device.
#[derive(Clone)]
pub struct Loaded {
    pub scene: LoadedScene,
    /// With the numbers that have been edited since.
    pub settings: SceneSettings,
    shaders: Vec<ShaderFile>,
}

impl Loaded {
    pub fn of(document: &Document, shaders: Option<&Path>) -> Result<Self> {
        let source = document.edited()?;
        let read = |path: PathBuf| {
            ShaderFile::read(&path).map_err(|cause| Error::Scene(format!("{}: {cause}", path.display())))
        };
        Ok(Self {
            scene: source.load()?,
            settings: source.parse()?,
            shaders: shader_files(shaders).map(read).collect::<Result<_>>()?,
        })
    }

    /// With a checkpoint at frame 0. It is drawn once, so that whatever is wrong with it shows now.
    fn world(&self, gpu: &mut Gpu) -> Result<(World, Checkpoints)> {
        gpu.replace_shaders(self.shaders.clone());
        let mut world = World::new(gpu, &self.scene)?;
        let start = world.retune(gpu, &self.settings).and_then(|()| world.save(gpu)).and_then(|start| {
            world.draw(gpu, Output::Display).and_then(|_| world.restore(gpu, &start))?;
            Checkpoints::new(&world, gpu)
        });
        match start {
            Ok(start) => Ok((world, start)),
            Err(error) => {
                world.destroy(gpu);
                Err(error)
            }
        }
    }
}

pub fn shader_files(folder: Option<&Path>) -> impl Iterator<Item = PathBuf> {
    let entries = folder.into_iter().flat_map(walkdir::WalkDir::new).flatten();
    entries.map(walkdir::DirEntry::into_path).filter(|path| has_extension(path, &["wgsl", "wesl"]))
}

pub struct Session {
    pub loaded: Loaded,
    pub world: World,
    /// Absent once an edit has made them out of date.
    pub checkpoints: Option<Checkpoints>,
    /// The frame that it is on its way to.
    pub goal: Option<u32>,
    pub is_paused: bool,
    /// In place of the scene's.
    pub camera: Option<Camera>,
    pub view: Option<Diagnostic>,
    profiler: Profiler,
    profiled: Option<Instant>,
    pub cost: Option<FrameProfile>,
}

impl Session {
    pub fn new(gpu: &mut Gpu, loaded: Loaded) -> Result<Self> {
        let (world, start) = loaded.world(gpu)?;
        let (goal, is_paused, camera, view, profiler, profiled, cost) = Default::default();
        Ok(Self { loaded, world, checkpoints: Some(start), goal, is_paused, camera, view, profiler, profiled, cost })
    }

    /// The same on another device, from a saved state or else by running again.
    pub fn moved_to(&self, gpu: &mut Gpu, saved: Option<&SavedState>) -> Result<Self> {
        let Self { is_paused, camera, view, .. } = *self;
        let mut moved = Self {
            is_paused,
            camera,
            view,
            goal: self.goal.or(self.catch_up()),
            ..Self::new(gpu, self.loaded.clone())?
        };
        if let Some(saved) = saved {
            moved.world.restore(gpu, saved)?;
            moved.goal = self.goal;
        }
        Ok(moved)
    }

    /// If this fails, what was there runs on.
    pub fn replace(&mut self, gpu: &mut Gpu, loaded: Loaded) -> Result {
        let (world, start) = loaded.world(gpu).inspect_err(|_| gpu.replace_shaders(self.loaded.shaders.clone()))?;
        (self.goal, self.loaded, self.checkpoints) = (self.goal.or(self.catch_up()), loaded, Some(start));
        std::mem::replace(&mut self.world, world).destroy(gpu);
        Ok(())
    }

    fn catch_up(&self) -> Option<u32> {
        Some(self.world.frame()).filter(|&frame| frame <= LONGEST_CATCH_UP)
    }

    /// A number changes as the scene runs; anything else loads it anew. If this fails, nothing has changed.
    pub fn edit(&mut self, gpu: &mut Gpu, document: &mut Document, edit: Edit) -> Result {
        let is_numeric = edit
            .value
            .as_ref()
            .is_some_and(|own| own.starts_with(|first: char| first.is_ascii_digit() || "-[".contains(first)));
        let changed = document.with(edit);
        let source = changed.edited()?;
        let settings = source.parse()?;
        if is_numeric && self.world.retune(gpu, &settings).is_ok() {
            (self.loaded.settings, self.checkpoints) = (settings, None);
        } else {
            let loaded = source.load().map(|scene| Loaded { scene, settings, shaders: self.loaded.shaders.clone() });
            loaded.and_then(|loaded| self.replace(gpu, loaded))?;
        }
        *document = changed;
        Ok(())
    }

    /// The frame that it is at, or is on its way to.
    pub fn frame(&self) -> u32 {
        self.goal.unwrap_or(self.world.frame())
    }

    /// Lets time pass, and draws.
    pub fn draw(&mut self, gpu: &mut Gpu, seconds: f64, size: UVec2) -> Result<Texture> {
        self.world.is_directed = self.camera.is_none();
        self.seek(gpu)?;
        // Under another camera, simulations follow another focus.
        if let Some(own) = self.checkpoints.as_mut().filter(|_| self.camera.is_none()) {
            own.note(&self.world, gpu)?;
        }
        let (world, scene) = (&mut self.world, &self.loaded.scene);
        (world.camera, world.mount, world.is_directed) =
            (self.camera.unwrap_or(world.camera), None, self.camera.is_none());
        world.size = if gpu.target().size.is_some() { scene.size } else { size };
        let is_profiled = self.profiled.is_none_or(|last| last.elapsed() > PROFILE_INTERVAL);
        if is_profiled {
            self.profiler.begin_frame(gpu, world.frame())?;
        }
        // A slow device slows time down, and does not fall ever further behind.
        let seconds = seconds.min(if is_profiled { 1.0 / 60.0 } else { 0.1 });
        let moved = (!self.is_paused && self.goal.is_none()).then(|| world.advance(gpu, seconds)).transpose();
        let picture = moved.and_then(|_| self.picture(gpu));
        if is_profiled {
            self.profiler.end_frame(gpu, None)?;
            self.cost = self.profiler.drain().pop().or(self.cost.take());
            self.profiled = Some(Instant::now());
        }
        picture
    }

    pub fn picture(&mut self, gpu: &mut Gpu) -> Result<Texture> {
        match self.view {
            Some(view) => self.world.diagnose(gpu, view, Output::Display),
            None => self.world.draw(gpu, Output::Display),
        }
    }

    fn seek(&mut self, gpu: &mut Gpu) -> Result {
        let Some(goal) = self.goal else { return Ok(()) };
        if self.checkpoints.is_none() && goal == self.world.frame() + 1 {
            self.goal = None;
            return self.world.seek(gpu, goal);
        }
        if self.checkpoints.is_none() {
            self.replace(gpu, self.loaded.clone())?;
        }
        let mut begun = None;
        let goes_on = || begun.get_or_insert_with(Instant::now).elapsed() < SEEK_SLICE;
        let arrived =
            self.checkpoints.as_mut().map_or(Ok(true), |own| own.seek_while(&mut self.world, gpu, goal, goes_on));
        self.goal.take_if(|_| !matches!(arrived, Ok(false)));
        arrived.map(drop)
    }
}
