//! Builds a cone-step map: for each texel, an upright cone that stands on it and holds no ground.

use rayon::prelude::*;

use super::WIDEST_CONE;
use crate::Image;

/// The greatest of a square picture that repeats, within `reach` more texels. It must already be that of at least half as many.
fn dilated(values: &[u8], side: usize, reach: usize) -> Vec<u8> {
    let pass = |values: &[u8], step: [usize; 2]| {
        let at = |x: usize, y: usize| values[(y & (side - 1)) * side + (x & (side - 1))];
        let most = |x, y| at(x, y).max(at(x + step[0], y + step[1])).max(at(x + side - step[0], y + side - step[1]));
        (0..side * side).into_par_iter().with_min_len(4096).map(|own| most(own % side, own / side)).collect::<Vec<_>>()
    };
    pass(&pass(values, [reach, 0]), [0, reach])
}

/// Writes alpha from the heights in blue. The side is a power of two. In an atlas of `tiles` a side, any may lie beside any other.
pub fn add_cones(image: &mut Image, tiles: u32) {
    let (side, tile) = (image.size.x as usize, (image.size.x / tiles) as usize);
    let mut own: Vec<_> = image.pixels.iter().map(|own| own[2]).collect();
    let (mut any, mut cones) = (vec![0; tile * tile], vec![WIDEST_CONE; side * side]);
    let in_tile = |index: usize| index / side % tile * tile + index % tile;
    own.iter().enumerate().for_each(|(index, &own)| any[in_tile(index)] = own.max(any[in_tile(index)]));

    // Whatever is in one ring is no nearer than the ring before.
    let mut inner = 0;
    while (inner as f32) < WIDEST_CONE * side as f32 {
        let step = (inner / 4).max(1);
        (own, any) = (dilated(&own, side, step), dilated(&any, tile, step));
        cones.par_iter_mut().zip(&image.pixels).enumerate().with_min_len(4096).for_each(|(index, (cone, pixel))| {
            let is_inside =
                [index % tile, index / side % tile].iter().all(|&own| own.min(tile - 1 - own) >= inner + step);
            let rise = if is_inside { own[index] } else { any[in_tile(index)] }.saturating_sub(pixel[2]);
            *cone = cone.min((inner + 1) as f32 / side as f32 * 255.0 / f32::from(rise));
        });
        inner += step;
    }
    image.pixels.iter_mut().zip(cones).for_each(|(pixel, cone)| pixel[3] = (255.0 * (cone / WIDEST_CONE).sqrt()) as u8);
}
