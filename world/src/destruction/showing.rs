//! What broken things look like, and what debris and wind meet of them.

use std::sync::Arc;

use diptych_assets::{Dial, Fracture, Model, Pose, Scratch};
use diptych_renderer::{Carrier, Role};
use diptych_sims::debris::Piece;
use diptych_sims::geometry::Collider;
use diptych_sims::{STEP, Simulation};
use glam::{Affine3A, Quat, Vec3, Vec4};

use super::plan::place_of;
use super::{Breakage, Destruction, Object};
use crate::world::{Extra, Extras, NO_DIALS};
use crate::{ActorId, Actors, Effects};

/// The seconds over which smooth normals give way to broken ones.
const CRACKING: f32 = 0.25;

/// The pose of an object's model in pieces.
#[derive(Clone, Debug, Default)]
pub(super) struct Posing {
    rest: Pose,
    /// The dials that give it broken normals.
    cracks: Vec<Dial>,
    now: Pose,
}

impl Posing {
    pub fn of(model: &Model) -> Self {
        let morphs = model.find_morph(Fracture::BROKEN).unwrap_or_default();
        let cracks: Vec<_> = morphs.into_iter().map(|(node, target)| Dial::Weight(node, target)).collect();
        let mut rest = model.rest_pose();
        rest.dials.0.extend(cracks.iter().map(|&own| (own, Vec4::ZERO)));
        Self { now: rest.clone(), rest, cracks }
    }
}

impl Destruction {
    /// Poses what has broken as it was `lag` seconds before the last step.
    pub(crate) fn pose(&mut self, lag: f32) {
        for Object { state, clip, posing: Posing { rest, cracks, now }, .. } in &mut self.objects {
            let since = state.since.map(|own| own.0).or(self.is_rehearsing.then_some(self.steps));
            let Some(since) = since.filter(|_| state.size(self.steps) > 0.0) else { continue };
            let age = (self.steps.saturating_sub(since) as f32 * STEP - lag).max(0.0);
            now.copy_from(rest);
            clip.iter().for_each(|clip| clip.sample(age, now));
            now.dials.0.extend(cracks.iter().map(|&own| (own, Vec4::X * (age / CRACKING).min(1.0))));
        }
    }

    pub(crate) fn models(&self) -> impl Iterator<Item = (&str, &Arc<Model>)> {
        self.objects.iter().filter_map(|own| Some((own.name.as_str(), own.plan.model.as_ref()?)))
    }

    /// Whether an actor that is still solid is drawn as its shards.
    pub(crate) fn stands_in_for(&self, id: ActorId) -> bool {
        self.object(id).is_some_and(|own| own.kind() == Breakage::Damage && own.state.is_marked)
    }

    /// After [`pose`](Self::pose), with the same `lag`.
    pub(crate) fn extras<'a>(&'a self, actors: &Actors, effects: &'a Effects, lag: f32) -> Extras<'a> {
        let extra = |object: &'a Object| {
            let (actor, model) = (actors.get(object.actor).ok()?, object.plan.model.as_ref()?);
            let shown = |nodes, dials, carrier| Extra {
                name: &object.name,
                model,
                nodes,
                dials,
                casts_shadow: actor.casts_shadow,
                role: actor.role.max(Role::Prop),
                carrier,
            };
            if let Some(damage) = effects.damages.iter().find(|own| own.path() == object.path) {
                let is_shown = self.is_rehearsing || object.state.is_marked && (!actor.is_hidden || object.is_broken());
                return is_shown
                    .then(|| shown(Scratch::from_iter([place_of(actor)]), &NO_DIALS, Some(Carrier::Damage(damage))));
            }
            let place = object.state.since.map(|own| own.1).or(self.is_rehearsing.then(|| place_of(actor)))?;
            let size = Some(object.state.size(self.steps)).filter(|&own| own > 0.0)?;
            let (pose, mut nodes) = (&object.posing.now, Scratch::default());
            let scale = if object.plan.settings.clip.is_some() { object.scale } else { Vec3::ONE };
            model.place_nodes(pose, place * Affine3A::from_scale(scale), &mut nodes);
            for (node, Piece { position, rotation, velocity, spin, .. }) in nodes.iter_mut().zip(self.pieces_of(object))
            {
                *node = Affine3A::from_rotation_translation(
                    Quat::from_scaled_axis(-spin * lag) * rotation,
                    position - velocity * lag,
                );
            }
            nodes.iter_mut().for_each(|own| own.matrix3 *= size);
            Some(shown(nodes, &pose.dials, None))
        };
        self.objects.iter().filter_map(extra).collect()
    }

    /// A box for each prop, and one within each shard.
    pub(crate) fn colliders(&self) -> Scratch<Collider> {
        let mut all = Scratch::default();
        for object in &self.objects {
            let shapes = object.plan.shards.iter().map(|own| (&own.1, 0.7)).chain([(&object.plan.hull, 1.0)]);
            all.extend(self.pieces_of(object).zip(shapes).map(
                |(Piece { position, rotation, velocity, spin, .. }, (shape, share))| {
                    let size = shape.bounds().size() * share * object.state.size(self.steps);
                    Collider {
                        velocity,
                        spin,
                        ..Collider::cuboid(position + rotation * shape.bounds().center(), rotation, size)
                    }
                },
            ));
        }
        all
    }
}
