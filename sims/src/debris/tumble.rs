//! The kernel that moves the pieces, and one step of it.

use bytemuck::Zeroable;
use diptych_assets::Scratch;
use diptych_hal::{Gpu, Resource, Shader, block, shader_file};
use glam::{Vec3, Vec4};

use super::neighbours::Cells;
use super::{Debris, DebrisSettings, Form, GRIDS, PATIENCE, collides};
use crate::source::{BURSTS_PER_STEP, Burst, Launch, Ring};
use crate::state::Twins;
use crate::surroundings::Feeling;
use crate::{Error, STEP, Situation, Surroundings, step_at};

/// As in `tumble.wesl`. More wait for the next step.
const HITS_PER_STEP: usize = 4;

block! {
    struct Params {
        gravity: Vec3,
        seconds: f32,
        size: Vec3,
        skin: f32,
        friction: f32,
        restitution: f32,
        rolling: f32,
        drag: f32,
        patience: f32,
        waking_wind: f32,
        leap: f32,
        spin: f32,
        capacity: u32,
        seed: u32,
        _before_cells: [u32; 2],
        cells: Cells,
        hits: [Vec4; 2 * HITS_PER_STEP],
        launches: [Launch; BURSTS_PER_STEP],
    }
}

pub(super) fn kernel(gpu: &Gpu, settings: &DebrisSettings, form: &Form) -> Feeling {
    let library = [shader_file!("rebound.wesl"), shader_file!("crowd.wesl"), shader_file!("cells.wesl")];
    let root = Shader::new(shader_file!("tumble.wesl")).imports(library).block::<Params>().block::<Cells>();
    let root = form
        .compiled_into(Ring::read_by(root))
        .outputs(GRIDS.len())
        .flag("EMITTED", true)
        .flag("CROWDED", collides(settings, form))
        .flag("ATOMIC", gpu.capabilities().compute)
        .flag("AIRY", form.is_flat() || settings.mass.is_some())
        .flag("SURFACE", settings.emitter.model.is_some());
    Feeling::new(root, Debris::sampled_by, Debris::STATE)
}

impl Debris {
    /// Takes one step. The first starts whatever is due at time 0, and moves nothing.
    ///
    /// # Errors
    /// `Gpu` if the device refuses the kernel or a pass, or has no room for an emitter's surface.
    pub fn step(&mut self, gpu: &mut Gpu, around: Surroundings, situation: &Situation) -> Result<(), Error> {
        self.kernel.require(gpu, Some(around))?;
        self.source.follow(gpu, &self.settings.emitter, situation)?;
        let emitter = &self.settings.emitter;
        if let Some(burst) = self.source.step(emitter, &self.settings.burst(self.form.radius), 0.0) {
            if !emitter.has_schedule() && self.ring.steps == step_at(emitter.start) {
                _ = self.emit(&Burst { count: self.ring.capacity, ..burst });
            } else {
                self.ring.emit(&burst);
            }
        }
        if self.ring.bounds().is_empty() {
            self.ring.steps = self.ring.steps.wrapping_add(1);
            return Ok(());
        }
        let params = self.params(around.geometry.settings().voxel);
        let (turns, mut frame): (Scratch<_>, _) = (self.states.iter_mut().map(Twins::turn).collect(), gpu.frame());
        let sorted = self.neighbours.as_mut().map(|own| own.sort(&mut frame, &self.path, turns[0][0], &params.cells));
        let [a, b, c, d] = sorted.unwrap_or([Resource::None; 4]);
        let run = self.kernel.begin(&mut frame, format_args!("{}.step", self.path), Some(around));
        let run = run.bind(1, &[self.source.resource(), a, b, c, d]);
        turns.iter().fold(run, |run, &[current, next]| run.read(current).write(next)).run(&params);
        self.ring.steps = self.ring.steps.wrapping_add(1);
        Ok(frame.submit()?)
    }

    fn params(&mut self, voxel: f32) -> Params {
        let DebrisSettings { gravity, friction, restitution, rolling, mass, waking_wind, over_react, .. } =
            self.settings;
        let (is_flat, radius) = (self.form.is_flat(), self.form.radius);
        // The air's pressure at 2 m/s on its widest section, over its mass.
        let drag = mass.map_or(7.0, |mass| 1.2 * 2.0 * radius * radius / mass);
        // Few uneven pieces are as large as they could be along all three axes, and a smaller cell holds fewer.
        let side = 2.0 * self.form.inner * radius * (1.0 - 0.8 * self.size().z);
        let mut due = self
            .hits
            .drain(..self.hits.len().min(HITS_PER_STEP))
            .flat_map(|own| [own.position.extend(own.radius), own.velocity.extend(own.outward)]);
        let hits = std::array::from_fn(|_| due.next().unwrap_or_default());
        drop(due);
        Params {
            hits,
            gravity,
            seconds: STEP,
            size: self.size(),
            // Half of the step between stored distances, by which a sheet could otherwise lie under the ground.
            skin: if is_flat { voxel / 127.0 } else { 0.0 },
            friction,
            restitution: restitution.unwrap_or(if is_flat { 0.0 } else { 0.3 }),
            rolling,
            drag,
            patience: if self.settings.sleep { PATIENCE } else { 1e9 },
            waking_wind,
            leap: if over_react.unwrap_or(is_flat) { 3.2 } else { 0.0 },
            spin: self.settings.spin.to_radians(),
            capacity: self.ring.capacity,
            seed: self.ring.steps,
            _before_cells: [0; 2],
            cells: self.neighbours.as_ref().map_or(Cells::zeroed(), |own| own.cells(side)),
            launches: self.ring.take(),
        }
    }
}
