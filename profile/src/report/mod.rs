//! What a run of frames cost, as data, text, a web page and a trace.

mod advice;
mod checks;
mod html;
mod text;
mod trace;

use std::path::Path;

pub use checks::{Check, Measure};
use diptych_assets::{FileError, Image, limits, output};
use diptych_hal::{DeviceInfo, Gpu, Holding, Rates};
use serde::{Deserialize, Serialize};

use crate::{FrameProfile, PassProfile, Profiler, Share};

/// So many of the costliest models, materials and holdings are listed.
const LISTED: usize = 8;
const MEGABYTE: f64 = (1 << 20) as f64;

/// A time over many frames, in milliseconds. What is unknown is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    /// The median, in milliseconds.
    pub median: Option<f64>,
    /// The longest, in milliseconds.
    pub worst: Option<f64>,
}

impl Spread {
    fn of(times: impl Iterator<Item = Option<f64>>) -> Self {
        let mut times: Vec<_> = times.flatten().collect();
        times.sort_by(f64::total_cmp);
        Self { median: times.get(times.len() / 2).copied(), worst: times.last().copied() }
    }
}

/// One frame's times.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Moment {
    /// The frame's number.
    pub frame: u32,
    /// Its milliseconds on the target; `None` unless that gives its rates.
    pub predicted_ms: Option<f64>,
    /// Its milliseconds on this device; `None` if they are unknown.
    pub measured_ms: Option<f64>,
    /// This machine's CPU time in its own calls, in milliseconds.
    pub cpu_ms: f64,
    /// The bytes that the device held after it.
    pub memory_bytes: u64,
    /// The milliseconds on the target of each of the profile's passes, in their order.
    pub predicted_passes_ms: Vec<Option<f64>>,
    /// The milliseconds on this device of each of the profile's passes, in their order.
    pub measured_passes_ms: Vec<Option<f64>>,
}

/// What a run of frames cost. It prints as tables and serialises as the `profile` command's JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Profile {
    /// The version of the JSON.
    pub format: u32,
    /// What reports call what was run.
    pub title: String,
    /// What it ran on.
    pub device: DeviceInfo,
    /// The name of the target.
    pub target: String,
    /// Whether the target's rates were measured; `None` if it has none.
    pub calibrated: Option<bool>,
    /// The target's rates, if it has any.
    pub rates: Option<Rates>,
    /// The size of the pictures in pixels, if whoever ran the frames has set it.
    pub size: Option<[u32; 2]>,
    /// What a reader must know of the figures.
    pub notes: Vec<String>,
    /// The number of frames profiled.
    pub frames: usize,
    /// The target's budget for a frame, in milliseconds.
    pub budget_ms: Option<f64>,
    /// Whether every one of `budgets` is met. `None` if there are none.
    pub within_budget: Option<bool>,
    /// The worst frame, memory and passes, each against its limit.
    pub budgets: Vec<Check>,
    /// What has grown too much since an earlier profile.
    pub regressions: Vec<Check>,
    /// A frame's milliseconds on the target's own GPU; unknown unless the target gives its rates.
    pub predicted_ms: Spread,
    /// The target's CPU time for a frame's draws, in milliseconds.
    pub predicted_cpu_ms: Spread,
    /// A frame's milliseconds on this device.
    pub measured_ms: Spread,
    /// This machine's CPU time in the frame's own calls, in milliseconds.
    pub cpu_ms: Spread,
    /// The sum of a frame's passes by the device's timers, in milliseconds.
    pub gpu_ms: Spread,
    /// The number of the frame that is predicted to be longest or, with no predictions, was.
    pub worst_frame: Option<u32>,
    /// The triangles of all passes of the worst frame.
    pub triangles: u64,
    /// The draw calls of all passes of the worst frame.
    pub draws: u64,
    /// The most bytes that buffers and textures held.
    pub memory_bytes: u64,
    /// The passes as in the worst frame, except that `measured_ms` is the median over all frames.
    pub passes: Vec<PassProfile>,
    /// The costliest models in the worst frame, if it was predicted.
    pub models: Vec<Share>,
    /// The costliest materials in the worst frame, if it was predicted.
    pub materials: Vec<Share>,
    /// The largest holders of memory.
    pub holdings: Vec<Holding>,
    /// What would make it cheaper.
    pub advice: Vec<String>,
    /// Every frame.
    pub timeline: Vec<Moment>,
    /// The worst frame, for the web page.
    #[serde(skip)]
    pub picture: Option<Image>,
}

impl Profile {
    /// The version of the JSON.
    pub const FORMAT: u32 = 1;

    pub(crate) fn of(
        gpu: &Gpu,
        Profiler { frames, worst: kept, holdings: (memory_bytes, holdings), .. }: Profiler,
    ) -> Self {
        let judged = |frame: &&FrameProfile| frame.judged_ms().unwrap_or(0.0);
        // The first of equals, as the profiler chose it.
        let worst = frames.iter().rev().max_by(|a, b| judged(a).total_cmp(&judged(b)));
        let mut passes = worst.map(|frame| frame.passes.clone()).unwrap_or_default();
        for pass in frames.iter().flat_map(|frame| &frame.passes) {
            if passes.iter().all(|known| known.name != pass.name) {
                passes.push(PassProfile { name: pass.name.clone(), ..PassProfile::default() });
            }
        }
        let timeline: Vec<_> = frames.iter().map(|frame| moment(frame, &passes)).collect();
        for (index, pass) in passes.iter_mut().enumerate() {
            pass.measured_ms = Spread::of(timeline.iter().map(|own| own.measured_passes_ms[index])).median;
        }
        let costliest = |mut shares: Vec<Share>| {
            shares.sort_by(|a, b| b.predicted_ms.total_cmp(&a.predicted_ms));
            shares.into_iter().take(LISTED).collect()
        };
        let (target, spread) =
            (gpu.target(), |time: fn(&FrameProfile) -> Option<f64>| Spread::of(frames.iter().map(time)));
        let mut profile = Self {
            format: Self::FORMAT,
            title: "Profile".into(),
            device: gpu.info().clone(),
            target: target.name.clone(),
            calibrated: target.rates.as_ref().map(|rates| rates.calibrated),
            rates: target.rates.clone(),
            size: None,
            notes: advice::notes(gpu, &passes),
            frames: frames.len(),
            budget_ms: target.budget_ms,
            within_budget: None,
            budgets: Vec::new(),
            regressions: Vec::new(),
            predicted_ms: spread(FrameProfile::predicted_ms),
            predicted_cpu_ms: spread(|frame| frame.predicted_cpu_ms),
            measured_ms: spread(FrameProfile::measured_ms),
            cpu_ms: spread(|frame| Some(frame.cpu_ms)),
            gpu_ms: spread(FrameProfile::gpu_ms),
            worst_frame: worst.map(|frame| frame.number),
            triangles: passes.iter().map(|pass| pass.triangles).sum(),
            draws: passes.iter().map(|pass| pass.draws).sum(),
            memory_bytes,
            passes,
            models: costliest(kept.models),
            materials: costliest(kept.materials),
            holdings: holdings.into_iter().take(LISTED).collect(),
            advice: Vec::new(),
            timeline,
            picture: kept.picture,
        };
        profile.hold_to_target(target);
        profile.advice = advice::advise(&profile);
        profile
    }

    /// Whether some frame was profiled, no budget is broken, and nothing has regressed.
    pub fn passed(&self) -> bool {
        self.frames > 0 && self.within_budget != Some(false) && self.regressions.is_empty()
    }

    /// Writes `report.html`, `report.json` and `trace.json` to a folder.
    ///
    /// # Errors
    /// If the folder or one of the files cannot be written.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<(), FileError> {
        let folder = folder.as_ref();
        output::write(&folder.join("report.json"), |out| Ok(serde_json::to_writer_pretty(out, self)?))?;
        self.save_trace(folder.join("trace.json"))?;
        output::write(&folder.join("report.html"), |out| {
            *out = self.html().into_bytes();
            Ok(())
        })
    }

    /// Reads the JSON of a profile, or that in a report's folder.
    ///
    /// # Errors
    /// If the file cannot be read, or is not a whole profile of this [format](Self::FORMAT).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        let path = if path.is_dir() { path.join("report.json") } else { path.into() };
        let refusal = |cause: String| FileError::new(&path, cause);
        let bytes = limits::read(&path).map_err(refusal)?;
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let own: Self =
            serde_json::from_slice(json).map_err(|cause| refusal(format!("it is not a profile: {cause}")))?;
        let is_whole = |own_moment: &Moment| {
            [&own_moment.predicted_passes_ms, &own_moment.measured_passes_ms]
                .iter()
                .all(|times| times.len() == own.passes.len())
        };
        if own.format != Self::FORMAT || !own.timeline.iter().all(is_whole) {
            return Err(refusal(format!(
                "it is not a whole profile of format {}, the only one that this version reads",
                Self::FORMAT
            )));
        }
        Ok(own)
    }

    fn is_predicted(&self) -> bool {
        self.calibrated.is_some()
    }

    /// The times of a frame's passes that are held to budgets.
    fn judged<'a>(&self, moment: &'a Moment) -> &'a [Option<f64>] {
        if self.is_predicted() { &moment.predicted_passes_ms } else { &moment.measured_passes_ms }
    }

    /// As every report shows it.
    fn target_name(&self) -> String {
        format!("{}{}", self.target, if self.calibrated == Some(false) { " (uncalibrated)" } else { "" })
    }
}

fn moment(frame: &FrameProfile, passes: &[PassProfile]) -> Moment {
    let own = || passes.iter().map(|pass| frame.passes.iter().find(|own| own.name == pass.name));
    Moment {
        frame: frame.number,
        predicted_ms: frame.predicted_ms(),
        measured_ms: frame.measured_ms(),
        cpu_ms: frame.cpu_ms,
        memory_bytes: frame.memory_bytes,
        predicted_passes_ms: own().map(|pass| pass?.predicted_ms).collect(),
        measured_passes_ms: own().map(|pass| pass?.measured_ms).collect(),
    }
}
