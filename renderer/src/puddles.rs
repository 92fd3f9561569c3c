//! What the `puddle` shading reads: a mirror image of the scene's sketch, and how ripples bend it.

use diptych_sims::PuddleSettings;
use glam::{UVec2, Vec4};

use crate::Quality;
use crate::mirror::Mirror;
use crate::view::View;

/// The size of a mirror image that holds only the environment, as a share of the picture's.
const SKY_ALONE: f32 = 0.1;
/// The share of the picture by which the steepest ripple shifts the mirror image.
const STRONGEST_SHIFT: f32 = 0.22;

pub(crate) fn mirror(settings: &PuddleSettings, quality: Quality, view: &View, picture: UVec2) -> Mirror {
    let share = settings.reflection.min(quality.reflection());
    // A little above the ground, which would otherwise hide all else from below.
    let level = settings.level + 2e-3 * (view.eye.y - settings.level).abs();
    let mirror = Mirror::new(view, picture, level, share.max(SKY_ALONE), None, true);
    if share > 0.0 && view.eye.y > level { mirror } else { mirror.emptied() }
}

/// `puddles` of `lighting.wesl`.
pub(crate) fn reading(settings: &PuddleSettings) -> Vec4 {
    Vec4::new(settings.size.recip(), STRONGEST_SHIFT * settings.ripples, settings.level, 1.0)
}
