//! Fits the sun's maps to a frame's casters.

use diptych_assets::Bounds;
use glam::{UVec2, Vec3};

use super::silhouette::SilhouetteFit;
use super::{CascadePlan, Maps, Role, ShadowFit, mask};
use crate::mesh::{Draw, Meshes};
use crate::{Camera, Sun};

/// Where one frame's maps of the sun lie.
pub(crate) struct ShadowPlan {
    /// The one map, or the last cascade.
    pub fit: ShadowFit,
    /// On a stage, the fingerprint of the scenery.
    pub(super) scenery: Option<u64>,
    pub fighters: Option<FighterPlan>,
    pub cascades: Option<CascadePlan>,
}

pub(crate) struct FighterPlan {
    pub(super) depth: ShadowFit,
    pub silhouettes: SilhouetteFit,
    pub(super) picture: UVec2,
    pub mask_size: UVec2,
    pub(super) blur: u32,
}

impl From<CascadePlan> for ShadowPlan {
    fn from(cascades: CascadePlan) -> Self {
        Self { fit: *cascades.last(), scenery: None, fighters: None, cascades: Some(cascades) }
    }
}

impl ShadowPlan {
    /// `None` if nothing casts a shadow. No map's side is longer than `longest`, unless it is baked.
    pub fn new(
        sun: &Sun,
        direction: Vec3,
        camera: &Camera,
        picture: UVec2,
        longest: u32,
        meshes: &Meshes,
    ) -> Option<Self> {
        let casters =
            |wanted: fn(Role) -> bool| meshes.draws().filter(move |draw| draw.casts_shadow && wanted(draw.role));
        let boxes = |wanted: fn(Role) -> bool| {
            casters(wanted).map(|draw| draw.core).chain(meshes.static_casters().filter(|_| wanted(Role::Scenery)))
        };
        let Some(stage) = &sun.stage else {
            let distance = sun.reach(camera.distance());
            let middle = camera.position.lerp(camera.look_at, 0.45 * distance / camera.distance());
            let within = Some((middle, 0.55 * distance));
            let fit = ShadowFit::around(direction, sun.shadow_size.min(longest), 4, boxes(|_| true), within)?;
            return Some(Self { fit, scenery: None, fighters: None, cascades: None });
        };
        let is_fighter = |role| role == Role::Fighter;
        let depth = ShadowFit::in_line(
            direction,
            stage.depth_size.min(longest),
            boxes(is_fighter),
            boxes(|role| role == Role::Prop),
        );
        let silhouettes = SilhouetteFit::new(stage, stage.silhouette_size.min(longest), direction, casters(is_fighter));
        let fighters = depth.zip(silhouettes).map(|(depth, silhouettes)| FighterPlan {
            depth,
            silhouettes,
            picture,
            mask_size: mask::size_for(picture),
            blur: stage.blur,
        });
        let within = sun.shadow_distance.map(|reach| (Vec3::ZERO, reach));
        let fit = ShadowFit::around(direction, sun.shadow_size, 4, boxes(|role| role != Role::Fighter), within);
        // With no scenery to bake, a tiny clear map stands in.
        let clear = || {
            ShadowFit::around(direction, 16, 4, [Bounds { min: Vec3::ZERO, max: Vec3::splat(1e-2) }].into_iter(), None)
        };
        Some(Self { fit: fit.or_else(clear)?, scenery: Some(meshes.fingerprint(is_baked)), fighters, cascades: None })
    }

    /// The map that is drawn in each frame, unless it is baked.
    pub fn live(&self) -> Option<&ShadowFit> {
        self.scenery.is_none().then_some(&self.fit)
    }

    /// What something of a role takes.
    pub fn taken_by(plan: Option<&Self>, role: Role) -> Maps {
        match plan {
            None => Maps::None,
            Some(Self { cascades: Some(_), .. }) => Maps::Cascades,
            Some(Self { fighters: None, .. }) => Maps::One,
            Some(_) if role == Role::Scenery => Maps::Silhouettes,
            Some(_) => Maps::Mask,
        }
    }
}

pub(super) fn is_baked(draw: &Draw) -> bool {
    draw.casts_shadow && draw.role != Role::Fighter
}
