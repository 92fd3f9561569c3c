//! A ray tracer of boxes and balls, which shares nothing with the renderer.

use diptych::glam::{Vec2, Vec3};

#[derive(Clone, Copy)]
pub enum Solid {
    /// Its middle and its size.
    Box(Vec3, Vec3),
    Ball(Vec3, f32),
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub distance: f32,
    pub point: Vec3,
    pub normal: Vec3,
    pub solid: usize,
}

impl Solid {
    /// As a change to a scene.
    pub fn setting(&self, index: usize, material: &str) -> String {
        let (shape, middle) = match *self {
            Self::Box(middle, size) => (format!("shape.box = {{ size = {size}, bevel = 0 }}"), middle),
            Self::Ball(middle, radius) => (format!("shape.sphere.radius = {radius}"), middle),
        };
        format!("models.solid{index}={{ {shape}, position = {middle}, material = {material} }}")
    }

    fn met(&self, origin: Vec3, way: Vec3) -> Option<(f32, Vec3)> {
        match *self {
            Self::Box(middle, size) => {
                let [low, high] = [-0.5, 0.5].map(|side| (middle + size * side - origin) / way);
                let entries = low.min(high);
                let entry = entries.max_element();
                let normal = Vec3::select(entries.cmpeq(Vec3::splat(entry)), -way.signum(), Vec3::ZERO);
                (entry > 0.0 && entry <= low.max(high).min_element()).then(|| (entry, normal.normalize()))
            }
            Self::Ball(middle, radius) => {
                let along = (middle - origin).dot(way);
                let entry = along - (radius * radius - (middle - origin).reject_from(way).length_squared()).sqrt();
                (entry > 0.0).then(|| (entry, (origin + way * entry - middle) / radius))
            }
        }
    }
}

pub fn trace(solids: &[Solid], origin: Vec3, way: Vec3) -> Option<Hit> {
    let hits = solids.iter().enumerate().filter_map(|(solid, own)| {
        own.met(origin, way).map(|(distance, normal)| Hit { distance, point: origin + way * distance, normal, solid })
    });
    hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
}

/// Takes square pictures, 45° high.
pub struct Eye {
    pub position: Vec3,
    pub look_at: Vec3,
    pub side: usize,
}

impl Eye {
    pub fn settings(&self) -> [String; 2] {
        let Self { position, look_at, side } = self;
        [format!("camera={{ position = {position}, look_at = {look_at}, fov = 45 }}"), format!("size=[{side}, {side}]")]
    }

    /// Through the middle of each pixel.
    pub fn ways(&self) -> impl Iterator<Item = Vec3> {
        let forward = (self.look_at - self.position).normalize();
        let right = forward.cross(Vec3::Y).normalize();
        (0..self.side * self.side).map(move |index| {
            let pixel = Vec2::new((index % self.side) as f32, (index / self.side) as f32) + 0.5;
            let at = (pixel / self.side as f32 * 2.0 - 1.0) * 22.5f32.to_radians().tan();
            (forward + right * at.x - right.cross(forward) * at.y).normalize()
        })
    }
}

/// Ways about a normal, as dense as its cosine.
pub fn hemisphere(normal: Vec3, count: usize) -> impl Iterator<Item = Vec3> {
    let (right, up) = normal.any_orthonormal_pair();
    (0..count).map(move |index| {
        let at = Vec2::from_angle(index as f32 * 2.399_963) * ((index as f32 + 0.5) / count as f32).sqrt();
        right * at.x + up * at.y + normal * (1.0 - at.length_squared()).sqrt()
    })
}
