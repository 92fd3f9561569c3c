//! The drops that fast bodies throw up, and rain.

use diptych_hal::{Frame, Gpu, PassRecorder, Pipeline, Texture, shader_file};
use glam::Vec3;

use super::{Water, WaterSettings};
use crate::particles::{Forces, Particles};
use crate::source::Burst;
use crate::stamp::{self, Area};
use crate::{Body, Error, GRAVITY, STEP, dithered};

/// Slower than this, in metres a second, a body only makes waves.
const SLOWEST: f32 = 0.9;
/// The fastest that a drop leaves, which its life leaves time to fall from.
const FASTEST: f32 = 4.5;
const LIFE: f32 = 1.3;
/// For each square metre that a body sweeps along the surface.
const DROPS_PER_AREA: f32 = 1500.0;
/// In a square metre and second, at a rainfall of 1. Only the largest drops of a shower leave a ring.
const RAIN_RATE: f32 = 5.0;
/// The most bodies that throw drops in one step: the fastest.
const MOST_SOURCES: usize = 8;

pub struct Spray {
    pub drops: Particles,
    impact: Pipeline,
    bursts: Vec<Burst>,
}

impl Spray {
    pub fn new(gpu: &mut Gpu, water: &str, capacity: u32) -> Result<Self, Error> {
        let drops = Particles::free_flying(gpu, &format!("{water}.spray"), capacity)?;
        let shader = stamp::shader(shader_file!("impact.wesl"))
            .grid("particles", Particles::STATE)
            .grid("surface", Water::STATE);
        Ok(Self { drops, impact: gpu.create_pipeline(&shader, &stamp::summing())?, bursts: Vec::new() })
    }

    pub fn step(&mut self, frame: &mut Frame, settings: &WaterSettings, bodies: &[Body], rainfall: f32) {
        let steps = self.drops.steps();
        let thrown = |(index, body)| thrown_by(body, settings, |mean| dithered(mean, steps, index));
        self.bursts.clear();
        for burst in bodies.iter().enumerate().filter_map(thrown) {
            self.bursts.insert(self.bursts.partition_point(|own| own.count >= burst.count), burst);
            self.bursts.truncate(MOST_SOURCES);
        }
        let most = self.drops.capacity() as f32 / 14.0;
        self.bursts.push(Burst {
            count: dithered(
                (rainfall * RAIN_RATE * settings.size().element_product() * STEP).min(most / 4.0),
                steps,
                0,
            ),
            origin: settings.position() + Vec3::Y * 0.2,
            extent: Vec3::new(settings.size().x, 0.0, settings.size().y) / 2.0,
            velocity: Vec3::NEG_Y * 5.0,
            life: 0.2,
            ..Burst::default()
        });
        // One splash may fill the ring in a quarter of a second, but no faster: new drops replace the oldest.
        let share = (most / self.bursts.iter().map(|burst| burst.count as f32).sum::<f32>()).min(1.0);
        for burst in &self.bursts {
            _ = self.drops.emit(&Burst { count: (burst.count as f32 * share).round() as u32, ..*burst });
        }
        self.drops.step(frame, &Forces { gravity: Vec3::NEG_Y * GRAVITY, ..Forces::default() });
    }

    pub fn dent(&self, pass: &mut PassRecorder, area: &Area, surface: Texture) {
        let area = pass.uniforms(area);
        pass.pipeline(self.impact).bind(0, &[area.into()]).grids(self.impact, &[self.drops.state().into(), surface]);
        pass.draw(0..3, 0..self.drops.capacity());
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        gpu.destroy_pipeline(self.impact);
        self.drops.destroy(gpu);
    }
}

fn thrown_by(body: &Body, settings: &WaterSettings, whole: impl Fn(f32) -> u32) -> Option<Burst> {
    let (level, radius) = (settings.position().y, body.capsule.radius);
    let (point, velocity) = body.at_height(level);
    let (speed, origin) = (velocity.length(), point.with_y(level));
    let is_cutting = (point.y - level).abs() < radius + speed * STEP && speed > SLOWEST && settings.covers(point);
    let thrown = (0.55 * speed + 0.8).min(FASTEST / 1.3);
    let count =
        is_cutting.then(|| whole(DROPS_PER_AREA * 2.0 * radius * (speed - SLOWEST) * STEP * settings.disturbance));
    Some(Burst {
        count: count.filter(|&count| count > 0)?,
        origin,
        extent: Vec3::new(radius, 0.2 * radius, radius),
        // What plunges throws water up as well.
        velocity: (velocity.with_y(0.7 * velocity.y.abs() + 0.6 * speed)).normalize_or(Vec3::Y) * thrown,
        spread: Vec3::new(0.33, 0.3, 0.33) * thrown,
        life: LIFE,
        ..Burst::default()
    })
}
