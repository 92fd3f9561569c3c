//! Keys: the values that a setting goes through. Settings are keyed as JSON, so no feature knows of them.

use diptych_assets::setting::{self, SettingError};
use diptych_assets::{Color, choice};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{CameraSettings, SceneSettings};

/// Tables of named things, of which a frame looks only at those that are keyed.
const COLLECTIONS: [&str; 5] = ["models", "lights", "water", "particles", "decals"];
/// Tables in which a key may name what the scene does not.
const OPEN: [&str; 3] = ["morphs", "materials", "tags"];
/// Tables whose words and switches can be keyed too, and their keys that name files and so cannot.
const SWITCHED: [&str; 11] = [
    "post",
    "sun",
    "lights",
    "lighting",
    "height_fog",
    "volumetric_fog",
    "after_light",
    "passes",
    "decals",
    "rigs",
    "characters",
];
const FILES: [&str; 5] = ["file", "texture", "normal_map", "height_map", "pictures"];
const CAMERA: &str = "/camera/";

choice! {
    /// How a value goes from one key to the next.
    #[derive(Default)]
    pub enum Ease {
        /// At an even pace.
        #[default]
        Linear = "linear",
        /// Slowly at first.
        In = "in",
        /// Slowly at last.
        Out = "out",
        /// Slowly at both ends.
        InOut = "in-out",
        /// All at once, at the end.
        Step = "step",
    }
}

impl Ease {
    /// The share of the way that is done after a share of the time, both from 0 to 1.
    pub fn apply(self, share: f64) -> f64 {
        let share = share.clamp(0.0, 1.0);
        match self {
            Self::Linear => share,
            Self::In => share * share,
            Self::Out => share * (2.0 - share),
            Self::InOut => share * share * (3.0 - 2.0 * share),
            Self::Step => (share + 1e-9).floor(),
        }
    }
}

/// A setting's value at a time. Before its first key and after its last, it holds still.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Key {
    /// In seconds.
    pub time: f64,
    /// What the setting is then.
    pub value: KeyValue,
    /// How it comes from the key before.
    #[serde(default)]
    pub ease: Ease,
}

/// What a setting can be keyed to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number, a list of numbers, a colour, a word, true or false")]
#[non_exhaustive]
pub enum KeyValue {
    /// One number, in the setting's own unit.
    Number(f64),
    /// A list such as a position, each number of which goes its own way.
    Numbers(Vec<f64>),
    /// A colour, which is mixed in linear light.
    Color(Color),
    /// True or false, which holds until the next key.
    Switch(bool),
    /// A word, which holds until the next key.
    Word(String),
}

impl KeyValue {
    fn numbers(&self) -> impl Iterator<Item = f64> {
        let (plain, color): (&[f64], _) = match self {
            Self::Number(number) => (std::slice::from_ref(number), None),
            Self::Numbers(numbers) => (numbers, None),
            Self::Color(color) => (&[], Some(color.0.as_dvec3().to_array())),
            Self::Switch(_) | Self::Word(_) => (&[], None),
        };
        plain.iter().copied().chain(color.into_iter().flatten())
    }
}

#[derive(Clone, Debug)]
struct Track {
    name: String,
    /// To its setting, as a JSON pointer.
    pointer: String,
    /// By time.
    keys: Vec<Key>,
    is_whole: bool,
}

impl Track {
    /// Its value at a time, if that is no number.
    fn word(&self, time: f64) -> Option<&KeyValue> {
        let own = &self.keys[self.keys.partition_point(|key| key.time <= time + 1e-9).saturating_sub(1)].value;
        matches!(own, KeyValue::Switch(_) | KeyValue::Word(_)).then_some(own)
    }

    fn numbers(&self, time: f64) -> impl Iterator<Item = Value> {
        let next = self.keys.partition_point(|key| key.time <= time + 1e-9);
        let (from, to) = (&self.keys[next.saturating_sub(1)], &self.keys[next.min(self.keys.len() - 1)]);
        let share = if to.time > from.time { to.ease.apply((time - from.time) / (to.time - from.time)) } else { 0.0 };
        let mixed = from.value.numbers().zip(to.value.numbers()).map(move |(from, to)| from + (to - from) * share);
        mixed.map(|own| if self.is_whole { Value::from(own.round() as i64) } else { own.into() })
    }

    fn at(&self, time: f64) -> Value {
        if let Some(word) = self.word(time) {
            return serde_json::json!(word);
        }
        let mut numbers = self.numbers(time);
        if let KeyValue::Number(_) = self.keys[0].value {
            numbers.next().unwrap_or_default()
        } else {
            numbers.collect()
        }
    }

    fn refusal(&self, problem: impl std::fmt::Display) -> SettingError {
        SettingError::new(&self.name, problem).under(&["keys"])
    }
}

/// A scene's settings through time.
#[derive(Clone, Debug, Default)]
pub struct Timeline {
    whole: Value,
    /// The same, less the named things that have no key.
    keyed: Value,
    tracks: Vec<Track>,
}

impl Timeline {
    pub fn of(settings: &SceneSettings) -> Result<Self, SettingError> {
        let mut plain = settings.clone();
        let keys = std::mem::take(&mut plain.keys);
        // A garment is a part, whose numbers can be keyed, whether or not it has a table.
        plain.models.values_mut().for_each(|own| own.cloth = own.attire().parts);
        let mut whole = serde_json::to_value(plain)
            .map_err(|cause| SettingError::new("keys", format_args!("cannot be used: {cause}")))?;
        let mut tracks = Vec::new();
        for (name, mut keys) in keys {
            keys.sort_by(|a, b| a.time.total_cmp(&b.time));
            let mut track = Track { name, pointer: String::new(), keys, is_whole: false };
            let width = track.keys.first().ok_or_else(|| track.refusal("has no key"))?.value.numbers().count();
            for key in &track.keys {
                // A text that starts like a colour was meant for one.
                if let KeyValue::Word(own) = &key.value
                    && own.starts_with('#')
                {
                    own.parse::<Color>().map_err(|problem| track.refusal(format_args!("has a key where {problem}")))?;
                }
            }
            let is_sound = |key: &Key| key.value.numbers().count() == width && key.value.numbers().all(f64::is_finite);
            if !track.keys.iter().all(|key| is_sound(key) && (0.0..=1e6).contains(&key.time)) {
                return Err(track.refusal("needs times from 0 to a million seconds, and finite values of one length"));
            }
            track.pointer = resolve(&mut whole, &track.name, "").map_err(|problem| track.refusal(problem))?;
            track.is_whole = takes_only_whole_numbers(&whole, &track);
            let path = Vec::from_iter(track.pointer.split('/').skip(1));
            if width == 0 && (!SWITCHED.contains(&path[0]) || path.iter().any(|own| FILES.contains(own))) {
                return Err(track.refusal(format_args!(
                    "takes numbers: words and switches are keyed only in {}, and never files",
                    SWITCHED.join(", ")
                )));
            }
            for time in track.keys.iter().map(|own| own.time).filter(|_| width == 0).chain([0.0]) {
                *whole.pointer_mut(&track.pointer).expect("it was just resolved") = track.at(time);
                SceneSettings::deserialize(&whole)
                    .map_err(|cause| track.refusal(format_args!("does not fit its setting: {cause}")))?;
            }
            tracks.push(track);
        }
        let mut keyed = whole.clone();
        for table in COLLECTIONS {
            let is_keyed =
                |name: &str| tracks.iter().any(|own| own.pointer.starts_with(&format!("/{table}/{}/", escaped(name))));
            keyed[table].as_object_mut().into_iter().for_each(|all| all.retain(|name, _| is_keyed(name)));
        }
        Ok(Self { whole, keyed, tracks })
    }

    /// Whether any setting in a top table is keyed; with an empty name, any at all.
    pub fn moves(&self, table: &str) -> bool {
        self.tracks.iter().any(|track| track.pointer[1..].starts_with(table))
    }

    /// The times of all keys in some top tables.
    pub fn times_in(&self, tables: &[&str]) -> impl Iterator<Item = f64> {
        let is_in = |track: &&Track| track.pointer.split('/').nth(1).is_some_and(|own| tables.contains(&own));
        self.tracks.iter().filter(is_in).flat_map(|track| &track.keys).map(|key| key.time)
    }

    /// Whether keys change more of a model than its materials and lights.
    pub fn moves_model(&self, name: &str) -> bool {
        let own =
            self.tracks.iter().filter_map(|track| track.pointer.strip_prefix(&format!("/models/{}/", escaped(name))));
        own.into_iter()
            .any(|key| !["material", "light_scale", "fill", "skin"].iter().any(|still| key.starts_with(still)))
    }

    /// Whether anything but `[camera]` differs between two times.
    pub fn changes_more_than_camera(&self, then: f64, now: f64) -> bool {
        self.tracks.iter().any(|own| {
            !own.pointer.starts_with(CAMERA)
                && (own.numbers(then).ne(own.numbers(now)) || own.word(then) != own.word(now))
        })
    }

    /// The camera at a time, if it is keyed. Nothing is allocated once `room` has been used.
    pub fn camera_at(&self, time: f64, room: &mut Option<Value>) -> Result<Option<CameraSettings>, SettingError> {
        if !self.moves("camera") {
            return Ok(None);
        }
        let table = room.get_or_insert_with(|| self.keyed["camera"].clone());
        for (track, key) in self.tracks.iter().filter_map(|own| Some((own, own.pointer.strip_prefix(CAMERA)?))) {
            let own = key.split('/').fold(&mut *table, |own, word| match word.parse::<usize>() {
                Ok(index) => &mut own[index],
                Err(_) => own.get_mut(word).expect("it was resolved"),
            });
            let numbers = if let Value::Array(all) = own { all } else { std::slice::from_mut(own) };
            numbers.iter_mut().zip(track.numbers(time)).for_each(|(own, number)| *own = number);
        }
        let camera = CameraSettings::deserialize(&*table).map_err(unfit)?;
        camera.validate().map_err(|error| error.under(&["camera"])).map(|()| Some(camera))
    }

    /// The time of the last key.
    pub fn end(&self) -> f64 {
        self.tracks.iter().flat_map(|track| &track.keys).fold(0.0, |end, key| key.time.max(end))
    }

    /// For each track, its name and the times at which it is least and greatest, or has each word.
    pub fn extremes(&self) -> impl Iterator<Item = (&str, f64)> {
        self.tracks.iter().flat_map(|Track { name, keys, .. }| {
            let extreme = |sign: f64| {
                let reach = |key: &&Key| key.value.numbers().fold(f64::MIN, |most, own| most.max(sign * own));
                keys.iter().max_by(|a, b| reach(a).total_cmp(&reach(b))).map(|key| (name.as_str(), key.time))
            };
            let words =
                keys.iter().filter(|key| key.value.numbers().next().is_none()).map(|key| (name.as_str(), key.time));
            [1.0, -1.0].into_iter().filter_map(extreme).chain(words)
        })
    }

    /// The settings at a time, with every named thing or only those that are keyed.
    pub fn at(&self, time: f64, is_whole: bool) -> Result<SceneSettings, SettingError> {
        let mut settings = if is_whole { &self.whole } else { &self.keyed }.clone();
        for track in &self.tracks {
            settings.pointer_mut(&track.pointer).into_iter().for_each(|own| *own = track.at(time));
        }
        let settings = SceneSettings::deserialize(settings).map_err(unfit)?;
        settings.validate().map(|()| settings)
    }
}

fn unfit(cause: serde_json::Error) -> SettingError {
    SettingError::new("keys", format_args!("give an {cause}"))
}

fn takes_only_whole_numbers(settings: &Value, track: &Track) -> bool {
    let mut trial = settings.clone();
    trial.pointer_mut(&track.pointer).into_iter().for_each(|own| *own = track.at(0.0));
    SceneSettings::deserialize(trial).is_err()
}

fn escaped(name: &str) -> String {
    name.replace('~', "~0").replace('/', "~1")
}

/// The pointer to a dotted name within the table called `within`. A table on the way that is absent is made.
fn resolve(value: &mut Value, dotted: &str, within: &str) -> Result<String, String> {
    let (word, is_open) = (dotted.split('.').next().unwrap_or_default(), value.is_null() || OPEN.contains(&within));
    if ["conform", "budgets", "size", "destruction", "hits", "events"].contains(&word) && within.is_empty()
        || ["delay", "start", "layer", "time"].contains(&dotted)
        || within == "garments"
    {
        return Err("cannot be keyed: it is settled before the scene starts".into());
    }
    let (name, part, inner) = match value {
        Value::Array(list) => {
            let index = ["x", "y", "z"]
                .iter()
                .position(|&axis| axis == word)
                .or(word.parse().ok())
                .filter(|&own| own < list.len());
            let index = index.ok_or_else(|| format!("names no part of `{within}`: `{word}`"))?;
            (word.to_owned(), index.to_string(), &mut list[index])
        }
        Value::Null if ["x", "y", "z"].contains(&word) => {
            return Err(format!("names a part of `{within}`, which is not set"));
        }
        Value::Null | Value::Object(_) => {
            let known: Vec<_> =
                value.as_object().into_iter().flat_map(|table| table.keys().map(String::as_str)).collect();
            // A thing's own name may hold dots.
            let starts =
                |own: &&&str| dotted.strip_prefix(**own).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
            let found = known.iter().filter(starts).max_by_key(|own| own.len()).copied();
            let fresh = is_open.then_some(if within == "morphs" { dotted } else { word });
            let name = found
                .or(fresh)
                .ok_or_else(|| format!("names no setting: `{word}`. {}", setting::advise(word, &known)))?
                .to_owned();
            (name.clone(), escaped(&name), &mut value[name])
        }
        _ => return Err(format!("names a part of `{within}`, which has none")),
    };
    let rest = dotted[name.len()..].strip_prefix('.').map(|rest| resolve(inner, rest, &name)).transpose()?;
    Ok(format!("/{part}{}", rest.unwrap_or_default()))
}
