//! Draws the sun's atlas. The last cascade keeps its scenery in a map of its own, which slides along with the camera.

use diptych_hal::{Format, Frame, Gpu, Load, PassRecorder, Rect, Result, Texture, TextureDesc};
use glam::{IVec2, Vec2, Vec3Swizzles};

use super::ShadowFit;
use super::cascades::CascadePlan;
use super::copy::Copier;
use crate::Role;
use crate::mesh::{Casting, Draw, Meshes};
use crate::view::{Sight, View};

struct Cache {
    /// The one that holds it, and the one that it is shifted into.
    maps: [Texture; 2],
    side: u32,
    /// What it was drawn from, the fingerprint of the scenery, and the frames since all of it was drawn.
    holds: Option<(ShadowFit, u64, u32)>,
}

#[derive(Default)]
pub struct SunAtlas(Option<Cache>);

fn stays(draw: &Draw) -> bool {
    draw.role == Role::Scenery && !draw.is_carried()
}

fn look_through(pass: &mut PassRecorder, fit: &ShadowFit) -> View {
    let view = View::through(fit.world_to_clip);
    let uniforms = pass.uniforms(&view);
    pass.bind(0, &[uniforms.into()]);
    view
}

impl SunAtlas {
    pub fn prepare(&mut self, gpu: &mut Gpu, plan: &CascadePlan) -> Result<()> {
        let side = plan.last().size;
        if plan.is_cached && self.0.as_ref().is_none_or(|own| own.side != side) {
            self.destroy(gpu);
            let mut map = || gpu.create_texture("cached cascade", TextureDesc::target(Format::Depth32f, [side; 2]));
            self.0 = Some(Cache { maps: [map()?, map()?], side, holds: None });
        }
        Ok(())
    }

    pub fn draw(
        &mut self,
        frame: &mut Frame,
        meshes: &mut Meshes,
        plan: &CascadePlan,
        copier: Copier,
        sights: &[Sight],
    ) -> Texture {
        let cached = self.0.as_mut().filter(|_| plan.is_cached).map(|own| own.update(frame, meshes, plan, copier));
        let atlas = frame.transient(Format::Depth32f, plan.atlas);
        let mut pass = frame.pass("shadow.cascades").depth(atlas, Load::Clear([1.0; 4]));
        for (index, cell) in (1..).zip(plan.cells.iter()) {
            let (fit, kept) = (&cell.fit, cached.filter(|_| index == plan.settings.count));
            pass.viewport(cell.rect()).scissor(cell.rect());
            kept.into_iter().for_each(|own| copier.copy(&mut pass, own, fit.size, -cell.corner.as_ivec2()));
            let casting = Casting {
                sight: look_through(&mut pass, fit).sight(),
                is_masked: fit.direction == plan.last().direction,
                has_groups: kept.is_none(),
                is_finest: false,
            };
            let is_felt = |draw: &Draw| sights.iter().any(|sight| sight.sees_along(&draw.bounds, fit.direction));
            meshes.cast(&mut pass, casting, |draw| is_felt(draw) && (kept.is_none() || !stays(draw)));
        }
        atlas
    }

    pub fn forget(&mut self) {
        self.0.iter_mut().for_each(|own| own.holds = None);
    }

    pub fn destroy(&mut self, gpu: &mut Gpu) {
        self.0.take().into_iter().flat_map(|own| own.maps).for_each(|own| gpu.destroy_texture(own));
    }
}

impl Cache {
    /// Draws only the strips that have come into view, so what lies wholly inside both volumes is not drawn again.
    fn update(&mut self, frame: &mut Frame, meshes: &mut Meshes, plan: &CascadePlan, copier: Copier) -> Texture {
        let (fit, side) = (*plan.last(), self.side as i32);
        let scenery = meshes.fingerprint(|draw| draw.casts_shadow && stays(draw));
        let kept = self.holds.filter(|&(old, known, age)| {
            let is_alike = (old.direction, old.side, old.world_to_clip.row(2))
                == (fit.direction, fit.side, fit.world_to_clip.row(2));
            is_alike && known == scenery && age + 1 < plan.settings.cache && !plan.is_fresh
        });
        let shift = kept.map(|(old, ..)| {
            let apart = old.world_to_map().w_axis - fit.world_to_map().w_axis;
            (apart.truncate().xy() * side as f32).round().as_ivec2().clamp(IVec2::splat(-side), IVec2::splat(side))
        });
        self.holds = Some((fit, scenery, kept.map_or(0, |own| own.2 + 1)));
        if shift == Some(IVec2::ZERO) {
            return self.maps[0];
        }
        self.maps.reverse();
        let mut pass = frame.pass("shadow.cache").depth(self.maps[0], Load::Clear([1.0; 4]));
        shift.into_iter().for_each(|own| copier.copy(&mut pass, self.maps[1], self.side, own));
        let view = look_through(&mut pass, &fit);
        let (shift, whole) = (shift.unwrap_or(IVec2::new(side, 0)), IVec2::splat(side));
        for axis in (0..2).filter(|&axis| shift[axis] != 0) {
            let (mut low, mut high) = (IVec2::ZERO, whole);
            if shift[axis] > 0 {
                low[axis] = side - shift[axis]
            } else {
                high[axis] = -shift[axis]
            }
            let (corner, size) = (low.as_uvec2(), (high - low).as_uvec2());
            pass.scissor(Rect { x: corner.x, y: corner.y, width: size.x, height: size.y });
            let [low, high] = [low, high].map(|own| own.as_vec2() / side as f32 * 2.0 - 1.0);
            let sight = view.sight_between(Vec2::new(low.x, -high.y), Vec2::new(high.x, -low.y));
            meshes.cast(&mut pass, Casting { sight, is_masked: false, has_groups: true, is_finest: false }, stays);
        }
        self.maps[0]
    }
}
