//! The sun's shadows: one depth map a frame or, on a stage, a baked one with a mask and silhouettes for the fighters.

mod fit;
mod mask;
mod settings;
mod silhouette;

use diptych_assets::{Bounds, setting};
use diptych_hal::{Format, Frame, Gpu, Shader, Texture, TextureDesc};
pub(crate) use fit::ShadowFit;
use glam::{Mat4, UVec2, Vec3};
use mask::Masker;
pub use settings::{Role, StageShadows};
use silhouette::{SilhouetteFit, Silhouetter};

use crate::culling::Sieve;
use crate::mesh::{Draw, Drawing, Meshes, Purpose, Viewer};
use crate::view::{Sight, View};
use crate::{Camera, Result, Sun};

/// The shadows that a surface takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Shadows {
    #[default]
    None,
    Map,
    /// The map and the mask.
    Mask,
    /// The map and the silhouettes.
    Silhouettes,
}

impl Shadows {
    pub fn flag(self, shader: Shader) -> Shader {
        shader
            .flag("SHADOWS", self != Self::None)
            .flag("MASK", self == Self::Mask)
            .flag("SILHOUETTES", self == Self::Silhouettes)
    }
}

/// Where one frame's maps lie.
pub(crate) struct ShadowPlan {
    pub fit: ShadowFit,
    /// On a stage, the fingerprint of the scenery.
    scenery: Option<u64>,
    pub fighters: Option<FighterPlan>,
}

pub(crate) struct FighterPlan {
    depth: ShadowFit,
    pub silhouettes: SilhouetteFit,
    picture: UVec2,
    pub mask_size: UVec2,
    blur: u32,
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
            let distance = sun.shadow_distance.unwrap_or(4.0 * camera.distance());
            let middle = camera.position.lerp(camera.look_at, 0.45 * distance / camera.distance());
            let within = Some((middle, 0.55 * distance));
            let fit = ShadowFit::around(direction, sun.shadow_size.min(longest), 4, boxes(|_| true), within)?;
            return Some(Self { fit, scenery: None, fighters: None });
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
        Some(Self { fit: fit.or_else(clear)?, scenery: Some(meshes.fingerprint(is_baked)), fighters })
    }

    /// The map that is drawn in each frame, unless it is baked.
    pub fn live(&self) -> Option<&ShadowFit> {
        self.scenery.is_none().then_some(&self.fit)
    }

    /// What something of a role takes.
    pub fn taken_by(plan: Option<&Self>, role: Role) -> Shadows {
        match plan.map(|plan| plan.fighters.is_some()) {
            None => Shadows::None,
            Some(false) => Shadows::Map,
            Some(true) if role == Role::Scenery => Shadows::Silhouettes,
            Some(true) => Shadows::Mask,
        }
    }
}

fn is_baked(draw: &Draw) -> bool {
    draw.casts_shadow && draw.role != Role::Fighter
}

/// One frame's maps, on the device.
#[derive(Clone, Copy, Default)]
pub(crate) struct ShadowMaps {
    pub map: Option<Texture>,
    pub mask: Option<Texture>,
    pub silhouettes: Option<Texture>,
}

struct Baked {
    map: Texture,
    size: u32,
    /// What it was drawn of and from, once it has been.
    holds: Option<(u64, Mat4)>,
}

/// Each part is made when a scene first needs it.
#[derive(Default)]
pub(crate) struct Shadower {
    baked: Option<Baked>,
    tools: Option<(Masker, Silhouetter)>,
}

impl Shadower {
    /// Also bakes the scenery's shadows, if they have changed.
    pub fn prepare(&mut self, gpu: &mut Gpu, meshes: &mut Meshes, plan: &ShadowPlan) -> Result<()> {
        let sides = 16..=gpu.capabilities().texture_side;
        setting::within("shadow_size", plan.fit.size, sides.clone()).map_err(|error| error.under(&["sun"]))?;
        let takes_none = |wanted: bool| wanted.then_some(Shadows::None);
        meshes.prepare(gpu, Purpose::Shadow, |draw| takes_none(draw.casts_shadow))?;
        meshes.prepare_groups(gpu, Purpose::Shadow, Shadows::None, plan.live().is_some())?;
        if let Some(fighters) = &plan.fighters {
            setting::within("depth_size", fighters.depth.size, sides)
                .map_err(|error| error.under(&["sun", "stage"]))?;
            meshes.prepare(gpu, Purpose::Silhouette, |draw| {
                takes_none(draw.casts_shadow && draw.role == Role::Fighter)
            })?;
            meshes.prepare(gpu, Purpose::Receive, |draw| takes_none(draw.role != Role::Scenery))?;
            if self.tools.is_none() {
                self.tools = Some((Masker::new(gpu)?, Silhouetter::new(gpu)?));
            }
        }
        if let Some(outgrown) = self.baked.take_if(|baked| baked.size != plan.fit.size || plan.scenery.is_none()) {
            gpu.destroy_texture(outgrown.map);
        }
        plan.scenery.map_or(Ok(()), |scenery| self.bake(gpu, meshes, &plan.fit, scenery))
    }

    fn bake(&mut self, gpu: &mut Gpu, meshes: &mut Meshes, fit: &ShadowFit, scenery: u64) -> Result<()> {
        let baked = match &mut self.baked {
            Some(baked) => baked,
            room => {
                let map = gpu.create_texture("baked shadows", TextureDesc::target(Format::Depth32f, [fit.size; 2]));
                room.insert(Baked {
                    map: map.map_err(|error| error.cured_by("lower `sun.shadow_size`"))?,
                    size: fit.size,
                    holds: None,
                })
            }
        };
        if baked.holds != Some((scenery, fit.world_to_clip)) {
            let mut frame = gpu.frame();
            meshes.upload(&mut frame);
            let (mut pass, covered) = fit.begin(&mut frame, "shadow.bake", baked.map);
            meshes.draw(&mut pass, Purpose::Shadow, |draw| is_baked(draw) && covered.sees(&draw.bounds));
            meshes.draw_groups(
                &mut pass,
                &Drawing { is_finest: true, ..Drawing::new(Purpose::Shadow, Sieve::of(covered)) },
            );
            frame.submit()?;
            baked.holds = Some((scenery, fit.world_to_clip));
        }
        Ok(())
    }

    pub fn draw(
        &self,
        frame: &mut Frame,
        meshes: &mut Meshes,
        plan: &ShadowPlan,
        view: &View,
        sights: &[Sight],
    ) -> ShadowMaps {
        let map = self.baked.as_ref().map(|baked| baked.map).unwrap_or_else(|| {
            let map = frame.transient(Format::Depth32f, [plan.fit.size; 2]);
            let is_felt = |draw: &Draw| sights.iter().any(|sight| sight.sees_along(&draw.bounds, plan.fit.direction));
            let (mut pass, _) = plan.fit.begin(frame, "shadow.map", map);
            meshes.draw_for(&mut pass, Viewer::Sun, Purpose::Shadow, |draw| draw.casts_shadow && is_felt(draw));
            map
        });
        let (mask, silhouettes) = plan
            .fighters
            .as_ref()
            .zip(self.tools.as_ref())
            .map(|(own, (masker, silhouetter))| {
                (
                    masker.draw(frame, meshes, &own.depth, view, own.picture, own.blur),
                    silhouetter.draw(frame, meshes, &own.silhouettes),
                )
            })
            .unzip();
        ShadowMaps { map: Some(map), mask, silhouettes }
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.baked.into_iter().for_each(|baked| gpu.destroy_texture(baked.map));
        if let Some((masker, silhouetter)) = self.tools {
            masker.destroy(gpu);
            silhouetter.destroy(gpu);
        }
    }
}
