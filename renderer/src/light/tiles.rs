//! The index map: which four lights each square of the ground takes. That depends on the lights alone, and never on the view.

use diptych_assets::{Bounds, Light, LightKind, luminance};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::range;
use crate::Camera;

/// Along a side of the map.
pub const TILES: i32 = 128;
/// A tile's side in metres.
pub const TILE: f32 = 2.0;
/// The lights that a tile holds.
pub const SLOTS: usize = 4;
/// How far the map's middle lies ahead of the camera, in metres.
const AHEAD: f32 = 96.0;

/// The tiles around a camera. A tile lies at its own number modulo the map's side, so shaders need no origin.
#[derive(Default)]
pub(crate) struct Tiles {
    /// Those of each tile's lights, in falling order.
    claims: Vec<[f32; SLOTS]>,
    /// The lights that reach each tile.
    pub counts: Vec<u16>,
}

/// The box around all that a light reaches.
pub(crate) fn reach(light: &Light, range: f32) -> Bounds {
    let (whole, way) = (Bounds::centered(light.position, Vec3::splat(2.0 * range)), light.direction.normalize());
    if light.kind != LightKind::Spot {
        return whole;
    }
    let farthest = |cosine: f32| (cosine.clamp(-1.0, 1.0).acos() - light.cone[1].to_radians()).max(0.0).cos().max(0.0);
    Bounds { min: light.position - (-way).map(farthest) * range, max: light.position + way.map(farthest) * range }
}

impl Tiles {
    /// An orthographic camera may stand any way back from what it shows.
    pub fn first_for(camera: &Camera) -> IVec2 {
        let ahead = camera.position + (camera.look_at - camera.position).normalize_or_zero() * AHEAD;
        (if camera.height.is_some() { camera.look_at } else { ahead }.xz() / TILE).floor().as_ivec2() - TILES / 2
    }

    /// Gives each texel the indices of its tile's strongest lights, and -1 for a slot that is free.
    pub fn fill(&mut self, first: IVec2, lights: &[Light], pre_exposure: f32, has_prepass: bool, texels: &mut [Vec4]) {
        texels.fill(Vec4::NEG_ONE);
        self.claims.clear();
        self.claims.resize(texels.len(), [f32::MIN; SLOTS]);
        self.counts.clear();
        self.counts.resize(texels.len(), 0);
        for (index, light) in lights.iter().enumerate().filter(|own| own.1.intensity > 0.0) {
            let Some(range) = range(light, pre_exposure) else { continue };
            let (bounds, strength) = (reach(light, range), luminance(light.color.0) * light.intensity);
            let low = (bounds.min.xz() / TILE).floor().as_ivec2().max(first);
            let high = (bounds.max.xz() / TILE).floor().as_ivec2().min(first + (TILES - 1));
            let is_spare = has_prepass && light.treats_all_as_standard;
            for tile in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y))) {
                let apart = ((tile.as_vec2() + 0.5) * TILE - light.position.xz()).abs();
                let gap = (apart - TILE / 2.0).max(Vec2::ZERO).length_squared() / (range * range);
                if gap >= 1.0 {
                    continue;
                }
                let claim = strength * (1.0 - gap * gap) / (apart.length_squared() + 1.0);
                // Only what is seen through needs a slot for such a light, so it yields to all others.
                let (claim, at) = (if is_spare { -1.0 / (claim + 1e-20) } else { claim }, place(tile));
                self.counts[at] += 1;
                let (claims, slots) = (&mut self.claims[at], texels[at].as_mut());
                let Some(slot) = claims.iter().position(|&own| claim > own) else { continue };
                claims[slot..].rotate_right(1);
                slots[slot..].rotate_right(1);
                (claims[slot], slots[slot]) = (claim, index as f32);
            }
        }
    }
}

pub(crate) fn place(tile: IVec2) -> usize {
    ((tile.y & (TILES - 1)) * TILES + (tile.x & (TILES - 1))) as usize
}

/// Where more lights overlap than a tile holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crowding {
    /// How many tiles have too many.
    pub tiles: usize,
    /// The most lights that any tile has.
    pub most: usize,
    /// The x and z of the middle of the tile that has most, in metres.
    pub worst: Vec2,
}

impl Crowding {
    /// Looks all over a level; `None` if no tile has too many. Lights with no range reach as far as they do at an
    /// exposure of 0 stops.
    pub fn of(lights: &[Light]) -> Option<Self> {
        let mut windows = std::collections::BTreeSet::new();
        for (light, range) in lights.iter().filter_map(|own| Some((own, range(own, 1.0)?))) {
            let corners = reach(light, range.min(TILES as f32 * TILE / 2.0)).corners();
            windows.extend(corners.map(|own| (own.xz() / (TILES as f32 * TILE)).floor().as_ivec2().to_array()));
        }
        let (mut map, mut texels) = (Tiles::default(), vec![Vec4::ZERO; (TILES * TILES) as usize]);
        let mut found = Self { tiles: 0, most: SLOTS, worst: Vec2::ZERO };
        for first in windows.into_iter().map(|own| IVec2::from(own) * TILES) {
            map.fill(first, lights, 1.0, false, &mut texels);
            for (at, count) in (0..).zip(map.counts.iter().map(|&own| usize::from(own))).filter(|own| own.1 > SLOTS) {
                found.tiles += 1;
                if count > found.most {
                    (found.most, found.worst) =
                        (count, ((first + IVec2::new(at % TILES, at / TILES)).as_vec2() + 0.5) * TILE);
                }
            }
        }
        (found.tiles > 0).then_some(found)
    }
}

impl std::fmt::Display for Crowding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { tiles, most, worst: Vec2 { x, y } } = self;
        write!(f, "more than {SLOTS} lights reach {tiles} tiles of {TILE} m, and {most} the one at x = {x}, z = {y}")
    }
}
