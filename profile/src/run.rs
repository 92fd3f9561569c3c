//! Runs frames as fast as a game could.

use std::collections::BTreeSet;
use std::time::Instant;

use diptych_hal::{BufferUsage, Error, Gpu, ReadSource};

use crate::{Profile, Profiler};

/// Calls `frame` with each number from 0 to the last that is `wanted`, and whether it is one of them. Those, given in any order,
/// are profiled; the others need only be simulated. Drivers finish compiling a shader when it is first drawn with, so
/// draw a few frames beforehand.
///
/// As in a game, the CPU prepares each frame while the device works on the one before, and gets no further ahead.
///
/// # Errors
/// The first that `frame` returns, or the device's if it fails a readback or is lost.
pub fn profile<E: From<Error>>(
    gpu: &mut Gpu,
    wanted: impl IntoIterator<Item = u32>,
    frame: impl FnMut(&mut Gpu, u32, bool) -> Result<(), E>,
) -> Result<Profile, E> {
    let (marker, mut profiler) = (gpu.upload("end of frame", BufferUsage::Vertex, &[0u32])?, Profiler::default());
    let ran = run(gpu, &mut profiler, wanted.into_iter().collect(), ReadSource::Buffer(marker), frame);
    gpu.destroy_buffer(marker.buffer);
    let profile = profiler.finish(gpu);
    ran.and(profile.map_err(E::from))
}

/// A readback of `marker` arrives when all before it is done.
fn run<E: From<Error>>(
    gpu: &mut Gpu,
    profiler: &mut Profiler,
    wanted: BTreeSet<u32>,
    marker: ReadSource,
    mut frame: impl FnMut(&mut Gpu, u32, bool) -> Result<(), E>,
) -> Result<(), E> {
    let (mut in_flight, mut last_end, mut next) = (None, None::<Instant>, 0);
    for number in wanted {
        let is_paced = number == next && gpu.target().rates.is_none();
        (next..number).try_for_each(|skipped| frame(gpu, skipped, false))?;
        profiler.begin_frame(gpu, number)?;
        frame(gpu, number, true)?;
        profiler.end_frame(gpu, None)?;
        if let Some(before) = in_flight.replace(gpu.start_readback(marker)?) {
            gpu.wait_readback(before)?;
            let earlier = profiler.frames.len() - 2;
            profiler.frames[earlier].clock_ms =
                last_end.filter(|_| is_paced).map(|end| end.elapsed().as_secs_f64() * 1e3);
            last_end = is_paced.then(Instant::now);
        }
        next = number + 1;
    }
    Ok(in_flight.into_iter().try_for_each(|last| gpu.wait_readback(last).map(drop))?)
}
