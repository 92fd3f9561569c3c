//! Clouds that are volumes.

use bytemuck::Zeroable;
use diptych_hal::{
    Blend, Format, Frame, Gpu, GridKind, Kernel, Label, Pipeline, PipelineDesc, Result, Sampler, Texture, TextureDesc,
    TextureKind, block, shader_file,
};
use glam::{IVec3, UVec2, UVec3, Vec2, Vec3};
use rayon::prelude::*;

use super::shape::{Recipe, TEXTURE_DEPTH, texels};
use super::voxels::Voxels;
use super::{MAX_MARCHED_CLOUDS, Placed};
use crate::SkySettings;
use crate::canvas::Canvas;
use crate::light::Lighting;
use crate::shaders::shader;

/// Along each side of the noise, as in `march.wesl`.
pub const BILLOWS: i32 = 32;
/// How deeply the noise eats at an erosion of 1, in halves of a box's shortest side.
pub const EROSION: f32 = 0.085;
/// The optical depth of half of a box's shortest side, unless a cloud has a density of its own.
pub const SOLID: f32 = 34.0;

block! {
    struct Marched {
        middle: Vec3,
        scale: f32,
        shrink: Vec3,
        density: f32,
        slot: Vec3,
        hardness: f32,
        color: Vec3,
        erosion: f32,
        turn: Vec2,
        risen: f32,
        _padding: f32,
    }
}

block! {
    struct Params {
        right: Vec3,
        depth_scale: f32,
        up: Vec3,
        depth_offset: f32,
        forward: Vec3,
        perspective: f32,
        toward: Vec3,
        steps: u32,
        sunlight: Vec3,
        side: u32,
        above: Vec3,
        environment_scale: f32,
        below: Vec3,
        _before_reach: u32,
        reach: Vec3,
        count: u32,
        clouds: [Marched; MAX_MARCHED_CLOUDS],
    }
}

/// All their shapes, side by side in one volume.
struct Shapes {
    texture: Texture,
    cells: u32,
    slots: UVec3,
    recipes: Vec<Recipe>,
    /// For each recipe, the texels of its slot.
    baked: Vec<Vec<u8>>,
}

impl Shapes {
    fn new(gpu: &mut Gpu, recipes: Vec<Recipe>, cells: u32, old: Option<Self>) -> Result<Self> {
        old.iter().for_each(|own| gpu.destroy_texture(own.texture));
        let known = |recipe: &Recipe| {
            let old = old.as_ref().filter(|own| own.cells == cells)?;
            Some(old.baked[old.recipes.iter().position(|own| own == recipe)?].clone())
        };
        let bake = |own: &Recipe| Format::Rg16f.encode(bytemuck::cast_slice(&texels(&own.distances(cells as i32))));
        let baked: Vec<_> = recipes.par_iter().map(|own| known(own).unwrap_or_else(|| bake(own))).collect();
        let count = recipes.len() as u32;
        let slots = UVec3::new(count.min(4), count.div_ceil(4).min(4), count.div_ceil(16));
        let desc = TextureDesc::new(Format::Rg16f, slots.truncate() * cells).layered(TextureKind::D3, slots.z * cells);
        let texture =
            gpu.create_texture("cloud shapes", desc).map_err(|error| error.cured_by("lower `sky.cloud_cells`"))?;
        let (own, mut bytes) = (Self { texture, cells, slots, recipes, baked }, vec![0; desc.bytes()]);
        for (index, baked) in own.baked.iter().enumerate() {
            for (row, texels) in (0..).zip(baked.chunks(4 * cells as usize)) {
                let at = own.slot(index) * cells + UVec3::new(0, row % cells, row / cells);
                bytes[4 * ((at.z * desc.size.y + at.y) * desc.size.x + at.x) as usize..][..texels.len()]
                    .copy_from_slice(texels);
            }
        }
        gpu.write_texture(texture, 0, &bytes).map(|()| own)
    }

    fn slot(&self, index: usize) -> UVec3 {
        UVec3::new(index as u32 % 4, index as u32 / 4 % 4, index as u32 / 16)
    }
}

pub struct Marcher {
    march: Kernel,
    lay: Pipeline,
    billows: Texture,
    shapes: Option<Shapes>,
}

impl Marcher {
    pub fn new(gpu: &mut Gpu, noise: &Voxels) -> Result<Self> {
        gpu.all_or_nothing(|gpu| {
            let root = shader(shader_file!("march.wesl"), gpu.capabilities()).block::<Params>().block::<Marched>();
            let march = gpu.create_kernel(
                &root.grid("depth", GridKind::D2(Format::Depth32f)).outputs(3),
                GridKind::D2(Format::Rgba16f),
            )?;
            let over = PipelineDesc { blend: Blend::Over, ..PipelineDesc::new(&[Format::Rgba16f]) };
            let lay = gpu.create_pipeline(&shader(shader_file!("lay.wesl"), gpu.capabilities()), &over)?;
            let side = BILLOWS as u32 + 1;
            let billows = gpu.create_texture(
                "cloud billows",
                TextureDesc::new(Format::R16f, [side; 2]).layered(TextureKind::D3, side),
            )?;
            let wrapped = Voxels::from_fn(IVec3::splat(BILLOWS + 1), |at| {
                noise.index(at % BILLOWS).map_or(0.0, |own| noise.values[own])
            });
            gpu.write_texture(billows, 0, &Format::R16f.encode(&wrapped.values))?;
            Ok(Self { march, lay, billows, shapes: None })
        })
    }

    /// Bakes the shapes that it lacks.
    pub fn prepare(&mut self, gpu: &mut Gpu, recipes: &[Recipe], cells: u32) -> Result<()> {
        if self.shapes.as_ref().is_none_or(|own| own.cells != cells || own.recipes != recipes) {
            self.shapes = Some(Shapes::new(gpu, recipes.to_vec(), cells, self.shapes.take())?);
        }
        Ok(())
    }

    /// Marches some clouds together, and lays them over the picture. They are given farthest first, and each one's ID is its
    /// place from the eye.
    pub fn draw(
        &self,
        frame: &mut Frame,
        run: &[Placed],
        settings: &SkySettings,
        lighting: &Lighting,
        canvas: &Canvas,
    ) {
        let (view, bounds) = (&canvas.view, run.iter().map(|own| own.bounds).collect());
        let Some((shapes, (window, _))) = self.shapes.as_ref().zip(view.window_on(&bounds, canvas.size)) else {
            return;
        };
        let side = settings.march_size.recip().round() as u32;
        let size = UVec2::from(canvas.size.to_array().map(|own| own.div_ceil(side)));
        let (toward, sunlight) = lighting.sun();
        let mut params = Params {
            right: view.right,
            depth_scale: view.depth_scale,
            up: view.up,
            depth_offset: view.depth_offset,
            forward: view.forward,
            perspective: view.perspective,
            toward,
            steps: settings.march_steps,
            sunlight,
            side,
            above: lighting.ambient(Vec3::Y),
            environment_scale: lighting.dome_scale,
            below: 0.5 * (lighting.ambient(Vec3::NEG_Y) + 0.5 * lighting.ambient(Vec3::Y)),
            _before_reach: 0,
            reach: 0.5 * (shapes.cells - 1) as f32 / (shapes.slots * shapes.cells).as_vec3(),
            count: run.len() as u32,
            clouds: Zeroable::zeroed(),
        };
        for (marched, own) in params.clouds.iter_mut().zip(run.iter().rev()) {
            let (cloud, scale) = (own.cloud, 0.5 * own.cloud.size.min_element());
            *marched = Marched {
                middle: own.bounds.center() - view.eye,
                scale,
                shrink: 2.0 / cloud.size,
                density: cloud.density.unwrap_or(SOLID / scale),
                slot: (shapes.slot(own.form).as_vec3() + 0.5) / shapes.slots.as_vec3(),
                hardness: if shapes.recipes[own.form].volume.is_some() { 1.0 / TEXTURE_DEPTH } else { 18.0 },
                color: cloud.color.0,
                erosion: EROSION * cloud.erosion,
                turn: Vec2::from_angle(own.turn),
                risen: (own.age * f64::from(1.5 / scale.max(30.0))).fract() as f32,
                _padding: 0.0,
            };
        }
        let [far, near, ends] = [0; 3].map(|_| frame.transient(Format::Rgba16f, size));
        let resources = [
            shapes.texture.into(),
            self.billows.into(),
            canvas.lights.horizon.reflections.into(),
            Sampler::LINEAR.into(),
        ];
        frame
            .kernel("clouds.march", &self.march)
            .bind(1, &resources)
            .read(canvas.depth)
            .write(far)
            .write(near)
            .write(ends)
            .run(&params);

        let shrink = frame.uniforms(&[Vec2::splat(1.0 / side as f32), size.as_vec2().recip()]);
        let mut pass = canvas.aside(frame, "clouds.lay", canvas.color);
        pass.label(|| Label { model: "clouds".into(), material: "cloud".into() });
        pass.pipeline(self.lay).bind(1, &[shrink.into(), far.into(), near.into(), ends.into(), canvas.depth.into()]);
        pass.scissor(window).draw(0..3, 0..1);
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        gpu.destroy_pipeline(self.march);
        gpu.destroy_pipeline(self.lay);
        [self.billows].into_iter().chain(self.shapes.map(|own| own.texture)).for_each(|own| gpu.destroy_texture(own));
    }
}
