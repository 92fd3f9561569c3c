//! The sky's shaders, and the blocks that they read.

use diptych_hal::{Blend, Compare, Format, Gpu, Pipeline, PipelineDesc, Result, block, shader_file};
use glam::{Vec2, Vec3, Vec4};

use super::SkyStyle;
use super::layers::Layer;
use super::shadow::Overcast;
use crate::hdr;
use crate::shaders::shader;

block! {
    pub struct Weather { pub toward: Vec3, pub flow_scale: f32, pub ambient: Vec3, pub _before_offset: f32, pub flow_offset: Vec2, pub _padding: Vec2 }
}

block! {
    pub struct Dome {
        pub weather: Weather,
        pub disc: Vec3,
        pub radius_squared: f32,
        pub sunward: Vec2,
        pub stars: f32,
        pub _before_heavens: f32,
        pub heavens: [Vec4; 3],
        pub layers: [Layer; 3],
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Look {
    pub style: SkyStyle,
    pub layers: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Job {
    /// Whether there are stars.
    Background(Look, bool),
    Face(Look),
    /// Layers over what lies beyond them.
    Veil(Look),
    Shadow(Look),
    Blur,
}

impl Job {
    pub fn compile(self, gpu: &mut Gpu) -> Result<Pipeline> {
        let face = PipelineDesc::new(&[hdr::format(gpu.capabilities())]);
        let (Self::Background(Look { style, layers }, _)
        | Self::Face(Look { style, layers })
        | Self::Veil(Look { style, layers })
        | Self::Shadow(Look { style, layers })) = self
        else {
            return gpu.create_pipeline(&shader(shader_file!("blur.wesl"), gpu.capabilities()), &face);
        };
        let is_face = matches!(self, Self::Face(_));
        let flags = [
            ("FACE", is_face),
            ("VEIL", matches!(self, Self::Veil(_))),
            ("STARS", matches!(self, Self::Background(_, true))),
            ("PHOTO", style == SkyStyle::Dome),
            ("TOON", style == SkyStyle::Toon),
            ("ONE", layers >= 1),
            ("TWO", layers >= 2),
            ("THREE", layers >= 3),
        ];
        let file =
            if matches!(self, Self::Shadow(_)) { shader_file!("overcast.wesl") } else { shader_file!("dome.wesl") };
        let root = shader(file, gpu.capabilities()).imports([shader_file!("layers.wesl")]);
        let root = root.block::<Dome>().block::<Overcast>().block::<Weather>().block::<Layer>().flags(flags);
        let desc = match self {
            Self::Face(_) => face,
            Self::Veil(_) => PipelineDesc { blend: Blend::Over, ..PipelineDesc::new(&[Format::Rgba16f]) },
            Self::Shadow(_) => PipelineDesc::new(&[Format::Rgba8Srgb]),
            _ => PipelineDesc::new(&[Format::Rgba16f]).depth(Compare::GreaterEqual, false),
        };
        gpu.create_pipeline(&root, &desc)
    }
}
