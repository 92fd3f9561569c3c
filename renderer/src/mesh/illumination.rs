use std::sync::Arc;

use diptych_assets::Bounds;

use crate::baked::Probing;
use crate::light::{Lighting, PackedLight, Regime, Source};
use crate::{Ambient, BakedLight};

/// What meshes need to know of a frame's light.
pub(crate) struct Illumination {
    pub uniforms: Lighting,
    pub regime: Regime,
    pub baked: Option<Arc<BakedLight>>,
    pub soil: Option<crate::landscape::Soil>,
    pub has_cuts: bool,
    /// The live one.
    pub sun: Option<crate::Light>,
    pub time: f64,
}

impl Illumination {
    /// The lights that the simple model takes at its vertices.
    pub(super) fn lamps(&self) -> impl Iterator<Item = &PackedLight> {
        self.uniforms.lamps().filter(|own| own.is_directional() || self.regime.source == Source::Listed)
    }

    /// An instance's own light from the probes or, if it has none, that around a box.
    pub(super) fn probing(&self, own: Option<&Ambient>, bounds: &Bounds) -> Option<Probing> {
        // In a long box, a tetrahedron would give each end light from the other.
        let size = bounds.size();
        let count = if size.max_element() > 1.5 * (size.element_sum() - size.max_element()) { 2 } else { 4 };
        let ambient =
            own.copied().or_else(|| Some(self.baked.as_ref()?.ambient(&Ambient::points_in(bounds, count))))?;
        Some(Probing::of(&ambient, self.uniforms.pre_exposure))
    }
}
