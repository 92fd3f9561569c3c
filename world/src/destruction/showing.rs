//! What broken things look like, and what debris and wind meet of them.

use std::sync::Arc;

use diptych_assets::{Dial, Dials, Fracture, Model};
use diptych_renderer::{Carrier, Role};
use diptych_sims::{Collider, Piece, STEP, Simulation};
use glam::{Affine3A, Quat, Vec3, Vec4};

use super::plan::place_of;
use super::{Breakage, Destruction, Object};
use crate::world::Extra;
use crate::{ActorId, Actors, Effects};

/// The seconds over which smooth normals give way to broken ones.
const CRACKING: f32 = 0.25;

impl Destruction {
    pub(crate) fn models(&self) -> impl Iterator<Item = (&str, &Arc<Model>)> {
        self.objects.iter().filter_map(|own| Some((own.name.as_str(), own.plan.model.as_ref()?)))
    }

    /// Whether an actor that is still solid is drawn as its shards.
    pub(crate) fn stands_in_for(&self, id: ActorId) -> bool {
        self.objects.iter().any(|own| own.actor == id && own.kind() == Breakage::Damage && own.state.is_marked)
    }

    /// As they were `lag` seconds before the last step.
    pub(crate) fn extras<'a>(&'a self, actors: &Actors, effects: &'a Effects, lag: f32) -> Vec<Extra<'a>> {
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
            if let Some(damage) = effects.damages.iter().find(|own| own.path() == object.path()) {
                let is_shown = self.is_rehearsing || object.state.is_marked && (!actor.is_hidden || object.is_broken());
                return is_shown.then(|| shown(vec![place_of(actor)], Dials::default(), Some(Carrier::Damage(damage))));
            }
            let (since, place) = object.state.since.or(self.is_rehearsing.then_some((self.steps, place_of(actor))))?;
            let size = Some(object.state.size(self.steps)).filter(|&own| own > 0.0)?;
            let (age, mut pose, mut nodes) =
                (self.steps.saturating_sub(since) as f32 * STEP - lag, model.rest_pose(), Vec::new());
            object.clip.iter().for_each(|clip| clip.sample(age.max(0.0), &mut pose));
            let scale = if object.plan.settings.clip.is_some() { object.scale } else { Vec3::ONE };
            model.place_nodes(&pose, place * Affine3A::from_scale(scale), &mut nodes);
            for (node, Piece { position, rotation, velocity, spin, .. }) in nodes.iter_mut().zip(self.pieces_of(object))
            {
                *node = Affine3A::from_rotation_translation(
                    Quat::from_scaled_axis(-spin * lag) * rotation,
                    position - velocity * lag,
                );
            }
            nodes.iter_mut().for_each(|own| own.matrix3 *= size);
            let cracked = Vec4::X * (age / CRACKING).clamp(0.0, 1.0);
            let morphs = model.find_morph(Fracture::BROKEN).unwrap_or_default();
            pose.dials.0.extend(morphs.into_iter().map(|(node, target)| (Dial::Weight(node, target), cracked)));
            Some(shown(nodes, pose.dials, None))
        };
        self.objects.iter().filter_map(extra).collect()
    }

    /// A box for each prop, and one within each shard.
    pub(crate) fn colliders(&self) -> Vec<Collider> {
        let mut all = Vec::new();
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
