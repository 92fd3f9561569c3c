//! The wind for plants: a small map of it, a little above the ground ahead of the camera. Beyond that, the global wind serves.

use diptych_assets::Scratch;
use diptych_hal::{
    BufferSlice, Format, Frame, Gpu, GridKind, Kernel, Shader, Texture, TextureDesc, block, shader_file,
};
use diptych_sims::Surroundings;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::shaders::Variants;
use crate::{Result, Scene};

/// The map's cells along a side, and their size.
const CELLS: u32 = 64;
const CELL: f32 = 2.0;
/// The metres above the ground at which the wind is felt.
const FELT_AT: f32 = 3.0;

block! {
    #[derive(Default)]
    pub struct Outdoors { eye: Vec3, turns: f32, wind: Vec2, corner: Vec2, per_metre: f32, vanishing: f32, _padding: Vec2 }
}

#[derive(Default)]
pub struct Breeze {
    uniforms: Outdoors,
    kernel: Variants<(), Kernel>,
    /// The heights that it is felt at, and the corner that those were found for.
    heights: Option<(Texture, Option<Vec2>)>,
    /// Stands in for the map.
    pub calm: Option<Texture>,
    pub sent: Option<(BufferSlice, Option<Texture>)>,
}

fn windy<'a>(scene: &Scene<'a>) -> Option<Surroundings<'a>> {
    scene.surroundings.filter(|own| own.wind.is_some())
}

impl Breeze {
    pub fn update(&mut self, gpu: &mut Gpu, scene: &Scene, pixel_per_metre: f32) -> Result<()> {
        let (eye, side) = (scene.camera.position, CELLS as f32 * CELL);
        let middle = eye + (scene.camera.look_at - eye).normalize_or_zero() * 0.3 * side;
        let corner = (middle.xz() / CELL).round() * CELL - side / 2.0;
        self.uniforms = Outdoors {
            eye,
            turns: (scene.time / 64.0).rem_euclid(1.0) as f32,
            wind: scene.surroundings.and_then(|own| own.wind).map_or(Vec2::ZERO, |own| own.settings().velocity.xz()),
            corner,
            per_metre: side.recip(),
            vanishing: pixel_per_metre * scene.detail.smallest,
            _padding: Vec2::ZERO,
        };
        if self.calm.is_none() {
            self.calm = Some(gpu.create_texture("calm", TextureDesc::new(Format::Rgba32f, [1, 1]))?);
        }
        let Some(around) = windy(scene) else { return Ok(()) };
        let shader =
            || around.sampled_by(Shader::new(shader_file!("breeze.wesl"))).grid("heights", GridKind::D2(Format::R32f));
        self.kernel.require((), || gpu.create_kernel(&shader(), GridKind::D2(Format::Rgba32f)))?;
        let (texture, found) = match &mut self.heights {
            Some(known) => known,
            room => room.insert((gpu.create_texture("breeze", TextureDesc::new(Format::R32f, [CELLS; 2]))?, None)),
        };
        if found.replace(corner) != Some(corner) {
            let terrains: Scratch<_, usize> = super::terrains(scene).collect();
            let height = |index: u32| {
                let place = corner + (Vec2::new((index % CELLS) as f32, (index / CELLS) as f32) + 0.5) * CELL;
                terrains.iter().filter_map(|own| own.land().heights.height(place)).reduce(f32::max).unwrap_or(0.0)
                    + FELT_AT
            };
            gpu.write_texture(
                *texture,
                0,
                bytemuck::cast_slice(&(0..CELLS * CELLS).map(height).collect::<Scratch<_>>()),
            )?;
        }
        Ok(())
    }

    pub fn send(&mut self, frame: &mut Frame) {
        self.sent = Some((frame.uniforms(&Outdoors { wind: Vec2::ZERO, ..self.uniforms }), None));
    }

    pub fn draw(&mut self, frame: &mut Frame, scene: &Scene) {
        let Some((around, (heights, _))) = windy(scene).zip(self.heights) else { return };
        let map = frame.transient(Format::Rgba32f, [CELLS; 2]);
        around
            .kernel(frame, "plants.wind", self.kernel.get(&()))
            .read(heights)
            .write(map)
            .run(&self.uniforms.corner.extend(CELL).extend(0.0));
        self.sent = Some((frame.uniforms(&self.uniforms), Some(map)));
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.kernel.destroy(gpu);
        self.heights.map(|own| own.0).into_iter().chain(self.calm).for_each(|own| gpu.destroy_texture(own));
    }
}
