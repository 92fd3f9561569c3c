//! A mirror image of some models, for the sea.

use diptych_assets::Scratch;
use diptych_hal::{Frame, Load, Texture};
use diptych_sims::ocean::CapturePass;
use glam::UVec2;

use crate::Scene;
use crate::canvas::Canvas;
use crate::culling::Sieve;
use crate::mesh::{Drawing, Meshes, Stage};
use crate::mirror::Mirror;
use crate::view::View;

/// The mirror of a scene's ocean, if it has one and the eye is above it.
pub(crate) fn mirror(scene: &Scene, view: &View, picture: UVec2) -> Option<Mirror> {
    let settings = scene.ocean?.settings();
    let share = settings.capture.as_ref()?.size.min(scene.quality.reflection());
    let is_seen = share > 0.0 && settings.reflection > 0.0 && view.eye.y > settings.level;
    is_seen.then(|| Mirror::new(view, picture, settings.level, share, None, scene.mirrors_sketches()))
}

/// It is flipped left to right, and is clear where it shows no model.
pub(crate) fn capture(
    frame: &mut Frame,
    scene: &Scene,
    mirror: &Mirror,
    meshes: &mut Meshes,
    canvas: &Canvas,
) -> Option<Texture> {
    let (settings, sight) = (scene.ocean?.settings().capture.as_ref()?, mirror.sight()?);
    let is_named = |instance: usize| {
        settings.models.as_ref().is_none_or(|all| all.iter().any(|own| own == scene.instances[instance].name))
    };
    let seen = meshes.draws().filter(|own| sight.sees(&own.bounds) && is_named(own.owner));
    let mut nearest: Scratch<_> = seen.map(|own| (own.owner, own.bounds.distance(canvas.view.eye))).collect();
    nearest.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    nearest.dedup_by_key(|own| own.0);
    nearest.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
    nearest.truncate(settings.most as usize);
    nearest.sort_unstable_by_key(|own| own.0);

    let mirrored = Canvas::new(frame, mirror.size, mirror.view, canvas.lights);
    let mut pass = mirrored.pass(frame, "ocean.capture", Load::ZERO);
    if settings.most > 0 && settings.passes.contains(&CapturePass::Opaque) {
        meshes.draw_groups(
            &mut pass,
            &Drawing { filter: Some(&is_named), ..Drawing::new(mirror.purpose(), Sieve::of(sight)) },
        );
    }
    let stages = [
        (Stage::Opaque, CapturePass::Opaque),
        (Stage::Transmissive, CapturePass::Translucent),
        (Stage::Translucent, CapturePass::Translucent),
    ];
    for (stage, _) in stages.into_iter().filter(|own| settings.passes.contains(&own.1)) {
        meshes.mirror(&mut pass, stage, mirror.is_sketch, |draw| {
            nearest.binary_search_by_key(&draw.owner, |own| own.0).is_ok() && sight.sees(&draw.bounds)
        });
    }
    Some(mirrored.color)
}
