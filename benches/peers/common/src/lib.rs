//! The scenes, the camera and the clock that every subject shares.
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

pub const WIDTH: u32 = 1280;
pub const HEIGHT: u32 = 768;
pub const FOV_Y: f32 = 0.7;
pub const NEAR: f32 = 50.0;
pub const FAR: f32 = 300.0;
pub const ROUGHNESS: f32 = 0.5;
/// Unit vector towards the light.
pub const TO_LIGHT: V3 = [0.36, 0.8, 0.48];

pub type V3 = [f32; 3];

pub struct Object {
    pub position: V3,
    pub size: V3,
    pub srgb: [u8; 3],
}

impl Object {
    /// Where it is in a frame of `moving`: it bobs, out of step with its neighbours.
    pub fn at(&self, frame: usize) -> V3 {
        let [x, _, z] = self.position;
        let phase = 100.0 + 0.05 * (x + z) + 0.01 * frame as f32;
        [x, (phase - (phase as u32) as f32 - 0.5).abs(), z]
    }

    pub fn linear(&self) -> V3 {
        self.srgb.map(|c| ((c as f32 / 255.0 + 0.055) / 1.055).powf(2.4))
    }
}

pub struct Scene {
    pub name: String,
    /// All objects share the first one's mesh and material.
    pub instanced: bool,
    pub moving: bool,
    pub objects: Vec<Object>,
}

impl Scene {
    /// `draws`, `instances`, `moving`, `million`, or `one` (a single box: the fixed cost of a frame).
    pub fn from_args() -> Self {
        let name = std::env::args().nth(1).unwrap_or_default();
        let (nx, nz, cell) = match name.as_str() {
            "draws" => (100, 50, 1.0),
            "instances" | "moving" => (400, 250, 0.25),
            "million" => (1250, 800, 0.08),
            "one" => (1, 1, 5.0),
            _ => panic!("the first argument is draws, instances, moving, million or one"),
        };
        let (instanced, moving) = (nx > 100, name == "moving");
        let objects = (0..nx * nz)
            .map(|i| {
                // Irrational steps: no two objects get the same size.
                let r = |step: f64| ((i + 1) as f64 * step).fract() as f32;
                let (size, srgb) = if instanced {
                    ([0.6 * cell; 3], [230, 150, 80])
                } else {
                    (
                        [0.819172513, 0.671043607, 0.549700478].map(|s| (0.4 + 0.35 * r(s)) * cell),
                        [0.414213562, 0.732050808, 0.236067977].map(|s| (64.0 + 191.0 * r(s)) as u8),
                    )
                };
                let at = |k: i32, n: i32| (k as f32 - (n - 1) as f32 / 2.0) * cell;
                Object { position: [at(i % nx, nx), 0.0, at(i / nx, nz)], size, srgb }
            })
            .collect();
        Scene { name, instanced, moving, objects }
    }

    /// Three rows of each instance's matrix, at rest or in a frame. Each attribute costs time, so the fourth is left out.
    pub fn rows(&self, frame: Option<usize>, all: &mut Vec<[f32; 12]>) {
        let positions = self.objects.iter().map(|own| frame.map_or(own.position, |frame| own.at(frame)));
        all.clear();
        all.extend(positions.map(|[x, y, z]| [1., 0., 0., x, 0., 1., 0., y, 0., 0., 1., z]));
    }

    /// Panics unless every corner of every box is inside the view in every frame.
    fn assert_in_view(&self, frames: usize) {
        let (mut lo, mut hi) = ([f32::MAX; 3], [f32::MIN; 3]);
        for o in &self.objects {
            for k in 0..3 {
                lo[k] = lo[k].min(o.position[k] - o.size[k] / 2.0);
                hi[k] = hi[k].max(o.position[k] + o.size[k] / 2.0);
            }
        }
        for m in (0..frames).map(view_projection) {
            for corner in 0..8 {
                let p = [0, 1, 2].map(|k| if corner >> k & 1 == 0 { lo[k] } else { hi[k] });
                let [x, y, z, w] = [0, 1, 2, 3].map(|r| dot([m[r], m[4 + r], m[8 + r]], p) + m[12 + r]);
                assert!(x.abs() < w && y.abs() < w && 0.0 < z && z < w, "outside the view");
            }
        }
    }
}

/// 24 vertices of (position, normal), for `box_indices`.
pub fn box_vertices(size: V3) -> Vec<[V3; 2]> {
    let mut out = Vec::with_capacity(24);
    for axis in 0..3 {
        for sign in [1.0, -1.0] {
            for (u, v) in [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)] {
                let (mut p, mut n) = ([0.0; 3], [0.0; 3]);
                (n[axis], p[axis], p[(axis + 1) % 3], p[(axis + 2) % 3]) = (sign, sign, u * sign, v);
                out.push([[0, 1, 2].map(|k| p[k] * size[k] / 2.0), n]);
            }
        }
    }
    out
}

pub fn box_indices() -> Vec<u16> {
    (0..6).flat_map(|f| [0, 1, 2, 0, 2, 3].map(|i| f * 4 + i)).collect()
}

/// The camera looks at the origin from here, Y up.
pub fn eye(frame: usize) -> V3 {
    let a = 0.08 * (frame as f32 * 0.02).sin();
    [55.0 * a.sin(), 100.0, 55.0 * a.cos()]
}

fn dot(a: V3, b: V3) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}
fn cross(a: V3, b: V3) -> V3 {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}
fn unit(a: V3) -> V3 {
    a.map(|c| c / dot(a, a).sqrt())
}

/// Column-major, depth 0..1.
fn view_projection(frame: usize) -> [f32; 16] {
    let e = eye(frame);
    let f = unit(e.map(|c| -c));
    let s = unit(cross(f, [0.0, 1.0, 0.0]));
    let u = cross(s, f);
    let y = 1.0 / (FOV_Y / 2.0).tan();
    let z = FAR / (FAR - NEAR);
    let mut m = [0.0; 16];
    for (r, (axis, k)) in [(s, y * HEIGHT as f32 / WIDTH as f32), (u, y), (f, z), (f, 1.0)].into_iter().enumerate() {
        (m[r], m[4 + r], m[8 + r], m[12 + r]) = (k * axis[0], k * axis[1], k * axis[2], -k * dot(axis, e));
    }
    m[14] -= z * NEAR;
    m
}

/// The floors' per-frame uniform block: view-projection, eye, light.
pub fn frame_block(frame: usize) -> [f32; 24] {
    let mut b = [0.0; 24];
    b[..16].copy_from_slice(&view_projection(frame));
    b[16..19].copy_from_slice(&eye(frame));
    b[20..23].copy_from_slice(&TO_LIGHT);
    b
}

pub const BLOCK_STRIDE: usize = 256;
pub const BLOCK_SIZE: usize = 80;

/// The floors' buffers, uploaded once. All meshes lie in one vertex and one index buffer.
pub struct Packed {
    pub vertices: Vec<u8>,
    pub indices: Vec<u8>,
    /// One (model matrix, colour) block for each draw.
    pub blocks: Vec<u8>,
    /// See [`Scene::rows`].
    pub instances: Vec<[f32; 12]>,
    pub draws: usize,
}

impl Packed {
    pub fn new(scene: &Scene) -> Self {
        let model = |o: &Object| {
            let [x, y, z] = o.position;
            bytes(&[1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., x, y, z, 1.]).to_vec()
        };
        let draws = if scene.instanced { 1 } else { scene.objects.len() };
        let mut p = Packed { vertices: vec![], indices: vec![], blocks: vec![], instances: vec![], draws };
        for (i, o) in scene.objects[..draws].iter().enumerate() {
            p.vertices.extend(bytes(box_vertices(o.size).as_flattened().as_flattened()));
            p.indices.extend(box_indices().into_iter().flat_map(u16::to_ne_bytes));
            p.blocks.extend(model(o));
            p.blocks.extend(bytes(&o.linear()));
            p.blocks.resize((i + 1) * BLOCK_STRIDE, 0);
        }
        if scene.instanced {
            scene.rows(None, &mut p.instances);
        }
        p
    }
}

pub fn bytes(floats: &[f32]) -> &[u8] {
    bytemuck::cast_slice(floats)
}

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
