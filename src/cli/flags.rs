//! The flags that several commands share.

use std::path::{Path, PathBuf};

use clap::Args;
use diptych::hal::{Gpu, Target};
use diptych::world::{LoadedScene, SavedState, SceneSource, World};
use diptych::{BackendName, DeviceOptions, GlApi};

use super::{Result, log};

#[derive(Args)]
#[command(next_help_heading = "Device")]
pub struct AdapterFlags {
    /// Use only a device whose name contains this
    #[arg(long, value_name = "TEXT")]
    adapter: Option<String>,
    /// Use only OpenGL 3.3 core, or only OpenGL ES 3.0
    #[arg(long, value_name = "core|es")]
    gl_api: Option<GlApi>,
}

impl AdapterFlags {
    pub fn options(&self, backend: BackendName) -> DeviceOptions {
        DeviceOptions { backend, adapter: self.adapter.clone(), gl_api: self.gl_api, ..DeviceOptions::default() }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Device")]
pub struct DeviceFlags {
    /// `auto` prefers hardware, then wgpu
    #[arg(long, value_name = "auto|gl|wgpu", env = "DIPTYCH_BACKEND", default_value = "auto", value_parser = backend)]
    backend: BackendName,
    #[command(flatten)]
    adapter: AdapterFlags,
}

/// A variable that is set to nothing counts as unset.
fn backend(word: &str) -> Result<BackendName, String> {
    if word.is_empty() { Ok(BackendName::Auto) } else { word.parse() }
}

impl DeviceFlags {
    pub fn options(&self) -> DeviceOptions {
        // Who names a flavour of OpenGL wants OpenGL.
        let wants_gl = self.backend == BackendName::Auto && self.adapter.gl_api.is_some();
        self.adapter.options(if wants_gl { BackendName::Gl } else { self.backend })
    }
}

#[derive(Args)]
#[command(next_help_heading = "Device")]
pub struct TargetFlag {
    /// Hold the device to a built-in target, which `diptych targets` lists, or to a target file
    #[arg(long, value_name = "NAME|FILE", default_value = "native")]
    target: String,
}

impl TargetFlag {
    pub fn find(&self) -> Result<Target> {
        Ok(Target::find(&self.target)?)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Scene")]
pub struct Overrides {
    /// The size of pictures [default: the target's, the scene's, or 1280x768]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Change the scene as if its file said so
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Remove a key or a table, before any `--set`
    #[arg(long, value_name = "KEY")]
    unset: Vec<String>,
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let sides = text.split_once(['x', 'X', '×']).map(|(width, height)| (width.trim().parse(), height.trim().parse()));
    if let Some((Ok(width), Ok(height))) = sides { Ok([width, height]) } else { Err("write it as 1280x768") }
}

impl Overrides {
    pub fn applied_to(&self, source: SceneSource) -> Result<SceneSource, diptych::world::Error> {
        let source = self.unset.iter().try_fold(source, |source, key| source.unset(key))?;
        let size = self.size.map(|size| format!("size={size:?}"));
        self.set.iter().chain(&size).try_fold(source, |source, assignment| source.set(assignment))
    }
}

pub fn load(source: &SceneSource) -> Result<LoadedScene> {
    let scene = source.load()?;
    scene.warnings.iter().for_each(|warning| log(format_args!("warning: {warning}")));
    Ok(scene)
}

#[derive(Args)]
pub struct SceneFlags {
    /// A scene file, a .gltf or .glb model, or the name of a built-in scene
    pub scene: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
}

impl SceneFlags {
    pub fn source(&self, target: &Target) -> Result<SceneSource> {
        Ok(self.overrides.applied_to(SceneSource::find(&self.scene)?.for_target(target))?)
    }
}

/// A scene and the device to put it on.
#[derive(Args)]
pub struct Stage {
    #[command(flatten)]
    pub scene: SceneFlags,
    #[command(flatten)]
    pub device: DeviceFlags,
    #[command(flatten)]
    pub target: TargetFlag,
}

impl Stage {
    pub fn load(&self) -> Result<LoadedScene> {
        load(&self.scene.source(&self.target.find()?)?)
    }

    pub fn open(&self) -> Result<Gpu> {
        let gpu = self.device.options().open(self.target.find()?)?;
        let held = (*gpu.target() != Target::native()).then(|| format!(", held to {}", gpu.target()));
        log(format_args!("using {}{}", gpu.info(), held.unwrap_or_default()));
        Ok(gpu)
    }

    /// Loads the scene while the driver starts. Bad input is reported before a missing driver.
    pub fn load_and_open(&self) -> Result<(LoadedScene, Gpu)> {
        std::thread::scope(|scope| {
            let (loading, gpu) = (scope.spawn(|| self.load()), self.open());
            Ok((loading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?, gpu?))
        })
    }
}

#[derive(Args)]
#[command(next_help_heading = "Frames")]
pub struct StartFlag {
    /// Start from a state that `dump --state` saved, and not from frame 0
    #[arg(long, value_name = "STATE")]
    from: Option<PathBuf>,
}

impl StartFlag {
    pub fn world(&self, gpu: &mut Gpu, scene: &LoadedScene) -> Result<World> {
        let mut world = World::new(gpu, scene)?;
        if let Some(path) = &self.from {
            let restored = world.restore(gpu, &SavedState::load(path)?);
            restored.map_err(|error| super::Failure::from(error).within(path.display()))?;
        }
        Ok(world)
    }
}

/// The extension of an output, in lower case, if it is one of those allowed.
pub fn extension(path: &Path, allowed: &[&'static str]) -> Result<&'static str> {
    let found = allowed.iter().find(|&word| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(word)));
    let problem = || format!("{}: the name must end in .{}", path.display(), allowed.join(" or ."));
    found.copied().ok_or_else(|| super::Failure::input(problem()))
}
