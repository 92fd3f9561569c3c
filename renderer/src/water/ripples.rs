//! What is drawn on water and not simulated: fine ripples, and how cloudy its state makes it.

use std::f64::consts::TAU;

use diptych_hal::block;
use diptych_sims::WaterSettings;
use glam::{DVec2, Vec2, Vec4};

/// The share of light stopped per metre by a metre of height, a metre a second, a metre of force, and all the silt.
const CLOUDING: Vec4 = Vec4::new(3.0, 0.6, 8.0, 3.5);
/// The steepest slope of one ripple.
const SLOPE: f64 = 0.0065;

block! {
    pub struct Params { per_cell: Vec2, lag: f32, ripples: f32, clouding: Vec4, waves: [[Vec4; 6]; 3] }
}

impl Params {
    /// A breeze, as waves from 34 down to 7 cells long.
    pub fn of(settings: &WaterSettings, time: f64, lag: f32) -> Self {
        let wave = |index: usize| {
            let (heading, length) = (2.4 * index as f64, 34.0 * 0.866f64.powi(index as i32));
            let swings_per_second = (190.0 / length.sqrt()).floor() / 64.0;
            let DVec2 { x, y } = DVec2::from_angle(heading);
            let phase = (0.37 * heading - swings_per_second * time).fract();
            [x / length, y / length, phase, x * SLOPE, y * SLOPE, -TAU / length * SLOPE].map(|own| own as f32)
        };
        let waves = [0, 4, 8].map(|first| {
            let four = [0, 1, 2, 3].map(|index| wave(first + index));
            std::array::from_fn(|row| four.map(|own| own[row]).into())
        });
        Self {
            per_cell: settings.cell_size().recip(),
            lag,
            ripples: settings.ripples,
            clouding: CLOUDING * settings.mud,
            waves,
        }
    }
}
