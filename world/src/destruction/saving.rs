//! The state of what can break, as plain data.

use diptych_sims::debris::Piece;
use diptych_sims::{Hit, Rigids};
use serde::{Deserialize, Serialize};

use super::{Breakage, Destruction, Object, State};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedDestruction {
    objects: Vec<(State, Vec<Piece>, Vec<f32>)>,
    hits: Vec<Hit>,
}

fn fits(object: &Object, (state, pieces, wear): &(State, Vec<Piece>, Vec<f32>)) -> bool {
    let count = match object.kind() {
        Breakage::Fracture => object.plan.shards.len(),
        kind => usize::from(kind == Breakage::Prop),
    };
    let is_sound =
        |own: &Piece| (own.position + own.velocity + own.spin).is_finite() && own.rotation.normalize().is_finite();
    let is_finite = state.health.is_finite() && state.since.is_none_or(|own| own.1.is_finite());
    is_finite
        && wear.len() == object.wear.len()
        && pieces.iter().all(is_sound)
        && (pieces.is_empty() || pieces.len() == count)
}

impl Destruction {
    pub(crate) fn save(&self) -> SavedDestruction {
        let objects = self.objects.iter().map(|own| (own.state, self.pieces_of(own).collect(), own.wear.clone()));
        SavedDestruction { objects: objects.collect(), hits: self.hits.clone() }
    }

    /// The bodies' contacts are found afresh. One that does not fit changes nothing.
    pub(crate) fn restore(&mut self, saved: &SavedDestruction, steps: u32) -> Result<(), String> {
        let is_alike = saved.objects.len() == self.objects.len()
            && self.objects.iter().zip(&saved.objects).all(|(own, saved)| fits(own, saved));
        if !is_alike || saved.hits.iter().any(|own| own.validate().is_err()) {
            return Err("other things in it can break".into());
        }
        let mut rigids = Rigids::default();
        for (object, (state, pieces, wear)) in self.objects.iter_mut().zip(&saved.objects) {
            object.wear.clone_from(wear);
            let shapes = object.plan.shards.iter().map(|own| &own.1).chain([&object.plan.hull]);
            (object.state, object.bodies) =
                (*state, pieces.iter().zip(shapes).map(|(&own, shape)| rigids.add(shape, own)).collect());
        }
        *self = Self { rigids, steps, ..Self::of(std::mem::take(&mut self.objects), saved.hits.clone()) };
        Ok(())
    }
}
