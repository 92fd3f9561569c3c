//! Which camera is looked through, and when.

use diptych_assets::setting::{self, SettingError};
use diptych_assets::{Bounds, Checked, Model, Vertex};
use diptych_renderer::{Camera, CapsuleLook};
use glam::{Affine3A, FloatExt, UVec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Ease;
use crate::{ActorId, Actors, CameraSettings, Overrides, Result, SceneSettings, Viewpoint, find_bone};

/// A camera that takes over at a time, and the `[shots.<name>]` table of a scene.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Shot {
    /// The second at which it starts to take over.
    pub time: f64,
    /// The seconds over which it glides from the shot before; 0 is a cut.
    pub blend: f64,
    /// Its camera, with the keys of `[camera]`.
    pub camera: CameraSettings,
    /// A model that it moves with: `position` and `look_at` are counted from where that is.
    pub follow: Option<String>,
    /// The bone to count from; absent, the model's origin.
    pub bone: Option<String>,
    /// The metres across the part of `bone` that `position` and `look_at` were written for. They then grow with the part that there is.
    pub bone_size: Option<f32>,
    /// How all capsule shadows look while it lasts.
    pub capsule_shadows: Option<CapsuleLook>,
    /// What else it changes while it lasts.
    pub set: Overrides,
    /// The rig of all characters while it lasts.
    pub rig: Option<String>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Shot {
    pub(crate) fn validate(&self) -> Result<(), SettingError> {
        setting::within("time", self.time, 0.0..=1e6)?;
        setting::within("blend", self.blend, 0.0..=1e6).and(self.set.check("set"))?;
        setting::each_within("bone_size", self.bone_size, 1e-3..=1e3)?;
        if self.bone_size.is_some() && self.bone.is_none() {
            return Err(SettingError::new("bone_size", "needs `bone`"));
        }
        self.capsule_shadows
            .iter()
            .try_for_each(CapsuleLook::validate)
            .map_err(|error| error.under(&["capsule_shadows"]))?;
        match (&self.follow, &self.bone) {
            (None, Some(_)) => Err(SettingError::new("bone", "needs `follow`")),
            (Some(_), _) if self.camera.position.is_none() => {
                Err(SettingError::new("follow", "needs `camera.position`"))
            }
            _ => self.camera.validate().map_err(|error| error.under(&["camera"])),
        }
    }
}

#[derive(Clone, Debug)]
struct Cue {
    shot: Shot,
    viewpoint: Viewpoint,
    /// Where keys had it a step ago.
    earlier: Camera,
    followed: Option<(ActorId, Option<usize>)>,
    /// The size of that bone's part at a scale of 1, if the shot goes by it.
    part: Option<f32>,
}

/// The scene's own camera, then its shots by time.
#[derive(Clone, Debug, Default)]
pub struct Cues(Vec<Cue>);

impl Cues {
    /// `subject` is what a camera frames if it has no position.
    pub fn update(&mut self, settings: &SceneSettings, actors: &mut Actors, subject: &[Vec3]) -> Result<()> {
        let mut shots: Vec<_> = settings.shots.iter().map(|(name, shot)| (Some(name.as_str()), shot.clone())).collect();
        shots.sort_by(|a, b| a.1.time.total_cmp(&b.1.time));
        shots.insert(0, (None, Shot { camera: settings.camera.clone(), ..Shot::default() }));
        let cue = |(index, (name, shot)): (usize, (Option<&str>, Shot))| {
            let old = self.0.get(index);
            let cue = match old.filter(|old| old.shot == shot) {
                Some(same) => same.clone(),
                None => Cue::new(shot, old, actors, subject, settings.size)
                    .map_err(|error| error.under(&Vec::from_iter(name.into_iter().flat_map(|name| ["shots", name]))))?,
            };
            Ok(Cue { earlier: old.unwrap_or(&cue).viewpoint.camera, ..cue })
        };
        self.0 = shots.into_iter().enumerate().map(cue).collect::<Result<_>>()?;
        Ok(())
    }

    /// An update of `[camera]` alone.
    pub fn move_first(
        &mut self,
        camera: CameraSettings,
        actors: &mut Actors,
        subject: &[Vec3],
        size: UVec2,
    ) -> Result<()> {
        let moved = Cue::new(Shot { camera, ..Shot::default() }, None, actors, subject, size)?;
        self.0[0] = Cue { earlier: self.0[0].viewpoint.camera, ..moved };
        Ok(())
    }

    /// Forgets the update before the last, which was not a step ago.
    pub fn settle(&mut self) {
        self.0.iter_mut().for_each(|cue| cue.earlier = cue.viewpoint.camera);
    }

    /// That of `[camera]`.
    pub fn first(&self) -> Viewpoint {
        self.0[0].viewpoint
    }

    /// The time at which the last shot has taken over.
    pub fn end(&self) -> f64 {
        self.0.iter().fold(0.0, |end, cue| end.max(cue.shot.time + cue.shot.blend))
    }

    /// Whether a shot cuts in after one time and by another.
    pub fn cuts_within(&self, from: f64, to: f64) -> bool {
        self.0.iter().any(|cue| cue.shot.blend == 0.0 && cue.shot.time > from + 1e-9 && cue.shot.time <= to + 1e-9)
    }

    /// How many cuts there have been by a time.
    pub fn take(&self, time: f64) -> u32 {
        self.0.iter().filter(|cue| cue.shot.blend == 0.0 && cue.shot.time <= time + 1e-9).count() as u32
    }

    pub fn shots(&self) -> impl Iterator<Item = &Shot> {
        self.0.iter().map(|cue| &cue.shot)
    }

    /// The last that has wholly taken over by a time, then those that are gliding in, each with how far it is.
    fn playing(&self, time: f64) -> impl Iterator<Item = (&Cue, f32)> {
        let begun = &self.0[..self.0.partition_point(|cue| cue.shot.time <= time + 1e-9).max(1)];
        let settled = begun.iter().rposition(|cue| cue.shot.time + cue.shot.blend <= time + 1e-9).unwrap_or(0);
        let gliding = begun[settled + 1..]
            .iter()
            .map(move |cue| (cue, Ease::InOut.apply((time - cue.shot.time) / cue.shot.blend) as f32));
        [(&begun[settled], 1.0)].into_iter().chain(gliding)
    }

    /// The same as shots.
    pub fn shots_at(&self, time: f64) -> impl Iterator<Item = (&Shot, f32)> {
        self.playing(time).map(|(cue, share)| (&cue.shot, share))
    }

    /// At a time that lies a share of a step before the last update. The actors must be placed.
    pub fn camera(&self, time: f64, back: f32, actors: &Actors) -> Result<Camera> {
        let glided = self.playing(time).try_fold(None, |from, (cue, share)| {
            cue.camera(back, actors).map(|to| Some(from.map_or(to, |from| mix(from, to, share))))
        });
        glided.map(Option::unwrap_or_default)
    }
}

impl Cue {
    fn new(shot: Shot, old: Option<&Self>, actors: &mut Actors, subject: &[Vec3], size: UVec2) -> Result<Self> {
        let followed = shot.follow.as_ref().map(|name| {
            let actor = actors.find(name).map_err(|error| SettingError::new("follow", error.problem))?;
            let bone = shot
                .bone
                .as_ref()
                .map(|bone| find_bone(actors.get(actor)?.model(), "bone", bone).map_err(crate::Error::from));
            Ok::<_, crate::Error>((actor, bone.transpose()?))
        });
        let followed = followed.transpose()?;
        let camera =
            CameraSettings { look_at: shot.camera.look_at.or(followed.map(|_| Vec3::ZERO)), ..shot.camera.clone() };
        let viewpoint = camera
            .viewpoint(actors, subject, size.x as f32 / size.y as f32)
            .map_err(|error| error.under(&["camera"]))?;
        let known = old.filter(|own| own.followed == followed).and_then(|own| own.part);
        let measured = || followed.and_then(|(actor, bone)| part_size(actors.get(actor).ok()?.model(), bone?));
        let part = shot.bone_size.and_then(|_| known.or_else(measured));
        Ok(Self { shot, viewpoint, earlier: viewpoint.camera, followed, part })
    }

    fn camera(&self, back: f32, actors: &Actors) -> Result<Camera> {
        let Viewpoint { camera, mount } = self.viewpoint;
        let camera = mount.map_or(Ok(mix(camera, self.earlier, back)), |mount| mount.camera(actors))?;
        let followed = self.followed.and_then(|(actor, bone)| Some((actors.get(actor).ok()?, bone)));
        let Some((actor, bone)) = followed else { return Ok(camera) };
        let shift = Vec3::from(bone.map_or(actor.origin, |bone| actor.nodes[bone]).translation);
        let scale = self.part.zip(self.shot.bone_size).map_or(1.0, |(own, meant)| own * actor.scale() / meant);
        Ok(Camera { position: camera.position * scale + shift, look_at: camera.look_at * scale + shift, ..camera })
    }
}

/// The longest side of the box around all that a bone moves most, at rest.
fn part_size(model: &Model, bone: usize) -> Option<f32> {
    let (mut rest, mut points) = (Vec::new(), Vec::new());
    model.place_nodes(&model.rest_pose(), Affine3A::IDENTITY, &mut rest);
    for part in model.parts() {
        let joint = part.skin.and_then(|skin| skin.joints.iter().position(|&own| own == bone));
        let place = match part.skin.zip(joint) {
            Some((skin, joint)) => rest[bone] * skin.inverse_binds[joint],
            None if part.node == bone || model.nodes[part.node].parent == Some(bone) => rest[part.node] * part.instance,
            None => continue,
        };
        let follows =
            |own: &&Vertex| joint.is_none_or(|joint| own.influences().any(|own| own.0 == joint && own.1 > 0.5));
        points.extend(part.primitive.vertices.iter().filter(follows).map(|own| place.transform_point3(own.position)));
    }
    Some(Bounds::around(points).size().max_element()).filter(|own| own.is_normal() && *own > 0.0)
}

/// What only one of them has changes half way.
fn mix(from: Camera, to: Camera, share: f32) -> Camera {
    let nearer = if share < 0.5 { from } else { to };
    let mixed = Camera {
        position: from.position.lerp(to.position, share),
        look_at: from.look_at.lerp(to.look_at, share),
        up: from.up.lerp(to.up, share),
        fov: from.fov.lerp(to.fov, share),
        height: from.height.zip(to.height).map(|(from, to)| from.lerp(to, share)).or(nearer.height),
        ..nearer
    };
    if from != to && mixed.validate().is_ok() { mixed } else { nearer }
}
