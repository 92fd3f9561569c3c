//! A coarse picture of the least depth that can be seen, and ever coarser ones. `groups/cull.wesl` tests boxes in the same way.

use diptych_assets::Bounds;
use glam::{Mat4, UVec2, Vec2, Vec4};

pub const MOST_PYRAMID_LEVELS: usize = 16;

/// Depth is greater toward the viewer.
#[derive(Default)]
pub struct Pyramid {
    /// To texels of the first level, and depth.
    pub from_world: Mat4,
    /// The texels by which a box is widened.
    pub margin: f32,
    /// Each one's size, and where it starts in `depths`.
    pub levels: Vec<(UVec2, u32)>,
    pub depths: Vec<f32>,
}

impl Pyramid {
    /// Gives the first level, for the caller to fill before it calls [`reduce`](Self::reduce).
    pub fn reset(&mut self, from_world: Mat4, size: UVec2, margin: f32, depth: f32) -> &mut [f32] {
        (self.from_world, self.margin) = (from_world, margin);
        self.levels.clear();
        self.levels.push((size, 0));
        self.depths.clear();
        self.depths.resize(size.element_product() as usize, depth);
        &mut self.depths
    }

    pub fn reduce(&mut self) {
        while let Some(&(size, start)) = self.levels.last().filter(|own| own.0.max_element() > 1) {
            let half = (size + 1) / 2;
            self.levels.push((half, self.depths.len() as u32));
            for y in 0..half.y {
                let rows = [2 * y, (2 * y + 1).min(size.y - 1)].map(|own| start + own * size.x);
                for x in 0..half.x {
                    let [left, right] = [2 * x, (2 * x + 1).min(size.x - 1)];
                    let [upper, lower] =
                        rows.map(|row| self.depths[(row + left) as usize].min(self.depths[(row + right) as usize]));
                    self.depths.push(upper.min(lower));
                }
            }
        }
    }

    /// Whether all of a box lies behind what is there.
    #[inline]
    pub fn hides(&self, bounds: &Bounds) -> bool {
        let xs = Vec4::new(bounds.min.x, bounds.max.x, bounds.min.x, bounds.max.x);
        let ys = Vec4::new(bounds.min.y, bounds.min.y, bounds.max.y, bounds.max.y);
        let Mat4 { x_axis, y_axis, z_axis, w_axis } = self.from_world;
        let (back, front) = (z_axis * bounds.min.z + w_axis, z_axis * bounds.max.z + w_axis);
        let corners = |row: usize| {
            let own = xs * x_axis[row] + ys * y_axis[row];
            [own + back[row], own + front[row]]
        };
        let ws = corners(3);
        if ws[0].min(ws[1]).min_element() <= 1e-6 {
            return false;
        }
        let scales = [ws[0].recip(), ws[1].recip()];
        let span = |row: usize| {
            let [back, front] = corners(row);
            let (back, front) = (back * scales[0], front * scales[1]);
            (back.min(front).min_element(), back.max(front).max_element())
        };
        let ((left, right), (top, bottom), (_, nearest)) = (span(0), span(1), span(2));
        let last = self.levels[0].0 - 1;
        let low = (Vec2::new(left, top) - self.margin).as_uvec2().min(last);
        let high = (Vec2::new(right, bottom) + self.margin).as_uvec2().min(last);
        // At most four texels each way.
        let level = u32::BITS - (high.saturating_sub(low).max_element() / 3).leading_zeros();
        let (size, start) = self.levels[level as usize];
        let (low, high, nearest) = (low >> level, high >> level, nearest + 1e-4 * nearest.abs() + 2e-7);
        (low.y..=high.y).all(|y| (low.x..=high.x).all(|x| nearest < self.depths[(start + y * size.x + x) as usize]))
    }
}
