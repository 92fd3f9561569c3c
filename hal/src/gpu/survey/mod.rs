//! Finds out all that each pass really did: every vertex, fragment and binding. A cost model starts from this.

mod batches;
mod fragments;
mod ghost;

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::Gpu;
use crate::{Buffer, BufferSlice, BufferUsage, Label, Pipeline, PipelineDesc, Program, Result, TextureDesc};

/// What the frames submitted since the last survey did.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Survey {
    /// Their passes, in order.
    pub passes: Vec<PassSurvey>,
    /// How long `submit` was held up to survey them.
    pub spent: Duration,
}

/// What one pass did.
#[derive(Clone)]
#[non_exhaustive]
pub struct PassSurvey {
    /// The name that it was recorded with.
    pub name: String,
    /// Whether it dispatches.
    pub is_compute: bool,
    /// The size of the attachments that it clears, in bytes.
    pub cleared_bytes: u64,
    /// Its draws or dispatches.
    pub batches: Vec<Batch>,
}

/// Consecutive draws with one label, whose fragments are all shaded alike; or one dispatch.
#[derive(Clone)]
#[non_exhaustive]
pub struct Batch {
    /// Their pipeline.
    pub pipeline: Pipeline,
    /// The shader of their pipeline.
    pub program: Rc<Program>,
    /// The fixed state of their pipeline, unless it is a compute pipeline.
    pub desc: Option<PipelineDesc>,
    /// What they are of.
    pub label: Option<Label>,
    /// The fragments shaded. That includes those that the shader discards and, if it must run before depth can be
    /// tested, those that fail.
    pub fragments: u64,
    /// Each draw.
    pub calls: Vec<Call>,
}

/// One draw or dispatch.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Call {
    /// Runs of the vertex or compute shader. A vertex that several indices name is counted once for each instance.
    pub invocations: u64,
    /// Triangles, lines or points.
    pub primitives: u64,
    /// The size of the indices, vertices and instances read, in bytes.
    pub bytes: u64,
    /// What each of the program's bindings was given.
    pub bound: Vec<Bound>,
}

/// A resource as a draw found it.
#[derive(Clone)]
#[non_exhaustive]
pub enum Bound {
    /// A uniform block: this range of a buffer's bytes.
    Uniform(Rc<[u8]>, Range<usize>),
    /// A storage buffer's range of so many bytes.
    Storage(u32),
    /// A texture, or the one level of it that is bound.
    Texture(TextureDesc),
    /// A sampler.
    Sampler,
}

#[derive(Default)]
pub(super) struct Surveyor {
    is_on: bool,
    survey: Survey,
    /// Copies of whole buffers.
    contents: HashMap<Buffer, Rc<[u8]>>,
    /// The number of different indices in a range of a buffer, by their size.
    distinct: HashMap<(BufferSlice, u32), u64>,
    counter: fragments::Counter,
}

impl Surveyor {
    pub fn forget(&mut self, buffer: Buffer) {
        if self.contents.remove(&buffer).is_some() {
            self.distinct.retain(|(slice, _), _| slice.buffer != buffer);
        }
    }

    fn contents(&mut self, gpu: &mut Gpu, buffer: Buffer) -> Result<Rc<[u8]>> {
        if let Some(known) = self.contents.get(&buffer) {
            return Ok(known.clone());
        }
        let bytes = match buffer == gpu.recording.stream {
            true => gpu.recording.bytes.as_slice().into(),
            false => gpu.read_buffer(buffer.slice(0, gpu.registry.buffers[buffer].desc.size))?.into(),
        };
        Ok(self.contents.entry(buffer).or_insert(bytes).clone())
    }

    fn add_recorded(&mut self, gpu: &mut Gpu) -> Result<()> {
        let is_fleeting =
            |own: &super::registry::BufferRecord| matches!(own.desc.usage, BufferUsage::Storage | BufferUsage::Stream);
        gpu.registry.buffers.iter().filter(|(_, own)| is_fleeting(own)).for_each(|(buffer, _)| self.forget(buffer));
        let (first, mut replays) = (self.survey.passes.len(), Vec::new());
        for pass in gpu.recording.frame.passes.clone() {
            let (survey, replay) = self.batches(gpu, &pass)?;
            self.survey.passes.push(survey);
            replays.extend(replay);
        }
        let batches = self.survey.passes[first..].iter_mut().flat_map(|pass| &mut pass.batches);
        let counts = self.counter.count(gpu, replays)?;
        batches.filter(|batch| batch.desc.is_some()).zip(counts).for_each(|(batch, count)| batch.fragments = count);
        Ok(())
    }
}

impl Gpu {
    /// Switches surveys on or off. While they are on, `submit` waits for its frame and draws it again to count its
    /// fragments; collect the results with [`take_survey`](Self::take_survey).
    ///
    /// The second drawing reads textures and buffers as the frame left them, and knows only depth drawn while surveys
    /// were on.
    pub fn set_surveying(&mut self, on: bool) {
        if on || self.surveyor.is_some() {
            self.surveyor.get_or_insert_default().is_on = on;
        }
    }

    /// Switches surveys off, and frees all that they used.
    pub fn end_surveys(&mut self) {
        self.surveyor.take().into_iter().for_each(|surveyor| surveyor.counter.destroy(self));
    }

    /// Whether surveys are on.
    pub fn is_surveying(&self) -> bool {
        self.surveyor.as_ref().is_some_and(|surveyor| surveyor.is_on)
    }

    /// What has been submitted since the last call.
    pub fn take_survey(&mut self) -> Survey {
        self.surveyor.as_mut().map(|surveyor| std::mem::take(&mut surveyor.survey)).unwrap_or_default()
    }

    pub(super) fn survey_recorded(&mut self) -> Result<()> {
        let Some(mut surveyor) = self.surveyor.take_if(|own| own.is_on) else { return Ok(()) };
        let (start, refusing) = (Instant::now(), std::mem::take(&mut self.refuses_excess_memory));
        let added = surveyor.add_recorded(self);
        surveyor.survey.spent += start.elapsed();
        (self.surveyor, self.refuses_excess_memory) = (Some(surveyor), refusing);
        added
    }
}
