//! Plays clips on a model: layers, cross-fades, bone masks and root motion.

mod playback;
mod retarget;
mod root;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use diptych_assets::setting::{self, SettingError};
use diptych_assets::{ChannelTarget, Clip, Dial, Model, Pose, Transform};
use glam::Vec4;
pub use playback::Playback;
use root::Root;

use crate::find_bone;

/// One [`Playback`] in progress.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Track {
    /// The scene's table that started it.
    name: Option<String>,
    layer: usize,
    clip: Option<usize>,
    duration: f64,
    looping: bool,
    speed: f64,
    fade: f64,
    /// How much it takes of each node, and last of all that belongs to none.
    weights: Vec<f32>,
    /// The seconds since it started: negative while it waits.
    age: f64,
    /// Clip seconds, counted on through loops.
    time: f64,
}

impl Track {
    /// How far it has taken over its layer.
    fn share(&self) -> f32 {
        let faded = if self.fade > 0.0 { (self.age / self.fade).clamp(0.0, 1.0) as f32 } else { 1.0 };
        if self.age < 0.0 { 0.0 } else { faded * faded * (3.0 - 2.0 * faded) }
    }

    fn clip_time(&self) -> f32 {
        (if self.looping && self.duration > 0.0 { self.time.rem_euclid(self.duration) } else { self.time }) as f32
    }

    fn advance(&mut self, seconds: f64) {
        (self.time, self.age) = (self.time_after(seconds), self.age + seconds);
    }

    fn time_after(&self, seconds: f64) -> f64 {
        let time = self.time + self.speed * seconds.min((self.age + seconds).max(0.0));
        if self.looping { time } else { time.clamp(0.0, self.duration) }
    }
}

/// Animators that have the same one give the same pose. A count of changes would not do, since a game may swap animators.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp(u64);

impl Stamp {
    fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// The pose of one actor over time.
#[derive(Clone, Debug)]
pub struct Animator {
    model: Arc<Model>,
    /// What shows where no clip plays. It has every dial that any clip drives.
    rest: Arc<Pose>,
    borrowed: Vec<Arc<Clip>>,
    /// By layer, then oldest first.
    tracks: Vec<Track>,
    root: Option<Root>,
    /// Room to mix its travel in.
    travels: [Pose; 3],
    stamp: Stamp,
}

impl Animator {
    /// An animator that holds the rest pose. The model must be [valid](Model::validate).
    pub(crate) fn new(model: Arc<Model>) -> Self {
        Self {
            rest: model.rest_pose().into(),
            model,
            borrowed: Vec::new(),
            tracks: Vec::new(),
            root: None,
            travels: Default::default(),
            stamp: Stamp::fresh(),
        }
    }

    pub(crate) fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// The model's own clips, then those borrowed.
    pub fn clips(&self) -> impl Iterator<Item = &Clip> {
        self.model.clips.iter().chain(self.borrowed.iter().map(Arc::as_ref))
    }

    /// Makes another model's clips playable, matching bones by name. A clip whose name is taken becomes
    /// `<prefix>.<name>`.
    ///
    /// # Errors
    /// If `source` is not valid, or none of its clips moves a bone of this model.
    pub fn borrow_clips(&mut self, source: &Model, prefix: &str) -> Result<(), SettingError> {
        let refusal = |problem: &str| SettingError::new("clips_from", format_args!("names `{prefix}`, {problem}"));
        source.validate().map_err(|problem| refusal(&format!("whose {problem}")))?;
        let clips = retarget::retarget(source, &self.model);
        if clips.is_empty() {
            return Err(refusal("which has no clip for any bone of this model; bones are matched by name"));
        }
        for mut clip in clips {
            if self.clips().any(|known| known.name == clip.name) {
                clip.name = format!("{prefix}.{}", clip.name);
            }
            for channel in &clip.channels {
                if let ChannelTarget::Dial(dial) = channel.target {
                    self.rest_mut().dials.0.entry(dial).or_default();
                }
            }
            self.borrowed.push(Arc::new(clip));
        }
        Ok(())
    }

    /// Starts a clip, which takes over from what its layer was playing.
    ///
    /// # Errors
    /// If a value is out of range, or the clip or one of the `bones` is unknown.
    pub fn play(&mut self, playback: &Playback) -> Result<(), SettingError> {
        self.start(None, playback)
    }

    pub(crate) fn play_as(&mut self, name: &str, playback: &Playback) -> Result<(), SettingError> {
        self.start(Some(name.into()), playback)
    }

    /// Gives what was played under a name another speed, fade and weight.
    pub(crate) fn retune(&mut self, name: &str, playback: &Playback) -> Result<(), SettingError> {
        playback.validate()?;
        let weights = self.weights(playback)?;
        if let Some(track) = self.tracks_mut().iter_mut().find(|track| track.name.as_deref() == Some(name)) {
            (track.speed, track.fade, track.weights) = (playback.speed.into(), playback.fade.into(), weights);
        }
        Ok(())
    }

    /// Moves its clips on, and nothing else.
    pub(crate) fn skip(&mut self, seconds: f64) {
        self.tracks_mut().iter_mut().filter(|own| own.age >= 0.0).for_each(|own| own.time = own.time_after(seconds));
    }

    /// Sets a dial where no clip drives it.
    pub(crate) fn set_dial(&mut self, dial: Dial, value: Vec4) {
        self.rest_mut().dials.0.insert(dial, value);
    }

    /// Goes on with a model that has the same nodes and clips, and that model's own materials.
    pub(crate) fn set_model(&mut self, model: Arc<Model>) {
        let mut rest = model.rest_pose();
        rest.dials.0.extend(self.rest.dials.0.iter().filter(|(dial, _)| !matches!(dial, Dial::Material(..))));
        (self.model, self.rest, self.stamp) = (model, rest.into(), Stamp::fresh());
    }

    fn weights(&self, playback: &Playback) -> Result<Vec<f32>, SettingError> {
        Ok(self.mask(&playback.bones)?.into_iter().map(|moved| playback.weight * f32::from(moved)).collect())
    }

    fn start(&mut self, name: Option<String>, playback: &Playback) -> Result<(), SettingError> {
        playback.validate()?;
        let Playback { speed, looping, start, delay, fade, layer, .. } = *playback;
        let names = || self.clips().map(|clip| clip.name.as_str());
        let clip =
            playback.clip.as_ref().map(|name| diptych_assets::setting::find_word("clip", name, names())).transpose();
        let clip = clip.map_err(|problem| SettingError::new("clip", problem))?;
        let duration = clip.map_or(0.0, |clip| self.clip(clip).duration());
        let time = start.unwrap_or(if speed < 0.0 { duration } else { 0.0 });
        let weights = self.weights(playback)?;
        let [duration, speed, fade, age, time] = [duration, speed, fade, -delay, time].map(f64::from);
        let place = self.tracks.partition_point(|other| (other.layer, -other.age) <= (layer, -age));
        self.tracks_mut()
            .insert(place, Track { name, layer, clip, duration, looping, speed, fade, weights, age, time });
        self.advance(0.0);
        Ok(())
    }

    /// Changes the speed of what a layer is playing, in clip seconds per second, with no jump in its pose.
    ///
    /// # Errors
    /// If `speed` is not from -100 to 100, or the layer is playing nothing.
    pub fn set_speed(&mut self, layer: usize, speed: f32) -> Result<(), SettingError> {
        setting::within("speed", speed, -playback::MAX_SPEED..=playback::MAX_SPEED)?;
        let track = self.current(layer).ok_or_else(|| SettingError::new("layer", "is playing nothing"))?;
        self.tracks[track].speed = speed.into();
        Ok(())
    }

    /// Sets the weight that a morph target has where no clip drives it. At 1 it shows in full.
    ///
    /// # Errors
    /// If `weight` is not from -100 to 100, or the model has no such target.
    pub fn set_morph(&mut self, name: &str, weight: f32) -> Result<(), SettingError> {
        setting::within(name, weight, -100.0..=100.0)?;
        let found = self.model.find_morph(name).map_err(|problem| SettingError::new(name, problem))?;
        let dials = found.into_iter().map(|(node, target)| (Dial::Weight(node, target), Vec4::X * weight));
        self.rest_mut().dials.0.extend(dials);
        Ok(())
    }

    /// The clip that a layer is playing, and the seconds into it.
    pub fn playing(&self, layer: usize) -> Option<(&Clip, f32)> {
        let track = &self.tracks[self.current(layer)?];
        Some((self.clip(track.clip?), track.clip_time()))
    }

    /// Makes clips carry the actor: a bone's steps and turns over the ground move the actor and not the pose. With no
    /// bone named, it is the highest that a clip translates.
    ///
    /// # Errors
    /// If the model has no such bone, or none is named and no clip translates one.
    pub fn enable_root_motion(&mut self, bone: Option<&str>) -> Result<(), SettingError> {
        let unmoved = || SettingError::new("root_motion", "needs a clip that translates a bone");
        let named = bone.map(|bone| find_bone(&self.model, "root_bone", bone)).transpose()?;
        let node = named.or_else(|| Root::guess(self.clips())).ok_or_else(unmoved)?;
        (self.root, self.stamp) = (Some(Root::new(&self.model, node)), Stamp::fresh());
        Ok(())
    }

    /// Leaves clips' travel in the pose again.
    pub fn disable_root_motion(&mut self) {
        (self.root, self.stamp) = (None, Stamp::fresh());
    }

    /// The model as it is now.
    pub fn pose(&self) -> Pose {
        let mut pose = Pose::default();
        self.pose_into(&mut pose, &mut Default::default());
        pose
    }

    pub(crate) fn stamp(&self) -> Stamp {
        self.stamp
    }

    pub(crate) fn pose_into(&self, pose: &mut Pose, [sampled, spare @ ..]: &mut [Pose; 3]) {
        pose.copy_from(&self.rest);
        self.mix(pose, spare, |track, pose| {
            let Some(clip) = track.clip.map(|clip| self.clip(clip)) else { return };
            sampled.copy_from(pose);
            clip.sample(track.clip_time(), sampled);
            if let Some(root) = &self.root {
                root.hold(clip, track.clip_time(), &mut sampled.nodes[root.node]);
            }
            pose.blend(sampled, |node| track.weights[node.unwrap_or(track.weights.len() - 1)]);
        })
    }

    /// Moves time on, and returns the root motion in the model's space.
    pub(crate) fn advance(&mut self, seconds: f64) -> Transform {
        let [mut travel, mut spare @ ..] = std::mem::take(&mut self.travels);
        travel.nodes.clear();
        travel.nodes.extend(self.root.map(|_| Transform::IDENTITY));
        if let Some(root) = &self.root {
            self.mix(&mut travel, &mut spare, |track, Pose { nodes, .. }| {
                let Some(clip) = track.clip else { return };
                let way = root.travel(self.clip(clip), track.time, track.time_after(seconds));
                nodes[0] = nodes[0].blend(&way, track.weights[root.node]);
            });
        }
        let ([below, own], way) = (spare, travel.nodes.first().copied().unwrap_or_default());
        self.travels = [travel, below, own];
        if self.tracks.iter().any(|own| own.clip.is_some()) {
            self.stamp = Stamp::fresh();
        }
        self.tracks.iter_mut().for_each(|track| track.advance(seconds));
        let is_covered = |pair: &[Track]| pair[0].layer == pair[1].layer && pair[1].share() == 1.0;
        while let Some(covered) = self.tracks.windows(2).position(is_covered) {
            self.tracks.remove(covered);
        }
        way
    }

    pub(crate) fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// Takes over the tracks of another animator; `false`, with no change, if they are not of this one's clips.
    pub(crate) fn set_tracks(&mut self, tracks: &[Track]) -> bool {
        let fits = |Track { clip, duration, speed, fade, weights, age, time, .. }: &Track| {
            let is_finite =
                (speed + fade + age + time).is_finite() && weights.iter().all(|own| (0.0..=1.0).contains(own));
            let own = clip.map_or(Some(0.0), |clip| self.clips().nth(clip).map(|own| f64::from(own.duration())));
            is_finite && own == Some(*duration) && weights.len() == self.model.nodes.len() + 1
        };
        let all_fit = tracks.iter().all(fits);
        if all_fit {
            *self.tracks_mut() = tracks.to_vec();
        }
        all_fit
    }

    fn tracks_mut(&mut self) -> &mut Vec<Track> {
        self.stamp = Stamp::fresh();
        &mut self.tracks
    }

    fn rest_mut(&mut self) -> &mut Pose {
        self.stamp = Stamp::fresh();
        Arc::make_mut(&mut self.rest)
    }

    /// Applies each track to what the layers below it gave, and cross-fades the tracks of a layer.
    fn mix(&self, mixed: &mut Pose, [below, own]: &mut [Pose; 2], mut apply: impl FnMut(&Track, &mut Pose)) {
        let layers = self.tracks.chunk_by(|a, b| a.layer == b.layer);
        for layer in layers.filter(|layer| layer.iter().any(|track| track.clip.is_some())) {
            if let [sole] = layer
                && sole.share() == 1.0
            {
                apply(sole, mixed);
                continue;
            }
            below.copy_from(mixed);
            for track in layer.iter().filter(|track| track.share() > 0.0) {
                own.copy_from(below);
                apply(track, own);
                mixed.blend(own, |_| track.share());
            }
        }
    }

    fn mask(&self, bones: &[String]) -> Result<Vec<bool>, SettingError> {
        let mut moved = vec![bones.is_empty(); self.model.nodes.len()];
        for bone in bones {
            moved[find_bone(&self.model, "bones", bone)?] = true;
        }
        Ok(self.model.with_descendants(moved).into_iter().chain([bones.is_empty()]).collect())
    }

    fn current(&self, layer: usize) -> Option<usize> {
        self.tracks.iter().rposition(|track| track.layer == layer && track.age >= 0.0)
    }

    fn clip(&self, index: usize) -> &Clip {
        self.model.clips.get(index).unwrap_or_else(|| &self.borrowed[index - self.model.clips.len()])
    }
}
