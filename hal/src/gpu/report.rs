//! Counts and times every pass, with no help from its author.

use std::collections::VecDeque;

use super::{Gpu, Registry};
use crate::{Command, FrameData, Pass, Result, Timestamps, Topology};

/// What one pass did.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PassReport {
    /// The name that it was recorded with.
    pub name: String,
    /// Draw commands.
    pub draws: u32,
    /// Triangles over all instances. Those of indirect draws are not known to the CPU, and not counted.
    pub triangles: u64,
    /// Dispatch commands.
    pub dispatches: u32,
    /// Its time on the device in milliseconds, if the driver gave a believable one. Adjacent compute passes of one
    /// name may be timed together, and then share that time equally.
    pub gpu_ms: Option<f64>,
}

/// What one submitted frame did.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameReport {
    /// Its passes, in order.
    pub passes: Vec<PassReport>,
}

#[derive(Default)]
pub(super) struct Reports {
    pub wanted: bool,
    awaiting_times: VecDeque<FrameReport>,
}

impl Reports {
    pub fn count(&mut self, frame: &FrameData, registry: &Registry) {
        if self.wanted {
            let passes = frame.passes.iter().map(|pass| count_pass(pass, registry)).collect();
            self.awaiting_times.push_back(FrameReport { passes });
        }
    }
}

impl Gpu {
    /// Switches reports on or off for later frames. While they are on, collect them with
    /// [`poll_report`](Self::poll_report).
    pub fn set_reporting(&mut self, on: bool) {
        self.reports.wanted = on;
    }

    /// The report of the oldest frame not yet collected, if the device has finished it. Never waits.
    ///
    /// # Errors
    /// Only [the driver's](Gpu#errors). A driver with no timers is no error: its times are `None`.
    pub fn poll_report(&mut self) -> Result<Option<FrameReport>> {
        let Some(Timestamps { spans, disjoint, .. }) = self.backend.poll_timestamps()? else { return Ok(None) };
        let mut report = self.reports.awaiting_times.pop_front().unwrap_or_default();
        for (pass, [start, end]) in report.passes.iter_mut().zip(spans) {
            // Drivers without working timers give zeros, or an end before the start.
            pass.gpu_ms = (!disjoint && end > start).then(|| (end - start) as f64 / 1e6);
        }
        Ok(Some(report))
    }

    /// The number of frames whose reports are still to be collected.
    pub fn reports_pending(&self) -> usize {
        self.reports.awaiting_times.len()
    }
}

fn count_pass(pass: &Pass, registry: &Registry) -> PassReport {
    let mut report = PassReport { name: pass.name.clone(), ..PassReport::default() };
    let mut draws_triangles = false;
    for command in &pass.commands {
        match command {
            Command::Pipeline(pipeline) => {
                let desc = registry.pipelines[*pipeline].desc.as_ref();
                draws_triangles = desc.is_some_and(|desc| desc.topology == Topology::Triangles);
            }
            Command::Draw { vertices: corners, instances }
            | Command::DrawIndexed { indices: corners, instances, .. } => {
                report.draws += 1;
                if draws_triangles {
                    report.triangles += (corners.len() / 3) as u64 * instances.len() as u64;
                }
            }
            Command::DrawList { draws, .. } => {
                report.draws += draws.len() as u32;
                let triangles =
                    pass.listed(draws).iter().map(|own| u64::from(own.indices / 3) * u64::from(own.instances));
                report.triangles += if draws_triangles { triangles.sum() } else { 0 };
            }
            Command::DrawIndirect { .. } => report.draws += 1,
            Command::Dispatch(_) | Command::DispatchIndirect(_) => report.dispatches += 1,
            _ => {}
        }
    }
    report
}
