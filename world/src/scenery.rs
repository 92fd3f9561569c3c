//! Keeps the geometry's solids in step with the scenery among the actors.

use std::collections::BTreeMap;
use std::sync::Arc;

use diptych_assets::{Model, Node};
use diptych_renderer::Role;
use diptych_sims::{Geometry, Solid, SolidId, Surface};
use glam::Affine3A;

use crate::{Actor, ActorId, Actors, Error, Result};

struct Marks {
    porous: bool,
    thin: bool,
}

/// Shares a primitive's triangles among all that show it, by its address.
#[derive(Default)]
pub struct Surfaces(BTreeMap<usize, Arc<Surface>>);

impl Surfaces {
    /// A model's parts that are not skinned, each in the space of its node.
    fn parts(&mut self, model: &Model, is_wanted: impl Fn(Marks) -> bool) -> Vec<(usize, Solid)> {
        let marked = |tag: &str, flag: fn(&Node) -> bool| {
            let tagged = model.nodes.iter().map(|node| node.tags.iter().any(|own| own.eq_ignore_ascii_case(tag)));
            let inherited = model.with_descendants(tagged.collect());
            inherited.into_iter().zip(&model.nodes).map(|(is_tagged, node)| is_tagged || flag(node)).collect::<Vec<_>>()
        };
        let (porous, thin) = (marked("porous", |node| node.porous), marked("thin", |node| node.thin));
        let parts = model.parts().filter(|part| {
            part.skin.is_none() && is_wanted(Marks { porous: porous[part.node], thin: thin[part.node] })
        });
        let solid = |part: diptych_assets::Part| {
            let known = self.0.entry(std::ptr::from_ref(part.primitive).addr());
            let surface = known.or_insert_with(|| Surface::of(part.primitive).into()).clone();
            (part.node, Solid { surface, transform: part.instance, is_thin: thin[part.node] })
        };
        parts.map(solid).collect()
    }

    fn placed(&mut self, actor: &Actor, is_wanted: impl Fn(Marks) -> bool) -> Vec<Solid> {
        let parts = self.parts(actor.model(), is_wanted);
        let copies = actor.copies().flat_map(|copy| parts.iter().map(move |own| (copy, own)));
        copies
            .map(|(copy, (node, own))| Solid { transform: copy * actor.nodes[*node] * own.transform, ..own.clone() })
            .collect()
    }

    /// Those of a placed actor, in the world.
    pub fn of_actor(&mut self, actor: &Actor, with_porous: bool) -> Vec<Solid> {
        self.placed(actor, |own| with_porous || !own.porous)
    }

    /// Only its thin ones.
    pub fn thin_of(&mut self, actor: &Actor) -> Vec<Solid> {
        self.placed(actor, |own| own.thin && !own.porous)
    }

    /// Those of all the scenery.
    pub fn of_scenery(&mut self, actors: &Actors) -> Vec<Solid> {
        scenery(actors).flat_map(|(_, actor)| self.of_actor(actor, false)).collect()
    }
}

pub fn scenery(actors: &Actors) -> impl Iterator<Item = (ActorId, &Actor)> {
    actors.iter().filter(|&(id, own)| !own.is_hidden && actors.role(id) == Role::Scenery)
}

fn revision(actor: &Actor) -> Option<u64> {
    actor.places.as_ref().map(diptych_renderer::Places::revision)
}

struct Part {
    node: usize,
    /// What moves it further, if it is of a static model.
    copy: Affine3A,
    solid: Solid,
    /// With where its node was then.
    added: Option<(SolidId, Affine3A)>,
}

struct Entry {
    model: Arc<Model>,
    /// That of its places.
    revision: Option<u64>,
    parts: Vec<Part>,
}

#[derive(Default)]
pub struct Scenery(BTreeMap<ActorId, Entry>);

impl Scenery {
    /// A node that is moving is taken out, since it is a body then, and is put back where it comes to rest.
    pub fn update(&mut self, actors: &Actors, geometry: &mut Geometry) -> Result<()> {
        let is_gone = |&id: &ActorId, entry: &mut Entry| {
            let is_there =
                |own: &&Actor| !own.is_hidden && actors.role(id) == Role::Scenery && revision(own) == entry.revision;
            let now = actors.get(id).ok().filter(is_there).map(Actor::model);
            // A change of material makes a new model, but not a new shape.
            let is_alike = |now: &&Arc<Model>| {
                Arc::ptr_eq(now, &entry.model) || now.nodes == entry.model.nodes && now.meshes == entry.model.meshes
            };
            now.filter(is_alike).map(|now| entry.model = now.clone()).is_none()
        };
        let gone = self.0.extract_if(.., is_gone).flat_map(|(_, entry)| entry.parts);
        gone.filter_map(|part| part.added).for_each(|(id, _)| _ = geometry.remove(id));

        let mut surfaces = Surfaces::default();
        for (id, actor) in scenery(actors) {
            let entry = self.0.entry(id).or_insert_with(|| {
                let parts = surfaces.parts(actor.model(), |own| !own.porous);
                let copy =
                    |copy| parts.iter().cloned().map(move |(node, solid)| Part { node, copy, solid, added: None });
                Entry {
                    model: actor.model().clone(),
                    revision: revision(actor),
                    parts: actor.copies().flat_map(copy).collect(),
                }
            });
            for Part { node, copy, solid, added } in &mut entry.parts {
                let now = actor.nodes[*node];
                added.take_if(|(_, then)| *then != now).into_iter().for_each(|(id, _)| _ = geometry.remove(id));
                if added.is_none() && now.is_finite() && actor.stepped.nodes.get(*node).is_none_or(|&own| own == now) {
                    let id = geometry.add(Solid { transform: *copy * now * solid.transform, ..solid.clone() });
                    *added = Some((id.map_err(|error| Error::from(error).under(&["models", &actor.name]))?, now));
                }
            }
        }
        Ok(())
    }
}
