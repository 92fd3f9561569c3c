//! The surface's mesh: eight square bands under the eye, each with quads twice as large as the one within it, and cut into
//! tiles so that only what is in sight is drawn.
//!
//! A grid that was cast from the screen would slide over the waves as the camera turned. These vertices keep their places.

use diptych_assets::{Bounds, Scratch};
use diptych_sims::Ocean;
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::view::View;

const BANDS: i32 = 8;
/// Half of the first band's side, unless the eye is higher than that.
const FIRST_REACH: f32 = 8.0;
/// The distance by which the water has come to look opaque, as in `band.wesl`.
const OPAQUE: f32 = 240.0;

/// How a tile is shaded, from near to far.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Zone {
    /// It bends and mirrors the picture.
    Translucent,
    /// It is opaque, with the colour of its shallows, and is cut off where there is land.
    Masked,
    Opaque,
}

/// As the instance stream of `band.wesl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Tile {
    /// Its band's least corner, the side of a quad, and 1 if the band's edge is to reach the horizon.
    band: Vec4,
    /// Its first and its last vertex in the band.
    span: Vec4,
}

/// The quads along each side of the largest tile.
pub fn tile_quads(ocean: &Ocean) -> UVec2 {
    UVec2::splat(ocean.settings().grid / 4 + 1)
}

/// From high up, the innermost bands would be too fine to see, and so go to the outside.
fn first_reach(ocean: &Ocean, eye: Vec3) -> f32 {
    FIRST_REACH * (2.0 * (eye.y - ocean.settings().level).abs() / FIRST_REACH).max(1.0).log2().floor().exp2()
}

/// Whether parallel rays come down on it. Some may start under it, and are then taken to have come through it.
pub fn is_overview(ocean: &Ocean, view: &View) -> bool {
    view.perspective == 0.0 && view.forward.y < -0.05 && view.eye.y > ocean.settings().level
}

/// The box that its waves are drawn in.
pub(crate) fn reach(ocean: &Ocean, eye: Vec3) -> Bounds {
    let side = first_reach(ocean, eye) * (1 << BANDS) as f32;
    Bounds::centered(eye.with_y(ocean.settings().level), Vec3::new(side, 2.0 * ocean.reach(), side))
}

/// Those in sight, the nearest zone first.
pub fn tiles(ocean: &Ocean, view: &View) -> Scratch<(Zone, Tile)> {
    let (settings, sight, mut inner, mut tiles) = (ocean.settings(), view.sight(), None::<Vec2>, Scratch::default());
    let (quads, sight) = (settings.grid as f32, if is_overview(ocean, view) { sight.reaching_back() } else { sight });
    for band in 0..BANDS {
        // It moves two quads at a time, so its vertices keep their places in the world and its edge lies on the next band's.
        let half = first_reach(ocean, view.eye) * (1 << band) as f32;
        let (quad, is_last) = (2.0 * half / quads, band == BANDS - 1);
        let corner = (view.eye.xz() / (2.0 * quad)).round() * 2.0 * quad - half;
        let hole = inner.map_or(Vec2::splat(quads / 4.0), |own| ((own - corner) / quad).round());
        let lines = [Vec2::ZERO, hole, hole + quads / 4.0, hole + quads / 2.0, Vec2::splat(quads)];
        let is_hole = |&(x, z): &(usize, usize)| inner.is_some() && (1..3).contains(&x) && (1..3).contains(&z);
        for (x, z) in (0..16).map(|index| (index % 4, index / 4)).filter(|own| !is_hole(own)) {
            let [first, last] = [0, 1].map(|end| Vec2::new(lines[x + end].x, lines[z + end].y));
            let flat =
                Bounds::around([first - 1.0, last].map(|own| (corner + own * quad).extend(settings.level).xzy()));
            let bounds = flat.grown(ocean.reach() * settings.choppiness.max(1.0));
            let zone = match bounds.distance(view.eye) {
                ..OPAQUE => Zone::Translucent,
                _ if ocean.shores().iter().any(|own| own.overlap(&bounds).is_some()) => Zone::Masked,
                _ => Zone::Opaque,
            };
            if is_last || sight.sees(&bounds) {
                let tile = Tile { band: corner.extend(quad).extend(is_last.into()), span: (first, last).into() };
                let place = tiles.partition_point(|own: &(Zone, Tile)| own.0 <= zone);
                tiles.insert(place, (zone, tile));
            }
        }
        inner = Some(corner);
    }
    tiles
}
