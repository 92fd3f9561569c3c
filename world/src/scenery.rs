//! Keeps the geometry's solids in step with the scenery among the actors.

use std::collections::BTreeMap;
use std::sync::Arc;

use diptych_assets::terrain::Terrain;
use diptych_assets::{Model, Node};
use diptych_renderer::{Places, Revision, Role};
use diptych_sims::Geometry;
use diptych_sims::geometry::{Solid, SolidId, Surface};
use glam::Affine3A;

use crate::{Actor, ActorId, Actors, Result};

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
            let surface = known
                .or_insert_with(|| {
                    model.materials[part.primitive.material]
                        .growth
                        .map_or_else(|| Surface::of(part.primitive), |_| Surface::new(part.primitive.trunk()))
                        .into()
                })
                .clone();
            (part.node, Solid { surface, transform: part.instance, is_thin: thin[part.node], _more: () })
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

    /// Those of all the scenery, and the terrains.
    pub fn of_scenery(&mut self, actors: &Actors) -> Vec<Solid> {
        let terrains = actors.terrains.values().map(|own| Surface::of_terrain(own).into());
        scenery(actors).flat_map(|(_, actor)| self.of_actor(actor, false)).chain(terrains).collect()
    }
}

fn is_scenery(actors: &Actors, id: ActorId, actor: &Actor) -> bool {
    !actor.is_hidden && actor.cutting.is_none() && actors.role(id) == Role::Scenery
}

pub fn scenery(actors: &Actors) -> impl Iterator<Item = (ActorId, &Actor)> {
    actors.iter().filter(|&(id, own)| is_scenery(actors, id, own))
}

/// One copy of a model.
struct Placed {
    /// What moves it further, if it is of a static model.
    place: Affine3A,
    /// For each part, with where its node was then.
    added: Vec<Option<(SolidId, Affine3A)>>,
}

impl Placed {
    fn remove(self, geometry: &mut Geometry) {
        self.added.into_iter().flatten().for_each(|(id, _)| _ = geometry.remove(id));
    }
}

struct Entry {
    model: Arc<Model>,
    /// Each with its node.
    parts: Vec<(usize, Solid)>,
    /// By the index of their place.
    copies: BTreeMap<usize, Placed>,
    /// For a static model, the revision of its places and the nodes that were last followed.
    followed: Option<(Revision, Vec<Affine3A>)>,
}

#[derive(Default)]
pub struct Scenery(BTreeMap<ActorId, Entry>, Vec<(Terrain, SolidId)>);

impl Scenery {
    /// A node that is moving is taken out, since it is a body then, and is put back where it comes to rest.
    pub fn update(&mut self, actors: &Actors, geometry: &mut Geometry) -> Result<()> {
        let is_gone = |&id: &ActorId, entry: &mut Entry| {
            let now = actors.get(id).ok().filter(|own| is_scenery(actors, id, own)).map(Actor::model);
            // A change of material makes a new model, but not a new shape.
            let is_alike = |now: &&Arc<Model>| {
                Arc::ptr_eq(now, &entry.model) || now.nodes == entry.model.nodes && now.meshes == entry.model.meshes
            };
            now.filter(is_alike).map(|now| entry.model = now.clone()).is_none()
        };
        let gone = self.0.extract_if(.., is_gone).flat_map(|(_, entry)| entry.copies.into_values());
        gone.for_each(|own| own.remove(geometry));

        let gone = self.1.extract_if(.., |own| !actors.terrains.values().any(|now| now.is_shaped_like(&own.0)));
        gone.for_each(|own| _ = geometry.remove(own.1));
        for terrain in actors.terrains.values() {
            if !self.1.iter().any(|own| own.0.is_shaped_like(terrain)) {
                self.1.push((terrain.clone(), geometry.add(Surface::of_terrain(terrain).into())?));
            }
        }

        let mut surfaces = Surfaces::default();
        for (id, actor) in scenery(actors) {
            let entry = self.0.entry(id).or_insert_with(|| Entry {
                model: actor.model().clone(),
                parts: surfaces.parts(actor.model(), |own| !own.porous),
                copies: BTreeMap::new(),
                followed: None,
            });
            entry.follow(actor, geometry).map_err(|error| error.under(&["models", &actor.name]))?;
        }
        Ok(())
    }
}

impl Entry {
    fn follow(&mut self, actor: &Actor, geometry: &mut Geometry) -> Result<()> {
        let revision = actor.places.as_ref().map(Places::revision);
        if self.followed.as_ref().is_some_and(|own| Some(&own.0) == revision.as_ref() && own.1 == actor.nodes) {
            return Ok(());
        }
        let place = |index: usize| {
            actor.places.as_ref().map_or((index == 0).then_some(&Affine3A::IDENTITY), |own| own.get(index))
        };
        self.copies
            .extract_if(.., |&index, own| place(index) != Some(&own.place))
            .for_each(|own| own.1.remove(geometry));
        let places = actor
            .places
            .iter()
            .flat_map(Places::iter)
            .chain(actor.places.is_none().then_some((0, &Affine3A::IDENTITY)));
        for (index, &place) in places {
            let own = self.copies.entry(index).or_insert_with(|| Placed { place, added: vec![None; self.parts.len()] });
            for ((node, solid), added) in self.parts.iter().zip(&mut own.added) {
                let now = actor.nodes[*node];
                added.take_if(|(_, then)| *then != now).into_iter().for_each(|(id, _)| _ = geometry.remove(id));
                if added.is_none() && now.is_finite() && actor.stepped.nodes.get(*node).is_none_or(|&own| own == now) {
                    *added =
                        Some((geometry.add(Solid { transform: place * now * solid.transform, ..solid.clone() })?, now));
                }
            }
        }
        self.followed = revision.map(|own| (own, actor.nodes.clone()));
        Ok(())
    }
}
