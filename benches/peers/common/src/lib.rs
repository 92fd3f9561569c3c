//! The scenes, the camera and the clock that every subject shares.

pub mod character;
mod meter;
mod packed;

pub use character::Character;
pub use meter::Meter;
pub use packed::Packed;
use rayon::prelude::*;

pub const WIDTH: u32 = 1280;
pub const HEIGHT: u32 = 768;
pub const FOV_Y: f32 = 0.7;
pub const NEAR: f32 = 50.0;
pub const FAR: f32 = 300.0;
pub const ROUGHNESS: f32 = 0.5;
/// Unit vector towards the light.
pub const TO_LIGHT: V3 = [0.36, 0.8, 0.48];

pub type V3 = [f32; 3];

#[derive(Clone, Copy)]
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
    /// If there is one, every object is one of these, and all have one colour.
    pub character: Option<Character>,
    pub objects: Vec<Object>,
}

impl Scene {
    /// `draws`, `instances`, `moving`, `skinned`, `million`, or `one` (a single box: the fixed cost of a frame).
    pub fn from_args() -> Self {
        let name = std::env::args().nth(1).unwrap_or_default();
        let (nx, nz, cell) = match name.as_str() {
            "draws" => (100, 50, 1.0),
            "instances" | "moving" => (400, 250, 0.25),
            "million" => (1250, 800, 0.08),
            "skinned" => (20, 10, 5.0),
            "one" => (1, 1, 5.0),
            _ => panic!("the first argument is draws, instances, moving, skinned, million or one"),
        };
        let (instanced, moving) = (nx > 100, name == "moving");
        let character = (name == "skinned").then(Character::default);
        let objects = (0..nx * nz)
            .map(|i| {
                // Irrational steps: no two objects get the same size.
                let r = |step: f64| ((i + 1) as f64 * step).fract() as f32;
                let (size, srgb) = if instanced {
                    ([0.6 * cell; 3], [230, 150, 80])
                } else if character.is_some() {
                    (character::SIZE, [230, 150, 80])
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
        Scene { name, instanced, moving, character, objects }
    }

    /// Three rows of each instance's matrix, at rest or in a frame. Each attribute costs time, so the fourth is left out.
    pub fn rows(&self, frame: Option<usize>, all: &mut Vec<[f32; 12]>) {
        all.resize(self.objects.len(), [0.0; 12]);
        self.place(frame, all, |own, [x, y, z]| *own = [1., 0., 0., x, 0., 1., 0., y, 0., 0., 1., z]);
    }

    /// Hands each object's position, at rest or in a frame, to its element of a list. It uses all threads, as the engines do.
    pub fn place<T: Send>(&self, frame: Option<usize>, all: &mut [T], put: impl Fn(&mut T, V3) + Sync) {
        let all = all.par_iter_mut().zip(&self.objects).with_min_len(8192);
        all.for_each(|(to, own)| put(to, frame.map_or(own.position, |frame| own.at(frame))));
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

/// The bare loops' per-frame uniform block: view-projection, eye, light.
pub fn frame_block(frame: usize) -> [f32; 24] {
    let mut b = [0.0; 24];
    b[..16].copy_from_slice(&view_projection(frame));
    b[16..19].copy_from_slice(&eye(frame));
    b[20..23].copy_from_slice(&TO_LIGHT);
    b
}

pub fn bytes(floats: &[f32]) -> &[u8] {
    bytemuck::cast_slice(floats)
}
