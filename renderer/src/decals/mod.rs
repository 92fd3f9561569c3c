//! Decals. They are drawn after the pre-pass into pictures of their own, which surfaces read before they are lit. So they take whatever
//! light and shadow the surface does, baked or live.

mod settings;
mod stamps;

use std::collections::BTreeMap;
use std::sync::Arc;

use diptych_assets::{Bounds, Image, SettingError, rotation_from_degrees};
use diptych_hal::{Blend, Format, Frame, Gpu, Label, Load, Pipeline, PipelineDesc, Texture, block, shader_file};
use glam::{Affine3A, Vec3, Vec4};
pub use settings::{Decal, DecalMode, Stamp};

use crate::canvas::Canvas;
use crate::depot::{Depot, Encoding};
use crate::rows::rows_of;
use crate::shaders::shader;
use crate::{Result, Supplies};

/// The most decals of a scene.
pub const MAX_DECALS: usize = 4096;
/// Colour, bumps and finish. See `painted.wesl`.
const TARGETS: [Format; 3] = [Format::Rgba16f; 3];
const ENCODINGS: [Encoding; 3] = [Encoding::Color, Encoding::Numbers, Encoding::Numbers];

block! {
    struct Thrown { rows: [Vec4; 3], color: Vec4, size: Vec3, fade: f32, finish: Vec4, rules: Vec4 }
}

impl Decal {
    fn place(&self) -> Affine3A {
        Affine3A::from_rotation_translation(rotation_from_degrees(self.rotation), self.position)
    }

    /// The box in the world around its own.
    pub fn bounds(&self) -> Bounds {
        Bounds::centered(Vec3::ZERO, self.size).transformed(&self.place())
    }

    pub(crate) fn files(&self) -> [(&'static str, &Option<std::path::PathBuf>); 3] {
        [("texture", &self.texture), ("normal_map", &self.normal_map), ("height_map", &self.height_map)]
    }

    fn picture<'a>(&self, index: usize, supplies: &'a Supplies) -> Result<&'a Arc<Image>, SettingError> {
        let (key, file) = self.files()[index];
        file.as_ref().map_or(Ok(&self.stamp.pictures()[index]), |own| supplies.picture(key, own))
    }

    fn thrown(&self) -> Thrown {
        Thrown {
            rows: rows_of(&self.place().inverse()),
            color: self.color.0.extend(self.opacity),
            size: self.size,
            fade: self.fade.max(1e-6),
            finish: Vec4::new(self.roughness, self.metallic, self.normal_scale, self.parallax),
            rules: Vec4::new(
                self.angle.to_radians().cos(),
                (self.mode == DecalMode::Overwrite).into(),
                self.characters.into(),
                self.dye,
            ),
        }
    }
}

#[derive(Default)]
pub(crate) struct Decals {
    pipeline: Option<Pipeline>,
    /// Those of each decal of the frame that was last prepared.
    textures: Vec<[Texture; 3]>,
}

impl Decals {
    pub fn prepare(
        &mut self,
        gpu: &mut Gpu,
        depot: &mut Depot,
        all: &BTreeMap<String, Decal>,
        supplies: &Supplies,
    ) -> Result<()> {
        if self.pipeline.is_none() && !all.is_empty() {
            let shader = shader(shader_file!("decal.wesl"), gpu.capabilities()).block::<Thrown>();
            self.pipeline = Some(
                gpu.create_pipeline(&shader, &PipelineDesc { blend: Blend::Over, ..PipelineDesc::new(&TARGETS) })?,
            );
        }
        self.textures.resize(all.len(), Default::default());
        for ((name, decal), textures) in all.iter().zip(&mut self.textures) {
            for (index, texture) in textures.iter_mut().enumerate() {
                let picture = decal.picture(index, supplies).map_err(|error| error.under(&["decals", name]))?;
                *texture = depot.picture(gpu, picture, ENCODINGS[index])?;
            }
        }
        Ok(())
    }

    /// In the order of their names.
    pub fn draw(&self, frame: &mut Frame, all: &BTreeMap<String, Decal>, canvas: &Canvas) -> Option<[Texture; 3]> {
        let pipeline = self.pipeline.filter(|_| !all.is_empty())?;
        let sight = canvas.view.sight();
        let window_on = |decal: &Decal| {
            let bounds = Some(decal.bounds()).filter(|own| decal.opacity > 0.0 && sight.sees(own))?;
            canvas.view.window_on(&bounds, canvas.size).map(|own| own.0)
        };
        if !all.values().any(|own| window_on(own).is_some()) {
            return Some([canvas.lights.nothing; 3]);
        }
        let targets = TARGETS.map(|format| frame.transient(format, canvas.size));
        let mut pass =
            canvas.enter(targets.iter().fold(frame.pass("decals"), |pass, &own| pass.color(own, Load::ZERO)));
        pass.pipeline(pipeline);
        for ((name, decal), textures) in all.iter().zip(&self.textures) {
            let Some(window) = window_on(decal) else { continue };
            let thrown = pass.uniforms(&decal.thrown());
            canvas.bind_records(pass.label(|| Label { model: name.clone(), material: "decal".into() }), thrown);
            pass.scissor(window).bind(3, &textures.map(Into::into)).draw(0..3, 0..1);
        }
        Some(targets)
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.pipeline.into_iter().for_each(|own| gpu.destroy_pipeline(own));
    }
}
