//! Queries, and the timing of passes from the end of the one before, which takes half the timestamps.

use std::collections::VecDeque;

use diptych_hal::{Result, Timestamps};

use crate::readback::Staging;

pub(crate) struct Queries {
    pub set: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    staging: Staging,
    capacity: u32,
    used: u32,
}

impl Queries {
    pub fn new(device: &wgpu::Device, ty: wgpu::QueryType, used: u32) -> Self {
        let (label, count) = (Some("queries"), used.next_power_of_two().max(128));
        let size = u64::from(count * wgpu::QUERY_SIZE);
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        Self {
            set: device.create_query_set(&wgpu::QuerySetDescriptor { label, ty, count }),
            resolved: device.create_buffer(&wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: false }),
            staging: Staging::new(device, size),
            capacity: count,
            used,
        }
    }

    pub fn resolve(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let Self { set, resolved, staging, used, .. } = self;
        encoder.resolve_query_set(set, 0..*used, resolved, 0);
        encoder.copy_buffer_to_buffer(resolved, 0, &staging.buffer, 0, u64::from(*used * wgpu::QUERY_SIZE));
        staging.map_after(encoder);
    }

    /// The results, if they have arrived.
    pub fn take(&self) -> Result<Option<Vec<u64>>> {
        self.staging.take(|bytes| bytes.chunks(8).take(self.used as usize).map(bytemuck::pod_read_unaligned).collect())
    }
}

#[derive(Default)]
pub(crate) struct Timer {
    spare: Vec<Queries>,
    /// `None` stands for a frame that could not be timed. With the number of passes that share each span.
    frames: VecDeque<(Option<Queries>, Vec<usize>)>,
}

impl Timer {
    /// Room for the timestamps of a frame, if the device has any.
    pub fn queries(&mut self, device: &wgpu::Device, passes: usize) -> Option<Queries> {
        let used = u32::try_from(passes + 1).ok().filter(|used| (2..=wgpu::QUERY_SET_MAX_QUERIES).contains(used))?;
        if let Some(index) = self.spare.iter().position(|queries| queries.capacity >= used) {
            return Some(Queries { used, ..self.spare.swap_remove(index) });
        }
        let has_timers = device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        has_timers.then(|| Queries::new(device, wgpu::QueryType::Timestamp, used))
    }

    pub fn await_frame(&mut self, encoder: &mut wgpu::CommandEncoder, mut queries: Option<Queries>, runs: Vec<usize>) {
        queries.iter_mut().for_each(|queries| queries.resolve(encoder));
        self.frames.push_back((queries, runs));
    }

    pub fn poll(&mut self, nanoseconds_per_tick: f32) -> Result<Option<Timestamps>> {
        let ticks = match self.frames.front() {
            None => None,
            Some((None, _)) => Some(Vec::new()),
            Some((Some(queries), _)) => queries.take()?,
        };
        Ok(ticks.map(|ticks| {
            let (queries, runs) = self.frames.pop_front().unwrap_or_default();
            self.spare.extend(queries);
            // Only differences are scaled: a float cannot hold the clock's own value to the tick.
            let elapsed = |[start, end]: [u64; 2]| end.saturating_sub(start) as f64 * f64::from(nanoseconds_per_tick);
            let shared = |(&span, passes)| std::iter::repeat_n([0, (elapsed(span) / passes as f64) as u64], passes);
            let spans = ticks.array_windows().zip(runs).flat_map(shared).collect();
            Timestamps { spans, disjoint: false, _more: () }
        }))
    }
}
