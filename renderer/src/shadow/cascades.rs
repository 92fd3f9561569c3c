//! Lays out the sun's atlas: a cascade in each of three quarters, and the maps of objects and close-ups in the fourth.

use bytemuck::Zeroable;
use diptych_assets::{Bounds, Scratch};
use diptych_hal::{Rect, block};
use glam::{Affine3A, UVec2, Vec2, Vec3, Vec4};

use super::{Cascades, ShadowFit};
use crate::light::{Projector, toward};
use crate::mesh::Meshes;
use crate::rows::rows_of;
use crate::view::View;
use crate::{Scene, Sun};

/// The most maps of objects and close-ups in a frame: those nearest to the camera.
pub const MAX_OBJECT_MAPS: usize = 9;
/// The fourth quarter is shared out in squares with this share of its side.
const GRAINS: u32 = 16;

block! {
    pub(crate) struct SunMap { rows: [Vec4; 3], cell: Vec4, toward: Vec3, unit: f32, bias: Vec2, depths: Vec2 }
}

block! {
    pub(crate) struct SunMaps { maps: [SunMap; 12], projector: Projector, fade: Vec4, texel: f32, softness: f32, _padding: Vec2 }
}

pub(super) struct Cell {
    pub fit: ShadowFit,
    pub corner: UVec2,
    bias: [f32; 2],
    /// Between which it is read.
    depths: Vec2,
}

impl Cell {
    pub fn rect(&self) -> Rect {
        Rect { x: self.corner.x, y: self.corner.y, width: self.fit.size, height: self.fit.size }
    }
}

pub(crate) struct CascadePlan {
    pub settings: Cascades,
    pub distance: f32,
    pub(super) atlas: UVec2,
    /// The cascades from near to far, then the rest.
    pub(super) cells: Scratch<Cell>,
    /// Whether the last cascade's scenery is kept between frames, and whether what is kept must not be used.
    pub(super) is_cached: bool,
    pub(super) is_fresh: bool,
    fade: Vec4,
}

impl CascadePlan {
    /// A scene whose instances ask for maps of their own gets cascades, unless it is a stage.
    pub fn wanted(scene: &Scene, sun: &Sun) -> Option<Cascades> {
        let is_asked = || scene.instances.iter().any(|own| own.shadow_size.is_some() || own.closeup.is_some());
        sun.cascades.or_else(|| (sun.stage.is_none() && is_asked()).then(Cascades::default))
    }

    /// `None` if nothing casts a shadow. `side` is that of a cascade.
    pub fn new(scene: &Scene, sun: &Sun, direction: Vec3, view: &View, side: u32, meshes: &Meshes) -> Option<Self> {
        let (settings, distance) = (Self::wanted(scene, sun)?, sun.shadow_distance.unwrap_or(Cascades::DISTANCE));
        let casters = meshes.draws().filter(|own| own.casts_shadow).map(|own| own.core).chain(meshes.static_casters());
        let casters = Some(casters.collect::<Bounds>()).filter(|own| !own.is_empty())?;
        let cascade = |index: u32| {
            let reach = distance / settings.spread.powi((settings.count - 1 - index) as i32);
            // A sphere keeps its size however the camera turns, so its texels do.
            let slope = (view.right + view.up).length();
            let (middle, radius) = match view.perspective > 0.0 {
                true if slope < 1.0 => [0.5 * reach * (1.0 + slope * slope); 2].into(),
                true => (reach, reach * slope),
                false => (scene.camera.distance(), reach),
            };
            let fit = ShadowFit::stable(direction, side, view.eye + view.forward * middle, 1.1 * radius, &casters);
            Cell {
                fit,
                corner: UVec2::new(index & 1, index >> 1) * side,
                bias: settings.bias,
                depths: Vec2::new(-1e9, 1e9),
            }
        };
        let far = view.forward.extend(-view.forward.dot(view.eye)) / distance;
        let mut plan = Self {
            settings,
            distance: if view.perspective > 0.0 { distance } else { f32::INFINITY },
            atlas: UVec2::splat(2 * side),
            cells: (0..settings.count).map(cascade).collect(),
            is_cached: settings.cache > 0 && side == sun.shadow_size,
            is_fresh: scene.stands_alone,
            fade: (far * 10.0 - Vec4::W * 9.0) * view.perspective,
        };
        plan.add_objects(scene, view, &casters, meshes);
        Some(plan)
    }

    fn add_objects(&mut self, scene: &Scene, view: &View, casters: &Bounds, meshes: &Meshes) {
        let (side, direction, sight) = (self.last().size, self.last().direction, view.sight());
        let mut wishes = Scratch::<(f32, usize, Vec3, f32, u32, bool)>::default();
        for (index, own) in scene.instances.iter().enumerate() {
            let closeup = own.closeup.and_then(|(own_closeup, node)| {
                Some((own.nodes.get(node)?.translation.into(), own_closeup.radius, own_closeup.size, true))
            });
            let whole = own.shadow_size.and_then(|size| {
                let bounds: Bounds = meshes.draws().filter(|own| own.owner == index).map(|own| own.core).collect();
                // The radius changes in steps, so that edges do not crawl as limbs move.
                let radius = ((bounds.size().length() / 2.0).log2() * 2.0).ceil() / 2.0;
                (!bounds.is_empty() && radius.is_finite()).then(|| (bounds.center(), radius.exp2(), size, false))
            });
            for (middle, radius, size, is_closeup) in closeup.into_iter().chain(whole) {
                let (bounds, gap) = (Bounds::centered(middle, Vec3::splat(2.0 * radius)), middle.distance(view.eye));
                let is_felt = sight.sees_along(&bounds, direction) && gap < self.distance;
                wishes
                    .extend(is_felt.then(|| {
                        (gap, index, middle, radius, (size * GRAINS / side).clamp(1, GRAINS / 2), is_closeup)
                    }));
            }
        }
        wishes.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then((a.1, a.5).cmp(&(b.1, b.5))));
        wishes.truncate(MAX_OBJECT_MAPS);
        wishes.iter_mut().for_each(|own| own.4 = 1 << own.4.ilog2());
        while wishes.iter().map(|own| own.4 * own.4).sum::<u32>() > GRAINS * GRAINS {
            wishes.iter_mut().max_by_key(|own| own.4).into_iter().for_each(|own| own.4 /= 2);
        }
        // Squares of falling size, laid along a Z curve, leave no gap.
        wishes.sort_unstable_by_key(|own| (std::cmp::Reverse(own.4), own.1, own.5));
        let mut taken = 0u32;
        for &(_, index, middle, radius, grains, is_closeup) in wishes.iter().filter(|own| own.4 * side / GRAINS >= 16) {
            let spread = |from: u32| (0..4).map(|bit| (taken >> (2 * bit + from) & 1) << bit).sum::<u32>();
            let (corner, size) = (side + UVec2::new(spread(0), spread(1)) * side / GRAINS, grains * side / GRAINS);
            taken += grains * grains;
            let closeup = scene.instances[index].closeup.filter(|_| is_closeup).map(|own| own.0);
            let direction = closeup.and_then(|own| own.light).map_or(direction, |[azimuth, up]| -toward(azimuth, up));
            let radius = radius * 1.12 * size as f32 / (size as f32 - 12.0);
            let fit = match closeup.and_then(|own| own.planes) {
                Some(planes) => ShadowFit::between(direction, size, middle, radius, planes),
                None => ShadowFit::stable(direction, size, middle, radius, casters),
            };
            let depth = fit.world_to_clip.transform_point3(middle).z;
            let reach = if is_closeup { radius / fit.depth } else { 1e9 };
            let bias = closeup.and_then(|own| own.bias).unwrap_or(self.settings.bias);
            self.cells.push(Cell { fit, corner, bias, depths: Vec2::new(depth - reach, depth + reach) });
        }
    }

    pub fn first(&self) -> &ShadowFit {
        &self.cells[0].fit
    }

    pub fn last(&self) -> &ShadowFit {
        &self.cells[self.settings.count as usize - 1].fit
    }

    /// The finest map is first.
    pub(super) fn uniforms(&self, projector: Projector) -> SunMaps {
        let (side, softness) = (self.atlas.x as f32, self.settings.softness);
        let mut all = SunMaps { projector, fade: self.fade, texel: side.recip(), softness, ..SunMaps::zeroed() };
        for (map, Cell { fit, corner, bias, depths }) in all.maps.iter_mut().zip(self.cells.iter()) {
            let texel = fit.side / fit.size as f32;
            *map = SunMap {
                rows: rows_of(&Affine3A::from_mat4(fit.world_to_map())),
                cell: (corner.extend(fit.size).as_vec3() / side).extend(texel),
                toward: -fit.direction.normalize(),
                unit: texel / fit.depth,
                bias: (*bias).into(),
                depths: *depths,
            };
        }
        all.maps[..self.cells.len()].sort_unstable_by(|a, b| a.cell.w.total_cmp(&b.cell.w));
        all
    }
}
