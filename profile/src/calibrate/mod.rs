//! Measures a device's rates. Each is the work that the cost model counts in a benchmark, over the time that it took.

mod bench;

use bench::{Bench, Stint};
use diptych_hal::{ComputeRates, Error, ErrorKind, Format, Gpu, Load, Rates, Result, Target};

use crate::model::Work;

/// A benchmark is repeated until its frame takes this long.
const FRAME_MS: f64 = 6.0;
const MOST_REPEATS: f64 = 256.0;
const SMALL_PASSES: u32 = 64;
const SMALL_DRAWS: usize = 1000;

/// The device's own target, with the rates that it is found to have. It must be held to one that has none.
///
/// # Errors
/// [`ErrorKind::Target`] if its target has rates already, or whatever the device gives for a benchmark that it cannot
/// run.
pub fn calibrate(gpu: &mut Gpu) -> Result<Target> {
    let mut target = gpu.target().clone();
    if target.rates.is_some() {
        return Err(Error::new(ErrorKind::Target, format_args!("target `{}` has rates of its own", target.name)));
    }
    let capabilities = *gpu.capabilities();
    target.note = Some(format!("Its rates were measured with {}.", gpu.info()));
    (target.limits.compute, target.hdr_storage) = (Some(capabilities.compute), Some(capabilities.hdr_storage));
    let mut calibration =
        Calibration { bench: Bench::new(gpu)?, rates: Rates { calibrated: true, ..Rates::default() } };
    let measured = calibration.measure(capabilities.compute);
    calibration.bench.destroy();
    target.rates = Some(calibration.rates);
    measured.map(|()| target)
}

struct Calibration<'a> {
    bench: Bench<'a>,
    rates: Rates,
}

/// To three figures, which is more than is known.
fn rounded(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}

impl Calibration<'_> {
    fn measure(&mut self, has_compute: bool) -> Result<()> {
        use Format::{Depth32f, Rgba8, Rgba16f, Rgba32f};
        let (heavy, plain) = (self.bench.stint(&["ARITHMETIC"], Rgba8, None)?, self.bench.stint(&[], Rgba16f, None)?);
        (self.rates.pass_us, self.rates.pass_cpu_us) = self.overheads(&heavy, &plain)?;
        self.rates.draw_us = self.draw_us(&plain)?;
        self.rates.operations = self.rate(&heavy, |work| work.operations)?;
        self.rates.color_bandwidth = Some(self.rate(&plain, |work| work.color_bytes)?);

        self.rates.fetches = self.rate_of(&["FETCH"], Some(Rgba8), |work| work.fetches)?;
        let is_wide = self.rate_of(&["FETCH"], Some(Rgba16f), |work| work.fetches)? > 1.4 * self.rates.fetches;
        self.rates.fetch_bytes = Some(if is_wide { 8 } else { 4 });
        self.rates.bandwidth = self.rate_of(&["READ"], Some(Rgba32f), |work| work.bytes)?;
        let mut depth = self.bench.stint(&["DEPTH"], Depth32f, None)?;
        let cleared = Stint { jobs: Vec::new(), load: Load::Clear([1.0; 4]), side: 2 * bench::SIDE, ..depth.clone() };
        self.rates.clear_bandwidth = Some(self.rate(&cleared, |work| work.cleared_bytes)?);
        depth.jobs[0].instances = 8;
        self.rates.depth_bandwidth = Some(self.rate(&depth, |work| work.depth_bytes)?);

        let mesh = self.bench.stint(&["MESH"], Rgba8, None)?;
        self.rates.triangles = self.rate(&mesh, |work| work.triangles)?;
        self.rates.vertex_operations =
            Some(self.rate_of(&["MESH", "ARITHMETIC"], None, |work| work.vertex_operations)?);
        self.rates.vertex_fetches = Some(self.rate_of(&["MESH", "FETCH"], Some(Rgba8), |work| work.vertex_fetches)?);
        let both = Stint { jobs: [&mesh.jobs[..], &heavy.jobs].concat(), ..heavy.clone() };
        let (vertex, pixel, both) = (self.time(&mesh)?, self.time(&heavy)?, self.time(&both)?);
        self.rates.unhidden = rounded(((both - vertex.max(pixel)) / vertex.min(pixel)).clamp(0.0, 1.0));
        let edged = self.bench.stint(&["MESH", "EDGES", "ARITHMETIC"], Rgba8, None)?;
        let (waste, triangles) = (
            (self.time(&edged)? - self.rates.unhidden * vertex) / pixel - 1.0,
            self.bench.work(&edged, &self.rates)?.triangles,
        );
        self.rates.edge_pixels = rounded((waste * f64::from(bench::SIDE) / triangles.sqrt()).clamp(0.0, 10.0));

        if has_compute {
            let small = self.bench.stint(&["COMPUTE"], Rgba8, None)?;
            let pass_us = self.overheads(&heavy, &small)?.0;
            self.rates.compute =
                Some(ComputeRates { operations: 1.0, fetches: 1.0, bandwidth: 1.0, pass_us, _more: () });
            self.rates.compute = Some(ComputeRates {
                operations: self.rate_of(&["COMPUTE", "ARITHMETIC"], None, |work| work.operations)?,
                fetches: self.rate_of(&["COMPUTE", "FETCH"], Some(Rgba8), |work| work.fetches)?,
                bandwidth: self.rate_of(&["COMPUTE", "READ"], Some(Rgba32f), |work| work.bytes)?,
                pass_us,
                _more: (),
            });
        }
        Ok(())
    }

    fn repeats(&mut self, stint: &Stint) -> Result<u32> {
        Ok((FRAME_MS / self.bench.time(&[(stint, 1)])?.frame).ceil().clamp(1.0, MOST_REPEATS) as u32)
    }

    /// The GPU's and the CPU's microseconds for a pass. A heavy one goes first, so that the CPU does not set the pace.
    fn overheads(&mut self, heavy: &Stint, small: &Stint) -> Result<(f64, f64)> {
        let (heavy, small) = ((heavy, self.repeats(heavy)?), Stint { side: 8, ..small.clone() });
        let (without, with) = (self.bench.time(&[heavy])?, self.bench.time(&[heavy, (&small, SMALL_PASSES)])?);
        let each = |ms: f64| rounded(ms.max(0.0) * 1e3 / f64::from(SMALL_PASSES));
        Ok((each(with.frame - without.frame), each(with.cpu - without.cpu)))
    }

    fn draw_us(&mut self, plain: &Stint) -> Result<f64> {
        let many = Stint { side: 8, jobs: plain.jobs.repeat(SMALL_DRAWS), ..plain.clone() };
        Ok(rounded(self.bench.time(&[(&many, 1)])?.cpu * 1e3 / SMALL_DRAWS as f64))
    }

    /// The milliseconds of a pass, less those of any pass.
    fn time(&mut self, stint: &Stint) -> Result<f64> {
        let repeats = self.repeats(stint)?;
        let each = self.bench.time(&[(stint, repeats)])?.frame / f64::from(repeats);
        let overhead = self.rates.compute.filter(|_| stint.is_compute).map_or(self.rates.pass_us, |own| own.pass_us);
        Ok((each - overhead / 1e3).max(each / 10.0).max(1e-6))
    }

    fn rate(&mut self, stint: &Stint, amount: fn(&Work) -> f64) -> Result<f64> {
        Ok(rounded(amount(&self.bench.work(stint, &self.rates)?) * 1e3 / self.time(stint)?).max(1.0))
    }

    fn rate_of(&mut self, flags: &[&str], source: Option<Format>, amount: fn(&Work) -> f64) -> Result<f64> {
        let stint = self.bench.stint(flags, Format::Rgba8, source)?;
        self.rate(&stint, amount)
    }
}
