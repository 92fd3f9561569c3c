//! Keeps each model on the device for as long as anything holds its `Arc`.

use std::cell::OnceCell;
use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::{Arc, Weak};

use diptych_assets::{Bounds, Capsule, Hull, Model, Shading};
use diptych_hal::Gpu;
use diptych_renderer::{ModelId, Preparation, Renderer, Role};
use diptych_sims::Body;

use crate::{Actor, Actors, Result};

/// What a model's copy on the device depends on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Style {
    pub texture_size: u32,
    pub shading: Shading,
    pub streams: bool,
}

struct Upload {
    /// Also keeps the address from being reused.
    model: Weak<Model>,
    id: ModelId,
    style: Style,
    /// As it was uploaded, if that differs and it has cloth.
    clothed: Option<Model>,
    /// Each is found when it is first needed.
    hulls: OnceCell<Vec<(usize, Hull)>>,
    bounds: OnceCell<Bounds>,
}

/// A model's address, whether it has levels made, and whether it is static.
type Key = (usize, bool, bool);

#[derive(Default)]
pub(crate) struct Uploads(BTreeMap<Key, Upload>);

fn address(actor: &Actor) -> Key {
    (Arc::as_ptr(actor.model()).addr(), actor.has_levels, actor.places.is_some())
}

fn plain(model: &Arc<Model>) -> Key {
    (Arc::as_ptr(model).addr(), false, false)
}

impl Uploads {
    /// Uploads the models of new actors and of `others`, with their names, and frees those that nothing holds.
    pub fn update<'a>(
        &mut self,
        gpu: &mut Gpu,
        renderer: &mut Renderer,
        actors: &'a Actors,
        others: impl Iterator<Item = (&'a str, &'a Arc<Model>)>,
        style: Style,
    ) -> Result<()> {
        for (_, upload) in self.0.extract_if(.., |_, upload| upload.model.strong_count() == 0 || upload.style != style)
        {
            renderer.remove_model(gpu, upload.id);
        }
        let actors = actors
            .iter()
            .map(|(_, own)| (own.name.as_str(), own.model(), own.transform.scale.abs().max_element(), address(own)));
        for (name, model, scale, key @ (_, levels, occludes)) in
            actors.chain(others.map(|(name, model)| (name, model, 1.0, plain(model))))
        {
            if let Entry::Vacant(entry) = self.0.entry(key) {
                let shaded = model.shaded(style.shading, scale);
                let preparation = Preparation {
                    texture_size: style.texture_size,
                    levels,
                    occludes,
                    streams: style.streams,
                    _more: (),
                };
                let id = renderer.add_model(gpu, shaded.as_ref().unwrap_or(model), &preparation);
                let id = id.map_err(|error| match error {
                    diptych_renderer::Error::Gpu(error) => error.within(format_args!("model `{name}`")).into(),
                    other => other,
                })?;
                let clothed =
                    shaded.filter(|own| own.materials.iter().any(|own| own.shading() == Some(Shading::Cloth)));
                entry.insert(Upload {
                    model: Arc::downgrade(model),
                    id,
                    style,
                    clothed,
                    hulls: OnceCell::new(),
                    bounds: OnceCell::new(),
                });
            }
        }
        Ok(())
    }

    pub fn id(&self, model: &Arc<Model>) -> ModelId {
        self.0[&plain(model)].id
    }

    pub fn id_of(&self, actor: &Actor) -> ModelId {
        self.0[&address(actor)].id
    }

    /// The actor's model, with its cloth settled.
    pub fn shaded<'a>(&'a self, actor: &'a Actor) -> &'a Model {
        self.0[&address(actor)].clothed.as_ref().unwrap_or(actor.model())
    }

    pub fn hulls(&self, actor: &Actor) -> &[(usize, Hull)] {
        self.0[&address(actor)].hulls.get_or_init(|| actor.model().fit_hulls())
    }

    /// The box around an actor's model at rest; empty until that has been uploaded.
    pub fn bounds(&self, actor: &Actor) -> Bounds {
        self.0.get(&address(actor)).map_or(Bounds::EMPTY, |own| *own.bounds.get_or_init(|| actor.model().bounds()))
    }

    /// Adds the parts of an actor's body that have moved since the last step and, unless it is scenery, the rest too.
    pub fn add_bodies(&self, actor: &Actor, bodies: &mut Vec<Body>) {
        let (nodes, stays) = (&actor.nodes, actor.role == Role::Scenery);
        let before = if actor.stepped.nodes.len() == nodes.len() { &actor.stepped.nodes } else { nodes };
        if !actor.is_hidden && actor.cutting.is_none() && actor.places.is_none() && (!stays || before != nodes) {
            for (node, hull) in self.hulls(actor) {
                let (is_moved, back) = (before[*node] != nodes[*node], before[*node] * nodes[*node].inverse());
                let earlier = |now: Capsule| Capsule {
                    ends: now.ends.map(|end| if is_moved { back.transform_point3(end) } else { end }),
                    ..now
                };
                let capsules = hull.capsules(&nodes[*node]).filter(|_| is_moved || !stays);
                bodies.extend(capsules.map(|now| Body::moved(&earlier(now), now)));
            }
        }
    }
}
