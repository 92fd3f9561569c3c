//! Clouds that are pictures.

use std::sync::Arc;

use diptych_assets::{Image, linear_to_srgb};
use diptych_hal::{Blend, Format, Frame, Gpu, Label, PipelineDesc, Result, Texture, block, shader_file};
use glam::{IVec3, UVec2, Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::Placed;
use super::marched::{EROSION, SOLID};
use super::shape::Recipe;
use super::voxels::Voxels;
use crate::canvas::Canvas;
use crate::depot::{self, Encoding};
use crate::shaders::{Variants, shader};

/// The cells of a shape that a picture is baked from, across it and into it.
const CELLS: IVec3 = IVec3::new(128, 80, 28);

block! {
    struct Billboard { middle: Vec3, opacity: f32, color: Vec3, _before_half: f32, half: Vec2, _padding: Vec2 }
}

#[derive(Clone)]
pub enum Face {
    Baked(Recipe),
    Given(Arc<Image>),
}

impl PartialEq for Face {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Baked(a), Self::Baked(b)) => a == b,
            (Self::Given(a), Self::Given(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

/// A shape from +z: how much light gets to what is seen from its right, its left and above, and its opacity.
fn bake(recipe: &Recipe, noise: &Voxels) -> Image {
    let (distances, spacing) = (recipe.distances(48), 2.0 * recipe.half / CELLS.as_vec3());
    let density = Voxels::from_fn(CELLS, |at| {
        let share = (at.as_vec3() + 0.5) / CELLS.as_vec3();
        let distance = distances.sample(share);
        let eaten = || EROSION * noise.sample((share * recipe.half * 2.6).fract());
        if distance < 0.0 { SOLID * (-10.0 * (distance + eaten())).clamp(0.0, 1.0) } else { 0.0 }
    });
    let depths = [IVec3::X, IVec3::NEG_X, IVec3::Y].map(|toward| {
        let (mut depths, stride) = (vec![0.0; density.values.len()], spacing.dot(toward.as_vec3()).abs());
        let mut add = |at: IVec3| {
            let before = density.index(at + toward).map_or(0.0, |own| depths[own] + density.values[own] * stride);
            density.index(at).into_iter().for_each(|own| depths[own] = before);
        };
        if toward == IVec3::NEG_X {
            Voxels::all(CELLS).for_each(&mut add)
        } else {
            Voxels::all(CELLS).rev().for_each(&mut add)
        }
        depths
    });
    Image::from_fn(UVec2::new(CELLS.x as u32, CELLS.y as u32), |at| {
        let cells =
            (0..CELLS.z).rev().filter_map(|z| density.index(IVec3::new(at.x as i32, CELLS.y - 1 - at.y as i32, z)));
        let sum = cells.fold(Vec4::ZERO, |sum, own| {
            let light = Vec3::from(
                [0, 1, 2].map(|side| 0.62 * (-0.3 * depths[side][own]).exp() + 0.38 / (1.0 + 0.15 * depths[side][own])),
            );
            sum + light.extend(1.0) * (1.0 - sum.w) * (1.0 - (-0.5 * density.values[own] * spacing.z).exp())
        });
        (sum.truncate() / sum.w.max(1e-6)).map(linear_to_srgb).extend(sum.w)
    })
}

#[derive(Default)]
pub struct Billboards {
    /// By whether the picture is baked.
    pipelines: Variants<bool>,
    faces: Vec<(Face, Texture)>,
}

impl Billboards {
    /// Makes the pictures that it lacks, frees those that are not wanted, and puts them in the order of `faces`.
    pub fn prepare(&mut self, gpu: &mut Gpu, faces: &[Face], noise: &Voxels) -> Result<()> {
        self.faces.extract_if(.., |own| !faces.contains(&own.0)).for_each(|own| gpu.destroy_texture(own.1));
        let lacking: Vec<_> = faces.iter().filter(|&face| self.faces.iter().all(|own| own.0 != *face)).collect();
        let picture = |face: &&Face| match face {
            Face::Baked(recipe) => Arc::new(bake(recipe, noise)),
            Face::Given(image) => image.clone(),
        };
        for (&face, image) in lacking.iter().zip(lacking.par_iter().map(picture).collect::<Vec<_>>()) {
            let is_baked = matches!(face, Face::Baked(_));
            self.pipelines.require(is_baked, || {
                let root = shader(shader_file!("billboard.wesl"), gpu.capabilities()).block::<Billboard>();
                let desc = PipelineDesc { blend: Blend::Over, ..PipelineDesc::new(&[Format::Rgba16f]) };
                gpu.create_pipeline(&root.flag("BAKED", is_baked), &desc)
            })?;
            self.faces.push((face.clone(), depot::upload(gpu, "cloud billboards", &image, Encoding::Color)?));
        }
        self.faces.sort_unstable_by_key(|own| faces.iter().position(|face| *face == own.0));
        Ok(())
    }

    pub fn draw(&self, frame: &mut Frame, run: &[Placed], canvas: &Canvas) {
        let mut pass = canvas.aside(frame, "clouds.billboards", canvas.color);
        pass.label(|| Label { model: "clouds".into(), material: "billboard".into() });
        for &Placed { cloud, bounds, form, .. } in run {
            let (face, texture) = &self.faces[form];
            let own = pass.uniforms(&Billboard {
                middle: bounds.center(),
                opacity: cloud.density.map_or(1.0, |own| 1.0 - (-own * cloud.size.z).exp()),
                color: cloud.color.0,
                half: 0.5 * cloud.size.truncate(),
                ..bytemuck::Zeroable::zeroed()
            });
            pass.pipeline(*self.pipelines.get(&matches!(face, Face::Baked(_))));
            pass.bind(1, &[own.into(), (*texture).into(), canvas.depth.into()]).draw(0..6, 0..1);
        }
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.pipelines.destroy(gpu);
        self.faces.into_iter().for_each(|own| gpu.destroy_texture(own.1));
    }
}
