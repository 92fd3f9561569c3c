//! Paints egui through the HAL.

use std::collections::HashMap;

use diptych_assets::Image;
use diptych_hal::{Filter, Format, Gpu, Load, Result, Sampler, Texture, TextureDesc, Wrap};
use egui::epaint::{ImageDelta, Primitive};
use egui::{Context, FullOutput, ImageData, TextureFilter, TextureId, TextureWrapMode};
use glam::{UVec2, Vec2};

use crate::{Overlay, OverlayVertex};

/// One of egui's own pictures. It comes in patches, and the HAL writes whole textures.
struct Held {
    image: Image,
    sampler: Sampler,
    /// Absent until it is on the device as it is now.
    texture: Option<Texture>,
}

/// A game's own textures. Their numbers are never used again, so an ID that has lapsed cannot show another's texture.
#[derive(Default)]
struct Registered {
    first: u64,
    textures: Vec<Texture>,
}

impl Registered {
    fn add(&mut self, texture: Texture) -> u64 {
        self.textures.push(texture);
        self.first + self.textures.len() as u64 - 1
    }

    fn get(&self, number: u64) -> Option<Texture> {
        self.textures.get(usize::try_from(number.checked_sub(self.first)?).ok()?).copied()
    }

    fn clear(&mut self) {
        self.first += self.textures.len() as u64;
        self.textures.clear();
    }
}

/// Turns egui's output into an [`Overlay`]'s triangles. Paint callbacks are left out.
#[derive(Default)]
pub struct EguiPainter {
    held: HashMap<TextureId, Held>,
    /// Those that the last output freed, but still drew with.
    spent: Vec<TextureId>,
    registered: Registered,
}

impl EguiPainter {
    /// Lets egui show a texture of yours until the end of the next [`paint`](Self::paint), so register it in every frame
    /// that shows it. An ID that has lapsed shows no texture, only its tint.
    pub fn register(&mut self, texture: Texture) -> TextureId {
        TextureId::User(self.registered.add(texture))
    }

    /// Takes the shapes and the changes to textures out of an output, and adds the shapes to an overlay.
    ///
    /// # Errors
    /// If the device cannot make or write one of egui's textures.
    pub fn paint(
        &mut self,
        gpu: &mut Gpu,
        overlay: &mut Overlay,
        context: &Context,
        output: &mut FullOutput,
    ) -> Result<()> {
        let painted = self.update_textures(gpu, output).map(|()| self.add_shapes(overlay, context, output));
        self.registered.clear();
        painted
    }

    /// Paints an output, draws it with all else that `overlay` holds over an `Rgba8` picture such as a world's, and submits
    /// that as a frame.
    ///
    /// # Errors
    /// Those of [`paint`](Self::paint), and the device's if `picture` is no `Rgba8` target or a texture has been destroyed.
    pub fn draw_over(
        &mut self,
        gpu: &mut Gpu,
        overlay: &mut Overlay,
        context: &Context,
        output: &mut FullOutput,
        picture: Texture,
    ) -> Result<()> {
        self.paint(gpu, overlay, context, output)?;
        let mut frame = gpu.frame();
        overlay.draw(&mut frame, picture, Load::Keep);
        frame.submit()
    }

    /// Goes on with another device. Registered textures are forgotten.
    pub fn change_device(&mut self) {
        self.held.values_mut().for_each(|own| own.texture = None);
        self.registered.clear();
    }

    /// Frees what it holds on the device.
    pub fn destroy(self, gpu: &mut Gpu) {
        self.held.into_values().filter_map(|own| own.texture).for_each(|texture| gpu.destroy_texture(texture));
    }

    fn update_textures(&mut self, gpu: &mut Gpu, output: &mut FullOutput) -> Result<()> {
        let spent = std::mem::replace(&mut self.spent, output.textures_delta.free.drain().collect());
        spent.iter().filter_map(|id| self.held.remove(id)?.texture).for_each(|texture| gpu.destroy_texture(texture));
        for (id, deltas) in output.textures_delta.set.drain() {
            self.held
                .get_mut(&id)
                .and_then(|own| own.texture.take())
                .into_iter()
                .for_each(|own| gpu.destroy_texture(own));
            deltas.iter().for_each(|delta| self.patch(id, delta));
        }
        for Held { image, texture, .. } in self.held.values_mut().filter(|own| own.texture.is_none()) {
            let made = *texture.insert(gpu.create_texture("interface", TextureDesc::new(Format::Rgba8, image.size))?);
            gpu.write_texture(made, 0, image.pixels.as_flattened())?;
        }
        Ok(())
    }

    fn add_shapes(&self, overlay: &mut Overlay, context: &Context, output: &mut FullOutput) {
        let scale = output.pixels_per_point;
        let pixels = |point: egui::Pos2| Vec2::new(point.x, point.y) * scale;
        for shape in context.tessellate(std::mem::take(&mut output.shapes), scale) {
            let Primitive::Mesh(mesh) = shape.primitive else { continue };
            let texture = match mesh.texture_id {
                TextureId::User(number) => self.registered.get(number).map(|own| (own, Sampler::LINEAR)),
                id => self.held.get(&id).and_then(|own| Some((own.texture?, own.sampler))),
            };
            let vertices = mesh.vertices.iter().map(|own| OverlayVertex {
                position: pixels(own.pos),
                uv: Vec2::new(own.uv.x, own.uv.y),
                color: own.color.to_array(),
            });
            overlay.triangles(
                vertices,
                &mesh.indices,
                texture,
                Some([shape.clip_rect.min, shape.clip_rect.max].map(pixels)),
            );
        }
    }

    fn patch(&mut self, id: TextureId, ImageDelta { image: ImageData::Color(image), options, pos }: &ImageDelta) {
        let pixels: Vec<_> = image.pixels().iter().map(|color| color.to_array()).collect();
        let [width, height] = image.resolution();
        if let Some(([left, top], held)) = pos.zip(self.held.get_mut(&id)) {
            let rows =
                held.image.pixels.chunks_mut(held.image.size.x as usize).skip(top).zip(pixels.chunks(width.max(1)));
            return rows
                .for_each(|(row, patch)| row.iter_mut().skip(left).zip(patch).for_each(|(own, new)| *own = *new));
        }
        let filter = |own| if own == TextureFilter::Nearest { Filter::Nearest } else { Filter::Linear };
        let wrap = match options.wrap_mode {
            TextureWrapMode::ClampToEdge => Wrap::Clamp,
            TextureWrapMode::Repeat => Wrap::Repeat,
            TextureWrapMode::MirroredRepeat => Wrap::Mirror,
        };
        let sampler = Sampler {
            magnify: filter(options.magnification),
            minify: filter(options.minification),
            wrap: [wrap; 2],
            ..Sampler::LINEAR
        };
        self.held.insert(
            id,
            Held { image: Image { size: UVec2::new(width as u32, height as u32), pixels }, sampler, texture: None },
        );
    }
}

#[test]
fn a_lapsed_registration_takes_no_room_and_names_no_later_texture() {
    let mut registered = Registered::default();
    let old = registered.add(Texture::default());
    assert!(registered.get(old).is_some());
    registered.clear();
    let new = registered.add(Texture::default());
    assert!(registered.get(old).is_none() && registered.get(new).is_some());
    assert_eq!(registered.textures.len(), 1);
}
