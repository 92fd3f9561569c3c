//! Where a smooth surface is cut into charts, draws the two sides of the cut to the same light.

use diptych_assets::HdrImage;
use foldhash::HashMap;
use glam::{Vec2, Vec3};

use super::taps;
use crate::soup::Soup;
use crate::unwrap::{Atlas, edges};

const ROUNDS: u32 = 24;
/// Points that are compared, for each texel along a seam.
const DENSITY: f32 = 2.0;

/// Each seam's ends in the map, on either side.
fn seams(atlas: &Atlas, soup: &Soup) -> Vec<[[Vec2; 2]; 2]> {
    let (mut known, mut seams) = (HashMap::default(), Vec::new());
    for &index in atlas.charts.iter().flat_map(|own| &own.faces) {
        for (ends, corners) in edges(&soup.faces[index]) {
            let (places, normals) =
                (corners.map(|own| atlas.corners[index][own]), corners.map(|own| soup.faces[index].normals[own]));
            let (other, its_normals): ([Vec2; 2], [Vec3; 2]) = *known.entry(ends).or_insert((places, normals));
            seams.extend(
                (other != places && (0..2).all(|end| normals[end].dot(its_normals[end]) > 0.97))
                    .then_some([places, other]),
            );
        }
    }
    seams
}

pub fn stitch(atlas: &Atlas, soup: &Soup, map: &mut HdrImage) {
    let points = seams(atlas, soup).into_iter().flat_map(|sides| {
        let count = (DENSITY * sides.map(|[a, b]| a.distance(b)).into_iter().fold(0.5, f32::max)).ceil();
        (0..=count as u32).map(move |own| sides.map(|[a, b]| taps(a.lerp(b, own as f32 / count), atlas.size)))
    });
    let points = Vec::from_iter(points);
    for sides in (0..ROUNDS).flat_map(|_| &points) {
        let [first, second] =
            sides.map(|own| own.iter().map(|&(index, share)| map.pixels[index] * share).sum::<Vec3>());
        // Half of the least change that would close the gap.
        let step = 0.5 * (second - first) / sides.as_flattened().iter().map(|own| own.1 * own.1).sum::<f32>();
        for (side, step) in sides.iter().zip([step, -step]) {
            side.iter()
                .for_each(|&(index, share)| map.pixels[index] = (map.pixels[index] + step * share).max(Vec3::ZERO));
        }
    }
}
