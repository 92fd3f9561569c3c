//! Subtractive meshes in a scene.

use diptych_assets::{Model, SettingError, choice};
use diptych_renderer::{Carve, Portal};

choice! {
    /// What shows where a model has carved.
    pub enum CarveKind {
        /// Its own back faces, as in a niche, a crater or a cutaway.
        Lined = "lined",
        /// What lies behind, as through a window.
        Open = "open",
    }
}

/// What a subtractive actor does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Cutting {
    /// It only carves.
    Plain(CarveKind),
    /// It is the room of a portal, whose placement follows its own.
    Portal(Box<Portal>),
}

impl Cutting {
    pub(crate) fn carve(&self) -> Carve<'_> {
        match self {
            Self::Plain(CarveKind::Lined) => Carve::Lined,
            Self::Plain(CarveKind::Open) => Carve::Open,
            Self::Portal(own) => Carve::Portal(own),
        }
    }
}

/// Refuses a model that has no inside to count.
pub(crate) fn check_carver(model: &Model, key: &str) -> Result<(), SettingError> {
    let is_plain = |own: diptych_assets::Part| {
        let material = &model.materials[own.primitive.material];
        own.skin.is_none()
            && own.primitive.targets.is_empty()
            && material.alpha != diptych_assets::AlphaMode::Blend
            && material.transmission == 0.0
    };
    // The faces of a closed mesh cancel out.
    let flat = model.flattened(glam::Affine3A::IDENTITY);
    let facings = flat.parts().flat_map(|own| {
        own.primitive
            .indices
            .as_chunks::<3>()
            .0
            .iter()
            .map(|corners| corners.map(|index| own.primitive.vertices[index as usize].position))
    });
    let (sum, area) = facings
        .map(|[a, b, c]| (b - a).cross(c - a).as_dvec3())
        .fold((glam::DVec3::ZERO, 0.0), |all, own| (all.0 + own, all.1 + own.length()));
    let fits = model.parts().all(is_plain) && sum.length() < 1e-3 * area;
    fits.then_some(()).ok_or_else(|| SettingError::new(key, "needs a closed mesh that is opaque and rigid"))
}
