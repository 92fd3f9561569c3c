//! All that is made for a breakage before it happens. Nothing here needs a GPU.

use std::collections::BTreeMap;
use std::sync::Arc;

use diptych_assets::generate::hash;
use diptych_assets::{Bounds, Channel, ChannelTarget, Clip, Fracture, Interpolation, Model, Property, SettingError};
use diptych_sims::debris::Piece;
use diptych_sims::geometry::{Solid, Surface};
use diptych_sims::rigid::RigidShape;
use diptych_sims::{Hit, Rigids, STEP};
use glam::{Affine3A, IVec2, Quat, Vec3};

use super::{Breakage, DestructionSettings, Object};
use crate::media::{Reader, unread};
use crate::scenery::{Surfaces, scenery};
use crate::{Actor, ActorId, Actors, EffectSettings, Result, find};

const MAX_OBJECTS: usize = 4096;
/// A bake ends when all is still, and at the latest after so many steps. It keeps every other one.
const BAKED_STEPS: u32 = 480;

/// What the copies of one model share. Its lengths are in metres, from the actor's origin.
#[derive(Debug)]
pub struct Plan {
    pub settings: DestructionSettings,
    pub hull: RigidShape,
    /// What hits and touches must reach: its very triangles, so that an archway can be run through.
    pub skin: RigidShape,
    /// What shows once it has broken or, with a map of damage, from the start.
    pub model: Option<Arc<Model>>,
    /// The pivot and the hull of each shard.
    pub shards: Vec<(Vec3, RigidShape)>,
    /// With a map of damage, the pivots alone.
    pub pivots: Vec<Vec3>,
    /// The box of a map of damage.
    pub bounds: Bounds,
}

impl Plan {
    pub fn new(actor: &Actor, settings: DestructionSettings, broken: Option<&Model>) -> Result<Self, SettingError> {
        settings.validate()?;
        let (whole, scale) = (actor.model(), Affine3A::from_scale(actor.transform.scale));
        let hull = RigidShape::around(whole.points(&whole.rest_pose(), scale));
        let hull = hull.ok_or_else(|| SettingError::new("model", "shows nothing that could break"))?;
        let parts = whole.flattened(scale).meshes.swap_remove(0).primitives;
        let skin = RigidShape::of_triangles(
            parts.iter().flat_map(|own| Solid::from(Surface::of(own)).triangles().collect::<Vec<_>>()),
        );
        let (skin, shards, pivots) = (skin.unwrap_or(hull.clone()), Vec::new(), Vec::new());
        let mut plan = Self { bounds: hull.bounds(), settings, hull, skin, model: None, shards, pivots };
        if let Some(name) = &plan.settings.clip {
            let index = find("clip", "clip", name, whole.clips.iter().map(|own| own.name.as_str()))?;
            let mut model = Model { clips: vec![whole.clips[index].clone()], ..Model::clone(whole) };
            model.mend();
            plan.model = Some(model.into());
        } else if !matches!(plan.settings.kind, Breakage::Debris | Breakage::Prop) {
            let mut fracture = match broken {
                Some(broken) => {
                    Fracture::of_nodes(broken, scale).map_err(|error| SettingError::new("file", error.problem))?
                }
                None => Fracture::cut(whole, scale, &plan.settings.fracture())?,
            };
            if plan.settings.kind == Breakage::Damage {
                (plan.model, plan.bounds) = (Some(fracture.pivoted().into()), fracture.bounds());
                plan.pivots = fracture.shards.iter().map(|own| own.pivot).collect();
            } else {
                // A little smaller than they look, so that neighbours do not start out wedged.
                let hull = |own: &diptych_assets::Shard| RigidShape::around(own.points().map(|own| own * 0.97));
                let solid = std::mem::take(&mut fracture.shards)
                    .into_iter()
                    .filter_map(|own| Some(((own.pivot, hull(&own)?), own)));
                (plan.shards, fracture.shards) = solid.unzip();
                plan.model = Some(fracture.skinned().into());
            }
        }
        Ok(plan)
    }

    /// Each shard as it starts out, from an object at `place`.
    pub fn scattered(&self, place: Affine3A, hit: Option<&Hit>) -> impl Iterator<Item = Piece> {
        let (middle, rotation) = (place.transform_point3(self.bounds.center()), Quat::from_mat3a(&place.matrix3));
        self.shards.iter().zip(0..).map(move |((pivot, hull), index)| {
            let chance =
                |first: i32| Vec3::from([0, 1, 2].map(|axis| 2.0 * hash(IVec2::new(index, first + axis), 31) - 1.0));
            let position = place.transform_point3(*pivot);
            let apart = ((position - middle).normalize_or_zero() + 0.5 * chance(0)) * self.settings.speed;
            let velocity = apart + hit.map_or(Vec3::ZERO, |own| own.push_at(position));
            let spin = chance(3) * (velocity.length() / hull.bounds().size().length()).min(8.0);
            Piece { position, rotation, velocity, spin, is_asleep: false, _more: () }
        })
    }

    /// Lets the shards of an object at `place` fall among some scenery, and records that as a clip.
    fn bake(&self, place: Affine3A, scenery: Vec<Solid>) -> Clip {
        let (mut rigids, back, mut keys) = (Rigids::default(), place.inverse(), Vec::<Vec<Piece>>::new());
        rigids.set_scenery(scenery);
        let ids: Vec<_> =
            self.scattered(place, None).zip(&self.shards).map(|(start, own)| rigids.add(&own.1, start)).collect();
        let is_still = |pieces: &Vec<Piece>| pieces.iter().all(|own| own.velocity.length() + own.spin.length() < 0.02);
        while keys.len() < BAKED_STEPS as usize / 2 && (keys.len() < 10 || !keys.last().is_some_and(is_still)) {
            keys.push(ids.iter().filter_map(|&id| rigids.get(id)).collect());
            (0..2).for_each(|_| rigids.step(&[]));
        }
        let channel = |(shard, property)| {
            let value = |own: &Piece| match property {
                Property::Translation => back.transform_point3(own.position).extend(0.0),
                _ => (Quat::from_mat3a(&back.matrix3) * own.rotation).into(),
            };
            Channel {
                target: ChannelTarget::Node(shard, property),
                interpolation: Interpolation::Linear,
                times: (0..keys.len()).map(|key| 2.0 * STEP * key as f32).collect(),
                values: keys.iter().map(|own| value(&own[shard])).collect(),
            }
        };
        let channels = (0..ids.len()).flat_map(|shard| [(shard, Property::Translation), (shard, Property::Rotation)]);
        Clip { name: "break".into(), channels: channels.map(channel).collect(), _more: () }
    }
}

/// Where an actor stands, without its scale.
pub fn place_of(actor: &Actor) -> Affine3A {
    actor.origin * Affine3A::from_scale(actor.transform.scale.recip())
}

/// That of its first node, in the step that is being taken.
pub fn velocity_of(actor: &Actor) -> Vec3 {
    let both = actor.nodes.first().zip(actor.stepped.nodes.first());
    both.map_or(Vec3::ZERO, |(now, before)| ((now.translation - before.translation) / STEP).into())
        .clamp_length_max(1000.0)
}

/// Makes a placed actor one that can break.
pub fn object(actors: &mut Actors, id: ActorId, plan: Arc<Plan>) -> Result<Object> {
    let (actor, settings) = (actors.get(id)?, &plan.settings);
    let linked = settings
        .linked
        .iter()
        .map(|name| actors.family(name).map_err(|error| SettingError::new("linked", error.problem)));
    let linked = linked.collect::<Result<Vec<_>, _>>()?.concat();
    let clip =
        (settings.kind == Breakage::Baked).then(|| match plan.model.as_ref().and_then(|own| own.clips.first()) {
            Some(own) => own.clone(),
            None => {
                let others = scenery(actors).filter(|own| own.0 != id && !linked.contains(&own.0));
                plan.bake(place_of(actor), others.flat_map(|own| Surfaces::default().of_actor(own.1, false)).collect())
            }
        });
    let (name, scale) = (actor.name.clone(), actor.transform.scale);
    if settings.kind == Breakage::Prop {
        actors.detach(id)?;
        actors.get_mut(id)?.role = diptych_renderer::Role::Prop;
    }
    Ok(Object {
        actor: id,
        path: format!("destruction.{name}"),
        posing: plan.model.as_deref().map(super::showing::Posing::of).unwrap_or_default(),
        name,
        scale,
        linked,
        clip: clip.map(Arc::new),
        state: super::State::new(&plan),
        bodies: Vec::new(),
        wear: vec![0.0; plan.pivots.len()],
        plan,
    })
}

/// What a scene's tables make breakable.
pub fn objects_of(
    tables: &BTreeMap<String, DestructionSettings>,
    actors: &mut Actors,
    effects: &EffectSettings,
    read: Reader,
) -> Result<Vec<Object>> {
    let mut objects = Vec::<Object>::new();
    for (name, own) in tables {
        let mut add = || -> Result<()> {
            let settings = DestructionSettings { debris: own.debris(name).map(Into::into), ..own.clone() };
            settings.debris.iter().try_for_each(|own| {
                find("debris", "debris", own, effects.debris.keys().map(String::as_str)).map(drop)
            })?;
            settings.particles.iter().try_for_each(|own| {
                find("particles", "effect", own, effects.particles.keys().map(String::as_str)).map(drop)
            })?;
            let ids = actors.family(own.model.as_ref().unwrap_or(name))?;
            if objects.iter().any(|own| ids.contains(&own.actor)) {
                return Err(SettingError::new("model", "names a model that another table breaks already").into());
            }
            if objects.len() + ids.len() > MAX_OBJECTS {
                return Err(
                    SettingError::new("model", format_args!("makes over {MAX_OBJECTS} things that can break")).into()
                );
            }
            let broken = own.file.as_deref().map(read).transpose().map_err(unread("file"))?;
            let plan = Arc::new(Plan::new(actors.get(ids[0])?, settings, broken.as_deref())?);
            ids.into_iter().try_for_each(|id| object(actors, id, plan.clone()).map(|own| objects.push(own)))
        };
        add().map_err(|error| error.under(&["destruction", name]))?;
    }
    Ok(objects)
}
