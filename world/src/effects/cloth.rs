//! Keeps the cloth's characters in step with a world's actors, and hangs their bones on it.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use diptych_assets::{Bounds, HeightField, Model, Scratch, SettingError, setting};
use diptych_renderer::{Places, Revision};
use diptych_sims::cloth::{Attire, Cloth, ClothSettings, ClothState, Preset, WearerId, WearerPose, Wearing};
use diptych_sims::geometry::Solid;
use diptych_sims::{Simulation, step_at};
use glam::{Affine3A, UVec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::bones::Bones;
use crate::scenery::{Surfaces, scenery};
use crate::{Actor, ActorId, Actors, Effects, Error, Result};

/// The points along each side of the ground under a character.
const GROUND_POINTS: u32 = 12;

struct Worn {
    wearer: WearerId,
    model: Arc<Model>,
    scale: Vec3,
    /// What its cloth can reach in this step, and what lies under that.
    reach: Option<Bounds>,
    ground: HeightField,
}

#[derive(Default)]
pub(crate) struct Drapery {
    worn: BTreeMap<ActorId, Worn>,
    scenery: Vec<Solid>,
    /// Where each of the scenery's actors and their copies stood.
    stood: Vec<(ActorId, Affine3A, Option<Revision>)>,
    terrains: Vec<diptych_assets::terrain::Terrain>,
    bones: Bones,
    pub kept: Kept,
}

/// For each of the settings' `states` that has been saved, that of each actor by its name.
pub(crate) type Kept = BTreeMap<String, BTreeMap<String, ClothState>>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedCloth {
    states: Vec<Option<ClothState>>,
    kept: Kept,
}

fn is_clothed(actor: &Actor) -> bool {
    !actor.is_hidden && (!actor.attire.parts.is_empty() || actor.attire.body.shared)
}

fn pose(actor: &Actor) -> WearerPose<'_> {
    WearerPose::new(actor.origin, &actor.nodes, &actor.pose.dials)
}

/// Refuses what names no bone, model or part. The actors must be placed.
pub(super) fn check(settings: &ClothSettings, actors: &Actors) -> Result<()> {
    let (mut names, mut parts): (Vec<&str>, Vec<_>) = (Vec::new(), Preset::ALL.iter().map(|own| own.word()).collect());
    for (_, actor) in actors.iter().filter(|(_, own)| own.attire != Attire::default()) {
        if !names.contains(&actor.table_name()) {
            actor
                .attire
                .check(actor.model(), actor.transform.scale)
                .map_err(|error| error.under(&["models", actor.table_name()]))?;
            names.push(actor.table_name());
            parts.extend(actor.attire.parts.keys().map(String::as_str));
        }
    }
    for (tables, attach) in settings.attachments() {
        actors.check_holder(attach).map_err(|error| error.under(&tables).under(&["cloth"]))?;
    }
    let known = |key: &[&str], what: &str, wanted: &Option<Vec<String>>, all: &[&str]| {
        let found =
            wanted.iter().flatten().try_for_each(|own| setting::find_name(what, own, all.iter().copied()).map(drop));
        found.map_err(|problem| SettingError { key: Vec::new(), problem }.under(key).under(&["cloth"]))
    };
    let colliders = settings.colliders.iter().map(|(name, own)| ("colliders", name, &own.aim));
    for (table, name, aim) in colliders.chain(settings.winds.iter().map(|(name, own)| ("winds", name, &own.aim))) {
        known(&[table, name, "aim", "models"], "model with cloth", &aim.models, &names)?;
        known(&[table, name, "aim", "parts"], "part or preset", &aim.parts, &parts)?;
    }
    Ok(settings
        .states
        .iter()
        .try_for_each(|(name, own)| known(&["states", name, "models"], "model with cloth", &own.models, &names))?)
}

impl Drapery {
    pub fn is_empty(&self) -> bool {
        self.worn.is_empty()
    }

    pub fn wearer(&self, id: ActorId) -> Option<WearerId> {
        self.worn.get(&id).map(|own| own.wearer)
    }

    /// Adds, changes and removes characters.
    fn dress(&mut self, cloth: &mut Cloth, actors: &Actors) -> Result<()> {
        let is_gone = |&id: &ActorId, worn: &mut Worn| {
            let is_alike = |own: &Actor| {
                (Arc::ptr_eq(own.model(), &worn.model) || own.model().nodes == worn.model.nodes)
                    && own.transform.scale.abs_diff_eq(worn.scale, 0.02 * worn.scale.abs().max_element())
            };
            let now = actors
                .get(id)
                .ok()
                .filter(|own| is_clothed(own) && is_alike(own) && cloth.retune(worn.wearer, &own.attire) == Ok(true));
            now.map(|own| worn.model = own.model().clone()).is_none()
        };
        self.worn.extract_if(.., is_gone).collect::<Vec<_>>().into_iter().for_each(|(_, own)| cloth.remove(own.wearer));
        for (id, actor) in actors.iter().filter(|(_, own)| is_clothed(own)) {
            if let Entry::Vacant(own) = self.worn.entry(id) {
                let (model, scale) = (actor.model().clone(), actor.transform.scale);
                let wearer = cloth
                    .add(actor.table_name(), &model, scale, actor.attire.clone())
                    .map_err(|error| error.under(&["models", actor.table_name()]))?;
                let ground = HeightField::under(Bounds::EMPTY, UVec2::splat(GROUND_POINTS), []);
                own.insert(Worn { wearer, model, scale, reach: None, ground });
            }
        }
        Ok(())
    }

    fn lay_grounds(&mut self, actors: &Actors) {
        let standing = || scenery(actors).map(|(id, own)| (id, own.origin, own.places.as_ref().map(Places::revision)));
        let is_alike = self.terrains.len() == actors.terrains.len()
            && self.terrains.iter().zip(actors.terrains.values()).all(|own| own.0.is_shaped_like(own.1));
        if standing().ne(self.stood.iter().cloned()) || !is_alike {
            self.terrains = actors.terrains.values().cloned().collect();
            (self.scenery, self.stood) = (Surfaces::default().of_scenery(actors), standing().collect());
        }
        for (reach, ground) in self.worn.values_mut().filter_map(|own| Some((own.reach?, &mut own.ground))) {
            let below = Bounds { max: reach.max.with_y(reach.center().y), ..reach };
            let triangles = self.scenery.iter().flat_map(|own| own.triangles_near(below));
            ground.lay_under(below, triangles.filter(|&[a, b, c]| (b - a).cross(c - a).y > 0.0));
        }
    }

    pub fn save(&self, cloth: &Cloth, actors: &Actors) -> SavedCloth {
        SavedCloth {
            states: actors.in_saved_order().map(|(id, _)| cloth.state(self.wearer(id)?)).collect(),
            kept: self.kept.clone(),
        }
    }
}

impl Effects {
    /// The character in [`cloth`](Self::cloth) that an actor is, once a step has seen its attire.
    pub fn wearer(&self, id: ActorId) -> Option<WearerId> {
        self.drapery.wearer(id)
    }

    /// Takes a step or, with `states`, only puts those on and lets new cloth settle. It leaves the actors placed.
    fn run_cloth(&mut self, actors: &mut Actors, states: Option<&[(ActorId, &ClothState)]>) -> Result<()> {
        if self.drapery.is_empty() && !actors.iter().any(|(_, own)| is_clothed(own)) {
            self.cloth.set_counters(&[self.cloth.steps() + u32::from(states.is_none())]);
            return Ok(());
        }
        actors.iter_mut().for_each(|(_, own)| own.set_drape([]));
        actors.place();
        self.drapery.dress(&mut self.cloth, actors)?;
        self.move_cloth(actors, states)?;
        for (&id, worn) in &self.drapery.worn {
            actors.get_mut(id)?.set_drape(self.cloth.draped(worn.wearer));
        }
        actors.place();
        Ok(())
    }

    fn move_cloth(&mut self, actors: &Actors, states: Option<&[(ActorId, &ClothState)]>) -> Result<()> {
        let Self { cloth, drapery, wind, waters, ocean, .. } = self;
        let blends = cloth.settings().blend_at.iter().any(|&own| step_at(own) == cloth.steps() + 1);
        for (&id, own) in &mut drapery.worn {
            own.reach = cloth.reach(own.wearer, &pose(actors.get(id)?));
        }
        if cloth.settings().ground {
            drapery.lay_grounds(actors);
        }
        drapery.bones.follow(cloth.settings().attachments().map(|own| own.1), actors);
        // The fluid has no answer yet for cloth to settle in.
        let prevailing = wind.as_ref().filter(|_| cloth.steps() == 0).map(|own| own.settings().velocity);
        // The fluid flows round a body, so it is asked a little above each.
        let above = |own: &Worn| own.reach.map_or(Vec3::ZERO, |own| own.center().with_y(own.max.y));
        let above: Scratch<_> = drapery.worn.values().map(above).collect();
        let breezes = wind.as_mut().map(|own| own.feel(&above)).transpose()?;
        let mut wearings = Scratch::<_, Wearing<'static>>::default();
        for (index, (&id, Worn { wearer, reach, ground, .. })) in drapery.worn.iter().enumerate() {
            let (actor, middle) = (actors.get(id)?, reach.map_or(Vec3::ZERO, |own| own.center()));
            let pond = waters.iter().map(|own| own.settings()).find(|own| own.covers(middle));
            let mut own = Wearing::new(*wearer, pose(actor));
            own.is_cut = blends || actor.stepped.nodes.is_empty();
            own.ground = Some(ground).filter(|_| cloth.settings().ground && reach.is_some());
            own.water = pond.map(|own| own.position().y).or(ocean.as_ref().map(|own| own.settings().level));
            own.breeze = breezes.and_then(|own| Some(own.values.get(index)?.velocity)).or(prevailing);
            wearings.push(own);
        }
        let Some(states) = states else { return Ok(cloth.step(&wearings, &drapery.bones.0)?) };
        let states: Vec<_> = states.iter().filter_map(|&(id, own)| Some((drapery.wearer(id)?, own))).collect();
        Ok(cloth.start(&wearings, &states, &drapery.bones.0)?)
    }

    /// Lets new cloth settle, and puts some states on.
    pub(crate) fn start_cloth(&mut self, actors: &mut Actors, states: &[(ActorId, &ClothState)]) -> Result<()> {
        self.run_cloth(actors, Some(states))?;
        self.keep_cloth(actors);
        Ok(())
    }

    pub(crate) fn step_cloth(&mut self, actors: &mut Actors) -> Result<()> {
        self.run_cloth(actors, None)?;
        self.keep_cloth(actors);
        let mut due = Vec::new();
        for (table, own) in
            self.cloth.settings().states.iter().filter(|(_, own)| own.apply.iter().any(|&time| self.is_now(time)))
        {
            let is_named = |actor: &Actor| {
                own.models.as_ref().is_none_or(|all| all.iter().any(|own| own.eq_ignore_ascii_case(actor.table_name())))
            };
            let kept = |actor: &Actor| self.drapery.kept.get(table)?.get(&actor.name).filter(|_| is_named(actor));
            due.extend(
                actors
                    .iter()
                    .filter_map(|(id, own)| Some((id, kept(own)?.clone())))
                    .filter(|(id, own)| self.wearer(*id).is_some_and(|id| self.cloth.fits(id, own))),
            );
        }
        if due.is_empty() {
            Ok(())
        } else {
            self.run_cloth(actors, Some(&Vec::from_iter(due.iter().map(|own| (own.0, &own.1)))))
        }
    }

    fn is_now(&self, time: f32) -> bool {
        step_at(time) == self.cloth.steps()
    }

    fn keep_cloth(&mut self, actors: &Actors) {
        let due: Vec<_> = self
            .cloth
            .settings()
            .states
            .iter()
            .filter(|(_, own)| self.is_now(own.save))
            .map(|own| own.0.clone())
            .collect();
        for name in due {
            let states =
                actors.iter().filter_map(|(id, own)| Some((own.name.clone(), self.cloth.state(self.wearer(id)?)?)));
            self.drapery.kept.insert(name, states.collect());
        }
    }

    /// Whether a saved state is of these actors' cloth, as far as that has been seen.
    pub(crate) fn check_cloth(&self, actors: &Actors, saved: &SavedCloth) -> Result<()> {
        let fits = |((id, _), own): ((ActorId, &Actor), &Option<ClothState>)| {
            self.wearer(id).zip(own.as_ref()).is_none_or(|(id, own)| self.cloth.fits(id, own))
        };
        let misfit = || Error::Misuse("the saved state is of another scene, or broken: its cloth does not fit".into());
        actors.in_saved_order().zip(&saved.states).all(fits).then_some(()).ok_or_else(misfit)
    }

    pub(crate) fn restore_cloth(&mut self, actors: &mut Actors, saved: &SavedCloth, frame: u32) -> Result<()> {
        self.cloth.set_counters(&[frame]);
        let states: Vec<_> =
            actors.in_saved_order().zip(&saved.states).filter_map(|((id, _), own)| Some((id, own.as_ref()?))).collect();
        self.drapery.kept.clone_from(&saved.kept);
        self.run_cloth(actors, Some(&states))?;
        actors.settle();
        Ok(())
    }
}
