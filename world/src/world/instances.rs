//! Lists all that a world shows as meshes.

use std::sync::Arc;

use diptych_assets::{Dials, Model};
use diptych_renderer::{Camera, Carrier, Instance, Light, Role};
use diptych_sims::Simulation;
use glam::Affine3A;

use crate::uploads::Uploads;
use crate::wet::Wardrobe;
use crate::{Actor, ActorId, Actors, Effects, recycled};

/// A model that is shown and is no actor's.
pub(crate) struct Extra<'a> {
    pub name: &'a str,
    pub model: &'a Arc<Model>,
    pub nodes: Vec<Affine3A>,
    pub dials: Dials,
    pub casts_shadow: bool,
    pub role: Role,
    pub carrier: Option<Carrier<'a>>,
}

/// The lists of one picture, kept for the next.
#[derive(Default)]
pub(super) struct Room {
    pub instances: Vec<Instance<'static>>,
    pub lights: Vec<Light>,
    indices: slotmap::SecondaryMap<ActorId, usize>,
}

impl Effects {
    /// Its debris, and its particles that are meshes. On a stage, whose shadows are baked, they cast none.
    pub(super) fn swarms(&self, is_staged: bool) -> impl Iterator<Item = Extra<'_>> {
        let debris = self.debris.iter().map(|own| (own.path(), own.model(), Carrier::Debris(own)));
        let showers = self.showers.iter().filter_map(|own| Some((own.path(), own.mesh()?, Carrier::Shower(own))));
        debris.chain(showers).map(move |(name, model, carrier)| Extra {
            name,
            model,
            nodes: vec![Affine3A::IDENTITY; model.nodes.len()],
            dials: Dials::default(),
            casts_shadow: !is_staged,
            role: Role::Scenery,
            carrier: Some(carrier),
        })
    }
}

pub(super) fn instances<'a>(
    actors: &'a Actors,
    extras: &'a [Extra],
    is_replaced: impl Fn(ActorId) -> bool,
    uploads: &Uploads,
    wardrobe: &'a Wardrobe,
    camera: &Camera,
    room: &mut Room,
) -> Vec<Instance<'a>> {
    let shown = || actors.iter().filter(|&(id, own)| !own.is_hidden && !is_replaced(id));
    let indices = &mut room.indices;
    indices.clear();
    indices.extend(shown().zip(0..).map(|((id, _), index)| (id, index)));
    let instance = |(id, actor): (ActorId, &'a Actor)| {
        let chain = || actors.chain(id).filter_map(|link| actors.get(link).ok());
        let fill = |own: &Actor| {
            own.fill
                .as_ref()
                .and_then(|(fill, node)| Some(fill.light(own.nodes.get(*node)?.translation.into(), camera)))
        };
        Instance {
            name: if actor.family.is_empty() { &actor.name } else { &actor.family },
            model: uploads.id_of(actor),
            nodes: &actor.nodes,
            dials: &actor.pose.dials,
            casts_shadow: actor.casts_shadow,
            role: actors.role(id),
            holder: actors.chain(id).skip(1).last().and_then(|holder| indices.get(holder).copied()),
            fill: chain().find_map(fill),
            wetness: wardrobe.get(id),
            carrier: None,
            places: actor.places.as_ref(),
        }
    };
    let extra = |own: &'a Extra| {
        let Extra { name, ref nodes, ref dials, casts_shadow, role, carrier, .. } = *own;
        Instance {
            name,
            model: uploads.id(own.model),
            nodes,
            dials,
            casts_shadow,
            role,
            holder: None,
            fill: None,
            wetness: None,
            carrier,
            places: None,
        }
    };
    let mut all = recycled(std::mem::take(&mut room.instances));
    all.extend(shown().map(instance).chain(extras.iter().map(extra)));
    all
}
