//! Which actors are characters, what skin they have, and what the stack of rigs makes of their light.

mod stack;

use std::collections::BTreeMap;

use diptych_assets::{Model, Scratch, SettingError};
use diptych_renderer::{Camera, Character, CharacterLight, CharacterRig, SkinFit, SkinSettings};
use glam::Vec3;
pub use stack::{CharacterLighting, RigPush};

use crate::mood::volumes_at;
use crate::uploads::Uploads;
use crate::{Actor, ActorId, Actors, LevelVolume, Shot, find};

/// By rising ID.
pub(crate) type Characters<'a> = Scratch<(ActorId, Character<'a>), (ActorId, Character<'static>)>;

/// The first of some nodes that has "head" in its name.
pub(crate) fn head_among(model: &Model, nodes: impl Iterator<Item = usize>) -> Option<usize> {
    nodes.filter(|&own| model.nodes[own].name.to_lowercase().contains("head")).min()
}

pub(crate) fn find_rig<'a>(
    rigs: &'a BTreeMap<String, CharacterRig>,
    name: &str,
) -> Result<&'a CharacterRig, SettingError> {
    let index = find("rig", "rig", name, rigs.keys().map(String::as_str))?;
    Ok(rigs.values().nth(index).expect("it was found among them"))
}

impl Actor {
    /// Its skin.
    pub fn skin(&self) -> Option<&SkinSettings> {
        self.skin.as_ref().map(|own| &own.0)
    }

    /// Its skin, to make it blush or sweat. A change of its `materials` needs [`set_skin`](Self::set_skin).
    pub fn skin_mut(&mut self) -> Option<&mut SkinSettings> {
        self.skin.as_mut().map(|own| &mut own.0)
    }

    /// Gives it skin, or takes that away.
    ///
    /// # Errors
    /// If a value is out of range, or its `materials` name one that the model lacks.
    pub fn set_skin(&mut self, skin: Option<SkinSettings>) -> Result<(), SettingError> {
        let fitted = |skin: SkinSettings| {
            let known = self.skin.as_ref().filter(|own| own.0.materials == skin.materials).map(|own| own.1.clone());
            let fit = skin
                .validate()
                .and_then(|()| known.map_or_else(|| SkinFit::new(self.model(), &skin, self.head), Ok))?;
            Ok::<_, SettingError>(Box::new((skin, fit)))
        };
        self.skin = skin.map(fitted).transpose().map_err(|error| error.under(&["skin"]))?;
        Ok(())
    }

    /// What a setting knows it by.
    pub(crate) fn table_name(&self) -> &str {
        if self.family.is_empty() { &self.name } else { &self.family }
    }
}

impl Actors {
    /// The character that an actor is, or hangs from.
    pub(crate) fn character(&self, id: ActorId) -> Option<&Actor> {
        let says =
            |own: &Actor| own.is_character.or((own.skin.is_some() || !own.model().skins.is_empty()).then_some(true));
        let (actor, is) =
            self.chain(id).filter_map(|link| self.get(link).ok()).find_map(|own| Some((own, says(own)?)))?;
        is.then_some(actor)
    }
}

/// All that has a say in characters' light at one moment.
pub(crate) struct Gaffer<'a> {
    pub rigs: &'a BTreeMap<String, CharacterRig>,
    pub lighting: &'a CharacterLighting,
    /// What a game has pushed.
    pub pushed: &'a [RigPush],
    pub volumes: &'a BTreeMap<String, LevelVolume>,
    /// The shot that has taken over, then those that are blending in.
    pub shots: &'a [(&'a Shot, f32)],
    pub camera: &'a Camera,
    pub time: f64,
}

impl Gaffer<'_> {
    fn light(&self, actor: &Actor, uploads: &Uploads) -> Result<CharacterLight, SettingError> {
        let head = actor.head.and_then(|own| actor.nodes.get(own)).map(|own| Vec3::from(own.translation));
        let middle = Some(uploads.bounds(actor)).filter(|own| !own.is_empty()).map_or(Vec3::ZERO, |own| own.center());
        let middle = actor.origin.transform_point3(middle);
        let on =
            |rig: &CharacterRig| rig.validate().map(|()| rig.on(&actor.origin, head.unwrap_or(middle), self.camera));
        let named = |name: &String| on(find_rig(self.rigs, name)?).map_err(|error| error.under(&["rigs", name]));
        let bottom = actor.lighting().rig.as_ref().or(self.lighting.rig.as_ref());
        let mut level = bottom.map_or_else(|| on(&CharacterRig::default()), named)?;
        for (name, share) in
            volumes_at(self.volumes, middle).iter().filter_map(|own| Some((own.0.rig.as_ref()?, own.1)))
        {
            level = level.mixed(&named(name)?, share);
        }
        let mut light = level;
        for (shot, share) in self.shots {
            light = light.mixed(&shot.rig.as_ref().map_or(Ok(level), named)?, *share);
        }
        let is_for = |own: &&RigPush| {
            own.models.is_empty() || own.models.iter().any(|own| own.eq_ignore_ascii_case(actor.table_name()))
        };
        let mut stack: Scratch<_, (&'static RigPush, usize)> =
            self.lighting.pushes.values().chain(self.pushed).filter(is_for).zip(0..).collect();
        stack.sort_unstable_by(|a, b| a.0.time.total_cmp(&b.0.time).then(a.1.cmp(&b.1)));
        stack.iter().try_fold(light, |light, own| Ok(light.mixed(&named(&own.0.rig)?, own.0.share_at(self.time))))
    }

    /// Those that have skin or a rig. The actors must be placed.
    pub fn characters<'a>(&self, actors: &'a Actors, uploads: &Uploads) -> Result<Characters<'a>, SettingError> {
        let mut all = Characters::default();
        for (id, actor) in
            actors.iter().filter(|own| own.1.places.is_none() && (own.1.skin.is_some() || !self.rigs.is_empty()))
        {
            let lit = actors.character(id).filter(|_| !self.rigs.is_empty());
            let light = lit.map(|own| self.light(own, uploads)).transpose()?;
            let skin = actor.skin.as_ref().map(|own| (&own.0, &own.1, actor.scale()));
            all.extend((light.is_some() || skin.is_some()).then_some((id, Character { light, skin, _more: () })));
        }
        Ok(all)
    }
}
