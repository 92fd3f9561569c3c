//! The clock, and the report of a run.

use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use crate::{HEIGHT, Scene, WIDTH};

fn process_cpu_ms() -> f64 {
    let mut t = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut t) };
    t.tv_sec as f64 * 1e3 + t.tv_nsec as f64 / 1e6
}

fn ms(d: Duration) -> f64 {
    d.as_secs_f64() * 1e3
}

fn lit_pixels(rgba: &[u8]) -> usize {
    rgba.chunks(4).filter(|p| p[..3].iter().any(|&c| c > 16)).count()
}

/// A frame runs from the end of one GPU wait to the end of the next.
pub struct Meter {
    start: Instant,
    warmup: usize,
    total: usize,
    mark: (Instant, f64),
    /// Whole frame, build and submit, process CPU; all in ms.
    samples: Vec<[f64; 3]>,
    /// Time, index and lit pixels of the first frame that shows objects.
    first: Option<(f64, usize, usize)>,
    readback: Duration,
    image: Vec<u8>,
}

impl Meter {
    /// Call first in `main`. `PEERS_T0` (Unix ns, set by the launcher) moves the start back to the exec.
    pub fn start() -> Self {
        let var = |k: &str| std::env::var(k).ok().map(|v| v.parse::<u64>().expect(k));
        let since_exec = var("PEERS_T0").map_or(Duration::ZERO, |t| {
            SystemTime::now().duration_since(UNIX_EPOCH + Duration::from_nanos(t)).unwrap()
        });
        let warmup = var("PEERS_WARMUP").unwrap_or(60) as usize;
        let total = warmup + var("PEERS_FRAMES").unwrap_or(300) as usize;
        Meter {
            start: Instant::now() - since_exec,
            warmup,
            total,
            mark: (Instant::now(), process_cpu_ms()),
            samples: Vec::with_capacity(total),
            first: None,
            readback: Duration::ZERO,
            image: vec![],
        }
    }

    pub fn next_frame(&self) -> Option<usize> {
        Some(self.samples.len()).filter(|&n| n < self.total)
    }

    /// Call once the frame is submitted. `wait` blocks until the GPU is done. `read` gives the
    /// target as top-down RGBA; it is called, off the clock, until objects show and on the last frame.
    pub fn end_frame(&mut self, wait: impl FnOnce(), read: impl FnOnce() -> Vec<u8>) {
        let submitted = Instant::now();
        wait();
        let (now, cpu) = (Instant::now(), process_cpu_ms());
        self.samples.push([ms(now - self.mark.0), ms(submitted - self.mark.0), cpu - self.mark.1]);
        self.mark = (now, cpu);
        if self.first.is_none() || self.samples.len() == self.total {
            self.image = read();
            let lit = lit_pixels(&self.image);
            if self.first.is_none() && lit > 0 {
                self.first = Some((ms(now - self.start - self.readback), self.samples.len() - 1, lit));
            }
            self.readback += now.elapsed();
            self.mark = (Instant::now(), process_cpu_ms());
        }
    }

    /// Prints one JSON line and saves the last frame as `SUBJECT-SCENE.png`.
    pub fn report(&self, subject: &str, scene: &Scene, gpu: &str) {
        scene.assert_in_view(self.total);
        let (first_ms, first_index, first_lit) = self.first.expect("no frame showed any object");
        assert!(first_index < self.warmup, "objects first showed after the warm-up");
        let timed = &self.samples[self.warmup..];
        let quantile = |k: usize, q: f64| {
            let mut v: Vec<f64> = timed.iter().map(|s| s[k]).collect();
            v.sort_by(f64::total_cmp);
            v[(v.len() as f64 * q) as usize]
        };
        println!(
            r#"{{"subject":"{subject}","scene":"{}","frame_ms":{:.3},"frame_p95_ms":{:.3},"submit_ms":{:.3},"cpu_mean_ms":{:.3},"first_ms":{first_ms:.0},"first_index":{first_index},"first_lit":{first_lit},"last_lit":{},"frames":{},"gpu":{gpu:?}}}"#,
            scene.name,
            quantile(0, 0.5),
            quantile(0, 0.95),
            quantile(1, 0.5),
            timed.iter().map(|s| s[2]).sum::<f64>() / timed.len() as f64,
            lit_pixels(&self.image),
            timed.len(),
        );
        let file = std::fs::File::create(format!("{subject}-{}.png", scene.name)).unwrap();
        let mut png = png::Encoder::new(std::io::BufWriter::new(file), WIDTH, HEIGHT);
        png.set_color(png::ColorType::Rgba);
        png.write_header().unwrap().write_image_data(&self.image).unwrap();
    }
}
