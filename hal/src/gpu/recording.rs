//! The storage that frames reuse, so that a steady frame creates no GPU object.

use std::mem::take;

use glam::UVec2;

use super::{Gpu, Registry};
use crate::{Buffer, BufferDesc, BufferUsage, Format, Frame, FrameData, Pass, Result, Texture, TextureDesc, validate};

/// A transient that this many frames in a row did not want is freed.
const TRANSIENT_LIFETIME: u64 = 64;
/// One that gave way to another size, and is wanted again within this many frames, does not give way again.
const RECURRENCE: u64 = 8;

struct Transient {
    texture: Texture,
    desc: TextureDesc,
    last_frame: u64,
    recurs: bool,
}

pub(crate) struct Recording {
    pub frame: FrameData,
    pub spare_passes: Vec<Pass>,
    /// The frame's uniforms and elements, which go to `stream` in one write.
    pub bytes: Vec<u8>,
    pub stream: Buffer,
    /// How long `stream` must be, if a block reaches past the bytes.
    pub reach: usize,
    transients: Vec<Transient>,
    /// Those that gave way lately, and when.
    displaced: Vec<(TextureDesc, u64)>,
    number: u64,
}

impl Recording {
    pub fn new(registry: &mut Registry) -> Self {
        Self {
            frame: FrameData::default(),
            spare_passes: Vec::new(),
            bytes: Vec::new(),
            reach: 0,
            stream: registry.add_buffer("frame data", BufferDesc { usage: BufferUsage::Stream, size: 0 }),
            transients: Vec::new(),
            displaced: Vec::new(),
            number: 0,
        }
    }
}

impl Gpu {
    /// Starts recording a frame.
    pub fn frame(&mut self) -> Frame<'_> {
        let recording = &mut self.recording;
        recording.number += 1;
        recording.bytes.clear();
        recording.reach = 0;
        for mut pass in recording.frame.passes.drain(..).rev() {
            pass.name.clear();
            pass.colors.clear();
            pass.depth = None;
            pass.commands.clear();
            pass.resources.clear();
            pass.draws.clear();
            pass.labels.clear();
            recording.spare_passes.push(pass);
        }
        let oldest_kept = recording.number.saturating_sub(TRANSIENT_LIFETIME);
        while let Some(index) = self.recording.transients.iter().position(|held| held.last_frame < oldest_kept) {
            let unwanted = self.recording.transients.remove(index);
            self.destroy_texture(unwanted.texture);
        }
        Frame::new(self)
    }

    /// The passes of the frame recorded last.
    pub fn last_frame(&self) -> &FrameData {
        &self.recording.frame
    }

    pub(crate) fn transient(&mut self, format: Format, size: UVec2, levels: u32) -> Result<Texture> {
        let usage = self.capabilities.kernel_usage(format);
        let desc = TextureDesc { usage, levels, ..TextureDesc::new(format, size) };
        let last_frame = self.recording.number;
        let mut pool = self.recording.transients.iter_mut();
        if let Some(free) = pool.find(|held| held.desc == desc && held.last_frame != last_frame) {
            free.last_frame = last_frame;
            return Ok(free.texture);
        }
        // A picture whose size keeps changing must not leave every size behind.
        let Recording { transients, displaced, .. } = &mut self.recording;
        displaced.retain(|&(_, when)| when + RECURRENCE >= last_frame);
        let recurs = displaced.iter().any(|(own, _)| *own == desc);
        let gives_way =
            |held: &mut Transient| held.desc.format == format && held.last_frame != last_frame && !held.recurs;
        let unwanted: Vec<_> = transients.extract_if(.., gives_way).collect();
        displaced.extend(unwanted.iter().map(|held| (held.desc, last_frame)));
        unwanted.into_iter().for_each(|held| self.destroy_texture(held.texture));
        let name = format!("transient {}x{} {format:?}", size.x, size.y);
        let texture = self.unnoted(|gpu| gpu.create_texture(&name, desc))?;
        self.recording.transients.push(Transient { texture, desc, last_frame, recurs });
        Ok(texture)
    }

    pub(crate) fn submit_recorded(&mut self) -> Result<()> {
        self.grow_stream()?;
        validate::frame(&self.recording.frame, &self.registry, &self.capabilities)?;
        if let Some(mut wanted) = self.captures.wanted.take() {
            let submitted = self.submit_capturing(&mut wanted);
            self.captures.wanted = Some(wanted);
            return submitted;
        }
        self.write_stream()?;
        self.backend.submit(&self.recording.frame, self.reports.wanted)?;
        self.reports.count(&self.recording.frame, &self.registry);
        self.unnoted(Self::survey_recorded)
    }

    pub(super) fn write_stream(&mut self) -> Result<()> {
        let Recording { bytes, stream, .. } = &self.recording;
        if bytes.is_empty() { Ok(()) } else { self.backend.write_buffer(*stream, 0, bytes) }
    }

    /// Runs frames of the wrapper's own, which the caller's frames, transients, reports and budget never notice.
    pub(super) fn aside<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let Recording { frame, bytes, number, .. } = &mut self.recording;
        let (recorded, reporting) = ((take(frame), take(bytes), *number), take(&mut self.reports.wanted));
        let (capturing, surveyor) = (self.captures.wanted.take(), self.surveyor.take());
        let refusing = take(&mut self.refuses_excess_memory);
        let result = self.unnoted(work);
        (self.recording.frame, self.recording.bytes, self.recording.number) = recorded;
        (self.reports.wanted, self.captures.wanted) = (reporting, capturing);
        (self.surveyor, self.refuses_excess_memory) = (surveyor, refusing);
        result
    }

    fn grow_stream(&mut self) -> Result<()> {
        let Recording { bytes, stream, reach, .. } = &mut self.recording;
        bytes.resize(bytes.len().max(*reach).next_multiple_of(4), 0);
        let record = &mut self.registry.buffers[*stream];
        if bytes.len() > record.desc.size as usize {
            let size = u32::try_from(bytes.len().next_power_of_two().max(1 << 16)).unwrap_or(u32::MAX);
            let desc = BufferDesc { size, ..record.desc };
            validate::buffer(&desc, &self.capabilities).map_err(|error| error.within(&record.name))?;
            // The old one is gone even if this fails.
            record.desc.size = 0;
            self.backend.create_buffer(*stream, &record.name, &desc)?;
            record.desc = desc;
            self.registry.created += 1;
        }
        Ok(())
    }
}
