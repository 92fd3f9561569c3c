//! Gathers the cost of frames, one at a time.

use std::collections::VecDeque;
use std::time::Instant;

use diptych_assets::Image;
use diptych_hal::{Batch, BufferUsage, Format, Gpu, Holding, PassReport, PassSurvey, Rates, Result, Texture};
use serde::{Deserialize, Serialize};

use crate::model::Work;
use crate::shader::ShaderCosts;
use crate::{Bottleneck, Profile};

/// All the passes of one name in a frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PassProfile {
    /// The name that the passes share.
    pub name: String,
    /// Their milliseconds on the target; `None` unless it gives its rates.
    pub predicted_ms: Option<f64>,
    /// Their milliseconds on this device; `None` if its driver has no timers.
    pub measured_ms: Option<f64>,
    /// What they spend the longest on; `None` unless they are predicted.
    pub bottleneck: Option<Bottleneck>,
    /// The milliseconds that their vertices alone would take on the target.
    pub vertex_ms: Option<f64>,
    /// The milliseconds that their pixels alone would take on the target.
    pub pixel_ms: Option<f64>,
    /// Whether the prediction rests on a guess at the rounds of a loop.
    pub is_assumed: bool,
    /// Their draw calls.
    pub draws: u64,
    /// Their compute dispatches.
    pub dispatches: u64,
    /// The triangles that they draw.
    pub triangles: u64,
    /// The vertices that they shade, counted only for a prediction.
    pub vertices: Option<u64>,
    /// The fragments that they shade, counted only for a prediction.
    pub fragments: Option<u64>,
}

/// The part of a frame that is due to one model or material.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Share {
    /// The model's name, or `model: material`.
    pub name: String,
    /// Its milliseconds on the target: of each pass, its share of the bottleneck.
    pub predicted_ms: f64,
    /// Its draw calls, over all passes.
    pub draws: u64,
    /// Its triangles, over all passes.
    pub triangles: u64,
    /// The fragments that it shades, over all passes.
    pub fragments: u64,
}

/// What one frame cost.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameProfile {
    /// The number that it was begun with.
    pub number: u32,
    /// The milliseconds that its draws take of the target's CPU; `None` unless the target gives its rates.
    pub predicted_cpu_ms: Option<f64>,
    /// This machine's milliseconds from its beginning to its end.
    pub cpu_ms: f64,
    /// From the end of the frame before to its own, where that is known to hold nothing else.
    pub(crate) clock_ms: Option<f64>,
    /// The bytes that the device held after it.
    pub memory_bytes: u64,
    /// Its passes, in the order in which they first ran.
    pub passes: Vec<PassProfile>,
}

pub(crate) fn sum(times: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    times.flatten().reduce(|a, b| a + b)
}

impl FrameProfile {
    /// Its milliseconds on the target: the larger of its passes' sum and its CPU time.
    pub fn predicted_ms(&self) -> Option<f64> {
        self.predicted_cpu_ms.map(|cpu| cpu.max(sum(self.passes.iter().map(|own| own.predicted_ms)).unwrap_or(0.0)))
    }

    /// The sum of its passes on this device, in milliseconds.
    pub fn gpu_ms(&self) -> Option<f64> {
        sum(self.passes.iter().map(|pass| pass.measured_ms))
    }

    /// Its milliseconds on this device: by the clock if that can be, and otherwise the larger of its passes' sum and
    /// its CPU time.
    pub fn measured_ms(&self) -> Option<f64> {
        self.clock_ms.or(self.gpu_ms().map(|gpu| gpu.max(self.cpu_ms)))
    }

    /// The milliseconds that are held to the budget: those predicted, or else those measured.
    pub fn judged_ms(&self) -> Option<f64> {
        self.predicted_ms().or(self.measured_ms())
    }

    fn pass(&mut self, name: &str) -> &mut PassProfile {
        let known = self.passes.iter().position(|own| own.name == name);
        let index = known.unwrap_or(self.passes.len());
        self.passes.extend(known.is_none().then(|| PassProfile { name: name.into(), ..PassProfile::default() }));
        &mut self.passes[index]
    }
}

/// What is kept of the worst frame alone.
#[derive(Default)]
pub(crate) struct Worst {
    pub ms: f64,
    pub models: Vec<Share>,
    pub materials: Vec<Share>,
    pub picture: Option<Image>,
}

/// Profiles the frames of a running game: call [`begin_frame`](Self::begin_frame) and [`end_frame`](Self::end_frame)
/// around each that is wanted, and [`finish`](Self::finish) for the report. What is outside them costs nothing.
///
/// Under a target with rates a frame is drawn twice and waited for. Under any other, nothing waits.
#[derive(Default)]
pub struct Profiler {
    pub(crate) frames: Vec<FrameProfile>,
    pub(crate) worst: Worst,
    /// With their sum, when that was greatest.
    pub(crate) holdings: (u64, Vec<Holding>),
    /// The frame of each submission whose times have not come yet.
    awaited: VecDeque<usize>,
    begun: Option<(u32, Instant, usize)>,
    is_warm: bool,
    shaders: ShaderCosts,
}

impl Profiler {
    /// Starts a frame, which reports will call by this number.
    ///
    /// # Errors
    /// The first time only, if the device refuses a small buffer or fails to read it back.
    pub fn begin_frame(&mut self, gpu: &mut Gpu, number: u32) -> Result<()> {
        if !std::mem::replace(&mut self.is_warm, true) {
            // A device's first readback can take a whole frame, and times come back by one.
            let any = gpu.upload("first readback", BufferUsage::Vertex, &[0u32])?;
            let read = gpu.read_buffer(any);
            gpu.destroy_buffer(any.buffer);
            read?;
        }
        gpu.set_reporting(true);
        gpu.set_surveying(gpu.target().rates.is_some());
        self.begun = Some((number, Instant::now(), gpu.reports_pending()));
        Ok(())
    }

    /// Ends the frame that was begun. The report shows `picture`, an `Rgba8` texture, if this is predicted to be the
    /// worst frame.
    ///
    /// # Errors
    /// If `picture` is needed but was destroyed or cannot be read, or the device fails to give its times.
    pub fn end_frame(&mut self, gpu: &mut Gpu, picture: Option<Texture>) -> Result<()> {
        let Some((number, start, earlier)) = self.begun.take() else { return Ok(()) };
        let survey = gpu.take_survey();
        let cpu_ms = start.elapsed().saturating_sub(survey.spent).as_secs_f64() * 1e3;
        gpu.set_reporting(false);
        gpu.set_surveying(false);
        self.awaited.extend(std::iter::repeat_n(self.frames.len(), gpu.reports_pending().saturating_sub(earlier)));
        let mut frame =
            FrameProfile { number, cpu_ms, memory_bytes: gpu.usage().memory_bytes, ..FrameProfile::default() };
        if frame.memory_bytes > self.holdings.0 {
            self.holdings = (frame.memory_bytes, gpu.holdings());
        }
        if let Some(rates) = &gpu.target().rates {
            let mut own = Worst::default();
            frame.predicted_cpu_ms = Some(0.0);
            survey.passes.iter().for_each(|pass| self.predict(pass, rates, &mut frame, &mut own));
            own.ms = frame.predicted_ms().unwrap_or(0.0);
            if own.ms > self.worst.ms {
                self.worst = Worst { picture: picture.map(|own| read(gpu, own)).transpose()?.flatten(), ..own };
            }
        }
        self.frames.push(frame);
        self.collect_times(gpu)
    }

    /// Takes out the frames whose times have all come, for a live display. A report will lack them.
    pub fn drain(&mut self) -> Vec<FrameProfile> {
        let complete = self.awaited.front().copied().unwrap_or(self.frames.len());
        self.awaited.iter_mut().for_each(|index| *index -= complete);
        self.frames.drain(..complete).collect()
    }

    /// Waits for the device, and judges the frames.
    ///
    /// # Errors
    /// If the device fails to finish its work or to give its times, as when it is lost.
    pub fn finish(mut self, gpu: &mut Gpu) -> Result<Profile> {
        self.end_frame(gpu, None)?;
        gpu.end_surveys();
        gpu.finish()?;
        self.collect_times(gpu)?;
        Ok(Profile::of(gpu, self))
    }

    fn collect_times(&mut self, gpu: &mut Gpu) -> Result<()> {
        while let Some(report) = gpu.poll_report()? {
            // Reports from before the first frame are someone else's.
            let is_own = self.awaited.len() > gpu.reports_pending();
            let Some(index) = self.awaited.pop_front_if(|_| is_own) else { continue };
            for PassReport { name, draws, triangles, dispatches, gpu_ms, .. } in report.passes {
                let pass = self.frames[index].pass(&name);
                pass.measured_ms = sum([pass.measured_ms, gpu_ms].into_iter());
                pass.draws += u64::from(draws);
                pass.dispatches += u64::from(dispatches);
                pass.triangles += triangles;
            }
        }
        Ok(())
    }

    fn predict(&mut self, survey: &PassSurvey, rates: &Rates, frame: &mut FrameProfile, shares: &mut Worst) {
        let mut works: Vec<_> = survey.batches.iter().map(|batch| Work::of(batch, rates, &mut self.shaders)).collect();
        works.push(Work { cleared_bytes: survey.cleared_bytes as f64, ..Work::default() });
        let mut total = Work::default();
        works.iter().for_each(|&work| total += work);
        let (ms, bottleneck) = total.time(&works, rates, survey.is_compute);
        let calls = || survey.batches.iter().flat_map(|batch| &batch.calls);
        *frame.predicted_cpu_ms.get_or_insert(0.0) +=
            (calls().count() as f64 * rates.draw_us + rates.pass_cpu_us) / 1e3;

        let pass = frame.pass(&survey.name);
        if pass.predicted_ms.is_none_or(|earlier| ms > earlier) {
            pass.bottleneck = Some(bottleneck);
        }
        let [vertex, pixel @ ..] = total.times(rates, survey.is_compute);
        *pass.predicted_ms.get_or_insert(0.0) += ms;
        *pass.vertex_ms.get_or_insert(0.0) += vertex;
        *pass.pixel_ms.get_or_insert(0.0) += pixel.into_iter().fold(0.0, f64::max);
        *pass.vertices.get_or_insert(0) +=
            calls().filter(|_| !survey.is_compute).map(|own| own.invocations).sum::<u64>();
        *pass.fragments.get_or_insert(0) += survey.batches.iter().map(|batch| batch.fragments).sum::<u64>();
        pass.is_assumed |= total.assumed > 0.0;

        let need = |work: &Work| work.times(rates, survey.is_compute)[bottleneck as usize];
        let scale = ms / works.iter().map(need).sum::<f64>().max(f64::MIN_POSITIVE);
        for (batch, work) in survey.batches.iter().zip(&works) {
            let Some(label) = &batch.label else { continue };
            add_share(&mut shares.models, label.model.clone(), batch, need(work) * scale);
            add_share(&mut shares.materials, format!("{}: {}", label.model, label.material), batch, need(work) * scale);
        }
    }
}

fn add_share(shares: &mut Vec<Share>, name: String, batch: &Batch, ms: f64) {
    let index = shares.binary_search_by(|own| own.name.cmp(&name)).unwrap_or_else(|place| {
        shares.insert(place, Share { name, ..Share::default() });
        place
    });
    let share = &mut shares[index];
    share.predicted_ms += ms;
    share.draws += batch.calls.len() as u64;
    share.triangles += batch.calls.iter().map(|call| call.primitives).sum::<u64>();
    share.fragments += batch.fragments;
}

fn read(gpu: &mut Gpu, picture: Texture) -> Result<Option<Image>> {
    let desc = gpu.texture(picture)?;
    let texels = (desc.format == Format::Rgba8 && desc.size.z == 1).then(|| gpu.read_texture(picture)).transpose()?;
    Ok(texels.map(|texels| Image { size: desc.size.truncate(), pixels: texels.as_chunks().0.to_vec() }))
}
