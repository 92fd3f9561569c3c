//! Colour grading: tables that the tone map looks its sRGB colours up in.

use std::path::PathBuf;
use std::sync::Arc;

use diptych_assets::{Color, Lut, linear_to_srgb, luminance, srgb_to_linear, table};
use diptych_hal::{Format, Gpu, Texture, TextureDesc, TextureKind};
use glam::{UVec3, Vec3};

use crate::supplies::lacking;
use crate::{Result, Scene};

/// The most grades of a scene.
pub const MAX_GRADES: usize = 4;

table! {
    /// A change to the finished picture's colours, and the `[grades.<name>]` table of a scene. The file comes first, then the numbers.
    pub struct Grade {
        /// A `.cube` file, from sRGB to sRGB.
        file: Option<PathBuf> = None;
        /// The share of the grade that applies, from 0 to 1. It costs nothing to change.
        strength: f32 = 1.0 => 0.0..=1.0;
        /// Multiplies the saturation. At 0 the picture is grey.
        saturation: f32 = 1.0 => 0.0..=4.0;
        /// The hue that dark tones take on.
        shadows: Color = Color::WHITE;
        /// The hue that light tones take on.
        highlights: Color = Color::WHITE;
    }
}

type Recipe = (Option<Arc<Lut>>, f32, [Color; 2]);

fn graded((table, saturation, tints): &Recipe, color: Vec3) -> Vec3 {
    let color = table.as_ref().map_or(color, |own| own.apply(color));
    if *saturation == 1.0 && *tints == [Color::WHITE; 2] {
        return color;
    }
    let [dark, light] = tints.map(|own| (own.0 + 1e-3) / luminance(own.0 + 1e-3));
    let linear = color.saturate().map(srgb_to_linear) * dark.lerp(light, luminance(color.saturate()));
    Vec3::splat(luminance(linear)).lerp(linear, *saturation).saturate().map(linear_to_srgb)
}

/// For each grade of the frame that was last prepared.
#[derive(Default)]
pub(super) struct Grader(Vec<(Recipe, Texture)>);

impl Grader {
    pub fn prepare(&mut self, gpu: &mut Gpu, scene: &Scene) -> Result<()> {
        for (index, (name, own)) in scene.treatment.grades.iter().enumerate() {
            let table = own.file.as_ref().map(|path| {
                scene.supplies.tables.get(path).cloned().ok_or_else(|| lacking("file").under(&["grades", name]))
            });
            let recipe: Recipe = (table.transpose()?, own.saturation, [own.shadows, own.highlights]);
            let key = |own: &Recipe| (own.0.as_ref().map(Arc::as_ptr), own.1, own.2);
            if self.0.get(index).is_some_and(|known| key(&known.0) == key(&recipe)) {
                continue;
            }
            self.0.drain(index..).for_each(|own| gpu.destroy_texture(own.1));
            // A finer table must have each of the file's own entries among its own.
            let cells = recipe
                .0
                .as_ref()
                .map_or(32, |own| own.plain_side().map_or(64, |side| (side - 1) * (32 / (side - 1)).max(1)));
            let side = cells + 1;
            let texels = (0..side.pow(3)).flat_map(|own| {
                graded(&recipe, (UVec3::new(own, own / side, own / (side * side)) % side).as_vec3() / cells as f32)
                    .extend(1.0)
                    .to_array()
            });
            let texels = Format::Rgba16f.encode(&Vec::from_iter(texels));
            let texture = gpu
                .create_texture("grade", TextureDesc::new(Format::Rgba16f, [side; 2]).layered(TextureKind::D3, side))?;
            self.0.push((recipe, texture));
            gpu.write_texture(texture, 0, &texels)?;
        }
        Ok(())
    }

    pub fn table(&self, index: usize) -> Option<Texture> {
        self.0.get(index).map(|own| own.1)
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.0.into_iter().for_each(|own| gpu.destroy_texture(own.1));
    }
}
