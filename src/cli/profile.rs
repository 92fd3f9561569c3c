use std::ops::Range;
use std::path::PathBuf;

use clap::Args;
use diptych::assets::output;
use diptych::hal::Gpu;
use diptych::profile::{self, calibrate, profile};
use diptych::renderer::Output;
use diptych::world::{self, LAST_FRAME, World};

use super::flags::{DeviceFlags, Stage, extension};
use super::frames::{self, ShardFlag};
use super::{Failure, Result, json, log, log_warnings, print, progress};

const DEFAULT_FRAMES: u32 = 120;
const WARM_UP_FRAMES: u32 = 8;

#[derive(Args)]
#[command(mut_arg("target", |target| target.default_value("arcade")))]
pub struct Profile {
    /// How many frames to profile, or those from A up to B [default: 120, or through the scene's last key and shot]
    #[arg(long, value_name = "N|A..B", value_parser = span)]
    frames: Option<Range<u32>>,
    /// Simulate all frames, and profile each Nth
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    every: u16,
    #[command(flatten)]
    shard: ShardFlag,
    /// Write report.html, report.json and trace.json to this folder
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Write a trace that Perfetto opens
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Leave the passes untimed and uncounted, to see the frame without what that costs
    #[arg(long, conflicts_with_all = ["every", "shard"])]
    no_passes: bool,
    /// Fail if anything has grown since this earlier report: its JSON or its folder
    #[arg(long, value_name = "REPORT")]
    baseline: Option<PathBuf>,
    /// The growth that is allowed, in percent
    #[arg(long, value_name = "PERCENT", default_value = "5", requires = "baseline", value_parser = share)]
    threshold: f64,
    #[command(flatten)]
    stage: Stage,
}

fn span(text: &str) -> Result<Range<u32>, String> {
    frames::range(&if text.contains("..") { text.into() } else { format!("0..{text}") })
}

fn share(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim_end_matches('%').trim().parse().ok().filter(|own| (0.0..=1e6).contains(own));
    percent.map(|own: f64| own / 100.0).ok_or("write a percentage, such as 5")
}

impl Profile {
    pub fn run(self) -> Result {
        let baseline = self.baseline.as_ref().map(profile::Profile::load).transpose()?;
        let (scene, mut gpu) = self.stage.load_and_open()?;
        let span =
            self.frames.clone().unwrap_or(0..DEFAULT_FRAMES.max(scene.last_scripted_frame().min(LAST_FRAME) + 1));
        let frames = self.shard.share(span.step_by(self.every.into()).collect());
        if frames.is_empty() {
            log("warning: this shard has no frame, as there are more shards than frames");
        }
        if self.no_passes && (gpu.target().rates.is_some() || frames.len() < 3) {
            return Err(Failure::input("--no-passes needs `--target native`, and at least 3 frames"));
        }
        gpu.allow_excess_memory();
        let mut world = World::new(&mut gpu, &scene)?;
        let start = world.save(&mut gpu)?;
        let mut warm_up = |gpu: &mut Gpu, _, _| {
            gpu.set_reporting(!self.no_passes && gpu.target().rates.is_none());
            world.step(gpu).and_then(|()| world.draw(gpu, Output::Display)).map(drop)
        };
        match gpu.target().rates {
            Some(_) => (0..2).try_for_each(|frame| warm_up(&mut gpu, frame, true))?,
            // In the rhythm of the run itself, which is what a driver sizes its pools of commands to.
            None => _ = profile(&mut gpu, 0..WARM_UP_FRAMES, warm_up)?,
        }
        world.restore(&mut gpu, &start).and_then(|()| Ok(gpu.finish()?))?;

        let bar = progress("frames", frames.len());
        let mut report = profile(&mut gpu, frames, |gpu: &mut Gpu, frame, is_wanted| {
            gpu.set_reporting(is_wanted && !self.no_passes);
            (frame > 0).then(|| world.step(gpu)).transpose()?;
            is_wanted.then(|| world.draw(gpu, Output::Display)).transpose()?;
            bar.inc(is_wanted.into());
            Ok::<_, world::Error>(())
        })?;
        drop(bar);
        log_warnings(&mut world);
        report.title = format!("{} at {}×{}", self.stage.scene.scene.display(), scene.size.x, scene.size.y);
        if gpu.target().size.is_some_and(|frame| frame != scene.size) {
            report.notes.push(format!(
                "Its pictures are {}×{}, which is less than the target's frame.",
                scene.size.x, scene.size.y
            ));
        }
        if let Some(frame) = report.worst_frame.filter(|_| self.report.is_some()) {
            world.restore(&mut gpu, &start).and_then(|()| world.seek(&mut gpu, frame))?;
            report.picture = Some(world.picture(&mut gpu)?);
        }
        report.size = Some(scene.size.into());
        report.hold_passes_to(&scene.budgets);
        // A baseline that does not fit must not cost the run.
        let compared = baseline.iter().try_for_each(|earlier| report.compare_with(earlier, self.threshold));
        print(if self.json { json(&report) } else { report.to_string() })?;
        self.report.iter().try_for_each(|folder| report.save(folder))?;
        self.trace.iter().try_for_each(|path| report.save_trace(path))?;
        compared.map_err(|problem| Failure::input(format_args!("--baseline cannot be compared: {problem}")))?;
        let failure = report.budgets.iter().chain(&report.regressions).find(|check| !check.passed);
        failure.map_or(Ok(()), |check| Err(Failure::check(check)))
    }
}

#[derive(Args)]
pub struct Calibrate {
    /// The target file to write; the target takes its name
    #[arg(short, long, value_name = "TARGET.toml")]
    output: PathBuf,
    #[command(flatten)]
    device: DeviceFlags,
}

impl Calibrate {
    pub fn run(self) -> Result {
        extension(&self.output, &["toml"])?;
        let mut gpu = self.device.options().open(diptych::hal::Target::native())?;
        log(format_args!("using {}", gpu.info()));
        if gpu.info().software {
            log("warning: these rates will be this processor's, and say nothing of a GPU's");
        }
        let mut target = calibrate(&mut gpu)?;
        target.name = self.output.file_stem().unwrap_or_default().to_string_lossy().into();
        output::write(&self.output, |out| {
            *out = target.to_toml().into_bytes();
            Ok(())
        })?;
        print(self.output.display())
    }
}
