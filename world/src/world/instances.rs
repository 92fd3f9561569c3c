//! Lists all that a world shows as meshes.

use std::sync::Arc;

use diptych_assets::terrain::Terrain;
use diptych_assets::{Dials, Model, Scratch};
use diptych_renderer::{Camera, Carrier, Carving, Character, Instance, MAX_ID, Role};
use diptych_sims::Simulation;
use glam::Affine3A;
use slotmap::Key;

use crate::uploads::Uploads;
use crate::wet::Wardrobe;
use crate::{Actor, ActorId, Actors, Effects};

pub(crate) static NO_DIALS: Dials = Dials(std::collections::BTreeMap::new());

/// A model that is shown and is no actor's.
pub(crate) struct Extra<'a> {
    pub name: &'a str,
    pub model: &'a Arc<Model>,
    pub nodes: Scratch<Affine3A>,
    pub dials: &'a Dials,
    pub casts_shadow: bool,
    pub role: Role,
    pub carrier: Option<Carrier<'a>>,
}

pub(crate) type Extras<'a> = Scratch<Extra<'a>, Extra<'static>>;
/// Room for where each actor is among the instances.
pub(super) type Indices = slotmap::SecondaryMap<ActorId, usize>;

impl Effects {
    /// Its debris, and its particles that are meshes. On a stage, whose shadows are baked, they cast none.
    pub(super) fn swarms(&self, is_staged: bool) -> impl Iterator<Item = Extra<'_>> {
        let debris = self.debris.iter().map(|own| (own.path(), own.model(), Carrier::Debris(own)));
        let showers = self.showers.iter().filter_map(|own| Some((own.path(), own.mesh()?, Carrier::Shower(own))));
        debris.chain(showers).map(move |(name, model, carrier)| Extra {
            name,
            model,
            nodes: model.nodes.iter().map(|_| Affine3A::IDENTITY).collect(),
            dials: &NO_DIALS,
            casts_shadow: !is_staged,
            role: Role::Scenery,
            carrier: Some(carrier),
        })
    }
}

impl Actors {
    pub(super) fn lands(&self) -> impl Iterator<Item = Extra<'_>> {
        self.terrains.iter().map(|(name, own)| Extra {
            name,
            model: Terrain::model(),
            nodes: Scratch::from_iter([Affine3A::IDENTITY]),
            dials: &NO_DIALS,
            casts_shadow: own.casts_shadow,
            role: Role::Scenery,
            carrier: Some(Carrier::Terrain(own)),
        })
    }
}

pub(super) fn instances<'a>(
    (actors, characters): (&'a Actors, &'a [(ActorId, Character<'a>)]),
    extras: &'a [Extra],
    is_replaced: impl Fn(ActorId) -> bool,
    uploads: &Uploads,
    wardrobe: &'a Wardrobe,
    camera: &Camera,
    indices: &mut Indices,
) -> Scratch<Instance<'a>, Instance<'static>> {
    let shown = || actors.iter().filter(|&(id, own)| !own.is_hidden && !is_replaced(id));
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
            name: actor.table_name(),
            identity: id.data().as_ffi() ^ u64::from(actor.jumps) << 48,
            id: actor.id.unwrap_or(((id.data().as_ffi() as u32 - 1) % u32::from(MAX_ID - 1) + 1) as u16),
            is_character: actors.character(id).is_some(),
            character: characters.binary_search_by_key(&id, |own| own.0).ok().map(|index| &characters[index].1),
            model: uploads.id_of(actor),
            nodes: &actor.nodes,
            dials: &actor.pose.dials,
            casts_shadow: actor.casts_shadow,
            shadow_size: actor.lighting().shadow_size,
            closeup: actor.lighting().closeup.as_ref().zip(actor.lighting.1),
            ambient: actor.ambient.as_deref(),
            role: actors.role(id),
            holder: actors.chain(id).skip(1).last().and_then(|holder| indices.get(holder).copied()),
            fill: chain().find_map(fill),
            wetness: wardrobe.get(id),
            carrier: None,
            carving: match &actor.cutting {
                Some(own) => Carving::Cuts(own.carve()),
                None if actor.is_carved.unwrap_or(actors.role(id) == Role::Scenery) => Carving::Cut,
                None => Carving::Whole,
            },
            places: actor.places.as_ref(),
            _more: (),
        }
    };
    let extra = |own: &'a Extra| {
        let Extra { name, ref nodes, dials, casts_shadow, role, carrier, .. } = *own;
        Instance {
            name,
            identity: Arc::as_ptr(own.model).addr() as u64 ^ (name.as_ptr().addr() as u64).rotate_left(32),
            id: MAX_ID,
            dials,
            casts_shadow,
            role,
            carrier,
            carving: if matches!(carrier, Some(Carrier::Terrain(_))) { Carving::Cut } else { Carving::Whole },
            ..Instance::new(uploads.id(own.model), nodes)
        }
    };
    shown().map(instance).chain(extras.iter().map(extra)).collect()
}
