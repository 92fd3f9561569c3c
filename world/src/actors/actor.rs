//! One model in a world.

use std::sync::Arc;

use diptych_assets::{Model, Pose, SettingError, Transform};
use diptych_renderer::{Ambient, Places, Role, SkinFit, SkinSettings};
use diptych_sims::STEP;
use diptych_sims::cloth::Attire;
use glam::{Affine3A, Quat, Vec3};

use super::placing::Placed;
use crate::animation::Stamp;
use crate::characters::head_among;
use crate::{Animator, Cutting, Error, Fill, ModelLighting, Result};

/// One appearance of a model.
#[derive(Clone, Debug)]
pub struct Actor {
    /// What [`Actors::find`](super::Actors::find) knows it by.
    pub name: String,
    /// The scene's table that made it, if one did.
    pub(crate) family: String,
    /// In the world or, while it is attached, relative to the bone. Its translation is in metres.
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
    /// Whether subtractive meshes and portals cut it; absent, if it is scenery.
    pub is_carved: Option<bool>,
    /// What the after-light stage knows it by, from 1 to 32767; absent, a number of its own.
    pub id: Option<u16>,
    /// Whether rigs light it, and decals and the after-light stage take it for a character; absent, if it has bones or skin, or hangs from one.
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
    pub(super) drape: Vec<(usize, Affine3A)>,
    /// Its pose, its origin and where its nodes are, as of the last [`Actors::place`](super::Actors::place).
    pub(crate) pose: Pose,
    pub(crate) origin: Affine3A,
    pub(crate) nodes: Vec<Affine3A>,
    /// What its animator was when that pose was taken.
    pub(super) posed: Option<Stamp>,
    pub(super) are_nodes_stale: bool,
    /// Where it was after the last step and, if moments between steps are drawn, after the one before.
    pub(crate) stepped: Placed,
    pub(super) earlier: Placed,
    pub(super) spare_poses: [Pose; 3],
}

impl Actor {
    /// An actor in its rest pose at the origin. Actors that share an `Arc` share its memory on the device.
    ///
    /// # Errors
    /// `Misuse` if the model is not [valid](Model::validate).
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
    ///
    /// # Errors
    /// `Misuse` if the model is not [valid](Model::validate).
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
    ///
    /// # Errors
    /// If a value is out of range, or the model lacks the bone that it is to follow.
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

    pub(super) fn step(&mut self) {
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
