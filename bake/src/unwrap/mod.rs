//! Lays a level's faces out in one light map. A chart's outline runs through the middles of texels, with one more around it.

mod charts;

use charts::Flat;
pub use charts::{closest, edges, texels_around};
use diptych_assets::SettingError;
use diptych_renderer::BakeSettings;
use glam::{UVec2, Vec2};
use rayon::prelude::*;

use crate::soup::Soup;

/// What a chart's rectangle has beyond the steps from its first texel to its last.
const RIM: u32 = 3;

pub struct Chart {
    pub corner: UVec2,
    pub size: UVec2,
    pub faces: Vec<usize>,
    /// About the metres from texel to texel.
    pub texel: f32,
}

pub struct Atlas {
    pub size: UVec2,
    pub charts: Vec<Chart>,
    /// For every face, in texels. Zero if it has no place.
    pub corners: Vec<[Vec2; 3]>,
    pub density: f32,
}

impl Flat {
    /// One that is very wide, such as the ground, has fewer, so that it leaves room for the rest.
    fn density(&self, density: f32, side: u32) -> f32 {
        (density * self.gain).min((side / 2 - RIM) as f32 / self.extent.max_element())
    }

    fn size(&self, density: f32, side: u32) -> UVec2 {
        (self.extent * self.density(density, side) - 0.25).ceil().as_uvec2().max(UVec2::ONE) + RIM
    }
}

/// The corner of each rectangle, in rows from the tallest down, and the size of it all.
fn shelve(sizes: &[UVec2], side: u32) -> Option<(Vec<UVec2>, UVec2)> {
    let area: f64 = sizes.iter().map(|own| f64::from(own.element_product())).sum();
    let widest = sizes.iter().map(|own| own.x).max().unwrap_or(1);
    let width = ((1.1 * area.sqrt()) as u32).max(widest).next_multiple_of(32).min(side);
    let mut order = Vec::from_iter(0..sizes.len());
    order.sort_by_key(|&own| std::cmp::Reverse((sizes[own].y, sizes[own].x)));
    // The free ends of rows: where each starts, and how tall it is.
    let (mut corners, mut shelves, mut height) = (vec![UVec2::ZERO; sizes.len()], Vec::<(UVec2, u32, u32)>::new(), 0);
    for index in order {
        let size = sizes[index];
        let found =
            shelves.iter().rposition(|&(at, end, tall)| at.x + size.x <= end && size.y <= tall).unwrap_or_else(|| {
                shelves.push((UVec2::new(0, height), width, size.y));
                height += size.y;
                shelves.len() - 1
            });
        let (at, end, tall) = shelves[found];
        corners[index] = at;
        // What is left above a short one becomes a row of its own.
        shelves[found] = (at + UVec2::X * size.x, end, if tall > size.y + RIM { size.y } else { tall });
        if at.x + size.x + RIM >= end {
            shelves.swap_remove(found);
        }
        shelves.extend((tall > size.y + RIM).then_some((at + UVec2::Y * size.y, end, tall - size.y)));
        (height <= side).then_some(())?;
    }
    Some((corners, UVec2::new(width, height.max(1))))
}

impl Atlas {
    pub fn new(
        soup: &Soup,
        &BakeSettings { density: wanted, size: side, .. }: &BakeSettings,
    ) -> Result<Self, SettingError> {
        let mapped = soup.parts.par_iter().filter(|own| own.density > 0.0);
        let flats: Vec<_> = mapped.flat_map_iter(|own| charts::grow(soup, own, wanted)).collect();
        let sizes = |density| Vec::from_iter(flats.iter().map(|own| own.size(density, side)));
        let densities = std::iter::successors(Some(wanted), |own| Some(own * 0.95)).take(400);
        let mut fitting = densities.filter(|&own| {
            sizes(own).iter().map(|own| u64::from(own.element_product())).sum::<u64>() <= u64::from(side).pow(2)
        });
        let (density, (places, size)) =
            fitting.find_map(|own| Some((own, shelve(&sizes(own), side)?))).ok_or_else(|| {
                let problem = format!(
                    "is {side}, too small for {} charts: raise it, or give detailed models `lighting.light_map = 0`",
                    flats.len()
                );
                SettingError::new("size", problem).under(&["bake"])
            })?;
        let mut corners = vec![[Vec2::ZERO; 3]; soup.faces.len()];
        // A face with no area is in no chart, but zero would say that its part has no place.
        soup.parts
            .iter()
            .filter(|own| own.density > 0.0)
            .for_each(|own| corners[own.faces.clone()].fill([Vec2::splat(0.5); 3]));
        let chart = |(flat, corner): (Flat, UVec2)| {
            let size = flat.size(density, side);
            let scale = (size - RIM).as_vec2() / flat.extent.max(Vec2::splat(1e-12));
            for (face, own) in &flat.faces {
                corners[*face] = own.map(|own| corner.as_vec2() + 1.5 + (own * scale * 8.0).round() / 8.0);
            }
            Chart {
                corner,
                size,
                texel: flat.density(density, side).recip(),
                faces: flat.faces.into_iter().map(|own| own.0).collect(),
            }
        };
        let charts = flats.into_iter().zip(places).map(chart).collect();
        Ok(Self { size, charts, corners, density })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rectangles_keep_apart_and_waste_little() {
        let side =
            |index: i32, axis| 4 + (60.0 * diptych_assets::generate::hash([index, axis].into(), 0).powi(6)) as u32;
        let sizes = Vec::from_iter((0..900).map(|own| UVec2::new(side(own, 0), side(own, 1))));
        let (corners, size) = shelve(&sizes, 1024).unwrap();
        let mut taken = std::collections::HashSet::new();
        for (corner, own) in corners.iter().zip(&sizes) {
            assert!((corner + own).cmple(size).all());
            assert!((0..own.element_product()).all(|at| taken.insert(corner + UVec2::new(at % own.x, at / own.x))));
        }
        assert!(taken.len() as f32 > 0.8 * size.element_product() as f32, "{} of {size}", taken.len());
    }
}
