//! The ready-made effects: what each is like where its settings are silent.

use diptych_assets::choice;
use glam::{Vec2, Vec3, Vec4};

use super::{Collision, Sprite, Style};
use crate::GRAVITY;
use crate::source::Volume;

choice! {
    /// A ready-made effect.
    #[derive(Default)]
    pub enum Effect {
        /// Streaks. It ripples water and puddles, and wets cloth.
        #[default]
        Rain = "rain",
        /// Drifting flakes.
        Snowfall = "snowfall",
        /// Tumbling leaves.
        Leaves = "leaves",
        /// Soft streamers that fill the bottom of their box, and show where the air moves fast.
        Dust = "dust",
        /// Thick, fast billows of dust.
        Sandstorm = "sandstorm",
        /// The flames of a camp fire.
        Fire = "fire",
        /// A rising column.
        Smoke = "smoke",
        /// A fountain of glowing streaks that bounce.
        Sparks = "sparks",
        /// Soft white dots with no forces on them, to build on.
        Plain = "plain",
    }
}

pub struct Preset {
    pub count: u32,
    pub size: Vec3,
    pub volume: Volume,
    pub wind: Vec3,
    /// The speed at which it falls through its box, if it is weather.
    pub fall: Option<f32>,
    /// Absent, the time that it takes to fall.
    pub life: Option<f32>,
    pub life_variation: f32,
    pub rise: f32,
    pub spread: f32,
    pub outward: f32,
    pub lift: f32,
    pub drag: f32,
    pub turbulence: f32,
    /// The size of its eddies.
    pub eddies: f32,
    pub collision: Collision,
    pub bounce: f32,
    pub grip: f32,
    pub style: Style,
    pub sprite: Sprite,
    /// With its opacity.
    pub color: Vec4,
    /// At birth and at death.
    pub radii: Vec2,
    pub stretch: f32,
    pub glow: f32,
    pub colors: &'static [[f32; 3]],
    pub opacities: &'static [f32],
}

const PLAIN: Preset = Preset {
    count: 500,
    size: Vec3::splat(0.2),
    volume: Volume::Box,
    wind: Vec3::ZERO,
    fall: None,
    life: Some(2.0),
    life_variation: 0.0,
    rise: 1.0,
    spread: 0.4,
    outward: 0.0,
    lift: 0.0,
    drag: 0.0,
    turbulence: 0.0,
    eddies: 1.5,
    collision: Collision::Bounce,
    bounce: 0.0,
    grip: 0.0,
    style: Style::Billboard,
    sprite: Sprite::Dot,
    color: Vec4::ONE,
    radii: Vec2::splat(0.04),
    stretch: 0.0,
    glow: 0.0,
    colors: &[],
    opacities: &[],
};

const WEATHER: Preset = Preset {
    size: Vec3::new(10.0, 4.5, 10.0),
    wind: Vec3::new(0.5, 0.0, 0.0),
    life: None,
    style: Style::Stretched,
    ..PLAIN
};

const DUST: Preset = Preset {
    count: 400,
    fall: Some(0.05),
    life: Some(5.0),
    spread: 0.05,
    drag: 6.0,
    sprite: Sprite::Dust,
    color: Vec4::new(0.62, 0.45, 0.29, 0.3),
    radii: Vec2::new(0.2, 0.45),
    stretch: 0.45,
    ..WEATHER
};

impl Effect {
    /// Whether it fills the bottom of its box, and does not fall through it.
    pub(super) fn hugs(self) -> bool {
        matches!(self, Self::Dust | Self::Sandstorm)
    }

    pub(super) fn preset(self) -> Preset {
        match self {
            Self::Rain => Preset {
                count: 2000,
                fall: Some(8.0),
                spread: 0.32,
                drag: 1.2,
                collision: Collision::End,
                sprite: Sprite::Drop,
                color: Vec4::new(1.5, 1.7, 2.0, 0.32),
                radii: Vec2::splat(0.0022),
                stretch: 0.035,
                ..WEATHER
            },
            Self::Snowfall => Preset {
                count: 1500,
                fall: Some(0.7),
                spread: 0.175,
                drag: 5.0,
                collision: Collision::End,
                sprite: Sprite::Flake,
                radii: Vec2::splat(0.011),
                ..WEATHER
            },
            Self::Leaves => Preset {
                count: 400,
                fall: Some(0.6),
                spread: 0.18,
                drag: 4.0,
                style: Style::Mesh,
                color: Vec4::new(0.62, 0.17, 0.025, 1.0),
                radii: Vec2::splat(0.055),
                ..WEATHER
            },
            Self::Dust => DUST,
            Self::Sandstorm => Preset {
                count: 1400,
                size: Vec3::new(44.0, 9.0, 44.0),
                wind: Vec3::new(9.0, 0.0, 0.0),
                life: Some(2.5),
                spread: 0.6,
                color: Vec4::new(0.66, 0.46, 0.26, 0.42),
                radii: Vec2::new(0.7, 1.7),
                stretch: 0.3,
                ..DUST
            },
            Self::Fire => Preset {
                count: 90,
                size: Vec3::new(0.5, 0.1, 0.5),
                volume: Volume::Disc,
                life: Some(0.85),
                life_variation: 0.5,
                rise: 0.45,
                spread: 0.12,
                outward: -0.2,
                lift: 3.2,
                drag: 1.6,
                turbulence: 1.4,
                eddies: 0.9,
                collision: Collision::None,
                style: Style::Stretched,
                sprite: Sprite::Flame,
                radii: Vec2::new(0.21, 0.13),
                stretch: 0.14,
                ..PLAIN
            },
            Self::Smoke => Preset {
                count: 130,
                size: Vec3::new(0.4, 0.1, 0.4),
                volume: Volume::Disc,
                wind: Vec3::new(0.3, 0.0, 0.0),
                life: Some(5.0),
                life_variation: 0.3,
                rise: 0.9,
                spread: 0.2,
                lift: 0.9,
                drag: 1.0,
                turbulence: 0.3,
                eddies: 2.5,
                sprite: Sprite::Smoke,
                color: Vec4::new(0.36, 0.33, 0.28, 0.6),
                radii: Vec2::new(0.12, 0.85),
                ..PLAIN
            },
            Self::Sparks => Preset {
                count: 500,
                size: Vec3::splat(0.05),
                volume: Volume::Sphere,
                life: Some(1.6),
                life_variation: 0.7,
                rise: 3.8,
                spread: 0.3,
                outward: 1.9,
                lift: -GRAVITY,
                drag: 0.5,
                bounce: 0.4,
                grip: 0.25,
                style: Style::Stretched,
                radii: Vec2::new(0.009, 0.005),
                stretch: 0.045,
                glow: 2.4,
                colors: &[[1.0, 0.7, 0.2], [1.0, 0.5, 0.04], [0.6, 0.22, 0.005], [0.25, 0.04, 0.0]],
                opacities: &[1.0, 1.0, 1.0, 0.0],
                ..PLAIN
            },
            Self::Plain => Preset { opacities: &[1.0, 1.0, 1.0, 1.0, 0.0], ..PLAIN },
        }
    }
}
