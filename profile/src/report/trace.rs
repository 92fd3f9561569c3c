//! A profile in the Trace Event format, which Perfetto opens.

use std::path::Path;

use diptych_assets::{FileError, output};
use serde_json::{Value, json};

use super::Profile;

impl Profile {
    /// Writes a trace with a track of predicted passes, one of measured passes and one of the CPU. Only durations are
    /// known, so a frame's passes stand end to end, and frames start at least a budget apart.
    ///
    /// # Errors
    /// If the file or its folder cannot be written.
    pub fn save_trace(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        let tracks =
            [format!("predicted on {}", self.target_name()), format!("measured on {}", self.device.name), "CPU".into()];
        let name = |(track, name)| json!({ "ph": "M", "name": "thread_name", "pid": 1, "tid": track, "args": { "name": name } });
        let (mut events, mut start): (Vec<Value>, u64) = ((1..).zip(tracks).map(name).collect(), 0);
        let microseconds = |ms: f64| (ms * 1e3).round() as u64;
        for moment in &self.timeline {
            let (frame, mut end) =
                (format!("frame {}", moment.frame), start + microseconds(self.budget_ms.unwrap_or(0.0)));
            let span = |track: u32, name: &str, at: u64, length: u64| json!({ "ph": "X", "name": name, "pid": 1, "tid": track, "ts": at, "dur": length });
            let rows = [
                (moment.predicted_ms, &moment.predicted_passes_ms[..]),
                (moment.measured_ms, &moment.measured_passes_ms[..]),
                (Some(moment.cpu_ms), &[]),
            ];
            for (track, (whole, passes)) in (1..).zip(rows) {
                let Some(whole) = whole.map(microseconds) else { continue };
                let passes =
                    self.passes.iter().zip(passes).filter_map(|(pass, &ms)| Some((&pass.name, microseconds(ms?))));
                let length = whole.max(passes.clone().map(|(_, length)| length).sum());
                events.push(span(track, &frame, start, length));
                passes.fold(start, |at, (name, length)| {
                    events.push(span(track, name, at, length));
                    at + length
                });
                end = end.max(start + length);
            }
            events.push(
                json!({ "ph": "C", "name": "memory", "pid": 1, "ts": start, "args": { "bytes": moment.memory_bytes } }),
            );
            start = end;
        }
        let trace = json!({ "format": Self::FORMAT, "displayTimeUnit": "ms", "traceEvents": events });
        output::write(path.as_ref(), |out| Ok(serde_json::to_writer(out, &trace)?))
    }
}
