//! Bloom as the mean of several blurred sizes of the picture.

use diptych_hal::{Format, Frame, Gpu, GridKind, Kernel, Result, Shader, Texture, shader_file};

use crate::Bloom;

const LIGHT: GridKind = GridKind::D2(Format::Rgba16f);

/// A glow is too soft to need more than a quarter of the picture's size.
const FIRST_LEVEL: u32 = 2;

pub struct Blur {
    shrink: Kernel,
    enlarge: Kernel,
}

impl Blur {
    pub fn new(gpu: &mut Gpu) -> Result<Self> {
        gpu.all_or_nothing(|gpu| {
            let shader = Shader::new(shader_file!("bloom.wesl")).grid("source", LIGHT);
            let shrink = gpu.create_kernel(&shader, LIGHT)?;
            Ok(Self { shrink, enlarge: gpu.create_kernel(&shader.flag("ENLARGE", true).grid("detail", LIGHT), LIGHT)? })
        })
    }

    /// The spread light, at a quarter of the picture's size.
    pub fn spread(&self, frame: &mut Frame, light: Texture, bloom: &Bloom) -> Texture {
        let widest = frame.size_of(light).y as f32 * bloom.size;
        self.blur_level(frame, light, FIRST_LEVEL, widest.max(4.0).log2().round() as u32)
    }

    fn blur_level(&self, frame: &mut Frame, larger: Texture, level: u32, last: u32) -> Texture {
        let size = frame.size_of(larger).map(|side| side.div_ceil(if level == FIRST_LEVEL { 4 } else { 2 }));
        let own = frame.transient(LIGHT.format(), size);
        // From four times the size, the taps must lie closer for each to weigh four texels.
        let radius = if level == FIRST_LEVEL { 0.25f32 } else { 0.5 };
        frame.kernel(format_args!("bloom.shrink.{level}"), &self.shrink).read(larger).write(own).run(&radius);
        if level == last {
            return own;
        }
        let (wider, mixed) = (self.blur_level(frame, own, level + 1, last), frame.transient_like(own));
        let share = 1.0 / (last - level + 1) as f32;
        frame
            .kernel(format_args!("bloom.enlarge.{level}"), &self.enlarge)
            .read(wider)
            .read(own)
            .write(mixed)
            .run(&share);
        mixed
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        gpu.destroy_pipeline(self.shrink);
        gpu.destroy_pipeline(self.enlarge);
    }
}
