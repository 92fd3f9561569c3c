//! All that a scene does over time, as one list to show.

use crate::SceneSettings;

/// One row of a timeline.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TimelineTrack {
    /// What it is among: `shots`, `clips`, `rigs`, `effects`, `destruction`, `cloth`, `events` or `keys`.
    pub group: &'static str,
    /// The dotted name of its table or its setting.
    pub name: String,
    /// From when until when, in seconds. A moment ends as it starts, and what lasts ends at infinity.
    pub spans: Vec<[f64; 2]>,
}

fn moment(time: impl Into<f64>) -> [f64; 2] {
    [time.into(); 2]
}

fn lasting(start: f32, end: Option<f32>) -> [f64; 2] {
    [start.into(), end.map_or(f64::INFINITY, f64::from)]
}

impl SceneSettings {
    /// Its timeline.
    pub fn tracks(&self) -> Vec<TimelineTrack> {
        let mut all = Vec::new();
        let mut add = |group, name: String, spans: Vec<[f64; 2]>| {
            all.extend((!spans.is_empty()).then_some(TimelineTrack { group, name, spans }))
        };
        let mut shots = Vec::from_iter(&self.shots);
        shots.sort_by(|a, b| a.1.time.total_cmp(&b.1.time));
        for (index, (name, own)) in shots.iter().enumerate() {
            add(
                "shots",
                format!("shots.{name}"),
                vec![[own.time, shots.get(index + 1).map_or(f64::INFINITY, |next| next.1.time + next.1.blend)]],
            );
        }
        for (name, model) in &self.models {
            let next = |layer: usize, after: f32| {
                let later = model.play.values().filter(|own| own.layer == layer && own.delay > after);
                later.map(|own| own.delay + own.fade).reduce(f32::min)
            };
            add(
                "clips",
                format!("models.{name}.clip"),
                model.clip.iter().map(|_| lasting(0.0, next(0, -1.0))).collect(),
            );
            for (key, own) in &model.play {
                add("clips", format!("models.{name}.play.{key}"), vec![lasting(own.delay, next(own.layer, own.delay))]);
            }
        }
        for (name, own) in &self.characters.pushes {
            add("rigs", format!("characters.pushes.{name}"), vec![[own.time, own.end().unwrap_or(f64::INFINITY)]]);
        }
        let particles = self.particles.iter().map(|(name, own)| ("particles", name, &own.emitter));
        for (table, name, own) in particles.chain(self.debris.iter().map(|(name, own)| ("debris", name, &own.emitter)))
        {
            let stream = (own.rate.is_some() || own.bursts.is_none()).then(|| lasting(own.start, own.stop));
            add(
                "effects",
                format!("{table}.{name}"),
                own.bursts.iter().flatten().map(|own| moment(own.time)).chain(stream).collect(),
            );
        }
        for (name, own) in &self.destruction {
            add("destruction", format!("destruction.{name}"), own.time.map(moment).into_iter().collect());
        }
        self.hits.iter().for_each(|(name, own)| add("destruction", format!("hits.{name}"), vec![moment(own.time)]));
        if let Some(cloth) = &self.cloth {
            add("cloth", "cloth.blend_at".into(), cloth.blend_at.iter().copied().map(moment).collect());
            for (name, own) in &cloth.states {
                add(
                    "cloth",
                    format!("cloth.states.{name}"),
                    own.apply.iter().copied().chain([own.save]).map(moment).collect(),
                );
            }
            let colliders = cloth.colliders.iter().map(|(name, own)| ("colliders", name, own.start, own.life));
            for (table, name, start, life) in
                colliders.chain(cloth.winds.iter().map(|(name, own)| ("winds", name, own.start, own.life)))
            {
                add("cloth", format!("cloth.{table}.{name}"), vec![lasting(start, life.map(|own| start + own))]);
            }
        }
        self.events.iter().for_each(|(name, own)| add("events", format!("events.{name}"), vec![moment(own.time)]));
        self.keys
            .iter()
            .for_each(|(name, keys)| add("keys", name.clone(), keys.iter().map(|own| moment(own.time)).collect()));
        all
    }
}
