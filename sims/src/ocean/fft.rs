//! Turns the cascades' spectra into displacements.

use diptych_hal::{Frame, Gpu, Grid, Kernel, Pipeline, Result, Shader, ShaderFile, Texture, block, shader_file};

use super::{Ocean, OceanSettings};
use crate::particles::Particles;

block! {
    struct Round { cells: u32, step: u32, seed: u32, choppiness: f32, run: u32, radix: u32, axis: u32, _padding: u32 }
}

pub enum Fft {
    Lines(Pipeline),
    /// The spectrum, then rounds that join 2, 4 and 8 runs.
    Passes([Kernel; 4]),
}

fn shader(root: ShaderFile) -> Shader {
    Shader::new(root).imports([shader_file!("evolve.wesl"), Particles::SHADER]).block::<Round>()
}

impl Fft {
    pub fn new(gpu: &mut Gpu) -> Result<Self> {
        if gpu.capabilities().compute {
            return gpu.create_compute_pipeline(&shader(shader_file!("lines.wesl"))).map(Self::Lines);
        }
        let mut compile = |radix: u32| {
            let root = shader(shader_file!("passes.wesl"))
                .flag("ROUND", radix > 1)
                .flag("FOUR", radix == 4)
                .flag("EIGHT", radix == 8);
            gpu.create_kernel(&root.grid("values", Ocean::STATE), Ocean::STATE)
        };
        Ok(Self::Passes([compile(1)?, compile(2)?, compile(4)?, compile(8)?]))
    }

    pub fn run(&self, frame: &mut Frame, settings: &OceanSettings, step: u32, waves: Grid, displacements: Grid) {
        let OceanSettings { cells, seed, choppiness, .. } = *settings;
        let params = Round { cells, step, seed, choppiness, run: 1, radix: 1, axis: 0, _padding: 0 };
        let [waves, last] = [waves, displacements].map(Texture::from);
        let spare = frame.transient_like(last);
        match *self {
            Self::Lines(pipeline) => {
                for (axis, from, to) in [(0, waves, spare), (1, spare, last)] {
                    let (params, mut pass) = (frame.uniforms(&Round { axis, ..params }), frame.pass("ocean.fft"));
                    pass.pipeline(pipeline).bind(0, &[params.into(), from.into(), to.into()]).dispatch([cells, 3, 1]);
                }
            }
            Self::Passes(kernels) => {
                let runs = [1, 8, 64].into_iter().filter(|&run| run < cells);
                let rounds = (0..2).flat_map(|axis| {
                    runs.clone().map(move |run| Round { run, radix: (cells / run).min(8), axis, ..params })
                });
                // An odd number of passes in all, so the last ends where the first does.
                let mut from = waves;
                for (params, to) in [params].into_iter().chain(rounds).zip([last, spare].into_iter().cycle()) {
                    let (kernel, params) = (&kernels[params.radix.ilog2() as usize], frame.uniforms(&params));
                    frame.kernel("ocean.fft", kernel).bind(1, &[params.into()]).read(from).write(to).run(&());
                    from = to;
                }
            }
        }
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        match self {
            Self::Lines(own) => gpu.destroy_pipeline(own),
            Self::Passes(all) => all.into_iter().for_each(|own| gpu.destroy_pipeline(own)),
        }
    }
}
