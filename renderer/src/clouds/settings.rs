use std::path::PathBuf;
use std::sync::Arc;

use diptych_assets::setting::{self, SettingError};
use diptych_assets::{Color, Field, Image, choice};
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The most marched clouds in one sky.
pub const MAX_MARCHED_CLOUDS: usize = 32;
/// The most clouds in one sky that are billboards.
pub const MAX_BILLBOARDS: usize = 256;

choice! {
    /// How a cloud is drawn.
    #[derive(Default)]
    pub enum CloudKind {
        /// As a volume, which things can go into.
        #[default]
        Marched = "marched",
        /// As a picture that faces the eye, for the distance.
        Billboard = "billboard",
    }
}

/// One cloud, and the `[sky.clouds.<name>]` table of a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Cloud {
    /// How it is drawn.
    pub kind: CloudKind,
    /// The middle of its box, in metres.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// The size of its box, in metres.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// Its velocity, in metres a second.
    #[schemars(with = "[f32; 3]")]
    pub velocity: Vec3,
    /// How it is turned, in degrees about y.
    pub rotation: f32,
    /// How fast it turns, in degrees a second about y.
    pub spin: f32,
    /// Picks its shape; absent, one from its name.
    pub seed: Option<u32>,
    /// Densities from 0 to 1, as a NumPy array of `[z, y, x]` or a picture of `slices`; or a billboard's picture.
    pub texture: Option<PathBuf>,
    /// The columns and rows of slices in the picture that `texture` names, from -z to +z.
    pub slices: Option<[u32; 2]>,
    /// The degrees by which its middle is wound about y, beyond its rim.
    pub spiral: f32,
    /// The share of light that a metre of it stops; absent, what makes a cloud of its size look solid.
    pub density: Option<f32>,
    /// How deeply noise eats into it, from 0 to 4.
    pub erosion: f32,
    /// Multiplies its light.
    pub color: Color,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Cloud {
    fn default() -> Self {
        let (kind, velocity, rotation, spin, seed, texture, slices, spiral, density) = Default::default();
        let (position, size) = (Vec3::new(0.0, 500.0, -1500.0), Vec3::new(800.0, 450.0, 650.0));
        Self {
            kind,
            position,
            size,
            velocity,
            rotation,
            spin,
            seed,
            texture,
            slices,
            spiral,
            density,
            erosion: 1.0,
            color: Color(Vec3::ONE),
            _more: (),
        }
    }
}

/// What gives a cloud its form.
#[derive(Clone, Debug)]
pub struct CloudTexture(pub(super) Form);

#[derive(Clone, Debug)]
pub(super) enum Form {
    Volume(Arc<Field>),
    Picture(Arc<Image>),
}

impl CloudTexture {
    /// Densities from 0 to 1 as `[z, y, x]`, or the first channel of `[z, y, x, channel]`.
    ///
    /// # Errors
    /// Names `texture` if the field is empty, not finite or not of its own shape, or has neither three axes nor four.
    pub fn volume(field: Field) -> Result<Self, SettingError> {
        let refuse = |problem: String| Err(SettingError::new("texture", problem));
        match field.shape[..] {
            _ if !field.is_whole() => refuse("is empty, not finite, or not of its own shape".into()),
            [_, _, _] | [_, _, _, _] => Ok(Self(Form::Volume(field.into()))),
            _ => refuse(format!("has the shape {:?}, not [z, y, x]", field.shape)),
        }
    }

    /// A billboard's colour and opacity.
    ///
    /// # Errors
    /// Names `texture` if the picture is empty, or its pixels do not match its size.
    pub fn picture(image: Image) -> Result<Self, SettingError> {
        let is_whole =
            !image.pixels.is_empty() && image.pixels.len() as u64 == image.size.as_u64vec2().element_product();
        is_whole
            .then(|| Self(Form::Picture(image.into())))
            .ok_or_else(|| SettingError::new("texture", "is not of its own size"))
    }
}

impl Cloud {
    pub(crate) fn validate(&self) -> Result<(), SettingError> {
        setting::point("position", self.position)?;
        setting::each_within("size", self.size.to_array(), 0.01..=100_000.0)?;
        setting::each_within("velocity", self.velocity.to_array(), -10_000.0..=10_000.0)?;
        for (key, degrees) in [("rotation", self.rotation), ("spin", self.spin), ("spiral", self.spiral)] {
            setting::within(key, degrees, -1440.0..=1440.0)?;
        }
        setting::each_within("slices", self.slices.into_iter().flatten(), 1..=1024)?;
        setting::each_within("density", self.density, 0.0..=1000.0)?;
        setting::within("erosion", self.erosion, 0.0..=4.0)?;
        self.color.validate("color")
    }

    pub(crate) fn read_texture(&self) -> Result<Option<CloudTexture>, SettingError> {
        let Some(path) = &self.texture else { return Ok(None) };
        let unread = |cause| SettingError::unread("texture", cause);
        if self.kind == CloudKind::Billboard {
            return CloudTexture::picture(Image::load(path).map_err(unread)?).map(Some);
        }
        let field = Field::load(path).map_err(unread)?;
        let is_array = path.extension().is_some_and(|own| own.eq_ignore_ascii_case("npy"));
        match self.slices {
            Some(slices) => CloudTexture::volume(stacked(&field, slices)?).map(Some),
            None if is_array => CloudTexture::volume(field).map(Some),
            None => Err(SettingError::new("slices", "is missing: give the columns and rows of slices in the picture")),
        }
    }
}

/// Each slice is upright. Its density is its first channel, times its alpha.
fn stacked(picture: &Field, slices: [u32; 2]) -> Result<Field, SettingError> {
    let [height, width, channels] =
        picture.as_picture().map_err(|cause| SettingError::new("texture", format_args!("cannot be used: {cause}")))?;
    let [columns, rows] = slices.map(|own| own as usize);
    if !width.is_multiple_of(columns) || !height.is_multiple_of(rows) {
        return Err(SettingError::new(
            "slices",
            format_args!("is {slices:?}, which does not divide a picture of {width}x{height}"),
        ));
    }
    let shape = vec![columns * rows, height / rows, width / columns];
    let value = |index: usize| {
        let (z, y, x) = (index / (shape[1] * shape[2]), index / shape[2] % shape[1], index % shape[2]);
        let pixel =
            &picture.values[(((z / columns + 1) * shape[1] - 1 - y) * width + z % columns * shape[2] + x) * channels..];
        pixel[0] * if channels == 4 { pixel[3] } else { 1.0 }
    };
    Ok(Field { values: (0..width * height).map(value).collect(), shape })
}
