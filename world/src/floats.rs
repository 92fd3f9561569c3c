//! Keeps models afloat on the ocean.

use std::collections::BTreeSet;

use diptych_assets::{Scratch, SettingError};
use diptych_hal::Gpu;
use diptych_sims::ocean::{Sounding, Swell};
use diptych_sims::{Ocean, OceanSettings, READBACK_STEPS, STEP};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Actor, Actors, Result};

/// The share of the way to the water's height and slope that a step goes, for something a metre long. Longer things lag more.
const EAGERNESS: f32 = 0.35;

/// How the sea has moved one actor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Float {
    name: String,
    /// Its middle, and half of its size, in its own axes.
    hull: [Vec3; 2],
    lift: f32,
    tilt: Quat,
}

impl Float {
    pub fn is_finite(&self) -> bool {
        (self.hull[0] + self.hull[1] + self.lift).is_finite() && self.tilt.is_normalized()
    }

    /// Half way to each of its four sides.
    fn feet(&self, actor: &Actor) -> [Vec3; 4] {
        let ([middle, half], upright) = (self.hull, self.tilt.inverse() * actor.transform.rotation);
        [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .map(|side| actor.transform.translation + upright * (middle + 0.6 * side * half))
    }

    fn follow(&mut self, actor: &mut Actor, level: f32, feet: [Swell; 4], late: f32, share: f32) {
        let [east, west, south, north] = feet.map(|own| own.position + Vec3::Y * own.velocity.y * late);
        let normal = (south - north).cross(east - west).normalize_or(Vec3::Y);
        let lift = self.lift + ((east.y + west.y + south.y + north.y) / 4.0 - level - self.lift) * share;
        let tilt = self.tilt.lerp(Quat::from_rotation_arc(Vec3::Y, normal * normal.y.signum()), share);
        actor.transform.translation.y += lift - self.lift;
        actor.transform.rotation = (tilt * self.tilt.inverse() * actor.transform.rotation).normalize();
        (self.lift, self.tilt) = (lift, tilt);
    }
}

/// The actors that the settings name, with their copies.
pub(crate) fn floats_of(settings: &OceanSettings, actors: &Actors) -> Result<Vec<Float>, SettingError> {
    let unknown = |error: SettingError| SettingError::new("floats", error.problem).under(&["ocean"]);
    let mut ids = BTreeSet::new();
    for name in &settings.floats {
        ids.extend(actors.family(name).map_err(unknown)?);
    }
    let named = actors.iter().filter(|own| ids.contains(&own.0));
    let float = |(_, own): (_, &Actor)| {
        let bounds = Some(own.model().bounds()).filter(|own| !own.is_empty());
        let [middle, size] =
            bounds.map_or([Vec3::ZERO; 2], |own| [own.center(), own.size()]).map(|part| part * own.transform.scale);
        Float {
            name: own.name.clone(),
            hull: [middle, (size.abs() / 2.0).max(Vec3::splat(0.1))],
            lift: 0.0,
            tilt: Quat::IDENTITY,
        }
    };
    Ok(named.map(float).collect())
}

/// Moves floats by the answers that have come in, which it carries on to this step, and asks again after `watched`. Where none
/// has, as at the start, it waits for the device.
pub(crate) fn float(
    gpu: &mut Gpu,
    ocean: &mut Ocean,
    floats: &mut [Float],
    actors: &mut Actors,
    watched: &[Sounding],
) -> Result<()> {
    let ids: Scratch<_> = floats.iter().map(|own| actors.named(&own.name)).collect();
    let feet = floats
        .iter()
        .zip(ids.iter())
        .flat_map(|(own, id)| id.and_then(|id| actors.get(id).ok()).map_or([Vec3::ZERO; 4], |actor| own.feet(actor)));
    let feet: Scratch<_> = feet.map(Sounding::At).collect();
    ocean.watch(&watched.iter().chain(feet.iter()).copied().collect::<Scratch<_>>())?;
    if feet.is_empty() {
        return Ok(());
    }
    let (level, is_first, first) =
        (ocean.settings().level, ocean.steps() == 0, ocean.answers().len().checked_sub(feet.len()));
    let (found, late): (Scratch<_>, _) = match first {
        Some(first) => (ocean.answers().skip(first).collect(), READBACK_STEPS + 1),
        None => (Scratch::from_iter(ocean.sample(gpu, &feet)?), u32::from(!is_first)),
    };
    for ((own, id), feet) in floats.iter_mut().zip(ids.iter().copied()).zip(found.as_chunks::<4>().0) {
        if let (Some(id), &[Some(a), Some(b), Some(c), Some(d)]) = (id, feet) {
            let share = if is_first { 1.0 } else { EAGERNESS / (2.0 * own.hull[1].max_element()).max(1.0).sqrt() };
            own.follow(actors.get_mut(id)?, level, [a, b, c, d], late as f32 * STEP, share);
        }
    }
    Ok(())
}
