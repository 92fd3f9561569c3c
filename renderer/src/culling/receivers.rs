//! Where, as the sun sees it, anything in sight can lie.
//!
//! All the way from the eye to the screen's depth counts, and not only its end, since smoke and glass take shadows too.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec3A, Vec3Swizzles};

use super::Pyramid;
use crate::shadow::ShadowFit;
use crate::view::View;

/// Along a side of the mask.
const CELLS: u32 = 64;
/// The screen is taken in at most so many pieces along a side.
const PIECES: u32 = 20;
/// How far from a receiver its filter and its bias reach, in texels of the map.
const FILTER_REACH: f32 = 8.0;

impl Pyramid {
    /// Becomes the depth of the last receiver along each of the sun's rays.
    pub fn mask_receivers(&mut self, screen: &Pyramid, view: &View, fit: &ShadowFit) {
        let to_mask = Mat4::from_translation(Vec3::Z)
            * Mat4::from_scale(Vec3::new(CELLS as f32, CELLS as f32, -1.0))
            * fit.world_to_map();
        let texel = FILTER_REACH / fit.size as f32;
        let reach = Vec3A::new(texel * CELLS as f32, texel * CELLS as f32, texel * fit.side / fit.depth);
        let depths = self.reset(to_mask, UVec2::splat(CELLS), 0.0, f32::MAX);
        let level = screen.levels.iter().position(|own| own.0.max_element() <= PIECES).unwrap_or(0);
        // The screen's margin is one pixel.
        let ((size, start), texels) = (screen.levels[level], view.size * screen.margin);
        let (is_flat, cell) = (view.perspective == 0.0, fit.side / CELLS as f32);
        for piece in (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y))) {
            let [low, high] =
                [piece, piece + 1].map(|own| ((own << level as u32).as_vec2() / texels).min(Vec2::ONE) * 2.0 - 1.0);
            let rays = [low, Vec2::new(low.x, high.y), Vec2::new(high.x, low.y), high].map(|at| {
                let aside = view.right * at.x - view.up * at.y;
                let (from, way) =
                    if is_flat { (view.eye + aside, view.forward) } else { (view.eye, view.forward + aside) };
                (to_mask.transform_point3a(from.into()), to_mask.transform_vector3a(way.into()))
            });
            let spread = |pick: fn(Vec3A, Vec3A) -> Vec3A, of: &dyn Fn(&(Vec3A, Vec3A)) -> Vec3A| {
                rays.iter().map(of).reduce(pick).unwrap_or_default()
            };
            let [from_low, from_high] =
                [spread(Vec3A::min, &|own| own.0) - reach, spread(Vec3A::max, &|own| own.0) + reach];
            let [way_low, way_high] = [spread(Vec3A::min, &|own| own.1), spread(Vec3A::max, &|own| own.1)];
            let end = view.distance_at(screen.depths[(start + piece.y * size.x + piece.x) as usize]).min(1e7);
            let mut near = 0.0;
            while near < end {
                let far = (near + (2.0 * cell).max(0.15 * near)).min(end);
                let low = from_low + (way_low * near).min(way_low * far);
                let high = from_high + (way_high * near).max(way_high * far);
                let (is_before, is_past) = (high.xy().cmplt(Vec2::ZERO), low.xy().cmpge(Vec2::splat(CELLS as f32)));
                if (is_before & way_high.xy().cmple(Vec2::ZERO) | is_past & way_low.xy().cmpge(Vec2::ZERO)).any() {
                    break;
                }
                if !(is_before | is_past).any() {
                    let [first, last] = [low, high].map(|own| own.xy().as_uvec2().min(UVec2::splat(CELLS - 1)));
                    for row in (first.y..=last.y).map(|y| (y * CELLS) as usize) {
                        depths[row + first.x as usize..=row + last.x as usize]
                            .iter_mut()
                            .for_each(|own| *own = own.min(low.z));
                    }
                }
                near = far;
            }
        }
        self.reduce();
    }
}
