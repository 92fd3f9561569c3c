//! What game code hears of a fire.

use diptych_hal::{Gpu, Grid};
use glam::{UVec3, Vec3};

use super::FirePoint;
use crate::Error;
use crate::delayed::Delayed;

/// How far a point has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// No heat has reached it, or it has cooled.
    Cold,
    /// It is on its way to igniting.
    Warming,
    /// It is alight.
    Burning,
    /// It was doused before it was used up. Only a source that ignites lights it again.
    Out,
    /// It is used up.
    Burnt,
}

/// The state of a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Burning {
    /// How far it has come.
    pub phase: Phase,
    /// The share of the heat to ignite that it has had, from 0 to 1.
    pub warmth: f32,
    /// The share of it that has burnt, from 0 to 1.
    pub char: f32,
    /// How fiercely it burns: 0 unless it is burning, 1 in still air, and more downwind.
    pub fierceness: f32,
    /// The direction that the fire came from, or zero.
    pub source: Vec3,
}

impl From<[f32; 4]> for Burning {
    /// As `fire.wesl` has it.
    fn from([progress, _, way, fierceness]: [f32; 4]) -> Self {
        let phase = match progress {
            _ if fierceness > 0.0 => Phase::Burning,
            2.0.. => Phase::Burnt,
            1.0.. => Phase::Out,
            ..=0.0 => Phase::Cold,
            _ => Phase::Warming,
        };
        let bytes = UVec3::splat(way as u32) >> UVec3::new(0, 8, 16) & 255;
        let source = if progress >= 1.0 { bytes.as_vec3() / 127.0 - 1.0 } else { Vec3::ZERO };
        Self { phase, warmth: progress.min(1.0), char: (progress - 1.0).max(0.0), fierceness, source }
    }
}

/// A point catching fire.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ignition {
    /// Its index among the fire's points.
    pub point: usize,
    /// Where it is, in metres.
    pub position: Vec3,
    /// The number of steps that had been taken when it was first alight.
    pub step: u32,
}

/// A fire as it was [`READBACK_STEPS`](crate::READBACK_STEPS) steps ago.
#[derive(Default)]
pub struct News {
    step: u32,
    states: Vec<[f32; 4]>,
    ignitions: Vec<Ignition>,
    asked: Delayed<()>,
}

impl News {
    /// The number of the step that it describes.
    pub fn step(&self) -> u32 {
        self.step
    }

    /// The state of a point.
    pub fn point(&self, index: usize) -> Option<Burning> {
        self.states.get(index).map(|&own| own.into())
    }

    /// Takes the ignitions that have been heard of since the last call, oldest first.
    pub fn take_ignitions(&mut self) -> Vec<Ignition> {
        std::mem::take(&mut self.ignitions)
    }

    /// Starts from the fire as it is now. Waits for the device.
    pub(super) fn begin(&mut self, gpu: &mut Gpu, state: Grid, points: usize, step: u32) -> Result<(), Error> {
        self.end(gpu);
        (self.step, self.states) = (step, gpu.read_grid(state)?.as_chunks().0[..points].to_vec());
        self.ignitions.clear();
        Ok(())
    }

    pub(super) fn follow(&mut self, gpu: &mut Gpu, state: Grid, points: &[FirePoint], now: u32) -> Result<(), Error> {
        if let Some((step, mut states, ())) = self.asked.due(gpu, now)? {
            states.truncate(points.len());
            let caught = (0..points.len()).filter(|&point| states[point][3] > 0.0 && self.states[point][3] == 0.0);
            self.ignitions.extend(caught.map(|point| Ignition { point, position: points[point].position, step }));
            self.states.clone_from(&states);
            self.step = step;
        }
        self.asked.ask(gpu, now, state, ())
    }

    pub(super) fn end(&mut self, gpu: &mut Gpu) {
        self.asked.forget(gpu);
    }
}
