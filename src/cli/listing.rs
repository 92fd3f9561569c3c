//! The commands that only tell: `devices`, `scenes`, `targets`, `check` and `inspect`.

use std::path::PathBuf;

use clap::Args;
use diptych::assets::Model;
use diptych::assets::setting::find_name;
use diptych::hal::{Gpu, Target};
use diptych::renderer::Output;
use diptych::world::{BUILT_IN, LoadedScene, SceneSource, World};

use super::flags::{DeviceFlags, SceneFlags, TargetFlag, load};
use super::{Failure, Result, json, log, log_warnings, print};

#[derive(Args)]
pub struct Devices {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    device: DeviceFlags,
}

impl Devices {
    pub fn run(self) -> Result {
        let devices = self.device.options().list();
        if self.json {
            print(json(&devices.as_deref().unwrap_or_default()))?;
        }
        devices?.iter().filter(|_| !self.json).try_for_each(print)
    }
}

#[derive(Args)]
pub struct Scenes {
    /// A built-in scene, or a model to print the studio of
    name: Option<PathBuf>,
}

impl Scenes {
    pub fn run(self) -> Result {
        match self.name {
            Some(name) => print(SceneSource::find(name)?.text().trim_end()),
            None => BUILT_IN.iter().try_for_each(|scene| print(format_args!("{:12}{}", scene.name, scene.summary()))),
        }
    }
}

#[derive(Args)]
pub struct Targets {
    /// A built-in target
    name: Option<String>,
}

impl Targets {
    pub fn run(self) -> Result {
        let (names, texts): (Vec<_>, Vec<_>) = Target::built_in().unzip();
        if let Some(name) = self.name {
            let found = find_name("built-in target", &name, names)
                .map_err(|problem| Failure::input(format_args!("this {problem}")));
            return print(texts[found?].trim_end());
        }
        texts.into_iter().try_for_each(|text| {
            let summary = text.lines().next().unwrap_or_default().trim_start_matches(['#', ' ']);
            print(format_args!("{:28}{summary}", Target::parse(text)?.to_string()))
        })
    }
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    scene: SceneFlags,
    #[command(flatten)]
    target: TargetFlag,
}

impl Check {
    pub fn run(self) -> Result {
        let target = self.target.find()?;
        let source = self.scene.source(&target)?;
        let scene = load(&source)?;
        let has_own_code = !scene.shaders.is_empty() || !scene.treatment.passes.is_empty();
        if has_own_code || target.limits != Default::default() || scene.last_scripted_frame() > 0 {
            rehearse(&scene, Gpu::dry_run(target)).map_err(|error| source.locate(error))?;
        }
        let lights = scene.lights_at_start()?;
        if let Some(crowding) = scene.crowding()? {
            log(format_args!(
                "warning: {crowding}. What is on the tiles takes only the strongest; `--show tiles` shows where"
            ));
        }
        for name in source.scenarios()?.into_iter().filter(|own| *own != scene.scenario) {
            let warnings =
                source.in_scenario(&name)?.load()?.warnings.into_iter().filter(|own| !scene.warnings.contains(own));
            warnings.for_each(|own| log(format_args!("warning: in scenario `{name}`, {own}")));
        }
        let (models, lights, waters) = (scene.actors.iter().count(), lights.len(), scene.effects.waters.len());
        print(format_args!(
            "{} is valid (models: {models}, lights: {lights}, water: {waters})",
            self.scene.scene.display()
        ))
    }
}

/// Steps through the first minutes of its script, and draws some frames of them.
fn rehearse(scene: &LoadedScene, mut gpu: Gpu) -> Result<(), diptych::world::Error> {
    const MOST_STEPS: u32 = 18_000;
    const DRAWN: u32 = 24;
    let (mut world, last) = (World::new(&mut gpu, scene)?, scene.last_scripted_frame().clamp(1, MOST_STEPS));
    for frame in 1..=last {
        world.step(&mut gpu)?;
        (last - frame)
            .is_multiple_of(last.div_ceil(DRAWN))
            .then(|| world.draw(&mut gpu, Output::Display))
            .transpose()?;
    }
    log_warnings(&mut world);
    Ok(())
}

#[derive(Args)]
pub struct Inspect {
    /// A .gltf or .glb file
    model: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Inspect {
    pub fn run(self) -> Result {
        let summary = Model::load(&self.model)?.summary();
        summary.warnings.iter().for_each(|warning| log(format_args!("warning: {}: {warning}", self.model.display())));
        print(if self.json { json(&summary) } else { summary.to_string() })
    }
}
