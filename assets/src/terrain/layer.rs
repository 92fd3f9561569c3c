//! What covers a terrain.

use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::{UVec2, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::settings::read_map;
use super::{Rule, Surface, cones, wang};
use crate::generate::Pattern;
use crate::setting::{self, SettingError};
use crate::{Color, Field, Image, choice, linear_to_srgb, luminance, srgb_to_linear};

/// A cone of 255 widens by this share of its picture over the full height. Those between go by the square.
pub const WIDEST_CONE: f32 = 0.25;
const PATTERN_SIDE: u32 = 512;
const LONGEST_SIDE: u32 = 2048;

choice! {
    /// How a layer's texture fills the ground.
    #[derive(Default)]
    pub enum Tiling {
        /// One picture, again and again.
        Repeat = "repeat",
        /// Overlapping copies, each shifted and turned by chance.
        #[default]
        Bombing = "bombing",
        /// Sixteen Wang tiles that are cut from it, laid by chance. The picture need not repeat.
        Wang = "wang",
    }
}

choice! {
    /// How a layer's own heights are shown.
    #[derive(Default)]
    pub enum Relief {
        /// By its normals alone.
        #[default]
        Flat = "flat",
        /// By parallax occlusion mapping, in even steps.
        Parallax = "parallax",
        /// By relief mapping, which skips empty space with a cone-step map.
        Cones = "cones",
    }
}

/// The `[terrains.<name>.layers.<name>]` table of a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LayerSettings {
    /// A layer covers those of a lower order. Among equals, one with no rule is lowest, and then they go by name.
    pub order: i32,
    /// Where it lies. The lowest layer lies wherever no other does.
    pub rule: Rule,
    /// What it is to game code.
    pub surface: Surface,
    /// A picture of its colour.
    pub texture: Option<PathBuf>,
    /// A picture of its normals, with green up; absent, those of its heights.
    pub normal_map: Option<PathBuf>,
    /// A picture of its heights.
    pub height_map: Option<PathBuf>,
    /// A picture that multiplies its roughness.
    pub roughness_map: Option<PathBuf>,
    /// Generated pictures in place of files; absent, the pattern of the layer's name if there is one.
    pub pattern: Option<Pattern>,
    /// It multiplies a texture; absent, white, or the pattern's own.
    pub color: Option<Color>,
    /// A second colour that the pattern mixes in.
    pub accent: Option<Color>,
    /// From 0, a mirror, to 1.
    pub roughness: f32,
    /// The metres that its pictures span.
    pub repeat: f32,
    /// The metres from the lowest of its heights to the highest; absent, the pattern's, or 3% of `repeat`.
    pub depth: Option<f32>,
    /// How its pictures fill the ground.
    pub tiling: Tiling,
    /// The copies that bombing blends, from 2 to 8.
    pub samples: u32,
    /// Whether bombing turns its copies too. Ripples and strata should not be turned.
    pub turn: bool,
    /// How its heights are shown.
    pub relief: Relief,
    /// No step of its relief is shorter than its depth over this, from 2 to 128.
    pub steps: u32,
    /// Whether it is laid on from the sides too, so that steep ground does not stretch it.
    pub cliff: bool,
    /// Whether open snow lies on this layer alone, and looks like it.
    pub soft: bool,
    /// How tall the scene's grass grows on it, from 0 to 1; absent, 1 on the lowest layer and 0 on the rest.
    pub grass: Option<f32>,
    /// How far its brightness varies over tens of metres, from 0 to 1.
    pub mottle: f32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for LayerSettings {
    fn default() -> Self {
        let (order, rule, surface, texture, normal_map, height_map, roughness_map) = Default::default();
        let (pattern, color, accent, depth, tiling, relief, cliff, soft) = Default::default();
        Self {
            order,
            rule,
            surface,
            texture,
            normal_map,
            height_map,
            roughness_map,
            pattern,
            color,
            accent,
            roughness: 0.9,
            repeat: 3.0,
            depth,
            tiling,
            samples: 3,
            turn: true,
            grass: None,
            relief,
            steps: 32,
            cliff,
            soft,
            mottle: 0.3,
            _more: (),
        }
    }
}

/// A layer with its pictures. Those of one terrain are all square, and of one size.
#[derive(Debug)]
#[non_exhaustive]
pub struct Layer {
    /// The name of its table.
    pub name: String,
    /// Its settings as they were given, but that its surface has a name.
    pub settings: LayerSettings,
    /// sRGB colour, and roughness.
    pub colors: Image,
    /// The normal's x and y, the height, and the cone.
    pub details: Image,
    /// The metres that its pictures span.
    pub span: f32,
    /// The metres from the least height to the greatest.
    pub depth: f32,
}

/// A layer's files.
struct Sources {
    texture: Option<Image>,
    normals: Option<Image>,
    heights: Option<Field>,
    roughness: Option<Image>,
}

impl LayerSettings {
    pub(super) fn validate(&self) -> Result<(), SettingError> {
        self.rule.validate().map_err(|error| error.under(&["rule"]))?;
        self.surface.validate()?;
        if self.pattern.is_some() && self.texture.is_some() {
            return Err(SettingError::new("pattern", "cannot be given with `texture`"));
        }
        if self.relief != Relief::Flat && self.texture.is_some() && self.height_map.is_none() {
            return Err(SettingError::new("relief", "needs a `height_map`"));
        }
        self.color.iter().try_for_each(|own| own.validate("color"))?;
        self.accent.iter().try_for_each(|own| own.validate("accent"))?;
        setting::within("roughness", self.roughness, 0.0..=1.0)?;
        setting::within("repeat", self.repeat, 0.01..=1e5)?;
        setting::each_within("depth", self.depth, 0.0..=self.repeat)?;
        setting::within("samples", self.samples, 2..=8)?;
        setting::within("steps", self.steps, 2..=128)?;
        setting::each_within("grass", self.grass, 0.0..=1.0)?;
        setting::within("mottle", self.mottle, 0.0..=1.0)
    }

    fn read(&self) -> Result<Sources, SettingError> {
        let image = |key: &str, path: &Option<PathBuf>| {
            let read = path.as_deref().map(Image::load).transpose();
            read.map_err(|cause| SettingError::new(key, format_args!("cannot be read: {cause}")))
        };
        Ok(Sources {
            texture: image("texture", &self.texture)?,
            normals: image("normal_map", &self.normal_map)?,
            heights: self.height_map.as_deref().map(|own| read_map("height_map", own)).transpose()?,
            roughness: image("roughness_map", &self.roughness_map)?,
        })
    }

    /// How many times its source's side goes into that of its pictures.
    fn repeats(&self) -> u32 {
        if self.tiling == Tiling::Wang { 2 } else { 1 }
    }
}

impl Layer {
    /// From the lowest on.
    pub(super) fn all(given: &BTreeMap<String, LayerSettings>) -> Result<Vec<Self>, SettingError> {
        let steep = Rule { slopes: Some([30.0, 90.0]), ..Rule::default() };
        let rock = LayerSettings { rule: steep, cliff: true, turn: false, repeat: 12.0, ..LayerSettings::default() };
        let plain = BTreeMap::from([("turf".into(), LayerSettings::default()), ("rock".into(), rock)]);
        let mut all = Vec::from_iter(if given.is_empty() { &plain } else { given });
        all.sort_by_key(|own| (own.1.order, own.1.rule != Rule::default()));
        let read = all.par_iter().map(|(name, own)| own.read().map_err(|error| error.under(&["layers", name])));
        let sources = read.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, _>>()?;
        let sides = all.iter().zip(&sources).map(|(own, Sources { texture, normals, heights, roughness })| {
            let images = [texture, normals, roughness].into_iter().flatten().map(|own| own.size.max_element());
            images
                .chain(heights.iter().map(|own| own.shape[0].max(own.shape[1]) as u32))
                .max()
                .map_or(PATTERN_SIDE, |side| side * own.1.repeats())
        });
        let side = sides.max().unwrap_or(PATTERN_SIDE).next_power_of_two().clamp(16, LONGEST_SIDE);
        Ok(all.into_par_iter().zip(sources).map(|((name, own), sources)| Self::new(name, own, sources, side)).collect())
    }

    fn new(name: &str, settings: &LayerSettings, sources: Sources, side: u32) -> Self {
        let size = UVec2::splat(side / settings.repeats());
        let pattern =
            settings.pattern.or_else(|| name.parse().ok()).filter(|_| sources.texture.is_none()).unwrap_or_default();
        let swatch = pattern.swatch(size.x.min(PATTERN_SIDE), settings.color, settings.accent);
        let [texture, normals, roughness] =
            [sources.texture, sources.normals, sources.roughness].map(|own| own.map(|own| own.resized(size)));
        let value = |image: &Image, at: UVec2| Vec4::from(image.pixel(at.x, at.y).map(f32::from)) / 255.0;
        let tint = settings.color.map_or(Vec3::ONE, |own| own.0);
        let texel = |at: UVec2| swatch.sample((at.as_vec2() + 0.5) / size.as_vec2());
        let color = |at| {
            texture.as_ref().map_or_else(|| texel(at).color, |own| value(own, at).truncate().map(srgb_to_linear) * tint)
        };
        let colors = Image::from_fn(size, |at| {
            let own = roughness.as_ref().map_or_else(|| texel(at).roughness, |own| value(own, at).y);
            color(at).map(linear_to_srgb).extend(own * settings.roughness)
        });

        // With no heights of its own, its light parts lie on top when layers or copies meet.
        let height = |index: u32| {
            let at = UVec2::new(index % size.x, index / size.x);
            match (&sources.heights, &texture) {
                (Some(own), _) => own.sample((at.as_vec2() / (size - 1).as_vec2()).into(), 0),
                (None, Some(_)) => luminance(color(at)).sqrt(),
                (None, None) => texel(at).height,
            }
        };
        let heights: Vec<_> = (0..size.element_product()).into_par_iter().map(height).collect();
        let (least, most) = heights.iter().fold((f32::MAX, f32::MIN), |all, &own| (all.0.min(own), all.1.max(own)));
        let depth = match (&sources.heights, &texture) {
            (Some(_), _) => settings.depth.unwrap_or(0.03 * settings.repeat),
            (None, Some(_)) => 0.0,
            (None, None) => settings.depth.unwrap_or((most - least) * settings.repeat),
        };
        let height =
            |at: UVec2| (heights[(at % size).dot(UVec2::new(1, size.x)) as usize] - least) / (most - least).max(1e-12);
        let details = Image::from_fn(size, |at| {
            let rise = Vec2::from(UVec2::AXES.map(|axis| height(at + axis) - height(at + size - axis)));
            let slope = rise * (depth / settings.repeat * size.x as f32 / 2.0);
            let own = normals.as_ref().map_or_else(
                || Vec3::new(-slope.x, slope.y, 1.0).normalize() * 0.5 + 0.5,
                |own| value(own, at).truncate(),
            );
            Vec4::new(own.x, own.y, height(at), 0.0)
        });
        let [colors, mut details] =
            if settings.tiling == Tiling::Wang { wang::tiles([&colors, &details]) } else { [colors, details] };
        if settings.relief == Relief::Cones {
            cones::add_cones(&mut details, if settings.tiling == Tiling::Wang { wang::TILES } else { 1 });
        }
        let mut settings = settings.clone();
        if settings.surface.name.is_empty() {
            settings.surface.name = name.into();
        }
        Self { name: name.into(), span: settings.repeat * settings.repeats() as f32, depth, settings, colors, details }
    }
}
