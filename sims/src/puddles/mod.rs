//! Ripples on a film of water, in 8 bits. They give normals only.

use diptych_assets::Field;
use diptych_assets::generate::hash;
use diptych_assets::setting::{self, MAX_DISTANCE, SettingError};
use diptych_hal::{
    Attribute, Format, Frame, Gpu, Grid, GridDesc, GridKind, Kernel, Load, Pipeline, PipelineDesc, Sampler, Shader,
    Texture, Wrap, block, shader_file,
};
use glam::{IVec2, Vec2, Vec3Swizzles, Vec4};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::state::Twins;
use crate::{Body, Error, STEP, Simulation, dithered};

/// The byte that stands for 0.
const CALM: f32 = 128.0;
/// The share of height that a step keeps. A ratio of small whole numbers, so that FP32 is exact.
const KEPT: f32 = 127.0 / 128.0;
/// In a square metre and second, at a rainfall of 1.
const RAIN_RATE: f32 = 14.0;
const MOST_DROPS: f32 = 1024.0;
/// A body this close to the level, in metres, touches the water.
const DEPTH: f32 = 0.02;

block! {
    struct Params { texel: Vec4, kept: f32, _padding: [f32; 3] }
}

/// Puddles, and the `[puddles]` table of a scene. They show on materials whose `shading` is `"puddle"`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PuddleSettings {
    /// The height of the ground that they lie on, in metres.
    pub level: f32,
    /// The metres after which their ripples repeat.
    pub size: f32,
    /// Simulated cells along `size`, from 16 to 2048. A ripple crosses one in two steps.
    pub cells: u32,
    /// Scales how much ripples bend the mirror image.
    pub ripples: f32,
    /// The size of their mirror image of the scene, as a share of the picture's. At 0 they mirror only the environment.
    pub reflection: f32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for PuddleSettings {
    fn default() -> Self {
        Self { level: 0.0, size: 7.0, cells: 448, ripples: 1.0, reflection: 0.33, _more: () }
    }
}

impl PuddleSettings {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first setting that is not finite or is out of range.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::within("level", self.level, -MAX_DISTANCE..=MAX_DISTANCE)?;
        setting::within("size", self.size, 0.01..=MAX_DISTANCE)?;
        setting::within("cells", self.cells, 16..=2048)?;
        setting::within("ripples", self.ripples, 0.0..=10.0)?;
        setting::within("reflection", self.reflection, 0.0..=1.0)
    }
}

/// The ripples of all puddles, on a device.
pub struct Puddles {
    /// How hard it rains on them, as in [`ParticleSettings::rainfall`](crate::ParticleSettings::rainfall).
    pub rainfall: f32,
    settings: PuddleSettings,
    kernel: Kernel,
    press: Pipeline,
    states: Twins,
    steps: u32,
    dents: Vec<Vec4>,
}

impl Puddles {
    /// The name of their field: the ripples' height in steps of a byte, from -128 to 127.
    pub const FIELDS: &[&str] = &["height"];

    /// Calm puddles. Their passes are named `puddles.*`.
    ///
    /// # Errors
    /// `Setting` if a setting is out of range, and `Gpu` if the device has no room or refuses a shader.
    pub fn new(gpu: &mut Gpu, settings: PuddleSettings) -> Result<Self, Error> {
        settings.validate()?;
        gpu.all_or_nothing(|gpu| {
            let states = Twins::new(gpu, "puddles", GridDesc::d2(Format::Rgba8, [settings.cells; 2]), "cells")?;
            gpu.write_texture(states.current().into(), 0, &vec![CALM as u8; 4 * settings.cells.pow(2) as usize])?;
            let shader = Shader::new(shader_file!("ripple.wgsl")).block::<Params>();
            let kernel = gpu.create_kernel(&shader, GridKind::D2(Format::Rgba8))?;
            let desc = PipelineDesc { write_mask: [true, true, false, false], ..PipelineDesc::new(&[Format::Rgba8]) };
            let press =
                gpu.create_pipeline(&Shader::new(shader_file!("dent.wgsl")), &desc.instances(&[Attribute::F32x4]))?;
            Ok(Self { rainfall: 0.0, settings, kernel, press, states, steps: 0, dents: Vec::new() })
        })
    }

    /// Their settings.
    pub fn settings(&self) -> &PuddleSettings {
        &self.settings
    }

    /// Changes their settings. Ripples stay, unless the number of cells changes.
    ///
    /// # Errors
    /// `Setting` if a setting is out of range, and `Gpu` if the device has no room. They are then as they were.
    pub fn set_settings(&mut self, gpu: &mut Gpu, settings: PuddleSettings) -> Result<(), Error> {
        settings.validate()?;
        if settings.cells != self.settings.cells {
            std::mem::replace(self, Self::new(gpu, settings)?).destroy(gpu);
        }
        self.settings = settings;
        Ok(())
    }

    /// RGBA8 cells, with the world's origin in the middle: height, the height a step ago, and slopes along x and z,
    /// each plus 128.
    pub fn state(&self) -> Grid {
        self.states.current()
    }

    /// Records one step.
    pub fn step(&mut self, frame: &mut Frame, bodies: &[Body]) {
        let (PuddleSettings { level, size, cells, .. }, steps) = (self.settings, self.steps);
        let side = cells as f32;
        let dent = |across: Vec2, radius: f32, depth: f32| {
            (across.fract_gl() * side).round().extend(radius.round()).extend((CALM - depth.round()) / 255.0)
        };
        self.dents.clear();
        for body in bodies.iter().filter(|body| body.is_finite()) {
            for (end, velocity) in body.capsule.ends.into_iter().zip(body.velocities) {
                let (radius, speed) = (body.capsule.radius, velocity.length());
                if (end.y - level).abs() < radius + DEPTH && speed > 0.1 {
                    let radius = (radius / size * side).clamp(2.0, side / 8.0);
                    self.dents.push(dent(end.xz() / size + 0.5, radius, (120.0 * speed).min(127.0)));
                }
            }
        }
        let drops = dithered((self.rainfall * RAIN_RATE * size * size * STEP).min(MOST_DROPS), steps, 0);
        self.dents.extend((0..drops as i32).map(|drop| {
            let [x, z, weight] = [0, 1, 2].map(|seed| hash(IVec2::new(steps as i32, drop), seed));
            dent(Vec2::new(x, z), 2.0, 50.0 + 77.0 * weight)
        }));

        let [current, next] = self.states.turn();
        let ripples = Texture::from(current);
        if !self.dents.is_empty() {
            let (cells, dents) = (frame.uniforms(&[side; 4]), frame.elements(&self.dents));
            let mut pass = frame.pass("puddles.dents").color(ripples, Load::Keep);
            pass.pipeline(self.press)
                .bind(0, &[cells.into()])
                .vertices(0, dents)
                .draw(0..6, 0..self.dents.len() as u32);
        }
        let repeating = Sampler { wrap: [Wrap::Repeat; 2], ..Sampler::NEAREST };
        let params = Params { texel: Vec4::new(1.0, 1.0, -1.0, -1.0) / side, kept: KEPT, _padding: [0.0; 3] };
        frame
            .kernel("puddles.step", &self.kernel)
            .bind(1, &[ripples.into(), repeating.into()])
            .write(next)
            .run(&params);
        self.steps = steps.wrapping_add(1);
    }

    /// Frees what they hold on the device.
    pub fn destroy(self, gpu: &mut Gpu) {
        gpu.destroy_pipeline(self.kernel);
        gpu.destroy_pipeline(self.press);
        self.states.destroy(gpu);
    }
}

impl Simulation for Puddles {
    fn path(&self) -> &str {
        "puddles"
    }

    fn grids(&self) -> Vec<(&'static str, Grid)> {
        vec![("ripples", self.state())]
    }

    fn counters(&self) -> Vec<u32> {
        vec![self.steps]
    }

    fn set_counters(&mut self, counters: &[u32]) {
        self.steps = counters.first().copied().unwrap_or(self.steps);
    }

    fn fields(&self) -> &'static [&'static str] {
        Self::FIELDS
    }

    fn field(&self, gpu: &mut Gpu, _: usize) -> Result<Field, Error> {
        let mut field = self.states.channel(gpu, 0)?;
        field.values.iter_mut().for_each(|value| *value = (*value * 255.0).round() - CALM);
        Ok(field)
    }
}
