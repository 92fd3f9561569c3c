//! Orders particles from far to near, by a merge sort in which each cell finds its own key.

use diptych_hal::{Format, Frame, Gpu, GridKind, Kernel, Result, Shader, Texture, block, shader_file};
use diptych_sims::Simulation;
use diptych_sims::particles::Particles;
use glam::Vec3;

use crate::view::View;

/// The most particles of one effect that are sorted. More are blended in a way that needs no order.
pub const MAX_SORTED_PARTICLES: u32 = 16_384;
/// Each cell is a distance and a slot.
pub const ORDER: GridKind = GridKind::D2(Format::Rg32f);
/// As in `sort.wesl`.
const PER_ROW: u32 = 128;

block! {
    struct Params { eye: Vec3, capacity: u32, forward: Vec3, run: i32 }
}

pub struct Sorter {
    measure: Kernel,
    merge: Kernel,
}

impl Sorter {
    pub fn new(gpu: &mut Gpu) -> Result<Self> {
        gpu.all_or_nothing(|gpu| {
            let shader = Shader::new(shader_file!("sort.wesl")).imports([Particles::SHADER]).block::<Params>();
            let measure = gpu.create_kernel(&shader.clone().grid("particles", Particles::STATE), ORDER)?;
            Ok(Self { measure, merge: gpu.create_kernel(&shader.flag("MERGE", true).grid("order", ORDER), ORDER)? })
        })
    }

    /// The farthest is first, and of two as far the lower slot. The dead are last.
    pub fn sort(&self, frame: &mut Frame, particles: &Particles, view: &View) -> Texture {
        let (path, capacity) = (particles.path(), particles.capacity());
        let name = format_args!("{path}.sort");
        let (count, params) =
            (capacity.next_power_of_two(), Params { eye: view.eye, capacity, forward: view.forward, run: 0 });
        let mut twins = [0; 2].map(|_| frame.transient(ORDER.format(), [count.min(PER_ROW), count.div_ceil(PER_ROW)]));
        frame.kernel(name, &self.measure).read(particles.state()).write(twins[0]).run(&params);
        for level in 0..count.ilog2() {
            frame.kernel(name, &self.merge).read(twins[0]).write(twins[1]).run(&Params { run: 1 << level, ..params });
            twins.reverse();
        }
        twins[0]
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        [self.measure, self.merge].into_iter().for_each(|own| gpu.destroy_pipeline(own));
    }
}
