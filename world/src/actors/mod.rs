//! The models that are in a world, where they stand, and what they hang from. Nothing here needs a GPU.

use std::collections::BTreeMap;
use std::sync::Arc;

use diptych_assets::terrain::Terrain;
use diptych_assets::{Dials, Model, Pose, Scratch, SettingError, Transform};
use diptych_renderer::{Ambient, Places, Role, SkinFit, SkinSettings};
use diptych_sims::STEP;
use diptych_sims::cloth::Attire;
use glam::{Affine3A, FloatExt, Mat3A, Quat, Vec3, Vec3A, Vec3Swizzles};
use rayon::prelude::*;
use slotmap::{SecondaryMap, SlotMap};

use crate::animation::Stamp;
use crate::characters::head_among;
use crate::state::SavedActor;
use crate::{Animator, Cutting, Error, Fill, ModelLighting, Result, find, find_bone};

slotmap::new_key_type! {
    /// Names an actor until it is removed.
    pub struct ActorId;
}

/// Fewer actors are not worth waking threads for.
const FEW: usize = 16;

/// One appearance of a model.
#[derive(Clone, Debug)]
pub struct Actor {
    /// What [`Actors::find`] knows it by.
    pub name: String,
    /// The scene's table that made it, if one did.
    pub(crate) family: String,
    /// In the world or, while it is attached, relative to the bone.
    pub transform: Transform,
    /// Added to its position, in metres a second.
    pub velocity: Vec3,
    /// Turns it and its velocity about the y axis, in degrees a second.
    pub turn: f32,
    /// Whether it blocks light.
    pub casts_shadow: bool,
    /// Whether it is neither drawn nor felt, as when it has broken.
    pub is_hidden: bool,
    /// What it is on a stage. An attached actor is whatever its holder is, if that moves more.
    pub role: Role,
    /// Makes it static, and shows it moved by each of these. It keeps its pose, and is drawn in groups.
    pub places: Option<Places>,
    /// Whether its meshes are given levels of detail, where they have none.
    pub has_levels: bool,
    /// Whether its height is counted from the terrain under it.
    pub is_grounded: bool,
    /// Makes it a subtractive mesh.
    pub cutting: Option<Cutting>,
    /// Whether those cut it; absent, if it is scenery.
    pub is_carved: Option<bool>,
    /// What the after-light stage knows it by, from 1 to 32767; absent, a number of its own.
    pub id: Option<u16>,
    /// Whether rigs light it, and decals and that stage take it for a character; absent, if it has bones or skin, or hangs from one.
    pub is_character: Option<bool>,
    pub(crate) skin: Option<Box<(SkinSettings, SkinFit)>>,
    pub(crate) head: Option<usize>,
    /// Counts its teleports.
    pub(crate) jumps: u16,
    /// Its own light, and the node that that follows.
    pub(crate) fill: Option<(Fill, usize)>,
    /// What it asks of the light, and the node of its close-up.
    pub(crate) lighting: (ModelLighting, Option<usize>),
    /// The light that it has taken on from a bake's probes.
    pub(crate) ambient: Option<Box<Ambient>>,
    /// Multiplies the intensity of its model's lights.
    pub light_scale: f32,
    /// Its clips.
    pub animator: Animator,
    /// The bones of its that swing, and what they meet.
    pub attire: Attire,
    /// Where cloth has put those, from its origin.
    drape: Vec<(usize, Affine3A)>,
    /// Its pose, its origin and where its nodes are, as of the last [`Actors::place`].
    pub(crate) pose: Pose,
    pub(crate) origin: Affine3A,
    pub(crate) nodes: Vec<Affine3A>,
    /// What its animator was when that pose was taken.
    posed: Option<Stamp>,
    are_nodes_stale: bool,
    /// Where it was after the last step and, if moments between steps are drawn, after the one before.
    pub(crate) stepped: Placed,
    earlier: Placed,
    spare_poses: [Pose; 3],
}

/// Where an actor was. It has no nodes before the first step.
#[derive(Clone, Debug, Default)]
pub(crate) struct Placed {
    pub nodes: Vec<Affine3A>,
    dials: Dials,
    origin: Vec3A,
}

impl Actor {
    /// An actor in its rest pose at the origin. Actors that share an `Arc` share its memory on the device.
    pub fn new(model: impl Into<Arc<Model>>) -> Result<Self> {
        let model = model.into();
        model.validate().map_err(|problem| Error::Misuse(format!("the model's {problem}")))?;
        Ok(Self {
            name: String::new(),
            family: String::new(),
            transform: Transform::IDENTITY,
            velocity: Vec3::ZERO,
            turn: 0.0,
            casts_shadow: true,
            is_hidden: false,
            role: Role::Fighter,
            places: None,
            has_levels: false,
            is_grounded: false,
            cutting: None,
            is_carved: None,
            id: None,
            is_character: None,
            skin: None,
            head: head_among(&model, model.skins.iter().flat_map(|own| &own.joints).copied()),
            jumps: 0,
            fill: None,
            lighting: Default::default(),
            ambient: None,
            light_scale: 1.0,
            attire: Attire::default(),
            drape: Vec::new(),
            pose: Pose::default(),
            origin: Affine3A::IDENTITY,
            animator: Animator::new(model),
            nodes: Vec::new(),
            posed: None,
            are_nodes_stale: true,
            stepped: Placed::default(),
            earlier: Placed::default(),
            spare_poses: Default::default(),
        })
    }

    /// Static scenery with levels of detail: a copy of a model at each of some places.
    pub fn scenery(model: impl Into<Arc<Model>>, places: impl IntoIterator<Item = Affine3A>) -> Result<Self> {
        Ok(Self {
            places: Some(places.into_iter().collect()),
            has_levels: true,
            role: Role::Scenery,
            ..Self::new(model)?
        })
    }

    /// What each copy of it is moved by.
    pub(crate) fn copies(&self) -> impl Iterator<Item = Affine3A> {
        let places = self.places.iter().flat_map(Places::iter).map(|own| *own.1);
        places.chain(self.places.is_none().then_some(Affine3A::IDENTITY))
    }

    /// The model that it shows.
    pub fn model(&self) -> &Arc<Model> {
        self.animator.model()
    }

    /// Gives it a fill light, or takes that away.
    pub fn set_fill(&mut self, fill: Option<Fill>) -> Result<(), SettingError> {
        let followed = |fill: Fill| fill.validate().and(fill.node(self.model())).map(|node| (fill, node));
        self.fill = fill.map(followed).transpose().map_err(|error| error.under(&["fill"]))?;
        Ok(())
    }

    /// Makes the next step take it to have been wherever it is put, so that a jump raises no wave, jerks no cloth, leaves no streak and brings no light along.
    pub fn teleport(&mut self) {
        (self.ambient, self.jumps) = (None, self.jumps.wrapping_add(1));
        self.stepped.nodes.clear();
        self.earlier.nodes.clear();
    }

    pub(crate) fn points(&self) -> impl Iterator<Item = Vec3> {
        // What is static may be a million things, so the corners of its boxes stand for it.
        let boxes = self.places.iter().flat_map(|places| {
            let whole = self.model().rough_bounds(&self.nodes);
            places.iter().filter(move |_| !whole.is_empty()).flat_map(move |own| whole.transformed(own.1).corners())
        });
        let own = self.places.is_none().then(|| self.model().points(&self.pose, self.origin));
        own.into_iter().flatten().chain(boxes).filter(|point| point.is_finite())
    }

    pub(crate) fn scale(&self) -> f32 {
        self.transform.scale.abs().as_dvec3().element_product().cbrt() as f32
    }

    /// Hangs some of its nodes on cloth, or none, from the next [`Actors::place`] on.
    pub(crate) fn set_drape(&mut self, nodes: impl IntoIterator<Item = (usize, Affine3A)>) {
        let (back, was_draped) = (self.origin.inverse(), !self.drape.is_empty());
        self.drape.clear();
        self.drape.extend(nodes.into_iter().map(|(node, own)| (node, back * own)));
        self.are_nodes_stale |= was_draped || !self.drape.is_empty();
    }

    /// What moves it while it hangs from nothing. A hole counts as the ground that was there.
    fn lift(&self, terrains: &BTreeMap<String, Terrain>) -> Affine3A {
        let under = terrains
            .values()
            .filter(|_| self.is_grounded)
            .filter_map(|own| own.land().heights.surface(self.transform.translation.xz()));
        under
            .map(|own| own.0)
            .reduce(f32::max)
            .map_or(Affine3A::IDENTITY, |own| Affine3A::from_translation(Vec3::Y * own))
    }

    fn is_placed(&self, grip: Affine3A) -> bool {
        self.posed == Some(self.animator.stamp())
            && !self.are_nodes_stale
            && self.origin == grip * self.transform.matrix()
    }

    fn place(&mut self, grip: Affine3A) {
        if self.is_placed(grip) {
            return;
        }
        let Self { animator, transform, pose, posed, origin, nodes, are_nodes_stale, drape, spare_poses, .. } = self;
        if posed.replace(animator.stamp()) != *posed {
            animator.pose_into(pose, spare_poses);
        }
        (*origin, *are_nodes_stale) = (grip * transform.matrix(), false);
        animator.model().place_nodes(pose, *origin, nodes);
        drape.iter().for_each(|&(node, own)| nodes.get_mut(node).into_iter().for_each(|node| *node = *origin * own));
    }

    fn step(&mut self) {
        let travel = self.animator.advance(1.0 / f64::from(diptych_sims::STEPS_PER_SECOND));
        let Transform { translation, rotation, scale } = &mut self.transform;
        *translation += *rotation * (travel.translation * *scale) + self.velocity * STEP;
        if self.turn != 0.0 || travel.rotation != Quat::IDENTITY {
            let turn = Quat::from_rotation_y((self.turn * STEP).to_radians());
            *rotation = (turn * *rotation * travel.rotation).normalize();
            self.velocity = turn * self.velocity;
        }
    }
}

/// All the actors of a world.
#[derive(Clone, Debug, Default)]
pub struct Actors {
    all: SlotMap<ActorId, Actor>,
    /// For each attached actor, its holder and the node.
    holders: SecondaryMap<ActorId, (ActorId, usize)>,
    /// The ground that they stand on, by name. It is drawn and felt like scenery.
    pub terrains: BTreeMap<String, Terrain>,
}

impl Actors {
    /// Adds an actor.
    pub fn spawn(&mut self, actor: Actor) -> ActorId {
        self.all.insert(Actor { stepped: Placed::default(), earlier: Placed::default(), ..actor })
    }

    /// Takes an actor out. What was attached to it stays where it is.
    pub fn remove(&mut self, id: ActorId) -> Result<Actor> {
        let held: Vec<_> = self.holders.iter().filter(|(_, (holder, _))| *holder == id).map(|(held, _)| held).collect();
        held.into_iter().chain([id]).try_for_each(|each| self.detach(each))?;
        self.all.remove(id).ok_or_else(gone)
    }

    /// An actor.
    pub fn get(&self, id: ActorId) -> Result<&Actor> {
        self.all.get(id).ok_or_else(gone)
    }

    /// An actor, to move or animate.
    pub fn get_mut(&mut self, id: ActorId) -> Result<&mut Actor> {
        self.all.get_mut(id).ok_or_else(gone)
    }

    /// The first actor of a name, such as that of a scene's `[models.<name>]`.
    pub fn find(&self, name: &str) -> Result<ActorId, SettingError> {
        let named = || self.iter().filter(|(_, actor)| !actor.name.is_empty());
        let index = find("model", "model", name, named().map(|(_, actor)| actor.name.as_str()))?;
        Ok(named().nth(index).expect("it was found among them").0)
    }

    /// Every actor.
    pub fn iter(&self) -> impl Iterator<Item = (ActorId, &Actor)> {
        self.all.iter()
    }

    /// Makes an actor follow a bone, or any node, of another. It takes the bone's place and turn but not its scale, so
    /// its own transform stays in metres.
    pub fn attach(&mut self, id: ActorId, holder: ActorId, bone: &str) -> Result<()> {
        let node = find_bone(self.get(holder)?.model(), "bone", bone)?;
        if self.chain(holder).any(|link| link == id) {
            return Err(SettingError::new("model", "would hang the model from itself").into());
        }
        self.get(id)?;
        self.holders.insert(id, (holder, node));
        self.all[id].teleport();
        Ok(())
    }

    /// Lets go of an actor where it is.
    pub fn detach(&mut self, id: ActorId) -> Result<()> {
        self.get(id)?;
        let Some((holder, node)) = self.holders.remove(id) else { return Ok(()) };
        let (grip, actor) = (self.grip(holder, node), &mut self.all[id]);
        actor.transform.translation = grip.transform_point3(actor.transform.translation);
        actor.transform.rotation = Quat::from_mat3a(&grip.matrix3) * actor.transform.rotation;
        Ok(())
    }

    /// Where a bone is in the world now, and how it is turned.
    pub fn bone(&mut self, id: ActorId, bone: &str) -> Result<Affine3A> {
        let node = find_bone(self.get(id)?.model(), "bone", bone)?;
        Ok(self.grip(id, node))
    }

    /// The same for a bone that a setting names, as of the last [`place`](Self::place).
    pub(crate) fn holder(&self, attach: &diptych_sims::Attach) -> Result<Affine3A> {
        let id = self.find(&attach.model)?;
        Ok(self.placed_grip(id, find_bone(self.get(id)?.model(), "bone", &attach.bone)?))
    }

    /// What an actor is on a stage, counting what it hangs from.
    pub(crate) fn role(&self, id: ActorId) -> Role {
        self.chain(id).filter_map(|link| self.all.get(link)).map(|own| own.role).max().unwrap_or(Role::Scenery)
    }

    /// Whether neither it nor what it hangs from moves.
    pub(crate) fn stays(&self, id: ActorId) -> bool {
        self.role(id) != Role::Fighter
    }

    pub(crate) fn save(&self) -> Vec<SavedActor> {
        let save = |Actor { name, transform, velocity, turn, animator, is_hidden, ambient, .. }: &Actor| SavedActor {
            ambient: ambient.clone(),
            is_hidden: *is_hidden,
            name: name.clone(),
            transform: *transform,
            velocity: *velocity,
            turn: *turn,
            tracks: animator.tracks().to_vec(),
            wetness: Vec::new(),
        };
        self.in_saved_order().map(|own| save(own.1)).collect()
    }

    /// By name, so that a state fits a world whose actors were spawned in another order.
    pub(crate) fn in_saved_order(&self) -> impl Iterator<Item = (ActorId, &Actor)> {
        let mut all = Vec::from_iter(self.iter());
        all.sort_by_key(|own| &own.1.name);
        all.into_iter()
    }

    /// These actors as they were saved.
    pub(crate) fn restored(&self, saved: &[SavedActor]) -> Result<Self, String> {
        if saved.len() != self.all.len() {
            return Err(format!("it has {} models, not {}", saved.len(), self.all.len()));
        }
        let mut restored = self.clone();
        for ((id, _), saved) in self.in_saved_order().zip(saved) {
            let actor = &mut restored.all[id];
            let is_finite = saved.transform.is_finite()
                && saved.ambient.as_ref().is_none_or(|own| own.is_finite())
                && (saved.velocity + saved.turn + saved.wetness.iter().sum::<f32>()).is_finite();
            if actor.name != saved.name || !is_finite || !actor.animator.set_tracks(&saved.tracks) {
                return Err(format!("its model `{}` is not like `{}`", saved.name, actor.name));
            }
            (actor.transform, actor.velocity, actor.turn) = (saved.transform, saved.velocity, saved.turn);
            (actor.is_hidden, actor.ambient) = (saved.is_hidden, saved.ambient.clone());
        }
        restored.place();
        restored.settle();
        Ok(restored)
    }

    /// Takes over a changed copy of itself. The very places stay, since the renderer would take their copies for new ones.
    pub(crate) fn replace_with(&mut self, mut copy: Self) {
        copy.all.values_mut().zip(self.all.values_mut()).for_each(|(new, old)| new.places = old.places.take());
        *self = copy;
    }

    /// Moves every actor on by one step.
    pub(crate) fn step(&mut self) {
        self.all.values_mut().for_each(Actor::step);
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (ActorId, &mut Actor)> {
        self.all.iter_mut()
    }

    /// Adds a copy of an actor, which hangs from what that does.
    pub(crate) fn duplicate(&mut self, id: ActorId) -> ActorId {
        let copy = self.spawn(self.all[id].clone());
        self.holders.get(id).copied().into_iter().for_each(|holder| _ = self.holders.insert(copy, holder));
        copy
    }

    /// Keeps where the last step left actors, to go back toward after the next.
    pub(crate) fn remember(&mut self) {
        for Actor { earlier, stepped, .. } in self.all.values_mut().filter(|own| own.places.is_none()) {
            earlier.nodes.clone_from(&stepped.nodes);
            earlier.dials.copy_from(&stepped.dials);
            earlier.origin = stepped.origin;
        }
    }

    /// Moves the placed nodes a share of the way back to those remembered, until they are next placed.
    pub(crate) fn go_back(&mut self, share: f32) {
        for Actor { earlier, nodes, pose, origin, posed, .. } in
            self.all.values_mut().filter(|own| own.earlier.nodes.len() == own.nodes.len())
        {
            *posed = None;
            origin.translation = origin.translation.lerp(earlier.origin, share);
            for (now, then) in nodes.iter_mut().zip(&earlier.nodes) {
                // Each axis keeps its length, so what spins does not shrink.
                let axis = |index: usize| {
                    let [now, then] = [&*now, then].map(|own| own.matrix3.col(index));
                    now.lerp(then, share).normalize_or_zero() * now.length().lerp(then.length(), share)
                };
                let matrix3 = Mat3A::from_cols(axis(0), axis(1), axis(2));
                *now = Affine3A { matrix3, translation: now.translation.lerp(then.translation, share) };
            }
            for (dial, now) in &mut pose.dials.0 {
                *now = now.lerp(*earlier.dials.0.get(dial).unwrap_or(now), share);
            }
        }
    }

    /// Makes where actors are now the place that the next step's velocities start from.
    pub(crate) fn settle(&mut self) {
        for Actor { stepped, nodes, pose, origin, .. } in self.all.values_mut().filter(|own| own.places.is_none()) {
            stepped.nodes.clone_from(nodes);
            stepped.dials.copy_from(&pose.dials);
            stepped.origin = origin.translation;
        }
    }

    /// Brings every actor's nodes up to date, holders first.
    pub(crate) fn place(&mut self) {
        let free = self.all.iter_mut().filter(|own| !self.holders.contains_key(own.0)).map(|own| own.1);
        let unplaced = free.filter(|own| !own.is_placed(own.lift(&self.terrains)));
        Scratch::<_, usize>::from_iter(unplaced)
            .par_iter_mut()
            .with_min_len(FEW)
            .for_each(|own| own.place(own.lift(&self.terrains)));

        let mut held: Scratch<_> = self.holders.keys().map(|id| (self.chain(id).count(), id)).collect();
        held.sort_unstable();
        held.iter().for_each(|own| self.place_one(own.1));
    }

    fn place_one(&mut self, id: ActorId) {
        let grip = self
            .holders
            .get(id)
            .map_or_else(|| self.all[id].lift(&self.terrains), |&(holder, node)| self.placed_grip(holder, node));
        self.all[id].place(grip);
    }

    fn grip(&mut self, id: ActorId, node: usize) -> Affine3A {
        let chain: Vec<_> = self.chain(id).collect();
        chain.into_iter().rev().for_each(|link| self.place_one(link));
        self.placed_grip(id, node)
    }

    fn placed_grip(&self, id: ActorId, node: usize) -> Affine3A {
        let Some(bone) = self.all[id].nodes.get(node) else { return Affine3A::IDENTITY };
        // A bone scaled to nothing has no turn.
        let rotation = Some(bone.to_scale_rotation_translation().1.normalize()).filter(|turn| turn.is_finite());
        Affine3A::from_rotation_translation(rotation.unwrap_or_default(), bone.translation.into())
    }

    /// An actor, its holder, and so on.
    pub(crate) fn chain(&self, id: ActorId) -> impl Iterator<Item = ActorId> {
        let holder = |&link: &ActorId| self.holders.get(link).map(|&(holder, _)| holder);
        std::iter::successors(Some(id), holder)
    }
}

fn gone() -> Error {
    Error::Misuse("an actor is used after it was removed".into())
}

#[cfg(test)]
mod tests {
    use diptych_assets::Node;

    use super::*;

    fn arm() -> Actor {
        let hand = Node { name: "hand".into(), rest: Transform::at(Vec3::X * 100.0), ..Node::default() };
        let mut actor = Actor::new(Model { nodes: vec![hand], ..Model::default() }).unwrap();
        actor.transform.scale = Vec3::splat(0.01);
        actor
    }

    fn hand(actors: &mut Actors, id: ActorId) -> Vec3 {
        actors.bone(id, "hand").unwrap().translation.into()
    }

    #[test]
    fn an_attached_actor_follows_its_bone_in_metres_and_stays_when_the_holder_goes() {
        let mut actors = Actors::default();
        let [held, holder] = [arm(), Actor { turn: 90.0, ..arm() }].map(|actor| actors.spawn(actor));
        actors.attach(held, holder, "hand").unwrap();
        (0..60).for_each(|_| actors.step());
        actors.place();
        assert!(actors.get(held).unwrap().nodes[0].translation.abs_diff_eq([0.0, 0.0, -2.0].into(), 1e-4));
        assert!(actors.attach(holder, held, "hand").is_err());

        actors.remove(holder).unwrap();
        assert!(hand(&mut actors, held).abs_diff_eq(Vec3::NEG_Z * 2.0, 1e-4));
        assert!(actors.get_mut(holder).is_err() && actors.remove(holder).is_err());
    }

    #[test]
    fn whatever_changes_a_pose_shows_in_the_next_placing() {
        let figure = || Actor::new(diptych_assets::generate::Shape::Figure {}.build().unwrap()).unwrap();
        let run = crate::Playback { start: Some(0.2), ..crate::Playback::of("run") };
        let mut actors = Actors::default();
        let id = actors.spawn(figure());
        let changes: [&dyn Fn(&mut Actor); 8] = [
            &|own| own.animator.play(&run).unwrap(),
            &|own| own.step(),
            &|own| own.animator.skip(0.1),
            &|own| own.animator.enable_root_motion(None).unwrap(),
            &|own| own.animator.disable_root_motion(),
            &|own| own.transform.translation.x += 1.0,
            &|own| own.set_drape([(1, Affine3A::IDENTITY)]),
            &|own| own.animator = figure().animator,
        ];
        for (index, change) in changes.into_iter().enumerate() {
            actors.place();
            let before = actors.all[id].nodes.clone();
            change(&mut actors.all[id]);
            actors.place();
            assert_ne!(actors.all[id].nodes, before, "change {index}");
        }
    }

    #[test]
    fn velocity_and_turn_make_a_circle() {
        let mut actors = Actors::default();
        let id = actors.spawn(Actor { velocity: Vec3::Z * std::f32::consts::PI, turn: 180.0, ..arm() });
        (0..60).for_each(|_| actors.step());
        assert!((actors.get(id).unwrap().transform.translation.length() - 2.0).abs() < 1e-3);
    }
}
