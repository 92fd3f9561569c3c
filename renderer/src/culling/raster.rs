//! Draws walls into a pyramid on the CPU.
//!
//! Coverage is kept for each pixel of the real picture, as bits, and depth for each tile. So walls that meet leave no crack,
//! and a gap that shows one pixel keeps what lies behind it.

use glam::{DMat3, DVec3, Mat4, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};
use rayon::prelude::*;

use super::{Pyramid, Wall};

/// The pixels along a side of a tile.
const TILE: u32 = 8;
/// With fewer walls, waking threads takes longer than they save.
const FEW: usize = 16;

/// A wall in pixels.
struct Outline {
    /// For each edge and the near plane: x = slope × y + offset, and 1 if the inside lies to the right of that.
    edges: [(f32, f32, bool); 5],
    /// The depth at x, y and 1.
    plane: Vec3,
    /// Of its corners.
    least_depth: f32,
    rows: [f32; 2],
}

#[derive(Clone, Copy, Default)]
struct Tile {
    /// The pixels that walls nearer than the pyramid's depth have covered so far, and the least depth of those.
    covered: u64,
    depth: f32,
}

#[derive(Default)]
pub struct Raster {
    outlines: Vec<Outline>,
    tiles: Vec<Tile>,
}

impl Outline {
    /// Edges are found before the division by w, so nothing needs clipping, and an edge that two walls share is the same line.
    fn of(wall: &Wall, to_pixels: &Mat4) -> Option<Self> {
        let clip = wall.0.map(|own| *to_pixels * own.extend(1.0));
        let flat = clip.map(|own| own.xyw().as_dvec3());
        let [first, second, third] = if flat[1] == flat[2] || flat[0] == flat[1] { [0, 2, 3] } else { [0, 1, 2] };
        let matrix = DMat3::from_cols(flat[first], flat[second], flat[third]);
        // Rows run down, so a front face has turned over.
        (matrix.determinant() < 0.0).then_some(())?;
        let plane =
            matrix.inverse().transpose() * DVec3::from([first, second, third].map(|own| f64::from(clip[own].z)));
        let line = |own: DVec3| {
            let own = if own == DVec3::ZERO { DVec3::Z } else { own };
            let across = if own.x == 0.0 { 1e-9 * if own.y == 0.0 { own.z } else { own.y } } else { own.x };
            ((-own.y / across) as f32, (-own.z / across) as f32, across > 0.0)
        };
        let [a, b, c, d] = [0, 1, 2, 3].map(|own| line(flat[(own + 1) % 4].cross(flat[own])));
        let (ws, ys, zs) =
            (Vec4::from(clip.map(|own| own.w)), Vec4::from(clip.map(|own| own.y)), Vec4::from(clip.map(|own| own.z)));
        let (rows, least_depth) = match ws.min_element() > 0.0 {
            true => ([(ys / ws).min_element(), (ys / ws).max_element()], (zs / ws).min_element()),
            false => ([f32::MIN, f32::MAX], f32::MIN),
        };
        let own = Self { edges: [a, b, c, d, line(DVec3::Z - plane)], plane: plane.as_vec3(), least_depth, rows };
        (own.plane.is_finite() && own.edges.iter().all(|own| own.0.is_finite() && own.1.is_finite())).then_some(own)
    }

    fn draw(&self, top: f32, tiles: &mut [Tile], depths: &mut [f32]) {
        let width = (tiles.len() as u32 * TILE) as f32;
        let spans = [0.5, 4.5].map(|own| {
            let (ys, mut left, mut right) =
                (Vec4::new(0.0, 1.0, 2.0, 3.0) + (top + own), Vec4::ZERO, Vec4::splat(width));
            for (slope, offset, is_left) in self.edges {
                let xs = ys * slope + offset;
                if is_left { left = left.max(xs) } else { right = right.min(xs) }
            }
            // The first pixel whose middle is inside, and the one after the last.
            [(width + 0.5 - left).max(Vec4::ZERO).as_ivec4().map(|own| width as i32 - own), (right + 0.5).as_ivec4()]
        });
        let [firsts, ends] = [0, 1].map(|end| bytemuck::cast::<_, [i32; 8]>([spans[0][end], spans[1][end]]));
        let (mut any, mut all) = ([i32::MAX, 0], [0, i32::MAX]);
        for (first, end) in firsts.into_iter().zip(ends) {
            any = if first < end { [any[0].min(first), any[1].max(end)] } else { any };
            all = [all[0].max(first), all[1].min(end)];
        }
        let side = TILE as i32;
        let corner =
            self.plane.truncate().min(Vec2::ZERO).element_sum() * TILE as f32 + self.plane.y * top + self.plane.z;
        for column in any[0] / side..(any[1] + side - 1) / side {
            let (left, tile, known) = (column * side, &mut tiles[column as usize], &mut depths[column as usize]);
            let depth = (corner + self.plane.x * left as f32).max(self.least_depth);
            if depth <= *known {
                continue;
            }
            if all[0] <= left && left + side <= all[1] {
                (*known, tile.covered) = (depth, if tile.depth > depth { tile.covered } else { 0 });
                continue;
            }
            let below = |x: i32| (1u64 << x.saturating_sub(left).clamp(0, side)) - 1;
            let covered = (0..8).fold(0, |bits, row| bits << 8 | below(ends[row]) & !below(firsts[row]));
            if covered & !tile.covered != 0 {
                tile.depth = if tile.covered == 0 { depth } else { tile.depth.min(depth) };
                tile.covered |= covered;
                if tile.covered == u64::MAX {
                    (*known, tile.covered) = (tile.depth, 0);
                }
            }
        }
    }
}

impl Raster {
    /// Walls should come nearest first. Only their fronts are drawn.
    pub fn draw(&mut self, walls: impl Iterator<Item = Wall>, world_to_clip: Mat4, size: UVec2, pyramid: &mut Pyramid) {
        let half = size.as_vec2() / 2.0;
        let to_pixels = Mat4::from_translation(half.extend(0.0))
            * Mat4::from_scale(Vec3::new(half.x, -half.y, 1.0))
            * world_to_clip;
        self.outlines.clear();
        self.outlines.extend(walls.filter_map(|own| Outline::of(&own, &to_pixels)));

        let (count, pixel) = ((size + TILE - 1) / TILE, 1.0 / TILE as f32);
        let depths = pyramid.reset(Mat4::from_scale(Vec3::new(pixel, pixel, 1.0)) * to_pixels, count, pixel, 0.0);
        self.tiles.clear();
        self.tiles.resize(depths.len(), Tile::default());
        let rows = self.tiles.par_chunks_mut(count.x as usize).zip(depths.par_chunks_mut(count.x as usize)).enumerate();
        rows.with_min_len(if self.outlines.len() < FEW { usize::MAX } else { 4 }).for_each(|(row, (tiles, depths))| {
            let top = (row as u32 * TILE) as f32;
            let crosses = |own: &&Outline| own.rows[0] < top + TILE as f32 && own.rows[1] > top;
            self.outlines.iter().filter(crosses).for_each(|own| own.draw(top, tiles, depths));
        });
        pyramid.reduce();
    }
}

#[cfg(test)]
mod tests {
    use diptych_assets::Bounds;
    use diptych_assets::generate::hash;
    use glam::{IVec2, vec3};

    use super::*;
    use crate::Camera;
    use crate::view::View;

    const SIZE: UVec2 = UVec2::new(100, 60);

    fn view() -> View {
        View::of(
            &Camera { position: Vec3::ZERO, look_at: Vec3::NEG_Z, near: Some(0.1), ..Camera::default() },
            SIZE,
            [1.0; 2],
        )
    }

    fn drawn(walls: &[Wall]) -> Pyramid {
        let mut pyramid = Pyramid::default();
        Raster::default().draw(walls.iter().copied(), view().world_to_clip, SIZE, &mut pyramid);
        pyramid
    }

    fn upright(left: f32, right: f32) -> Wall {
        Wall([vec3(left, -9.0, -5.0), vec3(right, -9.0, -5.0), vec3(right, 9.0, -5.0), vec3(left, 9.0, -5.0)])
    }

    #[test]
    fn walls_that_meet_hide_and_a_gap_of_a_pixel_or_their_backs_do_not() {
        let [behind, before] = [-8.0, -4.0].map(|z| Bounds::centered(Vec3::Z * z, Vec3::ONE));
        let [shut, open] = [0.0, 0.08].map(|gap| [upright(-9.0, 0.13), upright(0.13 + gap, 9.0)]);
        assert!(drawn(&shut).hides(&behind) && !drawn(&shut).hides(&before));
        assert!(!drawn(&open).hides(&behind) && !drawn(&shut.map(|own| own.flipped())).hides(&behind));
    }

    #[test]
    fn no_tile_is_nearer_than_a_ray_through_any_of_its_pixels_finds() {
        let (view, mut filled) = (view(), 0);
        for seed in 0..200 {
            let point = |index: i32| {
                Vec3::from([0, 1, 2].map(|axis| hash(IVec2::new(index, axis), seed))) * 16.0 - vec3(8.0, 8.0, 12.0)
            };
            let walls: Vec<_> = (0..12).map(|own| Wall([0, 1, 2, 2].map(|corner| point(3 * own + corner)))).collect();
            let walls: Vec<_> = walls.into_iter().map(|own| if seed % 2 == 0 { own } else { own.flipped() }).collect();
            let pyramid = drawn(&walls);
            for (x, y) in (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| (x, y))) {
                let at = (Vec2::new(x as f32, y as f32) + 0.5) / SIZE.as_vec2() * 2.0 - 1.0;
                let ray = view.forward + view.right * at.x - view.up * at.y;
                let depth = |own: &Wall| {
                    let is_inside = (0..4).all(|corner| own.0[corner].cross(own.0[(corner + 1) % 4]).dot(ray) <= 1e-4);
                    let distance = own.facing().dot(own.0[0]) / own.facing().dot(ray);
                    if is_inside && distance > 0.0999 { 0.1 / distance } else { 0.0 }
                };
                let known = pyramid.depths[(y / TILE * pyramid.levels[0].0.x + x / TILE) as usize];
                assert!(known <= 1.0001 * walls.iter().map(depth).fold(0.0, f32::max), "seed {seed}, at {x}, {y}");
                filled += usize::from(known > 0.0);
            }
        }
        assert!(filled > 200 * 1500, "{filled}");
    }
}
