//! What is found once from a terrain's heights: its normals, its hollows, its layers' shares and the boxes of its tiles.

use std::collections::BTreeMap;
use std::path::Path;

use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::settings::read_map;
use super::{Layer, LayerSettings, MAX_LAYERS, cells_between};
use crate::{Bounds, HeightField, Image, SettingError, setting};

/// The cells along a side of a tile, at any level.
pub const TILE: u32 = 16;
/// A painted map that is finer than the heights is kept up to this size.
const MOST_PAINTED: u32 = 4096;

/// All of a terrain that never changes.
#[non_exhaustive]
pub struct Land {
    /// Its heights, with no holes of their own.
    pub heights: HeightField,
    /// The box around it, in metres.
    pub bounds: Bounds,
    /// Its layers, from the lowest to the topmost.
    pub layers: Vec<Layer>,
    /// Pictures of one size, whose first and last pixels lie on its corners. The first has the normal's x and z and the share of
    /// the sky in sight; each of the rest has the shares of four layers.
    pub cover: Vec<Image>,
    /// For each level, the least and the greatest height of each tile.
    ranges: Vec<(UVec2, Vec<Vec2>)>,
}

impl std::fmt::Debug for Land {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Land({} points, {} layers)", self.heights.points(), self.layers.len())
    }
}

/// Those of a field itself, and of a picture.
pub(super) fn holes(heights: &HeightField, map: Option<&Path>) -> Result<Vec<u8>, SettingError> {
    let (map, cells) = (map.map(|own| read_map("holes", own)).transpose()?, heights.points() - 1);
    if map.is_none() && heights.values().iter().all(|own| own.is_finite()) {
        return Ok(Vec::new());
    }
    let is_painted = |cell: UVec2| {
        map.as_ref().is_some_and(|own| own.sample(((cell.as_vec2() + 0.5) / cells.as_vec2()).into(), 0) > 0.5)
    };
    Ok(cells_between(UVec2::ZERO, cells)
        .map(|own| 255 * u8::from(is_painted(own) || heights.triangles(own).is_none()))
        .collect())
}

/// Gives a hole the last height before it, so that coarse levels have one to stand on.
fn filled(heights: HeightField) -> Result<HeightField, SettingError> {
    let (values, points, [corner, spacing]) = (heights.values(), heights.points(), heights.lattice());
    let mut last =
        *values.iter().find(|own| own.is_finite()).ok_or_else(|| SettingError::new("map", "is all holes"))?;
    if values.iter().all(|own| own.is_finite()) {
        return Ok(heights);
    }
    let carried = |&own: &f32| {
        last = if own.is_finite() { own } else { last };
        last
    };
    let whole: Vec<_> = values.iter().map(carried).collect();
    let height =
        |at: Vec2| Some(whole[((at - corner) / spacing).round().as_uvec2().dot(UVec2::new(1, points.x)) as usize]);
    Ok(HeightField::from_fn(corner, spacing * (points - 1).as_vec2(), points, height))
}

impl Land {
    pub(super) fn new(heights: HeightField, layers: &BTreeMap<String, LayerSettings>) -> Result<Self, SettingError> {
        let heights = filled(heights)?;
        let (ranges, [corner, spacing]) = (ranges(&heights), heights.lattice());
        let (range, far) = (ranges[ranges.len() - 1].1[0], corner + spacing * (heights.points() - 1).as_vec2());
        let bounds = Bounds { min: Vec3::new(corner.x, range.x, corner.y), max: Vec3::new(far.x, range.y, far.y) };
        setting::point("position", bounds.min).and(setting::point("position", bounds.max))?;
        let mut land = Self { heights, bounds, layers: Layer::all(layers)?, cover: Vec::new(), ranges };
        land.cover = land.paint()?;
        Ok(land)
    }

    /// The coarsest level of detail, which has one tile.
    pub fn top_level(&self) -> u32 {
        self.ranges.len() as u32 - 1
    }

    /// The least and the greatest height in metres in a tile, whose cells are 2 to the power of `level` of the finest;
    /// `None` outside.
    pub fn range(&self, level: u32, tile: UVec2) -> Option<Vec2> {
        let (tiles, all) = self.ranges.get(level as usize).filter(|own| tile.cmplt(own.0).all())?;
        Some(all[(tile.y * tiles.x + tile.x) as usize])
    }

    /// How much of a place each layer has, from 0 to 1.
    pub fn shares(&self, place: Vec2) -> [f32; MAX_LAYERS] {
        let last = self.cover[0].size - 1;
        let at =
            ((place - self.bounds.min.xz()) / self.bounds.size().xz()).clamp(Vec2::ZERO, Vec2::ONE) * last.as_vec2();
        let first = at.as_uvec2().min(last - 1);
        let t = at - first.as_vec2();
        std::array::from_fn(|layer| {
            let Some(image) = self.cover.get(1 + layer / 4) else { return 0.0 };
            let value = |x, y| f32::from(image.pixel(first.x + x, first.y + y)[layer % 4]) / 255.0;
            let row = |y| value(0, y) * (1.0 - t.x) + value(1, y) * t.x;
            row(0) * (1.0 - t.y) + row(1) * t.y
        })
    }

    /// How tall grass grows at a place, from 0 to 1.
    pub fn lushness(&self, place: Vec2) -> f32 {
        let each = self.layers.iter().zip(self.shares(place)).enumerate();
        each.map(|(index, (layer, share))| share * layer.settings.grass.unwrap_or(f32::from(index == 0))).sum()
    }

    fn paint(&self) -> Result<Vec<Image>, SettingError> {
        let masks = self
            .layers
            .iter()
            .map(|own| own.settings.rule.over(self.bounds).map_err(|error| error.under(&["layers", &own.name])));
        let (masks, points) = (masks.collect::<Result<Vec<_>, _>>()?, self.heights.points());
        let painted =
            masks.iter().flat_map(|own| &own.map).map(|own| UVec2::new(own.shape[1] as u32, own.shape[0] as u32));
        let size = painted.fold(points, |size, own| size.max(own.min(UVec2::splat(MOST_PAINTED))));
        let (values, [_, spacing]) = (self.heights.values(), self.heights.lattice());
        let height = |at: IVec2| {
            values[at.clamp(IVec2::ZERO, points.as_ivec2() - 1).dot(IVec2::new(1, points.x as i32)) as usize]
        };
        let texel = |index: u32| {
            let across = UVec2::new(index % size.x, index / size.x).as_vec2() / (size - 1).as_vec2();
            let at = (across * (points - 1).as_vec2()).round().as_ivec2();
            let run = ((at + 1).min(points.as_ivec2() - 1) - (at - 1).max(IVec2::ZERO)).as_vec2() * spacing;
            let slope = Vec2::from(IVec2::AXES.map(|axis| height(at + axis) - height(at - axis))) / run;
            let normal = Vec3::new(-slope.x, 1.0, -slope.y).normalize();
            // How far the land on two opposite sides rises above the plane that it lies in.
            let hollow = |step: IVec2| {
                (height(at + step) + height(at - step) - 2.0 * height(at)) / (step.as_vec2() * spacing).length()
            };
            let hollows =
                [[3, 0], [0, 3], [8, 8], [8, -8], [40, 0], [0, 40]].map(|own| hollow(own.into()).clamp(0.0, 1.0));
            let open = 1.0 - 0.2 * hollows.iter().sum::<f32>().min(3.0);

            let place = self.bounds.min.xz() + across * self.bounds.size().xz();
            let position = Vec3::new(
                place.x,
                if size == points { height(at) } else { self.heights.height(place).unwrap_or(height(at)) },
                place.y,
            );
            let (mut shares, mut left, degrees) = ([0; MAX_LAYERS], 255u8, normal.y.acos().to_degrees());
            for (index, mask) in masks.iter().enumerate().rev() {
                shares[index] = if index == 0 || left == 0 {
                    left
                } else {
                    (f32::from(left) * mask.share(position, degrees) + 0.5) as u8
                };
                left -= shares[index];
            }
            let shares = shares.as_chunks::<4>().0;
            [
                [0.5 + 0.5 * normal.x, 0.5 + 0.5 * normal.z, open, 0.0].map(|own| (255.0 * own + 0.5) as u8),
                shares[0],
                shares[1],
            ]
        };
        let texels: Vec<_> = (0..size.element_product()).into_par_iter().with_min_len(4096).map(texel).collect();
        Ok((0..=self.layers.len().div_ceil(4))
            .map(|index| Image { size, pixels: texels.iter().map(|own| own[index]).collect() })
            .collect())
    }
}

fn ranges(heights: &HeightField) -> Vec<(UVec2, Vec<Vec2>)> {
    let join = |all: Vec2, own: Vec2| Vec2::new(all.x.min(own.x), all.y.max(own.y));
    let gather = |tiles: UVec2, step: u32, reach: u32, size: UVec2, value: &(dyn Fn(usize) -> Vec2 + Sync)| {
        let range = |index: u32| {
            let first = UVec2::new(index % tiles.x, index / tiles.x) * step;
            let all =
                cells_between(first, (first + reach).min(size)).map(|own| value((own.y * size.x + own.x) as usize));
            all.fold(Vec2::new(f32::MAX, f32::MIN), join)
        };
        (tiles, (0..tiles.element_product()).into_par_iter().map(range).collect::<Vec<_>>())
    };
    let points = heights.points();
    let finest = gather((points + TILE - 2) / TILE, TILE, TILE + 1, points, &|own| Vec2::splat(heights.values()[own]));
    let coarser = |(tiles, all): &(UVec2, Vec<Vec2>)| {
        (*tiles != UVec2::ONE).then(|| gather((tiles + 1) / 2, 2, 2, *tiles, &|own| all[own]))
    };
    std::iter::successors(Some(finest), coarser).collect()
}
