//! A mirror image of some models, for the sea.

use std::collections::BTreeMap;

use diptych_assets::Shading;
use diptych_hal::{Frame, Load, Texture};
use diptych_sims::CapturePass;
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
    // The shadow mask holds only what the camera itself sees.
    let is_sketch = scene.shading != Shading::Physical || scene.sun.is_some_and(|sun| sun.stage.is_some());
    let is_seen = share > 0.0 && settings.reflection > 0.0 && view.eye.y > settings.level;
    is_seen.then(|| Mirror::new(view, picture, settings.level, share, None, is_sketch))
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
    let mut distances = BTreeMap::new();
    for draw in meshes.draws().filter(|own| sight.sees(&own.bounds) && is_named(own.owner)) {
        let own = distances.entry(draw.owner).or_insert(f32::MAX);
        *own = own.min(draw.bounds.distance(canvas.view.eye));
    }
    let mut nearest = Vec::from_iter(distances.keys().copied());
    nearest.sort_by(|a, b| distances[a].total_cmp(&distances[b]));
    nearest.truncate(settings.most as usize);
    nearest.sort_unstable();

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
            nearest.binary_search(&draw.owner).is_ok() && sight.sees(&draw.bounds)
        });
    }
    Some(mirrored.color)
}
